#include "pipeline/outside_paths.h"

#include "base/path.h"
#include "os/usual.h"

static const char *const INSTALLED_FOLDERS[] = {"bin", "include", "lib/precast"};

// A checkout may itself be in /opt or /usr/src.
static bool is_apart(const Project *project, Str path, Str folder) {
    Str rest;
    return path_is_below(path, folder, &rest) && !path_is_below(project->root, folder, &rest);
}

static bool is_of_system(Arena *arena, const Project *project, Str path) {
    StrVec folders = os_system_folders(arena);
    for (size_t i = 0; i < folders.count; i++)
        if (is_apart(project, path, folders.items[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(INSTALLED_FOLDERS); i++)
        if (is_apart(project, path, os_installed_path(arena, INSTALLED_FOLDERS[i])))
            return true;
    return false;
}

static bool is_in_relative_folder(Arena *arena, const Project *project, Str full, Str folder) {
    return !path_is_absolute(folder) && is_apart(project, full, path_join(arena, project->root, folder));
}

bool outside_path_is_in_checkout(Arena *arena, const Project *project, Str path) {
    Str full = path_join(arena, project->root, path);
    for (size_t i = 0; i < project->assets.folders.count; i++)
        if (is_in_relative_folder(arena, project, full, project->assets.folders.items[i].path))
            return true;
    for (size_t i = 0; i < project->settings.rules.count; i++) {
        const StrVec *scripts = &project->settings.rules.items[i].scripts;
        for (size_t k = 0; k < scripts->count; k++)
            if (is_in_relative_folder(arena, project, full, path_folder(scripts->items[k])))
                return true;
    }
    return false;
}

StrVec outside_path_spellings(Arena *arena, const Project *project, Str path) {
    StrVec spellings = {0};
    Arena scratch = {0};
    bool may_move = path_is_absolute(path) && !is_of_system(&scratch, project, path);
    if (may_move)
        VEC_PUSH(arena, &spellings, path_relative(arena, project->root, path));
    if (!may_move || !outside_path_is_in_checkout(&scratch, project, path))
        VEC_PUSH(arena, &spellings, path);
    arena_free(&scratch);
    return spellings;
}
