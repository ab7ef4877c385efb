"""Runs inside Blender, for `precast addon`: installs the zip, and tells the add-on where the command is."""
import importlib
import sys
from typing import Any

bpy: Any = importlib.import_module("bpy")


def main() -> None:
    archive, program = sys.argv[-2:]
    if bpy.app.version >= (4, 2):
        module = "bl_ext.user_default.precast_blender"
        bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    else:
        module = "precast_blender"
        bpy.ops.preferences.addon_install(filepath=archive, overwrite=True)
        bpy.ops.preferences.addon_enable(module=module)
    bpy.context.preferences.addons[module].preferences.program = program
    bpy.ops.wm.save_userpref()
    print(f"Installed the Precast add-on in Blender {bpy.app.version_string}.", flush=True)


if __name__ == "__main__":
    main()
