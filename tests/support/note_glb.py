"""Runs in Blender. Notes where it puts the vertices of each GLB named after --, in FILE.json, as make_robot.py does."""
import json
import sys

import bpy
import numpy

# Debian's Blender is older than its NumPy.
numpy.bool = bool
for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    scene, noted = bpy.context.scene, {}
    for frame in range(0, 24, 6):
        scene.frame_set(frame)
        meshes = [each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in scene.objects
                  if each.type == "MESH"]
        noted[frame / scene.render.fps] = [(x, z, -y) for each in meshes
                                           for x, y, z in (each.matrix_world @ vertex.co
                                                           for vertex in each.data.vertices)]
    with open(f"{path}.json", "w") as file:
        json.dump(noted, file)
