"""An actor's group and its rules. ``common_rules`` says what becomes of them."""
from __future__ import annotations

from azlmbr._unsupported import refusing

from .common_rules import CommentRule, CoordinateSystemRule, SceneNodeSelectionList, _Data, _Group

__all__ = ["ActorGroup", "ActorPhysicsSetupRule", "ActorScaleRule", "CommentRule", "CoordinateSystemRule", "LodRule",
           "MorphTargetRule", "SceneNodeSelectionList", "SkeletonOptimizationRule", "SkinRule"]


class ActorGroup(_Group):
    pass


class ActorScaleRule(_Data):
    def __init__(self) -> None:
        self.scaleFactor = 1.0


class SkinRule(_Data):
    def __init__(self) -> None:
        self.maxWeightsPerVertex = 4
        self.weightThreshold = 0.001


class MorphTargetRule(_Data):
    def __init__(self) -> None:
        self.targets = SceneNodeSelectionList()


class SkeletonOptimizationRule(_Data):
    def __init__(self) -> None:
        self.criticalBonesList = SceneNodeSelectionList()


class LodRule(_Data):
    def __init__(self) -> None:
        self.nodeSelectionList: list[SceneNodeSelectionList] = []

    def add_lod_level(self, level: int) -> SceneNodeSelectionList:
        self.nodeSelectionList += [SceneNodeSelectionList() for _ in range(len(self.nodeSelectionList), level + 1)]
        return self.nodeSelectionList[level]


class ActorPhysicsSetupRule(_Data):
    def set_hit_detection_config(self, config: _Data) -> None:
        self.hitDetectionConfig = config

    def set_ragdoll_config(self, config: _Data) -> None:
        self.ragdollConfig = config

    def set_cloth_config(self, config: _Data) -> None:
        self.clothConfig = config

    def set_simulated_object_collider_config(self, config: _Data) -> None:
        self.simulatedObjectColliderConfig = config


__getattr__ = refusing(__name__)
