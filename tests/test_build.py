"""What a build does again, and what it leaves alone."""
import os
import shutil
import time

import pytest

from support import program
from support.gltf import Gltf
from support.project import assert_like_a_clean_build

LEVEL = "levels/town.prefab.json"
DRIVER = "assets/people/driver.prefab.json"


def snapshot(project, pattern="**/*"):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in project.root.glob(pattern)}


def test_a_second_build_does_nothing(town):
    first = town.build()
    before = snapshot(town, "cooked/**/*")
    (town.root / DRIVER).touch()
    second = town.build()
    assert first["built"] > 0 and (second["built"], second["cached"], second["fresh"]) == (0, 0, first["built"])
    assert snapshot(town, "cooked/**/*") == before


def test_an_edit_rebuilds_what_read_it_and_no_more(town):
    town.build()
    town.edit(DRIVER, "80", "81")
    assert town.build()["built"] == 2
    assert town.component(LEVEL, "driver", "Health")["max"] == 81


def test_new_values_in_a_material_do_not_cook_the_level_that_uses_it(town):
    town.build()
    before = town.cooked_file(LEVEL).stat().st_ino
    town.edit("assets/materials/red.asset.json", "0.3", "0.4")
    assert town.build()["built"] == 2
    assert town.cooked_file(LEVEL).stat().st_ino == before


def test_a_header_edit_rebuilds_only_the_users_of_a_changed_type(town):
    town.build()
    town.edit("components.h", "Can be damaged", "Can be hurt")
    assert town.build()["built"] == 1
    town.edit("components.h", "@min 0 @max 1", "@min 0 @max 2")
    assert town.build()["built"] == 2
    town.edit("components.h", "@default 100", "@default 90")
    assert town.component(LEVEL, "red_car", "Health")["max"] == 90


def test_an_included_header_and_one_that_shadows_it_are_inputs(bare):
    bare.write("late/size.h", "enum { SIZE = 1 };")
    bare.header('#include "size.h"\n/// @component\nstruct S { int a[SIZE]; };', include=["early", "late"])
    prefab = bare.prefab("a", components={"S": {}})
    for path, size in (("late/size.h", 1), ("late/size.h", 2), ("early/size.h", 3), ("size.h", 4)):
        bare.write(path, f"enum {{ SIZE = {size} }};")
        assert len(bare.component(prefab, ".", "S")["a"]) == size


def write_split_gltf(project, height):
    scene = Gltf()
    scene.node("n", mesh=scene.mesh("m", scene.primitive((0, 0, 0, 1, 0, 0, 0, height, 0))))
    project.write("assets/s.gltf", scene.gltf(uri="s.bin"))
    return project.write("assets/s.bin", bytes(scene.bin))


def test_a_new_bin_rebuilds_the_meshes_and_not_the_prefabs(project):
    write_split_gltf(project, 1)
    project.prefab("level", entities={"s": {"prefab": "s.gltf"}})
    project.build()
    write_split_gltf(project, 2)
    assert project.build()["built"] == 2
    assert project.run("dump", "s.gltf#mesh/m")["mesh"]["bbox"]["max"] == [1, 2, 0]


def test_a_file_that_was_missing_is_noticed_when_it_comes(project):
    write_split_gltf(project, 1).rename(project.root / "assets/S.BIN")
    project.run("build").error("wrong-case", "S.BIN")
    (project.root / "assets/S.BIN").unlink()
    project.run("build").error("file-missing", "s.bin")
    write_split_gltf(project, 1)
    project.build()


@pytest.mark.parametrize("seconds_older", [0, 3600])
def test_a_change_that_keeps_the_size_and_is_no_newer_is_seen(town, seconds_older):
    time.sleep(0.1)
    town.build()
    stamp = (town.root / DRIVER).stat()
    town.edit(DRIVER, "80", "70")
    os.utime(town.root / DRIVER, ns=(stamp.st_atime_ns, stamp.st_mtime_ns - seconds_older * 10**9))
    assert town.component(LEVEL, "driver", "Health")["max"] == 70


def test_switching_branch_and_back_cooks_nothing_twice(project):
    project.prefab("level", entities={"c": {"prefab": project.car()}})
    project.build()
    first = project.cooked()
    project.car(version="v3")
    project.build()
    project.car()
    result = project.build()
    assert result["built"] == 0 and result["cached"] > 0
    assert project.cooked() == first


