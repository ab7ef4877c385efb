"""What scripts can read and make."""
import json
import sys

import pytest

from support import program
from support.exports import glb, node, prop
from support.fbx import Fbx, prop as fbx_property
from support.gltf import Gltf
from support.maths import position

CAR = "cars/car_basic.fbx"
TRUCK = "cars/car_truck.glb"


@pytest.fixture
def car(project):
    project.car()
    return project


def passes(project, body, scene="car.fbx", **more):
    project.script(body, match=scene, **more)
    return project.build()


def use_examples(town, match, *names):
    for name in names:
        town.write(f"scripts/{name}", (program.SCRIPTS / name).read_bytes())
    town.settings(types=["components.h"], roots=["cars/*"], rules=[{
        "match": match,
        "script": [f"scripts/{name}" for name in names]
    }])


def wheels(entities):
    return {address: each for address, each in entities.items() if each["name"].startswith("attachment")}


def test_the_car_gets_four_wheels_and_the_truck_six_and_an_override_holds_through_final_art(town):
    use_examples(town, "cars/car_*", "process_car.py")
    for scene, count in ((CAR, 4), (TRUCK, 6)):
        assert [each["components"]["Mesh"]["asset"]
                for each in wheels(town.dump(scene)).values()] == [f"{scene}#mesh/tire"] * count
    wheel = "carBody/attachment_front_left"
    level = town.prefab("mine", prefab=CAR, overrides={wheel: {"components": {"Health.max": 1}}})
    ids = {each["id"] for each in town.dump(level).values()}
    scenes = json.loads((program.CARS / "expected.json").read_text())["scenes"]
    for version in ("v2", "v3"):
        town.car(CAR, version)
        entities = town.dump(level)
        points = {each["path"][-1]: each["position"] for each in scenes[f"{version}/car_basic"]["nodes"]}
        for each in wheels(entities).values():
            assert position(each["world"]) == pytest.approx(points[each["name"]], abs=1e-4)
        assert entities[wheel]["components"]["Health"]["max"] == 1 and {each["id"] for each in entities.values()} == ids
    assert entities[wheel]["path"][0] == "body_final" and set(
        entities[wheel]["components"]["Mesh"]["materials"]) == {"rubber", "rim"}


def test_the_example_of_variations(town):
    use_examples(town, CAR, "variations.py")
    assert [len(town.dump(f"{CAR}#prefab/{name}")) for name in ("plain", "night", "sport")] == [6, 8, 9]


def test_the_example_of_game_logic(town):
    use_examples(town, CAR, "breakable.py")
    health = town.component(CAR, "carBody", "Health")
    assert health["max"] == 80 and town.component(health["wreck"], ".", "Mesh")["asset"] == f"{CAR}#mesh/carBody"


def test_the_example_of_a_line_up_grows_with_each_incoming_asset(town):
    use_examples(town, TRUCK, "lineup.py")
    for count, version in enumerate(("v1", "v2", "v3"), 1):
        town.car(f"incoming/{version}.fbx", version)
        row = [
            position(each["world"])[0] for each in town.dump(f"{TRUCK}#prefab/lineup").values() if each["parent"] == 0
        ]
        assert len(row) == count and all(right - left > 4 for left, right in zip(row, row[1:]))
    assert json.loads(town.run(
        "dump", f"{TRUCK}#file/lineup.json")["text"])["incoming/v1.fbx"]["size"] == pytest.approx([4.025, 1.4, 4],
                                                                                                  abs=0.01)


def test_the_example_that_updates_every_prefab_without_a_re_export(town):
    use_examples(town, "cars/*", "variations.py", "update_all.py")
    for name in (CAR, f"{TRUCK}#prefab/night"):
        light = town.dump(name)["carBody/headlight_left"]
        assert (light["components"]["Light"]["range"], light["tags"]) == (30, ["lamp"])
    assert town.dump(CAR)["tire"]["components"]["Mesh"]


def test_the_example_of_cars_from_the_parts_of_other_scenes(town):
    use_examples(town, TRUCK, "assemble.py")
    town.build()
    town.car(CAR, "v3")
    entities = town.dump(f"{TRUCK}#prefab/basic_heavy")
    assert entities["carBody"]["name"] == "body_final" and len(wheels(town.dump(f"{TRUCK}#prefab/truck_road"))) == 6
    assert {each["components"]["Mesh"]["materials"]["rubber"]
            for each in wheels(entities).values()} == {f"{TRUCK}#material/rubber"}


def test_the_order_of_a_loop_changes_no_id(car):
    body = "p = manifest.prefab()\nfor n in {}:\n    p.create('on ' + n.name, p.add(n))"
    car.script(body.format("scene.walk()"))
    before = {address: each["id"] for address, each in car.dump("car.fbx").items()}
    car.script(body.format("reversed(list(scene.walk()))"))
    assert {address: each["id"] for address, each in car.dump("car.fbx").items()} == before and len(before) == 19


