"""The helpers that O3DE's scene-builder scripts use to walk a scene and to write its manifest."""
from azlmbr._unsupported import refuse_other_modules, refusing

from . import actor_group, common_rules, motion_group, physics_data, scene_data

__all__ = ["actor_group", "common_rules", "motion_group", "physics_data", "scene_data"]
__getattr__ = refusing(__name__)
refuse_other_modules(__name__)
