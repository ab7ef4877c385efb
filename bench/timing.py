"""Measuring commands."""
import os
import pathlib
import shutil
import subprocess
from typing import Callable, NamedTuple, Union

ROUNDS = 7
Command = list[Union[str, pathlib.Path]]


class Cost(NamedTuple):
    seconds: float
    peak: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.0f} ms, {self.peak / 2**20:.0f} MiB"


def forget_builds(*projects: pathlib.Path) -> None:
    """The local cache goes too, or the next build would fetch what it should cook."""
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    for project in projects:
        for folder in ("cooked", ".precast"):
            shutil.rmtree(project / folder, ignore_errors=True)


def least_costs(build: pathlib.Path, commands: list[Command], between: Callable[[], None] = lambda: None,
                by_clock: bool = False, rounds: int = ROUNDS) -> list[Cost]:
    """The commands take turns, so that a busy moment of the machine hits them alike."""
    samples: list[list[Cost]] = [[] for _ in commands]
    for _ in range(rounds):
        between()
        for command, costs in zip(commands, samples):
            done = subprocess.run([build / "bench/measure", *command], check=True, text=True,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            clock, processor, peak = map(float, done.stderr.split()[-3:])
            costs.append(Cost(clock if by_clock else processor, peak))
    return [Cost(min(each.seconds for each in costs), min(each.peak for each in costs)) for costs in samples]
