"""Games and the editor on the live link of a real watcher."""
import contextlib
import json
import os
import random
import shutil
import signal
import socket
import struct
import subprocess
import time

import pytest

from support import program
from support.live import Editor, Game, Speaker, secret
from support.project import Project, assert_like_a_clean_build
from support.watcher import Watcher, eventually

LEVEL = "level.prefab.json"
FILE = f"assets/{LEVEL}"
TEXT = """{"precast": 1,
"entities": {
"hero": {"components": {"Health": {"max": 10, "team": "TEAM_RED"}}},
"pet": {"prefab": "pet.prefab.json"},
"cat": {"prefab": "pet.prefab.json", "components": {"Bag": {"items": [{"name": "fish", "count": -2}]}}}}}
"""
DELTA = 10


@pytest.fixture
def level(project):
    project.write(FILE, TEXT)
    project.prefab("pet", components={"Health": {"max": 3}}, entities={"tail": {"components": {"Health.max": 1}}})
    return project


@pytest.fixture
def enter():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


def hero(health):
    return {"hero": json.dumps({"components": {"Health": {"max": health, "team": "TEAM_RED"}}})}


def holder(project):
    """It holds the level, whose stage is open once a draft's change has come back."""
    speaker = Speaker(project)
    speaker.send("have", f"0 {LEVEL}")
    speaker.until("asset")
    for verb, body in (("pieces", hero(1)), ("drop", b"")):
        speaker.send(verb, LEVEL, body)
        speaker.until("asset")
    return speaker


def finish_cycle(project, game):
    project.run("build")
    with Speaker(project) as speaker:
        speaker.catch_up()
    return game.settle()


def slow_rule(project, gate, **settings):
    """Cooking slow.txt waits for as long as the gate is there, and says when it has begun."""
    project.write("assets/slow.txt", "first")
    script = f"touch {gate}.reached; while [ -e {gate} ]; do sleep 0.02; done; cp $0 $1"
    project.write("wait.sh", script.replace("$1", '"$2"').replace("$0", '"$1"'))
    project.settings(rules=[{"match": "slow.txt", "run": ["sh", "wait.sh", "$in", "$out"]}], **settings)


@contextlib.contextmanager
def long_cycle(project, gate):
    reached = gate.with_suffix(".reached")
    reached.unlink()
    gate.touch()
    try:
        project.write("assets/slow.txt", "second")
        eventually(reached.exists)
        yield
    finally:
        gate.unlink()


@pytest.mark.parametrize("limit", [{}, {"PRECAST_WATCH_LIMIT": "0"}])
def test_a_saved_field_reaches_the_game_and_nothing_else_changes(level, enter, limit):
    other = level.prefab("other")
    enter(Watcher(level, env=limit))
    game = enter(Game(level))
    game.do("acquire", other)
    game.do("poke", "hero", "Transform", 7)
    game.do("poke", "pet", "Health", 0.5)
    enter(holder(level))
    game.sees("hero", "Health.max", 10)
    finish_cycle(level, game)
    game.events.clear()
    level.edit(FILE, "10", "20")
    game.sees("hero", "Health.max", 20)
    finish_cycle(level, game)
    assert game.value("hero", "Transform.position") == [7, 0, 0] and game.value("pet", "Health.max") == 0.5
    assert game.events == [LEVEL] and game.state["can_sleep"]
    level.edit("assets/pet.prefab.json", '"Health.max": 1', '"Health.max": 2')
    game.sees("cat/tail", "Health.max", 2)
    level.edit(FILE, '"pet":', '"new": {"components": {"Health.max": 4}}, "pet":')
    game.sees("new", "Health.max", 4)
    assert game.value("hero", "Transform.position") == [7, 0, 0]


