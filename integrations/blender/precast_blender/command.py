"""Runs the command, and reads what it answers."""
import json
import os
import subprocess
from typing import Any

import bpy

from . import preferences

Result = dict[str, Any]


class Failure(Exception):
    """Its text is for the artist."""


def run(folder: str, command: str, *operands: str, options: tuple[str, ...] = ()) -> Result:
    program = preferences.find_program()
    if not program:
        raise Failure("The precast command was not found. Give its path in the add-on's preferences")
    try:
        done = subprocess.run([program, "--json", command, *options, "--", *operands], cwd=folder, capture_output=True,
                              stdin=subprocess.DEVNULL, env={**os.environ, "PRECAST_BLENDER": bpy.app.binary_path})
        result = json.loads(done.stdout)
    except OSError as error:
        raise Failure(f"The precast command could not be run: {error}") from error
    except ValueError as error:
        said = done.stderr.decode(errors="replace").strip()
        raise Failure(f"{program} gave no answer: {said or done.returncode}") from error
    if not isinstance(result, dict) or "diagnostics" not in result:
        raise Failure(f"{program} is not the precast command")
    return result


def errors_of(result: Result) -> list[dict[str, Any]]:
    return [each for each in result["diagnostics"] if each["severity"] == "error"]


def describe(diagnostic: dict[str, Any]) -> str:
    place = os.path.basename(diagnostic.get("file", "")) + (f":{diagnostic['line']}" if diagnostic.get("line") else "")
    # What a tool has said is in the notes.
    notes = diagnostic.get("notes", ()) if diagnostic["code"] == "tool-failed" else ()
    return "; ".join([f"{place}: {diagnostic['message']}" if place else diagnostic["message"], *notes])


def ask(folder: str, command: str, *operands: str, options: tuple[str, ...] = ()) -> Result:
    """The same as run, but an error is a Failure."""
    result = run(folder, command, *operands, options=options)
    for error in errors_of(result):
        raise Failure(describe(error))
    return result
