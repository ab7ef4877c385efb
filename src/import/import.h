// What the readers of all formats share.
//
// A reader stops at its first error by jumping out. All its memory is in arenas, so nothing leaks, and the code that
// reads a sound file is not buried in checks of results.
#pragma once

#include "import/formats.h"

#include <setjmp.h>

typedef struct Import {
    const ImportRequest *request;
    Diags *diags;
    Scene *scene;
    Arena *arena;  // The scene's.
    Arena working; // Freed when the import ends.
    Arena step;    // For one mesh or clip, which resets it.
    Arena scratch; // For one call, which resets it.
    uint64_t bytes_left;
    uint64_t effort_left;
    void (*clean_up)(void *resource); // For the one thing that a reader may hold outside the arenas.
    void *resource;
    jmp_buf escape;
} Import;

bool import_run(Arena *arena, const ImportRequest *request, Scene *scene, void (*read)(Import *import));

// Ends the import once an error is reported.
_Noreturn void import_stop(Import *import);
_Noreturn void import_fail(Import *import, DiagCode code, Place place, const char *format, ...) PRINTF_LIKE(4);
void import_warn(Import *import, Place place, const char *format, ...) PRINTF_LIKE(3);

// A small file can describe a vast scene, so whatever a file sizes is paid for from an allowance that grows with it.
void import_allow_for(Import *import, Str bytes);
bool import_can_afford(Import *import, uint64_t count, size_t item_size);
void import_spend(Import *import, uint64_t count, size_t item_size);
void *import_alloc(Import *import, uint64_t count, size_t item_size);

#define IMPORT_ARRAY(import, T, count) ((T *)import_alloc(import, count, sizeof(T)))

// Enforces the limits on nodes. The pointer is valid until the next call.
Node *import_add_node(Import *import, Str name, uint32_t parent, uint32_t depth);

// However wide the tolerance, neighbouring facets of a curved surface differ by no more than this angle.
#define IMPORT_WIDEST_FACET (PI / 8)
double import_tolerance(const Import *import);

// NaN becomes `low`.
float clamp_to_float(double value, double low, double high);
