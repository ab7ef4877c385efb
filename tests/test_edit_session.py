"""Editing without a window: values, the tree, nested prefabs, orphans and the history."""
import json
import random

import pytest

from support import program
from support.sessions import CENTIMETRES, cube

LEVEL = "level.prefab.json"
TEXT = """{
  "precast": 1, // The first street.
  "entities": {
    // Parked on purpose.
    "car": {
      "prefab": "car.fbx",
      "components": { "Transform": { "position": [4.50, 0, 0] }, "Health": { "guard": "guard" } },
      "overrides": {
        "carBody/spoiler": { "components": { "Health.max": 20 } } // Fragile.
      }
    },
    "guard": { "parent": "car/carBody", "components": { "Bag.friends": ["car", "house/door"] } },
    "house": { "prefab": "house.prefab.json", "components": { "Transform.rotation": { "euler": [0, 90, 0] } } },
    "other": { "prefab": "villa.prefab.json", "overrides": { "garage/tire": { "remove": true } } },
  }
}
"""


@pytest.fixture
def street(project):
    project.car()
    project.prefab("house", components={"Health": {"guard": "door"}}, entities={
        "door": cube(1, 0, 0, tags=["opens"]), "knob": {"parent": "door", "components": {"Health.max": 3}},
        "garage": {"prefab": "car.fbx", "overrides": {"carBody": {"components": {"Health.guard": "knob"}}}}})
    project.prefab("villa", prefab="house.prefab.json", overrides={"knob": {"components": {"Health": None}}},
                   entities={"pool": cube(0, 0, 3, parent="door")})
    project.write(f"assets/{LEVEL}", TEXT)
    project.build()
    return project


def text_of(project, name=LEVEL):
    return (project.root / "assets" / name).read_bytes().decode()


def what_is_seen(entities):
    """What an edit that only regroups has to keep: each entity but for its address, its place in the tree and order."""
    def named(value):
        if isinstance(value, dict):
            return {key: named(item) for key, item in value.items() if key != "Transform"}
        if isinstance(value, list):
            return [named(item) for item in value]
        return entities[value]["path"][-1] if isinstance(value, str) and value in entities else value

    return sorted(json.dumps([entity["path"][-1:], [round(number, 3) + 0.0 for number in entity["world"]],
                              entity["tags"], entity["active"], named(entity["components"])], sort_keys=True)
                  for entity in entities.values())


def test_saving_changes_only_the_bytes_needed(street, edit):
    session = edit(street, LEVEL)
    session.set("car", "Transform.position.y", 2)
    session.set("car/carBody/spoiler", "Health.max", 25)
    session.set("house/door", "active", False)
    assert session.state["unsaved"] and text_of(street) == TEXT
    session.saved()
    assert not session.state["unsaved"]
    assert text_of(street) == TEXT.replace("[4.50, 0, 0]", "[4.50, 2, 0]").replace(": 20", ": 25").replace(
        "[0, 90, 0] } } },", '[0, 90, 0] } }, "overrides": {\n      "door": { "active": false }\n    } },')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_and_line_ends(street, edit, encoding):
    original = TEXT.replace("\n", "\r\n").encode(encoding)
    street.write(f"assets/{LEVEL}", original)
    session = edit(street, LEVEL)
    session.set("house/door", "Health.max", 7)
    session.on("car", "duplicate")
    session.saved()
    saved = (street.root / "assets" / LEVEL).read_bytes()
    assert saved[:2] == original[:2] and "\n" not in saved.decode(encoding).replace("\r\n", "")
    session.do("undo"), session.do("undo"), session.do("save")
    assert (street.root / "assets" / LEVEL).read_bytes() == original


def test_a_number_travels_as_a_delta_whatever_the_levels_size(project, edit):
    sent = []
    for count in (10, 3000):
        session = edit(project, project.prefab(f"l{count:04}", entities={f"e{i}": cube(i, 0, 0) for i in range(count)}))
        session.set("e7", "Transform.position.y", 2)
        sent.append(session.state["sent"])
        assert session.do("game")["e7"]["Transform"]["position"] == [7, 2, 0]
    assert sent[0] == sent[1] < 300


def test_spawners_and_later_spawns_follow_a_delta(project, edit):
    session = edit(project)
    session.do("open", project.prefab("level", entities={
        "a": {}, "b": {"parent": "a", "components": {"Health": {}, "Transform.position.x": 1}},
        "c": {"components": {"Health": {}}}}))
    session.do("mark", "Health")
    session.do("play")
    session.set("a", "Transform.position.x", 4)
    assert session.state["sent"] < 300
    followed = session.do("game")
    assert [followed[address].get("marker") for address in "abc"] == [None, 5, 0]
    session.do("play")
    assert session.do("game") == followed


