#include "os/program.h"

#include "base/path.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <wchar.h>

enum { LONGEST_NAME = 32768, LIBRARY_HEAD = 4096 };

// main's own are in the system's code page, and may have had their wildcards expanded.
StrVec os_start(Arena *arena, int count, char **arguments) {
    (void)arguments;
    StrVec words = {0};
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 0; wide && i < count; i++)
        VEC_PUSH(arena, &words, text_from_wide(arena, wide[i], wcslen(wide[i])));
    LocalFree(wide);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // In a file or a pipe it would be buffered, and a watcher's errors would not show until it ended.
    setvbuf(stderr, NULL, _IONBF, 0);
    SetConsoleOutputCP(CP_UTF8);
    // Children inherit this, so that one that crashes does not wait for a click.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    return words;
}

Str os_variable(Arena *arena, const char *name) {
    const wchar_t *wide_name = wide_from(arena, str_from(name));
    DWORD room = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = ARENA_ARRAY(arena, wchar_t, room + 1);
    DWORD count = GetEnvironmentVariableW(wide_name, value, room);
    return room ? text_from_wide(arena, value, MIN(count, room)) : (Str){0};
}

static Str file_of(Arena *arena, HMODULE module) {
    Arena scratch = {0};
    wchar_t *name = ARENA_RAW(&scratch, wchar_t, LONGEST_NAME + 1);
    name[GetModuleFileNameW(module, name, LONGEST_NAME)] = 0;
    Str path = os_real_path(arena, path_from_wide(&scratch, name));
    arena_free(&scratch);
    return path;
}

Str os_program_path(Arena *arena) {
    return file_of(arena, NULL);
}

Str system_own_file(Arena *arena) {
    static const wchar_t anchor = 0;
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &anchor,
                       &module);
    return file_of(arena, module);
}

size_t os_terminal_width(FILE *stream) {
    HANDLE console = AS_HANDLE(_get_osfhandle(_fileno(stream)));
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode;
    bool has_codes = GetConsoleMode(console, &mode) && GetConsoleScreenBufferInfo(console, &screen) &&
                     SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return has_codes ? (size_t)(screen.srWindow.Right - screen.srWindow.Left + 1) : 0;
}

// Windows would also look in the current folder, which is a project that anyone may have written.
static Str library_path(Arena *arena, const char *name) {
    Str beside = path_join(arena, path_folder(system_own_file(arena)), str_from(name));
    return system_is_ordinary_file(beside) ? beside : os_find_program(arena, STR("."), str_from(name));
}

Library *os_library_open(Arena *arena, const char *name, Str *reason) {
    Str path = library_path(arena, name);
    const wchar_t *wide = path.size ? plain_path(arena, path) : NULL;
    HMODULE module =
        wide ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
    if (!wide)
        *reason = str_format(arena, "%s was not found", name);
    else if (!module)
        *reason = str_format(arena, "%s cannot be loaded: it is no 64-bit library, or lacks another (error %lu)",
                             path.data, GetLastError());
    return (Library *)module;
}

AnyFunction os_library_function(Library *library, const char *name) {
    return (AnyFunction)GetProcAddress((HMODULE)library, name);
}

// It has the link's time stamp and checksum.
Str os_library_head(Arena *arena, const char *name, const char *folder) {
    FileSystem *fs = os_disk();
    FileHandle file;
    if (fs->open(fs, path_join(arena, str_from(folder), str_from(name)), false, &file) != 0)
        return (Str){0};
    char *head = ARENA_RAW(arena, char, LIBRARY_HEAD);
    int error = fs->read_at(fs, file, 0, head, LIBRARY_HEAD);
    fs->close(fs, file);
    return error ? (Str){0} : (Str){head, LIBRARY_HEAD};
}

bool system_random(void *bytes, size_t size) {
    return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}
