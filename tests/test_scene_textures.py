"""The images of scenes and data assets: where they are found, what they are cooked as, and what cooks them again."""
import shutil

import pytest

from support import program
from support.heavy import needs_program
from support.images import cooked_levels, png
from support.materials import PLACEHOLDER, RAW, Painted, fbx, first_pixel, flat, image, jobs_run, value_of
from support.project import Project, assert_like_a_clean_build, field
from support.watcher import Watcher, eventually

PAINT = "cars/s.fbx#material/paint"
FAR_AWAY = "C:\\Users\\anna\\maps\\Tex.png"


def texture_of(project, name):
    return project.run("dump", name).succeeds()["texture"]


def color_map(project, material=PAINT):
    return value_of(project, material)["base_color_map"]


@pytest.fixture
def lost(bare):
    bare.write("assets/cars/s.fbx", fbx({"DiffuseColor": image("..\\..\\..\\anna\\maps\\Tex.png", absolute=FAR_AWAY)}))
    bare.settings(image_folders=["art", "../library"], rules=[RAW])
    for folder in ("art", "../library"):
        (bare.root / folder).mkdir()
    return bare


def test_the_field_decides_how_an_image_is_cooked(bare):
    bare.header("""
        /// @asset
        typedef struct Toon {
            pc_asset ramp;            ///< @kind texture/data
            pc_asset any;             ///< @kind texture
            PC_LIST(pc_asset) bumps;  ///< @kind texture/normal
        } Toon;
        /// @component
        typedef struct Decal {
            pc_asset mask; ///< @kind texture/data @default "a.png"
        } Decal;""")
    bare.write("assets/a.png", flat(128, 128, 255))
    toon = value_of(bare, bare.data("toon", type="Toon", values={"ramp": "a.png", "any": "a.png", "bumps": ["a.png"]}))
    assert bare.build().diagnostics == []
    assert toon == {"ramp": "a.png#texture/data", "any": "a.png", "bumps": ["a.png#texture/normal"]}
    assert bare.root_with(Decal={})["entities"][0]["components"]["Decal"] == {"mask": toon["ramp"]}
    material = value_of(bare, bare.data("m", type="Material", values={
        "base_color_map": "a.png",
        "normal_map": "a.png"
    }))
    cooked = [texture_of(bare, material[name]) for name in ("base_color_map", "normal_map")]
    assert [(each["usage"], each["srgb"]) for each in cooked] == [("color", True), ("normal", False)]


def test_an_image_whose_rule_gives_the_use_is_cooked_once(bare):
    bare.write("assets/a_n.png", flat(128, 128, 255))
    bare.settings(rules=[{"match": "*_n.png", "texture": {"normal_map": True}}])
    assert value_of(bare, bare.data("m", type="Material", values={"normal_map": "a_n.png"}))["normal_map"] == "a_n.png"
    assert bare.build() and len(bare.cooked()) == 2


@pytest.mark.parametrize("name, words", [("s.glb#texture/wood", "is cooked as a color"), ("s.glb", "is a prefab"),
                                         ("a.png#texture/data", "is cooked as a data")])
def test_a_texture_that_is_cooked_for_another_use_is_refused(bare, name, words):
    scene = Painted()
    bare.write("assets/s.glb", scene.paint("paint", scene.map(flat(1), "wood")).glb())
    bare.write("assets/a.png", flat(1))
    bare.run("dump", bare.data("m", type="Material", values={"normal_map": name})).error("wrong-asset-kind", words)


def test_a_misspelt_use_is_refused(bare):
    bare.write("game.types.json", {"types": [{"name": "A", "fields": [field("a", "asset", kind="texture/colour")]}]})
    assert "texture/color" in bare.run("check").errors[0]["message"]


