// Finding what authored files name.
#include "base/text.h"
#include "pipeline/job_reader.h"
#include "pipeline/plan.h"
#include "prefab/data.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "scene/part_kinds.h"

typedef struct Collector {
    Listener listener;
    Arena *arena;
    Str asset;
    Str file;      // Each file is heard when it is the one that is read, and not each time that it is nested.
    Str shared_by; // For a manifest that a rule gives: the scene that it is read for, whose own paths it must keep.
    Diags lines;
    Mentions mentions;
} Collector;

static void hear(Listener *listener, const Mention *mention) {
    Collector *collector = (Collector *)listener;
    Arena *arena = collector->arena;
    if (!str_equal(mention->json.document->file, collector->file) ||
        (collector->asset.size && !str_equal(mention->asset, collector->asset)))
        return;
    if (collector->shared_by.size && str_equal(mention->asset, collector->shared_by) && !mention_names_asset(mention))
        return;
    Place place = mention_place(mention);
    Heard heard = {*mention, collector->file, mention->json.node->value, diag_line(&collector->lines, place),
                   collector->asset.size ? values_text(arena, mention->json) : (Str){0}};
    Str *texts[] = {&heard.mention.written, &heard.mention.today, &heard.mention.asset,
                    &heard.mention.path,    &heard.mention.key,   &heard.mention.tail};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = str_copy(arena, *texts[i]);
    heard.mention.json = (Json){0};
    VEC_PUSH(arena, &collector->mentions.list, heard);
}

// False if it has errors.
static bool read_for_mentions(Plan *plan, Str name, AssetKind kind, Listener *listener) {
    Arena arena = {0};
    Arena scratch = {0};
    Diags diags = {.arena = &arena};
    PrefabRules rules = {.orphans_warn = true, .listener = listener};
    Prefab prefab;
    if (kind == ASSET_DATA) {
        Found document = plan->reader->read_document(plan->reader, name);
        if (found_file_or_report(&document, name, (Place){0}, &diags))
            data_resolve(&(Library){&arena, plan->reader, &diags, .rules = rules, .absences = absences_create(&arena)},
                         &document);
    } else if (prefab_resolve(&arena, plan->reader, rules, &diags, name, &prefab)) {
        for (uint32_t i = 0; i < prefab.document->entity_count; i++, arena_reset(&scratch))
            prefab_entity_components(&prefab, i, &scratch);
    }
    arena_free(&scratch);
    arena_free(&arena);
    return diags.error_count == 0;
}

// `file` is the asset's own, or one of a scene's manifests.
static void listen_to(Plan *plan, Collector *collector, const Asset *asset, Str file) {
    static const Parts none;
    const Parts *parts =
        asset->kind == ASSET_SCENE ? &job_reader_parts((JobReader *)plan->reader, asset->name)->parts : &none;
    collector->file = file;
    collector->lines = (Diags){0};
    bool is_sound = read_for_mentions(plan, asset->name, asset->kind, &collector->listener);
    for (size_t i = 0; i < parts->list.count; i++)
        if (part_kind(parts->list.items[i].name) == PART_PREFAB)
            is_sound &= read_for_mentions(
                plan, str_format(plan->arena, "%.*s#%.*s", STR_ARG(asset->name), STR_ARG(parts->list.items[i].name)),
                ASSET_PREFAB, &collector->listener);
    if (!is_sound)
        VEC_PUSH(plan->arena, &collector->mentions.faulty, file);
}

// Generating reads these, and no listener hears that.
static void listen_to_asset_name(Library *library, Json written) {
    Str name = json_string(written);
    if (name.size && !str_starts_with(name, "#"))
        library_find_asset(&(ValueReader){.user = library}, written, name, NULL);
}

static void listen_to_material_settings(Library *library, Json settings) {
    JSON_EACH (member, settings) {
        Str key = json_key(member);
        if (str_is(key, "material_values"))
            listen_to_material_settings(library, member);
        else if (str_is(key, "material") || str_is(key, "precast.material") || str_ends_with(key, "_map"))
            listen_to_asset_name(library, member);
    }
}

static void listen_to_materials_of(Library *library, Json manifest) {
    JSON_EACH (entry, json_get(manifest, "materials"))
        listen_to_asset_name(library, entry);
    JSON_EACH (settings, json_get(manifest, "nodes"))
        listen_to_material_settings(library, settings);
    JSON_EACH (properties, json_get(manifest, "names"))
        listen_to_material_settings(library, properties);
}

