"""An editing session while others change its files, and when it cannot save or dies."""
import os

import pytest

from support.sessions import FAILS, KEEPS_MINE, TAKES_THEIRS, cube

FILE = "assets/level.prefab.json"


@pytest.fixture
def session(project, edit):
    project.prefab("box", entities={"lid": {"components": {"Health.max": 1}}})
    return edit(project, project.prefab("level", entities={
        "a": {"components": {"Health.max": 11}}, "b": {"components": {"Health.max": 22}},
        "box": {"prefab": "box.prefab.json"}, "c": cube(0, 0, 0)}))


def healths(entities):
    return [entities[address]["components"]["Health"]["max"] for address in ("a", "b")]


def test_a_change_on_the_disk_is_merged_and_the_history_stays(session):
    session.set("a", "Health.max", 12)
    session.project.edit(FILE, "22", "23")
    session.project.edit("assets/box.prefab.json", '"Health.max": 1', '"Health.max": 2')
    session.do("refresh", FAILS)
    assert [session.get(address, "Health.max") for address in ("a", "b", "box/lid")] == [12, 23, 2]
    session.do("undo")
    assert not session.state["unsaved"] and healths(session.saved()) == [11, 23]


def test_a_save_takes_in_a_change_that_it_has_not_heard_of(session):
    session.set("a", "Health.max", 12)
    session.project.edit(FILE, "22", "23")
    assert healths(session.saved()) == [12, 23]


@pytest.mark.parametrize("choice, kept", [(KEEPS_MINE, 12), (TAKES_THEIRS, 13)])
def test_a_conflict_asks_and_settles_only_itself(session, choice, kept):
    session.set("a", "Health.max", 12)
    session.set("c", "name", "Mine")
    session.project.edit(FILE, "11", "13")
    session.project.edit(FILE, "22", "23")
    for command in (("refresh", FAILS), ("save",)):
        session.refuses("ours is 12, and theirs is 13", *command)
        assert session.state["conflict"] and "13" in (session.project.root / FILE).read_text()
    session.do("refresh", choice)
    built = session.saved()
    assert healths(built) == [kept, 23] and built["c"]["path"] == ["Mine"]
    if choice == TAKES_THEIRS:
        session.do("undo")
        assert healths(session.saved()) == [12, 23]


@pytest.mark.parametrize("command", [("save",), ("refresh", FAILS), ("refresh", TAKES_THEIRS)])
def test_orders_that_contradict_each_other_are_reported(project, edit, command):
    session = edit(project, project.prefab("level", entities={key: {} for key in "abc"}))
    session.on("b", "reparent", ".", "a")
    project.prefab("level", entities={key: {} for key in "acb"})
    session.do(*command)
    assert session.state["said"].count("order-disputed") == 1


def test_an_entity_that_is_edited_here_and_deleted_there_is_a_conflict(session):
    session.set("a", "Health.max", 12)
    session.project.prefab("level", entities={"b": {"components": {"Health.max": 22}}})
    assert session.ask("refresh", FAILS)["conflict"]
    session.do("refresh", KEEPS_MINE)
    assert list(session.saved()) == [".", "a", "b"]


def test_a_broken_file_leaves_the_last_good_state(session):
    good = (session.project.root / FILE).read_text()
    session.project.write(FILE, good[:-9])
    session.refuses("level.prefab.json", "refresh", FAILS)
    assert session.state["behind"] and not session.state["conflict"]
    session.set("a", "Health.max", 12)
    session.refuses("cannot be merged", "save")
    assert session.state["conflict"] and (session.project.root / FILE).read_text() == good[:-9]
    assert not session.ask("refresh", TAKES_THEIRS)["ok"] and session.get("a", "Health.max") == 12
    session.refuses("cannot be merged", "save")
    session.project.write(FILE, good.replace("22", "23"))
    assert healths(session.saved()) == [12, 23] and not session.state["behind"]


def test_a_broken_file_never_takes_the_place_of_unsaved_work_in_a_closed_prefab(session):
    session.set("a", "Health.max", 12)
    session.do("open", "box.prefab.json")
    session.project.write(FILE, "{")
    session.refuses("level.prefab.json", "refresh", FAILS)
    session.refuses("cannot be merged", "save")
    session.do("refresh", KEEPS_MINE)
    session.do("open", "level.prefab.json")
    assert healths(session.saved()) == [12, 22]


