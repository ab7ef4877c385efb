"""What Unity's components, materials, meshes and models become."""
import math

import pytest

from support import exports, fbx
from support.images import png
from support.materials import first_pixel, value_of
from support.maths import assert_close, position
from support.meshes import faces_along_its_normals, read_mesh
from support.project import STANDARD_TYPES, field
from support.unity import (EXTRAS, RESOURCES, URP_LIT, UnityProject, colour, document, drawn, instance, material, mesh,
                           ref, script, stripped, texture, thing, vector)

CUBE = ref(10202, RESOURCES)
TURRET = {"name": "Turret", "fields": [
    field("max_speed", "float"), field("armed", "bool"), field("team", "Team"), field("senses", "Senses"),
    field("title", "string"), field("muzzle", "float[3]", space="point"), field("tint", "float[3]"),
    field("mask", "uint32"), field("waves", "list<int32>"), field("items", "list<Item>"), field("spare", "Item"),
    field("targets", "list<entity>"), field("shell", "asset", kind="prefab"), field("weapon", "asset", kind="Weapon"),
    field("icon", "asset"), field("shape", "asset", kind="mesh"), field("enabled", "bool"), field("reach", "float")]}
# These two are the ids that Unity gives the root of any model, in its second generation of hashes.
ROOT_OBJECT, ROOT_TRANSFORM, ROOT_RENDERER = 919132149155446097, -8679921383154817045, -7511558181221131132


@pytest.fixture
def unity(project):
    project.write("game.types.json", {"types": [*STANDARD_TYPES, TURRET]})
    made = UnityProject(project)
    for name in ("Turret", "Weapon", "EnemyAI"):
        made.meta(f"{name}.cs")
    return made


def components(unity, *given, **more):
    return unity.entities(unity.save("a.unity", thing(10, "A", *given, **more)))["A"]["components"]


def summary(unity, name="a.unity"):
    return "".join(each["message"] for each in unity.project.build(name).warnings if each["code"] == "not-mapped")


def test_a_script_fills_the_component_of_its_name(unity):
    unity.save("Shell.prefab", thing(10, "Shell"))
    unity.save("Gun.asset", document("MonoBehaviour", 11400000, script("Weapon", damage=9, _title="Gun")[1]))
    unity.add("icon.png", png(4, 4, (1, 2, 3)))
    turret = components(unity, script("Turret", **{
        "m_MaxSpeed": 2.5, "<Armed>k__BackingField": 1, "team": 1, "senses": 3, "title": "007",
        "muzzle": vector(1, 2, 3), "tint": colour(0.5, 0.25, 1, 1), "mask": {"serializedVersion": 2, "m_Bits": 48},
        "waves": "01000000feffffff", "items": [{"name": "key", "count": 2}], "spare": {"rid": 7},
        "targets": [ref(11), ref()], "shell": ref(10, "Shell.prefab"), "weapon": ref(11400000, "Gun.asset"),
        "icon": ref(2800000, "icon.png"), "shape": CUBE, "reach": "Infinity",
        "references": {"version": 2, "RefIds": [{"rid": 7, "data": {"name": "gem"}}]}}))["Turret"]
    assert turret.pop("reach") > 1e38
    assert turret == {
        "max_speed": 2.5, "armed": True, "team": "TEAM_RED", "senses": ["SEES", "HEARS"], "title": "007",
        "muzzle": [-1, 2, 3], "tint": [0.5, 0.25, 1], "mask": 48, "waves": [1, -2],
        "items": [{"name": "key", "count": 2}], "spare": {"name": "gem", "count": 1}, "targets": ["10", None],
        "shell": "Shell.prefab", "weapon": "Gun.asset", "icon": "icon.png", "shape": ".builtin/shapes#mesh/cube",
        "enabled": True}
    assert value_of(unity.project, "Gun.asset") == {"damage": 9, "title": "Gun"}
    assert not unity.project.build().diagnostics


