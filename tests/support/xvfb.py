"""An X server with no screen, whose pixels are in a file."""
import os
import struct
import subprocess

from support import program
from support.watcher import eventually


class Display:
    def __init__(self, folder, size=(1280, 800)):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        reading, writing = os.pipe()
        self.server = subprocess.Popen(["Xvfb", "-displayfd", str(writing), "-nolisten", "tcp", "-noreset", "-r",
                                        "-fbdir", folder, "-screen", "0", f"{size[0]}x{size[1]}x24"],
                                       pass_fds=[writing], stderr=subprocess.DEVNULL)
        os.close(writing)
        with os.fdopen(reading) as answer:
            self.name = f":{int(answer.readline())}"
        self.variables = {"DISPLAY": self.name}

    def close(self):
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *words):
        return program.output_of("xdotool", *words, env=self.variables, timeout=60)

    def focus(self, title):
        """A search fails if a window goes meanwhile, as those do with which a program that starts tries out OpenGL."""
        search = ["xdotool", "search", "--onlyvisible", "--name", title, "windowfocus", "--sync"]
        eventually(lambda: program.execute(*search, env=self.variables, timeout=60).returncode == 0)

    def pixels(self, box, step=1):
        """Rows of (red, green, blue), from the XWD file that the server draws into."""
        self.xdotool("getmouselocation")  # By its answer, the server has drawn what it was sent.
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, stride = header[0] + 12 * header[19], header[12]
        x, y, width, height = (int(number) for number in box)
        return [[tuple(data[at:at + 3][::-1])
                 for at in range(start + row * stride + 4 * x, start + row * stride + 4 * (x + width), 4 * step)]
                for row in range(y, y + height, step)]
