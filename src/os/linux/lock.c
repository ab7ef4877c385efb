#include "os/files.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

static int take_lock(Str path, int operation, FileLock *lock) {
    FileHandle file;
    *lock = (FileLock){0};
    int error = os_disk()->open(os_disk(), path, true, &file);
    if (error)
        return error;
    do
        error = flock((int)file, operation) == 0 ? 0 : errno;
    while (error == EINTR);
    if (error)
        close((int)file);
    else
        *lock = (FileLock){file, true};
    return error == EWOULDBLOCK ? 0 : error;
}

int os_lock(Str path, bool wait, FileLock *lock) {
    return take_lock(path, wait ? LOCK_EX : LOCK_EX | LOCK_NB, lock);
}

int os_lock_shared(Str path, FileLock *lock) {
    return take_lock(path, LOCK_SH, lock);
}

void os_unlock(FileLock *lock) {
    if (lock->held)
        close((int)lock->handle);
    lock->held = false;
}
