"""precast watch: whatever happens on the disk, the output is a clean build's, and so is the answer to a build."""
import ctypes
import json
import os
import pathlib
import random
import re
import shutil
import select
import signal
import stat
import subprocess
import time

import pytest

from support import program
from support.project import Project
from support.watcher import Watcher, eventually

LEVEL = "levels/town.prefab.json"
DRIVER = "assets/people/driver.prefab.json"
SOCKET = ".precast/host/watch.socket"


def prefab_text(health):
    return json.dumps({"precast": 1, "components": {"Health.max": health}})


def clean_build(project):
    clean = Project(project.root.with_name("clean"))
    shutil.rmtree(clean.root)
    shutil.copytree(project.root, clean.root, symlinks=True,
                    ignore=shutil.ignore_patterns("cooked", ".precast", ".git", ".old", "*.tmp", "scrap"))
    return clean.run("build", "-j1"), clean.cooked()


def cooked_now(project):
    try:
        return project.cooked()
    except FileNotFoundError:
        return None


def faults(result):
    return [(each["code"], each.get("file"), each["message"]) for each in result.diagnostics
            if each["severity"] != "note"]


def assert_answer_is_clean(project, *options):
    ours, cooked = project.run("build", *options), cooked_now(project)
    theirs, expected = clean_build(project)
    assert (ours.status, ours["failed"], faults(ours)) == (theirs.status, theirs["failed"], faults(theirs))
    assert cooked == expected
    return ours


def assert_catches_up(project):
    """By itself, since no build asks."""
    expected = clean_build(project)[1]
    eventually(lambda: cooked_now(project) == expected)


@pytest.fixture(params=[assert_answer_is_clean, assert_catches_up], ids=["asked", "alone"])
def check(request):
    return request.param


def is_answered(project, *options, env=None):
    """A build that does its own work leaves the graph on the disk."""
    graph = project.root / ".precast/host/graph"
    graph.unlink(missing_ok=True)
    project.run("build", *options, env=env)
    return not graph.exists()


def run_rule(project, script, match="*.txt", **more):
    project.settings(rules=[{"match": match, "run": {"command": ["sh", "-c", script, "sh", "$in", "$out"], **more}}])


