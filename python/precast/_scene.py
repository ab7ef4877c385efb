"""A scene and its nodes, read-only."""
from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping

from ._clip import Clip
from ._errors import NotFound
from ._mesh import Material, Mesh
from ._values import Bounds, Reference, Vector, read_properties

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from azlmbr.scene.graph import SceneGraph

    from ._link import Link

_TOP, _EXCLUDED = -1, -2
_NUMBERS_PER_TRANSFORM = 22


def _walk(nodes: tuple[Node, ...]) -> Iterator[Node]:
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        if node._children:
            pending += reversed(node._children)


def _around(boxes: Iterable[Bounds | None]) -> Bounds | None:
    found = [box for box in boxes if box]
    if not found:
        return None
    return Bounds(map(min, zip(*(box.min for box in found))), map(max, zip(*(box.max for box in found))))


class Node(Reference):
    """One object of a scene. Space is in metres, right-handed, Y up, after the manifest's import options."""

    __slots__ = ("_scene", "_index", "_key", "_name", "_parent", "_children")

    def __init__(self, scene: Scene, index: int, key: str, name: str, parent: Node | None) -> None:
        self._scene = scene
        self._index = index
        self._key = key
        self._name = name
        self._parent = parent
        self._children: list[Node] = []

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def name(self) -> str:
        return self._name

    @property
    def key(self) -> str:
        """The path that it first had. Renaming it, or giving it another parent, does not change this."""
        return self._key

    @property
    def path(self) -> str:
        """Today's names from the top, such as ``carBody/spoiler``."""
        return str(self._scene._column("paths")[self._index])

    @property
    def kind(self) -> str:
        """``mesh``, ``empty``, ``light``, ``camera``, ``bone``, ``lod_group`` or ``other``."""
        return str(self._scene._column("kinds")[self._index])

    @property
    def parent(self) -> Node | None:
        return self._parent

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(self._children)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, depth first."""
        return _walk((self,))

    @property
    def properties(self) -> Mapping[str, Any]:
        """The artist's custom properties: bool, int, float, str, a tuple for a vector, or a ``Choice``."""
        return read_properties(self._scene._column("properties")[self._index])

    def _numbers(self, first: int, count: int) -> Vector:
        start = self._index * _NUMBERS_PER_TRANSFORM + first
        return tuple(self._scene._column("transforms")[start:start + count])

    @property
    def position(self) -> Vector:
        """From its parent, like ``rotation`` and ``scale``."""
        return self._numbers(0, 3)

    @property
    def rotation(self) -> Vector:
        """A quaternion: x, y, z, w."""
        return self._numbers(3, 4)

    @property
    def scale(self) -> Vector:
        return self._numbers(7, 3)

    @property
    def world(self) -> Vector:
        """16 numbers, row by row, with the translation at 3, 7 and 11."""
        return self._numbers(10, 12) + (0.0, 0.0, 0.0, 1.0)

    @property
    def world_position(self) -> Vector:
        return self.world[3:12:4]

    @property
    def mesh(self) -> Mesh | None:
        drawing = self._scene._column("drawings")[self._index]
        return self._scene.meshes[drawing[0]] if drawing else None

    @property
    def materials(self) -> dict[str, Material]:
        """By the slots of its mesh."""
        mesh = self.mesh
        indices = self._scene._column("drawings")[self._index][1:]
        return {slot: self._scene.materials[index]
                for slot, index in zip(mesh.slots if mesh else (), indices) if index >= 0}

    @property
    def bounds(self) -> Bounds | None:
        """Around its own mesh, in the scene's space. None without one."""
        box = self._scene._column("bounds")[6 * self._index:6 * self._index + 6]
        return Bounds(box[:3], box[3:]) if box[0] <= box[3] else None

    def _spelling(self) -> str:
        return self._key

    def __repr__(self) -> str:
        return f"<Node {self.path}>"


