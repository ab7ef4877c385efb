"""What someone has written, and that has no effect, is pointed out."""
import pytest

from support.project import assert_like_a_clean_build

HULL = {"nodes": {"carBody": {"collider": "hull"}}}


def warned(project):
    return {each["file"]: each["message"] for each in project.build().warnings}


def rename(project, old, new):
    (project.root / "assets" / old).rename(project.root / "assets" / new)


def test_a_scene_that_is_renamed_in_a_file_manager_leaves_no_side_file_unnoticed(project):
    project.car("car.glb")
    project.write("assets/car.glb.manifest.json", HULL)
    project.build()
    project.car("car.glb", "v3")
    assert not warned(project)
    before = project.dump("car.glb")
    rename(project, "car.glb", "sedan.glb")
    assert warned(project) == {
        "assets/car.glb.ids": 'there is no scene "car.glb", so its former names are not used',
        "assets/car.glb.manifest.json": 'there is no scene "car.glb", so this manifest is not used'}
    assert_like_a_clean_build(project)
    for suffix in (".ids", ".manifest.json"):
        rename(project, f"car.glb{suffix}", f"sedan.glb{suffix}")
    after = project.dump("sedan.glb")
    assert not warned(project) and list(after) == list(before) and "Collider" in after["carBody"]["components"]


def test_a_record_that_knows_no_former_name_is_no_loss(project):
    project.car("car.glb")
    project.build()
    rename(project, "car.glb", "sedan.glb")
    assert not warned(project)


def test_a_manifest_under_a_wrong_name_is_pointed_out_unless_a_rule_has_it(project):
    project.car("car.glb")
    project.write("assets/car.manifest.json", HULL)
    assert list(warned(project)) == ["assets/car.manifest.json"]
    project.settings(rules=[{"match": "car.glb", "manifest": "assets/car.manifest.json"}])
    assert not warned(project)


@pytest.mark.parametrize("pattern, meant, matching", [
    ("assets/cars/*.glb", "cars/*.glb", "assets/cars/b.glb"), ("*.glb", "**/*.glb", "b.glb")])
def test_a_rule_that_has_plainly_missed_its_assets_is_pointed_out(project, pattern, meant, matching):
    project.car("cars/a.glb")
    project.settings(rules=[{"match": ["**/*.fbx", "*.dae", "boats/*", pattern], "manifest": HULL}])
    assert [each["message"] for each in project.build().warnings] == [
        f'no asset matches this pattern; did you mean "{meant}"?']
    project.car(matching)
    assert not warned(project) and "Collider" in project.dump(matching)["carBody"]["components"]
    (project.root / "assets" / matching).unlink()
    assert_like_a_clean_build(project)


def test_an_asset_is_suggested_by_its_stem(town):
    town.run("dump", "town").error("asset-missing", 'did you mean "levels/town.prefab.json"')
    town.prefab("yard", prefab="cars/car_truck.fbx")
    assert 'did you mean "cars/car_truck.glb"' in warned(town)["assets/yard.prefab.json"]
