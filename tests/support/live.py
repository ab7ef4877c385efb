"""Clients of the live link: tests/unit/live_game.c, tests/unit/live_editor.c, and the protocol as its page gives it."""
import json
import socket
import subprocess

from support import program
from support.watcher import PATIENCE, eventually


def secret(project, name, platform="host"):
    return (project.root / ".precast" / platform / f"live.{name}").read_text().strip()


class Driven:
    """Each command runs one frame."""

    def __init__(self, project, name, *arguments):
        self.events = []
        self.process = subprocess.Popen([program.built(f"unit/{name}"), *arguments], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, encoding="utf-8",
                                        env=program.environment(**project.environment()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.stdin.close()
        self.process.stdout.close()
        assert self.process.wait(PATIENCE) in (0, -9)

    def ask(self, *command):
        self.process.stdin.write(json.dumps(command) + "\n")
        self.process.stdin.flush()
        self.state = json.loads(self.process.stdout.readline())
        self.events += self.state["events"]
        return self.state

    def do(self, *command):
        assert self.ask(*command)["ok"], (command, self.state)
        return self.state

    def until(self, condition):
        eventually(lambda: condition(self.ask("frame")))
        return self.state

    def settle(self):
        return self.until(lambda state: state["connected"] and not state["busy"])


class Game(Driven):
    def __init__(self, project, prefab="level.prefab.json", platform="host", is_remote=False):
        remote = is_remote and ["-", secret(project, "address"), secret(project, "token")]
        super().__init__(project, "live_game", *(remote or [project.root, platform]))
        if prefab:
            self.do("spawn", prefab)

    def value(self, address, path):
        found = self.state["entities"].get(address, {})
        for name in path.split("."):
            found = found.get(name, {})
        return found

    def sees(self, address, path, value):
        self.until(lambda _: self.value(address, path) == value)


class Editor(Driven):
    def __init__(self, project, prefab="level.prefab.json"):
        super().__init__(project, "live_editor", project.root, program.built("bin/precast"))
        self.do("open", prefab)
        self.settle()

    def drag(self, address, x):
        self.do("drag", address, "Transform.position", json.dumps([x, 0, 0]))


class Speaker:
    def __init__(self, project, greets=True):
        host, port = secret(project, "address").rsplit(":", 1)
        self.socket = socket.create_connection((host, int(port)), timeout=PATIENCE)
        self.stream = self.socket.makefile("rb")
        if greets:
            self.send("hello", "1", secret(project, "token"))
            assert self.receive() == ("welcome", "1", b"")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, verb, argument="", body=b""):
        body = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.socket.sendall(f"{verb} {len(body)} {argument}\n".encode() + body)

    def receive(self):
        verb, size, *argument = self.stream.readline().decode().rstrip("\n").split(" ", 2)
        return verb, "".join(argument), self.stream.read(int(size))

    def until(self, verb):
        while (message := self.receive())[0] != verb:
            pass
        return message

    def catch_up(self):
        """Gives what comes before the watcher has dealt with all that was sent."""
        self.send("save")
        return list(iter(self.receive, ("done", "save", b"")))
