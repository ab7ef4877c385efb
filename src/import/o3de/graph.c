#include "import/o3de/graph.h"

#include "scene/keys.h"

static uint32_t add(Arena *arena, Graph *graph, Str name, GraphNode node) {
    uint32_t index = (uint32_t)graph->nodes.count;
    Str above = node.parent == NO_INDEX ? (Str){0} : graph->nodes.items[node.parent].path;
    Str wanted = str_format(arena, "%.*s%s%.*s", STR_ARG(above), above.size ? "." : "",
                            STR_ARG(str_replace(arena, str_replace(arena, name, '.', '_'), '%', '_')));
    uint32_t first = str_map_add(arena, &graph->by_path, wanted, index);
    node.path = wanted;
    while (str_map_add(arena, &graph->by_path, node.path, index) != index)
        node.path = str_format(arena, "%.*s_%u", STR_ARG(wanted), ++graph->nodes.items[first].twins);
    VEC_PUSH(arena, &graph->nodes, node);
    return index;
}

static void add_end_point(Arena *arena, Graph *graph, uint32_t owner, Str name, const char *content, uint32_t item) {
    add(arena, graph, name,
        (GraphNode){.content = str_from(content), owner, graph->nodes.items[owner].node, item, .is_end_point = true});
}

static void add_mesh_end_points(Arena *arena, Graph *graph, const Scene *scene, uint32_t owner) {
    const Node *node = &scene->nodes.items[graph->nodes.items[owner].node];
    const Mesh *mesh = &scene->meshes.items[node->mesh];
    uint32_t counts[2] = {0};
    IdMap seen = {0};
    for (size_t i = 0; i < mesh->stream_count; i++) {
        const MeshStream *stream = &mesh->streams[i];
        bool is_uv = stream->kind == PC_STREAM_UV;
        if (!is_uv && stream->kind != PC_STREAM_COLOR)
            continue;
        Str usual = str_format(arena, "%s%u", is_uv ? "UV" : "Col", counts[is_uv]);
        add_end_point(arena, graph, owner, stream->name.size ? stream->name : usual,
                      is_uv ? "MeshVertexUVData" : "MeshVertexColorData", counts[is_uv]++);
    }
    for (uint32_t slot = 0; slot < node->material_count; slot++) {
        uint32_t material = node->materials[slot];
        Str name = material == NO_INDEX ? (Str){0} : scene->materials.items[material].name;
        if (material != NO_INDEX && id_map_add(arena, &seen, material, slot) == slot)
            add_end_point(arena, graph, owner, name.size ? name : STR("DefaultMaterial"), "MaterialData", material);
    }
}

static bool is_bone(const Scene *scene, uint32_t node) {
    return node != NO_INDEX && (scene->nodes.items[node].kind == NODE_BONE || scene->nodes.items[node].is_joint);
}

static void add_end_points(Arena *arena, Graph *graph, const Scene *scene, uint32_t owner) {
    GraphNode node = graph->nodes.items[owner];
    bool is_below_its_bone = graph->nodes.items[node.parent].node == node.node;
    if (!is_below_its_bone && !str_is(node.content, "TransformData"))
        add_end_point(arena, graph, owner, STR("transform"), "TransformData", 0);
    if (!is_below_its_bone && scene->nodes.items[node.node].properties.count)
        add_end_point(arena, graph, owner, STR("custom_properties"), "CustomPropertyData", 0);
    if (graph_node_is_mesh(&node))
        add_mesh_end_points(arena, graph, scene, owner);
}

Graph o3de_graph(Arena *arena, const Scene *scene, bool with_end_points) {
    Graph graph = {0};
    uint32_t *placed = ARENA_RAW(arena, uint32_t, scene->nodes.count);
    add(arena, &graph, STR(""), (GraphNode){.content = STR(""), NO_INDEX, NO_INDEX});
    uint32_t root = add(arena, &graph, STR(O3DE_ROOT), (GraphNode){.content = STR("RootBoneData"), 0, NO_INDEX});
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        Str name = scene_node_name(scene, node);
        bool has_mesh = node->mesh != NO_INDEX && node->instance_count == 0;
        const char *content = !is_bone(scene, i)             ? has_mesh ? "MeshData" : "TransformData"
                              : is_bone(scene, node->parent) ? "BoneData"
                                                             : "RootBoneData";
        placed[i] =
            add(arena, &graph, name,
                (GraphNode){.content = str_from(content), node->parent == NO_INDEX ? root : placed[node->parent], i});
        if (has_mesh && is_bone(scene, i))
            add(arena, &graph, str_format(arena, "%.*s_1", STR_ARG(name)),
                (GraphNode){.content = STR("MeshData"), placed[i], i});
    }
    // They come last, so that they take no name from a node.
    for (uint32_t i = root + 1, end = with_end_points ? (uint32_t)graph.nodes.count : 0; i < end; i++)
        add_end_points(arena, &graph, scene, i);
    return graph;
}
