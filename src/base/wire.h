// Saves and loads the build's own intermediate data. One function describes a struct for both directions, so the two
// cannot drift apart. Such data is checked by its digest and read only by the version that wrote it.
#pragma once

#include "base/str.h"

typedef struct Wire {
    Arena *arena;
    bool loading;
    bool failed; // The input ended early. From then on everything loads as zero.
    Str input;   // Aligned to eight bytes. What is loaded points into it.
    size_t at;
    Buffer output;
} Wire;

Wire wire_saver(Arena *arena);
Wire wire_loader(Arena *arena, Str input);

// What was saved, after a digest of it and of the context. Unsealing gives nothing unless both are as they were.
Str wire_seal(Wire *wire, Str context);
Str wire_unseal(Str sealed, Str context);

// For values without pointers or padding.
void wire_bytes(Wire *wire, void *bytes, size_t size);
void wire_str(Wire *wire, Str *text);
void wire_strs(Wire *wire, StrVec *list);

// An array of such values, which may be null. Returns the pointer to store.
void *wire_array(Wire *wire, const void *items, size_t count, size_t item_size);

// Transfers a count, and when loading allocates as many zeroed items, for the caller to transfer one by one.
void *wire_list(Wire *wire, void *items, size_t *count, size_t item_size);

#define WIRE_PLAIN(wire, value) wire_bytes(wire, &(value), sizeof(value))
#define WIRE_ARRAY(wire, items, count) ((items) = wire_array(wire, items, count, sizeof((items)[0])))
#define WIRE_LIST(wire, items, count) ((items) = wire_list(wire, items, &(count), sizeof((items)[0])))
#define WIRE_VEC(wire, vec) \
    (WIRE_LIST(wire, (vec).items, (vec).count), (vec).capacity = (wire)->loading ? (vec).count : (vec).capacity)
