"""The Precast tab of the sidebar. Drawing looks only at the active object, and never runs the command."""
import textwrap
from typing import Any

import bpy

from . import fields, project, report, stamps, storage

ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "CHECKMARK"}
MOST_LINES = 30
PIXELS_PER_LETTER = 6.5


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def draw_text(layout: Any, text: str, icon: str, width: float, object_name: str = "") -> None:
    row = layout.row()
    column = row.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(text, max(int((width - 80) / PIXELS_PER_LETTER), 16))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
    if object_name:
        row.operator("precast.select", text="", icon="RESTRICT_SELECT_OFF").name = object_name


def draw_report(layout: Any, width: float) -> None:
    for line in report.lines[:MOST_LINES]:
        draw_text(layout.box(), line.text, ICONS[line.severity], width, line.object_name)
    if len(report.lines) > MOST_LINES:
        layout.label(text=f"and {len(report.lines) - MOST_LINES} more")


def draw_raw(layout: Any, thing: Any, key: str) -> None:
    if isinstance(thing[key], (str, int, float)):
        layout.prop(thing, f'["{bpy.utils.escape_identifier(key)}"]', text=key, translate=False)
    else:
        layout.label(text=key, translate=False)


def draw_items(layout: Any, context: Any, row: fields.Row) -> None:
    items = row.value(context.object)
    is_list = row.shape.kind == "list"
    heading = layout.row()
    heading.label(text=row.label, translate=False)
    if is_list and len(items) < len(row.rows):
        heading.operator("precast.add_item", text="", icon="ADD", emboss=False).field = row.attribute
    for index, item in enumerate(row.rows[:len(items)]):
        line = layout.row(align=True)
        draw_row(line.column(), context, item)
        if is_list:
            button = line.operator("precast.remove_item", text="", icon="REMOVE", emboss=False)
            button.field, button.index = row.attribute, index
    if len(items) > len(row.rows):
        layout.label(text=f"and {len(items) - len(row.rows)} more")


def draw_row(layout: Any, context: Any, row: fields.Row) -> None:
    thing = context.object
    if row.shape.kind == "struct" and (not row.steps or row.can_show(thing)):
        box = layout.box() if row.steps else layout
        if not row.steps:
            box.label(text=row.label, translate=False)
        for inner in row.rows:
            draw_row(box, context, inner)
    elif not row.can_show(thing):
        line = layout.row()
        line.alert = True
        line.label(text=f"{row.label}: {row.whole(thing)}", icon="QUESTION", translate=False)
        line.operator("precast.reset_field", text="", icon="LOOP_BACK").field = row.attribute
    elif row.shape.kind == "entity":
        layout.prop_search(thing, row.attribute, context.scene, "objects", translate=False)
    elif row.widget:
        layout.column().prop(thing, row.attribute, translate=False)
    else:
        draw_items(layout, context, row)


def draw_components(layout: Any, context: Any) -> None:
    thing = context.object
    for name in storage.keys_by_component(thing, project.current.components):
        if name not in fields.components:
            continue
        box = layout.box()
        heading = box.row()
        heading.label(text=name, icon="PROPERTIES", translate=False)
        heading.operator("precast.remove_component", text="", icon="X", emboss=False).component = name
        for row in fields.components[name].rows:
            draw_row(box, context, row)
    unknown = storage.strangers(thing, project.current.components)
    if unknown:
        box = layout.box()
        box.label(text="Unknown, and kept", icon="QUESTION")
        for key in unknown:
            draw_raw(box, thing, key)
    layout.operator("precast.add_component", icon="ADD")


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Precast"
    layout: Any

    def form(self) -> Any:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        return self.layout


class ExportPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "PRECAST_PT_export"
    bl_label = "Export"

    def draw(self, context: Any) -> None:
        layout = self.form()
        width = context.region.width / context.preferences.system.ui_scale
        layout.prop(context.scene, "precast_export")
        layout.prop(context.scene, "precast_export_on_save")
        is_own = project.current.own_name and not context.scene.precast_export
        row = layout.row(align=True)
        row.scale_y = 1.4
        row.operator("precast.export", text="Save and Build" if is_own else "Export", icon="EXPORT")
        row.operator("precast.refresh", text="", icon="FILE_REFRESH")
        if project.current.trouble and project.current.trouble not in (line.text for line in report.lines):
            draw_text(layout.box(), project.current.trouble, "ERROR", width)
        draw_report(layout, width)


class ObjectPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object)


class ComponentsPanel(ObjectPanel, bpy.types.Panel):
    bl_idname = "PRECAST_PT_components"
    bl_label = "Components"

    def draw(self, context: Any) -> None:
        if not stamps.is_writable(context.object):
            self.layout.label(text="Set these in its library", icon="LINKED")
        draw_components(self.form(), context)


class EntityPanel(ObjectPanel, bpy.types.Panel):
    bl_idname = "PRECAST_PT_entity"
    bl_label = "Entity"

    def draw(self, context: Any) -> None:
        thing = context.object
        names = ["prefab"] if thing.type == "EMPTY" or thing.precast_prefab else []
        names += ["tags", "layer", "exclude", "collider"]
        names += ["collision_only", "lod_ratios"] if thing.type == "MESH" else []
        names += ["lod"] if thing.precast_lod == "NONE" else ["lod", "lod_distance"]
        for name in names:
            self.form().prop(thing, f"precast_{name}")


class CollectionPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "PRECAST_PT_collection"
    bl_label = "Collection"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.collection) and context.collection != context.scene.collection

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.label(text=context.collection.name, icon="OUTLINER_COLLECTION", translate=False)
        layout.prop(context.collection, "precast_define")
        layout.prop(context.collection, "precast_prefab")


CLASSES = (ExportPanel, ComponentsPanel, EntityPanel, CollectionPanel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