def test_a_delta_is_in_the_platforms_space(street, edit):
    street.settings(platforms={"other": {"space": CENTIMETRES}})
    session = edit(street, LEVEL, platform="other")
    session.set("house/door", "Transform.position.y", 2)
    assert session.state["sent"] < 300
    assert session.saved()["house/door"]["components"]["Transform"]["position"][2] == 200


@pytest.mark.parametrize("path, value, words", [
    ("Health.max", -1, "Health.max"), ("Helth.max", 1, "Health"), ("Health.wreck", "gone.fbx", "gone.fbx"),
    ("prefab", LEVEL, "contains itself"), ("parent", "guard", "loop")])
def test_a_wrong_edit_changes_nothing(street, edit, path, value, words):
    session = edit(street, LEVEL)
    session.do("select", ["car"])
    session.refuses(words, "set", path, json.dumps(value))
    assert not session.state["unsaved"] and session.state["steps"] == 0
    session.set("car", "Health.max", 1)
    session.saved()


def test_a_generated_prefab_opens_but_refuses_edits(street, edit):
    session = edit(street, "car.fbx")
    session.do("select", ["carBody"])
    session.refuses("generated from the scene", "set", "Health.max", "1")
    session.refuses("generated from the scene", "remove")
    session.do("make_variant", "car.fbx", "cars/mine.prefab.json")
    session.do("open", "cars/mine.prefab.json")
    session.set("carBody", "Health.max", 1)
    session.do("save")
    assert street.component("cars/mine.prefab.json", "carBody", "Health")["max"] == 1


@pytest.mark.parametrize("name, words", [
    (LEVEL, "already"), ("a.json", ".prefab.json"), ("../a.prefab.json", "folder")])
def test_a_new_file_needs_a_free_name(street, edit, name, words):
    session = edit(street, LEVEL)
    session.do("select", ["car"])
    session.refuses(words, "make_file", name, "")
    session.refuses(words, "make_prefab", name)
    assert text_of(street) == TEXT and session.state["selection"] == ["car"]


def test_marks(street, edit):
    session = edit(street, LEVEL)
    assert session.do("marks", "car", "Health.guard") == "instance own generated overridden sets"
    assert session.do("marks", "car/carBody/spoiler", "Health.team") == "generated overridden "
    assert session.do("marks", "house", "Transform") == "instance own sets"
    assert session.do("marks", "house/garage", "name") == "instance generated "
    assert session.do("marks", "guard", "Bag") == "own sets"


def test_deleting_empties_references_and_undo_restores_them(street, edit):
    session = edit(street, LEVEL)
    session.on(["house", "guard", "car/carBody/spoiler"], "remove")
    built = session.saved()
    assert built["car"]["components"]["Health"]["guard"] is None
    assert not {"house", "guard", "car/carBody/spoiler"} & set(built)
    session.do("undo")
    assert session.state["selection"] == ["house", "guard", "car/carBody/spoiler"]
    session.saved()
    assert text_of(street) == TEXT


def test_a_duplicate_refers_to_its_own_parts_and_keeps_comments(street, edit):
    session = edit(street, LEVEL)
    session.on("car", "duplicate")
    [copy] = session.state["selection"]
    built = session.saved()
    guard = built[copy]["components"]["Health"]["guard"]
    assert guard not in ("guard", None) and built[guard]["path"] == ["car", "carBody", "guard"]
    assert built[guard]["components"]["Bag"]["friends"] == [copy, "house/door"]
    assert built[f"{copy}/carBody/spoiler"]["components"]["Health"]["max"] == 20
    assert text_of(street).count("Parked on purpose") == text_of(street).count("Fragile") == 2


def test_a_part_of_an_instance_is_copied_with_its_values(street, edit):
    session = edit(street, LEVEL)
    copied = session.on(["other/garage", "other/door"], "copy")
    session.do("paste", copied, ".")
    session.do("paste", copied, "house")
    door, garage = session.state["selection"]
    built = session.saved()
    assert f"{garage}/carBody" in built and f"{garage}/tire" not in built
    knob = built[built[f"{garage}/carBody"]["components"]["Health"]["guard"]]
    assert knob["path"] == ["house", "door", "knob"] and not knob["address"].startswith("house/")
    assert built[door]["tags"] == ["opens"] and built[door]["components"] == built["other/door"]["components"]
    for text in ("Dear reader", TEXT):
        session.refuses("no copy", "paste", text, "")


