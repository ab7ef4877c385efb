// A pack with its checksums and seals mended: mounted, and each of its assets loaded. A second part is a patch.
#include "fuzz/fuzz.h"

#include "runtime/pack_format.h"

#include <lz4.h>

enum { MOST_LOADS = 16, LARGEST_MENDED = 1 << 20 };

static void mend_entry(Arena *arena, Str pack, pcp_entry *entry) {
    Str stored = str_prefix(str_skip(pack, entry->offset), entry->stored_size);
    if (entry->size < sizeof(pcf_header) || entry->size > LARGEST_MENDED || stored.size != entry->stored_size)
        return;
    if (stored.size >= entry->size) {
        entry->seal = pcp_seal(memcpy((char *)stored.data, cooked_mended(arena, stored).data, stored.size));
        return;
    }
    char *file = ARENA_RAW(arena, char, entry->size);
    if (LZ4_decompress_safe(stored.data, file, (int)stored.size, (int)entry->size) == (int)entry->size)
        entry->seal = pcp_seal(file);
}

static void mend(Arena *arena, Str pack, IdMap *seen, Buffer *assets) {
    pcp_header *header = (pcp_header *)(void *)pack.data;
    if (pack.size < sizeof *header)
        return;
    Str index = str_prefix(str_skip(pack, header->index_offset), header->entry_count * sizeof(pcp_entry));
    for (size_t at = 0; at + sizeof(pcp_entry) <= index.size; at += sizeof(pcp_entry)) {
        pcp_entry entry;
        mend_entry(arena, pack, memcpy(&entry, index.data + at, sizeof entry));
        memcpy((char *)index.data + at, &entry, sizeof entry);
        if (seen->count < MOST_LOADS && id_map_add(arena, seen, entry.asset, (uint32_t)at) == at)
            buffer_add_bytes(assets, &entry.asset, sizeof entry.asset);
    }
    header->index_checksum = pcf_fnv(PCF_FNV_START, index.data, index.size);
    header->checksum = pcp_header_checksum(header);
}

bool fuzz_pack(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    Game game = game_open(arena, project_base()->types);
    IdMap seen = {0};
    Buffer assets = {.arena = arena};
    bool is_sound = true;
    for (size_t i = 0; i < parts.count && is_sound; i++) {
        Str path = str_format(arena, ROOT "/%zu.pack", i);
        mend(arena, parts.items[i].bytes, &seen, &assets);
        disk_put(path, parts.items[i].bytes);
        is_sound = pc_mount(game.context, path.data) == PC_OK;
    }
    bool is_mounted = is_sound;
    for (size_t i = 0; is_mounted && i < assets.size / sizeof(pc_asset); i++)
        is_sound &= game_play(&game, ((const pc_asset *)(const void *)assets.data)[i]) == PC_OK;
    game_close(&game);
    return is_sound;
}
