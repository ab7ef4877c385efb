"""Writes Unity's text files, as its versions from 2018.3 on spell them."""
import hashlib
import struct

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CLASSES = {"GameObject": 1, "Transform": 4, "Camera": 20, "Material": 21, "MeshRenderer": 23, "MeshFilter": 33,
           "Mesh": 43, "Rigidbody": 54, "MeshCollider": 64, "BoxCollider": 65, "TagManager": 78, "AudioSource": 82,
           "Light": 108, "MonoBehaviour": 114, "SphereCollider": 135, "CapsuleCollider": 136, "LODGroup": 205,
           "RectTransform": 224, "PrefabInstance": 1001, "Prefab": 1001, "SceneRoots": 1660057539}
RESOURCES, EXTRAS = "0000000000000000e000000000000000", "0000000000000000f000000000000000"
URP_LIT = "933532a4fcc9baf4fa0491de14d08ed7"


class Flow(dict):
    """A map on one line."""


def guid(name):
    return hashlib.md5(name.encode()).hexdigest()


def ref(number=0, asset=None):
    if asset is None:
        return Flow(fileID=number)
    return Flow(fileID=number, guid=asset if len(asset) == 32 and "." not in asset else guid(asset), type=3)


def vector(*numbers, axes="xyzw"):
    return Flow(zip(axes, numbers))


def colour(*numbers):
    return vector(*numbers, axes="rgba")


def nested(instance, source):
    return (instance ^ source) & (2**63 - 1)


def lines(value, indent):
    """What follows a key's colon."""
    if isinstance(value, Flow):
        return " {" + ", ".join(f"{key}: {item}" for key, item in value.items()) + "}\n"
    if isinstance(value, dict):
        return "\n" + "".join(f"{' ' * (indent + 2)}{key}:{lines(item, indent + 2)}" for key, item in value.items())
    if isinstance(value, list):
        return "\n" + "".join(f"{' ' * indent}- {lines(item, indent).lstrip(' ').lstrip() or chr(10)}"
                              for item in value) if value else " []\n"
    return f" {int(value) if isinstance(value, bool) else value}\n"


def document(kind, number, fields=None, stripped=False, **more):
    return f"--- !u!{CLASSES[kind]} &{number}{' stripped' * stripped}\n{kind}:{lines({**(fields or {}), **more}, 0)}"


def script(name, **fields):
    return "MonoBehaviour", {"m_Enabled": 1, "m_Script": ref(11500000, f"{name}.cs"), "m_Name": "",
                             "m_EditorClassIdentifier": "", **fields}


def drawn(mesh, *materials, enabled=1):
    return [("MeshFilter", {"m_Mesh": mesh}), ("MeshRenderer", {"m_Enabled": enabled, "m_Materials": list(materials)})]


def thing(number, name, *components, parent=0, children=(), at=(0, 0, 0), turn=(0, 0, 0, 1), scale=(1, 1, 1),
          tag="Untagged", layer=0, active=1, rectangle=None, **transform):
    """A GameObject. Its Transform has the next number, and its components those after that."""
    components = [("RectTransform" if rectangle else "Transform", {
        "m_LocalRotation": vector(*turn), "m_LocalPosition": vector(*at), "m_LocalScale": vector(*scale),
        "m_Children": [ref(each) for each in children], "m_Father": ref(parent), **(rectangle or {}), **transform,
    }), *components]
    text = document("GameObject", number, m_Component=[{"component": ref(number + 1 + index)}
                                                       for index in range(len(components))],
                    m_Layer=layer, m_Name=name, m_TagString=tag, m_IsActive=active)
    return text + "".join(document(kind, number + 1 + index, {"m_GameObject": ref(number), **fields})
                          for index, (kind, fields) in enumerate(components))


def instance(number, source, *overrides, parent=0, components=(), objects=(), added=()):
    """An override is an id in the source, a path and a value. `added` has ids and insert indices."""
    return document("PrefabInstance", number, m_Modification={
        "m_TransformParent": ref(parent),
        "m_Modifications": [{"target": ref(target, source), "propertyPath": path,
                             "value": "" if isinstance(value, Flow) else value,
                             "objectReference": value if isinstance(value, Flow) else ref()}
                            for target, path, value in overrides],
        "m_RemovedComponents": [ref(each, source) for each in components],
        "m_RemovedGameObjects": [ref(each, source) for each in objects],
        "m_AddedGameObjects": [{"insertIndex": index, "addedObject": ref(each)} for each, index in added],
    }, m_SourcePrefab=ref(100100000, source))


def stripped(kind, number, instance_number, source_number):
    return document(kind, number, stripped=True, m_CorrespondingSourceObject=ref(source_number, "any.prefab"),
                    m_PrefabInstance=ref(instance_number))


def material(number=2100000, shader=ref(46, EXTRAS), textures=None, floats=None, colours=None, **fields):
    def entries(values):
        return [{name: value} for name, value in (values or {}).items()]

    return document("Material", number, m_Name="m", m_Shader=shader, **fields, m_SavedProperties={
        "m_TexEnvs": entries(textures), "m_Floats": entries(floats), "m_Colors": entries(colours)})


def texture(name, scale=(1, 1), offset=(0, 0)):
    return {"m_Texture": ref(2800000, name), "m_Scale": vector(*scale), "m_Offset": vector(*offset)}


def mesh(number, streams, submeshes, version=10, slots=14, wide=False, **fields):
    """A stream is a list of channels: the slot, Unity's format, a struct code and the values by vertex."""
    channels = [{"stream": 0, "offset": 0, "format": 0, "dimension": 0} for _ in range(slots)]
    data = b""
    for index, stream in enumerate(streams):
        offset = 0
        for slot, unity_format, code, values in stream:
            channels[slot] = {"stream": index, "offset": offset, "format": unity_format, "dimension": len(values[0])}
            offset += struct.calcsize(code) * len(values[0])
        data += bytes(-len(data) % 16) + b"".join(
            struct.pack(f"<{len(values[vertex])}{code}", *values[vertex])
            for vertex in range(len(stream[0][3])) for _, _, code, values in stream)
    indices, parts = b"", []
    for corners in submeshes:
        parts.append({"firstByte": len(indices), "indexCount": len(corners), "topology": 0, "baseVertex": 0})
        indices += struct.pack(f"<{len(corners)}{'I' if wide else 'H'}", *corners)
    return document("Mesh", number, m_Name="pb_Mesh", serializedVersion=version, m_SubMeshes=parts,
                    m_IndexFormat=int(wide), m_IndexBuffer=indices.hex(), **fields, m_VertexData={
                        "m_VertexCount": len(streams[0][0][3]), "m_Channels": channels, "_typelessdata": data.hex()})


class UnityProject:
    def __init__(self, project):
        self.project = project
        (project.root / "assets").rmdir()

    def meta(self, name, **importer):
        text = "".join(f"{key}:{lines(value, 0)}" for key, value in importer.items())
        self.project.write(f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {guid(name)}\n{text}")

    def add(self, name, content, **importer):
        self.project.write(f"Assets/{name}", content)
        self.meta(name, **importer)
        return name

    def save(self, name, *documents):
        return self.add(name, HEAD + "".join(documents))

    def entities(self, name):
        """By their paths of names."""
        return {"/".join(entity["path"]): entity for entity in self.project.dump(name).values()}
