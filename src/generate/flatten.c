// Merges what a script or a manifest says of an entity, patch by patch, and checks it on the way.
#include "generate/lod_sets.h"
#include "prefab/references.h"
#include "json/expect.h"

typedef struct Flattener {
    ValueReader values; // First, so that its callbacks find the rest.
    ValueNames names;
    Generation *generation;
    Blueprint *blueprint;
    Flattening flattening;
    bool is_from_script; // What is being read.
    Arena scratch;       // For one entity.
    StrVec addresses;    // What the numbers of its entity references stand for.
} Flattener;

static Str key_for(Flattener *flattener, Str key) {
    if (flattener->flattening != FLATTEN_TO_FILE)
        return key;
    Buffer text = {.arena = &flattener->scratch};
    for (size_t i = 0; i < key.size; i++)
        buffer_add(&text, key.data[i] == '/' ? STR("~1") : (Str){key.data + i, 1});
    return buffer_text(&text);
}

// What lies inside a nested prefab is checked when this one is resolved.
static Str address_for(Flattener *flattener, Json written, Str address) {
    const Blueprint *blueprint = flattener->blueprint;
    Str rest = {0};
    uint32_t index =
        blueprint->layer ? blueprint_find(blueprint, flattener->generation->view, address, &rest) : NO_INDEX;
    const Placement *found = index == NO_INDEX ? NULL : &blueprint->placements.items[index];
    if (!blueprint->layer)
        return key_for(flattener, address);
    if (found && (!rest.size || json_exists(json_get(found->json, "prefab")))) {
        Str key = key_for(flattener, found->key);
        return rest.size ? str_format(&flattener->scratch, "%.*s/%.*s", STR_ARG(key), STR_ARG(rest)) : key;
    }
    if (!str_is(address, ".") && !blueprint->is_excerpt && !json_exists(json_get(blueprint->json, "prefab")))
        value_report(&flattener->values, DIAG_UNKNOWN_NAME, json_place(written), "the prefab has no entity \"%.*s\"",
                     STR_ARG(address));
    return address;
}

static uint32_t find_entity(ValueReader *values, Json written, Str address) {
    Flattener *flattener = (Flattener *)values;
    Str spelt = address_for(flattener, written, address);
    VEC_PUSH(&flattener->scratch, &flattener->addresses, spelt);
    return (uint32_t)flattener->addresses.count;
}

static Str entity_address(const ValueNames *names, uint32_t number) {
    const Flattener *flattener = (const void *)((const char *)names - offsetof(Flattener, names));
    return flattener->addresses.items[number - 1];
}

static Str find_asset(ValueReader *values, Json written, Str name, const Field *field) {
    (void)field;
    const Flattener *flattener = (Flattener *)values;
    SceneView *view = flattener->generation->view;
    Reader *reader = view->views->reader;
    name = asset_name_in_scene(values->arena, view->name, name);
    Found found = reader->find_owner(reader, name);
    // A script is told at once, at its line. For the rest, resolving the prefab warns or fails.
    if (found.outcome == OUTCOME_MISSING && name.size && !flattener->is_from_script)
        return name;
    if (!found_asset_or_report(reader, &found, name, json_place(written), values->diags))
        return (Str){0};
    bool is_own_mesh = str_equal(found.owner, view->name) && str_starts_with(found.part, "mesh/");
    if (is_own_mesh && flattener->flattening == FLATTEN_PATCHES &&
        !drawing_called(view, &flattener->generation->meshes, str_skip(found.part, strlen("mesh/"))).key.size)
        value_report(values, DIAG_ASSET_MISSING, json_place(written), "the scene has no \"#%.*s\"",
                     STR_ARG(found.part));
    return found.name;
}

static void combine(Flattener *flattener, Components *components, Component patch) {
    Component *own = components_find(components, patch.type);
    if (own)
        own->value = value_combine(&flattener->scratch, patch.type, &own->value, &patch.value);
    else
        VEC_PUSH(&flattener->scratch, components, patch);
}

static void read_patch(Flattener *flattener, Components *components, const Type *type, Json json) {
    Component patch = {type, {.state = json_kind(json) == JSON_NULL ? VALUE_REMOVED : VALUE_UNSET}};
    if (patch.value.state == VALUE_UNSET)
        value_read(&flattener->values, (ValueTarget){type, NULL, type->name, {0}}, json, &patch.value);
    const Component *own = components_find(components, type);
    // What is removed and then added starts from its defaults, whatever lies below.
    if (own && own->value.state == VALUE_REMOVED && patch.value.state == VALUE_SET)
        patch.value = value_merge(&flattener->scratch, type, &type->initial, &patch.value, NULL);
    combine(flattener, components, patch);
}

static void read_said(Flattener *flattener, Components *components, Json object) {
    Reader *reader = flattener->generation->view->views->reader;
    Components said = {0};
    if (!flattener->blueprint->layer)
        return;
    if (!flattener->is_from_script) {
        components_read(&flattener->values, reader, object, &said);
        for (size_t i = 0; i < said.count; i++)
            combine(flattener, components, said.items[i]);
        return;
    }
    JSON_EACH (patches, object) {
        const Type *type = components_type(&flattener->values, reader, patches, json_key(patches), (Str){0});
        JSON_EACH (patch, type ? patches : (Json){0})
            read_patch(flattener, components, type, patch);
    }
}

