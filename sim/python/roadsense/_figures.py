"""A comparison as a figure or a table for a paper."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from roadsense._results import Table

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the end of a row, these two would be taken for its options.
        "[": "{[}",
        "*": "{*}",
    }
)


def keys_of(table: "Table", first_figure: str) -> list[str]:
    """The varied keys, whose columns come first."""
    return list(table)[: list(table).index(first_figure)]


def _labels(table: "Table", keys: list[str]) -> NDArray[Any]:
    labels = [", ".join(map(str, row)) for row in zip(*(table[key] for key in keys), strict=True)]
    return np.array(labels or ["all"] * len(table["runs"]), dtype=object)


def _as_text(words: str) -> str:
    """Matplotlib would take what lies between two dollars for a formula."""
    return words.replace("$", r"\$")


def _new_axes() -> "Axes":
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError as missing:
        missing.add_note("Plots need: pip install 'roadsense[plot]'")
        raise
    return pyplot.subplots(layout="constrained")[1]


def plot_ranking(ranking: "Table", axes: "Axes | None") -> "Axes":
    axes = axes or _new_axes()
    keys, means = keys_of(ranking, "metric"), ranking["mean"]
    rows = np.arange(len(means))
    axes.errorbar(
        means, rows, xerr=abs(np.stack([ranking["low"], ranking["high"]]) - means), fmt="o"
    )
    axes.set_yticks(rows, [_as_text(label) for label in _labels(ranking, keys)])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlabel(f"{ranking['metric'][0]}, with its 95% interval")
    axes.set_ylabel(", ".join(keys))
    return axes


def plot_curves(curves: "Table", axes: "Axes | None") -> "Axes":
    axes = axes or _new_axes()
    keys = keys_of(curves, "step")
    labels = _labels(curves, keys)
    lines = {}
    for label in dict.fromkeys(labels):
        own = {name: column[labels == label] for name, column in curves.items()}
        (line,) = axes.plot(own["time"] / 60, own["agent_rmse"])
        axes.fill_between(
            own["time"] / 60, own["low"], own["high"], color=line.get_color(), alpha=0.2, lw=0
        )
        lines[_as_text(label)] = line
    axes.set_xlabel("minutes")
    axes.set_ylabel("agent_rmse (km/h)")
    axes.legend(lines.values(), lines, title=", ".join(keys))
    return axes


def latex_table(ranking: "Table", digits: int) -> str:
    def number(value: float) -> str:
        return "--" if np.isnan(value) else f"${value:.{digits}f}$"

    def row(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    keys = keys_of(ranking, "metric")
    headings = ["Rank", *keys, "Runs", ranking["metric"][0], "95% interval"]
    lines = [r"\begin{tabular}{r" + "l" * len(keys) + "rrr}", r"\toprule"]
    lines += [row(*(heading.translate(_LATEX) for heading in headings)), r"\midrule"]
    for i, rank in enumerate(ranking["rank"]):
        low, high = ranking["low"][i], ranking["high"][i]
        lines.append(
            row(
                "--" if np.isnan(rank) else f"{rank:.0f}",
                *(str(ranking[key][i]).translate(_LATEX) for key in keys),
                str(ranking["runs"][i]),
                number(ranking["mean"][i]),
                "--" if np.isnan(low) else f"{number(low)} to {number(high)}",
            )
        )
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
