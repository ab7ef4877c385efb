"""The programs and libraries that Precast starts and loads on Windows."""
import json
import shutil
import subprocess

from support import program
from support.servers import nginx
from support.watcher import eventually
from windows.wine import COMPILER, CONDA, as_windows, python

PYTHON = as_windows(CONDA / "python.exe")
AWKWARD = ["", "two words", 'a"quote', '\\"', "ends\\", "ends with\\\\", "%PATH%", "a&b|c>d", "*", "^", "車 🚗", "a\tb"]


def with_tool(project, *words, name="note.txt", **rule):
    project.write(f"assets/{name}", "text")
    project.settings(rules=[{"match": "*.txt", "run": words, **rule}])
    return name


def test_arguments_arrive_as_they_were_written(bare):
    bare.write("tool.py", "import json, sys\nopen(sys.argv[1], 'w').write(json.dumps(sys.argv[2:]))")
    name = with_tool(bare, PYTHON, "tool.py", "$out", *AWKWARD, "$in", name="a b & 100% 車.txt")
    bare.build()
    assert json.dumps([*AWKWARD, f"assets/{name}"]).encode() in bare.cooked_file(name).read_bytes()


def test_a_batch_file_runs_but_is_never_given_code(bare):
    bare.write("tools/cook.bat", "@echo off\r\necho cooked %~n1>%2\r\n")
    name = with_tool(bare, "tools\\cook", "$in", "$out", name="two words.txt")
    bare.build()
    assert b"cooked two words" in bare.cooked_file(name).read_bytes()
    bare.write("assets/a&mkdir made.txt", "text")
    assert "batch file" in str(bare.run("build").errors) and not list(bare.root.glob("made*"))


def test_a_batch_file_and_its_arguments_can_both_have_spaces(bare):
    bare.write("my tools (x86)/cook.cmd", "@echo off\r\necho %~n1 and %~3>%2\r\n")
    name = with_tool(bare, "my tools (x86)/cook.cmd", "$in", "$out", "the last", name="two words.txt")
    bare.build()
    assert b"two words and the last" in bare.cooked_file(name).read_bytes()


def test_a_program_in_the_project_does_not_stand_in_for_one_on_the_path(bare):
    bare.write("cook.bat", "@echo cooked>%1\r\n")
    with_tool(bare, "cook", "$out")
    assert "cook" in bare.run("build").errors[0]["message"]


LASTING = """import os, pathlib, subprocess, sys, time
if sys.argv[1] != "child":
    pathlib.Path("folder").write_text(os.path.dirname(sys.argv[1]))
    subprocess.run([sys.executable, "tool.py", "child"])
file = open("held", "w")
time.sleep(600)
"""


def has_ended(project):
    """Nobody can remove the file while the tool's child has it open."""
    return program.execute(*python("-c", "import os; os.remove('held')"), cwd=project.root).returncode == 0


def test_a_tool_and_its_children_end_with_the_build_and_the_next_clears_up(bare):
    bare.write("tool.py", LASTING)
    with_tool(bare, PYTHON, "tool.py", "$out")
    build = subprocess.Popen([program.built("bin/precast"), "build"], cwd=bare.root)
    try:
        eventually((bare.root / "held").exists)
        left = program.built("wine/drive_c") / (bare.root / "folder").read_text().removeprefix("C:/")
        assert left.exists() and not has_ended(bare)
    finally:
        build.kill()
        build.wait()
    eventually(lambda: has_ended(bare))
    bare.write("tool.py", "import sys; open(sys.argv[1], 'w').close()")
    bare.build()
    assert not left.exists()


def test_a_tool_that_takes_too_long_is_ended(bare):
    bare.write("tool.py", LASTING)
    with_tool(bare, PYTHON, "tool.py", "$out", time_limit=1)
    bare.run("build").error("tool-failed", "1 s")


