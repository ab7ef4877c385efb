"""What Python scripts cost."""
import json
import pathlib
import subprocess
import sys

import scenes
from timing import Command, forget_builds, least_costs
from verdicts import at_least, at_most

VISITOR = """
def process(scene, manifest):
    prefab = manifest.prefab()
    made = {None: None}
    for node in scene.walk():
        made[node] = entity = prefab.add(node, made[node.parent])
        entity.component("Health")["max"] = len(node.name)
"""

PLAIN_VISITOR = """
import json
entities = {}
for index in range(20000):
    name, leader = f"node{index}", index - index % 50
    place = {"position": [index * 0.01, 1.5, index % 7 * 0.3], "rotation": [0, 0.258819, 0, 0.9659258],
             "scale": [1, 1, 1]}
    mesh = {"asset": f"nodes.glb#mesh/{name}", "materials": {"paint": "nodes.glb#material/paint"}}
    entity = {"name": name, "components": {"Transform": place, "Mesh": mesh, "Health": {"max": len(name)}}}
    if index != leader:
        entity["parent"] = f"node{leader}"
    entities[name if index == leader else f"node{leader}/{name}"] = entity
print(json.dumps({"precast": 1, "entities": entities}))
"""


def script_project(build: pathlib.Path, name: str, files: dict[str, bytes], script: str) -> pathlib.Path:
    project = build / "bench/files" / name
    health = {"name": "Health", "fields": [{"name": "max", "type": "float"}]}
    texts = {"game.types.json": json.dumps({"types": [health]}), "script.py": script,
             "precast.json": json.dumps({"rules": [{"match": "*", "script": "script.py" if script else None}]})}
    (project / "assets").mkdir(parents=True)
    for file, text in texts.items():
        (project / file).write_text(text)
    for file, content in files.items():
        (project / "assets" / file).write_bytes(content)
    subprocess.run([build / "bin/precast", "-C", project, "build"], check=True, stdout=subprocess.DEVNULL)
    return project


def compare_large_script(build: pathlib.Path) -> bool:
    project = script_project(build, "visitor", {"nodes.glb": scenes.as_glb(scenes.many_nodes())}, VISITOR)
    ours, plain = least_costs(build, [[build / "bin/precast", "-C", project, "script", "nodes.glb"],
                                      [sys.executable, "-c", PLAIN_VISITOR]])
    print(f"A script that makes 20,000 entities: precast script {ours}; plain Python {plain}")
    return at_most("A large script: slower than plain Python", ours.seconds / plain.seconds, 3)


def compare_small_scripts(build: pathlib.Path) -> bool:
    examples = pathlib.Path(__file__).parents[1] / "examples"
    cars = {f"car{index}.glb": (examples / "cars/v1/car_basic.glb").read_bytes() for index in range(1000)}
    projects = [script_project(build, "scripted", cars, (examples / "scripts/process_car.py").read_text()),
                script_project(build, "unscripted", cars, "")]
    forget_builds(*projects)
    checks: list[Command] = [[build / "bin/precast", "-C", each, "check", "-j1"] for each in projects]
    scripted, plain, start = least_costs(build, [*checks, [sys.executable, "-c", "pass"]])
    added = (scripted.seconds - plain.seconds) / len(cars)
    print(f"1,000 small scenes: with a script {scripted}; without {plain}; {added * 1000:.2f} ms more for each; "
          f"Python starts in {start.seconds * 1000:.1f} ms")
    return at_least("A small script: faster than starting Python", start.seconds / added, 10, strictly=True)
