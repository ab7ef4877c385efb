#include "os/program.h"

#include "base/path.h"
#include "os/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

Str os_program_path(Arena *arena) {
    return os_real_path(arena, STR("/proc/self/exe"));
}

Str os_installed_path(Arena *arena, const char *path) {
    return path_join(arena, path_folder(path_folder(os_program_path(arena))), str_from(path));
}

size_t os_terminal_width(FILE *stream) {
    struct winsize size;
    if (!isatty(fileno(stream)) || str_is(str_from(getenv("TERM")), "dumb"))
        return 0;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

Library *os_library_open(Arena *arena, const char *name, Str *reason) {
    Library *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        *reason = str_copy(arena, str_from(dlerror()));
    return library;
}

// ISO C has no cast between data and function pointers, so this copies the bits.
AnyFunction os_library_function(Library *library, const char *name) {
    void *symbol = dlsym(library, name);
    AnyFunction function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

AnyFunction os_module_function(Arena *arena, const char *module, const char *name, Str *reason) {
    Str path = os_installed_path(arena, str_format(arena, "lib/precast/%s.so", module).data);
    Library *library = os_library_open(arena, path.data, reason);
    AnyFunction function = library ? os_library_function(library, name) : NULL;
    if (library && !function)
        *reason = str_format(arena, "%s is from another version of Precast", path.data);
    return function;
}

uint64_t os_random(void) {
    uint64_t bits = (uint64_t)os_disk()->now(os_disk()) ^ (uint64_t)getpid() << 40;
    uint64_t noise = 0;
    return getrandom(&noise, sizeof noise, 0) > 0 ? noise : bits;
}

static int spawn(Arena *arena, const StrVec *words, Str folder, int output, pid_t *child) {
    char **arguments = ARENA_ARRAY(arena, char *, words->count + 1);
    posix_spawn_file_actions_t actions;
    for (size_t i = 0; i < words->count; i++)
        arguments[i] = (char *)str_copy(arena, words->items[i]).data;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, str_copy(arena, folder).data);
    int error = words->count ? posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ) : ENOENT;
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool os_run(Arena *arena, const StrVec *words, Str folder, Str *output) {
    int ends[2];
    pid_t child = 0;
    int status = 1;
    Buffer said = {.arena = arena};
    if (pipe2(ends, O_CLOEXEC) != 0) {
        *output = str_from(os_error_text(errno));
        return false;
    }
    int error = spawn(arena, words, folder, ends[1], &child);
    close(ends[1]);
    char chunk[4096];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) != 0 && (size > 0 || errno == EINTR);)
        buffer_add_bytes(&said, chunk, size > 0 ? (size_t)size : 0);
    close(ends[0]);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    *output = error ? str_from(os_error_text(error)) : str_trim(buffer_text(&said));
    return status == 0;
}
