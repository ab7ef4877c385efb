"""What an exporter needs: properties that nest and label, the list of assets, and replacing a scene safely."""
import pytest

from support import program
from support.fbx import Fbx, user
from support.gltf import Gltf


def street(project, name="assets/street.glb", **extras):
    scene = Gltf()
    house = scene.node("House", translation=[50, 0, 0], extras={"precast.define": "house", "Health.max": 9})
    scene.node("door", house, mesh=scene.mesh("door"), translation=[1, 0, 0], extras={"Health.guard": "House"})
    scene.node("home", translation=[0, 0, 5], extras={"precast.prefab": "#prefab/house", "precast.id": "1", **extras})
    scene.json["scenes"][0]["extras"] = {"Bag.label": "street"}
    return project.write(name, scene.glb())


def test_a_node_defines_a_prefab_and_another_places_it(project):
    street(project, **{"precast.tags": "a, b,", "precast.layer": "Houses", "Health.team": "TEAM_RED"})
    entities = project.dump("street.glb")
    home = entities["home"]
    assert list(entities) == [".", "home", "home/House/door"]
    assert (home["tags"], home["layer"]) == (["a", "b"], "Houses")
    assert set(home["components"]) == {"Transform", "Health"}
    assert (home["components"]["Health"]["max"], home["components"]["Health"]["team"]) == (9, "TEAM_RED")
    assert entities["home/House/door"]["world"][3:12:4] == [1, 0, 5]
    assert entities["home/House/door"]["components"]["Health"]["guard"] == "home"


def test_a_script_that_takes_such_a_node_gets_the_instance(project):
    street(project, **{"precast.tags": ["a"]})
    project.script('manifest.prefab().add(scene.find("home"))')
    assert project.dump("street.glb")["home"]["tags"] == ["a"] and "home/House/door" in project.dump("street.glb")


def test_a_prefab_may_be_named_from_the_scenes_folder(project):
    project.prefab("props/sign", entities={"text": {}})
    street(project, "assets/levels/street.glb", **{"precast.prefab": "../props/sign.prefab.json"})
    assert "home/text" in project.dump("levels/street.glb")


@pytest.mark.parametrize("extras, code, words", [
    ({"precast.prefab": "street.glb"}, "prefab-cycle", "contains itself"),
    ({"precast.define": "house"}, "set-twice", "home"),
    ({"precast.prefab": 3}, "wrong-type", "home"), ({"precast.tags": "b"}, "unknown-name", 'no tag "b"')])
def test_wrong_settings(project, extras, code, words):
    project.settings(tags=["a"])
    street(project, **extras)
    project.run("build").error(code, words)


def test_mayas_names_have_underscores_for_dots(project):
    scene = Fbx()
    scene.model("n", user("Health__max", "double", 7.0), user("precast__layer", "KString", "Cars"),
                user("a__b", "int", 1))
    project.write("assets/a.fbx", scene.binary())
    entity = project.dump("a.fbx")["n"]
    assert (entity["components"]["Health"]["max"], entity["layer"]) == (7, "Cars")
    assert list(entity["components"]["Properties"]["values"]) == ["a__b"]


def test_an_error_names_a_node_as_it_is_called_today(project):
    for name, value in (("old", 1), ("new", -1)):
        scene = Gltf()
        scene.node(name, extras={"precast.id": "7", "Health.max": value})
        project.write("assets/s.glb", scene.glb())
        result = project.run("build")
    result.error("out-of-range", 'the node "new"')


def test_an_override_inside_a_deleted_instance_can_be_relinked(project):
    street(project)
    level = project.prefab("level", prefab="street.glb", overrides={"home/House/door": {"active": False}})
    project.build()
    scene = Gltf()
    scene.node("door", scene.node("House", extras={"precast.define": "house"}), mesh=scene.mesh("door"))
    scene.node("villa", translation=[70, 0, 0], extras={"precast.prefab": "#prefab/house", "precast.id": "2"})
    new = project.write("new.glb", scene.glb())
    affected = project.run("impact", "street.glb", new)["affected"]
    assert [each["from"] for each in affected if each["orphaned"]] == ["home"]
    project.run("replace", "street.glb", new, "--force").succeeds()
    project.run("build").error("override-orphaned", '"home" is no longer in')
    project.run("relink", "street.glb", "home", "villa").succeeds()
    assert project.dump(level)["home/House/door"]["active"] is False


def test_replace_refuses_new_losses_only(town):
    scene = town.root / "assets/cars/car_basic.fbx"
    v3, v4 = (program.CARS / version / "car_basic.fbx" for version in ("v3", "v4"))
    assert town.run("replace", "cars/car_basic.fbx", v3).succeeds()["replaced"]
    assert scene.read_bytes() == v3.read_bytes()
    town.build()
    refused = town.run("replace", scene, v4)
    assert refused.error("override-orphaned") and not refused["replaced"] and refused["can_force"]
    assert scene.read_bytes() == v3.read_bytes()
    for options in (["--force"], []):
        result = town.run("replace", scene, v4, *options).succeeds()
        assert result["replaced"] and result.warnings[0]["code"] == "override-orphaned"
    assert sorted(path.name for path in scene.parent.glob(".*")) == []


def parts(project, name, *names):
    scene = Gltf()
    for each in names:
        scene.node(each, extras={"precast.id": each}, translation=[ord(each), 0, 0])
    return project.write(name, scene.glb())


def override_through(project, nested, address):
    instance = {"prefab": nested, "overrides": {address: {"active": False}}}
    return project.prefab("level", entities={"n": instance, "z": {}})


