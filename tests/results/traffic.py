"""The vehicle model against SUMO, against published equilibria, and with no settings."""

import json
import time
import xml.etree.ElementTree as ET

import numpy as np
from common import DATA, PROGRAM, WORK, call, main, row, rows, run, summary, table

# A fleet that costs no time.
IDLE_FLEET = {
    "fleet": 1,
    "policy": "stationary",
    "fusion": "local",
    "model": {"support": 2, "kernel": "euclidean"},
}
# With the seconds between two trips.
TOWNS = {
    "Bologna": ("bologna/bologna.net.xml", 1.5),
    "Wildau": ("networks/sumo/wildau.net.xml.gz", 2.0),
    "Monaco": ("networks/osm/monaco.osm.gz", 1.5),
    # No constant of the model was chosen on this one.
    "Berlin-Adlershof": ("/usr/share/sumo/tools/game/DRT/osm.net.xml", 2.0),
}
BUSY_VEHICLES = 60
QUIET = ("--xml-validation", "never", "--no-warnings")


def random_trips(folder, source, period):
    folder.mkdir(parents=True, exist_ok=True)
    network = folder / "town.net.xml" if ".osm" in source.name else source
    if (folder / "trips.csv").exists():
        return network
    if network != source:
        options = "--keep-edges.by-vclass passenger --keep-edges.components 1 --geometry.remove"
        options += " --junctions.join --tls.guess-signals --tls.join"
        call("netconvert", "--osm-files", source, "-o", network, *options.split(), *QUIET)
    options = f"--seed 42 --end 3600 --period {period} --min-distance 500 --validate -o trips.xml"
    tool = "/usr/share/sumo/tools/randomTrips.py"
    call("/usr/bin/python3", tool, "-n", network, *options.split(), folder=folder)
    trips = ET.parse(folder / "trips.xml").iter("trip")
    lines = [f"{trip.get('depart')},{trip.get('from')},{trip.get('to')}\n" for trip in trips]
    (folder / "trips.csv").write_text("time,from,to\n" + "".join(lines))
    return network


def sumo(folder, network, name, *options):
    """Each road's vehicles and speed, and the mean trip time."""
    edges, trips = folder / f"{name}-edges.xml", folder / f"{name}-trips.xml"
    if not edges.exists():
        outputs = ("--edgedata-output", edges, "--tripinfo-output", trips, "--no-step-log")
        call(
            "sumo",
            "-n",
            network,
            "-r",
            folder / "trips.xml",
            "-e",
            3600,
            *outputs,
            *QUIET,
            *options,
        )
    roads = {
        edge.get("id"): (float(edge.get("entered")), 3.6 * float(edge.get("speed")))
        for edge in ET.parse(edges).iter("edge")
        if edge.get("speed")
    }
    times = [
        float(trip.get("duration")) + float(trip.get("departDelay"))
        for trip in ET.parse(trips).iter("tripinfo")
    ]
    return roads, np.mean(times)


def rank_correlation(a, b):
    return np.corrcoef(np.argsort(np.argsort(a)), np.argsort(np.argsort(b)))[0, 1]


def against_sumo():
    table("Town", "Model", "Error (km/h)", "Rank correlation", "Trip time")
    for town, (source, period) in TOWNS.items():
        folder = WORK / f"sumo-{town}"
        network = random_trips(folder, DATA / source, period)
        micro, micro_s = sumo(folder, network, "micro", "--seed", 1)
        scenario = {"network": network, "traffic": {"demand": folder / "trips.csv"}}
        out = run(town, {**scenario, "time": {"duration": "1h"}, **IDLE_FLEET})
        own = {
            road["segment"]: (float(road["vehicles"]), float(road["true_speed_kmh"] or "nan"))
            for road in rows(out / "segments.csv")
        }
        limits = {
            road["segment"]: float(road["free_flow_kmh"]) for road in rows(out / "segments.csv")
        }
        models = {
            "SUMO, another seed": sumo(folder, network, "again", "--seed", 2),
            "SUMO, mesoscopic": sumo(
                folder, network, "meso", "--mesosim", "--meso-junction-control"
            ),
            "roadsense": (own, summary(out)["traffic_trip_time"]),
        }
        for name, (roads, trip_s) in models.items():
            busy = [s for s in micro if micro[s][0] >= BUSY_VEHICLES and s in roads and s in limits]
            true, found = (np.array([of[s][1] for s in busy]) for of in (micro, roads))
            limit = np.array([limits[s] for s in busy])
            error = np.sqrt(np.mean((found - true) ** 2))
            rank = rank_correlation(true / limit, found / limit)
            row(town, name, f"{error:.1f}", f"{rank:.2f}", f"{trip_s / micro_s - 1:+.0%}")


