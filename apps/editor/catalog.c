#include "editor/catalog.h"

#include "base/path.h"
#include "pipeline/job_reader.h"

static const Icon PART_ICONS[PART_KIND_COUNT] = {
    [PART_MESH] = ICON_MESH,         [PART_HULL] = ICON_COLLIDER, [PART_COLLISION] = ICON_COLLIDER,
    [PART_MATERIAL] = ICON_MATERIAL, [PART_TEXTURE] = ICON_IMAGE, [PART_SKELETON] = ICON_TREE,
    [PART_CLIP] = ICON_FILM,         [PART_PREFAB] = ICON_PREFAB, [PART_FILE] = ICON_FILE,
    [PART_ROW] = ICON_TABLE};

static Listed entry_of_asset(const Asset *asset, Str name) {
    if (asset_is_data(asset))
        return (Listed){name, STR("data"), .icon = ICON_DATA};
    switch (asset->kind) {
    case ASSET_SCENE: return (Listed){name, STR("prefab"), ICON_SCENE, .has_parts = true};
    case ASSET_PREFAB: return (Listed){name, STR("prefab"), .icon = ICON_PREFAB};
    case ASSET_TABLE: return (Listed){name, STR("table"), ICON_TABLE, .has_parts = true};
    case ASSET_IMAGE: return (Listed){name, STR("texture"), .icon = ICON_IMAGE};
    default: return (Listed){name, STR("file"), .icon = ICON_FILE};
    }
}

static Listed entry_of_part(PartKind kind, Str name) {
    return (Listed){name, str_from(PART_KINDS[kind].asset_kind), PART_ICONS[kind], .is_part = true};
}

Listed catalog_describe(const Workspace *workspace, Str name) {
    const Asset *asset = workspace ? assets_find(&workspace->project.assets, name) : NULL;
    if (asset)
        return entry_of_asset(asset, name);
    size_t owner_size = part_owner(name).size;
    if (owner_size < name.size)
        return entry_of_part(part_kind(str_skip(name, owner_size + 1)), name);
    return (Listed){name, .icon = ICON_FILE};
}

static void add_folder(Catalog *catalog, StrMap *known, Str folder) {
    if (!folder.size || str_map_get(known, folder) != NO_INDEX)
        return;
    add_folder(catalog, known, path_folder(folder));
    str_map_add(&catalog->arena, known, folder, 0);
    VEC_PUSH(&catalog->arena, &catalog->folders, folder);
}

void catalog_update(Catalog *catalog, const Workspace *workspace) {
    if (catalog->is_current || !workspace)
        return;
    arena_free(&catalog->arena);
    *catalog = (Catalog){.version = catalog->version + 1, .is_current = true};
    const Assets *assets = assets_all(&workspace->project.assets);
    StrMap known = {0};
    for (size_t i = 0; i < assets->count; i++) {
        if (!asset_is_cooked(&assets->items[i]))
            continue;
        Str name = str_copy(&catalog->arena, assets->items[i].name);
        VEC_PUSH(&catalog->arena, &catalog->entries, entry_of_asset(&assets->items[i], name));
        add_folder(catalog, &known, path_folder(name));
    }
}

static void add_part(Arena *arena, Listing *entries, Str owner, PartKind kind, Str key) {
    Str name = str_format(arena, "%.*s#%s/%.*s", STR_ARG(owner), PART_KINDS[kind].word, STR_ARG(key));
    VEC_PUSH(arena, entries, entry_of_part(kind, name));
}

static void add_parts_of_kind(Arena *arena, Listing *entries, Str scene, const Parts *parts, PartKind kind) {
    for (size_t i = 0; i < parts->list.count; i++) {
        Str key = parts->list.items[i].name;
        if (part_kind(key) != (part_is_shape(kind) ? PART_MESH : kind))
            continue;
        str_cut(&key, '/');
        add_part(arena, entries, scene, kind, key);
    }
}

Listing catalog_parts(Arena *arena, const Workspace *workspace, Str name) {
    const Asset *asset = assets_find(&workspace->project.assets, name);
    JobReader *reader = (JobReader *)workspace->reader;
    Listing entries = {0};
    if (asset && asset->kind == ASSET_TABLE) {
        StoredTable *stored = job_reader_table(reader, asset->name);
        Table table = stored->availability == PRODUCT_FOUND ? stored_table_whole(stored) : (Table){0};
        for (size_t i = 0; i < table.rows.count; i++)
            add_part(arena, &entries, name, PART_ROW, table.rows.items[i].key);
    } else if (asset && asset->kind == ASSET_SCENE) {
        const Parts *parts = &job_reader_parts(reader, asset->name)->parts;
        add_parts_of_kind(arena, &entries, name, parts, PART_PREFAB);
        for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++) {
            if (kind != PART_PREFAB)
                add_parts_of_kind(arena, &entries, name, parts, kind);
        }
    }
    return entries;
}

Listing catalog_searched_parts(Arena *arena, const Catalog *catalog, const Workspace *workspace, const Search *search) {
    enum { MOST_OWNERS = 200 };
    Listing found = {0};
    size_t owners = 0;
    for (size_t i = 0; i < catalog->entries.count; i++)
        owners += catalog->entries.items[i].has_parts;
    for (size_t i = 0, searched = 0; i < catalog->entries.count && searched < MOST_OWNERS; i++) {
        const Listed *owner = &catalog->entries.items[i];
        if (!owner->has_parts || (owners > MOST_OWNERS && !search_matches(search, owner->name)))
            continue;
        Listing parts = catalog_parts(arena, workspace, owner->name);
        for (size_t k = 0; k < parts.count; k++) {
            if (search_matches(search, parts.items[k].name))
                VEC_PUSH(arena, &found, parts.items[k]);
        }
        searched++;
    }
    return found;
}
