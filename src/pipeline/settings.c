#include "pipeline/settings.h"

#include "base/path.h"
#include "import/shapes/shapes.h"
#include "pipeline/notify.h"
#include "json/expect.h"

typedef struct Reading {
    Arena *arena;
    Diags *diags;
    Settings *settings;
} Reading;

static StrVec read_paths(const Reading *reading, Json value) {
    StrVec paths = json_expect_strings(reading->arena, value, reading->diags);
    for (size_t i = 0; i < paths.count; i++)
        paths.items[i] = path_normalize(reading->arena, paths.items[i]);
    return paths;
}

// The items of a list, or a lone string in a list's place.
static Json first_item(const Reading *reading, Json value) {
    if (json_kind(value) == JSON_STRING)
        return value;
    return json_expect(value, JSON_ARRAY, reading->diags) ? json_first(value) : (Json){0};
}

#define EACH_ITEM(item, reading, list)                       \
    for (Json item = first_item(reading, list); (item).node; \
         (item) = (item).node == (list).node ? (Json){0} : json_next(item))

static Patterns read_patterns(const Reading *reading, Json list) {
    Patterns patterns = {0};
    EACH_ITEM (item, reading, list)
        if (json_expect(item, JSON_STRING, reading->diags))
            VEC_PUSH(reading->arena, &patterns,
                     (Pattern){path_normalize(reading->arena, json_string(item)), json_place(item)});
    return patterns;
}

static void read_types(const Reading *reading, Json list) {
    Settings *settings = reading->settings;
    StrVec paths = read_paths(reading, list);
    for (size_t i = 0; i < paths.count; i++) {
        StrVec *group =
            str_ends_with_folded(paths.items[i], ".json") ? &settings->type_files : &settings->headers.headers;
        if (str_index(group, paths.items[i]) == NOT_FOUND)
            VEC_PUSH(reading->arena, group, paths.items[i]);
    }
}

static void read_asset_folder(const Reading *reading, Json item) {
    static const char *const keys[] = {"folder", "prefix", NULL};
    Json path = item;
    if (json_kind(item) == JSON_OBJECT && json_expect_keys(item, keys, reading->diags))
        path = json_require(item, "folder", JSON_STRING, reading->diags);
    else if (json_kind(item) == JSON_OBJECT)
        return;
    json_expect(json_get(item, "prefix"), JSON_STRING, reading->diags);
    AssetFolder folder = {path_normalize(reading->arena, json_string(path)),
                          path_normalize(reading->arena, json_string(json_get(item, "prefix"))), json_place(path)};
    if (json_expect(path, JSON_STRING, reading->diags))
        VEC_PUSH(reading->arena, &reading->settings->asset_folders, folder);
}

static void read_rule_manifest(const Reading *reading, Json item, Rule *rule) {
    Json import = json_get(item, "import");
    Json manifest = json_get(item, "manifest");
    manifest_check_import(import, true, reading->diags);
    if (json_kind(manifest) == JSON_STRING)
        rule->manifest_file = path_normalize(reading->arena, json_string(manifest));
    else if (json_exists(manifest))
        manifest_check(&(ManifestLayer){manifest, LAYER_IN_RULE, reading->diags});
    if (json_exists(import) || json_exists(manifest))
        rule->manifest_digest = digest_join(digest_of(json_source(import)), digest_of(json_source(manifest)));
}

static void read_rule_scripts(const Reading *reading, Json item, Rule *rule) {
    Json scripts = json_get(item, "script");
    Json limit = json_get(item, "time_limit");
    rule->sets_scripts = json_exists(scripts);
    if (json_kind(scripts) != JSON_NULL)
        rule->scripts = read_paths(reading, scripts);
    rule->time_limit = json_number(limit).real;
    if (json_expect(limit, JSON_NUMBER, reading->diags) && !(rule->time_limit > 0 && rule->time_limit <= 1e6))
        diag_report(reading->diags, DIAG_OUT_OF_RANGE, json_place(limit),
                    "\"time_limit\" is in seconds: more than 0, and at most 1000000");
}

