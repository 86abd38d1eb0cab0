"""Many episodes, stepped in C++."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from roadsense import _spaces
from roadsense._actions import parts_of
from roadsense._native import EpisodeBatch, InputError, Prepared
from roadsense._scenario import whole_number
from roadsense._task import Seeds, Task

Info = dict[str, Any]
_MOST_COPIES = _MOST_DAYS = 65_536


class VectorEnv:
    """See `roadsense.vector_env`. Arrays go by copy, and then by agent."""

    def __init__(self, task: Task, copies: int, days: int | None) -> None:
        if callable(task.reward) or callable(task.observe):
            raise InputError("a function as reward or observe needs parallel_env")
        self._task = task
        self._days = None if days is None else whole_number("days", days, 1, _MOST_DAYS)
        self._seeds = Seeds()
        self.num_envs = whole_number("copies", copies, 1, _MOST_COPIES)
        self._usual = task.prepare()
        self._use(self._usual)
        self.possible_agents = [f"agent_{id}" for id in task.learners(self._usual)]
        self._shape = (self.num_envs, len(self.possible_agents))

        self.observation_space = _spaces.observation_space(task, *self._shape)
        self.action_space = spaces.MultiDiscrete(np.full(self._shape, task.actions))
        self.agent_observation_space = _spaces.observation_space(task)
        self.agent_action_space = spaces.Discrete(task.actions)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Copy `i` starts the run of `seed + i`. `options` hold until the next call."""
        prepared = self._task.prepare_changed(self._usual, options)
        if prepared is not self._prepared:
            self._use(prepared)
        seed = self._seeds.next(seed)
        tables, working, *_ = self._batch.reset(seed)
        return self._presented(tables, working)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Returns observations, rewards, terminations, truncations and an info.

        A copy whose episode ends starts the next at once. The info then has `final_obs`, which
        holds for the copies marked in `_final_obs`.
        """
        chosen = np.asarray(actions)
        if chosen.shape != self._shape or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions: expected integers in the shape {self._shape}, copies by agents, "
                f"not {chosen.dtype} in {chosen.shape}"
            )
        if chosen.min() < 0 or chosen.max() >= self._task.actions:
            raise InputError(f"actions: expected whole numbers from 0 to {self._task.actions - 1}")
        frame = self._batch.step(np.ascontiguousarray(chosen, np.uint64))
        tables, working, rewards, terminated, truncated, ended, last_tables = frame
        seen, info = self._presented(tables, working)
        if last_tables is not None:
            info["final_obs"] = self._presented(last_tables, working)[0]
            info["_final_obs"] = ended.view(np.bool_)
        return seen, rewards, terminated.view(np.bool_), truncated.view(np.bool_), info

    def close(self) -> None:
        """There is nothing to release."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is new, and needs a reset."""
        return type(self), (self._task, self.num_envs, self._days)

    def _use(self, prepared: Prepared) -> None:
        task = self._task
        self._batch = EpisodeBatch(
            prepared,
            task.rules(prepared),
            self.num_envs,
            str(task.reward),
            task.observe == "graph",
            self._days or 0,
            task.threads,
        )
        self._prepared = prepared

    def _presented(self, tables: NDArray[np.float32], working: NDArray[Any]) -> tuple[Any, Info]:
        seen, info = self._task.present(parts_of(tables, self._task.observe == "graph"))
        return seen, info | {"working": working.view(np.bool_)}
