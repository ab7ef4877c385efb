"""precast convert: where it reads, where it writes, and what it brings."""
import json
import shutil

import pytest

from support import images, program
from support.aerscenes import existing, scene, thing
from support.converting import assert_same_asset, project_in
from support.packages import package

TRIANGLE = "mtllib rock.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl stone\nf 1/1 2/1 3/1\n"
GREY = images.png(4, 4, lambda x, y: (9, 9, 9))
TRACK = scene(thing(1, position=(4.0, 0.0, 0.0), modelRenderer={"exist": True, "meshName": "rock"},
                    health={"exist": True, "max": 5.0, "team": 0, "guard": 2, "wreck": "wrecks/heap.aerscene"}),
              thing(2, 1, waypoint={"exist": True, "index": 3}, modelRenderer={"exist": True, "meshName": "lost"}),
              thing(3, modelRenderer={"exist": True, "meshName": "car"}))
FILES = {"levels/track.aerscene": json.dumps(TRACK), "wrecks/heap.aerscene": json.dumps(scene(thing(9))),
         "models/rock.obj": TRIANGLE, "models/rock.mtl": "newmtl stone\nmap_Kd ../art/stone.png\n",
         "art/stone.png": GREY, "art/unused.png": GREY,
         "models/car.fbx": (program.CARS / "v1/car_basic.fbx").read_bytes()}


@pytest.fixture
def source(project):
    for name, content in FILES.items():
        project.write(f"assets/{name}", content)
    return project


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_result_spawns_the_same_and_nothing_else_is_written(source):
    before = files_in(source.root)
    result = source.run("convert", "levels/track.aerscene", "-o", "assets/circuit.prefab.json").succeeds()
    assert result["files"] == [{"file": "assets/circuit.prefab.json", "from": "levels/track.aerscene", "written": True}]
    assert {each["code"] for each in result.warnings} == {"not-mapped", "asset-missing"}
    assert files_in(source.root) == sorted([*before, "assets/circuit.prefab.json"])
    assert source.dump("circuit.prefab.json") == source.dump("levels/track.aerscene")
    assert max(map(len, (source.root / "assets/circuit.prefab.json").read_text().splitlines())) <= 120
    source.run("export", "circuit.prefab.json", "-o", "back.aerscene").succeeds()
    assert json.loads((source.root / "back.aerscene").read_text()) == existing(TRACK)


def test_with_dependencies_the_folder_builds_by_itself(source, tmp_path):
    program.run("convert", source.root / "assets/levels/track.aerscene", "-o", "out/track.prefab.json", "--with-deps",
                cwd=tmp_path).succeeds()
    assert files_in(tmp_path / "out") == ["art/stone.png", "game.types.json", "models/car.fbx", "models/rock.mtl",
                                          "models/rock.obj", "track.prefab.json", "wrecks/heap.prefab.json"]
    pairs = assert_same_asset(source, "levels/track.aerscene", project_in(tmp_path / "out"), "track.prefab.json")
    assert {("wrecks/heap.aerscene", "wrecks/heap.prefab.json"), ("art/stone.png", "art/stone.png")} <= pairs


def test_rules_scripts_and_identity_files_come_along(source, tmp_path):
    source.script('manifest.prefab().add(scene.find("tire"))', "models/car.*", **{"import": {"scale": 2}})
    source.build("levels/track.aerscene")
    source.run("convert", "levels/track.aerscene", "-o", "out/", "--with-deps").succeeds()
    assert {"scripts/s.py", "models/car.fbx.ids", "precast.json"} <= set(files_in(source.root / "out"))
    again = source.run("convert", "levels/track.aerscene", "-o", "out", "--with-deps").succeeds()
    assert "edit-incomplete" not in [each["code"] for each in again.warnings]
    shutil.move(source.root / "out", tmp_path / "moved")
    assert_same_asset(source, "levels/track.aerscene", project_in(tmp_path / "moved"), "levels/track.prefab.json")
    source.write("used/notes.txt", "")
    result = source.run("convert", "levels/track.aerscene", "-o", "used", "--with-deps").succeeds()
    assert any(each["code"] == "edit-incomplete" and "scripts/s.py" in each["notes"][0] for each in result.warnings)


def test_inside_the_asset_folder_it_builds_there_and_alone(source, tmp_path):
    source.run("convert", "levels/track.aerscene", "-o", "assets/new/track.prefab.json", "--with-deps").succeeds()
    shutil.copytree(source.root / "assets/new", tmp_path / "alone")
    for result in (source, project_in(tmp_path / "alone")):
        pairs = assert_same_asset(source, "levels/track.aerscene", result, "new/track.prefab.json")
        assert ("wrecks/heap.aerscene", "new/wrecks/heap.prefab.json") in pairs
    assert not any(each["code"] == "bad-type" for each in source.build().diagnostics)


