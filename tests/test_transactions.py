"""Editing a prefab. Each edit here also checks that reverting gives the same bytes, and that cooked data follows."""
import json
import random

import pytest

from support import program
from support.editing import LAID_OUT_BY_HAND, edit, random_steps, try_edit

LEVEL = "level.prefab.json"


@pytest.fixture
def street(project):
    project.car("car.glb")
    project.write(f"assets/{LEVEL}", LAID_OUT_BY_HAND)
    return project


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_saving_changes_only_the_bytes_that_the_edit_needs(street, encoding):
    text = LAID_OUT_BY_HAND.replace("\n", "\r\n").replace("street", "stré😀t")
    street.write(f"assets/{LEVEL}", text.encode(encoding))
    assert edit(street, LEVEL) == text.encode(encoding)
    assert edit(street, LEVEL, ["select", "a/tire"], ["set", "Health.max", 7], ["select", "a"],
                ["set", "Transform.position.z", 2]) == text.replace("1 /*", "7 /*").replace("0, 0]",
                                                                                            "0, 2]").encode(encoding)


def test_a_change_inside_an_instance_becomes_an_override_at_todays_path(street):
    street.build()
    street.car("car.glb", "v3")
    text = edit(street, LEVEL, ["select", "a/carBody/spoiler", "b/carBody/spoiler"], ["set", "Health.max", 9]).decode()
    assert text.count('"body_final/rear_kit/spoiler": { "components": { "Health": { "max": 9 } } }') == 2
    assert street.component(LEVEL, "b/carBody/spoiler", "Health")["max"] == 9
    assert "overrides" not in edit(street, LEVEL, ["select", "b/carBody/spoiler"],
                                   ["unset", "Health"]).decode().split('"b"')[1]


def test_overrides_of_one_entity_by_several_paths_are_all_edited(street):
    old, new = "carBody/spoiler", "body_final/rear_kit/spoiler"
    street.build()
    street.car("car.glb", "v3")

    def after(*steps):
        street.prefab("level", entities={"a": {"prefab": "car.glb", "overrides": {
            old: {"active": False, "name": "Wing"}, new: {"components": {"Health.max": 2}}}}})
        return json.loads(edit(street, LEVEL, ["select", f"a/{new}"], *steps))["entities"]["a"]["overrides"]

    assert after(["set", "name", "Fin"], ["unset", "active"], ["unset", "Health"]) == {new: {"name": "Fin"}}
    assert after(["remove"]) == {new: {"remove": True}}


def test_changes_inside_an_instance_do_not_each_cost_as_much_as_its_overrides(project):
    keys = [f"e{number}" for number in range(30000)]
    forest = project.prefab("forest", entities={"top": {}, **dict.fromkeys(keys, {"parent": "top"})})
    project.prefab("level", entities={"a": {"prefab": forest, "overrides": dict.fromkeys(keys, {"active": False})}})
    seconds = 90 if program.is_sanitized() else 15
    program.output_of("prlimit", f"--cpu={seconds}", program.built("unit/edit_prefab"), LEVEL,
                      '[["select", "a/top"], ["remove"]]', cwd=project.root)
    assert list(project.dump(LEVEL)) == [".", "a"]


def test_an_orphan_survives_a_save_and_applies_again(street):
    street.car("car.glb", "v3")
    edit(street, LEVEL, ["select", "a/body_final/rear_kit/spoiler"], ["set", "Health.max", 9])
    street.build()
    street.car("car.glb", "v4")
    edit(street, LEVEL, ["select", "a/tire", "a"], ["set", "active", False], ["add", "Sign", ""])
    street.run("build").error("override-orphaned", "Health.max = 9")
    street.car("car.glb", "v3")
    assert street.component(LEVEL, "a/body_final/rear_kit/spoiler", "Health")["max"] == 9


def test_entities_are_added_moved_and_removed(street):
    edit(street, LEVEL, ["select", "a/carBody", "c"], ["add", "Street lamp", ""], ["set", "Light", {}],
         ["select", "d", "b/tire"], ["set", "parent", "a/carBody/spoiler"])
    entities = street.dump(LEVEL)
    lamps = [each for address, each in entities.items() if address.startswith("streetlamp_")]
    assert [each["path"][-2:] for each in lamps] == [["carBody", "Street lamp"], ["Post", "Street lamp"]]
    assert entities["b/tire"]["path"] == ["a", "carBody", "spoiler", "tire"]
    edit(street, LEVEL, ["select", "a/carBody", "c"], ["remove"])
    assert [each for each in street.dump(LEVEL) if not each.startswith("b/carBody")] == [".", "a", "a/tire", "b"]


def test_a_field_is_set_in_whatever_spelling_the_file_has(bare):
    bare.header("/// @component @was Life\nstruct Health { float max; /**< @was hp */ float pair[2]; };")
    bare.write(f"assets/{LEVEL}", '{"precast": 1, "components": {"Life.hp": 1, "Health.pair.y": 2}}')
    assert edit(bare, LEVEL, ["select", "."], ["set", "Health.max", 3], ["set", "Health.pair.1", 4]) == (
        b'{"precast": 1, "components": {"Life.hp": 3, "Health.pair.y": 4}}')
    assert edit(bare, LEVEL, ["select", "."],
                ["set", "Health", None]) == b'{"precast": 1, "components": { "Health": null }}'


def test_an_item_is_found_by_a_key_under_its_former_name(bare):
    bare.header("struct Item { int id; /**< @was code */ int n; };\n"
                "/// @component\nstruct Bag { PC_LIST(struct Item) items; /**< @key id */ };")
    text = '{"precast": 1, "components": {"Bag.items": [{"code": 1, "n": 2}, {"code": 3}]}}'
    bare.write(f"assets/{LEVEL}", text)
    saved = edit(bare, LEVEL, ["select", "."], ["set", "Bag.items.1.n", 5], ["set", "Bag.items.3", None])
    assert saved.decode() == text.replace('2}, {"code": 3}', "5}")


@pytest.mark.parametrize("prefab, steps, words", [
    ("car.glb", [], 'a prefab with "prefab": "car.glb"'), (LEVEL, [["select", "z"], ["remove"]], "no entity"),
    (LEVEL, [["select", "."], ["remove"]], "root"), (LEVEL, [["select", "a"], ["set", "Health.max", -1]], "at least"),
    (LEVEL, [["select", "a"], ["set", "parent", "a/tire"]], "loop"),
])
def test_an_edit_that_cannot_hold_is_refused(street, prefab, steps, words):
    assert words in try_edit(street, prefab, *steps).stderr
    assert (street.root / "assets" / LEVEL).read_text() == LAID_OUT_BY_HAND


@pytest.mark.parametrize("seed", range(8))
def test_any_edit_reverts_to_the_same_bytes(street, seed):
    rng = random.Random(seed)
    for _ in range(8):
        addresses = list(street.dump(LEVEL))
        removal = [["select", rng.choice(addresses[1:])], ["remove"]
                   ] if len(addresses) > 9 and rng.random() < 0.4 else []
        edit(street, LEVEL, *random_steps(rng, addresses), *removal)
