"""Images as assets: their rules, formats and names, and what cooks them again."""
import pytest

from support import program
from support.gltf import Gltf
from support.images import cook, cooked_levels, hdr, noise, png, ramps
from support.live_game import play
from support.project import assert_like_a_clean_build, field

OPAQUE = png(32, 32, ramps)
CLEAR = png(32, 32, lambda x, y: (*ramps(x, y), 8 * x))
LEVEL = "level.prefab.json"


def described(project, name, *arguments):
    return project.run("dump", name, *arguments).succeeds()["texture"]


def rule(match, **options):
    return {"match": match, "texture": options}


@pytest.fixture
def wall(bare):
    """A level that uses brick.png as a normal map, and nothing of other.png."""
    bare.write("game.types.json", {"types": [{"name": "Decal", "fields": [field("map", "asset", kind="texture")]}]})
    bare.write("assets/brick.png", OPAQUE)
    bare.write("assets/other.png", CLEAR)
    bare.prefab("level", components={"Decal": {"map": "brick.png#texture/normal"}})
    return bare


@pytest.mark.parametrize("family, format, expected", [
    (None, "auto", "bc7 bc7 bc7 bc5 bc7 bc4 bc5 rgba16f rgba8"),
    ("bc", "small", "bc1 bc7 bc1 bc5 bc7 bc4 bc1 rgba16f rgba8"),
    ("astc", "auto", "astc_4x4 " * 7 + "rgba16f rgba8"),
    ("astc", "small", "astc_6x6 astc_4x4 astc_6x6 astc_4x4 astc_4x4 astc_6x6 astc_6x6 rgba16f rgba8"),
    ("raw", "small", "rgba8 " * 7 + "rgba16f rgba8"),
])
def test_the_format_follows_the_platform_the_use_and_the_alpha(bare, family, format, expected):
    files = {"opaque.png": OPAQUE, "clear.png": CLEAR, "red.png": png(32, 32, lambda x, y: (x, 0, 0)),
             "two.png": png(32, 32, lambda x, y: (x, y, 0)), "tiny.png": png(3, 5, ramps),
             "sky.hdr": hdr(32, 32, lambda x, y: (128, x, y, 140))}
    for name, content in files.items():
        bare.write(f"assets/{name}", content)
    bare.settings(platforms={"p": {"textures": family} if family else {}}, rules=[rule("*", format=format)])
    names = [
        "opaque.png", "clear.png", "opaque.png#texture/data", "opaque.png#texture/normal", "clear.png#texture/normal",
        "red.png#texture/data", "two.png#texture/data", "sky.hdr", "tiny.png"
    ]
    textures = [described(bare, name, "--platform", "p") for name in names]
    assert [each["format"] for each in textures] == expected.split()
    assert [each["srgb"] for each in textures] == [True, True, *[False] * 6, True]
    assert [each["alpha"] for each in textures] == ["clear" in name for name in names]


def test_later_rules_go_over_earlier_ones_key_by_key(wall):
    wall.settings(platforms={"phone": {"textures": "astc"}}, rules=[
        rule("*.png", max=16, mips=False, format="bc3"), rule("brick.png", max=None, linear=True),
        rule("*#texture/normal", format="rg8"), {**rule("*", format="astc_8x8", max=8), "platform": "phone"}])

    def summary(name, *arguments):
        return [described(wall, name, *arguments)[key] for key in ("format", "usage", "width", "levels")]

    assert summary("other.png") == ["bc3", "color", 16, 1]
    assert summary("brick.png") == ["bc3", "data", 32, 1]
    assert summary("brick.png#texture/color") == ["bc3", "color", 32, 1]
    assert summary("brick.png#texture/normal") == ["rg8", "normal", 32, 1]
    assert summary("brick.png", "--platform", "phone") == ["astc_8x8", "data", 8, 1]


def test_a_format_of_few_channels_is_for_data_only(wall):
    wall.settings(rules=[rule("brick.png", format="bc4")])
    assert [described(wall, f"brick.png{part}")["format"] for part in ("", "#texture/color", "#texture/normal")] == [
        "bc4", "bc7", "bc5"]
    assert described(wall, "brick.png")["usage"] == "data"


