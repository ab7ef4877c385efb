#include "live/editor_link.h"

#include "base/path.h"
#include "live/client/dial.h"
#include "live/courier.h"
#include "os/bell.h"
#include "os/process.h"

#include <math.h>
#include <stdio.h>

#define STOP_SECONDS 1.0
#define RESTART_SECONDS 3.0

enum { PATIENT_FAILURES = 40 };

struct EditorLink {
    Arena arena;
    ChildSetup watcher;
    Channel child; // Zero unless one was started, and has not been seen to end.
    double next_start;
    char trouble[PCL_TROUBLE_ROOM];
    pcl_dialler dialler;
    Alarm alarm;
    Courier courier;
    bool owes_all; // Every draft, since the connection is new.
    bool is_building;
    StrVec wanted;
    StrMap wanted_names;
    size_t open_wants;
    uint64_t stage_version; // The editor's, when its stages were last wanted.
    Arena news_arena;
    Arena diagnostics_arena;
    Diagnostics diagnostics;
};

static void add_option(Arena *arena, StrVec *words, const char *option, Str value) {
    VEC_PUSH(arena, words, str_from(option));
    VEC_PUSH(arena, words, str_copy(arena, value));
}

// It runs in the root, where the include folders would mean something else.
static StrVec watcher_words(Arena *arena, const ProjectOptions *options, Str program) {
    StrVec words = {0};
    Str here = os_real_path(arena, STR("."));
    Str found = os_find_program(arena, here, program);
    VEC_PUSH(arena, &words, str_copy(arena, found.size ? found : program));
    add_option(arena, &words, "watch", STR("--attached"));
    if (options->platform.size)
        add_option(arena, &words, "--platform", options->platform);
    for (size_t i = 0; i < options->include_folders.count; i++)
        add_option(arena, &words, "--include", path_join(arena, here, options->include_folders.items[i]));
    for (size_t i = 0; i < options->defines.count; i++)
        add_option(arena, &words, "--define", options->defines.items[i]);
    return words;
}

EditorLink *editor_link_open(const ProjectOptions *options, Str program) {
    Arena first = {0};
    EditorLink *link = ARENA_NEW(&first, EditorLink);
    *link = (EditorLink){first, .alarm = os_alarm_open()};
    Arena *arena = &link->arena;
    link->watcher = (ChildSetup){watcher_words(arena, options, program), .folder = str_copy(arena, options->root),
                                 .has_own_group = true};
    link->dialler.state_folder =
        str_copy(arena, path_join(arena, options->root, project_state_folder(arena, options))).data;
    pcl_dial_open(&link->dialler);
    os_alarm_set(&link->alarm, NO_FILE, false, 0);
    return link;
}

void editor_link_close(EditorLink *link) {
    if (!link)
        return;
    pcl_dial_close(&link->dialler);
    if (link->child.child)
        os_child_stop(&link->arena, &link->child, STOP_SECONDS);
    os_alarm_close(&link->alarm);
    courier_clear(&link->courier);
    arena_free(&link->news_arena);
    arena_free(&link->diagnostics_arena);
    Arena last = link->arena;
    arena_free(&last);
}

FileHandle editor_link_handle(const EditorLink *link) {
    return link->alarm.handle;
}

// A child never writes to its channel, so input there is its end. One that finds another watcher ends at once.
static void look_after_watcher(EditorLink *link) {
    if (link->child.child && os_wait_for_input(&link->child.link, 1, 0)) {
        Ending ending = os_child_finish(&link->news_arena, &link->child, STOP_SECONDS);
        snprintf(link->trouble, sizeof link->trouble, "precast watch has ended with %.*s\n%.*s", STR_ARG(ending.how),
                 STR_ARG(ending.printed));
        link->child = (Channel){0};
    }
    if (link->child.child || !link->dialler.failures || os_seconds() < link->next_start)
        return;
    int error = os_child_start(&link->news_arena, &link->watcher, &link->child);
    link->next_start = os_seconds() + RESTART_SECONDS;
    if (!error)
        return;
    link->child = (Channel){0};
    snprintf(link->trouble, sizeof link->trouble, "cannot start %s: %s", link->watcher.words.items[0].data,
             os_error_text(error));
}

static void send_want(EditorLink *link, Str name) {
    link->open_wants += link->dialler.is_welcome && pcl_put(&link->dialler.line, "want", name.data, NULL, 0);
}

static void begin_connection(EditorLink *link) {
    link->owes_all = link->is_building = true;
    link->open_wants = 0;
    link->trouble[0] = 0;
    pcl_put(&link->dialler.line, "follow", "cycle", NULL, 0);
    for (size_t i = 0; i < link->wanted.count; i++)
        send_want(link, link->wanted.items[i]);
}

static uint32_t count_of(Json object, const char *key) {
    return (uint32_t)json_number(json_get(object, key)).magnitude;
}

