"""A scene's graph in snake case, and a manifest as the dict that an .assetinfo file holds."""
from __future__ import annotations

import json as _json
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from azlmbr._unsupported import Strict, refusing
from azlmbr.math import Uuid_CreateRandom

from .common_rules import _Data, _plain

Json = dict[str, Any]


class ColorChannel(IntEnum):
    RED, GREEN, BLUE, ALPHA = range(4)


class PrimitiveShape(IntEnum):
    BEST_FIT, SPHERE, BOX, CAPSULE = range(4)


class DecompositionMode(IntEnum):
    VOXEL, TETRAHEDRON = range(2)


class TangentSpaceSource(IntEnum):
    SCENE, MIKKT_GENERATION = range(2)


class TangentSpaceMethod(IntEnum):
    TSPACE, TSPACE_BASIC = range(2)


class SceneGraphNodeIndex(Strict):
    def __init__(self, scene_graph_node_index: Any) -> None:
        self.nodeIndex = scene_graph_node_index
        self.as_number, self.is_valid = scene_graph_node_index.AsNumber, scene_graph_node_index.IsValid
        self.distance, self.equal = scene_graph_node_index.Distance, scene_graph_node_index.Equal


class SceneGraphName(Strict):
    def __init__(self, scene_graph_name: Any) -> None:
        self.name = scene_graph_name
        self.get_path = scene_graph_name.GetPath
        self.get_name = scene_graph_name.GetName


class SceneGraph(Strict):
    """Has each method of the graph, such as ``get_node_child`` for ``GetNodeChild``."""

    def __init__(self, scene_graph_instance: Any) -> None:
        self.sceneGraph = scene_graph_instance

    def __getattr__(self, name: str) -> Any:
        method = name.title().replace("_", "")
        if name.startswith("_") or not hasattr(type(self.sceneGraph), method):
            return super().__getattr__(name)
        return getattr(self.sceneGraph, method)

    @staticmethod
    def is_valid_name(name: str) -> bool:
        return bool(name) and "." not in name

    @staticmethod
    def node_seperation_character() -> str:
        return "."


def _selection() -> Json:
    return {"selectedNodes": [], "unselectedNodes": []}


def _add_rule(group: Json, type_name: str, **fields: Any) -> Json:
    rule = {"$type": type_name, **{key: value for key, value in fields.items() if value is not None}}
    group["rules"]["rules"].append(rule)
    return rule


