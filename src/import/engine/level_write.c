// A level as a prefab: its own entities in full, and for each instance what differs from its source.
#include "import/engine/level.h"

#include "prefab/components.h"

// An override's key is its entity's address, which is as long as the nesting is deep. Most are never needed.
typedef struct Pending {
    Str key;
    uint32_t overridden; // If it is not zero, `key` is not known yet.
} Pending;

typedef struct Writing {
    ValueNames names;
    const Level *level;
    Arena *scratch;
    JsonWriter *writer;
    const Type *transform;
    const Type *shear;
    uint32_t *followers; // By entity: the next sibling that an instance brings, or zero.
    // What is opened only when there is something to put in it: "overrides", an address, and "components".
    Pending pending[3];
    size_t pending_count;
    size_t opened_count;
} Writing;

// One that its source left out, and that this file has back, is written as the file's own.
static bool is_brought(const Level *level, uint32_t index) {
    const LevelEntity *entity = &level->entities.items[index];
    return entity->source && level_original(level, index)->is_present &&
           level->entities.items[entity->instance].is_present;
}

static bool is_member(const Level *level, uint32_t index) {
    return !is_brought(level, index) || level->entities.items[index].instance == index;
}

static Str address_of(Arena *arena, const Level *level, uint32_t index) {
    if (index == 0)
        return STR(".");
    Buffer address = {.arena = arena};
    size_t own_from = SIZE_MAX; // From there on it is one key, of an entity that a file writes as its own.
    const LevelEntity *entity = &level->entities.items[index];
    while (entity->source && entity->instance != index) {
        if (entity->is_present && !is_brought(level, index))
            own_from = MIN(own_from, address.size);
        if (entity->instance > 0) {
            buffer_add(&address, level->entities.items[entity->instance].key);
            buffer_add_char(&address, '/');
        }
        index -= entity->instance;
        level = entity->source;
        entity = &level->entities.items[index];
    }
    buffer_add(&address, entity->key);
    for (size_t i = own_from; i < address.size; i++)
        if (address.data[i] == '/')
            address.data[i] = '+';
    return buffer_text(&address);
}

static Str address_by_number(const ValueNames *names, uint32_t number) {
    const Writing *writing = (const Writing *)names;
    return address_of(writing->scratch, writing->level, number - 1);
}

static void offer_object(Writing *writing, Pending object) {
    writing->pending[writing->pending_count++] = object;
}

static JsonWriter *member(Writing *writing, Str key) {
    while (writing->opened_count < writing->pending_count) {
        Pending object = writing->pending[writing->opened_count++];
        if (object.overridden) {
            const LevelEntity *entity = &writing->level->entities.items[object.overridden];
            object.key = address_of(writing->scratch, entity->source, object.overridden - entity->instance);
        }
        json_begin_object(json_write_key(writing->writer, object.key));
    }
    return json_write_key(writing->writer, key);
}

static void close_object(Writing *writing) {
    if (writing->opened_count == writing->pending_count--) {
        writing->opened_count--;
        json_end_object(writing->writer);
    }
}

static Trs aimed_local(const Level *level, const LevelEntity *entity) {
    const Quat *above = entity->parent == NO_INDEX ? NULL : level->entities.items[entity->parent].aim;
    Trs local = entity->local;
    if (above) {
        Matrix back = matrix_from_quat(quat_conjugate(*above));
        local.position = matrix_direction(&back, local.position);
        local.rotation = quat_multiply(quat_conjugate(*above), local.rotation);
    }
    if (!entity->aim)
        return local;
    Matrix matrix = matrix_multiply(matrix_from_trs(&local), matrix_from_quat(*entity->aim));
    return trs_canonical(trs_from_matrix(&matrix));
}

static bool differs(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if ((float)a[i] != (float)b[i])
            return true;
    return false;
}

