"""Gives each thing a `precast.id` that is its own.

Blender copies custom properties with what it duplicates or appends. Among those that share a stamp, it stays with
the one that had it at the last look, which is known by its address in memory or else by its name. The names are saved
with the file, so a copy that was made without the add-on is told from its original too.
"""
import json
import os
from typing import Any, Iterator

import bpy

from .controls import DEFINE
from .project import EXPORT

STAMP = "precast.id"
LEDGER = ".precast stamps"
KINDS = ("objects", "meshes", "materials", "actions", "collections")

# By stamp: the address of its block, and its name.
owners: dict[str, tuple[int, str]] = {}
last_counts: list[int] = []


def is_writable(block: Any) -> bool:
    return not block.library and not block.override_library


def bones_of(armature: Any) -> Any:
    return armature.edit_bones if armature.is_editmode else armature.bones


def things() -> Iterator[tuple[Any, int]]:
    for kind in KINDS:
        for block in filter(is_writable, getattr(bpy.data, kind)):
            yield block, block.as_pointer()
    for armature in filter(is_writable, bpy.data.armatures):
        for bone in bones_of(armature):
            yield bone, armature.as_pointer()


def counts() -> list[int]:
    return [*(len(getattr(bpy.data, kind)) for kind in KINDS), *(len(bones_of(each)) for each in bpy.data.armatures)]


def full_name(thing: Any) -> str:
    return str(thing.name) if isinstance(thing, bpy.types.ID) else f"{thing.id_data.name}/{thing.name}"


def give_new(thing: Any, address: int) -> None:
    stamp = os.urandom(8).hex()
    # A copy of a prefab is another prefab.
    if isinstance(thing, bpy.types.Collection) and STAMP in thing and DEFINE in thing:
        thing[DEFINE] = thing.name
    thing[STAMP] = stamp
    owners[stamp] = address, full_name(thing)


def stamp_all() -> None:
    bearers: dict[str, list[tuple[Any, int]]] = {}
    for thing, address in things():
        bearers.setdefault(str(thing.get(STAMP, "")).strip(), []).append((thing, address))
    for thing, address in bearers.pop("", ()):
        give_new(thing, address)
    for stamp, sharers in bearers.items():
        known_address, known_name = owners.get(stamp, (0, ""))
        # Failing both, Blender's copy has the longer name.
        sharers.sort(key=lambda each: (each[1] != known_address, full_name(each[0]) != known_name,
                                       len(full_name(each[0])), full_name(each[0])))
        owners[stamp] = sharers[0][1], full_name(sharers[0][0])
        for thing, address in sharers[1:]:
            give_new(thing, address)
    last_counts[:] = counts()


def stamp_if_new() -> None:
    if counts() != last_counts:
        stamp_all()


def name_prefabs(export: str) -> None:
    """A prefab keeps the name that it first had. A file that links it learns from `export` where it is."""
    instanced = {thing.instance_collection for thing in bpy.data.objects if thing.instance_type == "COLLECTION"}
    for collection in filter(is_writable, bpy.data.collections):
        if (collection in instanced or collection.asset_data) and not collection.get(DEFINE):
            collection[DEFINE] = collection.name
        if collection.get(DEFINE) and export:
            collection[EXPORT] = export
        else:
            collection.pop(EXPORT, None)


def find_ledger() -> Any:
    return bpy.data.texts.get((LEDGER, None))


def save_names() -> None:
    ledger = find_ledger() or bpy.data.texts.new(LEDGER)
    ledger.use_fake_user = True
    ledger["names"] = json.dumps({thing[STAMP]: full_name(thing) for thing, _ in things()
                                  if isinstance(thing.get(STAMP), str)})


def load_names() -> None:
    owners.clear()
    last_counts.clear()
    try:
        owners.update({stamp: (0, name) for stamp, name in json.loads((find_ledger() or {})["names"]).items()})
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
