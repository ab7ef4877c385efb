"""O3DE's .assetinfo manifests, and its scene-builder scripts."""
import json
import textwrap

import pytest

from support import program
from support.gltf import Gltf
from support.heavy import CORPUS, needs_corpus
from support.maths import assert_close, position
from support.o3de import PHYSICS_GROUP, entity, group, guid, model, prefab, selection
from support.project import assert_like_a_clean_build

SCRIPT = program.ROOT / "tests/data/o3de_car.py"
HANDLER = """
def answer(arguments):
    handler.disconnect()
    return respond(*arguments)

if __name__ == "__main__":
    handler = azlmbr.scene.ScriptBuildingNotificationBusHandler()
    handler.connect()
    handler.add_callback("%s", answer)
"""


def manifest(project, *values, scene="car.fbx"):
    project.write(f"assets/{scene}.assetinfo", {"values": list(values)})
    return scene


def script_rule(path="s.py", **more):
    return {"$type": "ScriptProcessorRule", "scriptFilename": path, **more}


def scripted(project, body, event="OnUpdateManifest", **rule):
    """`body` starts on line 3."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    project.write("s.py", f"import azlmbr, json, os, scene_api\ndef respond(scene, *rest):\n{lines}\n{HANDLER % event}")
    return manifest(project, script_rule(**rule), scene=project.car())


def meshes(project, scene):
    return project.run("script", scene).succeeds()["manifest"]["meshes"]


def printed(result):
    return [line for each in result.diagnostics if each["code"] == "script-output" for line in each["notes"]]


def tree(project, *names):
    """Each is a triangle, one metre above its parent."""
    scene, made = Gltf(), {}
    mesh = scene.mesh()
    for number, path in enumerate(names):
        above, _, name = path.rpartition("/")
        made[path] = scene.node(name, made.get(above), mesh=mesh, translation=[0, 1, 0], extras={"number": number})
    project.write("assets/a.glb", scene.glb())
    return "a.glb"


@pytest.mark.parametrize("selected, unselected, nodes", [
    (["RootNode.a"], [], ["a", "a/b", "a/b/c"]),
    ([{}, "RootNode.a.b"], [], ["a/b", "a/b/c"]),
    ([], ["RootNode.a.b"], ["a", "x.y", "x.y~~2"]),
    (["RootNode.a.b.c", "RootNode.a"], ["RootNode", "RootNode.a"], ["a/b/c"]),
    (["RootNode.x_y_1", "RootNode.x_y.transform", "RootNode.gone"], [], ["x.y~~2"])])
def test_a_selection_goes_by_o3des_paths_and_rules(project, selected, unselected, nodes):
    scene = manifest(project, group("g", selected, unselected), scene=tree(project, "a", "a/b", "a/b/c", "x.y", "x.y"))
    assert meshes(project, scene)["g"]["nodes"] == nodes


@pytest.mark.parametrize("rule, low, high", [
    ({}, [0, 2, 0], [1, 3, 0]),
    ({"useAdvancedData": True}, [0, 0, 0], [1, 1, 0]),
    ({"useAdvancedData": True, "originNodeName": "RootNode.a", "translation": [1, 2, 3], "scale": 2},
     [-1, 1, 2], [1, 3, 2]),
    ({"useAdvancedData": True, "rotation": {"yaw": 90, "pitch": 0, "roll": 90}}, [0, -1, -1], [0, 0, 0]),
    ({"useAdvancedData": True, "rotation": [0, 0, 1, 0]}, [-1, 0, 0], [0, 1, 0])])
def test_a_group_is_baked_with_its_world_transform_or_its_rules(project, rule, low, high):
    scene = manifest(project, group("g", ["RootNode.a.b"], (), {"$type": "CoordinateSystemRule", **rule}),
                     scene=tree(project, "a", "a/b"))
    project.run("export", scene + "#mesh/g", "-o", "g.glb").succeeds()
    box, = [node["mesh"]["bbox"] for node in program.inspect(project.root / "g.glb").values() if node.get("mesh")]
    assert_close(box["min"] + box["max"], low + high, 1e-3)
    assert project.component(scene, "a/b", "Mesh")["asset"] == "a.glb#mesh/mesh"


def test_a_rotation_of_three_numbers_is_ignored_with_a_warning(project):
    rule = {"$type": "CoordinateSystemRule", "useAdvancedData": True}
    scene = manifest(project, group("a", ["RootNode.tire"], (), rule),
                     group("b", ["RootNode.tire"], (), {**rule, "rotation": [0, 90, 0]}), scene=project.car())
    warning, = project.build().warnings
    assert "three numbers" in warning["message"] and warning["line"]
    groups = meshes(project, scene)
    assert groups["a"] == groups["b"]


def test_the_usual_groups_go_by_the_endings_of_names(project):
    scene = manifest(project, scene=tree(project, "x", "x_LOD_1", "x_Lod3", "x_phys", "x_phys/y", "x_lod6"))
    assert {name: each["nodes"] for name, each in meshes(project, scene).items()} == {
        "a": ["x", "x_lod6"], "a.lod1": ["x_LOD_1"], "a.lod2": ["x_Lod3"], "a.triangles": ["x_phys", "x_phys/y"]}


def test_what_a_manifest_loses_is_said(project):
    scene = manifest(project, group("none", ["carBody"]),
                     group("g", ["RootNode.tire", "RootNode.tire.UVMap", "RootNode.tyre"], (), {"$type": "ClothRule"}),
                     {"$type": "ActorGroup"}, {"$type": PHYSICS_GROUP, "name": "g", "NodeSelectionList": selection()},
                     script_rule("gone.py"), scene=project.car())
    warnings = {each["code"]: each for each in project.run("dump", scene).succeeds().warnings}
    assert set(warnings) == {"scene-part-skipped", "not-mapped", "file-missing", "pattern-matches-nothing"}
    assert "RootNode.tyre" in warnings["pattern-matches-nothing"]["message"]
    assert warnings["scene-part-skipped"]["line"] == project.line_of("assets/car.fbx.assetinfo", '"none"')
    assert warnings["not-mapped"]["message"].endswith("1 ActorGroup, 1 ClothRule")
    project.write("assets/car.fbx.assetinfo", '<ObjectStream version="3"/>')
    project.run("build").error("wrong-format", "legacy XML", "save")


def test_a_prefab_group_is_a_prefab_and_the_first_is_the_default(project):
    document = prefab(wheel=entity("Wheel", model("tire.azmodel"), Translate=[1, 2, 3]))
    scene = manifest(project, group("Tire", ["RootNode.tire"]),
                     {"$type": "PrefabGroup", "name": "cars/car_fbx.procprefab", "prefabDomData": document},
                     {"$type": "PrefabGroup", "name": "bare", "prefabDomData": prefab()}, scene=project.car())
    entities = project.dump(scene)
    assert entities["wheel"] == project.dump(scene + "#prefab/car_fbx")["wheel"]
    assert list(project.dump(scene + "#prefab/bare")) == ["."]
    mesh = entities["wheel"]["components"]["Mesh"]
    assert mesh["asset"] == "car.fbx#mesh/Tire" and all(mesh["materials"].values()) and mesh["materials"]
    assert position(entities["wheel"]["world"]) == [-1, 3, 2]
    project.run("mv", "car.fbx", "van.fbx").succeeds()
    assert project.component("van.fbx", "wheel", "Mesh")["asset"] == "van.fbx#mesh/Tire"


@needs_corpus
def test_every_manifest_of_the_corpus_loads(project):
    files = sorted((CORPUS / "o3de").rglob("*.assetinfo"))
    for number, file in enumerate(files):
        project.write(f"assets/{project.car(f'{number}.fbx')}.assetinfo", file.read_bytes())
    refused = {f"assets/{number}.fbx.assetinfo" for number, file in enumerate(files) if file.read_bytes()[:1] == b"<"}
    errors = project.run("build").errors
    assert {each["file"] for each in errors} == refused and len(refused) == 6 < len(files)
    assert all("legacy XML" in each["message"] for each in errors)


@pytest.mark.parametrize("fold", [True, False])
def test_a_script_builds_the_car(project, fold):
    project.settings(rules=[{"match": "**", "import": {"fold": fold}}])
    project.write("Editor/Scripts/car.py", SCRIPT.read_bytes())
    scene = project.car("cars/car.fbx")
    plain = project.dump(scene)
    manifest(project, script_rule("editor/scripts/car.py"), scene=scene)
    result = project.build()
    assert [each["code"] for each in result.diagnostics] == ["not-mapped"]
    entities = project.dump(scene)
    points = [address for address in plain if "attachment_" in address]
    assert len(points) == 4 and len(entities) == 6
    for address in points:
        wheel = entities[address.rpartition("/")[2]]
        assert_close(wheel["world"], plain[address]["world"], 1e-4)
        assert wheel["components"]["Mesh"]["asset"] == "cars/car.fbx#mesh/car_tire"
        assert wheel["components"]["Health"]["guard"] == "carBody"
    body = entities["carBody"]["components"]
    assert (body["Collider"]["mesh"], len(body["Lod"]["levels"])) == ("cars/car.fbx#hull/car_hull.convex", 2)
    assert set(meshes(project, scene)) == {"car_body", "car_body.lod1", "car_tire", "car_hull.convex",
                                           "car_exact.triangles", "car_box.convex"}
    report = json.loads(project.run_text("dump", scene + "#file/report/car.json").stdout)
    tire = program.inspect(project.root / "assets" / scene)["tire"]["mesh"]
    assert report == {"guid": guid(scene), "platform": "host", "up": 0, "faces": tire["triangles"],
                      "material": next(iter(plain["tire"]["components"]["Mesh"]["materials"]))}
    assert_like_a_clean_build(project)


def test_a_walk_sees_end_points_and_properties(project):
    project.write("walk.py", textwrap.dedent("""
        import azlmbr.scene.graph, scene_api.scene_data
        def process(scene, manifest):
            graph = scene_api.scene_data.SceneGraph(scene.graph)
            pending = [graph.get_root()]
            for node in filter(azlmbr.scene.graph.NodeIndex.IsValid, pending):
                pending += [graph.get_node_sibling(node), graph.get_node_child(node)]
                content = graph.get_node_content(node)
                path = scene_api.scene_data.SceneGraphName(graph.get_node_name(node)).get_path()
                has_map = content.CastWithTypeName("CustomPropertyData")
                print(repr(path), graph.is_node_end_point(node), has_map and content.Invoke("GetPropertyMap", []))
        """))
    project.settings(rules=[{"match": "*.glb", "script": "walk.py"}])
    assert sorted(printed(project.run("dump", tree(project, "a.1", "a.1/transform")).succeeds())) == [
        "'' False False", "'RootNode' False False", "'RootNode.a_1' False False",
        "'RootNode.a_1.custom_properties' True {'number': 0}", "'RootNode.a_1.transform' False False",
        "'RootNode.a_1.transform.custom_properties' True {'number': 1}",
        "'RootNode.a_1.transform.transform' True False", "'RootNode.a_1.transform_1' True False"]


def test_the_up_axis_of_the_file(project):
    scene = scripted(project, "print(scene.GetOriginalSceneOrientation() == azlmbr.scene.SceneOrientation_ZUp)")
    assert printed(project.build()) == ["False"]
    data = (project.root / "assets" / scene).read_bytes()
    for name, axis in ((b"UpAxis", 2), (b"FrontAxis", 1)):
        at = data.index(b"I", data.index(b"Integer", data.index(name)) + 1) + 1
        data = data[:at] + bytes([axis]) + data[at + 1:]
    project.write(f"assets/{scene}", data)
    assert printed(project.build()) == ["True"]


@pytest.mark.parametrize("call, name", [
    ("azlmbr.editor.EditorToolsApplicationRequestBus", "azlmbr.editor"),
    ("import azlmbr.asset", "azlmbr.asset"),
    ("azlmbr.entity.EntityUtilityBus(azlmbr.bus.Broadcast, 'Paint')", "EntityUtilityBus.Paint"),
    ("scene.graph.Shuffle()", "SceneGraph.Shuffle"),
    ("scene_api.scene_data.SceneManifest().add_terrain('x')", "SceneManifest.add_terrain")])
def test_any_other_call_is_refused_by_name_even_if_the_script_hides_that(project, call, name):
    error = project.run("dump", scripted(project, call)).error("script-failed", f"{name} is not supported")
    assert (error["file"], error["line"]) == ("s.py", 3)
    warning, = project.run("dump", scripted(project, f"try: {call}\nexcept: pass")).succeeds().warnings
    assert f"{name} is not supported" in warning["message"] and (warning["file"], warning["line"]) == ("s.py", 3)


def test_a_script_that_connects_nothing_is_reported(project):
    project.write("s.py", "try:\n    import gone\nexcept:\n    pass\n")
    warning, = project.run("dump", manifest(project, script_rule(), scene=project.car())).succeeds().warnings
    assert "connected no" in warning["message"] and warning["file"] == "s.py"


def test_a_manifest_that_does_not_load_fails_the_build_unless_the_rule_goes_on(project):
    project.run("dump", scripted(project, "return '{\"values\": 3}'")).error("script-failed", "does not load", "list")
    result = project.run("dump", scripted(project, "return '{'", fallbackLogic="ContinueBuild")).succeeds()
    assert "does not load" in result.warnings[0]["message"] and len(result["entities"]) > 1


def test_a_product_must_be_in_the_output_folder(project):
    project.run("dump", scripted(project, """
        product = azlmbr.scene.ExportProduct()
        product.filename = scene.sourceFilename
        rest[2].AddProduct(product)
        """, "OnPrepareForExport")).error("script-failed", "car.fbx", "output")


def test_default_scripts_run_first_and_modules_come_from_gems(project):
    project.write("project.json", {"project_name": "Game"})
    project.write("Gems/Tools/Editor/Scripts/names.py", "NAME = 'first'\n")
    project.write("first.py", "import azlmbr, json, names\ndef respond(scene):\n    return json.dumps({'values': [" +
                  f"dict({group('', ['RootNode'])}, name=names.NAME)]}})\n" + HANDLER % "OnUpdateManifest")
    project.write("Registry/scenes.setreg", {"O3DE": {"AssetProcessor": {"SceneBuilder": {"defaultScripts": {
        r"ca.\.fbx$": "first.py", "van": "never.py"}}}}})
    scripted(project, "print(json.loads(scene.manifest.ExportToJson())['values'][0]['name'])")
    assert printed(project.build()) == ["first"]
    project.write("Gems/Tools/Editor/Scripts/names.py", "NAME = 'second'\n")
    assert printed(project.build()) == ["second"]
    assert list(meshes(project, "assets/car.fbx")) == ["second"]


def test_a_rule_may_give_an_o3de_script_to_many_scenes_before_one_of_precasts(project):
    project.write("car.py", SCRIPT.read_bytes())
    project.script("manifest.prefab(keep=True)['carBody'].component('Health')['max'] = 3")
    project.settings(rules=[{"match": "*.fbx", "script": ["car.py", "scripts/s.py"]}])
    scenes = [project.car(f"{name}.fbx") for name in "ab"]
    project.write("scripts/helper.py", "")
    project.edit("scripts/s.py", "def process", "import os; print(os.getpid())\ndef process")
    project.edit("car.py", "import json", "import json, scripts.helper")
    assert len(set(printed(project.build("-j1")))) == 1
    for scene in scenes:
        entities = project.dump(scene)
        assert len(entities) == 6 and entities["carBody"]["components"]["Health"]["max"] == 3
        assert entities["carBody"]["components"]["Mesh"]["asset"] == f"{scene}#mesh/{scene[0]}_body"
