"""Missing tangents, against two builds of MikkTSpace."""
import json
import math

import pytest

from support import heavy, program
from support.gltf import Gltf
from support.meshes import cook, corners, cross, dot, flat, grid, hill, one_mesh, primitive
from support.npm import run_node

QUAD = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [0, 1, 2, 0, 2, 3]


def test_the_bitangent_points_up_in_the_image(bare):
    for left, sign in ((0, 1), (1, -1)):
        mesh, _ = cook(bare, one_mesh(*QUAD, {"TEXCOORD_0": [(left, 1), (1 - left, 1), (1 - left, 0), (left, 0)]}))
        assert mesh["tangent"] == [[sign, 0, 0, sign]] * 4
        assert [x * sign for x in cross(mesh["normal"][0], mesh["tangent"][0])] == [0, 1, 0]


def test_a_mirrored_piece_of_a_group_keeps_its_bitangent(bare):
    scene = Gltf()
    uvs = {"TEXCOORD_0": [(0, 1), (1, 1), (1, 0), (0, 0)], "NORMAL": [(0, 0, 1)] * 4}
    scene.node("made", mesh=scene.mesh("a", primitive(scene, *QUAD, uvs)), scale=[-1, 1, 1], translation=[5, 0, 0])
    scene.node("given", mesh=scene.mesh("b", primitive(scene, *QUAD, {
        **uvs, "TANGENT": [(1, 0, 0, 1)] * 4
    })), scale=[-1, 1, 1])
    bare.write("assets/a.glb.manifest.json", {"precast": 1, "meshes": {"g": {"nodes": ["*"]}}})
    mesh, _ = cook(bare, scene.glb(), "mesh/g")
    assert mesh["tangent"] == [[-1, 0, 0, -1]] * 8 and mesh["normal"] == [[0, 0, 1]] * 8


def test_given_tangents_stay_and_a_later_set_is_made_from_its_uvs(bare):
    bare.settings(rules=[{"match": "*", "mesh": {"streams": ["tangent", "tangent1"]}}])
    mesh, _ = cook(
        bare,
        one_mesh(
            *QUAD, {
                "NORMAL": [(0, 0, 1)] * 4,
                "TANGENT": [(-1, 0, 0, -1)] * 4,
                "TEXCOORD_0": [(0, 0)] * 4,
                "TEXCOORD_1": [(0, 0), (0, 1), (1, 1), (1, 0)]
            }))
    assert (mesh["tangent"], mesh["tangent1"]) == ([[-1, 0, 0, -1]] * 4, [[0, 1, 0, 1]] * 4)


def assert_agree(ours, theirs):
    assert len(ours) == len(theirs) > 1000
    assert all(a[3] == b[3] and math.dist(a[:3], b[:3]) < 2e-3 for a, b in zip(ours, theirs))


def unit(vector):
    return [each / math.sqrt(dot(vector, vector)) for each in vector]


@heavy.needs_npm
@pytest.mark.parametrize("has_colors", [False, True])
def test_tangents_agree_with_npms_mikktspace(bare, has_colors):
    """The UVs are warped, mirrored down the middle, and have no area in one column. Colours split every vertex."""
    points, uvs, indices = grid(24, hill)
    uvs = [(max(abs(u - 0.5), 0.05)**1.3 * (1 + v), v + 0.1 * math.sin(5 * v + 2 * abs(u - 0.5))) for u, v in uvs]
    normals = [unit((math.sin(x), 2, math.cos(z))) for x, _, z in points]
    attributes = {"NORMAL": [normals[i] for i in indices], "TEXCOORD_0": [uvs[i] for i in indices]}
    if has_colors:
        attributes["COLOR_0"] = [(i // 3 % 5, 0, 0) for i in range(len(indices))]
    mesh, _ = cook(bare, one_mesh([points[i] for i in indices], None, attributes))
    loose = [flat(flat(corners(mesh, name))) for name in ("position", "normal", "uv")]
    theirs = run_node(
        """const arrays = JSON.parse(fs.readFileSync(args[0])).map(each => new Float32Array(each));
                         return Array.from(require("mikktspace").generateTangents(...arrays));""",
        bare.write("loose.json", loose))
    # That package takes V to point up.
    assert_agree(flat(corners(mesh, "tangent")), [[*theirs[i:i + 3], -theirs[i + 3]] for i in range(0, len(theirs), 4)])


BLENDER_SCRIPT = """
import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_monkey_add()
bpy.context.object.data.name = "m"
bpy.ops.object.shade_smooth(use_auto_smooth=True)
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.mesh.quads_convert_to_tris()
bpy.ops.object.mode_set(mode="OBJECT")
for has_tangents in (False, True):
    bpy.ops.export_scene.gltf(filepath=f"assets/{has_tangents}.glb", export_tangents=has_tangents)
"""


@heavy.needs_program("blender")
def test_tangents_agree_with_blenders(bare):
    program.output_of("blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", BLENDER_SCRIPT,
                      cwd=bare.root)
    both = []
    for name in ("False.glb", "True.glb"):
        content = (bare.root / "assets" / name).read_bytes()
        assert (b"TANGENT" in content) == json.loads(name[:-4].lower())
        mesh, _ = cook(bare, content, name=name)
        triangles = sorted(corners(mesh, "position", "uv", "tangent"), key=lambda each: [corner[:5] for corner in each])
        both.append([corner[5:] for corner in flat(triangles)])
    assert_agree(*both)
