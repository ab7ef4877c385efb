"""Makes each write of a run go wrong in turn, through write_faults.c."""
import concurrent.futures
import os
import pathlib
import shutil

from support import program
from support.project import Project

KINDS = ("kill", "once", "full", "dead")
JOURNAL = ".precast-journal"


def compile_shim(folder):
    program.output_of("cc", "-shared", "-fPIC", "-O1", "-D_GNU_SOURCE",
                      pathlib.Path(__file__).with_name("write_faults.c"), "-o", folder / "write_faults.so")
    return folder / "write_faults.so"


def files_below(folder):
    return {os.path.relpath(os.path.join(top, name), folder): pathlib.Path(top, name).read_bytes()
            for top, _, names in os.walk(folder) for name in names if os.path.isfile(os.path.join(top, name))}


def is_scrap(path):
    name = os.path.basename(path)
    return name.startswith(".precast-") or name.endswith((".tmp", ".partial"))


class EndedEarly(Exception):
    """A build records only the stamps of files that are old enough, so its number of writes varies a little."""


class Trial(Project):
    """A copy of a project, with its cache, in which one write will go wrong. `spared` spares the cache too."""

    def __init__(self, original, shim, kind="", at=0, spared=""):
        self.folder = original.root.with_name(f"trial-{kind}-{at}")
        self.root = shutil.copytree(original.root, self.folder / "project")
        self.cache = shutil.copytree(original.cache, self.folder / "cache")
        self.kind, self.at = kind, at
        self.log = self.folder.with_suffix(".log")
        self.faults = {"LD_PRELOAD": str(shim), "FAULT_LOG": str(self.log),
                       "FAULT_BELOW": f"{self.root if spared else self.folder}/", "FAULT_SPARED": spared,
                       "FAULT_KIND": kind, "FAULT_AT": str(at),
                       "ASAN_OPTIONS": program.ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}

    def arm(self):
        self.log.touch()

    def disarm(self):
        self.calls = [line.split("\t") for line in self.log.read_text().splitlines()]
        self.log.unlink()
        if len(self.calls) < self.at:
            raise EndedEarly()

    def sources(self):
        return {path: content for path, content in files_below(self.root).items()
                if not path.startswith((".precast/", "cooked/")) and not is_scrap(path)}

    def scraps(self):
        """The cache's tally is left out: only a build that adds to the cache writes that again."""
        return [path for path in self.folder.rglob("*") if is_scrap(path) and path.parent != self.cache / "precast"]

    def run_with_fault(self, *arguments):
        """None if it was killed."""
        self.arm()
        done = program.execute(program.built("bin/precast"), "--json", *arguments, cwd=self.root,
                               env=self.environment(**self.faults))
        self.disarm()
        assert done.returncode in ((-9,) if self.kind == "kill" else (0, 1)), done.stderr
        return None if self.kind == "kill" else program.Result(done)


def at_every_write(clean, check, original, shim, kinds=KINDS):
    """`clean` is the trial that met no fault. The sanitizers make each run slow, so they get each write only once."""
    def attempt(fault):
        trial = Trial(original, shim, *fault, spared=clean.faults["FAULT_SPARED"])
        try:
            check(trial)
        except EndedEarly:
            assert not clean.faults["FAULT_SPARED"] and fault[1] > len(clean.calls) // 2
        except AssertionError as error:
            raise AssertionError(f"{fault} at {clean.calls[fault[1] - 1]}") from error
        shutil.rmtree(trial.folder)

    assert clean.calls
    faults = [(kind, at) for at in range(1, len(clean.calls) + 1)
              for kind in ([kinds[at % len(kinds)]] if program.is_sanitized() else kinds)]
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        list(pool.map(attempt, faults))
    print(f"{len(clean.calls)} writes, {len(faults)} faults")
