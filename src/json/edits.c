#include "json/edits.h"

static const char *const KIND_WORDS[] = {"remove", "put", "layout", NULL};

static StrVec path_to(Arena *arena, const Syntax *item) {
    size_t depth = 0;
    for (const Syntax *step = item; step->parent; step = step->parent)
        depth++;
    StrVec path = {ARENA_RAW(arena, Str, depth), depth, depth};
    for (; item->parent; item = item->parent)
        path.items[--depth] = item->key;
    return path;
}

static bool is_same_layout(const Layout *a, const Layout *b) {
    return str_equal(a->before, b->before) && str_equal(a->head, b->head) && str_equal(a->gap, b->gap) &&
           str_equal(a->after, b->after);
}

static void add_put(Arena *arena, Edits *edits, const Syntax *former, const Syntax *member) {
    Str follows = member->previous ? (Str){str_chars(member->previous->key), member->previous->key.size} : (Str){0};
    VEC_PUSH(arena, edits,
             (Edit){EDIT_PUT, path_to(arena, member), syntax_compact(former), syntax_value_text(member), follows,
                    member->layout, false});
}

static void compare_objects(Arena *arena, Edits *edits, Syntax *before, Syntax *after);

static void compare_members(Arena *arena, Edits *edits, Syntax *before, Syntax *after) {
    bool is_same_value = str_equal(syntax_value_text(before), syntax_value_text(after));
    if (is_same_value && is_same_layout(&before->layout, &after->layout))
        return;
    if (syntax_kind(before) == JSON_OBJECT && syntax_kind(after) == JSON_OBJECT)
        compare_objects(arena, edits, before, after);
    else
        add_put(arena, edits, before, after);
}

// A member that is out of its old order is removed and put in again.
static void compare_objects(Arena *arena, Edits *edits, Syntax *before, Syntax *after) {
    Syntax *expected = syntax_first(before);
    Syntax *first = syntax_first(after);
    if (!is_same_layout(&before->layout, &after->layout) || !str_equal(before->closing, after->closing) ||
        before->ends_with_comma != after->ends_with_comma)
        VEC_PUSH(arena, edits,
                 (Edit){EDIT_LAYOUT, path_to(arena, after), .value = after->closing, .layout = after->layout,
                        .ends_with_comma = after->ends_with_comma});
    SYNTAX_EACH (member, before)
        if (!syntax_find(after, member->key))
            VEC_PUSH(arena, edits, (Edit){EDIT_REMOVE, path_to(arena, member), .was = syntax_compact(member)});
    for (Syntax *member = first; member; member = member->next) {
        Syntax *former = syntax_find(before, member->key);
        // Those that have moved forward are behind us already.
        while (expected && (!syntax_find(after, expected->key) ||
                            syntax_find(after, expected->key)->source.node < member->source.node))
            expected = expected->next;
        if (former && former != expected && expected && former == expected->next)
            expected = former;
        if (former && former == expected) {
            compare_members(arena, edits, former, member);
            expected = expected->next;
            continue;
        }
        if (former)
            VEC_PUSH(arena, edits, (Edit){EDIT_REMOVE, path_to(arena, former), .was = syntax_compact(former)});
        add_put(arena, edits, NULL, member);
    }
}

Edits edits_between(Arena *arena, Syntax *before, Syntax *after) {
    Edits edits = {0};
    compare_objects(arena, &edits, before, after);
    return edits;
}

static bool apply_edit(const Edit *edit, Syntax *root) {
    Syntax *object = NULL;
    Syntax *member = root;
    for (size_t i = 0; i < edit->path.count; i++)
        member = syntax_find(object = member, edit->path.items[i]);
    if (edit->kind == EDIT_LAYOUT) {
        if (syntax_kind(member) != JSON_OBJECT)
            return true;
        syntax_first(member);
        member->layout = edit->layout;
        member->closing = edit->value;
        member->ends_with_comma = edit->ends_with_comma;
        return true;
    }
    if (syntax_kind(object) != JSON_OBJECT || !str_equal(syntax_compact(member), edit->was) ||
        (!member && edit->kind == EDIT_REMOVE))
        return false;
    if (edit->kind == EDIT_REMOVE) {
        syntax_unlink(member);
        return true;
    }
    if (member) {
        member->layout = edit->layout;
        return syntax_set_value(member, edit->value);
    }
    Syntax *previous = edit->follows.data ? syntax_find(object, edit->follows) : NULL;
    return syntax_insert(object, previous || !edit->follows.data ? previous : object->last, *VEC_LAST(&edit->path),
                         edit->layout, edit->value);
}

const Edit *edits_apply(const Edits *edits, Syntax *root) {
    for (size_t i = 0; i < edits->count; i++)
        if (!apply_edit(&edits->items[i], root))
            return &edits->items[i];
    return NULL;
}

void edits_write(JsonWriter *writer, const Edits *edits) {
    json_begin_array(writer);
    VEC_EACH (const Edit, edit, edits) {
        Str layout[] = {edit->layout.before, edit->layout.head, edit->layout.gap, edit->layout.after};
        json_begin_object(writer);
        json_write_strings(json_member(writer, KIND_WORDS[edit->kind]), &edit->path);
        if (edit->was.size)
            json_write_string(json_member(writer, "was"), edit->was);
        if (edit->follows.data)
            json_write_string(json_member(writer, "follows"), edit->follows);
        if (edit->ends_with_comma)
            json_write_bool(json_member(writer, "comma"), true);
        if (edit->kind != EDIT_REMOVE) {
            json_write_string(json_member(writer, "text"), edit->value);
            json_write_strings(json_member(writer, "around"), &(StrVec){layout, COUNT_OF(layout), 0});
        }
        json_end_object(writer);
    }
    json_end_array(writer);
}

bool edits_read(Arena *arena, Json list, Edits *edits) {
    JSON_EACH (item, list) {
        size_t kind = str_choice(json_key(json_first(item)), KIND_WORDS);
        Edit edit = {(EditKind)kind,
                     {0},
                     json_string(json_get(item, "was")),
                     json_string(json_get(item, "text")),
                     json_string(json_get(item, "follows")),
                     .ends_with_comma = json_bool(json_get(item, "comma"))};
        Str *const layout[] = {&edit.layout.before, &edit.layout.head, &edit.layout.gap, &edit.layout.after};
        Json part = json_first(json_get(item, "around"));
        for (size_t i = 0; i < COUNT_OF(layout); i++, part = json_next(part))
            *layout[i] = json_string(part);
        JSON_EACH (step, json_first(item))
            VEC_PUSH(arena, &edit.path, json_string(step));
        if (kind == NOT_FOUND)
            return false;
        VEC_PUSH(arena, edits, edit);
    }
    return json_kind(list) == JSON_ARRAY;
}