@pytest.mark.parametrize("broken", ["assets/box.prefab.json", "game.types.json"])
def test_another_broken_file_does_not_keep_work_from_being_saved(session, broken):
    good = (session.project.root / broken).read_text()
    session.project.write(broken, "{")
    session.set("a", "Health.max", 12)
    session.project.edit(FILE, "22", "23")
    session.refuses(os.path.basename(broken), "refresh", FAILS)
    session.on("c", "duplicate")
    session.do("save")
    session.project.write(broken, good)
    session.do("refresh", FAILS)
    assert healths(session.saved()) == [12, 23]


def test_a_failed_save_loses_nothing(session):
    session.set("a", "Health.max", 12)
    session.set("box/lid", "Health.max", 5)
    session.do("apply", "box/lid", "Health.max")
    before = (session.project.root / FILE).read_bytes()
    (session.project.root / "assets/box.prefab.json").chmod(0o444)
    session.refuses("read-only", "save")
    assert session.state["unsaved"] and (session.project.root / FILE).read_bytes() == before
    (session.project.root / "assets/box.prefab.json").chmod(0o644)
    (session.project.root / FILE).unlink()
    session.do("save")
    assert "level.prefab.json: warning: this file was gone" in session.state["said"]
    built = session.saved()
    assert healths(built) == [12, 22] and built["box/lid"]["components"]["Health"]["max"] == 5


@pytest.mark.parametrize("accepts", [True, False])
def test_unsaved_work_is_offered_back_after_a_crash(session, edit, accepts):
    session.set("a", "Health.max", 12)
    session.do("keep")
    other = edit(session.project, "level.prefab.json")
    assert other.do("find_recovery") == []
    session.process.kill()
    session.process.wait()
    session.project.edit(FILE, "22", "23")
    other.do("refresh", FAILS)
    assert other.do("find_recovery") == ["level.prefab.json"]
    other.do("recover", accepts)
    assert healths(other.saved()) == [12 if accepts else 11, 23]
    other.do("keep")
    assert other.do("find_recovery") == [] and not list(session.project.root.glob(".precast/unsaved/*"))


def test_work_that_cannot_be_brought_back_is_kept(session, edit):
    session.set("a", "Bag.label", "mine")
    session.do("keep")
    session.process.kill()
    session.process.wait()
    session.project.edit("game.types.json", '"label"', '"title"')
    other = edit(session.project, "level.prefab.json")
    other.do("find_recovery")
    other.refuses("the unsaved texts stay in", "recover", True)
    assert other.do("find_recovery") == []
    assert "mine" in next(session.project.root.glob(".precast/unsaved/*.json")).read_text()


def test_the_first_file_of_an_empty_project_can_be_made(project, edit):
    session = edit(project)
    session.do("make_file", "levels/first.prefab.json", "")
    session.do("open", "levels/first.prefab.json")
    assert list(project.dump("levels/first.prefab.json")) == ["."]


def test_saving_with_no_edit_writes_nothing(town, edit):
    level = town.root / "assets/levels/town.prefab.json"
    level.write_bytes(level.read_text().replace("\n", " // Odd.\r\n").encode("utf-16"))
    before = level.read_bytes(), level.stat().st_mtime_ns
    edit(town, "levels/town.prefab.json").saved()
    assert (level.read_bytes(), level.stat().st_mtime_ns) == before


def test_read_only_sources_build_and_a_save_checks_out_just_its_file(town, edit):
    town.settings(types=["components.h"], checkout=["chmod", "u+w", "$file"])
    town.build()
    town.forget()
    sources = [path for path in town.root.rglob("*") if path.is_file()]
    for path in sources:
        path.chmod(0o444)
    assert not town.build().diagnostics
    session = edit(town, "levels/town.prefab.json")
    session.set("truck", "Health.max", 7)
    assert session.saved()["truck"]["components"]["Health"]["max"] == 7
    assert [path.name for path in sources if path.stat().st_mode & 0o200] == ["town.prefab.json"]


