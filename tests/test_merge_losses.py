"""What a merge must keep or dispute, though the two sides changed different bytes."""
import json

import pytest

from support.exports import glb, node
from support.merging import FILE, LEVEL, changed, merge, settled

either_way = pytest.mark.parametrize("swap", [False, True])


def level(entities):
    return '{"precast": 1, "entities": {\n' + entities + "\n}}\n"


def merge_entities(project, base, one, other, swap):
    """The result, the text, and that text with one's and with the other's side of each conflict."""
    result, text = merge(project, *[level(one), level(other)][::-1 if swap else 1], level(base))
    return result, text, [settled(text, side) for side in ((2, 1) if swap else (1, 2))]


def components_of(project, text, address="a"):
    project.write(FILE, text)
    return project.dump(LEVEL)[address]["components"]


PLAIN = '"a": {"components": {%s}}'
INSTANCE = '"a": {"prefab": "box.prefab.json", "components": {%s}}'
OVERRIDE = '"a": {"prefab": "box.prefab.json", "overrides": {"x": {"components": {%s}}}}'
MAX = '"Health.max": 5'
RED = '"Health": {"team": "TEAM_RED"}'


@pytest.fixture
def boxed(project):
    project.prefab("box", components={"Health": {}},
                   entities={"x": {"components": {"Health": {}}}, "y": {}, "z": {}, "q": {}})
    return project


@either_way
@pytest.mark.parametrize("holder, base, one, other", [
    (PLAIN, MAX, "", f"{MAX}, {RED}"),
    (PLAIN, MAX, "", f'{MAX}, "Health.team": "TEAM_RED", "Health.guard": "a"'),
    (PLAIN, RED, "", f"{RED}, {MAX}"),
    (PLAIN, '"Health": {}', "", f'"Health": {{}}, {MAX}'),
    (PLAIN, f"{MAX}, {RED}", "", f'"Health.max": 6, {RED}'),
    (PLAIN, f"{MAX}, {RED}", "", f"{MAX}, // Tuned.\n{RED}"),
    (PLAIN, MAX, '"Health": null', f"{MAX}, {RED}"),
    (INSTANCE, MAX, '"Health": null', f'{MAX}, "Health.team": "TEAM_RED"'),
    (OVERRIDE, MAX, '"Health": null', f"{MAX}, {RED}"),
    (OVERRIDE, f'{MAX}, "Health.team": "TEAM_RED"', '"Health": null', '"Health.max": 6, "Health.team": "TEAM_RED"'),
    (PLAIN, '"Transform.position.x": 1', '"Transform": {"position": [4, 5, 6]}',
     '"Transform.position.x": 1, "Transform.position.y": 2'),
    (PLAIN, '"Bag.items.coin.count": 5', '"Bag.items.coin": null',
     '"Bag.items.coin.count": 5, "Bag": {"items": {"coin": {}}}'),
])
def test_all_spellings_of_what_one_side_removes_are_one_conflict(boxed, holder, base, one, other, swap):
    result, _, choices = merge_entities(boxed, holder % base, holder % one, holder % other, swap)
    assert len(result.errors) == 1 and result.error("merge-conflict")
    address = "a/x" if holder == OVERRIDE else "a"
    for choice, side in zip(choices, (one, other)):
        assert components_of(boxed, choice, address) == components_of(boxed, level(holder % side), address)


@either_way
def test_a_component_that_goes_with_its_holder_is_disputed_too(project, swap):
    result, _, (without, kept) = merge_entities(project, PLAIN % MAX, '"a": {}', PLAIN % f"{MAX}, {RED}", swap)
    assert result.error("merge-conflict", "takes out Health") and "Health" not in components_of(project, without)
    assert components_of(project, kept)["Health"]["max"] == 5


