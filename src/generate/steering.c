#include "generate/steering.h"

#include "base/path.h"
#include "generate/generator.h"
#include "prefab/references.h"
#include "json/expect.h"

#define PREFIX "precast."
#define MATERIAL_PREFIX PREFIX "material."

static const char *const KEYS[] = {"exclude",
                                   "split",
                                   "keep_bone",
                                   "lod",
                                   "lod_distance",
                                   "lod_ratios",
                                   "lod_errors",
                                   "lod_distances",
                                   "collider",
                                   "collision_only",
                                   "physics_material",
                                   "optimize",
                                   "prefab",
                                   "define",
                                   "tags",
                                   "layer",
                                   "material",
                                   "material_values",
                                   NULL};
static const char *const SHAPES[] = {"none", "box", "sphere", "capsule", "hull", "mesh", NULL};

static const struct {
    const char *name;
    Setting setting;
} ALIASES[] = {{"o3de.render.lod", SETTING_LOD},
               {"o3de.render.mesh_optimize", SETTING_OPTIMIZE},
               {"o3de.render.material", SETTING_MATERIAL},
               {"o3de.physics.material", SETTING_PHYSICS_MATERIAL},
               {"o3de.default.material", SETTING_MATERIAL},
               {"o3de_default_material", SETTING_MATERIAL}};

static const Type SWITCH = {.kind = TYPE_BOOL, .size = 1};
static const Type WHOLE = {.kind = TYPE_INTEGER, .size = 1};
static const Type NUMBER = {.kind = TYPE_FLOAT, .size = sizeof(float)};
static const Type NUMBERS = {.kind = TYPE_LIST, .item = &NUMBER};
static const Type TEXT = {.kind = TYPE_STRING};
static const Type TEXTS = {.kind = TYPE_LIST, .item = &TEXT};

// Null for a Material that the game hides.
static const Type *type_of(SceneView *view, Setting setting) {
    static const Type *const types[SETTING_COUNT] = {&SWITCH,  &TEXT,    &SWITCH, &WHOLE,  &NUMBER, &NUMBERS,
                                                     &NUMBERS, &NUMBERS, &TEXT,   &SWITCH, &TEXT,   &NUMBER,
                                                     &TEXT,    &TEXT,    &TEXTS,  &TEXT,   &TEXT};
    return setting == SETTING_MATERIAL_VALUES ? view_builtin(view, "Material") : types[setting];
}

static bool starts_folded(Str text, const char *prefix) {
    return str_equal_folded(str_prefix(text, strlen(prefix)), str_from(prefix));
}

static Setting setting_of(Str property_name) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (str_equal_folded(property_name, str_from(ALIASES[i].name)))
            return ALIASES[i].setting;
    if (starts_folded(property_name, MATERIAL_PREFIX))
        return SETTING_MATERIAL_VALUES;
    for (Setting setting = 0; setting < SETTING_COUNT && starts_folded(property_name, PREFIX); setting++)
        if (str_equal_folded(str_skip(property_name, strlen(PREFIX)), str_from(KEYS[setting])))
            return setting;
    return SETTING_COUNT;
}

bool steering_owns(Str property_name) {
    return setting_of(property_name) != SETTING_COUNT || str_is(property_name, STAMP_PROPERTY);
}

// What a switch means where a value is wanted: 1 or 0, or -1 for anything else. Blender writes switches as numbers.
static int as_switch(const ValueReader *reader, Json json) {
    ValueReader trial = {reader->arena, diags_create(reader->arena), .lenient = reader->lenient};
    Value value = {0};
    value_read(&trial, (ValueTarget){.type = &SWITCH}, json, &value);
    return trial.diags->error_count ? -1 : (int)value.bits;
}

static Value read_shape(ValueReader *reader, Json json) {
    int is_on = as_switch(reader, json);
    Suggestions suggestions = {.wrong = str_trim(json_string(json))};
    for (size_t i = 0; SHAPES[i]; i++)
        if (is_on < 0 ? str_equal_folded(suggestions.wrong, str_from(SHAPES[i]))
                      : i == (is_on ? COUNT_OF(SHAPES) - 2 : 0))
            return (Value){VALUE_SET, .text = str_from(SHAPES[i])};
    value_report(reader, DIAG_UNKNOWN_NAME, json_place(json),
                 "collider must be box, sphere, capsule, hull, mesh or none, not %.*s",
                 STR_ARG(json_compact(reader->arena, json)));
    return (Value){0};
}

