// Artists' properties that set components: "Health.max = 20".
//
// They are read as an override of what the scene gives the node, so they have an override's checks and former names.
#include "generate/generator.h"

enum { ROOT_NUMBER = 1, FIRST_NODE_NUMBER = 2 };
#define AMBIGUOUS (NO_INDEX - 1)

typedef struct PropertyReader {
    ValueReader values; // First, so that its callbacks find the rest.
    ValueNames names;
    Generator *generator;
    Str owner; // For messages.
    Components patches;
} PropertyReader;

static void index_addresses(Generator *generator) {
    const Scene *scene = &generator->scene;
    const Str *paths = scene_node_paths(generator->arena, scene);
    StrMap firsts = {0};
    bool *is_shared = ARENA_ARRAY(generator->arena, bool, scene->nodes.count);
    str_map_add(generator->arena, &generator->addresses, STR("."), ROOT_NUMBER);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        uint32_t first = str_map_add(generator->arena, &firsts, scene_node_name(scene, &scene->nodes.items[i]), i);
        is_shared[first] = first != i;
        str_map_add(generator->arena, &generator->addresses, paths[i], FIRST_NODE_NUMBER + i);
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        str_map_add(generator->arena, &generator->addresses, scene_node_name(scene, &scene->nodes.items[i]),
                    is_shared[i] ? AMBIGUOUS : FIRST_NODE_NUMBER + i);
}

static uint32_t find_node(ValueReader *values, Json written, Str address) {
    Generator *generator = ((PropertyReader *)values)->generator;
    if (generator->addresses.count == 0)
        index_addresses(generator);
    uint32_t number = str_map_get(&generator->addresses, address);
    if (number < AMBIGUOUS)
        return number;
    Suggestions suggestions = {.wrong = address};
    for (size_t i = 0; i < generator->scene.nodes.count && diag_wants_suggestions(values->diags); i++)
        suggest_offer(&suggestions, generator->keys[i]);
    value_report(values, DIAG_UNKNOWN_NAME, json_place(written), "%s \"%.*s\"%.*s",
                 number == AMBIGUOUS ? "a whole path is needed, since several nodes are called"
                                     : "the scene has no node",
                 STR_ARG(address), STR_ARG(suggest_text(values->arena, &suggestions)));
    return 0;
}

static Str node_address(const ValueNames *names, uint32_t number) {
    const PropertyReader *reader = (const void *)((const char *)names - offsetof(PropertyReader, names));
    return number == ROOT_NUMBER ? STR(".") : reader->generator->keys[number - FIRST_NODE_NUMBER];
}

static Json parse(PropertyReader *reader, Str text) {
    return json_parse(reader->values.arena, reader->generator->request->file, text, (JsonOptions){.generated = true},
                      NULL);
}

// Tools that have only flat properties hold an object or a list as text.
static Json as_json(PropertyReader *reader, const Property *property, const Type *target) {
    Str text = str_trim(property->text);
    if (property->type == PROPERTY_STRING && target && target->kind >= TYPE_ARRAY &&
        (str_starts_with(text, "{") || str_starts_with(text, "["))) {
        Json parsed = parse(reader, text);
        if (json_exists(parsed))
            return parsed;
    }
    Buffer out = {.arena = reader->values.arena};
    Str label = property->type == PROPERTY_ENUM ? property_enum_label(property) : (Str){0};
    if (label.size && target && target->kind != TYPE_INTEGER && target->kind != TYPE_FLOAT && target->kind != TYPE_BOOL)
        json_write_string(&(JsonWriter){.out = &out}, label);
    else
        property_write_value(&(JsonWriter){.out = &out}, property);
    return parse(reader, buffer_text(&out));
}

static void warn_if_misspelt(PropertyReader *reader, const Property *property, Str name, Str path) {
    Generator *generator = reader->generator;
    const GenerateRequest *request = generator->request;
    if (path.size == 0 || name.size == 0 || char_is_digit(path.data[0]) ||
        !generator_first_warning(generator, property->name))
        return;
    Str field = str_prefix(path, str_find(path, '.'));
    Suggestions suggestions = components_suggest(request->reader, name, field);
    const Type *meant = suggestions.count ? request->reader->find_type(request->reader, suggestions.names[0]) : NULL;
    bool has_field = meant && type_find_field(meant, field);
    bool is_capital = char_lower(name.data[0]) != name.data[0];
    if (!meant || !(suggest_is_close(&suggestions) ? has_field || is_capital
                                                   : has_field && is_capital && meant->origin == ORIGIN_GAME))
        return;
    diag_report(request->diags, DIAG_ODD_PROPERTY, place_of_file(request->file),
                "%.*s has the property \"%.*s\", but there is no component \"%.*s\"; did you mean \"%.*s\"?",
                STR_ARG(reader->owner), STR_ARG(property->name), STR_ARG(name), STR_ARG(meant->name));
    diag_note(request->diags,
              "it is kept in Properties; if the component was renamed, write \"@was %.*s\" in the header",
              STR_ARG(name));
}

