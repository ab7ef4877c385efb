"""What Unity's files cost. They come from the corpus."""
import collections
import json
import os
import pathlib
import re
import shutil
import subprocess

from timing import Command, forget_builds, least_costs
from verdicts import at_least, at_most

CORPUS = pathlib.Path(os.environ.get("PRECAST_CORPUS", pathlib.Path(__file__).resolve().parents[2] / "shared/corpus"))
LOCAL_ID = re.compile(r"(?<=&)\d+|(?<=\{fileID: )[1-9]\d*(?=\})")


def compare_parsing(build: pathlib.Path) -> bool:
    files = sorted(path for path in (CORPUS / "unity").rglob("*") if path.suffix in (".unity", ".prefab", ".mat"))
    ours, theirs, objects, size = map(float, subprocess.check_output([build / "bench/unity_yaml", *files]).split())
    print(f"Unity's YAML, {objects:.0f} objects in {size / 1e6:.1f} MB: Precast {ours * 1000:.1f} ms; "
          f"libyaml's events {theirs * 1000:.1f} ms")
    return at_least("Unity's YAML: faster than libyaml", theirs / ours, 5)


def repeated(scene: str, times: int) -> str:
    """Each copy of its objects has ids of its own."""
    start = scene.index("--- ")
    return scene[:start] + "".join(LOCAL_ID.sub(lambda found: str(int(found[0]) ^ copy << 56), scene[start:])
                                   for copy in range(times))


def most_readings(command: Command, timeline: pathlib.Path) -> int:
    """Of any one file, in a build from nothing."""
    subprocess.run([*command, "--timeline", timeline], check=True, capture_output=True)
    jobs = [each["name"] for each in json.loads(timeline.read_text())["traceEvents"]]
    return max(collections.Counter(job for job in jobs if job.startswith(("import ", "translate "))).values())


def compare_scenes(build: pathlib.Path) -> bool:
    project = build / "bench/files/dodgeball"
    shutil.copytree(CORPUS / "unity/dodgeball-2020", project, copy_function=shutil.copyfile)
    scene = next(project.rglob("CaptureTheFlag_Training.unity")).read_text()
    texts = {"once.unity": scene, "tenfold.unity": repeated(scene, 10)}
    builds: list[Command] = [[build / "bin/precast", "-C", project, "build", name] for name in texts]

    # Only the scenes are built again, or their models and textures would hide how the cost grows.
    def change_scenes() -> None:
        forget_builds()
        for name in texts:
            texts[name] = texts[name].replace("value: DynamicPlatform", "value: DynamicPlatform+", 1)
            (project / "Assets" / name).write_text(texts[name])

    change_scenes()
    readings = most_readings(builds[1], project / "timeline.json")
    small, large = least_costs(build, builds, change_scenes)
    counts = [len(json.loads(subprocess.check_output([*command[:3], "dump", "--json", command[-1]]))["entities"]) - 1
              for command in builds]
    print(f"A Unity scene: {counts[0]} objects take {small}; {counts[1]} take {large}")
    slower, larger = large.seconds / small.seconds, large.peak / small.peak
    return all([counts[1] == 10 * counts[0], at_most("Ten times the Unity objects: time", slower, 12),
                at_most("Ten times the Unity objects: memory", larger, 12),
                readings >= 1, at_most("Imports of each Unity prefab", readings, 1)])


def compare_unity(build: pathlib.Path) -> bool:
    if not CORPUS.is_dir():
        print("Unity: skipped; it needs the corpus (PRECAST_CORPUS)")
        return True
    return all([compare_parsing(build), compare_scenes(build)])
