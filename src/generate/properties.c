// Artists' properties that set components: "Health.max = 20".
//
// They are read as an override of what the scene gives the node, so they have an override's checks and former names.
#include "generate/generator.h"

enum { ROOT_NUMBER = 1, FIRST_NODE_NUMBER = 2 };

typedef struct PropertyReader {
    ValueReader values; // First, so that its callbacks find the rest.
    ValueNames names;
    const Subject *subject;
    Str owner; // For messages.
    Components patches;
} PropertyReader;

static void index_addresses(SceneView *view) {
    Arena *arena = view->views->arena;
    const Scene *scene = &view->scene;
    StrMap firsts = {0};
    bool *is_shared = ARENA_ARRAY(arena, bool, scene->nodes.count);
    str_map_add(arena, &view->addresses, STR("."), ROOT_NUMBER);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        uint32_t first = str_map_add(arena, &firsts, scene_node_name(scene, &scene->nodes.items[i]), i);
        is_shared[first] = first != i;
        str_map_add(arena, &view->addresses, view_node_path(view, i), FIRST_NODE_NUMBER + i);
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        str_map_add(arena, &view->addresses, scene_node_name(scene, &scene->nodes.items[i]),
                    is_shared[i] ? NAME_IS_SHARED : FIRST_NODE_NUMBER + i);
}

// In a prefab that is only a part of the scene, that is no fault of the artist's.
static void warn_of_absent(const PropertyReader *reader, Str address) {
    const Subject *subject = reader->subject;
    Str prefab = subject->blueprint->name.size ? subject->blueprint->name : subject->generation->view->name;
    Diags *diags = subject->view->views->diags;
    if (subject->blueprint->is_excerpt)
        return;
    diag_report(diags, DIAG_REFERENCE_EMPTIED, place_of_file(subject->view->file),
                "%.*sthe prefab \"%.*s\" has no entity for \"%.*s\", so the reference is empty there",
                STR_ARG(reader->values.lead), STR_ARG(prefab), STR_ARG(address));
}

static uint32_t find_node(ValueReader *values, Json written, Str address) {
    const Subject *subject = ((PropertyReader *)values)->subject;
    SceneView *view = subject->view;
    if (view->addresses.count == 0)
        index_addresses(view);
    // A flat property has no null.
    if (!address.size)
        return 0;
    uint32_t number = str_map_get(&view->addresses, address);
    if (number == ROOT_NUMBER ||
        (number < NAME_IS_SHARED && blueprint_find_node(subject->blueprint, view, number - FIRST_NODE_NUMBER)))
        return number;
    if (number < NAME_IS_SHARED) {
        warn_of_absent((PropertyReader *)values, address);
        return 0;
    }
    Suggestions suggestions = {.wrong = address};
    for (size_t i = 0; i < view->scene.nodes.count && diag_wants_suggestions(values->diags); i++)
        suggest_offer(&suggestions, view_node_path(view, (uint32_t)i));
    value_report(values, DIAG_UNKNOWN_NAME, json_place(written), "%s \"%.*s\"%.*s",
                 number == NAME_IS_SHARED ? "a whole path is needed, since several nodes are called"
                                          : "the scene has no node",
                 STR_ARG(address), STR_ARG(suggest_text(values->arena, &suggestions)));
    return 0;
}

static Str node_address(const ValueNames *names, uint32_t number) {
    const PropertyReader *reader = (const void *)((const char *)names - offsetof(PropertyReader, names));
    const Subject *subject = reader->subject;
    return number == ROOT_NUMBER
               ? STR(".")
               : blueprint_find_node(subject->blueprint, subject->view, number - FIRST_NODE_NUMBER)->key;
}

static Json parse(Arena *arena, Str file, Str text) {
    return json_parse(arena, file, text, (JsonOptions){.generated = true}, NULL);
}

// Colour pickers give three numbers.
static bool lacks_alpha(const Property *property, const Type *target) {
    bool is_colour = str_ends_with_folded(property->name, "color") || str_ends_with_folded(property->name, "colour");
    return is_colour && property->type == PROPERTY_VECTOR && property->count == 3 && target && type_is_vector(target) &&
           target->count == 4 && target->item->kind == TYPE_FLOAT;
}

// Tools that have only flat properties hold an object or a list as text.
Json property_as_json(Arena *arena, Str file, const Property *property, const Type *target) {
    Str text = str_trim(property->text);
    bool is_switch = property->type == PROPERTY_STRING && target && target->kind == TYPE_BOOL;
    if (is_switch && (str_equal_folded(text, STR("yes")) || str_equal_folded(text, STR("no"))))
        return parse(arena, file, text.size == strlen("yes") ? STR("true") : STR("false"));
    Property typed =
        property->type == PROPERTY_STRING && text.size ? property_from_text(arena, property->name, text) : *property;
    if (lacks_alpha(&typed, target))
        return parse(arena, file,
                     str_format(arena, "[%.9g, %.9g, %.9g, 1]", typed.numbers[0], typed.numbers[1], typed.numbers[2]));
    if (property->type == PROPERTY_STRING && target && target->kind >= TYPE_ARRAY &&
        (str_starts_with(text, "{") || str_starts_with(text, "["))) {
        Json parsed = parse(arena, file, text);
        if (json_exists(parsed))
            return parsed;
    }
    Buffer out = {.arena = arena};
    Str label = property->type == PROPERTY_ENUM ? property_enum_label(property) : (Str){0};
    if (label.size && target && target->kind != TYPE_INTEGER && target->kind != TYPE_FLOAT && target->kind != TYPE_BOOL)
        json_write_string(&(JsonWriter){.out = &out}, label);
    else
        property_write_value(&(JsonWriter){.out = &out}, property);
    return parse(arena, file, buffer_text(&out));
}

