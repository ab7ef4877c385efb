"""What each art tool's materials become. The corpus's expected values are those that stand in its files."""
import math
import shutil

import pytest
from pytest import approx

from support.fbx import doubles, ints, layer, prop, Fbx, record
from support.heavy import ASSIMP_MODELS, CORPUS, needs_assimp_models, needs_corpus
from support.images import png
from support.materials import RAW, Painted, add_map, fbx, first_pixel, flat, image, number, value_of

MAPS = ("base_color", "metallic_roughness", "normal", "occlusion", "emissive")
BLEND, MASK, OPAQUE = "PC_ALPHA_BLEND", "PC_ALPHA_MASK", "PC_ALPHA_OPAQUE"
PAINT = "s.fbx#material/paint"


def assert_has(material, expected):
    """A map goes by its name without "_map", the scene and "checkerboard_". Those that are not given must be null."""
    maps = {
        name: material[f"{name}_map"] and material[f"{name}_map"].split("#texture/")[-1].replace("checkerboard_", "")
        for name in MAPS
    }
    assert {name: texture for name, texture in maps.items() if texture} == expected.get("maps", {})
    for name, value in expected.items():
        assert name == "maps" or material[name] == approx(value, abs=1e-3), name


REAL = {
    ("maya_phong_properties_7700_ascii", "phong1"): {
        "base_color": [0.0013, 0.0026, 0.0039, 0.95], "emissive": [0.1, 0.11, 0.12], "metallic": 0,
        "roughness": (2 / 19) ** 0.25, "alpha_mode": BLEND},
    ("maya_different_shaders_7500_ascii", "lambert1"): {"base_color": [0, 0.8, 0, 1], "roughness": 1},
    ("maya_different_shaders_7500_ascii", "aiStandardSurface1"): {
        "base_color": [1, 0, 0, 1], "roughness": 0.2, "emissive": [0, 0, 0], "alpha_mode": OPAQUE},
    ("maya_osl_properties_7500_binary", "standardSurface2"): {
        "base_color": [0.0002, 0.0003, 0.0004, 0.58], "metallic": 0.06, "roughness": 0.11,
        "emissive": [0.2652, 0.2703, 0.2754], "alpha_mode": BLEND},
    ("maya_arnold_textures_7500_binary", "aiStandardSurface1"): {
        "base_color": [0.8, 0.8, 0.8, 1], "metallic": 1, "roughness": 1,
        "maps": {"base_color": "diffuse", "metallic_roughness": "roughness+metallic/metallic_roughness"}},
    ("maya_textured_cube_7500_binary", "phong1"): {
        "base_color": [0.8, 0.8, 0.8, 1], "emissive": [1, 1, 1], "alpha_mode": BLEND,
        "maps": {"base_color": "diffuse+transparency/base_color", "emissive": "emissive"}},
    ("blender_293_material_mapping_7400_binary", "Material.001"): {
        "base_color": [0.8, 0.8, 0.8, 0.456], "roughness": 0.123, "metallic": 0, "alpha_mode": BLEND},
    ("blender_293_embedded_textures_7400_binary", "Material.001"): {
        "base_color": [1, 1, 1, 1], "roughness": 1, "metallic": 1, "emissive": [1, 1, 1],
        "maps": {"base_color": "diffuse+weight/base_color", "emissive": "emissive",
                 "metallic_roughness": "roughness+metallic/metallic_roughness"}},
    ("max_physical_material_textures_7500_binary", "PhysicalMaterial"): {
        "base_color": [1, 1, 1, 1], "roughness": 1, "metallic": 1, "emissive": [1, 1, 1], "alpha_mode": MASK,
        "maps": {"base_color": "diffuse+transparency/cutout", "emissive": "emissive",
                 "metallic_roughness": "roughness+metallic/metallic_roughness"}},
    ("max_gltf_material_7700_binary", "01 - Default"): {
        "base_color": [1, 1, 1, 1], "alpha_mode": MASK, "alpha_cutoff": 0.04, "normal_scale": 0.07,
        "occlusion_strength": 0.08, "double_sided": True, "unlit": False,
        "maps": {"base_color": "diffuse+transparency/cutout", "emissive": "emissive", "normal": "normal/normal",
                 "occlusion": "weight/data", "metallic_roughness": "roughness+metallic/metallic_roughness"}},
    ("max_pbr_metal_rough_material_7700_ascii", "01 - Default"): {
        "normal_scale": 0.07, "alpha_mode": BLEND, "metallic": 1, "roughness": 1,
        "maps": {"base_color": "diffuse+transparency/base_color", "emissive": "emissive.png", "normal": "normal",
                 "occlusion": "data", "metallic_roughness": "roughness+metallic/metallic_roughness"}},
}


@needs_corpus
@pytest.mark.parametrize("file, name", REAL)
def test_a_real_material_has_its_files_values_and_maps(bare, file, name):
    shutil.copyfile(CORPUS / f"fbx/{file}.fbx", bare.root / "assets/s.fbx")
    for word in ("diffuse", "transparency", "metallic", "roughness", "emissive", "normal", "ambient"):
        bare.write(f"assets/checkerboard_{word}.png", flat(9))
    assert_has(value_of(bare, f"s.fbx#material/{name}"), REAL[file, name])