// Each level is coarser than the one before, and starts further off.
static void check_levels(ValueReader *reader, Setting setting, const Value *list, Json json) {
    enum { MOST_LEVELS = 16 };
    bool is_sound = list->count <= MOST_LEVELS;
    double before = setting == SETTING_LOD_RATIOS ? 1 : 0;
    for (size_t i = 0; i < list->count; before = list->items[i++].real) {
        double number = list->items[i].real;
        is_sound &= setting == SETTING_LOD_RATIOS
                        ? number < before && number > 0
                        : number > before && (number <= 1 || setting == SETTING_LOD_DISTANCES);
    }
    if (!is_sound)
        value_report(reader, DIAG_OUT_OF_RANGE, json_place(json), "%s must be up to %d %s, not %.*s", KEYS[setting],
                     MOST_LEVELS,
                     setting == SETTING_LOD_RATIOS   ? "falling shares between 1 and 0, such as 0.5, 0.25"
                     : setting == SETTING_LOD_ERRORS ? "rising shares between 0 and 1, such as 0.01, 0.04"
                                                     : "rising distances above 0",
                     STR_ARG(json_compact(reader->arena, json)));
}

// O3DE's material files are not read, so a data asset of the same stem stands for one.
static Str material_named(Arena *arena, Str written) {
    static const char *const endings[] = {".azmaterial", ".material", ".mtl"};
    Str ending = path_extension(written);
    for (size_t i = 0; i < COUNT_OF(endings) && str_find(written, '#') == NOT_FOUND; i++)
        if (str_equal_folded(ending, str_from(endings[i])))
            return str_format(arena, "%.*s.asset.json", STR_ARG(str_prefix(written, written.size - ending.size)));
    return written;
}

static Value read_plain(ValueReader *reader, Setting setting, const Type *type, Json json) {
    const char *key = KEYS[setting];
    size_t errors = reader->diags->error_count;
    Value value = {0};
    bool was_lenient = reader->lenient;
    if (setting == SETTING_OPTIMIZE && as_switch(reader, json) >= 0)
        return (Value){VALUE_SET, .real = as_switch(reader, json)};
    // A number in a material's place is a slip, but a floor or a system may well have one for a name.
    reader->lenient &= setting != SETTING_MATERIAL && setting != SETTING_PHYSICS_MATERIAL && setting != SETTING_PREFAB;
    value_read(reader, (ValueTarget){type, NULL, str_from(key), {0}}, json, &value);
    reader->lenient = was_lenient;
    if (reader->diags->error_count > errors)
        return (Value){0};
    if (type == &NUMBERS)
        check_levels(reader, setting, &value, json);
    if (type == &TEXT)
        value.text = str_trim(value.text);
    if (setting == SETTING_MATERIAL)
        value.text = material_named(reader->arena, value.text);
    if (type == &TEXT && value.text.size == 0 && setting != SETTING_SPLIT)
        value_report(reader, DIAG_WRONG_TYPE, json_place(json), "%s must not be empty", key);
    if (type == &NUMBER && (value.real < 0 || (setting == SETTING_OPTIMIZE && value.real > 1)))
        value_report(reader, DIAG_OUT_OF_RANGE, json_place(json), "%s must be %s, not %g", key,
                     setting == SETTING_OPTIMIZE ? "from 0 to 1" : "at least 0", value.real);
    return value;
}

// A flat property has them between commas.
static Value read_tags(Arena *arena, Str text) {
    VEC(Value) tags = {0};
    while (text.size) {
        Str tag = str_trim(str_cut(&text, ','));
        if (tag.size)
            VEC_PUSH(arena, &tags, (Value){VALUE_SET, .text = tag});
    }
    return (Value){VALUE_SET, (uint32_t)tags.count, .items = tags.items};
}

// `path` is a field of a material.
static Value read_setting(ValueReader *reader, SceneView *view, Setting setting, Str path, Json json) {
    const Type *type = type_of(view, setting);
    Value value = {0};
    if (json_kind(json) == JSON_NULL && !path.size)
        return (Value){.state = VALUE_REMOVED};
    if (setting == SETTING_COLLIDER)
        return read_shape(reader, json);
    if (setting == SETTING_TAGS && reader->lenient && json_kind(json) == JSON_STRING)
        return read_tags(reader->arena, json_string(json));
    if (setting != SETTING_MATERIAL_VALUES)
        return read_plain(reader, setting, type, json);
    if (type)
        value_read(reader, (ValueTarget){type, NULL, STR("material"), path}, json, &value);
    return value;
}

