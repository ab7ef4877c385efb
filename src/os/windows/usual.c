#include "os/usual.h"

#include "base/path.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <bcrypt.h>
#include <wchar.h>

enum { OLDEST_PYTHON = 10, NEWEST_PYTHON = 40, LONGEST_VALUE = 1024, SHA256_SIZE = 32, LARGEST_PIECE = 1 << 30 };

static Str below_variable(Arena *arena, const char *name, const char *path) {
    Str folder = os_variable(arena, name);
    return path_is_absolute(folder) ? path_join(arena, folder, str_from(path)) : (Str){0};
}

Str os_user_folder(Arena *arena, UserFolder folder) {
    static const char *const names[][2] = {[USER_HOME] = {"HOME", "USERPROFILE"},
                                           [USER_CACHES] = {"XDG_CACHE_HOME", "LOCALAPPDATA"},
                                           [USER_SETTINGS] = {"XDG_CONFIG_HOME", "APPDATA"}};
    Str chosen = below_variable(arena, names[folder][0], "");
    return chosen.size ? chosen : below_variable(arena, names[folder][1], "");
}

// The user's comes before the machine's. A null name is the key's default value.
static Str registered_path(Arena *arena, Str key, const wchar_t *name, DWORD view) {
    HKEY roots[] = {HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE};
    wchar_t value[LONGEST_VALUE];
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (RegGetValueW(roots[i], wide_from(arena, key), name, RRF_RT_REG_SZ | view, NULL, value,
                         &(DWORD){sizeof value}) == ERROR_SUCCESS)
            return path_from_wide(arena, value);
    return (Str){0};
}

// Installers register each Python by PEP 514. The PATH's may be only an offer to open the Microsoft Store.
Str os_usual_python(Arena *arena) {
    for (int minor = NEWEST_PYTHON; minor >= OLDEST_PYTHON; minor--) {
        Str key = str_format(arena, "Software\\Python\\PythonCore\\3.%d\\InstallPath", minor);
        Str path = registered_path(arena, key, L"ExecutablePath", 0);
        if (path.size && system_is_ordinary_file(path))
            return path;
    }
    return STR("python");
}

// In the last folder by name that has it, as that is the newest version.
static Str in_newest(Arena *arena, Str folder, const char *path) {
    FolderListing versions = {0};
    if (folder.size)
        os_disk()->list(os_disk(), arena, folder, &versions);
    for (size_t i = versions.count; i-- > 0;) {
        Str found = path_join(arena, path_join(arena, folder, versions.items[i].name), str_from(path));
        if (system_is_ordinary_file(found))
            return found;
    }
    return (Str){0};
}

Str os_usual_blender(Arena *arena) {
    Str installed = in_newest(arena, below_variable(arena, "ProgramFiles", "Blender Foundation"), "blender.exe");
    return installed.size && !os_find_program(arena, STR("."), STR("blender")).size ? installed : STR("blender");
}

static Library *open_first(Arena *arena, const Str *paths, size_t count) {
    Library *library = NULL;
    for (size_t i = 0; i < count && !library; i++)
        library = paths[i].size ? os_library_open(arena, paths[i].data, &(Str){0}) : NULL;
    return library;
}

static Str below(Arena *arena, Str folder, const char *path) {
    return folder.size ? path_join(arena, folder, str_from(path)) : folder;
}

#define IN_VISUAL_STUDIO "/VC/Tools/Llvm/x64/bin/libclang.dll"

Library *os_usual_libclang(Arena *arena) {
    Str llvm = registered_path(arena, STR("Software\\LLVM\\LLVM"), NULL, RRF_SUBKEY_WOW6432KEY);
    Str studio = below_variable(arena, "ProgramFiles", "Microsoft Visual Studio");
    Str paths[] = {below(arena, llvm, "bin/libclang.dll"),
                   below_variable(arena, "ProgramFiles", "LLVM/bin/libclang.dll"),
                   STR("libclang.dll"),
                   in_newest(arena, studio, "Enterprise" IN_VISUAL_STUDIO),
                   in_newest(arena, studio, "Professional" IN_VISUAL_STUDIO),
                   in_newest(arena, studio, "Community" IN_VISUAL_STUDIO)};
    return open_first(arena, paths, COUNT_OF(paths));
}

// The curl.exe of Windows has no library beside it, but Git for Windows brings one.
Library *os_usual_libcurl(Arena *arena, Str *reason) {
    Str git = registered_path(arena, STR("Software\\GitForWindows"), L"InstallPath", 0);
    Str paths[] = {STR("libcurl.dll"), STR("libcurl-x64.dll"), STR("libcurl-4.dll"),
                   below(arena, git, "mingw64/bin/libcurl-4.dll"),
                   below_variable(arena, "ProgramFiles", "Git/mingw64/bin/libcurl-4.dll")};
    *reason = STR("libcurl was not found on the PATH, or in Git for Windows");
    return open_first(arena, paths, COUNT_OF(paths));
}

static unsigned char *sha256(const unsigned char *bytes, size_t size, unsigned char *digest) {
    BCRYPT_ALG_HANDLE algorithm = NULL;
    BCRYPT_HASH_HANDLE hash = NULL;
    memset(digest, 0, SHA256_SIZE);
    if (BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, NULL, 0) != 0)
        return NULL;
    bool is_whole = BCryptCreateHash(algorithm, &hash, NULL, 0, NULL, 0, 0) == 0;
    for (size_t done = 0; is_whole && done < size; done += LARGEST_PIECE)
        is_whole = BCryptHashData(hash, (UCHAR *)bytes + done, (ULONG)MIN(size - done, LARGEST_PIECE), 0) == 0;
    is_whole = is_whole && BCryptFinishHash(hash, digest, SHA256_SIZE, 0) == 0;
    BCryptDestroyHash(hash);
    BCryptCloseAlgorithmProvider(algorithm, 0);
    return is_whole ? digest : NULL;
}

Sha256 *os_usual_sha256(Arena *arena, Str *reason) {
    (void)arena;
    *reason = STR("Windows has no SHA256");
    return sha256((const unsigned char *)"", 0, (unsigned char[SHA256_SIZE]){0}) ? sha256 : NULL;
}

StrVec os_system_folders(Arena *arena) {
    static const char *const names[][2] = {{"SystemRoot", ""},
                                           {"ProgramFiles", ""},
                                           {"ProgramFiles(x86)", ""},
                                           {"ProgramData", ""},
                                           {"LOCALAPPDATA", "Programs"}};
    StrVec folders = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Str folder = below_variable(arena, names[i][0], names[i][1]);
        if (folder.size)
            VEC_PUSH(arena, &folders, folder);
    }
    return folders;
}
