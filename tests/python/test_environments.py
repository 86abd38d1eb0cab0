import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import roadsense
from roadsense import InputError

EVENTFUL = {
    "fleet": [
        {"name": "learners", "agents": 2, "motion": "drive"},
        {"name": "patrols", "agents": 1, "policy": "patrol"},
    ],
    "radio": {"range": "1km", "loss": 0.2},
    "events": [
        {"at": "4min", "join": "learners"},
        {"at": "3min", "join": "patrols"},
        {"at": "2min", "fail": 0},
    ],
}


def oldest(observation):
    return int(observation["observation"][:, 4].argmax())


def play(env, choose, seed=1):
    """Returns what each step gave."""
    observations, _ = env.reset(seed=seed)
    steps = []
    while env.agents:
        steps.append(env.step({name: choose(observations[name]) for name in env.agents}))
        observations = steps[-1][0]
        assert all(seen in env.observation_space(name) for name, seen in observations.items())
    return steps


@pytest.mark.parametrize("changes", [{}, EVENTFUL])
@pytest.mark.parametrize("reward", ["variance", "error"])
def test_the_libraries_own_checks_pass(town, changes, reward):
    parallel_api_test(roadsense.parallel_env(town, set=changes, reward=reward))
    parallel_seed_test(lambda: roadsense.parallel_env(town, set=changes, reward=reward))
    check_env(roadsense.gym_env(town, agent=1, set=changes, reward=reward), skip_render_check=True)


def test_agents_fail_and_join_and_scripted_ones_are_left_out(town):
    env = roadsense.parallel_env(town, set=EVENTFUL)
    assert env.possible_agents == ["agent_0", "agent_1", "agent_4"]
    steps = play(env, oldest)
    assert len(steps) == 19
    assert steps[3][2] == {"agent_0": True, "agent_1": False}
    assert list(steps[6][0]) == ["agent_1"]
    assert steps[7][1]["agent_4"] == 0
    assert steps[-1][3] == {"agent_1": True, "agent_4": True}
    chosen = roadsense.parallel_env(town, set=EVENTFUL, agents=["patrols", 1])
    assert chosen.possible_agents == ["agent_1", "agent_2", "agent_3"]


def test_an_episode_waits_for_a_learner_that_joins_later(town):
    assert len(play(roadsense.parallel_env(town, set=EVENTFUL, agents=[4]), oldest)) == 11
    assert len(play(roadsense.parallel_env(town, set=EVENTFUL, agents=[0, 4]), oldest)) == 4 + 11


def test_an_action_picks_a_successor_and_a_masked_one_waits(town):
    env = roadsense.gym_env(town)
    observation, _ = env.reset(seed=1)
    turns = env.simulation.view(0).successors()
    assert observation["action_mask"].tolist() == [1] * len(turns) + [0] * (8 - len(turns))
    assert env.action_masks().sum() == len(turns)
    others = env.simulation.positions
    for action in (len(turns) - 1, 7):
        env.step(action)
        assert env.simulation.positions[0] == turns[-1]
    assert env.simulation.positions[1] != others[1]
    with pytest.raises(InputError, match="from 0 to 7"):
        env.step(8)


def test_a_driving_car_does_not_wait_at_junctions(town):
    changes = {"fleet.motion": "drive", "time": {"duration": "30min", "step": "2min"}}
    env = roadsense.parallel_env(town, set=changes)
    play(env, oldest)
    scripted = roadsense.run(town, set=changes | {"policy": "patrol"}).summary
    assert env.simulation.summary["distance_km"] > 0.7 * scripted["distance_km"]


def test_every_turn_of_a_crowded_junction_is_offered_in_time():
    spokes = [(500 * np.cos(angle), 500 * np.sin(angle)) for angle in np.arange(12) / 2]
    links = [link for spoke in range(1, 13) for link in [(0, spoke), (spoke, 0)]]
    star = roadsense.Network.from_segments([(0, 0), *spokes], links, speed_limit_kmh=50)
    env = roadsense.gym_env({"network": star, "fleet": {"start": ["0"], "motion": "hop"}})
    assert env.reset()[0]["action_mask"].all()
    visited = set()
    for _ in range(24):
        assert env.step(0)[0] in env.observation_space
        visited.add(env.simulation.positions[0])
    assert len(visited) == 13


