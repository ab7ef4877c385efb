// What the files of this folder share.
#pragma once

#include "import/aerscene/format.h"
#include "import/engine/fill.h"

// The members of an entity's Properties.values, as they are gathered.
typedef struct Kept {
    Buffer text;
    JsonWriter writer;
    const char *prefix;
} Kept;

typedef struct Reading {
    Filler filler; // First, so that its callbacks find the rest.
    Arena *arena;
    Level *level;
    Reader *reader;
    IdMap by_id; // Gives entities.
    Kept of_file;
    StrMap spelt;
    bool has_listed_models;
    StrMap models_by_stem;
    VEC(StrVec) models;
    StrMap found_indices; // By the name that objects give.
    VEC(struct Model *) found;
} Reading;

// One object, or the file itself as the root.
typedef struct Object {
    Reading *reading;
    uint32_t entity;
    Kept *kept;
    bool has_collider;
    uint32_t collider_children;
} Object;

// kept.c
void kept_open(Kept *kept, Arena *arena, const char *prefix);
// The member as it is, below a component or, if that is empty, in the object itself.
void kept_add(Kept *kept, Str component, Json member);
// Sets the entity's Properties, if there are any. `written` are those that the object gives, and may be missing.
void kept_close(const Object *object, Json written);
// Keeps the component's fields that its type lacks, and how the others are spelt.
void kept_add_unfilled(const Object *object, Json component, const Type *type);

// components.c
void object_read_member(Object *object, Json member);
// Whether a member of a component is a field, and not "exist" or a component of its own.
bool is_field_of(Json component, Json member);
// A child takes a second one, and one with a `local` transform, which may be null.
void object_add_collider(Object *object, Str json, const Trs *local, Place place);

// models.c. Both return whether the name needs no keeping, because the asset's own says the same.
bool object_set_mesh(Object *object, Json renderer);
bool object_add_mesh_collider(Object *object, Json name, bool is_convex, bool is_trigger);
