"""Which material a slot gets: the scene's own, an override, the project's map, or what a property says."""
import pytest

from support.materials import Painted, flat, value_of
from support.project import STANDARD_TYPES, assert_like_a_clean_build, field

ASPHALT = "materials/asphalt.asset.json"
PLACEHOLDER = ".placeholder/material"
TOON = {"name": "Toon", "kind": "asset", "fields": [
    field("ramp", "asset", kind="texture/data"), field("outline", "asset", kind="mesh"),
    field("weapon", "asset", kind="Weapon"), field("bands", "list<float>")]}


def road(name="Asphalt", extras={}, node_extras=None, image=flat(1)):
    scene = Painted()
    scene.paint(name, scene.map(image, "tar"), node_extras, extras={"precast.id": "a", **extras})
    scene.json["nodes"][0]["name"] = scene.json["meshes"][0]["name"] = "road"
    return scene.paint("Kerb", emissiveFactor=[1, 0, 0]).glb()


def drawn(project, scene="a.glb", node="road"):
    (material,) = project.component(scene, node, "Mesh")["materials"].values()
    return material


def map_in_rule(project, materials, match="**"):
    project.settings(rules=[{"match": match, "manifest": {"materials": materials}}])


@pytest.fixture
def roads(project):
    project.data("materials/asphalt", type="Material", values={"roughness": 0.75})
    project.write("assets/a.glb", road())
    return project


def shipped(project):
    return {each["name"] for each in project.run("pack", "--list").succeeds()["assets"]}


def test_an_override_keeps_the_scenes_maps_and_changes_one(roads):
    roads.write("assets/n.png", flat(128, 128, 255))
    wet = value_of(roads, roads.data("wet", type="Material", base="a.glb#material/Asphalt", values={
        "normal_map": "n.png", "base_color_sampling.scale": [4, 4]}))
    assert (wet["base_color_map"], wet["normal_map"]) == ("a.glb#texture/tar", "n.png#texture/normal")
    assert wet["base_color_sampling"]["scale"] == [4, 4]


def test_a_slot_takes_the_games_own_type_with_all_that_it_refers_to(roads):
    roads.write("game.types.json", {"types": [*STANDARD_TYPES, TOON]})
    roads.write("assets/ramp.png", flat(1))
    roads.data("gun", type="Weapon")
    toon = roads.data("toon", type="Toon", values={"ramp": "ramp.png", "outline": "a.glb#mesh/Kerb",
                                                   "weapon": "gun.asset.json", "bands": [0.5]})
    level = roads.prefab("level", components={"Mesh": {"asset": "a.glb#mesh/road", "materials": {"Asphalt": toon}}})
    roads.settings(roots=[level])
    assert drawn(roads, level, ".") == toon
    assert shipped(roads) == {
        level, toon, "ramp.png#texture/data", "a.glb#mesh/Kerb", "a.glb#mesh/road", "gun.asset.json"
    }
    roads.edit(f"assets/{level}", toon, "ramp.png")
    roads.run("build").error("wrong-asset-kind", "needs a material")


def test_a_game_whose_own_material_takes_the_place_of_all_hears_no_warning(roads):
    roads.write("game.types.json",
                {"types": [{
                    "name": "Material",
                    "kind": "asset",
                    "fields": [field("roughness", "float")]
                }]})
    assert [each["code"] for each in roads.build().warnings] == ["builtin-hidden"]
    map_in_rule(roads, {"*": ASPHALT})
    assert roads.build().diagnostics == [] and drawn(roads) == ASPHALT


def test_a_map_makes_200_scenes_asphalt_one_asset_and_their_own_are_not_cooked(roads):
    for number in range(200):
        roads.write(f"assets/roads/{number}.glb", road(image="nowhere.png" if number % 2 else flat(number)))
    map_in_rule(roads, {"Asphalt": ASPHALT, "Snow": "no.asset.json"})
    assert roads.build().diagnostics == []
    assert drawn(roads, "roads/7.glb") == ASPHALT and drawn(roads, "roads/7.glb", "Kerb") == "roads/7.glb#material/Kerb"
    names = shipped(roads)
    assert [name for name in names if "sphalt" in name or "texture" in name] == [ASPHALT]
    assert len(roads.cooked()) == len(names)
    roads.data("materials/asphalt", type="Material")
    assert roads.build()["built"] == 2


