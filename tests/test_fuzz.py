"""Replays inputs through the targets of tests/fuzz, without libFuzzer."""
import re
import struct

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


def words(*values):
    """As the live protocol has them: a list or a text follows its count."""
    return b"".join(struct.pack("<Q", each) if isinstance(each, int) else words(len(each)) + (
        each if isinstance(each, bytes) else b"".join(words(*item) for item in each)) for each in values)


def types_message(size=32, align=8, has_entities=1, slots=((0, 0, 0), (8, 2, 1)), fields=((24, 4, 2, 0), (8, 16, 1, 2)),
                  kind=13, part=(1, b"x", 24, 0), numbers=(), depth=1):
    """A struct of an entity, a list and two floats."""
    floats = [(4, 4, 0, [], [], 3, [(index, b"", 0, 0)]) for index in range(depth)]
    shapes = [*floats, (size, align, has_entities, slots, fields, kind, [part])]
    body = bytes(16 * 8) + words(shapes, [(len(shapes), b"Transform", 1, 0, numbers)])
    return samples.parts("", ("welcome 1", ""), ("types", body))


def test_a_game_takes_no_layout_that_would_lead_it_outside_a_value(work, tmp_path):
    faults = [
        {"size": 28}, {"size": 2**21}, {"align": 0}, {"align": 24}, {"has_entities": 0}, {"kind": 14}, {"depth": 100},
        *({"slots": [first, (8, 2, 1)]} for first in [(4, 0, 0), (32, 0, 0), (0, 0, 1), (0, 3, 0)]),
        {"slots": [(0, 0, 0), (8, 2, 0)]}, {"part": (1, b"x", 29, 0)},
        *({"fields": [each]} for each in [(20, 4, 1, 0), (24, 4, 3, 0), (8, 16, 1, 3), (8, 16, 2, 2), (12, 12, 1, 2)]),
        {"numbers": [(24, 4, 1, 0)] * 9}, {"numbers": [(30, 4, 1, 0)] * 10}]
    cases = [{}, {"numbers": [(24, 4, 1, 0)] * 10}, *faults]
    paths = [tmp_path / str(index) for index in range(len(cases))]
    for path, case in zip(paths, cases):
        path.write_bytes(types_message(**case))
    assert [case for case, verdict in zip(cases, replay(work, "live_client", paths)) if verdict == "refused"] == faults
