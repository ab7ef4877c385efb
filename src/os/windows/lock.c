#include "os/windows/locked_byte.h"
#include "os/windows/win32.h"

static int take_lock(Str path, DWORD flags, FileLock *lock) {
    FileHandle file;
    OVERLAPPED place = locked_byte();
    *lock = (FileLock){0};
    int error = os_disk()->open(os_disk(), path, true, &file);
    if (error)
        return error;
    if (LockFileEx(AS_HANDLE(file), flags, 0, 1, 0, &place)) {
        *lock = (FileLock){file, true};
        return 0;
    }
    error = GetLastError() == ERROR_LOCK_VIOLATION ? 0 : last_error();
    CloseHandle(AS_HANDLE(file));
    return error;
}

int os_lock(Str path, bool wait, FileLock *lock) {
    return take_lock(path, LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), lock);
}

int os_lock_shared(Str path, FileLock *lock) {
    return take_lock(path, 0, lock);
}

// Closing alone lets go only some time later.
void os_unlock(FileLock *lock) {
    OVERLAPPED place = locked_byte();
    if (lock->held) {
        UnlockFileEx(AS_HANDLE(lock->handle), 0, 1, 0, &place);
        CloseHandle(AS_HANDLE(lock->handle));
    }
    lock->held = false;
}
