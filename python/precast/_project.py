"""The project around a scene: its other assets and its types."""
from __future__ import annotations

import os

from ._link import Link, current
from ._scene import Scene, open_scene
from ._values import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _start(folder: str, scene: str) -> Link:
    from ._program import ProgramLink

    current.link = ProgramLink(folder, scene)
    return current.link


def _link() -> Link:
    return current.link or _start(os.getcwd(), "")


def load(scene: str | os.PathLike[str]) -> Scene:
    """A scene, by its name as an asset. Outside a build it may be a path too, and each call reads the project afresh.

    The project is the one around the file, or else the one around the current folder, or else the last that was used.
    """
    name = os.fspath(scene)
    if current.is_in_build:
        return open_scene(_link(), name)
    from ._program import is_in_project

    folder = os.getcwd()
    if os.path.isfile(name):
        name = os.path.abspath(name)
        if is_in_project(os.path.dirname(name)) or not is_in_project(folder):
            folder = os.path.dirname(name)
    elif not is_in_project(folder):
        folder = getattr(current.link, "folder", folder)
    link = _start(folder, name)
    return open_scene(link, link.ask("subject")[0])


def assets(pattern: str = "**") -> list[str]:
    """The sorted names of the scenes, prefabs and data assets that match a glob, such as ``incoming/*.fbx``."""
    return list(_link().ask("assets", pattern)[0])


def types(pattern: str = "*") -> list[str]:
    """The sorted names of the component and asset types that match a glob, or contain this text. Case is ignored."""
    return list(_link().ask("types", pattern)[0])


def defaults(type_name: str) -> dict[str, Any]:
    """Every field of a type, with its default."""
    return dict(plain(_link().type_defaults(type_name)))
