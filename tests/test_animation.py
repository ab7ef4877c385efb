"""Skeletons, clips and bones, from the scene to the runtime's pose."""
import math
import random

import pytest

from support import program
from support.animation import CHARACTER, Rigged, greatest_gap, place, play, stretching_arm, turn
from support.fbx import Fbx, Long, prop, properties
from support.live_game import play as play_live
from support.project import assert_like_a_clean_build
from support.samples import FBX_SECOND, IDENTITY, add_fbx_layer

BONES = ("hip", "hip/arm", "hip/arm/hand", "hip/leg")
SLIDE = ("hip", "translation", {0: (0, 1, 0), 2: (0, 1, 4)})
BEND = ("arm", "rotation", {0: turn(0, 2), 1: turn(90, 2)})


def export(project, scene, name="s.glb", **manifest):
    project.write(f"assets/{name}", scene.glb())
    if manifest:
        project.write(f"assets/{name}.manifest.json", manifest)
    return name


def walker():
    return Rigged(*BONES).clip("walk", SLIDE).clip("wave", BEND)


def dumped(project, clip):
    return project.run("dump", clip).succeeds()["clip"]


def codes(result):
    return [each["code"] for each in result.diagnostics]


def message(result, code):
    return next(each["message"] for each in result.diagnostics if each["code"] == code)


def test_the_root_gets_the_skeleton_and_every_clip_and_no_bone_is_an_entity(bare):
    entities = bare.dump(export(bare, walker()))
    assert list(entities) == [".", "body"]
    assert entities["."]["components"]["Animator"] == {
        "skeleton": "s.glb#skeleton", "clips": {"walk": "s.glb#clip/walk", "wave": "s.glb#clip/wave"}, "clip": None,
        "speed": 1}
    bones = bare.run("dump", "s.glb#skeleton")["skeleton"]["bones"]
    assert [(bone["name"], bone["parent"]) for bone in bones] == [("hip", None), ("arm", 0), ("hand", 1), ("leg", 0),
                                                                  ("body", None)]
    assert entities["body"]["components"]["Skin"] == {"animator": ".", "bone": 4} and bones[4]["joints"] == [0, 1, 2, 3]


@pytest.mark.parametrize("use", [
    {"sword": {"parent": "hero/hip/arm/hand"}},
    {"guard": {"components": {"Health.guard": "hero/hip/arm/hand"}}},
    {"hero": {"prefab": "s.glb", "overrides": {"hip/arm/hand": {"tags": ["grip"]}}}},
    {"hero": {"prefab": "s.glb", "overrides": {"hip/arm/hand": {}}}},
], ids=["parent", "field", "override", "empty-override"])
def test_a_bone_that_is_referred_to_is_an_entity_with_its_ancestors_in_that_instance_only(project, use):
    export(project, walker())
    level = project.prefab("level", entities={"hero": {"prefab": "s.glb"}, "other": {"prefab": "s.glb"}, **use})
    entities = project.dump(project.prefab("outer", entities={"a": {"prefab": level}}))
    bones = {address: each["components"]["Bone"] for address, each in entities.items() if "Bone" in each["components"]}
    assert bones == {f"a/hero/{path}": {"animator": "a/hero", "index": index} for index, path in enumerate(BONES[:3])}


@pytest.mark.parametrize("extras, manifest", [({"precast.keep_bone": True}, {}), ({"Health.max": 3}, {}),
                                              ({}, {"nodes": {"leg": {"keep_bone": True}}})])
def test_a_bone_is_kept_on_request_or_for_its_components(project, extras, manifest):
    scene = Rigged(*BONES, extras={"leg": extras, "hand": {"note": "a plain property keeps nothing"}})
    assert list(project.dump(export(project, scene, **manifest))) == [".", "hip", "hip/leg", "body"]


def test_an_author_cannot_make_an_entity_spare(bare):
    assert codes(bare.run("build", bare.prefab("p", entities={"a": {"$spare": True}}))) == ["unknown-key"]


