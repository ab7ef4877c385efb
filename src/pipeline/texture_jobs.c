#include "pipeline/texture_jobs.h"

#include "cook/texture.h"
#include "pipeline/material_jobs.h"
#include "prefab/placeholders.h"
#include "texture/formats.h"

static pc_texture_usage bare_usage(Run *run, Str image_name) {
    run_depend_on_fact(run, FACT_TEXTURE_USAGE, image_name);
    return texture_usage(&pipeline_of(run)->project->settings, image_name);
}

static Str part_name(Arena *arena, Str image_name, pc_texture_usage usage) {
    return str_format(arena, "%.*s#texture/%s", STR_ARG(image_name), TEXTURE_USAGES[usage]);
}

Str job_texture_name(Run *run, Str image_name, pc_texture_usage usage) {
    return bare_usage(run, image_name) == usage ? image_name : part_name(run->arena, image_name, usage);
}

void job_describe_image(Run *run, Named *named) {
    pc_texture_usage usage;
    if (!named->found.is_part || texture_part_usage(named->part, &usage)) {
        named->found.kind = STR("texture");
        named->found.usage = str_skip(named->part, strlen("texture/"));
        return;
    }
    Suggestions nearest = {.wrong = named->found.name};
    for (usage = PC_TEXTURE_COLOR; usage <= PC_TEXTURE_NORMAL; usage++)
        suggest_offer(&nearest, part_name(run->arena, named->asset->name, usage));
    named->found.outcome = OUTCOME_MISSING;
    named->found.name = nearest.count ? nearest.names[0] : named->asset->name;
}

void job_cook_texture(JobReader *reader, Str name, Str file, TextureRecipe recipe) {
    Run *run = reader->run;
    const Pipeline *pipeline = pipeline_of(run);
    CookRequest request = {run->arena, &reader->reader, run->diags, name, .file = file};
    run_claim_output(run, cooked_file_name(run->arena, name));
    run_depend_on_fact(run, FACT_TEXTURE_OPTIONS, name);
    recipe.options = texture_options(&pipeline->project->settings, pipeline->project->textures, name);
    if (recipe.options.family == FAMILY_ASTC || TEXTURE_FORMATS[recipe.options.format].family == FAMILY_ASTC)
        run_depend_on_fact(run, FACT_LIBRARY, STR("astc"));
    if (pipeline->dry)
        cook_check_texture(&request, &recipe);
    else
        job_put_cooked(reader, name, cook_texture(&request, &recipe, build_crew(run->arena, pipeline->build)));
}

static void cook_image(JobReader *reader, const Named *named) {
    Run *run = reader->run;
    Str file = named->asset->file;
    Found source = reader->reader.read_file(&reader->reader, file);
    TextureRecipe recipe = {.sources = {{file, .bytes = source.bytes}}};
    if (!texture_part_usage(named->part, &recipe.usage))
        recipe.usage = bare_usage(run, named->asset->name);
    if (found_file_or_report(&source, file, place_of_file(file), run->diags))
        job_cook_texture(reader, run->subject, file, recipe);
}

void job_texture(Run *run) {
    JobReader *reader = job_reader(run);
    CookRequest request = {run->arena, &reader->reader, run->diags, .name = run->subject};
    run_claim_output(run, cooked_file_name(run->arena, run->subject));
    if (str_is(run->subject, PLACEHOLDER_TEXTURE)) {
        job_put_cooked(reader, run->subject, cook_placeholder_texture(&request));
        return;
    }
    Found owner = reader->reader.find_owner(&reader->reader, run->subject);
    const Named *named = owner.generated ? NULL : job_reader_name(reader, run->subject);
    if (!named)
        job_cook_scene_texture(reader, &owner);
    else if (named->found.outcome == OUTCOME_FOUND && named->asset->kind == ASSET_IMAGE)
        cook_image(reader, named);
    else
        run_block(run);
}
