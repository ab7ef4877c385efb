"""A .unitypackage is read like a folder."""
import gzip
import hashlib
import json
import os
import shutil
import struct
import sys
import tarfile
import time

import pytest

from support import images, program
from support.packages import archive, package
from support.project import assert_like_a_clean_build
from support.watcher import Watcher

CAR = (program.CARS / "v1/car_basic.fbx").read_bytes()


def level(health, car="pack.unitypackage/Cars/car.fbx"):
    return json.dumps({"precast": 1, "entities": {"car": {"prefab": car, "components": {"Health.max": health}}}})


def contents(health=7, **more):
    return {"Assets/Cars": None, "Assets/Cars/car.fbx": CAR, "Assets/Scenes/A.prefab.json": level(health, **more),
            "Assets/red.png": images.png(4, 4, lambda x, y: (255, 0, 0))}


def health_in(project, asset="pack.unitypackage/Scenes/A.prefab.json"):
    return project.component(asset, "car", "Health")["max"]


@pytest.mark.parametrize("form", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("start, ending", [("", ""), ("./", "\n00"), ("./" * 60, "\r\n")])
def test_its_files_are_assets_below_its_name(project, form, start, ending):
    project.write("assets/pack.unitypackage", package(contents(), form, start, ending))
    project.build("--locked")
    assert health_in(project) == health_in(project, "assets/pack.unitypackage/Scenes/A.prefab.json") == 7
    assert "car/carBody/spoiler" in project.dump("pack.unitypackage/Scenes/A.prefab.json")
    assert project.cooked_file("pack.unitypackage/red.png").exists()
    assert os.listdir(project.root / "assets") == ["pack.unitypackage"]


def test_it_can_be_an_asset_folder(project):
    assets = {**contents(car="Cars/car.fbx"), "ProjectSettings/TagManager.asset": "t"}
    project.write("pack.unitypackage", package(assets))
    project.settings(assets=["pack.unitypackage"], rules=[{"match": ["**/*.asset", "red.png.meta"], "copy": True}])
    project.build()
    assert health_in(project, "Scenes/A.prefab.json") == 7
    assert project.cooked_file("ProjectSettings/TagManager.asset").exists()
    assert hashlib.md5(b"Assets/red.png").hexdigest().encode() in project.cooked_file("red.png.meta").read_bytes()


def test_a_real_folder_may_have_the_ending(project):
    project.build(project.car("pack.unitypackage/car.fbx"))
    assert (project.root / "assets/pack.unitypackage/car.fbx.ids").exists()


def test_several_gzip_streams_are_one_archive(project):
    whole = gzip.decompress(package(contents()))
    project.write("assets/pack.unitypackage", gzip.compress(whole[:-700]) + gzip.compress(whole[-700:]) + bytes(9))
    assert health_in(project) == 7


def peak_megabytes(project, *arguments):
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); " \
              "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(program.output_of(sys.executable, "-c", measure, program.built("bin/precast"), *arguments,
                                 cwd=project.root, env=project.environment())) / 1024


def test_a_build_with_nothing_to_do_does_not_unpack_it(project):
    project.write("pack.unitypackage", package({"Assets/a.prefab.json": '{"precast": 1}', "Assets/z": bytes(64 << 20)}))
    project.settings(assets=["pack.unitypackage"])
    time.sleep(0.1)
    first = peak_megabytes(project, "build")
    assert peak_megabytes(project, "build") < first - 32
    assert peak_megabytes(project, "build", "a.prefab.json") < first - 32


def test_a_replaced_package_is_never_stale(project):
    fewer = package({"Assets/Scenes/A.prefab.json": level(9)})
    for version in (package(contents(7)), package(contents(8)), fewer, fewer[:-30], package(contents())):
        project.write("assets/pack.unitypackage", version)
        time.sleep(0.06)
        assert_like_a_clean_build(project)
    project.write("assets/pack.unitypackage", package(contents(6)))
    assert health_in(project) == 6


@pytest.mark.parametrize("folder, car", [("assets", "pack.unitypackage/Cars/car.fbx"),
                                         ("assets/pack.unitypackage/Scenes", "gone.fbx")])
def test_the_watcher_follows_it_and_then_rests(project, folder, car):
    project.settings(assets=[folder])
    project.write("assets/pack.unitypackage", package(contents(car=car)))
    with Watcher(project) as watcher:
        before = project.cooked()
        project.write("assets/pack.unitypackage", package(contents(car=car))[:-30])
        watcher.until(lambda cycle: cycle["failed"])
        os.replace(project.write("new", package(contents(8, car=car))), project.root / "assets/pack.unitypackage")
        watcher.until(lambda cycle: not cycle["failed"])
        assert project.cooked() != before
        time.sleep(0.5)
        assert len(watcher.rest()) <= 2
    assert_like_a_clean_build(project)


def cut_tar():
    return gzip.compress(gzip.decompress(package(contents()))[:5000])


def too_large():
    return gzip.compress(bytes(4 << 20))[:-4] + struct.pack("<I", 3 << 30)


@pytest.mark.parametrize("make, code, words", [
    (lambda: package({"Assets/../../a.png": "x"}), "file-unreadable", '"Assets/../../a.png" has ".."'),
    (lambda: package({"Assets\\..\\a.png": "x"}), "file-unreadable", 'has ".."'),
    (lambda: package({"/a.png": "x"}), "file-unreadable", "is absolute"),
    (lambda: package({"C:/a.png": "x"}), "file-unreadable", "is absolute"),
    (lambda: package({"Assets/a": "x", "Assets/a/b": "y"}), "file-unreadable", "is taken"),
    (lambda: package({"a/" * 600: "x"}), "file-unreadable", "1,024 bytes"),
    (lambda: archive({"0123/asset": "x"}), "file-unreadable", "is empty"),
    (lambda: package(contents())[:-900], "file-unreadable", "damaged or cut off"),
    (cut_tar, "file-unreadable", "tar archive is cut off"),
    (lambda: gzip.compress(b"text" * 500), "file-unreadable", "no tar archive"),
    (lambda: archive({"notes/readme.txt": "x"}), "wrong-format", "no Unity package"),
    (lambda: b"PK\x03\x04", "wrong-format", "a zip archive"),
    (lambda: b"", "wrong-format", "empty"),
    (lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "lfs-pointer", "git lfs pull"),
    (too_large, "limit-exceeded", "2 GiB")])
def test_a_bad_package_is_named_with_the_cause(project, make, code, words):
    project.write("assets/pack.unitypackage", make())
    for arguments in (["build"], ["dump", "pack.unitypackage/Scenes/A.prefab.json"]):
        assert project.run(*arguments).error(code, words)["file"] == "assets/pack.unitypackage"


def test_nothing_is_written_into_it(project):
    project.car()
    packed = project.write("assets/pack.unitypackage", package(contents(car="car.fbx"))).read_bytes()
    project.prefab("b")
    for source, target in [("pack.unitypackage/red.png", "red.png"), ("pack.unitypackage", "other.unitypackage"),
                           ("b.prefab.json", "pack.unitypackage/b.prefab.json")]:
        project.run("mv", source, target).error("edit-refused", "package")
    project.run("mv", "car.fbx", "van.fbx").error("file-unwritable", "inside a package")
    project.settings(rules=[{"match": "**/*.png", "run": [shutil.which("cp"), "$in", "$out"]}])
    project.run("build").error("tool-failed", "inside a package")
    assert (project.root / "assets/pack.unitypackage").read_bytes() == packed
    assert (project.root / "assets/car.fbx").exists()
