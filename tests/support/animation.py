"""Rigged glTF scenes, and what a game gets when it plays them."""
import json
import math

from support import program
from support.fbx import Fbx, Long, prop, properties
from support.gltf import Gltf
from support.samples import FBX_SECOND, IDENTITY, add_fbx_layer

CHARACTER = program.ROOT / "examples/character"
SHAPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}


def turn(degrees, axis=1):
    rotation = [0, 0, 0, math.cos(math.radians(degrees) / 2)]
    rotation[axis] = math.sin(math.radians(degrees) / 2)
    return rotation


class Rigged(Gltf):
    """Each bone is given as a path, and is a metre above its parent. A mesh has a vertex at each."""

    def __init__(self, *paths, has_mesh=True, namespace="", extras=None, weights=None):
        super().__init__()
        self.bones = {}
        for path in paths:
            *above, name = path.split("/")
            self.bones[name] = self.node(namespace + name, self.bones[above[-1]] if above else None,
                                         translation=[sum(map(ord, path[-1])) % 7, 1, 0],
                                         extras=(extras or {}).get(name, {}))
        skin = self.add("skins", joints=list(self.bones.values()),
                        inverseBindMatrices=self.accessor(IDENTITY * len(paths), "MAT4"))
        if has_mesh:
            order = [list(self.bones).index(name) for name in (sorted(self.bones) * 3)[:3]]
            attributes = {"JOINTS_0": self.accessor([k for index in order for k in (index, 0, 0, 0)], "VEC4", "B"),
                          "WEIGHTS_0": self.accessor(weights or [1, 0, 0, 0] * 3, "VEC4")}
            self.body = self.node("body", mesh=self.mesh("body", self.primitive(attributes=attributes)), skin=skin)

    def clip(self, name, *tracks):
        """A track is a bone, a path, values by second, and maybe an interpolation."""
        samplers, channels = [], []
        for bone, path, keys, *how in tracks:
            values = [number for value in keys.values() for number in value]
            channels.append({"sampler": len(samplers), "target": {"node": self.bones.get(bone, bone), "path": path}})
            samplers.append({"input": self.accessor(keys, "SCALAR"), "output": self.accessor(values, SHAPES[path]),
                             "interpolation": how[0] if how else "LINEAR"})
        self.add("animations", name=name, samplers=samplers, channels=channels)
        return self


def stretching_arm():
    """The lower part is turned and keeps out the upper one's scale, so its local transform has a shear."""
    scene = Fbx()
    upper = scene.model("upper", prop("Lcl Scaling", "Lcl Scaling", 1.0, 1.0, 1.0))
    scene.model("lower", prop("InheritType", "enum", 2), prop("Lcl Rotation", "Lcl Rotation", 0.0, 0.0, 30.0),
                parent=upper, holds=[scene.mesh("m")])
    stack = scene.add("AnimationStack", "stretch", "", properties([prop("LocalStop", "KTime", Long(FBX_SECOND))]))
    add_fbx_layer(scene, stack, upper, "Lcl Scaling", {0: 1, 1: 3})
    return scene


def play(project, prefab, clip, times, platform="host"):
    project.build("--platform", platform)
    return json.loads(program.output_of(program.built("unit/pose_prefab"), f"cooked/v1/{platform}", prefab, clip,
                                        *map(str, times), cwd=project.root))


def place(frame, bone):
    return frame["bones"][bone][3:12:4]


def greatest_gap(ours, theirs):
    """Between two sets of points, in any order and with repeats."""
    return max(min(math.dist(point, other) for other in others)
               for points, others in ((ours, theirs), (theirs, ours)) for point in points)
