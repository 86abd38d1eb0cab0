"""Whole runs against release 2 and against real time. It needs an idle machine.

Release 2 is built from the repository's history, unless ROADSENSE_RELEASE_2 names its program.
"""

import json
import os
import subprocess
import sys
import time

from common import DATA, PROGRAM, ROOT, WORK, call, main, row, summary, table

PORTO_ALEGRE = {"file": DATA / "porto-alegre/porto-alegre.osm.pbf"}


def generated(segments):
    return {"generate": {"kind": "city", "segments": segments}}


def release_2():
    if program := os.environ.get("ROADSENSE_RELEASE_2"):
        return program
    folder = WORK / "release-2"
    if not folder.exists():
        call("git", "clone", ROOT, folder)
        call("git", "checkout", "c4afbed", folder=folder)
    call("./dev", "build", folder=folder)
    return folder / "build/roadsense"


def timed(scenario, *changes, program=PROGRAM, threads=1):
    """What a run with all its files used, its wall time, and its summary."""
    WORK.mkdir(parents=True, exist_ok=True)
    if not isinstance(scenario, str):
        file = WORK / "timed.yaml"
        file.write_text(json.dumps(scenario, default=str))
        scenario = file
    out = WORK / ("timed" if program == PROGRAM else "timed-before")
    options = [word for change in changes for word in ("--set", change)]
    began = time.monotonic()
    words = [program, "run", scenario, *options, "--threads", str(threads), "--out", out]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed")
    return usage, time.monotonic() - began, summary(out)


def processor_s(usage):
    return usage.ru_utime + usage.ru_stime


def against_release():
    table("Work", "model.usual", "Times as fast", "Error over release 2's")
    scenarios = {
        "775 segments, 8 hopping cars": {
            "network": generated(775),
            "time": {"duration": "3h", "step": "30s"},
            "fleet": {"agents": 8, "motion": "hop"},
        },
        "Porto Alegre, 200 driving cars": {
            "network": PORTO_ALEGRE,
            "time": {"duration": "15min", "step": "15s"},
            "fleet": {"agents": 200, "motion": "drive"},
            "radio": {"range": "500m"},
        },
    }
    for name, scenario in scenarios.items():
        earlier, _, before = timed(scenario, program=release_2())
        for usual in ("plain", "tuned"):
            usage, _, now = timed(scenario, "traffic.model=field", f"model.usual={usual}")
            row(
                name,
                usual,
                f"{processor_s(earlier) / processor_s(usage):.1f}",
                f"{now['agent_rmse'] / before['agent_rmse']:.2f}",
            )


def against_real_time(name, scenario, simulated_s, threads):
    usage, wall_s, found = timed(scenario, threads=threads)
    peak_gb = usage.ru_maxrss * 1024e-9
    steps_s = found["seconds"]["total"] - found["seconds"]["setup"]
    row(name, threads, *(f"{simulated_s / s:.1f}" for s in (wall_s, steps_s)), f"{peak_gb:.2f}")


def real_time_table():
    table("Work", "Threads", "Times real time", "The steps alone", "Peak memory, GB")


def cities():
    real_time_table()
    against_real_time("city", "city", 3 * 3600, 1)
    probes = {
        "network": PORTO_ALEGRE,
        "time": {"start": "07:30", "duration": "1h"},
        "fleet": {"share": 0.02},
        "radio": {"range": "300m"},
    }
    against_real_time("Porto Alegre, 2% probes", probes, 3600, 2)


def large_city(segments, minutes):
    return {
        "network": generated(segments),
        "time": {"duration": f"{minutes}min", "step": "1min"},
        "fleet": {"agents": segments // 100},
        "radio": {"range": "700m"},
    }


def growth():
    real_time_table()
    for segments, threads in ((3_000, 1), (30_000, 1), (30_000, 2)):
        against_real_time(f"{segments} segments", large_city(segments, 15), 900, threads)


def million():
    real_time_table()
    against_real_time("A million segments", large_city(1_000_000, 15), 900, 2)


main(against_release, cities, growth, million)
