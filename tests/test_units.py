"""Runs the C tests, which reach what the command cannot: fake disks, failing allocators, thousands of damaged files."""
import pytest

from support import program
from support.heavy import CORPUS, files, needs_corpus
from support.samples import rich_fbx, rich_gltf


@pytest.mark.parametrize("name", [path.stem for path in sorted((program.ROOT / "tests/unit").glob("test_*.c"))])
def test_unit(name):
    program.output_of(program.built(f"unit/{name}"))


def test_the_runtime_survives_damaged_files_and_failing_calls(project):
    project.data("sword", type="Weapon", values={"title": "Sword"})
    entities = {"car": {"prefab": project.car("car.glb")}}
    level = project.prefab("level", tags=["t"], layer="L", entities=entities, components={
        "Bag": {"items": [{"name": "rope"}], "friends": ["car/tire"], "later": "sword.asset.json"}})
    project.build()
    program.output_of(program.built("unit/strain_runtime"), level, cwd=project.root)


def shortest_cut_that_reads(path, changes):
    return int(program.output_of(program.built("unit/damage_scene"), path, changes))


@pytest.mark.parametrize("name, content, slack", [
    ("a.fbx", lambda: rich_fbx().binary(), 200), ("a.fbx", lambda: rich_fbx().ascii(), 2),
    ("a.glb", lambda: rich_gltf().glb(), 0), ("a.gltf", lambda: rich_gltf().gltf(), 0),
    ("a.fbx", (program.CARS / "v2/car_basic.fbx").read_bytes, 200),
], ids=["binary-fbx", "ascii-fbx", "glb", "gltf", "car"])
def test_a_cut_scene_is_refused_and_a_changed_one_does_no_harm(tmp_path, name, content, slack):
    """The slack is the file's footer, which holds nothing."""
    path = tmp_path / name
    path.write_bytes(content())
    assert shortest_cut_that_reads(path, 2000) >= path.stat().st_size - slack


@needs_corpus
@pytest.mark.parametrize("path", files(CORPUS / "fbx", "*sausage*.fbx", "*blend_shape*.fbx", "*lod_group*.fbx"))
def test_damage_to_real_files_does_no_harm(path):
    assert shortest_cut_that_reads(path, 200) > path.stat().st_size // 2
