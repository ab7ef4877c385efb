#include "build/stamps.h"

#include "base/path.h"

#define SECOND ((int64_t)1000000000)

void stamps_open(Stamps *stamps, FileSystem *fs, Str root) {
    *stamps = (Stamps){.fs = fs, .root = root};
    stamps->lock = monitor_create(&stamps->arena);
}

void stamps_close(Stamps *stamps) {
    monitor_destroy(stamps->lock);
    arena_free(&stamps->arena);
}

// A second write within the clock's grain could leave the same stamp. Some file systems count in whole seconds.
static bool is_young(FileStamp stamp, int64_t now) {
    int64_t grain = stamp.changed % SECOND == 0 ? 2 * SECOND : SECOND / 20;
    return stamp.changed > now - grain;
}

static bool stamps_equal(FileStamp a, FileStamp b) {
    return a.size == b.size && a.modified == b.modified && a.changed == b.changed && a.inode == b.inode;
}

static void transfer_file(Wire *wire, KnownFile *file) {
    wire_str(wire, &file->path);
    WIRE_PLAIN(wire, file->stamp);
    WIRE_PLAIN(wire, file->digest);
}

void stamps_save(Stamps *stamps, Wire *wire, bool prune) {
    int64_t now = stamps->fs->now(stamps->fs);
    VEC(KnownFile *) kept = {0};
    for (size_t i = 0; i < stamps->files.count; i++) {
        KnownFile *file = &stamps->files.items[i];
        if ((file->is_own ? !is_young(file->stamp, now) : file->is_trusted) && (file->is_checked || !prune))
            VEC_PUSH(wire->arena, &kept, file);
    }
    WIRE_VEC(wire, kept);
    for (size_t i = 0; i < kept.count; i++)
        transfer_file(wire, kept.items[i]);
}

void stamps_load(Stamps *stamps, Wire *wire) {
    uint32_t count = 0;
    WIRE_PLAIN(wire, count);
    for (uint32_t i = 0; i < count && !wire->failed; i++) {
        KnownFile file = {.is_trusted = true};
        transfer_file(wire, &file);
        str_map_add(&stamps->arena, &stamps->by_path, file.path, i);
        VEC_PUSH(&stamps->arena, &stamps->files, file);
    }
}

static KnownFile recall(Stamps *stamps, Str path) {
    monitor_enter(stamps->lock);
    uint32_t index = str_map_get(&stamps->by_path, path);
    KnownFile file = index == NO_INDEX ? (KnownFile){.path = path} : stamps->files.items[index];
    monitor_leave(stamps->lock);
    return file;
}

static void remember(Stamps *stamps, KnownFile file) {
    monitor_enter(stamps->lock);
    uint32_t index = str_map_get(&stamps->by_path, file.path);
    if (index == NO_INDEX) {
        Str path = str_copy(&stamps->arena, file.path);
        index = str_map_add(&stamps->arena, &stamps->by_path, path, (uint32_t)stamps->files.count);
        VEC_PUSH(&stamps->arena, &stamps->files, (KnownFile){.path = path});
    }
    KnownFile *known = &stamps->files.items[index];
    bool is_same = known->is_trusted && stamps_equal(known->stamp, file.stamp);
    stamps->has_news |= (file.is_trusted || file.is_own) && !is_same;
    file.is_own |= known->is_own && stamps_equal(known->stamp, file.stamp) && digest_equal(known->digest, file.digest);
    file.path = known->path;
    file.is_checked = true;
    *known = file;
    monitor_leave(stamps->lock);
}

static Digest digest_of_error(int error) {
    return (Digest){os_error_is_missing(error) ? 0 : (uint64_t)error, 0};
}

int stamps_read(Stamps *stamps, Arena *arena, Str path, Str *bytes, Digest *digest) {
    FileSystem *fs = stamps->fs;
    Str full = path_join(arena, stamps->root, path);
    FileInfo info = {0};
    // The stamp is taken first, so a write during the read makes it stale, and never the digest.
    int64_t now = fs->now(fs);
    int error = fs->stat(fs, full, &info);
    if (!error)
        error = fs->read(fs, arena, full, bytes);
    *digest = error ? digest_of_error(error) : digest_of(*bytes);
    remember(stamps, (KnownFile){path, info.stamp, *digest, .is_trusted = !error && !is_young(info.stamp, now)});
    return error;
}

static int stat_file(Stamps *stamps, Str path, FileInfo *info) {
    Arena scratch = {0};
    int error = stamps->fs->stat(stamps->fs, path_join(&scratch, stamps->root, path), info);
    arena_free(&scratch);
    return error;
}

Digest stamps_digest(Stamps *stamps, Str path) {
    KnownFile file = recall(stamps, path);
    FileInfo info;
    if (file.is_checked)
        return file.digest;
    if (file.is_trusted && stat_file(stamps, path, &info) == 0 && stamps_equal(info.stamp, file.stamp)) {
        remember(stamps, file);
        return file.digest;
    }
    Arena scratch = {0};
    Str bytes;
    stamps_read(stamps, &scratch, path, &bytes, &file.digest);
    arena_free(&scratch);
    return file.digest;
}

int stamps_write(Stamps *stamps, Str path, Str bytes, Digest digest) {
    if (digest_equal(stamps_digest(stamps, path), digest))
        return 0;
    Arena scratch = {0};
    FileInfo info;
    int error = stamps->fs->write(stamps->fs, path_join(&scratch, stamps->root, path), bytes, WRITE_QUICKLY);
    arena_free(&scratch);
    if (!error)
        error = stat_file(stamps, path, &info);
    if (!error)
        remember(stamps, (KnownFile){path, info.stamp, digest, .is_own = true});
    return error;
}

int stamps_remove(Stamps *stamps, Str path) {
    Arena scratch = {0};
    int error = stamps->fs->remove(stamps->fs, path_join(&scratch, stamps->root, path));
    arena_free(&scratch);
    if (error && !os_error_is_missing(error))
        return error;
    remember(stamps, (KnownFile){.path = path});
    return 0;
}
