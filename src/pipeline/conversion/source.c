// Which project a file is read in, and which its result lands in.
#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "import/unity/files.h"
#include "pipeline/packages.h"

// Links are followed as far as the path exists.
static Str absolute(Arena *arena, Str path) {
    path = path_join(arena, os_real_path(arena, STR(".")), path);
    for (Str folder = path_folder(path); !path_is_top(folder); folder = path_folder(folder))
        if (os_real_path(arena, folder).size)
            return path_join(arena, os_real_path(arena, folder), str_skip(path, folder.size + 1));
    return path;
}

static bool holds(Arena *arena, Str folder, const char *name) {
    FileInfo info;
    return os_disk()->stat(os_disk(), path_join(arena, folder, str_from(name)), &info) == 0;
}

// The nearest of the folder and those above it that holds this. Empty if none does.
static Str holder_above(Arena *arena, Str folder, Str path) {
    while (!path_is_top(folder) && !holds(arena, folder, str_copy(arena, path).data))
        folder = path_folder(folder);
    return !path_is_top(folder) ? folder : (Str){0};
}

// `only_folder`, if it is given, takes the place of the asset folders.
static bool open_at(Converter *converter, Str root, Str only_folder, Diags *diags, Project *project) {
    ProjectOptions options = converter->request->project;
    options.root = root;
    if (!project_open(converter->arena, &options, diags, project))
        return false;
    if (!only_folder.size)
        return true;
    Settings *settings = &project->settings;
    Str path = path_relative(converter->arena, project->root, only_folder);
    settings->lists_assets = true;
    settings->o3de.has_roots = false;
    settings->o3de.skipped.count = 0;
    settings->asset_folders.count = 0;
    VEC_PUSH(converter->arena, &settings->asset_folders, (AssetFolder){path, .place = place_of_file(path)});
    assets_open(converter->arena, project->fs, project->looks, project->root, settings, &project->assets);
    return true;
}

// A folder may also be one that holds asset folders, as the project's own does.
static bool has_in_assets(Converter *converter, Str root, Str path, Project *project) {
    Arena *arena = converter->arena;
    Str rest;
    if (!root.size || !open_at(converter, root, (Str){0}, diags_create(arena), project))
        return false;
    bool is_there = project_name_of_path(arena, project, path).data != NULL;
    for (size_t i = 0; i < project->assets.folders.count && path_is_below(path, root, &rest); i++)
        is_there |= path_is_below(path_join(arena, root, project->assets.folders.items[i].path), path, &rest);
    return is_there;
}

// Empty if the folder is in none.
static Str unity_root(Converter *converter, Str folder) {
    Looks *looks = looks_open(converter->arena, os_disk(), folder);
    Str outermost = {0};
    for (; !path_is_top(folder); folder = path_folder(folder))
        if (is_unity_folder(looks, folder) ||
            (holds(converter->arena, folder, "../" UNITY_SETTINGS) && str_is(path_file_name(folder), UNITY_PACKAGES)))
            outermost = path_folder(folder);
    return outermost;
}

// A project needs no settings if it has its assets where they are looked for.
static Str plain_root(Str folder) {
    while (!path_is_top(folder) && !str_is(path_file_name(folder), "assets"))
        folder = path_folder(folder);
    return path_is_top(folder) ? (Str){0} : path_folder(folder);
}

// The outermost, since an engine's folder has the gems that its projects use.
static Str o3de_root(Converter *converter, Str folder, Str path) {
    Project project;
    Str outermost = {0};
    for (; !path_is_top(folder); folder = path_folder(folder))
        if (has_in_assets(converter, folder, path, &project) && project.settings.o3de.is_project)
            outermost = folder;
    return outermost;
}

// For an O3DE prefab that has lost its project: where those that it nests are found from.
static Str root_of_sources(Arena *arena, Str folder, Str file) {
    Str root = {0};
    Str bytes = {0};
    if (str_ends_with_folded(file, ".prefab"))
        os_disk()->read(os_disk(), arena, file, &bytes);
    JSON_EACH (instance,
               json_get(json_parse(arena, file, bytes, (JsonOptions){.allow_duplicates = true}, NULL), "Instances")) {
        Str holder = holder_above(arena, folder, json_string(json_get(instance, "Source")));
        root = holder.size && (!root.size || holder.size < root.size) ? holder : root;
    }
    return root;
}

