"""`precast export` writes what was cooked."""
import pytest
from pytest import approx

from support import program
from support.glb import Glb, export, validator_errors
from support.heavy import needs_npm, needs_pillow
from support.images import ktx2_in, png
from support.materials import RAW, Painted, flat
from support.maths import assert_close
from support.meshes import cross
from support.project import Project
from support.samples import rich_gltf

LEVEL = "levels/town.prefab.json"
OTHER_SPACE = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
COARSE = {"formats": {"position": "unorm16", "normal": "snorm8", "tangent": "snorm8", "uv": "float16"}}
PICTURE = png(8, 4, lambda x, y: (30 * x, 60 * y, 7, 255 - x))


@pytest.fixture
def yard(bare):
    """It has one of everything."""
    scene = rich_gltf()
    scene.json["images"][0]["bufferView"] = scene.view(PICTURE)
    bare.write("assets/rich.glb", scene.glb())
    bare.data("red", type="Material", base="rich.glb#material/paint", values={
        "base_color": [4, 0, 0, 1],
        "emissive": [8, 4, 0]
    })
    mesh = {"asset": "rich.glb#mesh/floor", "materials": {"paint": "rich.glb#material/paint"}}
    turned = {"position": [1, 2, 3], "rotation": {"euler": [10, 20, 30]}}
    bare.prefab(
        "yard", entities={
            "rich": {
                "prefab": "rich.glb"
            },
            "mirrored": {
                "components": {
                    "Mesh": mesh,
                    "Transform": {
                        **turned, "scale": [-1, 2, 3]
                    }
                }
            },
            "leaning": {
                "components": {
                    "Mesh": mesh,
                    "Transform": {
                        **turned, "scale": [-2, 1, 3]
                    },
                    "Shear": {
                        "xy": 0.5,
                        "yz": -1
                    }
                }
            },
            "on_top": {
                "parent": "leaning",
                "components": {
                    "Mesh": {
                        **mesh, "materials": {
                            "paint": "red.asset.json"
                        }
                    },
                    "Transform": turned
                }
            },
            "off": {
                "active": False
            },
            "below": {
                "parent": "off",
                "components": {
                    "Mesh": mesh,
                    "Light": {}
                }
            },
            "group": {
                "components": {
                    "Lod": {
                        "levels": [{
                            "entity": "fine"
                        }, {
                            "entity": "coarse",
                            "threshold": 9
                        }]
                    }
                }
            },
            "fine": {
                "parent": "group",
                "components": {
                    "Mesh": mesh
                }
            },
            "coarse": {
                "parent": "group"
            },
            "coarse_part": {
                "parent": "coarse",
                "components": {
                    "Mesh": mesh
                }
            },
            "odd": {
                "components": {
                    "Light": {
                        "type": "PC_LIGHT_SPOT",
                        "color": [2, 1, -1],
                        "inner_angle": 3,
                        "outer_angle": 3,
                        "range": 5
                    },
                    "Camera": {
                        "projection": "PC_ORTHOGRAPHIC",
                        "half_height": 0
                    },
                    "Transform.scale": [0, 0, 0]
                }
            },
            "odder": {
                "components": {
                    "Light.type": "PC_LIGHT_AREA",
                    "Camera": {
                        "fov_y": 0,
                        "near_plane": 0,
                        "far_plane": -1
                    }
                }
            }
        })
    bare.settings(rules=[RAW], platforms={"other": {"space": OTHER_SPACE}})
    return bare


@pytest.mark.parametrize("platform", ["host", "other"])
def test_what_is_drawn_is_where_the_game_has_it(yard, platform):
    glb, entities = export(yard, "yard.prefab.json", "--platform", platform), yard.dump("yard.prefab.json")
    worlds = glb.worlds()
    drawn = {node["name"]: worlds[index] for index, node in enumerate(glb["nodes"]) if "mesh" in node}
    assert set(drawn) == {"floor", "mirrored", "leaning (shear)", "on_top", "fine"}
    for name in ("mirrored", "leaning (shear)", "on_top"):
        assert_close(drawn[name], entities[name.split()[0]]["world"])
    assert "extensions" not in glb.node("below")


