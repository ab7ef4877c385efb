// What a PrefabInstance changes in its copy of a prefab, and what of that is stale.
#include "import/unity/embedded.h"
#include "import/unity/unity.h"

#define SIZE_SUFFIX ".Array.size"

enum { MOST_SHOWN = 12 };

typedef struct Override {
    size_t rank; // Sizes go first, from the outermost list in.
    uint32_t object;
    const Yaml *entry;
} Override;

// The overrides of one object that is gone, or all those of a prefab that is.
typedef struct Stale {
    const Yaml *target;
    Buffer values;
    size_t count;
} Stale;

typedef struct Applying {
    UnityPrefab *prefab;
    const UnityInstance *instance;
    Arena scratch;
    VEC(Stale) stale;
    IdMap stale_by_id;
    int64_t root_transform; // These two are guessed, where the source's ids are unknown.
    int64_t root_object;
} Applying;

uint32_t unity_object_in(const UnityInstance *instance, int64_t id) {
    uint32_t object = id_map_get(&instance->source->by_id, (uint64_t)id);
    return object == NO_INDEX ? NO_INDEX : instance->first_object + object;
}

static Str path_of(const Yaml *entry) {
    return yaml_text(yaml_get(entry, "propertyPath"));
}

// Unity always overrides the root's name, and its position and rotation whole.
static void guess_root(Applying *applying, const Yaml *entries) {
    IdMap slots = {0};
    IndexVec scores = {0};
    uint32_t best = 0;
    YAML_EACH (entry, entries) {
        int64_t id = unity_reference(yaml_get(entry, "target")).id;
        Str path = path_of(entry);
        uint32_t slot = id_map_add(&applying->scratch, &slots, (uint64_t)id, (uint32_t)scores.count);
        if (slot == scores.count)
            VEC_PUSH(&applying->scratch, &scores, 0);
        scores.items[slot] += str_is(path, "m_RootOrder") ? 8
                                                          : str_starts_with(path, "m_LocalPosition") ||
                                                                str_starts_with(path, "m_LocalRotation");
        if (scores.items[slot] > best) {
            best = scores.items[slot];
            applying->root_transform = id;
        }
        if (str_is(path, "m_Name") && !applying->root_object)
            applying->root_object = id;
    }
}

static uint32_t find_target(const Applying *applying, const Yaml *target) {
    int64_t id = unity_reference(target).id;
    const UnityEntity *root = &applying->prefab->entities.items[applying->instance->first_entity];
    uint32_t object = unity_object_in(applying->instance, id);
    return object != NO_INDEX || !id        ? object
           : id == applying->root_transform ? root->transform
           : id == applying->root_object    ? root->game_object
                                            : NO_INDEX;
}

// What only Unity's editor reads is no loss.
static void note_stale(Applying *applying, const Yaml *entry) {
    const Yaml *target = yaml_get(entry, "target");
    Str path = path_of(entry);
    if (str_is(path, "m_RootOrder") || str_starts_with(path, "m_LocalEulerAnglesHint"))
        return;
    int64_t id = applying->instance->source->is_unknown ? 0 : unity_reference(target).id;
    uint32_t index =
        id_map_add(&applying->scratch, &applying->stale_by_id, (uint64_t)id, (uint32_t)applying->stale.count);
    if (index == applying->stale.count)
        VEC_PUSH(&applying->scratch, &applying->stale, (Stale){target, .values = {.arena = &applying->scratch}});
    Stale *stale = &applying->stale.items[index];
    Str value = unity_reference(yaml_get(entry, "objectReference")).id ? STR("a reference")
                                                                       : yaml_text(yaml_get(entry, "value"));
    if (stale->count++ < MOST_SHOWN)
        buffer_format(&stale->values, "%s%.*s = %.*s", stale->values.size ? ", " : "", STR_ARG(path),
                      STR_ARG(str_prefix(value, 60)));
}