static Json as_json(const PropertyReader *reader, const Property *property, const Type *target) {
    return property_as_json(reader->values.arena, reader->subject->view->file, property, target);
}

static void warn_if_misspelt(PropertyReader *reader, const Property *property, Str name, Str path) {
    SceneView *view = reader->subject->view;
    const Views *views = view->views;
    if (path.size == 0 || name.size == 0 || char_is_digit(path.data[0]) || !view_first_warning(view, property->name))
        return;
    Str field = str_prefix(path, str_find(path, '.'));
    Suggestions suggestions = components_suggest(views->reader, name, field);
    const Type *meant = suggestions.count ? views->reader->find_type(views->reader, suggestions.names[0]) : NULL;
    bool has_field = meant && type_find_field(meant, field);
    bool is_capital = char_lower(name.data[0]) != name.data[0];
    if (!meant || !(suggest_is_close(&suggestions) ? has_field || is_capital
                                                   : has_field && is_capital && meant->origin == ORIGIN_GAME))
        return;
    diag_report(views->diags, DIAG_ODD_PROPERTY, place_of_file(view->file),
                "%.*s has the property \"%.*s\", but there is no component \"%.*s\"; did you mean \"%.*s\"?",
                STR_ARG(reader->owner), STR_ARG(property->name), STR_ARG(name), STR_ARG(meant->name));
    diag_note(views->diags, "it is kept in Properties; if the component was renamed, write \"@was %.*s\" in the header",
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
    Json value = is_on && type->origin == ORIGIN_GAME ? parse(reader->values.arena, (Str){0}, STR("{}"))
                                                      : as_json(reader, property, type);
    // Text that starts like an object and is none goes on, to be refused.
    if (str_starts_with(str_trim(json_string(value)), "{"))
        return value;
    return json_kind(value) == JSON_OBJECT ? value : (Json){0};
}

static bool read_as_component(PropertyReader *reader, const Property *property) {
    Reader *assets = reader->subject->view->views->reader;
    Arena *arena = reader->values.arena;
    Str path =
        str_find(property->name, '.') == NOT_FOUND ? property_name_with_dots(arena, property->name) : property->name;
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

static void merge_into(PropertyReader *reader, SceneComponents *components, Component patch) {
    Arena *arena = reader->values.arena;
    const Type *type = patch.type;
    size_t index = 0;
    while (index < components->count && components->items[index].type != type)
        index++;
    if (index == components->count) {
        VEC_PUSH(arena, components, (SceneComponent){.type = type});
    } else {
        Value base = {0};
        value_read(&reader->values, (ValueTarget){type, NULL, type->name, {0}},
                   parse(arena, (Str){0}, components->items[index].json), &base);
        patch.value = value_combine(arena, type, &base, &patch.value);
    }
    components->items[index].json = value_json(arena, type, &patch.value, &reader->names);
}

// The root has the scene's, unless it is another prefab's root, or a node.
static const Properties *properties_of(const Subject *subject) {
    static const Properties none;
    if (subject->node)
        return &subject->node->properties;
    return subject->placement || subject->blueprint->has_root ||
                   json_exists(json_get(subject->blueprint->json, "prefab"))
               ? &none
               : &subject->view->scene.properties;
}

SceneComponents generate_components(const Subject *subject) {
    Arena *scratch = subject->scratch;
    Diags *diags = subject->view->views->diags;
    const Properties *all = properties_of(subject);
    Place place = place_of_file(subject->view->file);
    PropertyReader reader = {
        {scratch, diags, .lenient = true, .place = &place, .find_entity = find_node, .fix = PROPERTY_FIX},
        {node_address},
        subject,
        .owner = STR("the scene")};
    if (subject->node && all->count)
        reader.owner =
            str_format(scratch, "the node \"%.*s\"", STR_ARG(view_node_path(subject->view, subject->placement->node)));
    Properties plain = {0};
    size_t errors = diags->error_count;
    for (size_t i = 0; i < all->count; i++)
        if (!(subject->node && steering_owns(all->items[i].name)) && !read_as_component(&reader, &all->items[i]))
            VEC_PUSH(scratch, &plain, all->items[i]);
    SceneComponents components = generate_builtins(subject, &plain);
    for (size_t i = 0; i < reader.patches.count && diags->error_count == errors; i++)
        merge_into(&reader, &components, reader.patches.items[i]);
    return components;
}
