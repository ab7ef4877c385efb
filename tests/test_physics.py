"""examples/physics: spawners that make ODE's bodies. The places to rest are worked out from the prefab."""
import re
import shutil
import subprocess

import pytest

from support import heavy, program
from support.project import Project

pytestmark = heavy.needs_ode
YARD = "assets/yard.prefab.json"
# The position and the X axis. The shed doubles sizes and turns X to -Z; its shelf lies from 1.5 to 2.5 high.
AT_REST = {
    "crate": [0, 0.5, 0, 1, 0, 0],
    "post": [3, 0, 0, -1, 0, 0],
    "log": [-4, 0.75, 0, 0, 3, 0],
    "ball": [10, 3, -1.6, 0, 0, -2],
    "balloon": [10, 1.1, 1.6, 0, 0, -2],
    "wedge": [6, 0, -10, 1, 0, 0],
}


def copy_example(folder):
    ignored = shutil.ignore_patterns("cooked", ".precast", "build")
    return Project(shutil.copytree(program.ROOT / "examples/physics", folder / "physics", ignore=ignored))


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    project = copy_example(tmp_path_factory.mktemp("game"))
    project.run("types", "--header", "-o", "precast_types.h").succeeds()
    sanitizers = program.sanitizer_flags()
    program.output_of("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *sanitizers, "-o", "game",
                      *project.root.glob("*.c"), f"-I{program.ROOT}/include", program.built("libprecast.a"),
                      "-lode", "-lm", cwd=project.root)
    return project.root / "game"


@pytest.fixture
def yard(tmp_path):
    project = copy_example(tmp_path)
    project.build()
    return project


def read_report(lines):
    """The places by name, and the counts of entities, geoms, bodies made and bodies freed."""
    places = {}
    for line in lines:
        numbers = [float(number) for number in re.findall(r"-?[\d.]*\d", line)]
        if " is at " not in line:
            return places, numbers
        places[line.split()[0]] = pytest.approx(numbers, abs=0.03)
    raise AssertionError("the game has ended")


def play(game, yard, *edits, path=YARD):
    """A report at the start, and one after each edit."""
    with subprocess.Popen([game], cwd=yard.root, env=program.environment(), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as running:
        reports = [read_report(running.stdout)]
        for old, new in edits:
            yard.edit(path, old, new)
            yard.build()
            print(file=running.stdin, flush=True)
            reports.append(read_report(running.stdout))
        running.stdin.close()
        entities, geoms, made, freed = read_report(running.stdout)[1]
    assert (running.returncode, entities, geoms, freed) == (0, 0, 0, made)
    return reports


def test_bodies_respect_position_rotation_and_scale(game, yard):
    [(places, counts)] = play(game, yard)
    plank = places.pop("plank").expected
    # The funnel's walls rise at 45 degrees from a height of 1, and the marble's radius is 0.5.
    assert places.pop("marble").expected[:3] == pytest.approx([0, 1 + 0.5 * 2**0.5, -10], abs=0.03)
    assert places == AT_REST and counts == [14, 11, 11, 0]
    # It starts tilted, and slides a little as it falls flat.
    assert plank[1] == 0.2 and plank[3:] == pytest.approx([0, 0, -2], abs=0.1)
    assert plank[:3] == pytest.approx([10, 0.2, 6], abs=0.3)


def test_a_reload_remakes_only_the_bodies_that_it_concerns(game, yard):
    _, enlarged, lifted, moved = play(game, yard, ('"size": [1, 1, 1]', '"size": [1, 3, 1]'),
                                      ('"kilograms": 1', '"kilograms": 0.1'), ("[10, 0, 0]", "[12, 0, 0]"))
    assert enlarged[0]["crate"] == [0, 1.5, 0, 1, 0, 0] and enlarged[1] == [14, 11, 12, 1]
    assert lifted[0]["balloon"] == [10, 0.4, 1.6, 0, 0, -2] and lifted[1] == [14, 11, 12, 1]
    assert moved[0]["ball"] == [12, 3, -1.6, 0, 0, -2] and moved[1] == [14, 11, 16, 5]


def test_a_body_that_a_reload_cannot_make_comes_back_with_the_next(game, yard):
    _, flat, mended = play(game, yard, ('"size": [1, 1, 1]', '"size": [1, 0, 1]'), ("[1, 0, 1]", "[1, 2, 1]"))
    assert flat[1] == [14, 10, 11, 1]
    assert mended[0]["crate"] == [0, 1, 0, 1, 0, 0] and mended[1] == [14, 11, 12, 1]


def test_mirrored_hulls_and_meshes_collide(game, yard):
    """The wedge falls on its upright side, which is 1 m from its origin."""
    yard.edit(YARD, '[0, 0, -10] } }', """[0, 0, -10], "Transform.scale": [-1, 1, 1] }, "overrides": {
        "wedge": {"components": {"Transform": {"position": [6, 1.2, 0], "rotation": {"euler": [-90, 0, 0]}}}}} }""")
    yard.build()
    [(places, _)] = play(game, yard)
    assert places["wedge"].expected[:2] == pytest.approx([-6, 1], abs=0.03)
    assert places["marble"].expected[:3] == pytest.approx([0, 1 + 0.5 * 2**0.5, -10], abs=0.03)


def test_a_changed_shape_remakes_its_bodies(game, yard):
    yard.settings(types=["components.h"], rules=[{"match": "*.gltf", "mesh": {"hull_points": 8}}])
    yard.build()
    _, (_, counts) = play(game, yard, ('"hull_points": 8', '"hull_points": 4'), path="precast.json")
    assert counts == [14, 11, 12, 1]


def test_a_shape_that_the_spawner_refuses_undoes_the_spawn(game, yard):
    yard.edit(YARD, "PC_SHAPE_CAPSULE", "PC_SHAPE_HULL")
    yard.build()
    done = program.execute(game, cwd=yard.root)
    assert done.returncode == 1 and "Collider of log" in done.stderr and "cannot be spawned" in done.stderr
    assert done.stdout == "0 entities, 0 geoms; 3 bodies made, 3 freed.\n"


@pytest.mark.packaging
def test_the_example_builds_against_an_installation(yard, tmp_path):
    program.output_of("cmake", "--install", program.built(), "--prefix", tmp_path / "prefix")
    program.output_of("cmake", "-S", yard.root, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    program.output_of("cmake", "--build", tmp_path / "build", "-j2")
    assert "crate is at (0, 0.5, 0)" in program.output_of(tmp_path / "build/physics")