def test_reparenting_keeps_the_place_and_sets_the_order(street, edit):
    session = edit(street, LEVEL)
    before = what_is_seen(street.dump(LEVEL))
    session.on(["guard", "car/tire"], "reparent", "house", "house/garage")
    session.on("other", "reparent", "", "car")
    session.on("house", "reparent", "car/carBody", "")
    built = session.saved()
    assert what_is_seen(built) == before
    order = [address for address in built if built[address]["path"][:-1] in ([], ["car", "carBody", "house"])]
    assert order == [".", "other", "car", "house/door", "guard", "house/garage", "car/tire"]
    session.refuses("below itself", "reparent", "house/door", "")


@pytest.mark.parametrize("instance", ["car", "house", "other"])
def test_unpacking_keeps_all_that_is_seen(street, edit, instance):
    session = edit(street, LEVEL)
    before = street.dump(LEVEL)
    session.on(instance, "unpack")
    built = session.saved()
    assert what_is_seen(built) == what_is_seen(before)
    assert [entity["path"] for entity in built.values()] == [entity["path"] for entity in before.values()]
    assert {"car": '"car.fbx"', "house": '"house": { "prefab"', "other": "villa"}[instance] not in text_of(street)


def test_unpacking_would_not_lose_an_orphan(street, edit):
    street.car(version="v4")
    session = edit(street, LEVEL)
    session.do("select", ["car"])
    session.refuses("settle it first", "unpack")
    session.on("house", "unpack")


@pytest.mark.parametrize("selection", [["car"], ["guard"], ["house", "other"]])
def test_making_a_prefab_keeps_all_that_is_seen(street, edit, selection):
    session = edit(street, LEVEL)
    before = what_is_seen(street.dump(LEVEL))
    session.on(selection, "make_prefab", "new/thing.prefab.json")
    assert session.state["steps"] == 1
    assert [each for each in what_is_seen(session.saved()) if '["thing"]' not in each] == before
    assert '"prefab": "new/thing.prefab.json"' in text_of(street)
    assert not street.build().diagnostics
    session.do("undo"), session.do("save")
    assert text_of(street) == TEXT


def test_swapping_keeps_overrides(street, edit):
    session = edit(street, LEVEL)
    session.set("other", "prefab", "house.prefab.json")
    built = session.saved()
    assert "other/knob" in built and not {"other/pool", "other/garage/tire"} & set(built)


def test_an_override_is_applied_to_its_prefab_or_reverted(street, edit):
    session = edit(street, LEVEL)
    house = text_of(street, "house.prefab.json")
    session.set("house/knob", "Health.team", "TEAM_RED")
    session.set("house/knob", "Health.guard", "house/garage/tire")
    session.set("house/door", "Health.guard", "car")
    session.set("house/door", "Bag", {})
    session.refuses("outside house.prefab.json", "apply", "house/door", "Health.guard")
    session.on("house/door", "set", "Health", None)
    session.do("apply", "house/knob", "Health")
    session.do("apply", "house/door", "Bag")
    session.refuses("generated from the scene", "apply", "car/carBody/spoiler", "Health.max")
    assert "Bag" in session.saved()["other/door"]["components"]
    assert text_of(street) == TEXT
    assert street.component("house.prefab.json", "knob", "Health") == {
        "max": 3, "team": "TEAM_RED", "guard": "garage/tire", "wreck": None}
    session.do("undo"), session.do("undo"), session.saved()
    assert text_of(street, "house.prefab.json") == house


def test_an_edit_inside_a_nested_prefab_shows_outside_and_undo_goes_back_there(street, edit):
    session = edit(street, LEVEL)
    session.do("open", "house.prefab.json")
    session.set("door", "Transform.position.x", 5)
    session.do("open", LEVEL)
    assert session.get("other/door", "Transform.position") == [5, 0, 0]
    session.do("undo")
    assert session.state["selection"] == ["door"] and not session.state["unsaved"]


def test_a_data_asset_is_edited(street, edit):
    session = edit(street, LEVEL)
    session.do("make_variant", "car.fbx#material/paint", "red.asset.json")
    session.do("open", "red.asset.json")
    session.do("set_data", "roughness", "0.25")
    session.do("set_data", "base_color", "[1, 0, 0, 1]")
    session.refuses("roughness", "set_data", "roughness", "2")
    session.do("set_data", "base_color", None)
    session.do("save")
    assert json.loads(text_of(street, "red.asset.json")) == {
        "precast": 1, "type": "Material", "base": "car.fbx#material/paint", "values": {"roughness": 0.25}}
    session.do("open", "car.fbx#material/paint")
    session.refuses('"base"', "set_data", "roughness", "0.25")


