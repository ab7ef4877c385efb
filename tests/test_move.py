"""Moving assets."""
import itertools
import shutil

import pytest

from support import program
from support.gltf import Gltf
from support.project import Project

TOWN = "levels/town.prefab.json"
CAR = "cars/car_basic.fbx"

# Ends the process, or fails the call, at the rename that the environment names.
INTERRUPTER = """
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int rename(const char *from, const char *to) {
    static int count;
    if (++count != atoi(getenv("AT")))
        return renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (getenv("KILL"))
        _exit(9);
    errno = ENOSPC;
    return -1;
}
"""


def sources(project):
    return {str(path.relative_to(project.root)): path.read_bytes() for path in project.root.glob("assets/**/*")
            if path.is_file() and path.suffix != ".tmp"}


def spawned(project, level=TOWN):
    return [(each["id"], each["path"], each["components"].get("Health")) for each in project.dump(level).values()]


def test_a_scene_moves_with_its_record_and_every_reference(town):
    before = spawned(town)
    town.prefab("sign", name=CAR, components={"Mesh.asset": "cars\\car_basic.fbx#mesh/tire", "Health.wreck": CAR})
    level = (town.root / "assets" / TOWN).read_text()
    town.run("mv", CAR, "vehicles/sedan.fbx").succeeds()
    assert [name for name in sources(town) if "car_basic" in name] == []
    assert (town.root / "assets" / TOWN).read_text() == level.replace(CAR, "vehicles/sedan.fbx")
    assert town.build("--locked") and spawned(town) == before
    sign = town.dump("sign.prefab.json")["."]
    assert (sign["name"], sign["components"]["Mesh"]["asset"]) == (CAR, "vehicles/sedan.fbx#mesh/tire")


def test_paths_folders_and_settings_work_too(town):
    town.settings(types=["components.h"], roots=[TOWN])
    before = spawned(town)
    program.run("mv", "car_basic.fbx", "../people/", cwd=town.root / "assets/cars").succeeds()
    town.run("mv", "people", "assets/things").succeeds()
    town.run("mv", f"assets/{TOWN}", "assets/things").succeeds()
    assert "assets/things/car_basic.fbx.ids" in sources(town) and not town.build("--locked").warnings
    assert spawned(town, "things/town.prefab.json") == before


@pytest.mark.parametrize("export_first", [True, False])
@pytest.mark.parametrize("version", ["v1", "v3"])
def test_overrides_hold_when_the_export_changes_format(town, export_first, version):
    before = {each[0]: each[2] for each in spawned(town)}
    new = (program.CARS / version / "car_basic.glb").read_bytes()
    if export_first:
        town.write("assets/cars/car_basic.glb", new)
        town.build()
    town.run("mv", CAR, "cars/car_basic.glb").succeeds()
    town.write("assets/cars/car_basic.glb", new)
    assert before.items() <= {each[0]: each[2] for each in spawned(town)}.items()
    assert not (town.root / "assets" / CAR).exists()
    assert len(list(town.root.glob(".precast/replaced/*/*.fbx"))) == export_first


def test_a_gltf_takes_its_own_buffer_and_keeps_its_way_to_shared_files(bare):
    scene = Gltf(images=[{"uri": "maps/my%20wood.png"}])
    scene.node("n", mesh=scene.mesh())
    bare.write("assets/a.gltf", scene.gltf(uri="a.bin"))
    bare.write("assets/a.bin", bytes(scene.bin))
    bare.run("mv", "a.gltf", "deep/b.gltf").succeeds()
    assert b'"../maps/my%20wood.png"' in sources(bare)["assets/deep/b.gltf"] and "assets/deep/a.bin" in sources(bare)
    bare.run("mv", "deep/a.bin", "data/b 1.bin").succeeds()
    assert "n" in bare.dump("deep/b.gltf")


@pytest.mark.parametrize("arguments, code", [
    (["cars/car_basik.fbx", "a.fbx"], "asset-missing"),
    (["people/driver.prefab.json", TOWN], "edit-refused"),
    ([CAR, "a.prefab.json"], "edit-refused"),
    ([CAR, "../../a.fbx"], "edit-refused"),
    ([CAR, ".a/b.fbx"], "edit-refused"),
    ([CAR + "#mesh/tire", "a.fbx"], "edit-refused"),
])
def test_a_wrong_move_changes_nothing(town, arguments, code):
    before = sources(town)
    town.run("mv", *arguments).error(code)
    assert sources(town) == before


def test_a_broken_or_read_only_file_that_names_the_asset_stops_the_move(town):
    town.write("assets/other.prefab.json", "{ broken")
    town.write("assets/bad.prefab.json", f'{{"prefab": "{CAR}" broken')
    assert town.run("mv", CAR, "a.fbx").error("edit-refused")["file"] == "assets/bad.prefab.json"
    (town.root / "assets/bad.prefab.json").unlink()
    (town.root / "assets" / TOWN).chmod(0o444)
    before = sources(town)
    town.run("mv", CAR, "a.fbx").error("file-unwritable", "read-only")
    assert sources(town) == before
    town.settings(types=["components.h"], checkout=["chmod", "640"])
    town.run("mv", CAR, "a.fbx").succeeds()
    assert (town.root / "assets" / TOWN).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("how", [{"KILL": "1"}, {}], ids=["killed", "disk-full"])
def test_a_move_is_all_or_nothing_wherever_it_stops(town, tmp_path, how):
    town.write("stop.c", INTERRUPTER)
    program.output_of("cc", "-shared", "-fPIC", "stop.c", "-o", tmp_path / "stop.so", cwd=town.root)
    town.build()
    outcomes = []
    for at in itertools.count(1):
        copy = Project(shutil.copytree(town.root, tmp_path / str(at)))
        variables = {"LD_PRELOAD": str(tmp_path / "stop.so"), "AT": str(at), **how,
                     "ASAN_OPTIONS": "verify_asan_link_order=0"}
        done = program.execute(program.built("bin/precast"), "mv", CAR, "a.fbx", cwd=copy.root, env=variables)
        copy.run("check").succeeds()
        outcomes.append(sources(copy))
        if done.returncode == 0:
            break
    assert len(outcomes) > 4 and outcomes[-1] != sources(town)
    assert all(each in (sources(town), outcomes[-1]) for each in outcomes)


def test_a_side_file_or_a_link_is_not_moved_alone(project):
    project.car("car.glb")
    project.build()
    project.run("mv", "car.glb.ids", "other.ids").error("edit-refused", "belongs to its scene")
    (project.root / "assets/link.glb").symlink_to("car.glb")
    project.run("mv", "link.glb", "deep/link.glb").error("edit-refused", "symbolic link")
