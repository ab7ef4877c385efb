// Finding Python, and keeping its processes for the next scene.
#include "base/hash.h"
#include "os/files.h"
#include "os/program.h"
#include "os/threads.h"
#include "os/usual.h"
#include "script/conversation.h"

#include <stdlib.h>

enum { MOST_IDLE = 64 };

struct ScriptPool {
    Str root;
    Monitor *lock;
    ScriptWorker idle[MOST_IDLE]; // The longest idle first.
    size_t idle_count;
};

ScriptPool *script_pool_create(Arena *arena, Str project_root) {
    ScriptPool *pool = ARENA_NEW(arena, ScriptPool);
    pool->root = project_root;
    pool->lock = monitor_create(arena);
    return pool;
}

static void dismiss(ScriptWorker *worker) {
    Arena scratch = {0};
    os_child_stop(&scratch, &worker->channel, 0);
    arena_free(&scratch);
}

void script_pool_destroy(ScriptPool *pool) {
    while (pool->idle_count)
        dismiss(&pool->idle[--pool->idle_count]);
    monitor_destroy(pool->lock);
}

Str pool_root(const ScriptPool *pool) {
    return pool->root;
}

Str script_python(Arena *arena) {
    Str chosen = os_variable(arena, "PRECAST_PYTHON");
    return chosen.size ? chosen : os_usual_python(arena);
}

bool script_python_works(Arena *arena, Str *detail) {
    Str words[] = {
        script_python(arena), STR("-c"),
        STR("import sys; print(sys.executable, sys.version.split()[0]); sys.exit(sys.version_info < (3, 10))")};
    return os_run(arena, &(StrVec){words, COUNT_OF(words), 0}, STR("."), detail);
}

// No build could tell that another variable has changed, so scripts do not get any.
static StrVec script_environment(Arena *arena) {
    static const char *const passed[] = {"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "TERM"};
    static const char *const fixed[] = {"PYTHONHASHSEED=0", "PYTHONUTF8=1", "LC_ALL=C.UTF-8", "TZ=UTC"};
    StrVec environment = {0};
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        Str value = os_variable(arena, passed[i]);
        if (value.data)
            VEC_PUSH(arena, &environment, str_format(arena, "%s=%s", passed[i], value.data));
    }
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, &environment, str_from(fixed[i]));
    return environment;
}

static bool start(const ScriptPool *pool, const ScriptRequest *request, Diags *diags, ScriptWorker *worker) {
    Arena *arena = diags->arena;
    Str words[] = {script_python(arena), STR("-c"),
                   STR("import sys; sys.path[0] = sys.argv.pop(); from precast._worker import main; main()"),
                   os_installed_path(arena, "lib/precast/python")};
    ChildSetup setup = {{words, COUNT_OF(words), 0},
                        script_environment(arena),
                        pool->root,
                        .is_interactive = request->debugging.is_interactive};
    int error = os_child_start(arena, &setup, &worker->channel);
    if (!error)
        return true;
    diag_report(diags, DIAG_PART_MISSING, place_of_file(request->scripts.items[0]),
                "this script needs Python, and %.*s cannot be run: %s", STR_ARG(words[0]), os_error_text(error));
    diag_note(diags, "fix: install Python 3.10 or later (Debian: python3), or set PRECAST_PYTHON to its path");
    return false;
}

static ScriptWorker take_idle(ScriptPool *pool, size_t index) {
    ScriptWorker worker = pool->idle[index];
    memmove(&pool->idle[index], &pool->idle[index + 1], (--pool->idle_count - index) * sizeof worker);
    return worker;
}

bool pool_take(ScriptPool *pool, const ScriptRequest *request, Diags *diags, ScriptWorker *worker) {
    *worker = (ScriptWorker){0};
    for (size_t i = 0; i < request->scripts.count; i++)
        worker->scripts = hash_mix(worker->scripts, hash_quick(request->scripts.items[i]));
    monitor_enter(pool->lock);
    for (size_t i = pool->idle_count; i-- > 0 && !worker->channel.child;)
        if (pool->idle[i].scripts == worker->scripts)
            *worker = take_idle(pool, i);
    monitor_leave(pool->lock);
    return worker->channel.child || start(pool, request, diags, worker);
}

void pool_give_back(ScriptPool *pool, ScriptWorker worker) {
    monitor_enter(pool->lock);
    ScriptWorker oldest = pool->idle_count == MOST_IDLE ? take_idle(pool, 0) : (ScriptWorker){0};
    pool->idle[pool->idle_count++] = worker;
    monitor_leave(pool->lock);
    if (oldest.channel.child)
        dismiss(&oldest);
}
