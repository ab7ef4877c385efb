// Which of the game's components, or which built-in, each of an entity's components becomes.
#include "import/o3de/builtins.h"

#include "import/engine/fill.h"
#include "import/o3de/values.h"

typedef struct GameFiller {
    Filler filler;
    Expansion *expansion;
    Str scope;
} GameFiller;

Json component_unwrapped(Json component) {
    Json inner = json_get(component, "m_template");
    return json_exists(inner) ? inner : component;
}

Str component_name(Json component) {
    size_t known = o3de_type_uuid(component).size ? o3de_find_component(component) : NOT_FOUND;
    return known == NOT_FOUND ? o3de_type_name(component)
                              : o3de_plain_name(str_from(o3de_known_component(known)->type));
}

bool component_is_placing(Json component) {
    Str name = component_name(component);
    return str_is(name, "TransformComponent") || str_is(name, "EditorEntitySortComponent");
}

static uint32_t entity_of(Filler *filler, Json reference) {
    const GameFiller *game = (GameFiller *)filler;
    return entities_follow(game->expansion, game->scope, reference);
}

static Str asset_of(Filler *filler, Json reference, const Field *field) {
    Expansion *expansion = ((GameFiller *)filler)->expansion;
    Str asset = sources_asset(&expansion->reading->sources, expansion->from, reference);
    if (!asset.size && json_string(json_get(reference, "assetHint")).size)
        level_count_unmapped(filler->level,
                             str_format(filler->level->translation->arena, "asset in %.*s", STR_ARG(field->name)));
    return asset;
}

static Json parsed(const Level *level, Buffer *text) {
    return json_parse(text->arena, level->file, buffer_text(text),
                      (JsonOptions){.generated = true, .allow_duplicates = true}, NULL);
}

// A patch of one number of a vector that the file leaves out has left the others null.
static Json with_zeros(Filler *filler, Json value, const Type *type) {
    Buffer text = {.arena = filler->level->translation->arena};
    JsonWriter writer = {.out = &text};
    bool has_gaps = false;
    JSON_EACH (item, json_kind(value) == JSON_ARRAY && type->kind != TYPE_LIST ? value : (Json){0})
        has_gaps |= json_kind(item) == JSON_NULL;
    if (!has_gaps)
        return value;
    json_begin_array(&writer);
    JSON_EACH (item, value)
        json_write_raw(&writer, json_kind(item) == JSON_NULL ? STR("0") : json_source(item));
    json_end_array(&writer);
    return parsed(filler->level, &text);
}

// O3DE keeps most fields in a configuration, which the game's type need not have. An empty object is a default.
static void write_fields(JsonWriter *writer, const Type *type, Json object) {
    static const char *const wrappers[] = {"Controller", "Configuration", "m_configuration", NULL};
    JSON_EACH (member, object) {
        Str key = json_key(member);
        if (str_choice(key, wrappers) != NOT_FOUND && json_kind(member) == JSON_OBJECT && !type_find_field(type, key))
            write_fields(writer, type, member);
        else if (!str_is(key, "$type") && !str_is(key, "Id") &&
                 (json_kind(member) != JSON_OBJECT || json_first(member).node))
            json_write_copy(json_write_key(writer, key), member);
    }
}

// "EditorHealthComponent" may be the game's "HealthComponent" or "Health" too.
static const Type *find_game_type(Level *level, Str name) {
    const ComponentRule *rule = translate_rule_for(level->rules, name);
    const Type *type = fill_find_type(level, name, ROLE_COMPONENT);
    if (type || (rule && str_equal(rule->name, name)))
        return type;
    name = str_skip(name, str_starts_with(name, "Editor") ? strlen("Editor") : 0);
    type = fill_find_type(level, name, ROLE_COMPONENT);
    return type || !str_ends_with(name, "Component")
               ? type
               : fill_find_type(level, str_prefix(name, name.size - strlen("Component")), ROLE_COMPONENT);
}

