#include "export/export.h"
#include "base/path.h"
#include "export/glb.h"
#include "precast/loading.h"

static bool lies_in(Arena *arena, const Project *project, Str real_path, Str folder) {
    Str real_folder = os_real_path(arena, path_join(arena, project->root, folder));
    Str rest;
    return real_folder.size && path_is_below(real_path, real_folder, &rest);
}

// By where it really is, and also by where it seems to be, since either it or a folder may be a link.
static bool is_source(Arena *arena, const Project *project, Str path) {
    Str real_path = os_real_path(arena, path);
    bool is_found = project_asset_of_file(arena, project, project_path_from_root(arena, project, path)) != NULL;
    for (size_t i = 0; i < project->assets.folders.count; i++)
        is_found |= lies_in(arena, project, real_path, project->assets.folders.items[i].path);
    for (size_t i = 0; i < project->settings.image_folders.count; i++)
        is_found |= lies_in(arena, project, real_path, project->settings.image_folders.items[i].glob);
    return is_found;
}

// Without a folder of assets the project's own is one, and an earlier export there must not block the next.
static bool would_lose_source(Call *call, const Project *project, const LoadedAsset *loaded, Str path, Str bytes) {
    Str old = {0};
    if (!os_real_path(call->arena, path).size || !is_source(call->arena, project, path))
        return false;
    project->fs->read(project->fs, call->arena, path, &old);
    Str name = project_asset_name(call->arena, project, path);
    bool is_exported_from = str_equal(name, str_prefix(loaded->name, str_find(loaded->name, '#')));
    return !str_equal(old, bytes) && (!glb_is_own(old) || is_exported_from);
}

static void write_export(Call *call, const Project *project, LoadedAsset *loaded) {
    Str path = call_option(call, OPTION_OUTPUT);
    Str bytes = export_asset(loaded, export_format_of(path), call->diags);
    if (!bytes.size)
        return;
    if (would_lose_source(call, project, loaded, path, bytes)) {
        diag_report(call->diags, DIAG_EDIT_REFUSED, place_of_file(path),
                    "nothing was written: this file is one of the project's sources");
        diag_note(call->diags, "fix: give -o another name, or delete the file first");
        return;
    }
    int error = project->fs->write(project->fs, path, bytes, WRITE_DURABLY);
    if (error) {
        diag_unwritable(call->diags, path, os_error_text(error));
        return;
    }
    if (call->json) {
        json_write_string(json_member(call->json, "asset"), loaded->name);
        json_write_string(json_member(call->json, "file"), path);
        json_write_uint(json_member(call->json, "size"), bytes.size);
    }
    call->summary =
        str_format(call->arena, "Exported %.*s to %.*s: %zu bytes", STR_ARG(loaded->name), STR_ARG(path), bytes.size);
}

static void run(Call *call) {
    Str path = call_option(call, OPTION_OUTPUT);
    if (!path.size)
        call_usage_error(call, "export needs -o with the file to write");
    else if (export_format_of(path) == EXPORT_FORMAT_COUNT)
        call_usage_error(call,
                         "export cannot write \"%.*s\"; the name must end with .glb, or for a texture .ktx2 or .png",
                         STR_ARG(path));
    else
        build_and_load(call, write_export);
}

const Command export_command = {
    .name = "export",
    .operands = "ASSET",
    .least_operands = 1,
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_OUTPUT),
    .summary = "Writes what was cooked as a file that any viewer opens.",
    .details = "A prefab, mesh, collision shape or material becomes a .glb file, and a texture a .ktx2 or .png file.",
    .example = "precast export levels/town.prefab.json -o town.glb",
    .run = run,
};