def against_equilibria():
    table("Network", "Correlation of volumes", "Trips removed")
    folder = DATA / "networks/tntp"
    for name in ("SiouxFalls", "ChicagoSketch"):
        scenario = {
            "network": folder / f"{name}_net.tntp",
            "traffic": {"demand": next(folder.glob(f"{name}_trips.tntp*"))},
            "time": {"duration": "1h", "step": "5min"},
        }
        out = run(name, {**scenario, **IDLE_FLEET})
        lines = (folder / f"{name}_flow.tntp").read_text().splitlines()[1:]
        published = {f"{a}:{b}": float(volume) for a, b, volume, *_ in map(str.split, lines)}
        pairs = [
            (published[r["segment"]], float(r["vehicles"])) for r in rows(out / "segments.csv")
        ]
        figures = summary(out)
        removed = figures["traffic_removals"] / figures["traffic_trips"]
        row(name, f"{np.corrcoef(np.transpose(pairs))[0, 1]:.2f}", f"{removed:.2%}")


def with_no_settings():
    table("Network", "Segments", "Trips", "Length congested", "Trips removed")
    patterns = (
        "networks/osm/* networks/geojson/* networks/graphml/* networks/sumo/* networks/gmns-*"
    )
    patterns += " networks/tntp/*_net.tntp */*.pbf */*.net.xml */network"
    for network in (file for pattern in patterns.split() for file in sorted(DATA.glob(pattern))):
        period = {"start": "06:30", "warmup": "1h", "duration": "2h", "step": "5min"}
        out = run("no-settings", {"network": network, "time": period, **IDLE_FLEET})
        lengths = np.array(
            [
                (float(r["length_m"]), float(r["true_speed_kmh"]) < 0.5 * float(r["free_flow_kmh"]))
                for r in rows(out / "segments.csv")
            ]
        )
        figures = summary(out)
        row(
            network.relative_to(DATA),
            len(lengths),
            figures["traffic_trips"],
            f"{np.average(lengths[:, 1], weights=lengths[:, 0]):.1%}",
            f"{figures['traffic_removals'] / figures['traffic_trips']:.2%}",
        )


def grid_trips(folder, count):
    """Random trips for an hour on a grid of 30 by 30 junctions, for SUMO and for roadsense."""
    folder.mkdir(parents=True, exist_ok=True)
    call(
        "netgenerate",
        "--grid",
        "--grid.number",
        30,
        "--grid.length",
        200,
        "-o",
        "grid.net.xml",
        folder=folder,
    )
    edges = [
        e.get("id") for e in ET.parse(folder / "grid.net.xml").iter("edge") if not e.get("function")
    ]
    ends = np.random.default_rng(1).choice(edges, (count, 2))
    trips = [(f"{3600 * i / count:.2f}", a, b) for i, (a, b) in enumerate(ends)]
    (folder / "trips.csv").write_text(
        "time,from,to\n" + "".join(f"{t},{a},{b}\n" for t, a, b in trips)
    )
    lines = [
        f'<trip id="{i}" depart="{t}" from="{a}" to="{b}"/>\n' for i, (t, a, b) in enumerate(trips)
    ]
    (folder / "trips.xml").write_text(f"<routes>{''.join(lines)}</routes>")


def grid_seconds(folder):
    scenario = {
        "network": "grid.net.xml",
        "traffic": {"demand": "trips.csv"},
        "time": {"duration": "1h"},
        **IDLE_FLEET,
    }
    (folder / "grid.yaml").write_text(json.dumps(scenario))
    return call(PROGRAM, "run", "grid.yaml", "--threads", 1, "--out", "out", folder=folder)


def against_peers():
    table("Processor time on the grid", "Ratio")
    folder = WORK / "grid"
    grid_trips(folder, 4_900)
    tenth_s = grid_seconds(folder)
    grid_trips(folder, 49_000)
    own_s = grid_seconds(folder)
    options = "-n grid.net.xml -r trips.xml -e 3600 --mesosim --meso-junction-control --no-step-log"
    row(
        "SUMO's mesoscopic model over roadsense",
        f"{call('sumo', *options.split(), *QUIET, folder=folder) / own_s:.1f}",
    )
    row("UXsim's C++ engine over roadsense", f"{uxsim_seconds(folder) / own_s:.1f}")
    row("49,000 trips over 4,900", f"{own_s / tenth_s:.1f}")


def uxsim_seconds(folder):
    """Of its simulation alone, with single vehicles."""
    import uxsim

    world = uxsim.World(cpp=True, deltan=1, tmax=3600, print_mode=0, save_mode=0, random_seed=1)
    network = ET.parse(folder / "grid.net.xml")
    for node in network.iter("junction"):
        if node.get("type") != "internal":
            world.addNode(node.get("id"), float(node.get("x")), float(node.get("y")))
    edges = {edge.get("id"): edge for edge in network.iter("edge") if not edge.get("function")}
    for name, edge in edges.items():
        world.addLink(name, edge.get("from"), edge.get("to"), 200, free_flow_speed=13.89)
    for trip in rows(folder / "trips.csv"):
        ends = edges[trip["from"]].get("from"), edges[trip["to"]].get("to")
        if ends[0] != ends[1]:
            world.addVehicle(*ends, float(trip["time"]))
    began = time.process_time()
    world.exec_simulation()
    return time.process_time() - began


if __name__ == "__main__":
    main(against_sumo, against_equilibria, with_no_settings, against_peers)