def test_an_animated_node_stays_an_entity_and_carries_its_mesh(bare):
    scene = Rigged("unused", has_mesh=False)
    door = scene.node("door", scene.node("frame", translation=[5, 0, 0]), mesh=scene.mesh("door"))
    scene.node("wall", mesh=0)
    export(bare, scene.clip("open", (door, "rotation", {0: turn(0), 1: turn(90)})))
    frame, = play(bare, "s.glb", "s.glb#clip/open", [1])
    assert greatest_gap(frame["meshes"]["door"], [(5, 0, 0), (5, 0, -1), (5, 1, 0)]) < 1e-5
    assert list(frame["bones"]) == ["unused", "frame", "door"]


@pytest.mark.parametrize("how, keys, expected", [
    ("LINEAR", {1: (2, 0, 0), 2: (4, 0, 0)}, [2, 2.5, 3, 4]),
    ("STEP", {1: (2, 0, 0), 2: (4, 0, 0)}, [2, 2, 2, 4]),
    ("CUBICSPLINE", {1: (0, 0, 0, 2, 0, 0, 8, 0, 0), 2: (0, 0, 0, 4, 0, 0, 0, 0, 0)}, [2, 3.4375, 4, 4]),
])
def test_each_gltf_interpolation_is_baked(bare, how, keys, expected):
    export(bare, Rigged("hip").clip("c", ("hip", "translation", keys, how)))
    frames = play(bare, "s.glb", "s.glb#clip/c", [0.5, 1.25, 1.5, 2])
    assert [place(frame, "hip")[0] for frame in frames] == pytest.approx(expected, abs=1e-3)


def test_a_wide_turn_keeps_its_speed_and_takes_the_short_way(bare):
    export(bare, Rigged("hip").clip("c", ("hip", "rotation", {0: turn(0), 1: [-each for each in turn(170)]})))
    for time, frame in zip((0.2, 0.7), play(bare, "s.glb", "s.glb#clip/c", (0.2, 0.7))):
        assert math.atan2(frame["bones"]["hip"][2], frame["bones"]["hip"][0]) == pytest.approx(
            math.radians(170 * time), abs=1e-3)


def test_a_child_that_does_not_inherit_scale_keeps_its_shape(bare):
    bare.write("assets/s.fbx", stretching_arm().binary())
    rest, stretched = play(bare, "s.fbx", "s.fbx#clip/stretch", [0, 1])
    assert stretched["bones"]["upper"][0] == pytest.approx(3)
    assert stretched["bones"]["lower"] == pytest.approx(rest["bones"]["lower"], abs=1e-4)
    assert greatest_gap(stretched["meshes"]["lower"], rest["meshes"]["lower"]) < 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_reducing_drops_keys_and_keeps_every_point_within_the_stated_error(bare, seed):
    rng = random.Random(seed)
    names = [f"b{i}" for i in range(8)]
    times = [i / 60 for i in range(400)]

    def wobble():
        speed, phase = rng.uniform(0.2, 1), rng.uniform(0, 6)
        return {time: math.sin(speed * time + phase) for time in times}
    tracks = [track for name in names for track in (
        (name, "rotation", {time: turn(40 * value, len(name + str(seed)) % 3) for time, value in wobble().items()}),
        (name, "translation", {time: (0.1 * value, 0.5, 0) for time, value in wobble().items()}),
        (name, "scale", {time: (1 + 0.1 * value,) * 3 for time, value in wobble().items()}))]
    scene = Rigged(*("/".join(names[:i + 1]) for i in range(8))).clip("c", *tracks)
    export(bare, scene, clips={"exact": {"from": "c", "error": 0}, "c": {"error": 0.01}})
    exact, reduced = (play(bare, "s.glb", f"s.glb#clip/{name}", times[::3]) for name in ("exact", "c"))
    gaps = [math.dist(*([each["bones"]["b7"][4 * row + 3] + each["bones"]["b7"][4 * row + axis] /
                         math.hypot(*each["bones"]["b7"][axis:12:4]) for row in range(3)] for each in pair))
            for pair in zip(exact, reduced) for axis in range(3)]
    assert 0.0003 < max(gaps) < 0.01
    assert sum(track["keys"] for track in dumped(bare, "s.glb#clip/c")["tracks"]) < len(tracks) * len(times) / 4


