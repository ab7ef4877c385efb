#include "build/looks.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "os/threads.h"

#define SECOND ((int64_t)1000000000)

typedef struct Seen {
    Look look;
    bool is_listed;
    int listing_error;
    FolderListing listing;
    StrMap by_folded_name; // Into the listing. Made on first use, like the next.
    uint32_t *next_alike;
} Seen;

struct Looks {
    FileSystem *fs;
    Str root;
    Monitor *lock;
    Arena *arena;
    VEC(Seen) seen;
    StrMap by_path;
};

Looks *looks_open(Arena *arena, FileSystem *fs, Str root) {
    Looks *looks = ARENA_NEW(arena, Looks);
    *looks = (Looks){fs, root, monitor_create(arena), .arena = arena_child(arena)};
    return looks;
}

// Some file systems count in whole seconds.
bool stamp_is_young(FileStamp stamp, int64_t now) {
    int64_t grain = stamp.changed % SECOND == 0 ? 2 * SECOND : SECOND / 20;
    return stamp.changed > now - grain;
}

static Seen *see(Looks *looks, Str path) {
    uint32_t index = str_map_get(&looks->by_path, path);
    if (index != NO_INDEX)
        return &looks->seen.items[index];
    Look look = {0};
    int64_t now = looks->fs->now(looks->fs);
    look.error = looks->fs->stat(looks->fs, path_join(looks->arena, looks->root, path), &look.info);
    look.is_young = !look.error && stamp_is_young(look.info.stamp, now);
    str_map_add(looks->arena, &looks->by_path, str_copy(looks->arena, path), (uint32_t)looks->seen.count);
    VEC_PUSH(looks->arena, &looks->seen, (Seen){.look = look});
    return VEC_LAST(&looks->seen);
}

Look looks_at(Looks *looks, Str path) {
    monitor_enter(looks->lock);
    Look look = see(looks, path)->look;
    monitor_leave(looks->lock);
    return look;
}

bool looks_has_folder(Looks *looks, Str path) {
    return looks_at(looks, path).info.is_folder && !os_is_misspelt(looks->root, path);
}

int looks_list(Looks *looks, Str folder, FolderListing *listing) {
    monitor_enter(looks->lock);
    Seen *seen = see(looks, folder);
    if (!seen->is_listed)
        seen->listing_error = seen->look.error
                                  ? seen->look.error
                                  : looks->fs->list(looks->fs, looks->arena,
                                                    path_join(looks->arena, looks->root, folder), &seen->listing);
    seen->is_listed = true;
    int error = seen->listing_error;
    *listing = error ? (FolderListing){0} : seen->listing;
    monitor_leave(looks->lock);
    return error;
}

static void index_spellings(Arena *arena, Seen *seen) {
    seen->next_alike = ARENA_RAW(arena, uint32_t, seen->listing.count);
    for (uint32_t i = 0; i < seen->listing.count; i++) {
        Str name = seen->listing.items[i].name;
        uint32_t last = str_map_add(arena, &seen->by_folded_name, folded_copy(arena, name), i);
        seen->next_alike[i] = NO_INDEX;
        while (seen->next_alike[last] != NO_INDEX)
            last = seen->next_alike[last];
        if (last != i)
            seen->next_alike[last] = i;
    }
}

FolderListing looks_spellings(Looks *looks, Arena *arena, Str folder, Str name) {
    FolderListing all;
    FolderListing alike = {0};
    if (looks_list(looks, folder, &all) != 0 || all.count == 0)
        return alike;
    Str folded = folded_copy(arena, name);
    monitor_enter(looks->lock);
    Seen *seen = see(looks, folder);
    if (!seen->next_alike)
        index_spellings(looks->arena, seen);
    for (uint32_t i = str_map_get(&seen->by_folded_name, folded); i != NO_INDEX; i = seen->next_alike[i])
        VEC_PUSH(arena, &alike, all.items[i]);
    monitor_leave(looks->lock);
    return alike;
}