class Scene(Reference):
    """What an artist exported, without the nodes that a property or a manifest excludes."""

    def __init__(self, link: Link, outline: list[Any], parents: bytes) -> None:
        self._link = link
        self._name, self._properties, keys, names = outline
        self._columns: dict[str, Any] = {}
        self._nodes: list[Any] = [None] * len(keys)
        roots: list[Node] = []
        for index, parent in enumerate(memoryview(parents).cast("i")):
            if parent != _EXCLUDED:
                above = None if parent == _TOP else self._nodes[parent]
                node = self._nodes[index] = Node(self, index, keys[index], names[index], above)
                (above._children if above else roots).append(node)
        self._roots = tuple(roots)

    def _column(self, name: str) -> Any:
        if name not in self._columns:
            self._columns[name] = self._fetch(name)
        return self._columns[name]

    def _fetch(self, name: str) -> Any:
        if name == "keys":
            return {node._key: node for node in self._nodes if node}
        if name == "graph":
            from azlmbr.scene.graph import SceneGraph
            return SceneGraph(self)
        if name == "bounds":
            return memoryview(self._link.ask("geometry", self._name, None)[1]).cast("d")
        items, payload = self._link.ask("column", self._name, name)
        if name == "meshes":
            return tuple(Mesh(self, index, *item) for index, item in enumerate(items))
        if name == "materials":
            return tuple(Material(self, *item) for item in items)
        if name == "clips":
            return tuple(sorted((Clip(self.name, *item) for item in items), key=lambda clip: clip.key))
        return memoryview(payload).cast("d") if name == "transforms" else items

    @property
    def name(self) -> str:
        """As an asset, such as ``cars/car_basic.fbx``."""
        return str(self._name)

    @property
    def properties(self) -> Mapping[str, Any]:
        return read_properties(self._properties)

    @property
    def roots(self) -> tuple[Node, ...]:
        """The nodes at the top."""
        return self._roots

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        meshes: tuple[Mesh, ...] = self._column("meshes")
        return meshes

    @property
    def materials(self) -> tuple[Material, ...]:
        materials: tuple[Material, ...] = self._column("materials")
        return materials

    @property
    def clips(self) -> tuple[Clip, ...]:
        clips: tuple[Clip, ...] = self._column("clips")
        return clips

    @property
    def bounds(self) -> Bounds | None:
        """Around all its meshes. None without any."""
        return _around(node.bounds for node in self.walk())

    @property
    def graph(self) -> SceneGraph:
        """The scene as O3DE's scripts walk it."""
        graph: SceneGraph = self._column("graph")
        return graph

    def walk(self) -> Iterator[Node]:
        """Every node, depth first."""
        return _walk(self._roots)

    __iter__ = walk

    def find(self, path: str) -> Node:
        """The node that has, or once had, this path; or the only one with this name. Raises ``NotFound``."""
        node = self._look_up(path, False)
        if not node:
            raise NotFound(f'the node "{path}" is excluded')
        return node

    def get(self, path: str) -> Node | None:
        """Like ``find``, but None if there is no such node."""
        return self._look_up(path, True)

    def _look_up(self, path: str, may_be_absent: bool) -> Node | None:
        node: Node | None = self._column("keys").get(path)
        index = -1 if node else self._link.ask("find", self._name, path, may_be_absent)[0]
        return self._nodes[index] if index >= 0 else node

    def __contains__(self, path: str) -> bool:
        return self.get(path) is not None

    def find_all(self, pattern: str, *, former: bool | None = None) -> list[Node]:
        """The nodes whose names match a glob; or whose paths do, if it has a slash.

        A node that matched before it was renamed is still found, with a warning. ``former=True`` finds it without the
        warning, and ``former=False`` goes by today's names alone.
        """
        found = []
        for index, old_path in self._link.ask("select", self._name, pattern)[0]:
            node = self._nodes[index]
            if node and old_path and former is None:
                warnings.warn(f'"{node.path}" matches "{pattern}" only because it was once "{old_path}"; '
                              "say former=True to keep it, or former=False to leave it out", stacklevel=2)
            if node and not (old_path and former is False):
                found.append(node)
        return found

    def _spelling(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Scene {self._name}>"


def open_scene(link: Link, name: str) -> Scene:
    if name not in link.scenes:
        scene = Scene(link, *link.ask("scene", name))
        link.scenes[name] = link.scenes.setdefault(scene.name, scene)
    return link.scenes[name]
