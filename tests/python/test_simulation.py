import gc
import os
import signal
import threading
import time

import numpy as np
import pytest

import roadsense
from roadsense import InputError, Simulation


def finish(simulation):
    while simulation.step():
        pass
    return simulation.summary


def test_stepping_gives_the_numbers_of_run_for_any_seed(town):
    simulation = Simulation(town)
    first = finish(simulation)
    simulation.reset(5)
    result = roadsense.run(town, seed=5)
    assert finish(simulation).items() <= result.summary.items()
    assert first["rmse"] != result.summary["rmse"]
    assert (simulation.steps, simulation.time_s) == (20, 570)
    np.testing.assert_array_equal(simulation.field.mean, result.field["mean"])
    np.testing.assert_array_equal(simulation.truth, result.field["truth"])
    assert simulation._repr_png_().startswith(b"\x89PNG")


def test_a_belief_is_one_agents_own(town):
    simulation = Simulation(town, set={"radio.loss": 1})
    simulation.observe()
    here = simulation.positions[0]
    assert simulation.belief(0).sd[here] < simulation.belief(1).sd[here]
    np.testing.assert_allclose(simulation.view(1).mean(), simulation.belief(1).mean, rtol=1e-6)
    with pytest.raises(InputError, match="no working agent 3"):
        simulation.belief(3)


def test_no_array_or_view_outlives_its_memory(town):
    simulation = Simulation(town)
    simulation.observe()
    view = simulation.view(0)
    arrays = [*simulation.field, *simulation.belief(0), simulation.truth, view.covariance([1, 2])]
    arrays += [simulation.network.links, view.variance()]
    copies = [array.copy() for array in arrays]
    simulation.act()
    with pytest.raises(RuntimeError, match="one turn only"):
        view.mean(0)
    simulation.observe()
    view = simulation.view(0)
    del simulation
    gc.collect()
    finish(Simulation(town, seed=2))
    with pytest.raises(RuntimeError, match="one turn only"):
        view.mean(0)
    for array, copy in zip(arrays, copies, strict=True):
        np.testing.assert_array_equal(array, copy)


def test_agents_can_be_steered_and_an_illegal_walk_changes_nothing(town):
    simulation = Simulation(town)
    with pytest.raises(RuntimeError, match="not taken a step"):
        _ = simulation.truth
    with pytest.raises(RuntimeError, match=r"observe\(\) must come first"):
        simulation.act()
    simulation.observe()
    with pytest.raises(RuntimeError, match=r"act\(\) must come first"):
        simulation.step()
    before = simulation.positions
    turn = simulation.view(0).successors()[-1]
    for walk in ([before[0]], [10**6], [-1], ["s1"]):
        with pytest.raises(InputError, match="walk"):
            simulation.act({0: walk})
    simulation.act({0: turn, 1: None})
    simulation.observe()
    assert simulation.positions[0] == turn
    assert simulation.positions[1] == before[1]
    assert simulation.positions[2] != before[2]


def test_scoring_changes_no_belief(town):
    scored, unscored = Simulation(town), Simulation(town, score=False)
    assert finish(unscored)["rmse"] is None
    assert finish(scored)["bytes_sent"] == unscored.summary["bytes_sent"]
    np.testing.assert_allclose(scored.belief(2).mean, unscored.belief(2).mean)
    with pytest.raises(RuntimeError, match="score=True"):
        _ = unscored.field


@pytest.mark.parametrize("call", [roadsense.run, roadsense.compare])
def test_another_thread_runs_during_a_long_call_and_ctrl_c_ends_it(town, call):
    """The signal is sent by Python code, which can run only if the GIL has been released."""
    began = threading.Event()

    @roadsense.policy("herald")
    class Herald:
        def plan(self, agent, inbox, random):
            began.set()

    def interrupt():
        began.wait()
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    endless = {"time.duration": "1000d", "policy": "herald"}
    endless["events"] = [{"at": "1min", "policy": "random"}]
    options = {"vary": {"fleet.agents": [2, 3]}} if call is roadsense.compare else {}
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call(town, set=endless, out="out", **options)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert roadsense.run(town, out="out").summary["steps"] == 20


def test_a_copy_goes_on_by_itself_as_the_original_would(town):
    original = roadsense.Simulation(town, set={"fleet.motion": "drive", "radio.loss": 0.3}, seed=4)
    for _ in range(5):
        original.observe()
        original.act({0: original.view(0).successors()[-1]}, silent=[1])
    original.observe()
    same, other = original.copy(), original.copy()
    other.act({0: None, 1: None, 2: None})
    list(iter(other.step, False))
    for simulation in (original, same):
        simulation.act()
        list(iter(simulation.step, False))
    assert same.summary == original.summary != other.summary
    del original
    assert same.copy().positions == same.positions


def test_a_run_that_does_not_repeat_is_not_copied(town):
    draws = np.random.default_rng(1)

    @roadsense.policy("unruly")
    class Unruly:
        def plan(self, agent, inbox, random):
            return draws.choice(agent.successors())

    simulation = roadsense.Simulation(town, set={"policy": "unruly"})
    list(iter(simulation.step, False))
    with pytest.raises(RuntimeError, match="does not repeat"):
        simulation.copy()
