"""What a mesh cooks to: welding, order, streams, formats, weights, blend shapes, and repairs."""
import collections
import math
import random
import struct

import pytest

from support import heavy, program
from support.fbx import Fbx, doubles, ints, layer, record
from support.gltf import Gltf
from support.materials import jobs_run
from support.meshes import (cook, corners, cuboid, dot, faces_along_its_normals, flat, grid, hill, one_mesh, primitive,
                            read_mesh, read_meshes, rows)

NAN = float("nan")
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
LEFT = {"game": {"space": {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}}}


def with_rule(project, **mesh):
    project.settings(rules=[{"match": "**", "mesh": mesh}])


def turned(triangles):
    """The same triangles compare equal, whichever corner each starts at."""
    return sorted(min(each[i:] + each[:i] for i in range(3)) for each in triangles)


def misses(mesh):
    """For each triangle, in a FIFO cache of 16 vertices."""
    cache, count = collections.deque(maxlen=16), 0
    for index in flat(mesh["indices"]):
        if index not in cache:
            cache.append(index)
            count += 1
    return count / len(mesh["indices"])


def shuffled_hill(side):
    points, uvs, indices = grid(side, hill)
    triangles = rows(indices)
    random.Random(1).shuffle(triangles)
    return points, flat(triangles), {"NORMAL": [(0, 1, 0)] * len(points), "TEXCOORD_0": uvs}


def test_loose_triangles_are_welded_and_ordered(bare):
    points, indices, attributes = shuffled_hill(32)
    loose = {name: [values[i] for i in indices] for name, values in attributes.items()}
    mesh, warnings = cook(bare, one_mesh([points[i] for i in indices], None, loose))
    assert len(mesh["position"]) == 33 * 33 and not warnings and misses(mesh) < 0.75
    assert list(dict.fromkeys(flat(mesh["indices"]))) == list(range(33 * 33))
    assert turned(corners(mesh, "uv")) == turned(rows([attributes["TEXCOORD_0"][i] for i in indices]))
    assert [mesh["min"], mesh["max"]] == [[pick(axis) for axis in zip(*mesh["position"])] for pick in (min, max)]


