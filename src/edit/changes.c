// A change counts only if the stages can follow it. So what is shown is always what a build of the drafts would give.
#include "edit/session.h"
#include "edit/sites.h"
#include "prefab/placeholders.h"

void editor_announce(Editor *editor, OpenFile *file, const Pieces *pieces) {
    file->has_changed = file->is_unsaved = true;
    editor->version++;
    if (editor->outlet.drafted)
        editor->outlet.drafted(editor->outlet.user, file->name, pieces);
}

// A document is a prefab or data, so at most one stage reads it.
static Stage *stage_that_reads(const Editor *editor, Str name) {
    return editor->stage && stage_reads(editor->stage, name)   ? editor->stage
           : editor->asset && stage_reads(editor->asset, name) ? editor->asset
                                                               : NULL;
}

// One that was missing already may be named again, as by a copy.
static bool misses_nothing_new(Editor *editor, const Stage *stage, const Stage *former, Str file) {
    const Absences *now = stage->prefab.library.absences;
    const Absences *before = former->prefab.library.absences;
    for (size_t i = 0; i < now->list.count; i++)
        if (str_equal(now->list.items[i].file, file) && !absences_include(before, now->list.items[i].name))
            return prefab_adds_no_missing_asset(&stage->prefab.library, before, file, editor->said);
    return true;
}

static bool restage(Editor *editor, const OpenFile *file, bool is_edit) {
    const Stage *former = stage_that_reads(editor, file->name);
    Stage *stage = stage_open(editor->workspace, former ? former->document.name : file->name, editor->said);
    bool is_sound =
        stage && (!is_edit || !former || !stage->is_prefab || misses_nothing_new(editor, stage, former, file->file));
    if (is_sound && former)
        editor_adopt_stage(editor, stage);
    else
        stage_close(stage);
    return is_sound;
}

static bool set_pieces(Draft *draft, const Pieces *pieces) {
    bool fits = true;
    for (size_t i = 0; i < pieces->count; i++)
        fits &= draft_set_piece(draft, pieces->items[i]);
    return fits;
}

static bool follow_pieces(Editor *editor, const OpenFile *file, const Pieces *pieces, Arena *arena, bool is_edit) {
    Stage *stage = stage_that_reads(editor, file->name);
    StageChange change;
    Revising outcome = stage ? stage_revise(stage, file->name, pieces, arena, editor->said, &change) : REVISING_REOPEN;
    if (outcome != REVISED)
        return outcome == REVISING_REOPEN && restage(editor, file, is_edit);
    sites_follow(editor, &change.touched);
    if (change.delta.size && editor->outlet.cooked)
        editor->outlet.cooked(editor->outlet.user, change.delta);
    return true;
}

bool editor_put_pieces(Editor *editor, const char *label, Str name, const Pieces *pieces) {
    OpenFile *file = editor_open_file(editor, name);
    Draft *draft = drafts_find(&editor->drafts, name);
    Arena arena = {0};
    Pieces before = {0};
    Pieces after = {0};
    for (size_t i = 0; file && i < pieces->count; i++) {
        Piece piece = pieces->items[i];
        Str former = draft_piece(draft, piece.key);
        if (str_equal(former, piece.text))
            continue;
        piece.key = str_copy(&arena, piece.key);
        VEC_PUSH(&arena, &before, (Piece){piece.key, str_copy(&arena, former)});
        VEC_PUSH(&arena, &after, piece);
    }
    if (after.count && label)
        history_open_step(editor, label);
    bool is_done = file && (!after.count || ((set_pieces(draft, &after) || editor_refuse(editor, "no such entity")) &&
                                             follow_pieces(editor, file, &after, &arena, label != NULL)));
    if (!is_done)
        set_pieces(draft, &before);
    for (size_t i = 0; is_done && label && i < before.count; i++)
        history_add_piece(editor, file->name, before.items[i]);
    if (is_done && after.count)
        editor_announce(editor, file, &after);
    arena_free(&arena);
    return is_done;
}

static Ids all_ids(const Editor *editor, Arena *arena) {
    const Prefab *prefab = editor->stage ? &editor->stage->prefab : NULL;
    Ids ids = {0};
    for (size_t row = 0; prefab && row < prefab->rows.count; row++)
        VEC_PUSH(arena, &ids, prefab_entity_id(prefab, prefab->rows.items[row]));
    return ids;
}

static bool has_lost_any(const Editor *editor, const Ids *ids) {
    for (size_t i = 0; i < ids->count; i++)
        if (editor_number(editor, ids->items[i]) == NO_INDEX)
            return true;
    return false;
}

bool editor_put_text(Editor *editor, const char *label, Str name, Str text) {
    OpenFile *file = editor_open_file(editor, name);
    if (!file)
        return false;
    Arena arena = {0};
    Str before = draft_text(drafts_find(&editor->drafts, file->name), &arena);
    bool is_done = str_equal(before, text);
    if (!is_done) {
        history_close_pieces(editor);
        if (label)
            history_open_step(editor, label);
        Ids ids = all_ids(editor, &arena);
        drafts_put(&editor->drafts, file->name, text);
        is_done = restage(editor, file, label != NULL);
        if (!is_done)
            drafts_put(&editor->drafts, file->name, before);
        if (is_done && label)
            history_add_text(editor, file->name, before, text);
        if (is_done)
            editor_announce(editor, file, NULL);
        if (is_done && has_lost_any(editor, &ids))
            editor_warn_of_outer_orphans(editor, file->name, before);
    }
    arena_free(&arena);
    return is_done;
}

bool editor_begin(Editor *editor, Transaction *transaction, Arena *arena, const Ids *ids) {
    if (!editor_settle_stage(editor))
        return false;
    const Prefab *prefab = &editor->stage->prefab;
    Found document = editor->stage->document;
    const Draft *draft = drafts_find(&editor->drafts, document.name);
    document.bytes = draft ? draft_text(draft, arena) : document.bytes;
    if (!transaction_resume(transaction, arena, prefab, document, editor->said))
        return false;
    for (size_t i = 0; i < ids->count; i++) {
        uint32_t number = editor_expect_entity(editor, ids->items[i]);
        if (number == NO_INDEX)
            return false;
        VEC_PUSH(arena, &transaction->selection, prefab_entity_address(arena, prefab, number));
    }
    return true;
}

bool editor_commit(Editor *editor, const char *label, Transaction *transaction, bool selects) {
    if (!editor_put_text(editor, label, transaction->document.name, syntax_text(transaction->draft)))
        return false;
    Ids ids = {0};
    for (size_t i = 0; selects && i < transaction->selection.count; i++)
        VEC_PUSH(transaction->arena, &ids, hash_fnv(transaction->selection.items[i]));
    if (selects)
        editor_select(editor, ids.items, ids.count, SELECT_ONLY);
    return true;
}
