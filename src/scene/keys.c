#include "scene/keys.h"

#include "base/map.h"
#include "base/path.h"

static Str name_or(Str name, const char *fallback) {
    return name.size ? name : str_from(fallback);
}

Str scene_node_name(const Scene *scene, const Node *node) {
    Str name = node->name.size || node->mesh == NO_INDEX ? node->name : scene->meshes.items[node->mesh].name;
    return name_or(name, node->kind == NODE_EMPTY ? "node" : node_kind_text(node->kind));
}

Str *scene_node_paths(Arena *arena, const Scene *scene) {
    Str *paths = ARENA_RAW(arena, Str, scene->nodes.count);
    uint32_t *uses = ARENA_ARRAY(arena, uint32_t, scene->nodes.count);
    StrMap firsts = {0};
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        Str step = step_encode(arena, scene_node_name(scene, node));
        paths[i] = node->parent == NO_INDEX
                       ? step
                       : str_format(arena, "%.*s/%.*s", STR_ARG(paths[node->parent]), STR_ARG(step));
        uint32_t use = ++uses[str_map_add(arena, &firsts, paths[i], i)];
        if (use > 1)
            paths[i] = str_format(arena, "%.*s~~%u", STR_ARG(paths[i]), use);
    }
    return paths;
}

static void transfer(Wire *wire, SceneKeys *keys) {
    wire_strs(wire, &keys->nodes);
    wire_strs(wire, &keys->meshes);
    wire_strs(wire, &keys->materials);
    wire_strs(wire, &keys->clips);
    keys->slots = wire->loading ? ARENA_ARRAY(wire->arena, StrVec, keys->meshes.count) : keys->slots;
    for (size_t i = 0; i < keys->meshes.count; i++)
        wire_strs(wire, &keys->slots[i]);
}

Str scene_keys_save(Arena *arena, const SceneKeys *keys) {
    Wire wire = wire_saver(arena);
    SceneKeys copy = *keys;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

SceneKeys scene_keys_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    SceneKeys keys = {0};
    transfer(&wire, &keys);
    return keys;
}

Str scene_part_name(Arena *arena, Str scene_name, const char *kind, Str key) {
    Buffer name = {.arena = arena};
    buffer_reserve(&name, scene_name.size + strlen(kind) + key.size + 2);
    buffer_add(&name, scene_name);
    buffer_add_char(&name, '#');
    buffer_add_text(&name, kind);
    buffer_add_text(&name, key.size ? "/" : "");
    buffer_add(&name, key);
    return buffer_text(&name);
}

Str key_step_name(Arena *arena, Str step) {
    size_t size = 0;
    while (size < step.size && !str_starts_with(str_skip(step, size), "~~"))
        size++;
    return step_decode(arena, str_prefix(step, size));
}
