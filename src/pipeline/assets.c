#include "pipeline/asset_index.h"

#include "base/path.h"
#include "base/text.h"
#include "import/shapes/shapes.h"
#include "import/unity/files.h"
#include "pipeline/packages.h"
#include "texture/decode.h"

enum { LONGEST_NAME = 4096, MOST_FOLDERS_TRIED = 32 };

AssetKind asset_kind_of(const Settings *settings, Str name) {
    static const AssetKind by_use[] = {
        [TOOL_COPY] = ASSET_COPIED, [TOOL_RUN] = ASSET_MADE, [TOOL_CONVERT] = ASSET_SCENE};
    if (str_ends_with(name, IDENTITY_SUFFIX) || str_ends_with_folded(name, MANIFEST_SUFFIX))
        return ASSET_FILE;
    ToolUse use = tool_use_for(settings, name);
    if (use != TOOL_NONE)
        return by_use[use];
    if (is_table(settings, name))
        return ASSET_TABLE;
    if (str_ends_with_folded(name, ".prefab.json"))
        return ASSET_PREFAB;
    if (str_ends_with_folded(name, ".asset.json"))
        return ASSET_DATA;
    if (image_has_extension(name))
        return ASSET_IMAGE;
    return import_knows(name) ? ASSET_SCENE : ASSET_FILE;
}

bool asset_is_translated(const Settings *settings, const Asset *asset) {
    return asset->kind == ASSET_SCENE && import_translates(asset->name) &&
           tool_use_for(settings, asset->name) == TOOL_NONE;
}