def test_rewards_are_what_the_step_removed_from_the_agents_own_map(town):
    for reward in ("variance", "error"):
        env = roadsense.gym_env(town, set={"radio.loss": 1}, reward=reward, reward_segments=None)
        env.reset(seed=2)
        mean, variance = env.simulation.view(0).mean(), env.simulation.view(0).variance()
        earned = env.step(0)[1]
        now, truth = env.simulation.view(0), env.simulation.truth
        removed = {
            "variance": variance - now.variance(),
            "error": (mean - truth) ** 2 - (now.mean() - truth) ** 2,
        }
        assert earned == pytest.approx(removed[reward].sum())


@pytest.mark.parametrize(("learn", "factor"), [(False, 2), (True, 1)])
def test_exploring_earns_more_than_waiting(town, learn, factor):
    """A car that learns its model revises its variances even while it waits."""
    env = roadsense.parallel_env(town, set={"model.learn": learn})
    exploring, waiting = (
        sum(sum(step[1].values()) for step in play(env, choose)) for choose in (oldest, lambda _: 7)
    )
    assert exploring > factor * abs(waiting)


def test_an_observation_holds_nothing_that_the_agent_has_not_read_or_heard():
    places = [(200 * i, 0) for i in range(6)]
    links = [(i, (i + 1) % 6) for i in range(6)]
    ring = roadsense.Network.from_segments(places, links, speed_limit_kmh=50)

    def seen(speed_ahead, loss):
        speeds = np.tile([40, speed_ahead, 40, 40, 40, 40], (4, 1))
        scenario = {
            "network": ring,
            "traffic": roadsense.Traffic(speeds, ring, interval=60),
            "fleet": {"start": ["0", "1"]},
            "radio": {"loss": loss},
        }
        return roadsense.gym_env(scenario).reset(seed=1)[0]["observation"].tolist()

    assert seen(10, loss=1) == seen(50, loss=1)
    assert seen(10, loss=0) != seen(50, loss=0)


def test_the_observation_can_be_replaced(town):
    space = spaces.Discrete(len(roadsense.Network.of(town)))
    env = roadsense.gym_env(town, observe=lambda agent: agent.segment, observation_space=space)
    check_env(env, skip_render_check=True)
    own, default = env.reset(seed=4)[0], roadsense.gym_env(town).reset(seed=4)[0]
    assert own["observation"] == env.simulation.positions[0]
    assert list(own["action_mask"]) == list(default["action_mask"])


def test_a_policy_drives_in_run_as_it_did_in_the_environment(town):
    @roadsense.policy("learned")
    class Learned:
        def plan(self, agent, inbox, random):
            return roadsense.walk_for(agent, oldest(roadsense.observation(agent)))

    steps = play(roadsense.parallel_env(town, score=True), oldest, seed=6)
    summary = steps[-1][4]["agent_0"]["summary"]
    ran = roadsense.run(town, set={"policy": "learned"}, seed=6).summary
    assert summary["agent_rmse"] == ran["agent_rmse"]


def test_resets_without_a_seed_differ_and_follow_from_the_last_seed(town):
    env = roadsense.parallel_env(town, set={"seed": 9})

    def seed_after_reset(seed=None):
        env.reset(seed=seed)
        return env.simulation.seed

    seeds = [seed_after_reset() for _ in range(3)]
    assert len(set(seeds)) == 3
    assert [seed_after_reset(9), seed_after_reset(), seed_after_reset()] == seeds


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": "speed"}, "'variance' or 'error'"),
        ({"agents": [3]}, "from 0 to 2"),
        ({"agents": ["taxis"]}, "no group 'taxis'"),
        ({"set": {"fleet.policy": "patrol"}}, "no agent is left"),
        ({"observe": len}, "together"),
        ({"set": {"time.duration": "30s"}}, "ends before"),
    ],
)
def test_bad_options_name_their_cause(town, options, cause):
    with pytest.raises(InputError, match=cause):
        roadsense.parallel_env(town, **options).reset()
