"""What a fresh machine lacks. A test that needs one of these skips, and names it."""
import glob
import importlib.util
import os
import pathlib
import shutil

import pytest

from support.program import ROOT

CORPUS = pathlib.Path(os.environ.get("PRECAST_CORPUS", ROOT.parent / "shared/corpus"))
ASSIMP_MODELS = pathlib.Path("/usr/share/assimp/models")
CONDA = ROOT / "build/conda"
NPM = ROOT / "build/npm"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the corpus (PRECAST_CORPUS)")
needs_assimp_models = pytest.mark.skipif(not ASSIMP_MODELS.is_dir(), reason="needs assimp-testmodels")
needs_glm = pytest.mark.skipif(not os.path.isdir("/usr/include/glm"), reason="needs libglm-dev")
needs_entt = pytest.mark.skipif(not (CONDA / "include/entt").is_dir(), reason="needs EnTT (tools/conda.sh)")
needs_ode = pytest.mark.skipif(not os.path.isdir("/usr/include/ode"), reason="needs libode-dev")
needs_open_cascade = pytest.mark.skipif(not os.path.isfile("/usr/include/opencascade/STEPCAFControl_Reader.hxx"),
                                        reason="needs libocct-data-exchange-dev")
needs_npm = pytest.mark.skipif(not (NPM / "node_modules").is_dir(), reason="needs npm packages (tools/npm.sh)")
needs_squish = pytest.mark.skipif(not os.path.isfile("/usr/include/squish.h"), reason="needs libsquish-dev")
needs_mesa = pytest.mark.skipif(not glob.glob("/usr/lib/*/libEGL_mesa.so.0"), reason="needs libegl-mesa0")
needs_pillow = pytest.mark.skipif(not importlib.util.find_spec("PIL"), reason="needs python3-pil")


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"needs {name}")


def files(folder, *patterns):
    """Parameters for a test. Without the folder there is one, so that the skip shows."""
    found = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return [pytest.param(path, id=str(path.relative_to(folder))) for path in found] or [None]