def test_stale_outputs_go_and_damaged_ones_come_back(town):
    town.build()
    whole = town.cooked()
    town.prefab("extra")
    town.build()
    (town.root / "assets/extra.prefab.json").unlink()
    town.cooked_file(LEVEL).write_bytes(b"x" * len(whole[town.cooked_file(LEVEL).name]))
    town.cooked_file("cars/car_basic.fbx#mesh/tire").unlink()
    town.write("cooked/v1/host/left.pc.1-2.tmp", "from a killed build")
    assert town.build()["built"] == 0
    assert town.cooked() == whole


def test_one_broken_asset_stops_no_other_and_leaves_no_old_output(town):
    town.build()
    town.write("assets/cars/car_truck.glb", b"glTF")
    town.edit(DRIVER, "80", "70")
    for _ in range(2):
        result = town.run("build")
        assert (result.status, result["failed"]) == (1, 2)
        assert [each["file"] for each in result.errors] == ["assets/cars/car_truck.glb", f"assets/{LEVEL}"]
    for asset in (LEVEL, "cars/car_truck.glb", "cars/car_truck.glb#mesh/tire"):
        assert not town.cooked_file(asset).exists()
    assert town.component("people/driver.prefab.json", ".", "Health")["max"] == 70


def test_a_failed_asset_leaves_no_old_output_even_without_state(town):
    town.build()
    shutil.rmtree(town.root / ".precast")
    town.write(f"assets/{LEVEL}", "{")
    assert town.run("build", LEVEL).errors and not town.cooked_file(LEVEL).exists()


def test_a_fault_in_a_nested_prefab_is_shown_once(town):
    town.edit(DRIVER, "Health.max", "Health.mx")
    assert len(town.run("build").errors) == 1


def test_broken_types_are_one_error_and_nothing_is_cooked_twice(town):
    town.build()
    town.edit("components.h", "float max;", "flaot max;")
    assert [each["code"] for each in town.run("build").errors] == ["header-error"]
    assert not town.cooked_file(LEVEL).exists()
    town.edit("components.h", "flaot max;", "float max;")
    assert town.build()["built"] == 0 and town.cooked_file("cars/car_basic.fbx#mesh/tire").exists()


def test_named_assets_are_built_with_what_they_need_and_nothing_else(town):
    town.prefab("broken", components={"Nope": {}})
    town.prefab("fragile", components={"Health.wreck": "cars/car_basic.fbx"})
    town.build("fragile.prefab.json")
    assert town.cooked_file("cars/car_basic.fbx#material/paint").exists() and not town.cooked_file(LEVEL).exists()
    program.run("build", "town.prefab.json", cwd=town.root / "assets/levels").succeeds()
    assert town.cooked_file(LEVEL).exists() and town.cooked_file("fragile.prefab.json").exists()
    town.run("build", "levels/twon.prefab.json").error("asset-missing", LEVEL)
    town.run("build", "cars/car_basic.fbx#mesh/tyre").error("asset-missing", "#mesh/tire")


def test_roots_limit_a_build_but_not_a_check(town):
    town.settings(types=["components.h"], roots=["levels/*.prefab.json", "nothing/*"])
    town.prefab("broken", components={"Nope": {}})
    assert [each["code"] for each in town.build().warnings] == ["pattern-matches-nothing"]
    assert town.cooked_file("materials/red.asset.json").exists()
    assert not town.cooked_file("people/driver.prefab.json").exists()
    town.run("check").error("unknown-component")


def test_check_types_and_why_write_nothing(town):
    for _ in range(2):
        before = snapshot(town)
        for command in (["check"], ["types"], ["why", LEVEL, "driver"]):
            town.run(*command).succeeds()
        assert snapshot(town) == before
        town.build()
        town.edit(DRIVER, "[", "[ ")


def test_a_folder_with_no_settings_is_a_project(tmp_path):
    shutil.copy(program.CARS / "v1/car_basic.glb", tmp_path)
    (tmp_path / ".hidden").mkdir()
    (tmp_path / ".hidden/bad.fbx").write_text("no")
    (tmp_path / "loop").symlink_to(".")
    first = program.run("build", cwd=tmp_path).succeeds()
    (tmp_path / "cooked/bad.fbx").write_text("no")
    assert program.run("build", cwd=tmp_path).succeeds()["fresh"] == first["built"] == 6


