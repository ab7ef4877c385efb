"""Starts the precast program, for Python that no build has started."""
from __future__ import annotations

import os
import pathlib
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from typing import IO

from ._errors import Error
from ._link import Link

_PROGRAM = "precast.exe" if sys.platform == "win32" else "precast"


def _find_program() -> str:
    package = pathlib.Path(__file__).resolve().parent
    beside = [str(package / way / "bin" / _PROGRAM) for way in ("../../../..", "../../build")]
    # For a bare name, Windows would look in the current folder first.
    on_path = [os.path.join(folder, _PROGRAM) for folder in os.get_exec_path() if folder]
    for candidate in filter(None, [os.environ.get("PRECAST"), *beside, *on_path]):
        found = shutil.which(candidate)
        if found:
            return found
    raise Error("the precast program is not on the PATH; put it there, or set PRECAST to its path")


def is_in_project(folder: str) -> bool:
    path = pathlib.Path(folder)
    return any((each / "precast.json").exists() for each in (path, *path.parents))


def _open_channel() -> tuple[int, int]:
    """Two descriptors, each of which reads what the other writes."""
    if sys.platform == "win32":
        import msvcrt
        from asyncio.windows_utils import pipe

        ends = [msvcrt.open_osfhandle(end, os.O_NOINHERIT) for end in pipe(duplex=True, overlapped=(False, False))]
    else:
        ends = [end.detach() for end in socket.socketpair()]
    return ends[0], ends[1]


def _close(channel: int, process: subprocess.Popen[bytes], said: IO[bytes]) -> None:
    os.close(channel)
    process.kill()
    process.wait()
    said.close()


class ProgramLink(Link):
    def __init__(self, folder: str, scene: str) -> None:
        command = [_find_program(), "-C", folder, "script", "--serve", "--", scene]
        ours, theirs = _open_channel()
        self.folder = folder
        self._said = tempfile.TemporaryFile()
        with open(theirs, "rb") as end:
            self._process = subprocess.Popen(command, stdin=end, stdout=self._said, stderr=self._said)
        super().__init__(ours)
        weakref.finalize(self, _close, ours, self._process, self._said)

    def why_closed(self) -> str:
        self._process.wait()
        self._said.seek(0)
        return self._said.read().decode(errors="replace").strip() or super().why_closed()
