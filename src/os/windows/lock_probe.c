#include "os/lock_probe.h"

#include "os/windows/locked_byte.h"

#include <io.h>

bool pcl_is_locked(FILE *file) {
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
    OVERLAPPED place = locked_byte();
    if (!LockFileEx(handle, LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place))
        return true;
    UnlockFileEx(handle, 0, 1, 0, &place);
    return false;
}
