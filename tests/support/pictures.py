"""What the player draws. A wall of unit squares faces the camera, so one picture answers many questions."""
import io
import math

import pytest

from support import heavy, program

NEEDS = [heavy.needs_mesa, heavy.needs_pillow, heavy.needs_ode]
SIDE = 240
DISTANCE = 10
HALF_HEIGHT = DISTANCE * math.tan(0.35)
FRONT = ["--camera", f"0,0,{DISTANCE},0,0,0", "--size", f"{SIDE}x{SIDE}"]
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def environment():
    """Mesa's compiled shaders are all that the tests share."""
    return {"MESA_SHADER_CACHE_DIR": str(program.built("shader-cache")), "LIBGL_ALWAYS_SOFTWARE": "1", "DISPLAY": "",
            "WAYLAND_DISPLAY": ""}


class Picture:
    def __init__(self, content, counts=None):
        from PIL import Image
        self.image = Image.open(io.BytesIO(content)).convert("RGB")
        self.counts = counts

    def at(self, x, y):
        """The colour of that place on the plane Z = 0."""
        return self.image.getpixel((int((1 + x / HALF_HEIGHT) * SIDE / 2), int((1 - y / HALF_HEIGHT) * SIDE / 2)))

    def has(self, x, y, color, tolerance=12):
        return self.at(x, y) == pytest.approx(color, abs=tolerance)

    def is_sky(self, x, y):
        red, green, blue = self.at(x, y)
        return 60 < red < green < blue < 250 and self.has(x, y, self.at(-x if abs(x) > 3.4 else 3.55, y), 6)

    def box_of(self, color):
        """Left, top, right and bottom of the pixels that have it, or None."""
        mask = self.image.point([255 * (abs(value - wanted) < 12) for wanted in color for value in range(256)])
        return mask.convert("L").point(lambda value: 255 * (value == 255)).getbbox()

    def mean_difference(self, other):
        from PIL import ImageChops, ImageStat
        return max(ImageStat.Stat(ImageChops.difference(self.image, other.image)).mean)


def shoot(project, asset, *options, view=FRONT):
    result = project.run("play", asset, "--screenshot", "shot.png", *view, *options, env=environment()).succeeds()
    return Picture((project.root / "shot.png").read_bytes(), result)


def material(project, name, color=WHITE, alpha=1, unlit=True, **values):
    values = {"base_color": [channel / 255 for channel in color] + [alpha], "unlit": unlit, **values}
    return project.data(name, type="Material", values=values)


def thing(x, y, paint, mesh="quad", z=0, slot="default", **components):
    asset = mesh if "#" in mesh else f".builtin/shapes#mesh/{mesh}"
    return {"components": {"Transform.position": [x, y, z], "Mesh": {"asset": asset, "materials": {slot: paint}},
                           **components}}


def odd_things():
    """Colliders, lights and cameras that are flat, tiny, huge or at the eye."""
    shapes = ["BOX", "SPHERE", "CAPSULE", "HULL", "MESH"]
    lights = ["POINT", "SPOT", "DIRECTIONAL"]
    return [{"components": {
        "Transform": {"position": position, "scale": scale}, "RigidBody": {"mass": size},
        "Collider": {"shape": f"PC_SHAPE_{shapes[index]}", "size": [size, 1, 1], "radius": size, "height": size,
                     "axis": [size, 0, 0]},
        "Light": {"type": f"PC_LIGHT_{lights[index % 3]}", "range": size, "outer_angle": size, "intensity": -size},
        "Camera": {"fov_y": size, "aspect": size}}}
        for index in range(len(shapes)) for size in (0, 1e-38, 1, 3e38)
        for position, scale in (([0, 0, 0], [0, 0, 0]), ([0, 0, 10], [1e-30, -1, 1]), ([0, -2, 0], [1, 1, 1]),
                                ([0, 0, 0], [3e38, 1, 0]), ([3e38, 0, -1e11], [1, 1, 1]))]
