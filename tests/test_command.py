"""The command line: usage, help, and output for people."""
import os
import pty
import re
import subprocess

import pytest

from support import program
from support.watcher import Watcher

COMMANDS = sorted(path.stem for path in (program.ROOT / "apps/precast/commands").glob("*.c"))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_its_example_works(town, command):
    assert re.search(rf"^  {command} ", program.run_text("--help").stdout, re.M)
    example = program.run_text(command, "--help").stdout.split("Example:\n")[1].split()
    assert example[:2] == ["precast", command]
    program.output_of("git", "init", cwd=town.root)
    town.write("exports/car_basic.fbx", (program.CARS / "v3/car_basic.fbx").read_bytes())
    town.write("scripts/process_car.py", (program.SCRIPTS / "process_car.py").read_bytes())
    town.write("track.aerscene", {"objects": []})
    for side in ("base", "ours", "theirs"):
        town.write(f"{side}.prefab.json", "{}")
    if command == "relink":
        town.build()
        town.write("assets/cars/car_basic.fbx", (town.root / "exports/car_basic.fbx").read_bytes())
    if command == "watch":
        with Watcher(town, *example[2:]) as watcher:
            assert watcher.first["built"] > 0
        return
    if command == "edit":  # test_editor.py gives it a display.
        assert "[part-unavailable]" in town.run_text(*example[1:], env={"SDL_VIDEODRIVER": "dummy"}).stderr
        return
    assert town.run_text(*example[1:]).returncode == 0


@pytest.mark.parametrize("arguments, words", [
    ([], ["command"]), (["biuld"], ["build"]), (["build", "--platfrom", "x"], ["--platform"]), (["dump"], ["ASSET"]),
    (["check", "extra"], ["nothing"]), (["build", "-j", "0"], ["-j"]), (["build", "-j"], ["value"]),
    (["inspect", "a", "--header"], ["--header"]), (["-C", "/nowhere", "build"], ["/nowhere"]),
    (["types", "--header", "--schema"], ["only one"]),
])
def test_wrong_usage_exits_with_2(bare, arguments, words):
    result = bare.run(*arguments)
    assert result.status == 2 and result.error("usage", *words)
    done = bare.run_text(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and "--help" in done.stderr


def test_options_may_come_anywhere(town):
    assert program.run("build", "-j1", "--platform=host", "-C", town.root).succeeds()["built"] > 0


def test_version_loads_no_heavy_library():
    done = program.run_text("--version", env={"LD_DEBUG": "files"})
    assert re.fullmatch(r"precast \d+\.\d+\.\d+\n", done.stdout)
    assert "libc.so" in done.stderr and not re.search("clang|LLVM|draco|meshopt|python", done.stderr)


def test_doctor_says_what_is_missing_and_how_to_get_it():
    missing = {part["name"] for part in program.run("doctor")["parts"] if not part["usable"]}
    assert missing <= {"blender", "dask", "step"}
    part = program.run("doctor", env={"PRECAST_LIBCLANG": "/nowhere"}).succeeds()["parts"][0]
    assert (part["name"], part["usable"]) == ("libclang", False) and "libclang-dev" in part["fix"]


def test_new_overwrites_nothing(bare):
    bare.write("game.c", "mine")
    program.run("new", bare.root).error("file-unwritable", "exists")
    assert (bare.root / "game.c").read_text() == "mine" and not (bare.root / "precast.json").exists()


def test_a_result_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([program.built("bin/precast"), "--help"], stdout=full, stderr=full).returncode == 1


def on_a_terminal(project, **variables):
    ours, theirs = pty.openpty()
    subprocess.run([program.built("bin/precast"), "build"], cwd=project.root, stdout=theirs, stderr=theirs,
                   env=program.environment(**{"TERM": "xterm", "NO_COLOR": "", **variables}))
    os.close(theirs)
    text = b""
    with pytest.raises(OSError):
        while chunk := os.read(ours, 4096):
            text += chunk
    os.close(ours)
    return text.decode()


def test_colour_and_the_progress_bar_are_for_terminals(project):
    project.prefab("a", components={"Nope": {}})
    coloured, plain, piped = on_a_terminal(project), on_a_terminal(project, NO_COLOR="1"), project.run_text("build")
    assert "\x1b[1;31m" in coloured and re.search(r"\[[#-]+\] \d+/\d+", coloured)
    assert "Nope" in plain and not re.search(r"\x1b\[[\d;]*m", plain)
    assert "Nope" in piped.stderr and "1 failed" in piped.stdout and "\x1b" not in piped.stdout + piped.stderr


def test_inspect_shows_a_tree_and_writes_nothing(tmp_path):
    text = program.run_text("inspect", program.CARS / "v1/car_basic.glb", cwd=tmp_path).stdout
    assert "\n    spoiler: mesh at " in text and "seats = 4" in text and "nodes: 9" in text
    assert not any(tmp_path.iterdir())
