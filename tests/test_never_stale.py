"""Whatever has happened to a project, the next build gives what a clean one does."""
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from support import program
from support.project import assert_like_a_clean_build

LEVEL = "levels/town.prefab.json"
FOLDERS = ["", "in/", "in/deep/"]
PREFABS = [f"{folder}{stem}" for folder, stem in zip(FOLDERS + [""], "abcd")]
NAMES = [f"{stem}.prefab.json" for stem in PREFABS] + ["car.fbx", "in/car.fbx", "in/beep.wav", "gun.asset.json"]
# After this long a file's stamp is trusted, so that a build takes its short cuts.
RIPE = 0.06


class History:
    def __init__(self, project, seed):
        self.project, self.rng, self.past = project, random.Random(seed), []
        self.settings()
        for _ in range(8):
            self.edit_prefab()
        self.export()

    def asset(self):
        return self.project.root / "assets" / self.rng.choice(NAMES)

    def settings(self):
        roots = self.rng.choice([{}, {}, {"roots": ["a.*"]}, {"roots": ["in/**", "nothing"]}])
        self.project.settings(orphans=self.rng.choice(["warn", "error"]), rules=[{
            "match": "**/*.wav",
            "copy": True
        }], **roots)

    def edit_prefab(self):
        choose = self.rng.choice
        self.project.prefab(
            choose(PREFABS), components={
                "Health.max": choose([0, 1, 2]),
                "Bag.later": choose([None, *NAMES])
            }, entities=choose([{}, {}, {
                "x": {
                    "prefab": choose(NAMES[:6])
                }
            }, {
                "x": {
                    "prefab": "car.fbx",
                    "overrides": {
                        "carBody/spoiler": {
                            "active": False
                        }
                    }
                }
            }]))

    def export(self):
        self.project.car(self.rng.choice(["car.fbx", "car.fbx", "in/car.fbx"]), self.rng.choice(["v1", "v2", "v4"]))

    def other_file(self):
        number = self.rng.randint(1, 3)
        self.rng.choice([
            lambda: self.project.write("assets/in/beep.wav", b"%d" % number * 9000),
            lambda: self.project.data("gun", type="Weapon", values={"damage": number}),
            lambda: self.project.write("assets/car.fbx.manifest.json", {"precast": 1, "import": {"scale": number}}),
            lambda: self.project.write("assets/IN/b.prefab.json", {"precast": 1}),
            lambda: self.project.write(self.asset(), "broken"),
        ])()

    def change_types(self):
        self.project.with_standard_types()
        self.project.edit("game.types.json", '"float"', self.rng.choice(['"float"', '"double"', '"double"', '"bad"']))

    def delete(self):
        self.rng.choice([self.asset(), self.asset(), self.project.root / "assets/car.fbx.manifest.json",
                         self.project.root / "assets/IN/b.prefab.json"]).unlink(missing_ok=True)

    def rename(self):
        source, target = self.asset(), self.asset()
        if self.rng.random() < 0.3:
            source, target = self.rng.sample([self.project.root / "assets" / name for name in ("in", "out", "in/deep")],
                                             2)
        if source.exists() and target.parent.exists() and source.suffix == target.suffix and not target.is_dir() and (
                source not in target.parents):
            source.replace(target)

    def revert(self):
        """As version control does, it touches only what differs. The files come back with an old time."""
        wanted, present = self.rng.choice(self.past or [self.sources()]), self.sources()
        for path in present.keys() - wanted.keys():
            path.unlink()
        for path, content in wanted.items():
            if present.get(path) != content:
                os.utime(self.project.write(path, content), (1e9, 1e9))

    def meddle(self):
        cooked = self.project.cooked_file(self.rng.choice(NAMES))
        self.rng.choice([
            lambda: cooked.unlink(missing_ok=True),
            lambda: self.project.write(cooked, "edited"),
            lambda: self.project.run("build", self.rng.choice(NAMES), *self.rng.choice([[], ["--only"]])),
            lambda: self.project.run("check"),
            lambda: (self.project.root / ".precast/host" / self.rng.choice(["state", "graph"])).unlink(missing_ok=True),
        ])()

    def sources(self):
        paths = [*self.project.root.glob("*.json"), *self.project.root.glob("assets/**/*")]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def step(self):
        self.past.append(self.sources())
        for _ in range(self.rng.randint(1, 2)):
            self.rng.choices([self.edit_prefab, self.export, self.other_file, self.delete, self.rename, self.revert,
                              self.meddle, self.change_types, self.settings], [8, 3, 4, 3, 3, 2, 4, 1, 1])[0]()
        time.sleep(self.rng.choice([0, RIPE, RIPE]))


@pytest.mark.parametrize("seed", range(int(os.environ.get("PRECAST_HISTORIES", 6))))
def test_any_history_ends_like_a_clean_build(project, seed):
    history = History(project, seed)
    for _ in range(30):
        history.step()
        assert_like_a_clean_build(project, *history.rng.choice([[], [], ["-j1"], ["--cache", "../team"]]))


def test_assets_that_only_need_each_other_go_when_the_root_lets_go(project):
    project.settings(roots=["root.prefab.json"])
    for stem, other in (("root", "a"), ("a", "b"), ("b", "a")):
        project.prefab(stem, components={"Bag.later": f"{other}.prefab.json"})
    time.sleep(RIPE)
    project.build()
    assert len(project.cooked()) == 3
    project.prefab("root")
    project.build()
    assert len(project.cooked()) == 1


