"""Paths as Windows has them, and files that other programs hold."""
import os
import stat
import subprocess
import threading

import pytest

from support import program
from support.project import Project
from windows.wine import as_windows, python

NAME = "Zoë 車 🚗"


def with_level(project, folder="cars"):
    car = project.car(f"{folder}/{NAME}.fbx")
    return car, project.prefab(f"{folder}/{NAME}", entities={"car": {"prefab": car, "overrides": {
        "carBody/spoiler": {"components": {"Health": {"max": 20}}}}}})


@pytest.mark.parametrize("folder", ["cars", "/".join(["a folder with a long name"] * 14)], ids=["unicode", "long"])
def test_any_name_builds_moves_and_packs(tmp_path, folder):
    project = Project(tmp_path / NAME).with_standard_types()
    project.cache = tmp_path / f"cache {NAME}"
    car, level = with_level(project, folder)
    project.build()
    assert (project.root / f"assets/{car}.ids").exists() and list(project.cache.rglob("*"))
    project.run("mv", car, f"{folder}/moved {NAME}/car.fbx").succeeds()
    assert project.component(level, "car/carBody/spoiler", "Health")["max"] == 20
    project.run("pack", "-o", f"{folder}/{NAME}.pack").succeeds()
    project.run("pack", "--base", f"{folder}/{NAME}.pack", "-o", "patch.pack").succeeds()
    assert (project.root / "patch.pack").stat().st_size < (project.root / f"{folder}/{NAME}.pack").stat().st_size


def test_drive_letters_backslashes_and_a_second_drive(project, tmp_path):
    drive = program.built("wine/dosdevices/q:")
    drive.unlink(missing_ok=True)
    drive.symlink_to(tmp_path / "library")
    Project(tmp_path / "library").car("shared.glb")
    project.settings(assets=["assets", "q:\\assets"])
    project.prefab("levels/one", entities={"car": {"prefab": "shared.glb"}})
    root = as_windows(project.root)
    for folder in (root, root.replace("Z:", "z:"), root.replace("\\", "/") + "/", "\\\\?\\" + root, root.upper()):
        for asset in ("levels\\one.prefab.json", "assets\\levels\\one.prefab.json",
                      root + "\\assets\\levels\\one.prefab.json", "z" + root[1:] + "/assets/levels/one.prefab.json"):
            assert len(program.run("-C", folder, "dump", asset).succeeds()["entities"]) > 2
    assert (tmp_path / "library/assets/shared.glb.ids").exists()


def test_a_cache_is_found_by_a_file_url_with_a_drive(project, tmp_path):
    project.prefab("level")
    assert not project.build("--cache", f"file:///Z:{tmp_path}/team").warnings
    assert list(tmp_path.glob("team/**/ac/*"))


@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_a_rewritten_source_keeps_its_access_list(project, mode):
    """Wine turns a mode into an access list and back, and only the others' right to read comes through unchanged."""
    car, level = with_level(project)
    (project.root / "assets" / level).chmod(mode)
    project.run("mv", car, "new.fbx").succeeds()
    assert (project.root / "assets" / level).stat().st_mode & stat.S_IROTH == mode & stat.S_IROTH


def test_letter_case_must_match_as_on_linux(project):
    project.prefab("level", entities={"car": {"prefab": project.car("Car.fbx").lower()}})
    assert "Car.fbx" in str(project.run("build").errors)


def test_a_move_can_change_the_case_of_a_file_but_not_of_a_folder(project):
    car, level = with_level(project)
    project.build()
    project.run("mv", car, car.replace("Zo", "zO")).succeeds()
    assert {path.name[:2] for path in project.root.glob("assets/cars/*.fbx*")} == {"zO"}
    project.run("mv", "cars", "Cars").error("edit-refused", "other letter case")
    assert project.component(level, "car/carBody/spoiler", "Health")["max"] == 20


@pytest.mark.parametrize("name", ["nul", "a.pack:hidden", "what?.pack"])
def test_a_name_that_windows_keeps_for_itself_is_refused(project, name):
    project.prefab("level")
    assert "Windows does not allow that name" in str(project.run("pack", "-o", name).errors)


class Holder:
    """Another program that has a file open, and shares it as fopen does."""

    def __init__(self, path):
        code = "import sys; file = open(sys.argv[1], 'rb'); print(flush=True); sys.stdin.read()"
        self.process = subprocess.Popen(python("-c", code, as_windows(path)), stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout.readline()

    def let_go(self):
        self.process.communicate()


def temporary_files(project):
    return list(project.root.rglob(".precast-*"))


def test_a_file_that_is_held_for_a_moment_is_replaced(project):
    level = project.prefab("level", components={"Health": {"max": 1}})
    project.build()
    before = project.cooked_file(level).read_bytes()
    project.prefab("level", components={"Health": {"max": 2}})
    holder, is_over = Holder(project.cooked_file(level)), threading.Event()

    def let_go_once_it_is_in_the_way():
        while not list(project.root.glob("cooked/**/.precast-*")) and not is_over.wait(0.002):
            pass
        is_over.wait(0.1)
        holder.let_go()

    thread = threading.Thread(target=let_go_once_it_is_in_the_way)
    thread.start()
    result = project.run("build")
    is_over.set()
    thread.join()
    result.succeeds()
    assert project.cooked_file(level).read_bytes() != before and not temporary_files(project)


def test_a_file_that_stays_open_is_named_and_the_next_build_replaces_it(project):
    level = project.prefab("level", components={"Health": {"max": 1}})
    project.build()
    project.prefab("level", components={"Health": {"max": 2}})
    holder = Holder(project.cooked_file(level))
    result = project.run("build")
    holder.let_go()
    assert "another program has it open" in str(result.errors) and not temporary_files(project)
    assert project.component(level, ".", "Health")["max"] == 2


def test_a_move_that_cannot_replace_a_level_loses_nothing(project):
    car, level = with_level(project)
    project.build()
    before = (project.root / "assets" / level).read_bytes()
    holder = Holder(project.root / "assets" / level)
    result = project.run("mv", car, "new.fbx")
    holder.let_go()
    assert "another program has it open" in str(result.errors)
    assert (project.root / "assets" / level).read_bytes() == before
    project.run("mv", car, "new.fbx").succeeds()
    assert project.component(level, "car/carBody/spoiler", "Health")["max"] == 20


def test_the_runtime_finds_the_size_of_a_file_past_four_gigabytes(tmp_path):
    for size in (0, 5, 2**31, 2**32 + 5):
        (tmp_path / "large").touch()
        os.truncate(tmp_path / "large", size)
        assert int(program.output_of(program.built("unit/file_size"), "large", cwd=tmp_path)) == size
