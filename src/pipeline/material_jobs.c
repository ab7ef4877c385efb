#include "pipeline/material_jobs.h"

#include "generate/textures.h"
#include "pipeline/texture_jobs.h"
#include "prefab/components.h"
#include "texture/decode.h"
#include "texture/formats.h"

// By content, so that a texture's job is woken by its own images alone, in whatever order the scene has them.
static Str product_of_image(Arena *arena, Digest digest) {
    return str_format(arena, "image/%.*s", STR_ARG(digest_hex(arena, digest)));
}

void put_embedded_images(Run *run, Scene *scene) {
    StrMap products = {0};
    for (uint32_t i = 0; i < scene->textures.count; i++) {
        Texture *image = &scene->textures.items[i];
        if (!image->bytes.size)
            continue;
        image->digest = digest_of(image->bytes);
        image->unread_format = str_from(image_unread_format(image->bytes));
        Str product = product_of_image(run->arena, image->digest);
        if (str_map_add(run->arena, &products, product, i) == i)
            run_put_product(run, product, image->bytes);
    }
}

static void put_texture_parts(Run *run, const SceneTextures *textures, Parts *parts) {
    Buffer files = {.arena = run->arena};
    parts_add_aliases(run->arena, parts, PART_TEXTURE, parts->list.count, &textures->aliases);
    for (size_t i = 0; i < textures->parts.count; i++) {
        const SceneTexture *texture = &textures->parts.items[i];
        Str name = parts_add(run->arena, parts, PART_TEXTURE, texture->key, (StrVec){0});
        Part *part = VEC_LAST(&parts->list);
        part->is_on_demand = true;
        part->usage = str_from(TEXTURE_USAGES[texture->recipe.usage]);
        part->faults = texture->faults;
        if (texture->faults.count == 0)
            run_put_product(run, name, scene_texture_save(run->arena, texture));
    }
    for (size_t i = 0; i < textures->files.count; i++) {
        buffer_add(&files, textures->files.items[i]);
        buffer_add_char(&files, 0);
    }
    if (files.size)
        run_put_product(run, PRODUCT_IMAGE_FILES, buffer_text(&files));
}

static void put_material(Run *run, Parts *parts, Str key, bool is_drawn, Str document) {
    run_put_product(run, parts_add(run->arena, parts, PART_MATERIAL, key, (StrVec){0}), document);
    VEC_LAST(&parts->list)->is_on_demand = !is_drawn;
}

void put_material_parts(Run *run, const Generation *generation, Parts *parts) {
    SceneView *view = generation->view;
    const MaterialPlan *plan = generation->materials;
    if (view->scene.materials.count + plan->variants.count == 0)
        return;
    put_texture_parts(run, view_textures(view), parts);
    // A game whose own Material takes the place of all the scene's has lost nothing.
    for (size_t i = 0; i < view->scene.materials.count; i++)
        if (plan->is_drawn[i])
            view_builtin(view, "Material");
    if (!builtin_type(view->views->reader, "Material"))
        return;
    for (uint32_t i = 0; i < view->scene.materials.count; i++)
        put_material(run, parts, view->keys.materials.items[i], plan->is_drawn[i],
                     generate_material(run->arena, view, i));
    parts_add_aliases(run->arena, parts, PART_MATERIAL, parts->list.count, &plan->aliases);
    for (size_t i = 0; i < plan->variants.count; i++) {
        const MaterialVariant *variant = &plan->variants.items[i];
        put_material(run, parts, variant->key, variant->is_drawn,
                     generate_material_over(run->arena, variant->base, variant->values));
    }
}

void job_materials(Run *run) {
    JobReader *reader = job_reader(run);
    const SceneParts *scene = job_reader_parts(reader, run->subject);
    if (scene->availability != PRODUCT_FOUND)
        run_block(run);
    for (size_t i = 0; i < scene->parts.list.count; i++) {
        const Part *part = &scene->parts.list.items[i];
        if (part_kind(part->name) == PART_MATERIAL && !part->is_on_demand)
            job_cook_data_asset(reader,
                                str_format(run->arena, "%.*s#%.*s", STR_ARG(run->subject), STR_ARG(part->name)));
    }
}

static bool read_source(JobReader *reader, Str scene_name, Digest embedded, ImageSource *source) {
    Run *run = reader->run;
    if (!digest_equal(embedded, (Digest){0}))
        return job_read_or_block(run, JOB_IMPORT, scene_name, product_of_image(run->arena, embedded), &source->bytes);
    Found file = reader->reader.read_file(&reader->reader, source->file);
    source->bytes = file.bytes;
    return found_file_or_report(&file, source->file, place_of_file(source->file), run->diags);
}

// It reads no list of parts, since that changes with much else.
void job_cook_scene_texture(JobReader *reader, const Found *found) {
    Run *run = reader->run;
    Str saved;
    if (run_read_product(run, (JobName){JOB_GENERATE, found->owner}, found->part, &saved) != PRODUCT_FOUND) {
        // A reference gets the placeholder, so only a command can ask for one that has faults.
        Diagnostics faults = job_reader_name(reader, run->subject)->found.faults;
        for (size_t i = 0; i < faults.count; i++)
            diag_add_copy(run->diags, &faults.items[i]);
        run_block(run);
        return;
    }
    SceneTexture texture = scene_texture_load(run->arena, saved);
    for (size_t i = 0; i < MAP_MAX_IMAGES && texture.recipe.sources[i].file.size; i++)
        if (!read_source(reader, found->owner, texture.embedded[i], &texture.recipe.sources[i]))
            return;
    job_cook_texture(reader, run->subject, found->file, texture.recipe);
}
