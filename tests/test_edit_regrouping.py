"""Edits that regroup entities keep all that a file says, even what does not apply for now."""
import json

import pytest

from support.sessions import FAILS, KEEPS_MINE

LEVEL = "level.prefab.json"
FILE = f"assets/{LEVEL}"
GUARDED = {"components": {"Health.guard": "boat/hull"}}


def bring_back(project):
    project.prefab("tug", entities={"deck": {}, "hull": {}})
    return project.dump(LEVEL)


def paths(entities):
    return [entity["path"] for entity in entities.values()]


@pytest.fixture
def dock(project, edit):
    return edit(project, project.prefab("level", entities={
        "pier": {}, "boat": {"parent": "pier", "prefab": "tug.prefab.json"},
        "skipper": {"parent": "boat/deck", **GUARDED}, "watcher": GUARDED}))


@pytest.mark.parametrize("top, hull", [("pier", "pier/boat/hull"), ("boat", "boat/hull")])
def test_addresses_into_a_missing_prefab_follow_it_into_a_new_one(dock, top, hull):
    dock.on(top, "make_prefab", "new.prefab.json")
    dock.do("save")
    built = bring_back(dock.project)
    assert built[f"{top}/skipper"]["path"] == ["pier", "boat", "deck", "skipper"]
    assert [built[each]["components"]["Health"]["guard"] for each in ("watcher", f"{top}/skipper")] == [hull, hull]


def test_addresses_into_a_missing_prefab_follow_its_copy_and_go_with_it(dock):
    dock.on("boat", "duplicate")
    [copy] = dock.state["selection"]
    dock.on("boat", "remove")
    dock.do("save")
    built = bring_back(dock.project)
    assert {tuple(entity["path"]): entity["components"]["Health"]["guard"]
            for entity in built.values() if "Health" in entity["components"]} == {
        ("pier", "boat", "deck", "skipper"): f"{copy}/hull", ("watcher",): None}


def test_an_address_that_cannot_follow_is_not_dropped(dock):
    dock.do("select", ["watcher"])
    dock.refuses('"boat/hull" leads nowhere', "make_prefab", "new.prefab.json")
    assert not dock.state["unsaved"] and not list(dock.project.root.glob("assets/new*"))


def test_what_misses_an_asset_is_copied_and_unpacked_with_its_name(project, edit):
    project.prefab("dock", entities={"boat": {"prefab": "tug.prefab.json", "overrides": {"hull": {"name": "Keel"}}},
                                     "raft": {"prefab": "tug.prefab.json"}})
    project.prefab("hut", entities={"roof": {"components": {"Mesh.asset": "gone.fbx#mesh/roof"}}})
    session = edit(project, project.prefab("level", entities={
        "dock": {"prefab": "dock.prefab.json"}, "hut": {"prefab": "hut.prefab.json"}}))
    session.on(["hut/roof", "dock/raft"], "duplicate")
    session.on("hut", "unpack")
    session.do("select", ["dock"])
    session.refuses("tug.prefab.json", "unpack")
    session.do("save")
    text = (project.root / FILE).read_text()
    assert text.count("gone.fbx#mesh/roof") == 2 and ".placeholder" not in text


@pytest.mark.parametrize("instance, other", [
    ({"overrides": {"gone": {"name": "Kept"}}}, {}), ({}, {"parent": "a/gone"}),
    ({"overrides": {"lid": {"components": {"Health.guard": "a/gone"}}}}, {}),
    ({"overrides": {"lid": {"components": {"Health.wreck": "car.fbx#prefab/gone"}}}}, {})])
def test_only_its_own_orphans_keep_an_instance_packed(project, edit, instance, other):
    project.car()
    box = {"prefab": project.prefab("box", entities={"lid": {}})}
    project.write(FILE, json.dumps({"precast": 1, "name": "é" * 200, "entities": {
        "a": {**box, **instance}, "b": box, "c": other}}, ensure_ascii=False))
    session = edit(project, LEVEL)
    session.on("b", "unpack")
    session.do("select", ["a"])
    session.refuses("settle it first", "unpack")
    if "lid" in instance.get("overrides", {}):
        session.refuses("settle it first", "apply", "a/lid", "Health")


@pytest.mark.parametrize("nested", ["box", "missing", "hingeless"])
@pytest.mark.parametrize("address, said", [
    ("m/b", {"b": {"overrides": {"hinge": {"components": {"Health.max": 7}}}}}),
    ("m/g", {"g": {"components": {"Health.guard": "b/hinge"}}}), ("m/g", {"g": {"parent": "b/hinge"}})])
