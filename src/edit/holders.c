// Which prefabs may hold another. It goes by their text alone, which spares resolving nearly all, and reads a file
// again only when that has changed.
#include "base/path.h"
#include "base/text.h"
#include "edit/session.h"

// What a prefab's text may name.
typedef struct Named {
    StrVec file_names; // Without their folders.
    bool has_escape;   // That could spell any name.
    FileStamp stamp;   // Zero if it was too young to vouch for these.
} Named;

typedef struct Holders {
    Arena arena;
    StrMap by_file;
    VEC(Named) named;
} Holders;

void holders_free(Holders *holders) {
    if (holders)
        arena_free(&holders->arena);
}

static Named named_in(Arena *arena, Arena *scratch, Str text) {
    Named named = {.has_escape = str_find_text(text, STR("\\u")) != NOT_FOUND};
    StrMap seen = {0};
    while (text.size) {
        Str string = str_cut(&text, '"');
        if (!str_ends_with_folded(string, ".json"))
            continue;
        size_t backslash = str_find_last(string, '\\');
        Str name = path_file_name(backslash == NOT_FOUND ? string : str_skip(string, backslash + 1));
        uint32_t next = (uint32_t)named.file_names.count;
        if (str_map_add(scratch, &seen, name, next) == next)
            VEC_PUSH(arena, &named.file_names, str_copy(arena, name));
    }
    return named;
}

static Named named_in_file(Editor *editor, Arena *scratch, const StampQuery *file, int64_t now) {
    Holders *holders = editor->holders;
    uint32_t index = str_map_get(&holders->by_file, file->path);
    if (index == NO_INDEX) {
        index = (uint32_t)holders->named.count;
        str_map_add(&holders->arena, &holders->by_file, str_copy(&holders->arena, file->path), index);
        VEC_PUSH(&holders->arena, &holders->named, (Named){0});
    }
    Named *named = &holders->named.items[index];
    if (file->error || memcmp(&named->stamp, &file->stamp, sizeof file->stamp) != 0) {
        Str bytes = editor_read_source(editor, scratch, file->path);
        *named = named_in(&holders->arena, scratch, text_decode(scratch, bytes));
        named->stamp = file->error || !bytes.data || stamp_is_young(file->stamp, now) ? (FileStamp){0} : file->stamp;
    }
    return *named;
}

typedef struct Suspect {
    Str name;
    Named named;
    bool is_found;
} Suspect;

typedef VEC(Suspect) Suspects;

static Suspects prefabs_besides(Editor *editor, Arena *arena, Str name) {
    const Project *project = &editor->workspace->project;
    const Assets *assets = assets_all(&project->assets);
    Suspects prefabs = {0};
    VEC(StampQuery) files = {0};
    VEC_EACH (const Asset, asset, assets) {
        if (asset->kind != ASSET_PREFAB || str_equal(asset->name, name))
            continue;
        VEC_PUSH(arena, &prefabs, (Suspect){.name = asset->name});
        VEC_PUSH(arena, &files, (StampQuery){.path = asset->file});
    }
    int64_t now = project->fs->now(project->fs);
    project->fs->stamp_all(project->fs, project->root, files.items, files.count);
    Arena scratch = {0};
    for (size_t i = 0; i < prefabs.count; i++, arena_reset(&scratch)) {
        const Draft *draft = drafts_find(&editor->drafts, prefabs.items[i].name);
        prefabs.items[i].named = draft ? named_in(arena, &scratch, draft_text(draft, &scratch))
                                       : named_in_file(editor, &scratch, &files.items[i], now);
    }
    arena_free(&scratch);
    return prefabs;
}

static bool may_name(const Named *named, const StrMap *file_names) {
    for (size_t i = 0; i < named->file_names.count; i++)
        if (str_map_get(file_names, named->file_names.items[i]) != NO_INDEX)
            return true;
    return named->has_escape;
}

StrVec editor_find_holders(Editor *editor, Arena *arena, Str name) {
    if (!editor->holders)
        editor->holders = ARENA_NEW(&editor->arena, Holders);
    Suspects prefabs = prefabs_besides(editor, arena, name);
    StrVec holders = {0};
    StrMap held = {0};
    str_map_add(arena, &held, path_file_name(name), 0);
    // Each round finds at least one more level of nesting.
    for (size_t known = NOT_FOUND; known != holders.count;) {
        known = holders.count;
        VEC_EACH (Suspect, each, &prefabs) {
            if (each->is_found || !may_name(&each->named, &held))
                continue;
            each->is_found = true;
            str_map_add(arena, &held, path_file_name(each->name), 0);
            VEC_PUSH(arena, &holders, each->name);
        }
    }
    return holders;
}
