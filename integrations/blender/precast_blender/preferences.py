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
    return shutil.which(os.path.abspath(bpy.path.abspath(chosen)) if chosen else "precast")


def register() -> None:
    bpy.utils.register_class(Preferences)


def unregister() -> None:
    bpy.utils.unregister_class(Preferences)
