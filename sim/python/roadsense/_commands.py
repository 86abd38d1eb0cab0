"""The use cases. Each takes every option of the command of its name as a keyword."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from roadsense._native import InputError, UseCaseCall
from roadsense._registry import registered
from roadsense._results import Comparison, Output, Result
from roadsense._scenario import (
    DataBlock,
    FilePath,
    Keys,
    Scenario,
    call_for,
    csv_bytes,
    plain_value,
    to_word,
    yaml_text,
)


def run(
    scenario: Scenario,
    *,
    set: Keys | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    **options: Any,
) -> Result:
    """Simulates a scenario.

    `set` changes dotted keys, as in `{"fleet.agents": 4}`, and None removes one. With `out`, the
    result's files are also saved in that folder. Other keywords are the command's other options,
    such as `threads=1` or `beliefs=True`.
    """
    return Result(_call("run", scenario, set, seed, out, options))


def compare(
    scenario: Scenario,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | None = None,
    set: Keys | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    **options: Any,
) -> Comparison:
    """Runs every combination on the same seeds and ranks them, as `roadsense compare` does.

    `vary` gives each dotted key its values, as in `{"policy": ["patrol", "random"]}`. With `out`,
    the report is kept in that folder, and a study that was cut short goes on. Other keywords are
    the command's other options, such as `target="rmse=5"`.
    """
    if not isinstance(vary, Mapping | None):
        raise InputError("vary: expected a dict, such as {'policy': ['patrol', 'random']}")
    options |= {"vary": vary, "seeds": seeds}
    return Comparison(_call("compare", scenario, set, seed, out, options))


def predict(
    scenario: Scenario,
    observations: FilePath | Any,
    *,
    set: Keys | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    **options: Any,
) -> Result:
    """Maps the speeds from probe records, with no simulation.

    `observations` is a file, a pandas DataFrame or a dict of columns. Other keywords are the
    command's other options, such as `ahead="15min"`; `at` and `route` may be lists.
    """
    options["observations"] = observations
    return Result(_call("predict", scenario, set, seed, out, options))


def match(
    scenario: Scenario,
    observations: FilePath | Any,
    *,
    set: Keys | None = None,
    seed: int | None = None,
    **options: Any,
) -> Output:
    """Finds the roads that GPS traces drove, as the table `matched`. `out` is a file for it."""
    return Output(
        _call("match", scenario, set, seed, None, options | {"observations": observations})
    )


def place(
    scenario: Scenario,
    *,
    set: Keys | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    **options: Any,
) -> Result:
    """Chooses `count` sites for fixed detectors, as the table `detectors`.

    `existing` and `candidates` are each a file or a list of ids.
    """
    for name in ("existing", "candidates"):
        if isinstance(ids := options.get(name), Iterable) and not isinstance(ids, str):
            options[name] = ",".join(map(str, ids))
    return Result(_call("place", scenario, set, seed, out, options))


def fit(
    scenario: Scenario,
    observations: FilePath | Any = None,
    *,
    set: Keys | None = None,
    seed: int | None = None,
    **options: Any,
) -> Output:
    """Learns a model from history or probe records. `out` is a file for it, for `model.file`."""
    return Output(_call("fit", scenario, set, seed, None, options | {"observations": observations}))


def _records(table: Any) -> DataBlock:
    if hasattr(table, "to_csv"):
        content = table.to_csv(index=any(table.index.names)).encode()
    elif isinstance(table, Mapping) and len({len(column) for column in table.values()}) == 1:
        content = csv_bytes(table, zip(*table.values(), strict=True))
    else:
        raise InputError("observations: expected a file, a DataFrame or columns of one length")
    return DataBlock({"observations.csv": content}, {"file": "observations.csv"}, {})


def _call(
    command: str,
    scenario: Scenario,
    set: Keys | None,
    seed: int | None,
    folder: FilePath | None,
    options: dict[str, Any],
) -> UseCaseCall:
    vary = options.pop("vary", None)
    if not isinstance(vary, Mapping | None):
        raise InputError("vary: expected a dict, such as {'policy': ['patrol', 'random']}")
    with call_for(scenario, set, seed, folder) as call:
        for key, values in (vary or {}).items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise InputError(f"vary: expected a list of values for '{key}', not {values!r}")
            texts = (yaml_text(value, call.data) for value in values)
            options.setdefault("vary", []).append(f"{key}={','.join(texts)}")
        if not isinstance(records := options.get("observations"), str | os.PathLike | None):
            options["observations"] = call.data.lend(_records(records))["file"]

        arguments: dict[str, list[bytes | bool]] = {
            "SCENARIO": [call.scenario],
            "--set": [*call.set],
        }
        for name, given in ({"out": folder} | options).items():
            values = plain_value(given, call.data)
            if values is not None:
                arguments["--" + name.replace("_", "-")] = [
                    value if isinstance(value, bool) else to_word(str(value))
                    for value in (values if isinstance(values, list) else [values])
                ]
        return UseCaseCall(command, arguments, registered(), call.warnings)
