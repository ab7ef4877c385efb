// What an exported scene names cannot be rewritten, so a move says which of its images and properties it leaves behind.
#include "base/path.h"
#include "base/text.h"
#include "build/history.h"
#include "import/unity/files.h"
#include "pipeline/image_search.h"
#include "pipeline/material_jobs.h"
#include "pipeline/move.h"

// From a scene's folder to another file.
static Str way_between(const Mover *mover, Str scene, Str file) {
    Arena *arena = mover->plan->arena;
    Str root = mover->plan->project->root;
    return path_relative(arena, path_join(arena, root, path_folder(scene)), path_join(arena, root, file));
}

// It is if it keeps its name, and either its place beside the scene or a place that is searched.
static bool is_still_found(const Mover *mover, Str scene, Str image) {
    const Plan *plan = mover->plan;
    Str new_scene = mover_destination(mover, scene);
    Str new_image = mover_destination(mover, image);
    Str ways[] = {way_between(mover, scene, image), way_between(mover, new_scene, new_image)};
    bool leaves_own_folder = str_ends_with_folded(path_folder(image), ".fbm") &&
                             !str_equal(path_file_name(scene), path_file_name(new_scene));
    return (str_equal(ways[0], ways[1]) && !leaves_own_folder) ||
           (str_equal_folded(path_file_name(image), path_file_name(new_image)) &&
            image_is_in_reach(plan->arena, &mover->image_folders, new_scene, new_image));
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

// The import's record says which files its "mtllib" lines have led to.
static void warn_of_libraries(Mover *mover, Run *run, const Asset *scene) {
    const Job *job = build_visited(pipeline_of(run)->build, (JobName){JOB_IMPORT, scene->name});
    const Record *record = job ? build_history(job)->record : &(Record){0};
    Str new_scene = mover_destination(mover, scene->file);
    for (size_t i = 0; i < record->inputs.count; i++) {
        const Input *input = &record->inputs.items[i];
        if (input->source != INPUT_FILE || digest_equal(input->digest, (Digest){0}) ||
            str_equal(input->subject, scene->file) || str_ends_with(input->subject, META_SUFFIX))
            continue;
        Str way = way_between(mover, new_scene, mover_destination(mover, input->subject));
        if (str_equal(way, way_between(mover, scene->file, input->subject)))
            continue;
        diag_report(mover->plan->diags, DIAG_EDIT_PARTIAL, place_of_file(new_scene),
                    "paths in this scene are not rewritten, so it no longer finds the materials of %.*s",
                    STR_ARG(mover_destination(mover, input->subject)));
        diag_note(mover->plan->diags, "fix: change its line to \"mtllib %.*s\", or move the two together",
                  STR_ARG(way));
    }
}

// Empty if it has none.
static Str meta_text(const Mover *mover, Str name) {
    const Plan *plan = mover->plan;
    const Asset *meta = assets_find(&plan->project->assets, str_format(plan->arena, "%.*s" META_SUFFIX, STR_ARG(name)));
    return meta ? text_decode(plan->arena, plan->reader->read_file(plan->reader, meta->file).bytes) : (Str){0};
}

// A Unity model has its materials from its .meta: by guid, which follows them, or by a search in "Materials" folders.
// Returns whether this is one of those.
static bool check_unity_material(Mover *mover, const Asset *scene, Str name) {
    const Asset *material = assets_find(&mover->plan->project->assets, name);
    if (!material || !str_ends_with_folded(name, ".mat"))
        return false;
    Str model_now = mover_destination(mover, scene->file);
    Str material_now = mover_destination(mover, material->file);
    if (str_equal(model_now, scene->file) && str_equal(material_now, material->file))
        return false;
    Str meta = meta_text(mover, scene->name);
    Str guid = unity_meta_guid(meta_text(mover, name));
    if (guid.size && str_find_text(meta, guid) != NOT_FOUND)
        return true;
    if (!meta.size || !str_equal_folded(path_file_name(path_folder(name)), STR("Materials")))
        return false;
    if (!str_equal(way_between(mover, scene->file, material->file), way_between(mover, model_now, material_now))) {
        diag_report(mover->plan->diags, DIAG_EDIT_PARTIAL, place_of_file(model_now),
                    "this model finds %.*s by its name and its folder, so it may no longer find it",
                    STR_ARG(material_now));
        diag_note(mover->plan->diags, "fix: remap the material in the model's import settings in Unity");
    }
    return true;
}

static void warn_of_properties(Mover *mover, const Asset *scene, const Properties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        Str text = str_trim(property->text);
        if (str_is(property->name, "precast.material") && check_unity_material(mover, scene, text))
            continue;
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
    VEC_EACH (const Asset, asset, assets) {
        if (asset->kind != ASSET_SCENE || import_translates(asset->name) || str_ends_with_folded(asset->name, ".blend"))
            continue;
        if (!str_ends_with_folded(asset->name, ".gltf"))
            warn_of_images(mover, run, asset);
        warn_of_all_properties(mover, run, asset);
        if (str_ends_with_folded(asset->name, ".obj"))
            warn_of_libraries(mover, run, asset);
    }
}
