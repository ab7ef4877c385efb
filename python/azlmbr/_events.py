"""Runs a scene's scripts as O3DE's scene builder does: each from the top, once for each event."""
from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import precast

from ._session import session
from .scene import ExportProductList, Scene

Script = tuple[str, bool]  # Its path, and whether the build goes on if its manifest does not load.
Runner = Callable[[str, Callable[[], list[Any]]], list[Any]]

# The first use changes that module's variables, which after the import would count as something that a script has left.
tempfile.TemporaryDirectory().cleanup()


def _warn(path: str, message: str) -> None:
    warnings.warn_explicit(message, UserWarning, path, 0)


def _send(run: Runner, path: str, event: str, *arguments: Any) -> Iterator[Any]:
    def call() -> list[Any]:
        return [each._callbacks[event](arguments) for each in list(session.handlers) if event in each._callbacks]

    session.begin()
    return filter(None, run(path, call))


def _update_manifest(run: Runner, script: Script, scene: Scene) -> None:
    path, continues = script
    for text in _send(run, path, "OnUpdateManifest", scene):
        try:
            if not isinstance(text, str):
                raise precast.Error(f"it is a {type(text).__name__}, and must be JSON text")
            scene.manifest._replace(text)
        except precast.Error as error:
            message = f"the manifest that OnUpdateManifest returned does not load: {error}"
            if not continues:
                raise precast.Error({"message": message, "file": path}) from None
            _warn(path, message)
    if not session.has_connected:
        _warn(path, "the script connected no ScriptBuildingNotificationBusHandler, so it changes nothing; "
                    "a bare \"except\" may be hiding why")


def _prepare_for_export(run: Runner, path: str, scene: Scene, manifest: precast.Manifest, platform: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        products = ExportProductList()
        lists = [products, *_send(run, path, "OnPrepareForExport", scene, folder, platform, products)]
        if not all(isinstance(each, ExportProductList) for each in lists):
            raise precast.Error({"message": "OnPrepareForExport must return an ExportProductList", "file": path})
        for file in (os.path.join(folder, product.filename) for each in lists for product in each.GetProducts()):
            name = os.path.relpath(file, folder).replace(os.sep, "/")
            if name.startswith("../") or not os.path.isfile(file):
                raise precast.Error({"message": f'the product "{os.path.basename(file)}" is no file in the output '
                                                "directory", "file": path})
            with open(file, "rb") as stream:
                manifest.emit(name, stream.read())


def run_scripts(run: Runner, scripts: list[Script], manifest: precast.Manifest, platform: str) -> None:
    """``run`` executes a script, and then the function while the script's modules are still loaded."""
    scene = Scene(manifest.scene)
    for script in scripts:
        _update_manifest(run, script, scene)
    for path, _ in scripts:
        _prepare_for_export(run, path, scene, manifest, platform)
    session.begin()
