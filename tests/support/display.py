"""A screen of a test's own, with a pointer and a keyboard."""
import contextlib
import pathlib
import shutil
import tempfile

import pytest

from support.xvfb import Display

needs_display = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")),
                                   reason="needs xvfb and xdotool")


@contextlib.contextmanager
def display(width, height):
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(Display(pathlib.Path(folder), (width, height))) as screen:
            yield screen
