"""The watcher, the live link and the builder on Windows."""
import shutil
import signal
import subprocess

from support import program
from support.live import Editor, Game, secret
from support.live_game import SOURCE
from support.project import assert_like_a_clean_build
from support.watcher import Watcher, eventually
from windows.wine import COMPILER, as_windows, wrap


def health(maximum):
    return {"components": {"Health": {"max": maximum}}}


def test_saves_new_folders_renames_and_removals_are_heard(project):
    level = project.prefab("a/b/車", **health(1))
    with Watcher(project) as watcher:
        assert not watcher.first["diagnostics"]
        before = project.cooked_file(level).read_bytes()
        project.prefab("a/b/車", **health(2))
        eventually(lambda: project.cooked_file(level).read_bytes() != before)
        eventually(project.cooked_file(project.prefab("new/deep/thing")).exists)
        (project.root / "assets/a").rename(project.root / "assets/c")
        eventually(project.cooked_file("c/b/車.prefab.json").exists)
        shutil.rmtree(project.root / "assets/new")
        eventually(lambda: len(list(project.root.glob("cooked/v1/host/*"))) == 1)
        project.prefab("c/b/車", **health(3))
        assert_like_a_clean_build(project)
        assert watcher.stop(signal.SIGINT) == 0


def test_an_error_is_in_a_log_while_the_watcher_still_runs(project, tmp_path):
    project.prefab("level", prefab="absent.fbx")
    log = tmp_path / "watch.log"
    with log.open("w") as output:
        watcher = subprocess.Popen([program.built("bin/precast"), "watch"], cwd=project.root, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output, env=program.environment(**project.environment()))
    try:
        eventually(lambda: "[asset-missing]" in log.read_text())
    finally:
        watcher.send_signal(signal.SIGINT)
        watcher.wait(timeout=60)


def test_the_events_themselves_arrive_and_keep_no_folder_from_being_renamed(tmp_path):
    (tmp_path / "root/a/b").mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    program.output_of(program.built("unit/hear_events"), cwd=tmp_path)


def test_a_game_gets_saves_and_an_editors_drags(project):
    project.prefab("level", entities={"hero": health(10)})
    with Editor(project) as editor, Game(project) as game:
        token = secret(project, "token")
        editor.drag("hero", 4)
        game.sees("hero", "Transform.position", [4, 0, 0])
        editor.close()
        game.until(lambda state: not state["connected"])
        with Watcher(project) as watcher:
            project.prefab("level", entities={"hero": health(30)})
            game.sees("hero", "Health.max", 30)
            assert secret(project, "token") == token
            assert not (project.root / ".precast/host/live.token").stat().st_mode & 7
            watcher.stop(signal.SIGKILL)
        game.until(lambda state: "one that was killed" in state["trouble"])


def test_the_builder_cooks_reloads_and_saves_inside_a_game(project):
    project.prefab("level", entities={"hero": health(10), "car": {"prefab": project.car()}})
    project.prefab("next", entities={"hero": health(20), "car": {"prefab": "car.fbx"}})
    folder = project.root.parent
    project.run("types", "--header", "-o", folder / "precast_types.h").succeeds()
    project.forget()
    project.root = project.root.rename(folder / "Zoë 車")
    shutil.copy(project.root / "assets/next.prefab.json", folder)
    (folder / "game.c").write_text(SOURCE.replace('"project", OPTIONS', '"Zoë 車"').replace("BODY", r"""
        CHECK(GET("hero", Health)->max == 10 && at("car/carBody"));
        CHECK(_wremove(L"Zoë 車/assets/level.prefab.json") == 0);
        CHECK(_wrename(L"next.prefab.json", L"Zoë 車/assets/level.prefab.json") == 0);
        UNTIL(GET("hero", Health)->max == 20);
        GET("hero", Health)->max = 77;
        CHECK(SAVE().error_count == 0);
    """))
    program.output_of(COMPILER, "-std=c11", "-static", "game.c", "-o", "game.exe", f"-I{program.ROOT}/include",
                      program.built("libprecast_build.dll.a"), program.built("libprecast.a"), cwd=folder)
    program.output_of(wrap(folder / "game.exe"), cwd=folder, env={"WINEPATH": as_windows(program.built("bin"))})
    assert "77" in (project.root / "assets/level.prefab.json").read_text()
