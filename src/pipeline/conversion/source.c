// Which project a file is read in, and which its result lands in.
#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "pipeline/packages.h"

// Links are followed as far as the path exists.
static Str absolute(Arena *arena, Str path) {
    path = path_join(arena, os_real_path(arena, STR(".")), path);
    for (Str folder = path_folder(path); folder.size > 1; folder = path_folder(folder))
        if (os_real_path(arena, folder).size)
            return path_join(arena, os_real_path(arena, folder), str_skip(path, folder.size + 1));
    return path;
}

static bool holds(Arena *arena, Str folder, const char *name) {
    FileInfo info;
    return os_disk()->stat(os_disk(), path_join(arena, folder, str_from(name)), &info) == 0;
}

// By Precast's settings, or else by what Unity or O3DE keeps there. Empty if there is none.
static Str root_above(Arena *arena, Str start) {
    Str root = project_root_above(arena, start);
    if (holds(arena, root, SETTINGS_FILE))
        return root;
    Str outermost = {0};
    for (root = start; root.size > 1; root = path_folder(root)) {
        if ((holds(arena, root, "Assets") && holds(arena, root, "ProjectSettings")) ||
            holds(arena, root, "project.json") || holds(arena, root, "gem.json"))
            return root;
        Str name = path_file_name(root);
        if (str_is(name, "Assets") || (str_is(name, "assets") && !outermost.size))
            outermost = path_folder(root);
    }
    return outermost;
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
    settings->asset_folders.count = 0;
    VEC_PUSH(converter->arena, &settings->asset_folders, (AssetFolder){path, .place = place_of_file(path)});
    assets_open(converter->arena, project->fs, project->looks, project->root, settings, &project->assets);
    return true;
}

static bool has_in_assets(Converter *converter, Str root, Str path) {
    Project project;
    return root.size && open_at(converter, root, (Str){0}, diags_create(converter->arena), &project) &&
           project_name_of_path(converter->arena, &project, path).data;
}

// The current project comes first, since it may list the file's folder, and has the game's types.
static bool open_project_of(Converter *converter, Str path, bool is_folder) {
    Arena *arena = converter->arena;
    Str here = project_find_root(arena);
    Str package = package_of_path(path);
    Str folder = package.size ? path_folder(package) : is_folder ? path : path_folder(path);
    Str own = root_above(arena, folder);
    bool has_settings = holds(arena, here, SETTINGS_FILE);
    Str root = has_settings && has_in_assets(converter, here, path)    ? here
               : has_in_assets(converter, own, path)                   ? own
               : !package.size && has_in_assets(converter, here, path) ? here
                                                                       : (Str){0};
    if (root.size)
        return open_at(converter, root, (Str){0}, converter->diags, &converter->project);
    root = has_settings ? here : own.size && holds(arena, own, SETTINGS_FILE) ? own : folder;
    // A lone file joins a project that has settings, and finds its assets there.
    bool joins = !is_folder && !package.size && holds(arena, root, SETTINGS_FILE);
    return open_at(converter, root,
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
    for (const Asset *asset = all->items; asset && asset < all->items + all->count; asset++)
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
    converter->is_below_project = holds(arena, root, SETTINGS_FILE);
    if (!converter->is_below_project && !path_is_below(converter->folder, root = converter->project.root, &rest))
        return;
    if (!open_at(converter, root, (Str){0}, diags_create(arena), &project) ||
        (!converter->is_below_project && !project.assets.folders.items[0].path.size))
        return;
    Str name = project_name_of_path(arena, &project, path_join(arena, converter->folder, STR("x")));
    converter->is_in_project = name.size > 0;
    converter->prefix = path_folder(name);
}
