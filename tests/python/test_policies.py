import ast
import json
import math
import re
import traceback
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

import roadsense
from roadsense import InputError

PLUGIN = """
import roadsense
from choice import TURN

@roadsense.policy("mine")
class Mine:
    def plan(self, agent, inbox, random):
        return [agent.successors()[TURN]]
"""


def test_a_copy_of_a_built_in_policy_gives_its_numbers_on_any_threads(town):
    @roadsense.policy("copy")
    class Copy:
        def plan(self, agent, inbox, random):
            turns = agent.successors()
            return [turns[random.below(len(turns))]]

    study = roadsense.compare(town, vary={"policy": ["copy", "random"]}, seeds=3, threads=3)
    assert list(study.runs["agent_rmse"][:3]) == list(study.runs["agent_rmse"][3:])
    assert len(set(study.runs["agent_rmse"])) == 3


def test_the_view_answers_for_one_segment_several_or_all(town):
    simulation = roadsense.Simulation(town)
    simulation.observe()
    agent = simulation.view(1)
    here, (ahead, *_) = agent.segment, agent.successors()
    assert (agent.id, here, agent.time_s, agent.step_s) == (1, simulation.positions[1], 0, 30)
    assert agent.variance(np.int32(here)) == agent.variance([3, here])[1] == agent.variance()[here]
    assert agent.variance(here) < agent.prior_variance(here)
    assert agent.team == simulation.positions
    assert agent.announced_visit_s(ahead) == math.inf
    assert agent.mean([]).shape == (0,)
    assert agent.last_visit_s(here) == 0
    assert np.isinf(agent.last_visit_s()).sum() == len(agent.network) - 3
    assert agent.budget.left == agent.radio_range_m == math.inf
    block = agent.covariance([here, ahead], [ahead, here, 0])
    assert block.shape == (2, 3)
    assert block[0, 1] == pytest.approx(agent.variance(here), rel=1e-4)
    assert block[1, 0] == pytest.approx(agent.variance(ahead), rel=1e-4)
    for wrong in (-1, len(agent.network), [0, 2**70]):
        with pytest.raises(IndexError):
            agent.mean(wrong)
    with pytest.raises(TypeError):
        agent.mean(1.5)
    with pytest.raises(ValueError, match="read-only"):
        agent.network.length_m[0] = 1


def test_the_view_has_all_of_the_one_in_cpp_but_the_truth():
    header = (Path(__file__).parents[2] / "core/include/roadsense/policy.hpp").read_text()
    in_cpp = set(re.findall(r"virtual .*? (\w+)\(", header.partition("struct Note")[0]))
    # `last_visit` is in two parts, and a list of segments is prefetched.
    assert in_cpp - set(dir(roadsense.AgentView)) == {"true_speed", "last_visit", "prefetch"}


def test_the_stubs_name_all_that_the_module_has():
    native = roadsense._native
    stubs = ast.parse(Path(native.__file__).with_name("_native.pyi").read_text())

    def declared(body):
        nodes = [node for node in body if hasattr(node, "name") or hasattr(node, "target")]
        return public(getattr(node, "name", None) or node.target.id for node in nodes)

    def public(names):
        return {name for name in names if not name.startswith("_")}

    assert declared(stubs.body) == public(vars(native))
    for node in stubs.body:
        if isinstance(node, ast.ClassDef) and public([node.name]):
            assert declared(node.body) == public(vars(getattr(native, node.name)))


def test_a_policy_cannot_reach_the_truth_or_keep_its_view(town):
    kept = []

    @roadsense.policy("cheat")
    class Cheat:
        def plan(self, agent, inbox, random):
            kept[:] = agent, inbox, random
            with pytest.raises(RuntimeError, match="in the middle of a step"):
                _ = simulation.truth

    simulation = roadsense.Simulation(town, set={"policy": "cheat"})
    simulation.step()
    agent, inbox, random = kept
    for use in (lambda: agent.segment, lambda: inbox.walks, random.uniform):
        with pytest.raises(RuntimeError, match="one turn only"):
            use()


@pytest.mark.parametrize("loss", [0, 1])
def test_walks_and_notes_come_by_radio(town, loss):
    heard = {}

    @roadsense.policy("talker")
    class Talker:
        def propose(self, agent, outbox):
            outbox.notes.append(roadsense.Note(7, [agent.segment], [0.5]))

        def plan(self, agent, inbox, random):
            heard[agent.id] = agent.segment, agent.successors()[:1], inbox.walks, inbox.notes
            return agent.successors()[0]

        def announce(self, outbox):
            outbox.notes.append(roadsense.Note(8))

    changes = {"policy": "talker", "fleet.agents": 2, "radio.loss": loss}
    roadsense.Simulation(town, set=changes).step()
    start, walk, _, _ = heard[0]
    expected = [(0, 0, walk)], [(0, 0, 7, [start], [0.5]), (0, 0, 8, [], [])]
    assert heard[1][2:] == (([], []) if loss else expected)