def test_frame_ranges_cut_clips_and_null_leaves_one_out(bare):
    clips = {"*": {"loop": True}, "wave": None, "step": {"from": "walk", "frames": [12, 36], "fps": 24},
             "stand": {"from": "walk", "seconds": [2, 2]}}
    export(bare, walker(), clips=clips)
    assert list(bare.component("s.glb", ".", "Animator")["clips"]) == ["stand", "step", "walk"]
    assert [place(frame, "hip")[2] for frame in play(bare, "s.glb", "s.glb#clip/step", [-1, 0, 0.5, 9])] == [1, 1, 2, 3]
    assert [place(frame, "hip")[2] for frame in play(bare, "s.glb", "s.glb#clip/walk", [-0.5, 2.5])] == [3, 1]
    assert [place(frame, "hip")[2] for frame in play(bare, "s.glb", "s.glb#clip/stand", [0, 1])] == [4, 4]


def test_a_clip_that_was_left_out_comes_back_by_its_name_and_not_by_a_pattern(bare):
    bare.settings(rules=[{"match": "*", "manifest": {"clips": {"step": {"from": "walk", "seconds": [0, 1]}}}}])
    export(bare, walker(), clips={"*": None, "w*": {"error": 0.01}, "walk": {"loop": True}, "step": {}})
    assert list(bare.component("s.glb", ".", "Animator")["clips"]) == ["step", "walk"]
    assert dumped(bare, "s.glb#clip/step")["duration"] == 1


def test_an_fbx_clips_frames_are_those_of_the_timeline(bare):
    scene = Fbx()
    span = [prop("LocalStart", "KTime", Long(FBX_SECOND)), prop("LocalStop", "KTime", Long(3 * FBX_SECOND))]
    add_fbx_layer(scene, scene.add("AnimationStack", "take", "", properties(span)), scene.model("n"),
                  "Lcl Translation", {1: 0, 3: 8})
    bare.write("assets/s.fbx", scene.binary())
    bare.write("assets/s.fbx.manifest.json", {"clips": {"end": {"frames": [60, 90]}}})
    start, end = play(bare, "s.fbx", "s.fbx#clip/end", [0, 1])
    assert place(end, "n")[0] == pytest.approx(2 * place(start, "n")[0]) != 0
    bare.write("assets/s.fbx.manifest.json", {"clips": {"end": {"frames": [0, 90]}}})
    assert message(bare.run("build"), "out-of-range") == '"take" has only the frames 30 to 90'


@pytest.mark.parametrize("clips, code, words", [
    ({"wlak": {"loop": True}}, "unknown-name", 'did you mean "walk"'),
    ({"a": {"from": "run"}}, "unknown-name", 'no clip "run"'),
    ({"a": {"seconds": [0, 1]}}, "missing-key", '"from" must say'),
    ({"walk": {"frames": [0, 1]}}, "missing-key", '"fps"'),
    ({"walk": {"seconds": [1, 0]}}, "out-of-range", "ends before"),
    ({"walk": {"seconds": [1]}}, "wrong-type", "two numbers"),
    ({"walk": {"seconds": [0, 1], "frames": [0, 1]}}, "set-twice", "not both"),
    ({"walk": {"root_motion": "hipp"}}, "unknown-name", 'did you mean "hip"'),
    ({"walk": {"error": -1}}, "out-of-range", "metres"),
    ({"walk": {"looping": True}}, "unknown-key", "loop"),
    ({"wave": {"from": "walk"}}, "scene-part-skipped", 'a clip "wave" of its own'),
    ({"x*": {"loop": True}}, "pattern-matches-nothing", "no clip"),
    ({"wave": {"root_motion": True}}, "no-root-motion", "#clip/wave"),
])
def test_a_wrong_clip_setting_is_named(bare, clips, code, words):
    export(bare, walker(), clips=clips)
    assert words in message(bare.run("build"), code)


