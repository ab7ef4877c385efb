"""Problems, and the lines of a script that they come from."""
from __future__ import annotations

import sys

# Importing typing would add a third to the start of every script's process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Site = tuple[str, int]


def call_site() -> Site:
    """The innermost line outside this package."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_globals.get("__file__", ""), frame.f_lineno


def _describe(problem: dict[str, Any]) -> str:
    place = f"{problem['file']}:{problem['line']}" if problem.get("line") else problem.get("file")
    return "\n  ".join([f"{place}: {problem['message']}" if place else problem["message"], *problem.get("notes", ())])


class Error(Exception):
    """Something that Precast refuses. A message about a component starts with the line that set the value."""

    def __init__(self, *problems: str | dict[str, Any]) -> None:
        self._problems = [{"message": each} if isinstance(each, str) else each for each in problems]
        super().__init__("\n".join(map(_describe, self._problems)))


class NotFound(Error, LookupError):
    """There is no such node, type or asset."""


def error_for(problems: list[dict[str, Any]]) -> Error:
    codes = ("unknown-name", "unknown-component", "override-orphaned", "asset-missing")
    return (NotFound if problems and problems[0]["code"] in codes else Error)(*problems)
