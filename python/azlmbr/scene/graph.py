"""A scene as a tree with dotted paths. The program gives its shape, so that manifests and scripts agree on them."""
from __future__ import annotations

import precast

from .._content import GraphObjectProxy
from .._unsupported import Strict, refusing

_INVALID = 2**21 - 1


class NodeIndex(Strict):
    def __init__(self, number: int = _INVALID) -> None:
        self._number = number

    def IsValid(self) -> bool:
        return self._number != _INVALID

    def AsNumber(self) -> int:
        return self._number

    def Distance(self, other: NodeIndex) -> int:
        return other._number - self._number

    def Equal(self, other: object) -> bool:
        return isinstance(other, NodeIndex) and self._number == other._number

    __eq__ = Equal

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return f"NodeIndex({self._number})"


class SceneGraphName(Strict):
    def __init__(self, path: str = "") -> None:
        self._path = path

    def GetPath(self) -> str:
        return self._path

    def GetName(self) -> str:
        return self._path.rpartition(".")[2]


class SceneGraph(Strict):
    def __init__(self, scene: precast.Scene) -> None:
        self._scene = scene
        self._rows, payload = scene._link.ask("o3de graph", scene.name)
        self._matrices = memoryview(payload).cast("d")
        self._numbers: dict[str, int] = {}
        self._children: dict[int, int] = {}
        self._siblings: dict[int, int] = {}
        for number, (path, _, parent, *_) in reversed(list(enumerate(self._rows))):
            self._numbers[path] = number
            self._siblings[number] = self._children.get(parent, _INVALID)
            self._children[parent] = number

    def GetRoot(self) -> NodeIndex:
        return NodeIndex(0)

    def GetNodeCount(self) -> int:
        return len(self._rows)

    def FindWithPath(self, path: str) -> NodeIndex:
        return NodeIndex(self._numbers.get(path, _INVALID))

    def FindWithRootAndPath(self, node: NodeIndex, path: str) -> NodeIndex:
        above = self.GetNodeName(node).GetPath()
        return self.FindWithPath(f"{above}.{path}" if above else path) if node.IsValid() else NodeIndex()

    def GetNodeName(self, node: NodeIndex) -> SceneGraphName:
        return SceneGraphName(self._rows[node._number][0] if node.IsValid() else "")

    def GetNodeParent(self, node: NodeIndex) -> NodeIndex:
        return NodeIndex(self._rows[node._number][2]) if node.IsValid() and node._number else NodeIndex()

    def GetNodeSibling(self, node: NodeIndex) -> NodeIndex:
        return NodeIndex(self._siblings.get(node._number, _INVALID))

    def GetNodeChild(self, node: NodeIndex) -> NodeIndex:
        return NodeIndex(self._children.get(node._number, _INVALID))

    def GetNodeContent(self, node: NodeIndex) -> GraphObjectProxy:
        _, content, _, index, item, _ = self._rows[node._number if node.IsValid() else 0]
        # The roots' matrices come first.
        return GraphObjectProxy(content, self._scene, index, item, self._matrices[24 * (index + 1):24 * (index + 2)])

    def HasNodeParent(self, node: NodeIndex) -> bool:
        return self.GetNodeParent(node).IsValid()

    def HasNodeSibling(self, node: NodeIndex) -> bool:
        return self.GetNodeSibling(node).IsValid()

    def HasNodeChild(self, node: NodeIndex) -> bool:
        return self.GetNodeChild(node).IsValid()

    def HasNodeContent(self, node: NodeIndex) -> bool:
        return node.IsValid() and bool(self._rows[node._number][1])

    def IsNodeEndPoint(self, node: NodeIndex) -> bool:
        return node.IsValid() and bool(self._rows[node._number][5])


__getattr__ = refusing(__name__)
