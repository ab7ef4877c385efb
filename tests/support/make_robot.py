"""Runs in Blender. Builds the robot of examples/character, and notes where Blender itself puts its vertices.

Usage: blender -b --factory-startup --python make_robot.py -- [FBX...], in an empty folder. Those files are noted too.
"""
import json
import math
import os
import sys

import bmesh
import bpy

FPS = 24
# Name: parent, head, tail and thickness. It faces -Y.
BONES = {"hips": (None, (0, 0, 0.9), (0, 0, 1.1), 0.15), "chest": ("hips", (0, 0, 1.1), (0, 0, 1.5), 0.19),
         "head": ("chest", (0, 0, 1.5), (0, 0, 1.8), 0.13)}
for side, x in (("l", 1), ("r", -1)):
    BONES.update({f"arm_{side}": ("chest", (0.26 * x, 0, 1.45), (0.3 * x, 0, 1.15), 0.055),
                  f"hand_{side}": (f"arm_{side}", (0.3 * x, 0, 1.15), (0.3 * x, 0, 0.85), 0.05),
                  f"thigh_{side}": ("hips", (0.1 * x, 0, 0.9), (0.1 * x, 0, 0.45), 0.075),
                  f"shin_{side}": (f"thigh_{side}", (0.1 * x, 0, 0.45), (0.1 * x, 0, 0), 0.065)})


