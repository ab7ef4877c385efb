"""The rules "copy", "run" and "convert"."""
import os
import pathlib
import shutil
import signal
import subprocess
import time

import pytest

from support import program
from support.game import compile_and_run
from support.heavy import needs_program
from support.samples import LFS_POINTER

COPY = ["cp", "$in", "$out"]
PREPROCESS = ["gcc", "-E", "-P", "-x", "c", "$in", "-o", "$out", "-MD", "-MP", "-MF", "$dep"]


def text(project, asset="a.txt", **options):
    return project.run("dump", asset, **options).succeeds()["text"]


def executable(project, path, body):
    project.write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)


def with_tool(project, body, *more, **rule):
    """In `body`, $1 is the input and $2 the output."""
    project.write("assets/a.txt", "one")
    executable(project, "tools/t", body)
    project.settings(rules=[{"match": "*.txt", "run": ["tools/t", "$in", "$out", *more], **rule}])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid_file):
    try:
        return ") Z" not in pathlib.Path(f"/proc/{pid_file.read_text().strip()}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_tool_that_fails_is_noticed_under_a_parent_that_ignores_its_children(bare):
    with_tool(bare, 'echo half > "$2"; exit 3')
    done = program.execute("env", "--ignore-signal=CHLD", program.built("bin/precast"), "--json", "build",
                           cwd=bare.root, env=bare.environment())
    program.Result(done).error("tool-failed", "status 3")


def test_a_copied_file_follows_its_source(bare):
    bare.settings(rules=[{"match": "**/*.txt", "copy": True}])
    bare.write("assets/a.txt", "one")
    bare.write("assets/deep/empty.txt", "")
    bare.build()
    assert (text(bare), text(bare, "deep/empty.txt")) == ("one", "")
    bare.write("assets/a.txt", "two")
    assert bare.build()["built"] == 1 and text(bare) == "two"
    (bare.root / "assets/a.txt").unlink()
    bare.build()
    assert not bare.cooked_file("a.txt").exists()


def test_a_prefab_brings_the_file_that_it_names(project):
    project.write("assets/a.txt", "one")
    project.write("assets/b.txt", "unused")
    project.settings(roots=[project.prefab("p", components={"Bag": {"later": "a.txt"}})],
                     rules=[{"match": "*.txt", "run": COPY}])
    project.build()
    assert project.cooked_file("a.txt").exists() and not project.cooked_file("b.txt").exists()


def test_a_game_loads_the_file_with_the_prefab_that_names_it(bare):
    bare.header("/// @component\ntypedef struct Horn { pc_asset sound; } Horn;\n",
                rules=[{"match": "*.wav", "copy": True}])
    bare.write("assets/horn.wav", b"RIFF\0\xff")
    compile_and_run(bare, bare.prefab("car", components={"Horn": {"sound": "horn.wav"}}), r"""
        size_t size;
        const void *bytes = pc_get_file(context, pc_asset_from_name("horn.wav"), &size);
        CHECK(bytes && size == 6 && !memcmp(bytes, "RIFF\0\xff", 6));""")


@pytest.mark.parametrize("platform", ["web", ["web", "phone"]])
def test_a_rule_can_be_for_some_platforms(bare, platform):
    with_tool(bare, 'printf small > "$2"')
    bare.write("assets/web.bin", "")
    bare.settings(platforms={"web": {}, "phone": {}}, rules=[
        {"match": "*.txt", "copy": True}, {"match": "*.bin", "platform": platform, "copy": True},
        {"match": "*.txt", "platform": platform, "run": ["tools/t", "$in", "$out"]}])
    assert text(bare) == "one" and bare.run("dump", "a.txt", "--platform", "web").succeeds()["text"] == "small"
    bare.build()
    bare.build("--platform", "web")
    assert [len(list(bare.root.glob(f"cooked/v1/{name}/*.pc"))) for name in ("host", "web")] == [1, 2]


def test_a_rule_for_an_unknown_platform_is_an_error(bare):
    bare.settings(platforms={"web": {}}, rules=[{"match": "*", "platform": "wep", "copy": True}])
    bare.run("build").error("unknown-name", '"wep"', '"web"')


def test_later_rules_win_and_can_take_one_back(bare):
    with_tool(bare, 'echo made > "$2"')
    copy, run = {"match": "*", "copy": True}, {"match": "a.*", "run": ["tools/t", "$in", "$out"]}
    for rules, expected in [([copy, run], "made\n"), ([run, copy], "one"),
                            ([copy, run, {"match": "*", "run": False}], "one"),
                            ([run, copy, {"match": "*", "copy": None}], "made\n")]:
        bare.settings(rules=rules)
        assert text(bare) == expected
    bare.settings(rules=[copy, {"match": "*", "copy": False}])
    bare.build()
    assert not bare.cooked()


@pytest.mark.parametrize("rule, code, word", [
    ({"run": "cp $in $out"}, "wrong-type", "no shell"), ({"run": []}, "missing-key", "program"),
    ({"run": ["cat", "$in"]}, "missing-key", "$out"), ({"run": ["cp", 1, "$out"]}, "wrong-type", "string"),
    ({"copy": "yes"}, "wrong-type", "true"), ({"copy": True, "run": COPY}, "set-twice", "both"),
    ({"run": {"command": COPY, "writes": "fbx"}}, "unknown-key", "writes"), ({"convert": {}}, "missing-key", "command"),
    ({"convert": {"command": COPY, "writes": "obj"}}, "unknown-name", "obj")])
def test_a_wrong_rule_is_an_error_at_its_line(bare, rule, code, word):
    bare.settings(rules=[{"match": "*", **rule}])
    assert bare.run("build").error(code, word)["line"] > 1


@pytest.mark.parametrize("name", ["--help.txt", "@a.txt", "a b;$(touch x) 'c'.txt", "$out.txt", "é.txt"])
def test_a_name_stays_a_path(bare, name):
    bare.settings(assets=["."], rules=[{"match": "*.txt", "run": COPY}])
    bare.write(name, "mine")
    assert text(bare, f"./{name}") == "mine"


def test_a_name_never_becomes_code_in_a_longer_argument(bare):
    bare.settings(rules=[{"match": "*.txt", "run": ["sh", "-c", "cat $in > $out"]}])
    bare.write("assets/a.txt", "one")
    bare.write("assets/b;touch x;.txt", "two")
    bare.run("build").error("tool-failed", "argument of its own")
    assert text(bare) == "one" and not (bare.root / "x").exists()


def test_slots_may_be_parts_of_arguments(bare):
    with_tool(bare, 'echo "$4 $5 $6 $7" > "$3"', "$out.ogg", "--from=$in", "$input", "$$in", "*")
    assert text(bare) == "--from=assets/a.txt $input $in *\n"


@needs_program("gcc")
def test_exactly_what_included_a_file_is_rebuilt(bare):
    bare.settings(rules=[{"match": "*.frag", "run": PREPROCESS}])
    names = ["lib/a b#$.h", *(f"lib/a_long_name_that_makes_the_line_wrap_{index}.h" for index in range(3))]
    for name in names:
        bare.write(name, "old\n")
    bare.write("assets/a.frag", "".join(f'#include "../{name}"\n' for name in names))
    bare.write("assets/b.frag", "alone\n")
    bare.build()
    assert bare.build()["built"] == 0
    for name in names:
        bare.write(name, "new\n")
        assert bare.build()["built"] == 1
    assert text(bare, "a.frag").split() == ["new"] * 4


@needs_program("glslc")
def test_a_shader_is_compiled_with_its_includes(bare):
    bare.settings(rules=[{"match": "**/*.frag", "run": ["glslc", "$in", "-o", "$out", "-MD", "-MF", "$dep"]}])
    bare.write("assets/my shaders/a.frag", '#version 450\n#include "tint.glsl"\n'
               "layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(TINT); }\n")
    results = set()
    for tint in ("0.25", "0.5"):
        bare.write("assets/my shaders/tint.glsl", f"#define TINT {tint}\n")
        assert not bare.build().diagnostics and bare.build()["built"] == 0
        results.add(bare.cooked_file("my shaders/a.frag").read_bytes())
    assert len(results) == 2 and all(b"\x03\x02\x23\x07" in each for each in results)
    bare.write("assets/my shaders/tint.glsl", "")
    bare.run("build").error("tool-failed", "a.frag:4", "TINT")


@pytest.mark.parametrize("listing", [b"out: x y.h", b"# made\r\nout : \\\r\n x\\ y.h\r\n\r\nx\\ y.h:\r\n",
                                     b"C:\\out a: z.h\nb: x\\ y.h", "out: x\\ y.h".encode("utf-16")])
def test_depfiles_as_tools_write_them(bare, listing):
    with_tool(bare, 'cp "x y.h" "$2"; cp listing "$3"', "$dep")
    bare.write("listing", listing)
    for content in ("old", "new"):
        bare.write("x y.h", content)
        assert text(bare) == content


def test_a_listed_file_that_was_missing_counts(bare):
    with_tool(bare, 'cat "$1" extra > "$2"; echo "out: extra" > "$3"', "$dep")
    assert text(bare) == "one"
    bare.write("extra", " more")
    assert text(bare) == "one more"


def test_the_program_and_its_place_on_the_path_are_inputs(bare, tmp_path):
    bare.write("assets/a.txt", "")
    bare.settings(rules=[{"match": "*.txt", "run": ["maker", "$out"]}])
    first, second = ({"PATH": f"{tmp_path}/{a}:{tmp_path}/{b}"} for a, b in ("ab", "ba"))
    for folder, word in [("b", "old"), ("b", "new"), ("a", "nearer")]:
        executable(bare, tmp_path / folder / "maker", f'printf {word} > "$1"')
        assert text(bare, env=first) == word
    assert text(bare, env=second) == "new"
    bare.run("build").error("tool-failed", '"maker"', "PATH")


def test_files_that_arguments_name_are_inputs(bare):
    bare.write("assets/a.txt", "")
    bare.settings(rules=[{"match": "*.txt", "run": ["sh", "make.sh", "$out", "--with=a.ini", "$in.more", "@b"]}])
    bare.write("make.sh", 'echo > "$1"')
    bare.build()
    bare.write("make.sh", 'cat a.ini "$3" b > "$1"; true')
    assert text(bare) == ""
    for path, content, expected in [("a.ini", "1", "1"), ("a.ini", "2", "2"), ("assets/a.txt.more", "3", "23"),
                                    ("b", "4", "234")]:
        bare.write(path, content)
        assert text(bare) == expected


def test_a_script_outside_the_project_is_an_input_and_a_device_is_none(bare, tmp_path):
    bare.write("assets/a.txt", "")
    bare.settings(rules=[{"match": "*.txt", "run": ["sh", str(tmp_path / "make.sh"), "$out", "/dev/zero"]}])
    for word in ("old", "new"):
        bare.write(tmp_path / "make.sh", f'printf {word} > "$1"')
        assert text(bare) == word


def test_a_listed_file_beside_the_project_moves_with_it(bare, tmp_path):
    with_tool(bare, 'cp ../common.h "$2"; echo "out: $PWD/../common.h" > "$3"', "$dep")
    bare.write("../common.h", "here")
    assert text(bare) == "here"
    bare.write(tmp_path / "other/common.h", "there")
    bare.root = bare.root.rename(tmp_path / "other/project")
    assert text(bare) == "there"


def test_warnings_are_shown_on_every_build_without_paths(bare):
    with_tool(bare, 'echo busy; echo "$PWD/$1:3: warning: $2 is loud" >&2; touch "$2"')
    for _ in range(2):
        assert [(each["code"], each["message"]) for each in bare.build().warnings] == [
            ("tool-warning", "./assets/a.txt:3: $TMPDIR/out is loud")]


def test_a_tool_gets_only_the_variables_that_its_rule_names(bare):
    with_tool(bare, 'printf "$QUALITY/$SECRET" > "$2"')
    bare.settings(rules=[{"match": "*", "run": {"command": ["tools/t", "$in", "$out"], "environment": ["QUALITY"]}}])
    for quality in "12":
        assert text(bare, env={"QUALITY": quality, "SECRET": "x"}) == f"{quality}/"


@pytest.mark.parametrize("body, words", [
    ('echo half > "$2"; echo said; echo "a.txt:3: bad" >&2; exit 3', ["status 3", "said", "a.txt:3: bad"]),
    ("kill -SEGV $$", ["signal 11"]), ("true", ["nothing to $out"]), ('mkdir "$2"', ["cannot be read"]),
    ('touch "$2"', ["nothing to $dep"]), ('touch "$2"; echo junk > "$3"', ["no depfile"]),
    ("seq 200000; printf '\\377'; exit 1", ["\n1\n", "...", "200000"])])
def test_a_failure_shows_what_the_tool_printed_and_leaves_no_output(bare, body, words):
    with_tool(bare, 'cp "$1" "$2"; echo out: > "$3"', "$dep")
    bare.build()
    executable(bare, "tools/t", body)
    for _ in range(2):
        assert bare.run("build").error("tool-failed", *words)["file"] == "assets/a.txt"
    assert not bare.cooked()


@pytest.mark.parametrize("rule", [{"copy": True}, {"run": COPY}, {"convert": COPY}])
def test_an_lfs_pointer_is_named(bare, rule):
    bare.write("assets/a.wav", LFS_POINTER)
    bare.settings(rules=[{"match": "*.wav", **rule}])
    bare.run("build").error("lfs-pointer")


def test_a_script_with_windows_line_ends_is_explained(bare):
    with_tool(bare, "true")
    bare.write("tools/t", "#!/bin/sh\r\ntrue\r\n")
    bare.run("build").error("tool-failed", "cannot be run", "CRLF")


def test_an_lfs_pointer_that_the_tool_includes_is_named(bare):
    with_tool(bare, 'echo "out: common.h" > "$3"; exit 1', "$dep")
    bare.write("common.h", LFS_POINTER)
    assert bare.run("build").error("lfs-pointer")["file"] == "common.h"


def test_the_time_limit_kills_the_tool_and_what_it_started(bare, tmp_path):
    with_tool(bare, f"sleep 600 & echo $! > {tmp_path}/pid; echo busy; wait", time_limit=2)
    bare.run("build").error("tool-failed", "time limit of 2 seconds", "busy")
    wait_until(lambda: not is_running(tmp_path / "pid"))


def test_a_process_that_the_tool_leaves_does_not_hold_up_the_build(bare):
    with_tool(bare, 'sleep 600 & cp "$1" "$2"')
    assert text(bare) == "one"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_build_leaves_no_tool_and_no_temporary_file(bare, tmp_path, how):
    pid, temporary = tmp_path / "pid", tmp_path / "temporary"
    temporary.mkdir()
    with_tool(bare, f'touch "$2"; sleep 0.5; echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 600')
    with subprocess.Popen([program.built("bin/precast"), "build"], cwd=bare.root,
                          env=program.environment(TMPDIR=str(temporary))) as build:
        wait_until(pid.exists)
        build.send_signal(how)
    wait_until(lambda: not is_running(pid) and not os.listdir(temporary))


@pytest.mark.parametrize("victim", ["assets/a.txt", "included"])
@pytest.mark.parametrize("restore", ["", "printf one > $file"])
def test_a_file_that_is_saved_during_the_run_is_never_taken_for_current(bare, tmp_path, victim, restore):
    with_tool(bare, f"""file={victim}; echo "out: included" > "$3"
        if mkdir {tmp_path}/once; then printf bad > $file; cp $file "$2"; printf two > $file; {restore}
        else cp $file "$2"; fi""", "$dep")
    bare.write("included", "one")
    assert text(bare) == ("one" if restore else "two")
    bare.write(victim, "one")
    assert text(bare) == "one"


def test_a_file_that_keeps_changing_is_an_error(bare):
    with_tool(bare, 'cp "$1" "$2"; echo more >> "$1"')
    bare.run("build").error("tool-failed", "assets/a.txt changed")


def test_nothing_is_left_behind_and_results_hold_in_another_checkout(bare, tmp_path):
    with_tool(bare, 'echo "$1" > "$2"; touch "$TMPDIR/x"; echo "out: $PWD/precast.json $TMPDIR/x" > "$3"', "$dep")
    bare.edit("precast.json", "tools/t", "t")
    (tmp_path / "temporary").mkdir()

    def build():
        variables = {"TMPDIR": str(tmp_path / "temporary"), "PATH": f"{bare.root}/tools:{os.environ['PATH']}"}
        return bare.run("build", env=variables).succeeds()

    assert not build().diagnostics and not os.listdir(tmp_path / "temporary")
    assert not any(os.fsencode(tmp_path) in path.read_bytes() for path in bare.root.rglob("*") if path.is_file())
    bare.root = pathlib.Path(shutil.move(bare.root, tmp_path / "elsewhere"))
    assert build()["built"] == 0


@pytest.mark.parametrize("body", ['pwd > "$2"', 'echo "$2" > "$2"'])
def test_a_path_of_this_machine_in_a_result_is_a_warning(bare, body):
    with_tool(bare, body)
    assert [each["code"] for each in bare.build().warnings] == ["not-reproducible"]


def test_check_starts_no_tool_but_looks_for_it(bare):
    with_tool(bare, 'touch ran "$2"')
    before = sorted(bare.root.rglob("*"))
    bare.run("check").succeeds()
    assert sorted(bare.root.rglob("*")) == before
    (bare.root / "tools/t").chmod(0o644)
    bare.run("check").error("tool-failed", "tools/t", "executable")


@pytest.mark.parametrize("writes, other", [("fbx", "glb"), ("glb", "fbx")])
def test_a_converter_makes_a_scene_of_any_file(bare, writes, other):
    executable(bare, "batch", f'case $2 in *.{writes}) cp "$1" "$2";; *) cp "$1" "$2"; exit;; esac\n'
                              'echo "warning: no NURBS"')
    bare.write("assets/car.ma", (program.CARS / f"v1/car_basic.{writes}").read_bytes())
    bare.settings(rules=[{"match": "*.ma", "convert": {"command": ["./batch", "$in", "$out"], "writes": writes}}])
    assert [each["message"] for each in bare.build().warnings] == ["no NURBS"]
    assert "carBody/spoiler" in bare.dump("car.ma") and (bare.root / "assets/car.ma.ids").exists()
    assert ["carBody"] in [node["path"] for node in bare.run("inspect", "assets/car.ma").succeeds()["nodes"]]
    bare.edit("precast.json", writes, other)
    bare.run("build").error("wrong-format", "converter", other.upper())


def test_an_editor_that_starts_elsewhere_does_not_convert_again(project, edit, tmp_path_factory):
    runs = tmp_path_factory.mktemp("count") / "runs"
    executable(project, "tools/t", f'echo >> "{runs}"; cp "$1" "$2"')
    project.settings(rules=[{"match": "*.ma", "convert": {"command": ["tools/t", "$in", "$out"], "writes": "glb"}}])
    project.write("assets/car.ma", (project.root / "assets" / project.car("car.glb")).read_bytes())
    project.build(project.prefab("level", prefab="car.ma"))
    edit(project).do("open", "level.prefab.json")
    assert runs.read_text() == "\n"
