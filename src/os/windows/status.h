// Within os: the calls of the disk that only look.
#pragma once

#include "os/windows/win32.h"

int disk_stat(FileSystem *fs, Str path, FileInfo *info);
void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count);
int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing);
int64_t disk_now(FileSystem *fs);
