"""Each write of each command fails, or is killed, in turn. Sources stay whole, and the next run recovers."""
import json
import shutil
import signal
import subprocess

import pytest

from support import program
from support.exports import box, glb, node, prop
from support.faults import JOURNAL, Trial, at_every_write, compile_shim, files_below
from support.live import Speaker
from support.live_game import compile_play
from support.sessions import Session
from support.watcher import Watcher

LEVEL = "level.prefab.json"
RENAMED = glb(prop("gate", 0), node("lamp", (5, 0, 0), mesh=box(3)))
REWORKED = glb(prop("door", 0), node("sign", (0, 40, 0), mesh=box(9, 2)))
# A cycle of the watcher or the builder follows the save, at a time of its own. The build's test covers those writes.
OF_BUILDS = "*/host/*"


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    return compile_shim(tmp_path_factory.mktemp("shim"))


@pytest.fixture
def house(project):
    project.write("assets/house.glb", glb(prop("door", 0), node("lamp", (5, 0, 0), mesh=box(3))))
    for stem in ("yard", "level"):
        project.prefab(stem, entities={"hero": {"components": {"Health.max": 10}}, "house": {
            "prefab": "house.glb", "overrides": {"door": {"name": "Door"}, "lamp": {"components": {"Health.max": 3}}}}})
    project.build()
    return project


def assert_logged_and_synced(clean, before):
    """So no write has gone past the shim, and each source was on the disk before it took the old one's place."""
    after = files_below(clean.root)
    changed = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    named = {name for call in clean.calls for name in call[1:]}
    assert changed and not [path for path in changed if f"{clean.root}/{path}" not in named and "/host/" not in path]
    for index, (call, path, source) in enumerate(clean.calls):
        if call == "rename" and source.endswith(".tmp") and path.removeprefix(f"{clean.root}/") in clean.sources():
            assert clean.calls[index - 1][:2] == ["sync", source]


def assert_whole(trial, old, new):
    """A file that moves is in one of its places."""
    now = trial.sources()
    assert len(now) >= min(len(old), len(new))
    for path, content in now.items():
        assert content in (old.get(path), new.get(path)) or (path not in old and content in old.values()), path


def recover(trial, old, new):
    """Returns whether the change is made. One that was left half done is finished by any command, which says so."""
    assert_whole(trial, old, new)
    was_left = (trial.root / JOURNAL).exists()
    if was_left:
        assert "finished a change" in trial.run("assets").succeeds().diagnostics[0]["message"]
        assert not (trial.root / JOURNAL).exists()
    assert trial.sources() in ((new,) if was_left else (old, new))
    return trial.sources() == new


def assert_truthful(is_done, says_done, said):
    assert is_done == (says_done or "the next command finishes" in said), said


def export_again(content):
    return lambda project: project.write("assets/house.glb", content)


def new_export(project):
    project.write("new.glb", RENAMED)
    project.write("assets/house.glb", glb(prop("door", 0), node("lamp", (5, 0, 0), mesh=box(3)), prop("bell", 90)))


def other_format(project):
    project.car("car.fbx")
    project.car("car.glb")
    project.prefab("garage", prefab="car.fbx")
    project.build()


def two_branches(project):
    for name, values in {"base": (1, 1), "ours": (2, 1), "theirs": (1, 2)}.items():
        project.write(f"{name}.prefab.json", {"precast": 1, "name": str(values[0]), "layer": str(values[1])})


def former_pack(project):
    project.write("game.pack", "the former pack")
    project.build("--strict")


