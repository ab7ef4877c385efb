// What a reference in a component comes to: an entity, or an asset's name.
#include "import/shapes/shapes.h"
#include "import/unity/embedded.h"
#include "import/unity/unity.h"
#include "prefab/placeholders.h"

// The file that wrote a value, and how far on its entities are in the subject's level.
typedef struct Writer {
    const UnityPrefab *prefab;
    uint32_t first_entity;
} Writer;

static Writer writer_of(UnitySubject subject, const Yaml *value) {
    Writer writer = {subject.prefab, 0};
    // An override keeps the key that it replaces, so a reference is known by what is inside it.
    const Yaml *mark = yaml_get(value, "fileID") ? yaml_get(value, "fileID") : value;
    for (uint32_t object = subject.object; object != NO_INDEX && !yaml_is_in(&writer.prefab->file, mark);) {
        uint32_t index = writer.prefab->objects.items[object].instance;
        if (index == NO_INDEX)
            break;
        const UnityInstance *instance = &writer.prefab->instances.items[index];
        object -= instance->first_object;
        writer = (Writer){instance->source, writer.first_entity + instance->first_entity};
    }
    return writer;
}

Place unity_place(UnitySubject subject, const Yaml *value) {
    const Yaml *mark = yaml_get(value, "fileID") ? yaml_get(value, "fileID") : value;
    if (yaml_is_in(&subject.prefab->file, mark) || subject.object == NO_INDEX ||
        subject.prefab->objects.items[subject.object].instance == NO_INDEX)
        return yaml_place(&subject.prefab->file, mark);
    const UnityInstance *instance =
        &subject.prefab->instances.items[subject.prefab->objects.items[subject.object].instance];
    return yaml_place(&subject.prefab->file, &instance->document->body);
}

void unity_count_unmapped(UnitySubject subject, Str what) {
    if (subject.object == NO_INDEX || subject.prefab->objects.items[subject.object].is_changed)
        level_count_unmapped(subject.prefab->level, what);
}

bool unity_first_warning(UnityPrefab *prefab, Str topic) {
    size_t count = prefab->warned.count;
    str_map_add(prefab->unity->arena, &prefab->warned, topic, 0);
    return prefab->warned.count > count;
}

uint32_t unity_entity_of(UnitySubject subject, const Yaml *reference) {
    UnityReference target = unity_reference(reference);
    Writer writer = writer_of(subject, reference);
    uint32_t object = target.guid.size ? NO_INDEX : unity_find_object(writer.prefab, reference);
    if (object != NO_INDEX)
        return writer.prefab->objects.items[object].is_removed
                   ? NO_INDEX
                   : writer.first_entity + writer.prefab->objects.items[object].entity;
    if (target.id && writer.prefab == subject.prefab)
        unity_count_unmapped(subject, target.guid.size ? STR("reference to an asset in an entity's field")
                                                       : STR("reference to an object that is gone"));
    return NO_INDEX;
}

static Str built_in_asset(UnitySubject subject, UnityReference target, UnityClass expected) {
    static const struct {
        int64_t id;
        const char *name;
    } meshes[] = {{10202, "cube"},    {10206, "cylinder"}, {10207, "sphere"},
                  {10208, "capsule"}, {10209, "plane"},    {10210, "quad"}};
    enum { DEFAULT_DIFFUSE = 10302, DEFAULT_MATERIAL = 10303 };
    Arena *arena = subject.prefab->unity->arena;
    bool is_resource = str_find(target.guid, 'e') != NOT_FOUND;
    for (size_t i = 0; is_resource && i < COUNT_OF(meshes); i++)
        if (meshes[i].id == target.id)
            return shapes_mesh_called(arena, str_from(meshes[i].name));
    bool is_default = !is_resource && (target.id == DEFAULT_DIFFUSE || target.id == DEFAULT_MATERIAL);
    if (!is_default)
        unity_count_unmapped(subject, str_format(arena, "built-in asset %lld", (long long)target.id));
    return is_default || expected == UNITY_MATERIAL ? STR(SHAPES_MATERIAL)
           : expected == UNITY_MESH                 ? STR(PLACEHOLDER_MESH)
                                                    : (Str){0};
}

static void report_missing(UnityPrefab *prefab, Place place, Str message, const char *fix) {
    Reader *reader = prefab->unity->reader;
    Diags *diags = prefab->level->diags;
    if (!unity_first_warning(prefab, message))
        return;
    Diagnostic *diagnostic = diag_report(diags, DIAG_ASSET_MISSING, place, "%.*s", STR_ARG(message));
    if (!reader->is_strict(reader))
        diag_lower_to_warning(diags, diagnostic);
    diag_note(diags, "fix: %s", fix);
}