@pytest.mark.parametrize("options, code, words", [({
    "normalmap": True
}, "unknown-key", "normal_map"), ({
    "format": "dxt5"
}, "unknown-name", "dxt5"), ({
    "max": 0
}, "out-of-range", "16384"), ({
    "max": 2.5
}, "out-of-range", "whole"), ({
    "max": "big"
}, "wrong-type", "number"), ({
    "alpha_cutoff": 128
}, "out-of-range", "at most 1"), ({
    "mips": 1
}, "wrong-type", ""), (True, "wrong-type", "object")])
def test_bad_options_are_refused_at_their_place(wall, options, code, words):
    wall.settings(rules=[{"match": "*.png", "texture": options}])
    assert wall.run("build").error(code, words)["file"] == "precast.json"


def test_a_platform_gets_no_format_that_it_cannot_take(wall):
    wall.settings(platforms={"phone": {"textures": "astc"}}, rules=[rule("other.png", format="bc7")])
    assert wall.run("build", "--platform", "phone").error("wrong-format", "bc7",
                                                          '"platform"')["file"] == "assets/other.png"


@pytest.mark.parametrize("size, options, cooked, warning", [
    ((1, 1), {"format": "bc1"}, (4, 4), "from 1 x 1 to 4 x 4"), ((3, 5), {"format": "bc7"}, (4, 8), "to 4 x 8"),
    ((30, 41), {"format": "auto"}, (32, 44), "multiples of four"), ((20, 36), {"format": "auto"}, (20, 36), None),
    ((30, 41), {"format": "astc_6x6"}, (30, 41), None), ((100, 30), {"max": 50}, (50, 15), None),
    ((100, 30), {"max": 50, "format": "bc7"}, (48, 16), None), ((300, 1), {"max": 8}, (8, 1), None)])
def test_a_size_changes_only_by_a_rule_or_with_a_warning(bare, size, options, cooked, warning):
    levels = cook(bare, png(*size, (200, 100, 50)), warning=warning, **options)
    assert levels[0][:2] == cooked and levels[-1][:2] == (1, 1)
    assert bare.run("check").diagnostics == bare.run("build").diagnostics


def test_bc1_warns_that_it_has_one_bit_of_alpha(bare):
    assert cook(bare, CLEAR, format="bc1", warning="opaque or transparent") == cook(bare, CLEAR, format="bc1",
                                                                                    warning="alpha")
    assert cook(bare, CLEAR, format="bc1", alpha_cutoff=0.2)


def test_a_part_is_cooked_only_while_something_refers_to_it(wall):
    wall.build()
    assert [wall.cooked_file(f"brick.png{part}").exists() for part in ("", "#texture/normal", "#texture/data")] == [
        True, True, False]
    wall.edit(f"assets/{LEVEL}", "normal", "data")
    assert_like_a_clean_build(wall)
    assert not wall.cooked_file("brick.png#texture/normal").exists()
    wall.edit(f"assets/{LEVEL}", "texture/data", "texture/normals")
    wall.run("build").error("override-orphaned", 'closest: "brick.png#texture/normal"')


def test_exactly_what_read_an_image_or_its_options_is_cooked_again(wall):
    wall.build()
    wall.write("assets/other.png", OPAQUE)
    assert wall.build()["built"] == 1
    wall.write("assets/brick.png", png(32, 32, noise(1)))
    assert wall.build()["built"] == 2
    wall.settings(rules=[rule("other.png", max=8), rule("*.jpg", mips=False)])
    assert wall.build()["built"] == 1
    wall.settings(rules=[rule("*.png", mips=True), rule("oth*", max=8), rule("brick.png", linear=True)])
    assert wall.build()["built"] == 1
    assert wall.build()["built"] == 0
    assert_like_a_clean_build(wall)


def test_a_copy_rule_takes_an_image_and_then_it_is_no_texture(wall):
    wall.settings(rules=[{"match": "other.png", "copy": True}])
    assert wall.run("dump", "other.png")["size"] == len(CLEAR)
    wall.edit(f"assets/{LEVEL}", "brick.png#texture/normal", "other.png")
    wall.run("build").error("wrong-asset-kind", "needs a texture")