def test_a_rule_passes_over_clips_that_a_scene_lacks(bare):
    bare.settings(rules=[{"match": "*", "manifest": {"clips": {"walk": {"loop": True}, "cut": {"from": "run"}}}}])
    export(bare, walker())
    bare.car()
    assert bare.build().diagnostics == [] and dumped(bare, "s.glb#clip/walk")["loop"]


@pytest.mark.parametrize("settings", [{"root_motion": True}, {"root_motion": "hip", "root_turn": True},
                                      {"root_turn": True, "root_rise": True}])
def test_root_motion_and_the_pose_together_give_the_source(bare, settings):
    scene = Rigged("top", "top/hip", "top/hip/arm", "top/hip/leg").clip(
        "c", ("hip", "translation", {0: (1, 1, 0), 1: (2, 1.5, 1), 2: (2, 2, 4)}), BEND,
        ("hip", "rotation", {0: turn(10), 2: turn(100)}))
    scene.json["nodes"][0]["rotation"] = turn(30)
    export(bare, scene, clips={"moved": {"from": "c", **settings}})
    source, moved = (play(bare, "s.glb", f"s.glb#clip/{name}", [0, 0.6, 1.3, 2]) for name in ("c", "moved"))
    for whole, frame in zip(source, moved):
        angle = 2 * math.atan2(frame["turn"][1], frame["turn"][3])
        cos, sin = math.cos(angle), math.sin(angle)
        points = [[a + b for a, b in zip(frame["travel"], (cos * x + sin * z, y, cos * z - sin * x))]
                  for x, y, z in frame["meshes"]["body"]]
        assert greatest_gap(points, whole["meshes"]["body"]) < 0.004
        assert place(frame, "hip")[::2] == pytest.approx(place(source[0], "hip")[::2], abs=0.002)
    assert math.degrees(angle) == pytest.approx(90 * ("root_turn" in settings), abs=0.1)
    assert frame["travel"][1] == pytest.approx("root_rise" in settings)


def test_root_motion_adds_up_over_loops_in_both_directions(bare):
    scene = Rigged("hip").clip("c", ("hip", "translation", {0: (0, 0, 0), 1: (0, 0, 1)}),
                               ("hip", "rotation", {0: turn(0), 1: turn(90)}))
    export(bare, scene, clips={"c": {"loop": True, "root_turn": True}})
    travels = [frame["travel"] for frame in play(bare, "s.glb", "s.glb#clip/c", [1, 2, 2.5, 4, 4001, -1])]
    for travel, expected in zip(travels, [(0, 0, 1), (1, 0, 1), (1, 0, 0.5), (0, 0, 0), (0, 0, 1), (1, 0, 0)]):
        assert travel == pytest.approx(expected, abs=0.002)


def test_matching_the_ends_closes_a_loop(bare):
    tracks = ("arm", "rotation", {0: turn(0), 1: turn(40), 2: turn(10)}), SLIDE
    export(bare, Rigged(*BONES).clip("c", *tracks), clips={"c": {"match_ends": True}})
    first, middle, last = play(bare, "s.glb", "s.glb#clip/c", [0, 1, 2])
    assert last["bones"]["hand"] == pytest.approx(first["bones"]["hand"], abs=1e-5)
    assert middle["bones"]["arm"][0] == pytest.approx(math.cos(math.radians(35)), abs=1e-3)


def hero_with(project, scene):
    export(project, scene, "anim.glb")
    return project.prefab("hero", prefab="s.glb", components={"Animator.clips": {"other": "anim.glb#clip/c"}})


def is_bent(project, bone):
    frame, = play(project, "hero.prefab.json", "anim.glb#clip/c", [1])
    return frame["bones"][bone][4] == pytest.approx(1)


def test_an_unmatched_track_is_reported_once_and_the_rest_plays(bare):
    export(bare, walker())
    tail = ("tail", "scale", {0: (1, 1, 1)})
    hero = hero_with(bare, Rigged("top", "top/arm", "top/tail", has_mesh=False, namespace="a:b:").clip("c", BEND, tail))
    bare.prefab("level", entities={key: {"prefab": hero} for key in "ab"})
    for _ in range(2):
        warning, = bare.build().diagnostics
        assert warning["code"] == "track-unmatched" and warning["file"] == "assets/anim.glb"
    assert "1 of the 2 tracks" in warning["message"] and '"a:b:tail"' in bare.run_text("build").stderr
    assert is_bent(bare, "arm")
    export(bare, Rigged(*BONES, "hip/tail"))
    assert "track-unmatched" not in codes(bare.build())
    assert_like_a_clean_build(bare)