def test_separate_maps_are_packed(bare):
    maps = {"DiffuseColor": image("c.png", flat(10, 20, 30)), "TransparencyFactor": "alpha.png",
            "ShininessExponent": image("r.png", flat(50)), "ReflectionFactor": "m.png"}
    bare.write("assets/cars/s.fbx", fbx(maps, creator="Blender (stable FBX IO)"))
    bare.write("assets/cars/m.png", png(8, 8, (60,)))
    bare.settings(rules=[RAW])
    for opacity in (flat(40), flat(0, 0, 0, 40)):
        bare.write("assets/cars/alpha.png", opacity)
        material = value_of(bare, PAINT)
        assert first_pixel(bare, material["base_color_map"]) == (10, 20, 30, 40)
    assert first_pixel(bare, material["metallic_roughness_map"]) == (255, 50, 60, 255)
    assert texture_of(bare, material["metallic_roughness_map"])["srgb"] is False


def test_a_cut_out_keeps_its_coverage_at_the_materials_cutoff_and_a_rule_lets_scenes_share_it(bare):
    bare.write("assets/leaf.png", png(64, 64, lambda x, y: (0, 255, 0, 255 * ((x * x + 7 * y * y + x * y) % 11 < 4))))
    scene = Painted()
    bare.write("assets/s.glb", scene.paint("leaf", scene.map("leaf.png"), alphaMode="MASK", alphaCutoff=0.7).glb())
    bare.settings(rules=[RAW])
    assert color_map(bare, "s.glb#material/leaf") == "s.glb#texture/leaf/cutout"
    shares = [sum(pixel[3] >= 0.7 * 255 for pixel in level.pixels()) / len(level.pixels())
              for level in cooked_levels(bare, "s.glb#texture/leaf/cutout")[:3]]
    assert shares[0] > 0.2 and shares[1:] == pytest.approx([shares[0]] * 2, abs=0.1)
    bare.settings(rules=[{"match": "leaf.png", "texture": {"alpha_cutoff": 0.7}}])
    assert color_map(bare, "s.glb#material/leaf") == "leaf.png"


def house(order=("wall", "roof"), wall=(1, 2, 3), roughness=1, extra=False, names={}):
    scene = Painted()
    for name in order:
        color = scene.map(flat(*wall), "brick") if name == "wall" else scene.map(flat(7))
        scene.paint(names.get(name, name), color, pbrMetallicRoughness={"roughnessFactor": roughness},
                    extras={"precast.id": name}, emissiveTexture=scene.map("glow.png"))
    if extra:
        scene.paint("annex", normalTexture=scene.map(flat(128, 128, 255), "brick"))
    return scene.glb()


@pytest.fixture
def street(bare):
    bare.write("assets/glow.png", flat(5))
    for name in ("a", "b"):
        bare.write(f"assets/{name}.glb", house())
    bare.data("red", type="Material", base="a.glb#material/wall")
    bare.prefab("level", prefab="a.glb", overrides={"wall": {"components": {"Mesh.materials.wall": "red.asset.json"}}})
    bare.build()
    return bare


def test_an_external_image_is_one_asset_and_only_it_is_cooked_when_it_changes(street):
    assert {value_of(street, f"{name}.glb#material/wall")["emissive_map"] for name in "ab"} == {"glow.png"}
    street.write("assets/glow.png", png(8, 8, (6,)))
    assert street.build()["built"] == 1 and texture_of(street, "glow.png")["width"] == 8


def test_an_embedded_image_that_changes_cooks_only_its_texture(street):
    street.write("assets/a.glb", house(wall=(4, 5, 6)))
    assert jobs_run(street) == ["texture a.glb#texture/brick"]


def test_an_image_that_is_packed_cooks_only_what_it_is_packed_into(lost):
    lost.write("assets/cars/s.fbx", fbx({"DiffuseColor": "c.png", "TransparentColor": "a.png", "NormalMap": "n.png"}))
    for name in "can":
        lost.write(f"art/{name}.png", flat(100, 100, 255))
    lost.build()
    lost.write("art/a.png", png(8, 8, (50,)))
    assert lost.build()["built"] == 1 and first_pixel(lost, color_map(lost)) == (100, 100, 255, 50)


def test_changing_one_material_cooks_no_mesh_or_texture(street):
    street.data("red", type="Material", base="a.glb#material/wall", values={"metallic": 0.5})
    assert jobs_run(street) == ["data red.asset.json"]
    street.write("assets/a.glb", house(roughness=0.5))
    assert jobs_run(street) == ["data red.asset.json", "materials a.glb"]
    assert value_of(street, "red.asset.json")["roughness"] == 0.5


