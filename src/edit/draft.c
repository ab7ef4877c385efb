#include "edit/draft.h"

#include "base/text.h"
#include "json/scan.h"

static Str text_of(Overlay *overlay, Arena *arena, Str name) {
    const Draft *draft = drafts_find((Drafts *)overlay, name);
    return draft ? draft_text(draft, arena) : (Str){0};
}

Overlay *drafts_overlay(Drafts *drafts) {
    drafts->overlay.text_of = text_of;
    return &drafts->overlay;
}

void drafts_free(Drafts *drafts) {
    for (size_t i = 0; i < drafts->list.count; i++)
        arena_free(&drafts->list.items[i]->arena);
    arena_free(&drafts->arena);
    *drafts = (Drafts){drafts->overlay, .arena = {0}};
}

Draft *drafts_find(const Drafts *drafts, Str name) {
    uint32_t index = str_map_get(&drafts->by_name, name);
    return index != NO_INDEX && drafts->list.items[index]->text.data ? drafts->list.items[index] : NULL;
}

Draft *drafts_put(Drafts *drafts, Str name, Str bytes) {
    if (str_map_get(&drafts->by_name, name) == NO_INDEX) {
        Draft *added = ARENA_NEW(&drafts->arena, Draft);
        added->name = str_copy(&drafts->arena, name);
        str_map_add(&drafts->arena, &drafts->by_name, added->name, (uint32_t)drafts->list.count);
        VEC_PUSH(&drafts->arena, &drafts->list, added);
    }
    Draft *draft = drafts->list.items[str_map_get(&drafts->by_name, name)];
    Arena former = draft->arena;
    *draft = (Draft){.name = draft->name};
    draft->text = str_copy(&draft->arena, text_decode(&draft->arena, bytes));
    arena_free(&former);
    return draft;
}

void drafts_drop(Drafts *drafts, Str name) {
    Draft *draft = drafts_find(drafts, name);
    if (!draft)
        return;
    arena_free(&draft->arena);
    *draft = (Draft){.name = draft->name};
}

static Str stretch(Str text, size_t from, size_t to) {
    return (Str){text.data + from, to - from};
}

static DraftSpan span_of(Json json) {
    return (DraftSpan){json.node->key, json.node->value, (uint32_t)json_source(json).size, 0};
}

static size_t span_end(const DraftSpan *span) {
    return (size_t)span->start + span->size;
}

void draft_index(Draft *draft) {
    if (draft->is_indexed)
        return;
    Arena scratch = {0};
    Json root = json_parse(&scratch, draft->name, draft->text, (JsonOptions){0}, NULL);
    Json entities = json_get(root, "entities");
    draft->is_indexed = true;
    draft->has_pieces = json_kind(root) == JSON_OBJECT && (!entities.node || json_kind(entities) == JSON_OBJECT);
    draft->entities = entities.node ? span_of(entities) : (DraftSpan){.start = (uint32_t)draft->text.size};
    draft->head = str_prefix(draft->text, draft->entities.start);
    draft->tail = str_skip(draft->text, span_end(&draft->entities));
    draft->revised_root.arena = &draft->arena;
    JSON_EACH (entity, draft->has_pieces ? entities : (Json){0}) {
        Str key = entity.node->key_has_escapes ? str_copy(&draft->arena, json_key(entity)) : json_key(entity);
        str_map_add(&draft->arena, &draft->by_key, key, (uint32_t)draft->spans.count);
        VEC_PUSH(&draft->arena, &draft->keys, key);
        VEC_PUSH(&draft->arena, &draft->spans, span_of(entity));
    }
    arena_free(&scratch);
}

static Str span_text(const Draft *draft, const DraftSpan *span) {
    const Buffer *revised = span->revised ? &draft->revised.items[span->revised - 1] : NULL;
    return revised ? (Str){revised->data, revised->size} : stretch(draft->text, span->start, span_end(span));
}

Str draft_text(const Draft *draft, Arena *arena) {
    if (!draft->has_pieces)
        return str_copy(arena, draft->text);
    Buffer out = {.arena = arena};
    size_t at = draft->entities.start;
    buffer_reserve(&out, draft->text.size + draft->text.size / 16);
    buffer_add(&out, draft->head);
    for (size_t i = 0; i < draft->spans.count; i++) {
        const DraftSpan *span = &draft->spans.items[i];
        if (!span->revised)
            continue;
        buffer_add(&out, stretch(draft->text, at, span->start));
        buffer_add(&out, span_text(draft, span));
        at = span_end(span);
    }
    buffer_add(&out, stretch(draft->text, at, span_end(&draft->entities)));
    buffer_add(&out, draft->tail);
    return buffer_text(&out);
}

static DraftSpan *find_span(Draft *draft, Str key) {
    draft_index(draft);
    uint32_t index = str_map_get(&draft->by_key, key);
    return index == NO_INDEX ? NULL : &draft->spans.items[index];
}

static Str root_text(Buffer *out, const Draft *draft, Str head, Str tail) {
    buffer_add(out, head);
    buffer_add_text(out, draft->entities.size ? "{}" : "");
    buffer_add(out, tail);
    return buffer_text(out);
}

