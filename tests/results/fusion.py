"""Summaries against the exact GP and against relayed readings, and the D2FAS paper's study."""

from common import (
    PROGRAM,
    WORK,
    aarhus,
    bologna,
    call,
    compare,
    los_angeles,
    main,
    means_of,
    row,
    rows,
    table,
    town,
)

SUMMARIES = "d2fas-district"


def bytes_of(mean):
    """For a car and a step."""
    return mean("bytes_sent") / mean("steps") / mean("mean_agents")


def perfect_radio():
    table("Case", "Summaries", "full", "Ratio", "Bytes")
    scenarios = {
        "Los Angeles": los_angeles(),
        "Aarhus": aarhus(),
        "Bologna": bologna(),
        "city": town(),
    }
    for name, scenario in scenarios.items():
        cases = {fusion: {"fusion": fusion} for fusion in (SUMMARIES, "full")}
        own, full = compare(f"exact-{name}", scenario | {"policy": "patrol"}, cases, 10).values()
        errors = own("agent_rmse"), full("agent_rmse")
        row(
            name,
            *(f"{e:.2f}" for e in errors),
            f"{errors[0] / errors[1]:.3f}",
            f"{bytes_of(own):.0f}",
        )


def weak_radio():
    table("Case", "Summaries", "raw", "Ratio", "Bytes", "raw's", "Ratio")
    hour = {"time": town()["time"] | {"duration": "1h"}}
    scenarios = {
        "Los Angeles, 8 cars, 30% loss": los_angeles() | {"radio": {"loss": 0.3}},
        "Bologna, 8 cars, 400 m": bologna() | {"radio": {"range": "400m"}},
        "city, 25 cars, 400 m": town()
        | hour
        | {"fleet": {"agents": 25}, "radio": {"range": "400m"}},
    }
    for number, (name, scenario) in enumerate(scenarios.items()):
        cases = {fusion: {"fusion": fusion} for fusion in (SUMMARIES, "raw")}
        both = compare(f"weak-{number}", scenario, cases, 10).values()
        errors = [mean("agent_rmse") for mean in both]
        sent = [bytes_of(mean) for mean in both]
        row(
            name,
            *(f"{e:.2f}" for e in errors),
            f"{errors[0] / errors[1]:.3f}",
            *(f"{b:.0f}" for b in sent),
            f"{sent[0] / sent[1]:.2f}",
        )


def dense_fleet():
    table("Traffic", "Case", "Error", "Gap closed", "Bytes")
    near = {"radio.range": "400m"}
    cases = {
        "full": {"fusion": "full"},
        "100 cars": near | {"fleet.agents": 100},
        "400 cars": near,
        "400 cars on 500 B": near | {"radio.budget": "500B"},
        "the same with raw": near | {"radio.budget": "500B", "fusion": "raw"},
    }
    for model, motion in (("field", "hop"), ("vehicles", "drive")):
        scenario = town() | {
            "traffic": {"model": model},
            "time": {"start": "07:00", "duration": "30min", "step": "30s", "warmup": "10min"},
            "fleet": {"agents": 400, "motion": motion},
            "policy": "patrol",
        }
        found = compare(f"dense-{model}", scenario, cases, 2)
        for name, mean in found.items():
            prior, error = mean("prior_rmse"), mean("agent_rmse")
            closed = (prior - error) / (prior - found["full"]("agent_rmse"))
            row(model, name, f"{error:.2f}", f"{closed:.0%}", f"{bytes_of(mean):.0f}")


def scaling():
    call(PROGRAM, "compare", "scaling", "--seeds", 5, "--threads", 1, "--out", WORK / "scaling")
    runs = rows(WORK / "scaling/runs.csv")
    table("Case", "Error", "Bytes", "One car's milliseconds a step")
    for case in dict.fromkeys(run["case"] for run in runs):
        mean = means_of(runs, case)
        step_ms = 1000 * mean("seconds.car") / mean("steps")
        row(case, f"{mean('agent_rmse'):.2f}", f"{bytes_of(mean):.0f}", f"{step_ms:.2f}")


def paper():
    table("Frozen field", "Fusion", "Final error", "Prior", "Seconds of fusion")
    study = {
        "fleet": {"agents": 4, "motion": "hop"},
        "model": {"kernel": "relational", "learn": False, "tails": "normal", "usual": "plain"},
        "policy": {"name": "max-entropy"},
    }
    measured = los_angeles()
    fields = {
        "Generated": town()
        | {
            "traffic": {"model": "field", "freeze": True},
            "time": {"start": "2024-03-05 08:00", "observations": 960},
        },
        "Los Angeles": measured
        | {
            "traffic": measured["traffic"] | {"freeze": True},
            "time": {"start": "2012-03-06 08:00", "observations": 240},
        },
    }
    cases = {fusion: {"fusion": fusion} for fusion in (SUMMARIES, "d2fas", "d2fas-plus")}
    cases |= {fusion: {"fusion": fusion, "policy.centralised": True} for fusion in ("full", "sod")}
    for field, scenario in fields.items():
        for fusion, mean in compare(f"paper-{field}", scenario | study, cases, 10).items():
            row(
                field,
                fusion,
                *(f"{mean(f):.2f}" for f in ("final_agent_rmse", "prior_rmse", "seconds.fusion")),
            )


main(perfect_radio, weak_radio, dense_fleet, scaling, paper)