@either_way
@pytest.mark.parametrize("holder, base, one, other, merged", [
    (OVERRIDE, MAX, "", f"{MAX}, {RED}", RED),
    (INSTANCE, MAX, "", f"{MAX}, {RED}", RED),
    (PLAIN, MAX, '"Health": {}', f'{MAX}, "Health.team": "TEAM_RED"', '"Health": {}, "Health.team": "TEAM_RED"'),
    (PLAIN, MAX, "", f'{MAX}, "Bag": {{}}', '"Bag": {}'),
    (PLAIN, MAX, "", '"Health": null', '"Health": null'),
    (PLAIN, '"Transform.scale.x": 2', "", '"Transform.scale.x": 2, "Transform.position.y": 1',
     '"Transform.position.y": 1'),
])
def test_fields_that_are_only_set_back_merge_with_others(project, holder, base, one, other, merged, swap):
    result, text, _ = merge_entities(project, holder % base, holder % one, holder % other, swap)
    assert result.succeeds() and json.loads(text) == json.loads(level(holder % merged))


def members(form, keys):
    return ", ".join(form % key for key in keys)


ORDERED = [
    (PLAIN % '"Bag.items": {%s}', '"%s": {"count": 1}', [": 1", ": 9"]),
    (PLAIN % '"Bag": {"items": {%s}}', '"%s": {"count": 1}', [": 1", ": 9"]),
    (PLAIN, '"Bag.items.%s.count": 1', [": 1", ": 9"]),
    ('"a": {"prefab": "box.prefab.json", "overrides": {%s}}', '"%s": {"parent": "a/q"}', ['"a/q"', '"."']),
]


@either_way
@pytest.mark.parametrize("holder, form, edit", ORDERED)
def test_a_new_order_of_items_or_overrides_merges_with_an_edit(project, holder, form, edit, swap):
    base, reordered = (holder % members(form, keys) for keys in ("xyz", "zxy"))
    result, text, _ = merge_entities(project, base, changed(base, *edit), reordered, swap)
    assert result.succeeds() and not result.diagnostics
    assert json.dumps(json.loads(text)) == json.dumps(json.loads(level(changed(reordered, *edit))))


@pytest.mark.parametrize("holder, form, is_said", [(holder, form, True) for holder, form, _ in ORDERED] + [
    (PLAIN, '"%s": {}', False), (PLAIN % '"Health": {%s}', '"%s": 1', False),
    (PLAIN % '"Transform.position": {%s}', '"%s": 1', False), (ORDERED[-1][0], '"%s": {"name": "n"}', False)])
def test_contradicting_orders_give_a_warning_only_where_order_counts(project, holder, form, is_said):
    result = merge_entities(project, *(holder % members(form, keys) for keys in ("xyz", "yxz", "xzy")), False)[0]
    assert [each["code"] for each in result.succeeds().diagnostics] == ["order-disputed"] * is_said


@either_way
def test_a_new_order_in_what_the_other_side_deletes_is_a_conflict_if_it_counts(project, swap):
    holder, form, _ = ORDERED[0]
    merge_entities(project, holder % members(form, "xy"), "", holder % members(form, "yx"),
                   swap)[0].error("merge-conflict")
    merge_entities(project, PLAIN % f"{MAX}, {RED}", "", PLAIN % f"{RED}, {MAX}", swap)[0].succeeds()


NAMED = '"a": {\n"name": "x",\n"tags": ["t"]\n}'
SIZES = PLAIN % '"Bag.sizes": [1,\n2\n]'
TURNED = PLAIN % '"Transform.rotation": {"euler": [0, 9, 0]\n}'
OVERRIDDEN = OVERRIDE % f"{MAX}\n"


@either_way
@pytest.mark.parametrize("base, one, comment", [
    (NAMED, "", ['"x",', '"x", // Keep.']),
    (NAMED, "", ['"t"', '"t" /* Keep. */']),
    (NAMED, "", ['"a":', '"a": /* Keep. */']),
    (NAMED, "", ["]\n", "]\n// Keep.\n"]),
    (NAMED, changed(NAMED, '"name": "x",', ""), ['"x",', '"x" /* Keep. */,']),
    (NAMED + " // Keep.", "", ['"x",', '"x", // Keep.']),
    (SIZES, changed(SIZES, "[1", "[5"), ["2\n", "2 // Keep.\n"]),
    (SIZES, changed(SIZES, "1,", "1, // Keep one."), ["2\n", "2 // Keep.\n"]),
    (TURNED, changed(TURNED, "9", "8"), ["]\n", "] // Keep.\n"]),
    (OVERRIDDEN, '"a": {"prefab": "box.prefab.json"}', ["5\n", "5\n// Keep.\n"]),
    (OVERRIDDEN, '"a": {"prefab": "box.prefab.json"}', ["5\n", "5 // Keep.\n"]),
])
def test_a_new_comment_inside_what_the_other_side_replaces_is_a_conflict(project, base, one, comment, swap):
    other = changed(base, *comment)
    result, _, choices = merge_entities(project, base, one, other, swap)
    assert result.error("merge-conflict", "Keep") and choices[1].count("Keep.") == other.count("Keep.")


