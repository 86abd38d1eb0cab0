"""The PettingZoo and Gymnasium environments."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from roadsense import _spaces
from roadsense._actions import Observation, parts_of
from roadsense._native import ACTIONS, InputError
from roadsense._scenario import whole_number
from roadsense._simulation import Simulation
from roadsense._task import Earned, Seeds, Task

Info = dict[str, Any]
_METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}
_FRAME_WIDTH, _FRAME_HEIGHT = 800, 608
_MIDDLING_AGE_S = 600


class FleetEnv(ParallelEnv[str, Any, SupportsIndex]):
    """See `roadsense.parallel_env`. Agents are named `agent_ID`."""

    metadata = {"name": "roadsense_v0", **_METADATA}  # noqa: RUF012

    def __init__(
        self,
        task: Task,
        observation_space: spaces.Space[Any] | None,
        score: bool,
        render_mode: str | None,
    ) -> None:
        if callable(task.observe) != (observation_space is not None):
            raise InputError("give a function as observe and its observation_space together")
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode: expected 'rgb_array' or None, not {render_mode!r}")
        self._arguments = (task, observation_space, score, render_mode)
        self._task = task
        self._score = score
        self._usual = task.prepare()
        self._rules = task.rules(self._usual)
        self._seeds = Seeds()
        #: The present episode: its reset's options, and each step's actions.
        self._options: Info = {}
        self._played: list[list[int]] = []
        self._ids: dict[str, int] = {}
        self._last: dict[str, Observation] = {}

        #: For looking on. It knows the truth, so it is no input for a policy.
        self.simulation = Simulation._of(self._usual, task.threads, score)
        self.render_mode = render_mode
        self.possible_agents = [f"agent_{id}" for id in task.learners(self._usual)]
        self.agents = []
        self.observation_spaces = {
            name: _spaces.observation_space(task, own=observation_space)
            for name in self.possible_agents
        }
        self.action_spaces = {name: spaces.Discrete(task.actions) for name in self.possible_agents}
        self.state_space = _spaces.shares(self._usual.segments(), 4)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Any], dict[str, Info]]:
        """Starts the run of that seed. With none, one is drawn: from the last seed, if any.

        `options={"set": {...}}` changes dotted keys of the scenario for this episode.
        """
        prepared = self._task.prepare_changed(self._usual, options)
        seed = self._seeds.next(seed)
        self.agents = []
        self._options, self._played = {"set": dict((options or {}).get("set") or {})}, []
        self.simulation._start(prepared, seed)
        self.simulation._run.begin_episode(self._rules)
        self._look()
        return self._presented()

    def step(
        self, actions: dict[str, SupportsIndex]
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """Takes an action for each of `agents`. One that fails is terminated."""
        if not self.agents:
            raise RuntimeError("no episode is under way: call reset()")
        if missing := [name for name in self.agents if name not in actions]:
            raise InputError(f"there is no action for '{missing[0]}'")
        chosen = dict.fromkeys(self.possible_agents, 0) | {
            name: whole_number("action", actions[name], 0, self._task.actions - 1)
            for name in self.agents
        }
        before = {name: self._last[name] for name in self.agents}
        earned = dict(zip(chosen, self._take_turns(list(chosen.values())), strict=True))
        self._look()
        for name, seen in before.items():
            if name not in self._ids:
                self._last[name] = seen | {"action_mask": np.zeros(ACTIONS, np.int8)}
        observations, infos = self._presented()

        rewards = dict.fromkeys(observations, 0.0) | {
            name: self._reward(name, Earned(*earned[name], chosen[name] < ACTIONS))
            for name in before
        }
        over = not self.agents
        terminations = {name: name not in self._ids for name in observations}
        truncations = {name: over and not failed for name, failed in terminations.items()}
        if over and self._score:
            summary = self.simulation.summary
            infos = {name: info | {"summary": summary} for name, info in infos.items()}
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        """A row for each segment, for a central critic. It holds the truth."""
        run = self.simulation._run
        truth = run.truth()
        speeds = np.nan_to_num(truth) / np.maximum(run.free_flow_kmh(), 1)
        ages = (run.time_s() - run.last_visit_s()) / _MIDDLING_AGE_S
        agents = np.bincount(np.fromiter(run.positions().values(), int), minlength=len(truth))
        squashed = [1 - 1 / (1 + quantity) for quantity in (speeds, ages, agents)]
        return np.stack([~np.isnan(truth), *squashed], axis=1, dtype=np.float32)

    def render(self) -> NDArray[np.uint8] | None:
        """With `render_mode="rgb_array"`, a picture of the true speeds and the agents."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() needs render_mode='rgb_array'")
            return None
        frame = self.simulation._run.frame(_FRAME_WIDTH, _FRAME_HEIGHT)
        pixels = np.frombuffer(frame, np.uint32).reshape(_FRAME_HEIGHT, _FRAME_WIDTH)
        return np.stack([pixels >> 16, pixels >> 8, pixels], axis=-1).astype(np.uint8)

    def close(self) -> None:
        """Ends the episode."""
        self.agents = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy goes on with the present episode. Its later ones are its own, until seeded."""
        episode = (self.simulation.seed, self._options, self._played) if self.agents else None
        return type(self), self._arguments, episode

    def __setstate__(self, episode: tuple[int, Info, list[list[int]]]) -> None:
        seed, options, played = episode
        self.reset(seed, options)
        self._seeds = Seeds()
        for actions in played:
            self._take_turns(actions)
        self._look()

    def _take_turns(self, actions: list[int]) -> list[tuple[float, float, float]]:
        earned = self.simulation._run.take_turns(self._rules, actions)
        self._played.append(actions)
        return earned

    def _reward(self, name: str, earned: Earned) -> float:
        reward = self._task.reward
        if not callable(reward):
            return float(getattr(earned, reward))
        if name not in self._ids:
            return 0.0
        return float(reward(self.simulation.view(self._ids[name]), earned))

    def _look(self) -> None:
        """Notes who is working, and what each of them sees."""
        run, observe = self.simulation._run, self._task.observe
        working = zip(self.possible_agents, run.working(self._rules), strict=True)
        self._ids = {name: id for name, id in working if id is not None}
        self.agents = [] if run.finished() else list(self._ids)
        if callable(observe):
            views = {name: run.view(id) for name, id in self._ids.items()}
            self._last = {
                name: {
                    "observation": observe(view),
                    "action_mask": (np.arange(ACTIONS) < len(view.successors())).astype(np.int8),
                }
                for name, view in views.items()
            }
        else:
            graph = observe == "graph"
            parts = parts_of(run.tables(list(self._ids.values()), graph), graph)
            self._last = {
                name: {key: part[i] for key, part in parts.items()}
                for i, name in enumerate(self._ids)
            }

    def _presented(self) -> tuple[dict[str, Any], dict[str, Info]]:
        observations, infos = {}, {}
        for name, parts in self._last.items():
            observations[name], infos[name] = self._task.present(parts)
        return observations, infos


class AgentEnv(gymnasium.Env[Any, SupportsIndex]):
    """See `roadsense.gym_env`."""

    metadata = _METADATA

    def __init__(self, fleet: FleetEnv) -> None:
        (self._name,) = fleet.possible_agents
        self._fleet = fleet
        self.observation_space = fleet.observation_space(self._name)
        self.action_space = fleet.action_space(self._name)
        self.render_mode = fleet.render_mode

    @property
    def simulation(self) -> Simulation:
        """For looking on. It knows the truth, so it is no input for a policy."""
        return self._fleet.simulation

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observations, infos = self._fleet.reset(seed, options)
        super().reset(seed=None if seed is None else self.simulation.seed)
        return observations[self._name], infos[self._name]

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, Info]:
        name = self._name
        observations, rewards, terminations, truncations, infos = self._fleet.step({name: action})
        return observations[name], rewards[name], terminations[name], truncations[name], infos[name]

    def render(self) -> Any:
        return self._fleet.render()

    def action_masks(self) -> NDArray[np.bool_]:
        """The present mask, where sb3-contrib's MaskablePPO looks for it."""
        mask = self._fleet._last[self._name]["action_mask"]
        return np.resize(mask, self._fleet._task.actions).astype(np.bool_)
