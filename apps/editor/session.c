// Opening, saving and taking in changes, and how the window answers what the session says to each.
#include "editor/panes.h"

#include "os/program.h"

// Seconds from a change until unsaved work is written, so that a run of changes is written once.
#define KEEP_DELAY 0.5

void diagnostic_add_place(Buffer *out, const Diagnostic *diagnostic) {
    buffer_add(out, diagnostic->file);
    if (diagnostic->line)
        buffer_format(out, ":%u", diagnostic->line);
}

Str session_take_said(App *app) {
    enum { MOST_SHOWN = 20 };
    const Diagnostics *said = &app->editor->said->list;
    Buffer text = {.arena = &app->frame};
    for (size_t i = 0; i < MIN(said->count, MOST_SHOWN); i++) {
        const Diagnostic *diagnostic = &said->items[i];
        diagnostic_add_place(&text, diagnostic);
        buffer_format(&text, "%s%.*s\n", diagnostic->file.size ? ": " : "", STR_ARG(diagnostic->message));
        for (size_t k = 0; k < diagnostic->notes.count; k++)
            buffer_format(&text, "    %.*s\n", STR_ARG(diagnostic->notes.items[k]));
    }
    if (said->count > MOST_SHOWN)
        buffer_format(&text, "And %zu more.", said->count - MOST_SHOWN);
    editor_clear_said(app->editor);
    return str_trim(buffer_text(&text));
}

// They go to the problems pane, in place of the former ones.
static void take_failures(App *app) {
    const Diagnostics *said = &app->editor->said->list;
    arena_free(&app->failure_arena);
    Diags *diags = diags_create(&app->failure_arena);
    for (size_t i = 0; i < said->count; i++)
        diag_add_copy(diags, &said->items[i]);
    app->failures = diags->list;
    app->problems_version++;
    editor_clear_said(app->editor);
}

static void note_visit(App *app) {
    if (app->trail.count)
        preferences_note_visit(&app->preferences, (Visit){app->options.root, *VEC_LAST(&app->trail), app->camera});
}

static void follow_stage(App *app, bool is_nested) {
    const Stage *stage = app->editor->stage;
    if (!stage || (app->trail.count && str_equal(*VEC_LAST(&app->trail), stage->document.name)))
        return;
    note_visit(app);
    size_t index = str_index(&app->trail, stage->document.name);
    app->trail.count = index != NOT_FOUND ? index : is_nested ? app->trail.count : 0;
    VEC_PUSH(&app->arena, &app->trail, str_copy(&app->arena, stage->document.name));
    const Visit *visit = preferences_find_visit(&app->preferences, app->options.root, stage->document.name);
    app->camera = visit ? visit->camera : camera_default();
    if (!visit)
        viewport_frame_selection(app);
    app_wake_in(app, 0);
}

void session_follow_stage(App *app) {
    follow_stage(app, false);
}

bool session_open(App *app, Str prefab, bool is_nested) {
    if (!editor_open(app->editor, prefab))
        return false;
    keep(&app->wanted, (Str){0});
    session_choose_asset(app, (Str){0});
    follow_stage(app, is_nested);
    // It may have been the former prefab that held the disk's changes up.
    app->needs_refresh |= app->editor->is_behind && !app->editor->has_conflict;
    if (app->failures.count && !app->editor->is_behind)
        take_failures(app);
    return true;
}

void session_choose_asset(App *app, Str name) {
    Str kind = catalog_describe(app->editor->workspace, name).kind;
    keep(&app->chosen_asset, name);
    if (is_data_kind(kind) && editor_open(app->editor, app->chosen_asset.text) && app->editor->asset)
        keep(&app->chosen_asset, app->editor->asset->document.name);
    app->chosen_active = app_active(app);
}

