// A scene's meshes: which of them are parts, and the job that cooks those.
#include "cook/mesh.h"
#include "cook/placeholder.h"
#include "pipeline/views.h"
#include "prefab/placeholders.h"

#define PRODUCT_MESH_PLAN STR("meshes")

void put_mesh_parts(Run *run, const Generation *generation, Parts *parts) {
    const MeshPlan *plan = &generation->meshes;
    for (size_t i = 0; i < plan->keys.count; i++)
        if (plan->keys.items[i].size)
            parts_add(run->arena, parts, PART_MESH, plan->keys.items[i], generation->view->keys.slots[i]);
    for (const GroupMesh *group = plan->groups.items; group && group < plan->groups.items + plan->groups.count; group++)
        if (group->pieces.count)
            parts_add(run->arena, parts, PART_MESH, group->drawing.key, group->drawing.slots);
    run_put_product(run, PRODUCT_MESH_PLAN, mesh_plan_save(run->arena, plan));
}

static void put_mesh(JobReader *reader, const Asset *asset, Arena *scratch, Str key, const Mesh *mesh,
                     const StrVec *slots) {
    Run *run = reader->run;
    Str name = scene_part_name(scratch, asset->name, "mesh", key);
    MeshOptions options = settings_mesh_options(&pipeline_of(run)->project->settings, asset->name);
    Cooked cooked = cook_mesh(&(CookRequest){scratch, &reader->reader, run->diags, name, .file = asset->file}, &options,
                              mesh, slots);
    run_put_output(run, cooked_file_name(run->arena, name), str_copy(run->arena, cooked.bytes));
    arena_reset(scratch);
}

static void put_group(JobReader *reader, const Asset *asset, Arena *scratch, const Scene *scene,
                      const GroupMesh *group) {
    Run *run = reader->run;
    Mesh mesh = scene->meshes.items[group->pieces.items[0].mesh];
    const Matrix *place = &group->pieces.items[0].place;
    bool is_alone = group->pieces.count == 1 && matrix_equal(place, &MATRIX_IDENTITY);
    for (size_t i = 0; i < group->pieces.count && !is_alone; i++) {
        const Mesh *piece = &scene->meshes.items[group->pieces.items[i].mesh];
        if (piece->extras && piece->extras->shapes.count)
            diag_report(run->diags, DIAG_SCENE_SKIPPED, place_of_file(asset->file),
                        "the blend shapes of \"%.*s\" are left out of the merged mesh \"%.*s\"", STR_ARG(piece->name),
                        STR_ARG(group->drawing.key));
    }
    if (is_alone || scene_merge_meshes(scratch, scene, &group->pieces, (uint32_t)group->drawing.slots.count, &mesh))
        put_mesh(reader, asset, scratch, group->drawing.key, &mesh, &group->drawing.slots);
    else
        diag_report(run->diags, DIAG_LIMIT, place_of_file(asset->file),
                    "the mesh group \"%.*s\" is past the limit of 20,000,000 triangles or vertices; split it",
                    STR_ARG(group->drawing.key));
}

static void put_scene_meshes(JobReader *reader) {
    Run *run = reader->run;
    const Asset *asset = pipeline_of(run)->dry ? NULL : job_subject(run);
    Scene scene = {0};
    Str saved;
    if (!asset || !job_read_or_block(run, JOB_GENERATE, asset->name, PRODUCT_MESH_PLAN, &saved) ||
        !job_load_section(run, asset->name, SECTION_GEOMETRY, &scene))
        return;
    MeshPlan plan = mesh_plan_load(run->arena, saved);
    Arena scratch = {0};
    scene_convert_geometry(run->arena, &plan.conversion, &scene);
    for (size_t i = 0; i < scene.meshes.count; i++)
        if (plan.keys.items[i].size)
            put_mesh(reader, asset, &scratch, plan.keys.items[i], &scene.meshes.items[i], &plan.slots[i]);
    for (size_t i = 0; i < plan.groups.count; i++)
        if (plan.groups.items[i].pieces.count)
            put_group(reader, asset, &scratch, &scene, &plan.groups.items[i]);
    arena_free(&scratch);
}

void job_meshes(Run *run) {
    JobReader *reader = job_reader(run);
    CookRequest request = {run->arena, &reader->reader, run->diags, .name = run->subject};
    MeshOptions options = settings_mesh_options(&pipeline_of(run)->project->settings, run->subject);
    run_depend_on_fact(run, FACT_MESH_OPTIONS, run->subject);
    if (str_is(run->subject, PLACEHOLDER_MESH))
        job_put_cooked(reader, run->subject, cook_placeholder_mesh(&request, &options));
    else
        put_scene_meshes(reader);
}
