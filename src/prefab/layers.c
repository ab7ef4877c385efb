// Reading what a document says about each entity: its own fields, and its overrides.
#include "prefab/components.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "json/expect.h"

static const char *const ROOT_KEYS[] = {GENERATED_MERGED, GENERATED_ROOT, "precast", "$schema",    "name",
                                        "active",         "tags",         "layer",   "components", "prefab",
                                        "overrides",      "entities",     NULL};
static const char *const ENTITY_KEYS[] = {GENERATED_SPARE, "before", "name",   "active",    "tags", "layer",
                                          "components",    "parent", "prefab", "overrides", NULL};
static const char *const REFINING_KEYS[] = {"name",   "active",    "tags", "layer", "components", "parent",
                                            "prefab", "overrides", "node", "scene", NULL};
static const char *const OVERRIDE_KEYS[] = {"name", "active", "tags", "layer", "components", "parent", "remove", NULL};

typedef struct LayerReader {
    ValueReader values; // First, so that its callbacks find the rest.
    Library *library;
    Document *document;
    IdMap layers_by_target;
    bool is_refining;
} LayerReader;

static uint32_t find_entity(ValueReader *values, Json written, Str address) {
    LayerReader *reader = (LayerReader *)values;
    uint32_t number = follow_address(reader->library, reader->document, written, MENTION_VALUE, address, NULL).number;
    if (number != NO_INDEX && number != 0)
        VEC_PUSH(reader->library->arena, &reader->document->referred, number);
    return number + 1;
}

static Str find_asset(ValueReader *values, Json written, Str name, const Field *field) {
    const Document *document = ((LayerReader *)values)->document;
    return library_find_asset(values, written, asset_name_in_scene(values->arena, document->scene, name), field);
}

static void check_label(Diags *diags, Json label, const StrVec *valid, const char *what) {
    Str name = json_string(label);
    if (!json_expect(label, JSON_STRING, diags) || !valid || str_index(valid, name) != NOT_FOUND)
        return;
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; i < valid->count; i++)
        suggest_offer(&suggestions, valid->items[i]);
    diag_report(diags, DIAG_UNKNOWN_NAME, json_place(label), "there is no %s \"%.*s\"%.*s", what, STR_ARG(name),
                STR_ARG(suggest_text(diags->arena, &suggestions)));
    diag_note(diags, "fix: use one of the \"%ss\" in precast.json, or add it there", what);
}

void labels_check(const PrefabRules *rules, Json entity, Diags *diags) {
    Json tags = json_get(entity, "tags");
    Json layer = json_get(entity, "layer");
    if (json_kind(tags) == JSON_ARRAY && json_count(tags) > PREFAB_MAX_TAGS)
        diag_report(diags, DIAG_LIMIT, json_place(tags), "an entity has more than the limit of %d tags",
                    PREFAB_MAX_TAGS);
    JSON_EACH (tag, json_kind(tags) == JSON_ARRAY ? tags : (Json){0})
        check_label(diags, tag, rules->tags, "tag");
    if (json_string(layer).size)
        check_label(diags, layer, rules->layers, "layer");
}

static Json take_field(Diags *diags, Json json, const char *key, JsonKind kind, const JsonNode **slot) {
    Json value = json_get(json, key);
    if (!json_expect(value, kind, diags))
        return (Json){0};
    if (*slot)
        diag_report(diags, DIAG_SET_TWICE, json_key_place(value), "\"%s\" is set twice for this entity; remove one",
                    key);
    *slot = value.node;
    return value;
}

static void read_parent(LayerReader *reader, Layer *layer, Json parent) {
    Lookup lookup =
        follow_address(reader->library, reader->document, parent, MENTION_PARENT, json_string(parent), NULL);
    layer->parent_at_need = lookup.instance;
    layer->parent = lookup.number == NO_INDEX ? lookup.instance : lookup.number;
}

