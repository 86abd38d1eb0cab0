"""The map's error and error bars, travel times, the policies, and placed detectors."""

import json

from common import (
    PROGRAM,
    WORK,
    aarhus,
    bologna,
    call,
    compare,
    los_angeles,
    main,
    row,
    summary,
    table,
    town,
)

# No constant was chosen on those whose names end in a star.
RECORDED = {
    "Los Angeles, Tuesday 06:00": los_angeles(),
    "Los Angeles, Tuesday 15:00*": los_angeles("2012-03-06 15:00"),
    "Aarhus, 16 September 06:30": aarhus(),
    "Aarhus, 15 September 14:30": aarhus("2014-09-15 14:30"),
    "Aarhus, 10 September 06:30*": aarhus("2014-09-10 06:30"),
    "Bologna": bologna(),
}
TOWNS = {
    "city": town(),
    "Helsinki": town("osm/Helsinki.osm.pbf"),
    "Monaco": town("osm/monaco.osm.gz"),
    "Krems*": town("geojson/krems_highways.geojson"),
    "Campolide*": town("graphml/campolide.graphml"),
    "Wildau*": town("sumo/wildau.net.xml.gz"),
}
BASELINE = {"policy": {"name": "stalest", "weighted": True}}


def defaults():
    table(
        "Case",
        "Prior",
        "Error",
        "In 95%",
        "In 50%",
        "Weighted stalest",
        "Lead",
        "Hopping",
        "In 95%",
        "In 50%",
        "Travel time: error",
        "With no cars",
        "Bias",
        "Incident seen after (s)",
        "By stalest",
    )
    for number, (name, scenario) in enumerate((RECORDED | TOWNS).items()):
        cases = {"default": {}, "stalest": BASELINE}
        if name in RECORDED:
            cases["hop"] = {"fleet.motion": "hop"}
        found = compare(f"accuracy-{number}", scenario, cases, 10 if name in RECORDED else 5)
        own, stalest = found["default"], found["stalest"]
        hop = found.get("hop", lambda _: float("nan"))
        row(
            name,
            *(f"{own(figure):.2f}" for figure in ("prior_rmse", "agent_rmse")),
            *(f"{own(figure):.3f}" for figure in ("coverage95", "coverage50")),
            f"{stalest('agent_rmse'):.2f}",
            f"{1 - own('agent_rmse') / stalest('agent_rmse'):+.1%}",
            *(f"{hop(figure):.3f}" for figure in ("agent_rmse", "coverage95", "coverage50")),
            *(
                f"{own(figure):.1%}"
                for figure in ("travel_time_error", "prior_travel_time_error", "travel_time_bias")
            ),
            *(f"{of('incident_delay'):.0f}" for of in (own, stalest)),
        )


def policies():
    names = (
        "greedy-variance",
        "variance-reduction",
        "hotspot",
        "max-entropy",
        "stalest",
        "tour",
        "patrol",
        "random",
        "clairvoyant",
    )
    cases = {name: {"policy": name} for name in names} | {"weighted stalest": BASELINE}
    found = compare("policies", los_angeles("2012-03-06 15:00"), cases, 5)
    table("Policy", "Error", "congestion_f1")
    for name, mean in found.items():
        row(name, f"{mean('agent_rmse'):.2f}", f"{mean('congestion_f1'):.2f}")


def detectors():
    table("Case", "Placed", "At random")
    for name in ("Los Angeles, Tuesday 15:00*", "Aarhus, 10 September 06:30*"):
        file = WORK / "sites.yaml"
        file.write_text(json.dumps(RECORDED[name], default=str))
        call(PROGRAM, "place", file, "--count", 10, "--out", WORK / "placed")
        row(name, *(f"{summary(WORK / 'placed')[gain]:.2f}" for gain in ("gain", "random_gain")))


main(defaults, policies, detectors)
