// The build's diagnostics and the open prefab's own. The chosen one shows its notes, and an orphan its candidates.
#include "editor/panes.h"

enum { SOURCE_FAILURE, SOURCE_ORPHAN, SOURCE_STAGE, SOURCE_BUILD };

typedef struct Problem {
    const Diagnostic *diagnostic;
    size_t orphan; // An index into the stage's, plus one.
} Problem;

typedef struct Problems {
    Arena arena;
    VEC(Problem) list;
    StrMap seen;
    ProblemCounts counts;
    uint64_t versions[2];
    size_t chosen;
} Problems;

SeverityLook severity_look(Severity severity) {
    static const SeverityLook looks[] = {
        {ICON_NOTE, COLOUR_PREFAB}, {ICON_WARNING, COLOUR_WARNING}, {ICON_ERROR, COLOUR_ERROR}};
    return looks[severity];
}

void problems_create(App *app) {
    app->problems = ARENA_NEW(&app->arena, Problems);
}

void problems_destroy(App *app) {
    arena_free(&app->problems->arena);
}

// The stage takes an orphan for a warning, so that it opens, but the build may not.
static Severity severity_of(const App *app, const Problem *problem) {
    bool fails = problem->orphan && !app->editor->workspace->project.settings.prefab_rules.orphans_warn;
    return fails ? SEVERITY_ERROR : problem->diagnostic->severity;
}

// It is left out if an earlier `source` has said the same. Lines do not count, as a draft's differ from the file's.
static void add(App *app, Problem problem, uint32_t source) {
    Problems *problems = app->problems;
    const Diagnostic *diagnostic = problem.diagnostic;
    Str key = str_format(&problems->arena, "%.*s\n%.*s", STR_ARG(diagnostic->file), STR_ARG(diagnostic->message));
    if (str_map_add(&problems->arena, &problems->seen, key, source) != source)
        return;
    VEC_PUSH(&problems->arena, &problems->list, problem);
    problems->counts.errors += severity_of(app, &problem) == SEVERITY_ERROR;
    problems->counts.warnings += severity_of(app, &problem) == SEVERITY_WARNING;
}

static void add_all(App *app) {
    const Stage *stage = app->editor->stage;
    for (size_t i = 0; i < app->failures.count; i++)
        add(app, (Problem){.diagnostic = &app->failures.items[i]}, SOURCE_FAILURE);
    for (size_t i = 0; stage && i < stage->orphans.count; i++)
        add(app, (Problem){&stage->diags->list.items[stage->orphans.items[i].diagnostic], i + 1}, SOURCE_ORPHAN);
    for (size_t i = 0; stage && i < stage->diags->list.count; i++)
        add(app, (Problem){.diagnostic = &stage->diags->list.items[i]}, SOURCE_STAGE);
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        for (size_t i = 0; i < app->news.diagnostics.count; i++) {
            const Diagnostic *diagnostic = &app->news.diagnostics.items[i];
            // The stage knows better which of its own orphans are settled.
            bool is_settled =
                stage && diagnostic->code == DIAG_ORPHAN && str_equal(diagnostic->file, stage->document.file);
            if ((int)diagnostic->severity == severity && !is_settled)
                add(app, (Problem){.diagnostic = diagnostic}, SOURCE_BUILD);
        }
    }
}

ProblemCounts problems_count(App *app) {
    Problems *problems = app->problems;
    if (problems->versions[0] != app->problems_version || problems->versions[1] != app->editor->stage_version) {
        arena_free(&problems->arena);
        *problems =
            (Problems){.versions = {app->problems_version, app->editor->stage_version}, .chosen = problems->chosen};
        add_all(app);
        problems->chosen = problems->chosen < problems->list.count ? problems->chosen : 0;
    }
    return problems->counts;
}

// `text` is the file, and `id` the line.
static void go_to(App *app, const Chore *chore) {
    Editor *editor = app->editor;
    const Asset *asset =
        editor->workspace ? project_asset_of_file(&app->frame, &editor->workspace->project, chore->text) : NULL;
    if (!asset)
        return;
    Str name = str_copy(&app->frame, asset->name);
    bool is_prefab = asset->kind == ASSET_PREFAB;
    uint64_t id = editor_entity_at(editor, chore->text, (uint32_t)chore->id);
    if (is_prefab && !id && !(editor->stage && str_equal(editor->stage->document.name, name)) &&
        session_open(app, name, false))
        id = editor_entity_at(editor, chore->text, (uint32_t)chore->id);
    session_choose_asset(app, is_prefab || id ? (Str){0} : name);
    editor_clear_said(editor); // If it does not open, this pane has the reason already.
    if (id) {
        session_follow_stage(app);
        editor_select(editor, &id, 1, SELECT_ONLY);
        viewport_frame_selection(app);
    }
}

