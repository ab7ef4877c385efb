// What python/azlmbr asks, so that O3DE's scripts and its files go by the same rules.
#include "generate/assetinfo.h"
#include "import/o3de/builtins.h"
#include "import/o3de/graph.h"
#include "import/o3de/guid.h"
#include "import/o3de/manifest.h"
#include "import/o3de/values.h"
#include "script/conversation.h"

static Str manifest_text(Arena *arena, const SceneView *view) {
    return json_exists(view->assetinfo.json) ? json_compact(arena, view->assetinfo.json) : STR("{\"values\": []}");
}

void answer_o3de_scene(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    JsonWriter *writer = &exchange->writer;
    if (!view)
        return;
    json_begin_array(writer);
    json_write_string(writer, view->file);
    json_write_string(writer, o3de_source_guid(exchange->arena, view->name));
    json_write_vector(writer, view->scene.file_up.v, 3);
    json_write_string(writer, manifest_text(exchange->arena, view));
    json_end_array(writer);
}

void answer_o3de_setting(Exchange *exchange) {
    Views *views = exchange->conversation->views;
    ScriptSetting setting = views->script_setting(views);
    json_begin_array(&exchange->writer);
    json_write_strings(&exchange->writer, &setting.module_folders);
    json_write_string(&exchange->writer, setting.platform);
    json_end_array(&exchange->writer);
}

void answer_o3de_manifest(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    Str text = json_string(exchange_next(exchange));
    Json json = view ? o3de_manifest_parse(view->views->arena, view->file, text, false, exchange->diags) : (Json){0};
    if (!json_exists(json))
        return;
    assetinfo_replace(view, json, exchange->diags);
    exchange->conversation->unscripted = NULL;
    json_write_string(&exchange->writer, manifest_text(exchange->arena, view));
}

static void add_matrices(Exchange *exchange, Matrix local, Matrix world) {
    Matrix both[] = {o3de_swap_matrix(local), o3de_swap_matrix(world)};
    buffer_add_bytes(&exchange->payload, both, sizeof both);
}

// Without the nodes that are excluded. The payload has two matrices for the roots, and then for each node of the scene.
void answer_o3de_graph(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    JsonWriter *writer = &exchange->writer;
    if (!view || !view->views->load_geometry(view->views, view))
        return;
    Graph graph = o3de_graph(exchange->arena, &view->scene, true);
    uint32_t *rows = ARENA_RAW(exchange->arena, uint32_t, graph.nodes.count);
    json_begin_array(writer);
    for (uint32_t i = 0, count = 0; i < graph.nodes.count; i++) {
        const GraphNode *node = &graph.nodes.items[i];
        if (node->node != NO_INDEX && view->steerings.is_excluded[node->node])
            continue;
        rows[i] = count++;
        json_begin_array(writer);
        json_write_string(writer, node->path);
        json_write_string(writer, node->content);
        json_write_int(writer, i ? (int32_t)rows[node->parent] : -1);
        json_write_int(writer, (int32_t)node->node);
        json_write_uint(writer, node->item);
        json_write_bool(writer, node->is_end_point);
        json_end_array(writer);
    }
    json_end_array(writer);
    add_matrices(exchange, MATRIX_IDENTITY, MATRIX_IDENTITY);
    for (size_t i = 0; i < view->scene.nodes.count; i++)
        add_matrices(exchange, matrix_from_trs(&view->scene.nodes.items[i].local), view_worlds(view)[i]);
}

static Str spelling_of(Arena *arena, const KnownComponent *known) {
    return known->uuid[0] ? str_format(arena, "{%s} %s", known->uuid, known->type) : str_from(known->type);
}

// Its one spelling, and its defaults: O3DE's, or else those of the game's type of that name, or else null.
void answer_o3de_type(Exchange *exchange) {
    Reader *reader = exchange->conversation->views->reader;
    Json component = exchange_next(exchange);
    const KnownComponent *known = o3de_known_component(o3de_find_component(component));
    const Type *type = known ? NULL : reader->find_type(reader, o3de_type_name(component));
    json_begin_array(&exchange->writer);
    json_write_string(&exchange->writer, known ? spelling_of(exchange->arena, known) : o3de_type_name(component));
    if (type)
        value_write(&exchange->writer, type, &type->initial, NULL);
    else
        json_write_raw(&exchange->writer, str_from(known ? known->defaults : "null"));
    json_end_array(&exchange->writer);
}

void answer_o3de_types(Exchange *exchange) {
    Reader *reader = exchange->conversation->views->reader;
    const KnownComponent *known;
    const Type *type;
    json_begin_array(&exchange->writer);
    for (size_t i = 0; (known = o3de_known_component(i)); i++)
        json_write_text(&exchange->writer, known->type);
    for (size_t i = 0; (type = reader->list_type(reader, i)); i++)
        if (type->role == ROLE_COMPONENT && type->origin == ORIGIN_GAME)
            json_write_string(&exchange->writer, type->name);
    json_end_array(&exchange->writer);
}