// The last one that was open, or else the likeliest level.
static Str first_prefab(App *app) {
    const Visit *visit = preferences_find_visit(&app->preferences, app->options.root, (Str){0});
    if (visit && catalog_describe(app->editor->workspace, visit->prefab).kind.size)
        return visit->prefab;
    Str first = {0};
    for (size_t i = 0; i < app->catalog.entries.count; i++) {
        const Listed *entry = &app->catalog.entries.items[i];
        bool is_level = search_matches(&(Search){"level"}, entry->name) || str_ends_with(entry->name, ".unity");
        if (is_level && str_is(entry->kind, "prefab"))
            return entry->name;
        first = !first.size && entry->icon == ICON_PREFAB ? entry->name : first;
    }
    return first;
}

static bool open_first(App *app) {
    Editor *editor = app->editor;
    catalog_update(&app->catalog, editor->workspace);
    Str name = app->wanted.text.size ? project_asset_name(&app->frame, &editor->workspace->project, app->wanted.text)
                                     : (Str){0};
    if (name.size && !editor_open(editor, name))
        return false;
    keep(&app->wanted, (Str){0});
    Str level = editor->stage ? (Str){0} : str_copy(&app->frame, first_prefab(app));
    bool is_open = !level.size || editor_open(editor, level);
    if (name.size && editor->asset)
        session_choose_asset(app, editor->asset->document.name);
    return is_open;
}

static void ask_about_conflict(App *app, bool saves_afterwards) {
    saves_afterwards |= app->dialog.kind == DIALOG_CONFLICT && app->dialog.saves_afterwards;
    dialog_open(app, DIALOG_CONFLICT, (Str){0}, session_take_said(app));
    app->dialog.saves_afterwards = saves_afterwards;
}

// No build would tell of them, since the merge is over.
static Diags *find_disputed_orders(App *app) {
    Diags *disputes = diags_create(&app->frame);
    VEC_EACH (const Diagnostic, said, &app->editor->said->list)
        if (said->code == DIAG_ORDER_DISPUTED)
            diag_add_copy(disputes, said);
    return disputes;
}

bool session_refresh(App *app, pc_conflict_choice choice) {
    Editor *editor = app->editor;
    bool is_current = editor_refresh(editor, choice);
    app->needs_refresh = app->catalog.is_current = false;
    if (editor->has_conflict) {
        ask_about_conflict(app, false);
        return false;
    }
    const Diags *disputes = find_disputed_orders(app);
    bool had_stage = editor->stage != NULL;
    if (is_current && !had_stage)
        is_current = open_first(app);
    if (is_current)
        editor_clear_said(editor);
    if (!had_stage && (!is_current || app->failures.count))
        app->tab = is_current ? TAB_ASSETS : TAB_PROBLEMS;
    take_failures(app);
    diags_add_all(editor->said, disputes);
    app->notice.version = editor->version;
    if (editor->workspace && !app->has_sought_recovery)
        session_offer_recovery(app);
    return is_current;
}

void session_offer_recovery(App *app) {
    StrVec names = editor_find_recovery(app->editor);
    Buffer text = {.arena = &app->frame};
    for (size_t i = 0; i < names.count; i++)
        buffer_format(&text, "%.*s\n", STR_ARG(names.items[i]));
    if (names.count)
        dialog_open(app, DIALOG_RECOVERY, (Str){0}, buffer_text(&text));
    app->has_sought_recovery = true;
}

bool session_save(App *app) {
    if (editor_save(app->editor)) {
        editor_keep_unsaved(app->editor);
        return true;
    }
    if (app->editor->has_conflict)
        ask_about_conflict(app, true);
    else
        dialog_open(app, DIALOG_FAILED_SAVE, (Str){0}, session_take_said(app));
    return false;
}

void session_quit(App *app) {
    Editor *editor = app->editor;
    Buffer names = {.arena = &app->frame};
    editor_end_step(editor);
    for (size_t i = 0; i < editor->files.count; i++) {
        if (editor->files.items[i]->is_unsaved)
            buffer_format(&names, "%.*s\n", STR_ARG(editor->files.items[i]->name));
    }
    if (names.size)
        dialog_open(app, DIALOG_QUIT, (Str){0}, buffer_text(&names));
    else
        app->is_closing = true;
}

