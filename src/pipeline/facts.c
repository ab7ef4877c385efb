// What jobs depend on besides files and each other. Each fact is as narrow as it can be, so that a change wakes little.
#include "pipeline/jobs.h"

#include "base/path.h"
#include "os/program.h"
#include "pipeline/o3de_project.h"
#include "pipeline/schemas.h"

static Digest with_text(Digest digest, Str text) {
    return digest_join(digest, digest_of(text));
}

static Digest with_number(Digest digest, uint64_t number) {
    return digest_join(digest, (Digest){number, 0});
}

static Digest with_list(Digest digest, const StrVec *list) {
    digest = with_number(digest, list ? list->count : UINT64_MAX);
    for (size_t i = 0; list && i < list->count; i++)
        digest = with_text(digest, list->items[i]);
    return digest;
}

static Digest type_sources(const Pipeline *pipeline) {
    const HeaderRequest *headers = &pipeline->project->headers;
    Digest digest = with_list((Digest){0}, &pipeline->project->settings.type_files);
    digest = with_list(with_list(with_list(digest, &headers->headers), &headers->include_folders), &headers->defines);
    digest = with_number(with_text(digest, headers->target), headers->language);
    for (size_t i = 0; i < headers->foreign_types.count; i++) {
        const ForeignType *type = &headers->foreign_types.items[i];
        digest = with_list(with_number(with_text(digest, type->name), type->kind), &type->members);
    }
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables) && headers->headers.count; i++)
        digest = with_text(digest, os_variable(pipeline->arena, variables[i]));
    return with_text(digest, headers->headers.count ? os_installed_path(pipeline->arena, "include") : (Str){0});
}

void facts_note_types(Pipeline *pipeline) {
    Digest names = {0};
    for (size_t i = 0; i < pipeline->types.table.count; i++) {
        const Type *type = pipeline->types.table.items[i];
        names = with_list(with_number(with_text(names, type->name), type->role), &type->former_names);
        for (size_t k = 0; k < type->fields.count; k++)
            names = with_list(with_text(names, type->fields.items[k].name), &type->fields.items[k].former_names);
    }
    pipeline->keyless_facts[FACT_TYPE_NAMES] = names;
    pipeline->keyless_facts[FACT_TYPES_ARE_SOUND] = (Digest){pipeline->types_are_sound, 0};
}

static Digest asset_fact(const Project *project, Str name) {
    const Asset *asset = assets_find(&project->assets, name);
    return asset ? with_number(with_text(digest_of(asset->name), asset->file),
                               2 * (uint64_t)asset->kind + asset->is_ambiguous)
                 : (Digest){0};
}

static Digest identity_fact(const Project *project, Str name) {
    const Asset *asset = assets_find(&project->assets, name);
    return str_equal(project->trial.scene, name)
               ? digest_of(project->trial.record)
               : (Digest){asset && settings_records_identity(&project->settings, name, asset->file), 0};
}

static Digest scene_rules(const Settings *settings, Str scene_name) {
    Digest digest = {settings->o3de.is_project, 0};
    VEC_EACH (const Rule, rule, &settings->rules)
        if (rule->manifest_digest.low && patterns_match(&rule->match, scene_name))
            digest = digest_join(digest, rule->manifest_digest);
    return digest;
}

static Digest script_setting(const Project *project) {
    Arena scratch = {0};
    ScriptSetting setting = o3de_script_setting(&scratch, project);
    Digest digest = with_list(with_text(digest_of(script_python(&scratch)), setting.platform), &setting.module_folders);
    arena_free(&scratch);
    return digest;
}

// The time limit is left out: it can only fail a job, and failures are not kept.
static Digest scripts_fact(const Pipeline *pipeline, Str scene_name) {
    StrVec scripts = settings_scripts(&pipeline->project->settings, scene_name).scripts;
    return scripts.count ? with_list(pipeline->keyless_facts[FACT_SCRIPTS], &scripts) : (Digest){0};
}

static Digest path_kind(const Project *project, Str path) {
    Look look = looks_at(project->looks, path);
    return (Digest){look.error ? 0 : look.info.is_folder ? 1 : 2 + look.info.stamp.size, 0};
}

static Digest path_listing(const Project *project, Str path) {
    FolderListing listing;
    Digest digest = {(uint64_t)looks_list(project->looks, path, &listing), 0};
    for (size_t i = 0; i < listing.count; i++)
        digest = with_number(with_text(digest, listing.items[i].name), listing.items[i].is_folder);
    return digest;
}

