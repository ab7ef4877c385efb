"""Values on their way between a script and JSON."""
from __future__ import annotations

import enum
import math
import os
from collections.abc import Iterable, Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

Vector = tuple[float, ...]


class Choice(int):
    """The value of an enum property: its number, with its ``label``."""

    label: str


class Bounds:
    """A box along the axes."""

    __slots__ = ("min", "max")

    def __init__(self, min: Iterable[float], max: Iterable[float]) -> None:
        self.min: Vector = tuple(min)
        self.max: Vector = tuple(max)

    @property
    def size(self) -> Vector:
        return tuple(high - low for low, high in zip(self.min, self.max))

    @property
    def center(self) -> Vector:
        return tuple((high + low) / 2 for low, high in zip(self.min, self.max))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bounds) and (self.min, self.max) == (other.min, other.max)

    def __repr__(self) -> str:
        return f"Bounds({self.min}, {self.max})"


class Reference:
    """Whatever can stand in a field for an entity or an asset."""

    __slots__ = ()

    def _spelling(self) -> str:
        raise NotImplementedError


def _refuse(*arguments: Any, **named: Any) -> NoReturn:
    raise TypeError("this is a read-only copy; to change a component, assign to its field or use patch()")


# A change to a copy would be lost without a word, and these two still compare equal to plain lists and dicts.
FrozenList = type("FrozenList", (list,), dict.fromkeys(
    "__setitem__ __delitem__ __iadd__ __imul__ append clear extend insert pop remove reverse sort".split(), _refuse))
FrozenDict = type("FrozenDict", (dict,), dict.fromkeys(
    "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update".split(), _refuse))
setattr(FrozenList, "__reduce__", lambda self: (list, (list(self),)))
setattr(FrozenDict, "__reduce__", lambda self: (dict, (dict(self),)))


def frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return FrozenList(map(frozen, value)) if isinstance(value, list) else value


def _property(kind: str, value: Any, label: str = "") -> Any:
    if kind == "enum":
        choice = Choice(value)
        choice.label = label
        return choice
    return tuple(map(float, value)) if kind == "vector" else frozen(value)


def read_properties(typed: dict[str, list[Any]]) -> Mapping[str, Any]:
    properties: Mapping[str, Any] = FrozenDict({name: _property(*each) for name, each in typed.items()})
    return properties


def plain(value: Any) -> Any:
    """A copy that holds only what JSON can."""
    kind = type(value)
    if kind is int or kind is str or kind is bool or value is None:
        return value
    if kind is float:
        if not math.isfinite(value):
            raise ValueError(f"a field cannot be {value}")
        return value
    if kind is list or kind is tuple:
        return [plain(item) for item in value]
    if kind is dict or isinstance(value, Mapping):
        return {key if type(key) is str else str(plain(key)): plain(item) for key, item in value.items()}
    return _plain_otherwise(value)


def _plain_otherwise(value: Any) -> Any:
    if isinstance(value, Reference):
        return value._spelling()
    # A set of several flags, or of none, has no name of its own.
    if isinstance(value, enum.Flag) and value.name not in type(value).__members__:
        return [flag.name for flag in type(value) if flag.value and flag in value]
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # NumPy's arrays and numbers, and buffers.
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    for kind in (int, float, str):
        if isinstance(value, kind):
            return plain(kind(value))
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value))
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return [plain(item) for item in value]
    raise TypeError(f"a field cannot hold a {type(value).__name__}")