def test_what_is_mapped_away_is_still_there_for_whoever_names_it(roads):
    roads.data("materials/asphalt", type="Material", base="a.glb#material/Asphalt")
    roads.prefab("level",
                 components={"Mesh": {
                     "asset": "a.glb#mesh/road",
                     "materials": {
                         "Asphalt": "a.glb#material/Asphalt"
                     }
                 }})
    for materials in ({}, {"Asphalt": ASPHALT}, {}):
        map_in_rule(roads, materials)
        assert_like_a_clean_build(roads)
        assert {"a.glb#material/Asphalt", "a.glb#texture/tar"} <= shipped(roads)


def test_many_overrides_of_a_large_library_follow_its_re_export(bare):
    def library(count, glow):
        scene = Painted()
        for i in range(count):
            scene.paint(f"m{i}", emissiveFactor=[glow, i / 512, 0])
        return scene.glb()

    names = [bare.data(f"o{i}", type="Material", base=f"a.glb#material/m{i}") for i in range(0, 300, 10)]
    bare.write("assets/a.glb", library(300, 0))
    bare.build()
    bare.write("assets/a.glb", library(290, 1))
    assert bare.run("build").error("override-orphaned", "m290")["file"] == f"assets/{names[-1]}"
    assert value_of(bare, names[16])["emissive"] == [1, 160 / 512, 0]
    assert_like_a_clean_build(bare)


def test_one_scene_can_be_the_library(roads):
    roads.write("assets/library.glb", road())
    map_in_rule(roads, {"Asphalt": "library.glb#material/Asphalt"})
    assert drawn(roads) == drawn(roads, "library.glb") == "library.glb#material/Asphalt"


def test_a_name_outweighs_a_pattern_and_a_later_layer_both(roads):
    other = roads.data("other", type="Material")
    map_in_rule(roads, {"Asphalt": ASPHALT, "*": other})
    assert (drawn(roads), drawn(roads, node="Kerb")) == (ASPHALT, other)
    roads.write("assets/a.glb.manifest.json", {"materials": {"A*": None}})
    assert drawn(roads) == "a.glb#material/Asphalt"
    assert roads.run("script", "a.glb")["manifest"]["materials"] == {"Asphalt": None, "Kerb": other}


def test_a_map_follows_a_material_that_is_renamed(roads):
    map_in_rule(roads, {"Asphalt": ASPHALT})
    roads.build()
    roads.write("assets/a.glb", road("Tarmac"))
    assert drawn(roads) == ASPHALT
    map_in_rule(roads, {"Tarmac": ASPHALT})
    assert drawn(roads) == ASPHALT


def test_a_name_in_a_scenes_own_manifest_stays_with_its_material_when_another_takes_it(roads):
    roads.write("assets/a.glb.manifest.json", {"materials": {"Asphalt": ASPHALT}})
    roads.build()
    scene = Painted()
    scene.paint("Tarmac", scene.map(flat(1), "tar"), extras={"precast.id": "a"})
    scene.json["nodes"][0]["name"] = scene.json["meshes"][0]["name"] = "road"
    scene.paint("Asphalt", emissiveFactor=[1, 0, 0])
    scene.json["nodes"][1]["name"] = scene.json["meshes"][1]["name"] = "Kerb"
    roads.write("assets/a.glb", scene.glb())
    (warning,) = roads.build().warnings
    assert (warning["code"], warning["file"], warning["line"]) == ("path-reused", "assets/a.glb.manifest.json", 3)
    assert (drawn(roads), drawn(roads, node="Kerb")) == (ASPHALT, "a.glb#material/Kerb")
    roads.edit("assets/a.glb.manifest.json", '"Asphalt"', '"Tarmac"')
    assert roads.build().warnings == [] and drawn(roads) == ASPHALT


@pytest.mark.parametrize("materials, code, words", [
    ({"Asfalt": ASPHALT}, "unknown-name", '"Asphalt"'), ({"Asphalt": "a.glb"}, "wrong-asset-kind", "needs a material"),
    ({"Asphalt": 3}, "wrong-type", "string"), ({"Asphalt": ASPHALT.upper()}, "wrong-case", ASPHALT)])
def test_a_fault_in_a_map_is_reported_at_its_line(roads, materials, code, words):
    roads.write("assets/a.glb.manifest.json", {"materials": materials})
    error = roads.run("build").error(code, words)
    assert (error["file"], error["line"]) == ("assets/a.glb.manifest.json", 3)