def test_overrides_reach_into_lists(unity):
    unity.save("T.prefab", thing(10, "T", script(
        "Turret", waves="0100000002000000", targets=[ref(10)], items=[{"name": "key", "count": 2}], spare={"rid": 7},
        references={"version": 2, "RefIds": [{"rid": 7, "data": {"name": "gem"}}]})))
    found = unity.entities(unity.save("a.unity", thing(50, "Other"), instance(
        5, "T.prefab", (12, "targets.Array.data[1]", ref(50)), (12, "targets.Array.size", 2),
        (12, "waves.Array.data[1]", 9), (12, "waves.Array.data[5]", 9), (12, "'items.Array.data[1].name'", "coin"),
        (12, "items.Array.size", 2), (12, "managedReferences[7].count", 4), (12, "title", "new")),
        instance(6, "T.prefab", (10, "m_Name", "Plain"), (12, "armed", 1))))
    turret, plain = found["T"]["components"]["Turret"], found["Plain"]["components"]["Turret"]
    assert (turret["targets"], turret["waves"], turret["title"]) == (["5", "50"], [1, 9], "new")
    assert (turret["items"], turret["spare"]["count"]) == ([{
        "name": "key",
        "count": 2
    }, {
        "name": "coin",
        "count": 2
    }], 4)
    assert (plain["targets"], plain["waves"], len(plain["items"]), plain["spare"]["count"]) == (["6"], [1, 2], 1, 1)


def test_the_summary_counts_what_has_no_mapping_until_rules_settle_it(unity):
    given = [script("EnemyAI", hitPoints=30, mood=1), ("AudioSource", {}), ("AudioSource", {}),
             script("Turret", wobble=1), script("Unknown"), ("BoxCollider", {"m_Enabled": 0})]
    assert set(components(unity, *given)) == {"Transform", "Turret"}
    for count in ("2 AudioSource", "1 EnemyAI", "1 Turret.wobble", "1 script ", "1 disabled BoxCollider"):
        assert count in summary(unity)
    mapping = {"EnemyAI": {"as": "Health", "fields": {"hitPoints": "max"}}, "AudioSource": None}
    unity.project.settings(rules=[{"match": "**", "translate": {"components": mapping}}])
    assert components(unity, *given)["Health"]["max"] == 30
    assert "1 EnemyAI.mood" in summary(unity) and "Audio" not in summary(unity)
    unity.project.settings(rules=[{"match": "**", "translate": {"components": {**mapping, "*": None}}}])
    assert not summary(unity) and {"Health", "Turret"} < set(components(unity, *given))
    unity.project.settings(rules=[{"match": "**", "translate": {"components": {"EnemyAI": "Helth"}}}])
    unity.project.run("build").error("unknown-component", "Health")


def test_a_value_that_does_not_fit_is_an_error_at_its_component(unity):
    unity.save("a.unity", thing(10, "A", script("Turret", team=7)))
    error = unity.project.run("build").error("unknown-name", "Turret.team")
    assert error["line"] == unity.project.line_of("Assets/a.unity", "MonoBehaviour:")


def test_an_asset_that_is_not_cooked_is_a_warning_and_null(unity):
    unity.add("beep.wav", b"RIFF")
    assert components(unity, script("Turret", icon=ref(8300000, "beep.wav")))["Turret"]["icon"] is None
    assert [each["code"] for each in unity.project.build().warnings] == ["wrong-asset-kind"]
    unity.project.settings(rules=[{"match": "*.wav", "copy": True}])
    assert unity.entities("a.unity")["A"]["components"]["Turret"]["icon"] == "beep.wav"


def test_colliders_and_bodies(unity):
    unity.meta("Ice.physicMaterial")
    found = components(
        unity, ("CapsuleCollider", {"m_Radius": 2, "m_Height": 1, "m_Direction": 2, "m_Center": vector(1, 2, 3),
                                    "m_IsTrigger": 1, "m_Material": ref(13400000, "Ice.physicMaterial")}),
        ("MeshCollider", {"m_Convex": 1, "m_Mesh": CUBE}), ("BoxCollider", {"m_Size": vector(1, -2, 3)}),
        ("Rigidbody", {"m_Mass": 5, "m_LinearDamping": 0.5, "m_AngularDrag": 2, "m_IsKinematic": 1, "m_UseGravity": 0}))
    assert found["Collider"] == {"shape": "PC_SHAPE_CAPSULE", "center": [-1, 2, 3], "size": [1, 1, 1], "radius": 2,
                                 "height": 4, "axis": [0, 0, 1], "mesh": None, "surface": "Ice", "trigger": True}
    hull, box = found["MoreColliders"]["colliders"]
    assert (hull["mesh"], box["size"]) == (".builtin/shapes#hull/cube", [1, 2, 3])
    assert found["RigidBody"] == {"motion": "PC_MOTION_KINEMATIC", "mass": 5, "linear_damping": 0.5,
                                  "angular_damping": 2, "gravity": False}