static void report_stale(const Applying *applying, Stale *stale) {
    Diags *diags = applying->prefab->level->diags;
    const UnityPrefab *source = applying->instance->source;
    Str id = unity_part_key(diags->arena, unity_reference(stale->target).id);
    Place place = yaml_place(&applying->prefab->file, stale->target);
    Diagnostic *orphan = source->is_unknown
                             ? diag_report(diags, DIAG_ORPHAN, place, "overrides inside %.*s cannot apply without it",
                                           STR_ARG(source->unread.size ? source->unread : source->level->name))
                             : diag_report(diags, DIAG_ORPHAN, place, "the object %.*s is no longer in %.*s",
                                           STR_ARG(id), STR_ARG(source->level->name));
    orphan->address = id;
    diag_lower_to_warning(diags, orphan);
    diag_note(diags, ORPHAN_KEPT "%.*s%s", STR_ARG(buffer_text(&stale->values)),
              stale->count > MOST_SHOWN ? ", and more" : "");
    if (!source->is_unknown)
        diag_note(diags, "fix: set it again in Unity if it matters, and remove the unused overrides there");
}

static void mark_changed(UnityPrefab *prefab, uint32_t index) {
    UnityObject *object = &prefab->objects.items[index];
    UnityEntity *entity = &prefab->entities.items[object->entity];
    object->is_changed = true;
    entity->is_changed |= index != entity->game_object && index != entity->transform;
}

static void apply(UnityPrefab *prefab, Override override) {
    Str path = path_of(override.entry);
    const Yaml *reference = yaml_get(override.entry, "objectReference");
    const Yaml *written = unity_reference(reference).id ? reference : yaml_get(override.entry, "value");
    bool is_size = str_ends_with(path, SIZE_SUFFIX);
    Yaml *value = path.size && written
                      ? unity_open_path(prefab, &prefab->objects.items[override.object].body,
                                        str_prefix(path, path.size - (is_size ? strlen(SIZE_SUFFIX) : 0)))
                      : NULL;
    if (!value)
        return;
    mark_changed(prefab, override.object);
    prefab->entities.items[prefab->objects.items[override.object].entity].is_renamed |= str_is(path, "m_Name");
    if (is_size) {
        unity_resize_list(prefab, value, written);
        return;
    }
    Yaml changed = *written;
    changed.key = value->key;
    changed.key_size = value->key_size;
    *value = changed;
}

static int compare_overrides(const void *a, const void *b) {
    int order = COMPARE(((const Override *)a)->rank, ((const Override *)b)->rank);
    return order ? order : COMPARE(((const Override *)a)->entry, ((const Override *)b)->entry);
}

static void apply_modifications(Applying *applying, const Yaml *entries) {
    VEC(Override) overrides = {0};
    YAML_EACH (entry, entries) {
        Str path = path_of(entry);
        Override override = {str_ends_with(path, SIZE_SUFFIX) ? path.size : SIZE_MAX,
                             find_target(applying, yaml_get(entry, "target")), entry};
        if (override.object == NO_INDEX)
            note_stale(applying, entry);
        else
            VEC_PUSH(&applying->scratch, &overrides, override);
    }
    VEC_SORT(&overrides, compare_overrides);
    for (size_t i = 0; i < overrides.count; i++)
        apply(applying->prefab, overrides.items[i]);
}

// What is gone already needs no removing, so a stale one loses nothing.
static void apply_removals(UnityPrefab *prefab, const UnityInstance *instance, const Yaml *references) {
    YAML_EACH (reference, references) {
        uint32_t index = unity_object_in(instance, unity_reference(reference).id);
        UnityObject *object = index == NO_INDEX ? NULL : &prefab->objects.items[index];
        if (object && object->class_id == UNITY_GAME_OBJECT) {
            prefab->level->entities.items[object->entity].is_removed = true;
        } else if (object) {
            object->is_removed = true;
            mark_changed(prefab, index);
        }
    }
}

void unity_apply_overrides(UnityPrefab *prefab, const UnityInstance *instance) {
    const Yaml *changes = yaml_get(&instance->document->body, "m_Modification");
    Applying applying = {prefab, .instance = instance};
    if (instance->source->has_unknown_ids)
        guess_root(&applying, yaml_get(changes, "m_Modifications"));
    // A variant of such a prefab is one too.
    prefab->has_unknown_ids |= instance->first_entity == 0 && instance->source->has_unknown_ids;
    apply_modifications(&applying, yaml_get(changes, "m_Modifications"));
    apply_removals(prefab, instance, yaml_get(changes, "m_RemovedComponents"));
    apply_removals(prefab, instance, yaml_get(changes, "m_RemovedGameObjects"));
    for (size_t i = 0; i < applying.stale.count; i++)
        report_stale(&applying, &applying.stale.items[i]);
    arena_free(&applying.scratch);
}
