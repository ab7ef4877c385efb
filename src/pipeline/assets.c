#include "pipeline/assets.h"

#include "base/path.h"

enum { LONGEST_NAME = 4096 };

typedef struct Scan {
    Arena *arena;
    FileSystem *fs;
    Str root;
    Diags *diags;
    AssetTable *table;
    size_t seen;
    StrVec link_holders; // The real paths of the folders whose links led here.
} Scan;

const Assets *assets_all(const AssetTable *table) {
    return &table->list;
}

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
    return import_knows(name) ? ASSET_SCENE : ASSET_FILE;
}

static Str child_of(Arena *arena, Str folder, Str name) {
    return folder.size ? str_format(arena, "%.*s/%.*s", STR_ARG(folder), STR_ARG(name)) : str_copy(arena, name);
}

static void scan_folder(Scan *scan, Str folder, Str prefix, uint32_t depth, Place place);

// A link to a folder that the scan is already inside would be followed for ever.
static void scan_link(Scan *scan, Str link, Str prefix, uint32_t depth) {
    Str full = path_join(scan->arena, scan->root, link);
    Str target = os_real_path(scan->arena, full);
    Str holder = os_real_path(scan->arena, path_folder(full));
    bool is_loop = false;
    Str rest;
    VEC_PUSH(scan->arena, &scan->link_holders, holder);
    for (size_t i = 0; i < scan->link_holders.count; i++)
        is_loop |= path_is_below(scan->link_holders.items[i], target, &rest);
    if (!is_loop)
        scan_folder(scan, link, prefix, depth, place_of_file(link));
    scan->link_holders.count--;
}

static bool is_within_limits(Scan *scan, size_t count, uint32_t depth, Place place) {
    if (scan->seen > ASSETS_MAX_FILES)
        return false;
    scan->seen += count;
    if (scan->seen <= ASSETS_MAX_FILES && depth <= ASSETS_MAX_DEPTH)
        return true;
    diag_report(scan->diags, DIAG_LIMIT, place, "the asset folders go past the limit of %s",
                depth > ASSETS_MAX_DEPTH ? "100 levels" : "4,000,000 files");
    diag_note(scan->diags, "fix: name the folders that hold assets under \"assets\" in " SETTINGS_FILE);
    return false;
}

static void scan_folder(Scan *scan, Str folder, Str prefix, uint32_t depth, Place place) {
    Arena scratch = {0};
    FolderListing listing;
    int error = scan->fs->list(scan->fs, &scratch, path_join(&scratch, scan->root, folder), &listing);
    if (error)
        diag_report(scan->diags, os_error_is_missing(error) ? DIAG_FILE_MISSING : DIAG_FILE_UNREADABLE, place,
                    "cannot list the asset folder \"%.*s\": %s", STR_ARG(folder), os_error_text(error));
    if (error || !is_within_limits(scan, listing.count, depth, place))
        listing.count = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const FolderEntry *entry = &listing.items[i];
        if (str_starts_with(entry->name, ".") || (folder.size == 0 && str_is(entry->name, OUTPUT_FOLDER)))
            continue;
        Asset asset = {child_of(scan->arena, prefix, entry->name), child_of(scan->arena, folder, entry->name),
                       .kind = ASSET_FILE};
        asset.kind = entry->is_folder ? ASSET_FILE : asset_kind_of(scan->table->settings, asset.name);
        if (!entry->is_folder)
            VEC_PUSH(scan->arena, &scan->table->list, asset);
        else if (entry->is_link)
            scan_link(scan, asset.file, asset.name, depth + 1);
        else
            scan_folder(scan, asset.file, asset.name, depth + 1, place_of_file(asset.file));
    }
    arena_free(&scratch);
}

static Str fold_case(Str name, char *folded) {
    for (size_t i = 0; i < name.size; i++)
        folded[i] = char_lower(name.data[i]);
    return (Str){folded, name.size};
}

