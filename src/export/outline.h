// A JSON object that is put together member by member, in any order. A later value replaces an earlier one.
#pragma once

#include "base/map.h"
#include "json/writer.h"

typedef struct Outline {
    Arena *arena;
    Str key;
    Buffer value; // If this has text, the members do not count.
    JsonWriter writer;
    VEC(struct Outline *) members;
    StrMap indices;
    bool is_dropped;
} Outline;

// Null if it has none.
Outline *outline_find(const Outline *outline, Str key);
// Adds it if it is not there.
Outline *outline_member(Outline *outline, Str key);
// Returns the writer for the member's value.
JsonWriter *outline_set(Outline *outline, Str key);
// Moves a member of one outline into another.
void outline_adopt(Outline *outline, Outline *member);

void outline_write(JsonWriter *writer, const Outline *outline);
