"""Reading .aerscene files, and writing them with export."""
import json
import random

import jsonschema
import pytest

from support import o3de, program
from support.aerscenes import body, existing, scene, thing, turn, xyz
from support.maths import assert_close, multiply, position
from support.project import STANDARD_TYPES, assert_like_a_clean_build, field

SCHEMA = json.loads((program.ROOT / "schemas/aerscene.schema.json").read_text())
BOX = {"exist": True, "isTrigger": True, "offset": xyz(1.0, 2.0, 3.0), "size": xyz(4.0, 5.0, 6.0)}
BALL = {"exist": True, "isTrigger": False, "offset": xyz(), "radius": 2.5}
SHIP = {"exist": True, "hoverPID_D": 0.25, "topSpeed": 300.0, "aim": xyz(1.0, 2.0, 3.0), "rival": 2, "team": 1,
        "paint": {"r": 1.0, "g": 0.5, "b": 0.0, "a": 1.0}, "gear": {"Teeth": 9, "worn": True}, "a/b~c": [1, "x"]}
SHIP_TYPES = [{"name": "Gear", "kind": "struct", "fields": [field("teeth", "int32")]},
              {"name": "Hover", "fields": [field("hover_pid_d", "float"), field("speed", "float"),
                                           field("aim", "float[3]", space="point"), field("rival", "entity"),
                                           field("team", "Team"), field("paint", "float[4]"), field("gear", "Gear")]}]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def write(project, document, name="a.aerscene"):
    project.write(f"assets/{name}", document)
    return name


def exported(project, asset, *options, to="out.aerscene"):
    project.run("export", asset, "-o", to, *options).succeeds()
    document = json.loads((project.root / to).read_text())
    jsonschema.Draft7Validator(SCHEMA).validate(document)
    return document


def by_id(document):
    return {each["instanceId"]: each for each in document["objects"]}


def matrix_of(transform):
    """In Precast's space."""
    x, y, z, w = (transform["rotation"][axis] for axis in "xyzw")
    rows = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    unity = [value for row, axis in zip(rows, "xyz")
             for value in [*(r * s for r, s in zip(row, transform["scale"].values())), transform["position"][axis]]]
    mirror = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    return multiply(multiply(mirror, unity + [0, 0, 0, 1]), mirror)


def random_tree(scales):
    rng = random.Random(1)
    return [thing(number, rng.randrange(number + 1, 30) if number < 27 else -1, [rng.uniform(-9, 9) for _ in "xyz"],
                  turn(rng.choice("xyz"), rng.uniform(-170, 170)), rng.choice(scales)) for number in range(30)]