// Unity puts one beside everything, but a copy of a project may lack those of its folders.
static bool has_meta_file(Looks *looks, Arena *scratch, Str folder, size_t *listings_left) {
    FolderListing listing = {0};
    if (*listings_left == 0)
        return false;
    --*listings_left;
    looks_list(looks, folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        if (str_ends_with(listing.items[i].name, META_SUFFIX))
            return true;
    for (size_t i = 0; i < listing.count; i++)
        if (listing.items[i].is_folder && !str_starts_with(listing.items[i].name, ".") &&
            has_meta_file(looks, scratch, path_join(scratch, folder, listing.items[i].name), listings_left))
            return true;
    return false;
}

bool is_unity_folder(Looks *looks, Str path) {
    Arena scratch = {0};
    size_t listings_left = MOST_FOLDERS_TRIED;
    bool is_unity = str_is(path_file_name(path), UNITY_ASSETS) && looks_has_folder(looks, path) &&
                    has_meta_file(looks, &scratch, path, &listings_left);
    arena_free(&scratch);
    return is_unity;
}

static void add_usual_folders(Arena *arena, Looks *looks, AssetTable *table) {
    bool is_unity = is_unity_folder(looks, STR(UNITY_ASSETS));
    Str folder = is_unity ? STR(UNITY_ASSETS) : looks_has_folder(looks, STR("assets")) ? STR("assets") : (Str){0};
    VEC_PUSH(arena, &table->folders, (AssetFolder){folder, .place = place_of_file(folder)});
    if (is_unity && looks_has_folder(looks, STR(UNITY_PACKAGES)))
        VEC_PUSH(arena, &table->folders,
                 (AssetFolder){STR(UNITY_PACKAGES), STR(UNITY_PACKAGES), place_of_file(STR(UNITY_PACKAGES))});
}

void assets_open(Arena *arena, FileSystem *fs, Looks *looks, Str root, const Settings *settings, AssetTable *table) {
    *table = (AssetTable){settings, .index = ARENA_NEW(arena, AssetIndex)};
    *table->index = (AssetIndex){fs, looks, root, monitor_create(arena), .arena = arena_child(arena)};
    for (size_t i = 0; i < settings->asset_folders.count; i++)
        VEC_PUSH(arena, &table->folders, settings->asset_folders.items[i]);
    if (!settings->lists_assets)
        add_usual_folders(arena, looks, table);
}

static Str folder_part(Str name) {
    size_t slash = str_find_last(name, '/');
    return str_prefix(name, slash == NOT_FOUND ? 0 : slash);
}

static const IndexedFolder *indexed_folder(const AssetTable *table, Str name) {
    char folded[LONGEST_NAME];
    monitor_enter(table->index->lock);
    const IndexedFolder *folder = asset_index_folder(table, fold_case(str_prefix(name, sizeof folded), folded));
    monitor_leave(table->index->lock);
    return folder;
}

const NameFolder *assets_folder(const AssetTable *table, Str name) {
    return &indexed_folder(table, name)->folder;
}

Str assets_folder_key(Arena *arena, Str asset_name) {
    Str folder = folder_part(asset_name);
    return folded_copy(arena, folder);
}

// Adds all on the disk that can change it.
static void add_folder_paths(Arena *arena, const NameFolder *folder, StrVec *paths) {
    for (; folder; folder = folder->outer)
        for (size_t i = 0; i < folder->paths.count; i++)
            VEC_PUSH(arena, paths, folder->paths.items[i]);
}

const Asset *assets_find(const AssetTable *table, Str name) {
    static const Asset shapes = {
        {SHAPES_SCENE, sizeof SHAPES_SCENE - 1}, {SHAPES_SCENE, sizeof SHAPES_SCENE - 1}, .kind = ASSET_SCENE};
    char folded[LONGEST_NAME];
    if (str_equal(name, shapes.name))
        return &shapes;
    for (size_t i = table->added.count; i-- > 0;)
        if (str_equal_folded(table->added.items[i].name, name))
            return &table->added.items[i];
    if (name.size > sizeof folded || str_starts_with(name, "/"))
        return NULL;
    const IndexedFolder *holder = indexed_folder(table, folder_part(name));
    uint32_t index = str_map_get(&holder->by_folded_name, fold_case(path_file_name(name), folded));
    return index == NO_INDEX ? NULL : &holder->folder.assets.items[index];
}

bool assets_report_package(const AssetTable *table, Str name, Diags *diags) {
    const AssetIndex *index = table->index;
    StrVec paths = {0};
    add_folder_paths(diags->arena, assets_folder(table, folder_part(name)), &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (packages_report(index->fs, path_join(diags->arena, index->root, paths.items[i]), diags))
            return true;
    return false;
}

typedef VEC(const NameFolder *) NameFolders;

static void add_folders(Arena *arena, const AssetTable *table, Str key, size_t levels, NameFolders *folders) {
    const NameFolder *folder = assets_folder(table, key);
    VEC_PUSH(arena, folders, folder);
    for (size_t i = 0; levels && i < folder->inner.count; i++)
        add_folders(arena, table, folder->inner.items[i], levels - 1, folders);
}

const Assets *assets_all(const AssetTable *table) {
    AssetIndex *index = table->index;
    Arena scratch = {0};
    NameFolders folders = {0};
    monitor_enter(index->lock);
    bool is_known = index->all != NULL;
    monitor_leave(index->lock);
    if (!is_known)
        add_folders(&scratch, table, (Str){0}, SIZE_MAX, &folders);
    monitor_enter(index->lock);
    if (!index->all) {
        index->all = ARENA_NEW(index->arena, Assets);
        for (size_t i = 0; i < folders.count; i++)
            for (size_t k = 0; k < folders.items[i]->assets.count; k++)
                VEC_PUSH(index->arena, index->all, folders.items[i]->assets.items[k]);
        VEC_SORT(index->all, assets_compare);
    }
    monitor_leave(index->lock);
    arena_free(&scratch);
    return index->all;
}

// Only those that the glob can reach are listed.
static NameFolders folders_for(Arena *arena, const AssetTable *table, Str glob) {
    size_t star = str_find(glob, '*');
    size_t mark = str_find(glob, '?');
    size_t plain = MIN(star, mark);
    size_t levels = 0;
    NameFolders folders = {0};
    for (size_t i = plain; i < glob.size; i++)
        levels += glob.data[i] == '/';
    add_folders(arena, table, folder_part(str_prefix(glob, plain)),
                str_find_text(glob, STR("**")) == NOT_FOUND ? levels : SIZE_MAX, &folders);
    return folders;
}

StrVec assets_matching(Arena *arena, const AssetTable *table, Str glob, StrVec *paths) {
    NameFolders folders = folders_for(arena, table, glob);
    StrVec names = {0};
    for (size_t i = 0; i < folders.count; i++) {
        const Assets *assets = &folders.items[i]->assets;
        if (paths)
            add_folder_paths(arena, folders.items[i], paths);
        for (size_t k = 0; k < assets->count; k++)
            if (asset_is_cooked(&assets->items[k]) && glob_matches(glob, assets->items[k].name))
                VEC_PUSH(arena, &names, assets->items[k].name);
    }
    VEC_SORT(&names, str_compare_items);
    return names;
}

void assets_add(Arena *arena, AssetTable *table, Str name, Str file) {
    VEC_PUSH(arena, &table->added, (Asset){name, file, asset_kind_of(table->settings, name), false});
}

// A scan passes over these, as Unity does.
static bool has_unity_tilde(const Settings *settings, Str file) {
    Str rest;
    for (size_t i = 0; i < settings->engine_folders.count; i++)
        if (path_is_below(file, settings->engine_folders.items[i], &rest) &&
            (str_ends_with(rest, "~") || str_find_text(rest, STR("~/")) != NOT_FOUND))
            return true;
    return false;
}

Str assets_file_for(Arena *arena, const AssetTable *table, Str name, const Asset *neighbour) {
    Str file = {0};
    size_t best = 0;
    if (str_starts_with(name, ".") || str_find_text(name, STR("/.")) != NOT_FOUND)
        return file;
    for (size_t i = 0; i < table->folders.count; i++) {
        const AssetFolder *folder = &table->folders.items[i];
        Str rest;
        size_t rank = 1 + 2 * folder->prefix.size + (neighbour && path_is_below(neighbour->file, folder->path, &rest));
        if (rank > best && path_is_below(name, folder->prefix, &rest) && rest.size) {
            best = rank;
            file = path_join(arena, folder->path, rest);
        }
    }
    return str_starts_with(file, OUTPUT_FOLDER "/") || has_unity_tilde(table->settings, file) ? (Str){0} : file;
}
