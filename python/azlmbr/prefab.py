"""Entities as the text of a .prefab file."""
from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from ._session import session
from ._unsupported import Strict, refusing, warn
from .bus import _Bus
from .entity import _TRANSFORM, EntityId, _entity

InvalidTemplateId = 2**64 - 1

_CONTAINER = "ContainerEntity"


class Outcome(Strict):
    def __init__(self, value: str | None) -> None:
        self._value = value

    def IsSuccess(self) -> bool:
        return self._value is not None

    def GetValue(self) -> str | None:
        return self._value


def _aliases(numbers: Iterable[int]) -> dict[int, str]:
    """An alias becomes an entity's key, so it comes from the name and not from the order of creation."""
    aliases = {}
    twins = {_CONTAINER: 0, "": 0, ".": 0, "..": 0}
    for number in numbers:
        alias = name = str(session.entities[number - 1]["Name"]).replace("/", "_")
        while alias in twins:
            twins[name] += 1
            alias = f"{name}_{twins[name]}"
        twins[alias] = 0
        aliases[number] = alias
    return aliases


def _with_aliases(value: Any, aliases: dict[int, str]) -> Any:
    if isinstance(value, dict) and list(value) == ["id"] and isinstance(value["id"], int):
        return aliases.get(value["id"], "")
    if isinstance(value, dict):
        return {key: _with_aliases(item, aliases) for key, item in value.items()}
    return [_with_aliases(item, aliases) for item in value] if isinstance(value, list) else value


def _create(entity_ids: Iterable[EntityId], filename: str) -> int:
    entity_ids = list(dict.fromkeys(entity_ids))
    if not all(map(_entity, entity_ids)):
        warn("CreatePrefab needs entities from CreateEditorReadyEntity")
        return InvalidTemplateId
    aliases = _aliases(each._number for each in entity_ids)
    entities: dict[str, Any] = {alias: {"Id": alias, **_with_aliases(session.entities[number - 1], aliases)}
                                for number, alias in aliases.items()}
    for entity in entities.values():
        transform = entity["Components"][_TRANSFORM]
        transform["Parent Entity"] = transform.get("Parent Entity") or _CONTAINER
    container = {"Id": _CONTAINER, "Name": os.path.splitext(os.path.basename(filename))[0],
                 "Components": {_TRANSFORM: {"$type": _TRANSFORM, "Parent Entity": ""}}}
    session.templates.append(json.dumps({_CONTAINER: container, "Entities": entities}, indent=4))
    return len(session.templates)


def _save(template: int) -> Outcome:
    is_known = isinstance(template, int) and 0 < template <= len(session.templates)
    return Outcome(session.templates[template - 1] if is_known else None)


PrefabSystemScriptingBus = _Bus("azlmbr.prefab.PrefabSystemScriptingBus", CreatePrefab=_create)
PrefabLoaderScriptingBus = _Bus("azlmbr.prefab.PrefabLoaderScriptingBus", SaveTemplateToString=_save)

__getattr__ = refusing(__name__)
