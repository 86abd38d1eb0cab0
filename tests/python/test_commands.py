import datetime
import errno
import json
import pickle
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roadsense


def untimed(summary):
    return {name: value for name, value in summary.items() if name != "seconds"}


def test_a_name_a_path_and_a_dict_give_the_summary_of_the_command(command):
    done = command("run", "city", "--set", "time.duration=5min", "--seed", "3", "--out", "out")
    assert done.returncode == 0, done.stderr
    expected = untimed(json.loads(Path("out/summary.json").read_text()))
    assert expected["seed"] == 3
    assert expected["steps"] == 10

    named = roadsense.run("city", set={"time.duration": datetime.timedelta(minutes=5)}, seed=3)
    assert untimed(named.summary) == expected
    assert untimed(roadsense.run(Path("out/scenario.yaml")).summary) == expected
    keys = {
        "network": {"generate": {"kind": "city", "segments": np.int64(775)}},
        "time": {"duration": "5min", "step": np.timedelta64(30, "s")},
    }
    assert untimed(roadsense.run(keys, seed=3, threads=1).summary) == expected


def test_a_result_has_tables_and_a_map_and_leaves_nothing_behind(town, capfd):
    result = pickle.loads(pickle.dumps(roadsense.run(town)))
    assert list(pd.DataFrame(result.metrics)["time"]) == list(range(0, 600, 30))
    assert len(pd.DataFrame(result.observations)) == result.summary["observations"]
    assert tuple(result.field["segment"]) == roadsense.Network.of(town).ids
    assert result._repr_png_().startswith(b"\x89PNG")
    assert "3 agents" in repr(result)
    assert "results in" not in repr(result)
    with pytest.raises(AttributeError, match=r"no table 'rmse', but: .*metrics"):
        _ = result.rmse
    assert capfd.readouterr() == ("", "")
    assert list(Path().iterdir()) == []


def test_a_kept_result_holds_none_of_the_users_files_and_outlasts_the_next(town):
    Path("out").mkdir()
    Path("out/notes.csv").write_text("a,b\n1\n")
    first = roadsense.run(town, out="out")
    second = roadsense.run(town, out="out", seed=2)
    assert (first.summary["seed"], second.summary["seed"]) == (1, 2)
    assert first.tables.keys() == second.tables.keys()
    assert "notes" not in second.tables
    assert Path("out/notes.csv").exists()


def test_compare_ranks_the_runs_that_run_makes(town):
    study = roadsense.compare(town, vary={"policy": ["stationary", "patrol"]}, seeds=2)
    runs = pd.DataFrame(study.runs).set_index(["policy", "seed"])
    alone = roadsense.run(town, set={"policy": "patrol"}, seed=2)
    assert runs["rmse"]["patrol", 2] == alone.summary["rmse"]
    assert list(study.summary) == ["patrol", "stationary"]
    assert study.summary["patrol"] == pytest.approx(
        runs[study.ranking["metric"][0]]["patrol"].mean()
    )
    assert "stationary" in study._repr_html_()


def test_compare_varies_numbers_and_blocks(town):
    vary = {"fleet.agents": range(2, 4), "radio": [{"corruption": 0.5, "range": "1km"}, None]}
    study = roadsense.compare(town, vary=vary, seeds=1, set={"policy": "random"})
    assert list(study.runs["agents"]) == [2, 2, 3, 3]
    assert list(study.runs["messages_dropped"] > 0) == [True, False, True, False]
    assert {agents for agents, _ in study.summary} == {2, 3}


def test_predict_takes_a_file_a_frame_or_columns(town):
    records = roadsense.run(town, out="out").observations
    expected = roadsense.predict(town, "out/observations.csv", at=["2min", "5min"])
    assert expected.summary["agents"] == 3
    assert set(expected.fields["time"]) == {120, 300}
    for given in (records, pd.DataFrame(records), pd.DataFrame(records).set_index("time")):
        result = roadsense.predict(town, given, at=["2min", 300])
        assert list(result.field["mean"]) == list(expected.field["mean"])


@pytest.mark.parametrize(
    ("key", "value"),
    [("fleet.agnts", 3), ("policy", "patrl"), ("radio.loss", 2), ("network", "none.osm")],
)
def test_bad_input_has_the_message_of_the_command(command, key, value):
    done = command("run", "city", "--set", f"{key}={value}", "--out", "out")
    assert done.returncode == 2
    for call in (roadsense.run, roadsense.Simulation):
        with pytest.raises(roadsense.InputError) as raised:
            call("city", set={key: value})
        assert str(raised.value) == done.stderr.strip()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: roadsense.run("cty"), "did you mean 'city'"),
        (lambda: roadsense.run("--help"), "no such file"),
        (lambda: roadsense.run("caf\udce9.yaml"), "no such file"),
        (lambda: roadsense.run(3), "name, path or dict"),
        (lambda: roadsense.run({}), "network"),
        (lambda: roadsense.run("city", set=["seed=1"]), "expected a dict"),
        (lambda: roadsense.run("city", set={"name": object()}), "cannot hold"),
        (lambda: roadsense.run("city", set={"traffic": np.ones((2, 2))}), "Traffic"),
        (lambda: roadsense.run("city", seed=-1), "seed"),
        (lambda: roadsense.run("city", threads=0), "--threads"),
        (lambda: roadsense.compare("city", vary={"policy": "patrol"}), "a list of values"),
        (lambda: roadsense.compare("city", sedes=2), "--sedes"),
        (lambda: roadsense.predict("city", {"time": [1], "speed": []}), "one length"),
    ],
)
def test_a_bad_call_names_its_cause(call, cause):
    with pytest.raises(roadsense.InputError, match=cause):
        call()


