#include "pipeline/snapshot_files.h"

#include "base/path.h"

#include <stdatomic.h>

enum { TRANSFERS_AT_ONCE = 8 };

void snapshot_transfer(Wire *wire, Snapshot *snapshot, Str own_version) {
    wire_str(wire, &snapshot->version);
    if (!str_equal(snapshot->version, own_version))
        return;
    wire_str(wire, &snapshot->origin);
    wire_str(wire, &snapshot->root);
    wire_str(wire, &snapshot->platform);
    WIRE_PLAIN(wire, snapshot->is_strict);
    wire_str(wire, &snapshot->type_sources);
    wire_str(wire, &snapshot->files);
}

void snapshot_files_transfer(Wire *wire, SnapshotFiles *files) {
    WIRE_VEC(wire, *files);
    for (size_t i = 0; i < files->count; i++) {
        wire_str(wire, &files->items[i].path);
        wire_str(wire, &files->items[i].blob);
        WIRE_PLAIN(wire, files->items[i].digest);
        WIRE_PLAIN(wire, files->items[i].is_executable);
    }
}

bool snapshot_path_is_plain(Arena *arena, Str path) {
    return !path_is_absolute(path) && str_find(path, 0) == NOT_FOUND && str_equal(path_normalize(arena, path), path) &&
           !str_is(str_prefix(path, str_find(path, '/')), "..");
}

static void transfer_memory(Wire *wire, SnapshotFiles *files) {
    snapshot_files_transfer(wire, files);
    for (size_t i = 0; i < files->count; i++)
        WIRE_PLAIN(wire, files->items[i].stamp);
}

FileMemory file_memory_load(Arena *arena, Str path, Str context) {
    FileMemory memory = {0};
    Str bytes;
    if (os_disk()->read(os_disk(), arena, path, &bytes) != 0)
        return memory;
    Wire wire = wire_loader(arena, wire_unseal(bytes, context));
    if (wire.input.size)
        transfer_memory(&wire, &memory.files);
    for (uint32_t i = 0; i < memory.files.count; i++)
        str_map_add(arena, &memory.by_path, memory.files.items[i].path, i);
    return memory;
}

// Without it files are only read again, so a failure does not matter.
void file_memory_save(Arena *arena, Str path, Str context, SnapshotFiles *files) {
    Wire wire = wire_saver(arena);
    transfer_memory(&wire, files);
    os_disk()->write(os_disk(), path, wire_seal(&wire, context), WRITE_QUICKLY);
}

const SnapshotFile *file_memory_find(const FileMemory *memory, Str path, FileStamp stamp) {
    uint32_t index = str_map_get(&memory->by_path, path);
    const SnapshotFile *file = index == NO_INDEX ? NULL : &memory->files.items[index];
    return file && file->stamp.changed && memcmp(&file->stamp, &stamp, sizeof stamp) == 0 ? file : NULL;
}

FileStamp stamp_if_old(FileStamp stamp) {
    return stamp_is_young(stamp, os_disk()->now(os_disk())) ? (FileStamp){0} : stamp;
}

static Str note_name(Arena *arena, Digest content) {
    return str_format(arena, "%s%s", digest_hex(arena, content).data, digest_hex(arena, digest_of(STR("source"))).data);
}

Str snapshot_blob_of(Shelf *shelf, Arena *arena, Digest content) {
    Str blob;
    return shelf_get_entry(shelf, arena, note_name(arena, content), &blob) ? blob : (Str){0};
}

bool snapshot_note_blob(Shelf *shelf, Arena *arena, Digest content, Str blob) {
    return shelf_put_entry(shelf, arena, note_name(arena, content), blob);
}

typedef struct Round {
    SnapshotFiles *files;
    void (*visit)(void *user, Arena *scratch, SnapshotFile *file);
    void *user;
    atomic_size_t next;
} Round;

static void take_turns(void *user) {
    Round *round = user;
    Arena scratch = {0};
    for (size_t i; (i = atomic_fetch_add(&round->next, 1)) < round->files->count; arena_reset(&scratch))
        round->visit(round->user, &scratch, &round->files->items[i]);
    arena_free(&scratch);
}

void snapshot_each_file(SnapshotFiles *files, void (*visit)(void *user, Arena *scratch, SnapshotFile *file),
                        void *user) {
    os_run_on_threads(TRANSFERS_AT_ONCE, take_turns, &(Round){files, visit, .user = user});
}
