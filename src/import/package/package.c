#include "import/package/package.h"

#include "base/foreign_path.h"
#include "base/path.h"
#include "base/text.h"
#include "import/package/tar.h"

enum { LONGEST_PATH = 1024 };

// The files of one guid. A folder has no asset.
typedef struct Item {
    Str pathname;
    Str asset;
    Str meta;
} Item;

typedef VEC(Item) Items;

PackageEntry *package_add(Arena *arena, Package *package, Str path, bool is_folder) {
    uint32_t index = str_map_get(&package->by_path, path);
    if (index != NO_INDEX)
        return is_folder && package->entries.items[index].is_folder ? &package->entries.items[index] : NULL;
    PackageEntry *folder = path.size ? package_add(arena, package, path_folder(path), true) : NULL;
    if (path.size && !folder)
        return NULL;
    index = str_map_add(arena, &package->by_path, path, (uint32_t)package->entries.count);
    if (folder)
        VEC_PUSH(arena, &folder->children, index);
    VEC_PUSH(arena, &package->entries, (PackageEntry){path, .is_folder = is_folder});
    return VEC_LAST(&package->entries);
}

const PackageEntry *package_find(const Package *package, Str path) {
    uint32_t index = str_map_get(&package->by_path, path);
    return index == NO_INDEX ? NULL : &package->entries.items[index];
}

static Items gather_items(Arena *arena, const TarFiles *files) {
    Items items = {0};
    StrMap by_guid = {0};
    for (size_t i = 0; i < files->count; i++) {
        Str name = path_normalize(arena, files->items[i].name);
        uint32_t index = str_map_add(arena, &by_guid, path_folder(name), (uint32_t)items.count);
        if (index == items.count)
            VEC_PUSH(arena, &items, (Item){0});
        name = path_file_name(name);
        if (str_is(name, "pathname"))
            items.items[index].pathname = files->items[i].bytes;
        else if (str_is(name, "asset"))
            items.items[index].asset = files->items[i].bytes;
        else if (str_is(name, "asset.meta"))
            items.items[index].meta = files->items[i].bytes;
    }
    return items;
}

// Unity adds a second line, "00".
static Str written_path(Arena *arena, Str pathname) {
    Str text = text_decode(arena, pathname);
    text = str_prefix(text, MIN(str_find(text, 0), MIN(str_find(text, '\n'), str_find(text, '\r'))));
    return str_replace(arena, text_repair(arena, text), '\\', '/');
}

// Null if nothing is.
static const char *fault_of_path(Str path) {
    if (!path.size || path.size > LONGEST_PATH)
        return path.size ? "is longer than the limit of 1,024 bytes" : "is empty";
    return foreign_name_fault(path);
}

static bool add_file(Arena *arena, Package *package, Str path, Str bytes) {
    PackageEntry *entry = package_add(arena, package, path, false);
    if (entry)
        entry->bytes = bytes;
    return entry != NULL;
}

static bool add_item(Arena *arena, Package *package, const Item *item, Str written) {
    Str path = path_normalize(arena, written);
    Str below;
    if (path_is_below(path, STR("Assets"), &below))
        path = below;
    Str meta = str_format(arena, "%.*s.meta", STR_ARG(path));
    if (item->asset.data)
        return add_file(arena, package, path, item->asset) &&
               (!item->meta.data || add_file(arena, package, meta, item->meta));
    // Two guids for one folder lose nothing.
    if (item->meta.data && path.size)
        add_file(arena, package, meta, item->meta);
    return package_add(arena, package, path, true) != NULL;
}

bool package_read(Arena *arena, Str file, Str packed, Diags *diags, Package *package) {
    TarFiles files = {0};
    *package = (Package){0};
    if (!tar_read(arena, file, packed, diags, &files))
        return false;
    Items items = gather_items(arena, &files);
    package_add(arena, package, STR(""), true);
    VEC_EACH (const Item, item, &items) {
        if (!item->pathname.data && !item->asset.data)
            continue;
        Str written = written_path(arena, item->pathname);
        const char *fault = fault_of_path(written);
        if (!fault && add_item(arena, package, item, written))
            continue;
        diag_report(diags, DIAG_FILE_UNREADABLE, place_of_file(file),
                    "cannot read this package: the pathname \"%.*s\" %s", STR_ARG(str_prefix(written, LONGEST_PATH)),
                    fault ? fault : "is taken by another of its assets");
        diag_note(diags, "fix: export it again from Unity");
        return false;
    }
    if (package->entries.count == 1 && files.count)
        diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file),
                    "this archive is no Unity package: none of its folders has a \"pathname\"");
    return package->entries.count > 1 || !files.count;
}
