#include "scene/keys.h"

#include "base/map.h"

typedef struct KeyMaker {
    Arena *arena;
    Arena scratch;
    StrMap taken;
    IndexVec uses;
} KeyMaker;

static Str make_key(KeyMaker *maker, Str parent, Str name) {
    Buffer key = {.arena = maker->arena};
    buffer_reserve(&key, parent.size + name.size + 1);
    if (parent.size) {
        buffer_add(&key, parent);
        buffer_add_char(&key, '/');
    }
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '~' || name.data[i] == '/')
            buffer_add_text(&key, name.data[i] == '~' ? "~0" : "~1");
        else
            buffer_add_char(&key, name.data[i]);
    }
    Str plain = buffer_text(&key);
    uint32_t index = str_map_add(&maker->scratch, &maker->taken, plain, (uint32_t)maker->uses.count);
    if (index == maker->uses.count)
        VEC_PUSH(&maker->scratch, &maker->uses, 0);
    uint32_t use = ++maker->uses.items[index];
    return use == 1 ? plain : str_format(maker->arena, "%.*s~~%u", STR_ARG(plain), use);
}

static void forget_keys(KeyMaker *maker) {
    arena_reset(&maker->scratch);
    maker->taken = (StrMap){0};
    maker->uses = (IndexVec){0};
}

static Str name_or(Str name, const char *fallback) {
    return name.size ? name : str_from(fallback);
}

Str scene_node_name(const Scene *scene, const Node *node) {
    Str name = node->name.size || node->mesh == NO_INDEX ? node->name : scene->meshes.items[node->mesh].name;
    return name_or(name, node->kind == NODE_EMPTY ? "node" : node_kind_text(node->kind));
}

Str *scene_node_keys(Arena *arena, const Scene *scene) {
    KeyMaker maker = {.arena = arena};
    Str *keys = ARENA_RAW(arena, Str, scene->nodes.count);
    make_key(&maker, (Str){0}, STR(".")); // That is the root's address.
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        keys[i] =
            make_key(&maker, node->parent == NO_INDEX ? (Str){0} : keys[node->parent], scene_node_name(scene, node));
    }
    arena_free(&maker.scratch);
    return keys;
}

// Leaves names, not keys.
static void name_from_nodes(const Scene *scene, PartKeys *keys) {
    for (size_t i = scene->nodes.count; i-- > 0;) {
        const Node *node = &scene->nodes.items[i];
        if (node->mesh == NO_INDEX)
            continue;
        keys->meshes[node->mesh] = node->name;
        StrVec *slots = &keys->slots[node->mesh];
        for (uint32_t slot = 0; slot < slots->count; slot++)
            if (node_material(node, slot) != NO_INDEX)
                slots->items[slot] = name_or(scene->materials.items[node->materials[slot]].name, "material");
    }
}

PartKeys scene_part_keys(Arena *arena, const Scene *scene) {
    KeyMaker maker = {.arena = arena};
    PartKeys keys = {ARENA_ARRAY(arena, Str, scene->meshes.count), ARENA_ARRAY(arena, Str, scene->materials.count),
                     ARENA_ARRAY(arena, StrVec, scene->meshes.count)};
    for (size_t i = 0; i < scene->meshes.count; i++) {
        size_t count = scene->meshes.items[i].slot_count;
        keys.slots[i] = (StrVec){ARENA_ARRAY(arena, Str, count), count, count};
    }
    name_from_nodes(scene, &keys);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        Str own = scene->meshes.items[i].name;
        keys.meshes[i] = make_key(&maker, (Str){0}, own.size ? own : name_or(keys.meshes[i], "mesh"));
    }
    forget_keys(&maker);
    for (size_t i = 0; i < scene->materials.count; i++)
        keys.materials[i] = make_key(&maker, (Str){0}, name_or(scene->materials.items[i].name, "material"));
    for (size_t i = 0; i < scene->meshes.count; i++) {
        forget_keys(&maker);
        for (size_t slot = 0; slot < keys.slots[i].count; slot++)
            keys.slots[i].items[slot] = make_key(&maker, (Str){0}, name_or(keys.slots[i].items[slot], "default"));
    }
    arena_free(&maker.scratch);
    return keys;
}

Str scene_part_name(Arena *arena, Str scene_name, const char *kind, Str key) {
    Buffer name = {.arena = arena};
    buffer_reserve(&name, scene_name.size + strlen(kind) + key.size + 2);
    buffer_add(&name, scene_name);
    buffer_add_char(&name, '#');
    buffer_add_text(&name, kind);
    buffer_add_char(&name, '/');
    buffer_add(&name, key);
    return buffer_text(&name);
}
