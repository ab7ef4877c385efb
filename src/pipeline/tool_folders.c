#include "pipeline/tool_folders.h"

#include "base/path.h"
#include "pipeline/jobs.h"
#include "pipeline/outside_paths.h"

enum { MOST_ENTRIES = 50000 };

static bool is_output(Str path) {
    Str rest;
    return path_is_below(path, STR(OUTPUT_FOLDER), &rest);
}

static bool is_passed_over(Str folder) {
    return str_starts_with(path_file_name(folder), ".") || is_output(folder);
}

bool tool_folder_is_source(const ToolInputs *inputs, Str path) {
    Str rest;
    return path.size && !is_passed_over(path) &&
           (path_is_below(path, (Str){0}, &rest) ||
            outside_path_is_in_checkout(inputs->arena, pipeline_of(inputs->run)->project, path));
}

// A link may lead back to a folder that holds it.
static bool is_loop(const ToolInputs *inputs, Str path) {
    Arena *arena = inputs->arena;
    Str real = os_real_path(arena, path_join(arena, inputs->root, path));
    for (Str above = path_folder(path); above.size < path.size; path = above, above = path_folder(above))
        if (str_equal(os_real_path(arena, path_join(arena, inputs->root, above)), real))
            return true;
    return false;
}

static void refuse(const ToolInputs *inputs, Str folder) {
    diag_report(inputs->diags, DIAG_TOOL_FAILED, place_of_file(inputs->files.items[0].path),
                "the folders that the tool depends on hold more than %d entries, counting up to \"%.*s\"", MOST_ENTRIES,
                STR_ARG(folder));
    diag_note(inputs->diags, "fix: name a smaller folder, or have the tool list the files that it reads in $dep");
}

void tool_folder_expand(ToolInputs *inputs, Str folder) {
    Arena *arena = inputs->arena;
    FolderListing listing = {0};
    run_depend_on_fact(inputs->run, FACT_PATH_KIND, folder);
    if (inputs->folder_entries > MOST_ENTRIES || is_output(folder))
        return;
    run_depend_on_fact(inputs->run, FACT_PATH_LISTING, folder);
    inputs->fs->list(inputs->fs, arena, path_join(arena, inputs->root, folder), &listing);
    size_t before = inputs->files.count;
    for (size_t i = 0; i < listing.count; i++) {
        const FolderEntry *entry = &listing.items[i];
        Str path = path_join(arena, folder, entry->name);
        if (!(entry->is_folder && is_passed_over(path)) && !(entry->is_link && is_loop(inputs, path)))
            tool_inputs_add(inputs, path);
    }
    inputs->folder_entries += inputs->files.count - before;
    if (inputs->folder_entries > MOST_ENTRIES)
        refuse(inputs, folder);
}