static Components components_of(Flattener *flattener, const Placement *placement) {
    Subject subject = subject_of(&flattener->scratch, flattener->generation, flattener->blueprint, placement);
    SceneComponents own =
        flattener->flattening == FLATTEN_PATCHES ? (SceneComponents){0} : generate_components(&subject);
    Components components = {0};
    bool is_from_script = flattener->is_from_script;
    flattener->is_from_script = false;
    for (size_t i = 0; i < own.count; i++)
        read_patch(flattener, &components, own.items[i].type,
                   json_parse(&flattener->scratch, subject.view->file, own.items[i].json,
                              (JsonOptions){.generated = true}, NULL));
    flattener->is_from_script = is_from_script;
    read_said(flattener, &components, json_get(subject_json(&subject), "components"));
    return components;
}

static void write_components(JsonWriter *writer, Flattener *flattener, const Components *components) {
    if (components->count == 0)
        return;
    json_begin_object(json_member(writer, "components"));
    VEC_EACH (const Component, each, components)
        value_write(json_write_key(writer, each->type->name), each->type, &each->value, &flattener->names);
    json_end_object(writer);
}

static void write_fields(JsonWriter *writer, Flattener *flattener, Json json);

static void write_overrides(JsonWriter *writer, Flattener *flattener, Json overrides) {
    json_begin_object(writer);
    JSON_EACH (override, overrides) {
        Components components = {0};
        read_said(flattener, &components, json_get(override, "components"));
        json_begin_object(json_write_key(writer, json_key(override)));
        write_fields(writer, flattener, override);
        write_components(writer, flattener, &components);
        json_end_object(writer);
    }
    json_end_object(writer);
}

static void write_fields(JsonWriter *writer, Flattener *flattener, Json json) {
    static const char *const written_elsewhere[] = {"precast", "node", "scene", "components", "entities", NULL};
    const SceneView *view = flattener->generation->view;
    JSON_EACH (member, json) {
        Str key = json_key(member);
        if (str_choice(key, written_elsewhere) != NOT_FOUND)
            continue;
        json_write_key(writer, key);
        if (str_is(key, "parent") && json_expect(member, JSON_STRING, flattener->values.diags))
            json_write_string(writer, address_for(flattener, member, json_string(member)));
        else if (str_is(key, "prefab") && json_expect(member, JSON_STRING, flattener->values.diags))
            json_write_string(writer, find_asset(&flattener->values, member, json_string(member), NULL));
        else if (str_is(key, "overrides"))
            write_overrides(writer, flattener, member);
        else
            json_write_copy(writer, member);
    }
    if (flattener->flattening == FLATTEN_PATCHES)
        labels_check(view->views->rules, json, flattener->values.diags);
}

static void write_entity(JsonWriter *writer, Flattener *flattener, const Placement *placement) {
    Subject subject = subject_of(&flattener->scratch, flattener->generation, flattener->blueprint, placement);
    Json json = subject_json(&subject);
    Str name = subject.node ? scene_node_name(&subject.view->scene, subject.node)
               : placement  ? placement->key
                            : (Str){0};
    if (flattener->flattening != FLATTEN_PATCHES && name.size && !json_exists(json_get(json, "name")))
        json_write_string(json_member(writer, "name"), name);
    if (placement && placement->parent != NO_INDEX && !json_exists(json))
        json_write_string(json_member(writer, "parent"),
                          key_for(flattener, flattener->blueprint->placements.items[placement->parent].key));
    if (flattener->flattening != FLATTEN_PATCHES && is_coarser_level(&subject) &&
        !json_exists(json_get(json, "active")))
        json_write_bool(json_member(writer, "active"), false);
    if (flattener->flattening != FLATTEN_PATCHES)
        steering_write_facts(writer, subject.view, subject_steering(&subject), json);
    write_fields(writer, flattener, json);
    Components components = components_of(flattener, placement);
    write_components(writer, flattener, &components);
    arena_reset(&flattener->scratch);
    flattener->addresses = (StrVec){0};
    flattener->values.keyed_items = (IdMap){0};
}

static void begin(Flattener *flattener, Generation *generation, Blueprint *blueprint, Flattening flattening) {
    Diags *diags = blueprint->layer ? blueprint->layer->diags : generation->view->views->diags;
    *flattener = (Flattener){{&flattener->scratch, diags, .find_entity = find_entity, .find_asset = find_asset},
                             {entity_address},
                             generation,
                             blueprint,
                             .flattening = flattening,
                             .is_from_script = blueprint->layer && blueprint->layer->source == LAYER_SCRIPT};
}

void flatten_prefab(JsonWriter *writer, Generation *generation, Blueprint *blueprint, Flattening flattening) {
    Flattener flattener;
    begin(&flattener, generation, blueprint, flattening);
    json_begin_object(writer);
    json_write_int(json_member(writer, "precast"), 1);
    write_entity(writer, &flattener, NULL);
    json_begin_object(json_member(writer, "entities"));
    for (size_t i = 0; i < blueprint->placements.count; i++) {
        json_begin_object(json_write_key(writer, key_for(&flattener, blueprint->placements.items[i].key)));
        write_entity(writer, &flattener, &blueprint->placements.items[i]);
        json_end_object(writer);
    }
    json_end_object(writer);
    json_end_object(writer);
    arena_free(&flattener.scratch);
}

void flatten_component(JsonWriter *writer, Generation *generation, Blueprint *blueprint, const Placement *placement,
                       const Type *type) {
    Flattener flattener;
    begin(&flattener, generation, blueprint, FLATTEN_ALL);
    Components components = components_of(&flattener, placement);
    const Component *found = components_find(&components, type);
    Value whole = found ? value_merge(&flattener.scratch, type, &type->initial, &found->value, NULL) : (Value){0};
    value_write(writer, type, &whole, &flattener.names);
    arena_free(&flattener.scratch);
}
