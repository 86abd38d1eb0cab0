"""What the use cases give back."""

import html
import json
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from roadsense import _figures
from roadsense._native import InputError, UseCaseCall

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Table: TypeAlias = dict[str, NDArray[Any]]
"""Columns by name, as `pandas.DataFrame` takes them. What was not measured is NaN."""

_Value = TypeVar("_Value")
_LARGEST_EXACT = 2**53


class _OnDemand(Mapping[str, _Value]):
    """Makes each value when it is first asked for."""

    def __init__(self, makers: dict[str, Callable[[], _Value]]) -> None:
        self._makers = makers
        self._made: dict[str, _Value] = {}

    def __getitem__(self, name: str) -> _Value:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return f"<{', '.join(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _column(cells: NDArray[np.float64] | list[str]) -> NDArray[Any]:
    if isinstance(cells, list):
        return np.array(cells, dtype=object)
    is_whole = (np.abs(cells) < _LARGEST_EXACT) & (cells == np.floor(cells))
    return cells.astype(np.int64) if is_whole.all() else cells


def _table(call: UseCaseCall, index: int) -> Table:
    return {name: _column(cells) for name, cells in call.table(index).items()}


class Output:
    """A result in memory. Printed, it is what its command prints.

    Each file `NAME.csv` is also the table `NAME`.
    """

    def __init__(self, call: UseCaseCall) -> None:
        names = sorted((name, i) for i, name in enumerate(call.names()) if name != "replay.cbor.gz")
        #: By name, such as "report.html". A report or a picture is drawn when it is asked for.
        self.files: Mapping[str, bytes] = _OnDemand(
            {name: partial(call.file, index) for name, index in names}
        )
        #: Every table, by name.
        self.tables: Mapping[str, Table] = _OnDemand(
            {
                name.removesuffix(".csv").replace("-", "_"): partial(_table, call, index)
                for name, index in names
                if name.endswith(".csv")
            }
        )
        self._text = call.text().strip()

    def __getattr__(self, name: str) -> Table:
        if name.startswith("_") or name == "tables":
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"there is no table '{name}', but: {', '.join(self.tables)}")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return self._text


class Result(Output):
    """Of `run`, with the tables `metrics`, `field` and `observations`, or of `predict` or `place`.

    A notebook shows its map.
    """

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The figures of `summary.json`. What was not measured is None."""
        return dict(json.loads(self.files["summary.json"]))

    def _repr_png_(self) -> bytes:
        return self.files["map.png"]


class Comparison(Output):
    """Of `compare`, with the tables `ranking` and `runs`. Printed, it is the ranking."""

    @cached_property
    def summary(self) -> dict[Any, float]:
        """Each entry's mean of the ranked metric, in the ranking's order.

        An entry goes by its value of the varied key, or by a tuple of them if there are several.
        """
        ranking = self.tables["ranking"]
        keys = _figures.keys_of(ranking, "metric")
        means = {}
        for row in np.flatnonzero(ranking["metric"] == ranking["metric"][0]):
            label = tuple(ranking[key].tolist()[row] for key in keys)
            means[label[0] if len(label) == 1 else label] = float(ranking["mean"][row])
        return means

    def plot(
        self, kind: Literal["ranking", "time"] = "ranking", *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draws the ranking, or the error of a car's own map over "time", with 95% intervals."""
        if kind == "ranking":
            return _figures.plot_ranking(self.tables["ranking"], ax)
        if kind == "time":
            return _figures.plot_curves(self.tables["curves"], ax)
        raise InputError(f"kind: expected 'ranking' or 'time', not {kind!r}")

    def to_latex(self, digits: int = 2) -> str:
        """The ranking as a `tabular`, which needs the package `booktabs`."""
        return _figures.latex_table(self.tables["ranking"], digits)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"
