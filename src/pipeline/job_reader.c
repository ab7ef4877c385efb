#include "pipeline/job_reader.h"

#include "base/path.h"
#include "pipeline/guids.h"
#include "pipeline/identities.h"
#include "pipeline/outside_paths.h"
#include "pipeline/shared_parts.h"
#include "pipeline/texture_jobs.h"
#include "prefab/placeholders.h"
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

static const Asset *look_up(Run *run, Str name) {
    const AssetTable *assets = &pipeline_of(run)->project->assets;
    const Asset *asset = assets_find(assets, name);
    run_depend_on_fact(run, FACT_ASSET, name);
    // A full build says so anyway, but one of a named asset would not.
    const Diags *clashes =
        asset && asset->is_ambiguous ? assets_folder(assets, path_folder(name))->problems : &(Diags){0};
    diags_add_all(run->diags, clashes);
    return asset;
}

const Asset *job_subject(Run *run) {
    const Asset *asset = look_up(run, run->subject);
    if (asset && !asset->is_ambiguous && str_equal(asset->name, run->subject))
        return asset;
    run_block(run);
    return NULL;
}

// A file's own name may have a "#" in it, so each is tried in turn.
static Named split_name(Run *run, Str name) {
    for (size_t end = 1; end <= name.size; end++) {
        if (end < name.size && name.data[end] != '#')
            continue;
        Str written = path_normalize(run->arena, str_prefix(name, end));
        const Asset *asset = look_up(run, written);
        if (!asset)
            continue;
        Found found = {asset->is_ambiguous               ? OUTCOME_BROKEN
                       : str_equal(asset->name, written) ? OUTCOME_FOUND
                                                         : OUTCOME_WRONG_CASE,
                       str_format(run->arena, "%.*s%.*s", STR_ARG(asset->name), STR_ARG(str_skip(name, end))),
                       asset->file,
                       .owner = asset->name,
                       .part = str_skip(name, end + 1),
                       .generated = asset->kind == ASSET_SCENE || (asset->kind == ASSET_TABLE && end < name.size),
                       .is_translated =
                           end == name.size && asset_is_translated(&pipeline_of(run)->project->settings, asset),
                       .is_part = end < name.size};
        return (Named){found, asset, .part = str_skip(name, end + 1)};
    }
    // The ending alone decides, since no fact says which rules would match a file that is not there.
    AssetKind kind = asset_kind_of(&(Settings){0}, name);
    return (Named){
        .found = {OUTCOME_MISSING, .kind = (kind == ASSET_SCENE && !import_gives_data(name)) || kind == ASSET_PREFAB
                                               ? STR("prefab")
                                           : kind == ASSET_IMAGE ? STR("texture")
                                                                 : (Str){0}}};
}

const SceneParts *job_reader_parts(JobReader *reader, Str scene_name) {
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_add(arena, &reader->scene_indices, scene_name, (uint32_t)reader->scenes.count);
    if (index < reader->scenes.count)
        return reader->scenes.items[index];
    SceneParts *scene = ARENA_NEW(arena, SceneParts);
    scene->availability =
        shared_parts_read(pipeline_of(reader->run)->shared_parts, reader->run, scene_name, &scene->parts);
    VEC_PUSH(arena, &reader->scenes, scene);
    return scene;
}

StoredTable *job_reader_table(JobReader *reader, Str table_name) {
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_add(arena, &reader->table_indices, table_name, (uint32_t)reader->tables.count);
    if (index == reader->tables.count) {
        StoredTable table = stored_table_open(reader->run, table_name);
        VEC_PUSH(arena, &reader->tables, arena_copy(arena, &table, 1, sizeof table));
    }
    return reader->tables.items[index];
}

static ScenePast *past_of(JobReader *reader, Str scene) {
    Arena *arena = reader->run->arena;
    Str bytes;
    uint32_t index = str_map_get(&reader->past_indices, scene);
    if (index == NO_INDEX) {
        const Asset *asset = assets_find(&pipeline_of(reader->run)->project->assets, scene);
        if (!asset || asset->kind != ASSET_SCENE)
            return NULL;
        ScenePast past = {run_read_product(reader->run, (JobName){JOB_IDENTIFY, scene}, PRODUCT_RENAMES, &bytes) ==
                              PRODUCT_FOUND,
                          NULL};
        index = str_map_add(arena, &reader->past_indices, asset->name, (uint32_t)reader->pasts.count);
        VEC_PUSH(arena, &reader->pasts, past);
    }
    return &reader->pasts.items[index];
}

