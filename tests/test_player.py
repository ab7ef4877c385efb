"""precast play --screenshot: what is drawn, by its pixels."""
import shutil

import pytest

from support import images, pictures, program
from support.animation import Rigged
from support.gltf import Gltf
from support.pictures import BLUE, GREEN, RED, WHITE, material, shoot, thing
from support.project import field
from support.watcher import Watcher

pytestmark = pictures.NEEDS
SQUARE = (-.5, -.5, 0, .5, -.5, 0, .5, .5, 0, -.5, -.5, 0, .5, .5, 0, -.5, .5, 0)
SQUARE_UVS = (0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0)
CARD = "card.glb#mesh/card"
UNREAL = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}


def quarters(x, y, size=24):
    return [[RED, GREEN], [BLUE, WHITE]][y >= size / 2][x >= size / 2]


def add_card(project, name="card", **attributes):
    """A square that faces +Z, with the image upright."""
    scene = Gltf()
    streams = {"TEXCOORD_0": (SQUARE_UVS, "VEC2"), **attributes}
    primitive = scene.primitive(SQUARE, {key: scene.accessor(*value) for key, value in streams.items()})
    scene.node(name, mesh=scene.mesh(name, primitive))
    project.write(f"assets/{name}.glb", scene.glb())
    return f"{name}.glb#mesh/{name}"


def card(x, y, paint, **more):
    return thing(x, y, paint, CARD, **more)


def level(project, *things, **named):
    return project.prefab("level", entities={**{f"e{index}": each for index, each in enumerate(things)}, **named})


@pytest.fixture
def wall(bare):
    add_card(bare)
    bare.write("assets/quarters.png", images.png(24, 24, quarters))
    for name, color in (("red", RED), ("green", GREEN), ("blue", BLUE)):
        material(bare, name, color)
    return bare


def test_materials(wall):
    wall.write("assets/holes.png", images.png(8, 8, lambda x, y: (*GREEN, 255 * (x < 4))))
    wall.write("assets/black.png", images.png(4, 4, (0, 0, 0)))
    wall.write("assets/leftwards.png", images.png(4, 4, (40, 128, 220)))
    wall.write("assets/upwards.png", images.png(4, 4, (128, 215, 220)))
    tinted = add_card(wall, "tinted", COLOR_0=([0, 0, 1] * 6, "VEC3"), TEXCOORD_1=([.75, .25] * 6, "VEC2"))
    image = {"base_color_map": "quarters.png"}
    lit = {"color": (100, 100, 100), "unlit": False}
    half_turn = {"Transform.rotation": {"euler": [0, 180, 0]}}
    picture = shoot(wall, level(
        wall,
        card(-2, 2, material(wall, "image", **image)),
        card(-1, 2, material(wall, "shifted", **image, base_color_sampling={"offset": [0.5, 0]})),
        card(0, 2, "image.asset.json", **{"Transform.scale": [-1, 1, 1]}),
        thing(1, 2, material(wall, "white"), tinted),
        thing(2, 2, material(wall, "second", (0, 255, 255), **image, base_color_sampling={"uv_set": 1}), tinted),
        card(-2, 1, material(wall, "cut", base_color_map="holes.png", alpha_mode="PC_ALPHA_MASK")),
        card(-1, 1, material(wall, "glass", BLUE, 0.5, alpha_mode="PC_ALPHA_BLEND"), z=0.02),
        card(-1, 1, material(wall, "rose", RED, 1, alpha_mode="PC_ALPHA_BLEND"), z=0.01),
        card(0, 1, "red.asset.json", **half_turn),
        card(1, 1, material(wall, "both", RED, double_sided=True), **half_turn),
        {**card(2, 1, "red.asset.json"), "active": False},
        card(-2, -1, material(wall, "plain", **lit)),
        card(-1, -1, material(wall, "left", **lit, normal_map="leftwards.png")),
        card(0, -1, "left.asset.json", **{"Transform.scale": [-1, 1, 1]}),
        card(1, -1, material(wall, "up", **lit, normal_map="upwards.png")),
        card(-2, -2, material(wall, "dim", **lit, occlusion_map="black.png")),
        card(-1, -2, material(wall, "glow", (0, 0, 0), unlit=False, emissive=[.5] * 3, emissive_map="quarters.png")),
        card(0, -2, material(wall, "metal", **lit, metallic=1, roughness=0.2)),
        card(1, -2, material(wall, "no_metal", **lit, metallic=1, metallic_roughness_map="quarters.png"))))
    assert picture.has(-2.25, 2.25, RED) and picture.has(-1.75, 2.25, GREEN) and picture.has(-2.25, 1.75, BLUE)
    assert picture.has(-1.25, 2.25, GREEN) and picture.has(0.25, 2.25, RED)
    assert picture.has(1, 2, BLUE) and picture.has(2, 2, (0, 0, 0))
    assert picture.has(-2.25, 1, GREEN) and picture.is_sky(-1.75, 1) and picture.has(-1, 1, (128, 0, 128))
    assert picture.is_sky(0, 1) and picture.has(1, 1, RED) and picture.is_sky(2, 1)
    # The default sun is above and to the left.
    plain, left, right, up = (picture.at(x, -1)[0] for x in (-2, -1, 0, 1))
    assert right + 20 < plain < min(left, up) - 5 and picture.at(-2, -2)[0] < plain - 15
    assert picture.at(-1.25, -1.75)[0] > 180 > 70 > picture.at(-1.25, -1.75)[1]
    assert not picture.has(0, -2, picture.at(-2, -1)) and picture.has(1.25, -1.75, picture.at(-2, -1), 3)