// `file` is a manifest, or the settings with those of their rules.
static void listen_to_materials(Plan *plan, Collector *collector, Str file) {
    Arena arena = {0};
    Library library = {&arena, plan->reader, diags_create(&arena), .absences = absences_create(&arena),
                       .rules = {.orphans_warn = true, .listener = &collector->listener}};
    Json root = json_parse(&arena, file, plan->reader->read_file(plan->reader, file).bytes, (JsonOptions){0}, NULL);
    collector->file = file;
    collector->lines = (Diags){0};
    listen_to_materials_of(&library, root);
    JSON_EACH (rule, json_get(root, "rules"))
        listen_to_materials_of(&library, json_get(rule, "manifest"));
    arena_free(&arena);
}

static void listen_to_rules(Plan *plan, Collector *collector) {
    const Settings *settings = &plan->project->settings;
    listen_to_materials(plan, collector, STR(SETTINGS_FILE));
    for (size_t i = 0; i < settings->rules.count; i++)
        if (settings->rules.items[i].manifest_file.size)
            listen_to_materials(plan, collector, settings->rules.items[i].manifest_file);
}

static void listen_to_manifests(Plan *plan, Collector *collector, const Asset *scene) {
    const Settings *settings = &plan->project->settings;
    const Asset *side =
        assets_find(&plan->project->assets, str_format(plan->arena, "%.*s" MANIFEST_SUFFIX, STR_ARG(scene->name)));
    if (side) {
        listen_to(plan, collector, scene, side->file);
        listen_to_materials(plan, collector, side->file);
    }
    collector->shared_by = scene->name;
    VEC_EACH (const Rule, rule, &settings->rules)
        if (rule->manifest_file.size && patterns_match(&rule->match, scene->name))
            listen_to(plan, collector, scene, rule->manifest_file);
    collector->shared_by = (Str){0};
}

static int compare_places(const void *a, const void *b) {
    const Heard *first = a;
    const Heard *second = b;
    int order = str_compare(first->file, second->file);
    order = order ? order : COMPARE(first->offset, second->offset);
    order = order ? order : str_compare(first->mention.written, second->mention.written);
    return order ? order : COMPARE(first->mention.is_key, second->mention.is_key);
}

Mentions plan_mentions(Plan *plan, Str asset_name) {
    Collector collector = {{hear, NULL}, plan->arena, .asset = asset_name};
    for (size_t i = 0; i < assets_all(&plan->project->assets)->count; i++) {
        const Asset *asset = &assets_all(&plan->project->assets)->items[i];
        if (asset->kind == ASSET_PREFAB || asset->kind == ASSET_DATA)
            listen_to(plan, &collector, asset, asset->file);
        else if (asset->kind == ASSET_SCENE && !asset_is_translated(&plan->project->settings, asset))
            listen_to_manifests(plan, &collector, asset);
    }
    listen_to_rules(plan, &collector);
    // A manifest is heard for each scene that shares it.
    Heard *list = collector.mentions.list.items;
    size_t kept = 0;
    VEC_SORT(&collector.mentions.list, compare_places);
    for (size_t i = 0; i < collector.mentions.list.count; i++)
        if (kept == 0 || compare_places(&list[kept - 1], &list[i]) != 0)
            list[kept++] = list[i];
    collector.mentions.list.count = kept;
    return collector.mentions;
}

static bool nests_scene(Reader *reader, Str name, Str scene) {
    Arena arena = {0};
    Prefab prefab;
    bool is_nested = false;
    if (prefab_resolve(&arena, reader, (PrefabRules){.orphans_warn = true}, diags_create(&arena), name, &prefab))
        for (size_t i = 0; i < prefab.library.documents.count; i++)
            is_nested |= str_equal(prefab.library.documents.items[i]->scene, scene);
    arena_free(&arena);
    return is_nested;
}

static bool leads_to_scene(Plan *plan, StrMap *answers, Str name, Str scene) {
    const Asset *asset = assets_find(&plan->project->assets, part_owner(name));
    if (!asset || (asset->kind != ASSET_PREFAB && asset->kind != ASSET_SCENE))
        return false;
    if (str_map_get(answers, name) == NO_INDEX)
        str_map_add(plan->arena, answers, name,
                    str_equal(asset->name, scene) || nests_scene(plan->reader, name, scene));
    return str_map_get(answers, name);
}

StrVec plan_likely_users(Plan *plan, const StrVec *files, Str scene) {
    StrMap answers = {0};
    Str own_manifest = str_format(plan->arena, "%.*s" MANIFEST_SUFFIX, STR_ARG(scene));
    StrVec users = {0};
    VEC_EACH (const Str, file, files) {
        Str text = text_decode(plan->arena, plan->reader->read_file(plan->reader, *file).bytes);
        const Asset *asset = project_asset_of_file(plan->arena, plan->project, *file);
        bool is_user = asset && str_equal(asset->name, own_manifest);
        while (!is_user && text.size)
            is_user = leads_to_scene(plan, &answers, str_cut(&text, '"'), scene);
        if (is_user)
            VEC_PUSH(plan->arena, &users, *file);
    }
    return users;
}