def test_a_material_that_is_gone_with_nothing_in_its_place_is_an_orphan_only_in_the_scenes_own_manifest(roads):
    map_in_rule(roads, {"Asphalt": ASPHALT})
    roads.build()
    roads.write("assets/a.glb", Painted().paint("Kerb", emissiveFactor=[1, 0, 0]).glb())
    roads.build()
    roads.write("assets/a.glb.manifest.json", {"materials": {"Asphalt": ASPHALT}})
    assert roads.run("build").error("override-orphaned", ASPHALT, "relink")["address"] == "Asphalt"


@pytest.mark.parametrize("way", ["relink", "null", "pattern"])
def test_a_rule_does_not_lapse_in_silence_when_its_material_is_renamed_and_changed(roads, way):
    map_in_rule(roads, {"Asphalt": ASPHALT})
    roads.build()
    scene = Painted().paint("Asphalt.001", emissiveFactor=[0, 1, 0])
    scene.json["nodes"][0]["name"] = scene.json["meshes"][0]["name"] = "road"
    roads.write("assets/a.glb", scene.paint("Kerb", emissiveFactor=[1, 0, 0]).glb())
    for _ in range(2):
        error = roads.run("build").error("override-orphaned", ASPHALT, "Asphalt.001", "relink", "null")
        assert (error["file"], error["address"]) == ("precast.json", "Asphalt")
    if way == "relink":
        roads.run("relink", "a.glb", "#material/Asphalt", "#material/Asphalt.001").succeeds()
    elif way == "null":
        roads.write("assets/a.glb.manifest.json", {"materials": {"Asphalt.001": None}})
    else:
        map_in_rule(roads, {"Asphalt": ASPHALT, "Asphalt.*": ASPHALT})
    assert roads.build().diagnostics == []
    assert drawn(roads) == ("a.glb#material/Asphalt.001" if way == "null" else ASPHALT)
    assert_like_a_clean_build(roads)


def test_a_missing_asset_in_a_map_is_one_warning_for_all_scenes(roads):
    roads.write("assets/b.glb", road())
    map_in_rule(roads, {"Asphalt": "new.asset.json"})
    assert [(each["code"], each["file"]) for each in roads.build().warnings] == [("asset-missing", "precast.json")]
    assert drawn(roads) == PLACEHOLDER and roads.run("build", "--strict").error("asset-missing")
    assert roads.data("new", type="Material") == drawn(roads)


def test_mv_rewrites_maps_and_settings_and_warns_of_properties(roads):
    roads.write("assets/b.glb", road(extras={"precast.material": ASPHALT}))
    roads.write("assets/a.glb.manifest.json", {
        "materials": {
            "Kerb": ASPHALT
        },
        "nodes": {
            "road": {
                "material": ASPHALT
            }
        }
    })
    roads.write("shared.json", {"materials": {"Snow": ASPHALT}})
    roads.settings(
        roots=[ASPHALT, "*.glb"], rules=[{
            "match": "a.glb",
            "manifest": {
                "materials": {
                    "Asphalt": ASPHALT
                }
            }
        }, {
            "match": "**",
            "manifest": "shared.json"
        }])
    (warning,) = roads.run("mv", ASPHALT, "tar.asset.json").succeeds().warnings
    assert warning["file"] == "assets/b.glb" and "precast.material" in warning["message"]
    for path in ("precast.json", "shared.json", "assets/a.glb.manifest.json"):
        assert ASPHALT not in (roads.root / path).read_text()
    assert drawn(roads) == drawn(roads, node="Kerb") == "tar.asset.json"


def test_a_script_reads_maps_and_maps_materials(roads):
    roads.script(f"""
        for material in scene.materials:
            if material.values.get("base_color_map") == "a.glb#texture/tar":
                manifest.map_material(material, "{ASPHALT}")
        manifest.map_material("K*", scene.materials[0])""", match="*.glb")
    assert (drawn(roads), drawn(roads, node="Kerb")) == (ASPHALT, "a.glb#material/Asphalt")
    roads.script('pass\nmanifest.map_material("Kerb", "no.asset.json")', match="*.glb")
    error = roads.run("build").errors[0]
    assert (error["file"], error["line"]) == ("scripts/s.py", 4) and "no.asset.json" in error["message"]


@pytest.mark.parametrize("name", ["precast.material", "o3de.render.material", "o3de_default_material"])
@pytest.mark.parametrize("holder", ["extras", "node_extras"])
def test_a_property_names_the_material(roads, name, holder):
    roads.write("assets/a.glb", road(**{holder: {name: ASPHALT}}))
    assert drawn(roads) == ASPHALT and not any("tar" in each or "Asphalt" in each for each in shipped(roads))