def test_a_script_reads_the_scene(car):
    car.build()
    car.car(version="v3")
    passes(
        car, """
        body, wing = scene.find("carBody"), scene.find("spoiler")
        assert (wing.key, wing.path, wing.kind) == ("carBody/spoiler", "body_final/rear_kit/spoiler", "mesh")
        assert wing is scene.find(wing.path) is scene.find(wing.key)
        assert wing.parent.parent is body is scene.find("body_final")
        assert list(scene) == [n for root in scene.roots for n in root.walk()] and wing.parent in body.children
        assert [round(v, 3) for v in wing.world_position + wing.position] == [0, 1.2, -2, 0, 0.35, -0.25]
        assert len(wing.world) == 16 and wing.rotation == (0, 0, 0, 1) and wing.scale == (1, 1, 1)
        assert round(body.bounds.size[2], 3) == 4.6 and wing.parent.bounds is None and scene.bounds.max[0] > 3
        assert len(scene.find_all("body_final/*")) == 8 and scene.get("nothing") is None and "tire" in scene
        mesh = body.mesh
        assert mesh.positions.shape[1] == 3 and mesh.positions.readonly and mesh.uvs[0].shape == (len(mesh.normals), 2)
        assert max(max(row) for row in mesh.triangles.tolist()) == len(mesh.positions) - 1 and mesh.tangents is None
        assert sum(map(len, mesh.slot_triangles.values())) == len(mesh.triangles)
        assert round(mesh.bounds.max[2], 3) == 2.3
        assert body.materials["paint"].properties == {"surface": "metal"}
        assert len(body.materials["glass"].values["base_color"]) == 4
        for change in (lambda: setattr(body, "name", "x"), lambda: body.properties.update(a=1)):
            try:
                change()
            except (AttributeError, TypeError):
                continue
            assert False
    """)


def test_properties_arrive_exact_and_typed(project):
    values = {"big": 2**63 + 1, "whole": 1200.0, "on": True, "text": "é\n", "list": [1, "a"], "way": [1.5, 2, 3]}
    scene = Gltf()
    scene.json["scenes"][0]["extras"] = values
    scene.node("n", extras=values, mesh=scene.mesh("m", scene.primitive(material=scene.add("materials", extras=values)),
                                                   extras=values))
    project.write("assets/s.glb", scene.glb())
    fbx = Fbx()
    fbx.model("n", fbx_property("side", "enum", 1, "left~right", flags="AU"))
    project.write("assets/s.fbx", fbx.binary())
    passes(project, f"""
        for each in (scene, scene.find("n"), scene.meshes[0], scene.materials[0]):
            assert repr(dict(each.properties)) == {repr(dict(sorted({**values, "way": (1.5, 2.0, 3.0)}.items())))!r}
        side = precast.load("s.fbx").find("n").properties["side"]
        assert (side, side.label) == (1, "right")
    """, "s.glb")


def test_find_all_says_when_only_a_former_name_matches(project):
    project.write("assets/s.glb", glb(prop("tmp_door", 0)))
    passes(project, "assert scene.find_all('tmp_*')", "s.glb")
    project.write("assets/s.glb", glb(prop("door", 0)))
    warning, = project.build().warnings
    assert (warning["code"], warning["line"]) == ("script-warning", 3) and "former=False" in warning["message"]
    assert not passes(project,
                      "assert scene.find_all('tmp_*', former=True) and not scene.find_all('tmp_*', former=False)",
                      "s.glb").warnings


def test_a_node_that_a_script_needs_and_that_is_gone_is_an_orphan_at_its_line(car):
    passes(car, "scene.find('spoiler')")
    assert car.run("impact", "car.fbx",
                   program.CARS / "v4/car_basic.fbx").error("override-orphaned")["file"] == "scripts/s.py"
    car.car(version="v4")
    assert car.run("build").error("override-orphaned", "precast relink car.fbx")["line"] == 3


