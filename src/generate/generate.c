#include "generate/generator.h"

bool generator_first_warning(Generator *generator, Str topic) {
    if (str_map_get(&generator->warned, topic) != NO_INDEX)
        return false;
    str_map_add(generator->arena, &generator->warned, str_copy(generator->arena, topic), 0);
    return true;
}

bool generate_can_use(const GenerateRequest *request, const char *builtin) {
    if (builtin_type(request->reader, builtin))
        return true;
    diag_report(request->diags, DIAG_BUILTIN_HIDDEN, place_of_file(request->file),
                "the game's own %s hides the built-in one, so this scene's %s data is left out", builtin, builtin);
    diag_note(request->diags, "fix: mark the struct \"@builtin %s\" to fill it from scenes, or rename it", builtin);
    return false;
}

static IndexVec *children_of_lod_groups(Arena *arena, const Scene *scene) {
    IndexVec *children = ARENA_ARRAY(arena, IndexVec, scene->lod_groups.count ? scene->nodes.count : 0);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        uint32_t parent = scene->nodes.items[i].parent;
        if (parent != NO_INDEX && scene->nodes.items[parent].lod_group != NO_INDEX)
            VEC_PUSH(arena, &children[parent], i);
    }
    return children;
}

static void write_components(Generator *generator, const Node *node, JsonWriter *writer) {
    json_begin_object(json_member(writer, "components"));
    generate_components(generator, node, writer);
    json_end_object(writer);
    arena_reset(&generator->scratch);
}

Str generate_prefab(Arena *arena, const GenerateRequest *request) {
    Generator generator = {request, arena, .scene = *request->scene};
    const Scene *scene = &generator.scene;
    generator.keys = request->keys.nodes.items;
    generator.children = children_of_lod_groups(arena, scene);
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text, .spread_depth = 2};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    write_components(&generator, NULL, &writer);
    json_begin_object(json_member(&writer, "entities"));
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        json_begin_object(json_write_key(&writer, generator.keys[i]));
        json_write_string(json_member(&writer, "name"), scene_node_name(scene, node));
        if (node->parent != NO_INDEX)
            json_write_string(json_member(&writer, "parent"), generator.keys[node->parent]);
        write_components(&generator, node, &writer);
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_end_object(&writer);
    arena_free(&generator.scratch);
    return buffer_text(&text);
}