class SceneManifest(Strict):
    def __init__(self) -> None:
        self.manifest: Json = {"values": []}

    def export(self) -> str:
        return _json.dumps(self.manifest, default=_plain)

    def _add(self, group: Json) -> Json:
        self.manifest["values"].append(group)
        return group

    def add_mesh_group(self, name: str) -> Json:
        return self._add({"$type": "{07B356B7-3635-40B5-878A-FAC4EFD5AD86} MeshGroup", "name": name,
                          "nodeSelectionList": _selection(), "rules": {"rules": [{"$type": "MaterialRule"}]}})

    def add_prefab_group(self, name: str, id: str, json: Json) -> Json:
        return self._add({"$type": "{99FE3C6F-5B55-4D8B-8013-2708010EC715} PrefabGroup", "name": name, "id": id,
                          "prefabDomData": json})

    def add_actor_group(self, group: _Data) -> Json:
        return self._add(group.to_dict())

    add_motion_group = add_actor_group

    def mesh_group_select_node(self, mesh_group: Json, node_name: str) -> None:
        self.lod_select_node(mesh_group["nodeSelectionList"], node_name)

    def mesh_group_unselect_node(self, mesh_group: Json, node_name: str) -> None:
        self.lod_unselect_node(mesh_group["nodeSelectionList"], node_name)

    def mesh_group_add_comment(self, mesh_group: Json, comment: str) -> None:
        _add_rule(mesh_group, "CommentRule", comment=comment)

    def mesh_group_add_advanced_coordinate_system(self, mesh_group: Json, origin_node_name: str | None = "",
                                                  translation: Any = None, rotation: Any = None,
                                                  scale: float | None = 1.0) -> None:
        _add_rule(mesh_group, "CoordinateSystemRule", useAdvancedData=True, originNodeName=origin_node_name,
                  translation=translation, rotation=rotation, scale=scale)

    def mesh_group_add_cloth_rule(self, mesh_group: Json, cloth_node_name: str,
                                  inverse_masses_stream_name: str | None, inverse_masses_channel: int | None,
                                  motion_constraints_stream_name: str | None, motion_constraints_channel: int | None,
                                  backstop_stream_name: str | None, backstop_offset_channel: int | None,
                                  backstop_radius_channel: int | None) -> None:
        _add_rule(mesh_group, "ClothRule", meshNodeName=cloth_node_name,
                  inverseMassesStreamName=inverse_masses_stream_name, inverseMassesChannel=inverse_masses_channel,
                  motionConstraintsStreamName=motion_constraints_stream_name,
                  motionConstraintsChannel=motion_constraints_channel, backstopStreamName=backstop_stream_name,
                  backstopOffsetChannel=backstop_offset_channel, backstopRadiusChannel=backstop_radius_channel)

    def mesh_group_add_advanced_mesh_rule(self, mesh_group: Json, use_32bit_vertices: bool = False,
                                          merge_meshes: bool = True, use_custom_normals: bool = True,
                                          vertex_color_stream: str | None = None) -> None:
        _add_rule(mesh_group, "StaticMeshAdvancedRule", use32bitVertices=use_32bit_vertices, mergeMeshes=merge_meshes,
                  useCustomNormals=use_custom_normals, vertexColorStreamName=vertex_color_stream)

    def mesh_group_add_skin_rule(self, mesh_group: Json, max_weights_per_vertex: int = 4,
                                 weight_threshold: float = 0.001) -> None:
        _add_rule(mesh_group, "SkinRule", maxWeightsPerVertex=max_weights_per_vertex, weightThreshold=weight_threshold)

    def mesh_group_add_tangent_rule(self, mesh_group: Json, tangent_space: int = TangentSpaceSource.SCENE,
                                    tspace_method: int = TangentSpaceMethod.TSPACE) -> None:
        _add_rule(mesh_group, "TangentsRule", tangentSpace=tangent_space, tSpaceMethod=tspace_method)

    def mesh_group_add_lod_rule(self, mesh_group: Json) -> Json:
        return _add_rule(mesh_group, "{6E796AC8-1484-4909-860A-6D3F22A7346F} LodRule", nodeSelectionList=[])

    def lod_rule_add_lod(self, lod_rule: Json) -> Json:
        lod = _selection()
        lod_rule["nodeSelectionList"].append(lod)
        return lod

    def lod_select_node(self, lod: Json, selected_node: str) -> None:
        lod["selectedNodes"].append(selected_node)

    def lod_unselect_node(self, lod: Json, unselected_node: str) -> None:
        lod["unselectedNodes"].append(unselected_node)

    def _add_collider(self, name: str, method: int, material: str | None, **parameters: Json) -> Json:
        slot: Json = {"Name": "Entire object", "MaterialAsset": {"assetHint": material} if material else {}}
        return self._add({"$type": "{5B03C8E6-8CEE-4DA0-A7FA-CD88689DD45B} MeshGroup", "name": name,
                          "id": Uuid_CreateRandom().ToString(), "NodeSelectionList": _selection(),
                          "export method": method, "PhysicsMaterialSlots": {"Slots": [slot]},
                          "rules": {"rules": []}, **parameters})

    def add_physx_triangle_mesh_group(self, name: str, merge_meshes: bool = True, weld_vertices: bool = False,
                                      disable_clean_mesh: bool = False, force_32bit_indices: bool = False,
                                      suppress_triangle_mesh_remap_table: bool = False,
                                      build_triangle_adjacencies: bool = False, mesh_weld_tolerance: float = 0.0,
                                      num_tris_per_leaf: int = 4,
                                      physics_material_asset_hint: str | None = None) -> Json:
        return self._add_collider(name, 0, physics_material_asset_hint, TriangleMeshAssetParams=dict(
            MergeMeshes=merge_meshes, WeldVertices=weld_vertices, DisableCleanMesh=disable_clean_mesh,
            Force32BitIndices=force_32bit_indices, SuppressTriangleMeshRemapTable=suppress_triangle_mesh_remap_table,
            BuildTriangleAdjacencies=build_triangle_adjacencies, MeshWeldTolerance=mesh_weld_tolerance,
            NumTrisPerLeaf=num_tris_per_leaf))

    def add_physx_convex_mesh_group(self, name: str, area_test_epsilon: float = 0.059, plane_tolerance: float = 0.0006,
                                    use_16bit_indices: bool = False, check_zero_area_triangles: bool = False,
                                    quantize_input: bool = False, use_plane_shifting: bool = False,
                                    shift_vertices: bool = False, gauss_map_limit: int = 32,
                                    build_gpu_data: bool = False,
                                    physics_material_asset_hint: str | None = None) -> Json:
        return self._add_collider(name, 1, physics_material_asset_hint, ConvexAssetParams=dict(
            AreaTestEpsilon=area_test_epsilon, PlaneTolerance=plane_tolerance, Use16bitIndices=use_16bit_indices,
            CheckZeroAreaTriangles=check_zero_area_triangles, QuantizeInput=quantize_input,
            UsePlaneShifting=use_plane_shifting, ShiftVertices=shift_vertices, GaussMapLimit=gauss_map_limit,
            BuildGpuData=build_gpu_data))

    def add_physx_primitive_mesh_group(self, name: str, primitive_shape_target: int = PrimitiveShape.BEST_FIT,
                                       volume_term_coefficient: float = 0.0,
                                       physics_material_asset_hint: str | None = None) -> Json:
        return self._add_collider(name, 2, physics_material_asset_hint, PrimitiveAssetParams=dict(
            PrimitiveShapeTarget=primitive_shape_target, VolumeTermCoefficient=volume_term_coefficient))

    def physx_mesh_group_add_selected_node(self, mesh_group: Json, node: str) -> None:
        self.lod_select_node(mesh_group["NodeSelectionList"], node)

    def physx_mesh_group_add_unselected_node(self, mesh_group: Json, node: str) -> None:
        self.lod_unselect_node(mesh_group["NodeSelectionList"], node)

    def physx_mesh_group_add_selected_unselected_nodes(self, mesh_group: Json, selected: Iterable[str],
                                                       unselected: Iterable[str]) -> None:
        mesh_group["NodeSelectionList"]["selectedNodes"] += selected
        mesh_group["NodeSelectionList"]["unselectedNodes"] += unselected

    physx_mesh_group_add_comment = mesh_group_add_comment

    def physx_mesh_group_decompose_meshes(self, mesh_group: Json, max_convex_hulls: int = 1024,
                                          max_num_vertices_per_convex_hull: int = 64, concavity: float = 0.001,
                                          resolution: float = 100000, mode: int = DecompositionMode.VOXEL,
                                          alpha: float = 0.05, beta: float = 0.05,
                                          min_volume_per_convex_hull: float = 0.0001, plane_downsampling: int = 4,
                                          convex_hull_downsampling: int = 4, pca: bool = False,
                                          project_hull_vertices: bool = True) -> None:
        mesh_group.update(DecomposeMeshes=True, ConvexDecompositionParams=dict(
            MaxConvexHulls=max_convex_hulls, MaxNumVerticesPerConvexHull=max_num_vertices_per_convex_hull,
            Concavity=concavity, Resolution=resolution, Mode=mode, Alpha=alpha, Beta=beta,
            MinVolumePerConvexHull=min_volume_per_convex_hull, PlaneDownsampling=plane_downsampling,
            ConvexHullDownsampling=convex_hull_downsampling, PCA=pca, ProjectHullVertices=project_hull_vertices))


__getattr__ = refusing(__name__)
