"""O3DE's prefabs, and its projects as they stand."""
import copy
import json
import math
import posixpath
import shutil

import pytest

from support import program
from support.heavy import CORPUS, needs_corpus
from support.maths import assert_close, position
from support.o3de import (PHYSICS_GROUP, asset, component, configured, entity, group, instance, model, patch, prefab,
                          selection, world)
from support.project import STANDARD_TYPES, Project, assert_like_a_clean_build, field

PLACE = "/ContainerEntity/Components/T"
TURNED = {"Translate": [1, 2, 3], "Rotate": [20, 30, 40], "UniformScale": 2}
LAMP = prefab(post=entity("Post", **TURNED),
              bulb=entity("Bulb", component("Health", max=5, guard="post"), parent="post", Translate=[0, 0, 4]))


def write(project, document, name="a.prefab"):
    project.write(f"assets/{name}", document)
    return name


def with_lamp(project, *patches, **entities):
    write(project, LAMP, "Props/Lamp.prefab")
    return write(project, prefab(instances={"one": instance("props/lamp.prefab", *patches)}, **entities))


def messages(result, code):
    return [each["message"] for each in result.diagnostics if each["code"] == code]


def children(entities, address):
    index = list(entities).index(address)
    return [each["address"] for each in entities.values() if each["parent"] == index]


def test_entities_are_where_o3de_has_them(project):
    entities = project.dump(write(project, LAMP))
    assert [(each["address"], each["path"]) for each in entities.values()] == [
        (".", []), ("post", ["Post"]), ("bulb", ["Post", "Bulb"])]
    assert position(entities["post"]["world"]) == [-1, 3, 2]
    assert_close(entities["bulb"]["world"], world(TURNED, {"Translate": [0, 0, 4]}))
    assert entities["bulb"]["components"]["Health"] == {"max": 5, "team": "TEAM_BLUE", "guard": "post", "wreck": None}


def test_patches_reach_through_two_instances_and_what_files_leave_out(project):
    write(project, LAMP, "Props/Lamp.prefab")
    write(project, prefab(instances={"left": instance("Props/Lamp.prefab", patch(
        "replace", PLACE + "/Transform Data/Translate/2", 7))}), "street.prefab")
    name = write(project, prefab(hill=entity("Hill", Translate=[5, 0, 0]), instances={"s": instance(
        "street.prefab", patch("remove", "/LinkId"), patch("replace", PLACE + "/Parent Entity", "../hill"),
        patch("replace", "/Instances/left" + PLACE + "/Transform Data/Translate/0", 1),
        patch("replace", "/Instances/left/Entities/bulb/Name", "Globe"),
        patch("replace", "/Instances/left/Entities/bulb/Components/0/guard", "../../hill"),
        patch("replace", "/Instances/left/Entities/bulb/Components/T/Transform Data/Rotate/1", 90))}))
    assert not project.build().diagnostics
    bulb = project.dump(name)["s/left/bulb"]
    assert bulb["path"] == ["Hill", "container", "container", "Post", "Globe"]
    assert (bulb["components"]["Health"]["guard"], bulb["components"]["Health"]["max"]) == ("hill", 5)
    assert_close(bulb["world"], world({"Translate": [6, 0, 7]}, TURNED, {"Translate": [0, 0, 4], "Rotate": [0, 90]}))


def test_patches_add_and_remove_entities_components_and_instances(project):
    entities = project.dump(with_lamp(
        project, patch("add", "/Entities/moth", entity("Moth", parent="bulb")),
        patch("replace", "/Entities/moth/IsRuntimeActive", False),
        patch("add", "/Entities/post/Components/new", component("Health", max=1)),
        {"op": "copy", "from": "/Entities/bulb/Components/0/max", "path": "/Entities/post/Components/new/max"},
        patch("remove", "/Entities/bulb/Components/0"),
        patch("add", "/Instances/twin", instance("Props/Lamp.prefab", patch("remove", "/Entities/bulb")))))
    assert list(entities) == [".", "one", "one/post", "one/bulb", "one+moth", "one+twin", "one+twin/post"]
    assert not entities["one+moth"]["active"] and entities["one+moth"]["path"][-2:] == ["Bulb", "Moth"]
    assert entities["one/post"]["components"]["Health"]["max"] == 5
    assert "Health" not in entities["one/bulb"]["components"]


