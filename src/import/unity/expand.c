// A file's objects, with those of every prefab that it places, and the ids that they go by there.
#include "base/path.h"
#include "import/unity/embedded.h"
#include "import/unity/unity.h"

enum { MOST_OBJECTS = 4 * LEVEL_MAX_ENTITIES };

void unity_add_id(UnityPrefab *prefab, int64_t id, uint32_t object) {
    size_t count = prefab->by_id.count;
    id_map_add(prefab->unity->arena, &prefab->by_id, (uint64_t)id, object);
    if (prefab->by_id.count > count)
        VEC_PUSH(prefab->unity->arena, &prefab->ids, (UnityId){id, object});
}

uint32_t unity_find_object(const UnityPrefab *prefab, const Yaml *reference) {
    int64_t id = unity_reference(reference).id;
    return id ? id_map_get(&prefab->by_id, (uint64_t)id) : NO_INDEX;
}

uint32_t unity_find_entity(const UnityPrefab *prefab, const Yaml *reference) {
    uint32_t object = unity_find_object(prefab, reference);
    return object == NO_INDEX ? NO_INDEX : prefab->objects.items[object].entity;
}

static const YamlDocument *find_document(const UnityPrefab *prefab, const Yaml *reference) {
    uint32_t index = id_map_get(&prefab->documents, (uint64_t)unity_reference(reference).id);
    return index == NO_INDEX ? NULL : &prefab->file.documents.items[index];
}

static bool is_transform(uint32_t class_id) {
    return class_id == UNITY_TRANSFORM || class_id == UNITY_RECT_TRANSFORM;
}

static void add_object(UnityPrefab *prefab, const YamlDocument *document, uint32_t entity) {
    uint32_t index = (uint32_t)prefab->objects.count;
    UnityEntity *owner = &prefab->entities.items[entity];
    VEC_PUSH(prefab->unity->arena, &prefab->objects,
             (UnityObject){document->body, document->class_id, entity, NO_INDEX, .is_changed = true});
    unity_add_id(prefab, document->id, index);
    if (document->class_id == UNITY_GAME_OBJECT)
        owner->game_object = index;
    else if (is_transform(document->class_id))
        owner->transform = index;
    else
        owner->is_changed = true;
}

static bool is_new_component(const UnityPrefab *prefab, const YamlDocument *document) {
    return document && !document->is_stripped && yaml_get(&document->body, "m_GameObject") &&
           id_map_get(&prefab->by_id, (uint64_t)document->id) == NO_INDEX;
}

static uint32_t add_entity(UnityPrefab *prefab, Str key) {
    uint32_t entity = level_add(prefab->level, key, (Str){0});
    if (entity != NO_INDEX)
        VEC_PUSH(prefab->unity->arena, &prefab->entities, (UnityEntity){NO_INDEX, .transform = NO_INDEX});
    return entity;
}

// An item of m_Component is {component: reference}, or in old files {class: reference}.
static bool add_game_object(UnityPrefab *prefab, const YamlDocument *document) {
    uint32_t entity = add_entity(prefab, prefab->is_model ? yaml_text(yaml_get(&document->body, "key"))
                                                          : unity_part_key(prefab->unity->arena, document->id));
    if (entity == NO_INDEX)
        return false;
    add_object(prefab, document, entity);
    YAML_EACH (item, yaml_get(&document->body, "m_Component")) {
        const YamlDocument *component = find_document(prefab, yaml_item(item, 0));
        if (is_new_component(prefab, component))
            add_object(prefab, component, entity);
    }
    return true;
}

static const Yaml *source_of(const YamlDocument *document) {
    return yaml_get_either(&document->body, "m_SourcePrefab", "m_ParentPrefab");
}

static const Yaml *instance_of(const YamlDocument *document) {
    return yaml_get_either(&document->body, "m_PrefabInstance", "m_PrefabInternal");
}

static void copy_objects(UnityPrefab *prefab, const UnityInstance *instance) {
    Arena *arena = prefab->unity->arena;
    const UnityPrefab *source = instance->source;
    for (size_t i = 0; i < source->objects.count; i++) {
        UnityObject object = source->objects.items[i];
        object.entity += instance->first_entity;
        object.instance = (uint32_t)prefab->instances.count;
        object.is_changed = false;
        VEC_PUSH(arena, &prefab->objects, object);
    }
    // Finishing a level may add entities that Unity has no object for.
    for (size_t i = 0; i < source->level->entities.count; i++) {
        UnityEntity entity =
            i < source->entities.count ? source->entities.items[i] : (UnityEntity){NO_INDEX, .transform = NO_INDEX};
        entity.game_object += entity.game_object == NO_INDEX ? 0 : instance->first_object;
        entity.transform += entity.transform == NO_INDEX ? 0 : instance->first_object;
        entity.lod_group += instance->first_entity;
        entity.is_changed = entity.is_renamed = false;
        VEC_PUSH(arena, &prefab->entities, entity);
    }
}

