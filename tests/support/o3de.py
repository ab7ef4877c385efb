"""Writes O3DE's prefabs and manifests, and works out where O3DE would put things."""
import hashlib
import math
import uuid

from support.maths import multiply

TRANSFORM = "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent"
MODEL_GROUP = "{07B356B7-3635-40B5-878A-FAC4EFD5AD86} MeshGroup"
PHYSICS_GROUP = "{5B03C8E6-8CEE-4DA0-A7FA-CD88689DD45B} MeshGroup"
SWAP = [-1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1]


def component(kind, **fields):
    return {"$type": kind, **{key.replace("_", " "): value for key, value in fields.items()}}


def configured(kind, **fields):
    return component(kind, Controller={"Configuration": {k.replace("_", " "): v for k, v in fields.items()}})


def entity(name, *components, parent="", **data):
    """Its transform has the key "T", and its other components "0", "1" and so on."""
    transform = {"$type": TRANSFORM, "Parent Entity": parent, **({"Transform Data": data} if data else {})}
    return {"Name": name, "Components": {"T": transform, **{str(i): each for i, each in enumerate(components)}}}


def prefab(*components, instances=None, **entities):
    return {"ContainerEntity": {"Id": "ContainerEntity", **entity("container", *components)},
            "Entities": {alias: {"Id": alias, **each} for alias, each in entities.items()},
            **({"Instances": instances} if instances else {})}


def instance(source, *patches):
    return {"Source": source, "Patches": list(patches)}


def patch(operation, path, *value):
    return {"op": operation, "path": path, **({"value": value[0]} if value else {})}


def guid(path):
    digest = bytearray(hashlib.sha1(path.lower().encode()).digest()[:16])
    digest[6], digest[8] = digest[6] & 0x5F | 0x50, digest[8] & 0xBF | 0x80
    return "{" + str(uuid.UUID(bytes=bytes(digest))).upper() + "}"


def asset(hint, source=None):
    return {"assetHint": hint, **({"assetId": {"guid": guid(source), "subId": 1}} if source else {})}


def model(hint, source=None):
    return configured("AZ::Render::EditorMeshComponent", ModelAsset=asset(hint, source))


def selection(selected=(), unselected=()):
    return {"selectedNodes": list(selected), "unselectedNodes": list(unselected)}


def group(name, selected=(), unselected=(), *rules):
    return {"$type": MODEL_GROUP, "name": name, "nodeSelectionList": selection(selected, unselected),
            "rules": {"rules": list(rules)}}


def local(data):
    """T Rx Ry Rz S, in O3DE's space."""
    x, y, z = data.get("Translate", (0, 0, 0))
    matrix = [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1]
    for axis, degrees in enumerate(data.get("Rotate", ())):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        turn = [float(i % 5 == 0) for i in range(16)]
        turn[5 * a] = turn[5 * b] = math.cos(math.radians(degrees))
        turn[4 * b + a] = math.sin(math.radians(degrees))
        turn[4 * a + b] = -turn[4 * b + a]
        matrix = multiply(matrix, turn)
    scale = data.get("UniformScale", 1)
    return multiply(matrix, [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1])


def world(*chain):
    """Of the last of these, each of which is a child of the one before, in Precast's space."""
    matrix = SWAP
    for data in chain:
        matrix = multiply(matrix, local(data))
    return multiply(matrix, SWAP)
