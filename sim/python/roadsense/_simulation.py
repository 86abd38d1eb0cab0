"""A run, a step at a time."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from roadsense import _native
from roadsense._native import AgentView
from roadsense._network import Network
from roadsense._policies import to_walk
from roadsense._registry import registered
from roadsense._scenario import Keys, Scenario, call_for, whole_number

LARGEST_SEED = 2**64 - 1
_LARGEST_AGENT = 2**32 - 1
_MOST_THREADS = 1024


class Field(NamedTuple):
    """The speed on every segment as it is believed to be, in km/h."""

    mean: NDArray[np.float64]
    #: Of the true speed, without sensor noise.
    sd: NDArray[np.float64]


class Simulation:
    """One run of a scenario, a step at a time. It gives the same numbers as `run`.

    Arrays go by a segment's index in `network`. They are copies, which later steps leave alone.
    With `score=False` no whole map is worked out unless it is asked for, which is faster; there
    is then no `field`, and `summary` has only counts.
    """

    def __init__(
        self,
        scenario: Scenario,
        *,
        set: Keys | None = None,
        seed: int | None = None,
        threads: int | None = None,
        score: bool = True,
    ) -> None:
        self._threads = checked_threads(threads)
        self._score = bool(score)
        self._start(prepare(scenario, set, seed, self._threads))

    @classmethod
    def _of(cls, prepared: _native.Prepared, threads: int | None, score: bool) -> Self:
        simulation = cls.__new__(cls)
        simulation._threads, simulation._score = threads, score
        simulation._start(prepared)
        return simulation

    def _start(self, prepared: _native.Prepared, seed: int | None = None) -> None:
        self._run = _native.Simulation(prepared, seed, self._threads, self._score)

    def copy(self) -> Self:
        """A run at the same point that goes on by itself, with the same future.

        It shares the data and the model, and takes the steps so far again.
        """
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _run=self._run.copy())
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    def step(self) -> bool:
        """The fleet senses, exchanges, fuses, plans and moves once. False once the run is over."""
        return self._run.step()

    def observe(self) -> bool:
        """The first half of a step: sensing, exchange and fusion. False once the run is over."""
        return self._run.observe()

    def view(self, agent: int) -> AgentView:
        """All that a working agent knows. It holds from `observe` until `act`."""
        return self._run.view(_agent_id(agent))

    def act(
        self,
        moves: Mapping[int, Iterable[SupportsIndex] | SupportsIndex | None] | None = None,
        *,
        silent: Iterable[int] = (),
    ) -> None:
        """The second half: agents in `moves` follow those walks, and the others their policies.

        Those in `silent` hold back their broadcasts until the next `act`.
        """
        walks = {_agent_id(agent): to_walk(walk) for agent, walk in (moves or {}).items()}
        self._run.act(walks, set(map(_agent_id, silent)))

    def reset(self, seed: int | None = None) -> None:
        """Starts the run again, with another seed if one is given. Data and model are kept."""
        self._run.reset(self.seed if seed is None else whole_number("seed", seed, 0, LARGEST_SEED))

    def belief(self, agent: int) -> Field:
        """One working agent's own map at the last step."""
        return Field(*self._run.belief(_agent_id(agent)))

    @property
    def network(self) -> Network:
        """The roads."""
        return self._run.network()

    @property
    def seed(self) -> int:
        """The seed of the present run."""
        return self._run.seed()

    @property
    def steps(self) -> int:
        """How many the run will take; an estimate where it stops at a count of observations."""
        return self._run.planned_steps()

    @property
    def time_s(self) -> float:
        """The last step's time, in seconds from `time.start`."""
        return self._run.time_s()

    @property
    def field(self) -> Field:
        """The fleet's map at the last step: the best of all agents' maps."""
        return Field(*self._run.field())

    @property
    def truth(self) -> NDArray[np.float64]:
        """The true speeds at the last step in km/h, NaN where they are unknown."""
        return self._run.truth()

    @property
    def positions(self) -> dict[int, int]:
        """The segment of each working agent at the last step, by the agent's id."""
        return self._run.positions()

    @property
    def summary(self) -> dict[str, float | None]:
        """The figures of `summary.json` so far. What was not measured is None."""
        return {
            name: None if math.isnan(value) else int(value) if value.is_integer() else value
            for name, value in self._run.summary().items()
        }

    def _repr_png_(self) -> bytes | None:
        try:
            return self._run.picture()
        except RuntimeError:  # There is no map yet.
            return None


def _agent_id(agent: int) -> int:
    return whole_number("agent", agent, 0, _LARGEST_AGENT)


def checked_threads(threads: int | None) -> int | None:
    return None if threads is None else whole_number("threads", threads, 1, _MOST_THREADS)


def prepare(
    scenario: Scenario,
    set: Keys | None,
    seed: int | None,
    threads: int | None,
    beside: _native.Prepared | None = None,
) -> _native.Prepared:
    """Reads the data and learns the model, but for what it has in common with `beside`."""
    with call_for(scenario, set, seed) as call:
        source = registered() if beside is None else beside
        return _native.prepare(call.scenario, call.set, source, call.warnings, threads)
