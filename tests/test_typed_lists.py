"""Lists and vectors that an artist types into a property."""
import pytest

from support.exports import glb, node
from test_readers import Fbx, user

FIELDS = {"reals": "list<float>", "wholes": "list<int32>", "pair": "float[2]", "three": "float[3]", "four": "float[4]"}


def from_gltf(project, field, text):
    project.write("assets/a.glb", glb(node("n", (0, 0, 0), **{f"Typed.{field}": text})))
    return "a.glb"


def from_max(project, field, text):
    scene = Fbx()
    scene.model("n", user("UDP3DSMAX", "KString", f"Typed.{field} = {text}\r\n"))
    project.write("assets/a.fbx", scene.binary())
    return "a.fbx"


@pytest.fixture(params=[from_gltf, from_max])
def export(request, bare):
    fields = [{"name": name, "type": kind} for name, kind in FIELDS.items()]
    bare.write("game.types.json", {"types": [{"name": "Typed", "fields": fields}]})
    return lambda field, text: request.param(bare, field, text)


@pytest.mark.parametrize("field, text, numbers", [
    ("reals", "1,-2,3", [1, -2, 3]), ("reals", "(2; 5; 40)", [2, 5, 40]), ("reals", "2, 5 40", [2, 5, 40]),
    ("reals", "2.5,5; 40", [2.5, 5, 40]), ("reals", "1e3,2e3", [1000, 2000]), ("reals", "(1,2),(3,4)", [1, 2, 3, 4]),
    ("wholes", "0x10,0x20", [16, 32]), ("wholes", "0,1,2, 2,3,0", [0, 1, 2, 2, 3, 0]), ("wholes", "1,2, 3", [1, 2, 3]),
    ("wholes", "100,200", [100, 200]), ("pair", "(1,5)", [1, 5]), ("three", "10,20,-30", [10, 20, -30]),
    ("reals", "100,200,300", [100, 200, 300]), ("three", "255,000,128", [255, 0, 128]),
    ("wholes", "0,100; 1000,200", [0, 100, 1000, 200]), ("four", "255,128,128, 1", [255, 128, 128, 1])])
def test_commas_part_numbers(bare, export, field, text, numbers):
    assert bare.component(export(field, text), "n", "Typed")[field] == numbers


@pytest.mark.parametrize("field, text, word", [
    ("reals", "2,5; 40", "2,5"), ("reals", "2 -5,75", "-5,75"), ("reals", "2,5, 40", "2,5"), ("reals", "0,5", "0,5"),
    ("reals", "1.000,5; 2.000,5", "1.000,5"), ("wholes", "1,000, 2,000", "1,000"), ("three", "(2 1,5)", "1,5"),
    ("four", "0,5, 0,25", "0,5"), ("reals", "1,000.5; 2,000.5", "1,000.5"), ("reals", "2,5e3; 4", "2,5e3"),
    ("reals", "1,200.5", "1,200.5"), ("three", "1,200.5, 2", "1,200.5"), ("wholes", "1,000", "1,000"),
    ("wholes", "1,000,000", "1,000,000"), ("wholes", "1,250,500; 2", "1,250,500")])
def test_a_comma_that_may_be_part_of_a_number_is_refused(bare, export, field, text, word):
    export(field, text)
    bare.run("build").error("wrong-type", '"n"', f'"{word}" in Typed.{field} may be one number or two')