@pytest.mark.parametrize("is_cycle_running", [False, True])
@pytest.mark.parametrize("broken", ["oops", "-5", '10, "guard": "nobody"'])
def test_a_broken_save_keeps_the_last_good_version(level, enter, tmp_path, broken, is_cycle_running):
    slow_rule(level, tmp_path / "gate")
    enter(Watcher(level))
    game = enter(Game(level))
    enter(holder(level))
    with long_cycle(level, tmp_path / "gate") if is_cycle_running else contextlib.nullcontext():
        level.edit(FILE, "10", "15")
        game.sees("hero", "Health.max", 15)
        level.write(FILE, TEXT.replace("10", broken))
    state = game.until(lambda state: "level.prefab.json:3:" in state["report"])
    assert state["errors"] and game.value("hero", "Health.max") == 15
    level.write(FILE, TEXT.replace("10", "30"))
    game.sees("hero", "Health.max", 30)
    assert game.until(lambda state: not state["errors"])["report"] == ""
    assert set(game.events) == {LEVEL}


def assert_same(editor, game):
    def brief(entities):
        return {address: (sorted(each), struct.pack("3f", *each["Transform"]["position"]),
                          each.get("Health", {}).get("max"))
                for address, each in entities.items()}

    expected = brief(editor.do("entities")["entities"])
    game.until(lambda state: editor.do("frame") and brief(state["entities"]) == expected)


def test_games_have_what_the_editor_has(level, enter):
    level.car()
    level.settings(roots=[LEVEL])
    enter(Watcher(level))
    editor, game = enter(Editor(level)), enter(Game(level))
    for x in range(1, 30):
        editor.drag("pet/tail", x)
    game.sees("pet/tail", "Transform.position", [29, 0, 0])
    editor.do("release")
    editor.do("add", "car", "car.fbx")
    editor.do("release")
    assert_same(editor, game)
    assert any(address.endswith("/tire") for address in game.state["entities"])
    late = enter(Game(level, is_remote=True))
    assert_same(editor, late)
    editor.do("undo")
    assert_same(editor, game)
    assert (level.root / FILE).read_text() == TEXT
    editor.do("undo")
    game.sees("pet/tail", "Transform.position", [0, 0, 0])
    editor.drag("hero", 4)
    editor.do("save")
    assert_same(editor, late)
    editor.drag("hero", 5)
    game.sees("hero", "Transform.position", [5, 0, 0])
    editor.process.kill()
    game.sees("hero", "Transform.position", [4, 0, 0])
    assert set(game.events + late.events) == {LEVEL}


def test_a_data_asset_follows_its_base_and_its_draft(level, enter):
    level.data("base", type="Weapon", values={"damage": 1})
    sword = level.data("sword", type="Weapon", base="base.asset.json")
    enter(Watcher(level))
    game, editor = enter(Game(level)), enter(Editor(level, "base.asset.json"))
    game.do("acquire", sword)
    for change, damage in ((lambda: level.edit("assets/base.asset.json", '"damage": 1', '"damage": 2'), 2),
                           (lambda: editor.do("data", "damage", "-3"), -3), (editor.close, 2)):
        change()
        eventually(lambda: game.do("data", sword, "Weapon")["data"]["damage"] == damage)


def test_drags_and_saves_flow_during_a_long_cycle_which_undoes_neither(level, enter, tmp_path):
    slow_rule(level, tmp_path / "gate")
    enter(Watcher(level))
    game, speaker = enter(Game(level)), enter(holder(level))
    with long_cycle(level, tmp_path / "gate"):
        level.edit("assets/pet.prefab.json", '"max": 3', '"max": 4')
        game.sees("pet", "Health.max", 4)
        assert game.until(lambda state: state["busy"])
        speaker.send("pieces", LEVEL, hero(11))
        game.sees("hero", "Health.max", 11)
        assert [struct.unpack_from("<I", body, 12)[0] for _, _, body in speaker.catch_up()] == [DELTA, DELTA]
        game.events.clear()
    finish_cycle(level, game)
    assert (game.value("hero", "Health.max"), game.value("pet", "Health.max"), game.events) == (11, 4, [])
    speaker.send("pieces", LEVEL, hero(12))
    game.sees("hero", "Health.max", 12)
    speaker.close()
    game.sees("hero", "Health.max", 10)
    assert game.value("pet", "Health.max") == 4


