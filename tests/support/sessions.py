"""Drives an editing session without a window, through tests/unit/edit_session.c."""
import json
import math
import subprocess

from support import program

FAILS, KEEPS_MINE, TAKES_THEIRS = range(3)
MOVE, ROTATE, SCALE = range(3)
# Ten metres in front of the origin. A metre there is 60 pixels, and the origin is at (400, 300).
FRONT = {"camera": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 10, 0, 0, 0, 1], "fov": 2 * math.atan(0.5)}
CENTIMETRES = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
CUBE = {"Mesh": {"asset": ".builtin/shapes#mesh/cube"}}


def cube(*position, **more):
    return {"components": {**CUBE, "Transform": {"position": list(position)}}, **more}


def pixel(x, y):
    return [400 + 60 * x, 300 - 60 * y]


class Session:
    def __init__(self, project, prefab=None, platform="host", env=None):
        self.project = project
        self.prefab = prefab
        self.platform = platform
        self.process = subprocess.Popen(
            [program.built("unit/edit_session"), project.root, platform], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            encoding="utf-8", env=program.environment(**project.environment(**(env or {}))))
        if prefab:
            self.do("open", prefab)
            self.do("play")

    def close(self):
        self.process.stdin.close()
        assert self.process.wait(60) in (0, -9)
        self.process.stdout.close()

    def ask(self, *command):
        self.process.stdin.write(json.dumps(command) + "\n")
        self.process.stdin.flush()
        self.state = json.loads(self.process.stdout.readline())
        assert "game_failure" not in self.state
        return self.state

    def do(self, *command):
        assert self.ask(*command)["ok"], (command, self.state["said"])
        return self.state.get("result")

    def refuses(self, words, *command):
        assert not self.ask(*command)["ok"]
        assert words in self.state["said"]

    def on(self, addresses, *command):
        self.do("select", [addresses] if isinstance(addresses, str) else addresses)
        return self.do(*command)

    def set(self, addresses, path, value):
        self.on(addresses, "set", path, json.dumps(value))

    def get(self, address, path):
        return json.loads(self.do("get", address, path))

    def frame(self, at, **more):
        return self.do("frame", {**FRONT, "gizmo": MOVE, "at": at, **more})

    def drag(self, *points, **more):
        self.frame(points[0], **more)
        for point in points:
            self.frame(point, down=True, **more)
        self.frame(points[-1], **more)

    def saved(self):
        """Saves, and checks that the game, which has followed every edit, has what a build of the files gives."""
        self.do("save")
        built = self.project.dump(self.prefab, "--platform", self.platform)
        assert self.do("game") == {address: entity["components"] for address, entity in built.items()}
        return built