static int compare_assets(const void *a, const void *b) {
    int by_name = str_compare_items(a, b);
    return by_name ? by_name : str_compare(((const Asset *)a)->file, ((const Asset *)b)->file);
}

static void index_names(Scan *scan) {
    AssetTable *table = scan->table;
    VEC_SORT(&table->list, compare_assets);
    for (uint32_t i = 0; i < table->list.count; i++) {
        Asset *asset = &table->list.items[i];
        Str folded = fold_case(asset->name, ARENA_RAW(scan->arena, char, asset->name.size));
        Asset *first = &table->list.items[str_map_add(scan->arena, &table->by_folded_name, folded, i)];
        if (first == asset)
            continue;
        first->is_ambiguous = asset->is_ambiguous = true;
        diag_report(scan->diags, DIAG_ASSET_DUPLICATE, place_of_file(asset->file),
                    "this and %.*s have one asset name%s", STR_ARG(first->file),
                    str_equal(first->name, asset->name) ? "" : ", case aside");
        diag_note(scan->diags, "fix: rename one of them, or give one asset folder a prefix");
    }
}

void assets_scan(Arena *arena, FileSystem *fs, Str root, const Settings *settings, Diags *diags, AssetTable *table) {
    Scan scan = {arena, fs, root, diags, .table = table};
    FileInfo info;
    *table = (AssetTable){.settings = settings};
    for (size_t i = 0; i < settings->asset_folders.count; i++)
        VEC_PUSH(arena, &table->folders, settings->asset_folders.items[i]);
    if (!settings->lists_assets) {
        bool has_own_folder = fs->stat(fs, path_join(arena, root, STR("assets")), &info) == 0 && info.is_folder;
        Str folder = has_own_folder ? STR("assets") : (Str){0};
        VEC_PUSH(arena, &table->folders, (AssetFolder){folder, .place = place_of_file(folder)});
    }
    for (size_t i = 0; i < table->folders.count; i++)
        scan_folder(&scan, table->folders.items[i].path, table->folders.items[i].prefix, 0,
                    table->folders.items[i].place);
    index_names(&scan);
}

const Asset *assets_find(const AssetTable *table, Str name) {
    char folded[LONGEST_NAME];
    uint32_t index =
        name.size <= sizeof folded ? str_map_get(&table->by_folded_name, fold_case(name, folded)) : NO_INDEX;
    return index == NO_INDEX ? NULL : &table->list.items[index];
}

StrVec assets_matching(Arena *arena, const AssetTable *table, Str glob) {
    StrVec names = {0};
    for (size_t i = 0; i < table->list.count; i++)
        if (asset_is_cooked(&table->list.items[i]) && glob_matches(glob, table->list.items[i].name))
            VEC_PUSH(arena, &names, table->list.items[i].name);
    return names;
}

void assets_add(Arena *arena, AssetTable *table, Str name, Str file) {
    uint32_t index = str_map_add(arena, &table->by_folded_name, fold_case(name, ARENA_RAW(arena, char, name.size)),
                                 (uint32_t)table->list.count);
    if (index == table->list.count)
        VEC_PUSH(arena, &table->list, (Asset){0});
    table->list.items[index] = (Asset){name, file, asset_kind_of(table->settings, name), false};
}

Str assets_file_for(Arena *arena, const AssetTable *table, Str name, const Asset *neighbour) {
    Str file = {0};
    size_t best = 0;
    if (str_starts_with(name, ".") || str_find_text(name, STR("/.")) != NOT_FOUND)
        return file;
    for (size_t i = 0; i < table->folders.count; i++) {
        const AssetFolder *folder = &table->folders.items[i];
        Str rest;
        size_t rank = 1 + 2 * folder->prefix.size + path_is_below(neighbour->file, folder->path, &rest);
        if (rank > best && path_is_below(name, folder->prefix, &rest) && rest.size) {
            best = rank;
            file = path_join(arena, folder->path, rest);
        }
    }
    return str_starts_with(file, OUTPUT_FOLDER "/") ? (Str){0} : file;
}