def test_checking_cooks_nothing(wall):
    wall.run("check").succeeds()
    assert not wall.cooked() and wall.build()["built"] >= 4


@pytest.mark.parametrize("format", ["bc7", "bc1", "astc_6x6", "rgba16f"])
def test_any_number_of_threads_gives_the_same_bytes(bare, format):
    cook(bare, png(508, 300, lambda x, y: (*ramps(x, y), x * y % 251)), format=format, alpha_cutoff=0.5, quality="fast")
    first = bare.cooked()
    for threads in ("-j1", "-j5"):
        bare.forget()
        bare.build(threads)
        assert bare.cooked() == first


def test_packs_dependencies_and_moves_know_textures(wall):
    scene = Gltf()
    scene.json["images"] = [{"uri": "brick.png"}]
    wall.write("assets/s.gltf", scene.gltf())
    wall.settings(rules=[rule("brick.png", max=8)])
    listed = wall.run_text("pack", LEVEL, "-o", "game.pack", "--list").stdout
    assert "brick.png#texture/normal" in listed and "other.png" not in listed
    assert "brick.png" in wall.run_text("deps", LEVEL).stdout and LEVEL in wall.run_text("deps", "brick.png").stdout
    wall.run("mv", "brick.png", "walls/stone.png").succeeds()
    assert wall.component(LEVEL, ".", "Decal")["map"] == "walls/stone.png#texture/normal"
    assert described(wall, "walls/stone.png")["width"] == 8
    assert "walls/stone.png" in (wall.root / "assets/s.gltf").read_text()


def test_the_placeholder_is_a_magenta_checker(wall):
    wall.edit(f"assets/{LEVEL}", "brick.png#texture/normal", ".placeholder/texture")
    wall.build()
    pixels = cooked_levels(wall, ".placeholder/texture")[0].pixels()
    assert pixels[0] == pixels[8 * 65] == (255, 0, 255, 255) and pixels[8] == pixels[8 * 64] == (0, 0, 0, 255)


def test_the_runtime_survives_a_damaged_texture(wall):
    wall.settings(rules=[rule("*", max=8, format="bc5")])
    wall.build()
    program.output_of(program.built("unit/strain_runtime"), LEVEL, cwd=wall.root)


def test_a_game_uploads_drops_and_reloads_a_texture(wall):
    wall.write("small.png", png(1, 1, (255, 128, 128)))
    play(wall, """
        pc_asset map = GET(".", Decal)->map;
        const pc_texture_view *texture = pc_get_texture(context, map);
        CHECK(texture->format == PC_TEXTURE_BC5 && texture->usage == PC_TEXTURE_NORMAL && !texture->is_srgb);
        CHECK(texture->vk_format == 141 && texture->block_width == 4 && texture->level_count == 6);
        CHECK(texture->levels[1].width == 16 && texture->levels[1].row_size == 64 && texture->levels[5].size == 16);
        CHECK((const char *)texture->levels[0].bytes + 1024 == (const char *)texture->ktx2 + texture->ktx2_size);
        CHECK((uintptr_t)texture->levels[5].bytes % 16 == 0 && !pc_get_texture(context, pc_asset_from_name("x")));
        pc_drop(context, map);
        CHECK(!pc_get_texture(context, map) && pc_is_ready(context, pc_asset_from_name("level.prefab.json")));
        CHECK(system("cp project/small.png project/new && mv project/new project/assets/brick.png") == 0);
        UNTIL((texture = pc_get_texture(context, map)));
        CHECK(changes == 1 && texture->width == 1 && *(const uint8_t *)texture->levels[0].bytes == 255);
        edit("assets/brick.png", "s/IDAT/IDAX/");
        UNTIL(SAYS("brick.png"));
        CHECK(pc_get_texture(context, map)->width == 1);
    """, flags=["-include", "precast/texture.h", "-D_POSIX_C_SOURCE=200809L"])
