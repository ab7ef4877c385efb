#include "import/engine/level.h"

#include "base/path.h"
#include "prefab/components.h"

#include <float.h>

Level *level_create(Translation *translation, Str name, Str file) {
    Level level = {translation,
                   str_equal(name, translation->name) ? translation->diags : diags_create(translation->arena), name,
                   file, .rules = translation->rules_for(translation, name)};
    return arena_copy(translation->arena, &level, 1, sizeof level);
}

static bool has_room(Level *level, size_t more) {
    if (level->entities.count + more <= LEVEL_MAX_ENTITIES)
        return true;
    diag_report(level->diags, DIAG_LIMIT, place_of_file(level->file),
                "this expands past the limit of 1,000,000 objects");
    diag_note(level->diags, "fix: split it into scenes that the game spawns separately");
    return false;
}

// A variant's keys and its base's are addresses side by side.
static bool is_taken(const Level *level, Str key) {
    for (; level; level = level->entities.count ? level->entities.items[0].source : NULL)
        if (str_map_get(&level->keys, key) != NO_INDEX)
            return true;
    return false;
}

static Str claim_key(Level *level, Str wanted) {
    Arena *arena = level->translation->arena;
    uint32_t index = (uint32_t)level->entities.count;
    Str key = is_taken(level, wanted) ? str_format(arena, "%.*s~~2", STR_ARG(wanted)) : wanted;
    while (is_taken(level, key))
        key = str_format(arena, "%.*s~~%u", STR_ARG(key), index);
    if (index > 0)
        str_map_add(arena, &level->keys, key, index);
    return key;
}

uint32_t level_add(Level *level, Str key, Str name) {
    if (!has_room(level, 1))
        return NO_INDEX;
    LevelEntity entity = {claim_key(level, key), name,
                          .local = TRS_IDENTITY, .parent = level->entities.count ? 0 : NO_INDEX,
                          .order = DBL_MAX,      .is_active = true,
                          .instance = NO_INDEX};
    VEC_PUSH(level->translation->arena, &level->entities, entity);
    return (uint32_t)level->entities.count - 1;
}

uint32_t level_place(Level *level, Str key, const Level *source) {
    if (!has_room(level, source->entities.count))
        return NO_INDEX;
    uint32_t root = (uint32_t)level->entities.count;
    key = claim_key(level, key);
    for (size_t i = 0; i < source->entities.count; i++) {
        LevelEntity copy = source->entities.items[i];
        copy.key = i == 0 ? key : (Str){0};
        copy.parent = i > 0 ? root + copy.parent : root > 0 ? 0 : NO_INDEX;
        copy.order = i > 0 ? copy.order : DBL_MAX;
        copy.instance = root;
        copy.source = source;
        VEC_PUSH(level->translation->arena, &level->entities, copy);
    }
    return root;
}

const LevelEntity *level_original(const Level *level, uint32_t entity) {
    const LevelEntity *copy = &level->entities.items[entity];
    return copy->source ? &copy->source->entities.items[entity - copy->instance] : NULL;
}

void level_count_unmapped(Level *level, Str what) {
    Arena *arena = level->translation->arena;
    const ComponentRule *rule = translate_rule_for(level->rules, what);
    if (level->is_quiet || (rule && !rule->type.size))
        return;
    uint32_t index = str_map_get(&level->unmapped_indices, what);
    if (index == NO_INDEX) {
        what = str_copy(arena, what);
        index = str_map_add(arena, &level->unmapped_indices, what, (uint32_t)level->unmapped_kinds.count);
        VEC_PUSH(arena, &level->unmapped_kinds, what);
    }
    VEC_PUSH(arena, &level->unmapped, (Unmapped){index, level->counting_for});
}

// ---- Finishing

static bool has_builtin(const Level *level, const LevelEntity *entity, const char *name) {
    const Type *type = builtin_type(level->translation->reader, name);
    return type && components_find(&entity->components, type);
}

static void hand_over_optics(Level *level, LevelEntity *entity, LevelEntity *aimer) {
    Reader *reader = level->translation->reader;
    Components all = entity->components;
    entity->components = aimer->components = (Components){0};
    for (size_t i = 0; i < all.count; i++) {
        const Type *type = all.items[i].type;
        LevelEntity *holder =
            type == builtin_type(reader, "Light") || type == builtin_type(reader, "Camera") ? aimer : entity;
        VEC_PUSH(level->translation->arena, &holder->components, all.items[i]);
    }
    aimer->aim = entity->aim;
    aimer->is_left_out = false;
    entity->aim = NULL;
}

// The keys that lead to it. Unlike its index, they do not change when the file gains or loses other objects.
static Str joined_keys(Arena *arena, const Level *level, uint32_t index) {
    const LevelEntity *entity = &level->entities.items[index];
    if (!entity->source || entity->instance == index)
        return str_replace(arena, entity->key, '/', '+');
    return str_format(arena, "%.*s+%.*s", STR_ARG(level->entities.items[entity->instance].key),
                      STR_ARG(joined_keys(arena, entity->source, index - entity->instance)));
}

