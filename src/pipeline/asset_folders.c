// Listing the folders on the disk that one folder of names stands for.
#include "pipeline/asset_index.h"

#include "base/path.h"
#include "base/text.h"
#include "import/package/package.h"
#include "import/unity/files.h"
#include "pipeline/packages.h"

typedef struct Scan {
    const AssetTable *table;
    AssetIndex *index;
    Arena *arena;
    IndexedFolder *made;
    size_t source_count;  // That have been listed.
    StrMap first_sources; // By a file's name in lower case.
} Scan;

int assets_compare(const void *a, const void *b) {
    int by_name = str_compare_items(a, b);
    return by_name ? by_name : str_compare(((const Asset *)a)->file, ((const Asset *)b)->file);
}

static Str child_of(Arena *arena, Str folder, Str name) {
    size_t start = folder.size ? folder.size + 1 : 0;
    char *text = ARENA_RAW(arena, char, start + name.size + 1);
    memcpy(text, str_chars(folder), folder.size);
    text[folder.size] = '/';
    memcpy(text + start, name.data, name.size);
    text[start + name.size] = 0;
    return (Str){text, start + name.size};
}

static FolderSources *inner_sources(Scan *scan, Str step) {
    IndexedFolder *made = scan->made;
    Str folded = folded_copy(scan->arena, step);
    uint32_t index = str_map_add(scan->arena, &made->inner_indices, folded, (uint32_t)made->inner_sources.count);
    if (index == made->inner_sources.count) {
        VEC_PUSH(scan->arena, &made->inner_sources, (FolderSources){0});
        VEC_PUSH(scan->arena, &made->folder.inner, child_of(scan->arena, made->folder.key, folded));
    }
    return &made->inner_sources.items[index];
}

// A link to a folder that the way here leads through would be followed for ever.
static bool is_loop(const Scan *scan, const FolderSource *link) {
    Str target = os_real_path(scan->arena, path_join(scan->arena, scan->index->root, link->path));
    Str rest;
    for (const FolderSource *step = link; step->outer; step = step->outer)
        if (step->is_link &&
            path_is_below(os_real_path(scan->arena, path_join(scan->arena, scan->index->root, step->outer->path)),
                          target, &rest))
            return true;
    return false;
}

static bool is_within_limits(Scan *scan, const FolderSource *source, size_t count) {
    scan->index->file_count += count;
    if (scan->index->file_count <= ASSETS_MAX_FILES && source->depth <= ASSETS_MAX_DEPTH)
        return true;
    diag_report(scan->made->folder.problems, DIAG_LIMIT, source->place, "the asset folders go past the limit of %s",
                source->depth > ASSETS_MAX_DEPTH ? "100 levels" : "4,000,000 files");
    diag_note(scan->made->folder.problems, "fix: name the folders that hold assets under \"assets\" in " SETTINGS_FILE);
    return false;
}

static bool is_shadowed(Scan *scan, Str name) {
    uint32_t own = (uint32_t)scan->source_count;
    return str_map_add(scan->arena, &scan->first_sources, folded_copy(scan->arena, name), own) != own;
}

static void add_entry(Scan *scan, const FolderSource *source, const FolderEntry *entry) {
    NameFolder *folder = &scan->made->folder;
    Str file = child_of(scan->arena, source->path, entry->name);
    Str name = child_of(scan->arena, source->prefix, entry->name);
    if (entry->is_link)
        VEC_PUSH(scan->arena, &folder->paths, file);
    FolderSource inner = {file, name, place_of_file(file), source->depth + 1, source, entry->is_link};
    const O3deLayout *layout = &scan->table->settings->o3de;
    if (!entry->is_folder) {
        if (!layout->has_roots || !is_shadowed(scan, entry->name))
            VEC_PUSH(scan->arena, &folder->assets,
                     (Asset){name, file, asset_kind_of(scan->table->settings, name), false});
    } else if ((!entry->is_link || !is_loop(scan, &inner)) && str_index(&layout->skipped, file) == NOT_FOUND) {
        FolderSources *sources = inner_sources(scan, entry->name);
        VEC_PUSH(scan->arena, sources, inner);
        folder->inner_digest = digest_join(folder->inner_digest, (Digest){hash_quick(file), entry->is_link});
    }
}

// Unity does not look into these, and they often hold second copies of its assets, guids and all.
static bool is_hidden_from_unity(const Scan *scan, const FolderSource *source, const FolderListing *listing,
                                 const FolderEntry *entry) {
    const StrVec *folders = &scan->table->settings->engine_folders;
    bool is_package = str_ends_with_folded(entry->name, PACKAGE_SUFFIX);
    Str rest;
    for (size_t i = 0; is_package && i < listing->count; i++)
        if (str_is(str_skip(listing->items[i].name, entry->name.size), META_SUFFIX) &&
            str_equal(str_prefix(listing->items[i].name, entry->name.size), entry->name))
            return true;
    for (size_t i = 0; str_ends_with(entry->name, "~") && i < folders->count; i++)
        if (path_is_below(source->path, folders->items[i], &rest))
            return true;
    return false;
}

