import copy
import pickle

import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import test_parallel_env as check_state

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


@pytest.mark.filterwarnings("ignore:reset has no option 'options'")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"set": EVENTFUL, "reward": "error"},
        {"set": EVENTFUL, "reward": "team", "observe": "graph", "hold_back": True},
        {"mask": "info"},
    ],
)
def test_the_libraries_own_checks_pass(town, options):
    parallel_api_test(roadsense.parallel_env(town, **options))
    parallel_seed_test(lambda: roadsense.parallel_env(town, **options))
    check_state(roadsense.parallel_env(town, **options))
    check_env(gymnasium.make("roadsense/Probe-v0", scenario=town, agent=1, **options).unwrapped)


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


@pytest.mark.parametrize("motion", ["hop", "drive"])
def test_a_policy_drives_in_run_as_it_did_in_the_environment(town, motion):
    town["fleet"]["motion"] = motion
    town["time"]["duration"] = "40min"

    @roadsense.policy("learned")
    class Learned:
        def plan(self, agent, inbox, random):
            return roadsense.walk_for(agent, oldest(roadsense.observation(agent)))

    steps = play(roadsense.parallel_env(town, score=True), oldest, seed=6)
    summary = steps[-1][4]["agent_0"]["summary"]
    ran = roadsense.run(town, set={"policy": "learned"}, seed=6).summary
    assert summary["agent_rmse"] == ran["agent_rmse"]


def seed_after_reset(env, seed=None):
    env.reset(seed=seed)
    return env.simulation.seed


def test_resets_without_a_seed_differ_and_follow_from_the_last_seed(town):
    env = roadsense.parallel_env(town)
    seeds = [seed_after_reset(env, seed) for seed in (9, None, None)]
    assert len(set(seeds)) == 3
    assert [seed_after_reset(env, seed) for seed in (9, None, None)] == seeds


def test_unseeded_copies_play_different_episodes(town):
    first, second = roadsense.parallel_env(town), roadsense.parallel_env(town)
    assert seed_after_reset(first) != seed_after_reset(second)
    first.reset(seed=1)
    assert len({seed_after_reset(pickle.loads(pickle.dumps(first))) for _ in range(3)}) == 3


def test_the_options_of_a_reset_hold_for_its_episode(town):
    env = roadsense.parallel_env(town, set={"time.duration": "5min"})
    starts = list(env.simulation.network.ids[4:7])
    env.reset(seed=1, options={"set": {"fleet.start": starts, "time.duration": "2min"}})
    assert (env.simulation.positions, env.simulation.steps) == ({0: 4, 1: 5, 2: 6}, 4)
    env.reset(seed=1)
    assert env.simulation.positions != {0: 4, 1: 5, 2: 6}
    assert env.simulation.steps == 10
    with pytest.raises(InputError, match="cannot change the learners"):
        env.reset(options={"set": {"fleet.agents": 5}})
    with pytest.warns(roadsense.InputWarning, match="no option 'start'"):
        env.reset(options={"start": starts})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_episode(town, duplicate):
    env = roadsense.gym_env(town, set=EVENTFUL, agent=1, reward="error")
    env.reset(seed=3, options={"set": {"radio.loss": 0.5}})
    for _ in range(5):
        env.step(0)
    twin = duplicate(env)
    for _ in range(5):
        np.testing.assert_equal(twin.step(1), env.step(1))


def test_a_pickle_opens_after_its_environment_has_gone(town):
    env = roadsense.gym_env(town)
    env.reset(seed=3)
    saved, expected = pickle.dumps(env), env.step(0)
    del env
    np.testing.assert_equal(pickle.loads(saved).step(0), expected)


@pytest.mark.parametrize("wrapped", [False, True])
def test_supersuit_makes_many_environments_of_one(town, wrapped):
    env = roadsense.parallel_env(town, mask="info" if wrapped else "observation")
    if wrapped:
        env = supersuit.frame_stack_v2(supersuit.flatten_v0(supersuit.dtype_v0(env, np.float64)), 2)
    many = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2)
    many.reset()
    steps = [many.step(np.zeros(6, int)) for _ in range(21)]
    assert (steps[18][2] | steps[18][3]).all()
    seen = steps[-1][0] if wrapped else steps[-1][0]["observation"]
    assert seen.shape == ((6, 160) if wrapped else (6, 8, 10))
    assert (seen[:3] != seen[3:]).any()


def test_the_state_and_the_picture_show_the_truth_and_the_cars(town):
    env = roadsense.parallel_env(town, render_mode="rgb_array")
    env.reset(seed=1)
    state, picture = env.state(), env.render()
    assert state in env.state_space
    cars = sorted(env.simulation.positions.values())
    assert np.flatnonzero(state[:, 3]).tolist() == np.flatnonzero(state[:, 2] == 0).tolist() == cars
    assert (picture.shape, picture.dtype) == ((608, 800, 3), np.uint8)
    env.step(dict.fromkeys(env.agents, 0))
    assert (env.render() != picture).any()
    assert (env.state()[:, 1] != state[:, 1]).any()


def test_the_graph_has_the_turns_first_and_the_links_between_its_nodes(town):
    env = roadsense.gym_env(town, observe="graph")
    seen, _ = env.reset(seed=1)
    view = env.simulation.view(0)
    np.testing.assert_equal(seen, roadsense.observation(view, graph=True))
    turns = roadsense.observation(view)["observation"]
    assert (seen["observation"][:8, :7] == turns[:, [0, 1, 3, 4, 7, 8, 9]]).all()
    assert seen["adjacency"][8].tolist() == seen["action_mask"].tolist() + [0] * 40
    for row, turn in enumerate(view.successors()):
        assert seen["adjacency"][row].sum() == len(view.successors(turn))


def test_an_action_may_hold_back_a_broadcast(town):
    env = roadsense.parallel_env(town, hold_back=True)
    env.reset(seed=1)
    sent = env.simulation.summary["bytes_sent"]
    for _ in range(3):
        env.step(dict.fromkeys(env.agents, 8))
    assert env.simulation.summary["bytes_sent"] == sent
    place = env.simulation.positions[1]
    assert env.simulation.view(0).last_visit_s(place) < env.simulation.time_s
    env.step({"agent_0": 8, "agent_1": 0, "agent_2": 8})
    assert env.simulation.view(0).last_visit_s(place) == env.simulation.time_s - 30


def test_one_that_joins_is_found_among_the_traffics_own_vehicles(town):
    fleet = [{"name": "riders", "share": 0.02}, {"name": "own", "agents": 1}]
    changes = {"fleet": fleet, "events": [{"at": "5min", "join": "own"}]}
    env = roadsense.parallel_env(
        town, set=changes, observe=lambda agent: agent.id, observation_space=spaces.Discrete(999)
    )
    last = play(env, lambda _: 0)[-1][0]
    assert last["agent_0"]["observation"] == 0
    assert last["agent_1"]["observation"] > 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": "speed"}, "'variance', 'error', 'team' or a function"),
        ({"mask": None}, "'observation' or 'info'"),
        ({"render_mode": "human"}, "'rgb_array'"),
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