def test_an_orphan_leads_to_its_instance_and_is_relinked_or_dropped(town, edit):
    level = "levels/town.prefab.json"
    for version in ("v1", "v3", "v4"):
        town.write("assets/cars/car_basic.fbx", (program.CARS / version / "car_basic.fbx").read_bytes())
        result = town.run("build")
    orphan = result.error("override-orphaned")
    record = text_of(town, "cars/car_basic.fbx.ids")
    session = edit(town, level)
    assert session.do("entity_at", orphan["file"], orphan["line"]) == "red_car"
    session.refuses("no node of cars/car_basic.fbx", "settle_with", 0, "truck")
    session.do("settle_with", 0, next(address for address in session.do("game") if address.endswith("antenna")))
    assert session.do("orphans") == []
    assert session.saved()["red_car/carBody/spoiler"]["path"] == ["red_car", "body_final", "antenna"]
    session.do("undo")
    assert text_of(town, "cars/car_basic.fbx.ids") == record
    session.do("drop", 0)
    assert "red_car/carBody/spoiler" not in session.saved()


def test_an_orphan_is_relinked_by_its_candidate(project, edit):
    project.write("assets/s.obj", "o wing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    project.build(project.prefab("level", prefab="s.obj", overrides={"wing": {"components": {"Health.max": 2}}}))
    project.write("assets/s.obj", "o wings\nv 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 9\nf 1 2 3\nf 2 3 4\n")
    session = edit(project, LEVEL)
    assert session.do("orphans") == [["wings"]]
    session.do("settle", 0, 0)
    assert session.saved()["wing"]["path"] == ["wings"]


def test_a_child_of_a_lost_node_stays_with_its_instance_when_that_is_dropped(project, edit):
    project.write("assets/s.obj", "o wing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    project.build(project.prefab("level", entities={"s": {"prefab": "s.obj"}, "cat": {"parent": "s/wing"}}))
    project.write("assets/s.obj", "o hull\nv 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 9\nf 1 2 3\nf 2 3 4\n")
    session = edit(project, LEVEL)
    session.do("drop", 0)
    assert session.saved()["cat"]["path"] == ["s", "cat"]


def test_a_misspelt_address_is_settled_in_the_file(street, edit):
    street.edit(f"assets/{LEVEL}", '"house/door"', '"house/dor"')
    session = edit(street, LEVEL)
    assert session.do("orphans") == [["house/door"]]
    session.do("settle", 0, 0)
    session.saved()
    assert text_of(street) == TEXT


def random_edit(session, chance, number):
    addresses = list(session.do("game"))

    def some():
        return chance.choice(addresses)

    session.do("select", chance.sample(addresses, min(len(addresses), chance.choice([1, 1, 1, 3]))))
    path, value = chance.choice([
        ("Transform.position.y", chance.randrange(9)), ("Transform.rotation", {"euler": [0, chance.randrange(90), 0]}),
        ("Health.max", chance.randrange(9)), ("Health.guard", some()), ("Health", None), ("name", "N\"\\"),
        ("Bag.items.key.count", 2), ("Bag.label", "abc"), ("active", False), ("tags", ["a"])])
    return session.ask(*chance.choice([
        *[("set", path, json.dumps(value))] * 6, ("set", path, None), ("apply", session.state["selection"][0], path),
        ("add", "New", chance.choice(["", "house.prefab.json"]), some()), ("remove",), ("duplicate",), ("unpack",),
        ("reparent", some(), ""), ("reparent", "", "house"), ("make_prefab", f"p{number}.prefab.json"), ("undo",)]))


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_all_undone_give_the_same_bytes(street, edit, seed):
    street.settings(orphans="warn")
    names = [LEVEL, "house.prefab.json", "villa.prefab.json"]
    original = [text_of(street, name) for name in names]
    session = edit(street, LEVEL)
    chance = random.Random(seed)
    assert sum(random_edit(session, chance, number)["ok"] for number in range(50)) > 20
    session.saved()
    edited = [text_of(street, name) for name in names]
    steps = session.state["steps"]
    for command, texts in (("undo", original), ("redo", edited)):
        for _ in range(steps):
            session.do(command)
        session.saved()
        assert [text_of(street, name) for name in names] == texts