@either_way
@pytest.mark.parametrize("base, one, comment", [
    (NAMED, changed(NAMED, '"x"', '"y"'), ['"name":', '"name": /* Keep. */']),
    (NAMED, changed(NAMED, '"t"', '"u"'), ['"x",', '"x" /* Keep. */,']),
    (NAMED, changed(NAMED, ',\n"tags": ["t"]', ""), ['"x",', '"x" /* Keep. */,']),
    (SIZES, changed(SIZES, "[1", "[5"), ["[1,", "[5, // Keep."]),
    (SIZES, changed(SIZES, "[1", "[ 1"), ["2\n", "2 // Keep.\n"]),
    (PLAIN % "", PLAIN % '"Health": {"max": 5}', ["{}", "{%s // Keep.\n}" % MAX]),
    (OVERRIDDEN, '"a": {"prefab": "box.prefab.json"}', ["5\n", f"5,\n{RED} // Keep.\n"]),
])
def test_a_new_comment_that_has_a_place_merges(boxed, base, one, comment, swap):
    result, text, _ = merge_entities(boxed, base, one, changed(base, *comment), swap)
    assert result.succeeds() and text.count("Keep.") == 1 and components_of(boxed, text)


@either_way
def test_old_comments_and_slashes_in_strings_hold_up_no_deletion(project, swap):
    base = changed(NAMED, '"x",', r'"\"//x", // Old.')
    result, text, _ = merge_entities(project, base, "", changed(base, ", //", ",\n  //", "//x", r"//\u0078"), swap)
    assert result.succeeds() and json.loads(text)["entities"] == {}


@either_way
def test_an_edit_of_what_is_removed_by_another_path_fails_the_build(project, swap):
    for version in ("v1", "v3"):
        project.build(project.car("car.glb", version))
    car = '"a": {"prefab": "car.glb", "overrides": {%s}}'
    edit = '"body_final/rear_kit/spoiler": {"components": {%s}}' % MAX
    merge_entities(project, car % "", car % '"carBody/spoiler": {"remove": true}', car % edit, swap)[0].succeeds()
    error = project.run("build").error("override-orphaned", '"carBody/spoiler"', "Health.max = 5")
    assert error["address"] == "body_final/rear_kit/spoiler"


def merge_relink(project, later, swap):
    """One side relinks "old" to "new", and the other exports these nodes."""
    def export(**places):
        project.write("assets/s.glb", glb(*(node(name, (x, 0, 0), **{"precast.id": name})
                                            for name, x in places.items())))
        project.run("build")
        return record.read_text()

    record = project.root / "assets/s.glb.ids"
    export(k=0, old=5)
    base = export(k=0, new=50)
    project.run("relink", "s.glb", "old", "new").succeeds()
    relinked = record.read_text()
    record.write_text(base)
    ours, theirs = [relinked, export(**later)][::-1 if swap else 1]
    record.write_text(ours)
    return project.run("merge", project.write("base.ids", base), record, project.write("theirs.ids", theirs))


@either_way
def test_a_relink_of_a_node_that_the_other_side_brings_back_is_a_conflict(project, swap):
    merge_relink(project, {"k": 0, "new": 50, "old": 5}, swap).error("merge-conflict", "relink")
    project.run("build").error("identity-damaged", "conflict")


@either_way
def test_a_relink_holds_through_an_export_that_does_not_contradict_it(project, swap):
    merge_relink(project, {"k": 1, "new": 55}, swap).succeeds()
    entities = project.dump(project.prefab("level", prefab="s.glb", overrides={"old": {"active": False}}))
    assert [each["name"] for each in entities.values() if not each["active"]] == ["new"]
