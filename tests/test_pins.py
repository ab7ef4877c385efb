"""All that docs/compatibility.md promises by name is a line in tests/pins. A line may be added, but never changed."""
import json
import re

import pytest

from support import program, results, surface
from support.frozen import LEVEL, thaw
from support.live import Speaker, secret
from support.program import commands
from support.project import fnv
from support.watcher import Watcher

PINS = program.ROOT / "tests/pins"


def assert_pinned(name, lines):
    found, pinned = set(lines), (PINS / name).read_text().splitlines()
    assert pinned == sorted(set(pinned)), f"keep {name} sorted: LC_ALL=C sort -u"
    gone, new = sorted(set(pinned) - found), sorted(found - set(pinned))
    assert not gone, "\n".join(["These are promised, and are gone or have changed:", *gone, "There is now:", *new])
    assert not new, "\n".join([f"Add these to tests/pins/{name}, which promises them for good:", *new])


def test_exported_symbols():
    assert_pinned("symbols.txt", surface.c_symbols())


@pytest.mark.parametrize("library", surface.ARCHIVES)
def test_no_inner_name_of_a_static_library_can_clash_with_a_games(library):
    assert [name for name in surface.symbols_of(library) if not re.match("pc[a-z]?_", name)] == []


def test_c_declarations_layouts_and_enumerators():
    pytest.importorskip("clang.cindex")
    assert_pinned("headers.txt", surface.c_declarations())


def test_python_names_and_signatures():
    assert_pinned("python.txt", surface.python_names())


def usage_lines(command):
    text = program.run_text(*[command] * bool(command), "--help").stdout
    if command == "worker":  # Only a cluster of the same release starts it.
        yield "precast worker"
        return
    yield text.splitlines()[0].removeprefix("Usage: ").replace(" [OPTION...]", "")
    for short, name, value in re.findall(r"^  (?:(-\w), )?(-\S+)(?: (\S+))?  ", text, re.M):
        if not command or name not in ("-C", "--json", "--help"):
            yield from (" ".join(filter(None, ["precast", command, each, value])) for each in (short, name) if each)


def test_commands_and_options():
    assert_pinned("commands.txt", [line for command in ["", *commands()] for line in usage_lines(command)])


def test_diagnostic_codes():
    assert_pinned("diagnostics.txt", re.findall(r'"([^"]+)"\)', (program.ROOT / "src/base/diag_codes.h").read_text()))


def test_members_of_json_results(tmp_path):
    lines, tried = set(), {"edit", "play", "worker"}
    for command, result in results.results(thaw(tmp_path)):
        tried.add(command)
        for line in results.members(dict(result), f"{command} "):
            is_common = " .diagnostics" in line and ".blame" not in line
            lines.add(re.sub(r"^\S+", "*", line) if is_common else line)
    assert set(commands()) <= tried
    assert_pinned("json.txt", lines)


# Each request with the verb that ends its answer. The editor's and the player's own verbs are not promised.
OWN_VERBS = {"draft", "pieces", "drop", "types"}
LEVEL_ID = f"{fnv(LEVEL):x}"
CHANGE = [{"entity": "cat", "path": "Health.max", "json": "3"}]
CONVERSATION = [
    ("follow", "report", b"", "report"), ("follow", "cycle", b"", "cycle"), ("fetch", LEVEL_ID, b"", "file"),
    ("have", f"0 {LEVEL}", b"", "asset"), ("set", LEVEL, CHANGE, "done"),
    ("save", "", b"", "done"), ("forget", LEVEL_ID, b"", ""), ("want", LEVEL, b"", "done"),
    ("nonsense", "x", b"", "refused")]


def exchange(speaker, verb, argument, body, last):
    speaker.send(verb, argument, body)
    answer = ("", "", b"")
    while answer[0] != last:
        answer = speaker.receive()
        assert answer[0] != "refused" or last == "refused", answer
    keys = sorted(json.loads(answer[2])) if last == "cycle" else []
    line = " ".join([verb, argument, "->", *answer[:2], *keys]).replace(LEVEL, "NAME").replace(LEVEL_ID, "ID")
    return " ".join(line.split())


def test_the_live_protocol(tmp_path):
    source = "".join(path.read_text() for path in program.ROOT.glob("src/live/server/*.c"))
    patterns = {"client": r'\{"(\w+)", \1\}', "watcher": r'pcl_put\([^,]+, "(\w+)"'}
    lines = [f"{who} sends {verb}" for who in patterns for verb in set(re.findall(patterns[who], source)) - OWN_VERBS]
    project = thaw(tmp_path)
    with Watcher(project), Speaker(project, greets=False) as speaker, Speaker(project, greets=False) as stranger:
        lines.append(exchange(stranger, "hello", "1", "a wrong token", "bye"))
        lines.append(exchange(speaker, "hello", "1", secret(project, "token"), "welcome"))
        lines += [exchange(speaker, *request) for request in CONVERSATION]
    assert_pinned("protocol.txt", lines)