@pytest.mark.parametrize("ending", [".azmaterial", ".material", ".MTL"])
def test_a_property_that_names_o3des_material_file_gets_the_data_asset_of_that_stem(roads, ending):
    roads.write("assets/a.glb", road(node_extras={"o3de.render.material": ASPHALT.replace(".asset.json", ending)}))
    assert drawn(roads) == ASPHALT and not roads.build("--strict").warnings


def test_a_map_outweighs_a_materials_property_and_a_nodes_outweighs_the_map(roads):
    own, mapped = roads.data("own", type="Material"), roads.data("mapped", type="Material")
    map_in_rule(roads, {"Asphalt": mapped})
    roads.write("assets/a.glb", road(extras={"precast.material": own}))
    assert drawn(roads) == mapped
    roads.write("assets/a.glb", road(node_extras={"precast.material": own}))
    assert drawn(roads) == own


def test_properties_change_a_materials_fields(roads):
    roads.write("assets/n.png", flat(128, 128, 255))
    roads.write(
        "assets/a.glb",
        road(
            extras={
                "precast.material.roughness": "0.25",
                "precast.material.normal_map": "n.png",
                "precast.material.alpha_mode": "PC_ALPHA_MASK"
            }))
    material = value_of(roads, drawn(roads))
    assert (material["roughness"], material["normal_map"], material["base_color_map"]) == (
        0.25, "n.png#texture/normal", "a.glb#texture/tar/cutout")
    roads.write("assets/a.glb", road(extras={"precast.material": ASPHALT, "precast.material.metallic": 0.5}))
    assert {"roughness": 0.75, "metallic": 0.5}.items() <= value_of(roads, drawn(roads)).items()
    roads.write("assets/a.glb", road(extras={"precast.material.roughness": 7}))
    roads.run("build").error("out-of-range", 'the material "Asphalt"')


def test_a_nodes_fields_make_a_variant_that_equal_nodes_share(roads):
    scene = Painted().paint("paint", pbrMetallicRoughness={"metallicFactor": 0.5})
    for name, red in (("b", 0.25), ("c", 0.25), ("d", 1)):
        scene.node(name, mesh=0, extras={"precast.material.base_color": [red, 0, 0]})
    scene.node("bare", mesh=scene.mesh("bare"), extras={"precast.material.unlit": True})
    roads.write("assets/a.glb", scene.glb())
    plain, b, c, d, bare = (drawn(roads, node=name) for name in ("paint", "b", "c", "d", "bare"))
    assert b == c == "a.glb#material/paint/b" and len({plain, b, d}) == 3
    assert {"base_color": [0.25, 0, 0, 1], "metallic": 0.5}.items() <= value_of(roads, b).items()
    assert value_of(roads, bare)["unlit"]


def test_a_reference_to_a_shared_variant_holds_when_the_nodes_are_reordered(roads):
    wet = roads.data("wet", type="Material", base="a.glb#material/paint/b", values={})
    user = roads.prefab("user", components={"Mesh": {"asset": "a.glb#mesh/paint",
                                                     "materials": {"paint": "a.glb#material/paint/b"}}})
    for order in ("bc", "cb"):
        scene = Painted().paint("paint")
        for name in order:
            scene.node(name, mesh=0, extras={"precast.material.roughness": 0.25})
        roads.write("assets/a.glb", scene.glb())
        roads.build()
        assert value_of(roads, wet)["roughness"] == 0.25
        assert drawn(roads, user, ".") == drawn(roads, node="b")
    assert_like_a_clean_build(roads)


def test_a_mesh_brings_its_nodes_material_wherever_a_manifest_puts_it(roads):
    roads.write("assets/a.glb", road(node_extras={"precast.material": ASPHALT}))
    roads.write("assets/b.glb", road())
    roads.write("assets/a.glb.manifest.json", {"meshes": {"all": {"nodes": ["Kerb", "road"]}}})
    roads.write("assets/b.glb.manifest.json", {"prefab": {"entities": {
        "taken": {"node": "road", "scene": "a.glb"}, "given": {"components": {"Mesh.asset": "a.glb#mesh/road"}}}}})
    assert drawn(roads, "b.glb", "taken") == drawn(roads, "b.glb", "given") == ASPHALT
    assert roads.component("a.glb", "Kerb", "Mesh")["materials"] == {"Kerb": "a.glb#material/Kerb", "Asphalt": ASPHALT}