def test_entities_and_merge_patches(car):
    passes(
        car, """
        p = manifest.prefab()
        group = p.create("g", name="Group")
        wing = p.add(scene.find("spoiler"))
        wing.parent, wing.active, wing.layer = group, False, "Top"
        wing.tags.append("a")
        assert (wing.name, wing.parent, group.children, group.parent) == ("spoiler", group, (wing,), p.root)
        assert p["spoiler"] is wing
        place = wing.component("Transform").patch({"position": {"x": 5}}).patch('{"position.z": 7}')
        assert [round(v, 5) for v in place["position"]] == [5, 1.1, 7]
        assert wing.has_component("Mesh") and not wing.has_component("Health")
        health = wing.component("Health").patch({"max": 3, "team": "TEAM_RED", "guard": group, "wreck": p})
        health.patch({"max": None})
        assert dict(health) == {"max": 100, "team": "TEAM_RED", "guard": "g", "wreck": "car.fbx"}
        bag = wing.component("Bag").patch({"items": [{"name": "a"}, {"name": "b"}], "senses": {"SEES"}})
        bag["serial"] = 2**64 - 1
        bag.patch({"items": {"a": None, "c": {"count": 4}}})
        wing.remove_component("Mesh")
        p.remove(p.add(scene.find("carBody"), recursive=True, key="copy"))
        assert precast.types("h*") == ["Health"] and precast.defaults("Weapon") == {"damage": 5, "title": ""}
    """)
    entities = car.dump("car.fbx")
    wing = entities["carBody/spoiler"]
    assert (list(entities), wing["path"]) == ([".", "g", "carBody/spoiler"], ["Group", "spoiler"])
    assert (wing["active"], wing["tags"], wing["layer"], "Mesh" in wing["components"]) == (False, ["a"], "Top", False)
    assert wing["components"]["Bag"]["items"] == [{"name": "b", "count": 1}, {"name": "c", "count": 4}]
    assert wing["components"]["Bag"]["serial"] == 2**64 - 1 and wing["components"]["Health"]["guard"] == "g"


def test_prefabs_nest_copy_and_save_to_a_file_that_gives_the_same(car):
    car.prefab("driver", tags=["person"], components={
        "Bag.items": [{
            "name": "key"
        }],
        "Health.max": 7
    }, entities={"hat": {}})
    passes(car, """
        p = manifest.prefab("all")
        body = p.add(scene.find("carBody"), recursive=True)
        driver = p.nest("driver.prefab.json", "driver", body)
        assert driver.tags == []
        driver.component("Bag").patch({"items": {"map": {}}}).patch({"items": {"map": {"count": 2}}})
        driver.override("hat").component("Health")["guard"] = p["spoiler"]
        p.create("feather", driver.override("hat"))
        manifest.prefab("some", [p["spoiler"]]).nest(p, "twin")
        manifest.emit("all.json", p.to_json())
        manifest.emit("bytes", bytes(range(256)))
    """)
    entities = car.dump("car.fbx#prefab/some")
    driver = entities["twin/driver"]
    assert position(entities["carBody/spoiler"]["world"]) == pytest.approx([0, 1.1, -1.8], abs=1e-5)
    assert driver["tags"] == ["person"] and [each["count"] for each in driver["components"]["Bag"]["items"]] == [1, 2]
    assert entities["twin/feather"]["path"][-2:] == ["hat", "feather"] and car.run("dump",
                                                                                   "car.fbx#file/bytes")["size"] == 256
    car.write("assets/all.prefab.json", car.run_text("dump", "car.fbx#file/all.json").stdout)

    def without_keys(name):
        return json.dumps([{**each, "id": 0} for each in car.dump(name).values()]).replace("~1", "/")

    assert without_keys("all.prefab.json") == without_keys("car.fbx#prefab/all")


def test_a_script_edits_what_a_manifest_and_properties_gave(car):
    car.write("assets/car.fbx.manifest.json", {
        "exclude": "headlight_*", "nodes": {"tire": {"lod": 1}}, "meshes": {"m": {"nodes": ["carBody", "spoiler"]}},
        "prefabs": {"p": {"entities": {"w": {"node": "tire", "components": {"Health.max": 4}}}}, "q": {}}})
    passes(car, """
        tire = scene.find("tire")
        manifest.set(tire, collider="box")
        assert manifest.settings(tire) == {"lod": 1, "collider": "box"} and not scene.find_all("headlight_*")
        manifest.exclude(*scene.find_all("attachment_f*"))
        manifest.prefab(keep=True).create("more")
        manifest.exclude(*scene.find_all("attachment_b*"))
        health = manifest.prefab("p", keep=True)["w"].component("Health")
        health["max"] += 1
    """)
    entities = car.dump("car.fbx")
    assert set(entities) == {".", "carBody", "carBody/spoiler", "tire", "more"} and car.dump("car.fbx#prefab/q")
    assert entities["carBody"]["components"]["Mesh"]["asset"] == "car.fbx#mesh/m"
    assert "Mesh" not in entities[
        "carBody/spoiler"]["components"]
    assert car.component("car.fbx#prefab/p", "w", "Health")["max"] == 5
    assert car.run("script", "car.fbx")["manifest"]["nodes"]["tire"] == {"lod": 1, "collider": "box"}


