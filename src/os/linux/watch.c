#include "os/watch.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

static const struct {
    uint32_t mask;
    FileEventKind kind;
} kinds[] = {
    {IN_CREATE, HEARD_CREATED},
    {IN_MOVED_TO, HEARD_MOVED_IN},
    {IN_DELETE | IN_MOVED_FROM | IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT | IN_IGNORED, HEARD_GONE},
    {IN_MODIFY, HEARD_WRITTEN},
    {IN_CLOSE_WRITE, HEARD_CLOSED},
    {IN_ATTRIB, HEARD_TOUCHED},
    {IN_Q_OVERFLOW, HEARD_TOO_MUCH},
};

WatchQueue os_watch_open(Str root) {
    (void)root;
    return (WatchQueue){.handle = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
}

void os_watch_close(WatchQueue queue) {
    if (queue.handle != NO_FILE)
        close((int)queue.handle);
}

// The kernel accepts a watch there, but hears only of what this machine does.
static bool is_remote(Str folder) {
    static const uint32_t types[] = {NFS_SUPER_MAGIC, SMB_SUPER_MAGIC,  CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                     V9FS_MAGIC,      CEPH_SUPER_MAGIC, AFS_FS_MAGIC,     FUSE_SUPER_MAGIC};
    struct statfs status;
    if (statfs(folder.data, &status) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if ((uint32_t)status.f_type == types[i])
            return true;
    return false;
}

int os_watch_add(WatchQueue queue, Str folder, const char **reason) {
    uint32_t mask = IN_ONLYDIR | IN_EXCL_UNLINK;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        mask |= kinds[i].mask & IN_ALL_EVENTS;
    *reason = queue.handle == NO_FILE ? "the system's limit fs.inotify.max_user_instances is reached"
              : is_remote(folder)     ? "it is on a network or FUSE file system"
                                      : NULL;
    int watch = *reason ? NO_WATCH : inotify_add_watch((int)queue.handle, folder.data, mask);
    if (watch < 0 && !*reason && !os_error_is_missing(errno))
        *reason = errno == ENOSPC ? "the system's limit fs.inotify.max_user_watches is reached" : os_error_text(errno);
    return watch;
}

void os_watch_remove(WatchQueue queue, int watch) {
    inotify_rm_watch((int)queue.handle, watch);
}

FileEvents os_watch_read(Arena *arena, WatchQueue queue) {
    FileEvents events = {0};
    int queued = 0;
    if (queue.handle == NO_FILE || ioctl((int)queue.handle, FIONREAD, &queued) != 0 || queued <= 0)
        return events;
    char *bytes = ARENA_RAW(arena, char, (size_t)queued);
    ssize_t size = read((int)queue.handle, bytes, (size_t)queued);
    if (size != queued)
        VEC_PUSH(arena, &events, (FileEvent){.kind = HEARD_TOO_MUCH});
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (event->mask & kinds[i].mask)
                VEC_PUSH(arena, &events,
                         (FileEvent){kinds[i].kind, event->wd, str_from(event->len ? event->name : "")});
        at += (ssize_t)(sizeof *event + event->len);
    }
    return events;
}
