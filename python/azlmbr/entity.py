"""Entities for a prefab that a script puts together. Each is kept as a .prefab file would have it."""
from __future__ import annotations

import fnmatch
import json
from typing import Any

from precast._link import current

from ._session import session
from ._unsupported import NotSupported, Strict, refusing, report, warn
from .bus import _Bus

# O3DE does not define it either, and there an undefined name reads as None.
InvalidEntityId = None

_TRANSFORM = "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent"


class EntityId(Strict):
    def __init__(self, number: int = 0) -> None:
        self._number = number

    def IsValid(self) -> bool:
        return self._number > 0

    def ToString(self) -> str:
        return f"[{self._number}]"

    def to_json(self) -> dict[str, int]:
        return {"id": self._number}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EntityId) and self._number == other._number

    def __hash__(self) -> int:
        return self._number


class BehaviorComponentId(Strict):
    def __init__(self, key: str = "") -> None:
        self._key = key

    def IsValid(self) -> bool:
        return bool(self._key)


def _entity(entity: Any) -> dict[str, Any] | None:
    is_known = isinstance(entity, EntityId) and 0 < entity._number <= len(session.entities)
    return session.entities[entity._number - 1] if is_known else None


def _describe(type_name: str) -> tuple[str, dict[str, Any] | None]:
    """The one spelling of a type, and its defaults if they are known."""
    assert current.link
    spelling, defaults = current.link.ask("o3de type", {"$type": type_name})[0]
    return spelling, defaults


def _create(name: str) -> EntityId:
    session.entities.append({"Name": name, "Components": {}})
    entity = EntityId(len(session.entities))
    _get_or_add(entity, _TRANSFORM)
    return entity


def _get_or_add(entity_id: EntityId, type_name: str) -> BehaviorComponentId:
    entity = _entity(entity_id)
    if entity is None:
        warn(f"{type_name} cannot be added, since there is no such entity")
        return BehaviorComponentId()
    spelling = _describe(type_name)[0]
    entity["Components"].setdefault(spelling, {"$type": spelling})
    return BehaviorComponentId(spelling)


def _merge(target: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


def _update(entity_id: EntityId, component_id: BehaviorComponentId, text: str) -> bool:
    component = (_entity(entity_id) or {"Components": {}})["Components"].get(getattr(component_id, "_key", None))
    try:
        changes = json.loads(text)
    except ValueError:
        changes = None
    if component is None or not isinstance(changes, dict):
        warn("UpdateComponentForEntity needs " + ("a JSON object" if component else "a component of that entity"))
        return False
    _merge(component, changes)
    return True


def _default_json(type_name: str) -> str:
    defaults = _describe(type_name)[1]
    if defaults is None:
        raise NotSupported(report(f"GetComponentDefaultJson for {type_name}"))
    return json.dumps(defaults, indent=4)


def _find_matching(pattern: str) -> list[str]:
    assert current.link
    return [name for name in current.link.ask("o3de types")[0] if fnmatch.fnmatchcase(name.lower(), pattern.lower())]


EntityUtilityBus = _Bus("azlmbr.entity.EntityUtilityBus", CreateEditorReadyEntity=_create,
                        GetOrAddComponentByTypeName=_get_or_add, UpdateComponentForEntity=_update,
                        GetComponentDefaultJson=_default_json, FindMatchingComponents=_find_matching)

__getattr__ = refusing(__name__)