@needs_assimp_models
def test_3ds_max_glossiness_is_turned_into_roughness(bare):
    shutil.copyfile(ASSIMP_MODELS / "FBX/maxPbrMaterial_specGloss.fbx", bare.root / "assets/s.fbx")
    bare.settings(rules=[RAW])
    bare.write("assets/textures/glossiness.png", flat(55))
    material = value_of(bare, "s.fbx#material/02 - Default")
    assert (material["metallic"], material["roughness"], material["normal_scale"]) == (0, 1, 0.66)
    assert first_pixel(bare, material["metallic_roughness_map"]) == (255, 200, 255, 255)


def inputs(prefix, **members):
    return {f"{prefix}|{name}": value for name, value in members.items()}


def embedded(prefix, **pixels):
    return inputs(prefix, **{name: image(f"{name}.png", flat(*pixel)) for name, pixel in pixels.items()})


STINGRAY = inputs("Maya", TEX_color_map=(0.0,) * 3, base_color=(0.1, 0.2, 0.3), metallic=0.4, roughness=0.5,
                  emissive=(1.0, 0.5, 0.0), emissive_intensity=3.0, use_color_map=0.0, use_normal_map=1.0)
STINGRAY_MAPS = embedded("Maya", TEX_color_map=(1, 2, 3, 4), TEX_normal_map=(128, 128, 255), TEX_brdf_lut=(0,))
PHYSICAL = inputs("3dsMax|Parameters", base_weight=0.5, base_color=(1.0, 0.5, 0.0, 1.0), roughness=0.25,
                  roughness_inv=1, metalness=0.5, emission=2.0, emit_color=(0.0, 1.0, 0.0, 1.0), transparency=0.25,
                  base_color_map_on=0)
ARNOLD = inputs("Maya", specularRoughness=0.3, normalCameraFactor=0.5)


@pytest.mark.parametrize("values, maps, expected", [
    (STINGRAY, STINGRAY_MAPS, {"base_color": [0.1, 0.2, 0.3, 1], "metallic": 0.4, "roughness": 0.5,
                               "emissive": [3, 1.5, 0], "maps": {"normal": "TEX_normal_map/normal"}}),
    ({**STINGRAY, **inputs("Maya", use_color_map=1.0, use_normal_map=0.0, use_opacity_map=1.0, opacity=0.5)},
     STINGRAY_MAPS, {"base_color": [1, 1, 1, 1], "alpha_mode": BLEND, "maps": {"base_color": "TEX_color_map"}}),
    ({**STINGRAY, "Maya|mask_threshold": 0.3}, {}, {"alpha_mode": MASK, "alpha_cutoff": 0.3}),
    (PHYSICAL, embedded("3dsMax|Parameters", base_color_map=(1,), bump_map=(1,)),
     {"base_color": [0.5, 0.25, 0, 0.75], "roughness": 0.75, "metallic": 0.5, "emissive": [0, 2, 0]}),
    (inputs("3dsMax|main", glossiness=0.25, useGlossiness=2), {}, {"roughness": 0.25}),
    (inputs("3dsMax|main", roughness=0.25, useGlossiness=1), {}, {"roughness": 0.75}),
    ({**ARNOLD, "Maya|normalCameraUsedAs": 0}, embedded("Maya", normalCamera=(1,)), {"roughness": 0.3}),
    ({**ARNOLD, "Maya|normalCameraUsedAs": 1}, embedded("Maya", normalCamera=(128, 128, 255)),
     {"normal_scale": 0.5, "maps": {"normal": "normalCamera/normal"}}),
    ({"roughness": 0.1, "ShininessExponent": 30.0}, {}, {"roughness": 0.5}),
], ids=["stingray", "stingray-maps", "stingray-mask", "physical", "spec-rough", "metal-gloss", "arnold-bump",
        "arnold-normals", "phong-with-a-custom-property"])
def test_switches_and_weights_count(bare, values, maps, expected):
    bare.write("assets/s.fbx", fbx(maps, values))
    assert_has(value_of(bare, PAINT), expected)


def test_a_bump_input_takes_normals_only_through_a_node_that_says_so(bare):
    scene = Fbx()
    material = scene.material("paint", *(number(name, value) for name, value in inputs(
        "3dsMax|Parameters", roughness_inv=0, bump_map_amt=0.5).items()))
    node = scene.add("Texture", "Normal Bump", "", record("RelativeFilename", ""))
    scene.connect(node, material, "3dsMax|Parameters|bump_map")
    add_map(scene, node, "3dsMax|Parameters|normal_map", image("n.png", flat(128, 128, 255)))
    scene.model("n", holds=[scene.mesh("m"), material])
    bare.write("assets/s.fbx", scene.binary())
    assert_has(value_of(bare, PAINT), {"normal_scale": 0.5, "maps": {"normal": "n/normal"}})