@pytest.mark.parametrize("renamed", ["s.glb", "anim.glb"])
def test_a_clip_still_binds_after_a_bone_is_renamed_in_either_file(bare, renamed):
    export(bare, Rigged(*BONES))
    hero_with(bare, Rigged(*BONES).clip("c", BEND))
    bare.build()
    scene = Rigged(*BONES).clip("c", BEND)
    scene.json["nodes"][1]["name"] = "limb"
    export(bare, scene, renamed)
    assert is_bent(bare, "limb" if renamed == "s.glb" else "arm") and "track-unmatched" not in codes(bare.build())


def test_a_stamp_outweighs_names_and_paths_tell_namesakes_apart(bare):
    export(bare, Rigged(*BONES, extras={"leg": {"precast.id": "7f"}}))
    hero_with(bare, Rigged("arm", extras={"arm": {"precast.id": "7f"}}).clip("c", BEND))
    assert is_bent(bare, "leg") and not is_bent(bare, "arm")
    twins = ("left", "left/arm", "left/arm/tip", "right", "right/arm", "right/arm/end")
    bare.settings(rules=[{"match": "*", "identity": False}])
    both = Rigged(*twins)
    both.json["skins"][0].update(joints=list(range(6)), inverseBindMatrices=both.accessor(IDENTITY * 6, "MAT4"))
    export(bare, both)
    hero_with(bare, Rigged(*twins[3:]).clip("c", BEND))
    assert is_bent(bare, "end") and not is_bent(bare, "tip")
    hero_with(bare, Rigged("arm").clip("c", BEND))
    assert "track-unmatched" in codes(bare.build())


def test_assignments_hold_when_bones_and_clips_are_reordered(project):
    export(project, walker(), clips={"walk": {"loop": True}})
    hero = project.prefab(
        "hero", prefab="s.glb", components={"Animator.clip": "s.glb#clip/wave"},
        entities={"sword": {
            "parent": "hip/arm/hand",
            "components": {
                "Mesh.asset": "s.glb#mesh/body"
            }
        }})
    before = play(project, hero, "s.glb#clip/wave", [1])
    export(project, Rigged("hip", "hip/leg", "hip/arm", "hip/arm/hand").clip("wave", BEND).clip("walk", SLIDE))
    assert play(project, hero, "s.glb#clip/wave", [1]) == before
    assert project.component(hero, "hip/arm/hand", "Bone")["index"] == 3
    assert [dumped(project, f"s.glb#clip/{name}")["loop"] for name in ("walk", "wave")] == [True, False]


def test_a_renamed_clip_is_followed_and_a_deleted_one_is_an_orphan(bare):
    export(bare, walker(), clips={"wave": {"loop": True}})
    hero = bare.prefab("hero", prefab="s.glb", components={"Animator.clip": "s.glb#clip/wave"})
    bare.build()
    export(bare, Rigged(*BONES).clip("walk", SLIDE).clip("hello", BEND))
    assert bare.component(hero, ".", "Animator")["clip"] == "s.glb#clip/wave"
    assert dumped(bare, "s.glb#clip/wave")["loop"]
    bare.edit("assets/hero.prefab.json", "wave", "hello")
    assert bare.component(hero, ".", "Animator")["clip"] == "s.glb#clip/wave"
    export(bare, Rigged(*BONES).clip("walk", SLIDE))
    assert "relink s.glb '#clip/wave'" in bare.run_text("build").stderr
    bare.write("assets/s.glb.manifest.json", {})
    assert [each.get("address") for each in bare.run("build").diagnostics] == ["s.glb#clip/hello"]