static void read_rule_schemas(const Reading *reading, Json item, Rule *rule) {
    Json schemas = json_get(item, "schema");
    if (json_kind(schemas) == JSON_OBJECT)
        diag_report(reading->diags, DIAG_WRONG_TYPE, json_place(schemas),
                    "\"schema\" is the path of a file that holds the schema, or a list of paths");
    else if (json_kind(schemas) != JSON_NULL)
        rule->schemas = read_patterns(reading, schemas);
    rule->sets_schemas = json_kind(schemas) == JSON_NULL || rule->schemas.count;
}

static void read_rule(const Reading *reading, Json item) {
    static const char *const keys[] = {"match",    "import", "identity",  "manifest", "script",  "time_limit",
                                       "platform", "table",  "copy",      "run",      "convert", "texture",
                                       "mesh",     "schema", "translate", NULL};
    if (!json_expect_keys(item, keys, reading->diags))
        return;
    if (!json_exists(json_get(item, "match")))
        json_require(item, "match", JSON_STRING, reading->diags);
    Json fold = json_get(json_get(item, "import"), "fold");
    Json identity = json_get(item, "identity");
    Rule rule = {read_patterns(reading, json_get(item, "match")), json_kind(fold) == JSON_BOOL,
                 json_bool(fold) ? FOLD_ALWAYS : FOLD_NEVER, json_expect(identity, JSON_BOOL, reading->diags),
                 .has_identity = json_bool(identity)};
    rule.tolerance = json_number(json_get(json_get(item, "import"), "tolerance")).real;
    read_rule_manifest(reading, item, &rule);
    read_rule_scripts(reading, item, &rule);
    read_rule_schemas(reading, item, &rule);
    rule.platforms = json_expect_strings(reading->arena, json_get(item, "platform"), reading->diags);
    rule.table = table_rule_read(reading->arena, item, reading->diags);
    rule.mesh = mesh_rule_read(reading->arena, json_get(item, "mesh"), reading->diags);
    rule.texture = texture_rule_read(reading->arena, item, reading->diags);
    rule.translate = translate_rules_read(reading->arena, item, reading->diags);
    rule.tool = tool_rule_read(reading->arena, item, reading->diags);
    VEC_PUSH(reading->arena, &reading->settings->rules, rule);
}

static const StrVec *read_labels(const Reading *reading, Json list) {
    if (!json_exists(list))
        return NULL;
    StrVec *labels = ARENA_NEW(reading->arena, StrVec);
    StrMap seen = {0};
    EACH_ITEM (item, reading, list) {
        uint32_t index = (uint32_t)labels->count;
        if (json_expect(item, JSON_STRING, reading->diags) &&
            str_map_add(reading->arena, &seen, json_string(item), index) != index)
            diag_report(reading->diags, DIAG_DUPLICATE_KEY, json_place(item), "\"%.*s\" is listed twice",
                        STR_ARG(json_string(item)));
        VEC_PUSH(reading->arena, labels, json_string(item));
    }
    return labels;
}

static void read_foreign_type(const Reading *reading, Json member) {
    static const char *const keys[] = {"as", "members", NULL};
    static const char *const kinds[] = {"vector", "quaternion", "entity", "asset", NULL};
    Json kind = member;
    if (json_kind(member) == JSON_OBJECT) {
        json_expect_keys(member, keys, reading->diags);
        kind = json_require(member, "as", JSON_STRING, reading->diags);
    }
    ForeignType type = {json_key(member), (ForeignKind)json_expect_choice(kind, kinds, FOREIGN_VECTOR, reading->diags),
                        json_expect_strings(reading->arena, json_get(member, "members"), reading->diags)};
    VEC_PUSH(reading->arena, &reading->settings->headers.foreign_types, type);
}

