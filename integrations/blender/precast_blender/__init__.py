"""Precast in Blender. It is a thin client: the `precast` command holds every rule, and does the export."""
from . import controls, fields, handlers, operators, panels, preferences

# For Blender before 4.2. Later ones read blender_manifest.toml.
bl_info = {
    "name": "Precast",
    "description": "The game's components, lasting ids and one-click export",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Precast",
    "category": "Import-Export",
}

MODULES = (preferences, controls, fields, operators, panels, handlers)


def register() -> None:
    for module in MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(MODULES):
        module.unregister()
