// Checks a schema and makes its graph. Nodes are filled in the order in which they are met, so nothing here recurses.
#include "json/expect.h"
#include "json/schema_parts.h"

#include "os/program.h"

static SchemaNode *node_for(SchemaLoader *loader, Json json) {
    Schema *schema = loader->schema;
    uint32_t next = (uint32_t)schema->nodes.count;
    uint32_t index = id_map_add(loader->arena, &loader->node_indices, (uintptr_t)json.node, next);
    if (index == next)
        VEC_PUSH(loader->arena, &schema->nodes,
                 arena_copy(loader->arena, &(SchemaNode){json, .index = index}, 1, sizeof(SchemaNode)));
    return schema->nodes.items[index];
}

static bool expect_schema(SchemaLoader *loader, Json json) {
    JsonKind kind = json_kind(json);
    if (kind != JSON_OBJECT && kind != JSON_BOOL && kind != JSON_MISSING)
        diag_report(loader->diags, DIAG_BAD_SCHEMA, json_place(json), "a schema is an object, true or false, not %s",
                    json_kind_text(kind));
    return kind == JSON_OBJECT || kind == JSON_BOOL;
}

static void add_schema(SchemaLoader *loader, Clause *clause, Json json) {
    if (expect_schema(loader, json))
        VEC_PUSH(loader->arena, &clause->nodes, node_for(loader, json));
}

static void demand(SchemaLoader *loader, const Clause *clause, bool holds, const char *wanted) {
    if (!holds)
        diag_report(loader->diags, DIAG_BAD_SCHEMA, json_place(clause->json), "\"%s\" must be %s",
                    clause->keyword->name, wanted);
}

static bool is_first_warning(SchemaLoader *loader, Str about) {
    uint32_t next = (uint32_t)loader->warned.count;
    return str_map_add(loader->arena, &loader->warned, about, next) == next;
}

void *regex_allocate(size_t size, void *arena) {
    return arena_alloc(arena, size, 1);
}

static RegexEntry *find_regex_module(Arena *arena, Str *reason) {
    return (RegexEntry *)os_module_function(arena, REGEX_MODULE, REGEX_ENTRY, reason);
}

bool schema_patterns_work(Arena *arena, Str *reason) {
    return find_regex_module(arena, reason) != NULL;
}

static bool start_regex_engine(SchemaLoader *loader, Place place) {
    Str reason = {0};
    RegexEntry *entry = find_regex_module(loader->arena, &reason);
    if (!entry) {
        diag_report(loader->diags, DIAG_PART_MISSING, place, "patterns need the " REGEX_MODULE " module: %.*s",
                    STR_ARG(reason));
        diag_note(loader->diags, "fix: " SCHEMA_PATTERNS_FIX);
        return false;
    }
    loader->schema->regex = entry();
    loader->schema->engine = loader->schema->regex->create(regex_allocate, loader->arena);
    return true;
}

static void add_pattern(SchemaLoader *loader, Clause *clause, Str pattern, Place place) {
    Schema *schema = loader->schema;
    char reason[256];
    if (!schema->engine && !start_regex_engine(loader, place))
        return;
    const Regex *regex =
        schema->regex->compile(schema->engine, str_chars(pattern), pattern.size, reason, sizeof reason);
    if (!regex)
        diag_report(loader->diags, DIAG_BAD_SCHEMA, place, "this pattern cannot be used: %s", reason);
    VEC_PUSH(loader->arena, &clause->regexes, regex);
}

static void add_type(SchemaLoader *loader, Clause *clause, Json name) {
    clause->count |= (size_t)1 << json_expect_choice(name, SCHEMA_TYPES, 0, loader->diags);
}

static void add_value(SchemaLoader *loader, Clause *clause, Json value) {
    Digest digest = json_digest(value);
    str_map_add(loader->arena, &clause->names, str_copy(loader->arena, (Str){(const char *)&digest, sizeof digest}), 0);
}

static void add_name(SchemaLoader *loader, Clause *clause, Json name) {
    if (json_expect(name, JSON_STRING, loader->diags))
        str_map_add(loader->arena, &clause->names, json_string(name), (uint32_t)clause->names.count);
}