@pytest.mark.parametrize("stale, words", [
    (patch("replace", "/Entities/gone/Name", "x"), "no such entity"),
    (patch("replace", "/Instances/gone/ContainerEntity/Name", "x"), "no such instance"),
    (patch("replace", "/Entities/bulb/Components/9/max", 1), "no such component"),
    (patch("replace", "/Entities/post/Components/T/Transform Data/Translate/3", 1), "past the end"),
    (patch("replace", "/Entities/post/Components/T/Transform Data/Translate/0", "far"), "a number"),
    (patch("replace", "/Entities/post/Components/T/Parent Entity", "gone"), "no parent"),
    (patch("replace", "/Entities/post/Components/T/Parent Entity", "bulb"), "below itself"),
    (patch("test", "/Entities/post/Name", "Pole"), "another"),
    (patch("replace", "", {}), "names no entity"),
    (patch("swap", "/Entities/post"), '"op"'),
    (patch("add", "/Instances/x", {}), "Source")])
def test_a_stale_patch_is_a_warning_and_the_others_apply(project, stale, words):
    result = project.run("dump", with_lamp(project, stale, patch("replace", "/Entities/bulb/Name", "Globe"))).succeeds()
    warning, = result.warnings
    assert words in warning["message"] and warning["file"] == "assets/a.prefab" and warning["line"]
    assert result["entities"][-1]["path"][-1] == "Globe"


def test_a_child_of_what_a_patch_deletes_is_not_lost(project):
    asset_name = with_lamp(project, patch("remove", "/Entities/post"), moth=entity("Moth", parent="one/bulb"),
                           old=entity("Old", parent=12))
    assert children(project.dump(asset_name), ".") == ["moth", "old", "one"]
    assert sorted(each.split('"')[1] for each in messages(project.build(), "override-orphaned")) == ["12", "one/bulb"]
    with_lamp(project, patch("remove", "/Entities/post"), moth=entity("Moth", parent="one/bulb"))
    project.edit("assets/a.prefab", '"Patches": [', '"Patches": [%s,' % json.dumps(
        patch("replace", "/Entities/bulb/Components/T/Parent Entity", "ContainerEntity")))
    assert not project.build().diagnostics
    assert children(project.dump(asset_name), "one/bulb") == ["moth"]


def test_helpers_keep_their_addresses_and_overrides_whatever_is_patched(project):
    box = component("EditorColliderComponent", ShapeConfiguration={"ShapeType": 1})
    project.car()
    write(project, prefab(a=entity("A", component("Health"), box, box, box, box, model("car.azmodel")),
                          b=entity("B", box)), "crate.prefab")
    write(project, prefab(instances={"i": instance("crate.prefab")}))
    level = project.prefab("level", prefab="a.prefab", overrides={
        address: {"components": {"Health.max": 9}} for address in ("i/a~~Collider~~2", "i/a~~model/tire")})
    before = project.dump(level)
    assert "i/a~~Collider~~3" in before
    write(project, prefab(instances={"i": instance(
        "crate.prefab", patch("replace", "/Entities/a/Components/3/ShapeConfiguration/ShapeType", 0),
        patch("remove", "/Entities/a/Components/4"), patch("add", "/Entities/b/Components/new", box))}))
    after = project.dump(level)
    assert set(before) ^ set(after) == {"i/a~~Collider~~3", "i+b~~Collider"}
    changed = after["i/a~~Collider~~2"]["components"]
    assert (changed["Collider"]["shape"], changed["Health"]["max"]) == ("PC_SHAPE_SPHERE", 9)


def test_a_type_may_be_only_a_uuid(project):
    document = prefab(a=entity("A", parent="b", Translate=[1, 2, 3]), b=entity("B"))
    entities = project.dump(write(project, json.dumps(document).replace(" TransformComponent", "")))
    assert children(entities, "b") == ["a"] and position(entities["a"]["world"]) == [-1, 3, 2]


def test_only_what_is_spawned_is_counted(project):
    only = component("EditorOnlyEntityComponent", IsEditorOnly=True)
    write(project, prefab(a=entity("A", component("Fog")), b=entity("B", component("Fog"), only),
                          c=entity("Helper", component("Hum"))))
    project.settings(rules=[{"match": "**", "translate": {"exclude": "Helper"}}])
    assert messages(project.build(), "not-mapped") == ["these have no mapping: 1 Fog"]


