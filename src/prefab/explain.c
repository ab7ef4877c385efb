#include "prefab/explain.h"

#include "prefab/components.h"
#include "prefab/name_paths.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"

static const char *const FACTS[] = {"name", "active", "tags", "layer", "parent", "remove", NULL};

typedef struct Explainer {
    ValueNames names; // First, so that its callback finds the rest.
    Prefab *prefab;
    Arena *arena;
    uint32_t entity;
    Explanation *out;
} Explainer;

static Str entity_address(const ValueNames *names, uint32_t number) {
    const Explainer *explainer = (const Explainer *)names;
    return prefab_entity_address(explainer->arena, explainer->prefab, number - 1);
}

static Str value_text(const Explainer *explainer, const Type *type, const Value *value, const ValueNames *names) {
    return value ? value_json(explainer->arena, type, value, names) : STR("null");
}

static void add_layer(Explainer *explainer, const Applied *applied, const JsonNode *source, Str value) {
    const Layer *layer = applied->layer;
    bool on_instance = explainer->prefab->entities[explainer->entity].member->nested && layer->target != 0;
    const char *kind = layer->is_refinement                ? (layer->json.document->has_lines ? "manifest" : "script")
                       : layer->document->is_placeholder   ? "placeholder"
                       : layer->document->generated        ? "scene"
                       : layer->is_override || on_instance ? "override"
                                                           : "prefab";
    uint32_t line = place_line(json_key_place(source ? layer_value(layer, source) : layer->json));
    VEC_PUSH(explainer->arena, &explainer->out->layers, (Contribution){kind, layer->json.document->file, line, value});
}

static void write_fact(const Explainer *explainer, JsonWriter *writer, size_t fact) {
    const Entity *entity = &explainer->prefab->entities[explainer->entity];
    EntityFacts facts = prefab_entity_facts(explainer->prefab, explainer->entity);
    Str name = str_from(FACTS[fact]);
    if (str_is(name, "name") || str_is(name, "layer"))
        json_write_string(writer, str_is(name, "name") ? facts.name : facts.layer);
    else if (str_is(name, "active") || str_is(name, "remove"))
        json_write_bool(writer, str_is(name, "active") ? facts.active : explainer->out->is_removed);
    else if (str_is(name, "tags"))
        json_write_raw(writer, json_exists(facts.tags) ? json_compact(explainer->arena, facts.tags) : STR("[]"));
    else if (entity->parent == NO_INDEX)
        json_write_null(writer);
    else
        json_write_string(writer, entity_address(&explainer->names, entity->parent + 1));
}

// `only` is one of FACTS, or NOT_FOUND for the whole entity. With a null layer, it writes what they come to.
static Str entity_text(const Explainer *explainer, const Layer *layer, size_t only, const JsonNode **source) {
    const JsonNode *written[] = {layer ? layer->name : NULL,           layer ? layer->active : NULL,
                                 layer ? layer->tags : NULL,           layer ? layer->layer : NULL,
                                 layer ? layer->parent_address : NULL, layer ? layer->remove : NULL};
    Buffer text = {.arena = explainer->arena};
    JsonWriter writer = {.out = &text};
    if (only == NOT_FOUND)
        json_begin_object(&writer);
    for (size_t fact = 0; FACTS[fact]; fact++) {
        if ((only != NOT_FOUND && fact != only) || (layer && !written[fact]))
            continue;
        if (only == NOT_FOUND)
            json_member(&writer, FACTS[fact]);
        else
            *source = written[fact];
        if (layer)
            json_write_copy(&writer, layer_value(layer, written[fact]));
        else
            write_fact(explainer, &writer, fact);
    }
    if (only != NOT_FOUND)
        return buffer_text(&text);
    Components components =
        layer ? layer->components : prefab_entity_components(explainer->prefab, explainer->entity, explainer->arena);
    for (size_t i = 0; i < components.count; i++)
        value_write(json_write_key(&writer, components.items[i].type->name), components.items[i].type,
                    &components.items[i].value, layer ? NULL : &explainer->names);
    json_end_object(&writer);
    return buffer_text(&text);
}

static void explain_entity(Explainer *explainer, size_t only) {
    const Prefab *prefab = explainer->prefab;
    const JsonNode *source = NULL;
    for (uint32_t i = prefab->entities[explainer->entity].first_applied; i != NO_INDEX;
         i = prefab->applied.items[i].next) {
        Str text = entity_text(explainer, prefab->applied.items[i].layer, only, &source);
        if (text.size)
            add_layer(explainer, &prefab->applied.items[i], source, text);
    }
    explainer->out->value = entity_text(explainer, NULL, only, &source);
}

