"""Skinned vertices against Blender's own evaluation, and every real file's clips."""
import json
import math

import pytest

from support import program
from support.animation import greatest_gap, play, stretching_arm
from support.heavy import ASSIMP_MODELS, CORPUS, needs_assimp_models, needs_corpus, needs_program

needs_blender = needs_program("blender")
IMPORTED = ["maya_game_sausage_7500_binary_combined.fbx", "blender_279_sausage_7400_binary.fbx"]
# The clips' default error, and a little for the rounding of weights.
TOLERANCE = 0.0011


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("robot")
    others = [CORPUS / "fbx" / name for name in IMPORTED if CORPUS.is_dir()]
    program.output_of("blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python",
                      program.ROOT / "tests/support/make_robot.py", "--", *others, cwd=folder)
    return folder


def assert_like_blender(project, scene, clip, noted, start=0, scale=1, back=lambda point: point, **options):
    wanted = json.loads(noted.read_text())
    frames = play(project, scene, clip, [float(time) - start for time in wanted], **options)
    for frame, meshes in zip(frames, wanted.values()):
        assert frame["meshes"].keys() == meshes.keys()
        for name, points in meshes.items():
            points = [[number * scale for number in point] for point in points]
            assert greatest_gap([back(point) for point in frame["meshes"][name]], points) < TOLERANCE
    assert len(frames) > 3 and max(greatest_gap(points, frame["meshes"][name]) for frame in frames
                                   for name, points in frames[0]["meshes"].items()) > 10 * TOLERANCE


def take(project, made, name):
    project.write(f"assets/{name}", (made / name).read_bytes())
    return name


@needs_blender
@pytest.mark.parametrize("name", ["robot.fbx", "robot.glb", "skewed.fbx", "skewed.glb"])
def test_skin_shape_and_attached_mesh_agree_with_blender(bare, made, name):
    assert_like_blender(bare, take(bare, made, name), f"{name}#clip/walk", made / f"{name[:-4]}.json")


@needs_blender
@pytest.mark.parametrize("name", ["robot.fbx", "robot.glb"])
def test_a_clip_from_another_file_and_namespace_agrees_with_blender(bare, made, name):
    clip = take(bare, made, "wave.fbx") + "#clip/wave"
    hero = bare.prefab("hero", prefab=take(bare, made, name), components={"Animator.clip": clip})
    assert bare.build().diagnostics == []
    assert_like_blender(bare, hero, clip, made / "robot_wave.json")


@needs_blender
def test_another_platforms_space_and_import_options_bend_the_same(bare, made):
    space = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
    bare.settings(platforms={"other": {"space": space}},
                  rules=[{"match": "*", "import": {"scale": 2, "up": "z", "origin": [1, 0, 0]}}])

    def back(point):
        x, y, z = -point[1] / 100 + 1, point[2] / 100, point[0] / 100
        return x / 2, -z / 2, y / 2
    assert_like_blender(bare, take(bare, made, "skewed.fbx"), "skewed.fbx#clip/walk", made / "skewed.json", back=back,
                        platform="other")


@needs_blender
@needs_corpus
@pytest.mark.parametrize("name, clip", [(IMPORTED[0], "wiggle"), (IMPORTED[0], "spin"), (IMPORTED[1], "Skeleton|Spin"),
                                        (IMPORTED[1], "Skeleton|Wiggle")])
def test_other_programs_files_agree_with_blenders_import(bare, made, name, clip):
    """Blender does not know Maya's joints that keep out their parent's scale, so the clip "deform" is no case."""
    scale = 100 if name.startswith("maya") else 1
    bare.write("assets/s.fbx", (CORPUS / "fbx" / name).read_bytes())
    bare.settings(rules=[{"match": "*", "import": {"scale": scale}}])
    start = bare.run("script", "s.fbx")["manifest"]["clips"][clip]["seconds"][0]
    assert_like_blender(bare, "s.fbx", f"s.fbx#clip/{clip}", made / f"{name}.{clip.split('|')[-1]}.json", start, scale)


@needs_blender
def test_an_export_moves_in_blender_as_it_does_in_a_game(bare, made):
    space = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
    bare.settings(platforms={"other": {"space": space}})
    bare.write("assets/sheared.fbx", stretching_arm().binary())
    bare.write("assets/travels.glb", (made / "skewed.glb").read_bytes())
    bare.write("assets/travels.glb.manifest.json", {"clips": {"walk": {"root_turn": True}}})
    cases = [("skewed.glb", "skewed.glb#clip/walk", take(bare, made, "skewed.glb"), "host"),
             ("skewed.fbx", "skewed.fbx#clip/walk", take(bare, made, "skewed.fbx"), "other"),
             ("skewed.glb", "skewed.glb#clip/walk", "travels.glb", "other"),
             ("sheared.fbx", "sheared.fbx#clip/stretch", "sheared.fbx", "other")]
    paths = [bare.root.parent / f"{index}.glb" for index in range(len(cases))]
    for path, (_, _, exported, platform) in zip(paths, cases):
        bare.run("export", exported, "--platform", platform, "-o", path).succeeds()
    program.output_of("blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python",
                      program.ROOT / "tests/support/note_glb.py", "--", *paths)
    for path, (scene, clip, _, _) in zip(paths, cases):
        noted = json.loads(path.with_suffix(".glb.json").read_text())
        for frame, points in zip(play(bare, scene, clip, noted), noted.values()):
            assert greatest_gap(sum(frame["meshes"].values(), []), points) < 2 * TOLERANCE, path


@needs_corpus
@needs_assimp_models
def test_every_real_clip_cooks_and_plays(bare):
    paths = [*CORPUS.glob("fbx/*.fbx"), *ASSIMP_MODELS.glob("FBX/*.fbx"), *ASSIMP_MODELS.glob("glTF2/**/*.glb")]
    moving = [path for path in paths if program.run("inspect", path).get("counts", {}).get("clips")]
    for path in moving:
        bare.write(f"assets/{path.name}", path.read_bytes())
    for path in moving:
        for clip in bare.component(path.name, ".", "Animator")["clips"].values():
            frame, = play(bare, path.name, clip, [0.3])
            assert all(math.isfinite(number) for matrix in frame["bones"].values() for number in matrix)
    assert len(moving) > 20
