"""Seeds the fuzzers and runs them in turn. What they find is left in the work folder, under findings/."""
import argparse
import os
import pathlib
import re
import resource
import subprocess
import sys

from fuzz import harvest, samples
from support import program

# Where each target's words are, for its dictionary.
SOURCES = {"json": "json", "prefab": "prefab types/value_read.c", "identity": "prefab/identity", "fbx": "import/fbx",
           "gltf": "import/gltf generate/steering.c", "unity": "import/unity", "ifc": "import/ifc import/exchange",
           "sheet": "import/sheet import/table", "live": "live/server", "live_client": "live/client",
           "manifest": "generate", "types": "types", "settings": "pipeline/settings.c pipeline/t cook/mesh_options.c",
           "o3de": "import/o3de", "aerscene": "import/aerscene", "image": "texture/dds.c"}
LIMITS = [f"-max_len={harvest.LARGEST}", "-timeout=30", "-rss_limit_mb=4096", "-malloc_limit_mb=1100"]
# Each of these saves much time. A finding that is run again by itself shows whole stacks.
TUNING = ["-entropic_feature_frequency_threshold=8", "-mutate_depth=3"]
# These use sound data beside the input, so a sound seed reaches nothing new, and would be dropped.
KEEP_SEEDS = ("cache", "live_client")
ASAN_OPTIONS = f"malloc_context_size=2:quarantine_size_mb=32:{program.NO_TLS_GUESS}"


def write_dictionary(target, path):
    starts = tuple(str(program.ROOT / "src" / each) for each in SOURCES.get(target, "").split())
    text = "".join(each.read_text() for each in program.ROOT.glob("src/**/*.c") if str(each).startswith(starts))
    words = {"@@@ ", *re.findall(r'(?<!include )"([\w$.:|/~ -]{2,40})"', text)}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words) if word.count(" ") < 3))


def seed(executable, work):
    samples.write_seeds(executable, work)
    tests = [program.ROOT / f"tests/test_{name}.py" for name in harvest.TESTS]
    print("Running tests, to gather their inputs", flush=True)
    # Other projects' files stay out of the seeds, since a finding is made from those and may be committed.
    subprocess.run([sys.executable, "-B", "-m", "pytest", "-p", "fuzz.harvest", "--build", program.built(), *tests],
                   env={**os.environ, "PRECAST_FUZZ_SEEDS": str(work / "seeds"), "PRECAST_CORPUS": os.devnull},
                   stdout=subprocess.DEVNULL, check=True)
    (work / "seeded").touch()


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def fuzz(executable, work, target, seconds):
    """Returns whether it found nothing."""
    corpus, log = work / "corpora" / target, work / f"findings/{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    log.parent.mkdir(exist_ok=True)
    write_dictionary(target, work / f"{target}.dict")
    start = processor_seconds()
    with log.open("w") as output:
        status = subprocess.call([
            *samples.command(executable, target, work / "project"), *LIMITS, f"-max_total_time={seconds}",
            f"-dict={work}/{target}.dict", f"-artifact_prefix={work}/findings/{target}-", "-print_final_stats=1",
            *TUNING, f"-keep_seed={target in KEEP_SEEDS:d}", corpus, work / "seeds" / target,
            *samples.KEPT.glob(target)
        ], stderr=output, env=program.environment(ASAN_OPTIONS=ASAN_OPTIONS))
    text = log.read_text(errors="replace")
    runs, edges = (["0", *re.findall(pattern, text)][-1] for pattern in (r"executed_units: (\d+)", r"cov: (\d+)"))
    print(f"{target:12} {processor_seconds() - start:5.0f} s {runs:>10} inputs {edges:>6} edges",
          f"FAILED: see {log}" if status else "", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path, help="a plain build with its tests")
    parser.add_argument("executable", type=pathlib.Path)
    parser.add_argument("work", type=pathlib.Path)
    parser.add_argument("seconds", type=int)
    parser.add_argument("targets", nargs="*")
    given = parser.parse_args()
    program.use_build(given.build.resolve())
    work, known = given.work.resolve(), program.output_of(given.executable).split()
    if not set(given.targets) <= set(known):
        parser.error(f"the targets are: {' '.join(known)}")
    if not (work / "seeded").exists():
        seed(given.executable, work)
    return not all([fuzz(given.executable, work, target, given.seconds) for target in given.targets or known])


if __name__ == "__main__":
    sys.exit(main())
