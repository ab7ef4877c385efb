#include "pipeline/o3de_project.h"

#include "base/path.h"
#include "base/text.h"

// The project that comes with the engine. It marks a part of the engine's folder that has no engine.json.
#define SAMPLE_PROJECT "AutomatedTesting"

enum { DEEPEST_GEM = 4 };

typedef struct Survey {
    Arena *arena;
    Project *project;
    StrVec roots;
} Survey;

static bool is_folder(const Survey *survey, Str folder, const char *name) {
    return looks_has_folder(survey->project->looks, path_join(survey->arena, folder, str_from(name)));
}

// Other tools have files of these names too, so it must give O3DE's kind of name. Missing otherwise.
static Json parse_marker(Arena *arena, FileSystem *fs, Str folder, const char *kind) {
    Str path = path_join(arena, folder, str_format(arena, "%s.json", kind));
    Str bytes;
    Json json = fs->read(fs, arena, path, &bytes)
                    ? (Json){0}
                    : json_parse(arena, path, bytes, (JsonOptions){.allow_duplicates = true}, NULL);
    return json_exists(json_find(json, str_format(arena, "%s_name", kind))) ? json : (Json){0};
}

bool o3de_is_project_or_gem(Arena *arena, FileSystem *fs, Str folder) {
    return json_exists(parse_marker(arena, fs, folder, "project")) ||
           json_exists(parse_marker(arena, fs, folder, "gem"));
}

static Json read_marker(const Survey *survey, Str folder, const char *kind) {
    Project *project = survey->project;
    Str path = path_join(survey->arena, folder, str_format(survey->arena, "%s.json", kind));
    return looks_at(project->looks, path).error
               ? (Json){0}
               : parse_marker(survey->arena, project->fs, path_join(survey->arena, project->root, folder), kind);
}

static StrVec folders_in(const Survey *survey, Str folder) {
    FolderListing listing = {0};
    StrVec paths = {0};
    if (!folder.size || is_folder(survey, folder, ""))
        looks_list(survey->project->looks, folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        if (listing.items[i].is_folder && !str_starts_with(listing.items[i].name, "."))
            VEC_PUSH(survey->arena, &paths, path_join(survey->arena, folder, listing.items[i].name));
    return paths;
}

static void add_gems(Survey *survey, Str folder, int depth) {
    static const char *const parts[] = {"Assets", "Code", "Editor", "Source", "Include", "Tests", "External", NULL};
    Settings *settings = &survey->project->settings;
    Str assets = path_join(survey->arena, folder, STR("Assets"));
    if (is_folder(survey, folder, "Assets") && str_index(&survey->roots, assets) == NOT_FOUND) {
        VEC_PUSH(survey->arena, &survey->roots, assets);
        VEC_PUSH(survey->arena, &settings->o3de.skipped, assets);
    }
    if (is_folder(survey, folder, "Editor"))
        VEC_PUSH(survey->arena, &settings->o3de.gems, folder);
    StrVec inner = depth > 0 ? folders_in(survey, folder) : (StrVec){0};
    for (size_t i = 0; i < inner.count; i++)
        if (str_choice(path_file_name(inner.items[i]), parts) == NOT_FOUND)
            add_gems(survey, inner.items[i], depth - 1);
}

static void add_project(Survey *survey, Str folder, Json marker) {
    static const char *const products[] = {"Cache", "build", "user"};
    VEC_PUSH(survey->arena, &survey->roots, folder);
    for (size_t i = 0; i < COUNT_OF(products); i++)
        VEC_PUSH(survey->arena, &survey->project->settings.o3de.skipped,
                 path_join(survey->arena, folder, str_from(products[i])));
    add_gems(survey, path_join(survey->arena, folder, STR("Gem")), 0);
    add_gems(survey, path_join(survey->arena, folder, STR("Gems")), DEEPEST_GEM);
    JSON_EACH (gem, json_get(marker, "external_subdirectories")) {
        Str path = path_join(survey->arena, folder, json_string(gem));
        if (path.size > folder.size && !path_is_absolute(path) && !str_starts_with(path, ".."))
            add_gems(survey, path, 0);
    }
}

static void add_engine(Survey *survey) {
    StrVec inner = folders_in(survey, (Str){0});
    for (size_t i = 0; i < inner.count; i++) {
        Json marker = read_marker(survey, inner.items[i], "project");
        if (json_exists(marker) || str_is(inner.items[i], SAMPLE_PROJECT))
            add_project(survey, inner.items[i], marker);
    }
    add_gems(survey, STR("Gems"), DEEPEST_GEM);
    add_gems(survey, (Str){0}, 0);
}

// O3DE keeps a level in Levels/NAME/NAME.prefab.
static bool has_level(const Survey *survey) {
    StrVec levels = folders_in(survey, STR("Levels"));
    for (size_t i = 0; i < levels.count; i++) {
        Str path = str_format(survey->arena, "%.*s/%.*s.prefab", STR_ARG(levels.items[i]),
                              STR_ARG(path_file_name(levels.items[i])));
        if (!looks_at(survey->project->looks, path).error)
            return true;
    }
    return false;
}

void o3de_project_adopt(Arena *arena, Project *project) {
    Settings *settings = &project->settings;
    Survey survey = {arena, .project = project};
    Str top = {0};
    Json marker = read_marker(&survey, top, "project");
    bool may_guess = !settings->lists_assets && !is_folder(&survey, top, "assets");
    if (json_exists(marker) || (may_guess && has_level(&survey)))
        add_project(&survey, top, marker);
    else if (json_exists(read_marker(&survey, top, "gem")))
        add_gems(&survey, top, 0);
    else if (json_exists(read_marker(&survey, top, "engine")) || (may_guess && is_folder(&survey, top, SAMPLE_PROJECT)))
        add_engine(&survey);
    settings->o3de.is_project = survey.roots.count > 0;
    if (settings->lists_assets || !settings->o3de.is_project) {
        settings->o3de.skipped.count = 0;
        return;
    }
    settings->lists_assets = settings->o3de.has_roots = true;
    for (size_t i = 0; i < survey.roots.count; i++)
        VEC_PUSH(arena, &settings->asset_folders,
                 (AssetFolder){survey.roots.items[i], .place = place_of_file(survey.roots.items[i])});
}
