"""The way into the environments, whose libraries the package can do without."""

import importlib.util
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from roadsense._scenario import Keys, Scenario
from roadsense._simulation import checked_threads
from roadsense._task import Observe, RewardFunction, RewardName, Task

if TYPE_CHECKING:
    from gymnasium import Space

    from roadsense._learning import AgentEnv, FleetEnv
    from roadsense._vector import VectorEnv


def parallel_env(
    scenario: Scenario,
    *,
    set: Keys | None = None,
    agents: Iterable[int | str] | None = None,
    reward: RewardName | RewardFunction = "variance",
    reward_segments: int | None = 12,
    observe: Observe | None = None,
    observation_space: "Space[Any] | None" = None,
    hold_back: bool = False,
    mask: Literal["observation", "info"] = "observation",
    score: bool = False,
    render_mode: Literal["rgb_array"] | None = None,
    threads: int | None = 1,
) -> "FleetEnv":
    """A PettingZoo `ParallelEnv`, in which an action picks an agent's next segment.

    `agents` are the ids and group names of those that learn: by default, all whose group has no
    policy or trace of its own. The others follow their policies.

    The reward is the agent's own part of the "variance" or the squared "error" that a step removes,
    over the `reward_segments` nearest to where it drove, or with None over all. "team" pays each
    for the variance that all removed. A function is given the agent's view and its `Earned`.

    `observe` is "turns", "graph", or a function of the view with its `observation_space`. With
    `mask="info"` the action mask is in the info, and the observation is a plain array. With
    `hold_back`, adding 8 to an action holds back the car's broadcast. With `score`, the last step's
    info has the run's `summary`, and steps take longer.
    """
    with _learning_libraries():
        from roadsense._learning import FleetEnv
    threads, observe = checked_threads(threads), observe or "turns"
    task = Task(scenario, set, agents, reward, reward_segments, observe, hold_back, mask, threads)
    return FleetEnv(task, observation_space, bool(score), render_mode)


def gym_env(scenario: Scenario, *, agent: int = 0, **options: Any) -> "AgentEnv":
    """A Gymnasium `Env` for one agent among scripted ones, with the options of `parallel_env`."""
    with _learning_libraries():
        from roadsense._learning import AgentEnv
    return AgentEnv(parallel_env(scenario, agents=[agent], **options))


def vector_env(
    scenario: Scenario,
    copies: int = 16,
    *,
    threads: int | None = None,
    days: int | None = None,
    set: Keys | None = None,
    agents: Iterable[int | str] | None = None,
    reward: RewardName = "variance",
    reward_segments: int | None = 12,
    observe: Literal["turns", "graph"] = "turns",
    hold_back: bool = False,
    mask: Literal["observation", "info"] = "observation",
) -> "VectorEnv":
    """Many episodes of `parallel_env` on one set-up, stepped in C++ on `threads`, by default all.

    `step` takes an integer array of copies by agents, and a copy that ends starts again by itself.
    With `days`, that many days of traffic are simulated once, and each episode plays one back.
    """
    with _learning_libraries():
        from roadsense._vector import VectorEnv
    threads = checked_threads(threads)
    task = Task(scenario, set, agents, reward, reward_segments, observe, hold_back, mask, threads)
    return VectorEnv(task, copies, days)


def register_with_gymnasium() -> None:
    if importlib.util.find_spec("gymnasium") is not None:
        import gymnasium

        gymnasium.register("roadsense/Probe-v0", "roadsense:gym_env", kwargs={"scenario": "city"})


@contextmanager
def _learning_libraries() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as missing:
        missing.add_note("The environments need: pip install 'roadsense[rl]'")
        raise