static void draw_list(App *app, Rect rect) {
    Problems *problems = app->problems;
    ui_begin_scroll("list", rect, 4);
    UiRows rows = ui_rows(problems->list.count, 40);
    for (size_t i = rows.start; i < rows.end; i++) {
        const Diagnostic *diagnostic = problems->list.items[i].diagnostic;
        SeverityLook look = severity_look(severity_of(app, &problems->list.items[i]));
        Rect row = row_at(rows, i);
        ui_push_number(i);
        Touch touch = ui_touch("problem", row);
        ui_pop_id();
        landmark("problem", diagnostic->message, row);
        if (i == problems->chosen || touch.is_hovered)
            ui_fill(row, i == problems->chosen ? COLOUR_BUTTON : COLOUR_HOVER, ROUNDING);
        if (touch.is_clicked) {
            problems->chosen = i;
            app_later(app, (Chore){go_to, diagnostic->file, .id = diagnostic->line});
        }
        Buffer place = {.arena = &app->frame};
        diagnostic_add_place(&place, diagnostic);
        buffer_format(&place, "%s%s", place.size ? "  \u00b7  " : "", diag_code_text(diagnostic->code));
        draw_icon(cut_left(&row, 30), look.icon, look.colour);
        row = inset(row, 0, 3);
        draw_text(cut_top(&row, 18), diagnostic->message, FACE_TEXT, COLOUR_TEXT);
        draw_text(row, buffer_text(&place), FACE_SMALL, COLOUR_FAINT);
    }
    ui_end_scroll();
}

// `id` is the orphan, and `other` its candidate.
static void settle(App *app, const Chore *chore) {
    editor_settle_orphan(app->editor, chore->id, chore->other);
}

static void settle_with_selection(App *app, const Chore *chore) {
    editor_settle_orphan_with(app->editor, chore->id, app_active(app));
}

static void drop(App *app, const Chore *chore) {
    editor_drop_orphan(app->editor, chore->id);
}

static void draw_candidates(App *app, size_t index) {
    const Orphan *orphan = &app->editor->stage->orphans.items[index];
    if (orphan->candidates.count)
        add_paragraph(STR("Click what it has become:"), FACE_TEXT, COLOUR_LABEL);
    for (size_t i = 0; i < orphan->candidates.count; i++) {
        Rect row = inset(ui_row(28), 0, 1);
        ui_fill(row, COLOUR_RAISED, ROUNDING);
        if (choice_row(row, ICON_LINK, orphan->candidates.items[i], orphan->reasons.items[i], false))
            app_later(app, (Chore){settle, .id = index, .other = i});
    }
    Rect row = inset(ui_row(34), 0, 5);
    Button other = {"Use Selection", .text = STR("It is the selected entity"), .is_disabled = !app_active(app)};
    if (orphan->is_gone && orphan->mention.thing == THING_NODE) {
        if (button(cut_left(&row, button_width(other)), other))
            app_later(app, (Chore){settle_with_selection, .id = index});
        cut_left(&row, 6);
    }
    Button dropping = {"Drop", .text = STR("Drop it"), .tip = "Takes it out of the file. This can be undone."};
    if (button(cut_left(&row, button_width(dropping)), dropping))
        app_later(app, (Chore){drop, .id = index});
}

static void draw_details(App *app, Rect rect, const Problem *problem) {
    const Diagnostic *diagnostic = problem->diagnostic;
    ui_begin_scroll("details", rect, 10);
    add_paragraph(diagnostic->message, FACE_STRONG, COLOUR_TEXT);
    if (!problem->orphan && diagnostic->excerpt.size)
        add_paragraph(str_trim(diagnostic->excerpt), FACE_SMALL, COLOUR_FAINT);
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        Str note = diagnostic->notes.items[i];
        if (!problem->orphan || str_starts_with(note, "kept"))
            add_paragraph(note, FACE_TEXT, COLOUR_LABEL);
    }
    if (problem->orphan)
        draw_candidates(app, problem->orphan - 1);
    ui_end_scroll();
}

void problems_draw(App *app, Rect rect) {
    const Problems *problems = app->problems;
    if (!problems->list.count) {
        draw_placeholder(rect, ICON_GOOD, "No problems");
        return;
    }
    draw_list(app, cut_left(&rect, (float)(int)(rect.width / 2)));
    ui_fill(cut_left(&rect, 1), COLOUR_BAR, 0);
    draw_details(app, rect, &problems->list.items[problems->chosen]);
}
