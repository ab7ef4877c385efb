// Hearing what happens in folders. On Linux an event is queued before the call that causes it returns. Windows may be
// later, and tells of no open file: each write is HEARD_CLOSED there, and each new name HEARD_MOVED_IN.
#pragma once

#include "os/files.h"

typedef enum FileEventKind {
    HEARD_CREATED,
    HEARD_MOVED_IN,
    HEARD_GONE, // Those up to here change the folder's listing.
    HEARD_WRITTEN,
    HEARD_CLOSED, // By a writer.
    HEARD_TOUCHED,
    HEARD_TOO_MUCH // Some events are lost.
} FileEventKind;

typedef struct FileEvent {
    FileEventKind kind;
    int watch;
    Str name; // Empty for the folder itself.
} FileEvent;

typedef VEC(FileEvent) FileEvents;

enum { NO_WATCH = -1 };

typedef struct WatchQueue {
    FileHandle handle; // For waiting. NO_FILE if the system has none to spare, and then every watch is refused.
    struct WatchedTrees *trees;
} WatchQueue;

#define NO_WATCH_QUEUE ((WatchQueue){.handle = NO_FILE})

// Most watches will be on folders below `root`.
WatchQueue os_watch_open(Str root);
void os_watch_close(WatchQueue queue);
// A folder has one watch, by whatever path it is reached. NO_WATCH comes with the reason, if the folder is there.
int os_watch_add(WatchQueue queue, Str folder, const char **reason);
void os_watch_remove(WatchQueue queue, int watch);
// Those that are queued now.
FileEvents os_watch_read(Arena *arena, WatchQueue queue);

// What a stat does not tell, and a watcher has to know. All but the first are of what a link leads to.
typedef struct PathState {
    bool is_link;
    bool has_other_names; // A file's. Its folder hears nothing of writes through those.
    uint64_t identity;    // Of the inode and of who may use it.
    int error;
    FileInfo info;
} PathState;

PathState os_path_state(Str path); // It ends with a zero.
