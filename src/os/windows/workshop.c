// Windows ends a child's group when we die. Each folder has a lock file beside it, so the next run can tell that it
// was left behind.
#include "os/workshop.h"

#include "base/path.h"
#include "os/program.h"
#include "os/windows/win32.h"

#include <errno.h>

#define CLAIM_SUFFIX ".lock"

static void remove_tree(Arena *arena, Str folder) {
    FileSystem *fs = os_disk();
    FolderListing listing;
    fs->list(fs, arena, folder, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        Str path = path_join(arena, folder, listing.items[i].name);
        if (listing.items[i].is_folder && !listing.items[i].is_link)
            remove_tree(arena, path);
        else
            fs->remove(fs, path);
    }
    os_remove_folder(folder);
}

static Str claim_path(Arena *arena, Str folder) {
    return str_format(arena, "%.*s" CLAIM_SUFFIX, STR_ARG(folder));
}

void os_workshop_close(Arena *arena, Workshop *workshop) {
    remove_tree(arena, workshop->folder);
    if (os_error_is_missing(os_disk()->stat(os_disk(), workshop->folder, &(FileInfo){0})))
        os_disk()->remove(os_disk(), claim_path(arena, workshop->folder));
    os_unlock(&workshop->claim);
}

static void clear_abandoned(Arena *arena, Str parent) {
    FolderListing listing;
    os_disk()->list(os_disk(), arena, parent, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        Str path = path_join(arena, parent, listing.items[i].name);
        if (!str_ends_with(path, CLAIM_SUFFIX))
            continue;
        Workshop left = {.folder = str_prefix(path, path.size - strlen(CLAIM_SUFFIX))};
        if (os_lock(path, false, &left.claim) == 0 && left.claim.held)
            os_workshop_close(arena, &left);
    }
}

static Str temporary_folder(Arena *arena) {
    wchar_t usual[MAX_PATH + 2] = L"";
    Str chosen = os_variable(arena, "TMPDIR");
    chosen = chosen.size ? os_real_path(arena, chosen) : chosen;
    GetTempPathW(COUNT_OF(usual), usual);
    return chosen.size ? chosen : os_real_path(arena, path_from_wide(arena, usual));
}

int os_workshop_open(Arena *arena, Workshop *workshop) {
    Str parent = path_join(arena, temporary_folder(arena), STR("precast-workshops"));
    workshop->folder = str_format(arena, "%s/%08x", parent.data, (unsigned)os_random());
    if (!path_is_absolute(parent))
        return ENOENT;
    clear_abandoned(arena, parent);
    int error = os_lock(claim_path(arena, workshop->folder), true, &workshop->claim);
    if (!error && !CreateDirectoryW(long_path(arena, workshop->folder), NULL)) {
        error = last_error();
        os_unlock(&workshop->claim);
    }
    return error;
}

int os_workshop_run(Arena *arena, Workshop *workshop, ChildSetup setup, double seconds, Ending *ending) {
    (void)workshop;
    Channel child;
    setup.has_own_group = true;
    int error = os_child_start(arena, &setup, &child);
    if (!error)
        *ending = os_child_finish(arena, &child, seconds);
    return error;
}
