// Within os: the small steps that each system supplies, for the code that both share.
#pragma once

#include "base/hash.h"
#include "base/path.h"
#include "os/files.h"
#include "os/process.h"

// Those that return an int return zero, or an errno value.
int system_truncate(FileHandle file);
int system_sync(FileHandle file);
// Whether the path itself, and no link there, is that open file.
bool system_is_file(Str path, FileHandle file);
bool system_is_ordinary_file(Str path);

// The calls of os_disk that only look.
int disk_stat(FileSystem *fs, Str path, FileInfo *info);
void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count);
int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing);
int64_t disk_now(FileSystem *fs);

// Where a file is written before it takes its name. The dot hides it from builds. It is always the same, so that the
// next write clears what a killed one left; whoever uses it holds a lock on it. This is a printf format.
#define TEMPORARY_FORMAT "%.*s.precast-%016llx.tmp"
#define TEMPORARY_ARGUMENTS(path) \
    (int)((path).size - path_file_name(path).size), str_chars(path), (unsigned long long)hash_fnv(path_file_name(path))

// From a channel that has input. Returns how many bytes it gave, which may be none, or -1 at its end.
ptrdiff_t system_receive(FileHandle handle, char *bytes, size_t size);
bool system_child_has_ended(const Channel *channel);
void system_kill_group(const Channel *channel);

// The file that holds this code: a program, or the builder's library.
Str system_own_file(Arena *arena);
// Fills all of it, or returns false.
bool system_random(void *bytes, size_t size);