// The current project comes first, since it may list the file's folder, and has the game's types.
static bool open_project_of(Converter *converter, Str path, bool is_folder) {
    Arena *arena = converter->arena;
    Project project;
    Str here = project_find_root(arena);
    Str package = package_of_path(path);
    Str folder = package.size ? path_folder(package) : is_folder ? path : path_folder(path);
    bool has_settings = holds(arena, here, SETTINGS_FILE);
    bool is_engines = has_in_assets(converter, here, path, &project) && project.settings.engine_folders.count;
    Str current = has_settings ? here : (Str){0};
    Str own = holder_above(arena, folder, STR(SETTINGS_FILE));
    const Str roots[] = {is_engines ? here : current,
                         own,
                         unity_root(converter, folder),
                         str_equal(plain_root(here), plain_root(folder)) ? (Str){0} : plain_root(folder),
                         o3de_root(converter, folder, path),
                         package.size ? (Str){0} : here,
                         is_folder && !package.size && !has_settings ? folder : root_of_sources(arena, folder, path)};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (has_in_assets(converter, roots[i], path, &project))
            return open_at(converter, roots[i], (Str){0}, converter->diags, &converter->project);
    // A lone file joins a project that has settings, and finds its assets there.
    Str root = current.size ? current : own;
    bool joins = root.size && !is_folder && !package.size;
    return open_at(converter, root.size ? root : folder,
                   joins          ? (Str){0}
                   : package.size ? package
                                  : folder,
                   converter->diags, &converter->project);
}

static bool is_subject(const Converter *converter, const Asset *asset) {
    return asset_is_cooked(asset) && asset_is_translated(&converter->project.settings, asset);
}

static void list_subjects(Converter *converter, Str path) {
    const Project *project = &converter->project;
    const Assets *all = assets_all(&project->assets);
    Str rest;
    VEC_EACH (const Asset, asset, all)
        if (is_subject(converter, asset) && !asset_is_data(asset) &&
            path_is_below(path_join(converter->arena, project->root, asset->file), path, &rest))
            VEC_PUSH(converter->arena, &converter->subjects, asset->name);
    if (!converter->subjects.count && !packages_report(project->fs, path, converter->diags))
        diag_report(converter->diags, DIAG_ASSET_KIND, place_of_file(converter->request->file),
                    "there is no Unity or O3DE prefab, Unity scene or .aerscene in it");
}

// If one file is asked for, that is the one scene, or else the one prefab.
static void choose_subject(Converter *converter) {
    StrVec scenes = {0};
    for (size_t i = 0; i < converter->subjects.count; i++)
        if (!str_ends_with_folded(converter->subjects.items[i], ".prefab"))
            VEC_PUSH(converter->arena, &scenes, converter->subjects.items[i]);
    converter->subjects = scenes.count ? scenes : converter->subjects;
    if (converter->subjects.count <= 1)
        return;
    diag_report(
        converter->diags, DIAG_USAGE, (Place){0},
        "\"%.*s\" has %zu files to convert, such as \"%.*s\"; name one by its path in there, or give -o a folder",
        STR_ARG(converter->request->file), converter->subjects.count, STR_ARG(converter->subjects.items[0]));
}

static void name_subject(Converter *converter, Str argument) {
    Arena *arena = converter->arena;
    Str name = project_scene_name(arena, &converter->project, argument);
    const Asset *asset = assets_find(&converter->project.assets, name);
    Place place = place_of_file(converter->request->file);
    FileInfo info;
    if (!asset && packages_report(converter->project.fs, argument, converter->diags))
        return;
    if (!asset && converter->project.fs->stat(converter->project.fs, argument, &info) != 0) {
        diag_report(converter->diags, DIAG_FILE_MISSING, (Place){0}, "there is no file or asset \"%.*s\"",
                    STR_ARG(place.file));
    } else if (!asset || !asset_is_translated(&converter->project.settings, asset)) {
        diag_report(converter->diags, DIAG_ASSET_KIND, place,
                    "convert takes Unity's and O3DE's files and .aerscene, and this is none of those");
        diag_note(converter->diags, "fix: to change a model or a prefab, write a prefab that has it as its \"prefab\"");
    } else if (converter->out_name.size &&
               !str_ends_with_folded(converter->out_name, asset_is_data(asset) ? DATA_ENDING : PREFAB_ENDING)) {
        diag_report(converter->diags, DIAG_USAGE, (Place){0}, "the name after -o must end with %s, or be a folder's",
                    asset_is_data(asset) ? DATA_ENDING : PREFAB_ENDING);
    } else {
        VEC_PUSH(arena, &converter->subjects, asset->name);
    }
}

