"""Policies written in Python."""

import inspect
import operator
import sys
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from roadsense import _native
from roadsense._native import AgentView, InputError, Random
from roadsense._registry import Entry, check_name, register

_Class = TypeVar("_Class", bound=type)
_LARGEST_WORD = 2**32 - 1


class Note(NamedTuple):
    """A message from a policy, or a fusion method, to the same in other agents.

    What it means is up to you. `topic` and `words` are whole numbers from 0 to 2**32 - 1, such as
    segments, and `numbers` are floats. The radio counts its bytes, and may lose or delay it.
    """

    topic: int = 0
    words: Sequence[int] = ()
    numbers: Sequence[float] = ()


class ReceivedNote(NamedTuple):
    """A `Note` as the radio brought it."""

    sender: int
    sent_s: float
    topic: int
    words: list[int]
    numbers: list[float]


class Announcement(NamedTuple):
    """Where another agent has said that it will drive."""

    sender: int
    sent_s: float
    walk: list[int]


class Inbox:
    """What the radio has brought. Read it during the call of `plan`."""

    def __init__(self, heard: _native.Heard) -> None:
        self._heard = heard

    @cached_property
    def walks(self) -> list[Announcement]:
        """The newest walk that each other agent has announced, in the order of their ids."""
        return [Announcement(*item) for item in self._heard.walks()]

    @cached_property
    def notes(self) -> list[ReceivedNote]:
        """The notes that have arrived since this agent's last turn."""
        return [ReceivedNote(*item) for item in self._heard.notes()]


@dataclass
class Outbox:
    """What `propose` and `announce` have to broadcast."""

    notes: list[Note] = field(default_factory=list)


def to_walk(given: Any) -> list[int]:
    """A walk from segments, one segment, or None to stay."""
    try:
        many = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
        walk = [] if given is None else list(map(operator.index, given if many else [given]))
        if all(0 <= segment <= _LARGEST_WORD for segment in walk):
            return walk
    except TypeError:
        pass
    raise InputError(f"a walk is a list of segment indices, not {given!r}")


def checked_note(note: Any, sender: str) -> Note:
    try:
        topic, words, numbers = note
        return Note(to_walk([topic])[0], to_walk(words), [float(number) for number in numbers])
    except (TypeError, ValueError, IndexError) as fault:
        raise InputError(
            f"{sender} sent a bad note: a Note's topic and words are whole numbers "
            f"from 0 to {_LARGEST_WORD}, and its numbers are floats"
        ) from fault


class Adapter:
    """One agent's policy, as the engine calls it."""

    def __init__(self, name: str, instance: Any) -> None:
        self._name = name
        self._instance = instance
        self.proposes = hasattr(instance, "propose")
        self.announces = hasattr(instance, "announce")
        self.decides_to_speak = hasattr(instance, "speaks")
        central = getattr(instance, "centralised", False)
        self.centralised = bool(central() if callable(central) else central)

    def plan(self, agent: AgentView, heard: _native.Heard, random: Random) -> list[int]:
        planned = self._instance.plan(agent, Inbox(heard), random)
        try:
            walk = to_walk(planned)
            for start, end in zip([agent.segment, *walk], walk, strict=False):
                if end not in agent.successors(start):
                    raise InputError(
                        f"segment {end} does not follow {start}, "
                        f"whose successors are {agent.successors(start)}"
                    )
        except InputError as fault:
            raise InputError(f"policy '{self._name}' planned an illegal walk: {fault}") from None
        return walk

    def propose(self, agent: AgentView) -> list[Note]:
        self._instance.propose(agent, outbox := Outbox())
        return self._checked(outbox)

    def announce(self) -> list[Note]:
        self._instance.announce(outbox := Outbox())
        return self._checked(outbox)

    def speaks(self, agent: AgentView) -> bool:
        says = self._instance.speaks(agent)
        if says is None:
            raise InputError(f"policy '{self._name}': speaks must return True or False")
        return bool(says)

    def _checked(self, outbox: Outbox) -> list[Note]:
        return [checked_note(note, f"policy '{self._name}'") for note in outbox.notes]


class Kind(IntEnum):
    """In the order of the engine's `Parameter::Kind`."""

    NUMBER = 0
    INTEGER = 1
    FLAG = 2
    TEXT = 3
    NUMBER_LIST = 4
    TEXT_LIST = 5


@dataclass(frozen=True)
class Parameter:
    """A keyword of a policy's constructor, which scenarios may set."""

    name: str
    kind: Kind
    default: Any

    @property
    def number(self) -> float:
        return float(self.default) if self.kind <= Kind.FLAG else 0.0

    @property
    def text(self) -> str:
        return str(self.default) if self.kind is Kind.TEXT else ""

    @property
    def highest(self) -> float:
        return 2.0**31 - 1 if self.kind is Kind.INTEGER else sys.float_info.max

    @property
    def lowest(self) -> float:
        return -self.highest

    def value(self, given: Any) -> Any:
        if self.kind in {Kind.NUMBER_LIST, Kind.TEXT_LIST}:
            return given or self.default
        return {Kind.INTEGER: int, Kind.FLAG: bool, Kind.TEXT: str}.get(self.kind, float)(given)


def _kind_of(keyword: inspect.Parameter) -> Kind | None:
    default = keyword.default
    annotation = keyword.annotation
    if isinstance(default, list | tuple):
        texts = str in typing.get_args(annotation) or "[str" in str(annotation)
        texts = texts or any(isinstance(item, str) for item in default)
        return Kind.TEXT_LIST if texts else Kind.NUMBER_LIST
    if annotation in (float, "float") and isinstance(default, int):
        return Kind.NUMBER
    kinds = {bool: Kind.FLAG, int: Kind.INTEGER, float: Kind.NUMBER, str: Kind.TEXT}
    return next((kind for type_, kind in kinds.items() if isinstance(default, type_)), None)


def _parameters_of(cls: type) -> list[Parameter]:
    parameters = []
    for keyword in inspect.signature(cls).parameters.values():
        if keyword.kind in {keyword.VAR_POSITIONAL, keyword.VAR_KEYWORD}:
            continue
        if keyword.default is keyword.empty:
            raise InputError(f"{cls.__name__}: the parameter '{keyword.name}' needs a default")
        if keyword.name == "name":
            raise InputError(f"{cls.__name__}: 'name' is the policy's own key, and no parameter")
        if (kind := _kind_of(keyword)) is not None:
            parameters.append(Parameter(keyword.name, kind, keyword.default))
    return parameters


def policy(name: str, *, revision: str = "") -> Callable[[_Class], _Class]:
    """Makes a class with `plan(agent, inbox, random)` a policy that scenarios can name.

    Each agent gets an object of its own. The constructor's keywords, all with defaults, are the
    policy's parameters. A later class replaces an earlier one of that name.

    `compare` reuses the saved runs of your policy only under the same `revision`, which you change
    whenever its code or its data does. Under `--plugin`, the code is watched for you.
    """
    check_name("policy", name)

    def add(cls: _Class) -> _Class:
        if not isinstance(cls, type) or not callable(getattr(cls, "plan", None)):
            raise InputError(f"policy '{name}' must be a class with plan(agent, inbox, random)")
        parameters = _parameters_of(cls)

        def make(settings: dict[str, Any]) -> Adapter:
            return Adapter(name, cls(**{p.name: p.value(settings[p.name]) for p in parameters}))

        register(Entry("policy", name, make, revision, parameters))
        return cls

    return add
