#include "pipeline/project.h"
#include "import/unity/files.h"

#include "base/path.h"
#include "import/o3de/manifest.h"
#include "pipeline/o3de_project.h"
#include "pipeline/packages.h"
#include "pipeline/plain_files.h"
#include "pipeline/sources.h"
#include "runtime/format.h"

static bool exists(Arena *arena, FileSystem *fs, Str folder, Str name) {
    FileInfo info;
    return fs->stat(fs, path_join(arena, folder, name), &info) == 0;
}

Str project_find_root(Arena *arena) {
    return project_root_above(arena, os_real_path(arena, STR(".")));
}

// Without settings, it is a Unity project, or an O3DE project or gem, that the folder is in, or else the folder itself.
Str project_root_above(Arena *arena, Str start) {
    FileSystem *fs = os_disk();
    Str folder = start;
    Str fallback = {0};
    while (!exists(arena, fs, folder, STR(SETTINGS_FILE))) {
        Str parent = path_folder(folder);
        if (parent.size == 0 || parent.size == folder.size)
            return fallback.size ? fallback : start;
        if (!fallback.size && o3de_is_project_or_gem(arena, fs, folder))
            fallback = folder;
        if (str_is(path_file_name(folder), UNITY_ASSETS) && exists(arena, fs, parent, STR(UNITY_SETTINGS)))
            fallback = parent;
        folder = parent;
    }
    return folder;
}

static bool read_settings(Arena *arena, Project *project, Diags *diags) {
    Str path = STR(SETTINGS_FILE);
    Json root = {0};
    if (exists(arena, project->fs, project->root, path)) {
        PlainReader plain = plain_reader(arena, project->fs, project->root);
        Found found = plain.reader.read_file(&plain.reader, path);
        if (found_file_or_report(&found, path, place_of_file(path), diags))
            root = json_parse(arena, path, found.bytes, (JsonOptions){0}, diags);
        if (!json_exists(root))
            return false;
    }
    return settings_read(arena, root, diags, &project->settings);
}

static const Platform *find_platform(const Settings *settings, Str name, Diags *diags) {
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; i < settings->platforms.count; i++) {
        if (str_equal(settings->platforms.items[i].name, name))
            return &settings->platforms.items[i];
        suggest_offer(&suggestions, settings->platforms.items[i].name);
    }
    diag_report(diags, DIAG_UNKNOWN_NAME, place_of_file(STR(SETTINGS_FILE)), "there is no platform \"%.*s\"%.*s",
                STR_ARG(name), STR_ARG(suggest_text(diags->arena, &suggestions)));
    diag_note(diags, "fix: add it under \"platforms\"");
    return NULL;
}

// The others stay in their places, and match nothing.
static bool keep_rules_for(Settings *settings, const Platform *platform, Diags *diags) {
    VEC_EACH (Rule, rule, &settings->rules) {
        for (size_t i = 0; i < rule->platforms.count; i++)
            if (!find_platform(settings, rule->platforms.items[i], diags))
                return false;
        if (rule->platforms.count && str_index(&rule->platforms, platform->name) == NOT_FOUND)
            rule->match.count = 0;
    }
    return true;
}

static void append(Arena *arena, StrVec *list, const StrVec *more) {
    for (size_t i = 0; i < more->count; i++)
        VEC_PUSH(arena, list, more->items[i]);
}

// Paths inside the project stay relative, so that moving it rebuilds nothing.
Str project_path_from_root(Arena *arena, const Project *project, Str path) {
    Str full = path_join(arena, os_real_path(arena, STR(".")), path);
    Str below;
    return path_is_below(full, project->root, &below) ? below : full;
}

static void choose_headers(Arena *arena, Project *project, const Platform *platform, const ProjectOptions *options) {
    const HeaderRequest *settings = &project->settings.headers;
    HeaderRequest *headers = &project->headers;
    *headers = *settings;
    headers->root = project->root;
    headers->target = platform->target;
    headers->defines = headers->include_folders = (StrVec){0};
    append(arena, &headers->defines, &settings->defines);
    append(arena, &headers->defines, &platform->defines);
    append(arena, &headers->defines, &options->defines);
    append(arena, &headers->include_folders, &settings->include_folders);
    for (size_t i = 0; i < options->include_folders.count; i++)
        VEC_PUSH(arena, &headers->include_folders,
                 project_path_from_root(arena, project, options->include_folders.items[i]));
}

static void find_type_files_in(Arena *arena, Project *project, Str folder) {
    StrVec *files = &project->settings.type_files;
    FolderListing listing;
    looks_list(project->looks, folder, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        Str name = listing.items[i].name;
        if (str_ends_with_folded(name, TYPES_SUFFIX) && !str_starts_with(name, ".") &&
            str_index(files, path_join(arena, folder, name)) == NOT_FOUND)
            VEC_PUSH(arena, files, path_join(arena, folder, name));
    }
}

// Without a list in the settings. Looking any deeper would make every build list every folder.
static void find_type_files(Arena *arena, Project *project) {
    find_type_files_in(arena, project, (Str){0});
    for (size_t i = 0; i < project->assets.folders.count; i++)
        find_type_files_in(arena, project, project->assets.folders.items[i].path);
}

static Str platform_name(const ProjectOptions *options) {
    return options->platform.size ? options->platform : STR(DEFAULT_PLATFORM);
}

