"""Reads the GLB files that `precast export` writes, and has Khronos's validator check them."""
import json
import struct

from support.gltf import COMPONENT_TYPES, WIDTHS
from support.maths import multiply
from support.npm import run_node

CODES = {number: code for code, number in COMPONENT_TYPES.items()}
VALIDATE = """
const validator = require("gltf-validator");
const errors = {};
for (const path of args) {
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
    if (issues.numErrors)
        errors[path] = issues.messages.filter(each => each.severity === 0).slice(0, 3);
}
return errors;
"""


def validator_errors(*paths):
    return run_node(VALIDATE, *paths)


def local_matrix(node):
    (x, y, z, w), scale = node.get("rotation", (0, 0, 0, 1)), node.get("scale", (1, 1, 1))
    turn = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    return [value for row, at in zip(turn, node.get("translation", (0, 0, 0)))
            for value in (*(a * b for a, b in zip(row, scale)), at)] + [0, 0, 0, 1]


class Glb(dict):
    def __init__(self, path):
        self.path = path
        data = path.read_bytes()
        size, = struct.unpack_from("<I", data, 12)
        super().__init__(json.loads(data[20:20 + size]))
        self.bin = data[28 + size:]

    def view(self, index):
        view = self["bufferViews"][index]
        return self.bin[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def accessor(self, index):
        """A tuple for each item."""
        accessor = self["accessors"][index]
        layout = f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}"
        if "bufferView" in accessor:
            return list(struct.iter_unpack(layout, self.view(accessor["bufferView"])))
        items = [(0,) * WIDTHS[accessor["type"]]] * accessor["count"]
        if "sparse" in accessor:
            places, values = (self.view(accessor["sparse"][key]["bufferView"]) for key in ("indices", "values"))
            for (place,), value in zip(struct.iter_unpack("<I", places), struct.iter_unpack(layout, values)):
                items[place] = value
        return items

    def corners(self, primitive, attribute):
        values = self.accessor(primitive["attributes"][attribute])
        return [values[index] for index, in self.accessor(primitive["indices"])]

    def node(self, name):
        return next(node for node in self["nodes"] if node["name"] == name)

    def primitives(self, name):
        return self["meshes"][self.node(name)["mesh"]]["primitives"]

    def image(self, info):
        return self.view(self["images"][self["textures"][info["index"]]["source"]]["bufferView"])

    def worlds(self):
        """By node."""
        worlds = {0: local_matrix(self["nodes"][0])}
        waiting = [0]
        for index in waiting:
            for child in self["nodes"][index].get("children", ()):
                worlds[child] = multiply(worlds[index], local_matrix(self["nodes"][child]))
                waiting.append(child)
        return worlds


def export(project, asset, *options, name="out.glb"):
    project.run("export", asset, "-o", name, *options).succeeds()
    return Glb(project.root / name)