static void add_member(SchemaLoader *loader, Clause *clause, Json member) {
    if (clause->keyword->form == FORM_BY_PATTERN)
        add_pattern(loader, clause, json_key(member), json_key_place(member));
    else
        str_map_add(loader->arena, &clause->names, json_key(member), (uint32_t)clause->nodes.count);
    if (clause->keyword->form == FORM_DEPENDENCIES && json_kind(member) == JSON_ARRAY)
        VEC_PUSH(loader->arena, &clause->nodes, node_for(loader, member));
    else
        add_schema(loader, clause, member);
}

typedef void Adder(SchemaLoader *loader, Clause *clause, Json item);

static void add_each(SchemaLoader *loader, Clause *clause, JsonKind kind, Adder *add) {
    if (json_expect(clause->json, kind, loader->diags))
        JSON_EACH (item, clause->json)
            add(loader, clause, item);
}

static void add_one_or_each(SchemaLoader *loader, Clause *clause, Adder *add) {
    if (json_kind(clause->json) == JSON_ARRAY)
        add_each(loader, clause, JSON_ARRAY, add);
    else
        add(loader, clause, clause->json);
}

static void read_number(SchemaLoader *loader, Clause *clause) {
    Json json = clause->json;
    if (!json_expect(json, JSON_NUMBER, loader->diags))
        return;
    if (clause->keyword->form == FORM_DIVISOR) {
        demand(loader, clause, json_sign(json) > 0 && json_significant_digits(json) <= JSON_MAX_DIVISOR_DIGITS,
               "more than 0, with at most 18 significant digits");
    } else if (clause->keyword->form == FORM_COUNT) {
        demand(loader, clause, json_sign(json) >= 0 && json_is_whole(json), "a whole number, 0 or more");
        clause->count = (size_t)MIN(MAX(json_number(json).real, 0), UINT32_MAX);
    }
}

static void read_reference(SchemaLoader *loader, Clause *clause) {
    if (json_expect(clause->json, JSON_STRING, loader->diags))
        add_schema(loader, clause, schema_follow(loader, clause->json));
    if (clause->nodes.count)
        clause->nodes.items[0]->is_shared = true;
}

static void read_id(SchemaLoader *loader, const Clause *clause) {
    Json id = clause->json;
    if (json_expect(id, JSON_STRING, loader->diags) && clause->owner->json.node != id.document->nodes.items &&
        !str_starts_with(json_string(id), "#") && is_first_warning(loader, STR("$id")))
        diag_report(loader->diags, DIAG_SCHEMA_IGNORED, json_key_place(id),
                    "an inner \"$id\" has no effect: every \"$ref\" starts at its own file");
}

static void report_unsupported(SchemaLoader *loader, const Clause *clause) {
    const char *name = clause->keyword->name;
    if (clause->keyword->form == FORM_FOREIGN)
        diag_report(loader->diags, DIAG_BAD_SCHEMA, json_key_place(clause->json),
                    "\"%s\" belongs to a later draft, and Precast reads draft-07", name);
    else if (is_first_warning(loader, str_from(name)))
        diag_report(loader->diags, DIAG_SCHEMA_IGNORED, json_key_place(clause->json),
                    "\"%s\" is not checked; \"pattern\" is", name);
}

static void read_clause(SchemaLoader *loader, Clause *clause) {
    Json json = clause->json;
    KeywordForm form = clause->keyword->form;
    if ((form == FORM_TYPES || form == FORM_SCHEMAS) && json_kind(json) == JSON_ARRAY)
        demand(loader, clause, json_exists(json_first(json)), "a list of one or more");
    switch (form) {
    case FORM_ANY: break;
    case FORM_TEXT: json_expect(json, JSON_STRING, loader->diags); break;
    case FORM_FLAG: json_expect(json, JSON_BOOL, loader->diags); break;
    case FORM_NUMBER:
    case FORM_DIVISOR:
    case FORM_COUNT: read_number(loader, clause); break;
    case FORM_TYPES: add_one_or_each(loader, clause, add_type); break;
    case FORM_VALUE: add_value(loader, clause, json); break;
    case FORM_VALUES: add_each(loader, clause, JSON_ARRAY, add_value); break;
    case FORM_NAMES: add_each(loader, clause, JSON_ARRAY, add_name); break;
    case FORM_PATTERN:
        if (json_expect(json, JSON_STRING, loader->diags))
            add_pattern(loader, clause, json_string(json), json_place(json));
        break;
    case FORM_SCHEMA: add_schema(loader, clause, json); break;
    case FORM_SCHEMAS: add_each(loader, clause, JSON_ARRAY, add_schema); break;
    case FORM_ITEMS: add_one_or_each(loader, clause, add_schema); break;
    case FORM_BY_NAME:
    case FORM_BY_PATTERN:
    case FORM_DEPENDENCIES: add_each(loader, clause, JSON_OBJECT, add_member); break;
    case FORM_REFERENCE: read_reference(loader, clause); break;
    case FORM_ID: read_id(loader, clause); break;
    case FORM_UNCHECKED:
    case FORM_FOREIGN: report_unsupported(loader, clause); break;
    }
}