static bool is_document_name(Str path) {
    return str_ends_with_folded(path, PREFAB_ENDING) || str_ends_with_folded(path, DATA_ENDING);
}

// A name with another ending is more likely a slip than a new folder.
static void split_output(Converter *converter) {
    Str typed = converter->request->out;
    Str out = absolute(converter->arena, typed);
    FileInfo info = {0};
    os_disk()->stat(os_disk(), out, &info);
    bool is_folder = info.is_folder || str_ends_with(typed, "/") ||
                     (!is_document_name(out) && str_find(path_file_name(out), '.') == NOT_FOUND);
    converter->folder = is_folder ? (info.is_folder ? os_real_path(converter->arena, out) : out) : path_folder(out);
    converter->out_name = is_folder ? (Str){0} : path_file_name(out);
}

// The path of the folder or package whose assets have names below this one. Empty if there is none.
static Str folder_by_name(const Converter *converter, Str typed) {
    const Assets *all = assets_all(&converter->project.assets);
    Str name = path_normalize(converter->arena, typed);
    Str rest;
    VEC_EACH (const Asset, asset, all) {
        if (!path_is_below(asset->name, name, &rest) || !rest.size)
            continue;
        Str path = path_join(converter->arena, converter->project.root, asset->file);
        return str_prefix(path, path.size - rest.size - 1);
    }
    return (Str){0};
}

bool converter_find_source(Converter *converter) {
    Arena *arena = converter->arena;
    Str path = absolute(arena, converter->request->file);
    Str package = package_of_path(path);
    FileInfo info = {0};
    FileSystem *fs = packages_open(arena, path_folder(package));
    bool is_path = package.size || os_disk()->stat(os_disk(), path, &info) == 0;
    bool is_folder = package.size ? fs->stat(fs, path, &info) == 0 && info.is_folder : info.is_folder;
    path = is_folder && !package.size ? os_real_path(arena, path) : path;
    split_output(converter);
    if (!(is_path ? open_project_of(converter, path, is_folder)
                  : open_at(converter, (Str){0}, (Str){0}, converter->diags, &converter->project)))
        return false;
    if (!is_path) {
        path = folder_by_name(converter, converter->request->file);
        is_folder = path.size > 0;
    }
    if (is_folder)
        list_subjects(converter, path);
    else
        name_subject(converter, is_path ? path : converter->request->file);
    if (is_folder && converter->out_name.size && !str_ends_with_folded(converter->out_name, PREFAB_ENDING))
        diag_report(converter->diags, DIAG_USAGE, (Place){0},
                    "the name after -o must end with " PREFAB_ENDING ", or be a folder's");
    else if (is_folder && converter->out_name.size)
        choose_subject(converter);
    if (converter->subjects.count) {
        Str name = converter->subjects.items[0];
        Str file = path_join(arena, converter->project.root, assets_find(&converter->project.assets, name)->file);
        Str holder = package_of_path(file);
        converter->package = holder.size && name.size > file.size - holder.size
                                 ? str_prefix(name, name.size - (file.size - holder.size))
                                 : (Str){0};
    }
    return converter->diags->error_count == 0;
}

// A folder with no settings that is its own asset folder is a project only by chance, so it gives no prefix.
void converter_find_destination(Converter *converter) {
    Arena *arena = converter->arena;
    Project project;
    Str rest;
    Str root = project_root_above(arena, converter->folder);
    converter->is_below_project = holds(arena, root, SETTINGS_FILE) || root.size < converter->folder.size;
    if (!converter->is_below_project && !path_is_below(converter->folder, root = converter->project.root, &rest))
        return;
    if (!open_at(converter, root, (Str){0}, diags_create(arena), &project) ||
        (!converter->is_below_project && !project.settings.engine_folders.count &&
         !project.assets.folders.items[0].path.size))
        return;
    Str name = project_name_of_path(arena, &project, path_join(arena, converter->folder, STR("x")));
    converter->is_in_project = name.size > 0;
    converter->is_in_o3de_project = name.size && project.settings.o3de.is_project;
    converter->prefix = path_folder(name);
}
