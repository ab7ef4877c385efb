#include "os/files.h"

#include "os/linux/posix.h"
#include "os/memory.h"
#include "os/program.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

enum { USUAL_MODE = 0666, LONGEST_ACCESS_LIST = 4096 };

// A file that is to appear whole.
typedef struct WholeFile {
    const char *path;
    Str bytes;
    Durability durability;
    mode_t mode;               // Less the umask.
    const struct stat *former; // Of the file whose owner and permissions it takes. May be null.
} WholeFile;

int system_path(Str path, SystemPath *out) {
    if (path.size == 0)
        path = STR(".");
    if (path.size >= sizeof out->text)
        return ENAMETOOLONG;
    memcpy(out->text, path.data, path.size);
    out->text[path.size] = 0;
    return str_find(path, 0) == NOT_FOUND ? 0 : ENOENT;
}

// Files are copied, not mapped: an exporter that truncates a mapped file would crash the build.
static int read_open_file(int file, Arena *arena, Str *bytes) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
    if ((uint64_t)status.st_size > MAX_FILE_SIZE)
        return EFBIG;
    size_t size = (size_t)status.st_size;
    char *data = ARENA_RAW(arena, char, size + 1);
    size_t done = 0;
    os_expect_to_fill(data, size);
    while (done < size) {
        ssize_t got = read(file, data + done, size - done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return errno;
        done += got > 0 ? (size_t)got : 0;
    }
    data[done] = 0;
    *bytes = (Str){data, done};
    return 0;
}

static int disk_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    (void)fs;
    SystemPath name;
    int error = system_path(path, &name);
    // Without O_NONBLOCK, opening a pipe would wait for ever.
    int file = error ? -1 : open(name.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return error ? error : errno;
    error = read_open_file(file, arena, bytes);
    close(file);
    return error;
}

