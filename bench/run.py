"""Measures Precast against its targets, and fails if one is missed. Usage: run.py BUILD_FOLDER [BENCHMARK...]"""
import json
import os
import pathlib
import shutil
import subprocess
import sys
from typing import Callable, Iterator, NamedTuple

import chart
import scenes
from addon import compare_addon
from builds import compare_large_projects, compare_threads
from frames import compare_frames
from live_link import compare_live_link
from editor import compare_editor
from meshes import compare_meshes
from scripts import compare_large_script, compare_small_scripts
from tables import compare_tables
from spawning import compare_spawning
from textures import compare_textures
from timing import ROUNDS, Command, forget_builds, least_costs
from unity import compare_unity
from verdicts import at_least, at_most, given


class Reading(NamedTuple):
    title: str
    file: str
    nodes: Callable[[], Iterator[scenes.Placed]]
    times_faster: float
    times_smaller: float


READINGS = [Reading("FBX, 20,000 nodes", "nodes.fbx", scenes.many_nodes, 10, 7),
            Reading("FBX, 2 million triangles", "triangles.fbx", scenes.many_triangles, 3, 2),
            Reading("GLB, 20,000 nodes", "nodes.glb", scenes.many_nodes, 7, 7),
            Reading("GLB, 2 million triangles", "triangles.glb", scenes.many_triangles, 3, 2)]


def compare_reading(build: pathlib.Path, reading: Reading) -> bool:
    path = build / "bench/files" / reading.file
    path.write_bytes((scenes.as_fbx if path.suffix == ".fbx" else scenes.as_glb)(reading.nodes()))
    our_command: Command = [build / "bin/precast", "inspect", "--json", path]
    peer_command: Command = [build / "bench/assimp_peer", path]
    triangles = sum(node["mesh"]["triangles"] for node in json.loads(subprocess.check_output(our_command))["nodes"])
    if triangles != int(subprocess.check_output(peer_command)):
        sys.exit(f"The readers disagree on the triangles of {path}.")
    ours, theirs = least_costs(build, [our_command, peer_command])
    print(f"{reading.title}: Precast {ours}; Assimp {theirs}")
    faster, smaller = theirs.seconds / ours.seconds, theirs.peak / ours.peak
    return all([at_least(f"{reading.title}: faster than Assimp", faster, reading.times_faster),
                at_least(f"{reading.title}: smaller than Assimp", smaller, reading.times_smaller)])


def write_level(build: pathlib.Path, entities: int) -> pathlib.Path:
    """Each car brings ten entities, and has a place and two overrides of its own."""
    project = build / f"bench/files/level{entities}"
    shutil.rmtree(project, ignore_errors=True)
    subprocess.run([build / "bin/precast", "new", project], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([build / "bin/precast", "-C", project, "types", "-o", "game.types.json"], check=True)
    (project / "precast.json").write_text('{"types": ["game.types.json"], "roots": ["big.prefab.json"]}')
    cars = {f"car{index}": {
        "prefab": "cars/car_basic.fbx",
        "components": {"Transform.position": [index, 0, index % 100], "Health.guard": f"car{index // 2}/tire"},
        "overrides": {"carBody/spoiler": {"components": {"Health.max": index}}, "tire": {"active": False}},
    } for index in range(entities // 10)}
    (project / "assets/big.prefab.json").write_text(json.dumps({"precast": 1, "entities": cars}, indent=2))
    return project


def compare_levels(build: pathlib.Path) -> bool:
    projects = [write_level(build, 10000), write_level(build, 100000)]
    builds: list[Command] = [[build / "bin/precast", "-C", each, "build"] for each in projects]
    small, large = least_costs(build, builds, lambda: forget_builds(*projects))
    print(f"Cooking a level: 10,000 entities {small}; 100,000 entities {large}")
    slower, larger = large.seconds / small.seconds, large.peak / small.peak
    return all([at_most("A level ten times as large: time", slower, 12),
                at_most("A level ten times as large: memory", larger, 12)])


def write_exports(build: pathlib.Path, count: int) -> list[pathlib.Path]:
    paths = [build / f"bench/files/{prefix}{count}.glb" for prefix in ("old", "new")]
    for path in paths:
        path.write_bytes(scenes.as_glb(scenes.props(count, path.name[:3])))
    return paths


def compare_matching(build: pathlib.Path) -> bool:
    pairs = [write_exports(build, 10000), write_exports(build, 100000)]
    samples: list[list[float]] = []

    def match_both() -> None:
        samples.append([float(subprocess.check_output([build / "bench/match", *paths])) for paths in pairs])

    peer, = least_costs(build, [[build / "bench/assimp_peer", pairs[1][1]]], match_both)
    small, large = (min(sample[index] for sample in samples) for index in range(2))
    print(f"Matching renamed nodes: 10,000 take {small * 1000:.0f} ms; 100,000 take {large * 1000:.0f} ms; "
          f"Assimp reads those in {peer.seconds * 1000:.0f} ms")
    return all([at_least("Matching an export: faster than Assimp reads it", peer.seconds / large, 4, strictly=True),
                at_most("Matching ten times the nodes: time", large / small, 12)])


BENCHMARKS: dict[str, Callable[[pathlib.Path], bool]] = {
    "reading": lambda build: all([compare_reading(build, each) for each in READINGS]),
    "levels": compare_levels,
    "matching": compare_matching,
    "tables": lambda build: all([compare_tables(build, each) for each in ("csv", "xlsx")]),
    "scripts": lambda build: all([compare_large_script(build), compare_small_scripts(build)]),
    "builds": compare_large_projects,
    "threads": compare_threads,
    "spawning": compare_spawning,
    "frames": compare_frames,
    "live": compare_live_link,
    "meshes": compare_meshes,
    "textures": compare_textures,
    "unity": compare_unity,
    "addon": compare_addon,
    "editor": lambda build: compare_editor(build, write_level),
}


def main(build: pathlib.Path, names: list[str]) -> int:
    shutil.rmtree(build / "bench/files", ignore_errors=True)
    (build / "bench/files/cache").mkdir(parents=True)
    os.environ["XDG_CACHE_HOME"] = str(build / "bench/files/cache")
    os.environ["PRECAST_CACHE"] = ""
    print(f"Time and peak memory, the least of {ROUNDS} runs")
    are_met = all([BENCHMARKS[name](build) for name in names or BENCHMARKS])
    (build / "bench/chart.svg").write_text(chart.draw(given))
    print(f"The chart is {build}/bench/chart.svg")
    return 0 if are_met else 1


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1]).resolve(), sys.argv[2:]))