static bool can_name_folder(Str name) {
    for (size_t i = 0; i < name.size; i++)
        if (!char_is_word(name.data[i]) && name.data[i] != '-')
            return false;
    return name.size > 0;
}

static void read_platform(const Reading *reading, Json member) {
    static const char *const keys[] = {"target", "defines", "space", "textures", NULL};
    if (!can_name_folder(json_key(member)))
        diag_report(reading->diags, DIAG_BAD_KEY, json_key_place(member),
                    "a platform's name is also a folder's, so it can have only letters, digits, \"-\" and \"_\"");
    json_expect_keys(member, keys, reading->diags);
    json_expect(json_get(member, "target"), JSON_STRING, reading->diags);
    Platform platform = {json_key(member), json_string(json_get(member, "target")),
                         json_expect_strings(reading->arena, json_get(member, "defines"), reading->diags),
                         space_read(reading->arena, json_get(member, "space"), reading->diags),
                         .textures = texture_family_read(member, reading->diags)};
    VEC_PUSH(reading->arena, &reading->settings->platforms, platform);
}

static CacheChoice read_cache(Json value, Diags *diags) {
    static const char *const keys[] = {"url", "read_only", NULL};
    Json address = value;
    if (json_kind(value) == JSON_OBJECT && json_expect_keys(value, keys, diags))
        address = json_require(value, "url", JSON_STRING, diags);
    else if (json_kind(value) != JSON_OBJECT)
        json_expect(value, JSON_STRING, diags);
    json_expect(json_get(value, "read_only"), JSON_BOOL, diags);
    return (CacheChoice){json_string(address), json_bool(json_get(value, "read_only"))};
}

static void read_each(const Reading *reading, Json container, JsonKind kind, void (*read)(const Reading *, Json)) {
    if (json_expect(container, kind, reading->diags))
        JSON_EACH (item, container)
            read(reading, item);
}

static void read_header_settings(const Reading *reading, Json root) {
    static const char *const languages[] = {"guess", "c", "c++", NULL};
    HeaderRequest *headers = &reading->settings->headers;
    read_types(reading, json_get(root, "types"));
    headers->include_folders = read_paths(reading, json_get(root, "include"));
    headers->defines = json_expect_strings(reading->arena, json_get(root, "defines"), reading->diags);
    headers->language =
        (HeaderLanguage)json_expect_choice(json_get(root, "language"), languages, LANGUAGE_GUESS, reading->diags);
    read_each(reading, json_get(root, "foreign_types"), JSON_OBJECT, read_foreign_type);
}

bool settings_read(Arena *arena, Json root, Diags *diags, Settings *settings) {
    static const char *const keys[] = {"precast",  "$schema",       "types",     "include",       "defines",
                                       "language", "foreign_types", "platforms", "assets",        "roots",
                                       "rules",    "tags",          "layers",    "orphans",       "checkout",
                                       "blame",    "notify",        "cache",     "image_folders", NULL};
    static const char *const orphan_choices[] = {"error", "warn", NULL};
    Reading reading = {arena, diags, settings};
    size_t errors = diags->error_count;
    Json assets = json_get(root, "assets");
    *settings = (Settings){.text = json_exists(root) ? root.document->text : (Str){0},
                           .json = root,
                           .lists_types = json_exists(json_get(root, "types")),
                           .lists_assets = json_exists(assets),
                           .lists_roots = json_exists(json_get(root, "roots"))};
    if (json_exists(root) && !json_expect_version(root, false, diags))
        return false;
    json_expect_keys(root, keys, diags);
    read_header_settings(&reading, root);
    read_each(&reading, json_get(root, "platforms"), JSON_OBJECT, read_platform);
    VEC_PUSH(arena, &settings->platforms, (Platform){.name = STR(DEFAULT_PLATFORM)});
    EACH_ITEM (item, &reading, assets)
        read_asset_folder(&reading, item);
    settings->image_folders = read_patterns(&reading, json_get(root, "image_folders"));
    settings->roots = read_patterns(&reading, json_get(root, "roots"));
    read_each(&reading, json_get(root, "rules"), JSON_ARRAY, read_rule);
    if (json_expect(json_get(root, "checkout"), JSON_ARRAY, diags))
        settings->checkout = json_expect_strings(arena, json_get(root, "checkout"), diags);
    settings->cache = read_cache(json_get(root, "cache"), diags);
    settings->prefab_rules = (PrefabRules){json_expect_choice(json_get(root, "orphans"), orphan_choices, 0, diags) == 1,
                                           read_labels(&reading, json_get(root, "tags")),
                                           .layers = read_labels(&reading, json_get(root, "layers"))};
    blame_settings_read(arena, root, diags);
    notify_settings_read(arena, root, diags);
    return diags->error_count == errors;
}

