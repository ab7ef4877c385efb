"""The Blender add-on, installed from its zip in real Blender."""
import shutil
import subprocess
import tomllib
import zipfile

import pytest

from support import program
from support.display import display, needs_display
from support.live import Game
from support.studio import Studio, user_variables
from support.watcher import Watcher, eventually

pytestmark = pytest.mark.packaging
HEADER = """
typedef enum Team { TEAM_BLUE, TEAM_RED /**< The others. @was TEAM_PINK */ } Team;
/// @flags
typedef enum Senses { SEES = 1, HEARS = 2 } Senses;
typedef struct Stop { pc_entity at; float wait; /**< @default 2 */ } Stop;
typedef struct Look { float tint_color[4]; /**< @default [1, 1, 1, 1] */ char label[4]; } Look;
/// Can be damaged. @component
typedef struct Health {
    float max;       ///< Hit points. @default 100 @min 0 @max 500
    Team team;
    pc_entity guard;
    pc_asset wreck;  ///< @kind prefab
} Health;
/// @component
typedef struct Patrol {
    PC_LIST(Stop) stops;
    PC_LIST(uint8_t) laps;
    PC_LIST(pc_entity) friends;
    Senses senses;
    bool loops;
    uint64_t serial;
    float offset[3]; ///< @space point
    float turn[4];   ///< @space rotation
    Look look;
} Patrol;
"""
CAR = """
    body, spoiler, _ = add("body"), add("spoiler", 0, 2, 1), add("wheel", 1, 0, 0)
    spoiler.parent = body
    C.scene.precast_export = "//../assets/car.glb"
    save("art/car.blend")
    export()
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    if not shutil.which("blender"):
        pytest.skip("needs blender")
    folder = tmp_path_factory.mktemp("home")
    assert "Installed" in program.output_of(program.built("bin/precast"), "addon", env=user_variables(folder))
    return folder


@pytest.fixture
def blender(bare, home):
    bare.header(HEADER)
    studio = Studio(bare, home)
    yield studio
    studio.close()


def place(entity):
    return [round(number, 3) for number in entity["world"][3:12:4]]


def test_the_zip_is_an_extension_too(tmp_path):
    program.run("addon", "-o", tmp_path / "addon.zip").succeeds()
    with zipfile.ZipFile(tmp_path / "addon.zip") as archive:
        manifest = tomllib.loads(archive.read("precast_blender/blender_manifest.toml").decode())
        source = archive.read("precast_blender/__init__.py").decode()
    assert {"schema_version", "id", "version", "name", "tagline", "maintainer", "type", "blender_version_min",
            "license"} <= set(manifest)
    assert all(len(text) <= 64 and text[-1].isalpha()
               for text in (manifest["tagline"], manifest["permissions"]["files"]))
    version = program.run_text("--version").stdout.split()[1]
    assert manifest["version"] == version and f"({version.replace('.', ', ')})" in source
    program.run("addon", env={"PRECAST_BLENDER": "/nowhere"}).error("tool-failed", "install Blender")


def test_components_set_in_the_panel_reach_the_game_with_or_without_the_addon(blender):
    project = blender.project
    project.prefab("wreck")
    assert blender("""
        save("assets/yard.blend")
        post, dog = add("post", 5, 0, 0), add("dog")
        for name in ("Health", "Patrol", "RigidBody"):
            ops.precast.add_component(component=name)
        dog.precast_Health_max, dog.precast_Health_team, dog.precast_Health_guard = 900, "TEAM_RED", "post"
        dog.precast_Health_wreck, dog.precast_RigidBody_mass = "wreck.prefab.json", 0.1
        for name in ("stops", "stops", "stops", "laps", "laps", "friends", "friends"):
            ops.precast.add_item(field=f"precast_Patrol_{name}")
        dog.precast_Patrol_stops_1_at, dog.precast_Patrol_stops_2_wait = "post", 7
        ops.precast.remove_item(field="precast_Patrol_stops", index=0)
        dog.precast_Patrol_laps_1, dog.precast_Patrol_friends_1 = 300, "dog"
        dog.precast_Patrol_senses, dog.precast_Patrol_loops = {"HEARS"}, True
        dog.precast_Patrol_serial, dog.precast_Patrol_offset = str(2**64 - 1), (1, 2, 3)
        dog.precast_Patrol_turn, dog.precast_Patrol_look_label = (0, 0, 3.14159265), "abcdef"
        dog.precast_Patrol_look_tint_color = (0.5, 0, 0, 1)
        dog.precast_tags, dog.precast_layer, dog.precast_collider = "pet, loud", "Yard", "BOX"
        dog.precast_lod_ratios = "0.5"
        add("sketch").precast_exclude = True
        post.name = "gate/post"
        export(), dog.precast_Health_guard, list(dog.precast_Patrol_offset), said()
    """) == [None, "gate/post", [1, 2, 3], [["note", "yard.blend is built", ""]]]
    entities = project.dump("yard.blend")
    dog = entities["dog"]
    assert dog["components"]["Health"] == {"max": 500, "team": "TEAM_RED", "guard": "gate~1post",
                                           "wreck": "wreck.prefab.json"}
    assert dog["components"]["Patrol"] == {
        "stops": [{"at": "gate~1post", "wait": 2}, {"at": None, "wait": 7}], "laps": [0, 255], "friends": [None, "dog"],
        "senses": ["HEARS"], "loops": True, "serial": 2**64 - 1, "offset": [1, 3, -2],
        "turn": pytest.approx([0, 1, 0, 0], abs=1e-6), "look": {"tint_color": [0.5, 0, 0, 1], "label": "abc"}}
    assert (dog["tags"], dog["layer"], dog["components"]["RigidBody"]["mass"]) == (["pet", "loud"], "Yard", 0.1)
    assert {"Collider", "Lod"} <= set(dog["components"]) and "sketch" not in entities
    assert not any("Properties" in entity["components"] for entity in entities.values())
    assert blender("""
        select("dog")
        ops.precast.remove_component(component="Patrol")
        about = dog.bl_rna.properties
        tips = about["precast_Health_max"].description, about["precast_Health_team"].enum_items[1].description
        [sorted(key for key in dog.keys() if key[0] in "HP"), *tips, project.assets_of_kind("prefab")]
    """) == [
        ["Health", "Health.guard", "Health.max", "Health.team", "Health.wreck"], "Hit points", "The others.",
        ["wreck.prefab.json", "yard.blend"]]


def test_a_changed_header_is_followed_and_no_value_is_discarded(blender):
    blender("""
        save("art/dog.blend")
        dog = add("dog")
        dog["Health"] = '{"max": 7, "team": "TEAM_PINK", "luck": 3}'
        dog["Patrol.offset.y"], dog["Patrol.senses"], dog["Ghost.age"], dog["colour"] = "4", "SMELLS", 300, "red"
        None
    """)
    blender.project.header(HEADER.replace("float max;       ///<", "float most; ///< @was max")
                           .replace("damaged.", "@was Health")
                           .replace("Health {", "Life {").replace("} Health", "} Life"))
    assert blender("""
        handlers.look_at_project()
        senses = fields.by_attribute["precast_Patrol_senses"]
        dog.precast_Life_most, dog.precast_Life_team, list(dog.precast_Patrol_offset), senses.can_show(dog)
    """) == [7, "TEAM_RED", [0, 0, 4], False]
    blender.project.write("components.h", "struct {")
    properties, strangers, trouble = blender("""
        handlers.look_at_project()
        dog.precast_Life_most = 8
        del dog["precast.id"]
        dict(dog), precast_blender.storage.strangers(dog, project.current.components), project.current.trouble
    """)
    assert properties == {"Life.most": 8, "Health.team": "TEAM_PINK", "Health.luck": 3, "Patrol.offset.y": "4",
                          "Patrol.senses": "SMELLS", "Ghost.age": 300, "colour": "red"}
    assert sorted(strangers) == ["Ghost.age", "Health.luck"] and "components.h: expected" in trouble
    blender.project.header(HEADER.replace("float wait; /**<", "float pause; /**< @was wait"))
    assert blender("""
        handlers.look_at_project()
        cat = add("cat")
        cat["Health__max"], cat["Patrol.stops"] = 5, [{"wait": 4, "mood": 1}, {"wait": "long"}]
        cat["Patrol.offset"], cat["Patrol.laps"] = [1.23456789012, 0.0, 0.0], '[1, {"odd": 2}, 3]'
        shown = cat.precast_Health_max, cat.precast_Patrol_stops_0_pause
        cat.precast_Health_max, cat.precast_Patrol_offset.z = 6, 1
        ops.precast.reset_field(field="precast_Patrol_stops_1_pause")
        try:
            ops.precast.add_item(field="precast_Patrol_laps")
        except RuntimeError as error:
            shown += "cannot hold" in str(error),
        shown, {key: precast_blender.storage.plain(cat[key]) for key in cat.keys() if key[0] in "HP" and len(key) > 6}
    """) == [[5, 4, True], {"Health.max": 6, "Patrol.stops": [{"pause": 4, "mood": 1}, {"pause": 2}],
                            "Patrol.offset": [1.23456789012, 1, 0], "Patrol.laps": '[1, {"odd": 2}, 3]'}]


def test_with_stamps_every_edit_is_followed(blender):
    project = blender.project
    assert blender(CAR) is None
    blender("""
        body.data.materials.append(D.materials.new("paint"))
        for frame in (1, 9):
            body.location.z = frame - 1
            body.keyframe_insert("location", frame=frame)
        body.animation_data.action.name = "hop"
        rig = add("rig", operator=ops.object.armature_add)
        export()
    """)
    project.data("red", type="Material", base="car.glb#material/paint")
    level = project.prefab("town", prefab="car.glb", entities={"spare": {"components": {
        "Mesh.asset": "car.glb#mesh/wheel", "Animator.clip": "car.glb#clip/hop"}}}, overrides={
        address: {"components": {"Health.max": number}}
        for number, address in enumerate(["body", "body/spoiler", "wheel", "rig/Bone"])})
    project.build()
    assert blender("""
        select("wheel")
        ops.object.duplicate()
        copy, wheel = C.object, D.objects["wheel"]
        for number, thing in enumerate((body, spoiler, wheel)):
            thing.name = thing.data.name = f"z{number}"
            thing.location = (9 * number, 20, 3)
            for vertex in thing.data.vertices:
                vertex.co *= 2 + number + vertex.index
        copy.name = copy.data.name = "wheel"
        spoiler.parent, wheel.parent = wheel, body
        D.materials["paint"].name, D.materials[0].diffuse_color = "lacquer", (0, 1, 0, 1)
        D.actions["hop"].name, D.actions[0].fcurves[2].keyframe_points[1].co = "leap", (30, 2)
        select("rig")
        ops.object.mode_set(mode="EDIT")
        ops.armature.select_all(action="SELECT")
        ops.armature.duplicate()
        ops.object.mode_set(mode="OBJECT")
        rig.data.bones["Bone"].name = "hip"
        rig.data.bones["Bone.001"].name = "Bone"
        export(), [line for line in said() if line[0] == "error"]
    """) == [None, []]
    entities = project.dump(level)
    assert {entity["components"]["Health"]["max"]: entity["path"] for entity in entities.values()
            if "Health" in entity["components"]} == {
        0: ["z0"], 1: ["z0", "z2", "z1"], 2: ["z0", "z2"], 3: ["rig", "hip"]}
    assert entities["spare"]["components"]["Mesh"]["asset"] == entities["wheel"]["components"]["Mesh"]["asset"]
    project.build("--locked")


def test_a_copy_gets_a_new_stamp_however_it_is_made(blender):
    blender(CAR)
    first, after_reload, appended, again, linked = blender("""
        def stamps():
            return {thing.name_full: thing.get("precast.id") for thing in D.objects}
        first = stamps()
        save("art/car.blend")
        save("art/library.blend")
        ops.preferences.addon_disable(module="precast_blender")
        ops.wm.open_mainfile(filepath=os.path.abspath("art/car.blend"))
        copy = D.objects["wheel"].copy()
        copy.name = "a"
        C.scene.collection.objects.link(copy)
        ops.wm.save_mainfile()
        ops.preferences.addon_enable(module="precast_blender")
        ops.wm.revert_mainfile()
        after_reload = stamps()
        D.objects.remove(D.objects["spoiler"])
        source = {"directory": os.path.abspath("art/library.blend/Object"), "filename": "spoiler"}
        ops.wm.append(**source)
        appended = stamps()
        ops.wm.append(**source)
        again = stamps()
        ops.wm.link(directory=source["directory"], filename="wheel")
        first, after_reload, appended, again, stamps()
    """)
    assert after_reload["wheel"] == first["wheel"] != after_reload["a"]
    assert appended["spoiler"] == again["spoiler"] == first["spoiler"] and appended["body"] == first["body"]
    assert len(set(again.values())) == len(again) and linked["wheel"] == first["wheel"]


def test_ids_and_names_last_through_saves_undo_mirrors_and_libraries(blender):
    assert blender("""
        def stamps(things):
            return {thing.name: thing.get("precast.id") for thing in things}
        add("a"), save("art/a.blend"), ops.wm.revert_mainfile()
        first = stamps(D.objects)
        ops.wm.revert_mainfile()
        first == stamps(D.objects), os.listdir("art")
    """) == [True, ["a.blend"]]
    first, undone, redone = blender("""
        select("a"), ops.ed.undo_push(), ops.object.duplicate("EXEC_DEFAULT", True)
        first = stamps(D.objects)
        C.object.location.x = 1
        ops.ed.undo_push(), ops.ed.undo(), precast_blender.stamps.stamp_all()
        undone = stamps(D.objects)
        ops.ed.undo(), ops.ed.redo(), C.view_layer.update()
        first, undone, stamps(D.objects)
    """)
    assert first == undone == redone and len(set(first.values())) == 2
    first, mirrored = blender("""
        rig = add("rig", operator=ops.object.armature_add).data
        ops.object.mode_set(mode="EDIT"), ops.armature.select_all(action="SELECT")
        first, bone = stamps(rig.edit_bones), rig.edit_bones[0]
        bone.name, bone.head.x, bone.tail.x = "arm.R", -1, -2
        ops.armature.symmetrize(), ops.object.mode_set(mode="OBJECT")
        first, stamps(rig.bones)
    """)
    assert mirrored["arm.R"] == first["Bone"] != mirrored["arm.L"]
    assert blender("""
        C.scene.precast_export, C.scene.precast_export_on_save = "//../assets/a.glb", True
        old = collect("House", add("door"))
        old.precast_define = True
        ops.wm.save_mainfile()
        old.name = "Villa"
        new = collect("House", add("gate"))
        new.precast_define = True
        export(), old["precast.define"], new["precast.define"]
    """) == [None, "House", "House_2"]
    blender("ops.wm.save_as_mainfile(filepath=os.path.abspath('art/copy.blend'), copy=True)")
    assert "gate" in blender.project.dump("a.glb")
    assert blender("""
        start(), save("art/level.blend")
        C.scene.precast_export = "//../assets/level.glb"
        ops.wm.link(directory=os.path.abspath("art/a.blend/Collection"), filename="House", instance_collections=True)
        house = D.collections["House"]
        D.objects.remove(D.objects["House"])
        for _ in range(2):
            C.view_layer.objects.active = house.override_hierarchy_create(C.scene, C.view_layer).objects[0]
        ops.precast.add_component.poll(), export(), said()
    """) == [False, None, [["note", "level.glb is built", ""]]]
    first, reopened = blender("""
        def overrides():
            return stamps(thing for thing in D.objects if thing.override_library)
        first = overrides()
        ops.wm.save_mainfile(), ops.wm.revert_mainfile()
        first, overrides()
    """)
    assert first == reopened and len(set(first.values())) == 2


def test_collections_become_nested_prefabs(blender):
    project = blender.project
    assert blender("""
        lamp = collect("Lamp", add("pole", 10, 0, 1))
        lamp.instance_offset, lamp.precast_define = (10, 0, 0), True
        C.scene.precast_export = "//../assets/props/street.glb"
        collect("Bench", add("seat"))
        save("art/street.blend")
        export() or save("art/street.blend")
    """) is None
    project.prefab("sign", entities={"text": {}})
    assert blender("""
        start()
        C.scene.precast_export = "//../assets/level.glb"
        save("art/level.blend")
        door, wall = add("door", 1, 0, 0), add("wall")
        select("door")
        ops.precast.add_component(component="Health")
        door.precast_Health_guard = "wall"
        house = collect("House", door, wall)
        house["Health.max"] = 9
        wall.parent, add("ivy").parent = add("hill", 0, 0, 3), wall
        library = os.path.abspath("art/street.blend/Collection")
        ops.wm.link(directory=library, filename="Lamp", instance_collections=True)
        porch = D.objects["Lamp"]
        porch.location = (0, 0, 4)
        porch.users_collection[0].objects.unlink(porch)
        house.objects.link(porch)
        ops.wm.link(directory=library, filename="Bench", instance_collections=False)
        for x in (100, 200):
            ops.object.collection_instance_add(collection="House", location=(x, 0, 0))
        C.view_layer.layer_collection.children["House"].exclude = True
        add("sign", operator=ops.object.empty_add).precast_prefab = "sign.prefab.json"
        export(), said()
    """) == [None, [["note", "level.glb is built", ""]]]
    entities = project.dump("level.glb")
    assert {address for address in entities if "/" not in address} == {
        ".", "House", "House.001", "Bench", "sign", "hill"}
    assert {"sign/text", "Bench/Bench.prefab/seat"} <= set(entities)
    pole = entities["House.001/House.prefab/Lamp/Lamp.prefab/pole"]
    assert place(pole) == [200, 5, 0] and pole["components"]["Mesh"]["asset"] == "props/street.glb#mesh/pole"
    assert entities["House"]["components"]["Health"]["max"] == 9
    door = entities["House.001/House.prefab/door"]
    assert door["components"]["Health"]["guard"] == "House.001/House.prefab/hill/wall"
    assert place(entities["House/House.prefab/hill/wall"]) == [100, 3, 0]
    assert "Mesh" not in entities["House/House.prefab/hill"]["components"]
    assert "House/House.prefab/hill/wall/ivy" not in entities
    assert "Mesh" in entities["hill/wall/ivy"]["components"] and "Mesh" not in entities["hill/wall"]["components"]
    extra = {"prefab": "level.glb#prefab/House"}
    town = project.prefab("town", entities={"extra": extra}, prefab="level.glb", overrides={
        "House.001/House.prefab/door": {"components": {"Health.max": 1}}})
    assert blender("""
        house.name, door.name, D.objects["House.001"].name = "Cottage", "gate", "Corner"
        export()
    """) is None
    assert project.dump(town)["House.001/House.prefab/door"]["path"] == ["Corner", "gate"]
    assert "Deleting Corner loses 1 edit in town" in blender("""
        D.objects.remove(D.objects["Corner"])
        export()
    """)


@pytest.mark.parametrize("scene", ["car.glb", "car.blend"])
def test_an_export_that_would_lose_work_asks_first(blender, scene):
    project = blender.project
    blender(CAR if scene == "car.glb" else CAR.replace('"//../assets/car.glb"', '""').replace("art/", "assets/"))
    project.prefab("town", entities={key: {"prefab": scene, "overrides": {"body/spoiler": {"active": False}}}
                                     for key in "ab"})
    former = (project.root / "assets" / scene).read_bytes()
    assert blender("""
        D.objects.remove(spoiler)
        export(), said()
    """) == ["Error: Not exported. Deleting spoiler loses 2 edits in town",
             [["error", "Deleting spoiler loses 2 edits in town", ""]]]
    assert (project.root / "assets" / scene).read_bytes() == former
    assert not list(project.root.glob("a*/.*"))
    assert "no longer in" in blender("export(force=True) or said()[0][1]")
    assert (project.root / "assets" / scene).read_bytes() != former


def test_a_first_export_asks_if_it_lacks_what_a_level_waits_for(blender):
    blender.project.prefab("town", prefab="car.glb", overrides={"horn": {"active": False}})
    answer = blender(CAR)
    assert "Not exported" in answer and '"horn"' in answer and not (blender.project.root / "assets/car.glb").exists()


def test_on_save_it_exports_unless_work_would_be_lost(blender):
    project = blender.project
    blender(CAR)
    level = project.prefab("town", prefab="car.glb", overrides={"wheel": {"active": False}})
    assert 'no entity for "spoiler"' in blender("""
        C.scene.precast_export_on_save = True
        D.objects["wheel"].location.x = 7
        body["Health.guard"] = select("spoiler")
        ops.object.delete()
        ops.wm.save_mainfile()
        del body["Health.guard"]
        said()[0][1]
    """)
    assert "body/spoiler" not in project.dump(level)
    assert project.cooked_file(level).exists() and place(project.dump(level)["wheel"]) == [7, 0, 0]
    assert blender("""
        D.objects.remove(D.objects["wheel"])
        ops.wm.save_mainfile()
        said()
    """) == [["error", "Deleting wheel loses 1 edit in town", ""]]
    assert "wheel" in project.dump(level)


def test_the_export_keeps_its_place_after_save_as_and_has_one_extension(blender):
    root = blender.project.root
    blender(CAR)
    assert blender("""
        C.scene.precast_export_on_save = True
        add("bumper", 0, 5, 0), save("art/old/deep/car.blend"), ops.wm.revert_mainfile()
        C.scene.precast_export
    """) == "//../../../assets/car.glb"
    assert "bumper" in blender.project.dump("car.glb") and not list(root.glob("art/**/*.glb"))
    blender.project.car("van.fbx")
    warnings = blender("""
        for name in ("bus.gltf", "van.fbx"):
            C.scene.precast_export = "//../../../assets/" + name
            export()
        said()
    """)
    assert sorted(path.name for path in root.glob("assets/*.glb")) == ["bus.glb", "car.glb", "van.glb"]
    assert "precast mv van.fbx van.glb" in warnings[0][1]


def test_a_connected_game_shows_an_export(blender):
    project = blender.project
    blender(CAR)
    level = project.prefab("town", prefab="car.glb", overrides={"wheel": {"components": {"Health.team": "TEAM_RED"}}})
    with Watcher(project), Game(project, level) as game:
        game.sees("wheel", "Health.max", 100)
        assert blender("""
            D.objects["wheel"]["Health.max"] = 40
            export()
        """) is None
        game.sees("wheel", "Health.max", 40)


def test_what_goes_wrong_is_said_and_leaves_the_former_export(blender):
    project = blender.project
    assert "No project" in blender("add('lone') and export()")
    blender("start()")
    assert blender(CAR) is None
    former = (project.root / "assets/car.glb").read_bytes()
    message, lines = blender("""
        spoiler.name, spoiler["Health.max"] = "wing", -1
        select("wheel")
        export(), said()
    """)
    assert "Health.max" in message and lines[0][2] == "wing"
    assert blender("""
        ops.precast.select(name=report.lines[0].object_name)
        C.object.name, len(C.selected_objects)
    """) == ["wing", 1]
    assert "not a finite number" in blender("""
        spoiler["Health.max"] = float("inf")
        export(force=True)
    """)
    blender("spoiler.pop('Health.max') and None")
    (project.root / "assets/car.glb").chmod(0o444)
    assert "read-only" in blender("export()")
    project.write("components.h", "struct {")
    assert "components.h: expected" in blender("export(force=True)")
    assert "command was not found" in blender("""
        C.preferences.addons["precast_blender"].preferences.program = "/nowhere/precast"
        export()
    """)
    assert (project.root / "assets/car.glb").read_bytes() == former


IN_A_WINDOW = """
import bpy

