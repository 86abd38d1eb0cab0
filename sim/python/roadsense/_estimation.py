"""Fusion methods, kernels and metrics written in Python."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsense._native import InputError, Prior
from roadsense._network import Network
from roadsense._policies import Note, checked_note
from roadsense._registry import Entry, check_name, register
from roadsense._simulation import Field

_Floats: TypeAlias = NDArray[np.float64]
_Indices: TypeAlias = NDArray[np.int64]
_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_ROUNDING = 1e-6


class Reading(NamedTuple):
    """One speed that one agent measured."""

    time_s: float
    segment: int
    speed_kmh: float
    noise_variance: float


@dataclass(frozen=True, eq=False)
class Readings:
    """One agent's readings of one step, as arrays. A loop over it gives each `Reading`."""

    time_s: _Floats
    segment: _Indices
    speed_kmh: _Floats
    noise_variance: _Floats

    def __len__(self) -> int:
        return len(self.segment)

    def __iter__(self) -> Iterator[Reading]:
        columns = (getattr(self, name).tolist() for name in Reading._fields)
        return map(Reading._make, zip(*columns, strict=True))


class FusionAdapter:
    """One agent's fusion method, as the engine calls it."""

    def __init__(self, name: str, make: Callable[[Prior], Any], prior: Prior) -> None:
        self._who = f"the fusion method '{name}'"
        self._instance = make(prior)
        _check_fusion(name, self._instance)

    def sense(self, readings: Readings) -> None:
        self._instance.sense(readings)

    def broadcast(self) -> Note | None:
        note = self._instance.broadcast() if hasattr(self._instance, "broadcast") else None
        return None if note is None else checked_note(note, self._who)

    def receive(self, sender: int, topic: int, words: list[int], numbers: list[float]) -> None:
        if hasattr(self._instance, "receive"):
            self._instance.receive(sender, Note(topic, words, numbers))

    def estimate(self, segments: _Indices, time_s: float) -> _Floats:
        given = self._instance.estimate(segments, time_s)
        wanted = f"{self._who} must give means and variances, one of each for a segment"
        return _floats(given, (2, len(segments)), wanted)

    def covariance(self, rows: _Indices, columns: _Indices, time_s: float) -> _Floats | None:
        """Column after column."""
        if not hasattr(self._instance, "covariance"):
            return None
        given = self._instance.covariance(rows, columns, time_s)
        wanted = f"{self._who} must give one covariance for each row in each column"
        return _floats(given, (len(rows), len(columns)), wanted).T.copy()


def _floats(given: Any, shape: tuple[int, int], wanted: str) -> _Floats:
    try:
        array = np.ascontiguousarray(given, dtype=np.float64)
    except (TypeError, ValueError) as fault:
        raise InputError(f"{wanted}: {fault}") from None
    if array.shape != shape:
        raise InputError(f"{wanted}: expected the shape {shape}, not {array.shape}")
    return array


def _check_fusion(name: str, method: Any) -> None:
    if not all(callable(getattr(method, needed, None)) for needed in ("sense", "estimate")):
        raise InputError(
            f"fusion '{name}' must be a class with sense(readings) and estimate(segments, time_s)"
        )


def fusion(name: str, *, revision: str = "") -> Callable[[_Callable], _Callable]:
    """Makes a class a fusion method that scenarios can name. Each agent has an object of its own.

    It is made with a `Prior`. It has `sense(readings)`, and `estimate(segments, time_s)`, which
    returns an array of means and one of variances. It may have `broadcast()`, which returns a
    `Note` or None, `receive(sender, note)`, and `covariance(rows, columns, time_s)`.

    `revision` is as for `policy`.
    """
    check_name("fusion", name)

    def add(make: _Callable) -> _Callable:
        if isinstance(make, type) or not callable(make):
            _check_fusion(name, make)
        register(Entry("fusion", name, partial(FusionAdapter, name, make), revision))
        return make

    return add


