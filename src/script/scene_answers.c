// What Python may ask about a scene. It comes in columns, so that a script pays only for those that it reads.
#include "geometry/indexed.h"
#include "script/conversation.h"

static void write_properties(JsonWriter *writer, const Properties *properties) {
    json_begin_object(writer);
    for (size_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        json_begin_array(json_write_key(writer, property->name));
        json_write_text(writer, property_type_text(property->type));
        property_write_value(writer, property);
        if (property->type == PROPERTY_ENUM)
            json_write_string(writer, property_enum_label(property));
        json_end_array(writer);
    }
    json_end_object(writer);
}

void answer_scene(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    JsonWriter *writer = &exchange->writer;
    if (!view)
        return;
    const Scene *scene = &view->scene;
    json_begin_array(writer);
    json_write_string(writer, view->name);
    write_properties(writer, &scene->properties);
    json_write_strings(writer, &view->keys.nodes);
    json_begin_array(writer);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        int32_t parent = view->steerings.is_excluded[i] ? -2 : (int32_t)scene->nodes.items[i].parent;
        json_write_string(writer, scene_node_name(scene, &scene->nodes.items[i]));
        buffer_add_bytes(&exchange->payload, &parent, sizeof parent);
    }
    json_end_array(writer);
    json_end_array(writer);
}

static void write_path(Exchange *exchange, SceneView *view, uint32_t index) {
    json_write_string(&exchange->writer, view_index(view)->paths[index]);
}

static void write_kind(Exchange *exchange, SceneView *view, uint32_t index) {
    json_write_text(&exchange->writer, node_kind_text(view->scene.nodes.items[index].kind));
}

static void write_node_properties(Exchange *exchange, SceneView *view, uint32_t index) {
    write_properties(&exchange->writer, &view->scene.nodes.items[index].properties);
}

static void write_settings(Exchange *exchange, SceneView *view, uint32_t index) {
    steering_write(&exchange->writer, view, view->steerings.own[index]);
}

// Its mesh and then its materials, as indices.
static void write_drawing(Exchange *exchange, SceneView *view, uint32_t index) {
    const Node *node = &view->scene.nodes.items[index];
    json_begin_array(&exchange->writer);
    if (node_draws_mesh(node))
        json_write_uint(&exchange->writer, node->mesh);
    for (uint32_t slot = 0; node_draws_mesh(node) && slot < view->keys.slots[node->mesh].count; slot++)
        json_write_int(&exchange->writer, (int32_t)node_material(node, slot));
    json_end_array(&exchange->writer);
}

// Position, rotation, scale and three rows of the world matrix.
static void add_transform(Exchange *exchange, SceneView *view, uint32_t index) {
    Trs local = trs_canonical(view->scene.nodes.items[index].local);
    buffer_add_bytes(&exchange->payload, &local, offsetof(Trs, shear));
    buffer_add_bytes(&exchange->payload, &view_worlds(view)[index], sizeof(Matrix));
}

static void write_mesh(Exchange *exchange, SceneView *view, uint32_t index) {
    JsonWriter *writer = &exchange->writer;
    json_begin_array(writer);
    json_write_string(writer, view->keys.meshes.items[index]);
    json_write_string(writer, view->scene.meshes.items[index].name);
    write_properties(writer, &view->scene.meshes.items[index].properties);
    json_write_strings(writer, &view->keys.slots[index]);
    json_end_array(writer);
}

static void write_material(Exchange *exchange, SceneView *view, uint32_t index) {
    JsonWriter *writer = &exchange->writer;
    const Material *material = &view->scene.materials.items[index];
    json_begin_array(writer);
    json_write_string(writer, view->keys.materials.items[index]);
    json_write_string(writer, material->name);
    write_properties(writer, &material->properties);
    json_write_raw(writer, generate_material(exchange->arena, view, index));
    json_end_array(writer);
}

static void write_clip(Exchange *exchange, SceneView *view, uint32_t index) {
    JsonWriter *writer = &exchange->writer;
    const Clip *clip = &view->scene.clips.items[index];
    json_begin_array(writer);
    json_write_string(writer, view->keys.clips.items[index]);
    json_write_string(writer, clip->name);
    json_write_real(writer, clip->start);
    json_write_real(writer, clip->duration);
    json_write_real(writer, clip->frame_rate);
    json_end_array(writer);
}

