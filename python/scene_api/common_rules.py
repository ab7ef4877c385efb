"""What the groups of actors and motions share.

Precast takes skeletons and clips from the scene itself. So these classes only keep what a script sets, for the manifest
that it returns, and the summary of what had no mapping counts their groups.
"""
from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from azlmbr._unsupported import Strict, refusing
from azlmbr.math import Uuid, Uuid_CreateRandom

Rule = TypeVar("Rule")


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, _Data):
        return value.to_dict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if value is None or isinstance(value, (str, int, float)):
        return value
    return str(value) if isinstance(value, Uuid) else [_plain(item) for item in value]


class _Data(Strict):
    """A script may set any field."""

    def to_dict(self) -> dict[str, Any]:
        return {"$type": type(self).__name__, **_plain(vars(self))}


class _Group(_Data):
    def __init__(self) -> None:
        self.name = ""
        self.selectedRootBone = ""
        self.id = Uuid_CreateRandom().ToString()
        self.rules: list[Any] = []

    def add_rule(self, rule: Any) -> bool:
        """False if the group has that rule already."""
        is_new = rule not in self.rules
        self.rules += [rule] * is_new
        return is_new

    def create_rule(self, rule: Rule) -> Rule:
        self.add_rule(rule)
        return rule

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "rules": {"rules": _plain(self.rules)}}


class SceneNodeSelectionList(_Data):
    def __init__(self) -> None:
        self.selectedNodes: list[str] = []
        self.unselectedNodes: list[str] = []

    def select_targets(self, selected: Iterable[str], everything: Iterable[str]) -> None:
        self.selectedNodes = list(selected)
        chosen = set(self.selectedNodes)
        self.unselectedNodes = [each for each in everything if each not in chosen]


class CommentRule(_Data):
    def __init__(self) -> None:
        self.text = ""


class CoordinateSystemRule(_Data):
    def __init__(self) -> None:
        self.useAdvancedData = False


__getattr__ = refusing(__name__)