Str draft_piece(Draft *draft, Str key) {
    const DraftSpan *span = find_span(draft, key);
    if (key.size || !draft->has_pieces)
        return span ? span_text(draft, span) : (Str){0};
    return draft->revised_root.size ? buffer_text(&draft->revised_root)
                                    : root_text(&draft->revised_root, draft, draft->head, draft->tail);
}

Str draft_indent(Draft *draft, Str key) {
    const DraftSpan *span = find_span(draft, key);
    size_t start = span ? span->key : 0;
    while (start > 0 && draft->text.data[start - 1] != '\n')
        start--;
    Str line = str_skip(draft->text, start);
    return str_prefix(line, line.size - str_skip_spaces(line).size);
}

// Where a root's piece has its empty "entities"; its end if the draft has none. NOT_FOUND if it is no such piece.
static size_t find_gap(const Draft *draft, Str text) {
    Arena scratch = {0};
    Json root = json_parse(&scratch, draft->name, str_copy(&scratch, text), (JsonOptions){0}, NULL);
    Json entities = json_get(root, "entities");
    bool fits = json_kind(root) == JSON_OBJECT && str_is(json_source(entities), draft->entities.size ? "{}" : "");
    size_t gap = !fits ? NOT_FOUND : entities.node ? entities.node->value : text.size;
    arena_free(&scratch);
    return gap;
}

static bool set_root(Draft *draft, Str text) {
    size_t gap = draft->has_pieces ? find_gap(draft, text) : NOT_FOUND;
    if (gap == NOT_FOUND)
        return false;
    draft->revised_root.size = 0;
    buffer_add(&draft->revised_root, text);
    draft->head = str_prefix(buffer_text(&draft->revised_root), gap);
    draft->tail = str_skip(buffer_text(&draft->revised_root), gap + strlen("{}"));
    return true;
}

bool draft_set_piece(Draft *draft, Piece piece) {
    DraftSpan *span = find_span(draft, piece.key);
    if (!piece.key.size)
        return set_root(draft, piece.text);
    if (!span)
        return false;
    if (!span->revised) {
        VEC_PUSH(&draft->arena, &draft->revised, (Buffer){.arena = &draft->arena});
        span->revised = (uint32_t)draft->revised.count;
    }
    Buffer *revised = &draft->revised.items[span->revised - 1];
    revised->size = 0;
    buffer_add(revised, piece.text);
    return true;
}

static bool take(Str text, size_t *at, Str expected) {
    bool is_there = str_equal(str_prefix(str_skip(text, *at), expected.size), expected);
    *at += is_there ? expected.size : 0;
    return is_there;
}

// Of the object that starts there, by its brackets alone. Zero if there is none.
static size_t object_end(Str text, size_t at) {
    size_t depth = 0;
    while (at < text.size && (depth || text.data[at] == '{')) {
        char c = text.data[at++];
        for (; c == '"' && at < text.size && text.data[at] != '"'; at++)
            at += text.data[at] == '\\';
        at += c == '"';
        depth += (size_t)(c == '{') - (size_t)(c == '}');
        if (depth == 0)
            return at;
        at = at < text.size ? json_skip_blank(text, at) : at;
    }
    return 0;
}

// Returns the end of the entities that start at `at`, or zero if they differ by more than pieces.
static size_t find_entity_pieces(const Draft *draft, Arena *arena, Str text, size_t at, Pieces *pieces) {
    size_t former = draft->entities.start;
    pieces->count = 0;
    for (size_t i = 0; i < draft->spans.count; i++) {
        const DraftSpan *span = &draft->spans.items[i];
        if (!take(text, &at, stretch(draft->text, former, span->start)))
            return 0;
        former = span_end(span);
        if (take(text, &at, span_text(draft, span)))
            continue;
        size_t end = object_end(text, at);
        if (!end)
            return 0;
        VEC_PUSH(arena, pieces, (Piece){draft->keys.items[i], stretch(text, at, end)});
        at = end;
    }
    return take(text, &at, stretch(draft->text, former, span_end(&draft->entities))) ? at : 0;
}

static size_t entities_size(const Draft *draft) {
    size_t size = draft->entities.size;
    for (size_t i = 0; i < draft->spans.count; i++)
        size += span_text(draft, &draft->spans.items[i]).size - draft->spans.items[i].size;
    return size;
}

bool draft_find_pieces(Draft *draft, Arena *arena, Str text, Pieces *pieces) {
    draft_index(draft);
    *pieces = (Pieces){0};
    size_t start = draft->entities.size ? 0 : text.size;
    // If what precedes the entities has changed, the guess is that nothing else has.
    if (draft->entities.size && !take(text, &start, draft->head))
        start = text.size - MIN(text.size, entities_size(draft) + draft->tail.size);
    size_t end = draft->entities.size ? find_entity_pieces(draft, arena, text, start, pieces) : start;
    if (!draft->has_pieces || !end)
        return false;
    Str root = root_text(&(Buffer){.arena = arena}, draft, str_prefix(text, start), str_skip(text, end));
    if (str_equal(root, draft_piece(draft, (Str){0})))
        return true;
    VEC_PUSH(arena, pieces, (Piece){{0}, root});
    return find_gap(draft, root) == start;
}
