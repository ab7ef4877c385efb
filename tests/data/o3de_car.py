"""Builds the car with every call that an O3DE scene-builder script has here. It knows nothing of Precast."""
import json
import math
import os

import azlmbr.bus
import azlmbr.math
import azlmbr.object
import azlmbr.paths
from scene_api import actor_group, motion_group, physics_data, scene_data


def utility(event, *arguments):
    return azlmbr.entity.EntityUtilityBus(azlmbr.bus.Broadcast, event, *arguments)


def put(entity, kind, fields):
    assert utility("UpdateComponentForEntity", entity, utility("GetOrAddComponentByTypeName", entity, kind),
                   json.dumps(fields))


def content(scene, path, kind):
    found = scene.graph.GetNodeContent(scene.graph.FindWithPath(path))
    assert found.CastWithTypeName(kind), path
    return found


def place(matrix):
    """As Translate, Rotate and UniformScale."""
    scale = matrix.RetrieveScale().x
    at = matrix.GetElement
    angles = (math.atan2(-at(1, 2), at(2, 2)), math.asin(at(0, 2) / scale), math.atan2(-at(0, 1), at(0, 0)))
    point = matrix.GetTranslation()
    return {"Translate": [point.x, point.y, point.z], "Rotate": list(map(math.degrees, angles)), "UniformScale": scale}


def check_graph(scene):
    graph, invalid = scene.graph, azlmbr.scene.graph.NodeIndex()
    root, body = graph.GetRoot(), graph.FindWithPath("RootNode.carBody")
    top = graph.GetNodeChild(root)
    assert not invalid.IsValid() and not graph.FindWithPath("carBody").IsValid()
    assert graph.GetNodeParent(body).Equal(top) and graph.FindWithRootAndPath(top, "carBody").Equal(body)
    assert root.Distance(body) == body.AsNumber() < graph.GetNodeCount()
    assert not graph.HasNodeParent(root) and not graph.HasNodeSibling(top) and graph.HasNodeChild(body)
    assert graph.HasNodeContent(body) and not graph.HasNodeContent(root)
    assert not graph.GetNodeContent(root).CastWithTypeName("MeshData")
    assert graph.IsNodeEndPoint(graph.FindWithRootAndPath(body, "transform")) is True
    assert content(scene, "RootNode", "BoneData").Invoke("GetWorldTransform", []).GetBasisZ().z == 1
    assert os.path.isfile(scene.sourceFilename) and scene.manifestFilename == scene.sourceFilename + ".assetinfo"
    assert scene.watchFolder.startswith(azlmbr.paths.projectroot)
    assert isinstance(scene, azlmbr.object.PythonProxyObject)
    assert azlmbr.entity.InvalidEntityId is None
    assert "AZ::Render::EditorMeshComponent" in utility("FindMatchingComponents", "*Mesh*")
    assert json.loads(utility("GetComponentDefaultJson", "TransformComponent"))["Transform Data"]["UniformScale"] == 1
    assert json.loads(utility("GetComponentDefaultJson", "Health"))["max"] == 100
    assert scene.manifest.ImportFromJson('{"values": []}') and json.loads(scene.manifest.ExportToJson())["values"] == []


def children(scene, path):
    graph = scene_data.SceneGraph(scene.graph)
    node = graph.get_node_child(graph.find_with_path(path))
    while node.IsValid():
        yield scene_data.SceneGraphName(graph.get_node_name(node)), graph.get_node_content(node)
        node = graph.get_node_sibling(node)


def add_models(scene, manifest):
    body = manifest.add_mesh_group(scene.name + "_body")
    manifest.mesh_group_select_node(body, "RootNode.carBody")
    for name, _ in children(scene, "RootNode.carBody"):
        manifest.mesh_group_unselect_node(body, name.get_path())
    manifest.mesh_group_add_advanced_coordinate_system(body)
    level = manifest.lod_rule_add_lod(manifest.mesh_group_add_lod_rule(body))
    manifest.lod_select_node(level, "RootNode.carBody.spoiler")
    manifest.lod_unselect_node(level, "RootNode")
    tire = manifest.add_mesh_group(scene.name + "_tire")
    tire["id"] = azlmbr.math.Uuid_CreateRandom().ToString()
    manifest.mesh_group_select_node(tire, "RootNode.tire")
    manifest.mesh_group_add_advanced_coordinate_system(tire, "", [0, 0, 0], [0, 0, 0, 1], 1.0)
    manifest.mesh_group_add_comment(tire, "One for all four wheels.")
    red, alpha = scene_data.ColorChannel.RED, scene_data.ColorChannel.ALPHA
    manifest.mesh_group_add_cloth_rule(tire, "RootNode.tire", "Col0", red, None, None, "Col0", red, alpha)
    manifest.mesh_group_add_advanced_mesh_rule(tire, True, False, True, "Col0")
    manifest.mesh_group_add_skin_rule(tire, 3, 0.002)
    manifest.mesh_group_add_tangent_rule(tire, scene_data.TangentSpaceSource.MIKKT_GENERATION,
                                         scene_data.TangentSpaceMethod.TSPACE_BASIC)