def test_an_instance_with_an_empty_alias_or_a_twins_gets_its_own_patches(project):
    write(project, LAMP, "lamp.prefab")
    renamed = {alias: instance("lamp.prefab", patch("replace", "/Entities/post/Name", name))
               for alias, name in (("", "A"), ("x", "B"), ("twin", "C"))}
    write(project, json.dumps(prefab(instances=renamed)).replace('"twin"', '"x"'))
    assert [each["path"][1] for each in project.dump("a.prefab").values() if len(each["path"]) == 2] == ["A", "B", "C"]


def test_a_missing_source_or_model_is_a_placeholder_in_its_place(project):
    move = patch("replace", "/ContainerEntity/Components/Component_[1]/Transform Data/Translate/1", 3)
    name = write(project, prefab(rock=entity("Rock", model("objects/rock.azmodel", "objects/rock.fbx")), instances={
        "a": instance("gone.prefab", move, patch("replace", "/Entities/x/Name", "y")),
        "b": instance("assets/pot_fbx.procprefab", move)}))
    result = project.run("dump", name).succeeds()
    assert sorted(each.split('"')[1] for each in messages(result, "asset-missing")) == [
        "assets/pot.fbx", "gone.prefab", "objects/rock.fbx#mesh/rock"]
    assert "1 patch inside a missing prefab" in messages(result, "not-mapped")[0]
    entities = {each["address"]: each for each in result["entities"]}
    assert position(entities["a"]["world"]) == position(entities["b"]["world"]) == [0, 0, 3]
    assert entities["rock"]["components"]["Mesh"]["asset"] == ".placeholder/mesh"


def test_loops_and_damage_are_errors_with_a_place(project):
    write(project, prefab(instances={"i": instance("b.prefab")}))
    write(project, prefab(instances={"i": instance("a.prefab")}), "b.prefab")
    assert project.run("dump", "a.prefab").error("prefab-cycle", "a.prefab")["line"]
    write(project, prefab(a=entity("A", parent="b"), b=entity("B", parent="a")))
    project.run("dump", "a.prefab").error("parent-cycle")
    write(project, prefab(a=entity("A", Translate=[0, "up", 0])))
    assert project.run("dump", "a.prefab").error("wrong-type")["line"] == project.line_of("assets/a.prefab", '"up"')
    write(project, prefab(instances={"i": {"Source": "gone.prefab", "Patches": "none"}}))
    assert project.run("dump", "a.prefab").error("wrong-type")["line"] == project.line_of("assets/a.prefab", '"none"')
    write(project, {"Entities": {}})
    project.run("dump", "a.prefab").error("missing-key", "ContainerEntity")


def test_order_editor_only_entities_and_stretch(project):
    only = component("EditorOnlyEntityComponent", IsEditorOnly=True)
    stretch = component("EditorNonUniformScaleComponent", NonUniformScale=[2, 3, 4])
    write(project, prefab(
        component("EditorEntitySortComponent", Child_Entity_Order=["wall", "gone", "guide"]),
        last=entity("Last"), guide=entity("Guide", only, **TURNED), wall=entity("Wall", stretch),
        kept=entity("Kept", parent="guide", Translate=[1, 0, 0]), sign=entity("Sign", parent="wall", **TURNED)))
    entities = project.dump("a.prefab")
    assert children(entities, ".") == ["wall", "kept", "last"]
    assert_close(entities["kept"]["world"], world(TURNED, {"Translate": [1, 0, 0]}))
    assert entities["wall"]["components"]["Transform"]["scale"] == [2, 4, 3]
    assert_close(entities["sign"]["world"], world(TURNED))
    outer = project.dump(write(project, prefab(instances={"i": instance("a.prefab", patch(
        "replace", "/Entities/guide/Components/T/Transform Data/Translate/0", 9))}), "b.prefab"))
    assert_close(outer["i/kept"]["world"], world({**TURNED, "Translate": [9, 2, 3]}, {"Translate": [1, 0, 0]}))