def test_textures_keep_their_names_and_are_not_cooked_again_over_re_exports(street):
    street.write("assets/a.glb", house(("roof", "wall"), extra=True, names={"roof": "tiles"}))
    assert [each for each in jobs_run(street) if each.startswith("texture")] == ["texture a.glb#texture/brick/normal"]
    assert color_map(street, "a.glb#material/tiles") == "a.glb#texture/roof/base_color"
    assert_like_a_clean_build(street)


def test_two_images_of_one_name_stay_two(bare):
    scene = Painted()
    for name, grey in (("b", 2), ("a", 1)):
        scene.paint(name, scene.map(flat(grey), "Image"))
    bare.write("assets/s.glb", scene.glb())
    bare.settings(rules=[RAW])
    assert [first_pixel(bare, color_map(bare, f"s.glb#material/{name}"))[0] for name in "ab"] == [1, 2]


def walls(*looks):
    """Each is a material's name, its grey and its image's name. Those of one grey share the image."""
    scene, maps = Painted(), {}
    for name, grey, image_name in looks:
        maps[grey] = maps.get(grey) or scene.map(flat(grey), image_name)
        scene.paint(name, maps[grey])
    return scene.glb()


def test_a_reference_never_passes_to_another_image_of_its_name(bare):
    bare.settings(rules=[RAW])
    bare.write("assets/s.glb", walls(("wall", 1, "Image")))
    sign = bare.data("sign", type="Material", values={"base_color_map": "s.glb#texture/Image"})
    bare.build()
    bare.write("assets/s.glb", walls(("wall", 1, "Image"), ("door", 2, "Image")))
    bare.run("build").error("override-orphaned", "s.glb#texture/Image~~")
    bare.edit(f"assets/{sign}", "Image", "Image~~wall/base_color")
    for others in ([("door", 2, "Image")], [], [("arch", 1, "Image"), ("door", 2, "Image")]):
        bare.write("assets/s.glb", walls(("wall", 1, "Image"), *others))
        bare.build()
        assert first_pixel(bare, color_map(bare, sign))[0] == 1
    assert_like_a_clean_build(bare)


def test_a_reference_to_an_unnamed_image_holds_when_another_material_takes_it_too(bare):
    bare.settings(rules=[RAW])
    bare.write("assets/s.glb", walls(("wall", 1, None)))
    sign = bare.data("sign", type="Material", values={"base_color_map": "s.glb#texture/wall/base_color"})
    bare.build()
    bare.write("assets/s.glb", walls(("wall", 1, None), ("door", 1, None)))
    assert bare.build().diagnostics == []
    assert color_map(bare, sign) == color_map(bare, "s.glb#material/door")
    assert first_pixel(bare, color_map(bare, sign))[0] == 1


def test_spellings_are_told_apart_in_a_folder_outside_the_assets(bare):
    bare.settings(rules=[RAW])
    bare.write("assets/s.fbx", fbx({"DiffuseColor": "../art/TEX.png"}))
    for name, grey in (("a", 1), ("Tex", 2), ("other", 3)):
        bare.write(f"art/{name}.png", flat(grey))
    bare.build()
    assert first_pixel(bare, color_map(bare, "s.fbx#material/paint"))[0] == 2
    for name in ("teX", "tex"):
        bare.write(f"art/{name}.png", flat(4))
    bare.run("build").error("image-ambiguous", "art/Tex.png", "art/teX.png", "3 files")


@pytest.mark.parametrize("path, name", [
    ("assets/cars/tex.PNG", "cars/tex.PNG"), ("assets/cars/S.fbm/Tex.png", "cars/S.fbm/Tex.png"),
    ("assets/cars/Textures/Tex.png", "cars/Textures/Tex.png"), ("assets/cars/maps/Tex.png", "cars/maps/Tex.png"),
    ("art/old/deep/tex.png", "cars/s.fbx#texture/Tex"), ("../library/Tex.png", "cars/s.fbx#texture/Tex")])
