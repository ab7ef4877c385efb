"""What the last export had to say, in an artist's words."""
import dataclasses
import os
import re
from typing import Any

import bpy

from . import command


@dataclasses.dataclass
class Line:
    severity: str  # error, warning or note.
    text: str
    object_name: str = ""


lines: list[Line] = []


def node_name(path: str) -> str:
    return re.sub(r"~~\d+$", "", path.rsplit("/", 1)[-1]).replace("~1", "/").replace("~0", "~")


def object_named_in(text: str) -> str:
    names = (node_name(quoted) for quoted in re.findall(r'(?<!property )"([^"]+)"', text))
    return next((name for name in names if name in bpy.data.objects), "")


def title_of(file: str) -> str:
    return re.sub(r"(\.prefab|\.asset|\.manifest)?\.json$", "", os.path.basename(file))


def thing_words(label: str) -> str:
    kind = re.match(r"#(\w+)/", label)
    return f"the {'action' if kind[1] == 'clip' else kind[1]} {node_name(label)}" if kind else node_name(label)


def losses(result: command.Result) -> list[Line]:
    """Such as "Deleting spoiler loses 2 edits in town"."""
    verbs = {each["from"]: verb for key, verb in (("removed", "Deleting"), ("doubtful", "Reworking"))
             for each in result.get(key, ()) if "from" in each}
    counts: dict[str, dict[str, int]] = {}
    for each in result.get("affected", ()):
        if each["orphaned"] and "from" in each and (each["from"] in verbs or "to" in each):
            files = counts.setdefault(each["from"], {})
            files[each["file"]] = files.get(each["file"], 0) + 1
    found = []
    for label, files in counts.items():
        places = [f"{count} edit{'s' * (count != 1)} in {title_of(file)}" for file, count in files.items()]
        found.append(Line("error", f"{verbs.get(label, 'Moving')} {thing_words(label)} loses {' and '.join(places)}",
                          object_named_in(f'"{label}"')))
    return found


def line_of(diagnostic: dict[str, Any]) -> Line:
    return Line(diagnostic["severity"], command.describe(diagnostic), object_named_in(diagnostic["message"]))


def lines_of(result: command.Result, spares_losses: bool = False) -> list[Line]:
    told = {(each["file"], each["line"]) for each in result.get("affected", ()) if each["orphaned"] and spares_losses}
    lines = [line_of(each) for each in result["diagnostics"] if each["severity"] != "note" and
             each["code"] != "dependency-failed" and (each.get("file"), each.get("line")) not in told]
    if lines or told:
        return sorted(lines, key=lambda line: line.severity != "error")
    return [line_of(error) for error in command.errors_of(result)[:1]]


def refusal(result: command.Result) -> list[Line]:
    lost = losses(result)
    return lost + lines_of(result, spares_losses=bool(lost))