static void fill_game_component(const Source *source, Str name) {
    static const char *const editors_own[] = {
        "EditorInspectorComponent",  "EditorEntityIconComponent", "EditorLockComponent",        "SelectionComponent",
        "EditorVisibilityComponent", "EditorPrefabComponent",     "LocalViewBookmarkComponent", NULL};
    Level *level = source->expansion->level;
    if (str_choice(name, editors_own) != NOT_FOUND && !translate_rule_for(level->rules, name))
        return;
    const Type *type = find_game_type(level, name);
    if (!type) {
        if (str_choice(name, editors_own) == NOT_FOUND)
            level_count_unmapped(level, name);
        return;
    }
    GameFiller game = {
        {level, O3DE_AXES, source->place, entity_of, asset_of, with_zeros}, source->expansion, source->touch->scope};
    Buffer text = {.arena = source->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    write_fields(&writer, type, source->json);
    json_end_object(&writer);
    level_set(level, source->touch->entity, type, fill_fields(&game.filler, name, type, parsed(level, &text)),
              source->place);
}

static Json defaults_of(Reading *reading, size_t known) {
    Arena *arena = reading->translation->arena;
    while (reading->defaults.count <= known)
        VEC_PUSH(arena, &reading->defaults, (Json){0});
    if (!json_exists(reading->defaults.items[known]))
        reading->defaults.items[known] =
            json_parse(arena, reading->translation->file, str_from(o3de_known_component(known)->defaults),
                       (JsonOptions){.generated = true}, NULL);
    return reading->defaults.items[known];
}

// A rule that names one of O3DE's own components takes it away from its built-in. NOT_FOUND then too.
static size_t known_index(const Level *level, Json component) {
    Str name = component_name(component);
    const ComponentRule *rule = translate_rule_for(level->rules, name);
    return rule && str_equal(rule->name, name) ? NOT_FOUND : o3de_find_component(component);
}

static void translate(Source *source) {
    Level *level = source->expansion->level;
    Str name = component_name(source->json);
    size_t known = known_index(level, source->json);
    if (known != NOT_FOUND) {
        source->defaults = defaults_of(source->expansion->reading, known);
        if (o3de_known_component(known)->translate)
            o3de_known_component(known)->translate(source);
    } else if (name.size) {
        fill_game_component(source, name);
    } else if (!json_exists(json_get(source->json, "Transform Data")) &&
               !json_exists(json_get(source->json, "Parent Entity"))) {
        level_count_unmapped(level, STR("component without a $type"));
    }
}

static void clear(Expansion *expansion, uint32_t entity) {
    Slot *slot = &expansion->slots.items[entity];
    LevelEntity *entities = expansion->level->entities.items;
    level_clear(expansion->level, entity);
    entities[entity].tags = (StrVec){0};
    slot->stretch = VEC3(1, 1, 1);
    slot->is_editor_only = false;
}

void components_translate(Expansion *expansion, const Touch *touch) {
    Level *level = expansion->level;
    Json components = json_get(expansion->slots.items[touch->entity].json, "Components");
    Source source = {expansion, touch, level->translation->arena, .diags = level->diags};
    bool has_mesh = false;
    clear(expansion, touch->entity);
    helpers_open(expansion, touch->entity);
    level->counting_for = touch->entity;
    JSON_EACH (each, components) {
        Json component = component_unwrapped(each);
        Str name = known_index(level, component) == NOT_FOUND ? (Str){0} : component_name(component);
        source.materials = str_is(name, "EditorMaterialComponent") ? component : source.materials;
        has_mesh |= str_is(name, "EditorMeshComponent");
    }
    if (json_exists(source.materials) && !has_mesh)
        level_count_unmapped(level, STR("EditorMaterialComponent"));
    JSON_EACH (each, components) {
        source.json = component_unwrapped(each);
        source.place = touch->is_patched ? touch->place : json_key_place(each);
        translate(&source);
    }
    helpers_close(expansion, touch->entity);
}
