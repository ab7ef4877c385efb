"""The project that the open file belongs to, as the command describes it."""
import dataclasses
import os
from typing import Any, Callable, Optional

import bpy

from . import command, schema

SETTINGS = "precast.json"
EXPORT = "precast.export"


@dataclasses.dataclass
class Project:
    root: str = ""
    trouble: str = ""
    types: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    components: schema.Shape = dataclasses.field(default_factory=lambda: schema.Shape("struct"))
    tags: Optional[list[str]] = None
    layers: Optional[list[str]] = None
    own_name: str = ""  # If the open file is a scene of the project as it is.
    type_files: list[str] = dataclasses.field(default_factory=list)
    assets: Optional[list[dict[str, str]]] = None
    seen: Any = None


current = Project()
on_new_types: Optional[Callable[[], None]] = None


def export_path(scene: Any, file: Optional[str] = None) -> str:
    """Empty if the scene names none, or a relative one in a file that has no place yet. `file` is the open one."""
    path = str(scene.get(EXPORT, "")).replace("\\", "/")
    if not path.startswith("//") and os.path.isabs(path):
        return os.path.normpath(path)
    folder = os.path.dirname(bpy.data.filepath if file is None else file)
    return os.path.normpath(os.path.join(folder, path.removeprefix("//"))) if path and folder else ""


def find_root() -> str:
    """The nearest folder with settings, above the export or else above the file. Failing that, one with "assets"."""
    folders = []
    for path in filter(None, (export_path(bpy.context.scene), bpy.data.filepath)):
        while path != (path := os.path.dirname(path)):
            folders.append(path)
    roots = [folder for folder in folders if os.path.isfile(os.path.join(folder, SETTINGS))]
    target = export_path(bpy.context.scene)
    plain = [folder for folder in folders if target.startswith(os.path.join(folder, "assets", ""))]
    return (roots + plain + [""])[0]


def state_of(path: str) -> Any:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def state_of_files(root: str) -> Any:
    return root, bpy.data.filepath, [state_of(os.path.join(root, name)) for name in (SETTINGS, "", *current.type_files)]


def take_types(types: list[dict[str, Any]]) -> None:
    if types != current.types:
        current.types = types
        current.components = schema.components_of(types)
        if on_new_types:
            on_new_types()


def ask_command(root: str) -> None:
    if not root:
        raise command.Failure(f"No project: save this file, or export it, below a folder that has {SETTINGS}")
    listing = command.run(root, "assets", bpy.data.filepath or ".")
    current.type_files = sorted({*current.type_files, *listing.get("type_files", ())})
    current.tags, current.layers = listing.get("tags"), listing.get("layers")
    types = command.ask(root, "types")["types"]
    current.own_name = listing["assets"][0]["name"] if listing.get("assets") else ""
    current.type_files = sorted({*current.type_files, *(each["header"] for each in types if "header" in each)})
    take_types(types)


def refresh() -> None:
    """With a broken header, the last good types stay."""
    root = find_root()
    if root != current.root:
        current.root, current.own_name, current.type_files = root, "", []
        take_types([])
    current.trouble, current.assets = "", None
    before = state_of_files(root)
    try:
        ask_command(root)
    except command.Failure as failure:
        current.trouble = str(failure)
    # A file that was saved meanwhile, or that is new to the list, is looked at once more.
    current.seen = before


def refresh_if_stale() -> bool:
    is_stale = bool(state_of_files(find_root()) != current.seen)
    if is_stale:
        refresh()
    return is_stale


def assets_of_kind(kind: str) -> list[str]:
    if current.assets is None:
        try:
            current.assets = command.ask(current.root, "assets", options=("--parts",))["assets"] if current.root else []
        except command.Failure:
            current.assets = []
    # "texture/color" takes any texture, and "material" a Material.
    wanted = kind.split("/")[0].lower()
    return [each["name"] for each in current.assets if not wanted or each["kind"].lower() == wanted]


def asset_searcher(kind: str) -> Any:
    def search(holder: Any, context: Any, text: str) -> list[str]:
        return [name for name in assets_of_kind(kind) if text.lower() in name.lower()]

    return search
