// Where a "$ref" leads: a file of the project, and a JSON pointer (RFC 6901) into it.
#include "json/schema_parts.h"

#include "base/path.h"

static Json read_file(SchemaLoader *loader, Str path, Place place) {
    if (!loader->reader || !path_is_below(path, (Str){0}, &(Str){0})) {
        diag_report(loader->diags, DIAG_BAD_SCHEMA, place, "\"%.*s\" is outside the project", STR_ARG(path));
        diag_note(loader->diags, "fix: copy the schema into the project");
        return (Json){0};
    }
    if (loader->files.count >= SCHEMA_MAX_FILES) {
        diag_report(loader->diags, DIAG_LIMIT, place, "a schema can be made of at most %d files", SCHEMA_MAX_FILES);
        return (Json){0};
    }
    Found found = loader->reader->read_file(loader->reader, path);
    if (!found_file_or_report(&found, path, place, loader->diags))
        return (Json){0};
    return json_parse(loader->arena, path, found.bytes, (JsonOptions){0}, loader->diags);
}

Json schema_open_file(SchemaLoader *loader, Str path, Place place) {
    uint32_t index = str_map_add(loader->arena, &loader->file_indices, path, (uint32_t)loader->files.count);
    if (index == loader->files.count) {
        Json root = read_file(loader, path, place);
        VEC_PUSH(loader->arena, &loader->files, root);
    }
    return loader->files.items[index];
}

// Indexed, since a schema may have as many references as definitions.
static const Children *children_of(SchemaLoader *loader, Json container) {
    Arena *arena = loader->arena;
    uint32_t next = (uint32_t)loader->children.count;
    uint32_t index = id_map_add(arena, &loader->children_indices, (uintptr_t)container.node, next);
    if (index == next) {
        Children children = {0};
        JSON_EACH (item, container) {
            Str key =
                json_kind(container) == JSON_OBJECT ? json_key(item) : str_format(arena, "%zu", children.list.count);
            str_map_add(arena, &children.indices, key, (uint32_t)children.list.count);
            VEC_PUSH(arena, &children.list, item);
        }
        VEC_PUSH(arena, &loader->children, children);
    }
    return &loader->children.items[index];
}

// Takes the step that follows the pointer's first slash.
static Str cut_step(Arena *arena, Str *pointer) {
    Str rest = str_skip(*pointer, 1);
    Str step = str_prefix(rest, str_find(rest, '/'));
    *pointer = str_skip(rest, step.size);
    return step_decode(arena, step);
}

static Json follow_pointer(SchemaLoader *loader, Json at, Str pointer, Place place) {
    while (pointer.size && json_exists(at)) {
        Suggestions nearest = {.wrong = cut_step(loader->arena, &pointer)};
        const Children *children = children_of(loader, at);
        uint32_t index = str_map_get(&children->indices, nearest.wrong);
        if (index == NO_INDEX) {
            for (size_t i = 0; diag_wants_suggestions(loader->diags) && i < children->list.count; i++)
                if (json_kind(at) == JSON_OBJECT)
                    suggest_offer(&nearest, json_key(children->list.items[i]));
            Str hint = suggest_text(loader->arena, &nearest);
            diag_report(loader->diags, DIAG_BAD_SCHEMA, place, "this leads nowhere: there is no \"%.*s\"%.*s",
                        STR_ARG(nearest.wrong), STR_ARG(hint));
            return (Json){0};
        }
        at = children->list.items[index];
    }
    return at;
}

static Json root_for(SchemaLoader *loader, Json reference, Str address) {
    const JsonDocument *document = reference.document;
    Json root = {document, document->nodes.items};
    if (!address.size)
        return root;
    Str id = json_string(json_get(root, "$id"));
    if (str_equal(address, str_cut(&id, '#')))
        return root;
    if (str_find(address, ':') == NOT_FOUND)
        return schema_open_file(
            loader, path_join(loader->arena, path_folder(document->file), uri_decode(loader->arena, address)),
            json_place(reference));
    diag_report(loader->diags, DIAG_BAD_SCHEMA, json_place(reference), "Precast fetches no schema, so not \"%.*s\"",
                STR_ARG(address));
    diag_note(loader->diags, "fix: copy it into the project, and write its path from this file's folder");
    return (Json){0};
}

Json schema_follow(SchemaLoader *loader, Json reference) {
    Str fragment = json_string(reference);
    Str address = str_cut(&fragment, '#');
    Str pointer = uri_decode(loader->arena, fragment);
    if (!pointer.size || pointer.data[0] == '/')
        return follow_pointer(loader, root_for(loader, reference, address), pointer, json_place(reference));
    diag_report(loader->diags, DIAG_BAD_SCHEMA, json_place(reference),
                "a reference by name, such as \"#%.*s\", is not supported", STR_ARG(pointer));
    diag_note(loader->diags, "fix: write a JSON pointer, such as \"#/definitions/%.*s\"", STR_ARG(pointer));
    return (Json){0};
}

// `reference` is the last one on the way here.
static bool is_free_of_loops(Diags *diags, SchemaNode *node, Json reference, size_t depth) {
    if (node->is_free_of_loops)
        return true;
    if (node->is_on_path) {
        diag_report(diags, DIAG_BAD_SCHEMA, json_place(reference),
                    "this reference leads back to itself without going into the value, so a check would never end");
        return false;
    }
    if (depth > SCHEMA_MAX_DEPTH) {
        diag_report(diags, DIAG_LIMIT, json_place(node->json), "schemas can nest at most %d deep", SCHEMA_MAX_DEPTH);
        return false;
    }
    node->is_on_path = true;
    for (size_t i = 0; i < node->clauses.count; i++) {
        const Clause *clause = &node->clauses.items[i];
        Json last = clause->keyword->form == FORM_REFERENCE ? clause->json : reference;
        for (size_t k = 0; clause->keyword->stays && k < clause->nodes.count; k++)
            if (!is_free_of_loops(diags, clause->nodes.items[k], last, depth + 1))
                return false;
    }
    node->is_free_of_loops = true;
    return true;
}

void schema_refuse_loops(SchemaLoader *loader) {
    for (size_t i = 0; i < loader->schema->nodes.count; i++)
        if (!is_free_of_loops(loader->diags, loader->schema->nodes.items[i], (Json){0}, 0))
            return;
}