@pytest.mark.parametrize("verb, body", [("pieces", hero(3)), ("drop", b"")])
def test_a_draft_of_another_file_lets_no_broken_save_through(level, enter, tmp_path, verb, body):
    other = level.prefab("other", entities={"hero": {}})
    slow_rule(level, tmp_path / "gate")
    enter(Watcher(level))
    game, speaker = enter(Game(level)), enter(holder(level))
    speaker.send("pieces", other, hero(2))
    with long_cycle(level, tmp_path / "gate"):
        level.edit(FILE, "10", "15")
        game.sees("hero", "Health.max", 15)
        level.write(FILE, TEXT.replace("10", '10, "guard": "nobody"'))
        speaker.catch_up()
        speaker.send(verb, other, body)
        assert not any(speaker.catch_up() for _ in range(5))
    game.until(lambda state: "level.prefab.json:3:" in state["report"])
    assert game.value("hero", "Health.max") == 15


@pytest.mark.parametrize("settings", [{}, {"roots": [LEVEL, "slow.txt"]}])
def test_a_draft_with_a_new_entity_goes_during_a_long_cycle(level, enter, tmp_path, settings):
    unneeded = level.prefab("unneeded")
    slow_rule(level, tmp_path / "gate", **settings)
    enter(Watcher(level))
    game, speaker = enter(Game(level)), enter(holder(level))
    with long_cycle(level, tmp_path / "gate"):
        speaker.send("want", unneeded)
        speaker.send("draft", LEVEL, TEXT.replace('"pet":', '"mine": {}, "pet":'))
        game.until(lambda state: "mine" in state["entities"])
        speaker.send("drop", LEVEL)
        game.until(lambda state: "mine" not in state["entities"])


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_draft_waits_for_the_cycle_that_keeps_what_its_editor_has_cooked(level, enter, tmp_path, is_nested):
    """One that began before the editor's wants came takes that away, since the roots do not reach it."""
    wreck = level.prefab("wreck")
    slow_rule(level, tmp_path / "gate", roots=[LEVEL, "slow.txt"])
    level.build(wreck)
    cooked = level.cooked_file(wreck).read_bytes()
    enter(Watcher(level))
    speaker, editor = enter(holder(level)), enter(Speaker(level))
    speaker.send("pieces", LEVEL, hero(11))
    speaker.until("asset")
    with long_cycle(level, tmp_path / "gate"):
        level.cooked_file(wreck).write_bytes(cooked)
        speaker.catch_up()
        editor.send("want", wreck)
        if is_nested:
            editor.send("draft", "pet.prefab.json", {"precast": 1, "components": {"Health.wreck": wreck}})
        else:
            editor.send("draft", LEVEL, TEXT.replace("10", f'11, "wreck": "{wreck}"'))
        editor.catch_up()
        assert not any(speaker.catch_up() for _ in range(5))
    speaker.until("asset")
    assert level.cooked_file(wreck).exists()


def test_the_newest_draft_is_shown_and_the_other_comes_back(level, enter):
    enter(Watcher(level))
    game, first, second = enter(Game(level)), enter(Speaker(level)), enter(Speaker(level))
    first.send("draft", LEVEL, TEXT.replace('"pet":', '"mine": {}, "pet":').replace("10", "11"))
    game.sees("hero", "Health.max", 11)
    second.send("pieces", LEVEL, hero(12))
    game.sees("hero", "Health.max", 12)
    assert "mine" not in game.state["entities"]
    second.send("drop", LEVEL)
    game.sees("hero", "Health.max", 11)
    assert "mine" in game.state["entities"]
    first.send("pieces", LEVEL, hero(-1))
    assert b"level.prefab.json:3:" in first.until("refused")[2]
    assert game.do("frame") and game.value("hero", "Health.max") == 11


