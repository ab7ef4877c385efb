// Taking in what has changed on the disk. If that cannot be opened, the editor stays with the last good state.
#include "base/text.h"
#include "edit/session.h"
#include "edit/sites.h"
#include "pipeline/sources.h"
#include "prefab/edit/compare.h"
#include "json/expect.h"

enum { BASE, MINE, THEIRS };

Str editor_merge(Arena *arena, Str file, const Str versions[3], bool keeps_mine, Diags *conflicts) {
    Transaction transaction;
    if (!transaction_open(&transaction, arena, file, versions[MINE], conflicts))
        return (Str){0};
    Str newline = syntax_newline(transaction.draft);
    Syntax *base = syntax_parse(arena, file, text_with_newlines(arena, versions[BASE], newline), conflicts);
    Syntax *theirs = syntax_parse(arena, file, text_with_newlines(arena, versions[THEIRS], newline), conflicts);
    if (!base || !theirs || !json_expect(base->source, JSON_OBJECT, conflicts) ||
        !json_expect(theirs->source, JSON_OBJECT, conflicts))
        return (Str){0};
    size_t first = conflicts->list.count;
    prefabs_merge(&transaction, base, theirs);
    // Their notes speak of markers, which a draft never has.
    for (size_t i = first; i < conflicts->list.count; i++)
        conflicts->list.items[i].notes.count = 0;
    prefabs_settle(transaction.draft, keeps_mine);
    return syntax_text(transaction.draft);
}

// An open file that has changed.
typedef struct Arrival {
    OpenFile *file;
    Str bytes;
    Str versions[3];
    Str merged; // With mine where they conflict.
} Arrival;

typedef struct Refresh {
    Editor *editor;
    Arena *arena;
    VEC(Arrival) arrivals;
    Workspace *workspace; // The new one, until it is the editor's.
    Diags *conflicts;
    Diags *unreadable;
    Diags *faults; // Why the new workspace will not do.
} Refresh;

static void find_arrivals(Refresh *refresh, pc_conflict_choice choice) {
    Editor *editor = refresh->editor;
    Arena *arena = refresh->arena;
    for (size_t i = 0; i < editor->files.count; i++) {
        OpenFile *file = editor->files.items[i];
        Str bytes = editor_read_source(editor, arena, file->file);
        if (!bytes.data || str_equal(bytes, file->saved))
            continue;
        Arrival arrival = {file, bytes,
                           .versions = {text_decode(arena, file->saved),
                                        draft_text(drafts_find(&editor->drafts, file->name), arena),
                                        text_decode(arena, bytes)}};
        Diags *found = diags_create(arena);
        arrival.merged = file->is_unsaved ? editor_merge(arena, file->file, arrival.versions, true, found)
                                          : arrival.versions[THEIRS];
        diags_add_all(arrival.merged.data ? refresh->conflicts : refresh->unreadable, found);
        // What is no JSON cannot be merged, and takes the place of unsaved work only if that is the choice.
        if (!arrival.merged.data && choice == PC_CONFLICT_FAILS)
            continue;
        arrival.merged = arrival.merged.data ? arrival.merged : arrival.versions[MINE];
        VEC_PUSH(arena, &refresh->arrivals, arrival);
    }
}

static Stage *open_again(const Editor *editor, Workspace *workspace, const Stage *former, Diags *diags) {
    return former ? stage_open(workspace, editor_name_in(editor, workspace, former->document.name), diags) : NULL;
}

// A data asset that cannot be opened is closed, but holds nothing up.
static bool move_to(Refresh *refresh, Workspace *workspace, Diags *faults) {
    Editor *editor = refresh->editor;
    Workspace *former = editor->workspace;
    Stage *former_asset = editor->asset;
    editor_lend_drafts(editor, workspace);
    Stage *stage = open_again(editor, workspace, editor->stage, faults);
    bool is_adopted = stage || !editor->stage;
    Stage *asset = is_adopted ? open_again(editor, workspace, former_asset, editor->said) : NULL;
    editor_settle_names(editor, workspace, is_adopted);
    if (!is_adopted)
        return false;
    editor->workspace = workspace;
    editor->asset = NULL;
    editor->stage_version++;
    meshes_forget(editor->meshes);
    sites_forget(editor->sites);
    stage_close(former_asset);
    if (stage)
        editor_adopt_stage(editor, stage);
    if (asset)
        editor_adopt_stage(editor, asset);
    if (workspace != former) {
        workspace_close(former);
        refresh->workspace = NULL;
    }
    return true;
}

typedef enum Attempt { ATTEMPT_MERGED, ATTEMPT_MINE, ATTEMPT_NOTHING } Attempt;

