#include "edit/session.h"

static Str name_of(Arena *arena, const Stage *stage) {
    return stage ? str_copy(arena, stage->document.name) : (Str){0};
}

void history_open_step(Editor *editor, const char *label) {
    Step *step = &editor->history.open;
    if (step->deeds.count || editor->history.pending.count)
        return;
    step->label = str_copy(&step->arena, str_from(label));
    step->prefab = name_of(&step->arena, editor->stage);
    step->asset = name_of(&step->arena, editor->asset);
    step->selections[BACKWARDS] = ids_copy(&step->arena, &editor->selection.ids);
}

static Str pending_key(Arena *arena, Str name, Str key) {
    return str_format(arena, "%zu:%.*s%.*s", name.size, STR_ARG(name), STR_ARG(key));
}

Str history_piece_before(const Editor *editor, Arena *arena, Str name, Str key) {
    uint32_t index = str_map_get(&editor->history.pending_by_key, pending_key(arena, name, key));
    return index == NO_INDEX ? (Str){0} : editor->history.pending.items[index].before.text;
}

void history_add_piece(Editor *editor, Str name, Piece before) {
    History *history = &editor->history;
    Arena *arena = &history->pending_arena;
    Arena scratch = {0};
    if (!history_piece_before(editor, &scratch, name, before.key).data) {
        str_map_add(arena, &history->pending_by_key, pending_key(arena, name, before.key),
                    (uint32_t)history->pending.count);
        VEC_PUSH(arena, &history->pending,
                 (Pending){name, {str_copy(arena, before.key), str_copy(arena, before.text)}});
    }
    arena_free(&scratch);
}

static void add_diffs(Step *step, Deed deed, Str before, Str after) {
    Arena arena = {0};
    Syntax *texts[] = {syntax_parse(&arena, deed.name, str_copy(&arena, before), NULL),
                       syntax_parse(&arena, deed.name, str_copy(&arena, after), NULL)};
    for (size_t way = FORWARDS; way <= BACKWARDS; way++)
        deed.diffs[way] = str_copy(
            &step->arena, diff_write(&arena, &(Diff){.document = edits_between(&arena, texts[way], texts[1 - way])}));
    deed.key = str_copy(&step->arena, deed.key);
    VEC_PUSH(&step->arena, &step->deeds, deed);
    arena_free(&arena);
}

void history_close_pieces(Editor *editor) {
    History *history = &editor->history;
    for (size_t i = 0; i < history->pending.count; i++) {
        const Pending *pending = &history->pending.items[i];
        Str now = draft_piece(drafts_find(&editor->drafts, pending->name), pending->before.key);
        if (!str_equal(now, pending->before.text))
            add_diffs(&history->open, (Deed){DEED_PIECE, pending->name, .key = pending->before.key},
                      pending->before.text, now);
    }
    arena_free(&history->pending_arena);
    history->pending_arena = (Arena){0};
    history->pending = (Pendings){0};
    history->pending_by_key = (StrMap){0};
}

void history_add_text(Editor *editor, Str name, Str before, Str after) {
    add_diffs(&editor->history.open, (Deed){DEED_TEXT, .name = name}, before, after);
}

void history_add_file(Editor *editor, Str path, Str before, Str after) {
    Step *step = &editor->history.open;
    Arena *arena = &step->arena;
    Deed deed = {DEED_FILE, str_copy(arena, path), .diffs = {str_copy(arena, after), str_copy(arena, before)}};
    VEC_PUSH(arena, &step->deeds, deed);
}

static void drop_steps(History *history, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        arena_free(&history->steps.items[i].arena);
    for (size_t i = end; i < history->steps.count; i++)
        history->steps.items[first + i - end] = history->steps.items[i];
    history->steps.count -= end - first;
}

void history_free(History *history) {
    drop_steps(history, 0, history->steps.count);
    arena_free(&history->open.arena);
    arena_free(&history->pending_arena);
}

static Step take_open_step(Editor *editor) {
    history_close_pieces(editor);
    Step step = editor->history.open;
    editor->history.open = (Step){0};
    return step;
}

void editor_end_step(Editor *editor) {
    History *history = &editor->history;
    if (!history->open.label.size)
        return;
    Step step = take_open_step(editor);
    if (step.deeds.count) {
        step.selections[FORWARDS] = ids_copy(&step.arena, &editor->selection.ids);
        drop_steps(history, history->done_count, history->steps.count);
        VEC_PUSH(&editor->arena, &history->steps, step);
        history->done_count++;
    } else {
        arena_free(&step.arena);
    }
    editor->version++;
    editor_review_files(editor);
}

static bool replay_diff(Editor *editor, Arena *arena, const Deed *deed, Direction way, Str *text) {
    Diff diff;
    if (!text->data)
        return editor_refuse(editor, "\"%.*s\" is no longer in %.*s", STR_ARG(deed->key), STR_ARG(deed->name));
    return diff_read(arena, deed->name, deed->diffs[way], editor->said, &diff) &&
           diff_apply(arena, &diff.document, deed->name, str_copy(arena, *text), editor->said, text);
}

