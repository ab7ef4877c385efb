"""What the FBX and glTF readers put in the neutral scene."""
import json
import random
import re

import pytest

from support import program
from support.fbx import Fbx, Long, prop, properties, user
from support.gltf import Gltf
from support.heavy import ASSIMP_MODELS, CORPUS, files, needs_assimp_models, needs_corpus, needs_program
from support.maths import assert_close, position
from support.samples import rich_fbx, rich_gltf

NORMAL, UV, COLOR = 1, 3, 4
QUAD = (0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)
WRONG_MODELS = ("IndexOutOfRange|MissingBin|RecursiveNodes|SchemaFailures|wrongTypes/bad[^S]|NoScene|Infinites|"
                "techniqueWebGL|transparentTest")
RICH_FILES = {"7400.fbx": lambda: rich_fbx().binary(), "7500.fbx": lambda: rich_fbx(7500).binary(),
              "ascii.fbx": lambda: rich_fbx().ascii(), "a.glb": lambda: rich_gltf().glb(),
              "a.gltf": lambda: rich_gltf().gltf()}


@pytest.fixture
def save(bare):
    return lambda name, content: bare.write(f"assets/{name}", content)


def doubled_areas(mesh):
    points = [mesh["positions"][3 * vertex:3 * vertex + 2] for vertex in mesh["corners"]]
    return [(b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
            for a, b, c in zip(points[0::3], points[1::3], points[2::3])]


@pytest.mark.parametrize("name", RICH_FILES)
def test_every_format_fills_the_whole_scene(save, name):
    scene = program.probe(save(name, RICH_FILES[name]()))
    (mesh,), (skin,), (clip,), (material,) = (scene[key] for key in ("meshes", "skins", "clips", "materials"))
    assert sorted(stream["kind"] for stream in mesh["streams"]) == [NORMAL, UV, UV, COLOR]
    assert next(each for each in mesh["streams"] if each["kind"] == COLOR)["values"][:4] == [1, 0, 0, 1]
    # In FBX a map takes its constant's place.
    color = [1, 1, 1, 1] if name.endswith("fbx") else [1, 0.5, 0, 1]
    assert (material["name"], material["base_color"], len(material["textures"])) == ("paint", color, 1)
    assert scene["nodes"][skin["joints"][0]]["name"] == "bone"
    assert skin["inverse_binds"][0]["rows"] == [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0]
    assert mesh["influences"][0] == {"joint": 0, "weight": 1}
    assert [(each["name"], each["weight"], max(each["offsets"])) for each in mesh["shapes"]] == [("smile", 0.5, 3)]
    track = next(each for each in clip["tracks"] if each["target"] == 0)
    assert (clip["name"], clip["duration"], track["times"][-1]) == ("slide", 2, 2)
    assert track["values"][:3] + track["values"][-3:] == [0, 1, 0, 4, 1, 0]


def test_a_concave_polygon_keeps_its_shape_and_uvs_start_at_the_top(save):
    scene = program.probe(save("a.fbx", rich_fbx().binary()))
    mesh = scene["meshes"][0]
    assert min(doubled_areas(mesh)) >= 0 and sum(doubled_areas(mesh)) == 6
    first = next(each for each in mesh["streams"] if each["name"] == "first")["values"]
    corner = mesh["corners"].index(1)
    assert first[2 * corner:2 * corner + 2] == [1, 0.75]
    assert scene["textures"][0]["path"] == "maps\\wood.png"


@pytest.mark.parametrize("extension", ["fbx", "glb"])
def test_an_embedded_texture_is_kept(extension):
    assert [each["magic"] for each in program.probe(program.CARS / f"v2/car_basic.{extension}")["textures"]] == ["PNG"]


def scene_with_properties_everywhere(extension, big):
    if extension == "glb":
        scene = Gltf()
        scene.json["scenes"][0]["extras"] = {"big": big}
        material = scene.add("materials", name="m", extras={"big": big + 1})
        scene.node("n", mesh=scene.mesh("g", scene.primitive(material=material), extras={"big": big + 2}),
                   extras={"big": big + 3, "ratio": 2.0, "on": True})
        return scene.glb()
    scene = Fbx()
    scene.scene_properties.append(user("big", "ULongLong", Long(big)))
    held = [scene.material("m", user("big", "LongLong", Long(big + 1))),
            scene.mesh("g", properties([user("big", "LongLong", Long(big + 2))]))]
    scene.model("n", user("big", "LongLong", Long(big + 3)), user("ratio", "double", 2.0), user("on", "Bool", 1),
                holds=held)
    return scene.binary()


@pytest.mark.parametrize("extension", ["fbx", "glb"])
def test_properties_of_nodes_meshes_materials_and_the_scene_arrive_exact_and_typed(bare, save, extension):
    big = 2**53 + 1
    result = program.run("inspect", save(f"a.{extension}", scene_with_properties_everywhere(extension, big)))
    node = result["nodes"][0]
    owners = [result, node["mesh"]["materials"][0], node["mesh"], node]
    assert [each["properties"]["big"] for each in owners] == [{"type": "int", "value": big + i} for i in range(4)]
    assert bare.component(f"a.{extension}", ".", "Properties")["values"] == {"big": big}
    spawned = bare.component(f"a.{extension}", "n", "Properties")
    assert json.dumps(spawned, sort_keys=True) == json.dumps({
        "materials": {"m": {"big": big + 1}}, "mesh": {"big": big + 2},
        "values": {"big": big + 3, "on": True, "ratio": 2.0}})


@pytest.mark.parametrize("extension", ["fbx", "glb"])
def test_a_mesh_placed_500_times_is_cooked_once(bare, save, extension):
    scene = Fbx() if extension == "fbx" else Gltf()
    mesh = scene.mesh("rock")
    for number in range(500):
        scene.model(f"n{number}", holds=[mesh]) if extension == "fbx" else scene.node(f"n{number}", mesh=mesh)
    save(f"a.{extension}", scene.binary() if extension == "fbx" else scene.glb())
    entities = bare.run("dump", f"a.{extension}")["entities"][1:]
    assert [each["components"]["Mesh"]["asset"] for each in entities] == [f"a.{extension}#mesh/rock"] * 500
    assert len(bare.cooked()) == 2


@pytest.mark.parametrize("form", ["binary", "ascii"])
def test_3ds_max_text_becomes_typed_properties(save, form):
    scene = Fbx()
    scene.model("n", user("UDP3DSMAX", "KString", 'hp = 20\r\nname = "big one"\r\nspeed=1.5\r\nopen = true\r\n'))
    found = program.inspect(save("a.fbx", getattr(scene, form)()))["n"]["properties"]
    assert {name: (each["type"], each["value"]) for name, each in found.items() if name != "UDP3DSMAX"} == {
        "hp": ("int", 20), "name": ("string", "big one"), "speed": ("number", 1.5), "open": ("bool", True)}


def test_shear_and_mirrors_survive_cooking(bare, save):
    scene = Gltf()
    matrix = [-1, 0, 0, 0, 0.5, 2, 0, 0, 0, 0.25, 3, 0, 4, 5, 6, 1]
    scene.node("n", matrix=matrix)
    save("a.glb", scene.glb())
    entity = bare.dump("a.glb")["n"]
    assert entity["components"]["Transform"]["scale"][0] < 0 and "Shear" in entity["components"]
    assert_close(entity["world"], [matrix[4 * column + row] for row in range(4) for column in range(4)])


def test_a_geometric_transform_is_folded_into_the_mesh(bare, save):
    scene = Fbx(centimetres=1.0)
    mesh = scene.mesh("m")
    scene.model("moved", prop("GeometricTranslation", "Vector3D", 0.0, 0.0, 200.0), holds=[mesh])
    scene.model("plain", holds=[mesh])
    save("a.fbx", scene.binary())
    for address, depth in (("moved", 2), ("plain", 0)):
        box = bare.run("dump", bare.component("a.fbx", address, "Mesh")["asset"])["mesh"]["bbox"]
        assert_close(box["max"], [0.01, 0.01, depth])


def test_gltf_lights_cameras_and_texture_transforms(bare, save):
    path = save("a.glb", rich_gltf().glb())
    use = program.probe(path)["materials"][0]["textures"][0]
    assert (use["offset"], use["scale"], use["rotation"], use["uv_set"]) == ([0.5, 0], [2, 3], 1, 1)
    light, camera = bare.component("a.glb", "bone/lamp", "Light"), bare.component("a.glb", "eye", "Camera")
    assert (light["type"], light["intensity"], camera["fov_y"], camera["near_plane"]) == ("PC_LIGHT_SPOT", 7, 0.5, 0.25)


@pytest.mark.parametrize("mode, order", [(4, [0, 1, 2, 2, 1, 3]), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])],
                         ids=["list", "strip", "fan"])
