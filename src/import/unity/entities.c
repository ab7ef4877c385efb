// What a GameObject and its Transform say, and which of its components go where.
#include "base/path.h"
#include "base/text.h"
#include "import/unity/unity.h"

#include <math.h>

#define TAG_MANAGER UNITY_SETTINGS "/TagManager.asset"

enum { LAYER_COUNT = 32 };

UnitySubject unity_subject(UnityPrefab *prefab, uint32_t object) {
    return (UnitySubject){prefab, object, &prefab->objects.items[object].body};
}

UnitySubject unity_find_component(const UnityComponents *components, UnityClass class_id) {
    for (size_t i = 0; i < components->objects.count; i++)
        if (components->prefab->objects.items[components->objects.items[i]].class_id == class_id)
            return unity_subject(components->prefab, components->objects.items[i]);
    return (UnitySubject){components->prefab, NO_INDEX, NULL};
}

void unity_set(UnitySubject subject, const char *name,
               void (*write)(UnitySubject subject, const void *user, JsonWriter *writer), const void *user) {
    Buffer text = {.arena = subject.prefab->unity->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    write(subject, user, &writer);
    json_end_object(&writer);
    level_set_builtin(subject.prefab->level, subject.prefab->objects.items[subject.object].entity, name,
                      buffer_text(&text), unity_place(subject, subject.body));
}

// Unity's project is the nearest folder above that has the file. It may lie outside Precast's, as its assets do then.
static void read_layers(Unity *unity) {
    Found found = {.outcome = OUTCOME_MISSING};
    YamlFile file;
    for (Str folder = unity->translation->file;
         found.outcome != OUTCOME_FOUND && !path_is_top(folder) && !str_ends_with(folder, "..");) {
        folder = path_folder(folder);
        found = unity->reader->read_file(unity->reader, path_join(unity->arena, folder, STR(TAG_MANAGER)));
    }
    unity->has_layers = true;
    if (found.outcome != OUTCOME_FOUND)
        return;
    if (!yaml_parse(unity->arena, found.file, found.bytes, diags_create(unity->arena), &file) ||
        !file.documents.count) {
        diag_report(unity->translation->diags, DIAG_SCENE_SKIPPED, place_of_file(found.file),
                    "this is binary or damaged, so layers go by their numbers");
        return;
    }
    YAML_EACH (layer, yaml_get(&file.documents.items[0].body, "layers"))
        VEC_PUSH(unity->arena, &unity->layers, yaml_text(layer));
}

// Unity's Default is no layer.
static Str layer_name(Unity *unity, int64_t number) {
    static const char *const built_in[] = {NULL, "TransparentFX", "Ignore Raycast", NULL, "Water", "UI"};
    if (number <= 0 || number >= LAYER_COUNT)
        return (Str){0};
    if (!unity->has_layers)
        read_layers(unity);
    size_t index = (size_t)number;
    if (index < unity->layers.count && unity->layers.items[index].size)
        return unity->layers.items[index];
    return index < COUNT_OF(built_in) && built_in[index] ? str_from(built_in[index])
                                                         : str_format(unity->arena, "Layer %zu", index);
}

static bool is_active(const Yaml *game_object) {
    return yaml_number(yaml_get(game_object, "m_IsActive"), 1) != 0;
}

static void translate_game_object(Unity *unity, const Yaml *body, LevelEntity *entity) {
    Str tag = yaml_text(yaml_get(body, "m_TagString"));
    entity->name = text_repair(unity->arena, yaml_text(yaml_get(body, "m_Name")));
    entity->is_active = is_active(body);
    entity->layer = layer_name(unity, yaml_integer(yaml_get(body, "m_Layer")));
    entity->is_left_out = str_is(tag, "EditorOnly");
    entity->tags = (StrVec){0};
    if (tag.size && !str_is(tag, "Untagged") && !entity->is_left_out)
        VEC_PUSH(unity->arena, &entity->tags, tag);
}

static Trs read_local(const Yaml *body) {
    Trs local = TRS_IDENTITY;
    yaml_vector(yaml_get(body, "m_LocalPosition"), "xyz", local.position.v);
    yaml_vector(yaml_get(body, "m_LocalRotation"), "xyzw", local.rotation.v);
    yaml_vector(yaml_get(body, "m_LocalScale"), "xyz", local.scale.v);
    local.position.v[0] = 0 - local.position.v[0];
    local.rotation.v[1] = 0 - local.rotation.v[1];
    local.rotation.v[2] = 0 - local.rotation.v[2];
    if (fabs(quat_dot(local.rotation, local.rotation) - 1) > 1e-6)
        local.rotation = quat_normalize(local.rotation);
    return local;
}

static bool has_translation(uint32_t class_id) {
    static const UnityClass classes[] = {UNITY_CAMERA,
                                         UNITY_MESH_RENDERER,
                                         UNITY_MESH_FILTER,
                                         UNITY_RIGIDBODY,
                                         UNITY_MESH_COLLIDER,
                                         UNITY_BOX_COLLIDER,
                                         UNITY_LIGHT,
                                         UNITY_SPHERE_COLLIDER,
                                         UNITY_CAPSULE_COLLIDER,
                                         UNITY_SKINNED_MESH_RENDERER,
                                         UNITY_CHARACTER_CONTROLLER,
                                         UNITY_LOD_GROUP};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i] == class_id)
            return true;
    return false;
}