static void set(SceneView *view, const Steering **target, Setting setting, Value value) {
    Arena *arena = view->views->arena;
    Steering *steering = *target ? arena_copy(arena, *target, 1, sizeof(Steering)) : ARENA_NEW(arena, Steering);
    Value *own = &steering->values[setting];
    if (value.state == VALUE_REMOVED)
        *own = (Value){0};
    else if (value.state != VALUE_UNSET)
        *own = value_combine(arena, type_of(view, setting), own, &value);
    *target = steering;
}

static void warn_if_misspelt(SceneView *view, Str owner, Str name) {
    Suggestions suggestions = {.wrong = str_skip(name, strlen(PREFIX))};
    if (!starts_folded(name, PREFIX) || str_is(suggestions.wrong, "id") || !view_first_warning(view, name))
        return;
    suggest_offer_all(&suggestions, KEYS);
    diag_report(view->views->diags, DIAG_ODD_PROPERTY, place_of_file(view->file),
                "the node \"%.*s\" has the property \"%.*s\", but there is no setting \"%.*s\"%.*s", STR_ARG(owner),
                STR_ARG(name), STR_ARG(suggestions.wrong), STR_ARG(suggest_text(view->views->arena, &suggestions)));
}

// `owner` is such as: the node "carBody".
static void read_property(SceneView *view, Str owner, const Property *property, Setting setting,
                          const Steering **target) {
    Arena *arena = view->views->arena;
    Place place = place_of_file(view->file);
    ValueReader reader = {arena,
                          view->views->diags,
                          .lenient = true,
                          .place = &place,
                          .fix = PROPERTY_FIX,
                          .lead =
                              str_format(arena, "%.*s, property \"%.*s\": ", STR_ARG(owner), STR_ARG(property->name))};
    Str path =
        starts_folded(property->name, MATERIAL_PREFIX) ? str_skip(property->name, strlen(MATERIAL_PREFIX)) : (Str){0};
    const Type *type = type_of(view, setting);
    if (type)
        value_part(arena, &type, NULL, path);
    set(view, target, setting,
        read_setting(&reader, view, setting, path, property_as_json(arena, view->file, property, type)));
}

static void read_properties(SceneView *view, uint32_t node, const Properties *properties, Str split,
                            const Steering **target) {
    for (size_t i = 0; i < properties->count; i++) {
        Str path = view_node_path(view, node);
        const Property *property = &properties->items[i];
        Setting setting =
            split.size && str_equal_folded(property->name, split) ? SETTING_SPLIT : setting_of(property->name);
        if (setting == SETTING_COUNT)
            warn_if_misspelt(view, path, property->name);
        else
            read_property(view, str_format(view->views->arena, "the node \"%.*s\"", STR_ARG(path)), property, setting,
                          target);
    }
}

static const Steering *read_material(SceneView *view, size_t index) {
    const Properties *properties = &view->scene.materials.items[index].properties;
    const Steering *steering = NULL;
    for (size_t i = 0; i < properties->count; i++) {
        Setting setting = setting_of(properties->items[i].name);
        if (setting == SETTING_MATERIAL || setting == SETTING_MATERIAL_VALUES || setting == SETTING_PHYSICS_MATERIAL)
            read_property(
                view,
                str_format(view->views->arena, "the material \"%.*s\"", STR_ARG(view->keys.materials.items[index])),
                &properties->items[i], setting, &steering);
    }
    return steering;
}

const Value *steering_material_value(SceneView *view, const Steering *steering, const char *field) {
    if (!steering_changes_material(steering))
        return NULL;
    const Type *type = view_builtin(view, "Material");
    return value_part(view->views->arena, &type, &steering->values[SETTING_MATERIAL_VALUES], str_from(field));
}

Steerings steerings_from_properties(SceneView *view) {
    const Scene *scene = &view->scene;
    Steerings steerings = {.own = ARENA_ARRAY(view->views->arena, const Steering *, scene->nodes.count)};
    Str split = {0};
    for (size_t i = 0; i < view->manifest.count; i++)
        if (json_exists(json_get(view->manifest.items[i].json, "split")))
            split = json_string(json_get(view->manifest.items[i].json, "split"));
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        if (node_draws_mesh(node))
            read_properties(view, i, &scene->meshes.items[node->mesh].properties, split, &steerings.own[i]);
        read_properties(view, i, &node->properties, split, &steerings.own[i]);
    }
    steerings.of_materials = ARENA_RAW(view->views->arena, const Steering *, scene->materials.count);
    for (size_t i = 0; i < scene->materials.count; i++)
        steerings.of_materials[i] = read_material(view, i);
    return steerings;
}