// Two objects may speak of one entity, as an instance and its "." override do. They share a layer, so that a field
// which both set is found.
static Layer *layer_for(LayerReader *reader, Json json, uint32_t target, bool is_override) {
    Document *document = reader->document;
    Arena *arena = reader->library->arena;
    uint32_t count = (uint32_t)document->layers.count;
    bool is_alone = !is_override && !json_exists(json_get(json, "overrides"));
    uint32_t index = is_alone ? count : id_map_add(arena, &reader->layers_by_target, target, count);
    if (index == count)
        VEC_PUSH(arena, &document->layers,
                 (Layer){document, json, target, .parent = is_override || target == 0 ? NO_INDEX : 0,
                         .is_override = is_override, .is_refinement = reader->is_refining});
    return &document->layers.items[index];
}

// Values beside a "remove" wait for the entity to be restored. Whoever wrote some under another of its paths, as after
// a merge, has not seen the removal.
static void report_if_removed_by_other_path(LayerReader *reader, const Layer *layer, Json latest) {
    if (!layer->is_override || reader->document->generated || layer->json.node == latest.node ||
        !json_bool(layer_value(layer, layer->remove)))
        return;
    bool latest_removes = json_exists(json_get(latest, "remove"));
    Json removal = latest_removes ? latest : layer->json;
    Json lost = latest_removes ? layer->json : latest;
    if (json_count(lost) == 0 || json_exists(json_get(lost, "remove")))
        return;
    report_orphan(reader->library, json_key_place(lost), json_key(lost), lost,
                  "\"%.*s\" is removed by the override of \"%.*s\", which is another of its paths",
                  STR_ARG(json_key(lost)), STR_ARG(json_key(removal)));
    diag_note(reader->library->diags, "fix: delete that \"remove\", or delete this");
}

static void read_layer(LayerReader *reader, Json json, uint32_t target, bool is_override) {
    Diags *diags = reader->library->diags;
    Layer *layer = layer_for(reader, json, target, is_override);
    take_field(diags, json, "name", JSON_STRING, &layer->name);
    take_field(diags, json, "active", JSON_BOOL, &layer->active);
    take_field(diags, json, "tags", JSON_ARRAY, &layer->tags);
    take_field(diags, json, "layer", JSON_STRING, &layer->layer);
    labels_check(&reader->library->rules, json, diags);
    layer->is_spare = reader->document->generated && json_exists(json_get(json, GENERATED_SPARE));
    Json before = json_get(json, "before");
    if (json_expect(before, JSON_STRING, diags))
        layer->before =
            follow_address(reader->library, reader->document, before, MENTION_PARENT, json_string(before), NULL).number;
    Json remove = take_field(diags, json, "remove", JSON_BOOL, &layer->remove);
    report_if_removed_by_other_path(reader, layer, json);
    Json parent = take_field(diags, json, "parent", JSON_STRING, &layer->parent_address);
    if (target == 0 && is_override && (json_exists(parent) || json_bool(remove)))
        diag_report(diags, DIAG_UNKNOWN_KEY, json_key_place(json), "a file's root cannot be removed or have a parent");
    else if (json_exists(parent) && target != 0)
        read_parent(reader, layer, parent);
    Json components = json_get(json, "components");
    components_read(&reader->values, reader->library->reader, components, &layer->components);
    for (size_t i = 0; i < layer->components.count; i++)
        reader->document->byte_estimate += layer->components.items[i].type->size;
    reader->document->byte_estimate += components.node ? 4 * (uint64_t)components.node->size : 0;
}

static bool sets_builtin(Library *library, Json override, const char *name) {
    const Type *type = builtin_type(library->reader, name);
    bool is_set = false;
    JSON_EACH (member, json_get(override, "components")) {
        Str key = json_key(member);
        is_set |= type && library->reader->find_type(library->reader, str_cut(&key, '.')) == type;
    }
    return is_set;
}

static void warn_if_merged(Library *library, Json override, const Lookup *lookup) {
    if (id_map_get(&lookup->searched->merged, lookup->number - lookup->instance) == NO_INDEX ||
        !(sets_builtin(library, override, "Transform") || sets_builtin(library, override, "Mesh") ||
          json_exists(json_get(override, "remove")) || json_exists(json_get(override, "active"))))
        return;
    diag_report(library->diags, DIAG_OVERRIDE_MERGED, json_key_place(override),
                "the mesh of \"%.*s\" is merged into a group in %.*s, so this does not change how it is drawn",
                STR_ARG(lookup->rest), STR_ARG(lookup->searched->name));
    diag_note(library->diags, "fix: take the node out of the mesh group, or override the entity that draws the group");
}

