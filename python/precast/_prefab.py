"""A prefab that a script is making."""
from __future__ import annotations

from collections.abc import Iterable, Iterator

from ._entity import Entity, Override
from ._errors import Error, NotFound, Site, call_site
from ._scene import Node, Scene, open_scene
from ._values import Reference, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._manifest import Manifest


def _as_patches(holder: dict[str, Any]) -> dict[str, Any]:
    """Turns the components of a manifest's entity, and of its overrides, into lists of patches."""
    patches: dict[str, list[Any]] = {}
    for key, value in holder.pop("components", {}).items():
        name, _, field = key.partition(".")
        patches.setdefault(name, []).append({field: value} if field else value)
    if patches:
        holder["components"] = patches
    for override in holder.get("overrides", {}).values():
        _as_patches(override)
    return holder


class Prefab(Reference):
    """Entities under one root. ``Manifest.prefab`` makes one. Iterating gives all but the root, as they were added."""

    def __init__(self, manifest: Manifest, name: str | None) -> None:
        self._manifest = manifest
        self._scene = manifest.scene
        self._link = self._scene._link
        self._name = name
        self._entities_json: dict[str, Any] = {}
        self._entities: dict[str, Entity] = {}
        self._root = Entity(self, ".", None, {"entities": self._entities_json}, call_site())
        self._changes = 0
        self._families: dict[str, dict[str, Entity]] | None = None
        self._peeked_tags: list[tuple[dict[str, Any], list[str]]] = []

    @property
    def root(self) -> Entity:
        return self._root

    @property
    def name(self) -> str | None:
        """None for the scene's default prefab."""
        return self._name

    @property
    def asset(self) -> str:
        """Its name as an asset, such as ``cars/a.fbx#prefab/sport``."""
        return self._scene.name if self._name is None else f"{self._scene.name}#prefab/{self._name}"

    def add(self, node: Node, parent: Entity | Override | None = None, *, key: str | None = None,
            name: str | None = None, recursive: bool = False) -> Entity:
        """Makes an entity from a node of any scene, with its key, name, mesh, light, camera and components.

        It sits where the node does, seen from the nearest entity above it that comes from the same scene, or else from
        the root. To use a node twice, give another ``key``. ``recursive`` adds all below it too.
        """
        if not isinstance(node, Node):
            raise TypeError(f"add() takes a node, not a {type(node).__name__}; create() makes an entity without one")
        json: dict[str, Any] = {"node": key is None or node._key}
        if node._scene is not self._scene:
            json["scene"] = node._scene.name
        entity = self._insert(node._key if key is None else key, node, json, parent, name)
        pending = [entity] if recursive else []
        while pending:
            above = pending.pop()
            for child in above._node._children if above._node else ():
                pending.append(self.add(child, above, key=None if key is None else f"{key}/{child._key}"))
        return entity

    def create(self, key: str, parent: Entity | Override | None = None, *, name: str | None = None) -> Entity:
        """Makes an entity with nothing but a Transform. Keep its key the same, or overrides will lose it."""
        return self._insert(key, None, {}, parent, name)

    def nest(self, prefab: str | Prefab | Scene, key: str, parent: Entity | Override | None = None, *,
             name: str | None = None) -> Entity:
        """Places a prefab or a scene. The entity is that prefab's root."""
        return self._insert(key, None, {"prefab": plain(prefab)}, parent, name)

    def remove(self, entity: Entity) -> None:
        """Takes an entity out, with all below it."""
        if self._address_of(entity) == ".":
            raise Error("a prefab's root cannot be removed")
        for each in reversed(self._with_descendants([entity])):
            del self._siblings(each)[each._key]
            del self._entities[each._key], self._entities_json[each._key]
        self._changes += 1

    def to_json(self) -> str:
        """The text of a ``*.prefab.json`` file that gives the same entities. In keys, ``/`` becomes ``~1``."""
        return self._link.ask("prefab file", self._scene.name, {"meshes": self._manifest._meshes}, self._json(),
                              locate=lambda way: self._site_of(way[1:]))[1].decode() + "\n"

    def __getitem__(self, key: str | Node) -> Entity:
        """An entity by its key, by the node that gave it that, or by any path or name that finds that node."""
        entity = self.get(key)
        if entity is None:
            raise NotFound(f'the prefab has no entity "{plain(key)}"')
        return entity

    def get(self, key: str | Node) -> Entity | None:
        text = plain(key)
        if text == "." or text in self._entities:
            return self._entities.get(text, self._root)
        node = self._scene.get(key) if isinstance(key, str) else None
        return self._entities.get(node._key) if node else None

    def __contains__(self, key: str | Node) -> bool:
        return self.get(key) is not None

    def __iter__(self) -> Iterator[Entity]:
        return iter(list(self._entities.values()))

    def __len__(self) -> int:
        return len(self._entities)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Prefab {self.asset}>"

    def _spelling(self) -> str:
        return self.asset

    def _root_name(self) -> str:
        return self._name or self._scene.name.rpartition("/")[2].rpartition(".")[0]

    def _insert(self, key: str, node: Node | None, json: dict[str, Any], parent: Entity | Override | None,
                name: str | None) -> Entity:
        if type(key) is not str:
            raise TypeError(f"a key is a str, not a {type(key).__name__}")
        if key in self._entities:
            raise Error(f'the prefab has an entity "{key}" already; give this one another key')
        if parent is not None:
            json["parent"] = self._address_of(parent)
        entity = Entity(self, key, node, json, call_site())
        if name is not None:
            entity.name = name
        self._entities[key] = entity
        self._entities_json[key] = json
        if self._families is not None:
            self._siblings(entity)[key] = entity
        self._changes += 1
        return entity

    def _address_of(self, entity: Entity | Override | None) -> str:
        if entity is None or entity is self._root:
            return "."
        if not isinstance(entity, (Entity, Override)):
            raise TypeError(f"this needs an entity, not a {type(entity).__name__}")
        if entity._prefab is not self or (type(entity) is Entity and self._entities.get(entity._key) is not entity):
            raise Error(f"{entity} is not in this prefab")
        return entity._spelling()

    def _split(self, address: str) -> tuple[Entity, str]:
        """The entity that an address starts with, and the rest of it."""
        key = address
        while key and key not in self._entities:
            key = key.rpartition("/")[0]
        if key:
            return self._entities[key], address[len(key) + 1:]
        return self._root, "" if address == "." else address

    def _children(self, key: str) -> dict[str, Entity]:
        """Filled on first use, and from then on kept up to date."""
        if self._families is None:
            self._families = {}
            for entity in self._entities.values():
                self._siblings(entity)[entity._key] = entity
        return self._families.setdefault(key, {})

    def _siblings(self, entity: Entity) -> dict[str, Entity]:
        return self._children(self._split(entity._json.get("parent", "."))[0]._key)

    def _with_descendants(self, entities: Iterable[Entity]) -> list[Entity]:
        found: dict[str, Entity] = {}
        pending = list(entities)[::-1]
        while pending:
            entity = pending.pop()
            if entity._key not in found:
                found[entity._key] = entity
                pending += reversed(self._children(entity._key).values())
        return list(found.values())

    def _unset_tags(self, json: dict[str, Any]) -> list[str]:
        self._peeked_tags.append((json, []))
        return self._peeked_tags[-1][1]

    def _json(self) -> dict[str, Any]:
        # Merely looking at an instance's tags must not override those of its prefab.
        for json, tags in self._peeked_tags:
            if not tags and json.get("tags") is tags:
                del json["tags"]
        return self._root._json

    def _site_of(self, way: list[Any]) -> Site:
        if way[:1] == ["entities"] and len(way) > 1 and way[1] in self._entities:
            return self._entities[way[1]]._site_of(way[2:])
        return self._root._site_of(way)

    def _copy(self, entities: Iterable[Entity]) -> None:
        chosen: dict[Prefab, list[Entity]] = {}
        for entity in entities:
            if entity._prefab._scene.name != self._scene.name:
                raise Error(f"{entity} is in a prefab of {entity._prefab._scene.name}, and only this scene's can be "
                            "copied; add() takes a node of any scene")
            chosen.setdefault(entity._prefab, []).extend(entity.children if entity._key == "." else [entity])
        for source, tops in chosen.items():
            self._families = None
            source._json()
            taken = source._with_descendants(tops)
            keys = {entity._key for entity in taken}
            for entity in taken:
                copy = self._insert(entity._key, entity._node, plain(entity._json), None, None)
                copy._sites = dict(entity._sites)
                if source._split(copy._json.get("parent", "."))[0]._key not in keys:
                    copy._json.pop("parent", None)

    def _fill(self, document: dict[str, Any]) -> None:
        for key, json in document.pop("entities").items():
            node = open_scene(self._link, json["scene"]).find(json["node"]) if "scene" in json else None
            self._insert(key, node, _as_patches(json), None, None)
        self._root._json.update(_as_patches(document))
