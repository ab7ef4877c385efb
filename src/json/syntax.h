// JSON as it is written, for editing: printing it gives the same bytes, except where it was changed.
//
// Each item owns the blanks and comments around it, so they go where it goes. A container is taken apart only when
// something looks inside.
#pragma once

#include "base/map.h"
#include "json/json.h"

typedef struct Syntax Syntax;

// All of an item's text but its value and its comma.
typedef struct Layout {
    Str before; // Blanks, and the comments above it.
    Str head;   // The key, the colon and the blanks after it.
    Str gap;    // Between the value and the comma.
    Str after;  // A comment at the end of its line.
} Layout;

// The two sides of a merge conflict, as whole items. Either may be null.
typedef struct Dispute {
    const Syntax *sides[2];
} Dispute;

struct Syntax {
    Arena *arena;
    Str key;
    Layout layout;
    Json source;            // The value, until it is opened.
    const Dispute *dispute; // Is printed in its place.
    Syntax *parent, *previous, *next;
    bool is_open;
    bool ends_with_comma;
    Str closing; // What precedes the bracket.
    Syntax *first, *last;
    size_t count;
    StrMap by_key; // Into `known`, once there are many.
    VEC(Syntax *) known;
};

// Null after an error. The root's layout holds what surrounds it in the file.
Syntax *syntax_parse(Arena *arena, Str file, Str bytes, Diags *diags);
// With its layout; for a root, the whole text.
Str syntax_text(const Syntax *item);
Str syntax_value_text(const Syntax *item);
// On one line, without comments. Empty for null.
Str syntax_compact(const Syntax *item);

// Reading functions accept null, and a value of the wrong kind.
JsonKind syntax_kind(const Syntax *item);
Syntax *syntax_first(Syntax *container);
Syntax *syntax_find(Syntax *object, Str key);
// The item whose value is at this offset of the text, which must be unchanged so far. `near` is an item to search on
// from, or null.
Syntax *syntax_at(Syntax *root, Syntax *near, uint32_t value_offset);
// Whatever their layout, the order of their members and the spelling of their numbers. Two nulls do.
bool syntax_means_same(Syntax *a, Syntax *b);
// The file's own.
Str syntax_newline(const Syntax *item);

// The body may remove the item.
#define SYNTAX_EACH(item, container)                                                                         \
    for (Syntax *item = syntax_first(container), *item##_next; (item) && (item##_next = (item)->next, true); \
         (item) = item##_next)

// False, and nothing changed, if the text is no JSON.
bool syntax_set_value(Syntax *item, Str json);
void syntax_set_string(Syntax *item, Str text);
void syntax_rename(Syntax *member, Str key);

// Adds at the end, laid out like its siblings. The first of them gets a line of its own if `spread`. The value must be
// JSON, and an array ignores the key.
Syntax *syntax_add(Syntax *container, Str key, Str json, bool spread);
// The member, which is added as an empty object if it is missing.
Syntax *syntax_ensure(Syntax *object, Str key, bool spread);
void syntax_remove(Syntax *item);

// These leave every layout exactly as it is. A null `previous` puts the item first.
Syntax *syntax_insert(Syntax *container, Syntax *previous, Str key, Layout layout, Str json);
void syntax_unlink(Syntax *item);
void syntax_link(Syntax *container, Syntax *previous, Syntax *item);
