"""Each limit in docs/limits.md, from just past it and from right at it, under caps on memory and processor time."""
import os
import re
import resource
import subprocess
import typing

import pytest

from support import oversize as make
from support import program, sheets
from support.live import Speaker
from support.project import field
from support.watcher import Watcher

UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
STATED = {name: (text, int(text.split()[0].replace(",", "")) * UNITS["".join(text.split()[1:])])
          for name, text in re.findall(r"^\| (.*?) \| (\d.*?) \|", (program.ROOT / "docs/limits.md").read_text(), re.M)}
SECONDS = 20
SECONDS_SANITIZED = 200


class Case(typing.NamedTuple):
    write: typing.Callable
    is_reached: bool = True  # Whether an input right at the limit is tried too.
    mebibytes: int = 128
    words: str = ""  # Of the message, if it does not give the table's number.
    is_a_cap: bool = False  # On a process's memory, which the sanitizers go without.


def past_only(write, **more):
    return Case(write, False, **more)


CASES = {
    "Size of a file": past_only(lambda project, size: make.sparse(project, "a.fbx", size)),
    "Levels of asset folders": Case(make.deep_folders),
    "Levels of JSON": Case(make.deep_json),
    "Threads of a build": Case(lambda project, count: ["build", project.prefab("a"), f"-j{count}"], mebibytes=4096),
    "Unpacked size of a `.unitypackage`": past_only(make.vast_package),
    "Bytes of a pathname in a `.unitypackage`": Case(make.long_pathname),
    "Nodes of a scene": past_only(make.many_nodes, mebibytes=1024),
    "Levels of nodes": Case(make.deep_nodes),
    "Memory for a scene's data": past_only(make.vast_accessor),
    "Levels of records in a text FBX file": Case(make.deep_records),
    "Attributes of a glTF primitive": Case(make.many_attributes),
    "Memory for Assimp, OpenCASCADE or the IFC reader": past_only(make.vast_array, mebibytes=4096, is_a_cap=True),
    "Levels of IFC shapes": past_only(make.deep_shapes),
    "A length in IFC, in metres": Case(make.far_wall, words="1e+12 metres"),
    "Faces of a revolved or swept IFC shape": past_only(make.long_pipe),
    "Steps of work for an IFC file": past_only(make.laborious_shapes, mebibytes=1024, words="more work than the limit"),
    "Unzipped size of an IFC file": past_only(lambda project, size: make.asset(
        project, "a.ifczip", make.claiming(sheets.archive({"a.ifc": ""}), size))),
    "Times its size that an IFC file unzips to": past_only(lambda project, ratio: make.asset(
        project, "a.ifczip", make.with_ratio("a.ifc", ratio))),
    "Entities of a prefab": past_only(make.many_entities),
    "Entities and overrides of a prefab": past_only(make.many_layers),
    "Size of a prefab's components": past_only(make.vast_components),
    "Levels of nested prefabs": Case(make.deep_prefabs),
    "Levels of a data asset's bases": Case(make.deep_bases),
    "Tags of an entity": Case(make.many_tags),
    "Objects of a Unity file": past_only(make.many_unity_objects, mebibytes=1024),
    "Components of a Unity file": past_only(make.many_unity_components, mebibytes=1024),
    "Levels of values in a Unity file": Case(make.deep_unity_values),
    "Levels of nested Unity prefabs": Case(make.deep_unity_prefabs),
    "List items that Unity's overrides add": past_only(make.long_unity_list),
    "Objects of an O3DE prefab": past_only(make.many_o3de_objects, mebibytes=1024),
    "Levels of nested O3DE prefabs": past_only(make.deep_o3de_prefabs, mebibytes=1024),
    "Size of what an O3DE patch copies or moves": Case(make.vast_o3de_copy),
    "Triangles or vertices of a merged mesh": past_only(make.merged_mesh),
    "Streams of a mesh": Case(make.many_streams),
    "Surfaces of a collider": past_only(make.many_surfaces, mebibytes=512),
    "Poses of bones in a clip": past_only(make.long_clip),
    "Pixels on an image's side": Case(lambda project, width: make.image(project, width, 4, 8, [bytes(width)] * 4)),
    "Size of a decoded image": past_only(lambda project, size: make.image(project, 16384, -(-size >> 17), 16, [])),
    "Size of what a script makes of a scene": past_only(make.vast_emission, mebibytes=3584),
    "Entries in the folders that a tool depends on": past_only(make.crowded_tool_folder),
    "Size of a type": Case(lambda project, size: make.types(
        project, {"name": "A", "fields": [field("x", f"uint8[{size}]")]})),
    "Levels of a type": Case(make.deep_type),
    "Alignment of a type": Case(lambda project, align: make.types(
        project, {"name": "A", "size": 128, "align": 1 << (align - 1).bit_length(), "fields": []})),
    "Size of a spreadsheet": past_only(make.vast_table),
    "Unpacked size of a workbook": past_only(lambda project, size: make.table(
        project, make.claiming(sheets.archive({"content.xml": "<a/>"}), size))),
    "Times its size that a workbook unpacks to": past_only(lambda project, ratio: make.table(
        project, make.with_ratio("content.xml", ratio))),
    "Sheets of a workbook": Case(make.many_sheets),
    "Filled cells of a workbook": past_only(lambda project, count: make.repeated(project, 1, 1000, -(-count // 1000))),
    "Size of a workbook's text": past_only(lambda project, size: make.repeated(project, "x" * 1024, 1, -(-size >> 10))),
    "Rows of a sheet": Case(lambda project, count: make.cell_at(project, count, 1)),
    "Columns of a sheet": Case(lambda project, count: make.cell_at(project, 1, count)),
    "Levels of a workbook's XML": Case(lambda project, count: make.workbook_with(
        project, "<a>" * (count - 1) + "</a>" * (count - 1))),
    "Size of a tag in that XML": Case(make.long_tag),
    "Bytes of a row's key": Case(lambda project, size: make.table(project, "id\n" + "k" * size, "csv")),
    "Files of one schema": Case(make.many_schema_files),
    "Levels of schemas": Case(make.deep_schemas),
    "Significant digits of `multipleOf`": Case(lambda project, count: make.schema(
        project, '{"multipleOf": 0.%s}' % ("1" * count), "0")),
    "Steps for one file and schema": past_only(make.laborious_schema, words="cannot be checked"),
}
OF_THE_LIVE_LINK = ("Size of a message's line", "Size of a client's message", "Assets that one client wants")
NOT_TRIED = {
    "no test goes by the clock": (
        "Seconds for Assimp, OpenCASCADE or the IFC reader", "Seconds for decoding an image",
        "Seconds for a client's `hello`"),
    "it takes too much time or memory to reach": (
        "Files in the asset folders", "Memory for decoding an image", "Size of an exported GLB",
        "Assets that are followed in a watcher's life"),
    "test_live_protocol.py has it": ("Connections to the live link",),
}


def run_capped(project, arguments, mebibytes):
    """The sanitizers reserve terabytes, so they get no cap on memory."""
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_SANITIZED if program.is_sanitized() else SECONDS,) * 2)
        if not program.is_sanitized():
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20,) * 2)

    threads = ["-j1"] * (arguments[0] in ("build", "check") and not arguments[-1].startswith("-j"))
    done = subprocess.run([program.built("bin/precast"), "--json", *arguments, *threads], cwd=project.root,
                          preexec_fn=cap, env=program.environment(**project.environment()), capture_output=True,
                          encoding="utf-8", stdin=subprocess.DEVNULL)
    assert done.returncode in (0, 1, 2) and done.stdout, (done.returncode, done.stderr)
    return program.Result(done)