static void put_texts(const Refresh *refresh, Attempt attempt) {
    for (size_t i = 0; i < refresh->arrivals.count; i++) {
        const Arrival *arrival = &refresh->arrivals.items[i];
        bool is_mine = attempt == ATTEMPT_NOTHING || (attempt == ATTEMPT_MINE && arrival->file->is_unsaved);
        drafts_put(&refresh->editor->drafts, arrival->file->name, is_mine ? arrival->versions[MINE] : arrival->merged);
    }
}

// Whatever else is broken, the files that have drafts may still be taken into the old workspace.
static bool try_texts(Refresh *refresh, Attempt attempt) {
    Editor *editor = refresh->editor;
    put_texts(refresh, attempt);
    if (refresh->workspace)
        refresh->faults = diags_create(refresh->arena);
    if (refresh->workspace && move_to(refresh, refresh->workspace, refresh->faults)) {
        editor->is_behind = false;
        return true;
    }
    return refresh->arrivals.count && move_to(refresh, editor->workspace, diags_create(refresh->arena));
}

// It is a step, so that undo brings mine back.
static bool take_theirs(Refresh *refresh, const Arrival *arrival) {
    Editor *editor = refresh->editor;
    Arena *arena = refresh->arena;
    const char *label = "Take the file's version";
    Diags *said = editor->said;
    Str merged = editor_merge(arena, arrival->file->file, arrival->versions, false, diags_create(arena));
    editor->said = diags_create(arena);
    bool is_taken = merged.data && editor_put_text(editor, label, arrival->file->name, merged);
    editor->said = said;
    return is_taken || editor_put_text(editor, label, arrival->file->name, arrival->versions[THEIRS]);
}

// What the merge has settled by itself, such as orders that contradict each other.
static void pass_on_warnings(const Refresh *refresh) {
    VEC_EACH (const Diagnostic, diagnostic, &refresh->conflicts->list)
        if (diagnostic->severity != SEVERITY_ERROR)
            diag_add_copy(refresh->editor->said, diagnostic);
}

static bool take_in(Refresh *refresh, pc_conflict_choice choice) {
    Editor *editor = refresh->editor;
    // A choice between values is no leave to drop all else that the other side has done.
    bool is_about_values = refresh->conflicts->error_count && !editor->offers_whole_side;
    bool is_taken = try_texts(refresh, ATTEMPT_MERGED) ||
                    (choice != PC_CONFLICT_FAILS && !is_about_values && try_texts(refresh, ATTEMPT_MINE));
    editor->offers_whole_side = !is_taken && choice != PC_CONFLICT_FAILS && is_about_values;
    if (editor->offers_whole_side) {
        editor->has_conflict = true;
        refresh->conflicts = refresh->faults;
        diag_report(editor->said, DIAG_MERGE_CONFLICT, (Place){0},
                    "the merged files have errors; mend them on the disk, or choose again to take one side whole");
    }
    if (!is_taken) {
        put_texts(refresh, ATTEMPT_NOTHING);
        return false;
    }
    pass_on_warnings(refresh);
    for (size_t i = 0; i < refresh->arrivals.count; i++) {
        const Arrival *arrival = &refresh->arrivals.items[i];
        bool yields = arrival->file->is_unsaved && choice == PC_CONFLICT_TAKES_THEIRS;
        // If theirs cannot be had, the next save asks again.
        if (yields && !take_theirs(refresh, arrival)) {
            is_taken = false;
            continue;
        }
        open_file_set_saved(arrival->file, arrival->bytes);
        editor_announce(editor, arrival->file, NULL);
    }
    editor_review_files(editor);
    return is_taken;
}

bool editor_refresh(Editor *editor, pc_conflict_choice choice) {
    if (!editor->workspace)
        return editor_open_project(editor);
    Arena arena = {0};
    Refresh refresh = {editor, &arena, .conflicts = diags_create(&arena), .unreadable = diags_create(&arena),
                       .faults = diags_create(&arena)};
    history_close_pieces(editor);
    editor_review_files(editor);
    // Whatever keeps a journal from being finished, the new workspace reports.
    Diags *recovery = diags_create(&arena);
    if (sources_recover(&arena, &editor->workspace->project, recovery))
        diags_add_all(editor->said, recovery);
    editor_follow_moves(editor);
    find_arrivals(&refresh, choice);
    editor->version++;
    editor->is_behind = true;
    editor->has_conflict = choice == PC_CONFLICT_FAILS && refresh.conflicts->error_count;
    if (!editor->has_conflict)
        refresh.workspace = workspace_open(&editor->options, &editor->drafts, refresh.faults);
    bool is_taken = !editor->has_conflict && take_in(&refresh, choice);
    diags_add_all(editor->said, editor->has_conflict ? refresh.conflicts : refresh.faults);
    if (choice == PC_CONFLICT_FAILS && refresh.unreadable->error_count) {
        diags_add_all(editor->said, refresh.unreadable);
        editor->is_behind = true;
    }
    workspace_close(refresh.workspace);
    arena_free(&arena);
    return is_taken && !editor->is_behind;
}
