"""Finds out whether a script has changed anything that the next scene would meet. If so, its process is not used again.

Only what an import of a library does is taken for harmless, since that is the same whenever it happens.
"""
from __future__ import annotations

import _thread
import builtins
import os
import sys
from collections.abc import Callable
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_GENERATORS = ("random", "numpy.random")


def _logging_state() -> list[tuple[Any, ...]]:
    logging = sys.modules.get("logging")
    loggers = [logging.root, *logging.root.manager.loggerDict.values()] if logging else []
    return [(each, each.level, list(each.handlers)) for each in loggers if getattr(each, "handlers", None)]


def _process_state() -> tuple[Any, ...]:
    return (os.getcwd(), dict(getattr(os.environ, "_data")), list(sys.meta_path), list(sys.argv),
            sys.getrecursionlimit(), _thread._count(), _logging_state())


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in ("__main__", __package__) or name.partition(".")[0] in sys.stdlib_module_names


class Leftovers:
    def __init__(self, is_the_projects: Callable[[str], bool], classes: list[type],
                 on_failed_import: Callable[[], None]) -> None:
        self._on_failed_import = on_failed_import
        self._caches: list[Any] = []
        self._is_the_projects = is_the_projects
        self._classes = classes
        self._real_import = builtins.__import__
        self.is_in_library = False
        self._project_runs = 0
        self._is_spoilt = False
        self._modules: dict[str, Any] = {}
        self._copies: list[tuple[Any, Any]] = []
        self._state: tuple[Any, ...] = ()
        setattr(builtins, "__import__", self._import)

    def _libraries(self) -> dict[str, Any]:
        # One of O3DE's scripts takes the place of __main__ while it runs.
        return {name: module for name, module in list(sys.modules.items())
                if name != "__main__" and not self._is_the_projects(name)}

    def take_stock(self) -> None:
        self._modules = self._libraries()
        holders = [*self._modules.values(), *self._classes]
        self._copies = [(vars(each), dict(vars(each))) for each in holders if hasattr(each, "__dict__")]
        # What the standard library keeps in lists and tables is caches, which change no result.
        values = [value for name, module in self._modules.items() if not _is_standard(name)
                  for key, value in getattr(module, "__dict__", {}).items() if not key.startswith("__")]
        self._copies += [(each, each.copy()) for each in values if type(each) in (list, dict, set)]
        self._caches = [each for each in values if type(each).__name__ == "_lru_cache_wrapper"]
        self._state = _process_state()

    def clear_caches(self) -> None:
        for cache in self._caches:
            cache.cache_clear()

    def are_there_any(self) -> bool:
        try:
            return (self._is_spoilt or self._state != _process_state() or self._modules != self._libraries()
                    or any(now != then for now, then in self._copies))
        except Exception:
            return True

    def seed(self, names: tuple[str, ...] = _GENERATORS) -> None:
        for name in names:
            if name in sys.modules:
                sys.modules[name].seed(0)

    def run_project_code(self, code: CodeType, variables: dict[str, Any]) -> None:
        was_in_library, self.is_in_library = self.is_in_library, False
        self._project_runs += 1
        try:
            exec(code, variables)
        finally:
            self.is_in_library = was_in_library

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        module = None if level else sys.modules.get(name)
        if self.is_in_library or (module and all(each in vars(module) for each in fromlist or ())):
            return self._real_import(name, globals, locals, fromlist, level)
        self._is_spoilt = self.are_there_any()
        runs, count = self._project_runs, len(sys.modules)
        unseeded = tuple(each for each in _GENERATORS if each not in sys.modules)
        self.is_in_library = True
        try:
            return self._real_import(name, globals, locals, fromlist, level)
        except ImportError:
            self._on_failed_import()
            raise
        finally:
            self.is_in_library = False
            if runs == self._project_runs and count != len(sys.modules):
                self.seed(unseeded)
                self.take_stock()
