#include "pipeline/parts.h"

#include "scene/keys.h"

static Str name_of(Arena *arena, PartKind kind, Str key) {
    return str_skip(scene_part_name(arena, (Str){0}, PART_KINDS[kind].word, key), strlen("#"));
}

Str parts_add(Arena *arena, Parts *parts, PartKind kind, Str key, StrVec slots) {
    VEC_PUSH(arena, &parts->list, (Part){name_of(arena, kind, key), .slots = slots});
    return VEC_LAST(&parts->list)->name;
}

void parts_add_aliases(Arena *arena, Parts *parts, PartKind kind, size_t first, const PartAliases *aliases) {
    for (size_t i = 0; i < aliases->count; i++)
        VEC_PUSH(arena, &parts->aliases,
                 (PartAlias){name_of(arena, kind, aliases->items[i].name), (uint32_t)first + aliases->items[i].part});
}

static void transfer(Wire *wire, Parts *parts) {
    WIRE_VEC(wire, parts->list);
    for (size_t i = 0; i < parts->list.count; i++) {
        wire_str(wire, &parts->list.items[i].name);
        wire_strs(wire, &parts->list.items[i].slots);
        WIRE_PLAIN(wire, parts->list.items[i].is_on_demand);
        wire_str(wire, &parts->list.items[i].usage);
        WIRE_VEC(wire, parts->list.items[i].faults);
        for (size_t k = 0; k < parts->list.items[i].faults.count; k++)
            diag_transfer(wire, &parts->list.items[i].faults.items[k]);
    }
    WIRE_VEC(wire, parts->aliases);
    for (size_t i = 0; i < parts->aliases.count; i++) {
        wire_str(wire, &parts->aliases.items[i].name);
        WIRE_PLAIN(wire, parts->aliases.items[i].part);
    }
}

Str parts_save(Arena *arena, const Parts *parts) {
    Wire wire = wire_saver(arena);
    Parts copy = *parts;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

Parts parts_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    Parts parts = {0};
    transfer(&wire, &parts);
    for (uint32_t i = 0; i < parts.list.count; i++)
        str_map_add(arena, &parts.by_name, parts.list.items[i].name, i);
    for (size_t i = 0; i < parts.aliases.count; i++)
        if (parts.aliases.items[i].part < parts.list.count)
            str_map_add(arena, &parts.by_name, parts.aliases.items[i].name, parts.aliases.items[i].part);
    return parts;
}

uint32_t parts_find(Arena *arena, const Parts *parts, Str name) {
    uint32_t index = str_map_get(&parts->by_name, name);
    Str key = name;
    str_cut(&key, '/');
    if (index != NO_INDEX || !part_is_shape(part_kind(name)) || part_source_key(key).size < key.size)
        return index;
    return str_map_get(&parts->by_name, str_format(arena, "%s/%.*s", PART_KINDS[PART_MESH].word, STR_ARG(key)));
}
