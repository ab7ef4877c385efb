"""What a script makes of a scene."""
from __future__ import annotations

from collections.abc import Iterable, Mapping

from ._clip import Clip
from ._entity import Entity
from ._errors import Error, Site, call_site
from ._mesh import Material
from ._prefab import Prefab
from ._scene import Node, Scene
from ._values import Reference, frozen, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class MeshGroup(Reference):
    """Nodes whose meshes are cooked under one name. A merged group can stand in a mesh field."""

    def __init__(self, scene: Scene, name: str, nodes: tuple[Node, ...], merge: bool) -> None:
        self.name = name
        self.nodes = nodes
        self._stem = f"{scene.name}#mesh/{name}"
        self._merge = merge

    @property
    def asset(self) -> str:
        """The merged mesh's name as an asset."""
        if not self._merge:
            raise Error(f'the mesh group "{self.name}" is not merged; asset_of() gives the mesh of one of its nodes')
        return self._stem

    def asset_of(self, node: Node) -> str:
        """The mesh that has this node's triangles."""
        return self._stem if self._merge else f"{self._stem}/{node.key}"

    def _spelling(self) -> str:
        return self.asset

    def __repr__(self) -> str:
        return f"<MeshGroup {self._stem}>"


class Manifest:
    """A layer over the scene's properties and manifest files. What a script does not touch stays as those give it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._nodes: dict[str, dict[str, Any]] = {}
        self._meshes: dict[str, Any] = {}
        self._clips: dict[str, Any] = {}
        self._materials: dict[str, Any] = {}
        self._prefabs: dict[str | None, Prefab] = {}
        self._kept: list[Prefab] = []
        self._files: dict[str, bytes] = {}
        self._sites: dict[tuple[str, ...], Site] = {}

    @property
    def scene(self) -> Scene:
        return self._scene

    def prefab(self, name: str | None = None, entities: Iterable[Entity] = (), *, keep: bool = False) -> Prefab:
        """The default prefab, emptied; or with a name, ``#prefab/NAME``.

        With ``keep``, it is not emptied, and has what the scene, a manifest or an earlier script put there. Copies of
        ``entities`` from this scene's other prefabs are added, with all below them.
        """
        if name is not None and (type(name) is not str or not name):
            raise TypeError("a prefab's name is a str, and is not empty")
        if not keep or name not in self._prefabs:
            self._adopt(name, self._documents_below().get(name or "") if keep else None)
        self._prefabs[name]._copy(entities)
        return self._prefabs[name]

    def prefabs(self) -> list[Prefab]:
        """Every prefab that the scene has so far, kept as it is, with the default one first."""
        for name, document in self._documents_below().items():
            if (name or None) not in self._prefabs:
                self._adopt(name or None, document)
        return sorted(self._prefabs.values(), key=lambda prefab: prefab.name or "")

    def mesh_group(self, name: str, nodes: Iterable[Node], *, merge: bool = True) -> MeshGroup:
        """Cooks these nodes' meshes as ``#mesh/NAME``, in the first node's space; or without ``merge``, one by one.

        A prefab that the scene gives draws the group, unless the script had taken it over with ``keep`` before.
        """
        members = (nodes,) if isinstance(nodes, Node) else tuple(nodes)
        self._meshes[name] = {"nodes": [self._key_of(node) for node in members], "merge": bool(merge)}
        self._sites["meshes", name] = call_site()
        return MeshGroup(self._scene, name, members, merge)

    def clip(self, name: Clip | str, *, source: Clip | str | None = None, exclude: bool = False,
             **settings: Any) -> str:
        """Changes a clip's settings, such as ``loop=True``, or cuts a new one from ``source``. Returns its asset."""
        key = name.key if isinstance(name, Clip) else name
        if source is not None:
            settings["from"] = source.key if isinstance(source, Clip) else source
        if isinstance(settings.get("root_motion"), Node):
            settings["root_motion"] = self._key_of(settings["root_motion"])
        self._clips[key] = None if exclude else {**(self._clips.get(key) or {}), **plain(settings)}
        self._sites["clips", key] = call_site()
        return f"{self._scene.name}#clip/{key}"

    def exclude(self, *nodes: Node) -> None:
        """Leaves nodes and all below them out of mesh groups, and out of the prefabs that the scene gave."""
        for node in nodes:
            self.set(node, exclude=True)
            for prefab in self._kept:
                for entity in filter(None, map(prefab.get, node.walk())):
                    prefab.remove(entity)

    def set(self, node: Node, **settings: Any) -> None:
        """Changes a node's settings, such as ``lod_ratios=[0.5]`` or ``collider="hull"``. None clears one."""
        key = self._key_of(node)
        self._nodes.setdefault(key, {}).update(plain(settings))
        for setting in settings:
            self._sites["nodes", key, setting] = call_site()

    def map_material(self, material: Material | str, asset: Material | str | None) -> None:
        """Puts an asset in the place of a material, or of those that match a pattern. None keeps the scene's own."""
        if isinstance(material, Material) and not material.asset.startswith(f"{self._scene.name}#"):
            raise Error(f"{material.asset} is from another scene than this manifest's")
        name = material.asset.rpartition("#material/")[2] if isinstance(material, Material) else material
        if type(name) is not str:
            raise TypeError(f"this needs a material or a name, not a {type(name).__name__}")
        self._materials[name] = plain(asset)
        self._sites["materials", name] = call_site()

    def settings(self, node: Node) -> Mapping[str, Any]:
        """A node's settings, from its properties, the manifests and ``set``."""
        both = {**self._scene._column("settings")[node._index], **self._nodes.get(self._key_of(node), {})}
        settings: Mapping[str, Any] = frozen({key: value for key, value in both.items() if value is not None})
        return settings

    def emit(self, name: str, data: bytes | str) -> str:
        """Makes the extra product ``#file/NAME``, and returns its name as an asset. Text is written as UTF-8."""
        self._files[name] = data.encode() if isinstance(data, str) else memoryview(data).tobytes()
        self._sites["files", name] = call_site()
        return f"{self._scene.name}#file/{name}"

    def to_dict(self) -> dict[str, Any]:
        """The whole manifest, as ``precast script`` prints it. Raises ``Error`` for whatever is wrong in it."""
        return dict(self._scene._link.ask("manifest", self._scene.name, self._json(),
                                          locate=lambda way: self._site_of(way[1:]))[0])

    def _key_of(self, node: Node) -> str:
        if not isinstance(node, Node):
            raise TypeError(f"this needs a node, not a {type(node).__name__}")
        if node.scene is not self._scene:
            raise Error(f"{node} is from another scene than this manifest's, or from another load() of it")
        return node.key

    def _adopt(self, name: str | None, document: dict[str, Any] | None) -> None:
        self._prefabs[name] = Prefab(self, name)
        if document:
            self._prefabs[name]._fill(document)
            self._kept.append(self._prefabs[name])

    def _documents_below(self) -> dict[str, Any]:
        return dict(self._scene._link.ask("prefabs", self._scene.name, {"nodes": self._nodes, "meshes": self._meshes},
                                          locate=lambda way: self._site_of(way[1:]))[0])

    def _groups_in(self, patches: list[Any] | None) -> dict[str, Any]:
        """A manifest with just the mesh groups that these name."""
        assets = (patch.get("asset") for patch in patches or () if patch)
        names = (asset.rpartition("#mesh/")[2].partition("/")[0] for asset in assets if isinstance(asset, str))
        return {"meshes": {name: self._meshes[name] for name in names if name in self._meshes}}

    def _json(self) -> dict[str, Any]:
        json: dict[str, Any] = {"nodes": self._nodes, "meshes": self._meshes}
        json["clips"] = self._clips
        json["materials"] = self._materials
        json["files"] = {name: len(data) for name, data in self._files.items()}
        json["prefabs"] = {name: prefab._json() for name, prefab in self._prefabs.items() if name}
        if None in self._prefabs:
            json["prefab"] = self._prefabs[None]._json()
        return json

    def _site_of(self, way: list[Any]) -> Site | None:
        if way[:1] == ["prefab"]:
            return self._prefabs[None]._site_of(way[1:])
        if way[:1] == ["prefabs"] and len(way) > 1:
            return self._prefabs[way[1]]._site_of(way[2:])
        return self._sites.get(tuple(way[:3])) or self._sites.get(tuple(way[:2]))
