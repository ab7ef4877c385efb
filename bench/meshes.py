"""Cooking two million triangles, against gltfpack."""
import json
import pathlib
import shutil
import struct
import subprocess
from typing import Iterator

import numpy

import scenes
from timing import Command, forget_builds, least_costs
from verdicts import at_least, at_most


def shuffled() -> Iterator[scenes.Placed]:
    """The same ground, with its faces in no order."""
    for node in scenes.many_triangles():
        yield node._replace(patch=node.patch._replace(quads=numpy.random.default_rng(1).permutation(node.patch.quads)))


def in_pieces() -> Iterator[scenes.Placed]:
    for index in range(400):
        yield scenes.Placed(f"tile{index}", None, [index * 50.0, 0.0, 0.0], scenes.patch(50, 50, index))


def glb_index_buffers(path: pathlib.Path) -> Iterator[bytes]:
    """Each as 32-bit indices."""
    data = path.read_bytes()
    size, = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20:20 + size])
    for primitive in (each for mesh in document["meshes"] for each in mesh["primitives"]):
        accessor = document["accessors"][primitive["indices"]]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + size + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = "<u2" if accessor["componentType"] == 5123 else "<u4"
        yield numpy.frombuffer(data, kind, accessor["count"], start).astype("<u4").tobytes()


def miss_ratios(build: pathlib.Path, project: pathlib.Path, names: list[str]) -> tuple[float, float]:
    """Ours and the peer's."""
    tool = build / "bench/cache_misses"
    ours = subprocess.check_output([tool, project / "cooked/v1/host", *(f"scene.glb#mesh/{each}" for each in names)])
    theirs = subprocess.check_output([tool], input=b"".join(
        struct.pack("<I", len(each) // 4) + each for each in glb_index_buffers(project / "packed.glb")))
    return float(ours), float(theirs)


def compare_cooking(build: pathlib.Path, title: str, nodes: list[scenes.Placed]) -> bool:
    project = build / "bench/files/meshes"
    shutil.rmtree(project, ignore_errors=True)
    (project / "assets").mkdir(parents=True)
    source = project / "assets/scene.glb"
    source.write_bytes(scenes.as_glb(iter(nodes)))

    def forget() -> None:
        forget_builds(project)
        (project / "packed.glb").unlink(missing_ok=True)

    commands: list[Command] = [[build / "bin/precast", "-C", project, "build"],
                               ["gltfpack", "-noq", "-i", source, "-o", project / "packed.glb"]]
    ours, theirs = least_costs(build, commands, forget, by_clock=True)
    our_misses, their_misses = miss_ratios(build, project, [node.name for node in nodes])
    print(f"Cooking 2 million triangles, {title}: Precast {ours}, {our_misses:.4f} cache misses a triangle; "
          f"gltfpack {theirs}, {their_misses:.4f}")
    return all([at_least(f"Cooking {title}: faster than gltfpack", theirs.seconds / ours.seconds, 1),
                at_most(f"Cooking {title}: cache misses over gltfpack's", our_misses / their_misses, 1.02)])


def compare_meshes(build: pathlib.Path) -> bool:
    layouts = {"row by row": scenes.many_triangles, "shuffled": shuffled, "in 400 meshes": in_pieces}
    return all([compare_cooking(build, title, list(nodes())) for title, nodes in layouts.items()])
