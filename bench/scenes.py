"""The generated scenes: meshes with normals and UVs, laid out as exporters lay them out."""
from typing import Iterator, NamedTuple, Optional

import numpy
from numpy.typing import NDArray

from support.fbx import Fbx, doubles, ints, layer, layer_list, prop
from support.gltf import Gltf

NODES_PER_GROUP = 50


class Patch(NamedTuple):
    points: NDArray[numpy.float32]
    normals: NDArray[numpy.float32]
    uvs: NDArray[numpy.float32]
    quads: NDArray[numpy.int32]


class Placed(NamedTuple):
    name: str
    parent: Optional[int]
    position: list[float]
    patch: Patch


def patch(columns: int, rows: int, phase: float) -> Patch:
    """A wavy grid of quads, so that its numbers pack as poorly as real ones."""
    x, z = (axis.ravel() for axis in numpy.meshgrid(numpy.arange(columns + 1.0), numpy.arange(rows + 1.0)))
    angle = 0.37 * x + 0.23 * z + phase
    normals = numpy.stack([-0.37 * numpy.cos(angle), numpy.ones_like(x), -0.23 * numpy.cos(angle)], axis=1)
    normals /= numpy.linalg.norm(normals, axis=1, keepdims=True)
    first = (numpy.arange(rows)[:, None] * (columns + 1) + numpy.arange(columns)).ravel()
    return Patch(numpy.stack([x, numpy.sin(angle), z], axis=1).astype(numpy.float32), normals.astype(numpy.float32),
                 numpy.stack([x / columns, z / rows], axis=1).astype(numpy.float32),
                 (first[:, None] + [0, columns + 1, columns + 2, 1]).astype(numpy.int32))


def many_nodes() -> Iterator[Placed]:
    for index in range(20000):
        leader = index - index % NODES_PER_GROUP
        yield Placed(f"node{index}", None if index == leader else leader, [index * 0.01, 1.5, index % 7 * 0.3],
                     patch(3, 2, index))


def many_triangles() -> Iterator[Placed]:
    yield Placed("ground", None, [0.0, 0.0, 0.0], patch(1000, 1000, 0))


def props(count: int, prefix: str) -> Iterator[Placed]:
    """Every second node is the same prop."""
    same = patch(3, 2, 0.5)
    for index in range(count):
        leader = index - index % NODES_PER_GROUP
        position = [index // 50 % 40 * 60.0, 0, index // 2000 * 60.0] if index == leader else [
            index % 50 // 7 * 6.0 + 6, 0, index % 50 % 7 * 6.0]
        yield Placed(f"{prefix}{index}", None if index == leader else leader, position,
                     same if index % 2 else patch(3, 2, index))


def as_fbx(nodes: Iterator[Placed]) -> bytes:
    scene = Fbx()
    material = scene.material("paint")
    numbers: list[int] = []
    for name, parent, position, (points, normals, uvs, quads) in nodes:
        corners = quads.copy()
        corners[:, -1] ^= -1
        mesh = scene.mesh(name, layer("Normal", "Normals", doubles(normals[quads.ravel()].ravel().tolist())),
                          layer("UV", "UV", doubles(uvs.ravel().tolist()), indices=ints(quads.ravel().tolist())),
                          layer("Material", "Materials", ints([0]), "AllSame", indexed=True),
                          layer_list("Normal", "UV", "Material"),
                          points=points.ravel().tolist(), corners=corners.ravel().tolist())
        numbers.append(scene.model(name, prop("Lcl Rotation", "Lcl Rotation", 0.0, 30.0, 0.0), at=position,
                                   parent=0 if parent is None else numbers[parent], holds=[mesh, material]))
    return bytes(scene.binary())


def add_gltf_mesh(scene: Gltf, name: str, shape: Patch, material: int) -> int:
    points, normals, uvs, quads = shape
    bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
    attributes = {"POSITION": scene.accessor(points.tobytes(), **bounds),
                  "NORMAL": scene.accessor(normals.tobytes()), "TEXCOORD_0": scene.accessor(uvs.tobytes(), "VEC2")}
    indices = scene.accessor(quads[:, [0, 1, 2, 0, 2, 3]].ravel().tolist(), "SCALAR",
                             "H" if len(points) < 65535 else "I")
    return int(scene.mesh(name, {"attributes": attributes, "indices": indices, "material": material}))


def as_glb(nodes: Iterator[Placed]) -> bytes:
    scene = Gltf()
    material = scene.add("materials", name="paint")
    meshes: dict[bytes, int] = {}
    for name, parent, position, shape in nodes:
        key = shape.points.tobytes()
        if key not in meshes:
            meshes[key] = add_gltf_mesh(scene, name, shape, material)
        scene.node(name, parent, mesh=meshes[key], translation=position, rotation=[0, 0.258819, 0, 0.9659258])
    return bytes(scene.glb())
