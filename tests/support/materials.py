"""Small scenes with materials and images."""
import json

from support.fbx import Fbx, Long, prop, properties, record
from support.gltf import Gltf
from support.images import cooked_levels, png

RAW = {"match": "**", "texture": {"format": "rgba8"}}
PLACEHOLDER = ".placeholder/texture"


def flat(*pixel):
    return png(4, 4, pixel)


def image(path, content=b"", *props, absolute=""):
    return {"path": path, "content": content, "props": props, "absolute": absolute}


def add_map(scene, material, through, given):
    given = image(given) if isinstance(given, str) else given
    names = [record("RelativeFilename", given["path"]), record("FileName", given["absolute"])]
    texture = scene.add("Texture", "map", "", properties(given["props"]), *names)
    if given["content"]:
        scene.connect(scene.add("Video", "map", "Clip", *names, record("Content", given["content"])), texture)
    scene.connect(texture, material, through)


def number(name, *values):
    return prop(name, "Number", *(Long(each) if isinstance(each, int) else each for each in values))


def fbx(maps=(), values=(), creator="tests", layers=()):
    """One triangle with the material "paint". `maps` are by input, and are paths or image()s."""
    scene = Fbx(creator=creator)
    material = scene.material("paint", *(number(name, *(value if isinstance(value, tuple) else [value]))
                                         for name, value in dict(values).items()))
    for through, given in dict(maps).items():
        add_map(scene, material, through, given)
    scene.model("n", holds=[scene.mesh("m", *layers), material])
    return scene.binary()


class Painted(Gltf):
    """Each material gets a node of its name."""

    def map(self, content, name=None, **info):
        """`content` is bytes or a URI."""
        where = {"uri": content} if isinstance(content, str) else {"bufferView": self.view(content)}
        source = self.add("images", **where, **({"name": name} if name else {}))
        return {"index": self.add("textures", source=source), **info}

    def paint(self, name, color=None, node_extras=None, **members):
        if color:
            members.setdefault("pbrMetallicRoughness", {})["baseColorTexture"] = color
        uvs = {"TEXCOORD_0": self.accessor([0, 0, 1, 0, 0, 1], "VEC2")}
        primitive = self.primitive(attributes=uvs, material=self.add("materials", name=name, **members))
        self.node(name, mesh=self.mesh(name, primitive), extras=node_extras or {})
        return self


def value_of(project, asset):
    return project.run("dump", asset).succeeds()["value"]


def first_pixel(project, texture):
    return cooked_levels(project, texture)[0].pixels()[0]


def jobs_run(project, kinds=("meshes", "outlines", "shape", "materials", "texture", "data", "prefab")):
    """Builds, and gives the jobs that cooked something, such as "texture a.png"."""
    project.build("--timeline", "timeline.json")
    events = json.loads((project.root / "timeline.json").read_text())["traceEvents"]
    return sorted(each["name"] for each in events if each["cat"] == "built" and each["name"].split()[0] in kinds)