void unity_report_unread(UnityPrefab *prefab, Str name, Place place) {
    report_missing(prefab, place,
                   str_format(prefab->unity->arena, "Precast does not read \"%.*s\", so a placeholder stands in for it",
                              STR_ARG(name)),
                   "in Unity, use an FBX file or a .mat file in its place");
}

static Str placeholder_of(UnityClass expected) {
    return expected == UNITY_MESH       ? STR(PLACEHOLDER_MESH)
           : expected == UNITY_MATERIAL ? STR(PLACEHOLDER_MATERIAL)
                                        : (Str){0};
}

static Str lost_part(UnitySubject subject, const Yaml *reference, Str owner, UnityClass expected) {
    Str message = str_format(subject.prefab->unity->arena, "the %s %lld is no longer in %.*s",
                             expected == UNITY_MESH       ? "mesh"
                             : expected == UNITY_MATERIAL ? "material"
                                                          : "object",
                             (long long)unity_reference(reference).id, STR_ARG(owner));
    if (writer_of(subject, reference).prefab == subject.prefab)
        report_missing(subject.prefab, unity_place(subject, reference), message, "choose it again in Unity");
    return placeholder_of(expected);
}

// Empty if Unity's file has no such mesh or material.
static Str embedded_part(Unity *unity, Str owner, int64_t id, UnityClass expected) {
    static const char *const kinds[] = {"mesh", "material"};
    // A miss costs a search for the nearest name.
    for (size_t i = expected == UNITY_MATERIAL; i < (expected == UNITY_MESH ? 1 : COUNT_OF(kinds)); i++) {
        Str name = scene_part_name(unity->arena, owner, kinds[i], unity_part_key(unity->arena, id));
        if (unity->reader->find_asset(unity->reader, name).outcome != OUTCOME_MISSING)
            return name;
    }
    return (Str){0};
}

static Str model_part(UnitySubject subject, const Yaml *reference, Str name, UnityClass expected) {
    const UnityPrefab *model = unity_load(subject.prefab->unity, name);
    int64_t id = unity_reference(reference).id;
    uint32_t part = model ? id_map_get(&model->parts_by_id, (uint64_t)id) : NO_INDEX;
    if (part != NO_INDEX)
        return model->parts.items[part];
    if (model && model->is_unknown)
        return scene_part_name(subject.prefab->unity->arena, name,
                               expected == UNITY_MESH       ? "mesh"
                               : expected == UNITY_MATERIAL ? "material"
                                                            : "prefab",
                               STR("?"));
    return model && !expected && id_map_get(&model->by_id, (uint64_t)id) != NO_INDEX
               ? name
               : lost_part(subject, reference, name, expected);
}

Str unity_asset_of(UnitySubject subject, const Yaml *reference, UnityClass expected) {
    Unity *unity = subject.prefab->unity;
    UnityReference target = unity_reference(reference);
    const UnityPrefab *writer = writer_of(subject, reference).prefab;
    if (!target.id || unity_is_built_in(target))
        return target.id ? built_in_asset(subject, target, expected) : (Str){0};
    if (writer->is_model)
        return yaml_text(yaml_get(reference, "asset"));
    Str name = target.guid.size ? unity_asset_name(unity->arena, unity->reader, target.guid, writer->file.file)
                                : writer->level->name;
    Found found = unity->reader->find_owner(unity->reader, name);
    if (found.outcome == OUTCOME_FOUND && !found.generated && expected) {
        if (writer == subject.prefab)
            unity_report_unread(subject.prefab, name, unity_place(subject, reference));
        return placeholder_of(expected);
    }
    if (!found.generated || (target.guid.size && str_ends_with_folded(name, ".mat")))
        return expected == UNITY_MESH
                   ? scene_part_name(unity->arena, name, "mesh", unity_part_key(unity->arena, target.id))
                   : name;
    if (!found.is_translated)
        return model_part(subject, reference, name, expected);
    Str part = embedded_part(unity, name, target.id, expected);
    if (part.size || expected)
        return part.size ? part : lost_part(subject, reference, name, expected);
    if (!target.guid.size)
        unity_count_unmapped(subject, STR("reference to an object in an asset's field"));
    return target.guid.size ? name : (Str){0};
}