def test_inspect_names_the_maps_that_material_cannot_hold(bare):
    bare.write("assets/s.fbx", fbx({"Bump": "heights.png", "SpecularColor": "shine.png"}))
    (note,) = bare.run("inspect", "assets/s.fbx").diagnostics
    assert note["code"] == "map-skipped" and note["message"].endswith(": Bump, SpecularColor")
    assert bare.build().diagnostics == []


def test_an_fbx_map_finds_its_uv_set_by_name_and_reads_the_same_texel(bare):
    sets = [
        layer("UV", "UV", doubles([0, 0]), indices=ints([0] * 3), index=i, name=name) for i, name in enumerate("ab")
    ]
    placed = image("a.png", flat(1), prop("UVSet", "KString", "b"), prop("WrapModeV", "enum", 1),
                   prop("Translation", "Vector", 0.25, 0.5, 0.0), prop("Scaling", "Vector", 2.0, 3.0, 1.0),
                   prop("Rotation", "Vector", 0.0, 0.0, 30.0))
    bare.write("assets/s.fbx", fbx({"DiffuseColor": placed}, layers=sets))
    sampling = value_of(bare, PAINT)["base_color_sampling"]
    assert (sampling["uv_set"], sampling["wrap_u"], sampling["wrap_v"]) == (1, "PC_WRAP_REPEAT", "PC_WRAP_CLAMP")
    (u, v), cos, sin = (0.2, 0.7), math.cos(math.radians(30)), math.sin(math.radians(30))
    in_fbx = (0.25 + 2 * u * cos - 3 * v * sin, 0.5 + 2 * u * sin + 3 * v * cos)
    x, y = u * sampling["scale"][0], (1 - v) * sampling["scale"][1]
    cos, sin = math.cos(sampling["rotation"]), math.sin(sampling["rotation"])
    assert (sampling["offset"][0] + x * cos + y * sin, sampling["offset"][1] + y * cos - x * sin) == approx(
        (in_fbx[0], 1 - in_fbx[1]), abs=1e-5)


def test_blenders_fbx_places_a_map_as_its_gltf_does(bare):
    """Both are what Blender 3.4 exports for a Mapping node at (0.1, 0.2), turned by 0.5 and scaled by (2, 3)."""
    placed = image("a.png", flat(1), number("Translation", 0.1, 0.2, 0.0), number("Rotation", 0.0, 0.0, -0.5),
                   number("Scaling", 1 / 2, 1 / 3, 1.0))
    bare.write("assets/s.fbx", fbx({"DiffuseColor": placed}, creator="Blender (stable FBX IO) - 3.4.1 - 4.37.1"))
    sampling = value_of(bare, "s.fbx#material/paint")["base_color_sampling"]
    assert [*sampling["offset"], *sampling["scale"],
            sampling["rotation"]] == pytest.approx([-1.3382766, -1.8327477, 2, 3, 0.5])


def test_a_transform_that_is_not_finite_is_left_out(bare):
    bare.write("assets/s.fbx",
               fbx({"DiffuseColor": image("a.png", flat(1), prop("Scaling", "Vector", math.nan, 2.0, 1.0))}))
    result = bare.run("dump", PAINT).succeeds()
    assert result["value"]["base_color_sampling"]["scale"] == [1, 1] and '"paint"' in result.warnings[0]["message"]


def test_gltf_keeps_its_factors_beside_its_maps(bare):
    scene = Painted(samplers=[{"wrapS": 33648, "magFilter": 9728}])
    both = scene.map(flat(1, 2, 3), "orm", strength=0.5, texCoord=1)
    scene.json["textures"][0]["sampler"] = 0
    scene.paint(
        "paint", scene.map(flat(9), "wood"), occlusionTexture=both, emissiveFactor=[1, 0, 0],
        normalTexture=scene.map(flat(128, 128, 255), scale=2), extensions={"KHR_materials_unlit":
                                                                           {}}, pbrMetallicRoughness={
                                                                               "metallicRoughnessTexture": both,
                                                                               "baseColorFactor": [0.5] * 4,
                                                                               "roughnessFactor": 0.5
                                                                           })
    bare.write("assets/s.glb", scene.glb())
    material = value_of(bare, "s.glb#material/paint")
    assert_has(
        material, {
            "base_color": [0.5] * 4,
            "roughness": 0.5,
            "metallic": 1,
            "normal_scale": 2,
            "unlit": True,
            "occlusion_strength": 0.5,
            "maps": {
                "base_color": "wood",
                "normal": "paint/normal",
                "metallic_roughness": "orm/data",
                "occlusion": "orm/data"
            }
        })
    assert {"uv_set": 1, "wrap_u": "PC_WRAP_MIRROR", "nearest": True}.items() <= material["occlusion_sampling"].items()


def test_gltf_glossiness_in_alpha_becomes_roughness(bare):
    scene = Painted()
    glossy = {"specularGlossinessTexture": scene.map(png(4, 4, (9, 9, 9, 55)), "gloss")}
    bare.write("assets/s.glb", scene.paint("paint", extensions={"KHR_materials_pbrSpecularGlossiness": glossy}).glb())
    bare.settings(rules=[RAW])
    material = value_of(bare, "s.glb#material/paint")
    assert material["roughness"] == 1 and first_pixel(bare, material["metallic_roughness_map"])[1] == 200
