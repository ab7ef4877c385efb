"""What scripts depend on, how they are kept apart, and how they are debugged."""
import importlib.util
import json
import socket
import subprocess
import sys

import pytest

from support import program
from support.exports import glb, prop

SAY = "manifest.emit('said', repr({}))"


@pytest.fixture
def scenes(project):
    for name in "abc":
        project.write(f"assets/{name}.glb", glb(prop(name, 0)))
    return project


def said(project, name="a"):
    return eval(project.run("dump", f"{name}.glb#file/said").succeeds()["text"])


def test_editing_a_script_or_its_module_rebuilds_exactly_its_scenes(scenes):
    scenes.write("scripts/lib/__init__.py", "from .deep import VALUE")
    scenes.write("scripts/lib/deep.py", "VALUE = 1")
    scenes.write("scripts/unused.py", "")
    scenes.script("if scene.name == 'a.glb':\n    import lib\n    " + SAY.format("lib.VALUE"), match=["a.glb", "b.glb"])
    scenes.build()
    scenes.write("scripts/unused.py", "X = 1")
    scenes.write("scripts/new.py", "")
    assert scenes.build()["built"] == 0
    scenes.write("scripts/lib/deep.py", "VALUE = 2")
    assert (scenes.build()["built"], said(scenes)) == (1, 2)
    scenes.edit("scripts/s.py", "import precast", "import precast  # Edited.")
    assert scenes.build()["built"] == 2 and not list(scenes.root.glob("**/__pycache__"))


@pytest.mark.parametrize("expression, path, before, after", [
    ("open('data.txt').read()", "data.txt", "old", "new"),
    ("pathlib.Path('data.txt').read_bytes()", "data.txt", b"old", b"new"),
    ("os.path.exists('more/x.txt')", "more/x.txt", False, True),
    ("pathlib.Path('x').is_dir()", "x/y", False, True),
    ("glob.glob('*.txt')", "a.txt", ["data.txt"], ["a.txt", "data.txt"]),
    ("[str(p) for p in pathlib.Path('.').glob('more/*')]", "more/x", [], ["more/x"]),
    ("bool(importlib.util.find_spec('helper'))", "scripts/helper.py", False, True),
    ("os.path.getsize('size.txt') if os.path.exists('size.txt') else 0", "size.txt", 0, 3),
    ("[each.name for each in pkgutil.iter_modules(['steps'])]", "steps/one.py", [], ["one"]),
    ("precast.assets('*.json')", "assets/n.prefab.json", [], ["n.prefab.json"]),
])
def test_what_a_script_reads_or_looks_for_is_an_input(scenes, expression, path, before, after):
    scenes.write("data.txt", "old")
    scenes.script(SAY.format(expression), match="a.glb", top="import glob, importlib.util, os, pathlib, pkgutil")
    scenes.build()
    assert said(scenes) == before and scenes.build()["built"] == 0
    scenes.write(path, '{"precast": 1}' if path.endswith(".json") else "new")
    assert said(scenes) == after


def test_types_meshes_and_other_scenes_are_inputs_only_if_they_are_read(scenes):
    scenes.script(SAY.format("(precast.defaults('Weapon')['damage'], precast.load('b.glb').bounds.max[0])"),
                  match="a.glb")
    assert said(scenes) == (5, 0.5)
    scenes.edit("game.types.json", '"default": 5', '"default": 6')
    scenes.write("assets/b.glb", glb(prop("b", 2)))
    assert said(scenes) == (6, 2.5) and scenes.run("check").succeeds()
    scenes.write("assets/c.glb", glb(prop("c", 2)))
    assert scenes.build("a.glb#file/said")["built"] == 0


