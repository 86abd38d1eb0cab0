"""What to buy for the centre of Porto Alegre: budget's mix against plain ones, on fresh seeds."""

import json
import shutil
import time

from common import DATA, PROGRAM, WORK, call, main, row, rows, summary, table

CITY = DATA / "porto-alegre"
PRICES = {"buses": 300, "taxis": 500, "detectors": 2000}
BUSES = {"gtfs": CITY / "gtfs.zip"}
SCENARIO = {
    "version": 2,
    "network": {"file": CITY / "porto-alegre.osm.pbf", "bbox": [-51.245, -30.06, -51.19, -30.02]},
    "time": {"start": "15:30", "duration": "30min", "warmup": "10min"},
    "model": {"history": True},
    "fleet": [
        {"name": "buses", **BUSES, "cost": PRICES["buses"]},
        {"name": "taxis", "policy": "taxi", "cost": PRICES["taxis"]},
        {"name": "detectors", "policy": "stationary", "cost": PRICES["detectors"]},
    ],
}
SPENDS = (12_000, 50_000, 120_000)
FRESH = ("--seed", 101, "--seeds", 6)


def saved(name, **changes):
    WORK.mkdir(parents=True, exist_ok=True)
    file = WORK / f"{name}.yaml"
    file.write_text(json.dumps(SCENARIO | changes, default=str))
    return file


def plain_mixes(spend, all_buses):
    """What one would buy by hand: a random share of the buses, and the sites that place ranks."""

    def buy(kind, money):
        count = int(money // PRICES[kind])
        if kind == "buses":
            return BUSES | {"share": min(count / all_buses, 1)}
        if kind == "taxis":
            return {"policy": "taxi", "agents": count}
        return {"policy": "stationary", "agents": count, "start": WORK / "sites/detectors.csv"}

    alone = {kind: [buy(kind, spend)] for kind in PRICES}
    return alone | {"even": [buy(kind, spend / len(PRICES)) for kind in PRICES]}


def fleet_of(best):
    """The fleet of a best.yaml, as YAML text."""
    return best.read_text().split("\nfleet:\n")[1].split("\nmodel:")[0]


def mixes():
    offers = saved("offers")
    most = max(SPENDS) // PRICES["detectors"]
    call(PROGRAM, "place", offers, "--count", most, "--out", WORK / "sites")
    call(PROGRAM, "run", saved("buses", fleet=BUSES), "--out", WORK / "buses")
    cases = {}
    winners = {}
    table("Budget", "Winner", "Seconds", "Processor seconds")
    for spend in SPENDS:
        out = WORK / f"budget-{spend}"
        shutil.rmtree(out, ignore_errors=True)
        began = time.monotonic()
        seconds = call(PROGRAM, "budget", offers, "--spend", spend, "--out", out)
        best = rows(out / "mixes.csv")[0]
        sizes = ", ".join(f"{best[kind]} {kind}" for kind in PRICES if best[kind] != "0")
        row(spend, sizes, round(time.monotonic() - began), round(seconds))
        winners[f"{spend} budget"] = fleet_of(out / "best.yaml")
        for name, fleet in plain_mixes(spend, summary(WORK / "buses")["agents"]).items():
            cases[f"{spend} {name}"] = json.dumps(fleet, default=str)

    lines = [f"{key}: {json.dumps(value, default=str)}" for key, value in SCENARIO.items()]
    lines += ["compare:", " cases:"]
    for name, fleet in (winners | cases).items():
        lines += [f"  {name}:", "   fleet:", *("    " + line for line in fleet.splitlines())]
    fresh = WORK / "fresh.yaml"
    fresh.write_text("\n".join(lines))
    shutil.rmtree(WORK / "fresh", ignore_errors=True)
    call(PROGRAM, "compare", fresh, *FRESH, "--out", WORK / "fresh")
    runs = rows(WORK / "fresh/runs.csv")

    def mean(case, figure):
        values = [float(run[figure]) for run in runs if run["case"] == case]
        return f"{sum(values) / len(values):.3f}"

    names = ("budget", *PRICES, "even")
    table("Budget", "No sensors", *names)
    for spend in SPENDS:
        errors = (mean(f"{spend} {name}", "agent_rmse") for name in names)
        row(spend, mean(f"{spend} budget", "prior_rmse"), *errors)


def worth():
    fleet = {"policy": "taxi", "agents": 100}
    shutil.rmtree(WORK / "worth", ignore_errors=True)
    scenario = saved("worth", fleet=fleet)
    call(
        PROGRAM,
        "compare",
        scenario,
        "--vary",
        "traffic.guided=0.2",
        *FRESH,
        "--out",
        WORK / "worth",
    )
    runs = rows(WORK / "worth/runs.csv")
    table("Figure", "Mean", "Least", "Most")
    for figure in ("driving_hours", "hours_saved", "perfect_hours_saved", "prior_hours_saved"):
        values = [float(run[figure]) for run in runs]
        row(figure, *(f"{x:.1f}" for x in (sum(values) / len(values), min(values), max(values))))


main(mixes, worth)
