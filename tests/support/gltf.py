"""Writes glTF and GLB files."""
import array
import base64
import json
import struct

COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 1, 0)


class Gltf:
    def __init__(self, **members):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}], **members}
        self.bin = bytearray()

    def add(self, group, **item):
        self.json.setdefault(group, []).append(item)
        return len(self.json[group]) - 1

    def view(self, data, **more):
        self.bin += bytes(-len(self.bin) % 4)
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.bin), byteLength=len(data), **more)
        self.bin += data
        return index

    def accessor(self, values, shape="VEC3", code="f", **more):
        packed = array.array(code, values)
        return self.add("accessors", bufferView=self.view(packed.tobytes()), componentType=COMPONENT_TYPES[code],
                        type=shape, count=len(packed) // WIDTHS[shape], **more)

    def primitive(self, points=TRIANGLE, attributes=None, **more):
        return {"attributes": {"POSITION": self.accessor(points), **(attributes or {})}, **more}

    def mesh(self, name="mesh", *primitives, **more):
        return self.add("meshes", name=name, primitives=list(primitives) or [self.primitive()], **more)

    def node(self, name, parent=None, **more):
        index = self.add("nodes", name=name, **more)
        holder = self.json["scenes"][0] if parent is None else self.json["nodes"][parent]
        holder.setdefault("nodes" if parent is None else "children", []).append(index)
        return index

    def _text(self, **buffer):
        buffers = {"buffers": [{"byteLength": len(self.bin), **buffer}]} if self.bin else {}
        return json.dumps({**buffers, **self.json}, separators=(",", ":")).encode()

    def gltf(self, uri=None):
        return self._text(uri=uri or "data:application/octet-stream;base64," + base64.b64encode(self.bin).decode())

    def glb(self):
        text = self._text()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.bin) + bytes(-len(self.bin) % 4))]
        body = b"".join(struct.pack("<I", len(data)) + tag + data for tag, data in chunks if data)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