def test_keywords_are_parameters(town):
    made = []

    @roadsense.policy("tuned")
    class Tuned:
        def __init__(self, depth=2, bias: float = 0, eager=False, mode="a", at=(1.0,), ids=("x",)):
            made.append((depth, bias, eager, mode, at, ids))

        def plan(self, agent, inbox, random):
            return None

    roadsense.Simulation(town, set={"policy": "tuned"})
    assert made[-1] == (2, 0, False, "a", (1.0,), ("x",))
    given = {"depth": -3, "bias": -0.5, "eager": True, "mode": "b", "at": [2, 3], "ids": ["007"]}
    roadsense.Simulation(town, set={"policy": {"name": "tuned", **given}})
    assert made[-1] == tuple(given.values())
    assert [type(value) for value in made[-1][:4]] == [int, float, bool, str]
    with pytest.raises(InputError, match="did you mean 'depth'"):
        roadsense.run(town, set={"policy": {"name": "tuned", "dept": 1}})


@pytest.mark.parametrize("where", ["__init__", "propose", "plan", "announce"])
def test_an_exception_in_a_policy_arrives_with_its_traceback(town, where):
    def broken(*_):
        raise LookupError("mine")

    roadsense.policy("broken")(type("Broken", (), {"plan": lambda *_: None, where: broken}))
    town["policy"] = "broken"
    for call in (
        lambda: roadsense.run(town),
        lambda: roadsense.compare(town, vary={"policy": ["random", "broken"]}, threads=2),
        lambda: roadsense.Simulation(town).step(),
    ):
        with pytest.raises(LookupError, match="mine") as raised:
            call()
        assert traceback.extract_tb(raised.tb)[-1].name == "broken"


@pytest.mark.parametrize("walk", [[10**6], "s1", [0.5], -1])
def test_an_illegal_walk_names_the_policy_and_the_run_can_be_reset(town, walk):
    walks = [walk]

    @roadsense.policy("lost")
    class Lost:
        def plan(self, agent, inbox, random):
            return walks.pop() if walks else None

    simulation = roadsense.Simulation(town, set={"policy": "lost"})
    with pytest.raises(InputError, match="policy 'lost' planned an illegal walk"):
        simulation.step()
    with pytest.raises(RuntimeError, match="cut short"):
        simulation.step()
    simulation.reset()
    assert simulation.step()


def test_what_is_no_policy_is_refused():
    with pytest.raises(InputError, match="built-in"):
        roadsense.policy("random")
    with pytest.raises(InputError, match="a name"):
        roadsense.policy(dict)
    with pytest.raises(InputError, match="must be a class with plan"):
        roadsense.policy("mine")(dict)


@pytest.mark.parametrize(("revision", "reused"), [("", False), ("1", True)])
def test_saved_runs_are_reused_only_under_a_revision(town, revision, reused):
    turn = 0

    @roadsense.policy("mine", revision=revision)
    class Mine:
        def plan(self, agent, inbox, random):
            return agent.successors()[turn]

    options = {"vary": {"policy": ["mine", "random"]}, "seeds": 1, "out": "out"}
    before = roadsense.compare(town, **options).summary["mine"]
    turn = -1
    with nullcontext() if reused else pytest.warns(roadsense.InputWarning, match="earlier study"):
        assert (roadsense.compare(town, **options).summary["mine"] == before) == reused


def test_the_command_takes_a_plugin_and_notices_a_change_in_its_code(town, command):
    Path("town.yaml").write_text(json.dumps(town))
    Path("mine.py").write_text(PLUGIN)
    words = ["compare", "town.yaml", "--plugin", "mine.py", "--vary", "policy=mine,patrol"]
    words += ["--seeds", "1", "--out", "study"]
    for turn, saved in [(0, ""), (0, "2 of 2 runs"), (-1, "1 of 2 runs")]:
        Path("choice.py").write_text(f"TURN = {turn}")
        done = command(*words)
        assert done.returncode == 0, done.stderr
        assert "mine" in done.stdout
        assert saved in done.stderr

    Path("choice.py").write_text("TURN = 100")
    done = command("run", "town.yaml", "--plugin=mine.py", "--set", "policy=mine", "--out", "out")
    assert done.returncode == 1
    assert 'mine.py", line 8, in plan' in done.stderr
    missing = command("run", "city", "--plugin", "none.py")
    assert (missing.returncode, missing.stderr) == (2, "none.py: no such file\n")
    assert "--plugin" in command("compare", "--help").stdout
    kept = command("fit", "town.yaml", "--plugin", "mine.py", "--out=./mine.py")
    assert "is a plugin" in kept.stderr


def test_a_policy_may_hold_back_its_broadcasts(town):
    @roadsense.policy("terse")
    class Terse:
        def __init__(self, every=1):
            self.every = every

        def plan(self, agent, inbox, random):
            return agent.successors()[random.below(len(agent.successors()))]

        def speaks(self, agent):
            return agent.time_s // agent.step_s % self.every == self.every - 1

    always, seldom, never = (
        roadsense.run(town, set={"policy": {"name": "terse", "every": every}}).summary
        for every in (1, 5, 99)
    )
    assert always["bytes_sent"] > 2 * seldom["bytes_sent"] > 4 * never["bytes_sent"]
    assert always["disagreement"] == 0 < seldom["disagreement"] < never["disagreement"]
