"""Whatever real scene Precast cooks, Khronos's validator finds no error in its export."""
import shutil

import pytest

from support import program
from support.glb import validator_errors
from support.heavy import ASSIMP_MODELS, CORPUS, needs_assimp_models, needs_corpus, needs_npm

SCENES = (".fbx", ".glb", ".gltf")
KEPT = (*SCENES, ".bin", ".png", ".jpg", ".jpeg", ".tga", ".bmp")


@needs_npm
@pytest.mark.parametrize("folder, least, may_be_damaged", [
    pytest.param(program.CARS, 10, False, id="cars"),
    pytest.param(CORPUS, 160, False, id="corpus", marks=needs_corpus),
    pytest.param(ASSIMP_MODELS / "glTF2", 30, True, id="assimp-gltf", marks=needs_assimp_models),
    pytest.param(ASSIMP_MODELS / "FBX", 15, True, id="assimp-fbx", marks=needs_assimp_models)])
def test_the_validator_finds_no_error(bare, folder, least, may_be_damaged):
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in KEPT)
    for name in names:
        (bare.root / "assets" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, bare.root / "assets" / name)
    bare.settings(rules=[{"match": "**", "identity": False, "texture": {"max": 64, "quality": "fast"}}])
    exports = []
    for name in (name for name in names if name.suffix.lower() in SCENES):
        out = bare.root / "out" / f"{name}.glb"
        result = bare.run("export", name, "-o", out)
        if result.status == 0 or not may_be_damaged or bare.run("inspect", f"assets/{name}").status == 0:
            assert result.errors == [], name
            exports.append(out)
    assert len(exports) >= least
    assert validator_errors(*exports) == {}
