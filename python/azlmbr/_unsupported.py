"""Says by name what is not supported. Scripts often catch everything, so each refusal is also a warning."""
from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

_OWN = ("azlmbr", "scene_api", "precast", "importlib")


class NotSupported(AttributeError):
    """O3DE may have this, but Precast does not."""


def warn(message: str) -> None:
    """At the script's own line."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _OWN:
        frame = frame.f_back
    warnings.warn_explicit(message, UserWarning, frame.f_code.co_filename, frame.f_lineno,
                           registry=frame.f_globals.setdefault("__warningregistry__", {}))


def report(name: str) -> str:
    message = f"{name} is not supported"
    warn(message)
    return message


def refuse(owner: str, name: str) -> NoReturn:
    # Python and its libraries probe for these.
    raise AttributeError(name) if name.startswith("_") else NotSupported(report(f"{owner}.{name}"))


def refusing(module: str) -> Callable[[str], Any]:
    """A module's ``__getattr__``."""
    return lambda name: refuse(module, name)


class Strict:
    def __getattr__(self, name: str) -> Any:
        refuse(f"{type(self).__module__}.{type(self).__name__}", name)


class _LastFinder:
    def __init__(self, package: str) -> None:
        self._prefix = package + "."

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name.startswith(self._prefix):
            raise ImportError(report(name), name=name)


def refuse_other_modules(package: str) -> None:
    sys.meta_path.append(_LastFinder(package))
