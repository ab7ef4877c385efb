#include "os/program.h"

#include "base/path.h"
#include "os/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <unistd.h>

StrVec os_start(Arena *arena, int count, char **arguments) {
    StrVec words = {0};
    // A parent may have left it ignored, and then no child's status could be had.
    signal(SIGCHLD, SIG_DFL);
    for (int i = 0; i < count; i++)
        VEC_PUSH(arena, &words, str_from(arguments[i]));
    return words;
}

Str os_variable(Arena *arena, const char *name) {
    const char *value = getenv(name);
    return value ? str_copy(arena, str_from(value)) : (Str){0};
}

Str os_program_path(Arena *arena) {
    return os_real_path(arena, STR("/proc/self/exe"));
}

// Only a library has a name here.
Str system_own_file(Arena *arena) {
    static const char anchor = 0;
    Dl_info info;
    void *found = NULL;
    const struct link_map *map = dladdr1(&anchor, &info, &found, RTLD_DL_LINKMAP) ? found : NULL;
    return map && map->l_name[0] ? os_real_path(arena, str_from(map->l_name)) : os_program_path(arena);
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

enum { LIBRARY_HEAD = 4096 };

static Str head_of_file(Arena *arena, Str folder, const char *name) {
    int file = folder.size ? open(path_join(arena, folder, str_from(name)).data, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return (Str){0};
    char *head = ARENA_RAW(arena, char, LIBRARY_HEAD);
    ssize_t size = read(file, head, LIBRARY_HEAD);
    close(file);
    return size == LIBRARY_HEAD ? (Str){head, LIBRARY_HEAD} : (Str){0};
}

static Str head_in_memory(Library *library) {
    void *found = NULL;
    Dl_info info;
    const struct link_map *map = library && dlinfo(library, RTLD_DI_LINKMAP, &found) == 0 ? found : NULL;
    return map && dladdr(map->l_ld, &info) ? (Str){info.dli_fbase, LIBRARY_HEAD} : (Str){0};
}

// A process that runs for long keeps the library that it has, whatever becomes of the file.
Str os_library_head(Arena *arena, const char *name, const char *folder) {
    Str head = head_in_memory(dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD));
    for (Str rest = str_from(getenv("LD_LIBRARY_PATH")); rest.size && !head.size;)
        head = head_of_file(arena, str_cut(&rest, ':'), name);
    if (!head.size)
        head = head_of_file(arena, str_from(folder), name);
    return head.size ? head : head_in_memory(dlopen(name, RTLD_LAZY | RTLD_LOCAL));
}

bool system_random(void *bytes, size_t size) {
    return getrandom(bytes, size, 0) == (ssize_t)size;
}
