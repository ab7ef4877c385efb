#include "os/windows/win32.h"

#include "base/path.h"

#include <errno.h>
#include <wchar.h>

enum { LONGEST_PATH = 32000, LONGEST_PLAIN_FOLDER = MAX_PATH - 2 };

wchar_t *wide_from(Arena *arena, Str text) {
    wchar_t *wide = ARENA_RAW(arena, wchar_t, text.size + 1);
    wide[text.size ? MultiByteToWideChar(CP_UTF8, 0, text.data, (int)text.size, wide, (int)text.size) : 0] = 0;
    return wide;
}

Str text_from_wide(Arena *arena, const wchar_t *text, size_t count) {
    char *bytes = ARENA_RAW(arena, char, 3 * count + 1);
    int size = count ? WideCharToMultiByte(CP_UTF8, 0, text, (int)count, bytes, 3 * (int)count, NULL, NULL) : 0;
    bytes[size] = 0;
    return (Str){bytes, (size_t)size};
}

Str path_from_wide(Arena *arena, const wchar_t *path) {
    Str text = str_replace(arena, text_from_wide(arena, path, wcslen(path)), '\\', '/');
    if (str_starts_with(text, "//?/UNC/"))
        return str_format(arena, "//%.*s", STR_ARG(str_skip(text, strlen("//?/UNC/"))));
    text = str_starts_with(text, "//?/") ? str_skip(text, strlen("//?/")) : text;
    if (text.size > 1 && text.data[1] == ':' && text.data[0] >= 'a')
        *(char *)text.data = (char)(text.data[0] - 'a' + 'A');
    return text;
}

// Empty for a device such as NUL or COM1, and for a stream of a file, "a.fbx:hidden".
static Str full_path(Arena *arena, Str path) {
    if (path.size > LONGEST_PATH || str_find(path, 0) != NOT_FOUND)
        return (Str){0};
    const wchar_t *given = wide_from(arena, path.size ? path : STR("."));
    DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *wide = ARENA_ARRAY(arena, wchar_t, room + 1);
    if (!room || !GetFullPathNameW(given, room, wide, NULL))
        return (Str){0};
    Str full = path_from_wide(arena, wide);
    if (str_starts_with(full, "//./") || !path_is_absolute(full) || str_find(str_skip(full, 2), ':') != NOT_FOUND)
        return (Str){0};
    return path_normalize(arena, full);
}

static wchar_t *with_backslashes(Arena *arena, Str path) {
    return wide_from(arena, str_replace(arena, path, '/', '\\'));
}

wchar_t *long_path(Arena *arena, Str path) {
    Str full = full_path(arena, path);
    if (!full.size)
        return NULL;
    bool is_shared = str_starts_with(full, "//");
    return with_backslashes(arena, str_format(arena, "//?/%s%s", is_shared ? "UNC" : "", full.data + is_shared));
}

wchar_t *plain_path(Arena *arena, Str path) {
    Str full = full_path(arena, path);
    wchar_t *plain = with_backslashes(arena, full);
    if (full.size && wcslen(plain) <= LONGEST_PLAIN_FOLDER)
        return plain;
    const wchar_t *longer = long_path(arena, path);
    size_t room = longer ? wcslen(longer) + 1 : 0;
    wchar_t *shorter = ARENA_ARRAY(arena, wchar_t, room + 1);
    DWORD count = longer ? GetShortPathNameW(longer, shorter, (DWORD)room) : 0;
    if (!count || count > LONGEST_PLAIN_FOLDER)
        return (wchar_t *)longer;
    return with_backslashes(arena, path_from_wide(arena, shorter));
}

bool was_being_removed(void) {
    typedef ULONG(WINAPI * LastStatus)(void);
    const ULONG delete_pending = 0xC0000056;
    if (GetLastError() != ERROR_ACCESS_DENIED)
        return GetLastError() == ERROR_DELETE_PENDING;
    LastStatus last_status =
        (LastStatus)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlGetLastNtStatus");
    SetLastError(ERROR_ACCESS_DENIED);
    return last_status && last_status() == delete_pending;
}

int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return EILSEQ;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_ACCESS_DENIED: return was_being_removed() ? ENOENT : EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return ETXTBSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_CANT_RESOLVE_FILENAME: return ELOOP;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH: return ENOEXEC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    default: return EIO;
    }
}