static void add_clause(SchemaLoader *loader, SchemaNode *node, const Keyword *keyword, Json json) {
    Clause clause = {keyword, node, .json = json};
    read_clause(loader, &clause);
    VEC_PUSH(loader->arena, &node->clauses, clause);
}

static void warn_of_unknown_keyword(SchemaLoader *loader, Json member) {
    Suggestions nearest = {.wrong = json_key(member)};
    if (!is_first_warning(loader, nearest.wrong))
        return;
    for (const Keyword *keyword = SCHEMA_KEYWORDS; keyword->name; keyword++)
        if (keyword->form != FORM_FOREIGN)
            suggest_offer(&nearest, str_from(keyword->name));
    Str hint = suggest_is_close(&nearest) ? suggest_text(loader->arena, &nearest) : (Str){0};
    diag_report(loader->diags, DIAG_SCHEMA_IGNORED, json_key_place(member),
                "\"%.*s\" is no keyword of draft-07, and has no effect%.*s", STR_ARG(nearest.wrong), STR_ARG(hint));
}

static bool is_of_known_draft(SchemaLoader *loader, Json object) {
    static const char *const names[] = {"http://json-schema.org/draft-07/schema",
                                        "https://json-schema.org/draft-07/schema", NULL};
    Json draft = json_get(object, "$schema");
    Str rest = json_string(draft);
    if (json_kind(draft) != JSON_STRING || str_choice(str_cut(&rest, '#'), names) != NOT_FOUND)
        return true;
    diag_report(loader->diags, DIAG_BAD_SCHEMA, json_place(draft), "Precast reads draft-07, not \"%.*s\"",
                STR_ARG(json_string(draft)));
    diag_note(loader->diags, "fix: write \"%s#\"; any keyword that does not carry over is then named", names[0]);
    return false;
}

static void fill_node(SchemaLoader *loader, SchemaNode *node) {
    if (json_kind(node->json) == JSON_ARRAY) {
        add_clause(loader, node, schema_keyword(STR("required")), node->json);
        return;
    }
    if (!is_of_known_draft(loader, node->json))
        return;
    bool refers = json_exists(json_get(node->json, "$ref"));
    JSON_EACH (member, node->json) {
        const Keyword *keyword = schema_keyword(json_key(member));
        if (!keyword) {
            warn_of_unknown_keyword(loader, member);
        } else if (refers && keyword->form != FORM_REFERENCE && (keyword->check || keyword->stays)) {
            diag_report(loader->diags, DIAG_SCHEMA_IGNORED, json_key_place(member),
                        "in draft-07, \"%s\" has no effect beside \"$ref\"", keyword->name);
            diag_note(loader->diags, "fix: put the reference in an \"allOf\"");
        } else {
            add_clause(loader, node, keyword, member);
        }
    }
}

static Schema *load(SchemaLoader *loader, Json root) {
    Schema *schema = loader->schema = ARENA_NEW(loader->arena, Schema);
    size_t errors = loader->diags->error_count;
    if (!expect_schema(loader, root))
        return NULL;
    node_for(loader, root);
    size_t files_seen = 0;
    for (size_t i = 0; i < schema->nodes.count; i++) {
        // A file says its draft at its root, even if only a part of it is used.
        for (; files_seen < loader->files.count; files_seen++)
            if (!is_of_known_draft(loader, loader->files.items[files_seen]))
                return NULL;
        fill_node(loader, schema->nodes.items[i]);
    }
    if (loader->diags->error_count == errors)
        schema_refuse_loops(loader);
    return loader->diags->error_count == errors ? schema : NULL;
}

Schema *schema_load(Arena *arena, Json root, Reader *reader, Diags *diags) {
    return load(&(SchemaLoader){arena, reader, .diags = diags}, root);
}

Schema *schema_read(Arena *arena, Str path, Place place, Reader *reader, Diags *diags) {
    SchemaLoader loader = {arena, reader, .diags = diags};
    return load(&loader, schema_open_file(&loader, path, place));
}