def test_lights_cameras_and_physics(project):
    box = component("EditorColliderComponent", ColliderConfiguration={"Position": [1, 2, 3], "Trigger": True},
                    ShapeConfiguration={"ShapeType": 1.0, "Box": {"Configuration": [4, 5, 6]}})
    pill = component("EditorColliderComponent", ShapeConfiguration={"ShapeType": "Capsule"})
    entities = project.dump(write(project, prefab(
        sun=entity("Sun", configured("AZ::Render::EditorDirectionalLightComponent")),
        spot=entity("Spot", configured("AZ::Render::EditorAreaLightComponent", LightType=7, IntensityMode=1)),
        bulb=entity("Bulb", configured("AZ::Render::EditorAreaLightComponent", LightType="6", Color=[1, 0, 0])),
        eye=entity("Eye", configured("EditorCameraComponent", Field_of_View=60)),
        crate=entity("Crate", box, pill, component("EditorTagComponent", Tags=["Loot"]),
                     component("EditorRigidBodyComponent", Configuration={"Mass": 3, "Kinematic": True})))))
    for address, aim in (("sun", [0, 0, 1]), ("eye", [0, 0, 1]), ("spot", [0, 1, 0])):
        assert_close([-each for each in entities[address]["world"][2:12:4]], aim)
    lights = [entities[address]["components"]["Light"] for address in ("sun", "spot", "bulb")]
    assert_close([each["intensity"] for each in lights], [40, 100, 100 / (4 * math.pi)])
    assert_close([lights[1]["outer_angle"], entities["eye"]["components"]["Camera"]["fov_y"]],
                 [math.pi / 4, math.pi / 3])
    crate = entities["crate"]["components"]
    assert [crate["Collider"][key] for key in ("center", "size", "trigger")] == [[-1, 3, 2], [4, 6, 5], True]
    assert (crate["RigidBody"]["motion"], crate["RigidBody"]["mass"]) == ("PC_MOTION_KINEMATIC", 3)
    assert entities["crate"]["tags"] == ["Loot"]
    second = entities[children(entities, "crate")[0]]["components"]["Collider"]
    assert (second["shape"], second["radius"], second["height"]) == ("PC_SHAPE_CAPSULE", 0.25, 1)


def test_the_games_components_by_name_or_rule_and_a_summary_of_the_rest(project):
    project.write("game.types.json", {"types": [*STANDARD_TYPES, {"name": "Mover", "fields": [
        field("goal", "float[3]", space="point"), field("speed", "float")]}]})
    project.settings(rules=[{"match": "**", "translate": {"components": {"PatrolComponent": "Mover", "Hum": None}}}])
    write(project, LAMP, "Lamp.prefab")
    wrapped = {"$type": "GenericComponentWrapper", "m_template": component("Gem::PatrolComponent", Speed=2)}
    write(project, prefab(a=entity(
        "A", wrapped, configured("EditorHealthComponent", Max=3, Wreck=asset("lamp.spawnable"), Armour=1),
        component("Hum"), component("Fog"), component("Fog"), component("EditorLockComponent"),
        component("EditorDisabledCompositionComponent", DisabledComponents=[component("Bag")]))))
    name = write(project, prefab(instances={"i": instance(
        "a.prefab", patch("replace", "/Entities/a/Components/0/m_template/Goal/1", 5))}), "b.prefab")
    components = project.dump(name)["i/a"]["components"]
    assert components["Mover"] == {"goal": [0, 0, 5], "speed": 2}
    assert (components["Health"]["max"], components["Health"]["wreck"]) == (3, "Lamp.prefab")
    assert messages(project.run("dump", "a.prefab"), "not-mapped") == [
        "these have no mapping: 2 Fog, 1 EditorHealthComponent.Armour, 1 disabled Bag"]


def test_it_nests_and_takes_overrides(project):
    level = project.prefab("level", entities={"x": {"prefab": with_lamp(project),
                                                    "overrides": {"one/bulb": {"components": {"Health.max": 9}}}}})
    health = project.component(level, "x/one/bulb", "Health")
    assert (health["max"], health["guard"]) == (9, "x/one/post")
    project.edit("assets/Props/Lamp.prefab", '"Bulb"', '"Globe"')
    assert project.dump(level)["x/one/bulb"]["path"][-1] == "Globe"
    assert_like_a_clean_build(project)


