// The file system, behind an interface so that tests can fake it. Every call may come from any thread.
#pragma once

#include "base/str.h"

// No file larger than this is read.
#define MAX_FILE_SIZE ((uint64_t)2 << 30)

// Equal stamps mean equal content, unless the file was written within the clock's grain of being stamped.
typedef struct FileStamp {
    uint64_t size;
    int64_t modified; // Nanoseconds since 1970.
    int64_t changed;
    uint64_t inode;
} FileStamp;

typedef struct FileInfo {
    FileStamp stamp;
    bool is_folder;
    bool is_read_only; // By its mode, as version control leaves it, even for a user who could write anyway.
    bool is_executable;
} FileInfo;

typedef struct FolderEntry {
    Str name;
    bool is_folder;
    bool is_link;
} FolderEntry;

typedef VEC(FolderEntry) FolderListing;

typedef enum Durability {
    WRITE_QUICKLY, // For what a build can make again.
    WRITE_DURABLY  // For sources: on the disk before it takes the old file's place, whose mode and links it keeps.
} Durability;

typedef struct StampQuery {
    Str path;
    int error;
    FileStamp stamp;
} StampQuery;

#ifdef _WIN32
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

typedef intptr_t FileHandle;
#define NO_FILE ((FileHandle)-1)

typedef struct FileSystem FileSystem;

// Calls that return an int return zero, or an errno value.
struct FileSystem {
    int (*stat)(FileSystem *fs, Str path, FileInfo *info);
    // The bytes are aligned to eight and followed by a zero.
    int (*read)(FileSystem *fs, Arena *arena, Str path, Str *bytes);
    // Makes missing folders. The file appears whole, by a rename, or not at all.
    int (*write)(FileSystem *fs, Str path, Str bytes, Durability durability);
    int (*remove)(FileSystem *fs, Str path);
    // Sorted by name. Names with a backslash are left out.
    int (*list)(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing);
    // On the clock that stamps files.
    int64_t (*now)(FileSystem *fs);
    // Quicker than a stat of each. Relative paths start at `folder`.
    void (*stamp_all)(FileSystem *fs, Str folder, StampQuery *queries, size_t count);
    // For files that are read and changed in pieces. Opening one for writing makes it, and its folders.
    int (*open)(FileSystem *fs, Str path, bool for_writing, FileHandle *file);
    int (*read_at)(FileSystem *fs, FileHandle file, uint64_t offset, void *bytes, size_t size); // All, or an error.
    int (*write_at)(FileSystem *fs, FileHandle file, uint64_t offset, Str bytes);
    void (*close)(FileSystem *fs, FileHandle file);
};

FileSystem *os_disk(void);

bool os_error_is_missing(int error);
const char *os_error_text(int error);

// Absolute, with links followed. Empty if there is no such path.
Str os_real_path(Arena *arena, Str path);
// Whether a system that ignores case would find a relative path, or a folder on its way, under another spelling.
bool os_is_misspelt(Str folder, Str path);
int os_change_folder(Str folder);
// Sets its time of modification to now.
void os_touch(Str path);
int os_make_executable(Str path);
// It has to be empty.
int os_remove_folder(Str path);

// Durably, making missing folders, and replacing what is there.
int os_move(Str from, Str to);

typedef struct FileLock {
    intptr_t handle;
    bool held;
} FileLock;

// Without `wait`, leaves `held` false if another process has the lock. A process that dies lets go.
int os_lock(Str path, bool wait, FileLock *lock);
// Any number of processes can hold this at once, and os_lock waits for them all.
int os_lock_shared(Str path, FileLock *lock);
void os_unlock(FileLock *lock);
