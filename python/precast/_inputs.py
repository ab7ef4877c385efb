"""Tells the build of the libraries that a script uses, and the files and folders that it opens or looks for."""
from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._link import Link

# It has azlmbr and scene_api too.
OWN_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")

_real_stat = os.stat
_NOT_FILES = ("/dev/", "/proc/", "/sys/", "\\\\.\\")
_PATH_TESTS = ("exists", "lexists", "isfile", "isdir", "islink", "isjunction")


def stamp_of(path: str) -> tuple[int, ...] | None:
    try:
        info = _real_stat(path)
    except (OSError, ValueError):
        return None
    return stat.S_IFMT(info.st_mode), info.st_size, info.st_mtime_ns, info.st_ino


def _database_path(name: str) -> str:
    from urllib.parse import unquote, urlsplit

    path = unquote(urlsplit(name).path) if name.startswith("file:") else name
    return path[1:] if path.startswith("/") and os.path.splitdrive(path[1:])[0] else path


class _SortedScan:
    """What os.scandir gives, in an order that is the same on every disk."""

    def __init__(self, scan: Any) -> None:
        with scan:
            self._entries = iter(sorted(scan, key=lambda entry: entry.name))

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def __enter__(self) -> _SortedScan:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def close(self) -> None:
        pass


class Inputs:
    """Libraries stay loaded from one scene to the next, so every later scene depends on them, and on what they read."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.is_watching = False
        self.libraries = {os.path.realpath(sys.executable)}
        self.looked_for: set[str] = set()
        self.listed: set[str] = set()
        self.is_importing: Callable[[], bool] = bool
        self._library_folders = tuple(os.path.join(os.path.abspath(each), "") for each in sys.path)
        self._standard = (os.path.join(os.path.dirname(os.__file__), ""), OWN_FOLDER)
        self._root = os.getcwd()
        self._module_count = len(sys.modules)
        self._stamps: dict[str, tuple[int, ...] | None] = {}
        self._written: set[str] = set()
        self._looks: set[tuple[str, bool]] = set()
        self._reads: set[str] = set()

    def install(self) -> None:
        sys.addaudithook(self._audit)
        real_listdir, real_scandir = os.listdir, os.scandir
        self._watch(os, "listdir", lambda *path, **named: sorted(real_listdir(*path, **named)), True)
        self._watch(os, "scandir", lambda *path, **named: _SortedScan(real_scandir(*path, **named)), True)
        for name in ("stat", "lstat", "access"):
            self._watch(os, name, getattr(os, name), False)
        # On Windows these are written in C, and do not go through os.stat.
        for name in _PATH_TESTS:
            if isinstance(getattr(os.path, name, None), type(len)):
                self._watch(os.path, name, getattr(os.path, name), False)

    def _watch(self, module: object, name: str, function: Callable[..., Any], is_listing: bool) -> None:
        def watched(*arguments: Any, **named: Any) -> Any:
            self.look(arguments[0] if arguments else named.get("path", "."), is_listing)
            return function(*arguments, **named)

        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if getattr(module, name) in abilities:
                abilities.add(watched)
        setattr(module, name, watched)

    def is_library(self, path: str) -> bool:
        return os.path.join(path, "").startswith(self._library_folders)

    def _path_of(self, given: Any) -> str | None:
        """None for what is not watched."""
        if not self.is_watching or not isinstance(given, (str, bytes, os.PathLike)):
            return None
        path = os.path.abspath(os.fsdecode(given))
        return None if path.startswith(_NOT_FILES) or self._is_own(path) else path

    def _spelling(self, given: Any, path: str) -> str:
        """Relative if it surely moves with the checkout. The build decides about the others."""
        written = os.fsdecode(given)
        if not os.path.isabs(written):
            return os.path.normpath(written) if os.getcwd() == self._root else path
        return os.path.relpath(path, self._root) if written.startswith(os.path.join(self._root, "")) else path

    def installed(self) -> list[str]:
        return [os.path.realpath(sys.executable), *self._library_folders]

    def _is_own(self, path: str) -> bool:
        """Whether the script has made it, or a folder above it."""
        while self._written and path not in self._written and path != os.path.dirname(path):
            path = os.path.dirname(path)
        return path in self._written

    def note_failed_import(self) -> None:
        self.listed.update(each for each in self._library_folders if "-packages" in each)

    def look(self, given: Any, is_listing: bool) -> None:
        path = self._path_of(given)
        if not path or self.is_library(path):
            return
        spelling = self._spelling(given, path)
        if (spelling, is_listing) not in self._looks:
            self._looks.add((spelling, is_listing))
            self.link.ask("look", spelling, is_listing)
            if self.is_importing():
                (self.listed if is_listing else self.looked_for).add(path)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._open(arguments[0], bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)))
        elif event == "_winapi.CopyFile2":
            self._open(arguments[0], False)
            self._open(arguments[1], True)
        elif event == "tempfile.mkdtemp":
            self._written.add(os.path.abspath(os.fsdecode(arguments[0])))
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            self._open(_database_path(os.fsdecode(arguments[0])), False)

    def _open(self, given: Any, is_written: bool) -> None:
        path = self._path_of(given)
        if not path or (path in self._stamps and (is_written or self._spelling(given, path) in self._reads)):
            return
        if is_written:
            self._written.add(path)
        elif not self.is_library(path):
            # Python then reads the source instead, which is what may change.
            if path.endswith(".pyc") and "__pycache__" in path:
                raise FileNotFoundError(path)
            if self.is_importing():
                self.libraries.add(path)
            stamp = stamp_of(path)
            if not stamp or stat.S_ISREG(stamp[0]):
                spelling = self._spelling(given, path)
                self._stamps.setdefault(path, stamp)
                self._reads.add(spelling)
                self.link.ask("read", spelling, False)
        elif not path.endswith(".pyc") and not self._is_standard(path):
            self.libraries.add(path)

    def _is_standard(self, path: str) -> bool:
        return path.startswith(self._standard[1]) or (path.startswith(self._standard[0]) and "-packages" not in path)

    def begin(self, is_watching: bool) -> None:
        self.is_watching = is_watching
        self._stamps, self._written, self._looks, self._reads = {}, set(), set(), set()

    def changed_files(self) -> list[str]:
        """Those that may not be what the build took them for."""
        return [path for path, stamp in self._stamps.items() if stamp_of(path) != stamp]

    def library_files(self) -> list[str]:
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
            self.libraries.update(path for path in files if isinstance(path, str) and not self._is_standard(path))
        return sorted(self.libraries)