def test_unweighted_vertices_stay_put_with_a_warning(bare):
    export(bare, Rigged(*BONES, weights=[1, 0, 0, 0, 0, 0, 0, 0, math.nan, 0, 0, 0]).clip("walk", SLIDE))
    assert '2 of the 3 vertices of "body"' in message(bare.build(), "vertices-unweighted")
    start, end = (frame["meshes"]["body"] for frame in play(bare, "s.glb", "s.glb#clip/walk", [0, 2]))
    assert [point for point in start if point in end] == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("keys", [{0: (0, 0, 0), 1: (math.nan, 0, 0)}, {1: (0, 0, 0), 0: (1, 0, 0)}])
def test_a_broken_track_is_left_out_by_name(bare, keys):
    export(bare, Rigged(*BONES).clip("c", ("leg", "translation", keys), BEND))
    assert 'clip "c", a track of "leg"' in message(bare.build(), "scene-part-skipped")
    assert [track["bone"] for track in dumped(bare, "s.glb#clip/c")["tracks"]] == ["arm"]


def test_zero_scales_and_rotations_give_finite_poses(bare):
    scene = Rigged(*BONES)
    scene.clip("c", (scene.body, "scale", {0: (0, 0, 0)}), ("hip", "scale", {0: (0, 0, 0), 1: (1, 1, 1)}),
               ("arm", "rotation", {0: (0, 0, 0, 0), 1: (0, 0, 5, 0)}), SLIDE)
    export(bare, scene, clips={"c": {"root_turn": True}})
    for frame in play(bare, "s.glb", "s.glb#clip/c", [0, 0.5, math.nan, math.inf]):
        assert None not in frame["bones"]["hand"] and frame["meshes"]["body"] == [[0, 0, 0]] * 3


def test_excluded_nodes_leave_the_skeleton_unless_a_skin_rests_on_them(bare):
    scene = Rigged(*BONES)
    export(bare, scene.clip("c", SLIDE, (scene.node("control"), *SLIDE[1:])), exclude=["control", "leg"])
    frame, = play(bare, "s.glb", "s.glb#clip/c", [0])
    assert list(frame["bones"]) == ["hip", "arm", "hand", "leg", "body"]
    assert len(dumped(bare, "s.glb#clip/c")["tracks"]) == 1


def test_a_manifests_prefab_bends_and_one_that_borrows_a_skinned_node_is_warned(bare):
    export(bare, walker(), prefab={"entities": {"body": {"node": True}}})
    start, end = play(bare, "s.glb", "s.glb#clip/walk", [0, 2])
    assert end["meshes"]["body"][0][2] - start["meshes"]["body"][0][2] == 4
    export(bare, Rigged("a"), "b.glb", prefab={"entities": {"x": {"node": "body", "scene": "s.glb"}}})
    assert "does not bend" in message(bare.build(), "scene-part-skipped")


def test_a_script_sees_clips_and_cuts_them(bare):
    export(bare, walker())
    bare.script("""
        walk, wave = scene.clips
        half = manifest.clip("half", source=walk, seconds=(0, walk.duration / 2), loop=True)
        manifest.clip(wave, exclude=True)
        manifest.prefab(keep=True).root.component("Animator")["clip"] = half
    """)
    animator = bare.component("s.glb", ".", "Animator")
    assert animator["clip"] == "s.glb#clip/half" and list(animator["clips"]) == ["half", "walk"]
    assert dumped(bare, animator["clip"])["duration"] == 1
    bare.script('manifest.clip("walk", seconds=(0, 9))')
    error, = bare.run("build").diagnostics
    assert (error["code"], error["file"], error["line"]) == ("out-of-range", "scripts/s.py", 3)


def test_new_keys_cook_no_mesh_or_prefab_and_a_pack_has_the_clips(bare):
    export(bare, walker())
    bare.build()
    before = bare.cooked()
    export(bare, Rigged(*BONES).clip("walk", SLIDE).clip("wave", ("arm", "rotation", {0: turn(0), 1: turn(9)})))
    assert bare.build()["built"] == 2
    assert [name for name, data in bare.cooked().items() if data != before[name]] == [
        bare.cooked_file("s.glb#clip/wave").name]
    listed = bare.run_text("pack", "s.glb", "-o", "game.pack", "--list").stdout
    assert "#clip/wave" in listed and "#skeleton" in listed


