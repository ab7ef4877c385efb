"""All that a script can change in this package, so that the next scene can start afresh."""
from __future__ import annotations

from typing import Any


class Session:
    def __init__(self) -> None:
        self.begin()

    def begin(self) -> None:
        self.handlers: list[Any] = []
        self.has_connected = False
        self.entities: list[dict[str, Any]] = []
        self.templates: list[str] = []


session = Session()
