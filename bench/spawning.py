"""The runtime against hand-written EnTT code. The program in spawn/ does the measuring."""
import json
import os
import pathlib
import shutil
import subprocess

from verdicts import at_least, at_most

ROOT = pathlib.Path(__file__).resolve().parents[1]
PARENTS = [-1, 0, 1, 1, 0, 4, 4, 0, 7, 7]
AGAINST_ENTT = {"single": ("Spawn a small prefab, one call each", 2), "bulk": ("Spawn in bulk", 3),
                "load": ("Load and spawn 100,000 entities", 3), "despawn": ("Despawn", 2),
                "iterate": ("Iterate two components", 1)}


def components_of(row: int) -> dict[str, object]:
    own: dict[str, object] = {"Velocity": {}} if row in PARENTS else {"Mesh": {}}
    return {"Transform.position": [row, 0, 0], **own, **({"Health.guard": "e1"} if row == 0 else {})}


def write_project(build: pathlib.Path) -> pathlib.Path:
    project = build / "bench/files/spawning"
    (project / "assets").mkdir(parents=True)
    shutil.copy(ROOT / "bench/spawn/components.h", project)
    (project / "precast.json").write_text('{"types": ["components.h"]}')
    entities = {f"e{row}": {"parent": f"e{parent}" if parent else ".", "components": components_of(row)}
                for row, parent in enumerate(PARENTS) if row}
    copies = {f"copy{index}": {"prefab": "small.prefab.json"} for index in range(10000)}
    small = {"precast": 1, "components": components_of(0), "entities": entities}
    (project / "assets/small.prefab.json").write_text(json.dumps(small))
    (project / "assets/level.prefab.json").write_text(json.dumps({"precast": 1, "entities": copies}))
    for command in (["build"], ["types", "--header", "-o", "precast_types.h"]):
        subprocess.run([str(build / "bin/precast"), "-C", str(project), *command], check=True,
                       stdout=subprocess.DEVNULL)
    return project


def measure(build: pathlib.Path) -> dict[str, float]:
    project = write_project(build)
    folders = [
        project, ROOT / "include", ROOT / "integrations",
        os.environ.get("ENTT_INCLUDE", ROOT / "build/conda/include")
    ]
    subprocess.run([
        "c++", "-std=c++20", "-O3", "-DNDEBUG", *(f"-I{each}" for each in folders),
        str(ROOT / "bench/spawn/main.cpp"),
        str(build / "libprecast.a"), "-o",
        str(project / "spawning")
    ], check=True)
    printed = subprocess.check_output([project / "spawning", project / "cooked/v1/host"], text=True)
    return {name: float(cost) for name, cost in map(str.split, printed.splitlines())}


def compare_spawning(build: pathlib.Path) -> bool:
    costs = measure(build)
    met = []
    print(f"In ns for each entity. A memcpy of its components takes {costs['memcpy']:.1f}.")
    for work, (title, target) in AGAINST_ENTT.items():
        ours, theirs = costs[f"world.{work}"], costs[f"entt.{work}"]
        print(f"{title}: the built-in world {ours:.1f}; EnTT {theirs:.1f}")
        met.append(at_least(f"{title}: faster than EnTT", theirs / ours, target))
    print(f"Bytes for each entity: the built-in world {costs['world.memory']:.0f}; EnTT {costs['entt.memory']:.0f}")
    met.append(at_most("The world's memory over EnTT's", costs["world.memory"] / costs["entt.memory"], 1.1))
    for work in ("single", "bulk"):
        print(f"{AGAINST_ENTT[work][0]}, through the EnTT adapter: {costs[f'adapter.{work}']:.1f}")
        met.append(at_most(f"{AGAINST_ENTT[work][0]}: the adapter over EnTT by hand",
                           costs[f"adapter.{work}"] / costs[f"entt.{work}"], 1.3))
    for work in ("single", "bulk", "despawn", "iterate"):
        print(f"{AGAINST_ENTT[work][0]}, among 1,000,000: {costs[f'million.{work}']:.1f}")
        met.append(at_most(f"{AGAINST_ENTT[work][0]}: growth with the world",
                           costs[f"million.{work}"] / costs[f"world.{work}"], 2))
    return all(met)