@pytest.mark.parametrize("order", ["edit mv", "edit mv refresh", "mv edit", "mv refresh edit", "edit mv break refresh"])
def test_work_follows_a_prefab_that_is_moved(session, order):
    project = session.project
    types = (project.root / "game.types.json").read_text()

    def move():
        project.run("mv", "level.prefab.json", "halfway.prefab.json").succeeds()
        project.run("mv", "halfway.prefab.json", "maps/one.prefab.json").succeeds()
        if "break" not in order:
            project.run("mv", "box.prefab.json", "crate.prefab.json").succeeds()

    for step in order.split():
        {"edit": lambda: session.set("a", "Health.max", 12), "break": lambda: project.write("game.types.json", "{"),
         "mv": move, "refresh": lambda: session.ask("refresh", FAILS)}[step]()
    session.do("save")
    project.write("game.types.json", types)
    assert not (project.root / FILE).exists()
    built = project.dump("maps/one.prefab.json")
    assert healths(built) == [12, 22] and "box/lid" in built
    session.do("refresh", FAILS)
    session.do("undo")
    session.set("b", "Health.max", 23)
    session.do("save")
    assert healths(project.dump("maps/one.prefab.json")) == [11, 23] and not (project.root / FILE).exists()


def test_work_does_not_follow_an_earlier_file_of_its_name(project, edit):
    project.run("mv", project.prefab("level"), "old.prefab.json").succeeds()
    session = edit(project, project.prefab("level", entities={"a": {}}))
    session.set("a", "name", "A")
    (project.root / FILE).unlink()
    session.do("save")
    assert list(project.dump("old.prefab.json")) == ["."] and "a" in project.dump("level.prefab.json")


def test_an_edit_warns_at_once_of_what_it_orphans_further_out(session):
    project = session.project
    project.prefab("box", entities={"lid": {}, "hinge": {}})
    project.prefab("world", entities={"spy": {"components": {"Health.guard": "l/box/lid"}}, "l": {
        "prefab": "level.prefab.json", "overrides": {
            "box/lid": {"components": {"Health.max": 9}}, "old": {"name": "x"}}}})
    session.do("refresh", FAILS)
    session.do("open", "box.prefab.json")
    session.on("hinge", "remove")
    assert not session.state["said"]
    session.on("lid", "remove")
    said = session.state["said"]
    assert said.count("warning: this edit orphans") == 2 and '"l/box/lid" in world' in said and "Health.max = 9" in said
    line = project.line_of("assets/world.prefab.json", '"box/lid":')
    assert f"world.prefab.json:{line}:" in said
    session.do("undo")
    assert not session.state["said"]


def test_a_holder_with_too_many_problems_to_list_is_warned_of(session):
    session.project.prefab("world", entities={"box": {"prefab": "box.prefab.json", "overrides": {
        **{f"old{i}": {"name": "x"} for i in range(1000)}, "lid": {"name": "Lid"}}}})
    session.do("refresh", FAILS)
    session.do("open", "box.prefab.json")
    session.on("lid", "remove")
    assert "world.prefab.json has too many problems" in session.state["said"]


def test_a_prefab_that_has_come_to_hold_the_edited_one_is_warned_of(session):
    session.project.prefab("shed")
    session.do("refresh", FAILS)
    session.do("open", "box.prefab.json")
    session.on("lid", "remove")
    session.do("undo")
    session.project.prefab("shed", prefab="box.prefab.json", overrides={"lid": {"active": False}})
    session.do("refresh", FAILS)
    session.on("lid", "remove")
    assert '"lid" in shed' in session.state["said"]


@pytest.mark.parametrize("file, content, place", [
    ("box.prefab.json", '{"precast": 1,\n "components": {"Helth": {}}}', "box.prefab.json, line 2,"),
    ("box.prefab.json", "{\n\n]", "box.prefab.json, line 3,"), ("car.glb", "no scene", "car.glb outside"),
    ("car.glb.manifest.json", '{"precast": 1,\n "oops": 1}', "car.glb.manifest.json, line 2,")])
def test_a_prefab_that_cannot_be_opened_says_where_to_mend_it(project, edit, file, content, place):
    project.prefab("level", entities={
        "box": {"prefab": project.prefab("box")}, "car": {"prefab": project.car("car.glb")}})
    project.write(f"assets/{file}", content)
    edit(project).refuses(f"fix: mend assets/{place}", "open", "level.prefab.json")
