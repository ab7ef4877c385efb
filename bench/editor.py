"""The editor's real window under Xvfb: a frame's work in its panes, and what it uses while idle."""
import json
import pathlib
import time
from typing import Callable

from support import desktop, program, xvfb
from support.project import Project
from timing import ROUNDS
from verdicts import at_most

IDLE_SECONDS = 5
PANES = ["outliner", "viewport", "inspector", "drawer"]


def open_level(folder: pathlib.Path, assets: int) -> desktop.Window:
    """The camera is near the first car, since software would take long to draw them all."""
    project = Project(folder)
    for index in range(assets):
        project.data(f"many/{index // 100}/{index}", type="Material")
    display = xvfb.Display(folder.with_name(f"{folder.name}-display"))
    visit = {"project": str(folder), "prefab": "big.prefab.json", "distance": 8, "pitch": -1.4}
    (display.folder / "config/precast").mkdir(parents=True)
    (display.folder / "config/precast/editor.json").write_text(json.dumps({"visits": [visit]}))
    window = desktop.Window(display, project, "big.prefab.json")
    window.rest()
    window.click("entity/car1")
    window.rest()
    return window


def frame_seconds(window: desktop.Window) -> float:
    before = window.state
    for pane in PANES:
        for step in range(5):
            window.send("mousemove", *window.point(f"pane/{pane}", 0.1 + step / 5, 0.4))
    return (window.state["pane_seconds"] - before["pane_seconds"]) / (window.state["frames"] - before["frames"])


def processor_seconds(window: desktop.Window) -> float:
    threads = pathlib.Path(f"/proc/{window.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def compare_editor(build: pathlib.Path, write_level: Callable[[pathlib.Path, int], pathlib.Path]) -> bool:
    program.use_build(build)
    if desktop.missing_part():
        print(f"The editor is not measured: {desktop.missing_part()}")
        return False
    windows = []
    try:
        for entities in (1000, 100000):
            folder = write_level(build, entities)
            windows.append(open_level(folder.rename(folder.with_name(f"edited{entities}")), entities // 10))
        samples = [[frame_seconds(window) for window in windows] for _ in range(ROUNDS)]
        windows[1].rest()
        before = processor_seconds(windows[1])
        time.sleep(IDLE_SECONDS)
        idle = processor_seconds(windows[1]) - before
    finally:
        for window in windows:
            window.end()
            window.display.close()
    small, large = (min(sample[index] for sample in samples) for index in range(2))
    print(f"The editor's panes, a frame: 1,000 entities and 100 assets {small * 1000:.2f} ms; "
          f"100,000 and 10,000 {large * 1000:.2f} ms; {idle * 1000:.1f} ms of processor time in {IDLE_SECONDS} s idle")
    return all([at_most("The editor's panes: growth with the level", large / small, 2),
                at_most("The idle editor: share of a core", idle / IDLE_SECONDS, 0.001, strictly=True)])