// The built-in shapes are no asset of the project's, so "**" does not mean them.
bool patterns_match(const Patterns *patterns, Str name) {
    for (size_t i = 0; i < patterns->count && !str_is(name, SHAPES_SCENE); i++)
        if (glob_matches(patterns->items[i].glob, name))
            return true;
    return false;
}

ImportOptions settings_import_options(const Settings *settings, Str scene_name) {
    ImportOptions options = {.for_prefabs = true, .folding = settings->o3de.is_project ? FOLD_NEVER : FOLD_IF_PRESENT};
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (rule->sets_folding && patterns_match(&rule->match, scene_name))
            options.folding = rule->folding;
        if (rule->tolerance > 0 && patterns_match(&rule->match, scene_name))
            options.tolerance = rule->tolerance;
    }
    return options;
}

bool settings_records_identity(const Settings *settings, Str scene_name, Str file) {
    bool has_identity = true;
    Str rest;
    for (size_t i = 0; i < settings->engine_folders.count; i++)
        has_identity &= !path_is_below(file, settings->engine_folders.items[i], &rest);
    if (import_translates(scene_name) || str_is(scene_name, SHAPES_SCENE))
        return false;
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (rule->sets_identity && patterns_match(&rule->match, scene_name))
            has_identity = rule->has_identity;
    }
    return has_identity;
}

TranslateRules settings_translate_rules(Arena *arena, const Settings *settings, Str name) {
    TranslateRules rules = {0};
    for (size_t i = 0; i < settings->rules.count; i++)
        if (settings->rules.items[i].translate && patterns_match(&settings->rules.items[i].match, name))
            translate_rules_add(arena, &rules, settings->rules.items[i].translate);
    return rules;
}

ScriptRequest settings_scripts(const Settings *settings, Str scene_name) {
    ScriptRequest request = {.seconds = SCRIPT_USUAL_SECONDS};
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (!(rule->sets_scripts || rule->time_limit > 0) || !patterns_match(&rule->match, scene_name))
            continue;
        request.scripts = rule->sets_scripts ? rule->scripts : request.scripts;
        request.seconds = rule->time_limit > 0 ? rule->time_limit : request.seconds;
    }
    return request;
}

MeshOptions settings_mesh_options(const Settings *settings, Str scene_name) {
    MeshOptions options = {0};
    for (size_t i = 0; i < settings->rules.count; i++)
        if (settings->rules.items[i].mesh && patterns_match(&settings->rules.items[i].match, scene_name))
            mesh_rule_apply(settings->rules.items[i].mesh, &options);
    return options;
}

uint32_t settings_hull_points(const Settings *settings, Str scene_name) {
    uint32_t points = 0;
    for (size_t i = 0; i < settings->rules.count; i++)
        if (settings->rules.items[i].mesh && patterns_match(&settings->rules.items[i].match, scene_name))
            mesh_rule_apply_to_hulls(settings->rules.items[i].mesh, &points);
    return points;
}
