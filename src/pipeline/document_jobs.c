// The jobs that resolve and cook documents, authored or generated.
#include "pipeline/job_reader.h"
#include "pipeline/schemas.h"
#include "prefab/data.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "runtime/format.h"

Str cooked_file_name(Arena *arena, Str asset_name) {
    return str_format(arena, PCF_FILE_NAME, (unsigned long long)hash_fnv(asset_name));
}

static void follow_need(JobReader *reader, Str name) {
    const Named *named = job_reader_name(reader, name);
    if (named->found.outcome != OUTCOME_FOUND || named->asset->kind == ASSET_FILE)
        return;
    if (named->asset->kind == ASSET_IMAGE || part_kind(named->part) == PART_TEXTURE ||
        str_is(name, PLACEHOLDER_TEXTURE)) {
        run_follow_up(reader->run, (JobName){JOB_TEXTURE, named->found.name});
        return;
    }
    if (part_is_shape(part_kind(named->part)) || str_is(name, PLACEHOLDER_SHAPE)) {
        run_follow_up(reader->run, (JobName){JOB_SHAPE, named->found.name});
        return;
    }
    if (!named->found.owner.size) {
        JobKindId kind = str_is(name, PLACEHOLDER_MESH)     ? JOB_MESHES
                         : str_is(name, PLACEHOLDER_PREFAB) ? JOB_PREFAB
                                                            : JOB_DATA;
        run_follow_up(reader->run, (JobName){kind, named->found.name});
        return;
    }
    static const JobKindId by_part[PART_KIND_COUNT] = {
        [PART_MESH] = JOB_MESHES,    [PART_MATERIAL] = JOB_MATERIALS, [PART_SKELETON] = JOB_ANIMATION,
        [PART_CLIP] = JOB_ANIMATION, [PART_PREFAB] = JOB_PREFAB,      [PART_FILE] = JOB_GENERATE,
        [PART_ROW] = JOB_DATA,
    };
    JobKindId kind = named->found.is_part ? by_part[part_kind(named->part)] : job_for_asset(named->asset);
    if (kind == JOB_MATERIALS && named->is_on_demand)
        kind = JOB_DATA;
    run_follow_up(reader->run,
                  (JobName){kind, kind == JOB_PREFAB || kind == JOB_DATA ? named->found.name : named->asset->name});
}

// Whoever asks for a scene gets all its prefabs.
static void follow_other_prefabs(JobReader *reader, const Found *scene) {
    const Parts *parts = &job_reader_parts(reader, scene->name)->parts;
    for (size_t i = 0; i < parts->list.count; i++)
        if (part_kind(parts->list.items[i].name) == PART_PREFAB)
            follow_need(reader, str_format(reader->run->arena, "%.*s#%.*s", STR_ARG(scene->name),
                                           STR_ARG(parts->list.items[i].name)));
}

void job_put_cooked(JobReader *reader, Str name, Cooked cooked) {
    run_put_output(reader->run, cooked_file_name(reader->run->arena, name), cooked.bytes);
    for (size_t i = 0; i < cooked.needs.count; i++)
        follow_need(reader, cooked.needs.items[i]);
    for (size_t i = 0; i < cooked.bindings.count; i++)
        run_follow_up(reader->run, (JobName){JOB_BINDING, cooked.bindings.items[i]});
    job_follow_schemas(reader);
}

static CookRequest cook_request(JobReader *reader, const Found *document) {
    return (CookRequest){reader->run->arena, &reader->reader, reader->run->diags, document->name,
                         .file = document->file};
}

static bool read_own_document(JobReader *reader, Str name, Found *document) {
    Run *run = reader->run;
    run_claim_output(run, cooked_file_name(run->arena, name));
    *document = reader->reader.read_document(&reader->reader, name);
    if (document->outcome == OUTCOME_BROKEN) {
        run_block(run);
        return false;
    }
    return job_has_types(run) && found_file_or_report(document, name, place_of_file(document->file), run->diags);
}

void job_prefab(Run *run) {
    JobReader *reader = job_reader(run);
    Found document;
    Prefab prefab;
    run_depend_on_fact(run, FACT_PREFAB_RULES, (Str){0});
    if (!read_own_document(reader, run->subject, &document))
        return;
    if (document.generated && document.owner.size && !document.is_part)
        follow_other_prefabs(reader, &document);
    if (!prefab_resolve(run->arena, &reader->reader, pipeline_of(run)->project->settings.prefab_rules, run->diags,
                        run->subject, &prefab))
        return;
    CookRequest request = cook_request(reader, &document);
    job_put_cooked(reader, run->subject, cook_prefab(&request, &prefab));
}

void job_cook_data_asset(JobReader *reader, Str name) {
    Run *run = reader->run;
    Found document;
    run_depend_on_fact(run, FACT_PREFAB_RULES, (Str){0});
    if (!read_own_document(reader, name, &document))
        return;
    Library library = {run->arena, &reader->reader, run->diags,
                       .rules = pipeline_of(run)->project->settings.prefab_rules,
                       .absences = absences_create(run->arena)};
    size_t errors = run->diags->error_count;
    Component data = data_resolve(&library, &document);
    CookRequest request = cook_request(reader, &document);
    request.absences = library.absences;
    if (run->diags->error_count == errors)
        job_put_cooked(reader, name, cook_data(&request, &data));
}

void job_data(Run *run) {
    JobReader *reader = job_reader(run);
    const Named *named = job_reader_name(reader, run->subject);
    if (named->found.is_part && named->asset->kind == ASSET_TABLE)
        job_cook_row(reader, named);
    else
        job_cook_data_asset(reader, run->subject);
}

// Whoever refers to a data asset checks its type, and should not be cooked again when only its values change.
void job_data_type(Run *run) {
    const Asset *asset = job_subject(run);
    Str bytes;
    if (asset && asset->kind == ASSET_SCENE)
        run_put_product(run, STR("type"), job_translated_type(run));
    else if (asset && run_read_file(run, asset->file, &bytes) == 0)
        run_put_product(
            run, STR("type"),
            json_string(json_get(json_parse(run->arena, asset->file, bytes, (JsonOptions){0}, NULL), "type")));
}

void job_request(Run *run) {
    JobReader *reader = job_reader(run);
    Found found = job_reader_name(reader, run->subject)->found;
    if (found.outcome == OUTCOME_MISSING &&
        assets_report_package(&pipeline_of(run)->project->assets, run->subject, run->diags))
        return;
    if (found.outcome == OUTCOME_MISSING && found.is_part) {
        diag_report(run->diags, DIAG_ASSET_MISSING, (Place){0}, "\"%.*s\" has no such part", STR_ARG(run->subject));
        if (found.name.size)
            diag_note(run->diags, "closest: \"%.*s\"", STR_ARG(found.name));
    } else if (found_asset_or_report(&reader->reader, &found, run->subject, (Place){0}, run->diags) &&
               asset_has_kind(run->diags, &found, (Str){0}, (Place){0})) {
        follow_need(reader, run->subject);
        job_follow_schemas(reader);
    }
}

// What an editor once wanted may be gone, and that is no fault of the project's.
void job_extra(Run *run) {
    follow_need(job_reader(run), run->subject);
}

void job_query(Run *run) {
    Query *query = pipeline_of(run)->query;
    if (job_has_types(run))
        query->ask(query, run->arena, &job_reader(run)->reader, run->diags);
}