def test_a_link_is_followed_when_its_target_comes_or_changes(project):
    (project.root / "assets/shared").symlink_to("../elsewhere")
    (project.root / "assets/one.prefab.json").symlink_to("../elsewhere/a.prefab.json")
    for health in (None, 1, 2):
        if health:
            project.write("elsewhere/a.prefab.json", {"precast": 1, "components": {"Health.max": health}})
        time.sleep(RIPE)
        assert_like_a_clean_build(project)
    assert project.cooked_file("shared/a.prefab.json").exists()


def flip_bytes(data, rng):
    data = bytearray(data)
    for at in rng.sample(range(len(data)), max(1, len(data) // rng.choice([50, 5000]))):
        data[at] ^= 1 << rng.randrange(8)
    return data


@pytest.mark.parametrize("damage", [
    lambda data, rng: b"", lambda data, rng: data[::-1], flip_bytes, lambda data, rng: data[:rng.randrange(len(data))]
], ids=["emptied", "reversed", "flipped", "cut"])
@pytest.mark.parametrize("pattern", ["state", "graph", "store/*", "*"])
def test_damaged_state_costs_only_time(town, pattern, damage):
    rng = random.Random(1)
    town.run("types", "-o", "game.types.json").succeeds()
    town.settings()
    town.run("cache", "--limit", "0")
    for health in range(3):
        town.build()
        for path in [
                each for each in (town.root / ".precast/host").glob(pattern) if each.is_file() and each.name != "lock"
        ]:
            path.write_bytes(damage(path.read_bytes(), rng))
        town.cooked_file(LEVEL).unlink()
        town.prefab("people/driver", components={"Health.max": health})
        assert_like_a_clean_build(town)


def start_build(project, **options):
    return subprocess.Popen([program.built("bin/precast"), "build", "--json"], cwd=project.root,
                            env=program.environment(**project.environment()), stdout=subprocess.PIPE, **options)


def test_two_builds_at_once_take_turns(town):
    builds = [start_build(town) for _ in range(2)]
    counts = [json.loads(build.communicate()[0])["built"] for build in builds]
    assert min(counts) == 0 < max(counts) and all(build.returncode == 0 for build in builds)
    assert_like_a_clean_build(town)


def is_whole(cooked_file):
    content = cooked_file.read_bytes()
    return len(content) > 28 and int.from_bytes(content[24:28], "little") == len(content)


def test_builds_during_a_slow_save_leave_nothing_of_its_first_half(project):
    project.settings(rules=[{"match": "*.txt", "copy": True}])
    whole = {"car.fbx": (program.CARS / "v2/car_basic.fbx").read_bytes(), "long.txt": b"A line.\n" * 100000}
    project.build(project.car())
    record = (project.root / "assets/car.fbx.ids").read_bytes()
    with open(project.root / "assets/car.fbx", "wb", 0) as car, open(project.root / "assets/long.txt", "wb", 0) as text:
        for file, content in zip((car, text), whole.values()):
            file.write(content[:len(content) // 2])
        time.sleep(RIPE)
        project.run("build").error("scene-damaged")
        assert (project.root / "assets/car.fbx.ids").read_bytes() == record
        for file, content in zip((car, text), whole.values()):
            file.write(content[len(content) // 2:])
    assert_like_a_clean_build(project)
    shutil.rmtree(project.root / "cooked")
    shutil.rmtree(project.root / ".precast")
    assert project.build()["built"] == 0 and project.run("dump", "long.txt")["size"] == len(whole["long.txt"])


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_build_harms_no_later_one(project, stop):
    stopped = 0
    for version, watched in (("v1", "cooked/v1/host"), ("v2", "assets"), ("v3", "cooked/v1/host"), ("v4",
                                                                                                    ".precast/host")):
        for number in range(40):
            project.car(f"car{number}.fbx", version)
        folder = project.root / watched
        folder.mkdir(parents=True, exist_ok=True)
        time.sleep(RIPE)
        before = folder.stat().st_mtime_ns
        build = start_build(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while build.poll() is None and folder.stat().st_mtime_ns == before:
            time.sleep(0.0005)
        build.send_signal(stop)
        build.communicate()
        stopped += build.returncode == -stop
        assert all(map(is_whole, project.root.glob("cooked/v1/host/*.pc")))
        assert_like_a_clean_build(project)
    assert stopped


@pytest.mark.parametrize("room", [0, 300, 3000, 30000])
def test_a_disk_that_fills_up_leaves_nothing_stale(town, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    town.build()
    old = town.cooked_file(LEVEL).read_bytes()
    town.edit("assets/people/driver.prefab.json", "80", "70")
    shutil.copy(program.CARS / "v2/car_basic.fbx", town.root / "assets/cars")
    build = start_build(town, preexec_fn=limit_files)
    codes = {each["code"] for each in json.loads(build.communicate()[0])["diagnostics"]}
    assert build.returncode == 1 and "file-unwritable" in codes
    assert not town.cooked_file(LEVEL).exists() or town.cooked_file(LEVEL).read_bytes() != old
    assert_like_a_clean_build(town)
