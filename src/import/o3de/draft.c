#include "import/o3de/draft.h"

#include "json/writer.h"

enum { SHORTEST_VECTOR = 3, LONGEST_VECTOR = 16 };

static size_t index_in(Str step) {
    Number number;
    return step.size && char_is_digit(step.data[0]) && number_parse(step, &number) && number.is_integer
               ? (size_t)MIN(number.magnitude, NO_INDEX)
               : NOT_FOUND;
}

static bool open_container(Arena *arena, Draft *draft) {
    JsonKind kind = json_kind(draft->json);
    if (draft->opened || (kind != JSON_OBJECT && kind != JSON_ARRAY))
        return draft->opened;
    draft->opened = kind;
    JSON_EACH (item, draft->json)
        VEC_PUSH(arena, &draft->items, (Draft){item, .key = json_key(item)});
    return true;
}

// Where the step leads. For a key that is not there, and for "-", that is the end.
static size_t position_of(const Draft *draft, Str step) {
    size_t at = 0;
    if (draft->opened == JSON_ARRAY)
        return str_is(step, "-") ? draft->items.count : index_in(step);
    while (at < draft->items.count && !str_equal(draft->items.items[at].key, step))
        at++;
    return at;
}

Draft *draft_find(Arena *arena, Draft *draft, const Str *steps, size_t count) {
    for (size_t i = 0; draft && i < count; i++) {
        size_t at = open_container(arena, draft) ? position_of(draft, steps[i]) : NOT_FOUND;
        draft = at < draft->items.count ? &draft->items.items[at] : NULL;
    }
    return draft;
}

// What is left out becomes the kind of container that the step asks for.
static bool open_for(Arena *arena, Draft *draft, Str step) {
    bool is_index = str_is(step, "-") || index_in(step) != NOT_FOUND;
    JsonKind kind = json_kind(draft->json);
    if (draft->opened || (kind > JSON_NULL && (kind != JSON_OBJECT || json_first(draft->json).node)))
        return open_container(arena, draft);
    draft->opened = is_index ? JSON_ARRAY : JSON_OBJECT;
    draft->is_default = is_index;
    return true;
}

static void fill_defaults(Arena *arena, Draft *list, size_t at, bool is_number) {
    while (list->is_default && at < LONGEST_VECTOR && list->items.count < MAX(at + 1, is_number * SHORTEST_VECTOR))
        VEC_PUSH(arena, &list->items, (Draft){0});
}

static bool change_item(Arena *arena, Draft *draft, Str step, DraftChange change, Json value) {
    size_t at = position_of(draft, step);
    bool is_list = draft->opened == JSON_ARRAY;
    if (change == DRAFT_REPLACE)
        fill_defaults(arena, draft, at, json_kind(value) == JSON_NUMBER);
    size_t count = draft->items.count;
    if (is_list && (at > count || (at == count && change != DRAFT_ADD)))
        return false;
    if (change == DRAFT_REMOVE) {
        if (at < count)
            memmove(&draft->items.items[at], &draft->items.items[at + 1], (--draft->items.count - at) * sizeof(Draft));
        return true;
    }
    if (at == count || (is_list && change == DRAFT_ADD)) {
        VEC_PUSH(arena, &draft->items, (Draft){0});
        memmove(&draft->items.items[at + 1], &draft->items.items[at], (count - at) * sizeof(Draft));
    }
    draft->items.items[at] = (Draft){value, .key = step};
    return true;
}

bool draft_change(Arena *arena, Draft *draft, const Str *steps, size_t count, DraftChange change, Json value) {
    if (count > JSON_MAX_DEPTH)
        return false;
    for (size_t i = 0; i + 1 < count; i++) {
        if (!open_for(arena, draft, steps[i]))
            return false;
        size_t at = position_of(draft, steps[i]);
        fill_defaults(arena, draft, at, false);
        if (at == draft->items.count && draft->opened == JSON_OBJECT)
            VEC_PUSH(arena, &draft->items, (Draft){.key = steps[i]});
        if (at >= draft->items.count)
            return false;
        draft = &draft->items.items[at];
    }
    return open_for(arena, draft, steps[count - 1]) && change_item(arena, draft, steps[count - 1], change, value);
}

static void write_draft(JsonWriter *writer, const Draft *draft) {
    if (!draft->opened) {
        json_write_raw(writer, json_exists(draft->json) ? json_source(draft->json) : STR("null"));
        return;
    }
    bool is_list = draft->opened == JSON_ARRAY;
    (is_list ? json_begin_array : json_begin_object)(writer);
    for (size_t i = 0; i < draft->items.count; i++)
        write_draft(is_list ? writer : json_write_key(writer, draft->items.items[i].key), &draft->items.items[i]);
    (is_list ? json_end_array : json_end_object)(writer);
}

Json draft_json(Arena *arena, const Draft *draft, Str file) {
    Buffer text = {.arena = arena};
    if (!draft->opened)
        return draft->json;
    write_draft(&(JsonWriter){.out = &text}, draft);
    return json_parse(arena, file, buffer_text(&text), (JsonOptions){.generated = true, .allow_duplicates = true},
                      NULL);
}
