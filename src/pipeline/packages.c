#include "pipeline/packages.h"

#include "base/hash.h"
#include "base/path.h"
#include "build/looks.h"
#include "import/package/package.h"
#include "os/threads.h"
#include "pipeline/jobs.h"

#include <errno.h>

// One version of a package's file.
typedef struct Opened {
    Str path; // Absolute.
    FileStamp stamp;
    FileStamp trusted_stamp; // Zero if it was too young to vouch for the digest.
    Digest digest;
    Package package;
    Diags *faults;
    bool is_unpacked; // Otherwise the entries have no bytes.
    bool is_saved;
} Opened;

typedef struct Packages {
    FileSystem fs;
    Str root;
    Monitor *lock; // Guards the rest.
    Arena *arena;
    VEC(Opened *) opened;
    StrMap latest; // By path.
} Packages;

// False for a real folder that has such a name.
static bool is_package(Str path, FileInfo *info) {
    return str_ends_with_folded(path, PACKAGE_SUFFIX) && os_disk()->stat(os_disk(), path, info) == 0 &&
           !info->is_folder;
}

static Str find_package(Str path, FileInfo *info) {
    for (size_t end = 1; end <= path.size; end++)
        if ((end == path.size || path.data[end] == '/') && is_package(str_prefix(path, end), info))
            return str_prefix(path, end);
    return (Str){0};
}

Str package_of_path(Str path) {
    FileInfo info;
    return find_package(path, &info);
}

static Str list_file(const Packages *packages, const Opened *opened) {
    Digest name = digest_of(path_relative(packages->arena, packages->root, opened->path));
    return str_format(packages->arena, "%.*s/.precast/.packages/%s", STR_ARG(packages->root),
                      digest_hex(packages->arena, name).data);
}

static void transfer_list(Wire *wire, Opened *opened) {
    Package written = opened->package;
    WIRE_PLAIN(wire, opened->trusted_stamp);
    WIRE_PLAIN(wire, opened->digest);
    WIRE_VEC(wire, written.entries);
    for (size_t i = 0; i < written.entries.count; i++) {
        PackageEntry *entry = &written.entries.items[i];
        wire_str(wire, &entry->path);
        WIRE_PLAIN(wire, entry->is_folder);
        if (wire->loading)
            package_add(wire->arena, &opened->package, entry->path, entry->is_folder);
    }
}

static void load_list(Packages *packages, Opened *opened) {
    Str sealed;
    if (os_disk()->read(os_disk(), packages->arena, list_file(packages, opened), &sealed) != 0)
        return;
    Wire wire = wire_loader(packages->arena, wire_unseal(sealed, pipeline_version()));
    if (wire.input.size)
        transfer_list(&wire, opened);
}

// A saved list serves if it is of the same bytes, unless the files themselves are wanted.
static void read_package(Packages *packages, Opened *opened, bool wants_bytes) {
    Arena scratch = {0};
    Str file = path_relative(packages->arena, packages->root, opened->path);
    Str packed = {0};
    bool is_young = stamp_is_young(opened->stamp, os_disk()->now(os_disk()));
    int error = os_disk()->read(os_disk(), &scratch, opened->path, &packed);
    Digest digest = digest_of(packed);
    if (error)
        diag_report(opened->faults, error == EFBIG ? DIAG_LIMIT : DIAG_FILE_UNREADABLE, place_of_file(file),
                    "cannot read this package: %s", os_error_text(error));
    else if (wants_bytes || !digest_equal(digest, opened->digest))
        opened->is_unpacked = package_read(packages->arena, file, packed, opened->faults, &opened->package);
    opened->trusted_stamp = is_young ? (FileStamp){0} : opened->stamp;
    opened->digest = digest;
    arena_free(&scratch);
}

static Opened *open_package(Packages *packages, Str path, FileStamp stamp) {
    Arena *arena = packages->arena;
    uint32_t index = str_map_get(&packages->latest, path);
    if (index != NO_INDEX && memcmp(&packages->opened.items[index]->stamp, &stamp, sizeof stamp) == 0)
        return packages->opened.items[index];
    Opened *opened = ARENA_NEW(arena, Opened);
    *opened = (Opened){str_copy(arena, path), stamp, .faults = diags_create(arena)};
    if (index == NO_INDEX) {
        index = str_map_add(arena, &packages->latest, opened->path, (uint32_t)packages->opened.count);
        VEC_PUSH(arena, &packages->opened, opened);
    }
    packages->opened.items[index] = opened;
    load_list(packages, opened);
    opened->is_saved = memcmp(&opened->trusted_stamp, &stamp, sizeof stamp) == 0;
    if (!opened->is_saved)
        read_package(packages, opened, false);
    return opened;
}