def link(name, data):
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def make_rig(namespace=""):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, FPS
    rig = bpy.context.view_layer.objects.active = link(namespace + "rig", bpy.data.armatures.new("rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head, tail, _) in BONES.items():
        bone = rig.data.edit_bones.new(namespace + name)
        bone.head, bone.tail = head, tail
        bone.parent = parent and rig.data.edit_bones[namespace + parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in rig.pose.bones:
        bone.rotation_mode = "XYZ"
    return rig


def material(name, color):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    made.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = made.diffuse_color = (*color, 1)
    return made


def make_body(rig):
    points, faces, weights = [], [], []
    for name, (parent, head, tail, size) in BONES.items():
        first = len(points)
        for along in (0, 0.3, 1):
            x, y, z = (a + (b - a) * along for a, b in zip(head, tail))
            points += [(x + dx * size, y + dy * size * 0.8, z) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            weights += [{name: 0.55, parent: 0.45} if parent and along == 0 else {name: 1}] * 4
        faces += [[first + ring + k for k in (i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4)] for ring in (0, 4)
                  for i in range(4)] + [[first + k for k in ring] for ring in ((3, 2, 1, 0), (8, 9, 10, 11))]
    mesh = bpy.data.meshes.new("body")
    mesh.from_pydata(points, [], faces)
    edited = bmesh.new()
    edited.from_mesh(mesh)
    bmesh.ops.recalc_face_normals(edited, faces=edited.faces)
    edited.to_mesh(mesh)
    mesh.materials.append(material("steel", (0.25, 0.45, 0.7)))
    body = link("body", mesh)
    body.parent = body.modifiers.new("rig", "ARMATURE").object = rig
    for name in BONES:
        group = body.vertex_groups.new(name=name)
        for index, weight in enumerate(weights):
            if name in weight:
                group.add([index], weight[name], "REPLACE")
    body.shape_key_add(name="rest")
    for point in body.shape_key_add(name="breath").data[16:24]:
        point.co.y *= 1.3
    return body


def make_visor(rig):
    bpy.ops.mesh.primitive_cube_add(location=(0, -0.1, 1.68), scale=(0.1, 0.02, 0.03))
    visor = bpy.context.object
    visor.name = visor.data.name = "visor"
    visor.data.materials.append(material("glow", (1, 0.5, 0.05)))
    place = visor.matrix_world.copy()
    visor.parent, visor.parent_type, visor.parent_bone = rig, "BONE", "head"
    visor.matrix_world = place


def animate(rig, name, pose):
    rig.animation_data_create().action = bpy.data.actions.new(name)
    bones = {bone.name.split(":")[-1]: bone for bone in rig.pose.bones}
    for frame in range(0, FPS + 1, 3):
        for bone in bones.values():
            bone.location = bone.rotation_euler = (0, 0, 0)
        pose(bones, frame / FPS)
        for bone in bones.values():
            bone.keyframe_insert("rotation_euler", frame=frame)
        bones["hips"].keyframe_insert("location", frame=frame)


def walk(bones, time):
    swing = math.sin(2 * math.pi * time)
    bones["hips"].location = (0, -0.03 * swing * swing, 1.2 * time)
    bones["chest"].rotation_euler.y = 0.15 * swing
    for side, sign in (("l", 1), ("r", -1)):
        bones[f"thigh_{side}"].rotation_euler.x = 0.5 * swing * sign
        bones[f"shin_{side}"].rotation_euler.x = 0.4 * (1 - math.cos(2 * math.pi * time) * sign)
        bones[f"arm_{side}"].rotation_euler.x = -0.6 * swing * sign
        bones[f"hand_{side}"].rotation_euler.x = -0.4


def wave(bones, time):
    bones["arm_r"].rotation_euler.z = 1.9
    bones["hand_r"].rotation_euler.z = 0.8 + 0.5 * math.sin(4 * math.pi * time)
    bones["head"].rotation_euler.z = 0.1 * math.sin(2 * math.pi * time)


def note(name, frames):
    """Each mesh's vertices in Precast's axes, by the second."""
    scene, noted = bpy.context.scene, {}
    for frame in frames:
        scene.frame_set(frame)
        meshes = [each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in scene.objects
                  if each.type == "MESH"]
        noted[frame * scene.render.fps_base / scene.render.fps] = {
            each.name: [(x, z, -y) for x, y, z in (each.matrix_world @ vertex.co for vertex in each.data.vertices)]
            for each in meshes}
    with open(f"{name}.json", "w") as file:
        json.dump(noted, file)


def export_fbx(name):
    bpy.ops.export_scene.fbx(filepath=os.path.abspath(name), add_leaf_bones=False, bake_anim_use_all_actions=False,
                             bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0, use_mesh_modifiers=False)


def make_robot(name, is_skewed=False):
    rig = make_rig()
    body = make_body(rig)
    make_visor(rig)
    if is_skewed:
        rig.location, rig.rotation_euler, rig.scale = (1, 2, 0.5), (0.2, 0, 0.7), (1.5, 1.5, 1.5)
        body.location = (0.05, 0, 0.1)
    animate(rig, "wave", wave)
    note(f"{name}_wave", range(0, FPS + 1, 5))
    bpy.data.actions.remove(rig.animation_data.action)
    animate(rig, "walk", walk)
    breath = body.data.shape_keys.key_blocks["breath"]
    for frame, breath.value in ((0, 0), (FPS // 2, 1), (FPS, 0)):
        breath.keyframe_insert("value", frame=frame)
    note(name, range(0, FPS + 1, 5))
    bpy.context.scene.frame_set(0)
    bpy.context.scene.name = "walk"
    export_fbx(f"{name}.fbx")
    bpy.ops.export_scene.gltf(filepath=os.path.abspath(f"{name}.glb"), export_nla_strips=False,
                              export_nla_strips_merged_animation_name="walk")
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(f"{name}.blend"))


make_robot("robot")
make_robot("skewed", is_skewed=True)
animate(make_rig("mocap:"), "wave", wave)
bpy.context.scene.name = "wave"
export_fbx("wave.fbx")
for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    for action in bpy.data.actions:
        owner, *take = (step for step in action.name.split("|") if "Layer" not in step)
        bpy.data.objects[owner].animation_data.action = action
        first, last = (round(each) for each in action.frame_range)
        note(f"{os.path.basename(path)}.{take[-1]}", range(first, last + 1, max((last - first) // 4, 1)))
