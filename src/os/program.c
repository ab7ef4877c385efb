#include "os/program.h"

#include "base/path.h"
#include "os/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <unistd.h>

Str os_program_path(Arena *arena) {
    return os_real_path(arena, STR("/proc/self/exe"));
}

// The file that holds this code: a program in bin/ or lib/precast/, or the builder's library in lib/. Only a library
// has a name here.
static Str own_file(Arena *arena) {
    static const char anchor = 0;
    Dl_info info;
    void *found = NULL;
    const struct link_map *map = dladdr1(&anchor, &info, &found, RTLD_DL_LINKMAP) ? found : NULL;
    return map && map->l_name[0] ? os_real_path(arena, str_from(map->l_name)) : os_program_path(arena);
}

Str os_installed_path(Arena *arena, const char *path) {
    Str folder = path_folder(own_file(arena));
    folder = str_ends_with(folder, "/lib/precast") ? path_folder(folder) : folder;
    return path_join(arena, path_folder(folder), str_from(path));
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