@pytest.mark.parametrize("name", ["null", "a: b, #c", "[é] 🚗", "007", "a\\b'\""])
def test_text_stays_text(town, name):
    town["time"]["duration"] = "1min"
    assert repr(roadsense.run(town, set={"name": name})).startswith(f"{name}: 3 agents")


def test_the_command_offers_all_that_the_program_does(command):
    program = Path(roadsense._native.__file__).parents[2] / "roadsense"
    expected = subprocess.run([program, "--help"], capture_output=True, text=True, check=True)
    assert "match" in expected.stdout
    assert command("--help").stdout.startswith(expected.stdout)


def test_a_result_never_replaces_its_input(town):
    Path("in").mkdir()
    Path("in/scenario.yaml").write_text(json.dumps(town))
    for call in (roadsense.run, roadsense.compare):
        with pytest.raises(roadsense.InputError, match="would be overwritten"):
            call("in/scenario.yaml", out="in")
    assert [file.read_text() for file in Path("in").iterdir()] == [json.dumps(town)]


def test_a_folder_that_is_being_written_is_refused(town):
    @roadsense.policy("intruder")
    class Intruder:
        def plan(self, agent, inbox, random):
            roadsense.run(town, out="out")

    with pytest.raises(roadsense.InputError, match="another"):
        roadsense.run(town, set={"policy": "intruder"}, out="out")


def test_a_full_disk_is_an_os_error_and_the_earlier_result_stays(town):
    earlier = roadsense.run(town, out="out")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(OSError, match="cannot write") as raised:
            roadsense.run(town, out="out", seed=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert raised.value.errno == errno.EFBIG
    assert all(Path("out", name).read_bytes() == kept for name, kept in earlier.files.items())


def test_every_option_of_a_command_is_its_keyword(town, command):
    result = roadsense.run(town, svg=True, light=True, beliefs=True)
    assert result.files["map.svg"].startswith(b"<svg")
    assert set(result.beliefs["agent"]) == {0, 1, 2}
    for name in ["run", "compare", "predict", "match", "place", "fit"]:
        for option in set(re.findall(r"^  --([\w-]+)", command(name, "--help").stdout, re.M)):
            if option in {"set", "seed", "out", "vary", "observations"}:
                continue
            needed = ["missing.csv"] * (name in {"predict", "match"})
            with pytest.raises(roadsense.InputError) as raised:
                getattr(roadsense, name)("no-such-scenario", *needed, **{option: "1"})
            assert "no option" not in str(raised.value)


def test_arrays_pass_through_no_file():
    ring = roadsense.Network.from_arrays(
        [(0, 0), (400, 0), (400, 300)], [(0, 1), (1, 2), (2, 0)], speed_limit_kmh=50
    )
    traffic = roadsense.Traffic(np.full((4, 3), 30.0), ring, interval="5min")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        keys = {"network": ring, "traffic": traffic, "fleet": 2}
        result = roadsense.run(keys)
        mapped = roadsense.predict(keys, result.observations)
        study = roadsense.compare(keys, vary={"fleet.agents": [1, 2]}, seeds=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(mapped.field["truth"]) == [30, 30, 30]
    assert set(study.summary) == {1, 2}
    assert b"Which is better" in study.files["report.html"]


def test_match_place_and_fit_give_their_results_in_memory(town):
    records = roadsense.run(town).observations
    assert len(roadsense.match(town, records).matched["speed"]) == len(records["speed"])
    assert b"model_version" in roadsense.fit(town, records).files["model.yaml"]
    with pytest.warns(roadsense.InputWarning, match="no history"):
        plan = roadsense.place(
            town, set={"model.history": False}, count=2, candidates=["s1", "s2", "s3"]
        )
    assert set(plan.detectors["segment"]) < {"s1", "s2", "s3"}
    assert list(Path().iterdir()) == []


def test_a_study_gives_a_figure_and_a_latex_table(town):
    names = ["a_b & $c$", "50%"]
    study = roadsense.compare(town, vary={"name": names}, seeds=2)
    axes = study.plot(ax=Figure().subplots())
    assert axes.lines[0].get_xdata().tolist() == list(study.summary.values())
    assert {label.get_text() for label in axes.get_yticklabels()} == {r"a_b & \$c\$", "50%"}
    curves = study.plot("time", ax=Figure().subplots())
    assert [len(line.get_xdata()) for line in curves.lines] == [20, 20]
    table = study.to_latex(digits=1)
    assert rf" & a\_b \& \$c\$ & 2 & ${study.summary[names[0]]:.1f}$ & $" in table
    assert r"Rank & name & Runs & agent\_rmse & 95\% interval \\" in table
