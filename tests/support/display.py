"""A screen of a test's own, with a pointer and a keyboard."""
import contextlib
import os
import shutil
import subprocess

import pytest

from support import program

needs_display = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")),
                                   reason="needs xvfb and xdotool")


class Display:
    def __init__(self, number):
        self.variables = {"DISPLAY": f":{number}"}

    def xdotool(self, *words):
        return program.output_of("xdotool", *words, env=self.variables, timeout=60)


@contextlib.contextmanager
def display(width, height):
    ours, theirs = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(theirs), "-nolisten", "tcp", "-noreset", "-screen", "0",
                               f"{width}x{height}x24"], pass_fds=[theirs], stderr=subprocess.DEVNULL)
    os.close(theirs)
    try:
        with open(ours) as told:
            yield Display(int(told.readline()))
    finally:
        server.terminate()
        server.wait()
