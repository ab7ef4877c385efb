#include "export/export.h"
#include "base/path.h"
#include "precast/loading.h"
#include "precast/result_files.h"

// A file in an asset folder is written as it will be read there.
static TransformSpace transforms_for(Arena *arena, const Project *project, Str path) {
    Str name = project_name_of_path(arena, project, path);
    TransformSpace transforms =
        settings_translate_rules(arena, &project->settings, name.size ? name : path_file_name(path)).transforms;
    return name.size && transforms == TRANSFORMS_USUAL ? TRANSFORMS_WORLD : transforms;
}

static void write_export(Call *call, const Project *project, LoadedAsset *loaded) {
    Str path = call_option(call, OPTION_OUTPUT);
    Str bytes = export_asset(loaded, export_format_of(path), transforms_for(call->arena, project, path), call->diags);
    if (!bytes.size || !result_file_write(call, path, bytes))
        return;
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
        call_usage_error(
            call,
            "export cannot write \"%.*s\"; the name must end with .glb or .aerscene, or for a texture .ktx2 or .png",
            STR_ARG(path));
    else
        build_and_load(call, export_format_of(path) == EXPORT_AERSCENE, write_export);
}

const Command export_command = {
    .name = "export",
    .operands = "ASSET",
    .least_operands = 1,
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_OUTPUT),
    .summary = "Writes what was cooked as a file that any viewer opens.",
    .details = "A prefab, mesh, collision shape or material becomes a .glb file, and a texture a .ktx2 or .png file. A "
               "prefab can also become an .aerscene.",
    .example = "precast export levels/town.prefab.json -o town.glb",
    .run = run,
};