static Diagnostic read_diagnostic(Arena *arena, Json json) {
    Str severity = json_string(json_get(json, "severity"));
    DiagCode code = diag_code_called(json_string(json_get(json, "code")));
    Diagnostic diagnostic = {code == DIAG_CODE_COUNT ? DIAG_RUNTIME : code,
                             str_is(severity, "error")     ? SEVERITY_ERROR
                             : str_is(severity, "warning") ? SEVERITY_WARNING
                                                           : SEVERITY_NOTE,
                             json_string(json_get(json, "message")),
                             json_string(json_get(json, "file")),
                             count_of(json, "line"),
                             count_of(json, "column"),
                             json_string(json_get(json, "excerpt")),
                             count_of(json, "caret"),
                             count_of(json, "caret_size"),
                             .address = json_string(json_get(json, "address"))};
    JSON_EACH (note, json_get(json, "notes"))
        VEC_PUSH(arena, &diagnostic.notes, json_string(note));
    return diagnostic;
}

static void take_cycle(EditorLink *link, Str body, LinkNews *news) {
    Arena *arena = &link->diagnostics_arena;
    arena_reset(arena);
    Json cycle = json_parse(arena, STR("cycle"), str_copy(arena, body), (JsonOptions){0}, NULL);
    link->diagnostics = (Diagnostics){0};
    link->is_building = false;
    news->has_cycle = true;
    news->has_unknown_changes |= json_kind(json_get(cycle, "changed")) != JSON_ARRAY;
    JSON_EACH (name, json_get(cycle, "changed"))
        VEC_PUSH(&link->news_arena, &news->changed, str_copy(&link->news_arena, json_string(name)));
    JSON_EACH (diagnostic, json_get(cycle, "diagnostics"))
        VEC_PUSH(arena, &link->diagnostics, read_diagnostic(arena, diagnostic));
}

// The editor knows of a draft's errors by itself.
static void take(EditorLink *link, const pcl_message *message, LinkNews *news) {
    Str name = str_from(message->argument);
    Str verb = str_cut(&name, ' ');
    if (pcl_is(message, "welcome"))
        begin_connection(link);
    else if (pcl_is(message, "building"))
        link->is_building = true;
    else if (pcl_is(message, "cycle"))
        take_cycle(link, (Str){message->body, message->size}, news);
    else if (pcl_is(message, "refused") && str_is(verb, "pieces"))
        courier_note(&link->courier, name, NULL);
    else if (str_is(verb, "want") && link->open_wants)
        link->open_wants--;
}

// The editor cooks what its stages need, and the watcher would take that away again if the roots do not reach it.
static void want_stages(EditorLink *link, const Editor *editor) {
    const Stage *stages[] = {editor->stage, editor->asset};
    for (size_t i = 0; link->stage_version != editor->stage_version && i < COUNT_OF(stages); i++) {
        if (!stages[i] || !stages[i]->workspace->project.settings.lists_roots)
            continue;
        editor_link_want(link, stages[i]->document.name);
        for (size_t k = 0; k < stages[i]->needs.count; k++)
            editor_link_want(link, stages[i]->needs.items[k]);
    }
    link->stage_version = editor->stage_version;
}

static void send_drafts(EditorLink *link, Editor *editor) {
    pcl_line *line = &link->dialler.line;
    for (size_t i = 0; link->owes_all && i < editor->files.count; i++)
        if (editor->files.items[i]->is_unsaved)
            courier_note(&link->courier, editor->files.items[i]->name, NULL);
    link->owes_all = false;
    pcl_flush(line);
    if (!pcl_unsent(line))
        courier_send(&link->courier, editor, line);
}

static void set_alarm(EditorLink *link, bool has_errands) {
    const pcl_dialler *dialler = &link->dialler;
    bool is_open = dialler->line.socket != PCL_NO_SOCKET;
    double seconds = is_open && dialler->line.fault ? 0 : dialler->is_welcome ? INFINITY : dialler->due - pcl_seconds();
    os_alarm_set(&link->alarm, dialler->line.socket, pcl_unsent(&dialler->line) || has_errands, seconds);
}

LinkNews editor_link_poll(EditorLink *link, Editor *editor) {
    pcl_dialler *dialler = &link->dialler;
    LinkNews news = {0};
    arena_reset(&link->news_arena);
    for (pcl_message message; pcl_dial_take(dialler, &message);)
        take(link, &message, &news);
    if (editor)
        want_stages(link, editor);
    if (!dialler->is_welcome)
        look_after_watcher(link);
    else if (editor)
        send_drafts(link, editor);
    pcl_flush(&dialler->line);
    set_alarm(link, dialler->is_welcome && editor && link->courier.errands.count);
    news.is_connected = dialler->is_welcome;
    news.is_building = news.is_connected && (link->is_building || link->open_wants);
    news.trouble =
        str_from(link->trouble[0] || dialler->failures < PATIENT_FAILURES ? link->trouble : dialler->trouble);
    news.diagnostics = link->diagnostics;
    return news;
}

void editor_link_drafted(EditorLink *link, Str name, const Pieces *pieces) {
    courier_note(&link->courier, name, pieces);
}

void editor_link_want(EditorLink *link, Str name) {
    if (str_map_get(&link->wanted_names, name) != NO_INDEX)
        return;
    VEC_PUSH(&link->arena, &link->wanted, str_copy(&link->arena, name));
    str_map_add(&link->arena, &link->wanted_names, *VEC_LAST(&link->wanted), 0);
    send_want(link, *VEC_LAST(&link->wanted));
    set_alarm(link, false);
}