const Lineage *job_reader_lineage(JobReader *reader, Str scene_name) {
    ScenePast *past = past_of(reader, scene_name);
    Str bytes;
    if (!past->lineage) {
        Lineage *lineage = ARENA_NEW(reader->run->arena, Lineage);
        if (run_read_product(reader->run, (JobName){JOB_IDENTIFY, scene_name}, PRODUCT_LINEAGE, &bytes) ==
            PRODUCT_FOUND)
            *lineage = lineage_load(reader->run->arena, bytes);
        past->lineage = lineage;
    }
    return past->lineage;
}

static const KnownPath *find_path(Reader *reader, Str scene, int kind, Str path, bool is_key) {
    const ScenePast *past = past_of(from_reader(reader), scene);
    if (!past || (is_key && !past->has_renames))
        return NULL;
    const KnownPath *known = lineage_find(job_reader_lineage(from_reader(reader), scene), (ThingKind)kind, path);
    // A manifest may give an entity or a mesh group a key that something else in the scene once had.
    return known && is_key && (known->plain.is_gone || !str_equal(known->key, path)) ? NULL : known;
}

// From here on the part goes by its key, whichever of its names was asked for.
static void follow_part(JobReader *reader, Named *named, const Parts *parts) {
    ThingKind kind;
    Str path = thing_from_label(str_skip(named->found.name, named->asset->name.size), &kind);
    bool is_key = parts_find(reader->run->arena, parts, named->part) != NO_INDEX;
    const KnownPath *past = kind == THING_MESH || kind == THING_MATERIAL || kind == THING_CLIP
                                ? find_path(&reader->reader, named->asset->name, (int)kind, path, is_key)
                                : NULL;
    if (!past)
        return;
    named->found.past = past;
    named->found.name =
        scene_part_name(reader->run->arena, named->asset->name, PART_KINDS[part_kind(named->part)].word, past->key);
    named->part = str_skip(named->found.name, named->asset->name.size + 1);
}

static void follow_alias(JobReader *reader, Named *named, const Part *part) {
    if (part_kind(part->name) != part_kind(named->part) || str_equal(part->name, named->part))
        return;
    named->found.name = str_format(reader->run->arena, "%.*s#%.*s", STR_ARG(named->asset->name), STR_ARG(part->name));
    named->part = part->name;
}

static Str nearest_part(const Run *run, const Named *named, const Parts *parts) {
    Suggestions suggestions = {.wrong = named->part};
    PartKind kind = part_kind(named->part);
    Str contested = str_format(run->arena, "%.*s~~", STR_ARG(named->part));
    for (size_t i = 0; diag_wants_suggestions(run->diags) && i < parts->list.count; i++) {
        Str name = parts->list.items[i].name;
        if (kind == PART_TEXTURE && str_starts_with(name, contested.data))
            return str_format(run->arena, "%.*s#%.*s", STR_ARG(named->asset->name), STR_ARG(name));
        bool has_shape = part_is_shape(kind) && part_kind(name) == PART_MESH;
        suggest_offer(&suggestions, has_shape ? str_format(run->arena, "%s%.*s", PART_KINDS[kind].word,
                                                           STR_ARG(part_source_key(str_skip(name, strlen("mesh")))))
                                              : name);
    }
    return suggestions.count
               ? str_format(run->arena, "%.*s#%.*s", STR_ARG(named->asset->name), STR_ARG(suggestions.names[0]))
               : (Str){0};
}

static void describe_part(JobReader *reader, Named *named) {
    static const SceneParts none = {.availability = PRODUCT_FOUND};
    const SceneParts *scene = named->asset->kind == ASSET_SCENE ? job_reader_parts(reader, named->asset->name) : &none;
    follow_part(reader, named, &scene->parts);
    uint32_t index = parts_find(reader->run->arena, &scene->parts, named->part);
    if (scene->availability != PRODUCT_FOUND) {
        named->found.outcome = OUTCOME_BROKEN;
    } else if (index == NO_INDEX) {
        named->found.outcome = OUTCOME_MISSING;
        named->found.name = nearest_part(reader->run, named, &scene->parts);
    } else {
        follow_alias(reader, named, &scene->parts.list.items[index]);
        named->found.kind = str_from(PART_KINDS[part_kind(named->part)].asset_kind);
        named->found.slots = scene->parts.list.items[index].slots;
        named->found.usage = scene->parts.list.items[index].usage;
        named->found.faults = scene->parts.list.items[index].faults;
        named->is_on_demand = scene->parts.list.items[index].is_on_demand;
    }
}

