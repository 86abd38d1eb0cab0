"""What the scripts behind docs/results.md share. Each takes the program as its argument."""

import csv
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("ROADSENSE_TEST_DATA", ROOT.parent / "shared/data")).resolve()
WORK = ROOT / "build/results"
PROGRAM = Path(sys.argv[1]).resolve()


def call(*words, folder=None):
    """Runs a command, and returns the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {"SUMO_HOME": "/usr/share/sumo", **os.environ}
    done = subprocess.run(
        [str(word) for word in words], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(f"{words[0]} failed: {done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run(name, scenario, *options):
    """Runs a scenario that is given as a dictionary, and returns its folder of results."""
    WORK.mkdir(parents=True, exist_ok=True)
    file = WORK / f"{name}.yaml"
    file.write_text(json.dumps({"version": 2, **scenario}, default=str))
    call(PROGRAM, "run", file, "--out", WORK / name, *options)
    return WORK / name


def compare(name, scenario, cases, seeds):
    """Runs each case on the same seeds. Returns for each a function that gives a figure's mean."""
    WORK.mkdir(parents=True, exist_ok=True)
    file = WORK / f"{name}.yaml"
    file.write_text(
        json.dumps({"version": 2, **scenario, "compare": {"cases": cases}}, default=str)
    )
    call(PROGRAM, "compare", file, "--seeds", seeds, "--out", WORK / name)
    runs = rows(WORK / name / "runs.csv")
    return {case: means_of(runs, case) for case in cases}


def means_of(runs, case):
    def mean(figure):
        values = [float(run[figure]) for run in runs if run["case"] == case and run[figure]]
        return sum(values) / len(values) if values else float("nan")

    return mean


def los_angeles(start="2012-03-06 06:00"):
    folder = DATA / "los-angeles"
    speeds = {"file": folder / "speeds.csv", "unit": "mph"}
    return {
        "network": {"segments": folder / "detectors.csv", "links": folder / "links.csv"},
        "traffic": speeds | {"start": "2012-03-01 00:00", "interval": "5min"},
        "time": {"start": start, "duration": "4h", "step": "1min", "warmup": "30min"},
        "fleet": {"agents": 8},
        "model": {"history": True},
    }


def aarhus(start="2014-09-16 06:30"):
    folder = DATA / "aarhus"
    return {
        "network": {"segments": folder / "segments.csv", "links": folder / "links.csv"},
        "traffic": {"file": folder / "speeds.csv.gz"},
        "time": {"start": start, "duration": "3h", "step": "1min", "warmup": "30min"},
        "fleet": {"agents": 8},
        "model": {"history": True},
    }


def bologna():
    return {
        "network": {"file": DATA / "bologna/bologna.net.xml"},
        "traffic": {"file": DATA / "bologna/edgedata.xml.gz"},
        "time": {"start": "5min", "duration": "55min", "step": "15s", "warmup": "7min"},
        "fleet": {"agents": 8},
    }


def town(network=None):
    """With the built-in traffic: on a file of the data's `networks`, or else on `city`'s roads."""
    generated = {"generate": {"kind": "city", "segments": 775}}
    return {
        "network": {"file": DATA / "networks" / network} if network else generated,
        "time": {"start": "07:00", "duration": "90min", "step": "30s", "warmup": "20min"},
        "fleet": {"agents": 8},
    }


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def rows(file):
    with file.open(newline="") as text:
        return list(csv.DictReader(text))


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def main(*parts):
    """Runs the parts that the command line names after the program, or else all."""
    for part in parts:
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            part()
