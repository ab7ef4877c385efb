"""Reads scenes and makes prefabs from them, in a build or from plain Python.

A script has one function, which a rule in precast.json names::

    def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
        car = manifest.prefab()
        car.add(scene.find("carBody")).component("Health")["max"] = 20

Outside a build, ``scene = precast.load("car.fbx")`` and ``precast.Manifest(scene)`` give the same two arguments.
"""
from ._clip import Clip
from ._errors import Error, NotFound
from ._entity import Component, Entity, Override
from ._manifest import Manifest, MeshGroup
from ._mesh import Material, Mesh
from ._prefab import Prefab
from ._project import assets, defaults, load, types
from ._scene import Node, Scene
from ._values import Bounds, Choice

__all__ = ["Bounds", "Choice", "Clip", "Component", "Entity", "Error", "Manifest", "Material", "Mesh", "MeshGroup",
           "Node", "NotFound", "Override", "Prefab", "Scene", "assets", "defaults", "load", "types"]