@pytest.mark.parametrize("command", ["impact", "replace"])
@pytest.mark.parametrize("nested, address, broken", [
    ("s.glb", "a", "level"), ("mid.prefab.json", "s/a", "level"), ("mid.prefab.json", "s/a", "mid"),
    ("outer.glb", "s/a", "level")])
def test_a_loss_is_not_ruled_out_while_a_user_of_the_scene_is_broken(project, command, nested, address, broken):
    before = parts(project, "assets/s.glb", "a", "b").read_bytes()
    outer = Gltf()
    outer.node("s", extras={"precast.prefab": "s.glb"})
    project.write("assets/outer.glb", outer.glb())
    project.prefab("mid", entities={"s": {"prefab": "s.glb"}, "z": {}})
    project.build(override_through(project, nested, address))
    project.edit(f"assets/{broken}.prefab.json", '"z": {}', '<<<<<<< ours\n"z": {}\n=======\n>>>>>>> theirs')
    refused = project.run(command, "s.glb", parts(project, "new.glb", "b"))
    assert f"assets/{broken}.prefab.json" in [each["file"] for each in refused.errors if each["code"] == "edit-refused"]
    assert (project.root / "assets/s.glb").read_bytes() == before
    project.run(command, "s.glb", parts(project, "more.glb", "a", "b", "c")).succeeds()


def test_a_broken_prefab_that_does_not_use_the_scene_holds_nothing_up(project):
    parts(project, "assets/s.glb", "a", "b")
    parts(project, "assets/other.glb", "a")
    project.build(override_through(project, "other.glb", "a"))
    project.edit("assets/level.prefab.json", '"z": {}', '"z": {')
    assert not project.run("replace", "s.glb", parts(project, "new.glb", "b")).succeeds().diagnostics


def test_an_export_may_mend_the_scene_by_deleting_the_faulty_node(project):
    scene = Gltf()
    scene.node("a", extras={"precast.id": "a", "Health.max": -1})
    scene.node("b", extras={"precast.id": "b"})
    project.write("assets/s.glb", scene.glb())
    override_through(project, "s.glb", "b")
    project.run("replace", "s.glb", parts(project, "new.glb", "b")).succeeds()


def test_a_first_export_is_checked_against_the_overrides_that_wait_for_it(project):
    project.build(override_through(project, "s.glb", "a"))
    refused = project.run("replace", "s.glb", parts(project, "new.glb", "b"))
    assert refused.error("override-orphaned", '"a"') and refused["can_force"] and not refused["replaced"]
    assert [(each["file"], each["orphaned"]) for each in refused["affected"]] == [("assets/level.prefab.json", True)]
    project.run("replace", "s.glb", parts(project, "new.glb", "a")).succeeds()


def test_an_export_for_a_deleted_scene_is_matched_against_its_identity_file(project):
    scene = parts(project, "assets/s.glb", "a")
    level = override_through(project, "s.glb", "a")
    project.build()
    scene.unlink()
    renamed = Gltf()
    renamed.node("renamed", extras={"precast.id": "a"})
    project.run("replace", "s.glb", parts(project, "new.glb", "b")).error("override-orphaned")
    project.run("replace", "s.glb", project.write("new.glb", renamed.glb())).succeeds()
    assert project.dump(level)["n/a"]["active"] is False


@pytest.mark.parametrize("roots", [None, ["level.prefab.json"]])
def test_replace_makes_a_new_scene_if_it_is_sound(project, roots):
    project.settings(**{"roots": roots} if roots else {})
    project.build(project.prefab("level"))
    broken = street(project, "broken.glb", **{"Health.max": -1})
    assert project.run("replace", "new/a.glb", broken).error("out-of-range")["file"] == "assets/new/a.glb"
    assert not (project.root / "assets/new/a.glb").exists()
    for given in ("new/a.glb", "assets/b.glb"):
        result = project.run("replace", given, street(project, "good.glb")).succeeds()
        assert result["scene"] == given.split("assets/")[-1]
    assert "home" in project.dump("new/a.glb")


@pytest.mark.parametrize("scene, new, code", [
    ("./outside.glb", "good.glb", "asset-missing"), ("level.prefab.json", "good.glb", "wrong-asset-kind"),
    ("a.fbx", "good.glb", "wrong-format"), ("a.glb", "gone.glb", "file-missing")])
def test_replace_refuses_what_cannot_be_meant(project, scene, new, code):
    street(project, "good.glb")
    project.prefab("level")
    result = project.run("replace", scene, new, "--force")
    assert result.error(code) and not result["can_force"]
    assert [path.name for path in (project.root / "assets").iterdir()] == ["level.prefab.json"]


def test_assets_lists_names_kinds_and_what_an_exporter_needs(town):
    result = town.run("assets").succeeds()
    kinds = {each["name"]: each["kind"] for each in result["assets"]}
    assert kinds["materials/red.asset.json"] == "Material" and kinds["cars/car_basic.fbx"] == "prefab"
    assert len(kinds) == 5
    assert (result["root"], result["type_files"], result["tags"]) == (str(town.root), ["components.h"], None)
    assert {"name": "cars/car_basic.fbx#mesh/tire", "kind": "mesh"} in town.run(
        "assets", "assets/cars/car_basic.fbx", "--parts")["assets"]
    town.write("components.h", "struct Open {")
    assert town.run("assets").errors[0]["file"] == "components.h"


@pytest.mark.parametrize("new, fix", [("notes.h", 'such as a ".glb" file'), ("b.obj", 'ends with ".obj"')])
def test_replace_advises_another_name_only_for_a_scene(project, new, fix):
    project.write(new, "")
    assert fix in project.run("replace", "a.glb", new).error("wrong-format")["notes"][0]