def test_every_texture_and_vertex_format(wall):
    colors = ["rgba8", "rgba16f", "bc1", "bc3", "bc7", "astc_4x4", "astc_6x6", "astc_8x8"]
    formats = [*colors, "rg8", "bc5", "r8", "r16", "bc4"]
    vertices = [("float16", "float16", "float16", "float16"), ("unorm16", "snorm16", "unorm16", "unorm16"),
                ("float32", "snorm8", "float32", "unorm8")]
    rules = [{"match": f"{name}.png", "texture": {"format": name}} for name in formats]
    things = []
    for index, name in enumerate(formats):
        wall.write(f"assets/{name}.png", images.png(48, 48, lambda x, y: quarters(x, y, 48)))
        # Only data can have fewer channels. Where its red is zero, the sky's light is gone.
        values = {"base_color_map": f"{name}.png"} if name in colors else {
            "color": (60, 60, 60), "unlit": False, "occlusion_map": f"{name}.png"}
        things.append(card(index % 5 - 2, 2 - index // 5, material(wall, name, **values)))
    material(wall, "lit", unlit=False, base_color_map="quarters.png")
    for index, (position, normal, uv, color) in enumerate([*vertices, ["float32"] * 4]):
        packing = {"position": position, "normal": normal, "tangent": normal, "uv": uv, "color": color}
        rules.append({"match": f"v{index}.glb", "mesh": {"formats": packing, "interleave": "all"}})
        mesh = add_card(wall, f"v{index}", COLOR_0=([.5, .5, .5] * 6, "VEC3"))
        things.append(thing(index - 2, -2, "lit.asset.json", mesh))
    wall.settings(rules=rules)
    picture = shoot(wall, level(wall, *things))
    for index, name in enumerate(formats):
        x, y = index % 5 - 2, 2 - index // 5
        if name in colors:
            assert picture.has(x - .25, y + .25, RED) and picture.has(x - .25, y - .25, BLUE), name
        else:
            assert picture.at(x - .25, y + .25)[2] > picture.at(x + .25, y + .25)[2] + 15, name
    assert picture.at(.75, -1.75)[0] > picture.at(.75, -1.75)[1] + 100
    for x in (-2, -1, 0):
        assert all(picture.has(x + dx, -2 + dy, picture.at(1 + dx, -2 + dy), 4)
                   for dx, dy in ((-.25, .25), (.25, -.25))), x


def light(x, y, z, color, **more):
    values = {"type": "PC_LIGHT_POINT", "color": color, **more}
    return {"components": {"Transform.position": [x, y, z], "Light": values}}


def lit_level(project):
    grey = material(project, "grey", (60, 60, 60), unlit=False)
    sun = light(0, 0, 5, [1, 1, 1], type="PC_LIGHT_DIRECTIONAL", intensity=100000)
    sun["components"]["Transform.rotation"] = {"euler": [0, -45, 0]}
    return level(project, card(0, 0, grey, **{"Transform.scale": [7, 7, 7]}), thing(-1, -2, grey, "cube", z=1), sun,
                 light(-2, 2, 1, [1, 0, 0], intensity=150000, range=1.6),
                 light(2, 2, 1, [0, 1, 0], intensity=150000, type="PC_LIGHT_SPOT", outer_angle=0.4),
                 {**light(2, -2, 1, [0, 0, 1], intensity=150000), "active": False},
                 card(0, 0, material(project, "image", base_color_map="quarters.png"), z=0.01))


def test_lights_and_shadows_are_the_same_in_another_space(wall):
    wall.settings(platforms={"console": {"space": UNREAL}})
    picture = shoot(wall, lit_level(wall))
    plain = picture.at(2, 0)
    assert 130 < plain[0] < 170 and picture.has(2, -2, plain, 4) and picture.counts["lights"] == 2
    assert picture.at(-2, 2)[0] > plain[0] + 30 and picture.has(-2, 0.5, plain, 4)
    assert picture.at(2, 2)[1] > plain[1] + 30 and picture.has(2, 1.4, plain, 4)
    assert picture.at(0.4, -2)[0] < plain[0] - 50
    assert shoot(wall, "level.prefab.json", "--platform", "console").mean_difference(picture) < 0.1


def test_structs_that_stand_in_for_built_ins(wall):
    expected = shoot(wall, lit_level(wall))
    kinds = [{"name": f"PC_LIGHT_{name}", "value": value}
             for value, name in enumerate(["DIRECTIONAL", "SPOT", "POINT"])]

    def stand_in(name, *fields, **more):
        return {"name": name, "replaces_builtin": True, "fields": list(fields), **more}

    wall.write("game.types.json", {"types": [
        {"name": "Kind", "kind": "enum", "values": kinds},
        stand_in("Transform", field("scale", "double[3]"), field("rotation", "double[4]"),
                 field("position", "double[3]")),
        stand_in("Light", field("outer_angle", "double"), field("range", "float"), field("intensity", "int32"),
                 field("type", "Kind"), field("color", "double[3]")),
        stand_in("Material", field("unlit", "bool"), field("base_color_map", "asset"), field("base_color", "double[4]"),
                 kind="asset")]})
    assert shoot(wall, "level.prefab.json").mean_difference(expected) < 0.1


def test_levels_of_detail_culling_and_instancing(wall):
    def group(name, x, threshold, **lod):
        levels = [{"entity": f"{name}_fine"}, {"entity": f"{name}_coarse", "threshold": threshold}]
        return {name: {"components": {"Transform.position": [x, 2, 0], "Lod": {"levels": levels, **lod}}},
                f"{name}_fine": {**card(0, 0, "red.asset.json"), "parent": name},
                f"{name}_coarse": {"parent": name, "active": False},
                f"{name}_part": {**card(0, 0, "green.asset.json"), "parent": f"{name}_coarse"}}

    cube = ".builtin/shapes#mesh/cube"
    own = card(0, 0, "blue.asset.json", **{"Transform.rotation": {"euler": [0, 90, 0]}},
               Lod={"levels": [{"entity": "own"}, {"entity": "own", "mesh": cube, "threshold": 5}]})
    outside = [card(x * 6 + 6, y * 6, "red.asset.json") for x in range(30) for y in range(-5, 5)]
    picture = shoot(wall, level(
        wall, *outside, card(0, 0, "red.asset.json", z=12), own=own, **group("near", -2, 11), **group("far", -1, 9),
        **group("large", 1, 0.1, by_screen_size=True), **group("small", 2, 0.2, by_screen_size=True)))
    assert [picture.at(x, 2) for x in (-2, -1, 1, 2)] == [RED, GREEN, RED, GREEN] and picture.has(0.3, 0, BLUE)
    assert [picture.counts[key] for key in ("entities", "draws", "triangles")] == [5, 3, 4 * 2 + 12]


def test_clips_move_skins_shapes_and_bones(wall):
    scene = Rigged("hip", has_mesh=False)
    scene.json["nodes"][0]["translation"] = [0, 0, 0]
    skinned = scene.primitive(SQUARE, {"JOINTS_0": scene.accessor([0] * 24, "VEC4", "B"),
                                       "WEIGHTS_0": scene.accessor([1, 0, 0, 0] * 6, "VEC4")})
    scene.node("body", mesh=scene.mesh("body", skinned), skin=0)
    shaped = scene.primitive(SQUARE, targets=[{"POSITION": scene.accessor([4, 0, 0] * 6)}])
    face = scene.node("face", mesh=scene.mesh("face", shaped), translation=[0, 2, 0])
    scene.clip("go", ("hip", "translation", {0: [0, 0, 0], 2: [4, 0, 0]}), (face, "weights", {0: [0], 2: [1]}))
    wall.write("assets/actor.glb", scene.glb())
    paints = {node: {"components": {"Mesh.materials.default": f"{color}.asset.json"}}
              for node, color in (("body", "red"), ("face", "green"))}
    asset = level(wall, actor={"prefab": "actor.glb", "overrides": paints,
                               "components": {"Animator.clip": "actor.glb#clip/go"}},
                  torch={**card(0, -2, "blue.asset.json"), "parent": "actor/hip"})
    for time, x in ((0, 0), (1, 2)):
        picture = shoot(wall, asset, "--time", time)
        assert [picture.at(x, y) for y in (2, 0, -2)] == [GREEN, RED, BLUE]
        assert all(picture.is_sky(2 - x, y) for y in (2, 0, -2))


@pytest.mark.parametrize("platform", ["host", "console"])
def test_bodies_of_every_shape_come_to_rest(wall, platform):
    wall.settings(platforms={"console": {"space": UNREAL}})

    def body(x, **collider):
        return card(x, 1, "red.asset.json", Collider=collider, RigidBody={})

    stilts = {"colliders": [{"center": [0, -1, 0]}]}
    floor = {"components": {"Transform": {"position": [0, -2, 0], "scale": [20, 1, 20]},
                            "Collider": {"shape": "PC_SHAPE_MESH", "mesh": ".builtin/shapes#collision/cube"}}}
    picture = shoot(wall, level(
        wall, floor, body(-3), body(-1.8, shape="PC_SHAPE_SPHERE"),
        body(-0.6, shape="PC_SHAPE_CAPSULE", axis=[0, 0, 1]),
        body(0.6, shape="PC_SHAPE_HULL", mesh=".builtin/shapes#hull/cube"),
        card(1.8, 2, "green.asset.json", MoreColliders=stilts, RigidBody={}),
        card(0, 3, "blue.asset.json", Collider={}, RigidBody={"gravity": False}),
        {"components": {"Transform.position": [-3, -0.2, 0], "Collider.trigger": True}},
        {"components": {"Transform.scale": [0, 1, 1], "Collider": {}, "RigidBody": {}}},
        {"components": {"Collider": {"center": [1e5, 0, 0], "size": [1e-9, 1, 1e-9]}, "RigidBody.mass": 1e-30}},
        frame=card(3, 2, "green.asset.json", RigidBody={}),
        foot={"parent": "frame", "components": {"Transform.position": [0, -1, 0], "Collider": {}}},
    ), "--time", 3, "--platform", platform)
    assert all(picture.has(x, -1.3, RED) and picture.has(x, -0.7, RED) for x in (-3, -1.8, -0.6, 0.6))
    assert all(picture.has(x, y, GREEN) for x in (1.8, 3) for y in (-0.3, 0.3)) and picture.has(0, 3, BLUE)
    assert picture.is_sky(-3, 1) and picture.is_sky(1.8, 2)


def test_it_frames_an_asset_outside_the_roots_with_the_running_watcher(wall):
    wall.settings(roots=[wall.prefab("other")])
    asset = level(wall, thing(500, 0, "red.asset.json", "cube"), thing(530, 0, "red.asset.json", "cube"))
    with Watcher(wall):
        picture = shoot(wall, f"assets/{asset}", view=["--size", "300x200"])
        texture = shoot(wall, "quarters.png", view=["--size", "64x64"])
    left, top, right, bottom = picture.box_of(RED)
    assert picture.image.size == (300, 200) and 2 < left < 20 and 280 < right < 298 and 0 < top < bottom < 200
    assert [texture.image.getpixel(at) for at in ((16, 16), (48, 16), (16, 48))] == [RED, GREEN, BLUE]


def test_the_demo_has_a_town_with_cars(town):
    shutil.copytree(program.ROOT / "examples/town_centre/assets", town.root / "assets", dirs_exist_ok=True)
    town.car("cars/car_basic.fbx", "v2")
    counts = shoot(town, "levels/centre.prefab.json", "--time", 1, view=["--size", "160x90"]).counts
    assert not counts.diagnostics and counts["entities"] > 500 > 100 > counts["draws"] and counts["lights"] == 8


def test_what_cannot_be_shown_is_explained(wall):
    def play(*words, **more):
        return wall.run("play", *words, env={**pictures.environment(), **more})

    for words in (["--size", "3x"], ["--camera", "1,2,3,1,2,3"], ["--time", "1"], ["--screenshot", "a.jpg"],
                  ["--screenshot", "assets/quarters.png"]):
        assert play("card.glb", *words).status == 2
    assert "card.glb" in str(play("crad.glb", "--screenshot", "a.png").errors)
    play("card.glb").error("part-unavailable", "cannot open a window", "--screenshot")
    play("card.glb", "--screenshot", "a.png", __EGL_VENDOR_LIBRARY_DIRS="/nowhere").error("part-unavailable", "Mesa")
    play("card.glb#collision/card", "--screenshot", "a.png").error("runtime-refused", "only a prefab, a mesh")
    assert not (wall.root / "a.png").exists()


def test_a_screenshot_among_the_assets_does_not_block_the_next(wall):
    for _ in range(2):
        wall.run("play", CARD, "--screenshot", "assets/a.png", "--size", "16x16", env=pictures.environment()).succeeds()
