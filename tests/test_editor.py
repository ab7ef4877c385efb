"""The editor's real window, under Xvfb: what a designer does with the mouse and keys, by the files and the pixels."""
import json
import signal

import pytest

from support import desktop, program, xvfb
from support.project import STANDARD_TYPES, field

LEVEL = "level.prefab.json"
TEXT = """{
  "precast": 1, // Stays as it is.
  "entities": {
    "car": { "prefab": "car.fbx", "components": { "Transform": { "position": [0, 0, 0] } } },
    "guard": { "components": { "Health": { "max": 5 } } },
    "post": { "prefab": "post.prefab.json" }
  }
}
"""


@pytest.fixture
def street(project):
    project.car()
    project.prefab("post", entities={"sign": {"components": {"Health": {"max": 7}}}})
    project.data("paint", type="Material", values={"base_color": [1, 0, 1, 1], "unlit": True})
    project.write(f"assets/{LEVEL}", TEXT)
    return project


@pytest.fixture
def display(tmp_path):
    if desktop.missing_part():
        pytest.skip(desktop.missing_part())
    display = xvfb.Display(tmp_path / "display")
    yield display
    display.close()


@pytest.fixture
def edit(display):
    windows = []

    def start(project, *arguments, rests=True, **options):
        windows.append(desktop.Window(display, project, *arguments, **options))
        if rests:
            windows[-1].rest()
        return windows[-1]

    yield start
    assert {window.end() for window in windows if window.process.poll() is None} <= {0}


def text_of(project, name=LEVEL):
    return (project.root / "assets" / name).read_text()


def saved(window, project, name=LEVEL):
    window.save()
    return project.dump(name)


def by_name(entities):
    return {"/".join(entity["path"]): entity for entity in entities.values()}


def is_magenta(red, green, blue):
    return red > 200 and green < 60 and blue > 200


def is_outline(red, green, blue):
    return red > 235 and 130 < green < 180 and blue < 70


def is_x_arrow(red, green, blue):
    return red > 225 and green < 90 and blue < 90


def middle(points):
    return tuple(sum(axis) / len(points) for axis in zip(*points))


def painted(street):
    street.edit(f"assets/{LEVEL}", '[0, 0, 0] } } }', '[0, 0, 0] } },\n "overrides": { "carBody": { "components": '
                '{ "Mesh.materials.paint": "paint.asset.json" } } } }')
    return text_of(street)


def test_a_drag_is_one_step_and_changes_only_its_number(street, edit):
    before = painted(street)
    window = edit(street, LEVEL)
    start = middle(window.find_colour(is_magenta))
    assert not window.find_colour(is_outline)
    window.click(start)
    assert window.find_colour(is_outline)
    window.click("entity/car")
    tip = max(window.find_colour(is_x_arrow))
    window.drag((tip[0] - 6, tip[1] - 2), (tip[0] + 120, tip[1] + 40), holding="ctrl")
    assert middle(window.find_colour(is_magenta))[0] > start[0] + 40
    assert window.title().startswith("level* ") and text_of(street) == before
    x = saved(window, street)["car"]["components"]["Transform"]["position"][0]
    assert x > 0 and x % 0.5 == 0
    assert text_of(street) == before.replace("[0, 0, 0]", f"[{x:g}, 0, 0]")
    window.keys("ctrl+z", "ctrl+s")
    assert text_of(street) == before and not window.named("button/Undo")
    window.keys("ctrl+y", "shift+d")
    assert not window.named("field/name")
    x, y, width, height = window.box("pane/viewport")
    window.drag((x + 4, y + 4), (x + width - 4, y + height - 4))
    assert window.named("field/name")


def test_assets_are_dragged_into_the_level_and_entities_about_the_tree(street, edit):
    window = edit(street, LEVEL)
    assert any(is_magenta(*pixel) for row in window.display.pixels(window.box("thumbnail/paint.asset.json"))
               for pixel in row)
    window.drag("asset/post.prefab.json", window.point("pane/viewport", 0.85, 0.8))
    window.keys("F2")
    window.type("50% ##done %s")
    window.drag("entity/guard", "entity/50% ##done %s")
    window.drag("entity/post", window.point("entity/car", down=0.1))
    window.drag("asset/paint.asset.json", "pane/viewport")
    assert window.find_colour(is_magenta)
    entities = by_name(saved(window, street))
    assert [name for name in entities if name and "/" not in name] == ["post", "car", "50% ##done %s"]
    assert "50% ##done %s/guard" in entities and entities["50% ##done %s"]["world"][3] > 0
    window.click("entity/post")
    window.keys("ctrl+c", "ctrl+v", "ctrl+d", "Delete")
    assert sum(entity["path"][-1:] == ["sign"] for entity in saved(window, street).values()) == 3
    window.click("search/outliner")
    window.type("SIGN")
    assert window.named("entity/") == ["entity/sign"]