static void write_transform(Writing *writing, Trs local, Trs below) {
    const struct {
        const char *name;
        const double *values;
        const double *below;
        size_t count;
    } fields[] = {{"position", local.position.v, below.position.v, 3},
                  {"rotation", local.rotation.v, below.rotation.v, 4},
                  {"scale", local.scale.v, below.scale.v, 3}};
    bool is_open = false;
    for (size_t i = 0; writing->transform && i < COUNT_OF(fields); i++) {
        if (!differs(fields[i].values, fields[i].below, fields[i].count))
            continue;
        if (!is_open)
            json_begin_object(member(writing, writing->transform->name));
        is_open = true;
        json_write_vector(json_member(writing->writer, fields[i].name), fields[i].values, fields[i].count);
    }
    if (is_open)
        json_end_object(writing->writer);
    if (!writing->shear || !differs(local.shear.v, below.shear.v, 3))
        return;
    static const char *const shears[] = {"xy", "xz", "yz"};
    json_begin_object(member(writing, writing->shear->name));
    for (size_t i = 0; i < COUNT_OF(shears); i++)
        json_write_float(json_member(writing->writer, shears[i]), (float)local.shear.v[i]);
    json_end_object(writing->writer);
}

static void write_component(Writing *writing, uint32_t index, const Component *component, const Component *below) {
    const LevelEntity *entity = &writing->level->entities.items[index];
    const Type *type = component->type;
    if (component == below && !type->layout.has_entities)
        return;
    Value now = level_value(writing->scratch, writing->level, index, component, 0);
    Value before =
        below ? level_value(writing->scratch, entity->source, index - entity->instance, below, entity->instance)
              : type->initial;
    Value change = value_difference(writing->scratch, type, &before, &now);
    if (change.state != VALUE_UNSET)
        value_write(member(writing, type->name), type, &change, &writing->names);
    else if (!below)
        json_write_raw(member(writing, type->name), STR("{}"));
}

static void write_components(Writing *writing, uint32_t index, const LevelEntity *below) {
    static const Components none;
    const LevelEntity *entity = &writing->level->entities.items[index];
    const Components *theirs = below ? &below->components : &none;
    offer_object(writing, (Pending){.key = STR("components")});
    write_transform(writing, aimed_local(writing->level, entity),
                    below ? aimed_local(entity->source, below) : TRS_IDENTITY);
    for (size_t i = 0; i < entity->components.count; i++)
        write_component(writing, index, &entity->components.items[i],
                        components_find(theirs, entity->components.items[i].type));
    for (size_t i = 0; i < theirs->count; i++)
        if (!components_find(&entity->components, theirs->items[i].type))
            json_write_null(member(writing, theirs->items[i].type->name));
    close_object(writing);
}

static bool have_same_tags(const StrVec *a, const StrVec *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = str_equal(a->items[i], b->items[i]);
    return same;
}

static bool has_moved(const Level *level, uint32_t index) {
    const LevelEntity *entity = &level->entities.items[index];
    return entity->parent != entity->instance + level_original(level, index)->parent;
}

static void write_fields(Writing *writing, uint32_t index) {
    static const LevelEntity plain = {.is_active = true};
    const Level *level = writing->level;
    const LevelEntity *entity = &level->entities.items[index];
    const LevelEntity *below = is_brought(level, index) ? level_original(level, index) : &plain;
    bool is_own = is_member(level, index);
    if (index > 0 && !str_equal(entity->name, is_own ? entity->key : below->name))
        json_write_string(member(writing, STR("name")), entity->name);
    if (index > 0 && (is_own ? entity->parent > 0 : has_moved(level, index)))
        json_write_string(member(writing, STR("parent")), address_of(writing->scratch, level, entity->parent));
    if (is_own && writing->followers[index])
        json_write_string(member(writing, STR("before")),
                          address_of(writing->scratch, level, writing->followers[index]));
    if (is_own && below != &plain)
        json_write_string(member(writing, STR("prefab")), entity->source->name);
    if (entity->is_active != below->is_active)
        json_write_bool(member(writing, STR("active")), entity->is_active);
    if (!have_same_tags(&entity->tags, &below->tags))
        json_write_strings(member(writing, STR("tags")), &entity->tags);
    if (!str_equal(entity->layer, below->layer))
        json_write_string(member(writing, STR("layer")), entity->layer);
    write_components(writing, index, below == &plain ? NULL : below);
}

