import pickle

import numpy as np
import pytest

import roadsense
from roadsense import InputError


@pytest.fixture
def town(town):
    return town | {"fleet": 3}


def play(env, steps, seed=5):
    env.reset(seed=seed)
    return [env.step(np.zeros(env.action_space.shape, int)) for _ in range(steps)]


@pytest.mark.parametrize(
    "options", [{}, {"reward": "error", "observe": "graph"}, {"reward": "team", "hold_back": True}]
)
def test_each_copy_plays_the_episode_of_its_seed(town, options):
    many = roadsense.vector_env(town, copies=2, **options)
    one = roadsense.parallel_env(town, **options)
    many.reset(seed=5)
    one.reset(seed=6)
    many.action_space.seed(1)
    while one.agents:
        actions = many.action_space.sample() & 9
        seen, rewards, terminated, truncated, info = many.step(actions)
        own, earned, *_ = one.step(dict(zip(one.agents, actions[1], strict=True)))
        assert seen in many.observation_space
        assert rewards[1].tolist() == list(earned.values())
        for name, part in info.get("final_obs", seen).items():
            assert (part[1, 2] == own["agent_2"][name]).all()
        assert not terminated.any()
        assert truncated.all() == ("final_obs" in info) == (not one.agents)


def test_it_starts_new_episodes_by_itself_the_same_on_any_threads(town):
    first, second = (play(roadsense.vector_env(town, 3, threads=n), 40) for n in (1, 2))
    np.testing.assert_equal(first, second)
    assert [i for i, step in enumerate(first) if step[3].any()] == [18, 37]
    assert (first[0][1] != first[19][1]).any()


def test_unseeded_ones_differ(town):
    env = roadsense.vector_env(town, 2, mask="info")
    twin = pickle.loads(pickle.dumps(env))
    assert (env.reset()[0] != twin.reset()[0]).any()


def test_agents_fail_and_join(town):
    events = [{"at": "1min", "fail": 0}, {"at": "2min", "join": "cars"}]
    town["fleet"] = [{"name": "cars", "agents": 2}]
    steps = play(roadsense.vector_env(town, 1, set={"events": events}), 19)
    assert steps[0][4]["working"].tolist() == [[True, True, False]]
    assert steps[1][2].tolist() == [[True, False, False]]
    assert not steps[1][0]["observation"][0, 0].any()
    assert steps[3][4]["working"].tolist() == [[False, True, True]]
    assert steps[18][3].tolist() == [[False, True, True]]


def test_pooled_days_are_much_like_fresh_ones(town):
    def readings_and_rewards(days):
        steps = play(roadsense.vector_env(town, 12, days=days), 19)
        rewards = np.array([step[1] for step in steps])
        return (rewards > 0).mean(), rewards.mean()

    assert readings_and_rewards(4) == pytest.approx(readings_and_rewards(None), rel=0.2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"copies": 0}, "copies"),
        ({"reward": len}, "needs parallel_env"),
        ({"days": 2, "set": {"traffic.model": "field"}}, "only moving traffic of vehicles"),
        ({"days": 2, "set": {"events": [{"at": 60, "close": "s1"}]}}, "cannot react"),
    ],
)
def test_bad_options_name_their_cause(town, options, cause):
    with pytest.raises(InputError, match=cause):
        roadsense.vector_env(town, **options)


def test_bad_actions_change_nothing(town):
    env = roadsense.vector_env(town, 2)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step([[0] * 3] * 2)
    expected = play(env, 1)[0]
    env.reset(seed=5)
    for actions in ([0] * 6, [[0.0] * 3] * 2, [[8] * 3] * 2, [[-1] * 3] * 2):
        with pytest.raises(InputError, match="actions: expected"):
            env.step(actions)
    np.testing.assert_equal(env.step([[0] * 3] * 2), expected)
