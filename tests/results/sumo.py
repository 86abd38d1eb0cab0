"""Policies and sensor mixes on one town, under the built-in traffic and under SUMO."""

import json
import shutil

from common import DATA, PROGRAM, WORK, call, main, row, rows, table
from traffic import TOWNS, random_trips

SEEDS = 20
POLICIES = ("greedy-variance", "stalest", "patrol", "random")
# Each has about 16 sensors on the road at a time.
MIXES = {
    "8 cars, 8 detectors": [{"agents": 8}, {"agents": 8, "policy": "stationary"}],
    "8 cars, 6% of the trips": [{"agents": 8}, {"share": 0.06}],
}


def ranking(name, scenario):
    file = WORK / f"{name}.yaml"
    file.write_text(json.dumps(scenario, default=str))
    shutil.rmtree(WORK / name, ignore_errors=True)
    call(PROGRAM, "compare", file, "--seeds", SEEDS, "--metric", "agent_rmse", "--out", WORK / name)
    runs = rows(WORK / name / "runs.csv")
    prior = sum(float(run["prior_rmse"]) for run in runs) / len(runs)
    return {entry["case"]: entry for entry in rows(WORK / name / "ranking.csv")}, prior


def cells(entry):
    behind = "best"
    if entry["rank"] != "1":
        low, high = float(entry["difference_low"]), float(entry["difference_high"])
        behind = f"{low:+.2f} to {high:+.2f}"
    return entry["rank"], f"{float(entry['mean']):.2f}", behind


def rankings():
    source, period = TOWNS["Wildau"]
    folder = WORK / "sumo-Wildau"
    network = random_trips(folder, DATA / source, period)
    config = folder / "town.sumocfg"
    config.write_text(
        f'<configuration><net-file value="{network}"/><route-files value="trips.xml"/>'
        '<xml-validation value="never"/></configuration>'
    )
    time = {"duration": "30min", "step": "30s", "warmup": "10min"}
    traffic = {"built-in": {"demand": folder / "trips.csv"}, "sumo": {"sumo": config}}
    studies = {
        "Policy": {policy: {"policy": policy} for policy in POLICIES},
        "Mix": {name: {"fleet": fleet} for name, fleet in MIXES.items()},
    }
    for heading, cases in studies.items():
        base = {"version": 2, "network": network, "time": time, "compare": {"cases": cases}}
        (own, own_prior), (sumo, sumo_prior) = (
            ranking(f"{heading}-{kind}", base | {"traffic": keys}) for kind, keys in traffic.items()
        )
        behind = "Behind the best"
        table(heading, "Built-in: rank", "Error", behind, "SUMO: rank", "Error", behind)
        for case in own:
            row(case, *cells(own[case]), *cells(sumo[case]))
        row("No sensors", "", f"{own_prior:.2f}", "", "", f"{sumo_prior:.2f}", "")


if __name__ == "__main__":
    main(rankings)