def test_models_by_id_or_hint_with_materials_levels_and_shapes(project):
    project.car("Cars/Car.fbx")
    project.data("paint/red", type="Material", values={"roughness": 0.5})
    levels = {"$type": "LodRule", "nodeSelectionList": [selection(["RootNode.tire"])]}
    project.write("assets/Cars/Car.fbx.assetinfo", {"values": [
        group("Body", ["RootNode.carBody"], (), levels),
        {"$type": PHYSICS_GROUP, "name": "Body", "export method": 1, "NodeSelectionList": selection(["RootNode"])}]})
    red = configured("EditorMaterialComponent", materials={"{}": {"MaterialAsset": asset("paint/red.azmaterial")}})
    shape = component("EditorMeshColliderComponent",
                      ShapeConfiguration={"PhysicsAsset": {"Asset": asset("cars/body.fbx.pxmesh")}})
    entities = project.dump(write(project, prefab(
        hinted=entity("A", model("cars/body.azmodel"), shape),
        moved=entity("B", model("old/body.fbx.azmodel", "cars/car.fbx"), red))))
    hinted, moved = entities["hinted"]["components"], entities["moved"]["components"]
    assert hinted["Mesh"]["asset"] == moved["Mesh"]["asset"] == "Cars/Car.fbx#mesh/Body"
    assert hinted["Mesh"]["materials"] and hinted["Mesh"]["materials"].keys() == moved["Mesh"]["materials"].keys()
    assert all(each.startswith("Cars/Car.fbx#material/") for each in hinted["Mesh"]["materials"].values())
    assert set(moved["Mesh"]["materials"].values()) == {"paint/red.asset.json"}
    assert [each["mesh"] for each in hinted["Lod"]["levels"]] == [None, "Cars/Car.fbx#mesh/Body.lod1"]
    assert [hinted["Collider"][key] for key in ("shape", "mesh")] == ["PC_SHAPE_HULL", "Cars/Car.fbx#hull/Body.convex"]


def test_a_scene_without_that_model_is_nested_whole(project):
    project.car("car.fbx")
    entities = project.dump(write(project, prefab(a=entity("A", model("car.azmodel"), Translate=[0, 0, 5]))))
    alone = project.dump("car.fbx")["carBody"]
    assert entities["a~~model/carBody"]["components"]["Mesh"] == alone["components"]["Mesh"]
    assert_close([entities["a~~model/carBody"]["world"][7]], [alone["world"][7] + 5])


def test_a_procprefab_is_its_scenes_prefab_and_takes_patches(project):
    project.car("car.fbx")
    project.car("van.fbx")
    project.write("assets/van.fbx.assetinfo",
                  {"values": [{"$type": "PrefabGroup", "name": "lamp", "prefabDomData": LAMP}]})
    write(project, LAMP, "kept_fbx.procprefab")
    entities = project.dump(write(project, prefab(instances={
        "kept": instance("kept_fbx.procprefab"),
        "car": instance("car_fbx.procprefab", patch("replace", "/Entities/spoiler/Name", "Wing"), patch(
            "replace", "/Entities/spoiler/Components/Component_[7]/Transform Data/Translate/2", 9)),
        "lamp": instance("lamp.procprefab", patch("replace", "/Entities/bulb/Components/0/max", 1))})))
    spoiler, before = entities["car/carBody/spoiler"], project.dump("car.fbx")["carBody/spoiler"]["components"]
    x, _, z = before["Transform"]["position"]
    assert spoiler["path"][-1] == "Wing" and spoiler["components"]["Transform"]["position"] == [x, 9, z]
    assert spoiler["components"]["Mesh"] == before["Mesh"]
    assert [entities[f"{alias}/bulb"]["components"]["Health"]["max"] for alias in ("lamp", "kept")] == [1, 5]


def test_a_patch_of_a_node_that_the_scenes_prefab_lacks_is_a_warning(project):
    project.car("car.fbx")
    name = write(project, prefab(instances={"car": instance(
        "car_fbx.procprefab", patch("replace", "/Entities/spoiler/Name", "Wing"))}))
    assert not project.build().diagnostics
    project.write("assets/car.fbx.manifest.json", {"exclude": ["spoiler"]})
    warning, = project.run("dump", name).succeeds().warnings
    assert "no such entity" in warning["message"] and warning["line"]


def test_a_model_is_sought_in_scenes_with_a_manifest_first(project):
    project.write("assets/broken.fbx", "no scene")
    project.write(f"assets/{project.car()}.assetinfo", {"values": [group("tire", ["RootNode.tire"])]})
    name = write(project, prefab(a=entity("A", model("tire.azmodel"))))
    assert project.component(name, "a", "Mesh")["asset"] == "car.fbx#mesh/tire"


