"""Applying an override moves it to another file, and changes no value."""
import pytest

from support.project import STANDARD_TYPES, field

STATS = [{"name": "Pair", "kind": "struct", "fields": [field("k", "string"), field("v", "int32")]},
         {"name": "Stats", "fields": [field("m", "list<Pair>", map="k")]}]


@pytest.fixture
def lid(project, edit):
    """Opens a level that overrides the lid of a box, which overrides a core."""
    def open_level(inner, outer):
        project.write("game.types.json", {"types": STANDARD_TYPES + STATS})
        project.prefab("core", components={"Bag.items": [{"name": "gem", "count": 9}], "Stats.m": {"xp": 4}})
        project.prefab("box", entities={"lid": {"prefab": "core.prefab.json", "components": inner}})
        return edit(project, project.prefab("level", entities={
            "b": {"prefab": "box.prefab.json", "overrides": {"lid": {"components": outer}}}}))
    return open_level


@pytest.mark.parametrize("path", ["Stats", "Stats.m"])
@pytest.mark.parametrize("override", [[{"k": "mp", "v": 3}], [], {"a.b": 3, "hp": None}])
def test_a_map_is_applied_as_it_was_meant(lid, path, override):
    session = lid({"Stats.m": {"hp": 1, "mp": 2}}, {"Stats.m": override})
    before = session.do("game")
    session.do("apply", "b/lid", path)
    session.saved()
    assert session.do("game") == before
    assert "Stats" not in (session.project.root / "assets/level.prefab.json").read_text()


def test_one_key_of_a_map_is_applied_without_the_others(lid):
    lid({}, {"Stats.m": {"hp": 1, "mp": 2}}).do("apply", "b/lid", "Stats.m.mp")


def test_one_item_of_a_keyed_list_is_applied_without_the_others(lid):
    session = lid({}, {"Bag.items": {"coin": {"count": 2}, "rope": {"count": 3}}})
    before = session.do("game")
    session.do("apply", "b/lid", "Bag.items.coin")
    session.saved()
    assert session.do("game") == before
    assert [item["name"] for item in session.project.component("box.prefab.json", "lid", "Bag")["items"]] == [
        "gem", "coin"]


@pytest.mark.parametrize("inner, outer, path, words", [
    ({"Bag": None}, {"Bag": {}}, "Bag", "would change"),
    ({"Bag.items": {"gem": None}}, {"Bag.items": {"gem": {}}}, "Bag", "would change"),
    ({}, {"Bag.items": [{"name": "gem", "count": 2}]}, "Bag.items.gem.count", "would change"),
    ({}, {"Bag.items": {"a.b": {"count": 7}}}, "Bag", 'the key "a.b"'),
    ({}, {"Bag.items": {"a.count": {}}}, "Bag.items", 'the key "a.count"'),
    ({}, {"Bag.items": {"": {"count": 7}}}, "Bag", 'the key ""')])
def test_what_would_not_give_the_same_value_is_refused(lid, inner, outer, path, words):
    session = lid(inner, outer)
    before = session.do("game")
    session.refuses(words, "apply", "b/lid", path)
    assert not session.state["unsaved"] and session.do("game") == before


def test_an_instance_does_not_lose_its_name(lid):
    session = lid({}, {})
    session.set("b", "name", "Chest")
    session.refuses("would change", "apply", "b", "name")
    assert session.saved()["b"]["path"] == ["Chest"]