def test_a_running_game_finds_bones_and_gets_a_changed_clip(bare):
    bare.write("assets/wave.fbx", (CHARACTER / "wave.fbx").read_bytes())
    bare.write("assets/wave.fbx.manifest.json", {"clips": {"wave": {"loop": False}}})
    bare.prefab("level", prefab="wave.fbx")
    play_live(bare, """
        const pc_skeleton *skeleton = pc_get_skeleton(context, GET(".", Animator)->skeleton);
        CHECK(pc_find_bone(skeleton, "hips") == 1 && pc_find_bone(skeleton, "mocap:hips") == 1);
        CHECK(pc_find_bone(skeleton, "other:hips") == 1 && pc_find_bone(skeleton, "tail") == PC_NO_BONE);
        pc_asset wave = GET(".", Animator)->clips.items[0].clip;
        CHECK(!pc_get_clip(context, wave)->loops && !pc_get_skeleton(context, wave) && !at("mocap:rig/mocap:hips"));
        edit("assets/wave.fbx.manifest.json", "s/false/true/");
        UNTIL(pc_get_clip(context, wave)->loops);
        CHECK(changes == 1);
        edit("assets/level.prefab.json", "s|1,|1, \\"overrides\\": {\\"mocap:rig/mocap:hips\\": {}},|");
        UNTIL(at("mocap:rig/mocap:hips"));
        GET(".", Animator)->speed = 2;
        CHECK(SAVE().error_count == 0 && !*said);
    """)


def test_a_destroyed_character_is_saved_although_the_game_never_had_its_bones(bare):
    bare.prefab("level", entities={"hero": {"prefab": export(bare, walker())}, "rock": {}})
    play_live(bare, """
        pc_destroy(context, pc_world_host(world), (pc_entity[]){at("hero"), at("hero/body")}, 2);
        CHECK(SAVE().error_count == 0);
    """)
    assert list(bare.dump("level.prefab.json")) == [".", "rock"]


def test_the_runtime_survives_damaged_skeletons_and_clips(bare):
    scene = Rigged("hip", "hip/arm")
    scene.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": scene.accessor([0, 0, 1] * 3)}]
    export(bare, scene.clip("c", SLIDE, (scene.body, "weights", {0: [0], 1: [1]})), clips={"c": {"root_motion": True}})
    bare.build()
    program.output_of(program.built("unit/strain_runtime"), "s.glb", cwd=bare.root)


def test_a_trimmed_clip_that_is_deleted_is_not_cut_from_another(bare):
    export(bare, walker(), clips={"walk": {"seconds": [0, 0.5]}})
    hero = bare.prefab("hero", prefab="s.glb", components={"Animator.clip": "s.glb#clip/walk"})
    bare.build()
    export(bare, Rigged(*BONES).clip("wave", BEND))
    assert '"walk" is no longer' in message(bare.run("build"), "override-orphaned")
    bare.write("assets/s.glb.manifest.json", {"clips": {"walk": {"from": "wave", "seconds": [0, 0.5]}}})
    assert dumped(bare, bare.component(hero, ".", "Animator")["clip"])["duration"] == 0.5


def with_a_mesh_called_arm(*paths):
    scene = Rigged(*paths)
    scene.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": scene.accessor([0, 0, 1] * 3)}]
    scene.json["nodes"][scene.body]["name"] = "arm"
    return scene


def test_a_joint_and_a_mesh_of_one_name_each_get_their_own_tracks(bare):
    export(bare, with_a_mesh_called_arm(*BONES))
    motion = with_a_mesh_called_arm("top", "top/arm")
    motion.node("meshes", children=[motion.body])
    motion.json["scenes"][0]["nodes"].remove(motion.body)
    hero = hero_with(bare, motion.clip("c", BEND, (motion.body, "weights", {0: [0], 1: [1]})))
    assert bare.build().diagnostics == []
    start, end = play(bare, hero, "anim.glb#clip/c", [0, 1])
    assert end["bones"]["hand"][4] == pytest.approx(1)
    assert end["meshes"]["arm"][0][2] - start["meshes"]["arm"][0][2] == pytest.approx(1)