def test_an_override_is_marked_explained_reverted_and_applied(street, edit):
    window = edit(street, LEVEL)
    window.choose("fold/post", "entity/sign")
    assert not window.named("override/")
    window.enter("Health.max", "20")
    assert saved(window, street)["post/sign"]["components"]["Health"]["max"] == 20
    window.choose("override/Health.max", "menu/Why This Value?")
    assert all(word in window.named("details/")[0] for word in ("100", "7", "post.prefab.json:", f"{LEVEL}:"))
    window.choose("button/Close", "override/Health.max", "menu/Revert")
    window.box("value/Health.max=7")
    window.save()
    assert text_of(street) == TEXT
    window.keys("ctrl+z")
    window.choose("override/Health.max", "menu/Apply to Prefab")
    assert saved(window, street, "post.prefab.json")["sign"]["components"]["Health"]["max"] == 20
    assert text_of(street) == TEXT
    x, y = window.point("label/Health.max")
    window.drag((x, y), (x + 50, y))
    assert not window.named("value/Health.max=20")
    window.keys("ctrl+z")
    assert window.named("value/Health.max=20") and not window.named("override/")


def test_every_kind_of_field_is_edited(street, edit):
    extra = [field("on", "bool"), field("share", "float", min=0, max=1), field("note", "any")]
    street.write("game.types.json", {"types": STANDARD_TYPES + [{"name": "Extra", "fields": extra}]})
    window = edit(street, LEVEL)
    window.click("entity/guard")
    window.choose("field/Health.team", "choice/Red", "field/Health.wreck", "choice/post")
    window.drag("entity/car", "field/Health.guard")
    window.click("field/Transform.rotation.x")
    window.type("0\t120")
    window.enter("Health.max", "-3")
    window.click("field/tags")
    window.type("foe")
    window.choose("component/Transform", "component/Health", "button/Add Component")
    window.type("bag")
    window.click("add/Bag.items")
    window.type("sword")
    window.enter("Bag.items.sword.count", "3")
    window.choose("add/Bag.sizes", "add/Bag.sizes")
    window.enter("Bag.sizes.1", "9")
    window.choose("remove/Bag.sizes.0", "field/Bag.senses", "choice/Hears")
    window.keys("Escape")
    window.enter("Bag.serial", str(2**64 - 1))
    window.enter("Bag.label", "far too long")
    window.box("notice/*")
    window.enter("Bag.label", "ok")
    window.choose("component/Bag", "button/Add Component", "choice/Extra", "field/Extra.on")
    window.click(window.point("slider/Extra.share", 1))
    window.enter("Extra.note", "[1, 2]")
    guard = saved(window, street)["guard"]
    assert guard["tags"] == ["foe"] and guard["world"][0] == pytest.approx(-0.5)
    assert guard["components"]["Health"] == {"max": 0, "team": "TEAM_RED", "guard": "car", "wreck": "post.prefab.json"}
    assert guard["components"]["Extra"] == {"on": True, "share": 1, "note": [1, 2]}
    assert guard["components"]["Bag"] == {"items": [{"name": "sword", "count": 3}], "sizes": [9], "friends": [],
                                          "label": "ok", "senses": ["HEARS"], "serial": 2**64 - 1, "later": None}


