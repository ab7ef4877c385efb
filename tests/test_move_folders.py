"""Moving into folders, and moving folders."""
import sys

import pytest


def names(project):
    return sorted(path.relative_to(project.root / "assets").as_posix() for path in project.root.glob("assets/**/*")
                  if path.is_file())


def test_an_asset_moves_into_an_empty_folder(project):
    project.prefab("level", prefab=project.prefab("box"))
    (project.root / "assets/props").mkdir()
    project.run("mv", "assets/box.prefab.json", "assets/props").succeeds()
    assert names(project) == ["level.prefab.json", "props/box.prefab.json"] and project.build()


def test_a_folder_moves_back_to_where_it_was(project):
    project.prefab("props/box")
    project.run("mv", "props", "things").succeeds()
    (project.root / "assets/props").mkdir(exist_ok=True)
    project.run("mv", "things", "props").succeeds()
    assert names(project) == ["props/box.prefab.json"]


@pytest.mark.skipif(sys.platform == "win32", reason="there, a folder changes its case by way of another name")
def test_a_folder_that_changes_its_case_keeps_its_meta_file(project):
    project.prefab("Props/box")
    project.write("assets/Props.meta", "fileFormatVersion: 2\nguid: " + "a" * 32 + "\nfolderAsset: yes\n")
    project.run("mv", "Props", "props").succeeds()
    assert names(project) == ["props.meta", "props/box.prefab.json"]


def test_a_move_names_each_asset_that_leaves_a_rules_pattern(project):
    project.car("cars/a.glb")
    project.car("cars/b.glb")
    project.settings(rules=[{"match": ["cars/a.glb", "cars/b*"], "import": {"scale": 2}}])
    assert [each["message"] for each in project.run("mv", "cars", "vans").succeeds().warnings] == [
        "the roots or rules that match vans/b.glb are not those that matched cars/b.glb"]
