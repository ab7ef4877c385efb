"""A scene's clips, read-only."""
from __future__ import annotations

from ._values import Reference


class Clip(Reference):
    """A clip as the scene has it. Times are in seconds, on the file's timeline."""

    __slots__ = ("key", "name", "start", "duration", "fps", "asset")

    def __init__(self, scene_name: str, key: str, name: str, start: float, duration: float, fps: float) -> None:
        self.key = key
        self.name = name
        self.start = start
        self.duration = duration
        self.fps = fps or None
        self.asset = f"{scene_name}#clip/{key}"

    def _spelling(self) -> str:
        return self.asset

    def __repr__(self) -> str:
        return f"<Clip {self.asset}>"
