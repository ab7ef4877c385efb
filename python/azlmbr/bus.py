"""How a bus is called: ``Bus(azlmbr.bus.Broadcast, "Event", arguments...)``."""
from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._unsupported import refuse, refusing

Broadcast = "Broadcast"
BroadcastResult = Broadcast


class _Bus:
    def __init__(self, name: str, **events: Callable[..., Any]) -> None:
        self._name = name
        self._events = events

    def __call__(self, manner: str, event: str, *arguments: Any) -> Any:
        if manner != Broadcast:
            raise TypeError(f"{self._name} takes azlmbr.bus.Broadcast first")
        if event not in self._events:
            refuse(self._name, event)
        return self._events[event](*arguments)


__getattr__ = refusing(__name__)
