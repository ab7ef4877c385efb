#include "os/files.h"

#include "base/path.h"
#include "os/linux/file_status.h"
#include "os/memory.h"
#include "os/program.h"
#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Less the umask. The mode of a file that exists never equals it, since that has the bits of its kind.
enum { USUAL_MODE = 0666 };

typedef struct SystemPath {
    char text[PATH_MAX];
} SystemPath;

static int system_path(Str path, SystemPath *out) {
    if (path.size == 0)
        path = STR(".");
    if (path.size >= sizeof out->text)
        return ENAMETOOLONG;
    memcpy(out->text, path.data, path.size);
    out->text[path.size] = 0;
    return str_find(path, 0) == NOT_FOUND ? 0 : ENOENT;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static FileStamp stamp_of(const struct stat *status) {
    return (FileStamp){(uint64_t)status->st_size, nanoseconds(status->st_mtim), nanoseconds(status->st_ctim),
                       status->st_ino};
}

FileInfo file_info_of(const struct stat *status) {
    return (FileInfo){stamp_of(status), S_ISDIR(status->st_mode), !(status->st_mode & 0222),
                      (status->st_mode & 0111) != 0};
}

static int disk_stat(FileSystem *fs, Str path, FileInfo *info) {
    (void)fs;
    SystemPath name;
    struct stat status;
    int error = system_path(path, &name);
    if (error || stat(name.text, &status) != 0)
        return error ? error : errno;
    *info = file_info_of(&status);
    return 0;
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
    int file = open(path, flags | O_CREAT | O_CLOEXEC, mode & 0777);
    if (file >= 0 || errno != ENOENT)
        return file;
    return make_folders_for(path) ? open(path, flags | O_CREAT | O_CLOEXEC, mode & 0777) : -1;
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

static int fill_and_rename(char *temporary, const char *path, Str bytes, Durability durability, mode_t mode) {
    int file = open_making_folders(temporary, O_WRONLY | O_TRUNC, mode);
    if (file < 0)
        return errno;
    if (mode != USUAL_MODE)
        fchmod(file, mode & 0777);
    int error = write_open_file(file, bytes, durability);
    if (close(file) != 0 && !error)
        error = errno;
    return error || rename(temporary, path) == 0 ? error : errno;
}

int write_whole_file(const char *path, Str bytes, Durability durability, mode_t mode) {
    char temporary[PATH_MAX + 64];
    Str name = str_from(path);
    snprintf(temporary, sizeof temporary, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(name));
    int lock = claim_temporary(temporary, mode | S_IRUSR | S_IWUSR);
    if (lock < 0)
        snprintf(temporary, sizeof temporary, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(name) ^ os_random());
    int error = fill_and_rename(temporary, path, bytes, durability, mode);
    if (error)
        unlink(temporary);
    if (lock >= 0)
        close(lock);
    return error;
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
    error = write_whole_file(name.text, bytes, durability, replaces ? former.st_mode : USUAL_MODE);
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

static int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
    (void)fs;
    SystemPath name;
    *listing = (FolderListing){0};
    int error = system_path(folder, &name);
    DIR *stream = error ? NULL : opendir(name.text);
    if (!stream)
        return error ? error : errno;
    for (const struct dirent *found; (errno = 0, found = readdir(stream));) {
        // In a path a backslash is a slash, so such a name would lead to another file, perhaps outside the project.
        if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0 || strchr(found->d_name, '\\'))
            continue;
        FolderEntry entry = {str_copy(arena, str_from(found->d_name)), found->d_type == DT_DIR, false};
        struct stat status;
        if (found->d_type == DT_LNK || found->d_type == DT_UNKNOWN) {
            entry.is_link = true;
            entry.is_folder = fstatat(dirfd(stream), found->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        }
        VEC_PUSH(arena, listing, entry);
    }
    error = errno;
    closedir(stream);
    VEC_SORT(listing, str_compare_items);
    return error;
}

static int64_t disk_now(FileSystem *fs) {
    (void)fs;
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return nanoseconds(time);
}

// Negative if it cannot be opened.
static int open_folder(int base, Str path) {
    SystemPath name;
    return system_path(path, &name) ? -1 : openat(base, name.text, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

// Paths that follow each other mostly share their folder, and finding that is much of a stat's work.
static void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
    (void)fs;
    int base = count ? open_folder(AT_FDCWD, folder) : -1;
    int inner = -1;
    Str inner_path = {0};
    for (size_t i = 0; i < count; i++) {
        Str path = queries[i].path;
        Str holder = path_folder(path);
        if (!str_equal(holder, inner_path) && holder.size && i + 1 < count &&
            str_equal(holder, path_folder(queries[i + 1].path))) {
            if (inner >= 0)
                close(inner);
            inner = open_folder(base, inner_path = holder);
        }
        bool is_inner = inner >= 0 && str_equal(holder, inner_path) && path.size > holder.size;
        SystemPath name;
        struct stat status;
        queries[i].error = base < 0 ? ENOENT : system_path(is_inner ? path_file_name(path) : path, &name);
        if (!queries[i].error && fstatat(is_inner ? inner : base, name.text, &status, 0) != 0)
            queries[i].error = errno;
        else if (!queries[i].error)
            queries[i].stamp = stamp_of(&status);
    }
    if (inner >= 0)
        close(inner);
    if (base >= 0)
        close(base);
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

Str os_real_path(Arena *arena, Str path) {
    SystemPath name;
    SystemPath real;
    if (system_path(path, &name) != 0 || !realpath(name.text, real.text))
        return (Str){0};
    return str_copy(arena, str_from(real.text));
}

bool os_is_misspelt(Str folder, Str path) {
    (void)folder;
    (void)path;
    return false;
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

static int take_lock(Str path, int operation, FileLock *lock) {
    SystemPath name;
    *lock = (FileLock){0};
    int error = system_path(path, &name);
    int file = error ? -1 : open_making_folders(name.text, O_RDWR, USUAL_MODE);
    if (file < 0)
        return error ? error : errno;
    do
        error = flock(file, operation) == 0 ? 0 : errno;
    while (error == EINTR);
    if (error)
        close(file);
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

int system_truncate(FileHandle file) {
    return ftruncate((int)file, 0) == 0 ? 0 : errno;
}

int system_sync(FileHandle file) {
    return fsync((int)file) == 0 ? 0 : errno;
}

bool system_is_file(Str path, FileHandle file) {
    SystemPath name;
    struct stat named;
    struct stat opened;
    return system_path(path, &name) == 0 && lstat(name.text, &named) == 0 && fstat((int)file, &opened) == 0 &&
           named.st_ino == opened.st_ino;
}

bool system_is_ordinary_file(Str path) {
    SystemPath name;
    struct stat status;
    return system_path(path, &name) == 0 && stat(name.text, &status) == 0 && S_ISREG(status.st_mode);
}