@pytest.mark.parametrize("library", [
    "VALUE = {}", "VALUE = open('table.txt').read()",
    "def __getattr__(name, seen=SEEN):\n    seen.append(1)\n    return {} * len(seen)"
])
def test_a_library_and_what_it_read_are_inputs_of_every_scene(scenes, tmp_path, library):
    program.output_of(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    scenes.script(
        "try:\n    import studio\nexcept ImportError:\n    return\nmanifest.emit('said', f'<{studio.VALUE}>')")
    for value in (None, 1, 22):
        if value:
            scenes.write("table.txt", str(value))
            (next(tmp_path.glob("venv/lib/*/site-packages")) / "studio.py").write_text("SEEN = []\n" +
                                                                                       library.format(value))
        scenes.run("build", "-j1", env={"PRECAST_PYTHON": str(tmp_path / "venv/bin/python")}).succeeds()
        assert not value or all(b"<%d>" % value in scenes.cooked_file(f"{name}.glb#file/said").read_bytes()
                                for name in "abc")


def test_a_module_that_is_loaded_by_its_path_is_an_input_despite_its_pycache(scenes):
    scenes.script(
        "spec = importlib.util.spec_from_file_location('m', 'm.py')\nm = importlib.util.module_from_spec(spec)\n"
        "spec.loader.exec_module(m)\n" + SAY.format("m.X"), top="import importlib.util")
    program.output_of(sys.executable, "-m", "compileall", scenes.write("m.py", "X = 1"))
    assert said(scenes) == 1
    scenes.write("m.py", "X = 2")
    assert said(scenes) == 2


def test_each_script_of_a_rule_has_its_own_modules_and_temporary_files_are_no_inputs(scenes):
    for name in "xy":
        scenes.write(f"{name}/util/__init__.py", "")
        scenes.write(f"{name}/util/name.txt", repr(name))
        scenes.script(
            "with tempfile.TemporaryDirectory() as folder:\n    os.listdir(folder)\n"
            "manifest.emit('said', pkgutil.get_data('util', 'name.txt'))", name=f"{name}/s.py",
            top="import os, pkgutil, tempfile")
    scenes.settings(rules=[{"match": "a.glb", "script": ["x/s.py", "y/s.py"]}])
    assert said(scenes) == "y" and scenes.build("a.glb#file/said")["built"] == 0


@pytest.mark.parametrize("body", [
    "helper.seen.append(scene.name); result = len(helper.seen)",
    "result = list({'x', 'y', 'z', 'w'}), random.random()",
    "result = json.n = getattr(json, 'n', 0) + 1",
    "result = builtins.n = getattr(builtins, 'n', 0) + 1",
    "result = precast.Scene.n = getattr(scene, 'n', 0) + 1",
    "result = os.environ['N'] = os.environ.get('N', '') + 'x'",
    "result = os.path.basename(os.getcwd()); os.chdir('assets')",
    "import colorsys; result = colorsys.n = getattr(colorsys, 'n', 0) + 1",
    "log = logging.getLogger('x'); log.addHandler(logging.NullHandler()); result = len(log.handlers)",
    "result = decimal.getcontext().prec; decimal.getcontext().prec -= 1",
    "result = len(sys.path); sys.path.append('x')",
])
def test_nothing_is_left_over_for_the_next_scene(scenes, body):
    scenes.write("scripts/helper.py", "seen = []")
    scenes.script(f"{body}\n{SAY.format('result')}",
                  top="import builtins, decimal, helper, json, logging, os, random, sys")
    scenes.build("-j1")
    results = [said(scenes, name) for name in "abc"]
    scenes.forget()
    assert results == [said(scenes, "c")] * 3


def test_a_process_is_reused_for_its_own_script_only(scenes):
    scenes.script(SAY.format("os.getpid()"),
                  top="import collections, csv, dataclasses, os, pathlib, random, re, typing")
    scenes.write("scripts/t.py", (scenes.root / "scripts/s.py").read_bytes())
    scenes.settings(rules=[{"match": "*", "script": "scripts/s.py"}, {"match": "b.glb", "script": "scripts/t.py"}])
    scenes.build("-j1")
    assert said(scenes, "a") == said(scenes, "c") != said(scenes, "b")


def test_scripts_run_in_parallel(scenes, tmp_path):
    scenes.script(f"""
        os.mkdir({str(tmp_path)!r} + "/" + scene.name)
        while not all(os.path.isdir({str(tmp_path)!r} + name) for name in ("/a.glb", "/b.glb")):
            time.sleep(0.01)
    """, match=["a.glb", "b.glb"], top="import os, time", time_limit=30)
    scenes.build("-j2")


@pytest.mark.parametrize("line, words", [
    ("1 / 0", ["ZeroDivisionError", "Traceback", 'File "scripts/s.py", line 4, in process']),
    ("sys.exit(0)", ["sys.exit(0)", "Traceback"]),
    ("ctypes.string_at(0)", ["signal 11", "in process"]),
    ("while True: pass", ["time limit of 2 seconds", "in process"]),
    ("breakpoint(); print()", ["BdbQuit"]),
    ("os._exit(3)", ["status 3"]),
    ("f = lambda: f(); f()", ["RecursionError"]),
])
def test_a_failure_stops_one_scene_and_says_where(scenes, line, words):
    scenes.script(f"if scene.name == 'b.glb':\n    {line}", top="import ctypes, os, sys", time_limit=2)
    result = scenes.run("build", "-j1")
    error = result.error("script-failed", "b.glb", *words)
    assert (len(result.errors), error["file"], error.get("line", 4)) == (1, "scripts/s.py", 4)
    assert [scenes.cooked_file(f"{name}.glb").exists() for name in "abc"] == [True, False, True]


@pytest.mark.parametrize("text, code, line", [("def process(:", "script-failed", 1), ("x = 1", "script-failed", None),
                                              ("def process(s, m): yield", "script-failed", None),
                                              (None, "file-missing", None)])
def test_a_script_that_cannot_start_is_named(scenes, text, code, line):
    scenes.settings(rules=[{"match": "a.glb", "script": "s.py"}])
    if text:
        scenes.write("s.py", text)
    error = scenes.run("build").error(code)
    assert (error["file"], error.get("line")) == ("s.py", line)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_may_be_saved_as_windows_saves_it(scenes, encoding):
    scenes.script(SAY.format("'é'"))
    scenes.write("scripts/s.py", (scenes.root / "scripts/s.py").read_text().replace("\n", "\r\n").encode(encoding))
    assert said(scenes) == "é"


def test_python_is_needed_only_by_a_scene_with_a_script(scenes):
    scenes.script("pass", match="a.glb")
    absent = {"PRECAST_PYTHON": "/no/python"}
    scenes.run("build", "b.glb", env=absent).succeeds()
    scenes.run("build", env=absent).error("part-unavailable", "PRECAST_PYTHON")
    part, = (part for part in scenes.run("doctor", env=absent)["parts"] if part["name"] == "python")
    assert not part["usable"] and "cannot start /no/python" in part["detail"]


def test_what_a_script_prints_is_a_note_and_never_spoils_json(scenes):
    scenes.script("print('first')\nprint('x' * 80 + '\\n' * 9, end='') or [print(i) for i in range(100000)]",
                  match="a.glb")
    note, = scenes.build().diagnostics
    assert (note["code"], note["notes"][0], note["notes"][-1]) == ("script-output", "first",
                                                                   "99999") and len(note["notes"]) < 300
    done = scenes.run_text("script", "--json", "scripts/s.py", "b.glb")
    assert done.stderr.startswith("first\n") and "b" in json.loads(done.stdout)["manifest"]["prefab"]["entities"]


def test_mv_warns_of_a_script_that_names_the_asset(scenes):
    scenes.script("precast.load('b.glb')", match="a.glb")
    warning, = scenes.run("mv", "b.glb", "d.glb").warnings
    assert (warning["file"], warning["line"]) == ("scripts/s.py", 3)


def test_pdb_stops_at_the_first_line_and_at_an_exception(scenes):
    scenes.script("secret = 6 * 7\nraise KeyError(scene)")
    done = subprocess.run([program.built("bin/precast"), "script", "--pdb", "scripts/s.py", "a.glb"], cwd=scenes.root,
                          text=True, input="p scene.find('a').path\nc\np secret\nc\n", capture_output=True,
                          env=program.environment(), timeout=60)
    assert done.returncode == 1 and "(Pdb) 'a'" in done.stderr and "(Pdb) 42" in done.stderr


class Debugger:
    """The client's side of the Debug Adapter Protocol."""

    def __init__(self, port):
        self.stream = socket.create_connection(("127.0.0.1", port), timeout=60).makefile("rwb")

    def send(self, command, **arguments):
        body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
        self.stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.stream.flush()

    def wait_for(self, name):
        while True:
            size = int(self.stream.readline().split()[1])
            message = json.loads(self.stream.read(size + 2))
            if name in (message.get("event"), message.get("command")):
                return message.get("body")


@pytest.mark.skipif(not importlib.util.find_spec("debugpy"), reason="needs python3-debugpy")
def test_debugpy_stops_at_a_breakpoint(scenes):
    scenes.script("x = 1\nx += 1")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([program.built("bin/precast"), "script", "--debugpy",
                           str(port), "a.glb"], cwd=scenes.root, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, env=program.environment()) as run:
        assert any("Waiting for a debugger" in line for line in run.stderr)
        debugger = Debugger(port)
        debugger.send("initialize", adapterID="test")
        debugger.send("attach", justMyCode=True)
        debugger.wait_for("initialized")
        debugger.send("setBreakpoints", source={"path": str(scenes.root / "scripts/s.py")}, breakpoints=[{"line": 4}])
        debugger.send("configurationDone")
        thread = debugger.wait_for("stopped")["threadId"]
        debugger.send("stackTrace", threadId=thread)
        assert debugger.wait_for("stackTrace")["stackFrames"][0]["line"] == 4
        debugger.send("continue", threadId=thread)
        assert '"entities"' in run.stdout.read() and run.wait() == 0