def test_lights_and_cameras_point_as_in_unity_and_nothing_else_turns(unity):
    spot = ("Light", {"m_Type": 0, "m_Color": colour(0.5, 1, 0, 1), "m_Intensity": 3, "m_Range": 8, "m_SpotAngle": 60})
    unity.save("Lamp.prefab", thing(10, "Lamp", ("Light", {"m_Type": 2})), thing(20, "Cord", parent=11, at=(1, 0, 2)))
    found = unity.entities(unity.save(
        "a.unity",
        thing(10, "Eye", ("Camera", {"field of view": 90, "far clip plane": 50}),
              ("SphereCollider", {"m_Center": vector(1, 0, 2)})),
        thing(20, "Hand", parent=11, at=(1, 0, 2)), thing(30, "Torch", spot, *drawn(CUBE)),
        instance(5, "Lamp.prefab", (12, "m_Type", 1))))
    for aimed in ("Eye", "Torch/aim", "Lamp"):
        assert_close(found[aimed]["world"][2:12:4], [0, 0, -1])
    for still in ("Eye/Hand", "Lamp/Cord"):
        assert_close(found[still]["world"], [1, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1])
    assert found["Torch"]["world"][0] == 1 and found["Eye"]["components"]["Collider"]["center"] == [1, 0, -2]
    light, camera = found["Torch/aim"]["components"]["Light"], found["Eye"]["components"]["Camera"]
    assert_close([*light["color"], light["intensity"], light["range"], light["outer_angle"]],
                 [0.214041, 1, 0, 3, 8, math.pi / 6])
    assert_close([camera["fov_y"], camera["far_plane"]], [math.pi / 2, 50])


def test_a_lod_group(unity):
    levels = [{"screenRelativeHeight": 0.5, "renderers": [{"renderer": ref(23)}]},
              {"screenRelativeHeight": 0, "renderers": [{"renderer": ref(43)}, {"renderer": ref(53)}]}]
    unity.save("Tree.prefab", thing(10, "Tree", ("LODGroup", {"m_LODs": levels})),
               thing(20, "Near", *drawn(CUBE), parent=11), thing(30, "Far", parent=11),
               thing(40, "Trunk", *drawn(CUBE), parent=31), thing(50, "Crown", *drawn(CUBE), parent=31))
    found = unity.entities(unity.save("a.unity", instance(5, "Tree.prefab", (30, "m_Layer", 4))))
    assert found["Tree"]["components"]["Lod"] == {"by_screen_size": True, "levels": [
        {"entity": "5/20", "mesh": None, "threshold": 1}, {"entity": "5/30", "mesh": None, "threshold": 0.5}]}
    assert [path for path, entity in found.items() if not entity["active"]] == ["Tree/Far"]


@pytest.mark.parametrize("overrides, removed, inactive", [
    ([(20, "m_IsActive", 0)], [12], ["Near"]),
    ([(12, "m_Enabled", 0)], [], []),
    ([(12, "m_Enabled", 0), (30, "m_IsActive", 0)], [], ["Far"]),
    ([(12, "m_LODs.Array.size", 1)], [], []),
    ([(12, "m_LODs.Array.data[0].screenRelativeHeight", 0.25)], [], ["Far"]),
], ids=["removed", "disabled", "disabled-and-hidden", "shortened", "retuned"])
def test_a_level_is_inactive_only_while_a_lod_group_has_it(unity, overrides, removed, inactive):
    levels = [{"screenRelativeHeight": height, "renderers": [{"renderer": ref(renderer)}]}
              for height, renderer in ((0.5, 23), (0, 33))]
    unity.save("Tree.prefab", thing(10, "Tree", ("LODGroup", {"m_LODs": levels})),
               thing(20, "Near", *drawn(CUBE), parent=11), thing(30, "Far", *drawn(CUBE), parent=11))
    found = unity.entities(unity.save("a.unity", instance(4, "Tree.prefab", (10, "m_Name", "Other")),
                                      instance(5, "Tree.prefab", *overrides, components=removed)))
    assert {path for path, entity in found.items() if not entity["active"]} == {
        "Other/Far", *(f"Tree/{name}" for name in inactive)}


@pytest.mark.parametrize("number, size", [(10202, [1, 1, 1]), (10207, [1, 1, 1]), (10206, [1, 2, 1]),
                                          (10208, [1, 2, 1]), (10209, [10, 0, 10]), (10210, [1, 1, 0])])
