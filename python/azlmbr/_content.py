"""What a node of the graph holds. A script names a type, and then calls its methods by name."""
from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import precast

from ._unsupported import Strict, report
from .math import Color, Matrix3x4, Vector2, Vector3

# By O3DE's numbers: diffuse, specular, bump, normal, metallic, roughness, occlusion, emissive and base colour.
_MAPS = ("base_color", "", "", "normal", "metallic_roughness", "metallic_roughness", "occlusion", "emissive",
         "base_color")


def _row(rows: Any, index: int) -> list[Any]:
    return [rows[index, column] for column in range(rows.shape[1])]


def _swapped(rows: memoryview, index: int) -> Vector3:
    x, y, z = _row(rows, index)
    return Vector3(0 - x, z, y)


def _property(value: Any) -> Any:
    if isinstance(value, precast.Choice):
        return int(value)
    return value if isinstance(value, (str, bool, int, float)) else json.dumps(value)


class Face(Strict):
    def __init__(self, vertices: list[int]) -> None:
        self.vertexIndex = vertices

    def GetVertexIndex(self, corner: int) -> int:
        return self.vertexIndex[corner]


class _Content:
    def __init__(self, scene: precast.Scene, node: int, item: int, matrices: Sequence[float]) -> None:
        self._scene = scene
        self._node: precast.Node = scene._nodes[node] if node >= 0 else None
        self._item = item
        self._matrices = matrices

    @cached_property
    def _mesh(self) -> precast.Mesh:
        assert self._node.mesh
        return self._node.mesh


class TransformData(_Content):
    @property
    def transform(self) -> Matrix3x4:
        return Matrix3x4(self._matrices[:12])

    def GetMatrix(self) -> Matrix3x4:
        return self.transform


class BoneData(_Content):
    def GetWorldTransform(self) -> Matrix3x4:
        return Matrix3x4(self._matrices[12:])


class RootBoneData(BoneData):
    pass


class CustomPropertyData(_Content):
    def GetPropertyMap(self) -> dict[str, Any]:
        return {name: _property(value) for name, value in self._node.properties.items()}


class MeshData(_Content):
    def GetVertexCount(self) -> int:
        return len(self._mesh.positions)

    def GetFaceCount(self) -> int:
        return len(self._mesh.triangles)

    def HasNormalData(self) -> bool:
        return self._mesh.normals is not None

    def GetPosition(self, index: int) -> Vector3:
        return _swapped(self._mesh.positions, index)

    def GetNormal(self, index: int) -> Vector3:
        normals = self._mesh.normals
        return Vector3() if normals is None else _swapped(normals, index)

    def GetFaceInfo(self, index: int) -> Face:
        return Face(_row(self._mesh.triangles, index))

    @cached_property
    def _material_ids(self) -> list[tuple[range, int]]:
        """An id counts the node's MaterialData children."""
        by_slot = self._node.materials
        materials = list(dict.fromkeys(by_slot.values()))
        return [(rows, materials.index(by_slot[slot])) for slot, rows in self._mesh.slot_triangles.items()
                if slot in by_slot]

    def GetFaceMaterialId(self, index: int) -> int:
        return next((number for rows, number in self._material_ids if index in rows), 0)


class MeshVertexUVData(_Content):
    def GetCount(self) -> int:
        return len(self._mesh.uvs[self._item])

    def GetUV(self, index: int) -> Vector2:
        return Vector2(*_row(self._mesh.uvs[self._item], index))


class MeshVertexColorData(_Content):
    def GetCount(self) -> int:
        return len(self._mesh.colors[self._item])

    def GetColor(self, index: int) -> Color:
        return Color(*_row(self._mesh.colors[self._item], index))


class MaterialData(_Content):
    def _value(self, name: str) -> Any:
        return self._scene.materials[self._item].values.get(name)

    def GetMaterialName(self) -> str:
        return self._scene.materials[self._item].name

    def GetTexture(self, kind: int) -> str:
        return str(self._value(_MAPS[kind] + "_map") or "")

    def GetBaseColor(self) -> Vector3:
        return Vector3(*self._value("base_color")[:3])

    GetDiffuseColor = GetBaseColor

    def GetEmissiveColor(self) -> Vector3:
        return Vector3(*self._value("emissive"))

    def GetOpacity(self) -> float:
        return float(self._value("base_color")[3])

    def GetMetallicFactor(self) -> float:
        return float(self._value("metallic"))

    def GetRoughnessFactor(self) -> float:
        return float(self._value("roughness"))


_TYPES = {each.__name__: each for each in (TransformData, BoneData, RootBoneData, CustomPropertyData, MeshData,
                                           MeshVertexUVData, MeshVertexColorData, MaterialData)}


class GraphObjectProxy(Strict):
    def __init__(self, type_name: str, scene: precast.Scene, node: int, item: int, matrices: Sequence[float]) -> None:
        self._content = _TYPES[type_name](scene, node, item, matrices) if type_name else None
        self._is_cast = False

    def CastWithTypeName(self, type_name: str) -> bool:
        fits = type_name in _TYPES and isinstance(self._content, _TYPES[type_name])
        self._is_cast |= fits
        return fits

    def _has(self, name: str, is_method: bool) -> bool:
        member = getattr(type(self._content), name, None)
        if self._is_cast and not name.startswith("_") and member and callable(member) == is_method:
            return True
        report(f"{type(self._content).__name__}.{name}" if self._is_cast else f"{name} without CastWithTypeName")
        return False

    def Invoke(self, method: str, arguments: Sequence[Any] | None = None) -> Any:
        return self._has(method, True) and getattr(self._content, method)(*arguments or ())

    def Fetch(self, name: str) -> Any:
        return self._has(name, False) and getattr(self._content, name)
