"""precast play in a real window: hot reload, errors, and play."""
import contextlib
import io
import subprocess

from support import images, pictures, program
from support.display import display, needs_display
from support.pictures import BLUE, FRONT, GREEN, RED, SIDE, WHITE, Picture, material, thing
from support.watcher import PATIENCE, eventually
from test_player import CARD, add_card, card, level

pytestmark = [*pictures.NEEDS, needs_display]
BANNER = (122, 28, 32)


class Window:
    def __init__(self, screen):
        self.screen = screen

    def picture(self):
        from PIL import ImageGrab
        file = io.BytesIO()
        ImageGrab.grab(xdisplay=self.screen.variables["DISPLAY"]).save(file, "BMP")
        return Picture(file.getvalue())

    def shows(self, *places):
        """Each is x, y and a colour, or None for the sky."""
        def is_so():
            now = self.picture()
            return all(now.has(x, y, color) if color else now.is_sky(x, y) for x, y, color in places)
        eventually(is_so)

    def press(self, key):
        self.screen.xdotool("mousemove", SIDE // 2, SIDE // 2, "key", key)


@contextlib.contextmanager
def play(project, asset):
    with display(SIDE, SIDE) as screen:
        variables = program.environment(**project.environment(**{**pictures.environment(), **screen.variables}))
        with subprocess.Popen([program.built("bin/precast"), "play", asset, *FRONT], cwd=project.root, env=variables,
                              stdin=subprocess.DEVNULL) as player:
            try:
                window = Window(screen)
                yield window
                window.press("Escape")
                assert player.wait(PATIENCE) == 0
            finally:
                player.kill()


def test_it_follows_every_save_and_keeps_the_last_good_version(bare):
    add_card(bare)
    bare.write("assets/a.png", images.png(4, 4, RED))
    paint, image = material(bare, "paint", RED), material(bare, "image", base_color_map="a.png")
    with play(bare, level(bare, a=card(-2, -2, paint), b=card(0, -2, image), c=card(2, -2, paint))) as window:
        window.shows((-2, -2, RED), (0, -2, RED))
        material(bare, "paint", GREEN)
        bare.write("assets/a.png", images.png(4, 4, BLUE))
        window.shows((-2, -2, GREEN), (0, -2, BLUE))
        moved = {"a": card(-2, -1, paint), "b": {**card(0, -1, image), "parent": "a"},
                 "d": {**card(0, -3, paint), "active": False}}
        level(bare, **moved)
        window.shows((-2, -1, GREEN), (-2, -2, BLUE), (0, -2, None), (2, -2, None), (0, -3, None))

        bare.write("assets/level.prefab.json", "{")
        window.shows((-3.6, 3.6, BANNER))
        assert window.picture().box_of(BANNER)[3] > 40 and window.picture().box_of(WHITE)
        level(bare, **{**moved, "d": card(0, -3, paint)})
        window.shows((0, 3.6, None), (0, -3, GREEN), (-2, -2, BLUE))

        add_card(bare, COLOR_0=([0, 0, 0] * 6, "VEC3"))
        window.shows((0, -3, (0, 0, 0)))
        bare.write("game.types.json", {"types": [{"name": "Armour", "fields": [{"name": "max", "type": "float"}]}]})
        level(bare, a=thing(2, -1, paint, "cube", Armour={}))
        window.shows((2, -1, GREEN), (0, -3, None))


def test_bodies_stay_where_they_fell_until_the_file_moves_them_or_it_starts_over(bare):
    add_card(bare)
    red, green = material(bare, "red", RED), material(bare, "green", GREEN)

    def yard(x, paint, floor=-2):
        ground = {"components": {"Transform.position": [0, floor, 0], "Collider.size": [20, 1, 20]}}
        return level(bare, ground=ground, crate=thing(x, 0, paint, CARD, Collider={}, RigidBody={}))

    with play(bare, yard(0, red)) as window:
        window.shows((0, -1.4, RED))
        window.press("space")
        window.shows((-3.6, 3.6, (34, 38, 46)))
        yard(0, green)
        window.shows((0, -1.4, GREEN))
        window.press("r")
        window.shows((0, 0, GREEN), (0, -1.4, None))
        window.press("space")
        window.shows((0, -1.4, GREEN))
        yard(0, green, floor=-3)
        window.shows((0, -2.4, GREEN))
        yard(2, green, floor=-3)
        window.shows((2, -2.4, GREEN), (0, -2.4, None))


def test_marks_and_bodies_of_odd_sizes_do_no_harm(bare):
    add_card(bare)
    with play(bare, level(bare, *pictures.odd_things(), probe=card(3, 3, material(bare, "red", RED)))) as window:
        window.shows((3, 3, RED))
        for key in "gc":
            window.press(key)
        level(bare, *pictures.odd_things(), probe=card(-3, 3, material(bare, "green", GREEN)))
        window.shows((-3, 3, GREEN))
        window.press("f")
