"""Seeds for what the tests reach only with large files, or with those of other projects."""
from support.cad import Building
from support.fbx import Fbx, prop, properties, record
from support.samples import FBX_SECOND, add_fbx_layer
from test_ifc_solids import SOLIDS

CUBIC, WEIGHTED = 8, 0x3000000
FBX_6 = f"""; FBX 6.1.0 project file
FBXHeaderExtension: {{
FBXVersion: 6100
}}
Objects: {{
Model: "Model::box", "Mesh" {{
Properties60: {{
Property: "Lcl Translation", "Lcl Translation", "A+", 1, 2, 3
Property: "PreRotation", "Vector3D", "", 90, 0, 0
Property: "RotationActive", "bool", "", 1
}}
Vertices: 0,0,0, 1,0,0, 0,1,0
PolygonVertexIndex: 0,1,-3
Shape: "smile" {{
Indexes: 1
Vertices: 0,0,3
}}
}}
Material: "Material::paint", "" {{
ShadingModel: "lambert"
}}
}}
Connections: {{
Connect: "OO", "Model::box", "Model::Scene"
Connect: "OO", "Material::paint", "Model::box"
}}
Takes: {{
Take: "slide" {{
LocalTime: 0,{FBX_SECOND}
Model: "Model::box" {{
Channel: "Transform" {{
Channel: "T" {{
Channel: "X" {{
Default: 0
Key: 0,0,U,s,1,2,a,0.2,0.4,{FBX_SECOND // 4},4,U,t,0,0,0,n,{FBX_SECOND // 2},1,C,n,{FBX_SECOND},2,L
}}
}}
}}
Channel: "smile (Shape)" {{
Key: 0,0,L,{FBX_SECOND},100,L
}}
}}
}}
}}
"""


def _fbx_with_attributes():
    scene = Fbx()
    for kind, numbers in {"Camera": {"ApertureMode": 3, "FilmHeight": 0.5, "CameraProjectionType": 1, "OrthoZoom": 2},
                          "Light": {"LightType": 2, "OuterAngle": 50, "Intensity": 9},
                          "LodGroup": {"Thresholds|Level0": 9, "ThresholdsUsedAsPercentage": 0}}.items():
        values = properties([prop(name, "double", float(number)) for name, number in numbers.items()])
        node = scene.model(kind, holds=[scene.add("NodeAttribute", kind, kind, values, record("TypeFlags", kind))])
    for shader in ("specularRoughness", "TEX_color_map", "roughness_inv", "useGlossiness", "baseColorMap"):
        paint = scene.material(shader, prop(f"Maya|{shader}", "double", 0.5))
        scene.model(shader, parent=node, holds=[scene.mesh(shader), paint])
    return scene.ascii()


def _fbx_with_curves():
    scene = Fbx()
    pivots = ("RotationPivot", "ScalingPivot", "PreRotation", "PostRotation", "GeometricScaling")
    node = scene.model("arm", *(prop(name, "Vector3D", 1.0, 2.0, 3.0) for name in pivots),
                       prop("RotationActive", "bool", 1), prop("RotationOrder", "enum", 2), holds=[scene.mesh("m")])
    stack = scene.add("AnimationStack", "swing", "")
    add_fbx_layer(scene, stack, node, "Lcl Rotation", {0: 0, 1: 90}, flags=CUBIC | WEIGHTED, after="M")
    add_fbx_layer(scene, stack, node, "Lcl Scaling", {0: 1, 1: 3, 2: 2}, prop("Weight", "Number", 50.0), flags=CUBIC)
    return scene.ascii()


def fbx_scenes():
    return [FBX_6, _fbx_with_attributes(), _fbx_with_curves()]


def _building(make):
    building = Building()
    return building, building.element("wall", make(building))


def ifc_models():
    building, wall = _building(Building.box)
    building.opening(wall, building.box((0.2, -1, 1), (0.8, 3, 2)))
    return [building.text(), *(_building(make)[0].text() for make, _ in SOLIDS.values())]
