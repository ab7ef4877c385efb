// What a name stands for in a job: a file, a part of a scene or a row, by today's name or a former one.
#include "base/path.h"
#include "pipeline/identities.h"
#include "pipeline/job_reader.h"
#include "pipeline/shared_parts.h"
#include "pipeline/texture_jobs.h"
#include "prefab/placeholders.h"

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

const KnownPath *job_find_path(Reader *base, Str scene, int kind, Str path, bool is_key) {
    JobReader *reader = (JobReader *)base;
    const ScenePast *past = past_of(reader, scene);
    if (!past || (is_key && !past->has_renames))
        return NULL;
    const KnownPath *known = lineage_find(job_reader_lineage(reader, scene), (ThingKind)kind, path);
    // A manifest may give an entity or a mesh group a key that something else in the scene once had.
    return known && is_key && (known->plain.is_gone || !str_equal(known->key, path)) ? NULL : known;
}

// From here on the part goes by its key, whichever of its names was asked for.
static void follow_part(JobReader *reader, Named *named, const Parts *parts) {
    ThingKind kind;
    Str path = thing_from_label(str_skip(named->found.name, named->asset->name.size), &kind);
    bool is_key = parts_find(reader->run->arena, parts, named->part) != NO_INDEX;
    const KnownPath *past = kind == THING_MESH || kind == THING_MATERIAL || kind == THING_CLIP
                                ? job_find_path(&reader->reader, named->asset->name, (int)kind, path, is_key)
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
    const Type *type = written.size ? reader->reader.find_type(&reader->reader, written) : NULL;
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

Named *job_reader_name(JobReader *reader, Str name) {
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

Found job_find_owner(Reader *base, Str name) {
    JobReader *reader = (JobReader *)base;
    Arena *arena = reader->run->arena;
    uint32_t index = str_map_get(&reader->owner_indices, name);
    if (index == NO_INDEX) {
        name = str_copy(arena, name);
        index = str_map_add(arena, &reader->owner_indices, name, (uint32_t)reader->owners.count);
        VEC_PUSH(arena, &reader->owners, split_name(reader->run, name).found);
    }
    return reader->owners.items[index];
}