// The file that is translated reports it, whichever file it is in, since no other may ever be translated.
static bool refuse(UnityPrefab *prefab, DiagCode code, const YamlDocument *document, const char *cause, Str name) {
    if (!prefab->unity->has_failed)
        diag_report(prefab->unity->translation->diags, code, yaml_place(&prefab->file, source_of(document)),
                    "placing %.*s here %s", STR_ARG(name), cause);
    prefab->unity->has_failed = true;
    return false;
}

static bool add_instance(UnityPrefab *prefab, const YamlDocument *document) {
    Unity *unity = prefab->unity;
    Str name =
        unity_asset_name(unity->arena, unity->reader, unity_reference(source_of(document)).guid, prefab->file.file);
    const UnityPrefab *source = unity_load(unity, name);
    if (!source || unity->has_failed)
        return refuse(prefab, DIAG_NESTING_CYCLE, document,
                      "makes a prefab contain itself, or nests more than the limit of 200", name);
    if (prefab->objects.count + source->objects.count > MOST_OBJECTS ||
        prefab->entities.count + source->level->entities.count > LEVEL_MAX_ENTITIES)
        return refuse(prefab, DIAG_LIMIT, document, "goes past the limit of 1,000,000 objects or 4,000,000 components",
                      name);
    if (source->unread.size)
        unity_report_unread(prefab, name, yaml_place(&prefab->file, source_of(document)));
    UnityInstance instance = {document, source, (uint32_t)prefab->objects.count,
                              level_place(prefab->level, unity_part_key(unity->arena, document->id), source->level)};
    copy_objects(prefab, &instance);
    id_map_add(unity->arena, &prefab->instances_by_id, (uint64_t)document->id, (uint32_t)prefab->instances.count);
    VEC_PUSH(unity->arena, &prefab->instances, instance);
    return true;
}

// Before 2018.3, a prefab's own file has such a document too, and so has an instance that is written out in full.
static IndexVec find_makers(UnityPrefab *prefab) {
    Arena *arena = prefab->unity->arena;
    const YamlDocument *documents = prefab->file.documents.items;
    IdMap written_out = {0};
    IndexVec makers = {0};
    for (uint32_t i = 0; i < prefab->file.documents.count; i++) {
        id_map_add(arena, &prefab->documents, (uint64_t)documents[i].id, i);
        if (documents[i].class_id == UNITY_GAME_OBJECT && !documents[i].is_stripped)
            id_map_add(arena, &written_out, (uint64_t)unity_reference(instance_of(&documents[i])).id, i);
    }
    for (uint32_t i = 0; i < prefab->file.documents.count; i++) {
        bool is_instance = documents[i].class_id == UNITY_PREFAB_INSTANCE &&
                           id_map_get(&written_out, (uint64_t)documents[i].id) == NO_INDEX &&
                           !yaml_integer(yaml_get_either(&documents[i].body, "m_IsPrefabAsset", "m_IsPrefabParent"));
        if (documents[i].is_stripped || (!is_instance && documents[i].class_id != UNITY_GAME_OBJECT))
            continue;
        if (id_map_get(&prefab->documents, (uint64_t)documents[i].id) == i)
            VEC_PUSH(arena, &makers, i);
        else
            diag_report(prefab->level->diags, DIAG_SCENE_SKIPPED, yaml_place(&prefab->file, &documents[i].body),
                        "an earlier object has this one's id, so this is left out; a merge may have doubled it");
    }
    return makers;
}

// Null unless there is just one.
static const YamlDocument *find_root(const UnityPrefab *prefab, const IndexVec *makers) {
    const YamlDocument *root = NULL;
    size_t count = 0;
    for (size_t i = 0; i < prefab->file.documents.count; i++) {
        const YamlDocument *document = &prefab->file.documents.items[i];
        if (is_transform(document->class_id) && !document->is_stripped &&
            !unity_reference(yaml_get(&document->body, "m_Father")).id) {
            root = find_document(prefab, yaml_get(&document->body, "m_GameObject"));
            count++;
        }
    }
    for (size_t i = 0; i < makers->count; i++) {
        const YamlDocument *document = &prefab->file.documents.items[makers->items[i]];
        if (document->class_id == UNITY_PREFAB_INSTANCE &&
            !unity_reference(yaml_get(yaml_get(&document->body, "m_Modification"), "m_TransformParent")).id) {
            root = document;
            count++;
        }
    }
    return count == 1 && root && !root->is_stripped &&
                   (root->class_id == UNITY_GAME_OBJECT || root->class_id == UNITY_PREFAB_INSTANCE)
               ? root
               : NULL;
}

