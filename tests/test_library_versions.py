"""The libraries that shape cooked bytes are inputs of the jobs that use them."""
import json
import pathlib
import re

import pytest

from support import program
from support.images import png
from support.materials import Painted
from support.project import Project


def library_of(module):
    """The file that the module loads, by the name that it asks for."""
    stem = {"astc": "astcenc", "meshopt": "meshoptimizer", "qhull": "qhull_r"}[module]
    listed = program.execute("ldd", program.built(f"lib/precast/{module}.so")).stdout
    return pathlib.Path(re.search(rf"=> (\S*lib{stem}\S*)", listed)[1])


def with_another_build_id(content):
    at = content.index(b"\3\0\0\0GNU\0") + 8
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1:]


def kinds_cooked(project, **env):
    project.run("build", "--timeline", "timeline.json", env=env).succeeds()
    events = json.loads((project.root / "timeline.json").read_text())["traceEvents"]
    return sorted(each["name"] for each in events
                  if each["cat"] == "built" and each["name"].split()[0] in ("meshes", "shape", "texture"))


def fill(project, cache):
    project.write("assets/s.glb", Painted().paint("a", node_extras={"precast.collider": "hull"}).glb())
    project.write("assets/phone.png", png(32, 32, (1, 2, 3)))
    project.write("assets/desk.png", png(32, 32, (1, 2, 3)))
    project.settings(rules=[{"match": "phone.png", "texture": {"format": "astc_4x4"}}])
    project.cache = cache
    return project


@pytest.mark.parametrize("module, job", [("astc", "texture phone.png"), ("meshopt", "meshes s.glb"),
                                         ("qhull", "shape s.glb#hull/a")])
def test_another_build_of_a_library_cooks_just_what_it_shapes(bare, tmp_path, module, job):
    assert job in kinds_cooked(fill(bare, bare.cache))
    library = library_of(module)
    copy = tmp_path / "elsewhere" / library.name
    copy.parent.mkdir()
    copy.write_bytes(library.read_bytes())
    assert kinds_cooked(fill(Project(tmp_path / "other"), bare.cache), LD_LIBRARY_PATH=str(copy.parent)) == []
    copy.write_bytes(with_another_build_id(library.read_bytes()))
    assert kinds_cooked(bare, LD_LIBRARY_PATH=str(copy.parent)) == [job]
    assert kinds_cooked(bare) == []