// The pieces of one draft that follow each other go in together, as they came.
static size_t run_length(const Step *step, size_t first, Direction way) {
    const Deed *deeds = step->deeds.items;
    size_t length = 1;
    for (size_t next = first; deeds[first].kind == DEED_PIECE; length++) {
        next = way == FORWARDS ? next + 1 : next - 1;
        if (next >= step->deeds.count || deeds[next].kind != DEED_PIECE ||
            !str_equal(deeds[next].name, deeds[first].name))
            break;
    }
    return length;
}

static bool replay_run(Editor *editor, Arena *arena, const Deed *deeds, size_t count, Direction way) {
    if (deeds->kind == DEED_FILE)
        return editor_write_source(editor, deeds->name, deeds->diffs[way], deeds->diffs[1 - way]);
    Draft *draft = drafts_find(&editor->drafts, deeds->name);
    if (deeds->kind == DEED_TEXT) {
        Str text = draft_text(draft, arena);
        return replay_diff(editor, arena, deeds, way, &text) && editor_put_text(editor, NULL, deeds->name, text);
    }
    Pieces pieces = {0};
    StrMap places = {0};
    for (size_t i = 0; i < count; i++) {
        const Deed *deed = &deeds[way == FORWARDS ? i : count - 1 - i];
        uint32_t place = str_map_add(arena, &places, deed->key, (uint32_t)pieces.count);
        if (place == pieces.count)
            VEC_PUSH(arena, &pieces, (Piece){deed->key, draft_piece(draft, deed->key)});
        if (!replay_diff(editor, arena, deed, way, &pieces.items[place].text))
            return false;
    }
    return editor_put_pieces(editor, NULL, deeds->name, &pieces);
}

// `done` counts the deeds that are in. It is moved as far as they can be replayed.
static bool replay_to(Editor *editor, const Step *step, size_t *done, size_t goal) {
    while (*done != goal) {
        Direction way = *done < goal ? FORWARDS : BACKWARDS;
        size_t count = run_length(step, way == FORWARDS ? *done : *done - 1, way);
        Arena arena = {0};
        bool fits = replay_run(editor, &arena, &step->deeds.items[way == FORWARDS ? *done : *done - count], count, way);
        arena_free(&arena);
        if (!fits)
            return false;
        *done = way == FORWARDS ? *done + count : *done - count;
    }
    return true;
}

// All of the step, or none.
static bool replay(Editor *editor, const Step *step, Direction way) {
    size_t start = way == FORWARDS ? 0 : step->deeds.count;
    size_t done = start;
    bool fits = replay_to(editor, step, &done, step->deeds.count - start);
    if (fits)
        editor_select(editor, step->selections[way].items, step->selections[way].count, SELECT_ONLY);
    else
        replay_to(editor, step, &done, start);
    editor->version++;
    editor_review_files(editor);
    return fits;
}

void editor_cancel_step(Editor *editor) {
    Step step = take_open_step(editor);
    if (step.deeds.count)
        replay(editor, &step, BACKWARDS);
    editor_review_files(editor);
    arena_free(&step.arena);
}

static void show(Editor *editor, const Stage *stage, Str name) {
    if (name.size && !(stage && str_equal(stage->document.name, name)))
        editor_open(editor, name);
}

// A step that no longer fits is dropped, so that it does not bar the way to the others.
static bool take_step(Editor *editor, Direction way) {
    History *history = &editor->history;
    editor_end_step(editor);
    size_t index = way == FORWARDS ? history->done_count : history->done_count - 1;
    if (index >= history->steps.count)
        return false;
    const Step *step = &history->steps.items[index];
    show(editor, editor->stage, step->prefab);
    if (str_equal(step->deeds.items[0].name, step->asset))
        show(editor, editor->asset, step->asset);
    bool fits = replay(editor, step, way);
    history->done_count = index + (way == FORWARDS && fits);
    if (!fits) {
        editor_refuse(editor, "\"%.*s\" no longer fits the files, and is dropped from the history",
                      STR_ARG(step->label));
        drop_steps(history, index, index + 1);
    }
    return fits;
}

bool editor_undo(Editor *editor) {
    return take_step(editor, BACKWARDS);
}

bool editor_redo(Editor *editor) {
    return take_step(editor, FORWARDS);
}

Str editor_undo_label(const Editor *editor) {
    const History *history = &editor->history;
    return history->done_count ? history->steps.items[history->done_count - 1].label : (Str){0};
}

Str editor_redo_label(const Editor *editor) {
    const History *history = &editor->history;
    return history->done_count < history->steps.count ? history->steps.items[history->done_count].label : (Str){0};
}
