#include "os/runtime_files.h"

#include "os/files.h"

static bool size_of(void *user, const char *path, size_t *size) {
    (void)user;
    FileInfo info;
    if (os_disk()->stat(os_disk(), str_from(path), &info) != 0 || info.is_folder)
        return false;
    *size = (size_t)info.stamp.size;
    return true;
}

static bool read_part(void *user, const char *path, uint64_t offset, void *bytes, size_t size) {
    (void)user;
    FileSystem *fs = os_disk();
    FileHandle file;
    if (fs->open(fs, str_from(path), false, &file) != 0)
        return false;
    bool is_whole = fs->read_at(fs, file, offset, bytes, size) == 0;
    fs->close(fs, file);
    return is_whole;
}

static bool read_whole(void *user, const char *path, void *bytes, size_t size) {
    return read_part(user, path, 0, bytes, size);
}

pc_files os_runtime_files(void) {
    return (pc_files){size_of, read_whole, .read_part = read_part};
}
