"""Runs inside Blender, for _blender_export.py: collections become prefabs, and pointers become paths.

Some of that is done to the open file before the export, and the rest to the glTF document after it.
"""
import importlib
import json
import os
from typing import Any, Iterator, Optional

bpy: Any = importlib.import_module("bpy")

STAMP, PREFAB, DEFINE, EXPORT = "precast.id", "precast.prefab", "precast.define", "precast.export"
EXCLUDE = "precast.exclude"
# These do not outlive the export.
TOKEN, POINTER, OFFSET = "precast.token", "precast.pointer", "precast.offset"
CARRIERS, STRAYS = "precast.carriers", "precast.strays"


def instanced_by(thing: Any) -> Any:
    return thing.instance_collection if thing.instance_type == "COLLECTION" else None


def mark_outsiders(collection: Any, holder: Any, children: dict[Any, list[Any]]) -> list[Any]:
    """Blender shows a collection's own objects, but the exporter goes by parents: it drops an object whose parent is
    elsewhere, and takes every child, even a deleted one that something points to. So `holder` lists those strays, and
    the parents that it returns, which are to be exported only to carry their children."""
    members = set(collection.all_objects)
    carriers = set()
    for thing in members:
        while (thing := thing.parent) and thing not in members and thing not in carriers:
            carriers.add(thing)
    family = members | carriers
    strays = {child for thing in family for child in children.get(thing, ()) if child not in family}
    for key, outsiders in ((CARRIERS, carriers), (STRAYS, strays)):
        for thing in outsiders:
            thing[TOKEN] = thing.name_full
            if instanced_by(thing):
                thing.instance_type = "NONE"
        if outsiders:
            holder[key] = json.dumps([thing.name_full for thing in outsiders])
    return sorted(carriers, key=repr)


def with_carriers(collection: Any, carriers: list[Any]) -> Any:
    if not carriers:
        return collection
    whole = bpy.data.collections.new(collection.name)
    whole.children.link(collection)
    for thing in carriers:
        whole.objects.link(thing)
    return whole