// Scripts go last, so that one which is mapped to a built-in has the last word.
static void translate_components(UnityPrefab *prefab, uint32_t entity, const IndexVec *objects) {
    UnityComponents running = {prefab, .entity = entity};
    level_clear(prefab->level, entity);
    prefab->level->counting_for = entity;
    for (size_t i = 0; i < objects->count; i++) {
        UnitySubject subject = unity_subject(prefab, objects->items[i]);
        if (!has_translation(prefab->objects.items[subject.object].class_id))
            continue;
        if (yaml_number(yaml_get(subject.body, "m_Enabled"), 1) != 0)
            VEC_PUSH(prefab->unity->arena, &running.objects, subject.object);
        else
            unity_count_unmapped(subject,
                                 str_format(prefab->unity->arena, "disabled %.*s", STR_ARG(yaml_key(subject.body))));
    }
    unity_translate_visuals(&running);
    unity_translate_physics(&running);
    for (size_t i = 0; i < objects->count; i++)
        if (!has_translation(prefab->objects.items[objects->items[i]].class_id))
            unity_translate_script(unity_subject(prefab, objects->items[i]));
}

// By entity, for those whose components are to be translated.
static IndexVec *gather_components(Arena *scratch, const UnityPrefab *prefab) {
    IndexVec *lists = ARENA_ARRAY(scratch, IndexVec, prefab->entities.count);
    for (uint32_t i = 0; i < prefab->objects.count; i++) {
        const UnityObject *object = &prefab->objects.items[i];
        const UnityEntity *owner = &prefab->entities.items[object->entity];
        if (owner->is_changed && !object->is_removed && i != owner->game_object && i != owner->transform)
            VEC_PUSH(scratch, &lists[object->entity], i);
    }
    return lists;
}

// A LODGroup that is translated again claims its levels anew, if this file has not removed or disabled it.
static void release_coarse_levels(UnityPrefab *prefab) {
    for (uint32_t i = 0; i < prefab->entities.count; i++) {
        UnityEntity *level = &prefab->entities.items[i];
        if (!level->is_coarse || !prefab->entities.items[level->lod_group].is_changed)
            continue;
        level->is_coarse = false;
        prefab->level->entities.items[i].is_active =
            level->game_object == NO_INDEX || is_active(&prefab->objects.items[level->game_object].body);
    }
}

void unity_translate_entities(UnityPrefab *prefab) {
    Arena scratch = {0};
    const IndexVec *lists = gather_components(&scratch, prefab);
    for (uint32_t i = 0; i < prefab->entities.count; i++) {
        const UnityEntity *objects = &prefab->entities.items[i];
        LevelEntity *entity = &prefab->level->entities.items[i];
        if (objects->game_object != NO_INDEX && prefab->objects.items[objects->game_object].is_changed) {
            Str name = entity->name;
            const Yaml *body = &prefab->objects.items[objects->game_object].body;
            translate_game_object(prefab->unity, body, entity);
            entity->name = entity->source && !objects->is_renamed ? name : entity->name;
        }
        if (objects->transform != NO_INDEX && prefab->objects.items[objects->transform].is_changed) {
            Vec3 shear = entity->local.shear;
            entity->local = read_local(&prefab->objects.items[objects->transform].body);
            entity->local.shear = shear;
        }
    }
    release_coarse_levels(prefab);
    for (uint32_t i = 0; i < prefab->entities.count; i++)
        if (prefab->entities.items[i].is_changed)
            translate_components(prefab, i, &lists[i]);
    for (uint32_t i = 0; i < prefab->entities.count; i++)
        prefab->level->entities.items[i].is_active &= !prefab->entities.items[i].is_coarse;
    arena_free(&scratch);
}
