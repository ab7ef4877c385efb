// Within os: the Windows API, and its text, paths and errors in our terms.
#pragma once

#include "os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define AS_HANDLE(handle) ((HANDLE)(handle))
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

wchar_t *wide_from(Arena *arena, Str text);
Str text_from_wide(Arena *arena, const wchar_t *text, size_t count);

// In the form that has no limit of 260 characters, \\?\C:\x. Null if Windows does not allow the name.
wchar_t *long_path(Arena *arena, Str path);
// In the form that every program knows, unless it is too long for that.
wchar_t *plain_path(Arena *arena, Str path);
// With "/", and a capital for the drive.
Str path_from_wide(Arena *arena, const wchar_t *path);

// GetLastError, as an errno value.
int last_error(void);
// Whether the last call failed on a file that is removed, but keeps its name until another program closes it.
bool was_being_removed(void);