def test_an_image_from_another_computer_is_found_by_name_once_it_is_there(lost, path, name):
    (warning,) = lost.build().warnings
    assert (warning["code"], warning["file"]) == ("asset-missing",
                                                  "assets/cars/s.fbx") and "Tex.png" in warning["message"]
    assert color_map(lost) == PLACEHOLDER and texture_of(lost, PLACEHOLDER)["width"]
    lost.write(path, flat(1, 2, 3))
    assert lost.build().diagnostics == []
    assert color_map(lost) == name and first_pixel(lost, name) == (1, 2, 3, 255)
    assert_like_a_clean_build(lost)


def test_a_missing_image_is_an_error_where_nothing_may_be_missing(lost):
    for command in (("build", "--strict"), ("check", "--strict"), ("pack", "-o", "game.pack"),
                    ("dump", "cars/s.fbx#texture/Tex")):
        lost.run(*command).error("asset-missing", "Tex.png", "image_folders")
    assert value_of(lost, lost.data("m", type="Material", values={"normal_map": "no.png"}))["normal_map"] == PLACEHOLDER


@pytest.mark.parametrize("paths", [("art/a/Tex.png", "../library/tex.png"),
                                   ("assets/cars/Tex.png", "assets/cars/s.fbm/Tex.png")])
def test_two_candidates_are_an_error_that_names_both(lost, paths):
    for path in paths:
        lost.write(path, flat(1))
    assert len(lost.run("build").errors) == 1 and lost.run("build").error("image-ambiguous", *paths)
    (lost.root / paths[0]).unlink()
    assert lost.build().diagnostics == []


def test_the_written_path_comes_first_and_then_what_is_beside_the_scene(lost):
    lost.settings(image_folders=["assets", "assets/shared"])
    lost.write("assets/cars/s.fbx", fbx({"DiffuseColor": "..\\Right\\tex.png"}))
    for path in ("shared/tex.png", "cars/tex.png", "right/tex.png"):
        lost.write(f"assets/{path}", flat(1))
        assert color_map(lost) == path


@pytest.mark.parametrize("path", ["../../../secret/tex.png", "{}/secret/tex.png", "../../.hidden/tex.png",
                                  "../../../library/../secret/tex.png"])
def test_a_scene_reads_nothing_outside_the_project_and_its_folders(lost, path):
    for folder in ("../secret", ".hidden"):
        lost.write(f"{folder}/tex.png", flat(1))
    lost.write("assets/cars/s.fbx", fbx({"DiffuseColor": path.format(lost.root.parent)}))
    assert color_map(lost) == PLACEHOLDER


def test_a_relative_path_may_lead_anywhere_in_the_project(lost):
    lost.write("assets/cars/s.fbx", fbx({"DiffuseColor": "../../source/Maps/tex.png"}))
    assert color_map(lost) == PLACEHOLDER
    lost.write("Source/maps/tex.png", flat(1, 2, 3))
    assert lost.build() and first_pixel(lost, color_map(lost)) == (1, 2, 3, 255)
    lost.write("notes.txt", "")
    lost.write("Source/maps/other.png", flat(1))
    assert lost.build()["built"] == 0


def test_a_format_that_is_not_read_is_a_warning_and_a_damaged_image_fails_only_its_texture(bare):
    scene = Painted()
    scene.paint("a", scene.map(b"RIFF\0\0\0\0WEBP", "photo")).paint("b", scene.map("b.tif"))
    bare.write("assets/b.tif", "II*")
    bare.write("assets/s.glb", scene.glb())
    assert [each["code"] for each in bare.build().warnings] == ["wrong-format"] * 2
    bare.write("assets/s.glb", scene.paint("c", scene.map(flat(1)[:40], "cut")).glb())
    result = bare.run("build")
    assert result["failed"] == 1 and result.error("image-damaged", '"cut"')["file"] == "assets/s.glb"


