// A JSON value that patches change. Only the containers on the way to a change are taken apart.
//
// O3DE patches a document that has every default filled in, and its files leave those out. So what is missing on the
// way counts as being there, and null stands for the default of a vector's other numbers.
#pragma once

#include "json/json.h"

// Set `json`, and leave the rest zero.
typedef struct Draft {
    Json json;
    Str key;
    JsonKind opened; // Missing while `json` stands for it.
    bool is_default; // A list that the file leaves out.
    VEC(struct Draft) items;
} Draft;

typedef enum DraftChange { DRAFT_ADD, DRAFT_REMOVE, DRAFT_REPLACE } DraftChange;

// Null if there is none. The result is valid until the next change.
Draft *draft_find(Arena *arena, Draft *draft, const Str *steps, size_t count);
// There is at least one step. False if the way leads through a plain value, or past the end of a list.
bool draft_change(Arena *arena, Draft *draft, const Str *steps, size_t count, DraftChange change, Json value);
// Missing if it is nested too deeply.
Json draft_json(Arena *arena, const Draft *draft, Str file);