def test_a_nested_files_orphans_are_not_left_behind(project, edit, nested, address, said):
    project.prefab("box", entities={"lid": {}})
    project.prefab("whole", entities={"hinge": {}})
    project.prefab("hingeless", prefab="whole.prefab.json", overrides={"hinge": {"remove": True}})
    box = {"prefab": f"{nested}.prefab.json", **said.get("b", {})}
    if nested == "hingeless":
        box["overrides"] = {"hinge": {"remove": True}} if "g" in said else {"hinge": {"name": "Kept"}}
    project.prefab("mid", entities={**said, "b": box, "sound": {}})
    project.prefab("top", entities={"mid": {"prefab": "mid.prefab.json"}})
    session = edit(project, project.prefab("level", entities={
        "m": {"prefab": "mid.prefab.json"}, "top": {"prefab": "top.prefab.json"}}))
    for selected, command in (("m", "unpack"), (address, "duplicate"), (address, "copy")):
        session.do("select", [selected])
        session.ask(command)
        assert "settle it first" in session.state["said"] and not session.state["unsaved"]
    # These leave the orphan in a file that they still nest, or have nothing to do with it.
    session.on(["m/sound", "top/mid"], "duplicate")
    session.on("m", "duplicate")
    if nested != "missing":
        session.on("top", "unpack")


@pytest.mark.parametrize("override", [
    {"b/gone": {"name": "Kept"}}, {"b": {"components": {"Health.wreck": "car.fbx#prefab/gone"}}},
    {"b": {"components": {"Mesh": {"asset": "car.fbx#mesh/tire", "materials": {"gone": "red.asset.json"}}}}}])
def test_a_copy_does_not_drop_the_open_files_orphans(project, edit, override):
    project.car()
    project.write("assets/red.asset.json", {"precast": 1, "type": "Material"})
    project.prefab("mid", entities={"b": {"prefab": project.prefab("box")}})
    session = edit(project, project.prefab("level", entities={
        "m": {"prefab": "mid.prefab.json", "overrides": override}}))
    session.do("select", ["m/b"])
    session.refuses("settle it first", "duplicate")


def test_unpacking_keeps_comments_and_order(project, edit):
    project.prefab("box", entities={"lid": {}, "lock": {}})
    project.prefab("shelf", entities={
        "box": {"prefab": "box.prefab.json"}, "key": {"parent": "box", "before": "box/lock"}})
    project.write(FILE, """{"precast": 1, "entities": {"vase": {"parent": "shelf"}, "shelf": { /* Oak. */
        "name": "\\" // A name.", "prefab": "shelf.prefab.json" // Do not move.
    }}}""")
    before = paths(project.dump(LEVEL))
    session = edit(project, LEVEL)
    session.on("shelf", "unpack")
    assert paths(session.saved()) == before
    text = (project.root / FILE).read_text()
    assert [text.count(comment) for comment in ("/* Oak. */", "// Do not move.", "// A name.")] == [1, 1, 1]


def test_a_key_that_the_instance_has_too_is_no_hindrance_to_a_new_prefab(project, edit):
    session = edit(project, project.prefab("level", entities={
        "box": {"prefab": project.prefab("box", entities={"lid": {}})}, "lid": {"parent": "box", "tags": ["own"]},
        "watcher": {"components": {"Health.guard": "lid"}}}))
    before = paths(project.dump(LEVEL))
    session.on("box", "make_prefab", "new.prefab.json")
    built = session.saved()
    assert paths(built) == before and built[built["watcher"]["components"]["Health"]["guard"]]["tags"] == ["own"]


@pytest.mark.parametrize("path", ["Bag", "Bag.items"])
def test_a_keyed_list_is_applied_with_all_its_items(project, edit, path):
    project.prefab("box", entities={"lid": {"components": {"Bag.items": [{"name": "coin"}, {"name": "rope"}]}}})
    session = edit(project, project.prefab("level", entities={"box": {"prefab": "box.prefab.json", "overrides": {
        "lid": {"components": {"Bag.items": {"coin": {"count": 5}, "rope": None, "new": {}}}}}}}))
    before = session.do("game")
    session.do("apply", "box/lid", path)
    assert session.do("game") == before


def test_a_choice_between_values_never_drops_the_other_sides_work_unasked(project, edit):
    session = edit(project, project.prefab("level", entities={"a": {"name": "Old"}}))
    session.set("a", "name", "Mine")
    project.prefab("level", entities={"a": {"name": "Theirs"}, "b": {"components": {"Helth": {}}}})
    session.refuses("Theirs", "refresh", FAILS)
    assert "markers" not in session.state["said"]
    session.refuses("take one side whole", "refresh", KEEPS_MINE)
    assert session.state["conflict"] and "Helth" in session.state["said"]
    session.do("refresh", KEEPS_MINE)
    assert paths(session.saved()) == [[], ["Mine"]]
