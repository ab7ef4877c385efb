"""What happens by itself. A file that belongs to no project is left alone."""
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import command, exporting, panels, project, report, stamps

SECONDS_BETWEEN_LOOKS = 1.0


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
def before_save(*_: Any) -> None:
    if not exporting.is_saving:
        project.refresh_if_stale()
    if project.current.root and not exporting.is_saving:
        exporting.prepare()


def draw_problems(menu: Any, context: Any) -> None:
    panels.draw_report(menu.layout, 600)


@persistent
def after_save(*_: Any) -> None:
    if exporting.is_saving:
        return
    # It may have been saved into another project.
    project.refresh_if_stale()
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


HANDLERS = {"load_post": after_load, "depsgraph_update_post": after_change,
            "save_pre": before_save, "save_post": after_save}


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