def test_each_of_many_props_has_a_clip_that_moves_only_what_it_carries(bare):
    scene = Rigged("unused", has_mesh=False)
    for i in range(300):
        door = scene.node(f"door{i}", scene.node(f"frame{i}", translation=[i, 0, 0]))
        knob = scene.node(f"knob{i}", door, translation=[0, 0, 1])
        scene.clip(f"open{i}", (door, "rotation", {0: turn(0), 1: turn(90)}))
        scene.clip(f"pull{i}", (knob, "translation", {0: (0, 0, 1), 1: (0, 0, 2)}))
    export(bare, scene)
    opened, pulled = (play(bare, "s.glb", f"s.glb#clip/{name}", [1])[0] for name in ("open7", "pull7"))
    assert place(opened, "knob7") == pytest.approx([8, 0, 0], abs=1e-5) and place(opened, "knob8") == [8, 0, 1]
    assert place(pulled, "knob7") == [7, 0, 2]


@pytest.mark.parametrize("skin, expected", [({}, ["override-ineffective"]), ({"Skin": None}, []), ({"Skin": {}}, [])])
def test_a_mesh_that_is_put_on_anothers_skin_is_a_warning(bare, skin, expected):
    export(bare, walker())
    export(bare, Rigged("a", "a/b"), "other.glb")
    bare.prefab("hero", prefab="s.glb",
                overrides={"body": {
                    "components": {
                        "Mesh.asset": "other.glb#mesh/body",
                        **skin
                    }
                }})
    assert codes(bare.build()) == expected


@pytest.mark.parametrize("moved", [{"Transform.position.x": 2}, {"Transform": {"position": [2, 0, 0]}}])
def test_a_designers_transform_of_a_node_that_becomes_animated_is_a_warning(bare, moved):
    scene = Rigged("unused", has_mesh=False)
    door = scene.node("door", mesh=scene.mesh("door"))
    house = {"prefab": export(bare, scene), "components": moved}
    bare.prefab("house", **house, overrides={"door": {"components": moved}})
    assert codes(bare.build()) == []
    export(bare, scene.clip("open", (door, "rotation", {0: turn(0), 1: turn(90)})))
    assert codes(bare.build()) == ["override-ineffective"]
    bare.prefab("house", **house, overrides={"door": {"components": {**moved, "Bone": None}}})
    assert codes(bare.build()) == []


def test_two_tracks_that_fit_one_bone_are_reported(bare):
    export(bare, Rigged(*BONES))
    bare.build()
    scene = Rigged(*BONES)
    scene.json["nodes"][1]["name"] = "limb"
    export(bare, scene)
    hero_with(bare, Rigged("arm", "arm/limb").clip("c", BEND, ("limb", *BEND[1:])))
    assert '"arm" and "limb"' in message(bare.build(), "track-unmatched")


def test_blend_shapes_alone_leave_a_nodes_transform_to_the_designer(bare):
    scene = with_a_mesh_called_arm("hip")
    export(bare, scene.clip("c", (scene.body, "weights", {0: [0], 1: [1]})))
    assert set(bare.dump("s.glb")["arm"]["components"]) == {"Transform", "Mesh", "Skin"}


@pytest.mark.parametrize("nodes, expected", [(["wall", "knob"], ["scene-part-skipped"]), (["door", "knob"], []),
                                             (["door", "wall"], ["scene-part-skipped"])])
def test_merging_nodes_that_clips_move_apart_is_a_warning(bare, nodes, expected):
    scene = Rigged("unused", has_mesh=False)
    door = scene.node("door", mesh=scene.mesh("m"))
    scene.node("knob", door, mesh=0)
    scene.node("wall", mesh=0)
    export(bare, scene.clip("open", (door, "rotation", {0: turn(0), 1: turn(90)})), meshes={"all": {"nodes": nodes}})
    assert codes(bare.build()) == expected
