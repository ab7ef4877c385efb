"""What the buttons do."""
from typing import Any

import bpy

from . import command, exporting, fields, panels, project, report, stamps, storage

FINISHED, CANCELLED = {"FINISHED"}, {"CANCELLED"}
# Blender keeps no reference to the strings of a list that a function makes.
component_items: list[tuple[str, str, str]] = []


def list_components(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    rows = sorted(fields.components.values(), key=lambda row: (storage.is_builtin(row.field), row.label))
    component_items[:] = [(row.label, row.label, row.field.entry.get("doc", "").rstrip(".")) for row in rows]
    return component_items


class ObjectEdit:
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}
    report: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object) and stamps.is_writable(context.object)

    def execute(self, context: Any) -> set[str]:
        try:
            self.change(context)
        except (LookupError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return CANCELLED
        panels.redraw()
        return FINISHED

    def change(self, context: Any) -> None:
        raise NotImplementedError


class AddComponent(ObjectEdit, bpy.types.Operator):
    """Give the selected objects one of the game's components"""
    bl_idname = "precast.add_component"
    bl_label = "Add Component"
    bl_property = "component"
    __annotations__ = {"component": bpy.props.EnumProperty(name="Component", items=list_components)}

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def change(self, context: Any) -> None:
        for thing in filter(stamps.is_writable, {context.object, *context.selected_objects}):
            storage.add(thing, project.current.components, self.component)


class RemoveComponent(ObjectEdit, bpy.types.Operator):
    """Take this component and all its values from the object"""
    bl_idname = "precast.remove_component"
    bl_label = "Remove Component"
    __annotations__ = {"component": bpy.props.StringProperty()}

    def change(self, context: Any) -> None:
        storage.remove(context.object, project.current.components, self.component)


class ResetField(ObjectEdit, bpy.types.Operator):
    """Go back to the default"""
    bl_idname = "precast.reset_field"
    bl_label = "Reset"
    __annotations__ = {"field": bpy.props.StringProperty()}

    def change(self, context: Any) -> None:
        fields.by_attribute[self.field].reset(context.object)


class AddItem(ObjectEdit, bpy.types.Operator):
    """Add an item to this list"""
    bl_idname = "precast.add_item"
    bl_label = "Add Item"
    __annotations__ = {"field": bpy.props.StringProperty()}

    def change(self, context: Any) -> None:
        row = fields.by_attribute[self.field]
        if row.shape.item:
            blank = fields.blank_of(row.shape.item, row.field, False)
            row.set_value(context.object, [*row.value(context.object), blank])


class RemoveItem(ObjectEdit, bpy.types.Operator):
    """Take this item out of its list"""
    bl_idname = "precast.remove_item"
    bl_label = "Remove Item"
    __annotations__ = {"field": bpy.props.StringProperty(), "index": bpy.props.IntProperty()}

    def change(self, context: Any) -> None:
        row = fields.by_attribute[self.field]
        items = row.value(context.object)
        del items[self.index]
        row.set_value(context.object, items)


class Refresh(bpy.types.Operator):
    """Read the project's components and assets again"""
    bl_idname = "precast.refresh"
    bl_label = "Refresh"

    def execute(self, context: Any) -> set[str]:
        project.refresh()
        panels.redraw()
        return FINISHED


class Export(bpy.types.Operator):
    """Send this scene to the game. It asks first if a designer's work would be lost"""
    bl_idname = "precast.export"
    bl_label = "Export to Precast"
    __annotations__ = {"force": bpy.props.BoolProperty(name="Export Anyway", options={"HIDDEN", "SKIP_SAVE"})}

    def invoke(self, context: Any, event: Any) -> Any:
        context.window.cursor_set("WAIT")
        try:
            return self.export()
        except exporting.Refusal:
            self.force = True
            return context.window_manager.invoke_props_dialog(self, width=480)
        finally:
            context.window.cursor_set("DEFAULT")

    def draw(self, context: Any) -> None:
        panels.draw_report(self.layout, 480)
        self.layout.label(text="OK exports anyway. Escape keeps the former export.")

    def execute(self, context: Any) -> set[str]:
        try:
            return self.export()
        except exporting.Refusal as refusal:
            self.report({"ERROR"}, f"Not exported. {refusal}")
            return CANCELLED

    def export(self) -> set[str]:
        try:
            exporting.export(self.force)
        except exporting.Refusal:
            raise
        except command.Failure as failure:
            self.report({"ERROR"}, f"Not exported. {failure}")
            return CANCELLED
        finally:
            panels.redraw()
        errors = [line for line in report.lines if line.severity == "error"]
        if errors:
            self.report({"WARNING"}, f"Exported, but the build fails. {errors[0].text}")
        else:
            self.report({"INFO"}, "Exported")
        return FINISHED


class SelectObject(bpy.types.Operator):
    """Select the object that this is about"""
    bl_idname = "precast.select"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"name": bpy.props.StringProperty()}

    def execute(self, context: Any) -> set[str]:
        thing = context.view_layer.objects.get(self.name)
        if not thing:
            self.report({"WARNING"}, f'"{self.name}" is in a collection that this view layer does not show')
            return CANCELLED
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for selected in context.selected_objects:
            selected.select_set(False)
        thing.hide_set(False)
        thing.select_set(True)
        context.view_layer.objects.active = thing
        return FINISHED


def draw_menu_item(menu: Any, context: Any) -> None:
    menu.layout.operator(Export.bl_idname, text="Precast")


CLASSES = (AddComponent, RemoveComponent, ResetField, AddItem, RemoveItem, Refresh, Export, SelectObject)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_item)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_item)
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