def test_meshes_are_shared_and_each_instance_has_its_own_materials(yard):
    glb = export(yard, "yard.prefab.json")
    (plain,), (red,) = glb.primitives("fine"), glb.primitives("on_top")
    assert glb.node("fine")["mesh"] == glb.node("mirrored")["mesh"] and plain["attributes"] == red["attributes"]
    materials = [glb["materials"][each["material"]] for each in (plain, red)]
    assert [each["pbrMetallicRoughness"]["baseColorFactor"] for each in materials] == [[1, 0.5, 0, 1], [1, 0, 0, 1]]
    assert materials[1]["emissiveFactor"] == [1, 0.5, 0] and len(glb["images"]) == 1
    assert materials[1]["extensions"] == {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}
    assert materials[1]["pbrMetallicRoughness"]["baseColorTexture"] == {"index": 0, "texCoord": 1, "extensions": {
        "KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 3], "rotation": 1}}}


def test_lights_cameras_and_blend_shapes_come_back_from_another_space(yard):
    glb = export(yard, "yard.prefab.json", "--platform", "other")
    lights = glb["extensions"]["KHR_lights_punctual"]["lights"]
    lamp, odd = (lights[glb.node(name)["extensions"]["KHR_lights_punctual"]["light"]] for name in ("lamp", "odd"))
    assert (lamp["type"], lamp["intensity"], odd["color"], odd["intensity"], odd["range"]) == ("spot", 7, [1, 0.5,
                                                                                                           0], 2, 5)
    assert glb["cameras"][glb.node("eye")["camera"]]["perspective"] == {"yfov": 0.5, "znear": 0.25}
    mesh = glb["meshes"][glb.node("fine")["mesh"]]
    assert (mesh["weights"], mesh["extras"]) == ([0.5], {"targetNames": ["smile"]})
    points, offsets = (glb.accessor(each["POSITION"])
                       for each in (mesh["primitives"][0]["attributes"], *mesh["primitives"][0]["targets"]))
    assert dict(zip(points, offsets)) == {(0, 0, 0): (0, 0, 0), (1, 0, 0): (0, 0, 3), (0, 1, 0): (0, 0, 0)}


def test_a_mesh_comes_back_from_another_space_and_coarse_formats(bare):
    scene = Painted()
    bare.write("assets/s.glb", scene.paint("m", normalTexture=scene.map(flat(128, 128, 255))).glb())
    bare.settings(platforms={"other": {
        "space": OTHER_SPACE
    }}, rules=[{
        "match": "*",
        "platform": "other",
        "mesh": COARSE
    }])
    host, other = (export(bare, "s.glb#mesh/m", "--platform", name) for name in ("host", "other"))
    primitives = [each["meshes"][0]["primitives"][0] for each in (host, other)]
    assert set(primitives[0]["attributes"]) == {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"}
    for name in primitives[0]["attributes"]:
        assert sum(other.corners(primitives[1], name), ()) == approx(sum(host.corners(primitives[0], name), ()),
                                                                     abs=0.01)


def test_sets_that_a_rule_skips_are_filled_since_gltf_allows_no_gaps(bare):
    scene = Painted()
    scene.paint("m", scene.map(flat(9, 9, 9), texCoord=1))
    attributes = scene.json["meshes"][0]["primitives"][0]["attributes"]
    attributes["TEXCOORD_1"] = attributes["TEXCOORD_0"]
    bare.write("assets/s.glb", scene.glb())
    bare.settings(rules=[{"match": "*", "mesh": {"streams": ["uv1", "color1"]}}])
    glb = export(bare, "s.glb")
    primitive, = glb.primitives("m")
    assert set(primitive["attributes"]) == {"POSITION", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0", "COLOR_1"}
    assert glb.corners(primitive, "TEXCOORD_1") == [(0, 0), (1, 0), (0, 1)]
    assert glb.corners(primitive, "COLOR_0") == [(1, 1, 1, 1)] * 3


def test_a_collision_shape_faces_outwards_in_any_space(bare):
    bare.car()
    bare.settings(platforms={"other": {"space": OTHER_SPACE}},
                  rules=[{"match": "*", "manifest": {"nodes": {"carBody": {"collider": "hull"}}}}])
    shape = bare.component("car.fbx", "carBody", "Collider")["mesh"]
    volumes = []
    for platform in ("host", "other"):
        glb = export(bare, shape, "--platform", platform)
        corners = glb.corners(glb["meshes"][0]["primitives"][0], "POSITION")
        volumes.append(sum(p * q for a, b, c in zip(*[iter(corners)] * 3) for p, q in zip(a, cross(b, c))) / 6)
    assert volumes[0] > 1 and volumes[1] == approx(volumes[0], rel=1e-4)


def test_the_games_own_types_stand_in_for_the_built_in_ones(bare):
    bare.header("""
        /// @builtin Material
        typedef struct Surface { double roughness; pc_asset base_color_map; } Surface;
        /// @asset
        typedef struct Toon { float bands; } Toon;""")
    scene = Painted()
    scene.paint("a", scene.map(flat(1)), pbrMetallicRoughness={"roughnessFactor": 0.25})
    bare.write("assets/s.glb", scene.paint("b", extras={"precast.material": bare.data("toon", type="Toon")}).glb())
    own, toon = (each["pbrMetallicRoughness"] for each in export(bare, "s.glb")["materials"])
    assert own["roughnessFactor"] == 0.25 and "baseColorTexture" in own and toon["baseColorFactor"] == [
        0.5, 0.5, 0.5, 1
    ]


@needs_npm
def test_the_validator_finds_no_error_in_odd_values_or_lone_parts(yard):
    yard.write("assets/bare.glb", Painted().paint("m").glb())
    yard.data(
        "far", type="Material", values={
            "normal_map": "no.png",
            "normal_sampling.uv_set": 4000000000,
            "unlit": True,
            "alpha_mode": "PC_ALPHA_MASK",
            "alpha_cutoff": -1,
            "emissive": [9, 9, 9]
        })
    yard.prefab("lost", entities={"a": {"prefab": "no.fbx"}, "b": {"components": {"Mesh": {
        "asset": "bare.glb#mesh/m", "materials": {"m": "far.asset.json"}}}}})
    assets = [
        "yard.prefab.json", "lost.prefab.json",
        yard.prefab("empty"), "rich.glb#mesh/floor", "red.asset.json", "far.asset.json"
    ]
    paths = [export(yard, asset, "--platform", platform, name=f"{platform}{number}.glb").path
             for number, asset in enumerate(assets) for platform in ("host", "other")]
    assert validator_errors(*paths) == {}


@needs_pillow
def test_a_texture_is_decoded_from_what_was_cooked(yard):
    from PIL import Image

    def pixels(content):
        return list(Image.open(yard.write("seen.png", content)).convert("RGBA").getdata())

    glb = export(yard, "rich.glb#material/paint")
    assert pixels(glb.image(glb["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"])) == pixels(PICTURE)
    yard.write("assets/a.png", PICTURE)
    yard.settings(rules=[{"match": "a.png", "texture": {"max": 4}}])
    for name in ("a.PNG", "a.ktx2"):
        assert yard.run("export", "a.png", "-o", name).succeeds()["size"] == (yard.root / name).stat().st_size
    assert Image.open(yard.root / "a.PNG").size == (4, 2)
    assert (yard.root / "a.ktx2").read_bytes() == ktx2_in(yard.cooked_file("a.png").read_bytes())


def test_an_export_can_be_imported(town):
    glb = export(town, LEVEL)
    nodes = program.run("inspect", glb.path).succeeds()["nodes"]
    assert [node["path"][-1] for node in nodes] == [each["name"] for each in town.dump(LEVEL).values()]


@pytest.mark.parametrize("asset, out, status, words", [
    (LEVEL, "a.obj", 2, '"a.obj"'), (LEVEL, "a.png", 1, "only a texture"), ("a.png", "a.glb", 1, ".ktx2"),
    ("no.fbx", "a.glb", 1, "no.fbx"), (LEVEL, "precast.json/a.glb", 1, "a.glb"),
    (LEVEL, "assets/cars/car_truck.glb", 2, "source"), ("a.png", "assets/a.png", 2, "source"),
    ("a.png", "art/b.png", 2, "source"), (LEVEL, "link.glb", 2, "source")])
def test_what_cannot_be_written_is_refused_and_nothing_is_lost(town, asset, out, status, words):
    for path in ("assets/a.png", "art/b.png"):
        town.write(path, flat(1))
    town.settings(types=["components.h"], image_folders=["art"])
    (town.root / "link.glb").symlink_to("assets/cars/car_truck.glb")
    before = (town.root / out).is_file() and (town.root / out).read_bytes()
    result = town.run("export", asset, "-o", out)
    assert result.status == status and words in str(result.errors)
    assert before == ((town.root / out).is_file() and (town.root / out).read_bytes())


def test_an_earlier_export_among_the_sources_is_replaced(tmp_path):
    project = Project(tmp_path / "flat")
    (project.root / "assets").rmdir()
    for name in ("a", "b"):
        project.write(f"{name}.glb", Painted().paint(name).glb())
        export(project, f"{name}.glb")
    assert Glb(project.root / "out.glb").node("b")
    assert project.run("export", "out.glb", "-o", "out.glb").status == 2