// A mesh cannot be turned back, so its entity stays as it is and a child does the aiming.
static bool separate_optics(Level *level, uint32_t index) {
    const LevelEntity *entity = &level->entities.items[index];
    if (!entity->aim || !(has_builtin(level, entity, "Mesh") ||
                          (has_builtin(level, entity, "Collider") && !entity->has_aimed_colliders)))
        return true;
    if (!entity->aimer) {
        Str key = joined_keys(level->translation->arena, level, index);
        uint32_t aimer = level_add(level, str_format(level->translation->arena, "%.*s~~aim", STR_ARG(key)), STR("aim"));
        if (aimer == NO_INDEX)
            return false;
        level->entities.items[aimer].parent = index;
        level->entities.items[index].aimer = aimer - index;
    }
    LevelEntity *holder = &level->entities.items[index];
    hand_over_optics(level, holder, holder + holder->aimer);
    return true;
}

typedef struct Sibling {
    uint32_t parent;
    uint32_t entity;
    double order;
} Sibling;

static int compare_siblings(const void *a, const void *b) {
    const Sibling *first = a;
    const Sibling *second = b;
    int order = COMPARE(first->parent, second->parent);
    order = order ? order : COMPARE(first->order, second->order);
    return order ? order : COMPARE(first->entity, second->entity);
}

// All that the root reaches, depth first.
static IndexVec walk(Arena *scratch, Level *level) {
    size_t count = level->entities.count;
    Sibling *siblings = ARENA_RAW(scratch, Sibling, count);
    uint32_t *ends = ARENA_ARRAY(scratch, uint32_t, count);
    IndexVec stack = {0};
    IndexVec visited = {0};
    for (uint32_t i = 1; i < count; i++)
        siblings[i - 1] = (Sibling){level->entities.items[i].parent, i, level->entities.items[i].order};
    sort_items(siblings, count - 1, sizeof *siblings, compare_siblings);
    for (uint32_t i = 0, place = 0; i + 1 < count; i++) {
        place = i > 0 && siblings[i - 1].parent == siblings[i].parent ? place + 1 : 0;
        level->entities.items[siblings[i].entity].order = place;
        ends[siblings[i].parent] = i + 1;
    }
    VEC_PUSH(scratch, &stack, 0);
    while (stack.count) {
        uint32_t index = stack.items[--stack.count];
        VEC_PUSH(scratch, &visited, index);
        for (uint32_t i = ends[index]; i-- > 0 && siblings[i].parent == index;)
            VEC_PUSH(scratch, &stack, siblings[i].entity);
    }
    return visited;
}

// As in a manifest, a pattern with a slash is for paths, and any other for names.
static void exclude(Arena *scratch, Level *level, const IndexVec *visited) {
    const StrVec *patterns = &level->rules->exclude;
    Buffer path = {.arena = scratch};
    size_t *path_sizes = ARENA_ARRAY(scratch, size_t, patterns->count ? level->entities.count : 0);
    for (size_t row = 1; patterns->count && row < visited->count; row++) {
        LevelEntity *entity = &level->entities.items[visited->items[row]];
        Str name = step_encode(scratch, entity->name);
        path.size = path_sizes[entity->parent];
        buffer_format(&path, "%s%.*s", entity->parent ? "/" : "", STR_ARG(name));
        path_sizes[visited->items[row]] = path.size;
        for (size_t i = 0; i < patterns->count; i++)
            entity->is_removed |= glob_matches(
                patterns->items[i], str_find(patterns->items[i], '/') == NOT_FOUND ? name : buffer_text(&path));
    }
}

static void report_loop(Level *level, const IndexVec *visited) {
    uint32_t index = 0;
    for (size_t row = 0; row < visited->count; row++)
        level->entities.items[visited->items[row]].is_present = true;
    while (level->entities.items[index].is_present)
        index++;
    for (size_t i = 0; i < level->entities.count; i++)
        index = level->entities.items[index].parent;
    diag_report(level->diags, DIAG_PARENT_CYCLE, place_of_file(level->file),
                "\"%.*s\" is below itself; give it another parent", STR_ARG(level->entities.items[index].name));
}

bool level_finish(Level *level) {
    for (uint32_t i = 0, count = (uint32_t)level->entities.count; i < count; i++)
        if (!separate_optics(level, i))
            return false;
    for (size_t i = 0; i < level->entities.count; i++)
        level->entities.items[i].is_present = false;
    Arena scratch = {0};
    IndexVec visited = walk(&scratch, level);
    bool is_tree = visited.count == level->entities.count;
    if (is_tree)
        exclude(&scratch, level, &visited);
    else
        report_loop(level, &visited);
    for (size_t row = 0; is_tree && row < visited.count; row++) {
        LevelEntity *entity = &level->entities.items[visited.items[row]];
        entity->is_present = row == 0 || (!entity->is_left_out && !entity->is_removed &&
                                          level->entities.items[entity->parent].is_present);
        if (entity->is_present)
            VEC_PUSH(level->translation->arena, &level->rows, visited.items[row]);
    }
    arena_free(&scratch);
    return is_tree;
}
