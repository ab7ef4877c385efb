#include "prefab/data.h"

#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "json/expect.h"

typedef struct Chain {
    const struct Chain *derived;
    Str name;
    uint32_t length;
} Chain;

static const Type *type_of(Library *library, Json root) {
    Json name = json_require(root, "type", JSON_STRING, library->diags);
    const Type *type = json_exists(name) ? library->reader->find_type(library->reader, json_string(name)) : NULL;
    if (type)
        value_note_name(&(ValueReader){.note_former_name = library_note_former_name, .user = library}, name, false,
                        json_string(name), type->name);
    if (!json_exists(name) || (type && type_is_of_assets(type)))
        return type;
    Suggestions suggestions = {.wrong = json_string(name)};
    for (size_t i = 0; (type = library->reader->list_type(library->reader, i)); i++)
        if (type->role == ROLE_ASSET)
            suggest_offer(&suggestions, type->name);
    diag_report(library->diags, DIAG_UNKNOWN_NAME, json_place(name), "no struct \"%.*s\" is marked @asset%.*s",
                STR_ARG(suggestions.wrong), STR_ARG(suggest_text(library->arena, &suggestions)));
    return NULL;
}

static bool extends_chain(Library *library, const Chain *chain, Str name, Place place) {
    Str loop = name;
    const Chain *link = chain;
    while (link && !str_equal(link->name, name))
        link = link->derived;
    for (const Chain *step = chain; link && step != link->derived; step = step->derived)
        loop = str_format(library->arena, "%.*s -> %.*s", STR_ARG(step->name), STR_ARG(loop));
    if (link)
        diag_report(library->diags, DIAG_NESTING_CYCLE, place, "an asset is its own base: %.*s", STR_ARG(loop));
    else if (chain->length >= PREFAB_MAX_NESTING)
        diag_report(library->diags, DIAG_LIMIT, place, "bases are nested deeper than the limit of %d",
                    PREFAB_MAX_NESTING);
    return !link && chain->length < PREFAB_MAX_NESTING;
}

static Component resolve(Library *library, const Found *document, const Chain *derived);

static Value base_of(Library *library, Json root, const Type *type, const Chain *chain) {
    Json written = json_get(root, "base");
    if (!json_expect(written, JSON_STRING, library->diags))
        return type->initial;
    ValueReader values = {.user = library};
    Str name = library_find_asset(&values, written, json_string(written), &(Field){.asset_kind = type->name});
    if (absences_include(library->absences, name))
        name = placeholder_for(library->reader, name, &(Found){0}, type->name);
    if (!name.size || !extends_chain(library, chain, name, json_place(written)))
        return type->initial;
    Found found = library_read(library, name);
    Component base = found_file_or_report(&found, name, json_place(written), library->diags)
                         ? resolve(library, &found, chain)
                         : (Component){0};
    return base.type == type ? base.value : type->initial;
}

// Its faults are reported at their cells, in the table's own words, so that each counts once.
static Value row_value(const Library *library, const Found *document, const Type *type) {
    Library cells = *library;
    cells.diags = diags_create(library->arena);
    cells.rules.listener = NULL; // A listener rewrites what it hears of, and a spreadsheet is never written.
    ValueReader values = {cells.arena, cells.diags, .find_asset = library_find_asset, .user = &cells};
    Value value;
    document->row->read(document->row, &values, type, library->diags, &value);
    return value;
}

static Component resolve(Library *library, const Found *document, const Chain *derived) {
    static const char *const keys[] = {"precast", "$schema", "type", "base", "values", NULL};
    Json root = json_parse(library->arena, document->file, document->bytes,
                           (JsonOptions){.generated = document->generated}, library->diags);
    if (!json_expect_version(root, true, library->diags))
        return (Component){0};
    json_expect_keys(root, keys, library->diags);
    const Type *type = type_of(library, root);
    if (!type)
        return (Component){0};
    if (document->row)
        return (Component){type, row_value(library, document, type)};
    Value base = base_of(library, root, type, &(Chain){derived, document->name, derived ? derived->length + 1 : 0});
    Value own = {0};
    ValueReader values = {library->arena, library->diags, .find_asset = library_find_asset,
                          .note_former_name = library_note_former_name, .user = library};
    if (json_exists(json_get(root, "values")))
        value_read(&values, (ValueTarget){type, NULL, type->name, {0}}, json_get(root, "values"), &own);
    return (Component){type, value_merge(library->arena, type, &base, &own, NULL)};
}

Component data_resolve(Library *library, const Found *document) {
    return resolve(library, document, NULL);
}
