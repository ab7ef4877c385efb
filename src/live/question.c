#include "live/question.h"

#include "base/embedded.h"
#include "base/path.h"
#include "build/local_cache.h"
#include "build/record.h"
#include "os/program.h"
#include "pipeline/caches.h"
#include "pipeline/jobs.h"

#define GLANCE_SECONDS 0.25

enum { IDLE_GLANCES = 4 };

EMBEDDED_FILE(source_digest_txt);

typedef struct Answer {
    BuildCounts counts;
    size_t error_count; // Some may be past the limit of what is shown.
    Diagnostics diagnostics;
} Answer;

static void transfer(Wire *wire, Answer *answer) {
    WIRE_PLAIN(wire, answer->counts);
    WIRE_PLAIN(wire, answer->error_count);
    diagnostics_transfer(wire, &answer->diagnostics);
}

Str question_socket_path(Arena *arena, const Project *project) {
    return path_join(arena, path_join(arena, project->root, project->state_folder), STR("watch.socket"));
}

static void add_variables(Wire *terms, const char *names) {
    for (Str rest = str_from(names); rest.size;) {
        Str value = os_variable(terms->arena, str_copy(terms->arena, str_cut(&rest, ' ')).data);
        wire_str(terms, &value);
    }
}

// The PATH differs from shell to shell, and matters only to the programs that a build starts.
static bool starts_programs(const Settings *settings) {
    bool starts = settings->checkout.count > 0;
    VEC_EACH (const Rule, rule, &settings->rules)
        starts |= rule->scripts.count || rule->tool;
    return starts;
}

static Digest terms_of(Arena *arena, const Project *project, const PipelineOptions *options) {
    CacheChoice cache = cache_choice(arena, project, options);
    HeaderRequest headers = project->headers;
    Str texts[] = {EMBEDDED(source_digest_txt), os_program_path(arena), project->root,
                   project->settings.text,      cache.address,          script_python(arena),
                   local_cache_folder(arena)};
    bool switches[] = {options->locked, options->strict, cache.is_read_only};
    Wire terms = wire_saver(arena);
    wire_strs(&terms, &(StrVec){texts, COUNT_OF(texts), 0});
    wire_strs(&terms, &headers.defines);
    wire_strs(&terms, &headers.include_folders);
    WIRE_PLAIN(&terms, switches);
    add_variables(&terms, "PRECAST_LIBCLANG LD_LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH HOME TMPDIR");
    if (starts_programs(&project->settings))
        add_variables(&terms, "PATH");
    if (cache.address.size)
        add_variables(&terms, "SSL_CERT_FILE PRECAST_CACHE_TOKEN PRECAST_CACHE_USER PRECAST_CACHE_PASSWORD "
                              "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY "
                              "AWS_SESSION_TOKEN AWS_REGION AWS_DEFAULT_REGION AWS_ENDPOINT_URL AWS_ENDPOINT_URL_S3 "
                              "http_proxy https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY");
    return digest_join(digest_of(buffer_text(&terms.output)), tools_digest(project));
}

static bool receive(Channel *channel, void *bytes, size_t size, double seconds) {
    return os_channel_receive(channel, bytes, size, &seconds, NULL) == RECEIVED;
}

static bool is_project_busy(Arena *arena, const Project *project) {
    FileLock lock;
    bool is_busy = os_lock(pipeline_lock_path(arena, project), false, &lock) == 0 && !lock.held;
    os_unlock(&lock);
    return is_busy;
}

// While the project is locked, the build could not do the work either. A watcher that is silent without it is stuck.
static bool await(Arena *arena, const Project *project, Channel *channel, void (**on_wait)(void)) {
    for (int idle = 0; idle < IDLE_GLANCES;) {
        if (os_wait_for_input(&channel->link, 1, GLANCE_SECONDS))
            return true;
        idle = is_project_busy(arena, project) ? 0 : idle + 1;
        if (!idle && on_wait && *on_wait) {
            (*on_wait)();
            *on_wait = NULL;
        }
    }
    return false;
}

static bool converse(Arena *arena, const Project *project, PipelineOptions *options, Channel *channel, Answer *answer) {
    Digest terms = terms_of(arena, project, options);
    char consent;
    uint64_t size;
    if (!os_channel_send(channel, (Str){(const char *)&terms, sizeof terms}) ||
        !await(arena, project, channel, &options->on_wait) || !receive(channel, &consent, 1, 1) ||
        !await(arena, project, channel, NULL) || !receive(channel, &size, sizeof size, 1) || size > MAX_FILE_SIZE)
        return false;
    char *bytes = ARENA_RAW(arena, char, size);
    if (!receive(channel, bytes, size, 2))
        return false;
    Wire wire = wire_loader(arena, (Str){bytes, size});
    transfer(&wire, answer);
    return !wire.failed;
}

bool question_ask(Arena *arena, const Project *project, PipelineOptions *options, Diags *diags, BuildCounts *counts) {
    Channel channel;
    Answer answer = {0};
    if (!os_socket_connect(arena, question_socket_path(arena, project), &channel))
        return false;
    bool is_answered = converse(arena, project, options, &channel, &answer);
    os_socket_close(&channel);
    if (!is_answered)
        return false;
    for (size_t i = 0; i < answer.diagnostics.count; i++)
        VEC_PUSH(diags->arena, &diags->list, answer.diagnostics.items[i]);
    diags->error_count += answer.error_count;
    *counts = answer.counts;
    return true;
}

bool question_receive(Channel *channel, Digest *terms) {
    return receive(channel, terms, sizeof *terms, GLANCE_SECONDS);
}

bool question_accept(Arena *arena, Channel *channel, Digest terms, const Project *project,
                     const PipelineOptions *options) {
    return digest_equal(terms, terms_of(arena, project, options)) && os_channel_send(channel, STR("y"));
}

void question_answer(Arena *arena, Channel *channel, BuildCounts counts, const Diags *known, const Diags *all) {
    Answer answer = {counts, .error_count = all->error_count - known->error_count};
    for (size_t i = known->list.count; i < all->list.count; i++)
        VEC_PUSH(arena, &answer.diagnostics, all->list.items[i]);
    Wire wire = wire_saver(arena);
    transfer(&wire, &answer);
    uint64_t size = wire.output.size;
    if (os_channel_send(channel, (Str){(const char *)&size, sizeof size}))
        os_channel_send(channel, buffer_text(&wire.output));
}
