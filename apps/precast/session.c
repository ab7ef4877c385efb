#include "precast/session.h"

#include "base/text.h"
#include "os/program.h"
#include "precast/result_files.h"

enum { BAR_WIDTH = 24, PAINT_NANOSECONDS = 50000000 };

static void paint_bar(void *user, size_t done, size_t known, Str subject) {
    Session *session = user;
    int64_t now = os_disk()->now(os_disk());
    if (now < session->next_paint)
        return;
    session->next_paint = now + PAINT_NANOSECONDS;
    session->has_bar = true;
    Arena scratch = {0};
    Buffer line = {.arena = &scratch};
    size_t filled = done * BAR_WIDTH / known;
    buffer_add_char(&line, '[');
    buffer_fill(&line, '#', filled);
    buffer_fill(&line, '-', BAR_WIDTH - filled);
    buffer_format(&line, "] %zu/%zu ", done, known);
    buffer_add_printable(&line, subject);
    // A line that wrapped could not be painted over.
    size_t size = MIN(line.size, os_terminal_width(stderr) - 1);
    while (size < line.size && size > 0 && !utf8_char_size(str_skip(buffer_text(&line), size)))
        size--;
    fprintf(stderr, "\r%.*s\033[K", (int)size, line.data);
    arena_free(&scratch);
}

static void say_waiting(void) {
    fputs("Waiting for another build of this project to end.\n", stderr);
}

static size_t thread_count(Call *call) {
    Str text = call_option(call, OPTION_THREADS);
    size_t count = 0;
    for (size_t i = 0; i < text.size && count <= BUILD_MAX_THREADS; i++)
        count = char_is_digit(text.data[i]) ? count * 10 + (size_t)(text.data[i] - '0') : SIZE_MAX;
    if (call_has(call, OPTION_THREADS) && (count == 0 || count > BUILD_MAX_THREADS))
        call_usage_error(call, "-j takes a number from 1 to %d, not \"%.*s\"", BUILD_MAX_THREADS, STR_ARG(text));
    return count;
}

Session *session_create(Call *call, SessionMode mode) {
    Session *session = ARENA_NEW(call->arena, Session);
    session->call = call;
    session->project_options = (ProjectOptions){call_option(call, OPTION_PLATFORM), call->options[OPTION_INCLUDE],
                                                .defines = call->options[OPTION_DEFINE]};
    session->options =
        (PipelineOptions){thread_count(call),
                          mode == SESSION_DRY,
                          call_has(call, OPTION_LOCKED),
                          .strict = call_has(call, OPTION_STRICT),
                          .only = call_has(call, OPTION_ONLY),
                          .verifies = call_has(call, OPTION_VERIFY),
                          .cache = {call_option(call, OPTION_CACHE), call_has(call, OPTION_CACHE_READ_ONLY)},
                          .cluster = call_option(call, OPTION_CLUSTER),
                          .on_wait = say_waiting};
    if (!call->json && os_terminal_width(stderr) > 0)
        session->options.progress = (BuildProgress){paint_bar, session};
    return session;
}

Session *session_prepare(Call *call, SessionMode mode) {
    Session *session = session_create(call, mode);
    bool is_open = !call->diags->error_count &&
                   project_open(call->arena, &session->project_options, call->diags, &session->project);
    return is_open && result_files_spare_sources(call, &session->project) ? session : NULL;
}

Session *session_open(Call *call, SessionMode mode) {
    Session *session = session_prepare(call, mode);
    if (session)
        session->pipeline = pipeline_open(call->arena, &session->project, &session->options, call->diags);
    return session && session->pipeline ? session : NULL;
}

void session_clear_bar(Session *session) {
    if (session->has_bar)
        fputs("\r\033[K", stderr);
    session->has_bar = false;
}

BuildCounts session_finish(Session *session) {
    BuildCounts counts = pipeline_finish(session->pipeline);
    session_clear_bar(session);
    return counts;
}
