"""How fast each texture format is encoded and how well, beside libsquish; and a whole cook on one core and on all."""
import json
import os
import pathlib
import statistics
import subprocess
import time
from typing import Any, NamedTuple, Optional

from support import blocks
from timing import Command, forget_builds, least_costs
from verdicts import at_least

MODELS = pathlib.Path("/usr/share/assimp/models")
BC = ["bc1", "bc3", "bc4", "bc5", "bc7"]
QUALITIES = ["fast", "normal", "best"]


class Outcome(NamedTuple):
    speed: float
    psnrs: list[float]

    def __str__(self) -> str:
        return f"{self.speed:6.1f} Mpixel/s, {statistics.mean(self.psnrs):5.2f} dB"


def outcome(name: str, images: list[Any], decoded: list[Any], seconds: float) -> Outcome:
    channels = blocks.CHANNELS.get(name, "RGBA" if images[0].getextrema()[3][0] < 255 else "RGB")
    return Outcome(sum(image.width * image.height for image in images) / seconds / 1e6,
                   [blocks.psnr(image, other, channels) for image, other in zip(images, decoded)])


def run_ours(build: pathlib.Path, name: str, images: list[Any], quality: str, path: str) -> Optional[Outcome]:
    source, target = build / "bench/files/in.rgba", build / "bench/files/out"
    seconds, decoded = 0.0, []
    for image in images:
        source.write_bytes(image.tobytes())
        said = subprocess.check_output(
            [build / "bench/blocks", source, *map(str, image.size), name, quality, path, target])
        if not said:
            return None
        seconds += float(said)
        data, size = target.read_bytes(), 4 * image.width * image.height
        decoded.append(blocks.decode(name, image.size, data[:-size]) if name in BC
                       else blocks.image_of(image.size, data[-size:]))
    return outcome(name, images, decoded, seconds)


def run_squish(name: str, images: list[Any]) -> Outcome:
    seconds, decoded = 0.0, []
    for image in images:
        times = []
        for _ in range(2):
            start = time.process_time()
            data = blocks.squish(name, image)
            times.append(time.process_time() - start)
        seconds += min(times)
        decoded.append(blocks.decode(name, image.size, data))
    return outcome(name, images, decoded, seconds)


def report(build: pathlib.Path, name: str, images: list[Any], title: str) -> dict[str, Outcome]:
    runs = {quality: run_ours(build, name, images, quality, "fastest")
            for quality in (QUALITIES if name in BC else QUALITIES[:2])}
    runs.update({path: run_ours(build, name, images, "normal", path) for path in ("sse2", "plain") if name in BC})
    runs["libsquish"] = run_squish(name, images) if name in blocks.SQUISH_FLAGS else None
    found = {key: value for key, value in runs.items() if value}
    for key, value in found.items():
        print(f"{title:<15} {key:<9} {value}", flush=True)
    return found


def judge_margin(what: str, ours: Outcome, theirs: Outcome, least: float) -> bool:
    """The target is for the mean. The worst image is shown too."""
    margins = [mine - other for mine, other in zip(ours.psnrs, theirs.psnrs)]
    is_met = statistics.mean(margins) >= least
    print(f"  {what}: {statistics.mean(margins):+.2f} dB, on the worst image {min(margins):+.2f}; target {least:+}"
          f"{'' if is_met else '  MISSED'}")
    return is_met


def report_cook(build: pathlib.Path) -> None:
    project = build / "bench/files/texture"
    (project / "assets").mkdir(parents=True)
    (project / "precast.json").write_text(json.dumps({}))
    blocks.mosaic([MODELS / path for path in blocks.PICTURES]).save(project / "assets/mosaic.png")
    for cores in sorted({1, len(os.sched_getaffinity(0))}):
        command: Command = [build / "bin/precast", "-C", project, "build", "-j", str(cores)]
        cost, = least_costs(build, [command], lambda: forget_builds(project), by_clock=True, rounds=3)
        print(f"A PNG of 4096 x 4096 to BC7 with mips, -j {cores}: {cost}")


def compare_textures(build: pathlib.Path) -> bool:
    opaque = [blocks.picture(MODELS / path, 1024) for path in blocks.PICTURES]
    clear = [blocks.with_alpha(image) for image in opaque]
    print(f"Encoding {len(opaque)} images on one thread; PSNR is their mean")
    runs = {name: report(build, name, clear if name == "bc3" else opaque, name) for name in BC}
    report(build, "bc7", clear, "bc7 with alpha")
    for name in ("astc_4x4", "astc_6x6", "astc_8x8"):
        report(build, name, opaque, name)
    report_cook(build)
    faster = runs["bc1"]["normal"].speed / runs["bc1"]["libsquish"].speed
    return all([judge_margin("BC1 against libsquish", runs["bc1"]["normal"], runs["bc1"]["libsquish"], -0.5),
                judge_margin("BC3 against libsquish", runs["bc3"]["normal"], runs["bc3"]["libsquish"], -0.5),
                judge_margin("BC7 against BC1", runs["bc7"]["normal"], runs["bc1"]["normal"], 4),
                at_least("BC1: faster than libsquish", faster, 3)])
