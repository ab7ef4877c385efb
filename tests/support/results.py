"""Runs every command in ways that bring out each member of its JSON."""
import json
import re

from support import exports, program
from support.exports import box, glb, node
from support.fbx import Fbx, prop
from support.frozen import FROZEN, LEVEL
from support.gltf import Gltf
from support.watcher import Watcher

# What is below these is named by the user, or is a format with a schema of its own.
USERS_VALUES = {"components", "value", "default", "before", "after", "manifest"}
USERS_NAMES = {"properties", "rows", "slots", "surfaces", "weights"}
KINDS = {dict: "object", list: "list", str: "string", bool: "boolean", int: "number", float: "number"}
CPP = """#include <string>
namespace game {
/// @builtin RigidBody
struct Body { float mass; };
enum Mood { SAD /**< Low. @was BLUE */ };
/// @component
class Note { int secret; public: Mood mood; };
/// @component
struct Letter { std::string text; };
}
"""


def members(value, path):
    """Each member's path and kind. Null says nothing."""
    if isinstance(value, list):
        for item in value:
            yield from members(item, f"{path}[]")
    elif isinstance(value, dict):
        is_by_name = re.split("[ .]", path)[-1] in USERS_NAMES or path == "script .files"
        for key, item in value.items():
            inner = f"{path}.{'*' if is_by_name else key}"
            if (key in USERS_VALUES and not is_by_name) or inner.endswith("rows.*"):
                yield f"{inner}: any"
            elif item is not None:
                yield f"{inner}: {KINDS[type(item)]}"
                yield from members(item, inner)


def odd_scenes(project):
    scene = Fbx()
    scene.model("a", prop("mood", "enum", 1, "sad~glad", flags="AU"), holds=[scene.mesh("m")])
    project.write("odd.fbx", scene.binary())
    scene = Gltf()
    crowd = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": scene.accessor([0, 0, 0, 1, 0, 0])}}}
    scene.node("a", mesh=scene.mesh("m"), extensions=crowd)
    project.write("odd.glb", scene.glb())
    return ["inspect", "odd.fbx"], ["inspect", "odd.glb"]


def reading_commands(project):
    parts = ("#mesh/leaf", "#hull/leaf", "#collision/walls")
    project.write("cpp/precast.json", {"types": ["game.hpp"]})
    project.write("cpp/game.hpp", CPP)
    project.write("assets/robot.glb", (program.ROOT / "examples/character/robot.glb").read_bytes())
    yield ["types", "-C", "cpp"]
    yield from (["dump", asset] for asset in (
        LEVEL, "magic.asset.json", "weapons.csv", "robot.glb#skeleton", "robot.glb#clip/walk", "walker.glb#clip/walk",
        "notes/names.txt", "shared/brick.png", *(f"shed.glb{part}" for part in parts)))
    yield from (["inspect", "assets/car.fbx"], *odd_scenes(project), ["check"], ["types"], ["types", "--header"],
                ["assets"], ["why", LEVEL, "car/carBody/spoiler", "Health.max"], ["script", "car.fbx"],
                ["deps", "car.fbx"], ["deps", "car.fbx", "--dot"], ["export", "shed.glb", "-o", "shed.glb"],
                ["pack", "--list", "--base", FROZEN / "base.pack"], ["cache"], ["addon", "-o", "addon.zip"],
                ["convert", "yard.unity", "-o", "yard.prefab.json"], ["new", "fresh"], ["--version"])


def editing_commands(project):
    project.write("a.prefab.json", {"entities": {"e": {"name": "One"}}})
    project.write("b.prefab.json", {"entities": {"e": {"name": "Two"}}})
    yield from (["diff", "a.prefab.json", "b.prefab.json"], ["merge", *["a.prefab.json"] * 2, "b.prefab.json"])
    yield from (["git-setup"], ["migrate"], ["mv", "wall.asset.json", "brick.asset.json"], ["build"])
    project.write("assets/crate.glb", glb(exports.prop("crate", 0)))
    project.write("doubt.glb", glb(node("crate", (8, 0, 0), mesh=box(3, 1)), exports.prop("other", 0.1)))
    yield from (["build", "crate.glb"], ["impact", "crate.glb", "doubt.glb"])
    yield from (["impact", "car.fbx", program.CARS / version / "car_basic.fbx"] for version in ("v1", "v4"))
    yield ["replace", "car.fbx", program.CARS / "v4/car_basic.fbx", "--force"]
    yield from (["explain", LEVEL], ["build", "--report", "report.json"])
    yield ["impact", "car.fbx", program.CARS / "v3/car_basic.fbx"]
    yield from (["relink", "car.fbx", "carBody/spoiler", "--drop"], ["build"], ["explain", LEVEL])


def results(project):
    """Pairs of a command and what it printed."""
    project.edit("precast.json", '"blame": false,', "")
    git = ["git", "-c", "user.name=Designer", "-c", "user.email=designer@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        program.output_of(*git, *arguments, cwd=project.root)
    for commands in (reading_commands, editing_commands):
        for arguments in commands(project):
            yield arguments[0], project.run(*arguments)
    yield "--report", json.loads((project.root / "report.json").read_text())
    yield "doctor", project.run("doctor", env={"PRECAST_BLENDER": "/nowhere", "PRECAST_PYTHON": "/nowhere"})
    with Watcher(project) as watcher:
        yield "watch", watcher.first
        watcher.stop()
        yield "watch", watcher.until(lambda cycle: "stopped" in cycle)
