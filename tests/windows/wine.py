"""A plugin that runs tests on the build for Windows. Beside each program it puts a script that starts it in Wine."""
import os
import pathlib
import shlex
import subprocess

import pytest

from support import program

WINE = "/usr/lib/wine/wine64"
SERVER = "/usr/lib/wine/wineserver64"
CONDA = program.ROOT / "build/conda-windows"
COMPILER = "x86_64-w64-mingw32-gcc-posix"


def pytest_addoption(parser):
    parser.addoption("--native", default=str(program.ROOT / "build"), help="the build for Linux, to compare with")


def quietly(*command):
    """Wine's services last, and would keep a pipe open."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          timeout=600).returncode


def as_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def python(*arguments):
    return [WINE, CONDA / "python.exe", *arguments]


def wrap(exe):
    script = exe.with_suffix("")
    script.write_text(f'#!/bin/sh\nexec {WINE} {shlex.quote(str(exe))} "$@"\n')
    script.chmod(0o755)
    return script


def pytest_configure(config):
    build = pathlib.Path(config.getoption("--build")).resolve()
    os.environ.update(WINEPREFIX=str(build / "wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8", DISPLAY="",
                      WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d")
    if hasattr(config, "workerinput"):
        return
    (build / "wine").mkdir(exist_ok=True)
    quietly(SERVER, "-p")
    assert quietly(WINE, "winecfg", "-v", "win10") == 0
    # As the installer from python.org does.
    assert quietly(WINE, "reg", "add", r"HKCU\Software\Python\PythonCore\3.11\InstallPath", "/v", "ExecutablePath",
                   "/d", as_windows(CONDA / "python.exe"), "/f") == 0
    for exe in (*build.glob("bin/*.exe"), *build.glob("unit/*.exe")):
        wrap(exe)


def pytest_unconfigure(config):
    if not hasattr(config, "workerinput"):
        quietly(SERVER, "-k")


def run_natively(config, project, *arguments, may_fail=False):
    command = pathlib.Path(config.getoption("--native")).resolve() / "bin/precast"
    done = program.execute(command, *arguments, cwd=project.root, env=project.environment())
    assert done.returncode in (0, may_fail), done.stderr
    return done.stdout


def without_headers(project, config):
    """No libclang for Windows is packaged, so Linux reads the project's headers."""
    project.write("game.types.json", run_natively(config, project, "types", "--json"))
    project.edit("precast.json", "components.h", "game.types.json")
    project.forget()


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef, request):
    made = yield
    if fixturedef.argname == "town":
        without_headers(made.get_result(), request.config)
