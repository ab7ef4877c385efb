// The parts of an installation. This code runs from bin/, lib/ or lib/precast/.
#include "base/path.h"
#include "os/program.h"
#include "os/system.h"

#ifdef _WIN32
#define MODULE_SUFFIX ".dll"
#else
#define MODULE_SUFFIX ".so"
#endif

Str os_installed_path(Arena *arena, const char *path) {
    Str folder = path_folder(system_own_file(arena));
    folder = str_ends_with(folder, "/lib/precast") ? path_folder(folder) : folder;
    return path_join(arena, path_folder(folder), str_from(path));
}

AnyFunction os_module_function(Arena *arena, const char *module, const char *name, Str *reason) {
    Str path = os_installed_path(arena, str_format(arena, "lib/precast/%s" MODULE_SUFFIX, module).data);
    FileInfo info;
    bool is_built = os_disk()->stat(os_disk(), path, &info) == 0;
    if (!is_built)
        *reason = str_format(arena, "this Precast has no %s", path.data);
    Library *library = is_built ? os_library_open(arena, path.data, reason) : NULL;
    AnyFunction function = library ? os_library_function(library, name) : NULL;
    if (library && !function)
        *reason = str_format(arena, "%s is from another version of Precast", path.data);
    return function;
}
