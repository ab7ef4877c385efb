// What an edit does to the prefabs that hold the edited one. They are not open, so no stage would tell.
#include "edit/session.h"
#include "prefab/references.h"

// The drafts, but with one as it was before.
typedef struct Past {
    Overlay overlay;
    Overlay *present;
    Str name;
    Str text;
} Past;

static Str past_text(Overlay *overlay, Arena *arena, Str name) {
    Past *past = (Past *)overlay;
    return str_equal(name, past->name) ? str_copy(arena, past->text)
                                       : past->present->text_of(past->present, arena, name);
}

// Those in the prefab's own file. A reference is followed only when its component is read.
// If there are too many problems to list, the notice of that is the last.
static Diagnostics orphans_in(const Editor *editor, Arena *arena, Str name, Overlay *overlay) {
    Reader *reader = editor->workspace->reader;
    PrefabRules rules = editor->workspace->rules;
    Diags *diags = diags_create(arena);
    Arena scratch = {0};
    Prefab prefab;
    rules.overlay = overlay;
    if (prefab_resolve(arena, reader, rules, diags, name, &prefab))
        for (size_t row = 0; row < prefab.rows.count; row++, arena_reset(&scratch))
            prefab_entity_components(&prefab, prefab.rows.items[row], &scratch);
    arena_free(&scratch);
    Diagnostics orphans = {0};
    Str file = reader->find_owner(reader, name).file;
    for (size_t i = 0; i < diags->list.count; i++)
        if (diags->list.items[i].code == DIAG_TOO_MANY ||
            (diags->list.items[i].code == DIAG_ORPHAN && str_equal(diags->list.items[i].file, file)))
            VEC_PUSH(arena, &orphans, diags->list.items[i]);
    return orphans;
}

static uint64_t place_key(const Diagnostic *diagnostic) {
    return ((uint64_t)diagnostic->line << 32 | diagnostic->column) + 1;
}

static void warn_of_holder(Editor *editor, Arena *arena, Str holder, Past *past) {
    Diagnostics now = orphans_in(editor, arena, holder, past->present);
    Diagnostics before = now.count ? orphans_in(editor, arena, holder, &past->overlay) : (Diagnostics){0};
    IdMap known = {0};
    for (size_t i = 0; i < before.count; i++)
        id_map_add(arena, &known, place_key(&before.items[i]), 0);
    for (size_t i = 0; i < now.count; i++) {
        Diagnostic orphan = now.items[i];
        if (orphan.code == DIAG_TOO_MANY) {
            diag_report(editor->said, DIAG_EDIT_PARTIAL, (Place){0},
                        "%.*s has too many problems to tell all that this edit orphans there", STR_ARG(holder));
            continue;
        }
        if (id_map_get(&known, place_key(&orphan)) != NO_INDEX)
            continue;
        orphan.message =
            str_format(arena, "this edit orphans \"%.*s\" in %.*s", STR_ARG(orphan.address), STR_ARG(holder));
        orphan.notes.count = orphan.notes.count && str_starts_with(orphan.notes.items[0], ORPHAN_KEPT);
        diag_add_copy(editor->said, &orphan);
        diag_note(editor->said, "fix: undo it, or open that prefab and settle the orphan; its build fails until then");
    }
}

void editor_warn_of_outer_orphans(Editor *editor, Str name, Str before) {
    Arena arena = {0};
    Arena scratch = {0};
    Past past = {{past_text}, editor->workspace->rules.overlay, name, before};
    StrVec holders = editor_find_holders(editor, &arena, name);
    for (size_t i = 0; i < holders.count; i++, arena_reset(&scratch))
        warn_of_holder(editor, &scratch, holders.items[i], &past);
    arena_free(&scratch);
    arena_free(&arena);
}