def test_a_game_shows_and_saves_its_changes(level, enter):
    enter(Watcher(level))
    game, other = enter(Game(level)), enter(Game(level))
    game.do("set", LEVEL, "hero", "Health.max", "25")
    game.do("set", LEVEL, "pet/tail", "Health.max", "6")
    other.sees("pet/tail", "Health.max", 6)
    assert other.value("hero", "Health.max") == 25 and (level.root / FILE).read_text() == TEXT
    for address, value, words in (("hero", "-1", "-1"), ("nobody", "1", "no entity"), ("hero", '1}, "x": {"', "error")):
        game.do("set", LEVEL, address, "Health.max", value)
        assert words in game.settle()["trouble"]
    level.edit(FILE, "-2", "-7")
    other.sees("cat", "Bag.items", [{"name": "fish", "count": -7}])
    game.do("save")
    game.settle()
    game.close()
    text = (level.root / FILE).read_text()
    assert '{"max": 25, "team": "TEAM_RED"}' in text and "-7" in text
    assert level.component(LEVEL, "pet/tail", "Health")["max"] == 6
    finish_cycle(level, other)
    assert other.value("hero", "Health.max") == 25


@pytest.mark.parametrize("mistake, value", [("oops", "10"), ("-5", "10"), ("-5", "11")])
def test_a_games_save_never_overwrites_a_file_that_has_errors(level, enter, mistake, value):
    enter(Watcher(level))
    game = enter(Game(level))
    game.do("set", LEVEL, "hero", "Health.max", "25")
    game.settle()
    work = TEXT.replace("10", value).replace('"pet":', '"new": {"components": {"Health.max": %s}},\n"pet":')
    level.write(FILE, work % mistake)
    for _ in range(2):
        game.until(lambda state: state["errors"] and not state["busy"])
        game.do("save")
        assert "level.prefab.json" in game.settle()["trouble"]
        assert (level.root / FILE).read_text() == work % mistake
        level.prefab("other")
    level.write(FILE, work % 5)
    game.do("save")
    assert game.settle()["trouble"] == ""
    assert (level.root / FILE).read_text() == (work % 5).replace(f'"max": {value}', '"max": 25')


