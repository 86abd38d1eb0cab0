"""The user's policies, fusion methods, kernels and metrics, by their names."""

import re
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from roadsense import _native
from roadsense._native import InputError

EntryKind = Literal["policy", "fusion", "kernel", "metric"]


@dataclass(frozen=True)
class Entry:
    """A piece of the user's code under its name, as the engine's registry takes it."""

    kind: EntryKind
    name: str
    #: What the engine calls. Its arguments go by the kind.
    make: Callable[..., Any]
    revision: str
    #: Of a policy.
    parameters: Sequence[Any] = ()
    #: Of a metric.
    unit: str = ""
    higher_is_better: bool = False


_registered: dict[tuple[EntryKind, str], Entry] = {}


def check_name(kind: EntryKind, name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError(f'expected a name of one word, as in @{kind}("mine"), not {name!r}')
    if _native.is_built_in(kind, name):
        raise InputError(f"there is already a built-in {kind} named '{name}'")


def register(entry: Entry) -> None:
    _registered[entry.kind, entry.name] = entry


def registered(code_revision: str = "") -> list[Entry]:
    """With no revision, code may have changed since any earlier call, so it gets a new one."""
    return [
        replace(entry, revision=entry.revision + code_revision or uuid.uuid4().hex)
        for entry in _registered.values()
    ]
