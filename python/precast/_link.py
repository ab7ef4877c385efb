"""The channel to the precast program, which alone knows scenes, types and what a value may be.

A message is two 32-bit sizes, that much JSON, and that many plain bytes. The JSON is a list that starts with a verb.
Python asks, and gets "answer" or "problems". In a build, the program first says "run", and Python ends with "done".
"""
from __future__ import annotations

import json
import os
import struct
from _thread import allocate_lock

from ._errors import Error, error_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from ._errors import Site
    from ._scene import Scene

    Locate = Callable[[list[Any]], Site | None]

_SIZES = struct.Struct("=II")
_LARGEST_PART = 1 << 30
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def place_problems(problems: list[dict[str, Any]], locate: Locate | None) -> list[dict[str, Any]]:
    """Turns each one's way through the message into the line that put that there."""
    for problem in problems:
        way = problem.pop("way", None)
        site = locate(way) if way and locate else None
        if site:
            problem["file"], problem["line"] = site
    return problems


class Link:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._incoming = open(descriptor, "rb", closefd=False)
        self._lock = allocate_lock()
        self.scenes: dict[str, Scene] = {}
        self.component_names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, Any]] = {}

    def why_closed(self) -> str:
        return "the precast program has ended"

    def send(self, message: list[Any], payload: bytes = b"") -> None:
        text = _encode(message).encode()
        if max(len(text), len(payload)) > _LARGEST_PART:
            raise Error("a scene's manifest, and its extra files together, are limited to 1 GiB each")
        rest = memoryview(_SIZES.pack(len(text), len(payload)) + text + payload)
        try:
            while rest:
                rest = rest[os.write(self._descriptor, rest):]
        except ConnectionError:
            raise Error(self.why_closed()) from None

    def receive(self) -> tuple[list[Any], bytes]:
        try:
            sizes = _SIZES.unpack(self._incoming.read(_SIZES.size))
            return json.loads(self._incoming.read(sizes[0]).decode()), self._incoming.read(sizes[1])
        except (struct.error, ConnectionError):
            raise Error(self.why_closed()) from None

    def ask(self, *message: Any, locate: Locate | None = None) -> tuple[Any, bytes]:
        with self._lock:
            self.send(list(message))
            (verb, value), payload = self.receive()
        if verb == "problems":
            raise error_for(place_problems(value, locate))
        return value, payload

    def component_name(self, name: str) -> str:
        """Today's name of a component."""
        if name not in self.component_names:
            self.component_names[name] = self.ask("type", False, name)[0][0]
        return self.component_names[name]

    def type_defaults(self, name: str) -> dict[str, Any]:
        if name not in self.defaults:
            self.defaults[name] = self.ask("type", True, name)[0][1]
        return self.defaults[name]


class _Current:
    link: Link | None = None
    is_in_build = False


current = _Current()
