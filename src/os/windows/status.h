// Within os: the calls of the disk that only look.
#pragma once

#include "os/windows/win32.h"

int disk_stat(FileSystem *fs, Str path, FileInfo *info);
void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count);
int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing);
int64_t disk_now(FileSystem *fs);

// For looking at a file or a folder, not into it. It keeps nobody from anything.
HANDLE open_to_look(const wchar_t *path, DWORD flags);
// Returns zero or an errno value.
int read_file_info(HANDLE file, FileInfo *info, BY_HANDLE_FILE_INFORMATION *details);