@pytest.mark.parametrize("line, code, words", [
    ("e.component('Helth')", "unknown-component", ["Health"]),
    ("e.component('Health')['mx'] = 1", "unknown-field", ["max"]),
    ("e.component('Health').patch({'max': -1})", "out-of-range", []),
    ("e.component('Health')['max'] = 'x'", "wrong-type", []),
    ("e.component('Health')['max'] = float('nan')", "script-failed", ["nan"]),
    ("e.component('Health')['guard'] = 'x'", "unknown-name", []),
    ("e.component('Health')['wreck'] = 'cra.fbx'", "asset-missing", ["car.fbx"]),
    ("p.nest('no.fbx', 'k')", "asset-missing", []),
    ("e.component('Transform')['position'][0] = 1", "script-failed", ["read-only"]),
    ("p.add(e.node)", "script-failed", ["another key"]),
    ("e.parent = e", "script-failed", ["below itself"]),
    ("e.tags = [3]", "wrong-type", []),
    ("p.create('')", "bad-key", []),
    ("scene.find('tyre')", "unknown-name", ['"tire"']),
    ("manifest.set(e.node, lod='x')", "wrong-type", []),
    ("manifest.mesh_group('g', [])", "bad-mesh-group", []),
    ("manifest.emit('', b'')", "bad-key", []),
    ("p.nest(scene, 'k').override('tire').component('Health')['mx'] = 1", "unknown-field", []),
    ("e.component('Mesh')['asset'] = '#mesh/no'", "asset-missing", []), ("precast.load('no.fbx')", "asset-missing", []),
])
def test_a_mistake_is_reported_at_the_scripts_line(car, line, code, words):
    car.script(
        f"p = manifest.prefab('p')\ne = p.add(scene.find('tire'))\ne.component('Health')['team'] = 'TEAM_RED'\n{line}\n"
        "e.component('Health')['max'] = 1")
    result = car.run("build")
    error = result.error(code, "car.fbx", *words)
    assert (error["file"], error["line"], len(result.errors)) == ("scripts/s.py", 6, 1)


def test_a_slot_that_a_script_names_follows_a_rename_and_is_an_orphan_once_gone(project):
    red = project.data("red", type="Material")

    def export(*materials):
        project.write("assets/s.glb", glb(node("n", mesh=("hull", (0, 0, 0, 1, 0, 0, 0, 1, 0)), materials=materials)))

    export("paint")
    passes(project, f"manifest.prefab(keep=True)['n'].component('Mesh')['materials'] = {{'paint': '{red}'}}", "s.glb")
    export("lacquer")
    assert project.component("s.glb", "n", "Mesh")["materials"] == {"paint": red}
    export()
    project.run("build").error("override-orphaned", "paint")


def test_plain_python_loads_a_scene_inside_or_outside_a_project(car, tmp_path):
    code = """if True:
        import precast, sys
        scene = precast.load(sys.argv[1])
        manifest = precast.Manifest(scene)
        light = manifest.prefab().add(scene.find("headlight_left")).component("Light")
        print(scene.name, "Health" in precast.types(), len(manifest.to_dict()["prefab"]["entities"]), light["type"])
        light["range"] = -1
        for call in (manifest.to_dict, lambda: precast.load("no.fbx")):
            try:
                call()
            except precast.Error as error:
                print(error)
    """
    variables = {"PYTHONPATH": str(program.built("lib/precast/python"))}
    for folder, scene, shown in ((car.root, "car.fbx", "car.fbx True"), (tmp_path, program.CARS / "v1/car_truck.glb",
                                                                         "car_truck.glb False")):
        lines = program.output_of(sys.executable, "-B", "-c", code, scene, cwd=folder, env=variables).splitlines()
        assert lines[0] == f"{shown} 1 PC_LIGHT_SPOT" and ":7: Light.range must be at least 0" in lines[
            1] and "no.fbx" in lines[2]
    assert not list(program.CARS.glob("*/*.ids")) and not (car.root / ".precast").exists()


@pytest.mark.parametrize("value, expected", [("Senses.SEES | Senses.HEARS", ["SEES", "HEARS"]), ("Senses(0)", [])])
def test_pythons_flags_may_be_combined_or_empty(car, value, expected):
    car.edit("game.types.json", '"type": "Senses"', '"type": "Senses", "default": "SEES"')
    car.script(f"""
        Senses = enum.Flag("Senses", "SEES HEARS")
        manifest.prefab().root.component("Bag")["senses"] = {value}
    """, top="import enum")
    assert car.component("car.fbx", ".", "Bag")["senses"] == expected


def test_entities_of_another_scenes_manifest_are_refused(car):
    """Their nodes would be looked for in this scene, which may have others of the same names."""
    car.write("assets/other.glb", glb(node("carBody")))
    car.script("""
        other = precast.Manifest(precast.load("other.glb"))
        manifest.prefab("copy", [other.prefab().add(other.scene.find("carBody"))])
    """, match="car.fbx")
    assert car.run("build").error("script-failed", "other.glb", "add()")["line"] == 4
