import numpy as np
import pytest

import roadsense


def earnings(env, choose, seed=1):
    seen, _ = env.reset(seed=seed)
    total = 0
    while env.agents:
        seen, rewards, *_ = env.step({name: choose(seen[name]) for name in env.agents})
        total += sum(rewards.values())
    return total


def stalest(seen):
    return int(seen["observation"][:, 5].argmax())


@pytest.mark.parametrize("motion", ["hop", "drive"])
@pytest.mark.parametrize("reward", ["variance", "error", "team"])
def test_a_convoy_earns_under_a_third_of_what_a_spread_fleet_does(reward, motion):
    city = {
        "network": {"generate": {"kind": "city", "segments": 400}},
        "time": {"duration": "15min", "step": "30s"},
        "fleet": {"agents": 8, "motion": motion},
    }
    together = {"fleet.start": [roadsense.Network.of(city).ids[100]] * 8}
    spread = roadsense.parallel_env(city, reward=reward)
    convoy = roadsense.parallel_env(city, set=together, reward=reward)
    by_convoy, by_spread = (
        sum(earnings(env, stalest, seed) for seed in range(2)) for env in (convoy, spread)
    )
    assert len(set(convoy.simulation.positions.values())) == 1
    assert by_convoy < by_spread / 3
    assert by_spread > 0


def test_rewards_are_those_of_conditioning_on_the_steps_readings(town):
    earned = {}

    def note(agent, rewards):
        earned[agent.id] = rewards
        return agent.id

    env = roadsense.parallel_env(town, reward=note, reward_segments=None)
    env.reset(seed=2)
    before = [(view.mean(), view.variance()) for view in map(env.simulation.view, range(3))]
    assert env.step(dict.fromkeys(env.agents, 0))[1] == {"agent_0": 0, "agent_1": 1, "agent_2": 2}

    now = env.simulation.view(0)
    mean, variance = before[0]
    shrinkage = np.sqrt(variance / now.prior_variance())
    covariance = now.prior_covariance(range(len(mean))) * np.outer(shrinkage, shrinkage)

    def removed(read):
        among = covariance[np.ix_(read, read)] + np.diag(now.noise_variance(read))
        return (covariance[read] * np.linalg.solve(among, covariance[read])).sum(0)

    read = list(env.simulation.positions.values())
    own = removed(read) - removed(read[1:])
    assert earned[0].variance == pytest.approx(own.sum(), rel=1e-5)
    assert earned[0].team == earned[2].team == pytest.approx(removed(read).sum(), rel=1e-5)
    truth = env.simulation.truth
    error = (mean - truth) ** 2 - (now.mean() - truth) ** 2
    assert earned[0].error == pytest.approx((error * own / removed(read)).sum(), rel=1e-4)
    assert earned[0].spoke


def test_exploring_earns_more_than_waiting(town):
    env = roadsense.parallel_env(town)
    assert earnings(env, stalest) > 2 * earnings(env, lambda _: 7) > 0
