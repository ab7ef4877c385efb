// What an exported scene names cannot be rewritten, so a move says which of its images and properties it leaves behind.
#include "base/path.h"
#include "pipeline/image_search.h"
#include "pipeline/material_jobs.h"
#include "pipeline/move.h"

// It is if it keeps its name, and either its place beside the scene or a place that is searched.
static bool is_still_found(const Mover *mover, Str scene, Str image) {
    const Plan *plan = mover->plan;
    Str new_scene = mover_destination(mover, scene);
    Str new_image = mover_destination(mover, image);
    Str root = plan->project->root;
    Str ways[] = {path_relative(plan->arena, path_join(plan->arena, root, path_folder(scene)),
                                path_join(plan->arena, root, image)),
                  path_relative(plan->arena, path_join(plan->arena, root, path_folder(new_scene)),
                                path_join(plan->arena, root, new_image))};
    bool leaves_own_folder = str_ends_with_folded(path_folder(image), ".fbm") &&
                             !str_equal(path_file_name(scene), path_file_name(new_scene));
    return (str_equal(ways[0], ways[1]) && !leaves_own_folder) ||
           (str_equal_folded(path_file_name(image), path_file_name(new_image)) &&
            image_is_in_reach(plan->arena, &plan->project->settings, new_scene, new_image));
}

static void warn_of_images(Mover *mover, Run *run, const Asset *scene) {
    Str files = {0};
    run_read_product(run, (JobName){JOB_GENERATE, scene->name}, PRODUCT_IMAGE_FILES, &files);
    while (files.size) {
        Str image = str_cut(&files, 0);
        if (is_still_found(mover, scene->file, image))
            continue;
        diag_report(mover->plan->diags, DIAG_EDIT_PARTIAL, place_of_file(mover_destination(mover, scene->file)),
                    "paths in this scene are not rewritten, so it may no longer find %.*s",
                    STR_ARG(mover_destination(mover, image)));
        diag_note(mover->plan->diags, "fix: %s",
                  str_equal_folded(path_file_name(image), path_file_name(mover_destination(mover, image)))
                      ? "list the image's folder under \"image_folders\" in " SETTINGS_FILE
                        ", or export the scene again"
                      : "export the scene again, with the image's new name");
    }
}

static void warn_of_properties(Mover *mover, const Asset *scene, const Properties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        Str text = str_trim(property->text);
        uint32_t moved = str_map_get(&mover->by_name, str_prefix(text, str_find(text, '#')));
        if (property->type == PROPERTY_STRING && moved != NO_INDEX)
            diag_report(mover->plan->diags, DIAG_EDIT_PARTIAL, place_of_file(mover_destination(mover, scene->file)),
                        "the property \"%.*s\" in this scene is not rewritten; the asset is now %.*s",
                        STR_ARG(property->name), STR_ARG(mover->names.items[moved].to));
    }
}

static void warn_of_all_properties(Mover *mover, Run *run, const Asset *asset) {
    Arena scratch = {0};
    Scene scene = {0};
    Str outline;
    if (run_read_product(run, (JobName){JOB_IMPORT, asset->name}, product_of_section(SECTION_OUTLINE), &outline) ==
        PRODUCT_FOUND)
        scene_load(&scratch, outline, SECTION_OUTLINE, &scene);
    warn_of_properties(mover, asset, &scene.properties);
    for (size_t i = 0; i < scene.nodes.count; i++)
        warn_of_properties(mover, asset, &scene.nodes.items[i].properties);
    for (size_t i = 0; i < scene.meshes.count; i++)
        warn_of_properties(mover, asset, &scene.meshes.items[i].properties);
    for (size_t i = 0; i < scene.materials.count; i++)
        warn_of_properties(mover, asset, &scene.materials.items[i].properties);
    arena_free(&scratch);
}

// A .gltf file's paths are rewritten, and a .blend file's have a warning of their own.
void mover_warn_of_scenes(Mover *mover) {
    Run *run = ((JobReader *)mover->plan->reader)->run;
    const Assets *assets = assets_all(&mover->plan->project->assets);
    for (const Asset *asset = assets->items; asset && asset < assets->items + assets->count; asset++) {
        if (asset->kind != ASSET_SCENE || import_translates(asset->name) || str_ends_with_folded(asset->name, ".blend"))
            continue;
        if (!str_ends_with_folded(asset->name, ".gltf"))
            warn_of_images(mover, run, asset);
        warn_of_all_properties(mover, run, asset);
    }
}
