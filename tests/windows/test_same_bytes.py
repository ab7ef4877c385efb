"""Windows and Linux cook the same bytes, and write the same identity files and packs."""
import shutil

from support import program
from support.heavy import ASSIMP_MODELS, CORPUS, needs_assimp_models, needs_corpus
from support.project import Project
from windows.wine import run_natively, without_headers


def products(project):
    return {path.relative_to(project.root): path.read_bytes()
            for pattern in ("cooked/**/*.pc", "**/*.ids", "*.pack") for path in project.root.glob(pattern)}


def assert_same_on_both(windows, config, command):
    linux = Project(windows.root.with_name("linux"))
    shutil.copytree(windows.root, linux.root, dirs_exist_ok=True)
    windows.run(*command)
    run_natively(config, linux, *command, may_fail=True)
    ours, theirs = products(windows), products(linux)
    assert len(theirs) > 5
    assert [str(name) for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)] == []


def test_the_town_with_its_meshes_textures_shapes_and_clips(bare, pytestconfig):
    for example in ("town", "town_centre"):
        shutil.copytree(program.ROOT / "examples" / example, bare.root, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("cooked", ".precast", "build", "*.obj", "*.obj.ids"))
    without_headers(bare, pytestconfig)
    assert_same_on_both(bare, pytestconfig, ("build",))
    bare.prefab("level", entities={"town": {"prefab": "levels/town.prefab.json"}})
    bare.edit("precast.json", '"assets":', '"roots": ["level.prefab.json"], "assets":')
    assert_same_on_both(bare, pytestconfig, ("pack", "-o", "game.pack"))
    assert (bare.root / "game.pack").exists()


@needs_corpus
def test_real_fbx_files(bare, pytestconfig):
    for path in (CORPUS / "fbx").glob("*.fbx"):
        bare.write(f"assets/{path.name}", path.read_bytes())
    assert_same_on_both(bare, pytestconfig, ("build",))


@needs_assimp_models
def test_real_gltf_and_ifc_files(bare, pytestconfig):
    for folder in ("glTF2", "IFC"):
        shutil.copytree(ASSIMP_MODELS / folder, bare.root / "assets" / folder, ignore=shutil.ignore_patterns("draco"))
    assert_same_on_both(bare, pytestconfig, ("build",))
