"""What O3DE's scene-builder scripts import, over the ``precast`` package. docs/o3de.md lists what is supported."""
from . import bus, entity, math, object, paths, prefab, scene
from ._unsupported import refuse_other_modules, refusing

__all__ = ["bus", "entity", "math", "object", "paths", "prefab", "scene"]
__getattr__ = refusing(__name__)
refuse_other_modules(__name__)
