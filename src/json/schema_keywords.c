// Every keyword that the validator knows is one row here.
#include "json/schema_parts.h"

const Keyword SCHEMA_KEYWORDS[] = {
    {"type", FORM_TYPES, .check = check_type},
    {"enum", FORM_VALUES, .check = check_values},
    {"const", FORM_VALUE, .check = check_values},
    {"minimum", FORM_NUMBER, JSON_NUMBER, check_bound, .bound = BOUND_LEAST},
    {"maximum", FORM_NUMBER, JSON_NUMBER, check_bound, .bound = BOUND_MOST},
    {"exclusiveMinimum", FORM_NUMBER, JSON_NUMBER, check_bound, .bound = BOUND_ABOVE},
    {"exclusiveMaximum", FORM_NUMBER, JSON_NUMBER, check_bound, .bound = BOUND_BELOW},
    {"multipleOf", FORM_DIVISOR, JSON_NUMBER, .check = check_multiple},
    {"minLength", FORM_COUNT, JSON_STRING, check_size, .bound = BOUND_LEAST},
    {"maxLength", FORM_COUNT, JSON_STRING, check_size, .bound = BOUND_MOST},
    {"pattern", FORM_PATTERN, JSON_STRING, .check = check_pattern},
    {"items", FORM_ITEMS, JSON_ARRAY, .check = check_items},
    {"additionalItems", .form = FORM_SCHEMA},
    {"minItems", FORM_COUNT, JSON_ARRAY, check_size, .bound = BOUND_LEAST},
    {"maxItems", FORM_COUNT, JSON_ARRAY, check_size, .bound = BOUND_MOST},
    {"uniqueItems", FORM_FLAG, JSON_ARRAY, .check = check_unique},
    {"contains", FORM_SCHEMA, JSON_ARRAY, .check = check_contains},
    {"properties", FORM_BY_NAME, JSON_OBJECT, .check = check_members},
    {"patternProperties", FORM_BY_PATTERN, JSON_OBJECT, .check = check_pattern_properties},
    {"additionalProperties", FORM_SCHEMA, JSON_OBJECT, .check = check_other_properties},
    {"required", FORM_NAMES, JSON_OBJECT, .check = check_required},
    {"minProperties", FORM_COUNT, JSON_OBJECT, check_size, .bound = BOUND_LEAST},
    {"maxProperties", FORM_COUNT, JSON_OBJECT, check_size, .bound = BOUND_MOST},
    {"propertyNames", FORM_SCHEMA, JSON_OBJECT, .check = check_names},
    {"dependencies", FORM_DEPENDENCIES, JSON_OBJECT, check_members, .stays = true},
    {"allOf", FORM_SCHEMAS, .check = check_all, .stays = true},
    {"anyOf", FORM_SCHEMAS, .check = check_choices, .stays = true},
    {"oneOf", FORM_SCHEMAS, .check = check_choices, .bound = BOUND_MOST, .stays = true},
    {"not", FORM_SCHEMA, .check = check_not, .stays = true},
    {"if", FORM_SCHEMA, .check = check_condition, .stays = true},
    {"then", FORM_SCHEMA, .stays = true},
    {"else", FORM_SCHEMA, .stays = true},
    {"$ref", FORM_REFERENCE, .check = check_all, .stays = true},
    {"definitions", .form = FORM_BY_NAME},
    {"$defs", .form = FORM_BY_NAME},
    {"$id", .form = FORM_ID},
    {"$schema", .form = FORM_TEXT},
    {"$comment", .form = FORM_TEXT},
    {"title", .form = FORM_TEXT},
    {"description", .form = FORM_TEXT},
    {"default", .form = FORM_ANY},
    {"examples", .form = FORM_ANY},
    {"readOnly", .form = FORM_FLAG},
    {"writeOnly", .form = FORM_FLAG},
    {"format", .form = FORM_UNCHECKED},
    {"contentEncoding", .form = FORM_UNCHECKED},
    {"contentMediaType", .form = FORM_UNCHECKED},
    {"prefixItems", .form = FORM_FOREIGN},
    {"minContains", .form = FORM_FOREIGN},
    {"maxContains", .form = FORM_FOREIGN},
    {"unevaluatedItems", .form = FORM_FOREIGN},
    {"unevaluatedProperties", .form = FORM_FOREIGN},
    {"dependentRequired", .form = FORM_FOREIGN},
    {"dependentSchemas", .form = FORM_FOREIGN},
    {"$anchor", .form = FORM_FOREIGN},
    {"$dynamicAnchor", .form = FORM_FOREIGN},
    {"$dynamicRef", .form = FORM_FOREIGN},
    {"$recursiveAnchor", .form = FORM_FOREIGN},
    {"$recursiveRef", .form = FORM_FOREIGN},
    {0},
};

const char *const SCHEMA_TYPES[] = {"integer", "null", "boolean", "number", "string", "array", "object", NULL};

const Keyword *schema_keyword(Str name) {
    for (const Keyword *keyword = SCHEMA_KEYWORDS; keyword->name; keyword++)
        if (str_is(name, keyword->name))
            return keyword;
    return NULL;
}

const Clause *schema_sibling(const Clause *clause, const char *name) {
    for (size_t i = 0; i < clause->owner->clauses.count; i++)
        if (strcmp(clause->owner->clauses.items[i].keyword->name, name) == 0)
            return &clause->owner->clauses.items[i];
    return NULL;
}
