"""STEP, which OpenCASCADE reads in a program of its own."""
import math
import pathlib
import re
import shutil

import pytest

from support import program
from support.cad import Assembly, Building, box_of, measure, values
from support.heavy import needs_open_cascade
from support.meshes import faces_along_its_normals, read_mesh
from support.project import assert_like_a_clean_build


def cart(unit="mm"):
    """Two axles of two wheels. A wheel is red with a blue top."""
    model = Assembly(unit)
    solid, top = model.cylinder(20, 5)
    model.paint(solid, 1, 0, 0)
    model.paint(top, 0, 0, 0.5)
    ends = [model.frame(), model.frame((0, 0, 100), z=(0, 0, -1))]
    places = [model.frame((300, 0, 0)), model.frame((0, 200, 0), z=(0, 1, 0))]
    wheel, axle = model.part("W-20", "wheel", solid), model.part("A-1", "axle", *ends)
    whole = model.part("C", "", *places)
    for name, place in zip(("NAUO1", "NAUO2"), ends):
        model.use(axle, wheel, name, place)
    for name, place in zip(("front", r"r\X2\00FC\X0\ck"), places):
        model.use(whole, axle, name, place)
    return model.text()


@needs_open_cascade
@pytest.mark.parametrize("unit, metres, spell", [
    ("mm", 0.001, str.encode), ("inch", 0.0254, lambda text: text.encode("utf-16")),
    ("metre", 1, lambda text: text.replace(";\n", "; /* note */\r\n").encode("utf-8-sig"))])
def test_an_assembly_keeps_its_names_numbers_and_places(bare, unit, metres, spell):
    result = program.run("inspect", bare.write("s.STP", spell(cart(unit)))).succeeds()
    assert [("/".join(node["path"]), values(node)["PartNumber"]) for node in result["nodes"]] == [
        ("C", "C"), ("C/front", "A-1"), ("C/front/wheel", "W-20"), ("C/front/wheel", "W-20"),
        ("C/rück", "A-1"), ("C/rück/wheel", "W-20"), ("C/rück/wheel", "W-20")]
    for index, box in ((2, (280, 0, -20, 320, 5, 20)), (6, (-20, -20, -300, 20, 20, -295))):
        assert box_of(result["nodes"][index]) == pytest.approx([each * metres for each in box], abs=0.3 * metres)
    assert not result.diagnostics


@needs_open_cascade
def test_instances_share_one_coloured_mesh_and_take_overrides(project):
    file = project.write("assets/s.step", cart())
    level = project.prefab("level", entities={"cart": {
        "prefab": "s.step", "overrides": {"C/front/wheel~~2": {"components": {"Health.max": 7}}}}})
    entities = project.dump(level)
    assert entities["cart/C/front/wheel~~2"]["components"]["Health"]["max"] == 7
    assert [each["components"]["Mesh"] for each in entities.values() if "Mesh" in each["components"]] == 4 * [{
        "asset": "s.step#mesh/wheel", "materials": {name: f"s.step#material/{name}" for name in ("ff0000", "000037")}}]
    assert project.run("dump", "s.step#material/000037")["value"]["base_color"][2] == pytest.approx(0.214, abs=1e-3)
    assert measure(file)["wheel"][0] == pytest.approx(math.pi * 0.02**2 * 0.005, rel=0.03)
    assert faces_along_its_normals(read_mesh(project, "s.step#mesh/wheel"))
    assert_like_a_clean_build(project)


@needs_open_cascade
def test_a_use_can_have_its_own_colour(bare):
    model = Assembly()
    solid, _ = model.cylinder(20, 5)
    places = [model.frame(), model.frame((50, 0, 0))]
    wheel, whole = model.part("W", "wheel", solid), model.part("C", "C", *places)
    uses = [model.use(whole, wheel, name, place) for name, place in zip("ab", places)]
    model.paint(solid, 1, 0, 0)
    model.paint(solid, 0, 1, 0, use=uses[1])
    bare.write("assets/s.step", model.text())
    assert [bare.component("s.step", f"C/{name}", "Mesh") for name in "ab"] == [
        {"asset": "s.step#mesh/wheel", "materials": {"ff0000": f"s.step#material/{colour}"}}
        for colour in ("ff0000", "00ff00")]