void answer_column(Exchange *exchange) {
    static const char *const names[] = {"meshes",     "materials", "clips",    "paths",      "kinds",
                                        "properties", "settings",  "drawings", "transforms", NULL};
    static void (*const writers[])(Exchange *, SceneView *, uint32_t) = {
        write_mesh,     write_material, write_clip,   write_path, write_kind, write_node_properties,
        write_settings, write_drawing,  add_transform};
    SceneView *view = exchange_scene(exchange);
    size_t column = str_choice(json_string(exchange_next(exchange)), names);
    if (!view)
        return;
    const Scene *scene = &view->scene;
    size_t counts[] = {scene->meshes.count, scene->materials.count, scene->clips.count};
    size_t count = column < COUNT_OF(counts) ? counts[column] : scene->nodes.count;
    json_begin_array(&exchange->writer);
    for (uint32_t i = 0; column != NOT_FOUND && i < count; i++)
        writers[column](exchange, view, i);
    json_end_array(&exchange->writer);
}

void answer_find(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    Json text = exchange_next(exchange);
    uint32_t node = view ? view_find(view, json_string(text)) : NO_INDEX;
    bool may_be_absent = json_bool(exchange_next(exchange));
    if (view && node >= NAME_IS_SHARED && !(node == NO_INDEX && may_be_absent)) {
        view_report_lost(view, json_string(text), json_place(text), exchange->diags);
        // A script cannot go on without it, whatever the project says of orphans.
        VEC_LAST(&exchange->diags->list)->severity = SEVERITY_ERROR;
        exchange->diags->error_count = 1;
    }
    json_write_int(&exchange->writer, (int32_t)node);
}

// Each match is a node, and the former path that matches if today's does not.
void answer_select(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    Str pattern = view ? view_pattern_today(view, json_string(exchange_next(exchange))) : (Str){0};
    JsonWriter *writer = &exchange->writer;
    json_begin_array(writer);
    for (uint32_t i = 0; view && i < view->scene.nodes.count; i++) {
        const StrVec *former = &view_index(view)->former_paths[i];
        size_t match = 0;
        while (match <= former->count &&
               !pattern_matches_path(pattern, match ? former->items[match - 1] : view->index->paths[i]))
            match++;
        if (match > former->count)
            continue;
        json_begin_array(writer);
        json_write_uint(writer, i);
        json_write_string(writer, match ? former->items[match - 1] : (Str){0});
        json_end_array(writer);
    }
    json_end_array(writer);
}

// Describes the next `count` numbers of the payload, and returns where they go.
static void *add_span(Exchange *exchange, uint32_t kind, uint32_t width, size_t count) {
    size_t numbers[] = {kind, width, exchange->payload.size, count};
    json_begin_array(&exchange->writer);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_write_uint(&exchange->writer, numbers[i]);
    json_end_array(&exchange->writer);
    return buffer_extend(&exchange->payload, count * sizeof(uint32_t));
}

// The source's own streams, welded. The answer says where its indices, its slots and then each stream lie.
static void write_buffers(Exchange *exchange, SceneView *view, uint32_t index) {
    const Mesh *source = &view->scene.meshes.items[index];
    IndexedMesh mesh = mesh_weld(exchange->arena, NULL, source, mesh_attributes(exchange->arena, source),
                                 (uint32_t)view->keys.slots[index].count);
    indexed_renumber(exchange->arena, &mesh);
    memcpy(add_span(exchange, 0, 3, mesh.index_count), mesh.indices, mesh.index_count * sizeof(uint32_t));
    uint32_t *parts = add_span(exchange, 0, 2, (size_t)mesh.part_count * 2);
    for (size_t i = 0; i < (size_t)mesh.part_count * 2; i++)
        parts[i] = (uint32_t)(mesh.part_starts[(i + 1) / 2] / 3);
    for (size_t i = 0; i < mesh.attributes.count; i++) {
        const Attribute *attribute = &mesh.attributes.items[i];
        uint32_t width = stream_width(attribute->kind);
        float *values = add_span(exchange, attribute->kind, width, (size_t)mesh.vertex_count * width);
        for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++)
            memcpy(values + vertex * width, attribute_value(attribute, vertex), width * sizeof(float));
    }
}

// Of one mesh; without one, every node's box.
void answer_geometry(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    uint32_t mesh = json_small_integer(exchange_next(exchange));
    if (!view || !view->views->load_geometry(view->views, view))
        return;
    json_begin_array(&exchange->writer);
    if (mesh < view->scene.meshes.count)
        write_buffers(exchange, view, mesh);
    else
        buffer_add_bytes(&exchange->payload, scene_mesh_bounds(exchange->arena, &view->scene, view_worlds(view)),
                         view->scene.nodes.count * sizeof(Bounds));
    json_end_array(&exchange->writer);
}
