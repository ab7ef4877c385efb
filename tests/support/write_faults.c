// Preloaded below the os layer: logs each call that changes the disk, and makes one of them go wrong.
//
// FAULT_LOG is the log; nothing happens while that file is missing. Calls count if their path is below FAULT_BELOW and
// does not match FAULT_SPARED. The one numbered FAULT_AT, from 1, meets the FAULT_KIND:
//   kill: SIGKILL, after half the bytes of a write.      once: EIO.
//   full: ENOSPC from then on, for all that needs room.  dead: EIO from then on, for everything.
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef enum Verdict { PASSES, FAILS, KILLS } Verdict;

static atomic_long call_count;

// Children would number their calls anew.
__attribute__((constructor)) static void spare_children(void) {
    unsetenv("LD_PRELOAD");
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool is_kind(const char *kind) {
    return strcmp(setting("FAULT_KIND"), kind) == 0;
}

static void make_absolute(const char *path, char *full, size_t room) {
    char here[PATH_MAX] = "";
    bool is_relative = path[0] != '/' && getcwd(here, sizeof here);
    snprintf(full, room, "%s%s%s", here, is_relative ? "/" : "", path);
}

static bool log_call(const char *call, const char *path, const char *source) {
    int log = openat(AT_FDCWD, setting("FAULT_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log < 0)
        return false;
    dprintf(log, "%s\t%s\t%s\n", call, path, source);
    close(log);
    return true;
}

static Verdict judge(const char *call, const char *path, const char *source, bool needs_room) {
    char full[2 * PATH_MAX];
    const char *below = setting("FAULT_BELOW");
    make_absolute(path, full, sizeof full);
    if (strncmp(full, below, strlen(below)) != 0 || fnmatch(setting("FAULT_SPARED"), full, 0) == 0 ||
        !log_call(call, full, source))
        return PASSES;
    long number = ++call_count;
    long first = strtol(setting("FAULT_AT"), NULL, 10);
    bool lasts = is_kind("dead") || (is_kind("full") && needs_room);
    if (!first || number < first || (number > first && !lasts))
        return PASSES;
    errno = is_kind("full") ? ENOSPC : EIO;
    return is_kind("kill") ? KILLS : FAILS;
}

static Verdict judge_open_file(const char *call, int file) {
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && path[0] == '/' ? judge(call, path, "", true) : PASSES;
}

static bool stops(Verdict verdict) {
    if (verdict == KILLS)
        kill(getpid(), SIGKILL);
    return verdict != PASSES;
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    mode_t mode = flags & O_CREAT ? va_arg(more, mode_t) : 0;
    va_end(more);
    struct stat status;
    bool changes = stat(path, &status) == 0 ? (flags & O_TRUNC) && status.st_size : flags & O_CREAT;
    return changes && stops(judge("create", path, "", true)) ? -1 : openat(AT_FDCWD, path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size) {
    Verdict verdict = judge_open_file("write", file);
    ssize_t put = verdict == FAILS ? -1 : syscall(SYS_write, file, bytes, verdict == KILLS ? size / 2 : size);
    return stops(verdict) ? -1 : put;
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t at) {
    Verdict verdict = judge_open_file("write", file);
    ssize_t put = verdict == FAILS ? -1 : syscall(SYS_pwrite64, file, bytes, verdict == KILLS ? size / 2 : size, at);
    return stops(verdict) ? -1 : put;
}

int ftruncate(int file, off_t size) {
    return stops(judge_open_file("truncate", file)) ? -1 : (int)syscall(SYS_ftruncate, file, size);
}

// The power never fails here, so waiting for the disk would only cost time.
int fsync(int file) {
    return stops(judge_open_file("sync", file)) ? -1 : 0;
}

int rename(const char *from, const char *to) {
    char source[2 * PATH_MAX];
    make_absolute(from, source, sizeof source);
    return stops(judge("rename", to, source, false)) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    return exists(path) && stops(judge("remove", path, "", false)) ? -1 : unlinkat(AT_FDCWD, path, 0);
}

int mkdir(const char *path, mode_t mode) {
    return !exists(path) && stops(judge("mkdir", path, "", true)) ? -1
                                                                  : (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}