static void add_default(Explainer *explainer, const Type *type, Str path) {
    const Field *field = type_find_field(type, str_prefix(path, str_find(path, '.')));
    Declared place = type_declared_at(field ? field->declared : type->declared);
    bool is_builtin = type->origin == ORIGIN_BUILTIN;
    const Value *value = value_part(explainer->arena, &type, &type->initial, path);
    Contribution layer = {"default", is_builtin ? (Str){0} : place.file, is_builtin ? 0 : place.line,
                          value_text(explainer, type, value, NULL)};
    VEC_PUSH(explainer->arena, &explainer->out->layers, layer);
}

static void explain_component(Explainer *explainer, const Type *type, Str path) {
    Prefab *prefab = explainer->prefab;
    const Type *part_type = type;
    add_default(explainer, type, path);
    for (uint32_t i = prefab->entities[explainer->entity].first_applied; i != NO_INDEX;
         i = prefab->applied.items[i].next) {
        const Component *patch = components_find(&prefab->applied.items[i].layer->components, type);
        part_type = type;
        const Value *part = patch ? value_part(explainer->arena, &part_type, &patch->value, path) : NULL;
        if (part)
            add_layer(explainer, &prefab->applied.items[i], part->source, value_text(explainer, part_type, part, NULL));
    }
    Components components = prefab_entity_components(prefab, explainer->entity, explainer->arena);
    const Component *merged = components_find(&components, type);
    part_type = type;
    const Value *part = merged ? value_part(explainer->arena, &part_type, &merged->value, path) : NULL;
    explainer->out->value = value_text(explainer, part_type, part, &explainer->names);
}

// Reading an empty object at the path gives the same errors as a file that spelt it so.
static const Type *checked_type(Explainer *explainer, Str path) {
    Library *library = &explainer->prefab->library;
    Str rest = path;
    const Type *type = library->reader->find_type(library->reader, str_cut(&rest, '.'));
    const Type *part = type;
    if (type)
        value_part(explainer->arena, &part, NULL, rest);
    if (part && type->role == ROLE_COMPONENT)
        return type;
    Buffer text = {.arena = explainer->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_raw(json_write_key(&writer, path), STR("{}"));
    json_end_object(&writer);
    ValueReader values = {.arena = explainer->arena, .diags = library->diags};
    Json probe = json_parse(explainer->arena, (Str){0}, buffer_text(&text), (JsonOptions){.generated = true}, NULL);
    components_read(&values, library->reader, probe, &(Components){0});
    return NULL;
}

bool prefab_explain(Prefab *prefab, Str address, Str path, Explanation *explanation) {
    Lookup lookup = document_find(prefab->document, address);
    Str by_ids = address_in_ids(&prefab->library, &lookup, address);
    lookup = by_ids.size ? document_find(prefab->document, by_ids) : lookup;
    Explainer explainer = {{entity_address}, prefab, prefab->library.arena, lookup.number, explanation};
    *explanation = (Explanation){0};
    if (lookup.number == NO_INDEX && document_placeholder(lookup.searched)) {
        diag_report(prefab->library.diags, DIAG_UNKNOWN_NAME, place_of_file(prefab->document->file),
                    "\"%.*s\" would be inside \"%.*s\", which is missing", STR_ARG(address),
                    STR_ARG(document_placeholder(lookup.searched)->name));
        return false;
    }
    if (lookup.number == NO_INDEX) {
        Str closest = closest_address(&prefab->library, &lookup);
        diag_report(prefab->library.diags, DIAG_UNKNOWN_NAME, place_of_file(prefab->document->file),
                    "there is no entity \"%.*s\"; the closest is \"%.*s%.*s\"", STR_ARG(address),
                    STR_ARG(str_prefix(address, address.size - lookup.rest.size)),
                    STR_ARG(closest.size ? closest : STR(".")));
        note_shared_path(&prefab->library, &lookup);
        return false;
    }
    explanation->is_removed = prefab->entities[lookup.number].row == NO_INDEX;
    if (path.size == 0 || str_choice(path, FACTS) != NOT_FOUND) {
        explain_entity(&explainer, str_choice(path, FACTS));
        return true;
    }
    const Type *type = checked_type(&explainer, path);
    str_cut(&path, '.');
    if (type)
        explain_component(&explainer, type, path);
    return type != NULL;
}
