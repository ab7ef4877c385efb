// A disk in memory, which goes back to the same files before each input.
#include "fuzz.h"
#include "wrapping.h"

#include "base/path.h"
#include "os/program.h"
#include "os/watch.h"

#include <errno.h>

#define MINUTE ((int64_t)60 * 1000000000)

typedef struct File {
    Str path;
    Str bytes;
    FileInfo info;
    bool is_there;
    size_t room; // That it may be changed within. Zero for bytes that are shared with the kept disk.
} File;

typedef struct Disk {
    Arena arena;
    VEC(File) files;
    StrMap by_path;
    int64_t clock;
} Disk;

static Disk kept, disk;
static bool is_finding_module;

static File *find(Str path) {
    uint32_t index = str_map_get(&disk.by_path, path);
    return index != NO_INDEX && disk.files.items[index].is_there ? &disk.files.items[index] : NULL;
}

static int absence(Str path) {
    while (path.size > 1 && !find(path))
        path = path_folder(path);
    return find(path) && !find(path)->info.is_folder ? ENOTDIR : ENOENT;
}

// No stamp is young, since the clock moves on after each.
static void stamp(File *file) {
    disk.clock += MINUTE;
    file->info.stamp = (FileStamp){file->bytes.size, disk.clock, disk.clock, (uint64_t)(file - disk.files.items) + 1};
}

// Null if a file or a folder is in the way.
static File *make(Str path, bool is_folder) {
    File *file = find(path);
    if (file)
        return file->info.is_folder == is_folder ? file : NULL;
    File *folder = path.size > 1 ? make(path_folder(path), true) : NULL;
    if (folder)
        stamp(folder);
    else if (path.size > 1)
        return NULL;
    path = str_copy(&disk.arena, path);
    uint32_t index = str_map_add(&disk.arena, &disk.by_path, path, (uint32_t)disk.files.count);
    if (index == disk.files.count)
        VEC_PUSH(&disk.arena, &disk.files, (File){0});
    disk.files.items[index] = (File){path, STR(""), {.is_folder = is_folder}, .is_there = true};
    stamp(&disk.files.items[index]);
    return &disk.files.items[index];
}

static int disk_stat(FileSystem *fs, Str path, FileInfo *info) {
    (void)fs;
    *info = find(path) ? find(path)->info : (FileInfo){0};
    return find(path) ? 0 : absence(path);
}

static int disk_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    (void)fs;
    const File *file = find(path);
    if (!file || file->info.is_folder)
        return file ? EISDIR : absence(path);
    *bytes = str_copy(arena, file->bytes);
    return 0;
}

static int disk_write(FileSystem *fs, Str path, Str bytes, Durability durability) {
    (void)fs, (void)durability;
    File *file = make(path, false);
    if (!file)
        return EISDIR;
    file->bytes = str_copy(&disk.arena, bytes);
    file->room = 0;
    stamp(file);
    return 0;
}

static int disk_remove(FileSystem *fs, Str path) {
    (void)fs;
    if (!find(path) || find(path)->info.is_folder)
        return find(path) ? EISDIR : absence(path);
    find(path)->is_there = false;
    stamp(find(path_folder(path)));
    return 0;
}

static int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
    (void)fs;
    *listing = (FolderListing){0};
    if (!find(folder) || !find(folder)->info.is_folder)
        return find(folder) ? ENOTDIR : absence(folder);
    for (const File *file = disk.files.items; file < disk.files.items + disk.files.count; file++)
        if (file->is_there && file->path.size > folder.size && str_equal(path_folder(file->path), folder))
            VEC_PUSH(arena, listing,
                     (FolderEntry){str_copy(arena, path_file_name(file->path)), .is_folder = file->info.is_folder});
    VEC_SORT(listing, str_compare_items);
    return 0;
}

static int64_t disk_now(FileSystem *fs) {
    (void)fs;
    return disk.clock + MINUTE;
}

static void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        FileInfo info;
        queries[i].error = disk_stat(fs, path_join(&disk.arena, folder, queries[i].path), &info);
        queries[i].stamp = info.stamp;
    }
}

static int disk_open(FileSystem *fs, Str path, bool for_writing, FileHandle *handle) {
    (void)fs;
    const File *file = for_writing ? make(path, false) : find(path);
    *handle = file ? file - disk.files.items : NO_FILE;
    return file ? 0 : absence(path);
}