static bool make_folders_for(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

static int open_making_folders(char *path, int flags, mode_t mode) {
    int file = open(path, flags | O_CREAT | O_CLOEXEC, mode);
    if (file >= 0 || errno != ENOENT)
        return file;
    return make_folders_for(path) ? open(path, flags | O_CREAT | O_CLOEXEC, mode) : -1;
}

// A rename is only as durable as its folder.
static void sync_folder_of(SystemPath path) {
    char *slash = strrchr(path.text, '/');
    if (slash)
        slash[1] = 0;
    int folder = open(slash ? path.text : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static int write_open_file(int file, Str bytes, Durability durability) {
    while (bytes.size) {
        ssize_t put = write(file, bytes.data, bytes.size);
        if (put < 0 && errno != EINTR)
            return errno;
        bytes = str_skip(bytes, put > 0 ? (size_t)put : 0);
    }
    return durability == WRITE_DURABLY && fsync(file) != 0 ? errno : 0;
}

// Returns the lock, or -1 if another writer has it. It is not open for writing, or closing it after the rename would
// tell every watcher of a second save.
static int claim_temporary(char *path, mode_t mode) {
    int lock = open_making_folders(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, mode);
    int error = lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0 ? errno : 0;
    if (!error && system_is_file(str_from(path), lock))
        return lock;
    if (lock < 0)
        return -1;
    // A file system may refuse such a lock, as NFS does.
    if (error && error != EWOULDBLOCK)
        unlink(path);
    close(lock);
    return -1;
}

// As far as this user may: only root can give a file away, and others can only choose among their groups.
static void take_permissions(int file, const char *path, const struct stat *former) {
    char list[LONGEST_ACCESS_LIST];
    if (fchown(file, former->st_uid, former->st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, former->st_gid);
    fchmod(file, former->st_mode & 0777);
    ssize_t size = getxattr(path, ACCESS_LIST, list, sizeof list);
    if (size > 0)
        fsetxattr(file, ACCESS_LIST, list, (size_t)size, 0);
    else if (size < 0 && errno == ENODATA)
        fremovexattr(file, ACCESS_LIST); // A new file gets its folder's default list.
}

static int fill_and_rename(char *temporary, const WholeFile *whole) {
    int file = open_making_folders(temporary, O_WRONLY | O_TRUNC, whole->mode);
    if (file < 0)
        return errno;
    if (whole->former)
        take_permissions(file, whole->path, whole->former);
    else if (whole->mode != USUAL_MODE)
        fchmod(file, whole->mode);
    int error = write_open_file(file, whole->bytes, whole->durability);
    if (close(file) != 0 && !error)
        error = errno;
    return error || rename(temporary, whole->path) == 0 ? error : errno;
}

static int write_whole_file(const WholeFile *whole) {
    char temporary[PATH_MAX + 64];
    Str name = str_from(whole->path);
    snprintf(temporary, sizeof temporary, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(name));
    int lock = claim_temporary(temporary, whole->mode);
    if (lock < 0)
        snprintf(temporary, sizeof temporary, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(name) ^ os_random());
    int error = fill_and_rename(temporary, whole);
    if (error)
        unlink(temporary);
    if (lock >= 0)
        close(lock);
    return error;
}

int write_private_file(const char *path, Str bytes) {
    return write_whole_file(&(WholeFile){path, bytes, WRITE_QUICKLY, S_IRUSR | S_IWUSR, NULL});
}

static int disk_write(FileSystem *fs, Str path, Str bytes, Durability durability) {
    (void)fs;
    SystemPath name;
    int error = system_path(path, &name);
    if (error)
        return error;
    SystemPath real;
    struct stat former;
    bool replaces = durability == WRITE_DURABLY && realpath(name.text, real.text) && stat(real.text, &former) == 0;
    name = replaces ? real : name;
    if (replaces && !S_ISREG(former.st_mode))
        return S_ISDIR(former.st_mode) ? EISDIR : ENODEV;
    error = write_whole_file(&(WholeFile){name.text, bytes, durability, replaces ? S_IRUSR | S_IWUSR : USUAL_MODE,
                                          replaces ? &former : NULL});
    if (!error && durability == WRITE_DURABLY)
        sync_folder_of(name);
    return error;
}

static int disk_remove(FileSystem *fs, Str path) {
    (void)fs;
    SystemPath name;
    int error = system_path(path, &name);
    return error || unlink(name.text) == 0 ? error : errno;
}

static int disk_open(FileSystem *fs, Str path, bool for_writing, FileHandle *file) {
    (void)fs;
    SystemPath name;
    int error = system_path(path, &name);
    *file = error         ? NO_FILE
            : for_writing ? open_making_folders(name.text, O_RDWR, USUAL_MODE)
                          : open(name.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return error || *file != NO_FILE ? error : errno;
}

static int disk_read_at(FileSystem *fs, FileHandle file, uint64_t offset, void *bytes, size_t size) {
    (void)fs;
    for (size_t done = 0; done < size;) {
        ssize_t got = pread((int)file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            return got ? errno : EIO;
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

static int disk_write_at(FileSystem *fs, FileHandle file, uint64_t offset, Str bytes) {
    (void)fs;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = pwrite((int)file, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return errno;
        done += put > 0 ? (size_t)put : 0;
    }
    return 0;
}

static void disk_close(FileSystem *fs, FileHandle file) {
    (void)fs;
    close((int)file);
}

FileSystem *os_disk(void) {
    static const FileSystem disk = {disk_stat,      disk_read, disk_write,   disk_remove,   disk_list, disk_now,
                                    disk_stamp_all, disk_open, disk_read_at, disk_write_at, disk_close};
    return (FileSystem *)&disk;
}

int os_change_folder(Str folder) {
    SystemPath name;
    int error = system_path(folder, &name);
    return error || chdir(name.text) == 0 ? error : errno;
}

void os_touch(Str path) {
    SystemPath name;
    if (system_path(path, &name) == 0)
        utimensat(AT_FDCWD, name.text, NULL, 0);
}

int os_make_executable(Str path) {
    SystemPath name;
    struct stat status;
    int error = system_path(path, &name);
    if (error || stat(name.text, &status) != 0)
        return error ? error : errno;
    return chmod(name.text, (status.st_mode & 0666) | S_IXUSR) == 0 ? 0 : errno;
}

int os_remove_folder(Str path) {
    SystemPath name;
    int error = system_path(path, &name);
    return error || rmdir(name.text) == 0 ? error : errno;
}

int os_move(Str from, Str to) {
    SystemPath source;
    SystemPath target;
    int error = system_path(from, &source);
    error = error ? error : system_path(to, &target);
    if (error || !make_folders_for(target.text) || rename(source.text, target.text) != 0)
        return error ? error : errno;
    sync_folder_of(target);
    sync_folder_of(source);
    return 0;
}

int system_truncate(FileHandle file) {
    return ftruncate((int)file, 0) == 0 ? 0 : errno;
}

int system_sync(FileHandle file) {
    return fsync((int)file) == 0 ? 0 : errno;
}