def test_two_files_with_one_name_are_an_error_unless_a_prefix_parts_them(bare):
    bare.prefab("a")
    bare.prefab("sound")
    bare.write("more/A.prefab.json", {"precast": 1})
    bare.settings(assets=["assets", "more"])
    bare.run("build").error("duplicate-asset", "case aside")
    assert set(bare.cooked()) == {bare.cooked_file("sound.prefab.json").name}
    bare.settings(assets=["assets", {"folder": "more", "prefix": "More/"}])
    assert bare.dump("More/A.prefab.json")


@pytest.mark.parametrize("settings, code", [
    ({"asets": []}, "unknown-key"), ({"assets": ["nowhere"]}, "file-missing"), ({"types": ["no.h"]}, "file-missing"),
    ({"orphans": "ignore"}, "unknown-name"), ({"rules": [{}]}, "missing-key"), ({"tags": ["a", "a"]}, "duplicate-key"),
    ({"platforms": {"../x": {}}}, "bad-key"), ({"roots": 3}, "wrong-type"), ({"precast": 9}, "unsupported-version"),
])
def test_wrong_settings_are_an_error(bare, settings, code):
    bare.settings(**settings)
    assert bare.run("build").error(code)["file"] == "precast.json"


def test_an_output_folder_that_cannot_be_written_is_an_error(town):
    town.write("cooked", "a file in the way")
    town.run("build").error("file-unwritable")
    (town.root / "cooked").unlink()
    assert_like_a_clean_build(town)


def test_only_leaves_out_what_an_asset_needs_but_not_its_own_parts(town):
    town.build("--only", LEVEL)
    assert set(town.cooked()) == {town.cooked_file(LEVEL).name}
    town.build("--only", "cars/car_basic.fbx")
    assert town.cooked_file("cars/car_basic.fbx#mesh/tire").exists()
    assert not town.cooked_file("cars/car_truck.glb#mesh/tire").exists()
    assert town.run("build", "--only").status == 2
    assert_like_a_clean_build(town)


def test_a_named_build_looks_at_no_other_folder(town):
    town.prefab("elsewhere/a")
    town.prefab("elsewhere/A")
    town.build(LEVEL)
    town.run("build", "elsewhere/a.prefab.json").error("duplicate-asset", "case aside")


def test_verify_names_the_job_that_differs(project):
    project.car()
    project.car("odd.fbx")
    assert project.build("--verify")["built"] > 0
    project.script("manifest.emit('luck', os.urandom(8))", match="odd.fbx", top="import os")
    for _ in range(2):
        result = project.run("build", "--verify")
        assert result.error("not-reproducible", "generate odd.fbx")["file"] == "assets/odd.fbx"
        assert len(result.errors) == 1


def test_types_are_found_at_the_top_of_an_asset_folder_and_pointed_out_below_it(project):
    (project.root / "game.types.json").rename(project.root / "assets/game.types.json")
    project.write("assets/deep/more.types.json", {"types": []})
    project.prefab("a", components={"Health": {}})
    assert [each["file"] for each in project.build().warnings] == ["assets/deep/more.types.json"]


def test_another_formats_folder_and_other_platforms_are_left_alone(town):
    town.settings(types=["components.h"], platforms={"web": {"target": "wasm32-unknown-unknown"}})
    others = [town.write(f"cooked/v{version}/host/0123456789abcdef.pc", "theirs") for version in (0, 2)]
    town.build("--platform", "web")
    web = snapshot(town, "cooked/v1/web/*")
    town.build()
    assert all(path.read_text() == "theirs" for path in others) and web == snapshot(town, "cooked/v1/web/*")
    assert town.build("--platform", "web")["built"] == 0


def test_a_header_that_was_only_asked_about_is_an_input(bare):
    bare.header('#if __has_include("n.h")\n#define N 4\n#else\n#define N 2\n#endif\n'
                "/// @component\nstruct S { int a[N]; };")
    prefab = bare.prefab("a", components={"S": {}})
    assert len(bare.component(prefab, ".", "S")["a"]) == 2
    bare.write("n.h", "")
    assert len(bare.component(prefab, ".", "S")["a"]) == 4


def test_the_compilers_search_path_is_an_input(bare):
    bare.header('#include <size.h>\n/// @component\nstruct S { int a[SIZE]; };')
    prefab = bare.prefab("a", components={"S": {}})
    for size in (1, 2):
        folder = bare.write(f"i{size}/size.h", f"enum {{ SIZE = {size} }};").parent
        result = bare.run("dump", prefab, env={"CPATH": str(folder)})
        assert len(result["entities"][0]["components"]["S"]["a"]) == size
