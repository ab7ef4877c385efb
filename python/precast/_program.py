"""Starts the precast program, for Python that no build has started."""
from __future__ import annotations

import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import weakref
from typing import IO

from ._errors import Error
from ._link import Link


def _find_program() -> str:
    package = pathlib.Path(__file__).resolve().parent
    beside = [str(package / way / "bin/precast") for way in ("../../../..", "../../build")]
    for candidate in filter(None, [os.environ.get("PRECAST"), *beside, "precast"]):
        found = shutil.which(candidate)
        if found:
            return found
    raise Error("the precast program is not on the PATH; put it there, or set PRECAST to its path")


def is_in_project(folder: str) -> bool:
    path = pathlib.Path(folder)
    return any((each / "precast.json").exists() for each in (path, *path.parents))


def _close(channel: socket.socket, process: subprocess.Popen[bytes], said: IO[bytes]) -> None:
    channel.close()
    process.kill()
    process.wait()
    said.close()


class ProgramLink(Link):
    def __init__(self, folder: str, scene: str) -> None:
        ours, theirs = socket.socketpair()
        self.folder = folder
        self._said = tempfile.TemporaryFile()
        with theirs:
            self._process = subprocess.Popen([_find_program(), "-C", folder, "script", "--serve", "--", scene],
                                             stdin=theirs.fileno(), stdout=self._said, stderr=self._said)
        super().__init__(ours.fileno())
        weakref.finalize(self, _close, ours, self._process, self._said)

    def why_closed(self) -> str:
        self._process.wait()
        self._said.seek(0)
        return self._said.read().decode(errors="replace").strip() or super().why_closed()
