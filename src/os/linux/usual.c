#include "os/usual.h"

#include "base/path.h"
#include "os/files.h"

#define SYSTEM_PYTHON "/usr/bin/python3"

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 30 };

Str os_user_folder(Arena *arena, UserFolder folder) {
    static const char *const places[][2] = {[USER_HOME] = {"HOME", ""},
                                            [USER_CACHES] = {"XDG_CACHE_HOME", ".cache"},
                                            [USER_SETTINGS] = {"XDG_CONFIG_HOME", ".config"}};
    Str chosen = os_variable(arena, places[folder][0]);
    Str home = os_variable(arena, "HOME");
    if (path_is_absolute(chosen))
        return chosen;
    return path_is_absolute(home) ? path_join(arena, home, str_from(places[folder][1])) : (Str){0};
}

Str os_usual_python(Arena *arena) {
    (void)arena;
    FileInfo info;
    return os_disk()->stat(os_disk(), STR(SYSTEM_PYTHON), &info) == 0 ? STR(SYSTEM_PYTHON) : STR("python3");
}

Str os_usual_blender(Arena *arena) {
    (void)arena;
    return STR("blender");
}

static Library *or_else(Arena *arena, Library *found, const char *name) {
    return found ? found : os_library_open(arena, name, &(Str){0});
}

Library *os_usual_libclang(Arena *arena) {
    Library *library = NULL;
    for (int version = OLDEST_CLANG; version <= NEWEST_CLANG && !library; version++) {
        library = or_else(arena, library, str_format(arena, "libclang-%d.so.%d", version, version).data);
        library = or_else(arena, library, str_format(arena, "libclang-%d.so.1", version).data);
    }
    return or_else(arena, or_else(arena, library, "libclang.so.13"), "libclang.so");
}

Library *os_usual_libcurl(Arena *arena, Str *reason) {
    return or_else(arena, os_library_open(arena, "libcurl.so.4", reason), "libcurl-gnutls.so.4");
}

Sha256 *os_usual_sha256(Arena *arena, Str *reason) {
    *reason = STR("libcrypto has no SHA256");
    Library *crypto = os_library_open(arena, "libcrypto.so.3", reason);
    return crypto ? (Sha256 *)os_library_function(crypto, "SHA256") : NULL;
}

StrVec os_system_folders(Arena *arena) {
    StrVec folders = {0};
    Str rest = STR("/usr /usr/bin /usr/include /usr/lib /usr/share /bin /sbin /lib /lib32 /lib64 /etc /opt /nix /snap "
                   "/dev /proc /sys");
    while (rest.size)
        VEC_PUSH(arena, &folders, str_cut(&rest, ' '));
    return folders;
}