def test_a_project_as_it_stands(tmp_path):
    project = Project(tmp_path / "Game")
    (project.root / "assets").rmdir()
    project.write("project.json", {"project_name": "Game"})
    project.write("Gems/Art/Props/Assets/Cars/Car.fbx", (program.CARS / "v1/car_basic.fbx").read_bytes())
    project.write("Gems/Art/Props/Assets/Lamp.prefab", "{ hidden by the project's own")
    project.write("Cache/linux/broken.prefab", "{")
    project.write("Lamp.prefab", prefab(car=entity("Car", model("cars/car.fbx.azmodel", "Cars/Car.fbx"))))
    project.write("Levels/A/A.prefab", prefab(instances={"i": instance("Lamp.prefab")}))
    assert not project.build().diagnostics
    assert project.component("Levels/A/A.prefab", "i/car", "Mesh")["asset"] == "Cars/Car.fbx#mesh/Car"
    assert not list(project.root.rglob("*.ids"))
    assert len(program.run("dump", "A.prefab", cwd=project.root / "Levels/A").succeeds()["entities"]) == 3
    project.write("Gems/Art/Props/gem.json", {"gem_name": "Props"})
    assert program.run("dump", "Cars/Car.fbx#mesh/Car", cwd=project.root / "Gems/Art/Props").succeeds()


def test_another_tools_project_json_changes_nothing(project):
    project.write("project.json", {"name": "web"})
    project.dump(project.car())
    assert (project.root / "assets/car.fbx.ids").exists()


def expanded(roots, path):
    """As O3DE would expand it, as far as transforms and names go."""
    files = [file for root in roots if (file := root / path).is_file()]
    document = json.loads(files[0].read_text()) if files else prefab()
    for alias, each in document.get("Instances", {}).items():
        inner = document["Instances"][alias] = expanded(roots, each["Source"])
        for change in each.get("Patches", ()):
            *steps, last = change["path"][1:].split("/")
            if last in ("Name", "Parent Entity") or steps[-1:] == ["Translate"]:
                holder = inner
                for step in steps:
                    holder = holder.setdefault(step, [0, 0, 0] if step == "Translate" else {})
                holder[int(last) if last.isdigit() else last] = copy.deepcopy(change["value"])
    return document


def placed(document, scope, found):
    """By alias path: its parent's path, its transform, and whether it is only for the editor."""
    container = document["ContainerEntity"]
    for alias, each in [("ContainerEntity", container), *document.get("Entities", {}).items()]:
        data = next(part for part in each["Components"].values() if part["$type"].endswith(" TransformComponent"))
        usual = "../ContainerEntity" if each is container else "ContainerEntity"
        only = each is not container and any(part.get("IsEditorOnly") for part in each["Components"].values())
        found[scope + alias] = (posixpath.normpath(scope + (data.get("Parent Entity") or usual)),
                                data.get("Transform Data", {}), only)
    found.setdefault(scope + container["Id"], (scope + "ContainerEntity", {}, True))
    for alias, each in document.get("Instances", {}).items():
        placed(each, f"{scope}{alias}/", found)
    return found


@needs_corpus
@pytest.mark.parametrize("top", ["development", "at-4588cb605d", "at-4d11131566", "at-33d2511824"])
def test_every_prefab_of_the_corpus_has_its_entities_in_their_places(tmp_path, top):
    project = Project(shutil.copytree(CORPUS / "o3de" / top, tmp_path / top, copy_function=shutil.copyfile))
    (project.root / "assets").rmdir()
    assert {each["code"] for each in project.build().diagnostics} <= {"asset-missing", "not-mapped"}
    roots = [project.root / "AutomatedTesting", *project.root.glob("Gems/**/Assets")]
    for file in sorted(project.root.rglob("*.prefab")):
        found = placed(expanded(roots, file), "", {})
        entities = project.dump(file.relative_to(project.root))
        expected = {path.removesuffix("/ContainerEntity").replace("ContainerEntity", "."): path
                    for path, (_, _, only) in found.items() if not only}
        assert {address for address in entities if "~~" not in address} == set(expected), file
        for address, path in expected.items():
            chain = []
            while path in found:
                path, data, _ = found[path]
                chain.insert(0, data)
            # A light or a camera is turned, and one entity is stretched.
            matrix, ours = world(*chain), entities[address]["world"]
            assert_close(position(ours), position(matrix), scale=max(1, *map(abs, matrix)))
            components = entities[address]["components"]
            if not {"Light", "Camera"} & set(components) and len(set(components["Transform"]["scale"])) == 1:
                assert_close(ours, matrix)
