// The project's assets as the browser and the pickers list them. It owns its names, so it outlives a workspace.
#pragma once

#include "edit/workspace.h"
#include "editor/widgets.h"

typedef struct Listed {
    Str name;
    Str kind; // As a field's @kind gives it. "data" stands for a data asset of any type.
    Icon icon;
    bool has_parts;
    bool is_part;
} Listed;

typedef VEC(Listed) Listing;

typedef struct Catalog {
    Arena arena;
    Listing entries; // By name.
    StrVec folders;  // Each before those inside it.
    uint64_t version;
    bool is_current;
} Catalog;

static inline bool is_data_kind(Str kind) {
    return str_is(kind, "data") || str_is(kind, "Material") || str_is(kind, "row");
}

// It does nothing while it is current. `workspace` may be null.
void catalog_update(Catalog *catalog, const Workspace *workspace);

// Those of a scene, or the rows of a table. This may have to import it.
Listing catalog_parts(Arena *arena, const Workspace *workspace, Str name);

// The parts whose names match. As that may import each scene, a large project has only those searched that match too.
Listing catalog_searched_parts(Arena *arena, const Catalog *catalog, const Workspace *workspace, const Search *search);

// Of any asset or part, by its name alone.
Listed catalog_describe(const Workspace *workspace, Str name);
