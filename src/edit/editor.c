#include "base/path.h"
#include "edit/frame.h"
#include "edit/session.h"
#include "edit/sites.h"
#include "pipeline/jobs.h"

Editor *editor_create(const ProjectOptions *options, EditorOutlet outlet) {
    Arena first = {0};
    Editor *editor = ARENA_NEW(&first, Editor);
    *editor = (Editor){first, *options, .outlet = outlet};
    editor->sites = ARENA_NEW(&editor->arena, Sites);
    editor->meshes = ARENA_NEW(&editor->arena, Meshes);
    editor->frame = ARENA_NEW(&editor->arena, Frame);
    editor->answer.arena = editor->report.arena = &editor->arena;
    editor_clear_said(editor);
    return editor;
}

void editor_destroy(Editor *editor) {
    if (!editor)
        return;
    stage_close(editor->stage);
    stage_close(editor->asset);
    workspace_close(editor->workspace);
    for (size_t i = 0; i < editor->files.count; i++)
        arena_free(&editor->files.items[i]->arena);
    drafts_free(&editor->drafts);
    history_free(&editor->history);
    recovery_free(editor->recovery);
    holders_free(editor->holders);
    sites_forget(editor->sites);
    meshes_forget(editor->meshes);
    frame_free(editor->frame);
    arena_free(&editor->selection.arena);
    arena_free(&editor->said_arena);
    Arena last = editor->arena;
    arena_free(&last);
}

void editor_clear_said(Editor *editor) {
    arena_reset(&editor->said_arena);
    editor->said = diags_create(&editor->said_arena);
}

bool editor_refuse(Editor *editor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(&editor->said_arena, format, arguments);
    va_end(arguments);
    diag_report(editor->said, DIAG_EDIT_REFUSED, (Place){0}, "%.*s", STR_ARG(message));
    return false;
}

bool editor_expect_stage(Editor *editor) {
    return editor->stage || editor_refuse(editor, "no prefab is open");
}

uint32_t editor_number(const Editor *editor, uint64_t id) {
    return editor->stage ? id_map_get(&editor->numbers, id) : NO_INDEX;
}

uint32_t editor_expect_entity(Editor *editor, uint64_t id) {
    uint32_t number = editor_number(editor, id);
    if (editor_expect_stage(editor) && number == NO_INDEX)
        editor_refuse(editor, "%.*s has no entity with the id %016llx", STR_ARG(editor->stage->document.name),
                      (unsigned long long)id);
    return number;
}

// A draft may need what no build has made: something outside the roots, or a part that is cooked on demand.
static void cook_needs(Editor *editor, const Stage *stage) {
    const Workspace *workspace = stage->workspace;
    FileSystem *fs = workspace->project.fs;
    Arena arena = {0};
    StrVec wanted = {0};
    for (size_t i = 0; i < stage->needs.count; i++) {
        Str name = stage->needs.items[i];
        FileInfo info;
        bool is_new = str_map_get(&editor->cooked_needs, name) == NO_INDEX;
        if (is_new)
            str_map_add(&editor->arena, &editor->cooked_needs, str_copy(&editor->arena, name), 0);
        if (is_new || fs->stat(fs, path_join(&arena, workspace->cooked_folder, cooked_file_name(&arena, name)), &info))
            VEC_PUSH(&arena, &wanted, name);
    }
    // Their faults are the build's to report.
    workspace_cook(workspace, &wanted, diags_create(&arena));
    arena_free(&arena);
}

static void index_entities(Editor *editor) {
    Stage *stage = editor->stage;
    const Prefab *prefab = &stage->prefab;
    editor->numbers = (IdMap){0};
    for (size_t row = 0; row < prefab->rows.count; row++)
        id_map_add(&stage->arena, &editor->numbers, prefab_entity_id(prefab, prefab->rows.items[row]),
                   prefab->rows.items[row]);
    sites_forget(editor->sites);
    editor_select(editor, NULL, 0, SELECT_ADD);
}

void editor_adopt_stage(Editor *editor, Stage *stage) {
    Stage **place = stage->is_prefab ? &editor->stage : &editor->asset;
    Stage *former = *place;
    OpenFile *file = editor_find_file(editor, stage->document.name);
    *place = stage;
    editor->version++;
    editor->stage_version++;
    if (stage->is_prefab) {
        index_entities(editor);
    } else if (file) {
        file->cooked.size = 0;
        buffer_add(&file->cooked, stage_cooked(stage));
    }
    stage_close(former);
    if (!editor->leaves_cooking)
        cook_needs(editor, stage);
    if (editor->outlet.cooked)
        editor->outlet.cooked(editor->outlet.user, stage_cooked(stage));
}

bool editor_settle_stage(Editor *editor) {
    if (!editor_expect_stage(editor))
        return false;
    if (!editor->stage->is_revised)
        return true;
    Stage *stage = stage_open(editor->workspace, editor->stage->document.name, editor->said);
    if (stage)
        editor_adopt_stage(editor, stage);
    return stage != NULL;
}

bool editor_open_project(Editor *editor) {
    if (!editor->options.root.size)
        return editor_refuse(editor, "there is no project");
    if (!editor->workspace)
        editor->workspace = workspace_open(&editor->options, &editor->drafts, editor->said);
    return editor->workspace != NULL;
}

// The first error from `first` on that is a cause, and lies in a file. Null if there is none.
static const Diagnostic *first_cause(const Diags *said, size_t first) {
    for (size_t i = first; i < said->list.count; i++) {
        const Diagnostic *each = &said->list.items[i];
        if (each->severity == SEVERITY_ERROR && each->code != DIAG_DEPENDENCY_FAILED && each->file.size)
            return each;
    }
    return NULL;
}

static void say_where_to_mend(Editor *editor, Str name, size_t first) {
    Diags *said = editor->said;
    if (first < said->list.count && said->list.items[first].code == DIAG_DEPENDENCY_FAILED && !first_cause(said, first))
        workspace_report_errors(editor->workspace, name, said);
    const Diagnostic *cause = first_cause(said, first);
    if (!cause || cause->code == DIAG_ASSET_KIND)
        return;
    Str line = cause->line ? str_format(said->arena, ", line %u,", cause->line) : (Str){0};
    diag_note(said, "fix: mend %.*s%.*s outside the editor; %.*s opens once it has no errors", STR_ARG(cause->file),
              STR_ARG(line), STR_ARG(name));
}

bool editor_open(Editor *editor, Str name) {
    if (!editor_open_project(editor))
        return false;
    size_t said_before = editor->said->list.count;
    Stage *stage = stage_open(editor->workspace, name, editor->said);
    if (!stage) {
        say_where_to_mend(editor, name, said_before);
        return false;
    }
    editor_end_step(editor);
    if (stage->is_prefab && !(editor->stage && str_equal(editor->stage->document.name, stage->document.name)))
        editor_select(editor, NULL, 0, SELECT_ONLY);
    editor_adopt_stage(editor, stage);
    return true;
}
