"""The use case that finds what to buy."""

from typing import Any

from roadsense._commands import _call
from roadsense._results import Result
from roadsense._scenario import FilePath, Keys, Scenario


def budget(
    scenario: Scenario,
    *,
    spend: float,
    seeds: int | None = None,
    set: Keys | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    **options: Any,
) -> Result:
    """Finds the mix of the scenario's groups that maps best for `spend`, by their `cost`.

    The table `mixes` has the best first, and `files["best.yaml"]` is that mix as a scenario. With
    `out`, the report is kept in that folder, and a search that was cut short goes on.
    """
    options |= {"spend": spend, "seeds": seeds}
    return Result(_call("budget", scenario, set, seed, out, options))
