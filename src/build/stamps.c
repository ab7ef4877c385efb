#include "build/stamps.h"

#include "base/path.h"
#include "build/looks.h"

enum { PIECE_SIZE = 256 << 10 };

typedef struct SavedFile {
    FileStamp stamp;
    Digest digest;
} SavedFile;

void stamps_open(Stamps *stamps, FileSystem *fs, Str root, const Ledger *ledger) {
    *stamps = (Stamps){.fs = fs, .root = root, .ledger = ledger};
    stamps->lock = monitor_create(&stamps->arena);
}

void stamps_close(Stamps *stamps) {
    monitor_destroy(stamps->lock);
    arena_free(&stamps->arena);
}

static bool stamps_equal(FileStamp a, FileStamp b) {
    return a.size == b.size && a.modified == b.modified && a.changed == b.changed && a.inode == b.inode;
}

const KnownFile *stamps_known(const Stamps *stamps, Str path) {
    uint32_t index = str_map_get(&stamps->by_path, path);
    return index == NO_INDEX ? NULL : &stamps->files.items[index];
}

void stamps_ripen(Stamps *stamps) {
    int64_t now = stamps->fs->now(stamps->fs);
    for (size_t i = 0; i < stamps->files.count; i++) {
        KnownFile *file = &stamps->files.items[i];
        file->is_trusted |= file->is_own && !stamp_is_young(file->stamp, now);
    }
}

void stamps_save(const Stamps *stamps, Arena *arena, bool saved_ones_too, LedgerEntries *entries) {
    for (size_t i = 0; i < stamps->files.count; i++) {
        const KnownFile *file = &stamps->files.items[i];
        SavedFile saved = {file->stamp, file->digest};
        if (file->is_trusted && (saved_ones_too || !file->is_saved))
            VEC_PUSH(arena, entries,
                     (LedgerEntry){digest_of(file->path), {arena_copy(arena, &saved, 1, sizeof saved), sizeof saved}});
    }
}

static void remember(Stamps *stamps, KnownFile file) {
    monitor_enter(stamps->lock);
    uint32_t index = str_map_get(&stamps->by_path, file.path);
    if (index == NO_INDEX) {
        file.path = str_copy(&stamps->arena, file.path);
        str_map_add(&stamps->arena, &stamps->by_path, file.path, (uint32_t)stamps->files.count);
        VEC_PUSH(&stamps->arena, &stamps->files, file);
    } else {
        KnownFile *known = &stamps->files.items[index];
        bool is_same = stamps_equal(known->stamp, file.stamp) && digest_equal(known->digest, file.digest);
        file.is_own |= known->is_own && is_same;
        file.is_saved |= known->is_saved && is_same;
        file.path = known->path;
        *known = file;
    }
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
    remember(stamps, (KnownFile){path, info.stamp, *digest, .is_trusted = !error && !stamp_is_young(info.stamp, now)});
    return error;
}

static bool is_as_saved(Stamps *stamps, Arena *scratch, Str path, Digest *digest) {
    Str value = ledger_get(stamps->ledger, scratch, digest_of(path));
    const SavedFile *saved = (const SavedFile *)value.data;
    FileInfo info;
    if (value.size != sizeof *saved || stamps->fs->stat(stamps->fs, path_join(scratch, stamps->root, path), &info) ||
        !stamps_equal(info.stamp, saved->stamp))
        return false;
    remember(stamps, (KnownFile){path, saved->stamp, saved->digest, .is_trusted = true, .is_saved = true});
    *digest = saved->digest;
    return true;
}

typedef struct Pieces {
    FileSystem *fs;
    FileHandle file;
    uint64_t done;
    uint64_t size;
    char *buffer;
} Pieces;

static Str next_piece(void *user) {
    Pieces *pieces = user;
    size_t size = (size_t)MIN(pieces->size - pieces->done, PIECE_SIZE);
    if (size == 0 || pieces->fs->read_at(pieces->fs, pieces->file, pieces->done, pieces->buffer, size) != 0)
        return (Str){0};
    pieces->done += size;
    return (Str){pieces->buffer, size};
}

// Fresh memory for all of a large file costs more than hashing it. False for any other, and after any fault.
static bool digest_in_pieces(Stamps *stamps, Arena *scratch, Str path, Digest *digest) {
    FileSystem *fs = stamps->fs;
    Str full = path_join(scratch, stamps->root, path);
    FileInfo info;
    Pieces pieces = {.fs = fs};
    int64_t now = fs->now(fs);
    if (fs->stat(fs, full, &info) != 0 || info.stamp.size <= PIECE_SIZE || info.stamp.size > MAX_FILE_SIZE ||
        fs->open(fs, full, false, &pieces.file) != 0)
        return false;
    pieces.size = info.stamp.size;
    pieces.buffer = ARENA_RAW(scratch, char, PIECE_SIZE);
    *digest = digest_of_pieces(next_piece, &pieces);
    fs->close(fs, pieces.file);
    if (pieces.done == pieces.size)
        remember(stamps, (KnownFile){path, info.stamp, *digest, .is_trusted = !stamp_is_young(info.stamp, now)});
    return pieces.done == pieces.size;
}

Digest stamps_digest(Stamps *stamps, Str path) {
    monitor_enter(stamps->lock);
    const KnownFile *known = stamps_known(stamps, path);
    Digest digest = known ? known->digest : (Digest){0};
    monitor_leave(stamps->lock);
    Arena scratch = {0};
    Str bytes;
    if (!known && !is_as_saved(stamps, &scratch, path, &digest) && !digest_in_pieces(stamps, &scratch, path, &digest))
        stamps_read(stamps, &scratch, path, &bytes, &digest);
    arena_free(&scratch);
    return digest;
}

int stamps_write(Stamps *stamps, Str path, Str bytes, Digest digest) {
    Arena scratch = {0};
    Str full = path_join(&scratch, stamps->root, path);
    FileInfo info;
    int error = stamps->fs->stat(stamps->fs, full, &info);
    if (error || info.stamp.size != bytes.size || !digest_equal(stamps_digest(stamps, path), digest)) {
        error = stamps->fs->write(stamps->fs, full, bytes, WRITE_QUICKLY);
        error = error ? error : stamps->fs->stat(stamps->fs, full, &info);
        if (!error)
            remember(stamps, (KnownFile){path, info.stamp, digest, .is_own = true});
    }
    arena_free(&scratch);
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