def test_primitives_have_unitys_sizes(unity, number, size):
    found = components(unity, *drawn(ref(number, RESOURCES), ref(10303, EXTRAS)))["Mesh"]
    shape = read_mesh(unity.project, found["asset"])
    assert_close([2 * max(values) for values in zip(*shape["position"])], size)
    assert_close([-2 * min(values) for values in zip(*shape["position"])], size)
    assert faces_along_its_normals(shape) and (number != 10210 or shape["normal"][0] == [0, 0, -1])
    assert value_of(unity.project, found["materials"]["default"])["roughness"] == 0.5


POINTS = [(0, 0, 0), (0, 1, 0), (2, 0, 0), (2, 1, 0)]
FACING, UVS, PAINT = [(0, 0, -1, 0)] * 4, [(0, 0), (0, 1), (1, 0), (1, 0.25)], [(255, 0, 0, 255)] * 4


@pytest.mark.parametrize("streams, options", [
    ([[(0, 0, "f", POINTS), (1, 1, "e", FACING)], [(3, 2, "B", PAINT), (4, 1, "e", UVS)]], {"wide": True}),
    ([[(0, 0, "f", POINTS), (1, 0, "f", FACING), (2, 2, "B", PAINT), (3, 0, "f", UVS)]], {"version": 8, "slots": 8}),
])
def test_meshes_and_materials_inside_a_scene(unity, streams, options):
    unity.save("Red.mat", material())
    name = unity.save("a.unity", mesh(70, streams, [[0, 1, 2], [2, 1, 3]], **options),
                      material(80, colours={"_Color": colour(0, 1, 0, 1)}),
                      thing(10, "A", *drawn(ref(70), ref(80), ref(2100000, "Red.mat")),
                            ("MeshCollider", {"m_Mesh": ref(70)})))
    found = unity.entities(name)["A"]["components"]
    assert list(found["Mesh"]["materials"].values()) == ["a.unity#material/80", "Red.mat"]
    assert value_of(unity.project, "a.unity#material/80")["base_color"] == [0, 1, 0, 1]
    assert found["Collider"]["mesh"] == "a.unity#collision/70"
    cooked = read_mesh(unity.project, found["Mesh"]["asset"])
    assert faces_along_its_normals(cooked) and cooked["color"][0] == [1, 0, 0, 1]
    assert sorted(zip(cooked["position"], cooked["uv"]))[1] == ([-2, 1, 0], [1, 0.75])


def test_a_damaged_or_compressed_mesh(unity):
    whole = mesh(70, [[(0, 0, "f", POINTS)]], [[0, 1, 2]], m_MeshCompression=0)
    for old, new in (("m_VertexCount: 4", "m_VertexCount: 5"), ("indexCount: 3", "indexCount: 6"),
                     ("000001000200", "000001000900"), ("000001000200", "00000100020g")):
        unity.project.run("build", unity.save("a.unity", whole.replace(old, new))).error("scene-damaged", "mesh")
    name = unity.save("a.unity", whole.replace("Count: 4", "Count: 0").replace("Compression: 0", "Compression: 1"),
                      thing(10, "A", *drawn(ref(70))))
    assert any("Mesh Compression" in each["message"] for each in unity.project.build(name).warnings)
    assert unity.entities(name)["A"]["components"]["Mesh"]["asset"] == ".placeholder/mesh"