def test_strips_and_fans_become_triangles_that_face_one_way(save, mode, order):
    scene = Gltf()
    indices = scene.accessor(order, "SCALAR", "B")
    scene.node("n", mesh=scene.mesh("m", scene.primitive(QUAD, mode=mode, indices=indices)))
    assert doubled_areas(program.probe(save("a.glb", scene.glb()))["meshes"][0]) == [1, 1]


def test_sparse_quantised_and_interleaved_accessors(save):
    scene = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    sparse = {"count": 1, "indices": {"bufferView": scene.view(bytes([2])), "componentType": 5121},
              "values": {"bufferView": scene.view(bytes([0, 127, 0]))}}
    view = scene.view(bytes([0, 0, 0, 99, 128, 0, 0, 99, 0, 0, 0, 99]), byteStride=4)
    points = scene.add("accessors", bufferView=view, componentType=5120, type="VEC3", count=3, normalized=True,
                       sparse=sparse)
    scene.node("n", mesh=scene.mesh("m", {"attributes": {"POSITION": points}}))
    assert program.probe(save("a.glb", scene.glb()))["meshes"][0]["positions"] == [0, 0, 0, -1, 0, 0, 0, 1, 0]


def test_an_escaped_uri_finds_its_file(save):
    scene = Gltf()
    scene.node("n", mesh=scene.mesh())
    save("my data/é.bin", bytes(scene.bin))
    assert program.inspect(save("a.gltf", scene.gltf(uri="my%20data/%C3%A9.bin")))["n"]["mesh"]["triangles"] == 1


