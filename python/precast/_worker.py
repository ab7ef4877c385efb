"""The process in which a build runs scripts, for one scene after another."""
from __future__ import annotations

import contextlib
import contextvars
import faulthandler
import gc
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib.util import module_from_spec
from types import CoroutineType, GeneratorType, ModuleType

import precast
from ._errors import Error
from ._inputs import OWN_FOLDER, Inputs
from ._leftovers import Leftovers
from ._link import Link, current, place_problems
from ._manifest import Manifest
from ._modules import ProjectModules
from ._scene import open_scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHANNEL = 3


def _problems_of(error: BaseException, root: str) -> list[dict[str, Any]]:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [each for each in report.stack if not each.filename.startswith((OWN_FOLDER, "<frozen imp"))]
    own = [each for each in report.stack if each.filename.startswith(root)] or report.stack
    site: dict[str, Any] = {"file": own[-1].filename, "line": own[-1].lineno} if own else {}
    if isinstance(error, SyntaxError) and error.filename:
        site = {"file": error.filename, "line": error.lineno or 0}
    trace = "".join(report.format()).replace(root, "")
    if isinstance(error, Error):
        calls = ["".join(report.stack.format()).replace(root, "")] if len(report.stack) > 1 else []
        return [{**site, **each, "notes": [*each.get("notes", ()), *calls]} for each in error._problems]
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    return [{**site, "message": f"the script called sys.exit({error})" if isinstance(error, SystemExit) else message,
             "notes": [trace]}]


def _attach_debugpy(port: int) -> None:
    try:
        import debugpy  # type: ignore
    except ImportError:
        raise Error(f"{sys.executable} has no debugpy; install it (Debian: python3-debugpy)") from None
    debugpy.listen(("127.0.0.1", port))
    print(f"Waiting for a debugger to attach at 127.0.0.1:{port}", flush=True)
    debugpy.wait_for_client()


def _call(function: Callable[..., Any], wants_pdb: bool, *arguments: object) -> Any:
    if not wants_pdb:
        return function(*arguments)
    import pdb

    debugger = pdb.Pdb()
    try:
        return debugger.runcall(function, *arguments)
    except Exception:
        debugger.reset()
        debugger.interaction(None, sys.exc_info()[2])
        raise


