"""Builds of large projects, against ninja. They are timed by the clock, since both programs may use every core."""
import itertools
import json
import os
import pathlib
import shutil
import subprocess
import sys
import time
from typing import Callable, NamedTuple

import scenes
from timing import ROUNDS, Command, Cost, forget_builds, least_costs
from verdicts import at_least, at_most

SIZES = [18000, 180000]
PER_FOLDER = 200
SERIALS = itertools.count(1)


class Fat(NamedTuple):
    root: pathlib.Path
    size: int
    precast: Command


def name_of(kind: str, index: int) -> str:
    suffix = {"scenes": "glb", "prefabs": "prefab.json", "sounds": "wav"}[kind]
    return f"{kind}/{index // PER_FOLDER:03}/asset{index}.{suffix}"


def prefab_text(index: int, size: int, height: int = 0) -> str:
    entity = {
        "prefab": name_of("scenes", index % (size // 5)),
        "components": {
            "Transform.position": [index, height, 0]
        }
    }
    return json.dumps({"precast": 1, "entities": {"prop": entity}})


def write_project(build: pathlib.Path, size: int) -> Fat:
    """Ninja gets one edge for each asset, and a prefab's waits for its scene's."""
    root = build / f"bench/files/fat{size}"
    edges = ["rule cook\n  command = cp $in $out\n"]

    def add(name: str, content: bytes, needs: str = "") -> None:
        (root / "assets" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "assets" / name).write_bytes(content)
        edges.append(f"build out/{name}: cook assets/{name}{needs and f' | out/{needs}'}\n")

    shape = scenes.patch(1, 1, 0)
    for index in range(size // 5):
        add(name_of("scenes", index), scenes.as_glb(iter([scenes.Placed("prop", None, [index, 0, 0], shape)])))
    for index in range(size * 3 // 10):
        add(name_of("prefabs", index), prefab_text(index, size).encode(), name_of("scenes", index % (size // 5)))
    for index in range(size // 2):
        add(name_of("sounds", index), f"sound {index}".encode())
    (root / "precast.json").write_text('{"rules": [{"match": "**/*.wav", "copy": true}]}')
    (root / "build.ninja").write_text("".join(edges))
    return Fat(root, size, [build / "bin/precast", "-C", root])


def counts_of(command: Command) -> dict[str, int]:
    return dict(json.loads(subprocess.check_output([*command, "--json"])))


def edit(project: Fat) -> None:
    """As editors save, and never to what the cache has seen."""
    (project.root / "assets/prefabs/000/.saving").write_text(prefab_text(0, project.size, next(SERIALS)))
    (project.root / "assets/prefabs/000/.saving").rename(project.root / "assets" / name_of("prefabs", 0))


def against_ninja(build: pathlib.Path, project: Fat, title: str, between: Callable[[], None]) -> bool:
    ours, theirs = least_costs(build, [[*project.precast, "build"], ["ninja", "-C", project.root]], between,
                               by_clock=True)
    print(f"{project.size:,} assets, {title}: Precast {ours}; ninja {theirs}")
    faster, smaller = theirs.seconds / ours.seconds, theirs.peak / ours.peak
    return all([at_least(f"{project.size:,} assets, {title}: faster than ninja", faster, 1.5),
                at_least(f"{project.size:,} assets, {title}: smaller than ninja", smaller, 1)])


def compare_full_builds(build: pathlib.Path, project: Fat) -> bool:
    start = time.monotonic()
    jobs = counts_of([*project.precast, "build"])["built"]
    print(f"{project.size:,} assets: a clean build runs {jobs:,} jobs in {time.monotonic() - start:.1f} s")
    subprocess.run(["ninja", "-C", project.root], check=True, stdout=subprocess.DEVNULL)
    os.sync()
    met = [against_ninja(build, project, "nothing to do", lambda: None),
           against_ninja(build, project, "one edit", lambda: edit(project))]
    edit(project)
    if counts_of([*project.precast, "build"])["built"] != 1:
        sys.exit("One edit should run one job.")
    return all(met)


def judge_growth(title: str, small: float, large: float) -> bool:
    print(f"{title}: {small * 1000:.1f} ms among {SIZES[0]:,} assets; {large * 1000:.1f} ms among {SIZES[1]:,}")
    return at_most(f"{title}: growth with the project", large / small, 1.5)


def compare_named_builds(build: pathlib.Path, projects: list[Fat]) -> bool:
    def edit_all() -> None:
        for project in projects:
            edit(project)

    commands: list[Command] = [[*each.precast, "build", name_of("prefabs", 0)] for each in projects]
    small, large = least_costs(build, commands, edit_all, by_clock=True)
    return judge_growth("One named prefab after an edit", small.seconds, large.seconds)


def least_delays(build: pathlib.Path, project: Fat) -> dict[str, float]:
    """From a change until the watcher has printed its line."""
    extra = project.root / "assets/prefabs/000/extra.prefab.json"
    changes: dict[str, Callable[[], object]] = {
        "an edit": lambda: edit(project),
        "a new prefab": lambda: extra.write_text(prefab_text(0, project.size, next(SERIALS))),
        "a deleted prefab": extra.unlink}
    delays = dict.fromkeys(changes, float("inf"))
    with subprocess.Popen([*project.precast, "watch", "--json"], stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        watcher.stdout.readline()
        for _, (title, change) in itertools.product(range(ROUNDS), changes.items()):
            time.sleep(0.2)
            start = time.monotonic()
            change()
            if json.loads(watcher.stdout.readline())["built"] != (change != extra.unlink):
                sys.exit(f"The watcher did the wrong work for {title}.")
            delays[title] = min(delays[title], time.monotonic() - start)
        delays["a build after an edit"] = least_costs(build, [[*project.precast, "build"]], lambda: edit(project),
                                                      by_clock=True)[0].seconds
        watcher.terminate()
        watcher.communicate()
    return delays


def compare_watching(build: pathlib.Path, projects: list[Fat]) -> bool:
    small, large = (least_delays(build, project) for project in projects)
    return all([judge_growth(f"Under watch, {title}", small[title], large[title]) for title in small])


def compare_fresh_clone(project: Fat) -> bool:
    for folder in ("cooked", ".precast"):
        shutil.rmtree(project.root / folder)
    start = time.monotonic()
    counts = counts_of([*project.precast, "build"])
    print(f"{project.size:,} assets, a fresh clone with a warm cache: {counts['built']} built and {counts['cached']:,} "
          f"cached in {time.monotonic() - start:.1f} s")
    return counts["built"] == 0


def compare_large_projects(build: pathlib.Path) -> bool:
    projects = [write_project(build, size) for size in SIZES]
    met = [compare_full_builds(build, project) for project in projects]
    return all([*met, compare_named_builds(build, projects), compare_watching(build, projects),
                compare_fresh_clone(projects[0])])


def compare_threads(build: pathlib.Path) -> bool:
    root = build / "bench/files/threads"
    (root / "assets").mkdir(parents=True)
    for index in range(8):
        ground = scenes.Placed("ground", None, [0.0, 0.0, 0.0], scenes.patch(400, 400, index))
        (root / f"assets/ground{index}.fbx").write_bytes(scenes.as_fbx(iter([ground])))

    def clean_build(threads: int) -> Cost:
        forget_builds(root)
        command: Command = [build / "bin/precast", "-C", root, "build", f"-j{threads}"]
        return least_costs(build, [command], by_clock=True, rounds=1)[0]

    samples = [(clean_build(1), clean_build(2)) for _ in range(ROUNDS)]
    one, two = (min(sample[index] for sample in samples) for index in range(2))
    print(f"A clean build of 8 FBX files of 320,000 triangles: -j1 {one}; -j2 {two}")
    return at_least("A clean build: faster on two cores", one.seconds / two.seconds, 1.7)
