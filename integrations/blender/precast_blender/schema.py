"""The game's types, from what `precast types --json` prints."""
import dataclasses
import re
from typing import Any, Optional

Path = tuple[str, ...]


@dataclasses.dataclass
class Shape:
    """`kind` is bool, int, float, text, entity, asset, any, enum, flags, vector, array, list or struct."""
    kind: str
    entry: dict[str, Any] = dataclasses.field(default_factory=dict)
    item: Optional["Shape"] = None
    count: int = 0
    limits: tuple[int, int] = (0, 0)
    fields: dict[str, "Field"] = dataclasses.field(default_factory=dict)
    former: dict[str, str] = dataclasses.field(default_factory=dict)

    def find(self, name: str) -> Optional["Field"]:
        return self.fields.get(name) or self.fields.get(self.former.get(name, ""))

    def add(self, field: "Field") -> None:
        self.fields[field.name] = field
        self.former.update({name: field.name for name in field.entry.get("was", ())})


@dataclasses.dataclass
class Field:
    name: str
    shape: Shape
    entry: dict[str, Any]


KINDS = {"bool": "bool", "float": "float", "double": "float", "string": "text", "entity": "entity", "asset": "asset"}


def vector(item: Shape, count: int, is_rotation: bool = False) -> Shape:
    is_small = 2 <= count <= 4 and item.kind in ("float", "int") and item.limits[1] < 2**31
    return Shape("vector" if is_small else "array", {"rotation": is_rotation}, item, count)


def shape_of(name: str, entries: dict[str, Any]) -> Shape:
    if found := re.fullmatch(r"list<(.*)>", name):
        return Shape("list", item=shape_of(found[1], entries))
    if found := re.fullmatch(r"(list<.*>|[^\[]*)\[(\d+)]((?:\[\d+])*)", name):
        is_text = found[1] == "char" and not found[3]
        count = int(found[2])
        return Shape("text", count=count) if is_text else vector(shape_of(found[1] + found[3], entries), count)
    if found := re.fullmatch(r"(u?)int(\d+)", name):
        bits = int(found[2])
        return Shape("int", limits=(0, 2**bits - 1) if found[1] else (-2**(bits - 1), 2**(bits - 1) - 1))
    if name in ("quat", "dquat"):
        return vector(Shape("float"), 4, is_rotation=True)
    return declared(entries[name], entries) if name in entries else Shape(KINDS.get(name, "any"))


def declared(entry: dict[str, Any], entries: dict[str, Any]) -> Shape:
    if entry["kind"] in ("enum", "flags"):
        return Shape(entry["kind"], entry)
    if entry["kind"] in ("vector", "quaternion"):
        return vector(shape_of(entry["type"], entries), len(entry["offsets"]), entry["kind"] == "quaternion")
    shape = Shape("struct", entry)
    # A struct that has a list of itself would never end.
    others = {name: each for name, each in entries.items() if each is not entry}
    for field in entry["fields"]:
        shape.add(Field(field["name"], shape_of(field["type"], others), field))
    return shape


def components_of(types: list[dict[str, Any]]) -> Shape:
    """As one struct, which has a field for each."""
    entries = {entry["name"]: entry for entry in types}
    components = Shape("struct")
    for entry in types:
        if entry["kind"] == "component":
            components.add(Field(entry["name"], declared(entry, entries), entry))
    return components


def follow(components: Shape, key: str) -> tuple[Path, Shape, list[str]]:
    """How far a dotted key leads through structs: that path in today's names, what is there, and the steps left."""
    path: Path = ()
    shape = components
    steps = key.replace("__", ".").split(".")
    while steps and (field := shape.find(steps[0])):
        path, shape, steps = (*path, field.name), field.shape, steps[1:]
    return path, shape, steps
