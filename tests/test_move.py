"""Moving assets."""
import pytest

from support import program
from support.gltf import Gltf
from support.materials import fbx, flat

TOWN = "levels/town.prefab.json"
CAR = "cars/car_basic.fbx"


def sources(project):
    return {str(path.relative_to(project.root)): path.read_bytes() for path in project.root.glob("assets/**/*")
            if path.is_file()}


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


def test_a_side_file_or_a_link_is_not_moved_alone(project):
    project.car("car.glb")
    project.build()
    project.run("mv", "car.glb.ids", "other.ids").error("edit-refused", "belongs to its scene")
    (project.root / "assets/link.glb").symlink_to("car.glb")
    project.run("mv", "link.glb", "deep/link.glb").error("edit-refused", "symbolic link")


def test_the_paths_in_the_settings_follow(bare):
    bare.write("assets/s.fbx", fbx({"DiffuseColor": "C:\\maps\\wood.png"}))
    bare.write("assets/kit/maps/oak/wood.png", flat(1, 2, 3, 255))
    bare.write("assets/kit/game.types.json", {"types": []})
    bare.write("assets/kit/any.schema.json", {})
    bare.write("assets/kit/all.json", {"precast": 1})
    bare.write("assets/kit/s.py", "def process(scene, manifest): pass")
    bare.write("assets/notes.json", {})
    bare.settings(types=["assets/kit/game.types.json"], image_folders=["assets/kit/maps"], rules=[
        {"match": "notes.json", "schema": ["assets/kit/any.schema.json"]},
        {"match": "*.fbx", "manifest": "assets/kit/all.json", "script": "assets/kit/s.py"}])
    before = (bare.root / "precast.json").read_text()
    assert not bare.run("mv", "kit", "deep/set").succeeds().diagnostics
    assert (bare.root / "precast.json").read_text() == before.replace("kit", "deep/set")
    assert not bare.build("--strict").diagnostics
    assert "image_folders" in bare.run("mv", "deep/set/maps/oak", "oak").warnings[0]["notes"][0]
    assert (bare.root / "precast.json").read_text() == before.replace("kit", "deep/set")


@pytest.mark.parametrize("source, target, line", [
    ("a/s.obj", "b/s.obj", "../a/s.mtl"), ("a/s.mtl", "a/t.mtl", "t.mtl"), ("a", "b", None),
    ("a/s.obj", "a/t.obj", None)])
def test_a_move_warns_when_it_parts_an_obj_file_from_its_materials(bare, source, target, line):
    bare.write("assets/a/s.obj", "mtllib s.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    bare.write("assets/a/s.mtl", "newmtl paint\n")
    notes = [each["notes"][0].split('"')[1] for each in bare.run("mv", source, target).succeeds().warnings]
    assert notes == ([f"mtllib {line}"] if line else [])