def test_a_script_runs_in_the_registered_python_and_its_inputs_are_followed(project):
    car = project.car()
    project.write("scripts/helper.py", "BONUS = 1")
    project.write("data/車.txt", "20")
    project.script("""
        strength = int(open("data/車.txt").read()) + helper.BONUS + 100 * os.path.exists("data\\\\more.txt")
        manifest.prefab().add(scene.find("carBody")).component("Health")["max"] = strength
        manifest.emit("large", bytes(range(256)) * 8000)
    """, match="*.fbx", top="import helper, os")
    assert project.component(car, "carBody", "Health")["max"] == 21
    assert project.build() and project.build()["built"] == 0
    assert bytes(range(256)) * 8000 in project.cooked_file(f"{car}#file/large").read_bytes()
    for path, text, strength in (("data/車.txt", "30", 31), ("scripts/helper.py", "BONUS = 2", 32),
                                 ("data/more.txt", "", 132)):
        project.write(path, text)
        assert project.component(car, "carBody", "Health")["max"] == strength
    project.write("scripts/helper.py", "\n1 / 0")
    error = project.run("build").errors[0]
    assert (error["file"], error["line"]) == ("scripts/helper.py", 2)


def test_a_folder_that_a_script_looks_for_is_an_input(project):
    """Python's isdir goes past os.stat here."""
    car = project.car()
    project.script("""
        manifest.prefab().add(scene.find("carBody")).component("Health")["max"] = 1 + os.path.isdir("more")
    """, match="*.fbx", top="import os")
    assert project.component(car, "carBody", "Health")["max"] == 1
    project.write("more/note.txt", "")
    assert project.component(car, "carBody", "Health")["max"] == 2


def test_python_can_start_precast(project):
    project.car()
    code = (f"import sys; sys.path.insert(0, r'{as_windows(program.built('lib/precast/python'))}'); import precast; "
            "print(precast.load('car.fbx').find('spoiler').name)")
    assert program.output_of(*python("-B", "-c", code), cwd=project.root).strip() == "spoiler"


def test_a_cache_is_shared_over_http_with_libcurl_from_the_path(project, tmp_path):
    project.car()
    with nginx(tmp_path / "server") as port:
        options = ("build", "--cache", f"http://127.0.0.1:{port}/")
        assert "libcurl was not found" in str(project.run(*options).succeeds().warnings)
        for expected in ("built", "cached"):
            project.forget()
            result = project.run(*options, env={"WINEPATH": as_windows(CONDA / "Library/bin")}).succeeds()
            assert result[expected] and not result.warnings
    assert not result["built"]


def doctor():
    return {part["name"]: part for part in program.run("doctor").succeeds()["parts"]}


def test_doctor_names_what_this_build_has_and_lacks():
    parts = doctor()
    assert all(parts[name]["usable"] for name in ("workbook", "meshopt", "qhull", "images", "regex", "python"))
    assert not any(parts[name]["usable"] for name in ("step", "dask", "editor", "player", "curl"))
    assert "only from Linux" in parts["dask"]["detail"]


def test_libclang_is_found_where_its_installers_put_it(tmp_path):
    """The library is a stand-in, which has none of the functions."""
    (tmp_path / "empty.c").write_text("int nothing;")
    for product, folder in (("LLVM", "bin"), ("Microsoft Visual Studio", "2022/Community/VC/Tools/Llvm/x64/bin")):
        installed = program.built("wine/drive_c/Program Files") / product
        (installed / folder).mkdir(parents=True)
        try:
            program.output_of(COMPILER, "-shared", "empty.c", "-o", installed / folder / "libclang.dll", cwd=tmp_path)
            assert "the library lacks clang_" in doctor()["libclang"]["detail"]
        finally:
            shutil.rmtree(installed)


def test_a_cluster_is_left_to_linux(project, tmp_path):
    project.car()
    result = project.run("build", "--cluster", "tcp://127.0.0.1:1", "--cache", tmp_path / "shared").succeeds()
    assert "Linux" in str(result.warnings) and result["built"]
