"""A scene's meshes and materials."""
from __future__ import annotations

from collections.abc import Mapping

from ._values import Bounds, Reference, frozen, read_properties

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._scene import Scene

_POSITION, _NORMAL, _TANGENT, _UV, _COLOR = range(5)


class _Part(Reference):
    __slots__ = ("_name", "_asset", "_properties")

    def __init__(self, asset: str, name: str, properties: dict[str, Any]) -> None:
        self._name = name
        self._asset = asset
        self._properties = read_properties(properties)

    @property
    def name(self) -> str:
        return self._name

    @property
    def asset(self) -> str:
        """Its name as an asset, which stays the same through renames. A field takes this, or the object itself."""
        return self._asset

    @property
    def properties(self) -> Mapping[str, Any]:
        return self._properties

    def _spelling(self) -> str:
        return self._asset

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._asset}>"


class Material(_Part):
    """A material of a scene."""

    __slots__ = ("_values",)

    def __init__(self, scene: Scene, key: str, name: str, properties: dict[str, Any], document: dict[str, Any]) -> None:
        super().__init__(f"{scene.name}#material/{key}", name, properties)
        self._values: Mapping[str, Any] = frozen(document["values"])

    @property
    def values(self) -> Mapping[str, Any]:
        """The fields of the built-in ``Material``, with those maps that it has."""
        return self._values


def _rows(payload: bytes, code: str, width: int, offset: int, count: int) -> memoryview:
    numbers = memoryview(payload)[offset:offset + 4 * count]
    return numbers.cast(code, [count // width, width]) if count else numbers.cast(code)


class Mesh(_Part):
    """Indexed triangles in the mesh's own space, as the scene has them: cooking may add normals and tangents.

    Its buffers are read-only and have a row for each item. ``numpy.asarray`` takes one without a copy, and ``tolist()``
    gives lists.
    """

    __slots__ = ("_scene", "_index", "_slots", "_geometry")

    def __init__(self, scene: Scene, index: int, key: str, name: str, properties: dict[str, Any],
                 slots: list[str]) -> None:
        super().__init__(f"{scene.name}#mesh/{key}", name, properties)
        self._scene = scene
        self._index = index
        self._slots = tuple(slots)
        self._geometry: tuple[list[list[int]], bytes] | None = None

    def _spans(self) -> tuple[list[list[int]], bytes]:
        self._geometry = self._geometry or self._scene._link.ask("geometry", self._scene.name, self._index)
        return self._geometry

    def _streams(self, kind: int) -> tuple[memoryview, ...]:
        spans, payload = self._spans()
        return tuple(_rows(payload, "f", *span[1:]) for span in spans[2:] if span[0] == kind)

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of its material slots."""
        return self._slots

    @property
    def triangles(self) -> memoryview:
        """Three vertex indices each, counter-clockwise."""
        spans, payload = self._spans()
        return _rows(payload, "I", *spans[0][1:])

    @property
    def slot_triangles(self) -> dict[str, range]:
        """Which rows of ``triangles`` each slot has."""
        spans, payload = self._spans()
        parts: list[Any] = _rows(payload, "I", *spans[1][1:]).tolist()
        return {slot: range(first, end) for slot, (first, end) in zip(self._slots, parts)}

    @property
    def positions(self) -> memoryview:
        return self._streams(_POSITION)[0]

    @property
    def normals(self) -> memoryview | None:
        return next(iter(self._streams(_NORMAL)), None)

    @property
    def tangents(self) -> memoryview | None:
        return next(iter(self._streams(_TANGENT)), None)

    @property
    def uvs(self) -> tuple[memoryview, ...]:
        """A buffer for each set."""
        return self._streams(_UV)

    @property
    def colors(self) -> tuple[memoryview, ...]:
        """A buffer for each set."""
        return self._streams(_COLOR)

    @property
    def bounds(self) -> Bounds | None:
        """None if it has no triangles."""
        if not self.positions.nbytes:
            return None
        numbers = self.positions.cast("B").cast("f")
        return Bounds(*([pick(numbers[axis::3]) for axis in range(3)] for pick in (min, max)))
