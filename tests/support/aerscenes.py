"""Writes .aerscene files as the exporter does: every component on every object, with "exist"."""
import math

import pytest


def xyz(x=0.0, y=0.0, z=0.0):
    return {"x": x, "y": y, "z": z}


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return {**xyz(), axis: math.sin(half), "w": math.cos(half)}


def body(exist=True, **more):
    free = xyz(False, False, False)
    return {"exist": exist, "useGravity": True, "isKinematic": False, "isStatic": False, "mass": 1.0,
            "linearDamping": 0.0, "angularDamping": 0.05, "rotationLock": free, "positionLock": free,
            "boxCollider": {"exist": False, "isTrigger": False, "offset": xyz(), "size": xyz()},
            "physicsMaterial": {"exist": False, "bounciness": 0.0}, **more}


def thing(number, parent=-1, position=(0, 0, 0), rotation=None, scale=(1, 1, 1), **more):
    transform = {"exist": True, "position": xyz(*position), "rotation": rotation or turn("y", 0), "scale": xyz(*scale)}
    return {"name": f"o{number}", "tag": "Untagged", "layer": "Default", "instanceId": number, "parent": parent,
            "chunkId": 0, "isActive": True, "transform": transform, "rigidbody": body(False),
            "modelRenderer": {"exist": False, "meshName": ""}, "shipControl": {"exist": False, "drag": 0.0}, **more}


def scene(*objects, **more):
    return {"name": "Track", "tags": ["Untagged", "Ship"], "layers": ["Default", "Ground"], "objects": list(objects),
            **more}


def existing(value):
    """Without the components that do not exist, and with numbers that compare as floats do."""
    if isinstance(value, dict):
        return {key: existing(each) for key, each in value.items()
                if not (isinstance(each, dict) and each.get("exist") is False)}
    if isinstance(value, (list, tuple)):
        return [existing(each) for each in value]
    return pytest.approx(value, rel=1e-5, abs=1e-5) if isinstance(value, float) else value