static void describe_row(JobReader *reader, Named *named) {
    StoredTable *table = job_reader_table(reader, named->asset->name);
    Str key = part_row_key(named->part);
    if (table->availability != PRODUCT_FOUND) {
        named->found.outcome = OUTCOME_BROKEN;
    } else if (stored_table_has(table, key)) {
        named->found.kind = table->type_name;
    } else {
        Suggestions nearest = {.wrong = key.size ? key : named->part};
        if (diag_wants_suggestions(reader->run->diags))
            stored_table_offer_keys(table, &nearest);
        named->found.outcome = OUTCOME_MISSING;
        named->found.name = nearest.count ? str_format(reader->run->arena, "%.*s#row/%.*s", STR_ARG(table->name),
                                                       STR_ARG(nearest.names[0]))
                                          : (Str){0};
    }
}

// Empty if the file does not say. It has an error of its own then.
static Str data_type_of(JobReader *reader, const Asset *asset) {
    Str written = {0};
    run_read_product(reader->run, (JobName){JOB_DATA_TYPE, asset->name}, STR("type"), &written);
    const Type *type = written.size ? find_type(&reader->reader, written) : NULL;
    return type ? type->name : (Str){0};
}

static void describe(JobReader *reader, Named *named) {
    if (named->found.is_part && named->asset->kind == ASSET_TABLE)
        describe_row(reader, named);
    else if (named->asset->kind == ASSET_IMAGE)
        job_describe_image(reader->run, named);
    else if (named->found.is_part)
        describe_part(reader, named);
    else if (asset_is_data(named->asset))
        named->found.kind = data_type_of(reader, named->asset);
    else if (named->asset->kind == ASSET_SCENE || named->asset->kind == ASSET_PREFAB)
        named->found.kind = STR("prefab");
    else if (named->asset->kind != ASSET_FILE)
        named->found.kind = named->asset->kind == ASSET_TABLE ? STR("table") : STR("file");
    named->found.is_not_cooked = named->asset->kind == ASSET_FILE;
}

static Named *named_by(JobReader *reader, Str name) {
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_get(&reader->name_indices, name);
    if (index != NO_INDEX)
        return reader->names.items[index];
    name = str_copy(arena, name);
    Named *named = ARENA_NEW(arena, Named);
    if (placeholder_find(&reader->reader, name, &named->found)) {
        static const Asset built_in = {.kind = ASSET_DATA};
        named->asset = &built_in;
        named->has_bytes = true;
    } else {
        *named = split_name(reader->run, name);
        if (named->found.outcome == OUTCOME_FOUND)
            describe(reader, named);
    }
    str_map_add(arena, &reader->name_indices, name, (uint32_t)reader->names.count);
    VEC_PUSH(arena, &reader->names, named);
    return named;
}

const Named *job_reader_name(JobReader *reader, Str name) {
    return named_by(reader, name);
}

static Found find_asset(Reader *reader, Str name) {
    return named_by(from_reader(reader), name)->found;
}

static Found find_owner(Reader *base, Str name) {
    JobReader *reader = from_reader(base);
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_get(&reader->owner_indices, name);
    if (index == NO_INDEX) {
        name = str_copy(arena, name);
        index = str_map_add(arena, &reader->owner_indices, name, (uint32_t)reader->owners.count);
        VEC_PUSH(arena, &reader->owners, split_name(reader->run, name).found);
    }
    return reader->owners.items[index];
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
    Named *named = named_by(from_reader(reader), name);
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
    const Named *named = named_by(from_reader(reader), name);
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
    reader->reader = (Reader){read_file,        find_asset, read_document, offer_assets, expect_document, find_path,
                              find_type,        list_type,  find_owner,    list_assets,  note_path,       spell_path,
                              offer_neighbours, is_strict,  find_space,    name_texture, find_guid,       reaches};
    reader->run = run;
    reader->plain = plain_reader(run->arena, pipeline->project->fs, pipeline->project->root);
    reader->types_noted = ARENA_ARRAY(run->arena, bool, pipeline->types.table.count);
    return reader;
}

const Asset *job_reader_scene(Reader *reader, Str name, Diags *diags) {
    const Named *named = named_by(from_reader(reader), name);
    if (!found_asset_or_report(reader, &named->found, name, (Place){0}, diags))
        return NULL;
    if (named->asset->kind == ASSET_SCENE && !named->found.is_part)
        return named->asset;
    diag_report(diags, DIAG_ASSET_KIND, (Place){0}, "this needs a scene, and \"%.*s\" is none", STR_ARG(name));
    return NULL;
}