static Digest path_spellings(const Project *project, Str path) {
    Arena scratch = {0};
    FolderListing alike = looks_spellings(project->looks, &scratch, path_folder(path), path_file_name(path));
    Digest digest = {0};
    for (size_t i = 0; i < alike.count; i++)
        digest = with_number(with_text(digest, alike.items[i].name), alike.items[i].is_folder);
    arena_free(&scratch);
    return digest;
}

static Digest asset_list(const Project *project, Str glob) {
    Arena scratch = {0};
    StrVec names = assets_matching(&scratch, &project->assets, glob, NULL);
    Digest digest = with_list((Digest){0}, &names);
    arena_free(&scratch);
    return digest;
}

static Digest translate_rules(const Settings *settings, Str name) {
    Arena scratch = {0};
    Digest digest = settings_translate_rules(&scratch, settings, name).digest;
    arena_free(&scratch);
    return digest;
}

static Digest digest_of_fact(void *user, uint32_t topic, Str key) {
    const Pipeline *pipeline = user;
    switch (topic) {
    case FACT_TYPE: {
        const Type *type = types_find(&pipeline->types, key);
        return type ? type->digest : (Digest){0};
    }
    case FACT_ASSET: return asset_fact(pipeline->project, key);
    case FACT_LIBRARY: return library_version(&pipeline->libraries, key);
    case FACT_IMPORT_OPTIONS: {
        ImportOptions options = settings_import_options(&pipeline->project->settings, key);
        return digest_join((Digest){options.folding, 0},
                           digest_of((Str){(const char *)&options.tolerance, sizeof(double)}));
    }
    case FACT_IDENTITY: return identity_fact(pipeline->project, key);
    case FACT_SCENE_RULES: return scene_rules(&pipeline->project->settings, key);
    case FACT_SCRIPTS: return key.size ? scripts_fact(pipeline, key) : script_setting(pipeline->project);
    case FACT_TEXTURE_USAGE: return (Digest){texture_usage(&pipeline->project->settings, key), 0};
    case FACT_TEXTURE_OPTIONS:
        return texture_options_digest(&pipeline->project->settings, pipeline->project->textures, key);
    case FACT_TABLE_RULES: return table_rules_digest(&pipeline->project->settings, key);
    case FACT_TRANSLATE_RULES: return translate_rules(&pipeline->project->settings, key);
    case FACT_MESH_OPTIONS: {
        MeshOptions options = settings_mesh_options(&pipeline->project->settings, key);
        return digest_of((Str){(const char *)&options, sizeof options});
    }
    case FACT_HULL_POINTS: return (Digest){settings_hull_points(&pipeline->project->settings, key), 0};
    case FACT_TOOL_RULES: return tool_rules_digest(pipeline->project, key);
    case FACT_HAS_SCHEMAS: return (Digest){has_schemas(&pipeline->project->settings, key), 0};
    case FACT_SCHEMAS: return schemas_digest(&pipeline->project->settings, key);
    case FACT_TOOLS: return tools_digest(pipeline->project);
    case FACT_FOLDER:
        return digest_join(assets_folder(&pipeline->project->assets, key)->digest,
                           pipeline->keyless_facts[FACT_FOLDER]);
    case FACT_NEIGHBOURS: return assets_folder(&pipeline->project->assets, key)->cooked_digest;
    case FACT_SUBFOLDERS: return assets_folder(&pipeline->project->assets, key)->inner_digest;
    case FACT_ASSET_LIST: return asset_list(pipeline->project, key);
    case FACT_PATH_KIND: return path_kind(pipeline->project, key);
    case FACT_PATH_LISTING: return path_listing(pipeline->project, key);
    case FACT_PATH_SPELLINGS: return path_spellings(pipeline->project, key);
    default: return pipeline->keyless_facts[topic];
    }
}