def test_at_the_top_of_the_asset_folder_nothing_is_copied(source):
    result = source.run("convert", "levels/track.aerscene", "-o", "assets", "--with-deps").succeeds()
    assert [each["file"] for each in result["files"] if each["written"]] == [
        "assets/levels/track.prefab.json", "assets/wrecks/heap.prefab.json"]
    assert_same_asset(source, "levels/track.aerscene", source, "levels/track.prefab.json")


def test_a_file_that_differs_is_never_overwritten(source):
    command = ("convert", "levels/track.aerscene", "-o", "out/a.prefab.json", "--with-deps")
    source.run(*command).succeeds()
    assert not any(each["written"] for each in source.run(*command).succeeds()["files"])
    source.edit("out/wrecks/heap.prefab.json", "o9", "mine")
    (source.root / "out/a.prefab.json").unlink()
    assert source.run(*command).error("edit-refused", "in the way")["file"] == "out/wrecks/heap.prefab.json"
    assert "mine" in (source.root / "out/wrecks/heap.prefab.json").read_text()
    assert not (source.root / "out/a.prefab.json").exists()


def test_a_prefab_that_a_person_wrote_is_brought_and_keeps_its_name(source):
    source.write("assets/heap.prefab.json", '{"precast": 1} // mine')
    source.edit("assets/levels/track.aerscene", "wrecks/heap.aerscene", "heap.prefab.json")
    source.run("convert", "levels/track.aerscene", "-o", "out/heap.prefab.json", "--with-deps").error("edit-refused")
    source.run("convert", "levels/track.aerscene", "-o", "out/a.prefab.json", "--with-deps").succeeds()
    assert (source.root / "out/heap.prefab.json").read_text().endswith("// mine")


def test_a_lone_file_takes_the_current_projects_types_if_there_is_one(project, tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "empty").mkdir()
    lone = tmp_path / "mail/a.aerscene"
    lone.write_text(json.dumps(scene(thing(1, health={"exist": True, "max": 5}))))
    project.settings()
    for cwd, component in ((project.root, "Health"), (tmp_path / "empty", "Properties")):
        program.run("convert", lone, "-o", "a.prefab.json", cwd=cwd).succeeds()
        assert list(json.loads((cwd / "a.prefab.json").read_text())["entities"]["1"]["components"]) == [component]
    assert files_in(tmp_path / "mail") == ["a.aerscene"]


@pytest.mark.parametrize("place", ["pack.unitypackage", "assets/packs/pack.unitypackage"])
def test_a_package_converts_whole_or_by_one_file(source, place):
    source.write(place, package({f"Assets/{name}": content for name, content in FILES.items()}))
    source.settings()
    source.run("convert", place, "-o", "all", "--with-deps").succeeds()
    assert {"levels/track.prefab.json", "wrecks/heap.prefab.json"} <= set(files_in(source.root / "all"))
    assert_same_asset(source, "levels/track.aerscene", project_in(source.root / "all"), "levels/track.prefab.json")
    source.run("convert", place, "-o", "x.prefab.json").error("usage", "2 files")
    source.run("convert", f"{place}/wrecks/heap.aerscene", "-o", "x.prefab.json").succeeds()


@pytest.mark.parametrize("folder", ["assets/levels", "levels", "levels/"])
def test_a_folder_converts_all_that_has_no_errors(source, folder):
    source.write("assets/levels/bad.aerscene", "{}")
    result = source.run("convert", folder, "-o", "out")
    assert result.error("schema-mismatch") and files_in(source.root / "out") == ["levels/track.prefab.json"]


@pytest.mark.parametrize("arguments, code, words", [
    (["levels/track.aerscene"], "usage", "needs -o"),
    (["levels/track.aerscene", "-o", "a.json"], "usage", ".prefab.json"),
    (["models/car.fbx", "-o", "a.prefab.json"], "wrong-asset-kind", "none of those"),
    (["assets/art", "-o", "out"], "wrong-asset-kind", "there is no"),
    (["nothing.unity", "-o", "a.prefab.json"], "file-missing", "nothing.unity"),
    (["bad.aerscene", "-o", "a.prefab.json"], "json-syntax", ""),
    (["bad.unitypackage", "-o", "out"], "wrong-format", "gzip"),
    (["levels/track.aerscene", "-o", "bad.aerscene/a.prefab.json"], "file-unwritable", "")])
def test_what_cannot_be_converted_is_named(source, arguments, code, words):
    source.write("bad.aerscene", "{")
    source.write("bad.unitypackage", "{")
    before = files_in(source.root)
    source.run("convert", *arguments).error(code, words)
    assert files_in(source.root) == before


def test_before_puts_an_entity_among_an_instances_own(project):
    inner = project.prefab("inner", entities={"a": {}, "b": {}})
    level = project.prefab("level", entities={"i": {"prefab": inner}, "x": {"parent": "i", "before": "i/b"}})
    assert list(project.dump(level)) == [".", "i", "i/a", "x", "i/b"]
    project.prefab("inner", entities={"a": {}})
    assert project.run("build").error("override-orphaned")["address"] == "i/b"
