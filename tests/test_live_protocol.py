"""The live link's protocol, and clients that are slow, dead or speak nonsense."""
import contextlib
import json
import re
import select
import socket
import stat
import sys

import pytest

from support import program
from support.live import Game, Speaker, secret
from support.project import fnv
from support.watcher import Watcher, eventually

LEVEL = "level.prefab.json"


@pytest.fixture
def served(project):
    project.prefab("level", entities={"hero": {"components": {"Health.max": 10}}})
    with Watcher(project):
        yield project


def piece(health):
    return {"hero": json.dumps({"components": {"Health.max": health}})}


def test_it_listens_on_loopback_with_a_token_that_only_the_user_can_read(project):
    token = project.write(".precast/host/live.token", "0" * 32)
    token.chmod(0o644)
    with Watcher(project):
        assert secret(project, "address").startswith("127.0.0.1:") and secret(project, "token") != "0" * 32
        assert stat.S_IMODE(token.stat().st_mode) == 0o600
        (project.root / ".precast").rename(project.root / ".former")  # Deleting would race with its writes.
        eventually((project.root / ".precast/host/live.address").exists)
        Speaker(project).close()
        project.build()  # A watcher that is stopped in a slow cycle has no time to tidy up.
    assert not (project.root / ".precast/host/live.address").exists()


