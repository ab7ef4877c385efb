#include "pipeline/schemas.h"

#include "json/schema.h"

#define PRODUCT_SOUND STR("sound")

static bool applies(const Rule *rule, Str asset_name) {
    return rule->sets_schemas && patterns_match(&rule->match, asset_name) &&
           !str_ends_with(asset_name, IDENTITY_SUFFIX);
}

static StrVec schemas_for(Arena *arena, const Settings *settings, Str asset_name) {
    StrVec paths = {0};
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (!applies(rule, asset_name))
            continue;
        if (!rule->schemas.count)
            paths.count = 0;
        for (size_t k = 0; k < rule->schemas.count; k++)
            if (str_index(&paths, rule->schemas.items[k].glob) == NOT_FOUND)
                VEC_PUSH(arena, &paths, rule->schemas.items[k].glob);
    }
    return paths;
}

bool has_schemas(const Settings *settings, Str asset_name) {
    for (size_t i = settings->rules.count; i-- > 0;)
        if (applies(&settings->rules.items[i], asset_name))
            return settings->rules.items[i].schemas.count > 0;
    return false;
}

Digest schemas_digest(const Settings *settings, Str asset_name) {
    Arena scratch = {0};
    StrVec paths = schemas_for(&scratch, settings, asset_name);
    Digest digest = {0};
    for (size_t i = 0; i < paths.count; i++)
        digest = digest_join(digest, digest_of(paths.items[i]));
    arena_free(&scratch);
    return digest;
}

void job_follow_schemas(JobReader *reader) {
    for (; reader->names_held_to_schemas < reader->names.count; reader->names_held_to_schemas++) {
        const Found *found = &reader->names.items[reader->names_held_to_schemas]->found;
        if (found->outcome != OUTCOME_FOUND || !found->owner.size)
            continue;
        run_depend_on_fact(reader->run, FACT_HAS_SCHEMAS, found->owner);
        if (has_schemas(&pipeline_of(reader->run)->project->settings, found->owner))
            run_follow_up(reader->run, (JobName){JOB_VALIDATE, found->owner});
    }
}

static Place place_in_settings(const Settings *settings, Str path) {
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Patterns *schemas = &settings->rules.items[i].schemas;
        for (size_t k = 0; k < schemas->count; k++)
            if (str_equal(schemas->items[k].glob, path))
                return schemas->items[k].place;
    }
    return place_of_file(STR(SETTINGS_FILE));
}

void job_schema(Run *run) {
    Place place = place_in_settings(&pipeline_of(run)->project->settings, run->subject);
    if (schema_read(run->arena, run->subject, place, &job_reader(run)->reader, run->diags))
        run_put_product(run, PRODUCT_SOUND, STR("yes"));
}

// Null if it has faults, which its own job reports.
static Schema *sound_schema(Run *run, Reader *reader, Str path) {
    Schema *schema = NULL;
    if (run_read_product(run, (JobName){JOB_SCHEMA, path}, PRODUCT_SOUND, &(Str){0}) == PRODUCT_FOUND)
        schema = schema_read(run->arena, path, (Place){0}, reader, diags_create(run->arena));
    if (!schema)
        run_block(run);
    return schema;
}

void job_validate(Run *run) {
    const Asset *asset = job_subject(run);
    if (!asset)
        return;
    run_depend_on_fact(run, FACT_SCHEMAS, asset->name);
    StrVec paths = schemas_for(run->arena, &pipeline_of(run)->project->settings, asset->name);
    if (!paths.count)
        return;
    Reader *reader = &job_reader(run)->reader;
    Found file = reader->read_file(reader, asset->file);
    Json root = found_file_or_report(&file, asset->file, place_of_file(asset->file), run->diags)
                    ? json_parse(run->arena, asset->file, file.bytes, (JsonOptions){0}, run->diags)
                    : (Json){0};
    for (size_t i = 0; i < paths.count; i++) {
        Schema *schema = sound_schema(run, reader, paths.items[i]);
        if (schema)
            schema_check(schema, root, run->diags);
    }
}