def tell(word):
    return lambda *_: print(word, flush=True)

def show():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area):
        area.spaces[0].show_region_ui = True
    bpy.types.PRECAST_PT_entity.append(tell("Drawn"))
    keys = bpy.context.window_manager.keyconfigs.addon.keymaps.new("Window")
    keys.keymap_items.new("precast.export", "F5", "PRESS")
    from precast_blender import panels
    draw_report = panels.draw_report
    panels.draw_report = lambda layout, width: draw_report(layout, width) or (width == 480 and tell("Asked")())
    bpy.app.timers.register(tell("Ready"), first_interval=0.5)

bpy.app.timers.register(show, first_interval=0.1)
"""


@needs_display
def test_the_panel_draws_and_the_question_can_be_answered(town, home):
    blender = Studio(town, home)
    blender(f"""
        ops.import_scene.fbx(filepath={str(program.CARS / "v2/car_basic.fbx")!r})
        C.scene.precast_export = "//../assets/cars/car.glb"
        save("art/car.blend")
        body = select("carBody")
        ops.precast.add_component(component="Health")
        body.precast_Health_max, body.precast_Health_guard, body.precast_tags = 250, "tire", "vehicle"
        body.precast_collider, body["Engine.power"] = "HULL", 90
        export()
    """)
    town.edit("assets/levels/town.prefab.json", "car_basic.fbx", "car.glb")
    blender("D.objects.remove(D.objects['spoiler']) or save('art/car.blend')")
    blender.close()
    scene = town.root / "assets/cars/car.glb"
    former = scene.read_bytes()
    command = ["timeout", "120", "blender", "-p", "0", "0", "1280", "900", town.root / "art/car.blend",
               "--python-expr", IN_A_WINDOW]
    with display(1280, 900) as screen, subprocess.Popen(
            command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env=program.environment(**town.environment(), **user_variables(home), **screen.variables)) as window:
        def until(word):
            while (line := window.stdout.readline()).strip() != word:
                assert line and "Traceback" not in line, window.terminate() or window.stdout.read()

        try:
            until("Ready")
            screen.focus("Blender")
            # No script can choose a tab. These keys go back from the first to the last.
            screen.xdotool("mousemove", "900", "700", "mousemove", "950", "100", "key", "ctrl+shift+Tab")
            until("Drawn")
            screen.xdotool("mousemove", "400", "500", "mousemove", "410", "510", "key", "F5")
            until("Asked")
            screen.xdotool("key", "Escape", "mousemove", "420", "520")
            until("Drawn")
            assert scene.read_bytes() == former
            screen.xdotool("mousemove", "400", "500", "key", "F5")
            until("Asked")
            screen.xdotool("key", "Return")
            eventually(lambda: scene.read_bytes() != former)
        finally:
            window.terminate()
