#include "precast/result_files.h"

#include "base/path.h"
#include "export/glb.h"
#include "import/o3de/manifest.h"
#include "player/talk.h"
#include "texture/decode.h"

// Without a folder of assets the project's own is one, and an earlier export or screenshot there must not
// block the next.
static bool is_earlier_export(const Call *call, const Project *project, const Asset *asset) {
    bool is_screenshot = call_has(call, OPTION_SCREENSHOT);
    if (strcmp(call->command->name, "export") != 0 && !is_screenshot)
        return false;
    Str name = project_asset_name(call->arena, project, call->operands.items[0]);
    Str bytes = {0};
    if (str_equal(asset->name, str_prefix(name, str_find(name, '#'))))
        return false;
    project->fs->read(project->fs, call->arena, path_join(call->arena, project->root, asset->file), &bytes);
    if (!is_screenshot)
        return glb_is_own(bytes);
    return bytes.size > SCREENSHOT_MARK_AT + SCREENSHOT_MARK_SIZE &&
           memcmp(bytes.data + SCREENSHOT_MARK_AT, SCREENSHOT_MARK, SCREENSHOT_MARK_SIZE) == 0;
}

static bool is_in_image_folder(Arena *arena, const Project *project, Str path) {
    Str real_path = os_real_path(arena, path);
    Str rest;
    for (size_t i = 0; i < project->settings.image_folders.count && real_path.size && image_has_extension(path); i++) {
        Str folder =
            os_real_path(arena, path_join(arena, project->root, project->settings.image_folders.items[i].glob));
        if (folder.size && path_is_below(real_path, folder, &rest))
            return true;
    }
    return false;
}

static bool rule_names(const Rule *rule, Str file) {
    bool is_named = str_equal(rule->manifest_file, file) || str_index(&rule->scripts, file) != NOT_FOUND;
    for (size_t i = 0; i < rule->schemas.count; i++)
        is_named |= str_equal(rule->schemas.items[i].glob, file);
    return is_named && file.size;
}

static bool is_source(const Call *call, const Project *project, Str path) {
    Arena *arena = call->arena;
    const Settings *settings = &project->settings;
    Str file = project_path_from_root(arena, project, path);
    const Asset *asset = project_asset_of_file(arena, project, file);
    bool is_named = str_is(file, SETTINGS_FILE) || str_index(&settings->headers.headers, file) != NOT_FOUND;
    for (size_t i = 0; i < settings->rules.count; i++)
        is_named |= rule_names(&settings->rules.items[i], file);
    if (asset && is_earlier_export(call, project, asset))
        return false;
    return is_named || is_in_image_folder(arena, project, path) ||
           (asset && (asset->kind != ASSET_FILE || str_ends_with(file, IDENTITY_SUFFIX) ||
                      str_ends_with_folded(file, MANIFEST_SUFFIX) || str_ends_with_folded(file, ASSETINFO_SUFFIX)));
}

bool result_files_spare_sources(Call *call, const Project *project) {
    static const OptionId options[] = {OPTION_OUTPUT, OPTION_TIMELINE, OPTION_JUNIT, OPTION_REPORT, OPTION_SCREENSHOT};
    size_t errors = call->diags->error_count;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Str path = call_option(call, options[i]);
        // Writing to a link replaces what it leads to.
        Str target = path.size ? os_real_path(call->arena, path) : path;
        if (path.size && (is_source(call, project, path) || (target.size && is_source(call, project, target))))
            call_usage_error(call, "the result would replace the source \"%.*s\"; give the option another file",
                             STR_ARG(path));
    }
    return call->diags->error_count == errors;
}

bool result_file_write(Call *call, Str path, Str bytes) {
    int error = os_disk()->write(os_disk(), path, bytes, WRITE_DURABLY);
    if (error)
        diag_unwritable(call->diags, path, os_error_text(error));
    return !error;
}