// What a path leads to. None of it changes any more, so it needs no lock.
typedef struct Inside {
    int error;
    FileInfo info;
    Package package;
    const PackageEntry *entry; // Null after an error.
    const Diags *faults;       // Null if the path is in no package.
} Inside;

static Inside look_inside(FileSystem *fs, Str path, int disk_error, bool wants_bytes) {
    Packages *packages = (Packages *)fs;
    Inside inside = {.error = disk_error};
    Str file = find_package(path, &inside.info);
    if (!file.size)
        return inside;
    Str below = str_skip(path, file.size + 1);
    monitor_enter(packages->lock);
    Opened *opened = open_package(packages, file, inside.info.stamp);
    if (wants_bytes && !opened->is_unpacked && !opened->faults->error_count && package_find(&opened->package, below))
        read_package(packages, opened, true);
    inside.package = opened->package;
    inside.faults = opened->faults;
    inside.entry = opened->faults->error_count ? NULL : package_find(&opened->package, below);
    inside.error = inside.entry ? 0 : opened->faults->error_count ? EIO : ENOENT;
    monitor_leave(packages->lock);
    inside.info = (FileInfo){inside.info.stamp, inside.entry && inside.entry->is_folder, .is_read_only = true};
    return inside;
}

static int packages_stat(FileSystem *fs, Str path, FileInfo *info) {
    int error = os_disk()->stat(os_disk(), path, info);
    if (!error)
        info->is_folder |= str_ends_with_folded(path, PACKAGE_SUFFIX);
    if (!os_error_is_missing(error))
        return error;
    Inside inside = look_inside(fs, path, error, false);
    if (!inside.error)
        *info = inside.info;
    return inside.error;
}

static int packages_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    int error = os_disk()->read(os_disk(), arena, path, bytes);
    if (!os_error_is_missing(error))
        return error;
    Inside inside = look_inside(fs, path, error, true);
    if (!inside.entry || inside.entry->is_folder)
        return inside.entry ? EISDIR : inside.error;
    *bytes = str_copy(arena, inside.entry->bytes);
    return 0;
}

static int packages_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
    int error = os_disk()->list(os_disk(), arena, folder, listing);
    for (size_t i = 0; i < listing->count; i++)
        listing->items[i].is_folder |= str_ends_with_folded(listing->items[i].name, PACKAGE_SUFFIX);
    if (!os_error_is_missing(error))
        return error;
    Inside inside = look_inside(fs, folder, error, false);
    if (!inside.entry || !inside.entry->is_folder)
        return inside.entry ? ENOTDIR : inside.error;
    for (size_t i = 0; i < inside.entry->children.count; i++) {
        const PackageEntry *child = &inside.package.entries.items[inside.entry->children.items[i]];
        VEC_PUSH(arena, listing, (FolderEntry){path_file_name(child->path), .is_folder = child->is_folder});
    }
    VEC_SORT(listing, str_compare_items);
    return 0;
}

// Only a way that leads through a file gives ENOTDIR, so other missing paths cost nothing more.
static void packages_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
    Arena scratch = {0};
    os_disk()->stamp_all(os_disk(), folder, queries, count);
    for (size_t i = 0; i < count; i++) {
        if (queries[i].error != ENOTDIR)
            continue;
        Inside inside = look_inside(fs, path_join(&scratch, folder, queries[i].path), ENOTDIR, false);
        queries[i].error = inside.error;
        queries[i].stamp = inside.info.stamp;
    }
    arena_free(&scratch);
}

FileSystem *packages_open(Arena *arena, Str root) {
    Packages *packages = ARENA_NEW(arena, Packages);
    *packages = (Packages){*os_disk(), root, monitor_create(arena), .arena = arena_child(arena)};
    packages->fs.stat = packages_stat;
    packages->fs.read = packages_read;
    packages->fs.list = packages_list;
    packages->fs.stamp_all = packages_stamp_all;
    return &packages->fs;
}

// Without a list a package is only unpacked again, so a failure does not matter.
void packages_save(FileSystem *fs) {
    Packages *packages = (Packages *)fs;
    for (size_t i = 0; i < packages->opened.count; i++) {
        Opened *opened = packages->opened.items[i];
        if (opened->is_saved || opened->faults->error_count)
            continue;
        Wire wire = wire_saver(packages->arena);
        transfer_list(&wire, opened);
        fs->write(fs, list_file(packages, opened), wire_seal(&wire, pipeline_version()), WRITE_QUICKLY);
        opened->is_saved = true;
    }
}

bool packages_report(FileSystem *fs, Str path, Diags *diags) {
    const Diags *faults = look_inside(fs, path, 0, false).faults;
    for (size_t i = 0; faults && i < faults->list.count; i++)
        diag_add_copy(diags, &faults->list.items[i]);
    return faults && faults->error_count;
}
