#include "live/courier.h"

#include "edit/session.h"

static Errand *errand_for(Courier *courier, Str name) {
    for (size_t i = 0; i < courier->errands.count; i++)
        if (str_equal(courier->errands.items[i].name, name))
            return &courier->errands.items[i];
    VEC_PUSH(&courier->arena, &courier->errands, (Errand){.name = str_copy(&courier->arena, name)});
    return VEC_LAST(&courier->errands);
}

void courier_note(Courier *courier, Str name, const Pieces *pieces) {
    Errand *errand = errand_for(courier, name);
    errand->is_whole |= !pieces;
    for (size_t i = 0; !errand->is_whole && i < pieces->count; i++) {
        if (str_map_get(&errand->by_key, pieces->items[i].key) != NO_INDEX)
            continue;
        VEC_PUSH(&courier->arena, &errand->keys, str_copy(&courier->arena, pieces->items[i].key));
        str_map_add(&courier->arena, &errand->by_key, *VEC_LAST(&errand->keys), 0);
    }
}

static Str pieces_text(Arena *arena, Draft *draft, const StrVec *keys) {
    JsonWriter writer = {.out = &(Buffer){.arena = arena}};
    json_begin_object(&writer);
    for (size_t i = 0; i < keys->count; i++)
        json_write_string(json_write_key(&writer, keys->items[i]), draft_piece(draft, keys->items[i]));
    json_end_object(&writer);
    return buffer_text(writer.out);
}

void courier_send(Courier *courier, Editor *editor, pcl_line *line) {
    for (size_t i = 0; i < courier->errands.count; i++) {
        const Errand *errand = &courier->errands.items[i];
        const OpenFile *file = editor_find_file(editor, errand->name);
        Draft *draft = file && file->is_unsaved ? drafts_find(&editor->drafts, errand->name) : NULL;
        Str body = !draft             ? (Str){0}
                   : errand->is_whole ? draft_text(draft, &courier->arena)
                                      : pieces_text(&courier->arena, draft, &errand->keys);
        pcl_put(line, !draft ? "drop" : errand->is_whole ? "draft" : "pieces", errand->name.data, body.data, body.size);
    }
    courier_clear(courier);
}

void courier_clear(Courier *courier) {
    arena_free(&courier->arena);
    *courier = (Courier){0};
}
