"""Replays inputs through the targets of tests/fuzz, without libFuzzer."""
import re

import pytest

from fuzz import samples
from support import program
from support.heavy import files

TARGETS = sorted(path.stem for path in (program.ROOT / "tests/fuzz/targets").glob("*.c"))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    assert sorted(samples.write_seeds(program.built("unit/fuzz"), folder)) == TARGETS
    return folder


def replay(work, target, files):
    output = program.output_of(*samples.command(program.built("unit/fuzz"), target, work / "project"), *files,
                               env={"PRECAST_FUZZ_REPORTS": "1"})
    return [line.split()[0] for line in output.splitlines()]


@pytest.mark.parametrize("target", TARGETS)
def test_a_target_accepts_its_seeds_and_refuses_nonsense(work, tmp_path, target):
    seeds = sorted((work / "seeds" / target).iterdir())
    (tmp_path / "nonsense").write_bytes(b"\0\0\xff\0\0\0non\"sense")
    assert seeds and replay(work, target, [*seeds, tmp_path / "nonsense"]) == ["accepted"] * len(seeds) + ["refused"]


@pytest.mark.parametrize("path", files(samples.KEPT, "*/*"))
def test_an_input_that_once_found_a_fault(work, path):
    """Its name starts with what should become of it."""
    assert replay(work, path.parent.name, [path]) == re.findall("^[a-z]+", path.name)
