#include "prefab/references.h"

#include "base/path.h"

static void list_values(Buffer *out, Str path, Json value) {
    if (json_kind(value) != JSON_OBJECT || !json_exists(json_first(value))) {
        buffer_format(out, "%s%.*s = %.*s", out->size ? ", " : "", STR_ARG(path),
                      STR_ARG(json_compact(out->arena, value)));
        return;
    }
    JSON_EACH (member, value) {
        bool is_top = path.size == 0 || str_is(path, "components");
        list_values(out,
                    is_top ? json_key(member)
                           : str_format(out->arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(json_key(member))),
                    member);
    }
}

void report_orphan(Library *library, Place place, Str address, Json kept, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(library->arena, format, arguments);
    va_end(arguments);
    Diagnostic *diagnostic = diag_report(library->diags, DIAG_ORPHAN, place, "%.*s", STR_ARG(message));
    diagnostic->address = str_copy(library->diags->arena, address);
    if (library->rules.orphans_warn)
        diag_lower_to_warning(library->diags, diagnostic);
    if (json_kind(kept) == JSON_OBJECT ? json_exists(json_first(kept)) : json_exists(kept)) {
        Buffer values = {.arena = library->arena};
        list_values(&values, json_kind(kept) == JSON_OBJECT ? (Str){0} : json_key(kept), kept);
        diag_note(library->diags, "kept, but not applied: %s", buffer_text(&values).data);
    }
}

// A slip in the spelling comes first, and then a node of the same name somewhere else.
Str document_closest_key(const Document *document, Str wrong) {
    Suggestions suggestions = {.wrong = wrong};
    Str moved = {0};
    for (; document; document = document->root.nested) {
        for (size_t i = 0; i < document->members.count; i++) {
            Str key = document->members.items[i].key;
            suggest_offer(&suggestions, key);
            moved = !moved.size && str_equal(path_file_name(key), path_file_name(wrong)) ? key : moved;
        }
    }
    return moved.size && !suggest_is_close(&suggestions) ? moved : suggestions.names[0];
}

void report_lost_address(Library *library, Place place, Str address, Json kept, const Lookup *lookup) {
    // What is inside a prefab that could not be read is unknown, and that has its own error.
    if (!lookup->searched)
        return;
    Str closest =
        diag_wants_suggestions(library->diags) ? document_closest_key(lookup->searched, lookup->rest) : (Str){0};
    report_orphan(library, place, address, kept, "\"%.*s\" is not in %.*s", STR_ARG(lookup->rest),
                  STR_ARG(lookup->searched->name));
    if (closest.size)
        diag_note(library->diags, "closest: \"%.*s%.*s\"",
                  STR_ARG(str_prefix(address, address.size - lookup->rest.size)), STR_ARG(closest));
    diag_note(library->diags, "fix: correct the address, bring the entity back, or delete this");
}

bool asset_has_kind(Diags *diags, const Found *found, Str kind, Place place) {
    if (str_is(found->kind, "file")) {
        diag_report(diags, DIAG_ASSET_KIND, place, "\"%.*s\" is no scene, prefab or data asset, so it is not cooked",
                    STR_ARG(found->name));
        return false;
    }
    if (kind.size == 0 || found->kind.size == 0 || str_equal_folded(kind, found->kind))
        return true;
    diag_report(diags, DIAG_ASSET_KIND, place, "this needs a %.*s, and \"%.*s\" is a %.*s", STR_ARG(kind),
                STR_ARG(found->name), STR_ARG(found->kind));
    return false;
}

Str library_find_asset(ValueReader *reader, Json written, Str name, const Field *field) {
    Library *library = reader->user;
    Found found = library->reader->find_asset(library->reader, name);
    if (found.outcome == OUTCOME_MISSING && found.is_part) {
        report_orphan(library, json_place(written), name, written, "\"%.*s\" has no such part", STR_ARG(name));
        if (found.name.size)
            diag_note(library->diags, "closest: \"%.*s\"", STR_ARG(found.name));
        return (Str){0};
    }
    Str kind = field ? field->asset_kind : (Str){0};
    const Type *type = kind.size ? library->reader->find_type(library->reader, kind) : NULL;
    bool sound = found_asset_or_report(library->reader, &found, name, json_place(written), library->diags) &&
                 asset_has_kind(library->diags, &found, type && type->role == ROLE_ASSET ? type->name : kind,
                                json_place(written));
    return sound ? found.name : (Str){0};
}
