"""How long a drag and a save take to reach a connected game."""
import json
import pathlib
import subprocess
from typing import Any, Callable, NamedTuple

from verdicts import at_least, at_most

MARK = 5000001


class Times(NamedTuple):
    drag: float
    save: float
    slowest_save: float
    jansson: float


def cars(count: int) -> dict[str, Any]:
    """Each brings ten entities, so the file is small and jansson has little to do."""
    return {f"e{index}": {
        "prefab": "cars/car_basic.fbx",
        "components": {"Transform.position": [index, 0, index % 100], "Health.max": 50},
        "overrides": {"carBody/spoiler": {"components": {"Health.max": index}}, "tire": {"active": False}},
    } for index in range(count // 10)}


def props(count: int) -> dict[str, Any]:
    """Every entity is written out."""
    return {f"e{index}": {"components": {
        "Transform.position": [index, 0, index % 100], "Health.max": 50, "Mesh.asset": "cars/car_basic.fbx#mesh/tire",
    }} for index in range(count)}


def measure(build: pathlib.Path, make: Callable[[int], dict[str, Any]], count: int) -> Times:
    project, program = build / f"bench/files/live_{make.__name__}{count}", build / "bin/precast"
    subprocess.run([program, "new", project], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([program, "-C", project, "types", "-o", "game.types.json"], check=True)
    (project / "precast.json").write_text('{"types": ["game.types.json"], "roots": ["big.prefab.json"]}')
    entities = make(count)
    address = f"e{len(entities) // 2}"
    entities[address]["components"]["Health.max"] = MARK
    level = project / "assets/big.prefab.json"
    level.write_text(json.dumps({"precast": 1, "entities": entities}, indent=2))
    jansson = float(subprocess.check_output([build / "bench/live_peer", level]))
    drag, save, slowest = map(float, subprocess.check_output([build / "bench/live", project, program, address]).split())
    return Times(drag, save, slowest, jansson)


def compare_level(build: pathlib.Path, make: Callable[[int], dict[str, Any]]) -> bool:
    small, large = measure(build, make, 1000), measure(build, make, 100000)
    print(f"The live link, with {make.__name__}: a drag takes {small.drag * 1e6:.0f} µs on 1,000 entities and "
          f"{large.drag * 1e6:.0f} µs on 100,000; a save there {large.save * 1000:.1f} ms, at worst "
          f"{large.slowest_save * 1000:.1f} ms; jansson parses it in {large.jansson * 1000:.0f} ms")
    return all([at_most(f"Live drag, {make.__name__}: growth with the level", large.drag / small.drag, 2),
                at_least(f"Live save, {make.__name__}: faster than jansson", large.jansson / large.save, 4,
                         strictly=True)])


def compare_live_link(build: pathlib.Path) -> bool:
    return all([compare_level(build, make) for make in (props, cars)])