def test_a_games_save_merges_at_once_and_keeps_the_encoding_and_the_editors_draft(level, enter, tmp_path):
    def encoded(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    slow_rule(level, tmp_path / "gate")
    level.write(FILE, encoded(TEXT))
    enter(Watcher(level))
    game, editor = enter(Game(level)), enter(Editor(level))
    editor.drag("pet", 2)
    editor.do("release")
    game.sees("pet", "Transform.position", [2, 0, 0])
    with long_cycle(level, tmp_path / "gate"):
        game.do("set", LEVEL, "hero", "Health.max", "25")
        game.sees("hero", "Health.max", 25)
        level.write(FILE, encoded(TEXT.replace("10", "11").replace("-2", "-7")))
        game.do("save")
        eventually(lambda: (level.root / FILE).read_bytes() == encoded(TEXT.replace("10", "25").replace("-2", "-7")))
    editor.until(lambda _: editor.do("entities")["entities"]["hero"]["Health"]["max"] == 25)
    assert_same(editor, game)
    assert game.value("pet", "Transform.position") == [2, 0, 0]


def test_a_game_that_saves_and_ends_at_once_loses_nothing(level, enter):
    watcher = enter(Watcher(level))
    with Speaker(level) as speaker:
        watcher.process.send_signal(signal.SIGSTOP)
        for value in range(600):
            speaker.send("set", LEVEL, [{"entity": "hero", "path": "Health.max", "json": str(value)}])
        speaker.send("save")
    watcher.process.send_signal(signal.SIGCONT)
    eventually(lambda: "599" in (level.root / FILE).read_text())
    with Game(level) as game:
        game.do("set", LEVEL, "hero", "Health.max", "25")
        game.do("save")
    assert "25" in (level.root / FILE).read_text()


def test_a_version_that_needs_a_broken_asset_arrives_when_that_is_mended(level, enter):
    level.prefab("wreck", components={"Health.max": -1})
    enter(Watcher(level))
    game = enter(Game(level))
    level.edit(FILE, '"pet":', '"new": {"components": {"Health": {"max": 4, "wreck": "wreck.prefab.json"}}}, "pet":')
    finish_cycle(level, game)
    assert "new" not in game.state["entities"]
    level.prefab("wreck")
    game.sees("new", "Health.max", 4)


def test_clients_come_back_to_a_new_watcher(level, enter):
    first = enter(Watcher(level))
    address, token = secret(level, "address"), secret(level, "token")
    near, far = enter(Game(level)), enter(Game(level, is_remote=True))
    far.do("set", LEVEL, "hero", "Health.max", "25")
    far.settle()
    first.stop(signal.SIGKILL)
    assert "precast watch" in near.until(lambda state: not state["connected"])["trouble"]
    assert not near.ask("set", LEVEL, "hero", "Health.max", "1")["ok"] and not near.state["can_sleep"]
    level.edit(FILE, "10", "40")
    enter(Watcher(level, "--listen", address))
    for game in (near, far):
        game.sees("hero", "Health.max", 40)
    assert secret(level, "token") == token
    assert "unsaved" in far.state["trouble"] and not far.ask("save")["ok"] and not near.state["trouble"]


@pytest.mark.parametrize("is_port_taken", [False, True])
def test_the_address_that_a_killed_watcher_leaves_misleads_no_game(level, town, enter, is_port_taken):
    watcher, game = enter(Watcher(level)), enter(Game(level))
    watcher.stop(signal.SIGKILL)
    game.until(lambda state: not state["connected"])
    if is_port_taken:
        enter(Watcher(town, "--listen", secret(level, "address")))
    assert not game.until(lambda state: "precast watch is not running" in state["trouble"])["connected"]


def test_a_stranger_on_a_killed_watchers_port_is_not_called(level, enter):
    """It would get the token, which the next watcher keeps."""
    watcher, game = enter(Watcher(level)), enter(Game(level))
    watcher.stop(signal.SIGKILL)
    stranger = enter(socket.create_server(("127.0.0.1", int(secret(level, "address").split(":")[1]))))
    stranger.setblocking(False)
    game.until(lambda state: "one that was killed" in state["trouble"])
    pytest.raises(BlockingIOError, stranger.accept)
    enter(Watcher(level))
    game.settle()


def test_the_editor_starts_a_watcher_when_there_is_none_and_takes_it_along(level, enter):
    first = enter(Watcher(level))
    editor, game = enter(Editor(level)), enter(Game(level))
    editor.drag("hero", 3)
    game.sees("hero", "Transform.position", [3, 0, 0])
    first.stop()
    editor.until(lambda state: not state["connected"])
    editor.drag("pet", 2)
    editor.settle()
    game.sees("pet", "Transform.position", [2, 0, 0])
    assert game.value("hero", "Transform.position") == [3, 0, 0]
    level.write("assets/other.prefab.json", '{"precast": 1,\n"components": {"Helth": {}}}')
    report = editor.until(lambda state: "Helth" in state["report"])["report"]
    assert report in level.run_text("build").stderr and "^" in report
    level.prefab("other")
    editor.until(lambda state: "other.prefab.json" in editor.events and state["can_sleep"])
    editor.process.kill()
    eventually(lambda: not os.path.exists(level.root / ".precast/host/live.address"))


def test_a_wanted_asset_is_cooked_for_as_long_as_it_is_wanted(level, enter):
    other = level.prefab("other", entities={"thing": {"components": {"Health.max": 8}}})
    level.settings(roots=[LEVEL])
    watcher = enter(Watcher(level))
    game = enter(Game(level, is_remote=True))
    assert not game.ask("spawn", other)["ok"]
    for name in ("nothing.prefab.json", other):
        assert game.do("want", name)["errors"] == 0
    game.do("spawn", other)
    level.edit(f"assets/{other}", "8", "9")
    game.sees("thing", "Health.max", 9)
    game.close()
    eventually(lambda: not level.cooked_file(other).exists())
    with Game(level, None) as game:
        game.do("want", other)
        watcher.stop()
    assert_like_a_clean_build(level)


def test_types_come_with_the_platforms_space_and_come_again(level, enter):
    space = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
    level.settings(platforms={"big": {"space": space}})
    level.edit(FILE, '"hero": {"components": {', '"hero": {"components": {"Transform.position": [1, 2, 3], ')
    enter(Watcher(level, "--platform", "big"))
    game = enter(Game(level, platform="big"))
    matrix = game.state["space"]
    assert game.value("hero", "Transform.position") == [
        sum(matrix[4 * row + column] * (column + 1) for column in range(3)) for row in range(3)] != [1, 2, 3]
    assert game.value("hero", "Health.team") == 1 and not game.state["has_other_types"]
    level.edit("game.types.json", '"damage"', '"harm"')
    game.until(lambda state: state["has_other_types"])
    level.edit("game.types.json", '"guard"', '"ward"')
    assert "Health" in game.until(lambda state: state["trouble"])["trouble"]
    level.edit("game.types.json", '"ward"', '"guard"')
    game.until(lambda state: not state["trouble"])


def test_the_example_builds_with_an_installation_and_saves(tmp_path, enter):
    program.output_of("cmake", "--install", program.built(), "--prefix", tmp_path / "sdk")
    garden = Project(shutil.copytree(program.ROOT / "examples/connected", tmp_path / "my game"))
    program.output_of("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/sdk", cwd=garden.root)
    program.output_of("cmake", "--build", "build", cwd=garden.root)
    enter(Watcher(garden))
    game = enter(subprocess.Popen(["build/connected"], cwd=garden.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  env=program.environment(), text=True, bufsize=1))
    assert game.stdout.readline() == "Heights: 12 0.5\n"
    garden.edit("assets/garden.prefab.json", "0.5", "0.75")
    assert game.stdout.readline() == "Heights: 12 0.75\n"
    game.stdin.write("grow\nsave\n")
    assert game.stdout.readline() == "Heights: 24 0.75\n"
    eventually(lambda: '{ "height": 24 }' in (garden.root / "assets/garden.prefab.json").read_text())
    assert (game.communicate(), game.returncode) == (("", None), 0)


def test_the_library_has_only_its_own_names_and_needs_nothing_of_the_tools():
    names = program.output_of("nm", "-g", "--defined-only", "-j", program.built("libprecast_live.a")).split()
    assert "pc_live_poll" in names and all(name.startswith(("pc_", "pcl_", "__")) for name in names)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_comes_in_whatever_order_a_game_ends_with_what_is_shown(level, enter, seed):
    rng = random.Random(seed)
    enter(Watcher(level))
    game, speaker = enter(Game(level)), enter(Speaker(level))
    saved, shown, pet = (10, ""), None, 3
    for step in range(20, 100):
        extra = rng.choice([saved[1]] * 3 + [f'"e{step}": {{}},'])
        text = TEXT.replace("10", str(step)).replace('"pet":', extra + '"pet":')
        action = rng.choice(["save", "save", "break", "pet", "draft", "pieces", "drop", "other"])
        if action in ("save", "break"):
            if action == "break":
                level.write(FILE, text[:-9])
                level.run("build")
            level.write(FILE, text)
            saved = (step, extra)
        elif action == "pet":
            level.edit("assets/pet.prefab.json", f'"max": {pet}', f'"max": {(pet := step)}')
        elif action == "other":
            level.prefab(f"other{step}")
        else:
            speaker.send(action, LEVEL, {"draft": text, "pieces": hero(step), "drop": b""}[action])
            if action == "pieces":
                speaker.catch_up()
            shown = None if action == "drop" else step
        time.sleep(rng.choice([0, 0, 0.005, 0.02]))
        game.do("frame")
        if rng.random() < 0.3:
            game.sees("hero", "Health.max", shown or saved[0])
            game.sees("pet", "Health.max", pet)
    speaker.close()
    game.sees("hero", "Health.max", saved[0])
    finish_cycle(level, game)
    assert game.state["entities"] == enter(Game(level)).state["entities"]
    assert set(game.events) == {LEVEL}
