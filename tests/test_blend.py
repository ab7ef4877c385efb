"""Files that real Blender saves and exports."""
import json
import shutil

import pytest

from support import program
from support.heavy import needs_program
from support.project import Project
from support.samples import LFS_POINTER

needs_blender = needs_program("blender")
NO_BLENDER = {"PRECAST_BLENDER": "/nowhere/blender"}
MAKE_FILES = """
import bpy, os

def start():
    bpy.ops.wm.read_factory_settings(use_empty=True)

def save(path, **options):
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(path), **options)
    bpy.ops.file.make_paths_relative()
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_mainfile(**options)

def add(operator, name, **options):
    operator(**options)
    bpy.context.object.name = bpy.context.object.data.name = name
    return bpy.context.object

def link(path, name):
    with bpy.data.libraries.load(os.path.abspath(path), link=True) as (_, wanted):
        wanted.objects = [name]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    return wanted.objects[0]

start()
picture = bpy.data.images.new("paint", 2, 2)
picture.filepath_raw = os.path.abspath("art/deep/my paint#1.png")
picture.save()
paint = bpy.data.materials.new("paint")
paint.use_nodes = True
node = paint.node_tree.nodes.new("ShaderNodeTexImage")
node.image = bpy.data.images.load(picture.filepath_raw)
paint.node_tree.links.new(node.outputs[0], paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
add(bpy.ops.mesh.primitive_cylinder_add, "hub", vertices=8).data.materials.append(paint)
save("art/deep/hub.blend")

start()
wheel = bpy.data.objects.new("wheel", link("art/deep/hub.blend", "hub").data)
bpy.context.scene.collection.objects.link(wheel)
save("art/wheel.blend")

start()
link("art/wheel.blend", "wheel")
bpy.context.scene["author"] = "me"
body = add(bpy.ops.mesh.primitive_cube_add, "body", location=(0, 0, 2))
body["Health.max"] = 20
body.modifiers.new("twice", "ARRAY").count = 2
shelf = bpy.data.collections.new("shelf")
bpy.context.scene.collection.children.link(shelf)
spare = body.copy()
spare.name, spare.hide_viewport = "spare", True
spare.location.x = 9
shelf.objects.link(spare)
bpy.context.view_layer.layer_collection.children["shelf"].exclude = True
add(bpy.ops.object.light_add, "lamp", type="POINT")
add(bpy.ops.object.camera_add, "eye")
rig = add(bpy.ops.object.armature_add, "rig")
face = add(bpy.ops.mesh.primitive_cylinder_add, "face", vertices=6)
face.shape_key_add(name="Basis")
face.shape_key_add(name="smile").data[0].co.x += 1
face.vertex_groups.new(name="Bone").add(range(12), 1, "REPLACE")
face.modifiers.new("rig", "ARMATURE").object = rig
face.parent = rig
script = bpy.data.texts.new("startup.py")
script.write("open('script_ran', 'w')")
script.use_module = True
save("assets/car.blend", compress=True)
body.name = "hull"
face.driver_add("location", 0).driver.expression = "open('driver_ran', 'w').write('')"
bpy.context.view_layer.objects.active = body
bpy.ops.object.mode_set(mode="EDIT")
save("next/car.blend")
bpy.data.images.load(os.path.abspath("art/deep/my paint#1.png")).use_fake_user = True
bpy.context.scene.unit_settings.scale_length = 0.01
bpy.data.lights["lamp"].type = "AREA"
face.modifiers.new("twice", "ARRAY")
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("next/lossy.blend"), relative_remap=False)
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for name in ("art/deep", "assets", "next"):
        (folder / name).mkdir(parents=True)
    program.output_of(shutil.which("blender"), "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr",
                      MAKE_FILES, cwd=folder, env={"PATH": "/usr/bin:/bin", "PWD": str(folder)})
    return folder


@pytest.fixture
def studio(saved, tmp_path):
    return Project(shutil.copytree(saved, tmp_path / "project")).with_standard_types()


@needs_blender
def test_a_blend_file_is_a_scene_with_what_the_defaults_drop(studio):
    studio.script("manifest.emit('count', str(len(scene.find_all('*'))).encode())", match="*.blend")
    entities = studio.dump("car.blend")
    body = entities["body"]["components"]
    assert body["Health"]["max"] == 20 and body["Transform"]["position"] == [0, 2, 0]
    assert "author" in json.dumps(entities["."]["components"]["Properties"])
    assert "Light" in entities["lamp"]["components"] and "Camera" in entities["eye"]["components"]
    meshes = {name: studio.run("dump", f"car.blend#mesh/{name}").succeeds() for name in ("body", "hub", "face")}
    assert all("tangent" in json.dumps(mesh) for mesh in meshes.values())
    assert int(studio.run("dump", "car.blend#file/count")["text"]) >= 5
    assert (studio.root / "assets/car.blend.ids").exists() and not list(studio.root.rglob("*_ran"))


@needs_blender
def test_shape_keys_arrive_beside_modifiers_from_the_chosen_blender(studio):
    wrapper = studio.write("my blender", f'#!/bin/bash\n{shutil.which("blender")} "$@" && cp "${{@: -2:1}}" kept.glb')
    wrapper.chmod(0o755)
    assert not studio.run("check", env={"PRECAST_BLENDER": "./my blender"}).diagnostics
    meshes = program.probe(studio.root / "kept.glb")["meshes"]
    assert [shape["name"] for mesh in meshes for shape in mesh["shapes"]] == ["smile"]


@needs_blender
def test_another_checkout_gets_the_same_bytes_and_no_path(studio, tmp_path):
    other = Project(shutil.copytree(studio.root, tmp_path / "another checkout"))
    for project in (studio, other):
        project.build()
    assert studio.cooked() == other.cooked()
    assert not any(bytes(tmp_path) in path.read_bytes() for path in tmp_path.glob("*/.precast/**/*") if path.is_file())


@needs_blender
def test_a_script_runs_on_a_file_from_anywhere_and_losses_are_named(studio, saved):
    studio.script("manifest.prefab().add(scene.find('hull'))")
    studio.settings(image_folders=[str(saved / "art")])
    result = studio.run("script", "scripts/s.py", "next/lossy.blend").succeeds()
    assert "hull" in json.dumps(result["manifest"])
    for words in ('"my paint#1.png" is absolute', "unit scale of 0.01", '"lamp" gives no light', 'keys of "face"'):
        assert any(words in each["message"] for each in result.warnings), words


@needs_blender
def test_inspect_writes_nothing_and_runs_nothing_from_the_file(studio):
    studio.write("next/precast.json", {"image_folders": ["../art"]})
    (studio.root / "next/car.blend").rename(studio.root / "next/--car.blend")
    before = sorted(studio.root.rglob("*"))
    result = program.run("inspect", "./--car.blend", cwd=studio.root / "next").succeeds()
    assert [node["mesh"]["triangles"] for node in result["nodes"] if node["path"][0] in ("hull", "spare")] == [24, 24]
    assert "Python in the file is not run" in result.warnings[0]["message"]
    assert sorted(studio.root.rglob("*")) == before


@needs_blender
def test_libraries_and_textures_are_inputs_even_while_missing(studio, tmp_path):
    def missing():
        return [each["message"].split('"')[1] for each in studio.build().warnings if each["code"] == "file-missing"]

    assert missing() == []
    cooked = studio.cooked()
    studio.root = studio.root.rename(tmp_path / "elsewhere")
    assert studio.build()["built"] == 0
    for path in ("art/deep/my paint#1.png", "art/deep/hub.blend"):
        content = (studio.root / path).read_bytes()
        (studio.root / path).unlink()
        assert missing() == [path]
        studio.write(path, content)
    assert missing() == [] and studio.cooked() == cooked
    studio.write("art/wheel.blend", LFS_POINTER)
    assert studio.run("build").error("lfs-pointer")["file"] == "art/wheel.blend"


@needs_blender
def test_impact_and_overrides_follow_a_rename(studio):
    level = studio.prefab("level", entities={
        "car": {"prefab": "car.blend", "overrides": {"body": {"components": {"Health.max": 5}}}}})
    studio.build()
    assert "hull" in json.dumps(studio.run("impact", "car.blend", "next/car.blend").succeeds()["affected"])
    studio.run("impact", "car.blend", program.CARS / "v1/car_basic.fbx").error("override-orphaned")
    shutil.copy(studio.root / "next/car.blend", studio.root / "assets")
    entity = studio.dump(level)["car/body"]
    assert (entity["path"], entity["components"]["Health"]["max"]) == (["car", "hull"], 5)


@needs_blender
def test_a_damaged_file_fails_with_what_blender_said(studio):
    studio.write("assets/car.blend", b"BLENDER-v304" + bytes(9))
    studio.run("build").error("tool-failed", "car.blend")


@needs_blender
def test_doctor_finds_blender():
    part, = [each for each in program.run("doctor")["parts"] if each["name"] == "blender"]
    assert part["usable"] and "Blender " in part["detail"]


def test_without_blender_only_its_files_fail(bare):
    bare.write("assets/a.blend", "BLENDER-v304")
    car = bare.car()
    result = bare.run("build", env=NO_BLENDER)
    assert result.error("part-unavailable", "Blender", "PRECAST_BLENDER")["file"] == "assets/a.blend"
    assert len(result.errors) == 1 and bare.cooked_file(car).exists()
    parts = program.run("doctor", env=NO_BLENDER).succeeds()["parts"]
    assert [part["usable"] for part in parts if part["name"] == "blender"] == [False]
    bare.settings(rules=[{"match": "*.blend", "convert": False}])
    bare.run("build", env=NO_BLENDER).succeeds()


@pytest.mark.parametrize("content, code", [(LFS_POINTER, "lfs-pointer"), ("", "wrong-format"), ("<p>", "wrong-format")])
def test_what_is_no_blend_file_is_named_without_blender(bare, content, code):
    bare.write("assets/a.BLEND", content)
    for command in (["build"], ["inspect", "assets/a.BLEND"]):
        bare.run(*command, env=NO_BLENDER).error(code)
