// The jobs that start from a scene file.
#include "generate/assetinfo.h"
#include "import/shapes/shapes.h"
#include "import/unity/model.h"
#include "pipeline/convert.h"
#include "pipeline/identities.h"
#include "pipeline/material_jobs.h"
#include "pipeline/o3de_project.h"

static bool read_scene_bytes(Run *run, const Asset *asset, ImportRequest *request) {
    if (str_is(asset->name, SHAPES_SCENE))
        return true;
    request->converted_to = job_converted_format(run, asset);
    if (request->converted_to.size)
        return job_read_converted(run, asset, &request->bytes);
    if (import_library(asset->file).size)
        run_depend_on_fact(run, FACT_LIBRARY, import_library(asset->file));
    Found source = request->reader->read_file(request->reader, asset->file);
    request->bytes = source.bytes;
    return found_file_or_report(&source, asset->file, place_of_file(asset->file), run->diags);
}

bool job_read_scene(Run *run, const Asset *asset, Diags *diags, Scene *scene) {
    run_depend_on_fact(run, FACT_IMPORT_OPTIONS, asset->name);
    ImportOptions options = settings_import_options(&pipeline_of(run)->project->settings, asset->name);
    ImportRequest request = {asset->file, .options = options, .reader = &job_reader(run)->reader, .diags = diags};
    return read_scene_bytes(run, asset, &request) && unity_import_model(run->arena, &request, asset->name, scene);
}

// A dry build would have to hold every scene's geometry in memory, so it keeps that only if scripts may ask for it.
void job_import(Run *run) {
    const Asset *asset = job_subject(run);
    Scene scene;
    if (!asset || !job_read_scene(run, asset, run->diags, &scene))
        return;
    scene_expand_instances(run->arena, &scene);
    Things things = things_of_scene(run->arena, &scene);
    run_put_product(run, PRODUCT_THINGS, things_save(run->arena, &things));
    put_embedded_images(run, &scene);
    for (SceneSection section = 0; section < SECTION_COUNT; section++)
        if (section != SECTION_GEOMETRY || !pipeline_of(run)->dry || pipeline_of(run)->may_run_scripts)
            run_put_product(run, product_of_section(section), scene_save(run->arena, &scene, section));
}

static void put_products(Run *run, const Generated *generated) {
    const Generation *generation = generated->generation;
    SceneView *view = generation->view;
    Parts parts = {0};
    Str groups = generation_describe_groups(generated->generation);
    if (groups.size)
        run_put_product(run, PRODUCT_GROUPS, groups);
    put_mesh_parts(run, generation, &parts);
    put_animation_parts(run, generation, &parts);
    put_material_parts(run, generation, &parts);
    for (size_t i = 0; i < generation->prefabs.count; i++)
        run_put_product(
            run,
            i == 0 ? PRODUCT_PREFAB
                   : parts_add(run->arena, &parts, PART_PREFAB, generation->prefabs.items[i].name, (StrVec){0}),
            generated->prefabs.items[i]);
    for (size_t i = 0; i < generated->files.count; i++) {
        const Emitted *file = &generated->files.items[i];
        Str name = scene_part_name(run->arena, view->name, "file", file->name);
        parts_add(run->arena, &parts, PART_FILE, file->name, (StrVec){0});
        run_put_output(
            run, cooked_file_name(run->arena, name),
            cook_file(&(CookRequest){run->arena, NULL, run->diags, name, .file = view->file}, file->bytes).bytes);
    }
    run_put_product(run, PRODUCT_PARTS, parts_save(run->arena, &parts));
}

void job_generate(Run *run) {
    const Pipeline *pipeline = pipeline_of(run);
    const Asset *asset = job_subject(run);
    JobReader *reader = job_reader(run);
    Views *views = job_views(reader);
    SceneView *view = asset && job_has_types(run) ? views->open(views, asset->name, (Place){0}, run->diags) : NULL;
    Generated generated;
    if (!view)
        return;
    ScriptRequest request = settings_scripts(&pipeline->project->settings, asset->name);
    run_depend_on_fact(run, FACT_SCRIPTS, asset->name);
    o3de_add_scripts(reader, view, &request);
    if (run->diags->error_count == 0 && script_generate(pipeline->scripts, &request, view, &generated))
        put_products(run, &generated);
}
