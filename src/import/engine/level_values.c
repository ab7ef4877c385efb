// A level's components. A reference is kept as the distance to its entity, so a copy of the level can share them.
#include "import/engine/level.h"

#include "prefab/components.h"

enum { DISTANCE_BIAS = 1 << 30 };

typedef struct IndexReader {
    ValueReader values;
    uint32_t holder;
} IndexReader;

static uint32_t find_entity(ValueReader *values, Json written, Str address) {
    Number index;
    (void)written;
    return number_parse(address, &index) ? DISTANCE_BIAS + (uint32_t)index.magnitude - ((IndexReader *)values)->holder
                                         : 0;
}

void level_set(Level *level, uint32_t entity, const Type *type, Str json, Place place) {
    Arena *arena = level->translation->arena;
    IndexReader reader = {{arena, level->diags, .lenient = true, .place = &place, .find_entity = find_entity}, entity};
    Json fields =
        json_parse(arena, level->file, json, (JsonOptions){.generated = true, .allow_duplicates = true}, level->diags);
    Value value = {0};
    if (json_exists(fields))
        value_read(&reader.values, (ValueTarget){type, NULL, type->name, {0}}, fields, &value);
    // The list may be shared with the source, so it is never changed in place.
    Components *components = &level->entities.items[entity].components;
    Components changed = {ARENA_RAW(arena, Component, components->count + 1), 0, components->count + 1};
    for (size_t i = 0; i < components->count; i++)
        if (components->items[i].type != type)
            changed.items[changed.count++] = components->items[i];
    changed.items[changed.count++] = (Component){type, value_merge(arena, type, &type->initial, &value, NULL)};
    *components = changed;
}

void level_set_builtin(Level *level, uint32_t entity, const char *name, Str json, Place place) {
    const Type *type = builtin_type(level->translation->reader, name);
    if (type)
        level_set(level, entity, type, json, place);
    else
        level_count_unmapped(level, str_from(name));
}

void level_clear(Level *level, uint32_t entity) {
    LevelEntity *cleared = &level->entities.items[entity];
    cleared->components = (Components){0};
    cleared->aim = NULL;
    if (cleared->aimer)
        cleared[cleared->aimer].is_left_out = true;
}

typedef struct Renumbering {
    EntityMap map;
    const Level *level;
    uint32_t holder;
    uint32_t offset;
} Renumbering;

static uint32_t renumber(const EntityMap *map, uint32_t number) {
    const Renumbering *renumbering = (const Renumbering *)map;
    uint32_t target = renumbering->holder + number - DISTANCE_BIAS;
    bool is_present =
        target < renumbering->level->entities.count && renumbering->level->entities.items[target].is_present;
    return is_present ? renumbering->offset + target + 1 : 0;
}

Value level_value(Arena *arena, const Level *level, uint32_t entity, const Component *component, uint32_t offset) {
    Renumbering renumbering = {{renumber}, level, entity, offset};
    if (!component->type->layout.has_entities)
        return component->value;
    return value_merge(arena, component->type, &(Value){0}, &component->value, &renumbering.map);
}
