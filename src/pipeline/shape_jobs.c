// Every mesh has a hull and a collision mesh, and each is cooked only if something refers to it.
//
// So each has a job of its own. One more job cuts the scene into outlines, so that none of those reads all of it.
#include "cook/placeholder.h"
#include "cook/shape.h"
#include "pipeline/mesh_jobs.h"
#include "prefab/placeholders.h"

#define PRODUCT_SHAPE_RECIPES STR("shapes")

// A mesh with nothing but its triangles and their surfaces.
typedef struct Outline {
    Mesh mesh;
    StrVec surfaces;
    Reduction reduction;
} Outline;

// Those that go by a mesh's key are not listed: see parts_find.
void put_shape_parts(Run *run, const Generation *generation, Parts *parts) {
    Recipes recipes = shape_recipes(generation->view, &generation->meshes);
    for (size_t i = 0; i < recipes.list.count; i++) {
        Str key = recipes.list.items[i].servings.items[0].key;
        if (part_source_key(key).size < key.size)
            parts_add(run->arena, parts, PART_COLLISION, key, (StrVec){0});
    }
    run_put_product(run, PRODUCT_SHAPE_RECIPES, recipes_save(run->arena, &recipes));
}

static void transfer(Wire *wire, Outline *outline) {
    Mesh *mesh = &outline->mesh;
    wire_strs(wire, &outline->surfaces);
    WIRE_PLAIN(wire, outline->reduction);
    WIRE_PLAIN(wire, mesh->vertex_count);
    WIRE_PLAIN(wire, mesh->triangle_count);
    WIRE_ARRAY(wire, mesh->positions, (size_t)mesh->vertex_count * 3);
    WIRE_ARRAY(wire, mesh->triangles, (size_t)mesh->triangle_count * 3);
    WIRE_ARRAY(wire, mesh->triangle_slots, mesh->triangle_count);
    mesh->corner_count = mesh->vertex_count;
    mesh->slot_count = (uint32_t)outline->surfaces.count;
}

static void put_outline(Run *run, const CookRequest *request, const Scene *scene, const Recipe *recipe) {
    const Mesh *lone = recipe_lone_mesh(recipe, scene);
    Outline outline = {.surfaces = recipe->slots, .reduction = recipe->servings.items[0].reduction};
    if (lone)
        outline.mesh = *lone;
    else if (!merge_or_report(request, scene->meshes.items, recipe, &outline.mesh))
        return;
    uint32_t *triangles = ARENA_RAW(request->arena, uint32_t, (size_t)outline.mesh.triangle_count * 3);
    for (size_t i = 0; i < (size_t)outline.mesh.triangle_count * 3; i++)
        triangles[i] = mesh_corner_vertex(&outline.mesh, outline.mesh.triangles[i]);
    outline.mesh.triangles = triangles;
    Wire wire = wire_saver(request->arena);
    transfer(&wire, &outline);
    run_put_product(run, recipe->servings.items[0].key, str_copy(run->arena, buffer_text(&wire.output)));
}

void job_outlines(Run *run) {
    const Asset *asset = job_subject(run);
    Recipes recipes;
    Scene scene = {0};
    if (!asset || !job_load_recipes(run, asset, PRODUCT_SHAPE_RECIPES, &recipes, &scene))
        return;
    Arena scratch = {0};
    for (size_t i = 0; i < scene.meshes.count; i++)
        scene.meshes.items[i].stream_count = 0;
    for (size_t i = 0; i < recipes.list.count; i++, arena_reset(&scratch))
        put_outline(run, &(CookRequest){&scratch, .diags = run->diags, .file = asset->file}, &scene,
                    &recipes.list.items[i]);
    arena_free(&scratch);
}

static void put_scene_shape(JobReader *reader, CookRequest *request) {
    Run *run = reader->run;
    Found owner = reader->reader.find_owner(&reader->reader, run->subject);
    Str key = owner.part;
    bool is_hull = str_is(str_cut(&key, '/'), PART_KINDS[PART_HULL].word);
    Str bytes;
    if (owner.outcome != OUTCOME_FOUND) {
        run_block(run);
        return;
    }
    if (!job_read_or_block(run, JOB_OUTLINES, owner.owner, key, &bytes))
        return;
    Outline outline = {0};
    Wire wire = wire_loader(run->arena, bytes);
    transfer(&wire, &outline);
    request->file = owner.file;
    if (is_hull)
        run_depend_on_fact(run, FACT_HULL_POINTS, owner.owner);
    run_depend_on_fact(run, FACT_LIBRARY, is_hull ? STR("qhull") : STR("meshopt"));
    uint32_t most_points = settings_hull_points(&pipeline_of(run)->project->settings, owner.owner);
    job_put_cooked(reader, run->subject,
                   is_hull ? cook_hull(request, &outline.mesh, most_points)
                           : cook_collision_mesh(request, &outline.mesh, &outline.surfaces, outline.reduction));
}

void job_shape(Run *run) {
    JobReader *reader = job_reader(run);
    CookRequest request = {run->arena, &reader->reader, run->diags, .name = run->subject};
    if (str_is(run->subject, PLACEHOLDER_SHAPE))
        job_put_cooked(reader, run->subject, cook_placeholder_shape(&request));
    else if (!pipeline_of(run)->dry)
        put_scene_shape(reader, &request);
}
