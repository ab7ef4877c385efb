"""Where the command is."""
import os
import shutil
from typing import Any, Optional

import bpy


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {"program": bpy.props.StringProperty(
        name="Command", subtype="FILE_PATH", description="The precast program. If this is empty, the PATH is searched")}

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")


def find_program() -> Optional[str]:
    addon = bpy.context.preferences.addons.get(__package__)
    chosen = addon.preferences.program if addon else ""
    if chosen:
        return shutil.which(os.path.abspath(bpy.path.abspath(chosen)))
    # For a bare name, Windows would look in the current folder first, which is often that of the open file.
    name = "precast.exe" if os.name == "nt" else "precast"
    found = (shutil.which(os.path.join(folder, name)) for folder in os.get_exec_path() if folder)
    return next(filter(None, found), None)


def register() -> None:
    bpy.utils.register_class(Preferences)


def unregister() -> None:
    bpy.utils.unregister_class(Preferences)
