// Parents, the order of siblings, and the places that RectTransforms take from their parents.
#include "import/unity/embedded.h"
#include "import/unity/unity.h"

#include <float.h>

// Orders from here on come after all that an instance brings.
#define APPENDED 1e9

static const Yaml *transform_of(const UnityPrefab *prefab, uint32_t entity) {
    uint32_t object = entity < prefab->entities.count ? prefab->entities.items[entity].transform : NO_INDEX;
    return object == NO_INDEX ? NULL : &prefab->objects.items[object].body;
}

// Where a stripped document names nothing, it still names its instance. NO_INDEX if it is no such document.
static uint32_t instance_behind(const UnityPrefab *prefab, const Yaml *reference) {
    uint32_t document = id_map_get(&prefab->documents, (uint64_t)unity_reference(reference).id);
    const Yaml *body = document == NO_INDEX ? NULL : &prefab->file.documents.items[document].body;
    const Yaml *instance = yaml_get_either(body, "m_PrefabInstance", "m_PrefabInternal");
    return id_map_get(&prefab->instances_by_id, (uint64_t)unity_reference(instance ? instance : reference).id);
}

// Of a Transform, or of a PrefabInstance, which stands for its root.
static uint32_t find_entity(const UnityPrefab *prefab, const Yaml *reference) {
    uint32_t entity = unity_find_entity(prefab, reference);
    uint32_t instance = entity == NO_INDEX ? instance_behind(prefab, reference) : NO_INDEX;
    return instance == NO_INDEX ? entity : prefab->instances.items[instance].first_entity;
}

static void warn_of_lost_parent(const UnityPrefab *prefab, const Yaml *reference) {
    Diags *diags = prefab->level->diags;
    uint32_t instance = instance_behind(prefab, reference);
    if (instance != NO_INDEX && prefab->instances.items[instance].source->is_unknown)
        return;
    Diagnostic *orphan = diag_report(diags, DIAG_ORPHAN, yaml_place(&prefab->file, reference),
                                     "this parent is gone, so its child hangs from the root%s",
                                     instance == NO_INDEX ? "" : " of its instance");
    orphan->address = unity_part_key(diags->arena, unity_reference(reference).id);
    diag_lower_to_warning(diags, orphan);
}

static void hang(UnityPrefab *prefab, uint32_t index, const Yaml *parent) {
    LevelEntity *entity = &prefab->level->entities.items[index];
    entity->order = APPENDED + yaml_number(yaml_get(transform_of(prefab, index), "m_RootOrder"), APPENDED);
    if (index == 0 || !unity_reference(parent).id)
        return;
    if (unity_find_entity(prefab, parent) == NO_INDEX)
        warn_of_lost_parent(prefab, parent);
    uint32_t above = find_entity(prefab, parent);
    entity->parent = above == NO_INDEX ? 0 : above;
}

static void order_children(UnityPrefab *prefab, uint32_t parent, const Yaml *references) {
    for (size_t i = 0; i < yaml_count(references); i++) {
        uint32_t child = find_entity(prefab, yaml_item(references, i));
        if (child != NO_INDEX && prefab->level->entities.items[child].parent == parent)
            prefab->level->entities.items[child].order = (double)i;
    }
}

// An index counts the children that were inserted before it too. `inserted` has those, by parent.
static void order_added(UnityPrefab *prefab, const Yaml *entries, uint32_t *inserted) {
    size_t count = yaml_count(entries);
    for (size_t i = 0; i < count; i++) {
        uint32_t child = find_entity(prefab, yaml_get(yaml_item(entries, i), "addedObject"));
        double index = yaml_number(yaml_get(yaml_item(entries, i), "insertIndex"), -1);
        if (child == NO_INDEX || child == 0)
            continue;
        LevelEntity *entity = &prefab->level->entities.items[child];
        entity->order =
            (index < 0 ? APPENDED : index - inserted[entity->parent]++) - 1 + (double)(i + 1) / (double)(count + 1);
    }
}

void unity_link_entities(UnityPrefab *prefab) {
    const LevelEntity *entities = prefab->level->entities.items;
    const YamlDocument *roots = unity_first_document(&prefab->file, UNITY_SCENE_ROOTS);
    uint32_t *inserted = ARENA_ARRAY(prefab->unity->arena, uint32_t, prefab->entities.count);
    for (uint32_t i = 0; i < prefab->entities.count; i++)
        if (!entities[i].source)
            hang(prefab, i, yaml_get(transform_of(prefab, i), "m_Father"));
    for (size_t i = 0; i < prefab->instances.count; i++) {
        const UnityInstance *instance = &prefab->instances.items[i];
        hang(prefab, instance->first_entity,
             yaml_get(yaml_get(&instance->document->body, "m_Modification"), "m_TransformParent"));
    }
    for (uint32_t i = 0; i < prefab->entities.count; i++)
        if (!entities[i].source)
            order_children(prefab, i, yaml_get(transform_of(prefab, i), "m_Children"));
    for (size_t i = 0; i < prefab->instances.count; i++)
        order_added(
            prefab,
            yaml_get(yaml_get(&prefab->instances.items[i].document->body, "m_Modification"), "m_AddedGameObjects"),
            inserted);
    if (roots)
        order_children(prefab, 0, yaml_get(&roots->body, "m_Roots"));
}

// Zero for what is no RectTransform.
typedef struct Rectangle {
    double size[2];
    double pivot[2];
} Rectangle;

static Rectangle place_rectangle(const Yaml *body, const Rectangle *outer, Vec3 *position) {
    Rectangle own = {0};
    double low[2] = {0};
    double high[2] = {0};
    double shift[2] = {0};
    yaml_vector(yaml_get(body, "m_AnchorMin"), "xy", low);
    yaml_vector(yaml_get(body, "m_AnchorMax"), "xy", high);
    yaml_vector(yaml_get(body, "m_AnchoredPosition"), "xy", shift);
    yaml_vector(yaml_get(body, "m_SizeDelta"), "xy", own.size);
    yaml_vector(yaml_get(body, "m_Pivot"), "xy", own.pivot);
    for (size_t axis = 0; axis < 2; axis++) {
        double span = high[axis] - low[axis];
        double place = (low[axis] + span * own.pivot[axis] - outer->pivot[axis]) * outer->size[axis] + shift[axis];
        own.size[axis] = clamp_to_float(own.size[axis] + span * outer->size[axis], -FLT_MAX, FLT_MAX);
        position->v[axis] = clamp_to_float(axis == 0 ? -place : place, -FLT_MAX, FLT_MAX) + 0.0F;
    }
    return own;
}

void unity_place_rectangles(UnityPrefab *prefab) {
    Arena scratch = {0};
    Level *level = prefab->level;
    Rectangle *rectangles = ARENA_ARRAY(&scratch, Rectangle, level->entities.count);
    for (size_t row = 0; row < level->rows.count; row++) {
        uint32_t index = level->rows.items[row];
        LevelEntity *entity = &level->entities.items[index];
        const Yaml *body = transform_of(prefab, index);
        if (body && prefab->objects.items[prefab->entities.items[index].transform].class_id == UNITY_RECT_TRANSFORM)
            rectangles[index] =
                place_rectangle(body, index ? &rectangles[entity->parent] : &(Rectangle){0}, &entity->local.position);
    }
    arena_free(&scratch);
}