@pytest.mark.parametrize("count, bits", [(65535, 16), (65538, 32)])
def test_indices_have_16_bits_where_they_fit(bare, count, bits):
    with_rule(bare, streams=[])
    mesh, _ = cook(bare, one_mesh([(i // 3 + x, y, i // 3) for i in range(count) for x, y, _ in [TRIANGLE[i % 3]]]))
    assert max(flat(mesh["indices"])) == count - 1
    assert bare.run("dump", "a.glb#mesh/m")["mesh"]["index_bits"] == bits


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_mesh_in_batches_is_whole_and_the_same_on_one_core(bare, is_shuffled):
    numpy = pytest.importorskip("numpy", reason="needs python3-numpy")
    side = 501
    x, z = (axis.ravel().astype("f") for axis in numpy.meshgrid(range(side + 1), range(side + 1)))
    firsts = (numpy.arange(side)[:, None] * (side + 1) + numpy.arange(side)).ravel()
    firsts = numpy.random.default_rng(1).permutation(firsts) if is_shuffled else firsts
    scene = Gltf()
    indices = (firsts[:, None] + [0, side + 2, 1, 0, side + 1, side + 2]).astype("I")
    scene.node("n", mesh=scene.mesh("m", scene.primitive(numpy.stack([x, numpy.sin(x), z], 1).tobytes(), {
        "NORMAL": scene.accessor(numpy.stack([0 * x, 1 + 0 * x, 0 * x], 1).tobytes()),
        "TEXCOORD_0": scene.accessor(numpy.stack([x, z + numpy.cos(x)], 1).tobytes(), "VEC2")},
        indices=scene.accessor(indices.tobytes(), "SCALAR", "I"))))
    bare.write("assets/a.glb", scene.glb())
    bare.build("-j3")
    shown = bare.run("dump", "a.glb#mesh/m")["mesh"]
    assert (shown["vertices"], shown["triangles"]) == ((side + 1)**2, 2 * side**2)
    first = bare.cooked_file("a.glb#mesh/m").read_bytes()
    bare.forget()
    bare.build("-j1")
    assert bare.cooked_file("a.glb#mesh/m").read_bytes() == first


def two_slots(order=("paint", "glass"), color=(1, 1, 1, 1), at=(0, 0, 0)):
    scene = Gltf()
    shapes = {"paint": TRIANGLE, "glass": [(0, 0, 5), (1, 0, 5), (0, 1, 5), (0, 0, 6), (1, 0, 6), (0, 1, 6)]}
    scene.node(
        "n", translation=at, extras={
            "precast.collider": "hull",
            "precast.lod_ratios": 0.5
        }, mesh=scene.mesh(
            "m",
            *(primitive(scene, shapes[name], material=scene.add("materials", name=name,
                                                                pbrMetallicRoughness={"baseColorFactor": color}))
              for name in order)))
    return scene


def test_assignments_hold_when_slots_are_reordered(bare):
    red = bare.data("red", type="Material")
    level = bare.prefab("level", prefab="a.glb", overrides={"n": {"components": {"Mesh.materials.glass": red}}})
    for order in (("paint", "glass"), ("glass", "paint")):
        bare.write("assets/a.glb", two_slots(order).glb())
        assert bare.component(level, "n", "Mesh")["materials"] == {"paint": "a.glb#material/paint", "glass": red}
        slots = list(bare.run("dump", "a.glb#mesh/m")["mesh"]["slots"])
        mesh = read_mesh(bare, "a.glb#mesh/m")
        first, count = mesh["parts"][slots.index("glass")]
        assert count == 2 and all(z >= 5 for _, _, z in flat(corners(mesh, "position")[first:first + count]))


def kinds_run(project):
    return {name.split()[0] for name in jobs_run(project)}


def test_materials_and_places_cook_no_mesh_and_no_shape(bare):
    bare.write("assets/a.glb", two_slots().glb())
    bare.write("assets/a.glb.manifest.json", {"precast": 1, "import": {"origin": "n"}})
    bare.data("red", type="Material", base="a.glb#material/paint", values={"roughness": 0.1})
    assert {"meshes", "outlines", "shape"} <= kinds_run(bare)
    bare.write("assets/a.glb", two_slots(color=(1, 0, 0, 1)).glb())
    assert kinds_run(bare) == {"materials", "data"}
    bare.data("red", type="Material", base="a.glb#material/paint", values={"roughness": 0.2})
    assert kinds_run(bare) == {"data"}
    bare.write("assets/a.glb.manifest.json", {"precast": 1, "import": {"origin": [0, 0, 1]}})
    bare.write("assets/a.glb", two_slots(color=(1, 0, 0, 1), at=(1, 2, 3)).glb())
    assert kinds_run(bare) == {"prefab"}


def test_a_new_bin_cooks_only_the_mesh_that_reads_it(bare):
    def export(name, size):
        scene = Gltf()
        scene.node("n", mesh=scene.mesh("m", primitive(scene, [(0, 0, 0), (size, 0, 0), (0, 1, 0)])))
        bare.write(f"assets/{name}.bin", bytes(scene.bin))
        return scene.gltf(f"{name}.bin")

    for name in "ab":
        bare.write(f"assets/{name}.gltf", export(name, 1))
    bare.build()
    before = bare.cooked()
    export("a", 2)
    assert jobs_run(bare) == ["meshes a.gltf"]
    assert [name for name, content in bare.cooked().items() if content != before[name]] == [
        bare.cooked_file("a.gltf#mesh/m").name]
    assert read_mesh(bare, "a.gltf#mesh/m")["max"] == [2, 1, 0]


def painted_hill():
    points, uvs, indices = grid(4, hill)
    return one_mesh(
        points, indices, {
            "TEXCOORD_0": uvs,
            "TEXCOORD_1": [(v, u) for u, v in uvs],
            "COLOR_0": [(u, v, 0.3) for u, v in uvs],
            "COLOR_1": [(0, u, 0, v) for u, v in uvs]
        })


def test_every_set_is_kept(bare):
    mesh, _ = cook(bare, painted_hill())
    assert bare.run("dump", "a.glb#mesh/m")["mesh"]["streams"] == [
        "position", "normal", "tangent", "uv", "uv1", "color", "color1"]
    assert mesh["uv1"] == [[v, u] for u, v in mesh["uv"]] and mesh["color1"] == [[0, u, 0, v] for u, v in mesh["uv"]]


@pytest.mark.parametrize("formats, size, tolerance", [
    ({"position": "float16", "normal": "float16", "tangent": "float16", "uv": "float16", "color": "float16"}, 48, 1e-3),
    ({"position": "unorm16", "normal": "snorm16", "tangent": "snorm16", "uv": "unorm16", "color": "unorm16"}, 48, 4e-5),
    ({"normal": "snorm8", "tangent": "snorm8", "color": "unorm8"}, 44, 4e-3)])
def test_formats_keep_values_within_their_step(bare, formats, size, tolerance):
    exact, _ = cook(bare, painted_hill())
    with_rule(bare, formats=formats)
    mesh, _ = cook(bare, painted_hill())
    assert mesh["vertex_bytes"] == size * len(mesh["position"])
    for name in ("position", "normal", "tangent", "uv", "uv1", "color", "color1"):
        assert flat(mesh[name]) == pytest.approx(flat(exact[name]), abs=tolerance), name
    assert mesh["max"] == pytest.approx([max(axis) for axis in zip(*mesh["position"])], abs=1e-7)


def test_halves_round_as_ieee_says(bare):
    numbers = [1e-8, 3e-8, 6e-5, 6.2e-5, -0.33333, 2049, 2051, 4095.5, 65504, -1.00049]
    with_rule(bare, streams=["uv"], formats={"uv": "float16"})
    points = [(i, i * i, 0) for i in range(len(numbers) + 2)]
    mesh, _ = cook(bare, one_mesh(points, None, {"TEXCOORD_0": [(each, 0) for each in numbers + [0, 0]]}))
    stored = [uv[0] for _, uv in sorted(zip(mesh["position"], mesh["uv"]))]
    assert stored[:-2] == pytest.approx([struct.unpack("e", struct.pack("e", each))[0] for each in numbers], rel=1e-8,
                                        abs=0)


@pytest.mark.parametrize("way, layout", [("none", [[0, 12], [36, 16], [84, 8]]), ("all", [[0, 36], [12, 36], [28, 36]]),
                                         ("attributes", [[0, 12], [36, 24], [52, 24]])])
def test_listed_streams_are_in_every_mesh_in_their_order(bare, way, layout):
    with_rule(bare, streams=["color", "uv1"], interleave=way)
    mesh, _ = cook(bare, one_mesh(TRIANGLE))
    assert (mesh["layout"], mesh["color"], mesh["uv1"]) == (layout, [[1] * 4] * 3,
                                                            [[0, 0]] * 3) and "normal" not in mesh


def test_later_rules_and_platforms_override_key_by_key(bare):
    bare.write("assets/a.glb", painted_hill())
    bare.settings(platforms={"phone": {}}, rules=[
        {"match": "**", "mesh": {"streams": ["normal", "uv"], "formats": {"uv": "float16"}}},
        {"match": "a.*", "platform": "phone", "mesh": {"formats": {"normal": "snorm8"}}}])
    formats = [bare.run("dump", "a.glb#mesh/m", "--platform", each)["mesh"]["formats"] for each in ("host", "phone")]
    assert formats == [["float32", "float32", "float16"], ["float32", "snorm8", "float16"]]


@pytest.mark.parametrize("mesh, code, word", [
    ({"streams": ["uvs"]}, "unknown-name", "uv1"), ({"streams": ["uv", "uv0"]}, "duplicate-key", "twice"),
    ({"streams": ["joints"]}, "unknown-name", "skinned"), ({"formats": {"normal": "unorm8"}}, "unknown-name", "snorm8"),
    ({"formats": {"colour": "unorm8"}}, "unknown-key", "color"), ({"weights": 2.5}, "out-of-range", "1 to 16"),
    ({"hull_points": 3}, "out-of-range", "4 to 255"), ({"interleave": True}, "wrong-type", "interleave"),
    ([], "wrong-type", "mesh")])
def test_a_wrong_rule_is_refused(bare, mesh, code, word):
    bare.settings(rules=[{"match": "**", "mesh": mesh}])
    assert bare.run("build").error(code, word)["file"] == "precast.json"


def test_a_value_that_its_format_cannot_hold_is_refused(bare):
    with_rule(bare, formats={"uv": "unorm16"})
    bare.write("assets/a.glb", one_mesh(TRIANGLE, None, {"TEXCOORD_0": [(0, 0), (3, 0), (0, 1)]}))
    bare.run("build").error("out-of-range", "a.glb#mesh/m", "3", "unorm16", "fix")


def skinned(weights, points=TRIANGLE, indices=None, **extras):
    """Eight weights for each vertex, of the joints 0 to 7."""
    scene = Gltf()
    attributes = {"JOINTS_0": [(0, 1, 2, 3)] * len(points), "JOINTS_1": [(4, 5, 6, 7)] * len(points),
                  "WEIGHTS_0": [each[:4] for each in weights], "WEIGHTS_1": [each[4:] for each in weights]}
    skin = scene.add("skins", joints=[scene.node(f"bone{i}") for i in range(8)])
    scene.node("n", mesh=scene.mesh("m", primitive(scene, points, indices, attributes)), skin=skin, extras=extras)
    return scene.glb()


@pytest.mark.parametrize("rule, joints, shares", [({}, [5, 1, 7, 2], [6, 5, 4, 3]),
                                                  ({
                                                      "weights": 2
                                                  }, [5, 1, 0, 0], [6, 5, 0, 0]),
                                                  ({
                                                      "weights": 8,
                                                      "formats": {
                                                          "weights": "unorm8",
                                                          "joints": "uint8"
                                                      }
                                                  }, [5, 1, 7, 2, 0, 3, 0, 0], [6, 5, 4, 3, 2, 1, 0, 0])])
def test_weights_are_limited_and_add_up(bare, rule, joints, shares):
    with_rule(bare, **rule)
    mesh, _ = cook(bare, skinned([(2, 5, 3, 1, 0, 6, 0, 4)] * 3))
    weights = mesh["weights"][0] + mesh.get("weights1", [[]])[0]
    assert mesh["joints"][0] + mesh.get("joints1", [[]])[0] == joints and sum(weights) == pytest.approx(1, abs=2e-7)
    assert weights == pytest.approx([each / sum(shares) for each in shares], abs=1 / 255 if "formats" in rule else 1e-6)


def test_a_simplified_skin_keeps_each_vertexs_weights(bare):
    points, uvs, indices = grid(16, hill)
    mesh, _ = cook(
        bare, skinned([(2 - u, u, 0, 0, 0, 0, 0, 0) for u, _ in uvs], points, indices, **{"precast.optimize": 0.25}))
    assert 100 <= len(mesh["indices"]) <= 128
    assert [each[0] for each in mesh["weights"]] == pytest.approx([1 - x / 8 for x, _, _ in mesh["position"]], abs=1e-6)


def test_blend_shapes_follow_welding_and_the_platforms_space(bare):
    """Two triangles meet at two points. One of those opens, so it must not be welded."""
    points = TRIANGLE + [(1, 0, 0), (1, 1, 0), (0, 1, 0)]
    scene = Gltf()
    moves = [(0, 0, 0)] * 3 + [(0, 0, 0.5), (0, 0.25, 0), (0, 0, 0)]
    target = {"POSITION": scene.accessor(flat(moves)), "NORMAL": scene.accessor(flat(moves))}
    scene.node("n", mesh=scene.mesh("m", primitive(scene, points, targets=[target]), weights=[0.5],
                                    extras={"targetNames": ["open"]}))
    bare.settings(platforms=LEFT)
    mesh, _ = cook(bare, scene.glb(), platform="game")
    shape, = mesh["blend_shapes"]
    assert len(mesh["position"]) == 5 and (shape["channel"], shape["full_weight"], shape["rest_weight"]) == (0, 1, 0.5)
    assert sorted(zip((mesh["position"][i] for i in shape["vertices"]), rows(shape["position_offsets"]),
                      rows(shape["normal_offsets"]))) == [([0, -100, 0], [50, 0, 0], [0.5, 0, 0]),
                                                          ([0, -100, 100], [0, 0, 25], [0, 0, 0.25])]
    assert bare.run("dump", "a.glb#mesh/m")["mesh"]["blend_shapes"] == ["open"]


def test_in_between_shapes_are_kept(bare):
    scene = Fbx()
    mesh, deformer = scene.mesh("m"), scene.add("Deformer", "", "BlendShape")
    channel = scene.add("Deformer", "lift", "BlendShapeChannel", record("FullWeights", doubles([25, 100])))
    scene.connect(deformer, mesh)
    scene.connect(channel, deformer)
    for name, height in (("little", 1), ("much", 2)):
        scene.connect(
            scene.add("Geometry", name, "Shape", record("Indexes", ints([2])),
                      record("Vertices", doubles([0, 0, height]))), channel)
    scene.model("n", holds=[mesh])
    cooked, _ = cook(bare, scene.binary(), name="a.fbx")
    assert [(each["channel"], each["full_weight"], each["position_offsets"], cooked["position"][each["vertices"][0]])
            for each in cooked["blend_shapes"]] == [(0, 0.25, [0, 0, 1], [0, 1, 0]), (0, 1, [0, 0, 2], [0, 1, 0])]


def roof(*children):
    """Three quads: two at a right angle, and one more that hangs straight down from the second."""
    scene = Fbx()
    points = flat((x, y, z) for x, y in ((-1, 0), (0, 1), (1, 0), (1, -1)) for z in (0.0, 1.0))
    scene.model("n", holds=[scene.mesh("m", *children, points=points, corners=(0, 1, 3, ~2, 2, 3, 5, ~4, 4, 5, 7, ~6))])
    return scene.binary()


@pytest.mark.parametrize("children, ridge_is_smooth, vertices", [
    ([], False, 12),
    ([layer("Smoothing", "Smoothing", ints([1, 3, 4]), "ByPolygon")], True, 10),
    ([layer("Smoothing", "Smoothing", ints([1, 2, 2]), "ByPolygon")], False, 10),
    ([record("Edges", ints([2, 6])), layer("Smoothing", "Smoothing", ints([1, 0]), "ByEdge")], True, 10)])
def test_normals_come_from_smoothing_groups_or_hard_edges(bare, children, ridge_is_smooth, vertices):
    mesh, warnings = cook(bare, roof(*children), name="a.fbx")
    ridge = {
        tuple(round(x, 3) for x in normal)
        for normal, point in zip(mesh["normal"], mesh["position"]) if point[1] == 1
    }
    assert ridge == ({(0, 1, 0)} if ridge_is_smooth else {(-0.707, 0.707, 0), (0.707, 0.707, 0)})
    assert len(mesh["position"]) == vertices and not warnings


def test_a_group_keeps_its_pieces_smoothing(bare):
    bare.write("assets/a.fbx.manifest.json", {
        "precast": 1,
        "meshes": {
            "g": {
                "nodes": ["*"]
            }
        },
        "import": {
            "origin": [1, 0, 0]
        }
    })
    mesh, _ = cook(bare, roof(layer("Smoothing", "Smoothing", ints([1, 1, 1]), "ByPolygon")), "mesh/g", "a.fbx")
    assert len(mesh["position"]) == 8 and mesh["max"] == [0, 1, 1]


def test_gltf_without_normals_is_flat(bare):
    mesh, _ = cook(bare, one_mesh(*cuboid((0, 0, 0), (1, 2, 3))))
    assert len(mesh["position"]) == 24 and faces_along_its_normals(mesh) and "tangent" not in mesh


def test_bad_values_are_repaired_by_name(bare):
    points = TRIANGLE + [(0, 0, 1), (1, 0, 1), (2, 0, 1)]
    mesh, warnings = cook(
        bare,
        one_mesh(
            points, None, {
                "NORMAL": [(NAN, 0, 0), (0, 0, 0), (0, 0, 3)] * 2,
                "TANGENT": [(NAN, 0, 0, 1), (0, 0, 0, 0), (2, 0, 0, 0.5)] * 2,
                "TEXCOORD_0": [(NAN, 0), (1, 0), (0, -1)] * 2,
                "COLOR_0": [(0, math.inf, 0)] * 6
            }))
    assert (mesh["normal"], mesh["tangent"], mesh["color"]) == ([[0, 0, 1]] * 3, [[1, 0, 0, 1]] * 3, [[1] * 4] * 3)
    assert [each.split(" (")[0] for each in warnings] == [
        f"a.glb#mesh/m has {what}"
        for what in ("triangles without area", *(f"{each} that are not finite"
                                                 for each in ("normals", "tangents", "UVs", "colours")))
    ]


@pytest.mark.parametrize("points, indices", [([(NAN, 0, 0)] * 3, None), (TRIANGLE, [0, 1, 3])])
def test_bad_positions_and_indices_are_refused_by_name(bare, points, indices):
    bare.write("assets/a.glb", one_mesh(points, indices))
    bare.run("build").error("scene-damaged", '"m"')


def test_an_empty_mesh_and_a_zero_scale_are_warnings(bare):
    scene = Gltf()
    scene.node("n", mesh=scene.mesh("m", primitive(scene, [(1, 1, 1)] * 3)), scale=[1, 0, 1],
               extras={"precast.optimize": 0.5})
    mesh, warnings = cook(bare, scene.glb())
    assert mesh["indices"] == mesh["position"] == [] and any("a.glb#mesh/m has no triangles" in each
                                                             for each in warnings)
    assert any('"n" has a scale of zero' in each for each in warnings)
    assert bare.component("a.glb", "n", "Transform")["scale"] == pytest.approx([1, 1e-6, 1])


def test_the_runtime_survives_damaged_meshes_and_shapes(bare):
    scene = two_slots()
    for each in scene.json["meshes"][0]["primitives"]:
        each["targets"] = [dict.fromkeys(("POSITION", "NORMAL"), each["attributes"]["POSITION"])]
    scene.node("floor", mesh=0, extras={"precast.collision_only": True})
    bare.write("assets/a.glb", scene.glb())
    with_rule(bare, formats={"position": "unorm16", "normal": "float16"}, interleave="all")
    bare.build()
    assert all(bare.cooked_file(f"a.glb#{each}/m").exists() for each in ("mesh", "hull", "collision"))
    program.output_of(program.built("unit/strain_runtime"), "a.glb", cwd=bare.root)


@pytest.mark.parametrize("folder, patterns", [
    pytest.param(heavy.CORPUS / "fbx", ["*.fbx"], marks=heavy.needs_corpus, id="corpus"),
    pytest.param(heavy.ASSIMP_MODELS, ["FBX/*.fbx", "glTF2/*Binary/*.glb", "glTF2/*Embedded/*.gltf"],
                 marks=heavy.needs_assimp_models, id="assimp")])
def test_real_meshes_cook_with_unit_normals_and_tangents(bare, folder, patterns):
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.stat().st_size < 300000)
    for index, path in enumerate(paths):
        bare.write(f"assets/{index}{path.suffix}", path.read_bytes())
    bare.settings(rules=[{"match": "**", "identity": False, "manifest": {"nodes": {"*": {"lod_ratios": [0.5]}}}}])
    result = bare.run("build")
    assert {each["code"] for each in result.errors} <= {"scene-damaged", "unsupported-version", "wrong-format"}
    names = [name.decode() for content in bare.cooked().values() if content[12] == 2
             for name in content.split(b"\0") if b"#mesh/" in name]
    assert len(names) > len(paths) / 2
    for name, mesh in zip(names, read_meshes(bare, names)):
        for vector in mesh["normal"] + mesh.get("tangent", []):
            assert abs(dot(vector[:3], vector[:3]) - 1) < 1e-4 and vector[3:] in ([], [1], [-1]), name
