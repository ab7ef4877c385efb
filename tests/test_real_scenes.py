"""Files that real exporters wrote, against values that other readers found in them."""
import functools
import json

import pytest

from support import program
from support.heavy import CORPUS, files, needs_corpus
from support.maths import assert_close, inverse_of_axes, linear_part, multiply, position

CAR_SCENES = json.loads((program.CARS / "expected.json").read_text())["scenes"]


@functools.cache
def corpus_expectations():
    return json.loads((CORPUS / "fbx/expected.json").read_text(encoding="utf-8"))["files"]


def assert_same_properties(actual, expected):
    assert set(actual) == set(expected)
    for name, wanted in expected.items():
        value = pytest.approx(wanted["value"], rel=1e-6) if wanted["type"] in ("number", "vector") else wanted["value"]
        assert (actual[name]["type"], actual[name]["value"]) == (wanted["type"], value)
        assert actual[name].get("labels") == wanted.get("labels")


def assert_same_mesh(actual, expected):
    assert actual["triangles"] == expected["triangles"]
    assert (actual["bbox"] is None) == (expected["bbox"] is None)
    if expected["bbox"]:
        assert_close(actual["bbox"]["min"] + actual["bbox"]["max"], expected["bbox"]["min"] + expected["bbox"]["max"])


@needs_corpus
@pytest.mark.parametrize("path", files(CORPUS / "fbx", "*.fbx"))
def test_corpus_file_matches_its_expected_values(path):
    expected = corpus_expectations()[path.name]
    nodes = program.run("inspect", path).succeeds()["nodes"]
    assert sorted(node["path"] for node in nodes) == sorted(node["path"] for node in expected["nodes"])
    by_path = {tuple(node["path"]): node for node in nodes}
    extent = max([abs(value) for node in expected["nodes"] for value in position(node["world"])] + [1e-3])
    for wanted in expected["nodes"]:
        node = by_path[tuple(wanted["path"])]
        world = multiply(wanted["world"], inverse_of_axes(expected["file_to_world"]))
        assert node["kind"] == wanted["kind"]
        assert_close(linear_part(node["world"]), linear_part(world))
        assert_close(position(node["world"]), position(world), scale=extent)
        assert ("mesh" in node) == ("mesh" in wanted)
        if "mesh" in wanted:
            assert_same_mesh(node["mesh"], wanted["mesh"])
        assert_same_properties(node["properties"], wanted.get("properties", {}))


@needs_corpus
@pytest.mark.parametrize("path", files(CORPUS, "**/*.fbx", "**/*.FBX"))
def test_corpus_file_spawns_where_it_was_imported(path, bare):
    bare.write("assets/scene.fbx", path.read_bytes())
    bare.settings(rules=[{"match": "*", "manifest": {"nodes": {"*": {"keep_bone": True}}}}])
    entities = bare.run("dump", "scene.fbx").succeeds()["entities"][1:]
    nodes = program.run("inspect", path)["nodes"]
    assert [entity["path"] for entity in entities] == [node["path"] for node in nodes]
    extent = max([abs(value) for node in nodes for value in position(node["world"])] + [1e-3])
    for entity, node in zip(entities, nodes):
        assert_close(position(entity["world"]), position(node["world"]), 1e-4, scale=extent)


@pytest.mark.parametrize("extension", ["fbx", "glb"])
@pytest.mark.parametrize("scene", CAR_SCENES)
def test_car_matches_what_blender_had(scene, extension):
    nodes = program.inspect(program.CARS / f"{scene}.{extension}")
    assert len(nodes) == len(CAR_SCENES[scene]["nodes"])
    for wanted in CAR_SCENES[scene]["nodes"]:
        node = nodes["/".join(wanted["path"])]
        assert node["kind"] == wanted["kind"]
        assert_close(position(node["world"]), wanted["position"], 1e-4, scale=1)
        assert_same_properties(node["properties"], wanted.get("properties", {}))
        if "mesh" not in wanted:
            continue
        assert_same_mesh(node["mesh"], wanted["mesh"])
        assert_same_properties(node["mesh"]["properties"], wanted["mesh"]["properties"])
        assert node["mesh"]["materials"] == wanted["mesh"]["materials"]


@pytest.mark.parametrize("scene", CAR_SCENES)
def test_fbx_and_glb_give_the_same_entities(scene, bare):
    dumps = []
    for extension in ("fbx", "glb"):
        bare.write(f"assets/car.{extension}", (program.CARS / f"{scene}.{extension}").read_bytes())
        dumps.append(bare.dump(f"car.{extension}"))
    from_fbx, from_glb = dumps
    assert set(from_fbx) == set(from_glb)
    for address in set(from_fbx) - {"."}:
        ours, theirs = from_fbx[address]["components"], from_glb[address]["components"]
        assert set(ours) == set(theirs)
        for name in ("position", "rotation", "scale"):
            assert_close(ours["Transform"][name], theirs["Transform"][name], scale=1)
        for name, value in ours.get("Light", {}).items():
            assert value == (theirs["Light"][name] if name == "type" else pytest.approx(theirs["Light"][name], 1e-4))
        if "Mesh" in ours:
            assert list(ours["Mesh"]["materials"]) == list(theirs["Mesh"]["materials"])
            first, second = (bare.run("dump", each["Mesh"]["asset"])["mesh"] for each in (ours, theirs))
            assert first["slots"] == second["slots"]
            assert_close(first["bbox"]["min"] + first["bbox"]["max"], second["bbox"]["min"] + second["bbox"]["max"])


def test_a_rule_keeps_the_exporters_scale_and_turn(bare):
    bare.car()
    assert bare.component("car.fbx", "carBody", "Transform")["scale"] == [1, 1, 1]
    bare.settings(rules=[{"match": "*.fbx", "import": {"fold": False}}])
    assert_close(bare.component("car.fbx", "carBody", "Transform")["scale"], [100, 100, 100])
    bare.settings(rules=[{"match": "*.fbx", "import": {"fold": False}}, {"match": "car.*", "import": {"fold": True}}])
    assert bare.component("car.fbx", "carBody", "Transform")["scale"] == [1, 1, 1]
