#include "pipeline/job_reader.h"

#include "base/path.h"
#include "pipeline/guids.h"
#include "pipeline/outside_paths.h"
#include "pipeline/texture_jobs.h"
#include "texture/formats.h"

static JobReader *from_reader(Reader *reader) {
    return (JobReader *)reader;
}

static Found read_file(Reader *base, Str path) {
    JobReader *reader = from_reader(base);
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_get(&reader->file_indices, path);
    if (index != NO_INDEX)
        return reader->files.items[index];
    Str bytes = {0};
    path = str_copy(arena, path);
    int error = run_read_file(reader->run, path, &bytes);
    Found found = plain_file_found(&reader->plain, path, bytes, error);
    str_map_add(arena, &reader->file_indices, path, (uint32_t)reader->files.count);
    VEC_PUSH(arena, &reader->files, found);
    return found;
}

static const Type *find_type(Reader *base, Str name) {
    JobReader *reader = from_reader(base);
    const Type *type = types_find(&pipeline_of(reader->run)->types, name);
    bool is_present_name = type && str_equal(type->name, name);
    if (!is_present_name || !reader->types_noted[type->index])
        run_depend_on_fact(reader->run, FACT_TYPE, name);
    if (is_present_name)
        reader->types_noted[type->index] = true;
    return type;
}

static const Type *list_type(Reader *base, size_t index) {
    JobReader *reader = from_reader(base);
    const TypeSet *types = &pipeline_of(reader->run)->types;
    if (!reader->has_listed_types)
        run_depend_on_fact(reader->run, FACT_TYPE_NAMES, (Str){0});
    reader->has_listed_types = true;
    return index < types->table.count ? types->table.items[index] : NULL;
}

static Found find_asset(Reader *reader, Str name) {
    return job_reader_name(from_reader(reader), name)->found;
}

static StrVec list_assets(Reader *reader, Str glob) {
    Run *run = from_reader(reader)->run;
    run_depend_on_fact(run, FACT_ASSET_LIST, glob);
    return assets_matching(run->arena, &pipeline_of(run)->project->assets, glob, NULL);
}

static void note_path(Reader *reader, Str path, PathUse use) {
    if (use == PATH_CONTENT)
        run_depend_on_file(from_reader(reader)->run, path);
    else
        run_depend_on_fact(from_reader(reader)->run, use == PATH_KIND ? FACT_PATH_KIND : FACT_PATH_LISTING, path);
}

typedef struct BaseRow {
    FoundRow found;
    const TableRow *row;
    const SheetSource *source;
} BaseRow;

static void read_base_row(const FoundRow *found, ValueReader *reader, const Type *type, Diags *diags, Value *value) {
    const BaseRow *base = (const BaseRow *)found;
    *value = table_row_value(reader, type, base->row, base->source, diags);
}

static StrVec spell_path(Reader *reader, Str path) {
    Run *run = from_reader(reader)->run;
    return outside_path_spellings(run->arena, pipeline_of(run)->project, path);
}

// As a data asset, for one that has the row as its base.
static void fetch_row(JobReader *reader, Named *named) {
    Arena *arena = reader->run->arena;
    StoredTable *table = job_reader_table(reader, named->asset->name);
    BaseRow base = {{read_base_row}, stored_table_row(table, part_row_key(named->part)), &table->source};
    named->found.row = base.row ? arena_copy(arena, &base, 1, sizeof base) : NULL;
    named->found.bytes = str_format(arena, "{\"precast\": 1, \"type\": \"%.*s\", \"values\": %.*s}",
                                    STR_ARG(table->type_name), STR_ARG(base.row ? base.row->values : STR("{}")));
}

static void fetch_document(JobReader *reader, Named *named) {
    Found *found = &named->found;
    if (named->asset->kind == ASSET_SCENE) {
        JobName generate = {found->is_translated ? JOB_TRANSLATE : JOB_GENERATE, named->asset->name};
        if (run_read_product(reader->run, generate, found->is_part ? named->part : PRODUCT_PREFAB, &found->bytes) ==
            PRODUCT_FAILED)
            found->outcome = OUTCOME_BROKEN;
    } else if (named->asset->kind == ASSET_TABLE && found->is_part) {
        fetch_row(reader, named);
    } else if (named->asset->kind == ASSET_PREFAB || named->asset->kind == ASSET_DATA) {
        Found file = read_file(&reader->reader, named->asset->file);
        found->outcome = file.outcome;
        found->bytes = file.bytes;
        found->reason = file.reason;
    }
}

static Found read_document(Reader *reader, Str name) {
    Named *named = job_reader_name(from_reader(reader), name);
    if (named->found.outcome == OUTCOME_FOUND && !named->has_bytes)
        fetch_document(from_reader(reader), named);
    named->has_bytes = true;
    return named->found;
}