// A component's bare name adds it, but artists also have plain properties called "Light" or "Team".
static Json bare_component(PropertyReader *reader, const Property *property, const Type *type) {
    Property typed = property->type == PROPERTY_STRING
                         ? property_from_text(reader->values.arena, property->name, property->text)
                         : *property;
    bool is_on = typed.type == PROPERTY_NUMBER
                     ? typed.numbers[0] == 1
                     : (typed.type == PROPERTY_BOOL || typed.type == PROPERTY_INT) && typed.integer == 1;
    Json value = is_on && type->origin == ORIGIN_GAME ? parse(reader, STR("{}")) : as_json(reader, property, type);
    // Text that starts like an object and is none goes on, to be refused.
    if (str_starts_with(str_trim(json_string(value)), "{"))
        return value;
    return json_kind(value) == JSON_OBJECT ? value : (Json){0};
}

static bool read_as_component(PropertyReader *reader, const Property *property) {
    Reader *assets = reader->generator->request->reader;
    Arena *arena = reader->values.arena;
    Str path = property->name;
    Str name = str_cut(&path, '.');
    const Type *type = assets->find_type(assets, name);
    if (!type || type->role != ROLE_COMPONENT) {
        warn_if_misspelt(reader, property, name, path);
        return false;
    }
    // Blender names copies "Light.001".
    if (path.size && char_is_digit(path.data[0]))
        return false;
    const Type *target = type;
    value_part(arena, &target, NULL, path);
    Json value = path.size ? as_json(reader, property, target) : bare_component(reader, property, type);
    if (!json_exists(value))
        return false;
    if (!components_find(&reader->patches, type))
        VEC_PUSH(arena, &reader->patches, (Component){.type = type});
    reader->values.lead =
        str_format(arena, "%.*s, property \"%.*s\": ", STR_ARG(reader->owner), STR_ARG(property->name));
    value_read(&reader->values, (ValueTarget){type, NULL, type->name, path}, value,
               &components_find(&reader->patches, type)->value);
    return true;
}

static void write_scene_component(PropertyReader *reader, const SceneComponent *component, JsonWriter *writer) {
    Component *patch = components_find(&reader->patches, component->type);
    if (!patch) {
        json_write_raw(json_write_key(writer, component->type->name), component->json);
        return;
    }
    const Type *type = component->type;
    Value base = {0};
    value_read(&reader->values, (ValueTarget){type, NULL, type->name, {0}}, parse(reader, component->json), &base);
    base = value_merge(reader->values.arena, type, &type->initial, &base, NULL);
    patch->value = value_merge(reader->values.arena, type, &base, &patch->value, NULL);
}

void generate_components(Generator *generator, const Node *node, JsonWriter *writer) {
    Arena *scratch = &generator->scratch;
    const Properties *all = node ? &node->properties : &generator->scene.properties;
    Place place = place_of_file(generator->request->file);
    PropertyReader reader = {{scratch, generator->request->diags, .lenient = true, .place = &place,
                              .find_entity = find_node,
                              .fix = "change the property where the scene is made, and export it again"},
                             {node_address},
                             generator,
                             .owner = STR("the scene")};
    if (node && all->count)
        reader.owner =
            str_format(scratch, "the node \"%.*s\"", STR_ARG(generator->keys[node - generator->scene.nodes.items]));
    Properties plain = {0};
    for (size_t i = 0; i < all->count; i++)
        if (!read_as_component(&reader, &all->items[i]))
            VEC_PUSH(scratch, &plain, all->items[i]);
    if (reader.patches.count && generator->request->diags->error_count)
        return;
    SceneComponents own = generate_builtins(generator, node, &plain);
    for (size_t i = 0; i < own.count; i++)
        write_scene_component(&reader, &own.items[i], writer);
    for (size_t i = 0; i < reader.patches.count; i++) {
        const Component *patch = &reader.patches.items[i];
        value_write(json_write_key(writer, patch->type->name), patch->type, &patch->value, &reader.names);
    }
}