static void hear_cooked(void *user, Str bytes) {
    picture_reload_bytes(user, bytes);
}

static void hear_drafted(void *user, Str name, const Pieces *pieces) {
    App *app = user;
    editor_link_drafted(app->link, name, pieces);
    if (str_equal(name, app->chosen_asset.text))
        thumbnails_outdate(app, name);
}

void session_start(App *app, Str prefab) {
    app->editor = editor_create(&app->options, (EditorOutlet){hear_cooked, hear_drafted, app});
    app->link = editor_link_open(&app->options, os_installed_path(&app->arena, "bin/precast"));
    app->needs_refresh = true;
    keep(&app->wanted, prefab);
}

// After a signal there is little time, so what matters most comes first.
void session_end(App *app) {
    if (app->is_closing)
        editor_forget_unsaved(app->editor);
    else
        editor_keep_unsaved(app->editor);
    note_visit(app);
    preferences_save(&app->preferences);
    editor_link_close(app->link);
    editor_destroy(app->editor);
}

static void poll_link(App *app) {
    LinkNews before = app->news;
    app->news = editor_link_poll(app->link, app->editor);
    const LinkNews *news = &app->news;
    if (news->has_cycle || news->is_connected != before.is_connected || news->is_building != before.is_building ||
        news->trouble.size != before.trouble.size)
        app_wake_in(app, 0);
    if (!news->has_cycle)
        return;
    app->problems_version++;
    app->needs_refresh = true;
    picture_reload(app, news);
    if (news->has_unknown_changes || news->changed.count)
        thumbnails_outdate(app, (Str){0});
}

void session_hear(App *app) {
    poll_link(app);
    // A drag goes on with the entities that it began on.
    if (app->needs_refresh && !app->input.is_down[BUTTON_LEFT] && !app->input.is_released[BUTTON_LEFT] &&
        (app->dialog.kind == DIALOG_NONE || app->dialog.kind == DIALOG_CONFLICT))
        session_refresh(app, PC_CONFLICT_FAILS);
    catalog_update(&app->catalog, app->editor->workspace);
}

static void show_said(App *app) {
    const Diagnostics *said = &app->editor->said->list;
    Notice *notice = &app->notice;
    if (said->count) {
        notice->severity = app->editor->said->error_count ? SEVERITY_ERROR : said->items[0].severity;
        keep(&notice->text, session_take_said(app));
        app_wake_in(app, 0);
    } else if (notice->version != app->editor->version) {
        keep(&notice->text, (Str){0});
    }
    notice->version = app->editor->version;
}

static void keep_unsaved(App *app) {
    double now = window_seconds();
    if (app->kept_version != app->editor->version && (app->has_unsaved || app->keep_time == 0)) {
        app->kept_version = app->editor->version;
        app->keep_time = app->keep_time > 0 ? app->keep_time : now + (app->has_unsaved ? KEEP_DELAY : 0);
    }
    if (app->keep_time == 0 || app->input.is_down[BUTTON_LEFT])
        return;
    if (now < app->keep_time) {
        app_wake_in(app, (float)(app->keep_time - now));
        return;
    }
    app->keep_time = 0;
    editor_keep_unsaved(app->editor);
}

void session_tell(App *app) {
    Editor *editor = app->editor;
    app->has_unsaved = editor_has_unsaved(editor);
    if (app->chosen_asset.text.size && app_active(app) != app->chosen_active)
        keep(&app->chosen_asset, (Str){0});

    keep_unsaved(app);
    show_said(app);
    poll_link(app);
    if (app->needs_refresh && !app->input.is_down[BUTTON_LEFT] && app->dialog.kind == DIALOG_NONE)
        app_wake_in(app, 0);
}