// Only errors come of this, and those are not recorded, so it is no input.
static void offer_assets(Reader *reader, Suggestions *suggestions) {
    const Assets *assets = assets_all(&pipeline_of(from_reader(reader)->run)->project->assets);
    for (size_t i = 0; i < assets->count; i++)
        if (asset_is_cooked(&assets->items[i]))
            suggest_offer_asset(suggestions, assets->items[i].name);
}

static void offer_neighbours(Reader *reader, Suggestions *suggestions) {
    Run *run = from_reader(reader)->run;
    Str key = assets_folder_key(run->arena, path_normalize(run->arena, suggestions->wrong));
    const Assets *assets = &assets_folder(&pipeline_of(run)->project->assets, key)->assets;
    run_depend_on_fact(run, FACT_NEIGHBOURS, key);
    for (size_t i = 0; i < assets->count; i++)
        if (asset_is_cooked(&assets->items[i]))
            suggest_offer_asset(suggestions, assets->items[i].name);
}

static bool is_strict(Reader *reader) {
    run_depend_on_fact(from_reader(reader)->run, FACT_STRICT, (Str){0});
    return pipeline_of(from_reader(reader)->run)->strict;
}

static const Space *find_space(Reader *base) {
    JobReader *reader = from_reader(base);
    if (!reader->has_noted_space)
        run_depend_on_fact(reader->run, FACT_SPACE, (Str){0});
    reader->has_noted_space = true;
    return pipeline_of(reader->run)->project->space;
}

static Str name_texture(Reader *reader, Str name, Str usage) {
    const Named *named = job_reader_name(from_reader(reader), name);
    if (named->found.outcome != OUTCOME_FOUND || named->asset->kind != ASSET_IMAGE)
        return name;
    return job_texture_name(from_reader(reader)->run, named->asset->name,
                            (pc_texture_usage)str_choice(usage, TEXTURE_USAGES));
}

static Str find_guid(Reader *base, Str guid, Str asking_file) {
    JobReader *reader = from_reader(base);
    Arena *arena = reader->run->arena;
    Digest key = digest_join(digest_of(guid), digest_of(path_folder(asking_file)));
    uint32_t index = id_map_add(arena, &reader->guid_indices, key.low, (uint32_t)reader->guid_names.count);
    if (index == reader->guid_names.count)
        VEC_PUSH(arena, &reader->guid_names,
                 job_find_guid(reader->run, guid, str_prefix(asking_file, path_folder(asking_file).size + 1)));
    return reader->guid_names.items[index];
}

static bool reaches(Reader *reader, Str path) {
    Run *run = from_reader(reader)->run;
    if (!path_is_below(path, (Str){0}, &(Str){0}))
        run_depend_on_fact(run, FACT_REACH, (Str){0});
    return project_reaches(pipeline_of(run)->project, path);
}

static void expect_document(Reader *reader, Str name) {
    Run *run = from_reader(reader)->run;
    const Asset *asset = assets_find(&pipeline_of(run)->project->assets, name);
    if (asset && asset->kind == ASSET_SCENE && asset_is_cooked(asset))
        run_expect(run, (JobName){asset_is_translated(&pipeline_of(run)->project->settings, asset) ? JOB_TRANSLATE
                                                                                                   : JOB_GENERATE,
                                  asset->name});
}

JobReader *job_reader(Run *run) {
    const Pipeline *pipeline = pipeline_of(run);
    JobReader *reader = ARENA_NEW(run->arena, JobReader);
    reader->reader = (Reader){.read_file = read_file,
                              .find_asset = find_asset,
                              .read_document = read_document,
                              .offer_assets = offer_assets,
                              .expect_document = expect_document,
                              .find_path = job_find_path,
                              .find_type = find_type,
                              .list_type = list_type,
                              .find_owner = job_find_owner,
                              .list_assets = list_assets,
                              .note_path = note_path,
                              .spell_path = spell_path,
                              .offer_neighbours = offer_neighbours,
                              .is_strict = is_strict,
                              .find_space = find_space,
                              .name_texture = name_texture,
                              .find_guid = find_guid,
                              .reaches = reaches};
    reader->run = run;
    reader->plain = plain_reader(run->arena, pipeline->project->fs, pipeline->project->root);
    reader->types_noted = ARENA_ARRAY(run->arena, bool, pipeline->types.table.count);
    return reader;
}

const Asset *job_reader_scene(Reader *reader, Str name, Diags *diags) {
    const Named *named = job_reader_name(from_reader(reader), name);
    if (!found_asset_or_report(reader, &named->found, name, (Place){0}, diags))
        return NULL;
    if (named->asset->kind == ASSET_SCENE && !named->found.is_part)
        return named->asset;
    diag_report(diags, DIAG_ASSET_KIND, (Place){0}, "this needs a scene, and \"%.*s\" is none", STR_ARG(name));
    return NULL;
}