// A local transform is relative to the parent, so under a new one the same numbers mean another place.
static void warn_if_placed(Library *library, Json override, const Lookup *lookup, const KnownPath *past) {
    if (!sets_builtin(library, override, "Transform") || json_exists(json_get(override, "parent")))
        return;
    Str address = json_key(override);
    Diagnostic *warning = diag_report(library->diags, DIAG_REPARENTED, json_key_place(override),
                                      "\"%.*s\" has a new parent in %.*s, so this Transform now counts from that one",
                                      STR_ARG(lookup->rest), STR_ARG(lookup->searched->name));
    warning->address = str_copy(library->diags->arena, address);
    diag_note(library->diags, "fix: check its place, then write \"%.*s%.*s\" here, or run: precast migrate",
              STR_ARG(str_prefix(address, address.size - lookup->rest.size)), STR_ARG(past->today));
}

// It applies to nothing while its prefab is missing, but what it names must still follow a move or a rename.
static void read_idle_override(LayerReader *reader, Json override) {
    Json parent = json_get(override, "parent");
    if (json_expect(parent, JSON_STRING, reader->library->diags))
        read_parent(reader, &(Layer){0}, parent);
    components_read(&reader->values, reader->library->reader, json_get(override, "components"), &(Components){0});
}

static void read_overrides(LayerReader *reader, const Member *member, Json overrides) {
    Library *library = reader->library;
    if (!json_expect(overrides, JSON_OBJECT, library->diags) || member->is_broken)
        return;
    if (!member->nested) {
        diag_report(library->diags, DIAG_MISSING_KEY, json_key_place(overrides),
                    "\"overrides\" needs a \"prefab\" beside it");
        return;
    }
    JSON_EACH (override, overrides) {
        if (!json_expect_keys(override, OVERRIDE_KEYS, library->diags) && json_kind(override) != JSON_OBJECT)
            continue;
        const KnownPath *past = NULL;
        Lookup lookup = follow_address(library, member->nested, override, MENTION_OVERRIDE, json_key(override), &past);
        if (lookup.number == NO_INDEX && document_placeholder(lookup.searched))
            read_idle_override(reader, override);
        if (lookup.number == NO_INDEX)
            continue;
        read_layer(reader, override, member->number + lookup.number, true);
        warn_if_merged(library, override, &lookup);
        if (past && past->plain.has_moved)
            warn_if_placed(library, override, &lookup, past);
    }
}

static const char *const *keys_of(const Document *document, const Member *member) {
    return member->number == 0                ? (document->generated ? ROOT_KEYS : ROOT_KEYS + 2)
           : json_exists(document->root.base) ? REFINING_KEYS
                                              : ENTITY_KEYS + !document->generated;
}

static void read_member(LayerReader *reader, const Member *member) {
    const char *const *keys = keys_of(reader->document, member);
    if (!json_expect_keys(member->json, keys, reader->library->diags) && json_kind(member->json) != JSON_OBJECT)
        return;
    reader->is_refining = false;
    if (json_exists(member->base))
        read_layer(reader, member->base, member->number, false);
    reader->is_refining = json_exists(member->base);
    read_layer(reader, member->json, member->number, false);
    read_overrides(reader, member, json_get(member->json, "overrides"));
}

static LayerReader layer_reader(Library *library, Document *document) {
    return (LayerReader){{library->arena, library->diags, .ignores_limits = library->rules.ignores_limits,
                          .find_entity = find_entity, .find_asset = find_asset,
                          .note_former_name = library_note_former_name, .user = library},
                         library,
                         .document = document};
}

void document_read_member(Library *library, Document *document, const Member *member) {
    LayerReader reader = layer_reader(library, document);
    read_member(&reader, member);
}

void document_read_layers(Library *library, Document *document) {
    LayerReader reader = layer_reader(library, document);
    read_member(&reader, &document->root);
    JSON_EACH (merged, document->generated ? json_get(document->json, GENERATED_MERGED) : (Json){0})
        id_map_add(library->arena, &document->merged, document_find(document, json_key(merged)).number, 0);
    for (size_t i = 0; i < document->members.count; i++)
        read_member(&reader, &document->members.items[i]);
}
