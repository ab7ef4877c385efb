"""Cooked meshes, as the runtime gives them to a game."""
import json
import math

from support import program
from support.gltf import Gltf


def rows(numbers, width=3):
    return [numbers[i:i + width] for i in range(0, len(numbers), width)]


def read_meshes(project, assets, platform="host"):
    """Meshes or shapes. Each stream, such as "uv" or "uv1", is a list of vectors, and the indices are triangles."""
    lines = program.output_of(program.built("unit/read_mesh"), project.root / "cooked/v1" / platform, *assets)
    meshes = [json.loads(line) for line in lines.splitlines()]
    for mesh in meshes:
        mesh.update({name: rows(mesh[name]) for name in ("indices", "points") if name in mesh})
    return meshes


def read_mesh(project, asset, platform="host"):
    return read_meshes(project, [asset], platform)[0]


def cross(a, b):
    return [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]


def faces_along_its_normals(mesh):
    for triangle in mesh["indices"]:
        a, b, c = (mesh["position"][index] for index in triangle)
        front = cross([q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)])
        if sum(p * q for p, q in zip(front, mesh["normal"][triangle[0]])) <= 0:
            return False
    return True


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def grid(side, place, flip=False):
    """Points, UVs and triangles of a sheet. `place` takes a UV to a point."""
    uvs = [(x / side, y / side) for y in range(side + 1) for x in range(side + 1)]
    firsts = [y * (side + 1) + x for y in range(side) for x in range(side)]
    steps = [0, 1, side + 2, 0, side + 2, side + 1] if flip else [0, side + 2, 1, 0, side + 1, side + 2]
    return [place(u, v) for u, v in uvs], uvs, [first + step for first in firsts for step in steps]


def hill(u, v):
    return (4 * u, 0.5 * math.sin(3 * u) * math.sin(3 * v), 4 * v)


def flat(vectors):
    return [number for vector in vectors for number in vector]


def primitive(scene, points, indices=None, attributes=None, **more):
    """`attributes` are lists of vectors, by glTF's names."""
    accessors = {name: scene.accessor(flat(values), f"VEC{len(values[0])}", "H" if name.startswith("JOINTS") else "f")
                 for name, values in (attributes or {}).items()}
    if indices is not None:
        more["indices"] = scene.accessor(indices, "SCALAR", "I")
    return scene.primitive(flat(points), accessors, **more)


def one_mesh(points, indices=None, attributes=None, **extras):
    """A GLB whose node "n" has the mesh "m"."""
    scene = Gltf()
    scene.node("n", mesh=scene.mesh("m", primitive(scene, points, indices, attributes)), extras=extras)
    return scene.glb()


def cuboid(low, high):
    points = [[(low, high)[corner >> axis & 1][axis] for axis in range(3)] for corner in range(8)]
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return points, [quad[i] for quad in quads for i in (0, 1, 2, 0, 2, 3)]


def cook(project, content, part="mesh/m", name="a.glb", platform="host"):
    """The part, and the build's warnings."""
    project.write(f"assets/{name}", content)
    warnings = project.build(f"{name}#{part}", "--platform", platform).warnings
    return read_mesh(project, f"{name}#{part}", platform), [each["message"] for each in warnings]


def corners(mesh, *streams):
    """For each triangle, each corner's values of these streams, in a row."""
    return [[tuple(flat(mesh[name][index] for name in streams)) for index in triangle] for triangle in mesh["indices"]]
