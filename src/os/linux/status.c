// What files and folders are, short of their content.
#include "base/hash.h"
#include "base/path.h"
#include "os/linux/posix.h"
#include "os/system.h"
#include "os/watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static FileStamp stamp_of(const struct stat *status) {
    return (FileStamp){(uint64_t)status->st_size, nanoseconds(status->st_mtim), nanoseconds(status->st_ctim),
                       status->st_ino};
}

static FileInfo file_info_of(const struct stat *status) {
    return (FileInfo){stamp_of(status), S_ISDIR(status->st_mode), !(status->st_mode & 0222),
                      (status->st_mode & 0111) != 0};
}

int disk_stat(FileSystem *fs, Str path, FileInfo *info) {
    (void)fs;
    SystemPath name;
    struct stat status;
    int error = system_path(path, &name);
    if (error || stat(name.text, &status) != 0)
        return error ? error : errno;
    *info = file_info_of(&status);
    return 0;
}

// Some file systems, such as NFS and sshfs, may not tell an entry's kind.
static FolderEntry entry_of(Arena *arena, int folder, const struct dirent *found) {
    struct stat status;
    unsigned kind = found->d_type;
    if (kind == DT_UNKNOWN && fstatat(folder, found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        kind = IFTODT(status.st_mode);
    bool leads_to_folder = kind == DT_LNK && fstatat(folder, found->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
    return (FolderEntry){str_copy(arena, str_from(found->d_name)), kind == DT_DIR || leads_to_folder, kind == DT_LNK};
}

int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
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
        VEC_PUSH(arena, listing, entry_of(arena, dirfd(stream), found));
    }
    error = errno;
    closedir(stream);
    VEC_SORT(listing, str_compare_items);
    return error;
}

int64_t disk_now(FileSystem *fs) {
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
void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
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

PathState os_path_state(Str path) {
    struct stat status;
    if (lstat(path.data, &status) != 0)
        return (PathState){.error = errno};
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path.data, &status) != 0)
        return (PathState){true, .error = errno};
    uint64_t identity[] = {status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid};
    return (PathState){is_link, !S_ISDIR(status.st_mode) && status.st_nlink > 1,
                       hash_quick((Str){(const char *)identity, sizeof identity}), .info = file_info_of(&status)};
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
