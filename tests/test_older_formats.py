"""COLLADA, OBJ, PLY and STL, which Assimp reads in a program of its own."""
import math
import shutil
import re
import struct

import pytest

from support import program
from support.animation import greatest_gap, play
from support.heavy import ASSIMP_MODELS, needs_assimp_models
from support.project import assert_like_a_clean_build
from support.samples import LFS_POINTER

L_SHAPE = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
OBJ = "mtllib art\\s.mtl\no floor\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in L_SHAPE) + """vt 0.25 0.25
usemtl paint
f 1/1 2/1 3/1 4/1 5/1 6/1
usemtl glass
f 1/1 5/1 6/1
usemtl paint
f 2/1 3/1 4/1"""
MTL = "newmtl paint\nKd 1 0.5 0\nNs 30\nnewmtl glass\nKd 0.1 0.1 0.1\nd 0.25\nPm 1\nPr 0.125\nmap_Kd brick.png\n"
TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 2, 0)
PLY = "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" \
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
TRIANGLES = {
    "text.ply": (PLY.format("ascii") + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n").encode(),
    "little.ply": PLY.format("binary_little_endian").encode() + struct.pack("<9fB3i", *TRIANGLE, 3, 0, 1, 2),
    "big.PLY": PLY.format("binary_big_endian").encode() + struct.pack(">9fB3i", *TRIANGLE, 3, 0, 1, 2),
    "text.stl": b"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0\nendloop\nendfacet\n"
                b"endsolid\n",
    "binary.STL": b"solid, as some binary files say".ljust(80) + struct.pack("<I12fH", 1, 0, 0, 0, *TRIANGLE, 0),
}
SPELLINGS = {"plain": str.encode, "bom": lambda text: text.encode("utf-8-sig"),
             "utf-16": lambda text: text.encode("utf-16"), "crlf": lambda text: text.replace("\n", "\r\n").encode()}


def source(name, kind, values, *parameters):
    listed = "".join(f'<param name="{each}" type="{kind}"/>' for each in parameters)
    array, stride = ("Name_array", 1) if kind == "name" else ("float_array", 16 if "x" in kind else len(parameters))
    return (f'<source id="{name}"><{array} id="{name}-a" count="{len(values)}">{" ".join(map(str, values))}</{array}>'
            f'<technique_common><accessor source="#{name}-a" count="{len(values) // stride}" stride="{stride}">{listed}'
            '</accessor></technique_common></source>')


def shifted(x=0, y=0, z=0):
    return [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1]


BIND_SHAPE = f"<bind_shape_matrix>{' '.join(map(str, shifted()))}</bind_shape_matrix>"
# In centimetres with Z up. The second of two bones with one name carries the mesh a metre forward.
DAE = f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_cameras><camera id="c" name="c"><optics><technique_common><perspective><xfov>90</xfov>
<aspect_ratio>2</aspect_ratio><znear>10</znear><zfar>500</zfar></perspective></technique_common></optics></camera></library_cameras>
<library_lights><light id="l"><technique_common><spot><color>4 2 0</color><falloff_angle>60</falloff_angle></spot>
</technique_common></light></library_lights>
<library_geometries><geometry id="g" name="sail"><mesh>{source("p", "float", [0, 0, 0, 100, 0, 0, 0, 0, 200], *"XYZ")}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries>
<library_controllers><controller id="k"><skin source="#g">{BIND_SHAPE}{source("j", "name", ["second"], "JOINT")}
{source("b", "float4x4", shifted(z=-100), "TRANSFORM")}{source("w", "float", [1], "WEIGHT")}
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w"
offset="1"/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>
<library_animations><animation id="a" name="go">{source("t", "float", [0, 2], "TIME")}
{source("m", "float4x4", shifted(z=100) + shifted(y=-100, z=100), "TRANSFORM")}
<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#m"/></sampler>
<channel source="#s" target="second/place"/></animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
<node id="first" sid="first" name="mast" type="JOINT"/>
<node id="second" sid="second" name="mast" type="JOINT">
<matrix sid="place">{" ".join(map(str, shifted(z=100)))}</matrix></node>
<node id="n1" name="bent"><instance_controller url="#k"><skeleton>#second</skeleton></instance_controller></node>
<node id="n2" name="größe"><translate>100 200 300</translate><instance_geometry url="#g"/></node>
<node id="n3" name="copy"><instance_geometry url="#g"/></node>
<node id="n4" name="eye"><instance_camera url="#c"/></node><node id="n5" name="lamp"><instance_light url="#l"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>
"""