class Definitions:
    """The collections that this file's export has as prefabs of its own, each as an empty that instances it."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.names: dict[Any, str] = {}
        self.queue: list[Any] = []

    def prefab_of(self, collection: Any) -> str:
        if collection.get(PREFAB):
            return str(collection[PREFAB])
        if collection.library and collection.get(DEFINE) and collection.get(EXPORT):
            scene = bpy.path.abspath(collection[EXPORT].replace("\\", "/"), library=collection.library)
            way = os.path.relpath(os.path.realpath(scene), os.path.realpath(self.folder))
            return f"./{way}#prefab/{collection[DEFINE]}"
        if collection not in self.names:
            name = str(collection.get(DEFINE) or collection.name)
            if name in self.names.values() and collection.library:
                name += f" in {bpy.path.display_name_from_filepath(collection.library.filepath)}"
            while name in self.names.values():
                name += "_"
            self.names[collection] = name
            self.queue.append(collection)
        return f"#prefab/{self.names[collection]}"

    def refer(self, things: Any) -> None:
        for thing in list(things):
            collection = instanced_by(thing)
            if collection:
                thing[PREFAB] = thing.get(PREFAB) or self.prefab_of(collection)
                thing.instance_type = "NONE"

    def define_all(self) -> None:
        for collection in self.queue:
            self.refer(collection.all_objects)
        children: dict[Any, list[Any]] = {}
        for thing in bpy.data.objects:
            children.setdefault(thing.parent, []).append(thing)
        scene = bpy.context.scene
        for thing in mark_outsiders(scene.collection, scene, children):
            scene.collection.objects.link(thing)
        for collection, name in self.names.items():
            root = bpy.data.objects.new(f"{collection.name}.prefab", None)
            for key, value in collection.items():
                if key != EXPORT:
                    root[key] = value
            root[DEFINE] = name
            x, y, z = collection.instance_offset
            root[OFFSET] = [x, z, -y]
            # Only some versions of the exporter apply it.
            collection.instance_offset = (0, 0, 0)
            root.instance_type = "COLLECTION"
            root.instance_collection = with_carriers(collection, mark_outsiders(collection, root, children))
            scene.collection.objects.link(root)


def replace_linked(layer: Any) -> None:
    """A collection from another file that lies in the scene becomes an instance of it."""
    for child in [each.collection for each in layer.children]:
        if child.library:
            instance = bpy.data.objects.new(child.name, None)
            instance.instance_type, instance.instance_collection = "COLLECTION", child
            instance.location = child.instance_offset
            if child.get(STAMP):
                instance[STAMP] = f"instance of {child[STAMP]}"
            layer.collection.children.unlink(child)
            layer.collection.objects.link(instance)
    for child in layer.children:
        if not child.collection.override_library:
            replace_linked(child)


def switched_off(layer: Any) -> Iterator[tuple[Any, Any]]:
    for child in layer.children:
        if child.exclude:
            yield layer.collection, child.collection
        yield from switched_off(child)


def nest_collections(folder: str) -> None:
    """`folder` is where the export will lie."""
    scene = bpy.context.scene
    definitions = Definitions(folder)
    replace_linked(bpy.context.view_layer.layer_collection)
    bpy.context.view_layer.update()
    excluded = list(switched_off(bpy.context.view_layer.layer_collection))
    for collection in bpy.data.collections:
        if collection.get(DEFINE) and not collection.library:
            definitions.prefab_of(collection)
    sources = {instanced_by(thing) for thing in bpy.data.objects} | set(definitions.names)
    # Artists keep what they instance in a collection that is switched off, and do not mean it to be in the level too.
    for parent, collection in excluded:
        if collection in sources and collection.name in parent.children:
            parent.children.unlink(collection)
    definitions.refer(scene.objects)
    definitions.define_all()
    for key in [key for key in scene.keys() if key.startswith(EXPORT)]:
        del scene[key]
    bpy.context.view_layer.update()


def mark_linked_stamps() -> None:
    """What is linked cannot get a new stamp, and may share one with a copy that was appended."""
    for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.actions):
        for block in blocks if bpy.data.libraries else ():
            if block.library and block.get(STAMP):
                block[STAMP] = f"linked {block[STAMP]}"


def with_markers(value: Any, targets: list[Any]) -> Any:
    """A copy in plain Python. `targets` gets the objects that it points to."""
    if isinstance(value, bpy.types.Object):
        targets.append(value)
        return {POINTER: value.name_full}
    if hasattr(value, "to_dict"):
        return {key: with_markers(part, targets) for key, part in value.items()}
    is_list = hasattr(value, "to_list") or isinstance(value, list)
    return [with_markers(part, targets) for part in value] if is_list else value


def mark_pointers(holders: list[Any]) -> None:
    targets: list[Any] = []
    for holder in holders:
        for key in list(holder.keys()):
            count = len(targets)
            marked = with_markers(holder[key], targets)
            if len(targets) > count:
                del holder[key]
                holder[key] = marked
    for target in targets:
        target[TOKEN] = target.name_full


def path_step(name: str, seen: dict[str, int]) -> str:
    seen[name] = seen.get(name, 0) + 1
    return name.replace("~", "~0").replace("/", "~1") + (f"~~{seen[name]}" if seen[name] > 1 else "")


def walk(nodes: list[Any], tops: list[int]) -> Iterator[tuple[Any, str, Optional[int]]]:
    """Each node, with its path and the node that defines its prefab."""
    lists: list[tuple[list[int], str, Optional[int]]] = [(tops, "", None)]
    for indices, above, outer in lists:
        seen: dict[str, int] = {}
        for index in indices:
            node = nodes[index]
            path = above + path_step(node.get("name", ""), seen)
            definer = index if OFFSET in node.get("extras", ()) else outer
            yield node, path, definer
            lists.append((node.get("children", []), f"{path}/", definer))


def with_paths(value: Any, paths: dict[Any, str], definer: Optional[int]) -> Any:
    if isinstance(value, list):
        return [with_paths(part, paths, definer) for part in value]
    if not isinstance(value, dict):
        return value
    if POINTER in value:
        return paths.get((definer, value[POINTER])) or paths.get((None, value[POINTER])) or value[POINTER]
    return {key: with_paths(part, paths, definer) for key, part in value.items()}


def take_roles(extras: Any, definer: Optional[int]) -> dict[tuple[Optional[int], str], str]:
    return {(definer, name): role for role in (CARRIERS, STRAYS) for name in json.loads(extras.pop(role, "[]"))}


def hollow_out_outsiders(scene: Any, placed: list[tuple[Any, str, Optional[int]]]) -> None:
    roles = take_roles(scene.get("extras", {}), None)
    for node, _, definer in placed:
        extras = node["extras"]
        roles.update(take_roles(extras, definer))
        found = roles.get((definer, extras.get(TOKEN)))
        if found == STRAYS:
            node["extras"] = {EXCLUDE: 1}
        elif found:
            node["extras"] = {STAMP: extras[STAMP]} if STAMP in extras else {}
            for key in ("mesh", "skin", "weights", "camera", "extensions"):
                node.pop(key, None)


def finish_document(document: dict[str, Any]) -> None:
    nodes = document.get("nodes", [])
    scene = document["scenes"][document.get("scene", 0)]
    placed = [each for each in walk(nodes, scene.get("nodes", [])) if "extras" in each[0]]
    hollow_out_outsiders(scene, placed)
    paths = {(definer, node["extras"].pop(TOKEN)): path for node, path, definer in placed if TOKEN in node["extras"]}
    for node, _, definer in placed:
        extras = node["extras"] = with_paths(node["extras"], paths, definer)
        root = nodes[definer]["extras"] if definer is not None else extras
        # One object can be in the level and in several prefabs, and each is a thing of its own.
        if root is not extras and extras.get(STAMP):
            extras[STAMP] = f"{extras[STAMP]} in {root.get(STAMP) or root[DEFINE]}"
    for node, _, _ in placed:
        offset = node["extras"].pop(OFFSET, None)
        for child in (nodes[index] for index in node.get("children", ()) if offset and any(offset)):
            child["translation"] = [a - b for a, b in zip(child.get("translation", (0, 0, 0)), offset)]
    if "extras" in scene:
        scene["extras"] = with_paths(scene["extras"], paths, None)
