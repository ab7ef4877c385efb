"""Small scenes to export again and again."""
from support.gltf import Gltf


def box(size=1.0, bump=0.0):
    half = size / 2
    return (-half, -half, -half, half, half, half, half, -half, bump)


def node(name, at=(0, 0, 0), *children, mesh=None, materials=(), **extras):
    """`mesh` is points, or a name and points. Materials are names, each with a triangle of its own."""
    return {"name": name, "at": at, "children": children, "mesh": mesh, "materials": materials, "extras": extras}


def prop(name, x, *children, **more):
    return node(name, (x, 0, 0), *children, mesh=box(), **more)


def _mesh(scene, made, item):
    name, points = item["mesh"] if isinstance(item["mesh"][0], str) else (None, item["mesh"])
    key = (name, points, tuple(item["materials"]))
    if key not in made:
        for material in item["materials"]:
            if material not in made:
                made[material] = scene.add("materials", name=material)
        primitives = [scene.primitive(points, material=made[each]) for each in item["materials"]]
        made[key] = scene.mesh(name or f"mesh{len(made)}", *primitives or [scene.primitive(points)])
    return made[key]


def glb(*nodes):
    scene, made = Gltf(), {}

    def add(item, parent):
        more = {"mesh": _mesh(scene, made, item)} if item["mesh"] else {}
        index = scene.node(item["name"], parent, translation=list(item["at"]), extras=item["extras"], **more)
        for child in item["children"]:
            add(child, index)

    for item in nodes:
        add(item, None)
    return scene.glb()
