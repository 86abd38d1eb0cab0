import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import roadsense
from roadsense import InputError

EXAMPLE = Path(__file__).parents[2] / "examples/event_triggered.py"


class Usual:
    def __init__(self, prior):
        self.prior = prior

    def sense(self, readings):
        pass

    def estimate(self, segments, time_s):
        return self.prior.mean(segments, time_s), self.prior.variance(segments, time_s)


def test_a_kalman_filter_in_python_agrees_with_the_built_in_one(town):
    runpy.run_path(EXAMPLE)
    changes = {"policy": "random", "model.learn": False}
    own, full = (
        roadsense.run(town, set=changes | {"fusion": name}).summary
        for name in ("triggered-0", "full")
    )
    assert own["agent_rmse"] == pytest.approx(full["agent_rmse"], rel=1e-4)
    assert own["agent_rmse"] < 0.99 * own["prior_rmse"]


def test_the_example_ranks_by_error_and_bytes(monkeypatch, capsys):
    Path("town.yaml").write_text("network: {generate: {kind: city, segments: 120}}")
    monkeypatch.setattr(sys, "argv", ["", "town.yaml", "--duration", "20min", "--seeds", "2"])
    runpy.run_path(EXAMPLE, run_name="__main__")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[-6:]]
    sent = {name: int(size) for name, _, size in rows}
    assert sent["triggered-0"] > sent["triggered-1"] > sent["triggered-2"]


def test_a_fusion_steers_the_built_in_policies(town):
    @roadsense.fusion("curious")
    class Curious(Usual):
        def estimate(self, segments, time_s):
            east = self.prior.network.midpoints[segments, 0]
            return self.prior.mean(segments, time_s), 10 * np.exp(side * east / 300)

    places = []
    for side in (-1, 1):  # noqa: B007
        simulation = roadsense.Simulation(town, set={"fusion": "curious"})
        list(iter(simulation.step, False))
        places.append(simulation.network.midpoints[list(simulation.positions.values()), 0].mean())
    assert places[1] > places[0] + 300


def test_notes_go_over_the_radio_and_are_paid_for(town):
    heard = []

    @roadsense.fusion("talker")
    class Talker(Usual):
        def broadcast(self):
            return roadsense.Note(7, [1, 2], [0.5] * size)

        def receive(self, sender, note):
            heard.append((sender, note))

    sent = []
    for size, loss in [(11, 1), (1, 0)]:  # noqa: B007
        assert not heard
        changes = {"fusion": "talker", "radio.loss": loss, "policy": "random"}
        sent.append(roadsense.run(town, set=changes).summary["bytes_sent"])
    assert sent[0] - sent[1] == 20 * 3 * 10 * 8
    assert len(heard) == 20 * 3 * 2
    assert heard[0][1] == (7, [1, 2], [0.5])


def test_a_fusion_senses_what_the_view_shows(town):
    sensed = []

    @roadsense.fusion("keeper")
    class Keeper(Usual):
        def sense(self, readings):
            sensed.extend(readings)

        def covariance(self, rows, columns, time_s):
            return self.prior.covariance(rows, columns, time_s)

    simulation = roadsense.Simulation(town, set={"fusion": "keeper", "fleet.agents": 1})
    simulation.observe()
    view = simulation.view(0)
    (reading,) = view.readings
    assert [reading[:3]] == [own[:3] for own in sensed]
    assert reading.segment == view.segment
    assert sensed[0].noise_variance == pytest.approx(view.noise_variance(view.segment))
    assert view.covariance([1, 2, 3], [2, 5]) == pytest.approx(
        view.prior_covariance([1, 2, 3], [2, 5])
    )


@pytest.mark.parametrize(
    ("methods", "fault", "cause"),
    [
        ({"estimate": lambda *_: ([1], [1])}, InputError, "one of each for a segment"),
        ({"estimate": lambda *_: None}, InputError, "one of each for a segment"),
        ({"estimate": lambda _, s, t: (s * np.nan, s)}, InputError, "not finite"),
        ({"broadcast": lambda _: "hello"}, InputError, "sent a bad note"),
        ({"sense": lambda *_: 1 / 0}, ZeroDivisionError, "division"),
        ({"sense": None}, InputError, "must be a class with sense"),
    ],
)
def test_a_faulty_fusion_is_named(town, methods, fault, cause):
    with pytest.raises(fault, match=cause):
        roadsense.fusion("faulty")(type("Faulty", (Usual,), methods))
        roadsense.run(town, set={"fusion": "faulty"})