static int disk_read_at(FileSystem *fs, FileHandle handle, uint64_t offset, void *bytes, size_t size) {
    (void)fs;
    Str part = str_prefix(str_skip(disk.files.items[handle].bytes, offset), size);
    memcpy(bytes, str_chars(part), part.size);
    return part.size == size ? 0 : EIO;
}

static int disk_write_at(FileSystem *fs, FileHandle handle, uint64_t offset, Str bytes) {
    (void)fs;
    File *file = &disk.files.items[handle];
    size_t size = MAX(file->bytes.size, offset + bytes.size);
    if (size > file->room) {
        file->room = 2 * size;
        file->bytes.data = memcpy(ARENA_ARRAY(&disk.arena, char, file->room), file->bytes.data, file->bytes.size);
    }
    memcpy((char *)file->bytes.data + offset, str_chars(bytes), bytes.size);
    file->bytes.size = size;
    stamp(file);
    return 0;
}

static void disk_close(FileSystem *fs, FileHandle handle) {
    (void)fs, (void)handle;
}

STAND_IN(FileSystem *, os_disk, void) {
    static FileSystem fs = {disk_stat,      disk_read, disk_write,   disk_remove,   disk_list, disk_now,
                            disk_stamp_all, disk_open, disk_read_at, disk_write_at, disk_close};
    return is_finding_module ? REAL(os_disk)() : &fs;
}

STAND_IN(AnyFunction, os_module_function, Arena *arena, const char *module, const char *name, Str *reason) {
    is_finding_module = true;
    AnyFunction function = REAL(os_module_function)(arena, module, name, reason);
    is_finding_module = false;
    return function;
}

STAND_IN(Str, os_real_path, Arena *arena, Str path) {
    Str full = path_join(arena, STR(ROOT), path);
    return is_finding_module ? REAL(os_real_path)(arena, path) : find(full) ? full : (Str){0};
}

STAND_IN(int, os_lock, Str path, bool wait, FileLock *lock) {
    (void)path, (void)wait;
    *lock = (FileLock){0};
    return 0;
}

STAND_IN(void, os_touch, Str path) {
    (void)path;
}

STAND_IN(WatchQueue, os_watch_open, Str root) {
    (void)root;
    return NO_WATCH_QUEUE;
}

static void load_folder(Arena *arena, Str from, Str to) {
    FileSystem *real = REAL(os_disk)();
    FolderListing listing;
    assert_int_equal(real->list(real, arena, from, &listing), 0);
    for (const FolderEntry *entry = listing.items; entry && entry < listing.items + listing.count; entry++) {
        Str bytes;
        if (entry->is_folder)
            load_folder(arena, path_join(arena, from, entry->name), path_join(arena, to, entry->name));
        else if (real->read(real, arena, path_join(arena, from, entry->name), &bytes) == 0)
            disk_put(path_join(arena, to, entry->name), bytes);
    }
}

void disk_load(Str folder) {
    load_folder(&disk.arena, folder, STR(ROOT));
}

void disk_keep(void) {
    kept = disk;
    disk = (Disk){0};
    disk_restore();
}

void disk_restore(void) {
    arena_free(&disk.arena);
    disk = (Disk){.clock = kept.clock};
    for (uint32_t i = 0; i < kept.files.count; i++) {
        VEC_PUSH(&disk.arena, &disk.files, kept.files.items[i]);
        disk.files.items[i].room = 0;
        str_map_add(&disk.arena, &disk.by_path, kept.files.items[i].path, i);
    }
}

void disk_put(Str path, Str bytes) {
    disk_write(NULL, path, bytes, WRITE_QUICKLY);
}

Str disk_get(Str path) {
    return find(path) && !find(path)->info.is_folder ? find(path)->bytes : (Str){0};
}

StrVec disk_paths(Arena *arena, const char *folder) {
    StrVec paths = {0};
    Str rest;
    for (const File *file = disk.files.items; file < disk.files.items + disk.files.count; file++)
        if (file->is_there && !file->info.is_folder && path_is_below(file->path, str_from(folder), &rest))
            VEC_PUSH(arena, &paths, str_copy(arena, file->path));
    return paths;
}
