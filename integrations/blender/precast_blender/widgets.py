"""One widget for each kind of value: the Blender property that draws it, and the way between that and the file.

A conversion raises ValueError or TypeError for a stored value that it cannot show.
"""
import ctypes
import dataclasses
import math
from typing import Any, Callable, Optional

import bpy
import mathutils

from .schema import Field, Shape

WIDEST = 2**31 - 1


@dataclasses.dataclass
class Widget:
    kind: Callable[..., Any]
    options: dict[str, Any]
    shown: Callable[[Any], Any]
    stored: Callable[[Any], Any]
    blank: Any


def same(value: Any) -> Any:
    return value


def as_switch(value: Any) -> bool:
    return ("0", "false", "no", "1", "true", "yes").index(str(value).lower()) > 2


def as_small_integer(value: Any) -> int:
    if abs(int(value)) > WIDEST:
        raise ValueError
    return int(value)


def as_written(number: float) -> float:
    """A widget's 0.1 is a float, and would be 0.10000000149."""
    return float(f"{number:.7g}")


def with_digits_of(former: Any, numbers: list[Any]) -> list[Any]:
    """Blender sets a vector as a whole, in floats. The axes that were not touched keep all their digits."""
    if not isinstance(former, list) or len(former) != len(numbers):
        return numbers
    return [old if isinstance(old, float) and as_written(ctypes.c_float(old).value) == new else new
            for old, new in zip(former, numbers)]


def as_text(value: Any) -> str:
    if not isinstance(value, (str, int, float, type(None))):
        raise TypeError
    return "" if value is None else str(value)


def number_options(shape: Shape, entry: dict[str, Any]) -> dict[str, Any]:
    if shape.kind == "int":
        return {"min": max(math.ceil(entry.get("min", -WIDEST)), shape.limits[0], -WIDEST),
                "max": min(math.floor(entry.get("max", WIDEST)), shape.limits[1], WIDEST)}
    limits = {key: entry[key] for key in ("min", "max") if key in entry}
    return {**limits, "precision": 3}


def within(options: dict[str, Any], number: Any) -> Any:
    """Blender keeps to the limits for the mouse, but not for a script."""
    return max(options.get("min", number), min(options.get("max", number), number))


def number_widget(shape: Shape, entry: dict[str, Any]) -> Widget:
    options = number_options(shape, entry)
    if shape.kind == "float":
        options["subtype"] = "FACTOR" if "min" in options and "max" in options else \
            "DISTANCE" if entry.get("space") == "length" else "NONE"
        return Widget(bpy.props.FloatProperty, options, float, lambda value: within(options, as_written(value)), 0.0)
    if shape.limits[1] >= 2**32:
        return Widget(bpy.props.StringProperty, {}, lambda value: str(int(value)), int, "0")
    return Widget(bpy.props.IntProperty, options, as_small_integer, lambda value: within(options, value), 0)


def enumerator_index(shape: Shape, name: Any) -> int:
    for index, each in enumerate(shape.entry["values"]):
        if str(name).strip().lower() in map(str.lower, (each["name"], *each.get("was", ()), str(each["value"]))):
            return index
    raise ValueError


def enum_widget(shape: Shape) -> Widget:
    values = shape.entry["values"]
    names = [each["name"] for each in values]
    if shape.kind == "enum":
        items = [(each["name"], each["name"], each.get("doc", ""), index) for index, each in enumerate(values)]
        return Widget(bpy.props.EnumProperty, {"items": items}, lambda name: enumerator_index(shape, name),
                      names.__getitem__, 0)
    if len(values) > 31:
        return Widget(bpy.props.StringProperty, {}, ", ".join, lambda text: text.replace(",", " ").split(), "")

    def shown(value: Any) -> int:
        given = value if isinstance(value, list) else str(value).replace(",", " ").replace("|", " ").split()
        return sum({1 << enumerator_index(shape, name) for name in given})

    items = [(each["name"], each["name"], each.get("doc", ""), 1 << index)
             for index, each in enumerate(values) if each["value"]]
    return Widget(bpy.props.EnumProperty, {"items": items, "options": {"ENUM_FLAG"}}, shown,
                  lambda bits: [name for index, name in enumerate(names) if bits >> index & 1], 0)


