#include "export/outline.h"

Outline *outline_find(const Outline *outline, Str key) {
    uint32_t index = str_map_get(&outline->indices, key);
    return index == NO_INDEX || outline->members.items[index]->is_dropped ? NULL : outline->members.items[index];
}

Outline *outline_member(Outline *outline, Str key) {
    uint32_t index = str_map_add(outline->arena, &outline->indices, key, (uint32_t)outline->members.count);
    if (index == outline->members.count)
        VEC_PUSH(outline->arena, &outline->members,
                 arena_copy(outline->arena, &(Outline){outline->arena, .key = key}, 1, sizeof(Outline)));
    return outline->members.items[index];
}

JsonWriter *outline_set(Outline *outline, Str key) {
    Outline *member = outline_member(outline, key);
    member->value = (Buffer){.arena = outline->arena};
    member->writer = (JsonWriter){.out = &member->value};
    return &member->writer;
}

void outline_adopt(Outline *outline, Outline *member) {
    *outline_member(outline, member->key) = *member;
    member->is_dropped = true;
}

static void write_members(JsonWriter *writer, const Outline *outline) {
    for (size_t i = 0; i < outline->members.count; i++)
        if (!outline->members.items[i]->is_dropped)
            outline_write(json_write_key(writer, outline->members.items[i]->key), outline->members.items[i]);
}

void outline_write(JsonWriter *writer, const Outline *outline) {
    if (outline->value.size) {
        json_write_raw(writer, (Str){outline->value.data, outline->value.size});
        return;
    }
    json_begin_object(writer);
    write_members(writer, outline);
    json_end_object(writer);
}
