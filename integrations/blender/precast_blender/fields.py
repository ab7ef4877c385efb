"""Each field of each component as a property of every object, such as `precast_Health_max`.

Those hold nothing themselves. They read and write the custom properties, so Blender gives them undo and Alt-click.
"""
import copy
import dataclasses
import hashlib
from typing import Any, Optional, Union

import bpy

from . import project, storage, widgets
from .schema import Field, Path, Shape

# Of a list, and of a list inside one. Later items are kept, but have no widgets.
MOST_ITEMS = (32, 4)
Steps = tuple[Union[str, int], ...]


@dataclasses.dataclass
class Row:
    """`path` leads to a custom property, and `steps` to a place inside its value."""
    label: str
    field: Field
    shape: Shape
    path: Path
    steps: Steps
    default: Any  # Of the property.
    attribute: str = ""
    widget: Optional[widgets.Widget] = None
    rows: list["Row"] = dataclasses.field(default_factory=list)

    def whole(self, holder: Any) -> Any:
        value = copy.deepcopy(self.default)
        value = storage.read(holder, project.current.components, self.path, value)
        return as_items(project.current.components, self.path, value)

    def value(self, holder: Any) -> Any:
        """Raises LookupError or TypeError if the stored value has another shape."""
        value = self.whole(holder)
        for step in self.steps:
            value = value[step] if isinstance(step, int) or step in value else None
        return blank_of(self.shape, self.field, self.steps[-1:] == (self.field.name,)) if value is None else value

    def set_value(self, holder: Any, value: Any) -> None:
        box = [self.whole(holder)]
        outer: Any = box
        step: Any = 0
        for inner in self.steps:
            outer, step = outer[step] if isinstance(step, int) else outer.setdefault(step, {}), inner
        outer[step] = value
        storage.write(holder, project.current.components, self.path, box[0])

    def reset(self, holder: Any) -> None:
        if self.steps:
            self.set_value(holder, blank_of(self.shape, self.field, self.steps[-1] == self.field.name))
        else:
            storage.clear(holder, project.current.components, self.path)

    def can_show(self, holder: Any) -> bool:
        try:
            value = self.value(holder)
            if self.widget:
                self.widget.shown(value)
            return bool(self.widget) or isinstance(value, dict if self.shape.kind == "struct" else list)
        except (LookupError, TypeError, ValueError):
            return False


components: dict[str, Row] = {}
by_attribute: dict[str, Row] = {}


def as_items(shapes: Shape, path: Path, value: Any) -> Any:
    """A map may be written as an object."""
    field = shapes.fields[path[0]]
    for name in path[1:]:
        field = field.shape.fields[name]
    key = field.entry.get("map")
    if not key or not isinstance(value, dict) or not field.shape.item:
        return value
    other = next(name for name in field.shape.item.fields if name != key)
    return [{key: name, other: part} for name, part in value.items()]


def blank_of(shape: Shape, field: Field, is_field: bool) -> Any:
    if is_field:
        return copy.deepcopy(field.entry["default"])
    if shape.kind == "struct":
        return {name: copy.deepcopy(each.entry["default"]) for name, each in shape.fields.items()}
    if shape.item:
        if shape.entry.get("rotation"):
            return [0, 0, 0, 1]
        return [blank_of(shape.item, field, False) for _ in range(shape.count)]
    if shape.kind == "enum":
        return shape.entry["values"][0]["name"]
    return {"bool": False, "int": 0, "float": 0.0, "flags": []}.get(shape.kind, "")


def attribute_name(row: Row) -> str:
    name = "_".join(map(str, ("precast", *row.path, *row.steps)))
    is_usable = len(name) <= storage.LONGEST_KEY and name.isidentifier() and name not in by_attribute
    return name if is_usable else "precast_" + hashlib.sha1(repr((row.path, row.steps)).encode()).hexdigest()


def make_property(row: Row, widget: widgets.Widget) -> Any:
    def get(holder: Any) -> Any:
        return widget.shown(row.value(holder)) if row.can_show(holder) else widget.blank

    def put(holder: Any, value: Any) -> None:
        stored = widget.stored(value)
        if row.shape.kind == "vector" and row.can_show(holder):
            stored = widgets.with_digits_of(row.value(holder), stored)
        row.set_value(holder, stored)

    description = row.field.entry.get("doc", "").rstrip(".")
    options: dict[str, Any] = {"options": set(), **widget.options}
    return widget.kind(**options, name=row.label, description=description, get=get, set=put)


def complete(row: Row) -> Row:
    row.attribute = attribute_name(row)
    by_attribute[row.attribute] = row
    row.widget = widgets.widget_for(row.shape, row.field, project.asset_searcher)
    depth = sum(isinstance(step, int) for step in row.steps)
    if row.widget:
        setattr(bpy.types.Object, row.attribute, make_property(row, row.widget))
    elif row.shape.item and depth < len(MOST_ITEMS):
        row.rows = [complete(Row(str(index + 1), row.field, row.shape.item, row.path, (*row.steps, index), row.default))
                    for index in range(min(row.shape.count or MOST_ITEMS[depth], MOST_ITEMS[depth]))]
    for field in row.shape.fields.values():
        label = field.name.replace("_", " ")
        label = label[:1].upper() + label[1:]
        if row.steps:
            row.rows.append(complete(Row(label, field, field.shape, row.path, (*row.steps, field.name), row.default)))
        elif len(".".join((*row.path, field.name)).encode()) <= storage.LONGEST_KEY:
            default = row.default[field.name] if row.default else field.entry["default"]
            row.rows.append(complete(Row(label, field, field.shape, (*row.path, field.name), (), default)))
    return row


def rebuild() -> None:
    unregister()
    for name, field in project.current.components.fields.items():
        # The scene gives these by itself.
        is_given = name in ("Transform", "Shear", "Properties", "Bone", "Skin") and storage.is_builtin(field)
        if not is_given:
            components[name] = complete(Row(name, field, field.shape, (name,), (), None))


def register() -> None:
    project.on_new_types = rebuild


def unregister() -> None:
    for attribute, row in by_attribute.items():
        if row.widget:
            delattr(bpy.types.Object, attribute)
    by_attribute.clear()
    components.clear()