Str project_output_folder(Arena *arena, const ProjectOptions *options) {
    return str_format(arena, OUTPUT_FOLDER "/v%d/%.*s", PCF_VERSION, STR_ARG(platform_name(options)));
}

Str project_state_folder(Arena *arena, const ProjectOptions *options) {
    return str_format(arena, ".precast/%.*s", STR_ARG(platform_name(options)));
}

bool project_open(Arena *arena, const ProjectOptions *options, Diags *diags, Project *project) {
    Str root = options->root.size ? options->root : project_find_root(arena);
    *project = (Project){packages_open(arena, root), .root = root};
    if (!sources_recover(arena, project, diags) || !read_settings(arena, project, diags))
        return false;
    const Platform *platform = find_platform(&project->settings, platform_name(options), diags);
    if (!platform)
        return false;
    if (!keep_rules_for(&project->settings, platform, diags))
        return false;
    project->state_folder = project_state_folder(arena, options);
    project->output_folder = project_output_folder(arena, options);
    project->space = platform->space;
    project->textures = platform->textures;
    choose_headers(arena, project, platform, options);
    project->looks = looks_open(arena, project->fs, project->root);
    o3de_project_adopt(arena, project);
    assets_open(arena, project->fs, project->looks, project->root, &project->settings, &project->assets);
    for (size_t i = 0; i < project->assets.folders.count; i++)
        if (project->settings.o3de.is_project || is_unity_folder(project->looks, project->assets.folders.items[i].path))
            VEC_PUSH(arena, &project->settings.engine_folders, project->assets.folders.items[i].path);
    if (!project->settings.lists_types)
        find_type_files(arena, project);
    return true;
}

static const Asset *asset_at_path(Arena *arena, const Project *project, Str path) {
    Str real = os_real_path(arena, path);
    const Asset *asset = assets_find(&project->assets, project_name_of_path(arena, project, path));
    if (asset && package_of_path(path).size)
        return asset;
    if (!real.size || (asset && str_equal(os_real_path(arena, path_join(arena, project->root, asset->file)), real)))
        return real.size ? asset : NULL;
    // It may be reached through a link.
    const Assets *all = assets_all(&project->assets);
    for (asset = all->items; asset && asset < all->items + all->count; asset++)
        if (str_equal(path_file_name(asset->file), path_file_name(path)) &&
            str_equal(os_real_path(arena, path_join(arena, project->root, asset->file)), real))
            return asset;
    return NULL;
}

Str project_asset_name(Arena *arena, const Project *project, Str argument) {
    for (size_t end = 1; end <= argument.size; end++) {
        if (end < argument.size && argument.data[end] != '#')
            continue;
        Str path = path_normalize(arena, str_prefix(argument, end));
        const Asset *asset = assets_find(&project->assets, path);
        if (!asset || !str_equal(asset->name, path))
            asset = asset_at_path(arena, project, path);
        if (asset)
            return str_format(arena, "%.*s%.*s", STR_ARG(asset->name), STR_ARG(str_skip(argument, end)));
    }
    return argument;
}

Str project_scene_name(Arena *arena, Project *project, Str argument) {
    Str name = project_asset_name(arena, project, argument);
    if (assets_find(&project->assets, name) || asset_kind_of(&project->settings, name) != ASSET_SCENE ||
        !os_real_path(arena, argument).size)
        return name;
    Str file = project_path_from_root(arena, project, argument);
    static const char *const suffixes[] = {MANIFEST_SUFFIX, ASSETINFO_SUFFIX};
    assets_add(arena, &project->assets, path_file_name(file), file);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        Str manifest = str_format(arena, "%.*s%s", STR_ARG(file), suffixes[i]);
        if (exists(arena, project->fs, project->root, manifest))
            assets_add(arena, &project->assets, path_file_name(manifest), manifest);
    }
    return path_file_name(file);
}

static Str name_of_path(Arena *arena, const Project *project, Str full) {
    for (size_t i = 0; i < project->assets.folders.count; i++) {
        const AssetFolder *folder = &project->assets.folders.items[i];
        Str rest;
        if (path_is_below(full, path_join(arena, project->root, folder->path), &rest))
            return str_copy(arena, path_join(arena, folder->prefix, rest));
    }
    return (Str){0};
}

Str project_name_of_path(Arena *arena, const Project *project, Str path) {
    return name_of_path(arena, project, path_join(arena, os_real_path(arena, STR(".")), path));
}

const Asset *project_asset_of_file(Arena *arena, const Project *project, Str file) {
    const Asset *asset =
        assets_find(&project->assets, name_of_path(arena, project, path_join(arena, project->root, file)));
    return asset && str_equal(asset->file, file) ? asset : NULL;
}

static bool folder_holds(Arena *arena, const Project *project, Str folder, Str file) {
    return path_is_below(path_join(arena, project->root, file), path_join(arena, project->root, folder), &(Str){0});
}

bool project_reaches(const Project *project, Str file) {
    const Settings *settings = &project->settings;
    Arena arena = {0};
    bool is_so = folder_holds(&arena, project, (Str){0}, file);
    for (size_t i = 0; i < project->assets.folders.count; i++)
        is_so |= folder_holds(&arena, project, project->assets.folders.items[i].path, file);
    for (size_t i = 0; i < settings->image_folders.count; i++)
        is_so |= folder_holds(&arena, project, settings->image_folders.items[i].glob, file);
    arena_free(&arena);
    return is_so;
}