def test_gpu_instances_become_entities(bare, save):
    scene = Gltf(extensionsRequired=["EXT_mesh_gpu_instancing"])
    instancing = {"attributes": {"TRANSLATION": scene.accessor([1, 0, 0, 5, 0, 0])}}
    scene.node("tree", mesh=scene.mesh(), translation=[0, 1, 0], extensions={"EXT_mesh_gpu_instancing": instancing})
    assert program.inspect(save("a.glb", scene.glb()))["tree"]["mesh"]["bbox"]["max"] == [6, 2, 0]
    drawn = [position(each["world"]) for each in bare.dump("a.glb").values() if "Mesh" in each["components"]]
    assert drawn == [[1, 1, 0], [5, 1, 0]]


def test_an_unknown_required_extension_is_refused_by_name(save):
    program.run("inspect", save("a.gltf", Gltf(extensionsUsed=["ACME_magic"]).gltf())).succeeds()
    path = save("a.gltf", Gltf(extensionsRequired=["ACME_magic"]).gltf())
    program.run("inspect", path).error("unsupported-extension", "ACME_magic")


def random_json(rng, depth=0):
    leaves = [None, True, rng.randint(-2**63, 2**63 - 1), rng.uniform(-1, 1) * 10.0**rng.randint(-30, 30),
              "".join(chr(rng.choice([0, 9, 34, 92, 97, 0xe9, 0x20ac, 0x1f600])) for _ in range(5))]
    if depth > 0 and (depth > 3 or rng.random() < 0.5):
        return rng.choice(leaves)
    items = [random_json(rng, depth + 1) for _ in range(rng.randint(0, 4))]
    return items if depth and rng.random() < 0.5 else {f"k{i}{leaves[-1]}": item for i, item in enumerate(items)}


def test_any_json_in_extras_reads_as_python_reads_it(save):
    rng = random.Random(1)
    values = [random_json(rng) for _ in range(300)]
    scene = Gltf()
    for number, value in enumerate(values):
        scene.node(f"n{number}", extras={"v": [value]})
    nodes = program.inspect(save("a.gltf", scene.gltf()))
    assert [node["properties"]["v"]["value"] for node in nodes.values()] == [[value] for value in values]


