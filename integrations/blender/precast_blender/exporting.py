"""An export is the command's work on a saved file, so the open one is never changed by it."""
import contextlib
import os
import tempfile
from typing import Iterator

import bpy

from . import command, project, report, stamps

OTHER_FORMATS = (".gltf", ".fbx", ".blend", ".dae", ".obj", ".ply", ".stl")

is_saving = False


class Refusal(command.Failure):
    """The export is made, but would lose work or has errors. It can be forced."""


def destination() -> str:
    """The scene that the game gets: the export, or the open file itself."""
    path = project.export_path(bpy.context.scene)
    stem, ending = os.path.splitext(path)
    # Levels may name an earlier "car.gltf.glb", which must not be left behind.
    if path and ending.lower() != ".glb":
        path = (stem if ending.lower() in OTHER_FORMATS and not os.path.exists(path + ".glb") else path) + ".glb"
    return path or (bpy.data.filepath if project.current.own_name else "")


def way_to(path: str) -> str:
    try:
        return str(bpy.path.relpath(path)) if path and bpy.data.filepath else path
    except ValueError:  # It is on another drive.
        return path


def way_to_destination() -> str:
    return way_to(destination())


def keep_destination(former_file: str) -> bool:
    """After Save As. Blender remaps its own relative paths, but not a property's. Returns whether any has changed."""
    has_changed = False
    for scene in bpy.data.scenes:
        path = project.export_path(scene, former_file)
        if path and not scene.library and path != project.export_path(scene):
            scene[project.EXPORT] = way_to(path)
            has_changed = True
    return has_changed


def warn_of_other_format() -> list[report.Line]:
    named = project.export_path(bpy.context.scene)
    if named in (destination(), bpy.data.filepath) or not os.path.isfile(named):
        return []
    old, new = os.path.basename(named), os.path.basename(destination())
    return [report.Line("warning", f"The export is {new}. Levels go on using {old} until: precast mv {old} {new}")]


def prepare() -> None:
    """Before the file is written."""
    in_use = stamps.stamp_all()
    stamps.allow_overrides()
    stamps.name_prefabs(way_to_destination())
    stamps.save_names(in_use)


def save(**options: object) -> None:
    global is_saving
    is_saving = True
    try:
        (bpy.ops.wm.save_as_mainfile if options else bpy.ops.wm.save_mainfile)(**options)
    except RuntimeError as error:
        raise command.Failure(f"The file could not be written: {error}") from error
    finally:
        is_saving = False


def save_again() -> None:
    """With what prepare adds. The backup stays that of the artist's own save."""
    paths = bpy.context.preferences.filepaths
    backups, paths.save_version = paths.save_version, 0
    try:
        prepare()
        save()
    finally:
        paths.save_version = backups


@contextlib.contextmanager
def saved_copy() -> Iterator[str]:
    """Beside the file, where its relative paths hold. Its dot hides it from builds."""
    folder = os.path.dirname(bpy.data.filepath) or tempfile.gettempdir()
    path = os.path.join(folder, f".precast-{os.urandom(4).hex()}.blend")
    try:
        save(filepath=path, copy=True, compress=False, relative_remap=False)
        yield path
    finally:
        with contextlib.suppress(OSError):
            os.remove(path)


def check(result: command.Result, file: str) -> None:
    for each in result["diagnostics"]:
        if os.path.basename(each.get("file", "")) == os.path.basename(file):
            each["file"] = bpy.data.filepath
    if command.errors_of(result):
        report.lines[:] = report.refusal(result)
        first = next(line for line in report.lines if line.severity == "error")
        raise (Refusal if result.get("can_force", True) else command.Failure)(first.text)


def deliver(file: str, is_forced: bool) -> list[report.Line]:
    root, scene = project.current.root, destination()
    if scene == bpy.data.filepath:
        if not is_forced:
            check(command.run(root, "impact", scene, file), file)
        save()
        return []
    result = command.run(root, "replace", scene, file, options=("--force",) if is_forced else ())
    check(result, file)
    # The build does not convert it again, so only this has Blender's own warnings.
    return [report.line_of(each) for each in result["diagnostics"] if each["code"] == "tool-warning"]


def export(is_forced: bool = False, is_saved: bool = False) -> None:
    """Raises Failure. Either way, the report has all there is to say."""
    report.lines.clear()
    try:
        project.refresh_if_stale()
        if project.current.trouble:
            project.refresh()
        if project.current.trouble or not destination():
            raise command.Failure(project.current.trouble or "Choose a file to export to")
        if is_saved:
            lines = [] if destination() == bpy.data.filepath else deliver(bpy.data.filepath, is_forced)
        else:
            prepare()
            with saved_copy() as file:
                lines = deliver(file, is_forced)
        built = command.run(project.current.root, "build", destination(), options=("--dependants",))
    except command.Failure as failure:
        report.lines[:] = report.lines or [report.Line("error", str(failure))]
        raise
    project.current.assets = None
    all_well = report.Line("note", f"{os.path.basename(destination())} is built")
    report.lines[:] = warn_of_other_format() + lines + report.lines_of(built) or [all_well]
