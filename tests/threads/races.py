"""For a build with TSan: a plugin that fails a test during which any process reports, and tests of its own."""
import pytest

from support import program
from support.live_game import play


def take_reports(folder):
    reports = [path.read_text() for path in folder.iterdir()]
    for path in folder.iterdir():
        path.unlink()
    return reports


@pytest.fixture(autouse=True)
def reports(tmp_path_factory, monkeypatch):
    """They go to files, since tests kill some processes and ignore the status of others."""
    folder = tmp_path_factory.mktemp("races")
    monkeypatch.setenv("TSAN_OPTIONS", f"log_path={folder}/report:atexit_sleep_ms=0:{program.NO_TLS_GUESS}")
    yield folder
    found = take_reports(folder)
    assert not found, found[0]


def test_a_race_is_reported(reports):
    program.execute(program.built("unit/race"))
    report, = take_reports(reports)
    assert "data race" in report


def test_many_assets_are_built_and_surveyed_on_many_threads(project):
    """The survey takes a thread for each 2048 nodes of the graph."""
    car = project.car()
    for index in range(800):
        project.prefab(f"{index % 8}/p{index}", prefab=car, components={"Health.max": index})
    assert project.build("-j4")["built"] > 800
    project.prefab("0/p0")
    assert project.build("-j4")["built"] == 1


def test_the_builder_cooks_on_its_threads_inside_a_game(project):
    cars = {f"car{index}": {"prefab": project.car(f"car{index}.fbx")} for index in range(4)}
    project.prefab("level", entities={**cars, "hero": {"components": {"Health.max": 10}}})
    play(project, """
        edit("assets/level.prefab.json", "s/10/20/");
        UNTIL(GET("hero", Health)->max == 20);
        GET("hero", Health)->max = 30;
        CHECK(!SAVE().error_count);
        frame();
    """, flags=["-fsanitize=thread"])
    assert "30" in (project.root / "assets/level.prefab.json").read_text()
