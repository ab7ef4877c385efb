"""Components as custom properties: "Health" says that there is one, and "Health.max" holds a field.

Files may spell them otherwise: by former names, by axis, as Maya's "Health__max", or as one object. All of that is
read. A value is only rewritten when it is set, and nothing that is not understood is ever changed.
"""
import json
from typing import Any, Iterator

from .schema import Field, Path, Shape, follow

LONGEST_KEY = 63
TRIAL = "precast.trial"
AXES = {**dict(zip("xyzw", range(4))), **dict(zip("rgba", range(4))), **{str(index): index for index in range(4)}}


def plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return {key: plain(part) for key, part in value.items()}
    return [plain(part) for part in value] if hasattr(value, "to_list") or isinstance(value, list) else value


def parsed(value: Any) -> Any:
    """Flat properties hold objects and lists as text."""
    try:
        return json.loads(value) if isinstance(value, str) and value.lstrip()[:1] in ("{", "[") else value
    except ValueError:
        return value


def storable(value: Any, is_item: bool = False) -> Any:
    """Blender has 32-bit integers, and no null in a list. Precast reads text for both."""
    if isinstance(value, dict):
        return {key: storable(part) for key, part in value.items() if part is not None}
    if isinstance(value, (list, tuple)):
        items = [storable(part, True) for part in value]
        is_text_and_numbers = {str} < {type(item) for item in items} <= {str, int, float}
        return [str(item) for item in items] if is_text_and_numbers else items
    if isinstance(value, int):
        return int(value) if -2**31 <= value < 2**31 else str(value)
    return "" if value is None and is_item else value


def is_builtin(component: Field) -> bool:
    return "builtin" in component.entry or "replaces_builtin" in component.entry


def is_marker(components: Shape, path: Path, value: Any) -> bool:
    """Artists also have plain properties called "Light" or "Health"."""
    is_games = not is_builtin(components.fields[path[0]])
    return isinstance(value, dict) or (is_games and str(value).lower() in ("1", "1.0", "true"))


def said_in(components: Shape, key: str, value: Any) -> Iterator[tuple[str, Any]]:
    """One property, as a dotted key for each value that is no struct."""
    path, shape, rest = follow(components, key)
    parts = parsed(value) if path and not rest and shape.kind == "struct" else None
    if not isinstance(parts, dict):
        yield key, value
        return
    for name, part in parts.items():
        yield from said_in(components, f"{key}.{name}", part)


def keys_by_component(holder: Any, components: Shape) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key in holder.keys():
        path, _, rest = follow(components, key)
        is_bare = len(path) == 1 and not rest
        if path and (is_marker(components, path, parsed(plain(holder[key]))) if is_bare else
                     len(path) > 1 or not rest[0][:1].isdigit()):
            found.setdefault(path[0], []).append(key)
    return found


def strangers(holder: Any, components: Shape) -> list[str]:
    """The keys that look like a component's, and that the header does not have."""
    def is_unknown(key: str) -> bool:
        path, shape, rest = follow(components, key)
        return bool(rest) and shape.kind == "struct" and len(path) + len(rest) > 1 and \
            key[0].isupper() and key[-1].isalpha()

    return [key for key in holder.keys()
            if any(is_unknown(inner) for inner, _ in said_in(components, key, plain(holder[key])))]


def in_todays_names(shape: Shape, value: Any) -> Any:
    if shape.item and isinstance(value, list):
        return [in_todays_names(shape.item, item) for item in value]
    if shape.kind != "struct" or not isinstance(value, dict):
        return value
    renamed = {}
    for name, part in value.items():
        field = shape.find(name)
        is_free = field and field.name not in value and field.name not in renamed
        renamed[field.name if field and is_free else name] = in_todays_names(field.shape, part) if field else part
    return renamed


def read(holder: Any, components: Shape, path: Path, default: Any) -> Any:
    value = default
    for key in keys_by_component(holder, components).get(path[0], ()):
        for inner, part in said_in(components, key, plain(holder[key])):
            found, shape, rest = follow(components, inner)
            if found == path and not rest:
                value = in_todays_names(shape, parsed(part)) if shape.item else part
            elif found == path and rest[0] in AXES and isinstance(value, list) and AXES[rest[0]] < len(value):
                value = [part if index == AXES[rest[0]] else item for index, item in enumerate(value)]
    return value


def is_said_elsewhere(components: Shape, key: str, path: Path) -> bool:
    found, shape, rest = follow(components, key)
    return found == path and (not rest or (shape.kind == "vector" and rest[0] in AXES))


def check_fit(holder: Any, value: Any) -> None:
    """Only trying tells what Blender can hold, and that must be known before the former value goes."""
    try:
        holder[TRIAL] = storable(value)
    except (KeyError, TypeError, OverflowError) as error:
        raise ValueError(f"Blender cannot hold this value: {error}") from error
    del holder[TRIAL]


def clear(holder: Any, components: Shape, path: Path) -> None:
    """Takes out every spelling of the value. An object that has it keeps the rest, under dotted keys."""
    for key in keys_by_component(holder, components).get(path[0], ()):
        parts = dict(said_in(components, key, plain(holder[key])))
        kept = {inner: part for inner, part in parts.items() if not is_said_elsewhere(components, inner, path)}
        if len(kept) == len(parts):
            continue
        if any(len(inner.encode()) > LONGEST_KEY for inner in kept):
            raise ValueError(f'The names in "{key}" are too long for Blender to hold one by one')
        for inner in filter(holder.__contains__, kept):
            raise ValueError(f'"{inner}" is in "{key}" too. Remove one of them')
        check_fit(holder, kept)
        for inner, part in kept.items():
            holder[inner] = storable(part)
        del holder[key]
    if path[0] not in keys_by_component(holder, components):
        add(holder, components, path[0])


def write(holder: Any, components: Shape, path: Path, value: Any) -> None:
    """None takes the value out."""
    check_fit(holder, value)
    clear(holder, components, path)
    if value is not None:
        holder[".".join(path)] = storable(value)
    holder.update_tag()


def add(holder: Any, components: Shape, name: str) -> None:
    if name not in holder:
        holder[name] = 1 if is_marker(components, (name,), 1) else "{}"
    elif name not in keys_by_component(holder, components):
        raise ValueError(f'"{holder.name}" has a property "{name}" of its own')


def remove(holder: Any, components: Shape, name: str) -> None:
    for key in keys_by_component(holder, components).get(name, ()):
        del holder[key]