class Worker:
    def __init__(self) -> None:
        self.link = current.link = Link(_CHANNEL)
        current.is_in_build = True
        self.root = os.path.join(os.getcwd(), "")
        self.problems: list[dict[str, Any]] = []
        self.manifest: Manifest | None = None
        self.inputs = Inputs(self.link)
        classes = [each for each in vars(precast).values() if isinstance(each, type)]
        self.leftovers = Leftovers(lambda name: name in self.modules.names or name in self.modules.namespaces,
                                   classes, self.inputs.note_failed_import)
        self.inputs.is_importing = lambda: self.leftovers.is_in_library
        self.modules: ProjectModules = ProjectModules(self.inputs, self.leftovers.run_project_code)
        self.inputs.install()
        setattr(warnings, "showwarning", self.note_warning)
        self.leftovers.take_stock()

    def note_warning(self, message: object, category: type, file: str, line: int, *rest: object) -> None:
        self.problems.append({"code": "script-warning", "message": str(message), "file": file, "line": line})

    @contextlib.contextmanager
    def loaded(self, path: str, name: str, folders: list[str]) -> Iterator[ModuleType]:
        search_path, hidden = list(sys.path), sys.modules.get(name)
        sys.path[:0] = [os.path.dirname(path), os.path.dirname(self.root), *folders]
        spec = self.modules.spec_for(name, path)
        if not spec or not spec.loader:
            raise Error({"message": "this script cannot be read", "file": path})
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        yield module
        self.modules.forget()
        sys.modules.update({name: hidden} if hidden else {})
        sys.path[:] = search_path

    def run_script(self, path: str, manifest: Manifest, wants_pdb: bool) -> None:
        with self.loaded(path, "__script__", []) as module:
            process = getattr(module, "process", None)
            if not callable(process):
                raise Error({"message": "the script needs a function process(scene, manifest)", "file": path})
            if isinstance(_call(process, wants_pdb, manifest.scene, manifest), (GeneratorType, CoroutineType)):
                raise Error({"message": "process() cannot yield or be async, since nothing would run it", "file": path})

    def run_o3de_scripts(self, scripts: list[tuple[str, bool]], manifest: Manifest, wants_pdb: bool) -> None:
        from azlmbr._events import run_scripts

        # It comes first, since the engine's folder has a package of that name too.
        import scene_api  # noqa: F401

        folders, platform = self.link.ask("o3de setting")[0]

        def run(path: str, call: Callable[[], list[Any]]) -> list[Any]:
            with self.loaded(path, "__main__", [os.path.join(self.root, each) for each in folders]):
                return list(_call(call, wants_pdb))

        run_scripts(run, scripts, manifest, platform)

    def is_for_o3de(self, path: str) -> bool:
        source = self.link.ask("read", path, True)[1].replace(b"\0", b"")
        return b"ScriptBuildingNotificationBusHandler" in source and b"def process(" not in source

    def run_scripts(self, request: dict[str, Any]) -> Manifest:
        if request["debugpy"]:
            _attach_debugpy(request["debugpy"])
        manifest = Manifest(open_scene(self.link, request["scene"]))
        paths = [os.path.join(self.root, script) for script in request["scripts"]]
        o3de = {path: request["continues"] and number == request["o3de"] for number, path in enumerate(paths, 1)
                if number <= request["o3de"] or self.is_for_o3de(path)}
        if o3de:
            self.run_o3de_scripts(list(o3de.items()), manifest, request["pdb"])
        for path in paths:
            if path not in o3de:
                self.run_script(path, manifest, request["pdb"])
        for path in self.inputs.changed_files():
            raise Error({"message": "this file changed while the script read it; build again", "file": path})
        return manifest

    def finish(self, **result: Any) -> None:
        payload = b"".join(self.manifest._files.values()) if self.manifest and "manifest" in result else b""
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            stream.flush()
        self.link.send(["done", {"problems": self.problems, **result}], payload)

    def run(self, request: dict[str, Any]) -> None:
        filters = list(getattr(warnings, "filters"))
        self.problems, self.link.scenes, self.link.defaults = [], {}, {}
        self.leftovers.seed()
        self.inputs.begin(request["seconds"] > 0)
        if request["seconds"]:
            faulthandler.dump_traceback_later(request["seconds"], exit=True)
        try:
            # A context of its own keeps the settings of the decimal module, among others, from lasting.
            self.manifest = contextvars.Context().run(self.run_scripts, request)
            faulthandler.cancel_dump_traceback_later()
            self.inputs.begin(False)
            self.leftovers.clear_caches()
            getattr(warnings, "filters")[:] = filters
            self.finish(manifest=self.manifest._json(), libraries=self.inputs.library_files(),
                        installed=self.inputs.installed(),
                        looked_for=sorted(self.inputs.looked_for), listed=sorted(self.inputs.listed),
                        reusable=request["seconds"] > 0 and not self.leftovers.are_there_any())
        except BaseException as error:
            self.inputs.begin(False)
            self.problems += _problems_of(error, self.root)
            self.finish()

    def serve(self) -> None:
        while True:
            (verb, body), _ = self.link.receive()
            if verb == "run":
                self.run(body)
            elif self.manifest:
                manifest = self.manifest
                self.problems = place_problems(body, lambda way: manifest._site_of(way[2:]))
                self.finish()


def main() -> None:
    if sys.version_info < (3, 10):
        sys.exit(f"Scripts need Python 3.10 or later, and {sys.executable} is older.")
    os.set_inheritable(_CHANNEL, False)
    sys.dont_write_bytecode = True
    getattr(sys.stdout, "reconfigure")(line_buffering=True)
    faulthandler.enable()
    worker = Worker()
    # A script makes many small objects and keeps them all, so looking for cycles that often is wasted.
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        worker.serve()
    except (Error, KeyboardInterrupt):
        sys.exit(1)
