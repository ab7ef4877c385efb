"""Gives each thing a `precast.id` that is its own.

Blender copies custom properties with what it duplicates or appends. Among those that share a stamp, it stays with
the one that had it at the last look, which is known by its address in memory or else by its name. The names are saved
with the file, so a copy that was made without the add-on is told from its original too.
"""
import itertools
import json
import os
from typing import Any, Iterator, Optional

import bpy

from .controls import DEFINE
from .project import EXPORT

STAMP = "precast.id"
PATH = f'["{STAMP}"]'
LEDGER = ".precast stamps"
KINDS = ("objects", "meshes", "materials", "actions", "collections")

# By stamp: the address of its block, and its name.
owners: dict[str, tuple[int, str]] = {}
last_counts: list[int] = []
# By kind and name: the stamps that were given. Blender takes its undo step before a new thing is stamped.
given: dict[tuple[str, str], list[str]] = {}


def is_writable(block: Any) -> bool:
    """An override takes new custom properties, but has lost them when the file is opened again."""
    return not block.library and not block.override_library


def can_be_stamped(block: Any) -> bool:
    """An override keeps a stamp of its own if its library allows that."""
    if block.library or not block.override_library:
        return not block.library
    return STAMP in block and bool(block.is_property_overridable_library(PATH))


def bones_of(armature: Any) -> Any:
    return armature.edit_bones if armature.is_editmode else armature.bones


def things() -> Iterator[tuple[Any, int]]:
    for kind in KINDS:
        for block in filter(can_be_stamped, getattr(bpy.data, kind)):
            yield block, block.as_pointer()
    for armature in filter(is_writable, bpy.data.armatures):
        for bone in bones_of(armature):
            yield bone, armature.as_pointer()


def counts() -> list[int]:
    return [*(len(getattr(bpy.data, kind)) for kind in KINDS), *(len(bones_of(each)) for each in bpy.data.armatures)]


def full_name(thing: Any) -> str:
    return str(thing.name) if isinstance(thing, bpy.types.ID) else f"{thing.id_data.name}/{thing.name}"


def give_new(thing: Any, address: int, taken: Optional[set[str]]) -> str:
    """After an undo, `taken` has the stamps in use, and the thing gets back the one that it had."""
    kind, name = type(thing).__name__.removeprefix("Edit"), full_name(thing)
    earlier = given.setdefault((kind, name), [])
    free = [] if taken is None else [stamp for stamp in reversed(earlier) if stamp not in taken]
    stamp = min(free, key=lambda each: owners[each][0] != address) if free else os.urandom(8).hex()
    if not free:
        earlier.append(stamp)
    # A copy of a prefab is another prefab.
    if kind == "Collection" and STAMP in thing and DEFINE in thing:
        thing[DEFINE] = thing.name
        thing.pop(EXPORT, None)
    thing[STAMP] = stamp
    owners[stamp] = address, name
    return stamp


def rank_by_name(thing: Any, known_name: str) -> tuple[bool, int, str]:
    """Blender's copy has the longer name. A mirrored bone has not, but in edit mode it comes after its original."""
    name = full_name(thing)
    return (False, 0, "") if isinstance(thing, bpy.types.EditBone) else (name != known_name, len(name), name)


def stamp_all(is_after_undo: bool = False) -> list[str]:
    """Returns the stamps in use."""
    bearers: dict[str, list[tuple[Any, int]]] = {}
    for thing, address in things():
        bearers.setdefault(str(thing.get(STAMP, "")).strip(), []).append((thing, address))
    taken = set(bearers) if is_after_undo else None
    new = [give_new(thing, address, taken) for thing, address in bearers.pop("", ())]
    for stamp, sharers in bearers.items():
        known_address, known_name = owners.get(stamp, (0, ""))
        if len(sharers) > 1:
            sharers.sort(key=lambda each: (each[1] != known_address, *rank_by_name(each[0], known_name)))
        owners[stamp] = sharers[0][1], full_name(sharers[0][0])
        for thing, address in sharers[1:]:
            new.append(give_new(thing, address, taken))
    last_counts[:] = counts()
    return [*bearers, *new]


def allow_overrides() -> None:
    """So that the overrides of one object, in a file that links this one, need not share its stamp."""
    for thing in filter(is_writable, bpy.data.objects):
        if STAMP in thing and not thing.is_property_overridable_library(PATH):
            thing.property_overridable_library_set(PATH, True)


def stamp_if_new() -> None:
    if counts() != last_counts:
        stamp_all()


def unused_name(wanted: str, names: set[str]) -> str:
    candidates = itertools.chain([wanted], (f"{wanted}_{number}" for number in itertools.count(2)))
    return next(name for name in candidates if name not in names)


def name_prefabs(export: str) -> None:
    """A prefab keeps the name that it first had. A file that links it learns from `export` where it is."""
    instanced = {thing.instance_collection for thing in bpy.data.objects if thing.instance_type == "COLLECTION"}
    names: set[str] = set()
    # Of two that want one name, it stays with the one that this file has exported under it.
    for collection in sorted(filter(is_writable, bpy.data.collections),
                             key=lambda each: (each.get(EXPORT) != export, EXPORT not in each, DEFINE not in each)):
        if collection in instanced or collection.asset_data or collection.get(DEFINE):
            collection[DEFINE] = unused_name(str(collection.get(DEFINE) or collection.name), names)
            names.add(collection[DEFINE])
        if collection.get(DEFINE) and export:
            collection[EXPORT] = export
        else:
            collection.pop(EXPORT, None)


def find_ledger() -> Any:
    return bpy.data.texts.get((LEDGER, None))


def save_names(stamps: list[str]) -> None:
    ledger = find_ledger() or bpy.data.texts.new(LEDGER)
    ledger.use_fake_user = True
    ledger["names"] = json.dumps({stamp: owners[stamp][1] for stamp in stamps})


def load_names() -> None:
    owners.clear()
    given.clear()
    last_counts.clear()
    try:
        owners.update({stamp: (0, name) for stamp, name in json.loads((find_ledger() or {})["names"]).items()})
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
