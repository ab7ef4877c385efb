// What the files of the validator share. A loaded schema is a graph of nodes, each with a clause for each keyword.
#pragma once

#include "base/map.h"
#include "json/exact.h"
#include "json/regex_module.h"
#include "json/schema.h"

enum { SCHEMA_MAX_DEPTH = 1024, SCHEMA_MAX_FILES = 1000 };

// What a keyword's value must be.
typedef enum KeywordForm {
    FORM_ANY,
    FORM_TEXT,
    FORM_FLAG,
    FORM_NUMBER,
    FORM_DIVISOR,
    FORM_COUNT,
    FORM_TYPES,
    FORM_VALUE,
    FORM_VALUES,
    FORM_NAMES,
    FORM_PATTERN,
    FORM_SCHEMA,
    FORM_SCHEMAS,
    FORM_ITEMS,
    FORM_BY_NAME,
    FORM_BY_PATTERN,
    FORM_DEPENDENCIES,
    FORM_REFERENCE,
    FORM_ID,
    FORM_UNCHECKED, // The draft lets a validator leave it out.
    FORM_FOREIGN    // Of another draft.
} KeywordForm;

// Which way a keyword bounds a number or a size.
typedef enum Bound { BOUND_NONE, BOUND_LEAST, BOUND_MOST, BOUND_ABOVE, BOUND_BELOW } Bound;

typedef struct Checker Checker;
typedef struct Clause Clause;
typedef struct SchemaNode SchemaNode;

typedef bool ClauseCheck(Checker *checker, const Clause *clause, Json value);

typedef struct Keyword {
    const char *name;
    KeywordForm form;
    JsonKind kind;      // Values of other kinds pass. Missing for all kinds.
    ClauseCheck *check; // Null if it asserts nothing by itself.
    Bound bound;
    bool stays; // Its schemas apply to the same value, and not to a part of it.
} Keyword;

struct Clause {
    const Keyword *keyword;
    const SchemaNode *owner;
    Json json;
    VEC(SchemaNode *) nodes;
    VEC(const Regex *) regexes;
    StrMap names; // Keys, into `nodes` if there are any; or the digests of values.
    size_t count; // Of "type", a bit for each of SCHEMA_TYPES.
};

struct SchemaNode {
    Json json; // An object, true, false, or the list of keys in "dependencies".
    uint32_t index;
    VEC(Clause) clauses;
    bool is_shared; // A "$ref" leads to it.
    bool is_on_path;
    bool is_free_of_loops;
};

struct Schema {
    VEC(SchemaNode *) nodes; // The first is the root.
    const RegexFunctions *regex;
    RegexEngine *engine;
};

typedef struct Children {
    VEC(Json) list;
    StrMap indices;
} Children;

typedef struct SchemaLoader {
    Arena *arena;
    Reader *reader;
    Diags *diags;
    Schema *schema;
    IdMap node_indices; // By the address of a value, like `children_indices`.
    VEC(Children) children;
    IdMap children_indices;
    VEC(Json) files;
    StrMap file_indices;
    StrMap warned;
} SchemaLoader;

typedef enum CheckMode { CHECK_QUIETLY, CHECK_FOR_REASON, CHECK_ALL } CheckMode;

struct Checker {
    Arena *arena; // Lasts for one document.
    Schema *schema;
    Diags *diags;
    CheckMode mode;
    Json root;
    Str reason; // The first fault, when that is asked for.
    Place culprit;
    IdMap verdicts; // Of shared nodes, by node and value.
    IdMap reported;
    int64_t steps;
    size_t depth;
    size_t faults;
    bool has_stopped;
};

// schema_keywords.c. The list ends with a null name.
extern const Keyword SCHEMA_KEYWORDS[];
// In the order of JsonKind, with integers in the place of the missing value.
extern const char *const SCHEMA_TYPES[];
const Keyword *schema_keyword(Str name);
// Another clause of the same node, or null.
const Clause *schema_sibling(const Clause *clause, const char *name);

// schema_references.c. Both return a missing value after an error.
Json schema_open_file(SchemaLoader *loader, Str path, Place place);
Json schema_follow(SchemaLoader *loader, Json reference);
void schema_refuse_loops(SchemaLoader *loader);

// schema_check.c
bool checker_visit(Checker *checker, SchemaNode *node, Json value);
// The same, but it reports nothing.
bool checker_fits(Checker *checker, SchemaNode *node, Json value);
// Whether to look for more faults.
bool checker_goes_on(const Checker *checker, bool fits);
// Says what the value must be or do, after its name. Returns false.
bool checker_fault(Checker *checker, const Clause *clause, Json value, const char *format, ...) PRINTF_LIKE(4);
// Adds to the last fault why the value fits none of the clause's schemas.
void checker_explain(Checker *checker, const Clause *clause, Json value);
bool checker_search(Checker *checker, const Clause *clause, size_t index, Json text);
Digest checker_digest(Checker *checker, Json value);
// For a message. It is empty if none is wanted.
Str checker_show(const Checker *checker, Json value);

// schema_values.c
ClauseCheck check_type, check_values, check_bound, check_multiple, check_size, check_pattern;
ClauseCheck check_all, check_choices, check_not, check_condition;

// schema_containers.c
ClauseCheck check_items, check_contains, check_unique;
ClauseCheck check_required, check_members, check_pattern_properties, check_other_properties, check_names;