def test_a_metric_is_a_column_and_can_be_ranked_on(town):
    @roadsense.metric("own_mae", unit="km/h")
    def own_mae(step):
        assert step.own_maps.shape == (3, len(step.network))
        return abs(step.best.mean - step.truth).mean()

    result = roadsense.run(town)
    assert result.metrics["own_mae"] == pytest.approx(result.metrics["mae"], rel=1e-4)
    study = roadsense.compare(town, vary={"fleet.noise": [1, 40]}, seeds=2, metric="own_mae")
    assert list(study.summary) == [1, 40]


def test_the_usual_metrics_follow_from_the_maps(town):
    simulation = roadsense.Simulation(town, set={"radio.loss": 1})
    traces, entropies = [], []
    while simulation.step():
        variances = np.array([simulation.belief(agent).sd for agent in range(3)]) ** 2
        traces.append(variances.sum() / 3)
        entropies.append(np.log(2 * np.pi * np.e * variances).sum() / 6)
    summary, truth = simulation.summary, simulation.truth
    assert summary["posterior_trace"] == pytest.approx(np.mean(traces))
    assert summary["posterior_entropy"] == pytest.approx(np.mean(entropies))
    assert summary["final_rmse"] ** 2 == pytest.approx(
        np.mean((simulation.field.mean - truth) ** 2)
    )
    own = np.array([simulation.belief(agent).mean for agent in range(3)])
    assert summary["final_agent_rmse"] ** 2 == pytest.approx(np.mean((own - truth) ** 2))


def exponential(network, length_scale_m):
    places = network.midpoints
    return 4 * np.exp(-np.linalg.norm(places[:, None] - places, axis=2) / length_scale_m)


@pytest.mark.parametrize("as_array", [False, True])
def test_a_kernel_gives_the_priors_correlations(town, as_array):
    network = roadsense.Network.of(town)
    roadsense.kernel("mine", exponential(network, 400) if as_array else exponential)
    changes = {"model": {"kernel": "mine", "length_scale": 400, "local_sd": 0, "learn": False}}
    simulation = roadsense.Simulation(town, set=changes)
    simulation.observe()
    covariance = simulation.view(0).prior_covariance(range(len(network)))
    sds = np.sqrt(covariance.diagonal())
    assert covariance / np.outer(sds, sds) == pytest.approx(exponential(network, 400) / 4)
    learned = roadsense.run(town, set={"model.kernel": "mine"}).summary
    assert learned["agent_rmse"] < learned["prior_rmse"]


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (np.eye(3), r"the shape \(\d+, \d+\), not \(3, 3\)"),
        ([[1, 2], [2, 1]], "not positive semidefinite"),
        ([[1, 0.5], [0, 1]], "not symmetric"),
        ([[1, 0], [0, 0]], "above 0"),
    ],
)
def test_a_faulty_kernel_is_named(town, matrix, cause):
    with pytest.raises(InputError, match=cause):
        roadsense.kernel("faulty", matrix)
        roadsense.run(town, set={"model.kernel": "faulty"})


@pytest.mark.parametrize(
    ("kind", "name"), [("fusion", "raw"), ("kernel", "linked"), ("metric", "mae")]
)
def test_a_built_in_name_is_refused(kind, name):
    with pytest.raises(InputError, match=f"already a built-in {kind}"):
        getattr(roadsense, kind)(name)


def test_a_study_keeps_the_runs_of_a_fusion_only_under_one_revision(town):
    made = []

    def runs_made(revision):
        made.clear()
        roadsense.fusion("mine", revision=revision)(lambda prior: made.append(1) or Usual(prior))
        roadsense.compare(town, vary={"fusion": ["mine"]}, seeds=2, out="study")
        return len(made) // 3

    assert runs_made("1") == 2
    assert runs_made("1") == 0
    with pytest.warns(roadsense.InputWarning, match="earlier state of your own code"):
        assert runs_made("2") == 2
