#include "live/folders.h"

#include "base/path.h"
#include "os/program.h"

#include <stdlib.h>

void folders_open(Folders *folders, Str root) {
    *folders = (Folders){.root = root, .queue = os_watch_open(root)};
    const char *limit = os_variable(&folders->arena, "PRECAST_WATCH_LIMIT").data;
    folders->watch_limit = limit && char_is_digit(*limit) ? strtoull(limit, NULL, 10) : SIZE_MAX;
    folders_add(folders, (Str){0});
}

void folders_close(Folders *folders) {
    os_watch_close(folders->queue);
    arena_free(&folders->arena);
}

Str folders_child_path(Arena *arena, Str folder, Str name) {
    bool needs_slash = folder.size && name.size && !str_ends_with(folder, "/");
    return str_format(arena, "%.*s%s%.*s", STR_ARG(folder), needs_slash ? "/" : "", STR_ARG(name));
}

Str folders_full_path(const Folders *folders, Arena *arena, Str path) {
    return path_join(arena, folders->root, path);
}

static IndexVec *sharers_of(Folders *folders, int watch) {
    uint32_t index = id_map_add(&folders->arena, &folders->by_watch, (uint64_t)watch, (uint32_t)folders->sharers.count);
    if (index == folders->sharers.count)
        VEC_PUSH(&folders->arena, &folders->sharers, (IndexVec){0});
    return &folders->sharers.items[index];
}

IndexVec folders_of_watch(const Folders *folders, Arena *arena, int watch) {
    uint32_t index = id_map_get(&folders->by_watch, (uint64_t)watch);
    IndexVec copy = {0};
    for (size_t i = 0; index != NO_INDEX && i < folders->sharers.items[index].count; i++)
        VEC_PUSH(arena, &copy, folders->sharers.items[index].items[i]);
    return copy;
}

static void leave_watch(Folders *folders, uint32_t index, int watch) {
    IndexVec *sharers = sharers_of(folders, watch);
    for (size_t i = 0; i < sharers->count; i++)
        if (sharers->items[i] == index)
            sharers->items[i] = sharers->items[--sharers->count];
    if (sharers->count)
        return;
    os_watch_remove(folders->queue, watch);
    folders->watch_count--;
}

static void set_watch(Folders *folders, uint32_t index, int watch) {
    int former = folders->all.items[index].watch;
    folders->all.items[index].watch = watch;
    if (former != NO_WATCH)
        leave_watch(folders, index, former);
    if (watch == NO_WATCH)
        return;
    IndexVec *sharers = sharers_of(folders, watch);
    folders->watch_count += sharers->count == 0;
    VEC_PUSH(&folders->arena, sharers, index);
}

// Whether it is another than before. It is looked at before it is watched, so a swap in between shows the next time.
static bool attach(Folders *folders, uint32_t index) {
    Folder *folder = &folders->all.items[index];
    Arena scratch = {0};
    Str full = folders_full_path(folders, &scratch, folder->path);
    PathState state = os_path_state(full);
    bool has_room = folder->watch != NO_WATCH || folders->watch_count < folders->watch_limit;
    const char *reason = has_room || !state.info.is_folder ? NULL : "PRECAST_WATCH_LIMIT is reached";
    int watch = has_room && state.info.is_folder ? os_watch_add(folders->queue, full, &reason) : NO_WATCH;
    bool is_another = watch != folder->watch || state.identity != folder->identity;
    if (watch != folder->watch)
        set_watch(folders, index, watch);
    if (reason && !folders->trouble.size)
        folders->trouble = str_format(&folders->arena, "cannot watch %s: %s", full.data, reason);
    folder->identity = state.identity;
    folder->is_deaf = reason != NULL;
    folder->is_polled = state.is_link || folder->outer == NO_INDEX || folders->all.items[folder->outer].is_deaf;
    if ((folder->is_polled || folder->is_deaf) && !folder->is_listed) {
        folder->is_listed = true;
        VEC_PUSH(&folders->arena, &folders->polled, index);
    }
    arena_free(&scratch);
    return is_another;
}

uint32_t folders_add(Folders *folders, Str path) {
    uint32_t index = str_map_get(&folders->by_path, path);
    if (index != NO_INDEX)
        return index;
    bool is_top = path_folder(path).size == path.size || str_is(path_file_name(path), "..");
    uint32_t outer = is_top ? NO_INDEX : folders_add(folders, path_folder(path));
    index = (uint32_t)folders->all.count;
    path = str_copy(&folders->arena, path);
    VEC_PUSH(&folders->arena, &folders->all, (Folder){path, outer, .watch = NO_WATCH});
    str_map_add(&folders->arena, &folders->by_path, path, index);
    if (!is_top)
        VEC_PUSH(&folders->arena, &folders->all.items[outer].inner, index);
    attach(folders, index);
    return index;
}

static void renew(Folders *folders, uint32_t folder, Arena *arena, IndexVec *renewed) {
    VEC_PUSH(arena, renewed, folder);
    const IndexVec *inner = &folders->all.items[folder].inner;
    for (size_t i = 0; i < inner->count; i++) {
        attach(folders, inner->items[i]);
        renew(folders, inner->items[i], arena, renewed);
    }
}

void folders_refresh(Folders *folders, uint32_t folder, Arena *arena, IndexVec *renewed) {
    if (attach(folders, folder))
        renew(folders, folder, arena, renewed);
}