COMMANDS = {
    "mv": (lambda project: None, "mv house.glb deep/home.glb"),
    "mv-to-another-format": (other_format, "mv car.fbx car.glb"),
    "relink": (export_again(REWORKED), "relink house.glb lamp sign"),
    "relink-drop": (export_again(REWORKED), "relink house.glb lamp --drop"),
    "migrate": (export_again(RENAMED), "migrate"),
    "replace": (new_export, "replace house.glb new.glb"),
    "merge": (two_branches, "merge base.prefab.json ours.prefab.json theirs.prefab.json"),
    "pack": (former_pack, "pack -o game.pack"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_changes_all_or_nothing(house, shim, name):
    prepare, command = COMMANDS[name][0], COMMANDS[name][1].split()
    prepare(house)
    clean = Trial(house, shim, spared=OF_BUILDS)
    old = clean.sources()
    clean.run_with_fault(*command).succeeds()
    new = clean.sources()
    assert_logged_and_synced(clean, files_below(house.root))

    def check(trial):
        result = trial.run_with_fault(*command)
        is_done = recover(trial, old, new)
        if result is not None:
            assert_truthful(is_done, result.status == 0, json.dumps(result.errors))
        if not is_done:
            trial.run(*command).succeeds()
        assert trial.sources() == new
        failed = {"kill": [], "dead": trial.calls[trial.at - 1:]}.get(trial.kind, [trial.calls[trial.at - 1]])
        assert not trial.scraps() or "remove" in [call[0] for call in failed]

    at_every_write(clean, check, house, shim)


@pytest.mark.parametrize("is_first", [True, False], ids=["first", "after-an-export"])
def test_a_build_leaves_nothing_stale(project, shim, is_first):
    project.write("assets/house.glb", glb(node("door", (1, 0, 0), node("knob"))))
    project.prefab("level", prefab="house.glb", overrides={"door": {"components": {"Health.max": 3}}})
    if not is_first:
        project.prefab("doomed")
        project.build()
        (project.root / "assets/doomed.prefab.json").unlink()
        project.write("assets/house.glb", glb(node("gate", (1, 0, 0), node("knob"))))
    clean = Trial(project, shim)
    old, old_cooked = clean.sources(), clean.cooked()
    clean.run_with_fault("build", "-j1").succeeds()
    new, new_cooked = clean.sources(), clean.cooked()
    assert_logged_and_synced(clean, files_below(project.root))

    def check(trial):
        result = trial.run_with_fault("build", "-j1")
        assert_whole(trial, old, new)
        assert all(content in (old_cooked.get(name), new_cooked.get(name))
                   for name, content in trial.cooked().items() if name.endswith(".pc"))
        if result is not None and result.status == 0:
            assert trial.cooked() == new_cooked
            assert trial.sources() == new or "identity-not-saved" in [each["code"] for each in result.warnings]
        assert not trial.build().warnings
        assert (trial.sources(), trial.cooked(), trial.scraps()) == (new, new_cooked, [])

    at_every_write(clean, check, project, shim, kinds=("kill", "once", "full"))


def save_in_session(trial, retries=False):
    """Returns the answer to the save, or None if it was killed."""
    session = Session(trial, env=trial.faults)
    try:
        for prefab in (LEVEL, "yard.prefab.json"):
            session.do("open", prefab)
            session.set("hero", "Health.max", 11)
        trial.arm()
        answer = session.ask("save")
        trial.disarm()
        assert answer["unsaved"] != answer["ok"]
        if retries:
            session.do("save")
        return answer["ok"], answer["said"]
    except json.JSONDecodeError:
        trial.disarm()
        return None
    finally:
        session.close()


def save_through_the_link(trial):
    with Watcher(trial, env=trial.faults) as watcher, Speaker(trial) as game:
        for prefab in (LEVEL, "yard.prefab.json"):
            game.send("set", prefab, [{"entity": "hero", "path": "Health.max", "json": "11"}])
            game.until("done")
        trial.arm()
        game.send("save")
        if trial.kind == "kill":
            assert watcher.wait() == -signal.SIGKILL
            return trial.disarm()
        while (message := game.receive())[0] not in ("done", "refused"):
            pass
        trial.disarm()
        return message[0] == "done", message[2].decode()


def saver_in_game(project):
    game = compile_play(project, """
        GET("hero", Health)->max = 11;
        CHECK(puts("ready") && !fflush(stdout) && getchar() == EOF);
        unsigned errors = SAVE().error_count;
        printf("%u %s", errors, said);
    """)
    project.build()

    def save(trial):
        with subprocess.Popen([game], cwd=trial.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
                              env=program.environment(**trial.environment(**trial.faults))) as process:
            assert process.stdout.readline() == "ready\n"
            trial.arm()
            said = process.communicate()[0]
        trial.disarm()
        assert process.returncode == (-signal.SIGKILL if trial.kind == "kill" else 0), said
        return (said.startswith("0"), said) if said else None

    return save


@pytest.mark.parametrize("saver", [lambda project: save_in_session, lambda project: save_through_the_link,
                                   saver_in_game], ids=["session", "live-link", "builder"])
def test_a_save_changes_all_or_nothing(house, shim, saver):
    save = saver(house)
    clean = Trial(house, shim, spared=OF_BUILDS)
    old = clean.sources()
    assert save(clean)[0]
    new = clean.sources()
    assert_logged_and_synced(clean, files_below(house.root))

    def check(trial):
        answer = save(trial)
        assert (answer is None) == (trial.kind == "kill")
        is_done = recover(trial, old, new)
        if answer:
            assert_truthful(is_done, *answer)

    at_every_write(clean, check, house, shim, kinds=("kill", "once", "full"))


def test_a_session_that_could_not_save_can_later(house, shim):
    clean = Trial(house, shim, spared=OF_BUILDS)
    save_in_session(clean)

    def check(trial):
        save_in_session(trial, retries=True)
        assert trial.sources() == clean.sources() and not (trial.root / JOURNAL).exists()

    at_every_write(clean, check, house, shim, kinds=("dead",))


def test_a_journal_leads_outside_only_where_there_are_settings(bare, shim):
    bare.settings(assets=["../art"])
    bare.write("../art/a.prefab.json", {"precast": 1})
    bare.write("../art/b.prefab.json", {"precast": 1, "prefab": "a.prefab.json"})
    art = bare.root.with_name("art")

    def kill_move(at):
        trial = Trial(bare, shim, "kill" * bool(at), at)
        shutil.copytree(art, trial.folder / "art")
        trial.run_with_fault("mv", "a.prefab.json", "c.prefab.json")
        return trial

    trial = kill_move(next(at for at, call in enumerate(kill_move(0).calls, 1) if call[1].endswith("/c.prefab.json")))
    (trial.root / "precast.json").unlink()
    trial.run("check").error("edit-refused", "outside the project")
    assert files_below(trial.folder / "art") == files_below(art)
    trial.settings(assets=["../art"])
    trial.build("--strict")
    assert (trial.folder / "art/c.prefab.json").exists()


@pytest.mark.parametrize("command", [("save",), ("make_file", "new.prefab.json", "")], ids=["save", "new-file"])
def test_a_session_finishes_a_killed_move_before_it_writes(house, shim, edit, command):
    house.prefab("other", entities={"a": {}})
    clean = Trial(house, shim)
    clean.run_with_fault("mv", "house.glb", "home.glb")
    moved = next(at for at, call in enumerate(clean.calls, 1) if call[1].endswith("/home.glb"))
    trial = Trial(house, shim, "kill", moved + 1)
    session = edit(trial, "other.prefab.json")
    session.set("a", "name", "A")
    trial.run_with_fault("mv", "house.glb", "home.glb")
    session.do(*command)
    assert "finished a change" in session.state["said"]
    assert trial.dump(LEVEL).keys() == clean.dump(LEVEL).keys()


def test_a_killed_move_is_not_finished_onto_a_file_that_came_since(house, shim):
    clean = Trial(house, shim)
    clean.run_with_fault("mv", "house.glb", "home.glb")
    trial = Trial(house, shim, "kill", next(at for at, call in enumerate(clean.calls, 1) if "/home.glb" in call[1]))
    trial.run_with_fault("mv", "house.glb", "home.glb")
    stranger = trial.root / "assets" / trial.car("home.glb")
    before = trial.sources()
    trial.run("check").error("edit-refused", "another file has taken this name")
    assert trial.sources() == before
    stranger.unlink()
    assert trial.dump(LEVEL).keys() == clean.dump(LEVEL).keys()