def test_several_entities_and_a_material_are_edited(street, edit):
    painted(street)
    window = edit(street, LEVEL)
    window.choose("fold/post", "entity/sign")
    window.click("entity/guard", holding="ctrl")
    window.box("value/Health.max=mixed")
    window.enter("Health.max", "1,5")
    entities = saved(window, street)
    assert [entities[each]["components"]["Health"]["max"] for each in ("guard", "post/sign")] == [1.5, 1.5]
    window.choose("more/Health", "menu/Remove Component")
    assert not any("Health" in entity["components"] for entity in saved(window, street).values())
    window.click("asset/paint.asset.json")
    window.keys("Delete")
    assert "precast mv" in window.named("notice/")[0] and window.named("entity/guard")
    window.click("field/base_color")
    window.enter("base_color.y", "1")
    window.keys("Escape")
    assert not window.find_colour(is_magenta)
    window.save()
    assert json.loads(text_of(street, "paint.asset.json"))["values"]["base_color"] == [1, 1, 1, 1]


def test_a_flag_of_several_is_switched_alone(street, edit):
    street.prefab("bags", entities={"a": {"components": {"Bag.senses": ["SEES"]}}, "b": {"components": {"Bag": {}}}})
    window = edit(street, "bags.prefab.json")
    window.click("entity/a")
    window.click("entity/b", holding="ctrl")
    for expected in ([["SEES", "HEARS"], ["HEARS"]], [["SEES"], []]):
        window.choose("field/Bag.senses", "choice/Hears")
        window.keys("Escape")
        bags = saved(window, street, "bags.prefab.json")
        assert [bags[name]["components"]["Bag"]["senses"] for name in "ab"] == expected


def test_prefabs_are_made_entered_varied_swapped_and_unpacked(street, edit):
    window = edit(street, LEVEL)
    window.click("entity/guard", button=3)
    window.click("menu/Make Prefab...")
    window.type("guard")
    window.click("button/Open Prefab")
    window.choose("entity/guard")
    window.enter("Health.max", "8")
    window.click(f"trail/{LEVEL}")
    assert saved(window, street)["guard"]["components"]["Health"]["max"] == 8
    assert json.loads(text_of(street, "guard.prefab.json"))["components"]["Health"]["max"] == 8
    window.choose("asset/car.fbx", "button/Open", "entity/carBody")
    window.keys("Delete")
    window.box("notice/*")
    window.click("button/Variant")
    window.keys("Return")
    assert json.loads(text_of(street, "car_variant.prefab.json"))["prefab"] == "car.fbx"
    window.keys("ctrl+o")
    window.type("level")
    window.choose("entity/car", "field/prefab", "choice/car_variant")
    window.choose("entity/post", "menu/Entity", "menu/Unpack Prefab")
    assert "post/sign" in by_name(saved(window, street))
    assert "car_variant.prefab.json" in text_of(street) and "post.prefab.json" not in text_of(street)


