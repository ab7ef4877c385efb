"""Identifiers, and the vectors and matrices that a scene's content has. They are in O3DE's space: Z up, Y forward."""
from __future__ import annotations

import math
import random
import uuid
from collections.abc import Iterator, Sequence

from ._unsupported import Strict, refusing


class Uuid(Strict):
    def __init__(self, value: uuid.UUID = uuid.UUID(int=0)) -> None:
        self._value = value

    def ToString(self, brackets: bool = True, dashes: bool = True) -> str:
        text = (str(self._value) if dashes else self._value.hex).upper()
        return "{" + text + "}" if brackets else text

    def IsNull(self) -> bool:
        return not self._value.int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Uuid) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __str__(self) -> str:
        return self.ToString()


def Uuid_CreateRandom() -> Uuid:
    """A build seeds ``random``, so these are the same on every run."""
    return Uuid(uuid.UUID(int=random.getrandbits(128), version=4))


def Uuid_CreateString(text: str, length: int = 0) -> Uuid:
    return Uuid(uuid.UUID(text[:length or None]))


class _Numbers(Strict):
    def __iter__(self) -> Iterator[float]:
        return iter(vars(self).values())

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(self)}"


class Vector2(_Numbers):
    def __init__(self, x: float = 0.0, y: float = 0.0) -> None:
        self.x, self.y = x, y


class Vector3(_Numbers):
    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        self.x, self.y, self.z = x, y, z

    def GetElement(self, index: int) -> float:
        return tuple(self)[index]

    def GetLength(self) -> float:
        return math.hypot(*self)


class Color(_Numbers):
    def __init__(self, r: float = 0.0, g: float = 0.0, b: float = 0.0, a: float = 1.0) -> None:
        self.r, self.g, self.b, self.a = r, g, b, a


class Matrix3x4(Strict):
    def __init__(self, rows: Sequence[float] = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)) -> None:
        self._numbers = tuple(rows)

    def GetElement(self, row: int, column: int) -> float:
        return self._numbers[4 * row + column]

    def GetColumn(self, column: int) -> Vector3:
        return Vector3(*self._numbers[column::4])

    def GetBasisX(self) -> Vector3:
        return self.GetColumn(0)

    def GetBasisY(self) -> Vector3:
        return self.GetColumn(1)

    def GetBasisZ(self) -> Vector3:
        return self.GetColumn(2)

    def GetTranslation(self) -> Vector3:
        return self.GetColumn(3)

    def RetrieveScale(self) -> Vector3:
        return Vector3(*(self.GetColumn(axis).GetLength() for axis in range(3)))

    basisX, basisY, basisZ = property(GetBasisX), property(GetBasisY), property(GetBasisZ)
    translation = property(GetTranslation)

    def __repr__(self) -> str:
        return f"Matrix3x4{self._numbers}"


__getattr__ = refusing(__name__)