// There must be few guards without paths, since every full build asks for them.
static bool to_guard(void *user, Arena *arena, Fact *fact) {
    (void)user;
    switch (fact->topic) {
    case FACT_ASSET: *fact = (Fact){FACT_FOLDER, assets_folder_key(arena, fact->key)}; return true;
    case FACT_NEIGHBOURS: fact->topic = FACT_FOLDER; return true;
    case FACT_PATH_SPELLINGS: *fact = (Fact){FACT_PATH_LISTING, str_copy(arena, path_folder(fact->key))}; return true;
    case FACT_SCRIPTS: return fact->key.size == 0;
    case FACT_TOOL_RULES: *fact = (Fact){.topic = FACT_TOOLS}; return true;
    case FACT_IMPORT_OPTIONS:
    case FACT_IDENTITY:
    case FACT_PREFAB_RULES:
    case FACT_SCENE_RULES:
    case FACT_MESH_OPTIONS:
    case FACT_HULL_POINTS:
    case FACT_TEXTURE_USAGE:
    case FACT_TEXTURE_OPTIONS:
    case FACT_HAS_SCHEMAS:
    case FACT_SCHEMAS:
    case FACT_TRANSLATE_RULES:
    case FACT_TABLE_RULES: return false;
    default: return true;
    }
}

static StrVec paths_of_guard(void *user, Arena *arena, Fact guard) {
    const Project *project = ((const Pipeline *)user)->project;
    StrVec paths = {0};
    if (guard.topic == FACT_FOLDER || guard.topic == FACT_SUBFOLDERS)
        paths = assets_folder(&project->assets, guard.key)->paths;
    else if (guard.topic == FACT_ASSET_LIST)
        assets_matching(arena, &project->assets, guard.key, &paths);
    else if (guard.topic == FACT_PATH_KIND || guard.topic == FACT_PATH_LISTING)
        VEC_PUSH(arena, &paths, guard.key);
    return paths;
}

// A file that comes or goes in one folder must not have all those below it listed again.
static bool to_basis(Fact *guard) {
    if ((guard->topic != FACT_FOLDER && guard->topic != FACT_SUBFOLDERS) || !guard->key.size)
        return false;
    size_t slash = str_find_last(guard->key, '/');
    *guard = (Fact){FACT_SUBFOLDERS, str_prefix(guard->key, slash == NOT_FOUND ? 0 : slash)};
    return true;
}

// All that decides which asset is of which kind, and what the rules say of it.
static Digest settings_digest(const Project *project) {
    Digest digest = with_text(digest_of(project->settings.text), project->state_folder);
    digest = with_list(with_number(digest, project->settings.o3de.is_project), &project->settings.o3de.skipped);
    digest = with_list(digest, &project->settings.engine_folders);
    for (size_t i = 0; i < project->assets.folders.count; i++)
        digest = with_text(digest, project->assets.folders.items[i].path);
    return digest;
}

Facts facts_note_settings(Pipeline *pipeline) {
    const Project *project = pipeline->project;
    const PrefabRules *rules = &project->settings.prefab_rules;
    Digest *facts = pipeline->keyless_facts;
    facts[FACT_TYPE_SOURCES] = type_sources(pipeline);
    if (pipeline->may_run_scripts)
        facts[FACT_SCRIPTS] = digest_of(script_python(pipeline->arena));
    facts[FACT_PREFAB_RULES] = with_list(with_list((Digest){rules->orphans_warn, 0}, rules->tags), rules->layers);
    for (size_t i = 0; i < project->settings.image_folders.count; i++)
        facts[FACT_IMAGE_FOLDERS] = with_text(facts[FACT_IMAGE_FOLDERS], project->settings.image_folders.items[i].glob);
    facts[FACT_REACH] = facts[FACT_IMAGE_FOLDERS];
    for (size_t i = 0; i < project->assets.folders.count; i++)
        facts[FACT_REACH] = with_text(facts[FACT_REACH], project->assets.folders.items[i].path);
    pipeline->libraries = library_versions(pipeline->arena);
    facts[FACT_STRICT] = (Digest){pipeline->strict, 0};
    if (project->space)
        facts[FACT_SPACE] = digest_of((Str){(const char *)project->space, sizeof *project->space});
    facts[FACT_FOLDER] = settings_digest(project);
    facts[FACT_WANTED] = with_number(facts[FACT_FOLDER], pipeline->keeps_to_roots);
    facts[FACT_EXTRAS] = with_list((Digest){0}, &pipeline->extras);
    Digest premises = digest_join(digest_join(facts[FACT_FOLDER], facts[FACT_SCRIPTS]), facts[FACT_PREFAB_RULES]);
    return (Facts){
        FACT_TOPIC_COUNT, digest_of_fact, to_guard, paths_of_guard, with_text(premises, project->trial.scene),
        to_basis};
}
