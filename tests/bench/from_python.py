"""Prints one measure, in processor seconds or as a ratio, for from_python.cpp: MEASURE SCENARIO."""

import random
import sys
import time
from collections.abc import Callable

import numpy as np

import roadsense


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def stepping(scenario: str) -> float:
    simulation = roadsense.Simulation(scenario, set={"policy": "random"}, threads=1)
    return cpu_seconds(lambda: list(iter(simulation.step, False)))


def episode(scenario: str) -> float:
    """With the default observations and reward, and legal actions drawn at random."""
    env = roadsense.parallel_env(scenario)
    draw = random.Random(1).randrange

    def play() -> None:
        seen, _ = env.reset(seed=1)
        while env.agents:
            turns = {name: seen[name]["action_mask"].tolist().count(1) for name in env.agents}
            seen = env.step({name: draw(count) for name, count in turns.items()})[0]

    return cpu_seconds(play)


def vector_steps(scenario: str, threads: int, days: int | None) -> tuple[float, float]:
    """Processor and clock seconds for each agent-step of a whole episode, its reset included."""
    env = roadsense.vector_env(scenario, copies=8, threads=threads, days=days)
    draws = np.random.default_rng(1)
    seen, info = env.reset(seed=1)
    steps, start = 0, (time.process_time(), time.perf_counter())
    while "final_obs" not in info:
        mask = seen["action_mask"]
        seen, rewards, _, _, info = env.step((draws.random(mask.shape) * mask).argmax(-1))
        steps += rewards.size
    return (time.process_time() - start[0]) / steps, (time.perf_counter() - start[1]) / steps


def reset(scenario: str) -> float:
    env = roadsense.parallel_env(scenario)
    return sum(cpu_seconds(env.reset) for _ in range(20)) / 20


def set_up(scenario: str) -> float:
    return cpu_seconds(lambda: roadsense.Simulation(scenario, threads=1))


if __name__ == "__main__":
    measures: dict[str, Callable[[str], float]]
    measures = {"stepping": stepping, "episode": episode, "reset": reset, "set-up": set_up}
    measures |= {
        "vector": lambda scenario: vector_steps(scenario, 1, None)[0],
        "pooled": lambda scenario: vector_steps(scenario, 1, 2)[0],
        "two-threads": lambda scenario: (
            vector_steps(scenario, 1, 2)[1] / vector_steps(scenario, 2, 2)[1]
        ),
    }
    print(measures[sys.argv[1]](sys.argv[2]))
