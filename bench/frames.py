"""What entities that are off screen cost the renderer."""
import json
import pathlib
import subprocess
import sys
from typing import NamedTuple

from timing import ROUNDS
from verdicts import at_most

SPACING = 8
PARTS = ["cube", "sphere", "cylinder"]


class Frames(NamedTuple):
    seen: float
    opening: float
    whole: float
    own: float
    drag: float


def write_field(build: pathlib.Path, entities: int) -> pathlib.Path:
    """A plot is five entities. They are laid out from the middle outwards, so a larger field holds a smaller one."""
    project = build / f"bench/files/frames{entities}"
    project.mkdir()
    parts: dict[str, object] = {name: {"components": {
        "Transform.position": [2 * index - 2, 1, 0], "Mesh.asset": f".builtin/shapes#mesh/{name}",
    }} for index, name in enumerate(PARTS)}
    parts["lamp"] = {"components": {"Transform.position": [0, 3, 0], "Light.range": 4}}
    plot = {"precast": 1, "components": {"Collider": {}}, "entities": parts}
    (project / "plot.prefab.json").write_text(json.dumps(plot))
    cells = sorted(((x, z) for x in range(-90, 91) for z in range(-90, 91)), key=lambda at: at[0] ** 2 + at[1] ** 2)
    plots = {f"plot{index}": {"prefab": "plot.prefab.json",
                              "components": {"Transform.position": [x * SPACING, 0, z * SPACING]}}
             for index, (x, z) in enumerate(cells[:entities // 5])}
    (project / "field.prefab.json").write_text(json.dumps({"precast": 1, "entities": plots}, indent=1))
    return project


def measure(build: pathlib.Path, project: pathlib.Path) -> Frames:
    with subprocess.Popen([build / "bin/precast", "-C", project, "watch"], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as watcher:
        try:
            said = subprocess.check_output([build / "bench/frames", project, "field.prefab.json", "plot1"])
        finally:
            watcher.terminate()
    return Frames(*map(float, said.split()))


def compare_frames(build: pathlib.Path) -> bool:
    projects = [write_field(build, count) for count in (1000, 100000)]
    rounds = [[measure(build, project) for project in projects] for _ in range(ROUNDS)]
    small, large = (Frames._make(min(each) for each in zip(*runs)) for runs in zip(*rounds))
    if small.seen != large.seen:
        sys.exit("The two levels do not have the same entities in sight.")
    for title, each in (("1,000", small), ("100,000", large)):
        print(f"Drawing {each.seen:.0f} meshes of {title} entities: a frame takes {each.own * 1e6:.0f} us, or "
              f"{each.whole * 1000:.0f} ms with the driver; a drag {each.drag * 1e6:.1f} us; "
              f"opening {each.opening * 1000:.0f} ms")
    return all([at_most("A frame: growth with the level", large.own / small.own, 1.5),
                at_most("Drawing a drag: growth with the level", large.drag / small.drag, 2)])
