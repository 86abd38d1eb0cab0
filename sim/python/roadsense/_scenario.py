"""Spells Python's values as scenarios have them, and lends arrays to the readers."""

import csv
import datetime
import hashlib
import io
import json
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from roadsense._native import InputError, MemoryFile, save_files

FilePath: TypeAlias = str | os.PathLike[str]
Keys: TypeAlias = Mapping[str, Any]
Scenario: TypeAlias = FilePath | Keys
"""A built-in scenario's name, a file, or a dict with a file's keys."""

_NO_FOLDER = Path("/in-memory")
_PLAIN_YAML = re.compile(r"(?!null$)\w([\w./:+-]*[\w/])?", re.IGNORECASE)


class InputWarning(UserWarning):
    """Something doubtful in a scenario or its data that does not stop the work."""


@dataclass(frozen=True)
class DataBlock:
    """A block of a scenario whose files are in memory. Those go through the usual readers."""

    files: Mapping[str, bytes]
    #: The keys that name a file, each with one of `files`.
    file_keys: Mapping[str, str]
    other_keys: Keys

    def _data_block(self) -> "DataBlock":
        return self


@dataclass
class Data:
    """The blocks of one call. Readers take their files from memory."""

    #: Where they are also saved, since a kept result names them.
    folder: Path | None
    lent: list[MemoryFile] = field(default_factory=list)

    def lend(self, block: DataBlock) -> dict[str, Any]:
        """Returns the block's keys."""
        digest = hashlib.sha256()
        for name, content in block.files.items():
            digest.update(name.encode() + content)
        place = (self.folder or _NO_FOLDER) / digest.hexdigest()[:12]
        if self.folder is not None:
            save_files(to_word(place), dict(block.files))
        self.lent += [MemoryFile(to_word(place / name), data) for name, data in block.files.items()]
        paths = {key: str(place / name) for key, name in block.file_keys.items()}
        return {**paths, **block.other_keys}


def csv_bytes(header: Iterable[object], rows: Iterable[Iterable[object]]) -> bytes:
    """A table, in which text keeps an apostrophe that the reader would take for a guard."""

    def cell(value: object) -> object:
        guarded = isinstance(value, str) and re.match(r"'[' ]*[=+@-]", value)
        return f"'{value}" if guarded else value

    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(map(cell, header))
    table.writerows(map(cell, row) for row in rows)
    return text.getvalue().encode()


def plain_value(value: Any, data: Data) -> Any:
    """`value` in the types of JSON."""
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if hasattr(value, "_data_block"):
        return plain_value(data.lend(value._data_block()), data)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, datetime.date | datetime.time):
        return str(value)
    if isinstance(value, np.generic):
        in_time = isinstance(value, np.datetime64 | np.timedelta64)
        return plain_value(
            (value.astype(f"{value.dtype.char}8[us]") if in_time else value).item(), data
        )
    if isinstance(value, Mapping):
        return {str(key): plain_value(item, data) for key, item in value.items()}
    if hasattr(value, "is_multigraph"):
        raise InputError("a graph goes into a scenario as Network.from_networkx(graph)")
    if getattr(value, "ndim", 1) > 1:
        raise InputError("a table of speeds goes into a scenario as Traffic(speeds, network, ...)")
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain_value(item, data) for item in value]
    raise InputError(f"a scenario cannot hold {value!r}")


def yaml_text(value: Any, data: Data) -> str:
    """One value as YAML. Text stays text, and is quoted only where it has to be."""
    plain = plain_value(value, data)
    if isinstance(plain, str) and _PLAIN_YAML.fullmatch(plain):
        return plain
    return json.dumps(plain, ensure_ascii=False)


def to_word(text: FilePath) -> bytes:
    """One argument of a command."""
    word = os.fsencode(text)
    if b"\0" in word:
        raise InputError(f"{text!r} holds a null character")
    return word


@dataclass
class Call:
    """What one call into the engine reads, and the warnings that it gives."""

    scenario: bytes
    set: list[bytes]
    data: Data
    warnings: list[str]


@contextmanager
def call_for(
    scenario: Scenario, set: Keys | None, seed: int | None = None, out: FilePath | None = None
) -> Iterator[Call]:
    """Spells a scenario as a file and `--set` pairs, and passes the engine's warnings on."""
    if not isinstance(set, Mapping | None):
        raise InputError("set: expected a dict of dotted keys, such as {'fleet.agents': 4}")
    data = Data(None if out is None else Path(out).resolve() / "data")
    changes: list[tuple[str, Any]] = []
    if isinstance(scenario, Mapping):
        # As changes to an empty scenario, whose paths count from the current folder.
        changes += scenario.items()
        scenario = _NO_FOLDER / "python.yaml"
        data.lent.append(MemoryFile(to_word(scenario), b"{}"))
    if not isinstance(scenario, str | os.PathLike):
        raise InputError(f"expected a scenario's name, path or dict, not {scenario!r}")
    changes += (set or {}).items()
    changes += [] if seed is None else [("seed", seed)]
    pairs = [
        to_word(f"{key}={'' if value is None else yaml_text(value, data)}")
        for key, value in changes
    ]
    call = Call(to_word(scenario), pairs, data, [])
    made_up_folder = re.compile(f"{_NO_FOLDER}/([0-9a-f]+/)?")
    try:
        yield call
    except InputError as fault:
        fault.args = (made_up_folder.sub("", str(fault)),)
        raise
    finally:
        data.lent.clear()
        for line in call.warnings:
            warnings.warn(made_up_folder.sub("", line), InputWarning, stacklevel=_frames_to_user())


def _frames_to_user() -> int:
    frame, count = sys._getframe(1), 1
    ours = ("roadsense.", "contextlib")
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(ours):
        frame, count = frame.f_back, count + 1
    return count


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    """`value` as an int, if it is a whole number in that range."""
    try:
        if lowest <= (number := value.__index__()) <= highest:
            return int(number)
    except (AttributeError, TypeError):
        pass
    raise InputError(f"{name}: expected a whole number from {lowest} to {highest}, not {value!r}")