static void write_overrides(Writing *writing, uint32_t root) {
    const Level *level = writing->level;
    const Level *source = level->entities.items[root].source;
    offer_object(writing, (Pending){.key = STR("overrides")});
    for (size_t row = 1; row < source->rows.count; row++, arena_reset(writing->scratch)) {
        uint32_t index = root + source->rows.items[row];
        const LevelEntity *entity = &level->entities.items[index];
        offer_object(writing, (Pending){.overridden = index});
        if (entity->is_present)
            write_fields(writing, index);
        else if (level->entities.items[entity->parent].is_present || has_moved(level, index))
            json_write_bool(member(writing, STR("remove")), true);
        close_object(writing);
    }
    close_object(writing);
}

static void write_member(Writing *writing, uint32_t index) {
    write_fields(writing, index);
    if (is_brought(writing->level, index))
        write_overrides(writing, index);
    arena_reset(writing->scratch);
}

// A file's own entities come after those that an instance brings, unless they say otherwise.
static uint32_t *find_followers(Arena *arena, const Level *level) {
    uint32_t *followers = ARENA_ARRAY(arena, uint32_t, level->entities.count);
    uint32_t *latest = ARENA_ARRAY(arena, uint32_t, level->entities.count); // By parent.
    for (size_t row = level->rows.count; row-- > 1;) {
        uint32_t index = level->rows.items[row];
        uint32_t parent = level->entities.items[index].parent;
        followers[index] = latest[parent];
        if (!is_member(level, index) && !has_moved(level, index))
            latest[parent] = index;
    }
    return followers;
}

typedef struct Tally {
    Str what;
    size_t count;
} Tally;

static int compare_tallies(const void *a, const void *b) {
    int order = COMPARE(((const Tally *)b)->count, ((const Tally *)a)->count);
    return order ? order : str_compare_items(a, b);
}

void level_report_unmapped(const Level *level) {
    Arena *arena = level->translation->arena;
    size_t count = level->unmapped_kinds.count;
    Tally *tallies = ARENA_RAW(arena, Tally, count);
    Buffer list = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        tallies[i] = (Tally){level->unmapped_kinds.items[i], 0};
    for (size_t i = 0; i < level->unmapped.count; i++) {
        Unmapped unmapped = level->unmapped.items[i];
        tallies[unmapped.kind].count += unmapped.entity == 0 || level->entities.items[unmapped.entity].is_present;
    }
    sort_items(tallies, count, sizeof *tallies, compare_tallies);
    for (size_t i = 0; i < count && tallies[i].count; i++)
        buffer_format(&list, "%s%zu %.*s", i ? ", " : "", tallies[i].count, STR_ARG(tallies[i].what));
    if (list.size == 0)
        return;
    diag_report(level->diags, DIAG_UNMAPPED, place_of_file(level->file), "these have no mapping: %.*s",
                STR_ARG(buffer_text(&list)));
    diag_note(level->diags, "fix: declare components and fields of those names, or map them under \"translate\" in a "
                            "rule; null there passes one over");
}

Str level_write(const Level *level) {
    Arena scratch = {0};
    Reader *reader = level->translation->reader;
    Buffer text = {.arena = level->translation->arena};
    JsonWriter writer = {.out = &text, .spread_depth = 2};
    Writing writing = {{address_by_number},
                       level,
                       &scratch,
                       &writer,
                       builtin_type(reader, "Transform"),
                       builtin_type(reader, "Shear"),
                       .followers = find_followers(text.arena, level)};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    write_member(&writing, 0);
    json_begin_object(json_member(&writer, "entities"));
    for (size_t row = 1; row < level->rows.count; row++) {
        if (!is_member(level, level->rows.items[row]))
            continue;
        json_begin_object(json_write_key(&writer, address_of(&scratch, level, level->rows.items[row])));
        write_member(&writing, level->rows.items[row]);
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_end_object(&writer);
    arena_free(&scratch);
    level_report_unmapped(level);
    return buffer_text(&text);
}
