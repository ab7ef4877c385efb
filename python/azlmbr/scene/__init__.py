"""The scene that a script is given, the events that it answers, and the products that it makes."""
from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import precast

from .. import math
from .._session import session
from .._unsupported import Strict, refusing, report, warn
from .graph import SceneGraph

_EVENTS = ("OnUpdateManifest", "OnPrepareForExport")

(SceneOrientation_YUp, SceneOrientation_ZUp, SceneOrientation_XUp,
 SceneOrientation_NegYUp, SceneOrientation_NegZUp, SceneOrientation_NegXUp) = range(6)


class SceneManifest(Strict):
    def __init__(self, scene: precast.Scene, text: str) -> None:
        self._scene = scene
        self._text = text

    def _replace(self, text: str) -> None:
        self._text = self._scene._link.ask("o3de manifest", self._scene.name, text)[0]

    def ExportToJson(self) -> str:
        return self._text

    def ImportFromJson(self, text: str) -> bool:
        try:
            self._replace(text)
        except precast.Error as error:
            warn(f"ImportFromJson cannot load this manifest: {error}")
            return False
        return True


class Scene(Strict):
    def __init__(self, scene: precast.Scene) -> None:
        file, guid, up, manifest = scene._link.ask("o3de scene", scene.name)[0]
        self._scene = scene
        self._up: list[float] = up
        self.name = os.path.splitext(os.path.basename(file))[0]
        self.sourceFilename = os.path.abspath(file)
        self.manifestFilename = self.sourceFilename + ".assetinfo"
        self.watchFolder = os.path.abspath(os.path.join(file, *[".."] * len(scene.name.split("/"))))
        self.sourceGuid = math.Uuid_CreateString(guid)
        self.manifest = SceneManifest(scene, manifest)

    @property
    def graph(self) -> SceneGraph:
        return self._scene.graph

    def GetOriginalSceneOrientation(self) -> int:
        x, y, z = self._up
        return [y, z, x, -y, -z, -x].index(1) if any(self._up) else SceneOrientation_YUp


class ScriptBuildingNotificationBusHandler(Strict):
    def __init__(self) -> None:
        self._callbacks: dict[str, Callable[[tuple[Any, ...]], Any]] = {}

    def connect(self, address: None = None) -> bool:
        session.has_connected = True
        if not self.is_connected():
            session.handlers.append(self)
        return True

    def disconnect(self) -> bool:
        session.handlers = [each for each in session.handlers if each is not self]
        return True

    def is_connected(self) -> bool:
        return self in session.handlers

    def add_callback(self, event: str, callback: Callable[[tuple[Any, ...]], Any]) -> bool:
        if event not in _EVENTS:
            report(f"the event {event}")
        self._callbacks[event] = callback
        return event in _EVENTS


class ExportProduct(Strict):
    def __init__(self) -> None:
        self.filename = ""
        self.sourceId = self.assetType = math.Uuid()
        self.subId = 0


class ExportProductList(Strict):
    def __init__(self) -> None:
        self._products: list[ExportProduct] = []

    def AddProduct(self, product: ExportProduct) -> None:
        self._products.append(product)

    def GetProducts(self) -> list[ExportProduct]:
        return list(self._products)


__getattr__ = refusing(__name__)