static void apply_exclusion(Steerings *steerings, SceneView *view, const ManifestLayer *layer, Json selector) {
    // A node that is gone is as excluded as it can be.
    Diags *diags = diags_create(view->views->arena);
    IndexVec nodes = view_select(view, &(ManifestLayer){layer->json, layer->source, diags}, selector, false);
    for (size_t i = 0; i < diags->list.count; i++)
        if (diags->list.items[i].code != DIAG_ORPHAN)
            diag_add_copy(layer->diags, &diags->list.items[i]);
    for (size_t i = 0; i < nodes.count; i++)
        set(view, &steerings->own[nodes.items[i]], SETTING_EXCLUDE, (Value){VALUE_SET, .bits = true});
}

void steerings_apply(Steerings *steerings, SceneView *view, const ManifestLayer *layer) {
    Arena *arena = view->views->arena;
    Json excluded = json_get(layer->json, "exclude");
    steerings->own = arena_copy(arena, steerings->own, view->scene.nodes.count, sizeof(const Steering *));
    if (json_kind(excluded) == JSON_STRING)
        apply_exclusion(steerings, view, layer, excluded);
    JSON_EACH (selector, excluded)
        apply_exclusion(steerings, view, layer, selector);
    JSON_EACH (settings, json_get(layer->json, "nodes")) {
        IndexVec nodes = view_select(view, layer, settings, true);
        JSON_EACH (member, json_expect_keys(settings, KEYS, layer->diags) ? settings : (Json){0}) {
            Setting setting = (Setting)str_choice(json_key(member), KEYS);
            Value value =
                read_setting(&(ValueReader){.arena = arena, .diags = layer->diags}, view, setting, (Str){0}, member);
            for (size_t i = 0; i < nodes.count; i++)
                set(view, &steerings->own[nodes.items[i]], setting, value);
        }
    }
}

void steerings_inherit(Steerings *steerings, const SceneView *view) {
    static const Steering none;
    size_t count = view->scene.nodes.count;
    steerings->is_excluded = ARENA_RAW(view->views->arena, bool, count);
    steerings->split = ARENA_RAW(view->views->arena, Str, count);
    steerings->definer = ARENA_RAW(view->views->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = view->scene.nodes.items[i].parent;
        const Value *own = (steerings->own[i] ? steerings->own[i] : &none)->values;
        steerings->is_excluded[i] = own[SETTING_EXCLUDE].bits || (parent != NO_INDEX && steerings->is_excluded[parent]);
        steerings->split[i] =
            own[SETTING_SPLIT].text.size || parent == NO_INDEX ? own[SETTING_SPLIT].text : steerings->split[parent];
        steerings->definer[i] = own[SETTING_DEFINE].text.size ? (uint32_t)i
                                : parent == NO_INDEX          ? NO_INDEX
                                                              : steerings->definer[parent];
    }
}

// An exporter knows where another file lies, but not what the project calls it.
static Str prefab_named(Arena *arena, Str scene, Str written) {
    bool is_path = str_starts_with(written, "./") || str_starts_with(written, "../");
    return is_path ? path_join(arena, path_folder(scene), written) : asset_name_in_scene(arena, scene, written);
}

void steering_write_facts(JsonWriter *writer, const SceneView *view, const Steering *steering, Json said) {
    static const Setting facts[] = {SETTING_PREFAB, SETTING_TAGS, SETTING_LAYER};
    for (size_t i = 0; steering && i < COUNT_OF(facts); i++) {
        Value value = steering->values[facts[i]];
        if (value.state == VALUE_UNSET || json_exists(json_get(said, KEYS[facts[i]])))
            continue;
        if (facts[i] == SETTING_PREFAB)
            value.text = prefab_named(writer->out->arena, view->name, value.text);
        value_write(json_member(writer, KEYS[facts[i]]), facts[i] == SETTING_TAGS ? &TEXTS : &TEXT, &value, NULL);
    }
}

void steering_write(JsonWriter *writer, SceneView *view, const Steering *steering) {
    json_begin_object(writer);
    for (Setting setting = 0; steering && setting < SETTING_COUNT; setting++)
        if (steering->values[setting].state != VALUE_UNSET)
            value_write(json_member(writer, KEYS[setting]), type_of(view, setting), &steering->values[setting], NULL);
    json_end_object(writer);
}