def numbers_of(value: Any, count: int) -> list[float]:
    numbers = [float(part) for part in (value.split(",") if isinstance(value, str) else value)]
    # Colour pickers give three numbers.
    numbers += [1.0] if count == 4 and len(numbers) == 3 else []
    if len(numbers) != count:
        raise ValueError
    return numbers


# Files have Y up, and Blender has Z.
def shown_rotation(value: Any) -> Any:
    if isinstance(value, dict):
        angles = [math.radians(angle) for angle in numbers_of(value.get("euler"), 3)]
        w, x, y, z = mathutils.Euler(angles).to_quaternion()
    else:
        x, y, z, w = numbers_of(value, 4)
    return mathutils.Quaternion((w, x, -z, y)).normalized().to_euler()


def stored_rotation(angles: Any) -> list[float]:
    w, x, y, z = mathutils.Euler(angles).to_quaternion()
    return [as_written(number) for number in (x, z, -y, w)]


def vector_widget(shape: Shape, item: Shape, field: Field) -> Widget:
    space = field.entry.get("space") if shape.count > 2 else None
    if shape.entry["rotation"] or space == "rotation":
        return Widget(bpy.props.FloatVectorProperty, {"subtype": "EULER"}, shown_rotation, stored_rotation, (0, 0, 0))
    number: Any = int if item.kind == "int" else as_written
    options = {**number_options(item, field.entry), "size": shape.count, "subtype": "XYZ"}
    if item.kind == "float" and shape.count > 2 and field.name.lower().endswith(("color", "colour")):
        options.update(subtype="COLOR", soft_min=0, soft_max=1)
    sign = {"point": -1, "direction": -1, "extent": 1, "scale": 1}.get(str(space))

    def turned(numbers: list[float], second: int, third: int) -> list[Any]:
        swapped = [numbers[0], numbers[2] * second, numbers[1] * third, *numbers[3:]] if sign else numbers
        return [number(each + 0) for each in swapped]

    return Widget(bpy.props.IntVectorProperty if item.kind == "int" else bpy.props.FloatVectorProperty, options,
                  lambda value: turned(numbers_of(value, shape.count), sign or 1, 1),
                  lambda value: turned(list(value), 1, sign or 1), [0] * shape.count)


def entity_widget() -> Widget:
    """A pointer follows its object through every rename."""
    def stored(name: str) -> Any:
        return bpy.context.scene.objects.get(name) or bpy.data.objects.get(name) or name or None

    return Widget(bpy.props.StringProperty, {},
                  lambda value: value.name if isinstance(value, bpy.types.Object) else as_text(value), stored, "")


def widget_for(shape: Shape, field: Field, search_assets: Callable[[str], Any]) -> Optional[Widget]:
    """None for what has parts. `field` is the one that the value is, or is an item of."""
    if shape.kind == "bool":
        return Widget(bpy.props.BoolProperty, {}, as_switch, same, False)
    if shape.kind in ("int", "float"):
        return number_widget(shape, field.entry)
    if shape.kind in ("enum", "flags"):
        return enum_widget(shape)
    if shape.kind == "vector" and shape.item:
        return vector_widget(shape, shape.item, field)
    if shape.kind == "entity":
        return entity_widget()
    if shape.kind == "asset":
        return Widget(bpy.props.StringProperty, {"search": search_assets(field.entry.get("kind", ""))}, as_text,
                      lambda name: name.strip() or None, "")
    if shape.kind in ("text", "any"):
        return Widget(bpy.props.StringProperty, {}, as_text,
                      lambda text: text.encode()[:shape.count - 1].decode(errors="ignore") if shape.count else text, "")
    return None
