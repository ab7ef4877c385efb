"""Small scenes that use most of what each format has."""
import array

from support.fbx import Fbx, Letter, Long, doubles, ints, layer, prop, properties, record, user
from support.gltf import Gltf
from support.images import png

IDENTITY = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
FBX_SECOND = 46186158000
STEPPED, LINEAR = 2, 4
L_SHAPE = (0, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0)
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 12\n"


def _add_fbx_skin(scene, mesh, bone):
    skin = scene.add("Deformer", "skin", "Skin")
    bind = doubles(IDENTITY[:12] + (0, -1, 0, 1))
    cluster = scene.add("Deformer", "cluster", "Cluster", record("Indexes", ints([0, 2])),
                        record("Weights", doubles([1, 1])), record("Transform", bind),
                        record("TransformLink", doubles(IDENTITY[:12] + (0, 1, 0, 1))))
    for child, parent in ((skin, mesh), (cluster, skin), (bone, cluster)):
        scene.connect(child, parent)


def add_fbx_shape(scene, mesh, full_weight=100):
    blend = scene.add("Deformer", "blend", "BlendShape")
    channel = scene.add("Deformer", "smile", "BlendShapeChannel", record("DeformPercent", 50.0),
                        record("FullWeights", doubles([full_weight])))
    shape = scene.add("Geometry", "smile", "Shape", record("Indexes", ints([1])),
                      record("Vertices", doubles([0, 0, 3])))
    for child, parent in ((blend, mesh), (channel, blend), (shape, channel)):
        scene.connect(child, parent)


def add_fbx_layer(scene, stack, target, driven, keys, *settings, flags=LINEAR, after=None):
    """Drives the X of a property with keys, which are values by second."""
    animation_layer = scene.add("AnimationLayer", "layer", "", properties(settings))
    curves = scene.add("AnimationCurveNode", "T", "")
    beyond = [record("Post-Extrapolation", children=[record("Type", Letter(after)), record("Repetition", -1)])]
    curve = scene.add("AnimationCurve", "", "", record("KeyTime", array.array("l", [t * FBX_SECOND for t in keys])),
                      record("KeyValueFloat", array.array("f", keys.values())), record("KeyAttrFlags", ints([flags])),
                      record("KeyAttrDataFloat", array.array("f", [0] * 4)),
                      record("KeyAttrRefCount", ints([len(keys)])), *(beyond if after else []))
    for ends in ((animation_layer, stack), (curves, animation_layer), (curves, target, driven), (curve, curves, "d|X")):
        scene.connect(*ends)


def rich_fbx(version=7400):
    scene = Fbx(version)
    mesh = scene.mesh("floor", layer("Normal", "Normals", doubles([0, 0, 1]), "AllSame"),
                      layer("UV", "UV", doubles([0, 0, 1, 0.25]), indices=ints([0, 1, 0, 0, 0, 0]), name="first"),
                      layer("UV", "UV", doubles([0.5, 0.5] * 6), "ByVertice", index=1, name="second"),
                      layer("Color", "Colors", doubles([1, 0, 0, 1]), "ByPolygon"),
                      points=L_SHAPE, corners=(0, 1, 2, 3, 4, -6))
    paint = scene.material("paint", prop("DiffuseColor", "Color", 1.0, 0.5, 0.0))
    scene.connect(scene.add("Texture", "wood", "", record("RelativeFilename", "maps\\wood.png")), paint, "DiffuseColor")
    bone = scene.model("bone", user("serial", "ULongLong", Long(2**53 + 1)), at=(0, 1, 0))
    scene.model("floor", prop("Lcl Rotation", "Lcl Rotation", 0.0, 0.0, 0.0), holds=[mesh, paint])
    _add_fbx_skin(scene, mesh, bone)
    add_fbx_shape(scene, mesh)
    add_fbx_layer(scene, scene.add("AnimationStack", "slide", ""), bone, "Lcl Translation", {0: 0, 2: 4})
    return scene


def _gltf_material(scene):
    scene.add("images", bufferView=scene.view(png(1, 1, (255,))), mimeType="image/png")
    transform = {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 3], "rotation": 1, "texCoord": 1}}
    texture = {"index": scene.add("textures", source=0), "extensions": transform}
    return scene.add("materials", name="paint",
                     pbrMetallicRoughness={"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": texture})


def rich_gltf():
    scene = Gltf(extensions={"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "spot": {}}]}})
    attributes = {"NORMAL": scene.accessor([0, 0, 1] * 3),
                  "TEXCOORD_0": scene.accessor([0, 0, 65535, 0, 0, 0], "VEC2", "H", normalized=True),
                  "TEXCOORD_1": scene.accessor([0.5] * 6, "VEC2"), "COLOR_0": scene.accessor([1, 0, 0] * 3),
                  "JOINTS_0": scene.accessor([0] * 12, "VEC4", "B"),
                  "WEIGHTS_0": scene.accessor([1, 0, 0, 0] * 3, "VEC4")}
    primitive = scene.primitive(attributes=attributes, material=_gltf_material(scene),
                                indices=scene.accessor([0, 1, 2], "SCALAR", "H"),
                                targets=[{"POSITION": scene.accessor([0, 0, 0, 0, 0, 3, 0, 0, 0])}])
    bone = scene.node("bone", translation=[0, 1, 0], extras={"serial": 2**53 + 1})
    skin = scene.add("skins", joints=[bone], inverseBindMatrices=scene.accessor(IDENTITY[:12] + (0, -1, 0, 1), "MAT4"))
    mesh = scene.mesh("floor", primitive, weights=[0.5], extras={"targetNames": ["smile"]})
    scene.node("floor", mesh=mesh, skin=skin)
    scene.node("lamp", bone, extensions={"KHR_lights_punctual": {"light": 0}})
    scene.node("eye", camera=scene.add("cameras", type="perspective", perspective={"yfov": 0.5, "znear": 0.25}))
    scene.add("animations", name="slide", channels=[{"sampler": 0, "target": {"node": bone, "path": "translation"}}],
              samplers=[{"input": scene.accessor([0, 2], "SCALAR"), "output": scene.accessor([0, 1, 0, 4, 1, 0])}])
    return scene