def add_colliders(scene, manifest):
    hull = manifest.add_physx_convex_mesh_group(scene.name + "_hull", 0.08,
                                                physics_material_asset_hint="a.physxmaterial")
    manifest.physx_mesh_group_add_selected_node(hull, "RootNode.carBody")
    manifest.physx_mesh_group_add_unselected_node(hull, "RootNode.tire")
    manifest.physx_mesh_group_add_comment(hull, "The body alone.")
    manifest.physx_mesh_group_decompose_meshes(hull, 512, mode=scene_data.DecompositionMode.TETRAHEDRON)
    for group in (manifest.add_physx_triangle_mesh_group(scene.name + "_exact", False, weld_vertices=True),
                  manifest.add_physx_primitive_mesh_group(scene.name + "_box", scene_data.PrimitiveShape.BOX)):
        manifest.physx_mesh_group_add_selected_unselected_nodes(group, ["RootNode.tire"], ["RootNode"])


def add_rig(manifest):
    ragdoll = physics_data.RagdollConfiguration()
    ragdoll.colliders.add_character_collider_node_configuration_node(
        "tire", physics_data.ColliderConfiguration(), physics_data.BoxShapeConfiguration())
    actor, motion = actor_group.ActorGroup(), motion_group.MotionGroup()
    actor.create_rule(actor_group.ActorPhysicsSetupRule()).set_ragdoll_config(ragdoll)
    motion.add_rule(motion_group.MotionScaleRule())
    assert manifest.add_actor_group(actor)["rules"]["rules"][0]["ragdollConfig"]["colliders"]["nodes"]
    assert manifest.add_motion_group(motion) == motion.to_dict()


def add_prefab(scene, manifest):
    stem = os.path.splitext(os.path.relpath(scene.sourceFilename, scene.watchFolder))[0]

    def create(name, matrix, model):
        entity = utility("CreateEditorReadyEntity", name)
        put(entity, "27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0", {"Transform Data": place(matrix)})
        put(entity, "AZ::Render::EditorMeshComponent",
            {"Controller": {"Configuration": {"ModelAsset": {"assetHint": f"{stem}_{model}.azmodel"}}}})
        return entity

    body = create("carBody", content(scene, "RootNode.carBody.transform", "TransformData").Fetch("transform"), "body")
    put(body, "{20382794-0E74-4860-9C35-A19F22DC80D4} EditorMeshColliderComponent",
        {"ShapeConfiguration": {"PhysicsAsset": {"Asset": {"assetHint": f"{stem}_hull.pxmesh"}}}})
    entities = [body]
    for name, held in children(scene, "RootNode.carBody"):
        if name.get_name().startswith("attachment_") and held.CastWithTypeName("TransformData"):
            entities.append(create(name.get_name(), held.Fetch("transform"), "tire"))
            put(entities[-1], "TransformComponent", {"Parent Entity": body.to_json()})
            put(entities[-1], "Health", {"guard": body.to_json()})
    template = azlmbr.prefab.PrefabSystemScriptingBus(azlmbr.bus.Broadcast, "CreatePrefab", entities, "car.prefab")
    assert template != azlmbr.prefab.InvalidTemplateId
    outcome = azlmbr.prefab.PrefabLoaderScriptingBus(azlmbr.bus.Broadcast, "SaveTemplateToString", template)
    assert outcome.IsSuccess()
    manifest.add_prefab_group("car", azlmbr.math.Uuid_CreateRandom().ToString(), json.loads(outcome.GetValue()))


def on_update_manifest(arguments):
    handler.disconnect()
    manifest = scene_data.SceneManifest()
    check_graph(arguments[0])
    add_models(arguments[0], manifest)
    add_colliders(arguments[0], manifest)
    add_rig(manifest)
    add_prefab(arguments[0], manifest)
    return manifest.export()


def describe_tire(scene):
    tire = content(scene, "RootNode.tire", "MeshData")
    materials = [held for _, held in children(scene, "RootNode.tire") if held.CastWithTypeName("MaterialData")]
    material = materials[tire.Invoke("GetFaceMaterialId", [0])]
    corners = [tire.Invoke("GetFaceInfo", [0]).GetVertexIndex(corner) for corner in range(3)]
    a, b, c = ([*tire.Invoke("GetPosition", [corner])] for corner in corners)
    normal = [*tire.Invoke("GetNormal", [corners[0]])]
    u, v = ([end[i] - a[i] for i in range(3)] for end in (b, c))
    facing = sum(normal[i] * (u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) for i in range(3))
    assert tire.Invoke("HasNormalData", []) and facing > 0 and max(corners) < tire.Invoke("GetVertexCount", [])
    assert material.Invoke("GetTexture", [0]) == "" and 0 <= material.Invoke("GetBaseColor", []).x <= 1
    return {"faces": tire.Invoke("GetFaceCount", []), "material": material.Invoke("GetMaterialName", [])}


def on_prepare_for_export(arguments):
    handler.disconnect()
    scene, folder, platform, earlier = arguments
    product = azlmbr.scene.ExportProduct()
    product.filename = os.path.join(folder, "report", "car.json")
    product.sourceId, product.assetType, product.subId = scene.sourceGuid, azlmbr.math.Uuid_CreateRandom(), 1
    os.makedirs(os.path.dirname(product.filename))
    with open(product.filename, "w") as file:
        json.dump({"guid": scene.sourceGuid.ToString(), "platform": platform,
                   "up": scene.GetOriginalSceneOrientation(), **describe_tire(scene)}, file)
    products = azlmbr.scene.ExportProductList()
    products.AddProduct(product)
    assert earlier.GetProducts() == [] and products.GetProducts() == [product]
    return products


if __name__ == "__main__":
    handler = azlmbr.scene.ScriptBuildingNotificationBusHandler()
    handler.connect()
    handler.add_callback("OnUpdateManifest", on_update_manifest)
    handler.add_callback("OnPrepareForExport", on_prepare_for_export)