def test_objects_become_entities_and_children_may_come_first(project):
    asset = write(project, scene(thing(-7, 3, (5, 1, 0), name="Wing", isActive=False, tag="Ship", layer="Ground"),
                                 thing(3, position=(4, 0, 0)), thing(9)))
    entities = project.dump(asset)
    assert list(entities) == [".", "3", "-7", "9"]
    wing = entities["-7"]
    assert (wing["path"], wing["active"], wing["tags"], wing["layer"]) == (["o3", "Wing"], False, ["Ship"], "Ground")
    assert position(wing["world"]) == [-5, 1, 0]
    assert wing["components"] == {"Transform": {"position": [-1, 1, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}}
    assert (entities["3"]["tags"], entities["3"]["layer"]) == ([], "")
    assert project.build().diagnostics == []


@pytest.mark.parametrize("scales", [[(2.0, 2.0, 2.0), (1.0, -1.0, 1.0), (-0.5, -0.5, 0.5)], [(1.0, 2.0, 3.0)]])
def test_world_transforms_hold_and_come_back(project, scales):
    objects = random_tree(scales)
    entities = project.dump(write(project, scene(*objects)))
    back = by_id(exported(project, "a.aerscene"))
    for each in objects:
        assert_close(entities[str(each["instanceId"])]["world"], matrix_of(each["transform"]), 1e-4)
        assert_close(matrix_of(back[each["instanceId"]]["transform"]), matrix_of(each["transform"]), 1e-4)
        assert back[each["instanceId"]]["transform"]["scale"] == pytest.approx(each["transform"]["scale"], abs=1e-4)


def test_a_rule_makes_transforms_local(project):
    document = scene(thing(1, position=(4.0, 0.0, 0.0), rotation=turn("y", 90)), thing(2, 1, (0.0, 0.0, 1.0)))
    asset = write(project, document)
    assert_close(position(project.dump(asset)["2"]["world"]), [0, 0, 1])
    project.settings(rules=[{"match": asset, "translate": {"transforms": "local"}}])
    assert_close(position(project.dump(asset)["2"]["world"]), [-5, 0, 0])
    assert exported(project, asset) == existing(document)
    exported(project, asset, to="assets/b.aerscene")
    assert_close(position(project.dump("b.aerscene")["2"]["world"]), [-5, 0, 0])


def test_physics_fills_the_built_ins(project):
    capsule = {**BALL, "height": 7.0}
    asset = write(project, scene(thing(1, rigidbody=body(mass=3.0, isKinematic=True, boxCollider=BOX)),
                                 thing(2, sphereCollider=BALL, rigidbody=body(isStatic=True, capsuleCollider=capsule)),
                                 thing(3, rigidbody=body(False, sphereCollider=BALL))))
    parts = {address: entity["components"] for address, entity in project.dump(asset).items()}
    assert parts["1"]["RigidBody"].items() >= {"motion": "PC_MOTION_KINEMATIC", "mass": 3, "gravity": True}.items()
    assert parts["1"]["Collider"].items() >= {"center": [-1, 2, 3], "size": [4, 5, 6], "trigger": True}.items()
    assert parts["2"]["RigidBody"]["motion"] == "PC_MOTION_STATIC"
    assert (parts["2"]["Collider"]["height"], parts["2~~collider2"]["Collider"]["shape"]) == (7, "PC_SHAPE_SPHERE")
    assert set(parts["3"]) == {"Transform", "Collider"}
    back = by_id(exported(project, asset))
    assert (back[2]["rigidbody"]["sphereCollider"], back[2]["rigidbody"]["capsuleCollider"]) == (BALL, capsule)
    assert len(back) == 3 and back[3]["sphereCollider"] == BALL and "rigidbody" not in back[3]


def test_mesh_names_find_primitives_and_models(project):
    project.write("assets/models/blocks/rock/rock.obj", TRIANGLE)
    project.write("assets/other/rock.obj", TRIANGLE)
    project.car("cars/Car.fbx")
    names = ["Cube", "cube", "Blocks/Rock", "car", "lost"]
    document = scene(*(thing(number, modelRenderer={"exist": True, "meshName": name},
                             meshCollider={"exist": number % 2 == 0, "meshColliderName": name})
                       for number, name in enumerate(names)))
    entities = project.dump(write(project, document))
    meshes = [entities[key]["components"].get("Mesh", {}).get("asset", "").split("#")[0] for key in "01234"]
    assert meshes == [".builtin/shapes", ".builtin/shapes", "models/blocks/rock/rock.obj", "", ".placeholder/mesh"]
    assert entities["2"]["components"]["Collider"]["mesh"].startswith("models/blocks/rock/rock.obj#collision/")
    assert "Mesh" in entities["3~~model/carBody"]["components"]
    assert exported(project, "a.aerscene") == existing(document)
    project.write("assets/lost/lost.obj", TRIANGLE)
    assert project.component("a.aerscene", "4", "Mesh")["asset"].startswith("lost/lost.obj#")
    assert_like_a_clean_build(project)


def rich_scene():
    surface = {"exist": True, "bounciness": 0.25, "staticFriction": 0.6}
    return scene(thing(1, shipControl=SHIP, chunkId=4, waypoint={"index": 3, "position": xyz(1.0)},
                       rigidbody=body(boxCollider=BOX, physicsMaterial=surface, rotationLock=xyz(True, False, True))),
                 thing(2, 1, (1.0, 2.0, 3.0), light={"exist": True, "radius": 10.0}, marker={"exist": True},
                       link={"exist": True, "to": None}),
                 dirLight={"direction": xyz(-1.0, -1.0, -1.0)})


def test_what_has_no_type_is_counted_and_survives(project):
    asset = write(project, rich_scene())
    [summary] = project.build().warnings
    assert summary["code"] == "not-mapped"
    assert all(f"1 {name}" in summary["message"]
               for name in ("shipControl", "physicsMaterial", "rigidbody.rotationLock", "waypoint", "dirLight"))
    assert exported(project, asset) == existing(rich_scene())


@pytest.mark.parametrize("platform", ["host", "unreal"])
def test_a_component_fills_the_games_and_keeps_its_spelling(project, platform):
    project.write("game.types.json", {"types": STANDARD_TYPES + SHIP_TYPES})
    space = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
    project.settings(platforms={"unreal": {"space": space}}, rules=[
        {"match": "*", "translate": {"components": {"shipControl": {"as": "Hover", "fields": {"topSpeed": "speed"}}}}}])
    document = scene(thing(1, position=(1.0, 2.0, 3.0), rotation=turn("x", 30), shipControl=SHIP, boxCollider=BOX),
                     thing(2, HEALTH={"exist": True, "Max": 5.0, "team": 0, "guard": -1, "wreck": None}))
    asset = write(project, document)
    assert project.component(asset, "1", "Hover") == {
        "hover_pid_d": 0.25, "speed": 300, "aim": [-1, 2, 3], "rival": "2", "team": "TEAM_RED",
        "paint": [1, 0.5, 0, 1], "gear": {"teeth": 9}}
    assert project.component(asset, "2", "Health")["max"] == 5
    assert exported(project, asset, "--platform", platform) == existing(document)


def test_it_nests_and_overrides_reach_the_export(project):
    changes = {"RigidBody": None, "Collider": None, "Mesh.asset": ".builtin/shapes#mesh/sphere",
               "Properties.values": {"aerscene/shipControl/topSpeed": 1.5}}
    level = project.prefab("level", entities={"track": {
        "prefab": write(project, rich_scene()), "components": {"Transform.position": [10, 0, 0]},
        "overrides": {"1": {"components": changes}, "2": {"remove": True}}}})
    track, ship = exported(project, level)["objects"]
    assert (track["name"], ship["parent"], ship["transform"]["position"]) == ("track", track["instanceId"], xyz(-10))
    assert ship["shipControl"] == {**SHIP, "topSpeed": 1.5}
    assert ship["modelRenderer"] == {"exist": True, "meshName": "Sphere"}
    assert "rigidbody" not in ship and "boxCollider" not in ship


def test_any_prefab_is_exported_and_reads_back_the_same(project):
    project.data("red", type="Material")
    items = [{"name": "coin", "count": 2}]
    level = project.prefab("level", components={"Health.max": 3}, entities={
        "car": {"prefab": project.car(), "tags": ["a", "b"], "components": {"Health.guard": "lamp"}},
        "lamp": {"parent": "car/carBody", "components": {
            "Light.range": 4, "Bag": {"items": items, "friends": ["car"], "senses": ["HEARS"], "serial": 2**63},
            "Collider": {"shape": "PC_SHAPE_CAPSULE", "axis": [1, 0, 0]}, "Properties.values": {"strength": 10},
            "Mesh": {"asset": ".builtin/shapes#mesh/cube", "materials": {"default": "red.asset.json"}}}}})
    project.settings(layers=["Traffic"], tags=["a", "b"])
    exported(project, level, to="assets/level.aerscene")
    before, after = project.dump(level), project.dump("level.aerscene")
    addresses = {json.dumps(new): json.dumps(old) for old, new in zip(before, after)}
    assert len(before) == len(after) > 5
    for old, new in zip(before.values(), after.values()):
        assert (old["path"], old["tags"]) == (new["path"], new["tags"])
        assert_close(new["world"], old["world"])
        for name in old["components"].keys() - {"Transform"}:
            text = json.dumps(new["components"][name])
            for address, former in addresses.items():
                text = text.replace(address, former)
            assert json.loads(text) == old["components"][name]
    project.run("export", "red.asset.json", "-o", "x.aerscene").error("wrong-asset-kind", "only a prefab")


def shapes(entities):
    """Each mesh's or collider's kind, and where it is."""
    return sorted((name, each["components"][name].get("asset") or each["components"][name]["mesh"] or "",
                   [round(number, 3) + 0 for number in each["world"]])
                  for each in entities.values() for name in ("Mesh", "Collider") if name in each["components"])


def car_scene(project):
    project.car()
    return scene(thing(1, position=(1.0, 2.0, 3.0), modelRenderer={"exist": True, "meshName": "car"},
                       meshCollider={"exist": True, "meshColliderName": "car"}),
                 thing(2, rigidbody=body(boxCollider=BOX, sphereCollider=BALL)))


def test_a_models_colliders_lie_where_its_meshes_do(project):
    document = car_scene(project)
    found = shapes(project.dump(write(project, document)))
    meshes = [(name.split("/")[-1], world) for kind, name, world in found if kind == "Mesh"]
    assert len({str(world) for _, world in meshes}) > 1
    assert [(name.split("/")[-1], world) for kind, name, world in found if kind == "Collider" and name] == meshes
    assert exported(project, "a.aerscene") == existing(document)


@pytest.mark.parametrize("transforms", ["world", "local"])
@pytest.mark.parametrize("changes", [
    {"overrides": {"2~~collider2": {"components": {"Transform.position": [5, 0, 0]}}}},
    {"overrides": {"2~~collider2": {"components": {"Collider.shape": "PC_SHAPE_BOX"}}}},
    {"overrides": {"2~~collider2": {"components": {"Health.max": 7}}}},
    {"overrides": {"1~~model": {"components": {"Transform.position": [5, 0, 0]}}}},
    {"overrides": {"1~~model/carBody/spoiler": {"components": {"Health.max": 7}}}},
    {"overrides": {"1~~model/tire": {"components": {"Transform.position": [5, 0, 0]}}}},
    {"overrides": {"1~~model/tire": {"components": {"Mesh.asset": ".builtin/shapes#mesh/cube"}}}},
    {"overrides": {"1~~model/tire": {"remove": True}}},
    {"overrides": {"1~~model/tire": {"parent": "2"}}},
    {"overrides": {"1~~collider2": {"components": {"Transform.position": [5, 0, 0]}}}},
    {"overrides": {"1~~collider2": {"components": {"Health.max": 7}}}},
    {"overrides": {"1~~collider2": {"remove": True}}},
    {"entities": {"flag": {"parent": "1~~model/carBody/spoiler", "components": {"Collider": {}}}}}])
def test_changes_to_the_children_that_reading_adds_are_exported(project, changes, transforms):
    project.settings(rules=[{"match": "*", "translate": {"transforms": transforms}}])
    level = project.prefab("level", prefab=write(project, car_scene(project)), **changes)
    exported(project, level, to="assets/b.aerscene")
    before, after = project.dump(level), project.dump("b.aerscene")
    assert shapes(after) == shapes(before)
    assert ([each["components"]["Health"] for each in after.values() if "Health" in each["components"]] ==
            [each["components"]["Health"] for each in before.values() if "Health" in each["components"]])


def test_a_model_keeps_its_name_while_nothing_in_it_is_changed(project):
    document = car_scene(project)
    level = project.prefab("level", prefab=write(project, document), overrides={"2": {"name": "Crate"}})
    assert exported(project, level)["objects"] == existing([document["objects"][0],
                                                            {**document["objects"][1], "name": "Crate"}])
    project.run("convert", "a.aerscene", "-o", "assets/c.prefab.json").succeeds()
    assert by_id(exported(project, "c.prefab.json", to="assets/b.aerscene"))[1]["modelRenderer"]["meshName"] == "car"
    assert shapes(project.dump("b.aerscene")) == shapes(project.dump("a.aerscene"))


def test_a_missing_collider_keeps_its_name_under_an_override(project):
    asset = write(project, scene(thing(1, meshCollider={"exist": True, "meshColliderName": "blocks/gone"})))
    level = project.prefab("level", prefab=asset, overrides={"1": {"components": {"Collider.trigger": True}}})
    assert exported(project, level)["objects"][0]["meshCollider"] == {
        "exist": True, "meshColliderName": "blocks/gone", "isTrigger": True}


def test_two_colliders_of_one_shape_and_another_engines_model_are_exported(project):
    project.car()
    twins = write(project, scene(thing(1, rigidbody=body(boxCollider=BOX), boxCollider=BOX)))
    other = write(project, o3de.prefab(a=o3de.entity("A", o3de.model("car.azmodel"))), "a.prefab")
    for asset in (twins, other):
        exported(project, asset, to=f"assets/{asset}.aerscene")
        assert shapes(project.dump(f"{asset}.aerscene")) == shapes(project.dump(asset)) != []


def test_materials_of_a_nested_model_are_counted_and_survive(project):
    project.car()
    document = scene(thing(1, modelRenderer={"exist": True, "meshName": "car", "materials": {"paint": "red"}}))
    assert exported(project, write(project, document)) == existing(document)
    assert project.build().warnings[0]["message"].endswith("1 modelRenderer.materials")


def test_a_root_that_draws_is_an_object_and_lost_shear_is_reported(project):
    level = project.prefab("level", components={"Mesh.asset": ".builtin/shapes#mesh/cube", "Shear.xy": 1})
    assert "shear" in project.run("export", level, "-o", "x.aerscene").warnings[0]["message"]
    assert [each["modelRenderer"]["meshName"] for each in exported(project, level)["objects"]] == ["Cube"]


def test_the_engines_own_files_and_the_earliest_read(project):
    saved = [{key: value for key, value in each.items() if key in ("instanceId", "parent", "transform")}
             for each in (thing(0, 2**32 - 1, (1, 3, 5)), thing(1, 0, scale=(0, 0, 0)))]
    saved[1]["transform"]["exist"] = False
    entities = project.dump(write(project, {"object": saved}))
    assert entities["1"]["path"] == ["0", "1"] and entities["1"]["active"]
    assert entities["1"]["world"] == entities["0"]["world"]
    assert not project.dump(write(project, {"objects": [{**saved[0], "active": False}]}))["0"]["active"]


def test_a_missing_parent_is_a_warning_and_rules_exclude(project):
    asset = write(project, scene(thing(1, 77, (2, 0, 0)), thing(2, name="Helper"), thing(3, 2, light={})))
    project.settings(rules=[{"match": asset, "translate": {"exclude": "Help*"}}])
    assert [each.get("line") for each in project.build().warnings] == [project.line_of("assets/a.aerscene", "77")]
    assert list(project.dump(asset)) == [".", "1"]


@pytest.mark.parametrize("objects, code, mark", [
    ([thing(1), thing("seven")], "schema-mismatch", '"seven"'),
    ([thing(1, rotation=xyz(0.125))], "schema-mismatch", '"rotation"'),
    ([thing(1, rigidbody=body(mass="heavy"))], "schema-mismatch", "heavy"),
    ([thing(1, waypoint={"exist": "maybe"})], "schema-mismatch", "maybe"),
    ([thing(1), {**thing(2), "instanceId": 1.0}], "duplicate-key", '"instanceId": 1.0'),
    ([thing(1, 22), thing(22, 1)], "parent-cycle", '"parent": 22'),
    ([thing(1, health={"exist": True, "max": -4})], "out-of-range", '"health"'),
    ([thing(1), thing(2, position=(1e300, 0, 0))], "out-of-range", None)])
def test_errors_have_their_lines(project, objects, code, mark):
    error = project.run("build", write(project, scene(*objects))).error(code)
    assert error["file"] == "assets/a.aerscene"
    assert error["line"] == project.line_of(error["file"], mark) if mark else error["line"] > 1
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(scene(*objects)) == (code != "schema-mismatch")


@pytest.mark.parametrize("text, code", [('{"objects": [', "json-syntax"), ("{}", "schema-mismatch"),
                                        ("[]", "schema-mismatch"), ("%YAML 1.1", "wrong-format")])
def test_a_file_that_is_no_scene_is_refused(project, text, code):
    project.run("build", write(project, text)).error(code)