def test_a_watcher_that_cannot_listen_goes_on(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with Watcher(project, "--listen", f"127.0.0.1:{taken.getsockname()[1]}") as watcher:
            assert [each["code"] for each in watcher.first["diagnostics"]] == ["watch-limited"]
            project.prefab("new")
            watcher.until(lambda cycle: cycle["built"])
    for address in ("localhost:7400", "127.0.0.1", "127.0.0.1:70000", "[:1"):
        assert project.run("watch", "--listen", address).status == 2


def test_strangers_are_told_why_and_get_nothing(served):
    token = secret(served, "token").encode()
    for sent, words in ((b"hello 3 1\nabc", b"token is wrong"), (b"hello 0 1\n", b"token is wrong"),
                        (b"hello 32 2\n" + token, b"version 1"), (b"fetch 0 0\n", b"hello"),
                        (b"hello 100000 1\n", b"too large"), (b"GET / HTTP/1.1\r\n\r\n", b"VERB SIZE"),
                        (b"hello 99999999999999999999 1\n", b"VERB SIZE"), (b"\n", b"VERB SIZE"),
                        (b"x" * 8192, b"too long")):
        with Speaker(served, greets=False) as stranger:
            stranger.socket.sendall(sent)
            verb, _, why = stranger.receive()
            assert verb == "bye" and words in why and stranger.stream.read() == b""


def test_silent_strangers_make_room_and_a_full_house_says_so(served):
    with contextlib.ExitStack() as stack:
        for _ in range(70):
            stack.enter_context(Speaker(served, greets=False))
        guests = [stack.enter_context(Speaker(served)) for _ in range(64)]
        assert b"too many" in stack.enter_context(Speaker(served, greets=False)).until("bye")[2]
        assert guests[0].catch_up() == []


def test_bad_requests_are_refused_one_by_one(served):
    served.car()
    served.build()
    with Speaker(served) as speaker, Game(served) as game:
        for request in (("dance", "now"), ("follow", "me"), ("have", "x"), ("fetch", "../../precast.json"),
                        ("pieces", LEVEL, "[1"), ("pieces", LEVEL, {"hero": 1}), ("pieces", LEVEL, {"nobody": "{}"}),
                        ("pieces", LEVEL, {"": "[]"}), ("pieces", "../x.prefab.json", {}), ("draft", "car.fbx", "{}"),
                        ("draft", "", "{}"), ("set", LEVEL, [{}]), ("set", LEVEL, "7"),
                        ("set", "car.fbx", [{"entity": "tire", "path": "name", "json": '"x"'}]),
                        ("set", "../x.prefab.json", [])):
            speaker.send(*request)
            assert speaker.receive()[:2] == ("refused", f"{request[0]} {request[1]}".strip())
        for request in (("draft", LEVEL, b"\xff\0{"), ("draft", LEVEL, b""), ("pieces", LEVEL, {"hero": "}"}),
                        ("have", "1 \\/.#"), ("forget", "zz"), ("drop", "nothing"), ("want", "../..#")):
            speaker.send(*request)
            speaker.catch_up()
        speaker.send("drop", LEVEL)
        speaker.send("set", LEVEL, [{"entity": "hero", "path": "Health.max", "json": "3"}])
        game.sees("hero", "Health.max", 3)


def test_a_crowd_of_unknown_names_holds_no_draft_up_and_one_may_come_later(served):
    with Speaker(served) as crowd, Game(served) as game:
        crowd.socket.sendall("".join(f"have 0 0 x{index}.prefab.json\n" for index in range(50000)).encode())
        crowd.catch_up()
        with Speaker(served) as late:
            late.send("have", "0 x7.prefab.json")
            served.prefab("x7", entities={"hero": {}})
            late.until("asset")
            late.send("pieces", "x7.prefab.json", piece(1))
            late.until("asset")
            late.send("pieces", LEVEL, piece(12))
            game.sees("hero", "Health.max", 12)


def cycle_with(speaker, condition):
    """One that was under way at a save comes first, and may have met the file while it was empty."""
    while not condition(cycle := json.loads(speaker.until("cycle")[2])):
        pass
    return cycle


def test_cycles_and_files(served):
    with Speaker(served) as speaker:
        speaker.send("follow", "cycle")
        assert json.loads(speaker.until("cycle")[2]) == {"changed": None, "diagnostics": []}
        served.edit(f"assets/{LEVEL}", "10", "11")
        assert cycle_with(speaker, lambda cycle: cycle["changed"] and not cycle["diagnostics"])["changed"] == [LEVEL]
        speaker.send("fetch", f"{fnv(LEVEL):016x}")
        cooked = speaker.until("file")[2]
        assert cooked == served.cooked_file(LEVEL).read_bytes()
        speaker.send("have", f"{int.from_bytes(cooked[16:24], 'little'):x} {LEVEL}")
        speaker.send("forget", f"{fnv(LEVEL):x}")
        speaker.send("pieces", LEVEL, piece(12))
        assert "asset" not in [message[0] for message in speaker.catch_up()]
        served.edit(f"assets/{LEVEL}", "11", "oops")
        cycle = cycle_with(speaker, lambda cycle: any("line" in each for each in cycle["diagnostics"]))
        assert cycle["diagnostics"][0]["line"] == served.line_of(f"assets/{LEVEL}", "oops")


def test_a_client_that_reads_nothing_holds_nobody_up_and_is_not_sent_every_step(project):
    count, steps = 2000, 200
    project.prefab("level", entities={"hero": {"prefab": "part.prefab.json"}})
    project.prefab("crowd", entities={f"e{index}": {"prefab": "part.prefab.json"} for index in range(count)})
    project.prefab("part", components={"Health.max": 0})
    with Watcher(project), Game(project) as game, Speaker(project) as slow, Speaker(project) as dragger:
        slow.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        slow.send("have", "0 crowd.prefab.json")
        slow.until("asset")
        for step in range(1, steps + 1):
            root = {"precast": 1, "components": {"Health.max": step}}
            dragger.send("pieces", "part.prefab.json", {"": json.dumps(root)})
        game.sees("hero", "Health.max", steps)
        received = slow.catch_up() + slow.catch_up()
        dragger.send("fetch", f"{fnv('crowd.prefab.json'):016x}")
        assert len(received) < steps * 3 / 4 and received[-1][2] == dragger.until("file")[2]


def pages_client():
    return re.findall(r"^```python\n(.*?)^```", (program.ROOT / "docs/live.md").read_text(), re.M | re.S)[0]


def test_the_pages_client_leaves_a_dead_watchers_port_alone(town):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        town.write(".precast/host/live.address", f"127.0.0.1:{stranger.getsockname()[1]}\n")
        town.write(".precast/host/live.token", "0" * 32)
        ended = program.execute(sys.executable, "-c", pages_client(), cwd=town.root, timeout=20)
        assert ended.stderr == "No watcher is running.\n" and not select.select([stranger], [], [], 0)[0]


def test_the_pages_client_does_what_the_page_says(town):
    with Watcher(town):
        said = program.output_of(sys.executable, "-c", pages_client(), cwd=town.root)
    assert said == "welcome 1\ndone set\ndone save\n"
    assert town.component("levels/town.prefab.json", "red_car", "Health")["max"] == 250
