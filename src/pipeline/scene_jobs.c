// The jobs that start from a scene file.
#include "generate/generate.h"
#include "pipeline/identities.h"
#include "pipeline/job_reader.h"
#include "scene/store.h"

#define PRODUCT_OUTLINE STR("outline")
#define PRODUCT_CONTENT STR("content")

void job_import(Run *run) {
    const Asset *asset = job_subject(run);
    if (!asset)
        return;
    Reader *reader = &job_reader(run)->reader;
    run_depend_on_fact(run, FACT_IMPORT_OPTIONS, asset->name);
    Found source = reader->read_file(reader, asset->file);
    if (!found_file_or_report(&source, asset->file, place_of_file(asset->file), run->diags))
        return;
    ImportOptions options = settings_import_options(&pipeline_of(run)->project->settings, asset->name);
    Scene scene;
    if (!import_scene(run->arena, &(ImportRequest){asset->file, source.bytes, options, reader, run->diags}, &scene))
        return;
    scene_expand_instances(run->arena, &scene);
    Things things = things_of_scene(run->arena, &scene);
    run_put_product(run, PRODUCT_THINGS, things_save(run->arena, &things));
    run_put_product(run, PRODUCT_OUTLINE, scene_save_outline(run->arena, &scene));
    if (!pipeline_of(run)->dry)
        run_put_product(run, PRODUCT_CONTENT, scene_save_content(run->arena, &scene));
}

static bool load_half(Run *run, Str product, void (*load)(Arena *, Str, Scene *), Scene *scene) {
    Str bytes;
    if (run_read_product(run, (JobName){JOB_IMPORT, run->subject}, product, &bytes) != PRODUCT_FOUND) {
        run_block(run);
        return false;
    }
    load(run->arena, bytes, scene);
    return true;
}

static bool load_keys(Run *run, SceneKeys *keys) {
    Str bytes;
    if (run_read_product(run, (JobName){JOB_IDENTIFY, run->subject}, PRODUCT_KEYS, &bytes) != PRODUCT_FOUND) {
        run_block(run);
        return false;
    }
    *keys = scene_keys_load(run->arena, bytes);
    return true;
}

static Str part_name(Arena *arena, const char *kind, Str key) {
    return str_skip(scene_part_name(arena, (Str){0}, kind, key), strlen("#"));
}

static void put_parts(Run *run, const GenerateRequest *request) {
    Arena *arena = run->arena;
    const Scene *scene = request->scene;
    Parts parts = {0};
    for (size_t i = 0; i < scene->meshes.count; i++)
        VEC_PUSH(arena, &parts.list,
                 (Part){part_name(arena, "mesh", request->keys.meshes.items[i]), request->keys.slots[i]});
    size_t material_count =
        scene->materials.count && generate_can_use(request, "Material") ? scene->materials.count : 0;
    for (size_t i = 0; i < material_count; i++) {
        Part part = {.name = part_name(arena, "material", request->keys.materials.items[i])};
        VEC_PUSH(arena, &parts.list, part);
        run_put_product(run, part.name, generate_material(arena, &scene->materials.items[i]));
    }
    run_put_product(run, PRODUCT_PARTS, parts_save(arena, &parts));
}

void job_generate(Run *run) {
    const Asset *asset = job_subject(run);
    Scene scene = {0};
    SceneKeys keys;
    if (!asset || !load_keys(run, &keys) || !load_half(run, PRODUCT_OUTLINE, scene_load_outline, &scene) ||
        !job_has_types(run))
        return;
    GenerateRequest request = {asset->name, asset->file, &scene, keys, &job_reader(run)->reader, run->diags};
    run_put_product(run, PRODUCT_PREFAB, generate_prefab(run->arena, &request));
    put_parts(run, &request);
}

void job_meshes(Run *run) {
    const Asset *asset = pipeline_of(run)->dry ? NULL : job_subject(run);
    Scene scene = {0};
    SceneKeys keys;
    if (!asset || !load_keys(run, &keys) || !load_half(run, PRODUCT_OUTLINE, scene_load_outline, &scene) ||
        !load_half(run, PRODUCT_CONTENT, scene_load_content, &scene))
        return;
    Arena scratch = {0};
    for (size_t i = 0; i < scene.meshes.count; i++) {
        Str name = scene_part_name(&scratch, asset->name, "mesh", keys.meshes.items[i]);
        Cooked cooked = cook_mesh(&(CookRequest){&scratch, NULL, run->diags, name, asset->file}, &scene.meshes.items[i],
                                  &keys.slots[i]);
        run_put_output(run, cooked_file_name(run->arena, name), str_copy(run->arena, cooked.bytes));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
