#include "live/server/mail.h"

#include "base/path.h"
#include "os/bell.h"
#include "pipeline/verdict.h"

#include <stdlib.h>

enum { MOST_NAMED_CHANGES = 1000 };

static StrVec copy_of(Arena *arena, const StrVec *names) {
    StrVec copy = {0};
    for (size_t i = 0; i < names->count; i++)
        VEC_PUSH(arena, &copy, str_copy(arena, names->items[i]));
    return copy;
}

StrVec mail_begin_cycle(Mail *mail, Arena *arena) {
    monitor_enter(mail->monitor);
    mail->begun++;
    StrVec wanted = copy_of(arena, &mail->wanted);
    monitor_leave(mail->monitor);
    return wanted;
}

// An editor's temporary file has come and gone, and no job has read it.
static bool is_source(const Lookout *lookout, Arena *scratch, Str path) {
    FileInfo info;
    if (lookout->output_folder.size && str_equal(path_folder(path), lookout->output_folder))
        return false;
    return lookout_find(lookout, NODE_FILE, path) != NO_INDEX || lookout_find(lookout, NODE_LOOK, path) != NO_INDEX ||
           os_disk()->stat(os_disk(), folders_full_path(&lookout->folders, scratch, path), &info) == 0;
}

void mail_tell_changes(Mail *mail, const Lookout *lookout) {
    const Changes *changes = &lookout->changes;
    News *news = &mail->news;
    Arena scratch = {0};
    monitor_enter(mail->monitor);
    mail->is_building = true;
    news->has_unknown_sources |=
        changes->are_unknown || news->sources.count + changes->paths.count > MOST_NAMED_CHANGES;
    for (size_t i = 0; i < changes->paths.count && !news->has_unknown_sources; i++)
        if (changes->states.items[i].is_urgent && is_source(lookout, &scratch, changes->paths.items[i]))
            VEC_PUSH(&news->arena, &news->sources, str_copy(&news->arena, changes->paths.items[i]));
    monitor_leave(mail->monitor);
    arena_free(&scratch);
    os_bell_ring(mail->server_bell);
}

static void add_outputs(News *news, const Graph *graph, Arena *scratch) {
    for (size_t i = 0; i < graph->remarked.count && !news->has_unknown_outputs; i++) {
        uint32_t node = graph->remarked.items[i];
        if (graph->nodes.items[node].type == NODE_OUTPUT)
            VEC_PUSH(&news->arena, &news->outputs, strtoull(str_copy(scratch, graph_name(graph, node)).data, NULL, 16));
        news->has_unknown_outputs = news->outputs.count > MOST_NAMED_CHANGES;
    }
}

static void set_diagnostics(News *news, const Diags *diags) {
    Buffer report = {.arena = &news->arena};
    JsonWriter writer = {.out = &(Buffer){.arena = &news->arena}};
    size_t warning_count = 0;
    json_begin_array(&writer);
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diagnostic *diagnostic = &diags->list.items[i];
        diag_render(&report, diagnostic, false);
        warning_count += diagnostic->severity == SEVERITY_WARNING;
        json_begin_object(&writer);
        diagnostic_write_members(&writer, diagnostic);
        if (diagnostic->excerpt.size) {
            json_write_string(json_member(&writer, "excerpt"), diagnostic->excerpt);
            json_write_uint(json_member(&writer, "caret"), diagnostic->caret);
            json_write_uint(json_member(&writer, "caret_size"), diagnostic->caret_size);
        }
        json_end_object(&writer);
    }
    json_end_array(&writer);
    news->report = buffer_text(&report);
    news->diagnostics = buffer_text(writer.out);
    news->tally = str_format(&news->arena, "%zu %zu", diags->error_count, warning_count);
}

void mail_end_cycle(Mail *mail, const Cycle *cycle, const Graph *graph) {
    News *news = &mail->news;
    monitor_enter(mail->monitor);
    mail->is_building = false;
    news->cycle = mail->begun;
    news->has_roots = cycle->has_roots;
    add_outputs(news, graph, cycle->arena);
    set_diagnostics(news, cycle->diags);
    monitor_leave(mail->monitor);
    os_bell_ring(mail->server_bell);
}

uint64_t mail_next_cycle(Mail *mail) {
    monitor_enter(mail->monitor);
    uint64_t next = mail->begun + 1;
    monitor_leave(mail->monitor);
    return next;
}

uint64_t mail_ask_for_cycle(Mail *mail, const StrVec *wanted) {
    monitor_enter(mail->monitor);
    uint64_t next = mail->begun + 1;
    if (wanted) {
        arena_reset(&mail->wanted_arena);
        mail->wanted = copy_of(&mail->wanted_arena, wanted);
    }
    monitor_leave(mail->monitor);
    os_bell_ring(mail->watcher_bell);
    return next;
}

// The time that it takes says nothing of where they differ.
bool mail_has_token(Mail *mail, Str token) {
    monitor_enter(mail->monitor);
    Str own = str_from(mail->token);
    unsigned difference = !own.size || own.size != token.size;
    for (size_t i = 0; i < MIN(own.size, token.size); i++)
        difference |= (unsigned)(own.data[i] ^ token.data[i]);
    monitor_leave(mail->monitor);
    return !difference;
}

bool mail_collect(Mail *mail, bool *is_building, News *news) {
    os_bell_silence(mail->server_bell);
    monitor_enter(mail->monitor);
    bool goes_on = !mail->is_stopping;
    *is_building = mail->is_building;
    *news = mail->news.cycle ? mail->news : (News){0};
    if (news->cycle)
        mail->news = (News){0};
    monitor_leave(mail->monitor);
    return goes_on;
}
