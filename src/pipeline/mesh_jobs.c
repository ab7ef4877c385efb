// A scene's meshes: which of them are parts, and the job that cooks those.
#include "pipeline/mesh_jobs.h"
#include "cook/mesh.h"
#include "cook/placeholder.h"
#include "prefab/placeholders.h"

#define PRODUCT_MESH_RECIPES STR("meshes")

enum { BATCH_TRIANGLES = 20000, HUGE_TRIANGLES = 500000 };

typedef struct Output {
    Str file_name;
    Str bytes;
} Output;

// Some recipes in a row, for one thread.
typedef struct Batch {
    const Recipe *recipes;
    size_t count;
    size_t triangle_count;
    Arena *arena;
    Diags *diags;
    VEC(Output) outputs;
} Batch;

typedef struct Kitchen {
    const Asset *asset;
    Scene scene;
    MeshCooker cooker;
    VEC(Batch) batches;
} Kitchen;

void put_mesh_parts(Run *run, const Generation *generation, Parts *parts) {
    Recipes recipes = mesh_recipes(generation->view, &generation->meshes);
    for (size_t i = 0; i < recipes.list.count; i++)
        for (size_t k = 0; k < recipes.list.items[i].servings.count; k++)
            parts_add(run->arena, parts, PART_MESH, recipes.list.items[i].servings.items[k].key,
                      recipes.list.items[i].slots);
    run_put_product(run, PRODUCT_MESH_RECIPES, recipes_save(run->arena, &recipes));
    put_shape_parts(run, generation, parts);
}

bool job_load_recipes(Run *run, const Asset *asset, Str product, Recipes *recipes, Scene *scene) {
    Str saved;
    if (!job_read_or_block(run, JOB_GENERATE, asset->name, product, &saved) ||
        !job_load_section(run, asset->name, SECTION_GEOMETRY, scene))
        return false;
    *recipes = recipes_load(run->arena, saved);
    scene_convert_geometry(run->arena, &recipes->conversion, scene);
    return true;
}

bool merge_or_report(const CookRequest *request, const Mesh *meshes, const Recipe *recipe, Mesh *merged) {
    bool fits = scene_merge_meshes(request->arena, meshes, &recipe->pieces, (uint32_t)recipe->slots.count, merged);
    if (!fits)
        diag_report(request->diags, DIAG_LIMIT, place_of_file(request->file),
                    "the mesh group \"%.*s\" is past the limit of 20,000,000 triangles or vertices; split it",
                    STR_ARG(recipe->servings.items[0].key));
    return fits;
}

// Each piece gets its normals first, since merging loses what they are made from.
static bool merge_group(const CookRequest *request, const Scene *scene, Recipe recipe, Mesh *merged, Repairs *repairs) {
    Arena *arena = request->arena;
    VEC(Mesh) meshes = {0};
    IdMap places = {0};
    recipe.pieces.items = arena_copy(arena, recipe.pieces.items, recipe.pieces.count, sizeof(MeshPiece));
    VEC_EACH (MeshPiece, piece, &recipe.pieces) {
        Mesh mesh = scene->meshes.items[piece->mesh];
        piece->mesh = id_map_add(arena, &places, piece->mesh, (uint32_t)meshes.count);
        if (piece->mesh < meshes.count)
            continue;
        if (mesh.extras && mesh.extras->shapes.count)
            diag_report(request->diags, DIAG_SCENE_SKIPPED, place_of_file(request->file),
                        "the blend shapes of \"%.*s\" are left out of the merged mesh \"%.*s\"", STR_ARG(mesh.name),
                        STR_ARG(recipe.servings.items[0].key));
        mesh_repair_values(arena, &mesh, repairs);
        mesh_make_normals(arena, &mesh);
        VEC_PUSH(arena, &meshes, mesh);
    }
    return merge_or_report(request, meshes.items, &recipe, merged);
}