def test_a_re_export_keeps_an_override_and_an_orphan_is_relinked_by_a_click(project, edit):
    project.write("assets/s.obj", "o wing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    project.build(project.prefab("level", entities={"plane": {"prefab": "s.obj"}}))
    window = edit(project, LEVEL)
    window.choose("fold/plane", "entity/wing", "button/Add Component", "choice/Health")
    window.enter("Health.max", "20")
    window.save()
    project.write("assets/s.obj", "o fin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    window.box("entity/fin")
    window.box("value/Health.max=20")
    window.rest()
    project.write("assets/s.obj", "o fins\nv 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 9\nf 1 2 3\nf 2 3 4\n")
    window.box("banner/*")
    assert window.end() == 0
    project.run("build").error("override-orphaned")
    window = edit(project, LEVEL)
    window.choose("banner/*", "problem/*")
    window.box("field/prefab")
    window.click("choice/fins")
    window.gone("problem/")
    assert by_name(project.dump(LEVEL))["plane/fins"]["components"]["Health"]["max"] == 20


def test_a_change_on_the_disk_merges_and_a_conflict_asks(street, edit):
    window = edit(street, LEVEL)
    window.click("entity/guard")
    window.enter("Health.max", "6")
    street.edit(f"assets/{LEVEL}", '"post": {', '"post": { "name": "lamp",')
    window.box("entity/lamp")
    window.box("value/Health.max=6")
    street.edit(f"assets/{LEVEL}", '"max": 5', '"max": 9')
    window.click("button/Keep Mine")
    window.save()
    assert text_of(street) == TEXT.replace('"post": {', '"post": { "name": "lamp",').replace('"max": 5', '"max": 6')
    window.enter("Health.max", "1")
    street.edit(f"assets/{LEVEL}", '"max": 6', '"max": 2')
    window.click("button/Take Theirs")
    window.box("value/Health.max=2")


def test_orders_that_contradict_each_other_give_a_notice(project, edit):
    window = edit(project, project.prefab("level", entities={key: {} for key in "abc"}))
    window.drag("entity/b", window.point("entity/a", down=0.1))
    project.prefab("level", entities={key: {} for key in "acb"})
    window.box("notice/*")
    assert "contradict" in window.named("notice/")[0]


def test_unsaved_work_follows_a_move(street, edit):
    window = edit(street, LEVEL)
    window.click("entity/guard")
    window.enter("Health.max", "6")
    street.run("mv", LEVEL, "one.prefab.json").succeeds()
    street.edit("assets/one.prefab.json", '"post": {', '"post": { "name": "lamp",')
    window.box("entity/lamp")
    window.save()
    assert street.component("one.prefab.json", "guard", "Health")["max"] == 6
    assert not (street.root / "assets" / LEVEL).exists()


def test_unsaved_work_outlives_a_kill_a_failed_save_and_a_hasty_quit(street, edit):
    window = edit(street, LEVEL)
    window.click("entity/guard")
    window.enter("Health.max", "6")
    window.rest()
    window.end(signal.SIGKILL)
    window = edit(street, LEVEL)
    window.click("button/Recover")
    (street.root / "assets" / LEVEL).chmod(0o444)
    window.keys("ctrl+q")
    window.choose("button/Save and Quit", "button/Close")
    assert text_of(street) == TEXT
    (street.root / "assets" / LEVEL).chmod(0o644)
    window.keys("ctrl+q")
    window.display.xdotool("mousemove", *window.point("button/Save and Quit"), "click", 1)
    assert window.wait() == 0
    assert text_of(street) == TEXT.replace('"max": 5', '"max": 6')
    assert not list(street.root.glob(".precast/unsaved/*"))


def test_a_half_typed_field_is_kept_whatever_ends_it(street, edit):
    def type_half(digit):
        window.choose("entity/guard", "field/Health.max")
        window.keys("ctrl+a", digit)

    def health():
        return saved(window, street)["guard"]["components"]["Health"]["max"]

    window = edit(street, LEVEL)
    type_half("1")
    window.click("entity/post", button=3)
    assert health() == 1
    window.keys("Escape")
    type_half("2")
    tip = max(window.find_colour(is_x_arrow))
    window.drag((tip[0] - 6, tip[1] - 2), (tip[0] + 60, tip[1] + 20))
    window.keys("ctrl+z")
    assert health() == 2 and window.named("value/Transform.position.x=0")
    window.enter("name", "mine")
    window.click("field/Health.max")
    window.keys("3")
    street.edit(f"assets/{LEVEL}", '"guard": {', '"guard": { "name": "theirs",')
    window.click("button/Take Theirs")
    window.box("value/Health.max=3")
    window.click("field/Health.max")
    window.keys("4")
    assert window.end() == 0
    window = edit(street, LEVEL)
    window.click("button/Recover")
    assert health() == 4


def test_lists_of_several_a_deleted_prefab_and_a_read_only_scene(street, edit):
    def item(count):
        return {"name": "a.b", "count": count}

    street.prefab("bags", entities={name: {"components": {"Bag": {"sizes": sizes, "items": [item(sizes[0])]}}}
                                    for name, sizes in (("a", [1, 2]), ("b", [3, 4]))})
    street.write("assets/s.obj", "mtllib lost.mtl\no wing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    street.edit(f"assets/{LEVEL}", '"post": {', '"plane": { "prefab": "s.obj" }, "post": {')
    window = edit(street, "bags.prefab.json")
    window.click("entity/a")
    window.click("entity/b", holding="ctrl")
    assert not window.named("remove/Bag.items")
    window.click("add/Bag.items")
    window.type("c.d")
    window.box("notice/*")
    window.enter("Bag.sizes.0", "9")
    bags = saved(window, street, "bags.prefab.json")
    assert [bags[name]["components"]["Bag"]["items"] for name in "ab"] == [[item(1)], [item(3)]]
    assert [bags[name]["components"]["Bag"]["sizes"] for name in "ab"] == [[9, 2], [9, 4]]
    (street.root / "assets/bags.prefab.json").unlink()
    window.box("banner/*")
    window.choose(f"asset/{LEVEL}", "button/Open")
    window.gone("asset/bags")
    window.click("search/assets")
    window.type("wing")
    assert window.named("asset/") == ["asset/s.obj#mesh/wing"]
    window.choose("tab/Problems", "problem/*", "button/Open Prefab", "entity/wing", "component/Transform")
    assert window.named("picture/s.obj") and not window.named("field/Transform")
    window.choose("more/Mesh.asset", "menu/Why This Value?")
    window.box("details/*")


def test_play_lets_things_fall_and_stop_puts_them_back(street, edit):
    painted(street)
    street.edit(f"assets/{LEVEL}", '"Transform": {', '"Collider": {}, "RigidBody": {}, "Transform": {')
    before = text_of(street)
    window = edit(street, LEVEL)
    start = window.find_colour(is_magenta)
    window.keys("ctrl+p")
    window.until(lambda: not window.find_colour(is_magenta), "fall")
    window.click("button/Play")
    window.rest()
    assert start and window.find_colour(is_magenta) == start
    window.save()
    assert text_of(street) == before


def test_the_layout_and_the_camera_are_remembered(street, edit):
    painted(street)
    window = edit(street, LEVEL)
    x, y = window.point("gap/of outliner")
    window.drag((x, y), (x + 80, y))
    pictures = [window.find_colour(is_magenta)]
    for button, key in ((1, "alt"), (2, None), (3, None)):
        window.drag("pane/viewport", window.point("pane/viewport", 0.55, 0.53), button, key)
        pictures.append(window.find_colour(is_magenta))
        assert pictures[-1] and pictures[-1] != pictures[-2]
    width = window.box("pane/outliner")[2]
    window.display.xdotool("key", "ctrl+q")
    assert width == 350 and window.wait() == 0
    window = edit(street)
    assert window.box("pane/outliner")[2] == width and window.find_colour(is_magenta) == pictures[-1]


def test_a_broken_project_opens_once_it_is_mended(street, edit):
    street.write("precast.json", '{"asets": []}')
    window = edit(street, LEVEL, rests=False, env={"PRECAST_SCALE": "2"})
    window.box("problem/*")
    assert "asets" in window.named("problem/")[0]
    street.write("precast.json", "{}")
    window.box(f"picture/{LEVEL}")
    assert window.box("entity/level")[3] == 2 * 22


def test_names_in_other_scripts_are_drawn_and_outlive_their_field(project, edit):
    names = ["\u0436\u0436\u0436", "\u05e9\u05e9\u05e9", "???", "car \U0001f697"]
    project.prefab("level", entities={f"e{index}": {"name": name} for index, name in enumerate(names)})
    window = edit(project, LEVEL)
    pictures = {str(window.display.pixels(window.box(f"entity/{name}"))) for name in names}
    assert len(pictures) == len(names)
    window.choose(f"entity/{names[-1]}", "field/name")
    window.keys("End", "s", "Return")
    assert saved(window, project)["e3"]["path"] == [f"{names[-1]}s"]


def test_it_says_why_there_is_no_window(street, display):
    nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "x11,offscreen"}
    for variables, words in ((nowhere, "no display"),
                             ({"DISPLAY": display.name, "MESA_GL_VERSION_OVERRIDE": "2.1"}, "needs OpenGL 3.3")):
        done = program.run_text("edit", cwd=street.root, env=street.environment(**variables))
        assert done.returncode == 1 and words in done.stderr and "fix: " in done.stderr


def test_the_designers_path_in_the_manual(town, edit):
    level = "levels/town.prefab.json"
    window = edit(town, level)
    window.click("folder/cars")
    window.drag("asset/cars/car_basic.fbx", window.point("pane/viewport", 0.5, 0.8))
    window.choose("fold/car_basic", "fold/carBody", "entity/spoiler", "button/Add Component", "choice/Health")
    window.enter("Health.max", "35")
    window.save()
    town.car("cars/car_basic.fbx", "v3")
    window.box("entity/body_final")
    window.rest()
    town.car("cars/car_basic.fbx", "v4")
    window.choose("banner/*", "problem/*", "entity/antenna", "button/Use Selection")
    window.gone("problem/")
    entities = by_name(town.dump(level))
    assert [entities[f"{car}/body_final/antenna"]["components"]["Health"]["max"]
            for car in ("red_car", "car_basic")] == [20, 35]