def overall(path):
    meshes = [node["mesh"] for node in program.run("inspect", path).succeeds()["nodes"] if "mesh" in node]
    box = [pick(mesh["bbox"][end][axis] for mesh in meshes) for end, pick in (("min", min), ("max", max))
           for axis in range(3)]
    return sum(mesh["triangles"] for mesh in meshes), box


def assert_same_as_the_car(path):
    (triangles, box), (car_triangles, car_box) = overall(path), overall(program.CARS / "v2/car_basic.glb")
    assert triangles == car_triangles
    assert_close(box, car_box, 1e-3)


@needs_program("gltfpack")
@pytest.mark.parametrize("flags", [[], ["-c"], ["-cc"]], ids=["quantised", "meshopt", "filters"])
def test_what_gltfpack_writes_reads_like_its_source(tmp_path, flags):
    program.output_of("gltfpack", "-i", program.CARS / "v2/car_basic.glb", "-o", tmp_path / "a.glb", "-kn", *flags)
    assert (b"EXT_meshopt_compression" in (tmp_path / "a.glb").read_bytes()) == bool(flags)
    assert_same_as_the_car(tmp_path / "a.glb")
    program.output_of(program.built("unit/damage_scene"), tmp_path / "a.glb", 300)


@needs_assimp_models
def test_a_draco_file_reads_like_the_plain_one():
    triangles, box = overall(ASSIMP_MODELS / "glTF2/draco/2CylinderEngine.gltf")
    plain_triangles, plain_box = overall(ASSIMP_MODELS / "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb")
    assert triangles == pytest.approx(plain_triangles, rel=0.1)
    assert_close(box, plain_box, 1e-2)


@needs_assimp_models
@pytest.mark.parametrize("path", files(ASSIMP_MODELS, "glTF2/**/*.gltf", "glTF2/**/*.glb", "FBX/*.fbx"))
def test_assimps_models_cook_unless_they_are_meant_to_be_wrong(path, bare):
    bare.settings(assets=[str(path.parent)], rules=[{"match": "**", "identity": False}])
    result = bare.run("dump", path.name)
    if re.search(WRONG_MODELS, str(path)):
        assert result.errors[0]["file"] == str(path)
    else:
        assert result.succeeds()["entities"]


@needs_assimp_models
def test_gltf_1_is_refused_by_its_version():
    program.run("inspect", ASSIMP_MODELS / "glTF/BoxTextured-glTF/BoxTextured.gltf").error("unsupported-version")


@needs_corpus
@pytest.mark.parametrize("path", files(CORPUS / "fbx", "*.fbx"))
def test_a_corpus_file_has_the_features_that_it_is_tagged_with(path):
    tags = json.loads((CORPUS / "fbx/expected.json").read_text(encoding="utf-8"))["files"][path.name]["features"]
    scene = program.probe(path)
    found = {"blend_shape": any(mesh["shapes"] for mesh in scene["meshes"]), "skin": scene["skins"],
             "embedded_texture": any(each["size"] for each in scene["textures"]), "texture": scene["textures"],
             "lod_group": scene["lod_groups"], "material": scene["materials"], "animation": scene["clips"],
             "light": any(node["light"] >= 0 for node in scene["nodes"]),
             "camera": any(node["camera"] >= 0 for node in scene["nodes"])}
    if re.search("attribute_zoo|user_props", path.name):
        del found["animation"]  # These animate only properties, and clips hold transforms and blend weights.
    assert [tag for tag in tags if not found.get(tag, True)] == []


def test_a_record_whose_end_was_left_at_zero_is_read(save):
    content = bytearray(rich_fbx().binary())
    start = content.index(b"\x07Creator") - 12
    content[start:start + 4] = bytes(4)
    assert "floor" in program.inspect(save("a.fbx", bytes(content)))


@pytest.mark.parametrize("spelling", ["-1.#INF", "2.#IND", "nan(ind)", "snan"])
def test_what_c_libraries_print_for_no_number_does_not_stop_an_ascii_file(save, spelling):
    scene = Fbx()
    scene.model("n", prop("ScalingMax", "Vector3D", 77.5, 0.0, 0.0))
    assert "n" in program.inspect(save("a.fbx", scene.ascii().replace(b"77.5", spelling.encode())))
