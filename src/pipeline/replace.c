#include "pipeline/replace.h"

#include "base/path.h"
#include "pipeline/convert.h"
#include "pipeline/plain_files.h"

// A new scene is named by its path if that lies in an asset folder, and otherwise the argument is its name.
static bool find_destination(Arena *arena, const Project *project, Replacement *replacement, Diags *diags) {
    Str given = replacement->scene;
    const Asset *asset = assets_find(&project->assets, project_asset_name(arena, project, given));
    Str by_path = project_name_of_path(arena, project, given);
    bool is_name = !by_path.size && !path_is_absolute(given) && !str_starts_with(given, ".");
    replacement->name = asset ? asset->name : is_name ? path_normalize(arena, given) : by_path;
    replacement->destination = asset     ? asset->file
                               : is_name ? assets_file_for(arena, &project->assets, replacement->name, NULL)
                                         : project_path_from_root(arena, project, given);
    if (!replacement->name.size || !replacement->destination.size) {
        diag_report(diags, DIAG_ASSET_MISSING, place_of_file(given), "this is in none of the project's asset folders");
        diag_note(diags, "fix: choose a place in one, or list its folder under \"assets\" in " SETTINGS_FILE);
    } else if (asset_kind_of(&project->settings, replacement->name) != ASSET_SCENE) {
        diag_report(diags, DIAG_ASSET_KIND, place_of_file(given), "only a scene can be replaced, and this is none");
    }
    return !diags->error_count;
}

static bool read_export(Arena *arena, const Project *project, const Replacement *replacement, Diags *diags,
                        Str *bytes) {
    PlainReader plain = plain_reader(arena, os_disk(), (Str){0});
    Found found = plain.reader.read_file(&plain.reader, replacement->file);
    *bytes = found.bytes;
    return found_file_or_report(&found, replacement->file, place_of_file(replacement->file), diags) &&
           (str_equal_folded(path_extension(replacement->file), path_extension(replacement->destination)) ||
            convert_for(arena, project, replacement->file, replacement->destination, diags, bytes));
}

static Trial trial_of_newcomer(Arena *arena, const Project *project, const Replacement *replacement) {
    Trial trial = {.scene = replacement->name};
    Str file = str_format(arena, "%.*s" IDENTITY_SUFFIX, STR_ARG(replacement->destination));
    if (project->fs->read(project->fs, arena, path_join(arena, project->root, file), &trial.record) != 0)
        trial.record = identities_write(arena, ARENA_NEW(arena, Identities));
    return trial;
}

// The trial lies beside the scene, where its paths lead to the same files. Its dot hides it from builds. Its name is
// always the same, so the next run clears one that a killed run left.
static void try_out(Arena *arena, Project *project, const PipelineOptions *options, Replacement *replacement, Str bytes,
                    Diags *diags) {
    Str folder = path_join(arena, project->root, path_folder(replacement->destination));
    Str trial = str_format(arena, "%.*s/.precast-trial%.*s", STR_ARG(folder),
                           STR_ARG(path_extension(replacement->destination)));
    FileLock lock;
    os_lock(path_join(arena, project->root, STR(".precast/trial.lock")), true, &lock);
    Str trial_file = project_path_from_root(arena, project, trial);
    int error = project->fs->write(project->fs, trial, bytes, WRITE_QUICKLY);
    if (error)
        diag_unwritable(diags, replacement->destination, os_error_text(error));
    else if (assets_find(&project->assets, replacement->name))
        impact_assess(arena, project, options, replacement->name, trial, diags, &replacement->impact);
    else
        impact_assess_new(arena, project, options, trial_of_newcomer(arena, project, replacement), trial, diags,
                          &replacement->impact);
    project->fs->remove(project->fs, trial);
    os_unlock(&lock);
    for (size_t i = 0; i < diags->list.count; i++)
        if (str_equal(diags->list.items[i].file, trial_file))
            diags->list.items[i].file = replacement->destination;
}

void replace_scene(Arena *arena, Project *project, const PipelineOptions *options, Replacement *replacement,
                   Diags *diags) {
    Str former = {0};
    SourceStep step = {0};
    if (!find_destination(arena, project, replacement, diags) ||
        !read_export(arena, project, replacement, diags, &step.bytes))
        return;
    step.path = replacement->destination;
    if (project->fs->read(project->fs, arena, path_join(arena, project->root, step.path), &former) == 0)
        step.former = digest_of(former);
    Diags *found = diags_create(arena);
    try_out(arena, project, options, replacement, step.bytes, found);
    bool goes_on = replacement->is_forced || found->error_count == replacement->impact.old_orphan_count;
    for (size_t i = 0; goes_on && i < found->list.count; i++)
        if (found->list.items[i].severity == SEVERITY_ERROR)
            diag_lower_to_warning(found, &found->list.items[i]);
    diags_add_all(diags, found);
    replacement->can_be_forced = found->error_count > 0;
    SourceSteps steps = replacement->impact.records;
    VEC_PUSH(arena, &steps, step);
    replacement->is_done = !diags->error_count && ((former.data && str_equal(former, step.bytes)) ||
                                                   sources_change(arena, project, &steps, diags));
}