static void list_source(Scan *scan, const FolderSource *source) {
    NameFolder *folder = &scan->made->folder;
    FolderListing listing;
    int error = looks_list(scan->index->looks, source->path, &listing);
    scan->source_count++;
    VEC_PUSH(scan->arena, &folder->paths, source->path);
    if (error &&
        !packages_report(scan->index->fs, path_join(scan->arena, scan->index->root, source->path), folder->problems))
        diag_report(folder->problems, os_error_is_missing(error) ? DIAG_FILE_MISSING : DIAG_FILE_UNREADABLE,
                    source->place, "cannot list the asset folder \"%.*s\": %s", STR_ARG(source->path),
                    os_error_text(error));
    if (error || !is_within_limits(scan, source, listing.count))
        return;
    VEC_EACH (const FolderEntry, entry, &listing)
        if (!str_starts_with(entry->name, ".") && !(source->path.size == 0 && str_is(entry->name, OUTPUT_FOLDER)) &&
            !is_hidden_from_unity(scan, source, &listing, entry))
            add_entry(scan, source, entry);
}

// The settings' folders whose prefixes are this one, or lead through it.
static void list_prefixed(Scan *scan) {
    for (size_t i = 0; i < scan->table->folders.count; i++) {
        const AssetFolder *folder = &scan->table->folders.items[i];
        FolderSource source = {folder->path, folder->prefix, .place = folder->place};
        Str rest;
        if (!path_is_below(folded_copy(scan->arena, folder->prefix), scan->made->folder.key, &rest))
            continue;
        if (rest.size)
            inner_sources(scan, str_cut(&rest, '/'));
        else
            list_source(scan, arena_copy(scan->arena, &source, 1, sizeof source));
    }
}

static void index_names(Scan *scan) {
    NameFolder *folder = &scan->made->folder;
    VEC_SORT(&folder->assets, assets_compare);
    for (uint32_t i = 0; i < folder->assets.count; i++) {
        Asset *asset = &folder->assets.items[i];
        Str folded = folded_copy(scan->arena, path_file_name(asset->name));
        Asset *first = &folder->assets.items[str_map_add(scan->arena, &scan->made->by_folded_name, folded, i)];
        folder->digest = digest_join(folder->digest, (Digest){hash_quick(asset->name), hash_quick(asset->file)});
        if (first == asset)
            continue;
        first->is_ambiguous = asset->is_ambiguous = true;
        diag_report(folder->problems, DIAG_ASSET_DUPLICATE, place_of_file(asset->file),
                    "this and %.*s have one asset name%s", STR_ARG(first->file),
                    str_equal(first->name, asset->name) ? "" : ", case aside");
        diag_note(folder->problems, "fix: rename one of them, or give one asset folder a prefix");
    }
    for (size_t i = 0; i < folder->assets.count; i++)
        if (asset_is_cooked(&folder->assets.items[i]))
            folder->cooked_digest = digest_join(folder->cooked_digest, digest_of(folder->assets.items[i].name));
    for (size_t i = 0; i < folder->inner.count; i++)
        folder->digest = digest_join(folder->digest, digest_of(folder->inner.items[i]));
    for (size_t i = 0; i < folder->problems->list.count; i++)
        folder->digest = digest_join(folder->digest, digest_of(folder->problems->list.items[i].message));
}

static const IndexedFolder *make_folder(const AssetTable *table, Str key, const IndexedFolder *outer) {
    AssetIndex *index = table->index;
    Arena *arena = index->arena;
    Scan scan = {table, index, arena, .made = ARENA_NEW(arena, IndexedFolder)};
    NameFolder *folder = &scan.made->folder;
    *folder = (NameFolder){str_copy(arena, key), .problems = diags_create(arena)};
    list_prefixed(&scan);
    uint32_t place = outer ? str_map_get(&outer->inner_indices, path_file_name(key)) : NO_INDEX;
    for (size_t i = 0; place != NO_INDEX && i < outer->inner_sources.items[place].count; i++)
        list_source(&scan, &outer->inner_sources.items[place].items[i]);
    folder->outer = outer ? &outer->folder : NULL;
    index_names(&scan);
    str_map_add(arena, &index->by_key, folder->key, (uint32_t)index->folders.count);
    VEC_PUSH(arena, &index->folders, scan.made);
    return scan.made;
}

const IndexedFolder *asset_index_folder(const AssetTable *table, Str key) {
    const AssetIndex *index = table->index;
    uint32_t known = str_map_get(&index->by_key, key);
    if (known != NO_INDEX)
        return index->folders.items[known];
    size_t slash = str_find_last(key, '/');
    return make_folder(table, key,
                       key.size ? asset_index_folder(table, str_prefix(key, slash == NOT_FOUND ? 0 : slash)) : NULL);
}
