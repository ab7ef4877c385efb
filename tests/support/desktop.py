"""The editor's real window on a display of its own, driven with xdotool and found by its landmarks."""
import json
import shutil
import signal
import subprocess
import time

from support import program

PATIENCE = 90


def missing_part():
    """What this machine lacks to run the editor, or None."""
    if not program.built("lib/precast/editor").exists():
        return "the editor was not built"
    return next((f"{name} is not installed" for name in ("Xvfb", "xdotool") if not shutil.which(name)), None)


class Window:
    """It fills the display, so its pixels are the display's."""

    def __init__(self, display, project, *arguments, env=None):
        self.display = display
        self.file = display.folder / "landmarks.json"
        self.file.unlink(missing_ok=True)
        self.pauses = 0
        self.state = {"landmarks": {}, "pauses": -1, "idle": False}
        environment = project.environment(DISPLAY=display.name, SDL_VIDEODRIVER="x11", LP_NUM_THREADS="1",
                                          PRECAST_EDITOR_LANDMARKS=str(self.file), PRECAST_SCALE="1",
                                          XDG_CONFIG_HOME=str(display.folder / "config"), XMODIFIERS="@im=none",
                                          DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:",
                                          MESA_SHADER_CACHE_DIR=str(program.built("shader-cache")))
        self.process = subprocess.Popen([program.built("bin/precast"), "edit", *arguments], cwd=project.root,
                                        env=program.environment(**{**environment, **(env or {})}),
                                        stdin=subprocess.DEVNULL)

    def until(self, condition, what="a condition"):
        deadline = time.monotonic() + PATIENCE
        while True:
            if self.file.exists():
                self.state = json.loads(self.file.read_text(errors="replace"))
            if found := condition():
                return found
            assert self.process.poll() is None, f"the editor has ended with status {self.process.returncode}"
            assert time.monotonic() < deadline, f"no {what} among {list(self.state['landmarks'])}"
            time.sleep(0.005)

    def named(self, start):
        return [name for name in self.state["landmarks"] if name.startswith(start)]

    def box(self, name):
        """Waits for it. A name that ends with * is a beginning."""
        def find():
            names = self.named(name[:-1]) if name.endswith("*") else [name]
            return names and self.state["landmarks"].get(names[0])
        return self.until(find, name)

    def gone(self, start):
        self.until(lambda: not self.named(start), f"end of {start}")

    def rest(self):
        """Until nothing is left to build, draw or write."""
        self.until(lambda: self.state["idle"] and self.named("status/") and not self.named("status/Starting"), "rest")

    def point(self, target, across=0.5, down=0.5):
        if not isinstance(target, str):
            return tuple(round(number) for number in target)
        x, y, width, height = self.box(target)
        return round(x + width * across), round(y + height * down)

    def send(self, *words):
        """Returns once the window has taken all of it in."""
        self.pauses += 1
        self.display.xdotool(*words, *([] if words[0] == "type" else ["key", "Pause"]))
        if words[0] == "type":
            self.display.xdotool("key", "Pause")
        self.until(lambda: self.state["pauses"] == self.pauses, "answer")

    def click(self, target, button=1, holding=None):
        keys = [["keydown", holding], ["keyup", holding]] if holding else [[], []]
        self.send("mousemove", *self.point(target), *keys[0], "mousedown", button, "mouseup", button, *keys[1])

    def choose(self, *targets):
        for target in targets:
            self.click(target)

    def drag(self, start, end, button=1, holding=None, lets_go=True):
        (x, y), (last_x, last_y) = self.point(start), self.point(end)
        half = ((last_x - x) // 2, (last_y - y) // 2)
        self.send("mousemove", x, y, *(["keydown", holding] if holding else []), "mousedown", button,
                  "mousemove_relative", "--", *half)
        self.send("mousemove_relative", "--", last_x - x - half[0], last_y - y - half[1],
                  *(["mouseup", button] if lets_go else []), *(["keyup", holding] if holding else []))

    def keys(self, *keys):
        self.send("key", "--delay", 0, *keys)

    def type(self, text):
        self.send("type", "--delay", 0, "--", f"{text}\r")

    def enter(self, field, text):
        self.click(f"field/{field}")
        self.type(text)

    def save(self):
        self.keys("ctrl+s")

    def title(self):
        return self.display.xdotool("search", "--name", " - Precast", "getwindowname").strip()

    def find_colour(self, test, pane="pane/viewport"):
        """Where the pixels that pass the test are, of every second row and column."""
        box = self.box(pane)
        return [(box[0] + 2 * x, box[1] + 2 * y) for y, row in enumerate(self.display.pixels(box, 2))
                for x, pixel in enumerate(row) if test(*pixel)]

    def end(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.wait()

    def wait(self):
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
