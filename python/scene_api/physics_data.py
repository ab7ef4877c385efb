"""An actor's colliders and ragdoll. ``common_rules`` says what becomes of them."""
from __future__ import annotations

from typing import Any

from azlmbr._unsupported import refusing

from .common_rules import _Data


class ColliderConfiguration(_Data):
    pass


class BoxShapeConfiguration(_Data):
    pass


class CapsuleShapeConfiguration(_Data):
    pass


class SphereShapeConfiguration(_Data):
    pass


class JointConfiguration(_Data):
    pass


class CharacterColliderConfiguration(_Data):
    def __init__(self) -> None:
        self.nodes: list[dict[str, Any]] = []

    def add_character_collider_node_configuration_node(self, name: str, collider: _Data, shape: _Data) -> None:
        self.nodes.append({"name": name, "shapes": [[collider, shape]]})


class RagdollNodeConfiguration(_Data):
    def __init__(self) -> None:
        self.JointConfig = JointConfiguration()


class RagdollConfiguration(_Data):
    def __init__(self) -> None:
        self.nodes: list[_Data] = []
        self.colliders = CharacterColliderConfiguration()

    def add_ragdoll_node_configuration(self, node: _Data) -> None:
        self.nodes.append(node)


__getattr__ = refusing(__name__)