class KernelAdapter:
    """Gives the engine a matrix of correlations for each length scale that it tries."""

    def __init__(self, name: str, source: Any) -> None:
        self._who = f"the kernel '{name}'"
        self._source = source
        self._is_checked = False
        if not callable(source):
            size = len(source) if np.ndim(source) else 0
            self._source = self._correlations(source, size)

    def __call__(self, network: Network, length_scale_m: float) -> _Floats:
        if callable(self._source):
            return self._correlations(self._source(network, length_scale_m), len(network))
        return self._square(self._source, len(network))

    def _square(self, given: Any, size: int) -> _Floats:
        return _floats(given, (size, size), f"{self._who} needs a row and a column for a segment")

    def _correlations(self, given: Any, size: int) -> _Floats:
        matrix = self._square(given, size)
        if not np.isfinite(matrix).all() or (matrix.diagonal() <= 0).any():
            raise InputError(f"{self._who} must be finite, and above 0 on its diagonal")
        sds = np.sqrt(matrix.diagonal())
        matrix = matrix / np.outer(sds, sds)
        # Once only, since learning tries many length scales.
        if not self._is_checked:
            if not np.allclose(matrix, matrix.T, atol=_ROUNDING):
                raise InputError(f"{self._who} is not symmetric")
            try:
                np.linalg.cholesky(matrix + _ROUNDING * np.eye(size))
            except np.linalg.LinAlgError:
                raise InputError(f"{self._who} is not positive semidefinite") from None
            self._is_checked = True
        correlations: _Floats = np.clip(matrix, -1, 1)
        return correlations


@overload
def kernel(name: str, *, revision: str = "") -> Callable[[_Callable], _Callable]: ...
@overload
def kernel(
    name: str, source: ArrayLike | Callable[[Network, float], ArrayLike], *, revision: str = ""
) -> None: ...
def kernel(name: str, source: Any = None, *, revision: str = "") -> Any:
    """Adds a value for `model.kernel`: a matrix with a row and a column for each segment, or a
    function of `(network, length_scale_m)` that returns one. With no `source` it is a decorator.

    Only its correlations count, since the model learns the variances. `revision` is as for
    `policy`.
    """
    check_name("kernel", name)

    def add(given: _Callable) -> _Callable:
        register(Entry("kernel", name, KernelAdapter(name, given), revision))
        return given

    if source is None:
        return add
    add(source)
    return None


class ScoredStep(NamedTuple):
    """What a metric sees of one step. Speeds are km/h, by segment."""

    network: Network
    time_s: float
    #: NaN where it is not known.
    truth: _Floats
    #: From `task.weights`.
    weights: _Floats
    #: The best of all cars' maps.
    best: Field
    #: A row of speeds for each car that `agent_rmse` scores. NaN outside a large run's sample.
    own_maps: _Floats


def metric(
    name: str, *, unit: str = "", higher_is_better: bool = False, revision: str = ""
) -> Callable[[_Callable], _Callable]:
    """Makes a function of a `ScoredStep` a metric of every later run.

    It returns the step's value, or None or NaN for none. A run's value is the mean over the steps
    after the warm-up. `revision` is as for `policy`.
    """
    check_name("metric", name)

    def add(score: _Callable) -> _Callable:
        if not callable(score):
            raise InputError(f"metric '{name}' must be a function of a step")

        def value(
            network: Network,
            time_s: float,
            truth: _Floats,
            weights: _Floats,
            mean: _Floats,
            sd: _Floats,
            own_maps: _Floats,
        ) -> float:
            given = score(ScoredStep(network, time_s, truth, weights, Field(mean, sd), own_maps))
            try:
                return np.nan if given is None else float(given)
            except (TypeError, ValueError):
                raise InputError(f"metric '{name}' must give one number, not {given!r}") from None

        register(Entry("metric", name, value, revision, (), str(unit), bool(higher_is_better)))
        return score

    return add