def messages_with_limit(result, name):
    words = CASES[name].words or STATED[name][0]
    return [each for each in result.diagnostics
            if words.replace(",", "") in "\n".join([each["message"], *each.get("notes", ())]).replace(",", "")]


def test_every_stated_limit_is_accounted_for():
    untried = [name for names in NOT_TRIED.values() for name in names]
    assert sorted(STATED) == sorted([*CASES, *OF_THE_LIVE_LINK, *untried])


@pytest.mark.parametrize("name", [name for name, case in CASES.items()
                                  if not (case.is_a_cap and program.is_sanitized())])
def test_just_past_a_limit_is_refused_by_name(bare, name):
    result = run_capped(bare, CASES[name].write(bare, STATED[name][1] + 1), CASES[name].mebibytes)
    assert messages_with_limit(result, name), result.diagnostics


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.is_reached])
def test_right_at_a_limit_works(bare, name):
    result = run_capped(bare, CASES[name].write(bare, STATED[name][1]), CASES[name].mebibytes)
    assert not messages_with_limit(result.succeeds(), name)


if not program.is_sanitized():
    def test_a_decoder_without_memory_names_its_limit(bare):
        """The cap stands in for that limit, since reaching it takes gibibytes."""
        result = run_capped(bare, make.image(bare, 16384, 16384, 8, []), 128)
        result.error("limit-exceeded", STATED["Memory for decoding an image"][0])


def test_the_live_link_keeps_its_limits(bare):
    line, body, wants = (STATED[name][1] for name in OF_THE_LIVE_LINK)
    with Watcher(bare) as watcher:
        if not program.is_sanitized():
            resource.prlimit(watcher.process.pid, resource.RLIMIT_DATA, ((256 + 32 * os.cpu_count()) << 20,) * 2)
            resource.prlimit(watcher.process.pid, resource.RLIMIT_CPU, (SECONDS,) * 2)
        with Speaker(bare) as client:
            client.send("x", "a" * (line - len("x 0 \n")))
            assert client.receive()[0] == "refused"
            client.send("x", "a" * (line - len("x 0 \n") + 1))
            assert client.receive()[0] == "bye"
        with Speaker(bare) as client:
            client.socket.sendall(f"draft {body + 1} a\n".encode())
            assert client.receive()[0] == "bye"
        with Speaker(bare) as client:
            client.socket.sendall(b"".join(f"want 0 n{number}\n".encode() for number in range(wants + 1)))
            while (message := client.receive())[0] != "refused" or b"too many" not in message[2]:
                pass
            assert message[1] == f"want n{wants}"