static void cook_recipe(const Kitchen *kitchen, Batch *batch, const Recipe *recipe, Arena *scratch) {
    const Asset *asset = kitchen->asset;
    CookRequest request = {scratch, NULL, batch->diags,
                           scene_part_name(scratch, asset->name, "mesh", recipe->servings.items[0].key),
                           .file = asset->file};
    const Mesh *lone = recipe_lone_mesh(recipe, &kitchen->scene);
    Mesh merged;
    Repairs repairs = {0};
    if (!lone && !merge_group(&request, &kitchen->scene, *recipe, &merged, &repairs))
        return;
    PreparedMesh prepared =
        cook_prepare_mesh(&request, &kitchen->cooker, lone ? lone : &merged, &recipe->slots, repairs);
    // A large file is made where it stays. For a small one, what is left over from making it would outweigh it.
    bool is_large = prepared.indexed.index_count / 3 > BATCH_TRIANGLES;
    request.arena = is_large ? batch->arena : scratch;
    for (size_t i = 0; i < recipe->servings.count; i++) {
        request.name = scene_part_name(scratch, asset->name, "mesh", recipe->servings.items[i].key);
        Str bytes =
            cook_prepared_mesh(&request, &kitchen->cooker, &prepared, recipe->servings.items[i].reduction).bytes;
        VEC_PUSH(
            batch->arena, &batch->outputs,
            (Output){cooked_file_name(batch->arena, request.name), is_large ? bytes : str_copy(batch->arena, bytes)});
    }
}

static void cook_batch(const Kitchen *kitchen, Batch *batch) {
    Arena scratch = {0};
    for (size_t i = 0; i < batch->count; i++, arena_reset(&scratch))
        cook_recipe(kitchen, batch, &batch->recipes[i], &scratch);
    arena_free(&scratch);
}

static void cook_unless_huge(void *user, size_t index) {
    const Kitchen *kitchen = user;
    if (kitchen->batches.items[index].triangle_count < HUGE_TRIANGLES)
        cook_batch(kitchen, &kitchen->batches.items[index]);
}

static void make_batches(Arena *arena, Kitchen *kitchen, const Recipes *recipes) {
    for (size_t i = 0; i < recipes->list.count; i++) {
        const Recipe *recipe = &recipes->list.items[i];
        if (i == 0 || VEC_LAST(&kitchen->batches)->triangle_count >= BATCH_TRIANGLES) {
            Arena *own = arena_child(arena);
            VEC_PUSH(arena, &kitchen->batches, (Batch){recipe, .arena = own, .diags = diags_create(own)});
        }
        Batch *batch = VEC_LAST(&kitchen->batches);
        batch->count++;
        for (size_t k = 0; k < recipe->pieces.count; k++)
            batch->triangle_count += kitchen->scene.meshes.items[recipe->pieces.items[k].mesh].triangle_count;
    }
}

static void put_scene_meshes(const CookRequest *request, Run *run, const MeshOptions *options) {
    Kitchen kitchen = {.asset = pipeline_of(run)->dry ? NULL : job_subject(run)};
    Recipes recipes;
    if (!kitchen.asset || !job_load_recipes(run, kitchen.asset, PRODUCT_MESH_RECIPES, &recipes, &kitchen.scene) ||
        !mesh_cooker_make(request, options, &kitchen.cooker))
        return;
    make_batches(run->arena, &kitchen, &recipes);
    kitchen.cooker.crew = build_crew(run->arena, pipeline_of(run)->build);
    crew_share(kitchen.cooker.crew, kitchen.batches.count, cook_unless_huge, &kitchen);
    for (size_t index = 0; index < kitchen.batches.count; index++) {
        Batch *batch = &kitchen.batches.items[index];
        // A huge mesh shares out its own work, for which the others must have given their cores back.
        if (batch->triangle_count >= HUGE_TRIANGLES)
            cook_batch(&kitchen, batch);
        diags_add_all(run->diags, batch->diags);
        for (size_t i = 0; i < batch->outputs.count; i++)
            run_put_output(run, batch->outputs.items[i].file_name, batch->outputs.items[i].bytes);
    }
}

void job_meshes(Run *run) {
    JobReader *reader = job_reader(run);
    const Asset *asset = asset_of_subject(pipeline_of(run)->project, run->subject);
    CookRequest request = {run->arena, &reader->reader, run->diags, run->subject,
                           .file = asset ? asset->file : (Str){0}};
    MeshOptions options = settings_mesh_options(&pipeline_of(run)->project->settings, run->subject);
    run_depend_on_fact(run, FACT_MESH_OPTIONS, run->subject);
    run_depend_on_fact(run, FACT_LIBRARY, STR("meshopt"));
    if (str_is(run->subject, PLACEHOLDER_MESH))
        job_put_cooked(reader, run->subject, cook_placeholder_mesh(&request, &options));
    else
        put_scene_meshes(&request, run, &options);
}