static bool add_maker(UnityPrefab *prefab, const YamlDocument *document) {
    return document->class_id == UNITY_GAME_OBJECT ? add_game_object(prefab, document) : add_instance(prefab, document);
}

// A stripped document gives an object of an instance an id here. In a prefab all the others have one too, by a formula.
static void name_nested_objects(UnityPrefab *prefab, bool is_scene) {
    for (size_t i = 0; i < prefab->file.documents.count; i++) {
        const YamlDocument *document = &prefab->file.documents.items[i];
        uint32_t instance = document->is_stripped ? id_map_get(&prefab->instances_by_id,
                                                               (uint64_t)unity_reference(instance_of(document)).id)
                                                  : NO_INDEX;
        const Yaml *original = yaml_get_either(&document->body, "m_CorrespondingSourceObject", "m_PrefabParentObject");
        uint32_t object = instance == NO_INDEX
                              ? NO_INDEX
                              : unity_object_in(&prefab->instances.items[instance], unity_reference(original).id);
        if (object != NO_INDEX)
            unity_add_id(prefab, document->id, object);
    }
    for (size_t i = 0; i < prefab->instances.count && !is_scene; i++) {
        const UnityInstance *instance = &prefab->instances.items[i];
        for (size_t k = 0; k < instance->source->ids.count; k++) {
            UnityId inner = instance->source->ids.items[k];
            unity_add_id(prefab, (instance->document->id ^ inner.id) & INT64_MAX,
                         instance->first_object + inner.object);
        }
    }
}

// Those that are added to an instance, or that their GameObject does not list.
static void add_other_components(UnityPrefab *prefab) {
    for (size_t i = 0; i < prefab->file.documents.count; i++) {
        const YamlDocument *document = &prefab->file.documents.items[i];
        const Yaml *owner = yaml_get(&document->body, "m_GameObject");
        if (!is_new_component(prefab, document) || !unity_reference(owner).id)
            continue;
        uint32_t entity = unity_find_entity(prefab, owner);
        if (entity != NO_INDEX) {
            add_object(prefab, document, entity);
            continue;
        }
        Diags *diags = prefab->level->diags;
        Diagnostic *orphan = diag_report(diags, DIAG_ORPHAN, yaml_place(&prefab->file, owner),
                                         "the object that this %.*s is on is gone, so it is left out",
                                         STR_ARG(yaml_key(&document->body)));
        orphan->address = unity_part_key(diags->arena, unity_reference(owner).id);
        diag_lower_to_warning(diags, orphan);
    }
}

// A file that is cut off between two objects, or badly merged, shows it only by listing what it lacks.
static void warn_of_gaps(const UnityPrefab *prefab) {
    static const char *const lists[] = {"m_Component", "m_Children", "m_Roots"};
    const Yaml *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < prefab->file.documents.count; i++) {
        const YamlDocument *document = &prefab->file.documents.items[i];
        size_t list = document->class_id == UNITY_GAME_OBJECT ? 0 : is_transform(document->class_id) ? 1 : 2;
        YAML_EACH (item, list < 2 || document->class_id == UNITY_SCENE_ROOTS ? yaml_get(&document->body, lists[list])
                                                                             : NULL) {
            const Yaml *reference = list == 0 ? yaml_item(item, 0) : item;
            if (unity_reference(reference).id && !find_document(prefab, reference) && count++ == 0)
                first = item;
        }
    }
    if (count == 0)
        return;
    diag_report(prefab->level->diags, DIAG_SCENE_SKIPPED, yaml_place(&prefab->file, first),
                "the file lacks objects that it lists, %zu with this one; it may be cut off or badly merged", count);
    diag_note(prefab->level->diags, "fix: restore it from version control, or save it in Unity again");
}

bool unity_expand(UnityPrefab *prefab, bool is_scene) {
    IndexVec makers = find_makers(prefab);
    const YamlDocument *root = is_scene ? NULL : find_root(prefab, &makers);
    warn_of_gaps(prefab);
    if (root ? !add_maker(prefab, root) : add_entity(prefab, (Str){0}) == NO_INDEX)
        return false;
    for (size_t i = 0; i < makers.count; i++)
        if (&prefab->file.documents.items[makers.items[i]] != root &&
            !add_maker(prefab, &prefab->file.documents.items[makers.items[i]]))
            return false;
    name_nested_objects(prefab, is_scene);
    for (size_t i = 0; i < prefab->instances.count; i++)
        unity_apply_overrides(prefab, &prefab->instances.items[i]);
    add_other_components(prefab);
    unity_link_entities(prefab);
    unity_translate_entities(prefab);
    if (!level_finish(prefab->level))
        return false;
    unity_place_rectangles(prefab);
    // A prefab's root is named after its file, whatever its object says.
    prefab->level->entities.items[0].name = path_stem(prefab->level->name);
    return true;
}
