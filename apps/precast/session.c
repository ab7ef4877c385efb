#include "precast/session.h"

#include "base/path.h"
#include "base/text.h"
#include "export/glb.h"
#include "import/o3de/manifest.h"
#include "os/program.h"
#include "player/talk.h"
#include "texture/decode.h"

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

// Without a folder of assets the project's own is one, and an earlier export or screenshot there must not
// block the next.
static bool is_earlier_export(const Call *call, const Project *project, const Asset *asset) {
    bool is_screenshot = call_has(call, OPTION_SCREENSHOT);
    if (strcmp(call->command->name, "export") != 0 && !is_screenshot)
        return false;
    Str name = project_asset_name(call->arena, project, call->operands.items[0]);
    Str bytes = {0};
    if (str_equal(asset->name, str_prefix(name, str_find(name, '#'))))
        return false;
    project->fs->read(project->fs, call->arena, path_join(call->arena, project->root, asset->file), &bytes);
    if (!is_screenshot)
        return glb_is_own(bytes);
    return bytes.size > SCREENSHOT_MARK_AT + SCREENSHOT_MARK_SIZE &&
           memcmp(bytes.data + SCREENSHOT_MARK_AT, SCREENSHOT_MARK, SCREENSHOT_MARK_SIZE) == 0;
}

static bool is_in_image_folder(Arena *arena, const Project *project, Str path) {
    Str real_path = os_real_path(arena, path);
    Str rest;
    for (size_t i = 0; i < project->settings.image_folders.count && real_path.size && image_has_extension(path); i++) {
        Str folder =
            os_real_path(arena, path_join(arena, project->root, project->settings.image_folders.items[i].glob));
        if (folder.size && path_is_below(real_path, folder, &rest))
            return true;
    }
    return false;
}

static bool is_source(const Call *call, const Project *project, Str path) {
    Arena *arena = call->arena;
    const Settings *settings = &project->settings;
    Str file = project_path_from_root(arena, project, path);
    const Asset *asset = project_asset_of_file(arena, project, file);
    bool is_named = str_is(file, SETTINGS_FILE) || str_index(&settings->headers.headers, file) != NOT_FOUND;
    for (size_t i = 0; i < settings->rules.count; i++)
        is_named |= str_index(&settings->rules.items[i].scripts, file) != NOT_FOUND;
    if (asset && is_earlier_export(call, project, asset))
        return false;
    return is_named || is_in_image_folder(arena, project, path) ||
           (asset && (asset->kind != ASSET_FILE || str_ends_with(file, IDENTITY_SUFFIX) ||
                      str_ends_with_folded(file, MANIFEST_SUFFIX) || str_ends_with_folded(file, ASSETINFO_SUFFIX)));
}

// With the name after such an option forgotten, an operand takes its place.
static bool spares_sources(Call *call, const Project *project) {
    static const OptionId options[] = {OPTION_OUTPUT, OPTION_TIMELINE, OPTION_JUNIT, OPTION_REPORT, OPTION_SCREENSHOT};
    size_t errors = call->diags->error_count;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Str path = call_option(call, options[i]);
        // Writing to a link replaces what it leads to.
        Str target = path.size ? os_real_path(call->arena, path) : path;
        if (path.size && (is_source(call, project, path) || (target.size && is_source(call, project, target))))
            call_usage_error(call, "the result would replace the source \"%.*s\"; give the option another file",
                             STR_ARG(path));
    }
    return call->diags->error_count == errors;
}

Session *session_prepare(Call *call, SessionMode mode) {
    Session *session = session_create(call, mode);
    bool is_open = !call->diags->error_count &&
                   project_open(call->arena, &session->project_options, call->diags, &session->project);
    return is_open && spares_sources(call, &session->project) ? session : NULL;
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
