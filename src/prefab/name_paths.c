#include "prefab/name_paths.h"

#include "base/path.h"
#include "prefab/references.h"
#include "prefab/resolve.h"
#include "scene/keys.h"

typedef struct NamePaths {
    Prefab prefab;
    StrVec paths;
    StrMap entities;
    StrMap shared; // The paths that several have.
} NamePaths;

// Whatever is wrong with the document has been reported by the library that asks.
static NamePaths *list_paths(Library *library, const Document *document) {
    Arena *arena = library->arena;
    NamePaths *all = ARENA_NEW(arena, NamePaths);
    if (!prefab_resolve(arena, library->reader, (PrefabRules){0}, diags_create(arena), document->name, &all->prefab))
        return all;
    Str *paths = ARENA_ARRAY(arena, Str, all->prefab.document->entity_count);
    for (size_t row = 1; row < all->prefab.rows.count; row++) {
        uint32_t index = all->prefab.rows.items[row];
        uint32_t parent = all->prefab.entities[index].parent;
        Str step = step_encode(arena, prefab_entity_facts(&all->prefab, index).name);
        paths[index] = parent ? str_format(arena, "%.*s/%.*s", STR_ARG(paths[parent]), STR_ARG(step)) : step;
        if (str_map_add(arena, &all->entities, paths[index], index) != index)
            str_map_add(arena, &all->shared, paths[index], index);
        else
            VEC_PUSH(arena, &all->paths, paths[index]);
    }
    return all;
}

static const NamePaths *paths_of(Library *library, const Document *document) {
    uint32_t place = id_map_add(library->arena, &library->name_path_indices, (uintptr_t)document,
                                (uint32_t)library->name_paths.count);
    if (place == library->name_paths.count) {
        NamePaths *listed = list_paths(library, document);
        VEC_PUSH(library->arena, &library->name_paths, listed);
    }
    return library->name_paths.items[place];
}

// Of the one entity with this path of names. Empty if there is none, or several.
static Str address_by_names(Library *library, const Document *document, Str path) {
    const NamePaths *all = paths_of(library, document);
    uint32_t index = str_map_get(&all->entities, path);
    bool is_sole = index != NO_INDEX && str_map_get(&all->shared, path) == NO_INDEX;
    return is_sole ? prefab_entity_address(library->arena, &all->prefab, index) : (Str){0};
}

Str address_in_ids(Library *library, const Lookup *lookup, Str address) {
    const Document *searched = lookup->number == NO_INDEX ? translated_base(lookup->searched) : NULL;
    Str inner = searched ? address_by_names(library, searched, lookup->rest) : (Str){0};
    return inner.size ? str_format(library->arena, "%.*s%.*s",
                                   STR_ARG(str_prefix(address, address.size - lookup->rest.size)), STR_ARG(inner))
                      : inner;
}

Str closest_address(Library *library, const Lookup *lookup) {
    Str key = document_closest_key(lookup->searched, lookup->rest);
    if (!translated_base(lookup->searched))
        return key;
    const NamePaths *all = paths_of(library, translated_base(lookup->searched));
    Suggestions nearest = {.wrong = lookup->rest};
    if (key.size)
        suggest_offer(&nearest, key);
    for (size_t i = 0; i < all->paths.count; i++)
        suggest_offer(&nearest, all->paths.items[i]);
    // Such a path would be refused in its turn.
    uint32_t shared = str_map_get(&all->shared, nearest.names[0]);
    return shared == NO_INDEX
               ? nearest.names[0]
               : prefab_entity_address(library->arena, &all->prefab, str_map_get(&all->entities, nearest.names[0]));
}

void note_shared_path(Library *library, const Lookup *lookup) {
    const Document *searched = translated_base(lookup->searched);
    if (searched && str_map_get(&paths_of(library, searched)->shared, lookup->rest) != NO_INDEX)
        diag_note(library->diags, "several objects have this path of names; precast dump shows their addresses");
}

const Document *translated_base(const Document *document) {
    while (document && !document->is_translated)
        document = document->root.nested;
    return document;
}
