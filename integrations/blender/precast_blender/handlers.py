"""What happens by itself. A file that belongs to no project is left alone."""
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import command, exporting, panels, project, report, stamps

SECONDS_BETWEEN_LOOKS = 1.0

# As they were when a save began. Blender does not say where it will write, nor whether that is only a copy.
path_before = ""
file_before: Any = None
place_before: Any = None


def look_at_project() -> float:
    if project.refresh_if_stale():
        panels.redraw()
    return SECONDS_BETWEEN_LOOKS


@persistent
def after_load(*_: Any) -> None:
    report.lines.clear()
    stamps.load_names()
    project.refresh()
    # Only what shares a stamp needs it now, but later nothing would say which was there first.
    if project.current.root:
        stamps.stamp_all()


@persistent
def after_change(*_: Any) -> None:
    if project.current.root:
        stamps.stamp_if_new()


@persistent
def after_undo(*_: Any) -> None:
    if project.current.root:
        stamps.stamp_all(is_after_undo=True)


def place_in_project() -> tuple[str, str]:
    project.refresh_if_stale()
    return project.current.root, exporting.way_to_destination()


@persistent
def before_save(*_: Any) -> None:
    global path_before, file_before, place_before
    if exporting.is_saving:
        return
    path_before = bpy.data.filepath
    file_before, place_before = project.state_of(bpy.data.filepath), place_in_project()
    if project.current.root:
        exporting.prepare()


def draw_problems(menu: Any, context: Any) -> None:
    panels.draw_report(menu.layout, 600)


@persistent
def after_save(*_: Any) -> None:
    if exporting.is_saving or project.state_of(bpy.data.filepath) == file_before:
        return
    has_new_way = exporting.keep_destination(path_before)
    if (place_in_project() != place_before or has_new_way) and project.current.root:
        exporting.save_again()
    if not bpy.context.scene.precast_export_on_save:
        return
    title = "Saved, but the build fails"
    try:
        exporting.export(is_saved=True)
    except command.Failure:
        title = "Saved, but not exported"
    panels.redraw()
    if any(line.severity == "error" for line in report.lines) and not bpy.app.background:
        bpy.context.window_manager.popup_menu(draw_problems, title=title, icon="ERROR")


HANDLERS = {"load_post": after_load, "depsgraph_update_post": after_change, "undo_post": after_undo,
            "redo_post": after_undo, "save_pre": before_save, "save_post": after_save}


def start() -> None:
    """Blender's data is out of reach while add-ons register."""
    if project.current.seen is None:
        after_load()


def register() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)
    bpy.app.timers.register(start, persistent=True)
    bpy.app.timers.register(look_at_project, first_interval=SECONDS_BETWEEN_LOOKS, persistent=True)


def unregister() -> None:
    for timer in filter(bpy.app.timers.is_registered, (start, look_at_project)):
        bpy.app.timers.unregister(timer)
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    project.current = project.Project()