def test_a_material_is_read_by_its_shader(unity):
    unity.add("wood.png", png(4, 4, (9, 9, 9)), TextureImporter={"textureSettings": {"wrapU": 1, "wrapV": 2}})
    unity.add("metal.png", png(4, 4, (255, 0, 0, 51)))
    both = dict(textures={"_MainTex": texture("wood.png", (2, 4), (0.5, 0.25)), "_BaseMap": texture("metal.png")},
                floats={"_Glossiness": 0.25, "_Smoothness": 0.75, "_Mode": 3, "_Surface": 0, "_Cull": 0},
                colours={"_Color": colour(0.5, 0, 0, 0.5), "_BaseColor": colour(0, 1, 0, 1),
                         "_EmissionColor": colour(2, 0, 0, 1)})
    old = value_of(unity.project, unity.save("Old.mat", material(m_ShaderKeywords="_A _EMISSION", **both)))
    assert_close(old["base_color"], [0.214041, 0, 0, 0.5])
    assert (old["roughness"], old["alpha_mode"], old["emissive"], old["base_color_map"]) == (
        0.75, "PC_ALPHA_BLEND", [2, 0, 0], "wood.png")
    sampling = old["base_color_sampling"]
    assert (sampling["scale"], sampling["offset"], sampling["wrap_u"], sampling["wrap_v"]) == (
        [2, 4], [0.5, -3.25], "PC_WRAP_CLAMP", "PC_WRAP_MIRROR")
    urp = ref(4800000, URP_LIT)
    new = value_of(unity.project, unity.save("New.mat", document("MonoBehaviour", 11400000, version=5),
                                             material(shader=urp, **both)))
    assert (new["base_color"], new["roughness"], new["alpha_mode"], new["emissive"], new["double_sided"]) == (
        [0, 1, 0, 1], 0.25, "PC_ALPHA_OPAQUE", [0, 0, 0], True)
    unity.project.settings(rules=[{"match": "**", "texture": {"format": "rgba8"}}])
    variant = value_of(unity.project, unity.save("Variant.mat", material(
        shader=urp, m_Parent=ref(2100000, "New.mat"), textures={"_MetallicGlossMap": texture("metal.png")})))
    assert (variant["base_color"], variant["metallic"]) == ([0, 1, 0, 1], 1)
    assert list(first_pixel(unity.project, variant["metallic_roughness_map"])[1:3]) == [204, 255]


def test_an_old_material_and_an_unknown_shader(unity):
    unity.meta("Toon.shader")
    name = unity.save("Toon.mat", material(shader=ref(4800000, "Toon.shader")).replace(
        "m_Floats: []", "m_Floats:\n" + "".join(
            f"      data:\n        first:\n          name: {key}\n        second: {value}\n"
            for key, value in (("_Metallic", 0.5), ("_Glossiness", 1)))))
    assert [value_of(unity.project, name)[key] for key in ("metallic", "roughness")] == [0.5, 0]
    assert "shader Toon" in summary(unity, name)


def test_data_files_are_built_only_when_something_needs_them(unity):
    unity.add("LightingData.asset", bytes(100))
    unity.save("a.unity", thing(10, "A"))
    unity.add("results.mat", "MATLAB 5.0 MAT-file")
    assert not unity.project.build().diagnostics
    unity.project.run("pack", "-o", "all.pack").succeeds()
    unity.project.run("build", "results.mat").error("wrong-format")


def crate(unity, **meshes):
    """A box whose pivot is off its origin, with two materials that faces use in the other order, and two children."""
    scene = fbx.Fbx(centimetres=1.0)
    slots = fbx.layer("Material", "Materials", fbx.ints([1, 0]), mapping="ByPolygon", indexed=True)
    geometry = scene.mesh("geometry", slots, points=(100, 0, 0, 200, 0, 0, 100, 100, 0), corners=(0, 1, -3, 0, 2, -2))
    top = scene.model("Box", fbx.prop("RotationPivot", "Vector3D", 100.0, 0.0, 0.0), at=(0, 50, 0),
                      holds=[geometry, scene.material("Paint"), scene.material("Wood")])
    for name in ("Lid", "Handle"):
        scene.model(name, parent=top, at=(100, 200, 0))
    unity.save("Oak.mat", material())
    remap = {"first": {"type": "UnityEngine:Material", "name": "Wood"}, "second": ref(2100000, "Oak.mat")}
    return unity.add("Crate.fbx", scene.binary(), ModelImporter={
        "fileIDToRecycleName": {400002: "Lid", 4300000: "Box", 2100000: "Paint"}, "externalObjects": [remap],
        "meshes": {"globalScale": 1, **meshes}})


def test_a_model_is_imported_as_unity_does(unity):
    found = unity.entities(crate(unity, globalScale=2))
    assert list(found) == ["", "Handle", "Lid"]
    assert (position(found[""]["world"]), position(found["Lid"]["world"])) == ([2, 1, 0], [2, 5, 0])
    assert set(found[""]["components"]) == {"Transform", "Mesh"}
    drawing = found[""]["components"]["Mesh"]
    assert list(drawing["materials"].items()) == [("Wood", "Oak.mat"), ("Paint", "Crate.fbx#material/Paint")]
    assert max(read_mesh(unity.project, drawing["asset"])["position"]) == [2, 0, 0]
    found = unity.entities(crate(unity, useFileScale=0, preserveHierarchy=1, sortHierarchyByName=0, addColliders=1))
    assert list(found) == ["", "Box", "Box/Lid", "Box/Handle"] and position(found["Box"]["world"]) == [100, 50, 0]
    assert found["Box"]["components"]["Collider"]["shape"] == "PC_SHAPE_MESH"
    assert not list(unity.project.root.rglob("*.ids"))


