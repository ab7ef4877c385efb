import os
import pathlib
import signal

import pytest

from support import program
from support.project import Project
from support.sessions import Session
from support.stages import Stages
from support.tables import Armoury

# make wine names them.
collect_ignore = ["windows"]


def pytest_addoption(parser):
    parser.addoption("--build", default=str(program.ROOT / "build"), help="the folder that holds bin/precast")
    parser.addoption("--no-skips", action="store_true", help="fail where a test would skip")


def pytest_configure(config):
    # A job in the background starts with Ctrl-C ignored, and would hand that on to the programs that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    program.use_build(pathlib.Path(config.getoption("--build")).resolve())


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skips are not allowed: {report.longrepr}"


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test sees the user's caches, or another test's."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in list(os.environ):
        if name.startswith(("PRECAST_CACHE", "AWS_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """An installation that tests share, and so must not change."""
    prefix = tmp_path_factory.mktemp("installed")
    program.output_of("cmake", "--install", program.built(), "--prefix", prefix)
    return prefix


@pytest.fixture
def project(tmp_path):
    """A project with a few component types, which need no libclang, and no assets."""
    return Project(tmp_path / "project").with_standard_types()


@pytest.fixture
def bare(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def town(tmp_path):
    program.run("new", tmp_path / "town").succeeds()
    return Project(tmp_path / "town")


@pytest.fixture
def edit():
    """Starts editing sessions, and ends them."""
    sessions = []

    def start(*arguments, **options):
        sessions.append(Session(*arguments, **options))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()


@pytest.fixture
def armoury(tmp_path):
    return Armoury(tmp_path / "project")


@pytest.fixture
def stages(project):
    return Stages(project)
