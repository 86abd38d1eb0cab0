"""What all environments share: who learns, what they see and do, and what they earn."""

import uuid
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from roadsense._actions import Observation
from roadsense._native import ACTIONS, AgentView, EpisodeRules, InputError, Prepared
from roadsense._scenario import InputWarning, Keys, Scenario, whole_number
from roadsense._simulation import LARGEST_SEED, prepare

_ALL_SEGMENTS = 2**32 - 1
_prepared: WeakValueDictionary[str, Prepared] = WeakValueDictionary()


class Earned(NamedTuple):
    """The built-in rewards of one agent's step, for a reward function."""

    variance: float
    error: float
    team: float
    #: Its action did not hold back its broadcast.
    spoke: bool


RewardName: TypeAlias = Literal["variance", "error", "team"]
RewardFunction: TypeAlias = Callable[[AgentView, Earned], float]
Observe: TypeAlias = Literal["turns", "graph"] | Callable[[AgentView], Any]


@dataclass
class Task:
    """An environment's options. See `roadsense.parallel_env`."""

    scenario: Scenario
    set: Keys | None
    agents: Iterable[int | str] | None
    reward: RewardName | RewardFunction
    reward_segments: int | None
    observe: Observe
    hold_back: bool
    mask: Literal["observation", "info"]
    threads: int | None

    def __post_init__(self) -> None:
        if not callable(self.reward) and self.reward not in ("variance", "error", "team"):
            raise InputError(
                f"reward: expected 'variance', 'error', 'team' or a function, not {self.reward!r}"
            )
        if not callable(self.observe) and self.observe not in ("turns", "graph"):
            raise InputError(
                f"observe: expected 'turns', 'graph' or a function, not {self.observe!r}"
            )
        if self.mask not in ("observation", "info"):
            raise InputError(f"mask: expected 'observation' or 'info', not {self.mask!r}")
        if self.agents is not None:
            if isinstance(self.agents, str) or not isinstance(self.agents, Iterable):
                raise InputError(
                    f"agents: expected a list of ids or group names, not {self.agents!r}"
                )
            self.agents = list(self.agents)
        segments = _ALL_SEGMENTS if self.reward_segments is None else self.reward_segments
        self._segments = whole_number("reward_segments", segments, 1, _ALL_SEGMENTS)
        self._token = uuid.uuid4().hex

    @property
    def actions(self) -> int:
        return 2 * ACTIONS if self.hold_back else ACTIONS

    def prepare(self) -> Prepared:
        """Pickled copies in one process share what the first has read and learned."""
        prepared = _prepared.get(self._token)
        if prepared is None:
            prepared = _prepared[self._token] = prepare(self.scenario, self.set, None, self.threads)
        return prepared

    def prepare_changed(self, usual: Prepared, options: Mapping[str, Any] | None) -> Prepared:
        """For the `options` of a reset."""
        if not isinstance(options, Mapping | None):
            raise InputError(f"options: expected a dict, not {options!r}")
        for key in (options or {}).keys() - {"set"}:
            message = f"reset has no option {key!r}: its one option is 'set'"
            warnings.warn(message, InputWarning, stacklevel=3)
        changes = (options or {}).get("set")
        if not isinstance(changes, Mapping | None):
            raise InputError("set: expected a dict of dotted keys, such as {'radio.loss': 0.2}")
        if not changes:
            return usual
        # Later keys are set later, so that one may change a part of an earlier one.
        kept = {key: value for key, value in (self.set or {}).items() if key not in changes}
        changed = prepare(self.scenario, {**kept, **changes}, None, self.threads, usual)
        if (self.learners(changed), changed.segments()) != (self.learners(usual), usual.segments()):
            raise InputError("set: a reset cannot change the learners, or the count of segments")
        return changed

    def learners(self, prepared: Prepared) -> list[int]:
        roster = prepared.roster()
        ids = []
        if self.agents is None:
            ids = [id for id, (_, steered, own) in enumerate(roster) if steered and not own]
        for given in self.agents or []:
            if not isinstance(given, str):
                ids.append(whole_number("agents", given, 0, len(roster) - 1))
            elif members := [id for id, (group, _, _) in enumerate(roster) if group == given]:
                ids += members
            else:
                raise InputError(f"agents: the fleet has no group '{given}' with an agent to steer")
        if not ids:
            raise InputError("no agent is left to learn: name some in agents")
        for id in ids:
            if not roster[id][1]:
                raise InputError(f"agent {id} follows a recorded trace, or a route of its own")
        return sorted({*ids})

    def rules(self, prepared: Prepared) -> EpisodeRules:
        by_error = callable(self.reward) or self.reward == "error"
        return EpisodeRules(self.learners(prepared), self._segments, by_error)

    def present(self, parts: Observation) -> tuple[Any, dict[str, Any]]:
        """An observation and its info, each with what the options put there."""
        if self.hold_back:
            parts = parts | {"action_mask": np.tile(parts["action_mask"], 2)}
        if self.mask == "observation":
            return parts, {}
        seen = {name: part for name, part in parts.items() if name != "action_mask"}
        return seen if len(seen) > 1 else seen["observation"], {"action_mask": parts["action_mask"]}


class Seeds:
    """The seeds of an environment's resets.

    Until one is given they come from the system, so that unseeded copies play different episodes.
    """

    def __init__(self) -> None:
        self._draws = np.random.default_rng()

    def next(self, given: int | None) -> int:
        if given is None:
            return int(self._draws.integers(2**63))
        seed = whole_number("seed", given, 0, LARGEST_SEED)
        self._draws = np.random.default_rng(seed)
        return seed