@pytest.mark.parametrize("head, group", [("g Rock_GEO\n", "Rock_GEO"), ("", "default"), ("o Thing\n", "default")])
def test_an_obj_files_lone_group_is_a_child(unity, head, group):
    ids = {100000: "//RootNode", 100002: group, 2100000: f"{group}Mat", 2300000: group, 4300000: group}
    model = unity.add("Rock.obj", f"{head}v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n",
                      ModelImporter={"fileIDToRecycleName": ids})
    unity.save("Red.mat", material())
    found = unity.entities(unity.save(
        "a.unity", instance(5, model, (2300000, "m_Materials.Array.data[0]", ref(2100000, "Red.mat"))),
        thing(20, "Copy", *drawn(ref(4300000, model), ref(2100000, model)))))
    drawing = found[f"Rock/{group}"]["components"]["Mesh"]
    assert list(drawing["materials"].values()) == ["Red.mat"]
    assert found["Copy"]["components"]["Mesh"]["asset"] == drawing["asset"]
    assert not unity.project.build().diagnostics


def test_instances_of_a_model_and_references_into_it(unity):
    model = crate(unity)
    unity.save("Red.mat", material())
    name = unity.save(
        "a.unity",
        instance(5, model, (ROOT_OBJECT, "m_Name", "Mine"), (ROOT_TRANSFORM, "m_LocalPosition.y", 3),
                 (ROOT_RENDERER, "m_Materials.Array.data[1]", ref(2100000, "Red.mat"))),
        stripped("Transform", 6, 5, 400002), thing(10, "Lock", parent=6),
        thing(20, "Copy", *drawn(ref(4300000, model), ref(2100000, model))),
        thing(30, "Stale", *drawn(ref(4300002, model))))
    found = unity.entities(name)
    assert position(found["Mine/Lid/Lock"]["world"]) == [1, 5, 0]
    drawing = found["Mine"]["components"]["Mesh"]
    assert drawing["materials"] == {"Wood": "Oak.mat", "Paint": "Red.mat"}
    assert found["Copy"]["components"]["Mesh"] == {**drawing, "materials": {"Wood": "Crate.fbx#material/Paint"}}
    assert found["Stale"]["components"]["Mesh"]["asset"] == ".placeholder/mesh"
    warning, = unity.project.build(name).warnings
    assert (warning["code"], warning["line"]) == ("asset-missing", unity.project.line_of("Assets/a.unity", "4300002"))


def test_a_model_whose_ids_are_unknown_is_still_placed(unity):
    unity.add("car.glb", (unity.project.root / "assets" / unity.project.car("car.glb")).read_bytes(),
              ScriptedImporter={})
    found = unity.entities(
        unity.save("a.unity", instance(5, "car.glb", (8, "m_LocalPosition.x", 4), (9, "m_Name", "Taxi"))))
    assert position(found["Taxi"]["world"]) == [-4, 0, 0] and "Taxi/carBody" in found


@pytest.mark.parametrize("keeps_hierarchy", [0, 1])
def test_a_blend_file_keeps_blenders_axes_inside_and_stands_upright(unity, keeps_hierarchy):
    """Its converter is a copy here, of the GLB that Blender would write."""
    unity.project.settings(rules=[{"match": "*.blend", "convert": {"command": ["cp", "$in", "$out"], "writes": "glb"}}])
    unity.save("Oak.mat", material())
    remap = {"first": {"type": "UnityEngine:Material", "name": "No Name"}, "second": ref(2100000, "Oak.mat")}
    tower = exports.node("Tower", (1, 2, 3), exports.node("Flag", (0, 5, 0)), mesh=(0, 0, 0, 1, 0, 0, 0, 5, 0))
    found = unity.entities(unity.add("Tower.blend", exports.glb(tower), ModelImporter={
        "externalObjects": [remap], "meshes": {"preserveHierarchy": keeps_hierarchy}}))
    top, flag = list(found.values())[-2:]
    assert_close(top["components"]["Transform"]["rotation"], [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)])
    assert_close(flag["components"]["Transform"]["position"] + position(flag["world"]), [0, 0, 5, 1, 7, 3])
    assert [0, 0, 5] in read_mesh(unity.project, top["components"]["Mesh"]["asset"])["position"]
    assert list(top["components"]["Mesh"]["materials"].values()) == ["Oak.mat"]
