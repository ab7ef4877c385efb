"""Precast's own settings of objects, collections and scenes, over the custom properties that hold them."""
from typing import Any, Callable

import bpy

from . import project, storage, widgets

DEFINE = "precast.define"
ON_SAVE = "precast.export_on_save"
COLLIDERS = ("none", "box", "sphere", "capsule", "hull", "mesh")

registered: list[tuple[Any, str]] = []


def over(key: str, shown: Callable[[Any], Any], blank: Any, stored: Callable[[Any], Any] = widgets.same) -> Any:
    """The accessors of a setting that is left out of the file while it is `blank`."""
    def get(holder: Any) -> Any:
        try:
            return shown(storage.plain(holder[key])) if key in holder else blank
        except (TypeError, ValueError):
            return blank

    def put(holder: Any, value: Any) -> None:
        holder.pop(key, None)
        if value != blank:
            holder[key] = storage.storable(stored(value))

    return {"get": get, "set": put, "options": set()}


def as_words(value: Any) -> str:
    return ", ".join(f"{each:g}" if isinstance(each, float) else str(each) for each in value) \
        if isinstance(value, list) else widgets.as_text(value)


def as_numbers(text: str) -> Any:
    try:
        return [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        return text


def as_collider(value: Any) -> int:
    text = str(value).strip().lower()
    return COLLIDERS.index(text) if text in COLLIDERS else COLLIDERS.index("mesh") * widgets.as_switch(value)


def search_layers(holder: Any, context: Any, text: str) -> list[str]:
    return project.current.layers or []


def search_tags(holder: Any, context: Any, text: str) -> list[str]:
    """Each suggestion completes the last tag, or adds one."""
    known = project.current.tags or []
    chosen = [tag for tag in map(str.strip, text.split(",")) if tag in known]
    return [", ".join([*chosen, tag]) for tag in known if tag not in chosen]


def set_defined(collection: Any, is_on: bool) -> None:
    if is_on:
        collection[DEFINE] = collection.get(DEFINE) or collection.name
    else:
        collection.pop(DEFINE, None)


def object_controls() -> dict[str, Any]:
    props = bpy.props
    return {
        "prefab": props.StringProperty(
            name="Prefab", description="The prefab of the project that this stands for",
            search=project.asset_searcher("prefab"), **over("precast.prefab", widgets.as_text, "", str.strip)),
        "exclude": props.BoolProperty(name="Exclude", description="Leave this and all below it out of the game",
                                      **over("precast.exclude", widgets.as_switch, False)),
        "tags": props.StringProperty(name="Tags", description="With commas between them", search=search_tags,
                                     **over("precast.tags", as_words, "")),
        "layer": props.StringProperty(name="Layer", search=search_layers, **over("precast.layer", widgets.as_text, "")),
        "collider": props.EnumProperty(
            name="Collider", description="The shape that is fitted to the mesh",
            items=[(name.upper(), name.title(), "") for name in COLLIDERS],
            **over("precast.collider", as_collider, 0, COLLIDERS.__getitem__)),
        "collision_only": props.BoolProperty(name="Collision Only", description="This is a collider, and is not drawn",
                                             **over("precast.collision_only", widgets.as_switch, False)),
        "lod": props.EnumProperty(
            name="LOD", description="Which level of detail this is, among its siblings",
            items=[("NONE", "None", ""), *((str(level), f"Level {level}", "") for level in range(8))],
            **over("precast.lod", lambda level: range(8).index(int(level)) + 1, 0, lambda index: index - 1)),
        "lod_distance": props.FloatProperty(
            name="From", description="The distance from which this level is drawn", subtype="DISTANCE", min=0,
            **over("precast.lod_distance", float, 0.0, widgets.as_written)),
        "lod_ratios": props.StringProperty(
            name="Simplify To", description="Shares of the triangles for levels that are made, such as 0.5, 0.25",
            **over("precast.lod_ratios", as_words, "", as_numbers)),
    }


def collection_controls() -> dict[str, Any]:
    return {
        "define": bpy.props.BoolProperty(
            name="Is a Prefab", description="Export this as a prefab, which other files and levels can place",
            get=lambda collection: bool(collection.get(DEFINE)), set=set_defined, options=set()),
        "prefab": bpy.props.StringProperty(
            name="Stands For", description="A prefab of the project that its instances become, in place of its objects",
            search=project.asset_searcher("prefab"), **over("precast.prefab", widgets.as_text, "", str.strip)),
    }


def scene_controls() -> dict[str, Any]:
    return {
        "export": bpy.props.StringProperty(
            name="Export To", subtype="FILE_PATH", description="A .glb file in the project's assets. Leave it empty if "
            "this .blend file lies there itself", **over(project.EXPORT, widgets.as_text, "")),
        "export_on_save": bpy.props.BoolProperty(
            name="On Save", description="Export and build whenever this file is saved, unless work would be lost",
            **over(ON_SAVE, widgets.as_switch, False)),
    }


def register() -> None:
    for owner, controls in ((bpy.types.Object, object_controls()), (bpy.types.Collection, collection_controls()),
                            (bpy.types.Scene, scene_controls())):
        for name, control in controls.items():
            setattr(owner, f"precast_{name}", control)
            registered.append((owner, f"precast_{name}"))


def unregister() -> None:
    while registered:
        delattr(*registered.pop())