def with_obj(project, spell=str.encode):
    project.write("assets/s.obj", spell(OBJ))
    project.write("assets/art/s.mtl", spell(MTL))
    project.write("assets/brick.png", (program.ROOT / "examples/textures/brick.png").read_bytes())
    return "s.obj"


def material(project, name):
    return project.run("dump", f"s.obj#material/{name}").succeeds()["value"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_obj_has_a_slot_for_each_material_and_its_library(bare, spelling):
    mesh = bare.component(with_obj(bare, SPELLINGS[spelling]), "floor", "Mesh")
    assert bare.run("dump", mesh["asset"])["mesh"]["slots"] == {"paint": 5, "glass": 1}
    paint, glass = material(bare, "paint"), material(bare, "glass")
    assert (paint["base_color"], paint["roughness"], paint["base_color_map"]) == ([1, 0.5, 0, 1], 0.5, None)
    assert (glass["base_color"], glass["roughness"], glass["metallic"]) == ([1, 1, 1, 0.25], 0.125, 1)
    assert (glass["alpha_mode"], glass["base_color_map"]) == ("PC_ALPHA_BLEND", "brick.png")
    assert bare.build().diagnostics == []


def test_a_roughness_of_zero_is_kept(bare):
    with_obj(bare)
    bare.edit("assets/art/s.mtl", "Pr 0.125", "Pr 0.000")
    assert material(bare, "glass")["roughness"] == 0


@pytest.mark.parametrize("name, content", [
    ("s.ply", TRIANGLES["text.ply"].decode().encode("utf-16-le")),
    ("s.stl", TRIANGLES["text.stl"].decode().encode("utf-16-be")),
    ("s.stl", TRIANGLES["binary.STL"] + b"\r\n"),
    ("s.ply", TRIANGLES["text.ply"].replace(b"\n", b"\r")),
    ("s.ply", TRIANGLES["little.ply"].replace(b"\n", b"\r\n"))], ids=range(5))
def test_other_line_ends_padding_and_utf_16_without_a_bom(bare, name, content):
    node, = program.inspect(bare.write(name, content)).values()
    assert node["mesh"]["bbox"] == {"min": [0, 0, 0], "max": [1, 2, 0]}


def test_a_concave_polygon_keeps_its_area_and_uvs_start_at_the_top(bare):
    mesh, = program.probe(bare.write("s.obj", OBJ.split("\n", 1)[1].split("usemtl glass")[0]))["meshes"]
    points = [mesh["positions"][3 * corner:3 * corner + 2] for corner in mesh["corners"]]
    areas = [((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2
             for a, b, c in zip(*[iter(points)] * 3)]
    assert sum(areas) == 3 and min(areas) >= 0
    assert mesh["streams"][0]["values"][:2] == [0.25, 0.75]


CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
FACE = "f 1 2 3\n"


@pytest.mark.parametrize("name, text, expected", [
    ("s.obj", f"{CORNERS}o Left Door\n{FACE}o Body\n{FACE}o Left Wheel\n{FACE}",
     [("Left Door", 1), ("Body", 1), ("Left Wheel", 1)]),
    ("s.obj", f"{CORNERS}o a\n{FACE}o b\n{FACE}o a\nf -3 -2 -1\nv 9 9 9", [("a", 2), ("b", 1)]),
    ("s.obj", f"{CORNERS}o car\ng body\n{FACE}o bus\ng body\n{FACE}{FACE}", [("body", 1), ("body", 2)]),
    ("s.obj", "o a\r\tv 0 0 0 1 0 0 1\r  v 1 0 0 # note\rv 0 1 0\rv 7 7 7\r f 1 2 \\\r3 # note", [("a", 1)]),
    ("s.stl", TRIANGLES["text.stl"].decode().upper().replace("SOLID", "SOLID Left Door").replace("2", "1"),
     [("Left Door", 1)]),
    ("s.ply", PLY.format("ascii") + "\r\n0 0 0\r\n1 0 0\r\n0 1 0\n\n\n3 0 1 2", [("", 1)]),
], ids=range(6))
def test_faces_go_to_their_own_node_however_the_text_is_spelled(bare, name, text, expected):
    file = bare.write(name, text.encode())
    result = program.run("inspect", file).succeeds()
    meshes = [node["mesh"] for node in result["nodes"]]
    assert [(mesh["name"], mesh["triangles"]) for mesh in meshes] == expected and not result.diagnostics
    assert all(mesh["bbox"] == {"min": [0, 0, 0], "max": [1, 1, 0]} for mesh in meshes)


def test_a_colour_stays_with_its_vertex_where_only_some_have_one(bare):
    coloured = CORNERS.replace("\n", " 1 0 0\n")
    meshes = program.probe(bare.write("s.obj", f"{CORNERS}o a\n{FACE}{coloured}o b\nf 4 5 6\n"))["meshes"]
    assert [mesh["streams"][-1]["values"][:3] for mesh in meshes] == [[1, 1, 1], [1, 0, 0]]


@pytest.mark.parametrize("libraries, words", [("a.mtl my b.mtl", []), ("a.mtl\nmtllib gone.mtl", ['"gone.mtl" is not']),
                                              ("a.mtl", ['the material "blue"'])])
def test_each_library_is_read_and_what_is_missing_is_named(bare, libraries, words):
    bare.write("assets/s.obj", f"mtllib {libraries}\n{CORNERS}usemtl red\n{FACE}usemtl blue\n{FACE}")
    bare.write("assets/a.mtl", "newmtl red\n\tKd 1 0 0")
    for name in ("my b.mtl", "s.mtl"):
        bare.write(f"assets/{name}", "newmtl blue\nKd 0 0 1")
    messages = [each["message"] for each in bare.build().diagnostics]
    assert len(messages) == len(words) and all(each in messages[0] for each in words)
    assert material(bare, "red")["base_color"] == [1, 0, 0, 1]
    assert (material(bare, "blue")["base_color"] == [0, 0, 1, 1]) == (not words)


def test_the_material_library_is_an_input_whether_or_not_it_is_there(bare):
    with_obj(bare)
    (bare.root / "assets/art/s.mtl").unlink()
    warning, = bare.build().diagnostics
    assert '"art/s.mtl" is not found' in warning["message"]
    bare.write("assets/art/s.mtl", MTL)
    assert material(bare, "paint")["base_color"] == [1, 0.5, 0, 1]
    bare.edit("assets/art/s.mtl", "Kd 1", "Kd 0")
    assert material(bare, "paint")["base_color"] == [0, 0.5, 0, 1]
    assert_like_a_clean_build(bare)
    bare.write("assets/art/s.mtl", LFS_POINTER)
    assert "lfs-pointer" in [each["code"] for each in bare.run("build").diagnostics]


def test_a_library_in_the_wrong_case_gets_one_message(bare):
    with_obj(bare)
    bare.edit("assets/s.obj", "s.mtl", "S.MTL")
    error, = bare.run("build").diagnostics
    assert error["code"] == "wrong-case"


@pytest.mark.parametrize("is_absolute", [False, True])
def test_no_library_is_read_outside_the_project(bare, is_absolute):
    outside = bare.write("../outside.mtl", MTL).resolve()
    bare.write("assets/s.obj", OBJ.replace("art\\s.mtl", str(outside) if is_absolute else "../../outside.mtl"))
    assert "materials are plain" in bare.build().diagnostics[0]["message"]
    assert material(bare, "paint")["base_color"] != [1, 0.5, 0, 1]


@pytest.mark.parametrize("name", TRIANGLES)
def test_ply_and_stl_give_one_node_whose_name_is_not_the_files(bare, name):
    node, = program.run("inspect", bare.write(f"assets/{name}", TRIANGLES[name])).succeeds()["nodes"]
    assert (node["mesh"]["triangles"], node["mesh"]["bbox"]) == (1, {"min": [0, 0, 0], "max": [1, 2, 0]})
    assert bare.component(name, "mesh", "Mesh") == {"asset": f"{name}#mesh/mesh", "materials": {}}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_collada_comes_in_metres_with_y_up_and_shares_its_meshes(bare, spelling):
    bare.write("assets/s.dae", SPELLINGS[spelling](DAE))
    parts = {address: entity["components"] for address, entity in bare.dump("s.dae").items()}
    assert parts["größe"]["Transform"] == {"position": pytest.approx([1, 3, -2]), "rotation": [0, 0, 0, 1],
                                           "scale": [1, 1, 1]}
    assert parts["größe"]["Mesh"] == parts["copy"]["Mesh"]
    assert bare.run("dump", parts["copy"]["Mesh"]["asset"])["mesh"]["bbox"]["max"] == pytest.approx([1, 2, 0])
    camera, light = parts["eye"]["Camera"], parts["lamp"]["Light"]
    assert (camera["fov_y"], camera["far_plane"]) == pytest.approx((2 * math.atan(0.5), 5))
    assert (light["color"], light["intensity"], light["outer_angle"]) == ([1, 0.5, 0], 4, pytest.approx(math.pi / 6))
    assert bare.dump("s.dae")["eye"]["world"][2:12:4] == pytest.approx([0, 1, 0], abs=1e-6)


def test_a_collada_skin_follows_the_right_one_of_two_namesakes(bare):
    bare.write("assets/s.dae", DAE)
    clip, = bare.component("s.dae", ".", "Animator")["clips"].values()
    for frame, z in zip(play(bare, "s.dae", clip, [0, 1, 2]), (0, 0.5, 1)):
        assert greatest_gap(frame["meshes"]["bent"], [(0, 0, z), (1, 0, z), (0, 2, z)]) < 1e-5


@pytest.mark.parametrize("spell", [
    lambda text: re.sub(r">([^<\s][^<]*)<", r">\n\t\1\n  <", text), lambda text: text.replace("Z_UP", "z_up"),
    lambda text: text.replace(" 200", " <!-- a <b> --> 200"), lambda text: text.replace('id="c" name="c"', "id = 'c'"),
    lambda text: text.replace("<asset>", '<asset><title a="1>0"><![CDATA[ </b> <!-- ]]></title >'),
], ids=["indented", "case", "comments", "nameless camera", "cdata"])
def test_collada_reads_alike_however_its_xml_is_laid_out(bare, spell):
    def read(text):
        bare.write("assets/s.dae", text)
        assert not bare.build().diagnostics
        return bare.dump("s.dae")

    assert read(spell(DAE)) == read(DAE)


@pytest.mark.parametrize("old, new, severity, words", [
    ('url="#l"', 'url="#lost"', "warning", "nothing in the file"), ("Z_UP", "UP", "warning", "Y is up"),
    ('url="#k"', 'url="other.dae#k"', "error", "another file"), ("</mesh>", "</mash>", "error", "does not end"),
    ('name="sail"', "name=sail", "error", "quotes"), ("</COLLADA>\n", "</COLLA", "error", "cut off"),
    ("</COLLADA>\n", "<extr", "error", "cut off")])
def test_a_fault_in_collada_is_pointed_at(bare, old, new, severity, words):
    found, = program.run("inspect", bare.write("s.dae", DAE.replace(old, new))).diagnostics
    assert (found["severity"], found["line"]) == (severity, DAE[:DAE.index(old)].count("\n") + 1)
    assert words in found["message"]


def test_a_camera_without_a_lens_is_named(bare):
    text = re.sub("<xfov>.*</aspect_ratio>", "", DAE, flags=re.S)
    assert '"eye" has no field' in program.run("inspect", bare.write("s.dae", text)).diagnostics[0]["message"]


def test_an_override_follows_a_renamed_object(project):
    level = project.prefab("level", prefab=with_obj(project), overrides={"floor": {"components": {"Health.max": 7}}})
    project.build()
    project.edit("assets/s.obj", "o floor", "o ground")
    entity = project.dump(level)["floor"]
    assert (entity["name"], entity["components"]["Health"]["max"]) == ("ground", 7)


@pytest.mark.parametrize("name, content, code", [
    ("s.obj", b"\x7fELF\0\0", "wrong-format"), ("s.dae", b"<html/>", "wrong-format"), ("s.ply", b"", "wrong-format"),
    ("s.stl", bytes(80) + struct.pack("<I12fH", 2, *[0] * 13), "wrong-format"),
    ("s.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "scene-damaged"),
    ("s.obj", b"v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "scene-damaged"),
    ("s.ply", TRIANGLES["text.ply"].replace(b"3 0 1 2", b"3 0 1 7"), "scene-damaged"),
    ("s.ply", TRIANGLES["text.ply"].replace(b"vertex_indices", b"corners"), "scene-damaged"),
    ("s.ply", TRIANGLES["text.ply"].replace(b"float x", b"float u"), "scene-damaged"),
    ("s.dae", DAE[:900].encode(), "scene-damaged"), ("s.stl", LFS_POINTER.encode(), "lfs-pointer"),
    ("s.dae", DAE.replace(BIND_SHAPE, "").encode(), "scene-damaged"),
], ids=lambda value: value if isinstance(value, str) else len(value))
def test_a_bad_file_fails_by_itself(bare, name, content, code):
    bare.write(f"assets/{name}", content)
    bare.write("assets/good.ply", TRIANGLES["text.ply"])
    error, = bare.run("build").diagnostics
    assert (error["code"], error["file"]) == (code, f"assets/{name}")
    assert bare.cooked_file("good.ply#mesh/mesh").exists()


@pytest.mark.parametrize("name", TRIANGLES)
def test_a_file_that_is_cut_off_anywhere_is_refused(bare, name):
    whole = TRIANGLES[name].removesuffix(b"\n") if name.startswith("text") else TRIANGLES[name]
    cuts = {f"assets/{size}-{name}": whole[:size] for size in range(len(whole) - 1, 0, -5)}
    for file, content in cuts.items():
        bare.write(file, content)
    bare.write(f"assets/{name}", whole)
    errors = {each["file"]: each["code"] for each in bare.run("build").diagnostics}
    assert errors.keys() == cuts.keys() and set(errors.values()) <= {"scene-damaged", "wrong-format"}
    assert bare.run("dump", f"{name}#mesh/mesh")["mesh"]["bbox"]["max"] == [1, 2, 0]


def test_a_short_line_of_a_ply_file_is_pointed_at(bare):
    error, = program.run("inspect", bare.write("s.ply", TRIANGLES["text.ply"].replace(b"1 0 0", b"1 0"))).diagnostics
    assert (error["line"], "fewer numbers" in error["message"]) == (11, True)


@pytest.mark.parametrize("script, words", [("#!/bin/sh\nkill -SEGV $$\n", "ended with signal 11"),
                                           (None, "install Assimp")])
def test_a_crash_or_a_missing_reader_fails_one_asset(bare, tmp_path, script, words):
    shutil.copytree(program.built("lib/precast"), tmp_path / "copy/lib/precast")
    shutil.copytree(program.built("bin"), tmp_path / "copy/bin")
    reader = tmp_path / "copy/lib/precast/read-assimp"
    reader.write_text(script) if script else reader.unlink()
    car = bare.car()
    done = program.execute(tmp_path / "copy/bin/precast", "-C", bare.root, "build", car, with_obj(bare))
    assert done.returncode == 1 and words in done.stderr and bare.cooked_file(car).exists()
    assert "missing  assimp" in program.execute(tmp_path / "copy/bin/precast", "doctor").stdout


@needs_assimp_models
def test_assimps_own_samples_cook(bare):
    for folder in ("Collada", "OBJ", "PLY", "STL"):
        shutil.copytree(ASSIMP_MODELS / folder, bare.root / "assets" / folder)
    result = bare.run("build")
    # Assimp 5.2 cannot read the blanks round a colour in the first. The others hold less than their headers say.
    assert {each["file"] for each in result.diagnostics if each["severity"] == "error"} <= {
        "assets/Collada/library_animation_clips.dae", "assets/PLY/issue623.ply", "assets/PLY/pond.0.ply"}
    assert result["built"] > 300