@needs_open_cascade
def test_a_part_of_several_bodies_is_one_mesh(bare):
    model = Assembly()
    bodies = [model.cylinder(radius, 5)[0] for radius in (10, 20)]
    model.paint(bodies[0], 1, 0, 0)
    model.paint(bodies[1], 0, 1, 0)
    sketch = model.GEOMETRIC_CURVE_SET("", [model.CIRCLE("", model.frame(), 1.0)])
    _, shape = model.part("N", "nut", *bodies)
    model.SHAPE_REPRESENTATION_RELATIONSHIP("", "", shape, model.SHAPE_REPRESENTATION("", [sketch], model.context))
    bare.write("assets/s.step", model.text())
    assert list(bare.dump("s.step")) == [".", "nut"]
    assert bare.run("dump", "s.step#mesh/nut")["mesh"]["slots"].keys() == {"ff0000", "00ff00"}


@needs_open_cascade
def test_a_new_tolerance_tessellates_again(bare):
    bare.write("assets/s.step", cart("metre"))
    for tolerance in (0.1, 0.001):
        bare.settings(rules=[{"match": "*.step", "import": {"tolerance": tolerance}}])
        facets = (bare.run("dump", "s.step#mesh/wheel")["mesh"]["triangles"] + 4) / 4
        assert tolerance / 5 < 20 * (1 - math.cos(math.pi / facets)) <= tolerance


@needs_open_cascade
def test_another_build_of_the_library_imports_again(bare, tmp_path):
    listed = program.output_of("ldd", program.built("lib/precast/read-step"))
    library = pathlib.Path(re.search(r"=> (\S*libTK(DE)?STEP\.\S*)", listed)[1])
    content = bytearray(library.read_bytes())
    content[content.index(b"\3\0\0\0GNU\0") + 8] ^= 1
    (tmp_path / library.name).write_bytes(content)
    bare.write("assets/s.step", cart())
    bare.build()
    assert bare.build()["built"] == 0
    assert bare.run("build", env={"LD_LIBRARY_PATH": str(tmp_path)}).succeeds()["built"] > 0


def with_another_file():
    model = Assembly()
    definition, _ = model.part("N", "nut")
    kind = model.DOCUMENT_TYPE("")
    file = model.DOCUMENT_FILE("nut.stp", "", "", kind, "", "")
    model.APPLIED_DOCUMENT_REFERENCE(file, "", [definition])
    return model.text()


@needs_open_cascade
@pytest.mark.parametrize("content, code, words", [
    (cart()[:-200], "scene-damaged", "cut off"), (Building().text(), "wrong-format", ".ifc"),
    ("solid a\nendsolid", "wrong-format", "STEP"), (with_another_file(), "unsupported-extension", '"nut.stp"'),
], ids=range(4))
def test_a_bad_file_is_refused(bare, content, code, words):
    program.run("inspect", bare.write("s.step", content)).error(code, words)


@needs_open_cascade
def test_a_file_without_faces_says_so(bare):
    assert "no faces" in program.run("inspect", bare.write("s.step", Assembly().text())).warnings[0]["message"]


def test_without_the_library_the_error_and_doctor_say_how_to_get_it(bare, tmp_path):
    for folder in ("bin", "lib/precast"):
        shutil.copytree(program.built(folder), tmp_path / "copy" / folder, ignore=shutil.ignore_patterns("read-step"))
    bare.write("assets/s.step", cart())
    car = bare.car()
    done = program.execute(tmp_path / "copy/bin/precast", "-C", bare.root, "build")
    assert done.returncode == 1 and "libocct-data-exchange-dev" in done.stderr and bare.cooked_file(car).exists()
    assert "missing  step" in program.execute(tmp_path / "copy/bin/precast", "doctor").stdout
