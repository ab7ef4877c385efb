"""The frozen project of format version 1."""
import shutil

from support import program
from support.project import Project

FROZEN = program.ROOT / "tests/frozen/v1"
LEVEL = "levels/level.prefab.json"


def thaw(folder):
    return Project(shutil.copytree(FROZEN / "project", folder / "project"))
