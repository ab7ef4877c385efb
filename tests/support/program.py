"""Runs the real program, and fails a test if it crashes, hangs or breaks the contract of --json."""
import json
import os
import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[2]
CARS = ROOT / "examples/cars"
SCRIPTS = ROOT / "examples/scripts"
SANITIZER_STATUS = 70
GAME_SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all", "-g1"]
# Debian 12's sanitizers guess the extent of a loaded library's thread-local block from its address. Where malloc
# happens to put one 16 bytes into a page, they guess wrong and crash.
NO_TLS_GUESS = "intercept_tls_get_addr=0"
ENVIRONMENT = {
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:handle_sigill=1:{NO_TLS_GUESS}",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
    "LSAN_OPTIONS": f"suppressions={ROOT}/tests/data/leaks.txt:print_suppressions=0",
}
_build = ROOT / "build"


def use_build(folder):
    global _build
    _build = folder


def built(path=""):
    return _build / path


def is_sanitized():
    return "PRECAST_SANITIZE:BOOL=ON" in built("CMakeCache.txt").read_text()


def sanitizer_flags():
    """For a game that a test compiles. Left to itself, UBSan only prints a line and goes on."""
    return GAME_SANITIZERS if is_sanitized() else []


def within_memory(mebibytes):
    """Goes before a command. Threads' stacks count, and the sanitizers reserve terabytes."""
    return [] if is_sanitized() else ["prlimit", f"--data={(mebibytes + 32 * os.cpu_count()) << 20}"]


def environment(**more):
    return {**os.environ, **ENVIRONMENT, **more}


def execute(*command, cwd=None, env=None, timeout=300):
    return subprocess.run([str(part) for part in command], cwd=cwd, env=environment(**(env or {})), timeout=timeout,
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")


def output_of(*command, **options):
    done = execute(*command, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def run_text(*arguments, **options):
    done = execute(built("bin/precast"), *arguments, **options)
    assert done.returncode in (0, 1, 2), done.stderr
    return done


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class Result(dict):
    def __init__(self, done):
        super().__init__(json.loads(done.stdout, parse_constant=refuse_constant))
        self.status = done.returncode
        self.diagnostics = self["diagnostics"]
        self.errors = [each for each in self.diagnostics if each["severity"] == "error"]
        self.warnings = [each for each in self.diagnostics if each["severity"] == "warning"]
        assert bool(self.errors) == (self.status != 0), self.diagnostics

    def succeeds(self):
        assert self.status == 0, self.diagnostics
        return self

    def error(self, code, *words):
        """The first error with this code, whose message or notes must have all these words."""
        found = [each for each in self.errors if each["code"] == code]
        assert found, self.diagnostics
        text = "\n".join([found[0]["message"], *found[0].get("notes", [])])
        assert all(word in text for word in words), text
        return found[0]


def run(*arguments, **options):
    return Result(run_text("--json", *arguments, **options))


def inspect(path):
    """The nodes by their paths."""
    return {"/".join(node["path"]): node for node in run("inspect", path).succeeds()["nodes"]}


def probe(path):
    """The whole neutral scene."""
    return json.loads(output_of(built("unit/scene_probe"), path))


def commands():
    listing = run_text("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]