def test_mv_rewrites_what_it_can_and_warns_of_scenes_that_lose_an_image(lost):
    def warnings(*move):
        return [each["file"] for each in lost.run("mv", *move).succeeds().warnings]

    scene = Painted()
    lost.write("assets/cars/t.gltf", scene.paint("paint", scene.map("Tex.png")).gltf())
    lost.write("assets/cars/Tex.png", flat(1))
    material = lost.data("m", type="Material", values={"normal_map": "cars/Tex.png"})
    assert warnings("cars/Tex.png", "cars/textures/") == [] and warnings("cars", "trucks") == []
    assert warnings("trucks/textures/Tex.png", "maps/") == ["assets/trucks/s.fbx"]
    assert color_map(lost, "trucks/t.gltf#material/paint") == "maps/Tex.png"
    assert value_of(lost, material)["normal_map"] == "maps/Tex.png#texture/normal"


MAKE_BLEND = """
import bpy, os
paint = bpy.data.materials["Material"]
shader = paint.node_tree.nodes["Principled BSDF"]
for path, socket in (("assets/maps/my wood.png", "Base Color"), ("art/glow.png", "Emission"),
                     ("art/r.png", "Roughness")):
    node = paint.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(os.path.abspath(path))
    paint.node_tree.links.new(node.outputs[0], shader.inputs[socket])
node.image.colorspace_settings.name = "Non-Color"
node.image.pack()
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("assets/s.blend"))
bpy.ops.file.make_paths_relative()
bpy.ops.wm.save_mainfile()
"""


@needs_program("blender")
def test_a_blend_file_shares_the_projects_images_and_brings_its_own(bare):
    for path, grey in (("assets/maps/my wood.png", 10), ("art/glow.png", 20), ("art/r.png", 30)):
        bare.write(path, flat(grey, grey, grey))
    bare.settings(rules=[RAW])
    program.output_of(shutil.which("blender"), "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr",
                      MAKE_BLEND, cwd=bare.root, env={"PATH": "/usr/bin:/bin", "PWD": str(bare.root)})
    material = value_of(bare, "s.blend#material/Material")
    assert material["base_color_map"] == "maps/my wood.png" and material["emissive_map"] == "s.blend#texture/glow"
    assert [first_pixel(bare, material[f"{name}_map"])[1] for name in ("emissive", "metallic_roughness")] == [20, 30]


def test_a_running_game_is_told_of_just_the_material_or_texture_that_changed(stages):
    project = stages.project
    project.settings(rules=[RAW])
    project.write("assets/glow.png", flat(5))
    project.write("assets/a.glb", house())
    stages.level(prefab="a.glb")
    project.write("assets/a.glb", house(wall=(9, 9, 9)))
    stages.keep()
    project.write("assets/a.glb", house(wall=(9, 9, 9)).replace(b'"roughnessFactor":1', b'"roughnessFactor":0', 1))
    stages.keep()
    stages.play("""
        start();
        CHECK(red() == 1 && wall()->roughness == 1);
        CHECK(is_only(reload(1), PC_EVENT_CHANGED, ID("a.glb#texture/brick")) && red() == 9);
        CHECK(is_only(reload(2), PC_EVENT_CHANGED, ID("a.glb#material/wall")) && wall()->roughness == 0);""", """
        #include <precast/texture.h>
        static const pc_material *wall(void) {
            return pc_get_data(context, OF("wall", Mesh)->materials.items[0].material, PC_TYPE_Material);
        }
        static int red(void) {
            return *(const unsigned char *)pc_get_texture(context, wall()->base_color_map)->levels[0].bytes;
        }""")


@pytest.mark.parametrize("path", ["../library/new/tex.png", "source/maps/tex.png"])
def test_the_watcher_sees_an_image_appear_and_change(lost, path):
    lost.write("assets/cars/s.fbx", fbx({"DiffuseColor": "../../source/maps/tex.png"}))
    texture = "cars/s.fbx#texture/tex"
    with Watcher(lost):
        for grey in (1, 2):
            lost.write(path, flat(grey))
            eventually(lambda: lost.cooked_file(texture).exists() and first_pixel(lost, texture)[0] == grey)
    assert color_map(lost) == texture


def test_another_checkout_gets_the_same_bytes_from_the_cache(lost, tmp_path):
    lost.write("art/Tex.png", flat(1))
    lost.build()
    other = Project(shutil.copytree(lost.root, tmp_path / "other", ignore=shutil.ignore_patterns("cooked", ".precast")))
    other.cache = lost.cache
    assert jobs_run(other) == [] and other.cooked() == lost.cooked()
