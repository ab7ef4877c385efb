"""Cooked meshes, as the runtime gives them to a game."""
import json

from support import program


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
