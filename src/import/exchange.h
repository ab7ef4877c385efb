// The text that IFC and STEP share: an exchange file of ISO 10303-21, as a graph of terms.
//
// A reference is replaced by the record that it names, so the graph may have loops. Asking a term for what it lacks
// gives an unset one, so a reader can follow a path without a check at each step.
#pragma once

#include "import/import.h"

typedef enum TermKind { TERM_UNSET, TERM_NUMBER, TERM_STRING, TERM_ENUM, TERM_LIST, TERM_RECORD } TermKind;

// A record is an entity, or a value with its type around it.
typedef struct Term {
    Str text; // Inside the file. A record's type and an enumerator are in capitals, and a string has its escapes.
    TermKind kind;
    uint32_t count;
    union {
        double number;
        const struct Term *items;
    };
} Term;

typedef struct Exchange {
    Import *import;
    Str text;           // It lasts as long as the scene.
    const Term *schema; // A string.
    VEC(Term) entities; // In the file's order.
} Exchange;

bool exchange_recognises(Str bytes);
// It stops the import if the file is damaged or cut off.
Exchange exchange_read(Import *import);
// The same, but no further than the header.
Exchange exchange_read_header(Import *import);
Place exchange_place(const Exchange *exchange, const Term *term);
// The item of a list that an index names, from one. It stops the import if there is none.
const Term *exchange_item(const Exchange *exchange, const Term *list, const Term *index);

const Term *term_unset(void);
const Term *term_at(const Term *term, size_t index);
// UTF-8. Empty for any other kind of term.
Str term_string(Arena *arena, const Term *term);

static inline bool term_is(const Term *term, const char *type_or_enumerator) {
    return (term->kind == TERM_RECORD || term->kind == TERM_ENUM) && str_is(term->text, type_or_enumerator);
}

static inline double term_number(const Term *term, double fallback) {
    return term->kind == TERM_NUMBER ? term->number : fallback;
}

// The same for each reference to one entity.
static inline uint64_t term_id(const Term *term) {
    return (uintptr_t)term->text.data + 1;
}

#define TERM_EACH(item, list)                                                                                        \
    for (const Term *item##_list = (list), *item = term_at(item##_list, 0), *item##_end = item + item##_list->count; \
         item < item##_end; item++)