def test_a_save_builds_what_read_it(town):
    with Watcher(town) as watcher:
        town.edit(DRIVER, "80", "81")
        cycle = watcher.next()
        assert (cycle["built"], cycle["fresh"], cycle["diagnostics"]) == (2, watcher.first["built"] - 2, [])
        assert town.cooked() == clean_build(town)[1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_people_get_a_line_a_cycle_and_a_signal_ends_it_cleanly(town, number):
    with subprocess.Popen([program.built("bin/precast"), "watch"], cwd=town.root, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env=program.environment(**town.environment())) as process:
        try:
            assert re.fullmatch(r"cooked/v1/host is up to date: \d+ built, .* \(\d+ ms\)\n", process.stdout.readline())
            assert stat.S_IMODE((town.root / SOCKET).stat().st_mode) == 0o600
            town.edit(DRIVER, "Health.max", "Health.mx")
            assert process.stdout.readline().startswith(DRIVER)
            assert next(line for line in process.stdout if not line.startswith(" ")).startswith("1 error: ")
        finally:
            process.send_signal(number)
        assert (process.stdout.read(), process.wait()) == ("", 0)
    assert not (town.root / SOCKET).exists() and (town.root / ".precast/host/graph").exists()
    town.edit(DRIVER, "Health.mx", "Health.max")
    assert assert_answer_is_clean(town)["built"] == 0


def test_a_signal_ends_it_in_the_middle_of_a_tool(project):
    started = project.root / "started"
    run_rule(project, "grep SigBlk /proc/self/status >mask; mv mask started; sleep 1000")
    with Watcher(project) as watcher:
        project.write("assets/a.txt", "")
        eventually(started.exists)
        assert watcher.stop() == 0
    assert int(started.read_text().split()[1], 16) == 0


def save_by_rename(path, text):
    path.with_name("new~").write_text(text)
    path.with_name("new~").rename(path)


def save_with_backup(path, text):
    backup = path.rename(path.with_name("old~"))
    path.write_text(text)
    backup.unlink()


def save_from_elsewhere(path, text):
    (path.parents[2] / "draft").write_text(text)
    (path.parents[2] / "draft").rename(path)


def save_keeping_size_and_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("save", [save_by_rename, save_with_backup, save_from_elsewhere, save_keeping_size_and_time])
def test_every_way_of_saving_is_seen_every_time(project, save, check):
    path = project.write("assets/a.prefab.json", prefab_text(0))
    with Watcher(project):
        for health in range(1, 4):
            save(path, prefab_text(health))
            check(project)


@pytest.mark.parametrize("name", ["old", "new"])
def test_a_file_that_is_being_written_is_not_read(project, name):
    project.prefab("old")
    other = project.write("assets/other.prefab.json", prefab_text(1))
    with Watcher(project) as watcher:
        with open(project.root / f"assets/{name}.prefab.json", "wb", buffering=0) as file:
            other.write_text(prefab_text(2))
            for piece in re.findall(".{1,8}", prefab_text(3)):
                file.write(piece.encode())
                clean_build(project)
        cycle = watcher.next()
        assert (cycle["built"], cycle["diagnostics"]) == (2, [])


def test_a_file_that_stays_open_holds_nothing_back_for_good(project):
    with Watcher(project), open(project.root / "assets/a.prefab.json", "wb", buffering=0) as file:
        file.write(prefab_text(1).encode())
        assert_catches_up(project)


def test_switching_branch_and_back(project, check):
    def git(*words):
        program.output_of("git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words, cwd=project.root)

    project.write(".gitignore", "cooked\n.precast\n")
    git("init")
    for branch, folders in (("one", "ab"), ("two", "bc")):
        git("checkout", "-b", branch)
        shutil.rmtree(project.root / "assets")
        project.settings(tags=[branch])
        for number in range(100):
            project.write(f"assets/{folders[number % 2]}/{number % 5}/{number}.prefab.json", prefab_text(len(branch)))
        git("add", "-A")
        git("commit", "-m", branch)
    with Watcher(project, cwd=project.root / "assets/c"):
        for branch in ("one", "two", "one"):
            git("checkout", branch)
            check(project)


def test_an_overflow_of_the_queue_loses_nothing(project, check):
    limit = int(pathlib.Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    noise = [project.write(f"assets/.noise{number}", "") for number in range(2)]
    for stem in ("a", "b/b", "c/c"):
        project.prefab(stem)
    with Watcher(project) as watcher:
        project.build()
        watcher.pause()
        for number in range(limit + 10):
            os.utime(noise[number % 2])
        project.write("assets/a.prefab.json", prefab_text(1))
        (project.root / "assets/b").rename(project.root / "assets/d")
        shutil.rmtree(project.root / "assets/c")
        project.prefab("c/c")
        watcher.resume()
        check(project)
        project.write("assets/c/c.prefab.json", prefab_text(2))
        check(project)


@pytest.mark.parametrize("limit", ["", "0", "3"], ids=["watched", "polled", "both"])
def test_folders_come_move_and_go(project, check, limit):
    assets, outside = project.root / "assets", project.root.with_name("outside")
    with Watcher(project, env={"PRECAST_WATCH_LIMIT": limit}) as watcher:
        for step in (lambda: project.prefab("a/b/c/x"),
                     lambda: (assets / "a").rename(assets / "moved"),
                     lambda: project.write("assets/moved/b/c/x.prefab.json", prefab_text(1)),
                     lambda: ((assets / "moved").rename(outside), project.prefab("moved/b/c/x")),
                     lambda: project.write("assets/moved/b/c/x.prefab.json", prefab_text(2)),
                     lambda: (shutil.rmtree(assets / "moved"), outside.rename(assets / "moved")),
                     lambda: (assets / "empty").mkdir(),
                     lambda: project.prefab("empty/y"),
                     lambda: project.write("cooked/v1/host/stranger", ""),
                     lambda: assets.rename(project.root / "art"),
                     lambda: project.prefab("z")):
            step()
            check(project)
        codes = [each["code"] for cycle in (watcher.first, *watcher.rest()) for each in cycle["diagnostics"]]
        assert codes.count("watch-limited") == bool(limit)


def test_a_change_has_no_other_folder_opened(project):
    libc, in_open = ctypes.CDLL(None), 0x20
    project.prefab("far/away/a")
    path = project.write("assets/a.prefab.json", prefab_text(0))
    with Watcher(project), open(libc.inotify_init(), "rb") as spy:
        born = time.time()
        eventually(lambda: time.time() > born + 0.1)  # What is younger than the clock's grain is looked at again.
        project.build()
        assert libc.inotify_add_watch(spy.fileno(), bytes(project.root / "assets/far"), in_open) > 0
        for step in (lambda: save_by_rename(path, prefab_text(1)), lambda: project.prefab("b"), path.unlink):
            step()
            project.build()
        assert not select.select([spy], [], [], 0)[0]
        project.prefab("FAR/AWAY/A")
        assert_answer_is_clean(project).error("duplicate-asset")
        assert select.select([spy], [], [], 0)[0]


def test_headers_inside_and_outside_the_project(bare, tmp_path, check):
    bare.write(tmp_path / "sdk/late/size.h", "enum { SIZE = 1 };")
    bare.header('#include "size.h"\n/// @component\nstruct S { int a[SIZE]; };',
                include=["../sdk/early/deep", str(tmp_path / "sdk/late")])
    bare.prefab("a", components={"S": {}})
    with Watcher(bare):
        for size, path in enumerate(("../sdk/late/size.h", "../sdk/early/deep/size.h", "size.h"), 2):
            before = bare.cooked()
            bare.write(path, f"enum {{ SIZE = {size} }};")
            check(bare)
            assert bare.cooked() != before


def test_a_module_that_a_script_imports(project, check):
    project.car()
    project.write("scripts/values.py", "MAX = 1")
    project.script('manifest.prefab().add(scene.find("carBody")).component("Health")["max"] = values.MAX',
                   top="import values")
    with Watcher(project) as watcher:
        assert not watcher.first["diagnostics"]
        before = project.cooked()
        project.write("scripts/values.py", "MAX = 2")
        check(project)
        assert project.cooked() != before


def test_a_types_file_that_comes_later(bare, check):
    bare.write("assets/a.prefab.json", prefab_text(1))
    with Watcher(bare) as watcher:
        assert watcher.first["failed"] == 1
        bare.with_standard_types()
        check(bare)
        assert bare.cooked()


def test_links_are_followed(project, tmp_path, check):
    assets = project.root / "assets"
    for health, path in enumerate(("soft", "hard", "v1/x.prefab.json", "v2/x.prefab.json", "project/assets/own/y")):
        project.write(tmp_path / path, prefab_text(health))
    (assets / "own/y").rename(assets / "own/y.prefab.json")
    (assets / "soft.prefab.json").symlink_to(tmp_path / "soft")
    os.link(tmp_path / "hard", assets / "hard.prefab.json")
    (tmp_path / "current").symlink_to("v1")
    (assets / "shared").symlink_to(tmp_path / "current")
    (assets / "twin").symlink_to("own")
    (assets / "later").symlink_to(tmp_path / "later")
    with Watcher(project):
        for path in ("soft", "hard", "v1/x.prefab.json", "project/assets/own/y.prefab.json", "later/z.prefab.json"):
            project.write(tmp_path / path, prefab_text(9))
            check(project)
        (tmp_path / "current").unlink()
        (tmp_path / "current").symlink_to("v2")
        (assets / "twin").unlink()
        check(project)
        for path in ("v2/x.prefab.json", "project/assets/own/y.prefab.json"):
            project.write(tmp_path / path, prefab_text(8))
            check(project)


def test_a_write_through_a_new_hard_link_is_found_in_time(project, tmp_path):
    path = project.write("assets/a.prefab.json", prefab_text(1))
    with Watcher(project):
        project.build()
        os.link(path, tmp_path / "link")
        (tmp_path / "link").write_text(prefab_text(2))
        assert_catches_up(project)


@pytest.mark.parametrize("damage", [
    lambda town: town.cooked_file(LEVEL).unlink(), lambda town: town.cooked_file(LEVEL).write_text("x"),
    lambda town: town.write("cooked/v1/host/left.tmp", ""), lambda town: town.run("build", "-DX", LEVEL),
    lambda town: (town.root / "cooked").rename(town.root / ".old"),
    lambda town: shutil.rmtree(town.root / "cooked", ignore_errors=True),
], ids=["deleted", "edited", "stranger", "other-build", "moved", "all"])
def test_outputs_are_restored(town, damage, check):
    with Watcher(town):
        town.build()
        damage(town)
        check(town)


def test_it_survives_the_loss_of_its_state(town):
    with Watcher(town):
        (town.root / ".precast").rename(town.root / ".old")
        town.edit(DRIVER, "80", "81")
        assert_catches_up(town)
        eventually((town.root / SOCKET).exists)
        assert is_answered(town) and town.run("watch").error("watch-refused")


def test_broken_settings_are_reported_and_recovered_from(town):
    settings = (town.root / "precast.json").read_text()
    town.write("precast.json", "{")
    with Watcher(town) as watcher:
        for health in ("81", "82"):
            cycle = watcher.first if health == "81" else watcher.until(lambda cycle: cycle["diagnostics"])
            assert [each["file"] for each in cycle["diagnostics"]] == ["precast.json"]
            town.run("build").error("json-syntax")
            town.edit(DRIVER, str(int(health) - 1), health)
            town.write("precast.json", settings)
            watcher.until(lambda cycle: cycle["built"])
            assert_answer_is_clean(town)
            town.write("precast.json", "{")


def test_other_files_start_no_cycle(project):
    """Every cycle would run the failed tool."""
    runs = project.root / "runs"
    run_rule(project, "echo >>runs; exit 1")
    project.write("assets/a.txt", "")
    project.write("assets/notes.md", "")
    path = project.write("assets/a.prefab.json", prefab_text(1))
    with Watcher(project) as watcher:
        project.run("build")
        time.sleep(0.2)  # The next cycle trusts what the first one wrote.
        project.run("build")
        before = runs.stat().st_size
        for other in ("assets/.a.swp", "assets/notes.md", "game.c", "build/game.o", ".precast/host/x", "cooked/x"):
            project.write(other, "x")
            clean_build(project)
        assert runs.stat().st_size == before
        save_from_elsewhere(path, prefab_text(2))
        assert watcher.next()["built"] == 1
        clean_build(project)
        assert watcher.rest() == [] and runs.stat().st_size == before + 1


def test_a_failing_tool_that_writes_among_the_assets_makes_no_loop(project):
    run_rule(project, "echo >>runs; touch assets/scrap; rm assets/scrap; exit 1")
    project.write("assets/a.txt", "")
    runs = project.root / "runs"
    with Watcher(project) as watcher:
        eventually(lambda: runs.stat().st_size >= 5)
        for _ in range(20):
            clean_build(project)
        assert runs.stat().st_size <= 6
        project.prefab("a")
        assert watcher.next()["built"] == 1


def test_a_build_right_after_a_save_is_never_stale(project):
    path = project.write("assets/a.prefab.json", prefab_text(0))
    with Watcher(project):
        seen = set()
        for health in range(100, 150):
            path.write_text(prefab_text(health))
            project.build()
            seen.add(project.cooked_file("a.prefab.json").read_bytes())
        assert len(seen) == 50 and is_answered(project)


def test_an_answer_prints_and_reports_as_a_build_does(town, tmp_path):
    def outcome():
        done = [town.run_text("build", *more, "--junit", tmp_path / "junit", "--report", tmp_path / "report")
                for more in ([], ["--json"])]
        return ([(each.returncode, each.stdout, each.stderr) for each in done],
                (tmp_path / "junit").read_text(), (tmp_path / "report").read_text())

    town.settings(types=["components.h"], roots=["**", "nothing/*"])
    town.edit(DRIVER, "Health.max", "Health.mx")
    town.prefab("many", entities={f"e{number}": {"components": {"Nope": {}}} for number in range(1100)})
    town.run("build")
    alone = outcome()
    with Watcher(town):
        assert is_answered(town) and outcome() == alone


def test_a_build_on_other_terms_does_its_own_work(project):
    run_rule(project, 'echo "$FLAVOUR" >"$2"', environment=["FLAVOUR"])
    project.write("assets/a.txt", "")
    with Watcher(project, "-DA"):
        assert is_answered(project, "-DA", "-j1", env={"OTHER": "1"})
        for more in (["-DB"], ["-Ix"], ["--locked"], ["--verify"], ["--cache", project.root / ".team"]):
            assert not is_answered(project, "-DA", *more)
        assert not is_answered(project, "-DA", env={"FLAVOUR": "sour"})
        assert project.build("-DA") and b"sour" not in project.cooked_file("a.txt").read_bytes()


def test_a_watcher_that_is_stopped_or_killed_is_done_without(town):
    with Watcher(town) as watcher:
        town.build()
        watcher.pause()
        town.edit(DRIVER, "80", "81")
        assert assert_answer_is_clean(town)["built"] == 2
        watcher.stop(signal.SIGKILL)
    town.edit(DRIVER, "81", "82")
    assert (town.root / SOCKET).exists() and assert_answer_is_clean(town)["built"] == 2
    with Watcher(town) as watcher:
        assert watcher.first["built"] == 0 and is_answered(town)


def test_one_watcher_for_each_platform_even_at_a_long_path(tmp_path):
    project = Project(tmp_path / ("long" * 50) / "project")
    project.settings(platforms={"other": {}})
    with Watcher(project), Watcher(project, "--platform", "other"):
        project.run("watch").error("watch-refused", "another watcher")
        assert is_answered(project)


def test_it_stops_when_the_project_moves_away(town):
    with Watcher(town) as watcher:
        town.build()
        town.root.rename(town.root.with_name("elsewhere"))
        assert watcher.wait() == 1 and watcher.next()["diagnostics"][0]["code"] == "watch-refused"
    assert not town.root.exists()


def random_change(project, rng):
    def name():
        return f"{rng.choice(['', 'x/', 'y/', 'x/z/', 'X/z/'])}{rng.choice('abc')}"

    def path():
        return project.root / f"assets/{name()}.prefab.json"

    def folder():
        return project.root / "assets" / rng.choice(["x", "y", "x/z", ".hidden"])

    try:
        rng.choice([
            *[lambda: project.prefab(name(), components={"Health.max": rng.randint(0, 3)}, entities=rng.choice(
                [{}, {"e": {"prefab": f"{name()}.prefab.json"}}]))] * 6,
            lambda: save_by_rename(path(), prefab_text(rng.randint(0, 3))),
            lambda: save_with_backup(path(), rng.choice(["broken", prefab_text(4)])),
            lambda: path().unlink(),
            lambda: path().rename(path()),
            lambda: path().symlink_to(f"{rng.choice('abc')}.prefab.json"),
            lambda: folder().rename(folder()),
            lambda: folder().symlink_to(rng.choice("xy")),
            lambda: shutil.rmtree(folder()),
            lambda: project.settings(roots=rng.choice([["**"], ["x/**"]])),
            lambda: project.write("game.types.json", {"types": [
                {"name": "Health", "fields": [{"name": "max", "type": rng.choice(["float", "double"])}]}]}),
            lambda: project.run("build", f"{name()}.prefab.json"),
            lambda: project.cooked_file(f"{name()}.prefab.json").unlink(),
            lambda: shutil.rmtree(project.root / "cooked"),
        ])()
    except OSError:
        pass  # What it chose is not there, or is in the way.


@pytest.mark.parametrize("seed", range(6))
def test_any_history_ends_like_a_clean_build(project, seed, check):
    rng = random.Random(seed)
    with Watcher(project):
        for _ in range(30):
            for _ in range(rng.randint(1, 4)):
                random_change(project, rng)
            check(project)


def test_a_scene_that_was_built_half_written_keeps_its_overrides(project):
    """What is there of an OBJ file is a valid scene, so the identity file records it."""
    names = ["crate_12", "crate_1", "barrel"]
    text = "".join(f"o {name}\nv {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n" for x, name in enumerate(names))
    project.write("assets/a.obj", text)
    project.prefab("level", prefab="a.obj",
                   overrides={name: {"components": {"Health.max": index}} for index, name in enumerate(names)})
    with Watcher(project):
        project.build()
        whole = project.cooked()
        for size in range(0, len(text), 9):
            project.write("assets/a.obj", text[:size])
            project.run("build")
            assert project.cooked() != whole
            project.write("assets/a.obj", text)
            project.build()
            assert project.cooked() == whole
