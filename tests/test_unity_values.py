"""Scripts' values that Unity spells in a way of its own, and overrides of them."""
import os

import pytest

from support.maths import assert_close
from support.project import STANDARD_TYPES, field
from support.unity import UnityProject, drawn, instance, material, mesh, nested, ref, script, thing, vector


@pytest.fixture
def unity(project):
    made = UnityProject(project)
    made.meta("Probe.cs")
    return made


def declare(unity, *fields, others=()):
    unity.project.write("game.types.json", {"types": [*STANDARD_TYPES, {"name": "Probe", "fields": fields}, *others]})


def probe(unity, saved, *overrides):
    unity.save("P.prefab", thing(10, "P", script("Probe", **saved)))
    name = unity.save("a.unity", instance(5, "P.prefab", *((12, *each) for each in overrides)))
    return unity.entities(name)["P"]["components"]["Probe"]


@pytest.mark.parametrize("kind, saved, expected", [
    ("float[4]", {"serializedVersion": 2, "rgba": 0xff0000ff}, [1, 0, 0, 1]),
    ("uint8[4]", {"serializedVersion": 2, "rgba": 0x04030201}, [1, 2, 3, 4]),
    ("uint32", {"serializedVersion": 2, "rgba": 0xff0000ff}, 0xff0000ff),
    ("int32", {"serializedVersion": 2, "m_Bits": 2**32 - 1}, -1),
    ("uint32", {"serializedVersion": 2, "m_Bits": 2**32 - 1}, 2**32 - 1),
    ("Senses", {"serializedVersion": 2, "m_Bits": 2**32 - 1}, ["SEES", "HEARS"]),
    ("Senses", -1, ["SEES", "HEARS"]), ("Senses", -2, ["HEARS"]),
    ("float[4]", {"serializedVersion": 2, "x": 1, "y": 2, "width": 3, "height": 4}, [1, 2, 3, 4]),
    ("Item", "", {"name": "", "count": 1}),
], ids=str)
def test_unitys_own_types(unity, kind, saved, expected):
    declare(unity, field("value", kind))
    assert probe(unity, {"value": saved})["value"] == expected


def test_a_vector_may_be_infinite(unity):
    declare(unity, field("value", "float[2]"))
    low, high = probe(unity, {"value": vector("-Infinity", "Infinity")})["value"]
    assert low < -1e38 and high > 1e38


@pytest.mark.parametrize("item, saved, changed, expected", [
    ("bool", "01000000", 1, [True, True, False, False, False]),
    ("uint8", "01020304", 200, [1, 200, 3, 4, 4]),
    ("int16", "0100ffff", -7, [1, -7, -1, -1, -1]),
    ("uint32", "ffffffff01000000", 9, [2**32 - 1, 9, 1, 1, 1]),
    ("int64", "0100000000000000", 2**60 + 1, [1, 2**60 + 1, 1, 1, 1]),
])
def test_overrides_of_packed_lists_count_items_of_the_games_size(unity, item, saved, changed, expected):
    declare(unity, field("value", f"list<{item}>"))
    overrides = [("value.Array.data[1]", changed), ("value.Array.data[5]", 1), ("value.Array.size", 5)]
    assert probe(unity, {"value": saved}, *overrides)["value"] == expected


def test_a_packed_list_takes_each_files_overrides_in_turn(unity):
    declare(unity, field("value", "list<uint8>"))
    unity.save("P.prefab", thing(10, "P", script("Probe", value="01020304")))
    unity.save("V.prefab", instance(7, "P.prefab", (12, "value.Array.size", 2), (12, "value.Array.data[0]", 8)))
    found = unity.project.dump(
        unity.save("a.unity", instance(5, "V.prefab", (nested(7, 12), "value.Array.size", 3)), instance(6, "V.prefab")))
    assert [found[key]["components"]["Probe"]["value"] for key in "56"] == [[8, 2, 2], [8, 2]]


def test_one_axis_of_a_field_that_the_prefab_lacks_leaves_the_other_defaults(unity):
    declare(unity, field("muzzle", "float[3]", space="point", default=[1, 2, 3]),
            field("tint", "float[4]", default=[1, 1, 1, 0.5]))
    found = probe(unity, {}, ("muzzle.x", 7), ("tint.g", 0.25))
    assert_close(found["muzzle"] + found["tint"], [-7, 2, 3, 1, 0.25, 1, 0.5])


@pytest.mark.parametrize("saved", [
    {}, {"spare": {"rid": 7}, "references": {"version": 2, "RefIds": [{"rid": 7, "data": {"name": "old"}}]}}])
def test_an_override_may_make_a_serialized_reference(unity, saved):
    declare(unity, field("spare", "Item"), field("items", "list<Item>"))
    found = probe(unity, saved, ("spare", 99), ("'managedReferences[99]'", "Assembly-CSharp Item"),
                  ("managedReferences[99].count", 4), ("items.Array.size", 2), ("items.Array.data[0]", -2),
                  ("items.Array.data[1]", 98), ("managedReferences[98].name", "gem"))
    assert found == {"spare": {"name": "", "count": 4},
                     "items": [{"name": "", "count": 1}, {"name": "gem", "count": 1}]}
    assert not unity.project.build().diagnostics


def embedded_parts(unity, count):
    shape = [[(0, 0, "f", [(0, 0, 0), (0, 1, 0), (2, 0, 0)])]]
    return [thing(number, "A", *drawn(ref(number + 8), ref(number + 9))) + mesh(number + 8, shape, [[0, 1, 2]])
            + material(number + 9) for number in range(10, 3 * count, 10)]


def unmapped_components(unity, count):
    declare(unity, others=[{"name": f"Audio{index}", "fields": [field("a", "float")]} for index in range(count // 8)])
    return [thing(number, "A", *[("AudioSource", {})] * 5) for number in range(10, 10 * count, 10)]


def serialized_references(unity, count):
    objects = [{"rid": number, "data": {"a": 1}} for number in range(2 * count)]
    unity.save("P.prefab", thing(10, "P", script("Probe", references={"version": 2, "RefIds": objects})))
    return [instance(5, "P.prefab", *((12, f"managedReferences[{each['rid']}].a", 2) for each in objects))]


@pytest.mark.parametrize("make", [embedded_parts, unmapped_components, serialized_references])
def test_cost_grows_with_the_file(unity, make):
    def seconds(count):
        unity.save("a.unity", *make(unity, count))
        start = os.times()
        unity.project.run("check").succeeds()
        return os.times().children_user - start.children_user

    assert seconds(8000) < 20 * max(seconds(1000), 0.02)
