"""Writes FBX files, binary and ASCII, for what no real file at hand has."""
import array
import struct
import zlib


class Long(int):
    pass


class Letter(str):
    pass


def record(name, *values, children=()):
    return (name, values, list(children))


def doubles(values):
    return array.array("d", values)


def ints(values):
    return array.array("i", values)


def prop(name, kind, *values, flags=""):
    return record("P", name, kind, "", flags, *values)


def user(name, kind, *values):
    return prop(name, kind, *values, flags="U")


def properties(items):
    return record("Properties70", children=items)


def _binary_value(value):
    if isinstance(value, array.array):
        raw = value.tobytes()
        packed = zlib.compress(raw, 1) if len(raw) > 128 else raw
        return value.typecode.encode() + struct.pack("<III", len(value), packed is not raw, len(packed)) + packed
    if isinstance(value, Letter):
        return b"C" + value.encode()
    if isinstance(value, Long):
        return b"L" + struct.pack("<q", value)
    if isinstance(value, int):
        return b"I" + struct.pack("<i", value)
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    if isinstance(value, bytes):
        return b"R" + struct.pack("<I", len(value)) + value
    text = ("\0\1".join(reversed(value)) if isinstance(value, tuple) else value).encode()
    return b"S" + struct.pack("<I", len(text)) + text


def _add_binary(out, records, header):
    for name, values, children in records:
        start = len(out)
        encoded = b"".join(_binary_value(value) for value in values)
        out += bytes(header.size) + name.encode() + encoded
        if children:
            _add_binary(out, children, header)
        header.pack_into(out, start, len(out), len(values), len(encoded), len(name))
    out += bytes(header.size)


def _ascii_value(value):
    if isinstance(value, array.array):
        return f"*{len(value)} {{\na: {','.join(map(repr, value))}\n}}"
    if isinstance(value, (int, float, Letter)):
        return str(value)
    text = "::".join(value) if isinstance(value, tuple) else value
    return '"' + text.replace('"', "&quot;").replace("\r", "&cr;").replace("\n", "&lf;") + '"'


def _ascii(records):
    return "".join(f"{name}: {', '.join(map(_ascii_value, values))}"
                   + (f" {{\n{_ascii(children)}}}\n" if children else "\n") for name, values, children in records)


class Fbx:
    def __init__(self, version=7400, centimetres=100.0, creator="tests"):
        self.creator = creator
        self.version = version
        self.settings = [prop("UnitScaleFactor", "double", centimetres)]
        self.scene_properties = []
        self.objects = []
        self.connections = []

    def add(self, kind, name, subtype, *children):
        number = Long(1000 + len(self.objects))
        self.objects.append(record(kind, number, (kind, name), subtype, children=[record("Version", 100), *children]))
        return number

    def connect(self, child, parent, through=None):
        ends = (child, Long(parent), through) if through else (child, Long(parent))
        self.connections.append(record("C", "OP" if through else "OO", *ends))

    def model(self, name, *props, parent=0, holds=(), at=None):
        place = [prop("Lcl Translation", "Lcl Translation", *map(float, at), flags="A")] if at else []
        number = self.add("Model", name, "Mesh" if holds else "Null", properties([*place, *props]))
        self.connect(number, parent)
        for held in holds:
            self.connect(held, number)
        return number

    def mesh(self, name, *children, points=(0, 0, 0, 1, 0, 0, 0, 1, 0), corners=(0, 1, -3)):
        return self.add("Geometry", name, "Mesh", record("Vertices", doubles(points)),
                        record("PolygonVertexIndex", ints(corners)), *children)

    def material(self, name, *props):
        return self.add("Material", name, "", record("ShadingModel", "phong"), properties(props))

    def _records(self):
        document = record("Document", Long(1), "Scene", "Scene", children=[properties(self.scene_properties)])
        header = [record("FBXVersion", self.version), record("Creator", self.creator)]
        return [record("FBXHeaderExtension", children=header),
                record("GlobalSettings", children=[record("Version", 1000), properties(self.settings)]),
                record("Documents", children=[document]),
                record("Objects", children=self.objects or [record("Version", 0)]),
                record("Connections", children=self.connections or [record("Version", 0)])]

    def binary(self):
        out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", self.version))
        _add_binary(out, self._records(), struct.Struct("<QQQB" if self.version >= 7500 else "<IIIB"))
        return bytes(out + bytes(176))

    def ascii(self):
        return f"; FBX 7.{self.version // 100 % 10}.0 project file\n{_ascii(self._records())}".encode()


def layer(kind, values_name, values, mapping="ByPolygonVertex", indices=None, index=0, name="", indexed=False):
    children = [record("Name", name), record("MappingInformationType", mapping),
                record("ReferenceInformationType", "IndexToDirect" if indices or indexed else "Direct"),
                record(values_name, values)]
    return record(f"LayerElement{kind}", index,
                  children=children + ([] if indices is None else [record(f"{values_name}Index", indices)]))


def layer_list(*kinds):
    return record("Layer", 0, children=[
        record("LayerElement", children=[record("Type", f"LayerElement{kind}"), record("TypedIndex", 0)])
        for kind in kinds])
