// A MonoBehaviour, or any component that is no built-in, as the game's component of that name.
#include "base/path.h"
#include "base/text.h"
#include "import/engine/fill.h"
#include "import/unity/script_values.h"
#include "import/unity/unity.h"
#include "prefab/components.h"
#include "prefab/references.h"

// In the JSON that the filler gets, a reference is {"$": its number}.
#define REFERENCE_KEY "$"

enum { SCRIPT_FILE_ID = 11500000, MANAGED_NULL = -2, MOST_MANAGED = 100000 };

typedef struct ScriptFiller {
    Filler filler;
    UnitySubject subject;
    Arena *arena;
    VEC(const Yaml *) references;
    IdMap managed; // The [SerializeReference] objects, by their ids.
    size_t managed_left;
} ScriptFiller;

Str unity_script_name(UnitySubject subject) {
    Unity *unity = subject.prefab->unity;
    UnityReference script = unity_reference(yaml_get(subject.body, "m_Script"));
    Str spelt = yaml_text(yaml_get(subject.body, "m_EditorClassIdentifier"));
    if (!str_is(yaml_key(subject.body), "MonoBehaviour"))
        return yaml_key(subject.body);
    Str file =
        script.guid.size ? unity->reader->find_guid(unity->reader, script.guid, subject.prefab->file.file) : (Str){0};
    if (file.size && script.id == SCRIPT_FILE_ID)
        return path_stem(file);
    spelt = str_skip(spelt, str_find_last(spelt, ':') + 1);
    if (spelt.size)
        return str_skip(spelt, str_find_last(spelt, '.') + 1);
    if (script.id == SCRIPT_FILE_ID || !script.id)
        return script.id ? str_format(unity->arena, "script %.*s", STR_ARG(script.guid)) : STR("missing script");
    return str_format(unity->arena, "script %.*s:%lld", STR_ARG(file.size ? path_file_name(file) : script.guid),
                      (long long)script.id);
}

static void write_value(ScriptFiller *filler, JsonWriter *writer, const Yaml *value);

// They may refer to each other in a circle.
static void write_managed(ScriptFiller *filler, JsonWriter *writer, const Yaml *id) {
    const Yaml *all = yaml_get(yaml_get(filler->subject.body, "references"), "RefIds");
    const Yaml *data = yaml_get(yaml_item(all, id_map_get(&filler->managed, (uint64_t)yaml_integer(id))), "data");
    if (!yaml_count(data) || writer->depth > TYPE_MAX_DEPTH || filler->managed_left == 0) {
        json_write_raw(writer, STR("{}"));
        return;
    }
    filler->managed_left--;
    write_value(filler, writer, data);
}

static void write_value(ScriptFiller *filler, JsonWriter *writer, const Yaml *value) {
    bool is_map = value->kind == YAML_MAP;
    if (value->kind == YAML_SCALAR || writer->depth > 2 * TYPE_MAX_DEPTH) {
        json_write_string(writer, text_repair(filler->arena, yaml_text(value)));
    } else if (yaml_get(value, "fileID")) {
        json_write_raw(writer, str_format(filler->arena, "{\"" REFERENCE_KEY "\": %zu}", filler->references.count));
        VEC_PUSH(filler->arena, &filler->references, value);
    } else if (is_map && value->size == 1 && yaml_get(value, "rid")) {
        write_managed(filler, writer, yaml_get(value, "rid"));
    } else {
        (is_map ? json_begin_object : json_begin_array)(writer);
        YAML_EACH (item, value)
            if (!str_is(yaml_key(item), "serializedVersion"))
                write_value(filler,
                            is_map ? json_write_key(writer, text_repair(filler->arena, yaml_key(item))) : writer, item);
        (is_map ? json_end_object : json_end_array)(writer);
    }
}

static bool is_field(const Yaml *member, const Type *type) {
    static const char *const bookkeeping[] = {"m_ObjectHideFlags",
                                              "m_CorrespondingSourceObject",
                                              "m_PrefabInstance",
                                              "m_PrefabAsset",
                                              "m_PrefabParentObject",
                                              "m_PrefabInternal",
                                              "m_GameObject",
                                              "m_EditorHideFlags",
                                              "m_Script",
                                              "m_Name",
                                              "m_EditorClassIdentifier",
                                              "serializedVersion",
                                              NULL};
    // A script that is on is the usual case, and worth a word only to a type that asks.
    if (str_is(yaml_key(member), "m_Enabled"))
        return yaml_integer(member) == 0 || type_find_field(type, STR("enabled"));
    return str_choice(yaml_key(member), bookkeeping) == NOT_FOUND &&
           !(str_is(yaml_key(member), "references") && yaml_get(member, "version"));
}

static const Yaml *reference_in(const ScriptFiller *filler, Json value) {
    uint32_t index = json_small_integer(json_get(value, REFERENCE_KEY));
    return index < filler->references.count ? filler->references.items[index] : NULL;
}

static void count_misfit(const ScriptFiller *filler, Json value) {
    if (!reference_in(filler, value) && (json_string(value).size || json_count(value)))
        unity_count_unmapped(filler->subject, STR("value in a reference's field"));
}

static uint32_t entity_of(Filler *base, Json value) {
    ScriptFiller *filler = (ScriptFiller *)base;
    count_misfit(filler, value);
    return unity_entity_of(filler->subject, reference_in(filler, value));
}

// One that the game cannot use is a warning, since Unity's files refer to much that only Unity reads.
static bool can_use(const ScriptFiller *filler, const Yaml *reference, Str name, Str kind) {
    UnityPrefab *prefab = filler->subject.prefab;
    Reader *reader = prefab->unity->reader;
    Found found = reader->find_asset(reader, name);
    Place place = unity_place(filler->subject, reference);
    Diags *faults = diags_create(filler->arena);
    if (found.outcome != OUTCOME_FOUND)
        return true;
    if (found.is_translated && !found.kind.size) {
        unity_count_unmapped(filler->subject,
                             str_format(filler->arena, "reference to %.*s", STR_ARG(path_file_name(name))));
        return false;
    }
    if (asset_fits_field(reader, faults, &found, kind, place))
        return true;
    diag_lower_to_warning(faults, faults->list.items);
    if (unity_first_warning(prefab, faults->list.items[0].message))
        diag_add_copy(prefab->level->diags, faults->list.items);
    return false;
}

static Str asset_of(Filler *base, Json value, const Field *field) {
    ScriptFiller *filler = (ScriptFiller *)base;
    const Yaml *reference = reference_in(filler, value);
    Str kind = field ? field->asset_kind : (Str){0};
    Str name = unity_asset_of(filler->subject, reference, str_is(kind, "mesh") ? UNITY_MESH : 0);
    count_misfit(filler, value);
    return name.size && can_use(filler, reference, name, kind) ? name : (Str){0};
}

// An override gives a [SerializeReference] object as its bare id, and a class without fields is saved as nothing.
static Json reshape(Filler *base, Json value, const Type *type) {
    ScriptFiller *filler = (ScriptFiller *)base;
    Yaml id = {.text = json_string(value).data, .size = (uint32_t)json_string(value).size};
    bool is_object =
        id_map_get(&filler->managed, (uint64_t)yaml_integer(&id)) != NO_INDEX || yaml_integer(&id) == MANAGED_NULL;
    if (type->kind != TYPE_STRUCT || json_kind(value) != JSON_STRING || (id.size && !is_object))
        return unity_reshape(filler->arena, value, type);
    Buffer text = {.arena = filler->arena};
    write_managed(filler, &(JsonWriter){.out = &text}, &id);
    return json_parse(filler->arena, (Str){0}, buffer_text(&text),
                      (JsonOptions){.generated = true, .allow_duplicates = true}, NULL);
}

Str unity_script_fields(UnitySubject subject, Str name, const Type *type) {
    Arena *arena = subject.prefab->unity->arena;
    ScriptFiller filler = {{subject.prefab->level, matrix_from_scale(VEC3(-1, 1, 1)),
                            unity_place(subject, subject.body), entity_of, asset_of, reshape},
                           subject,
                           arena,
                           .managed_left = MOST_MANAGED};
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    const Yaml *managed = yaml_get(yaml_get(subject.body, "references"), "RefIds");
    for (uint32_t i = 0; i < yaml_count(managed); i++)
        id_map_add(arena, &filler.managed, (uint64_t)yaml_integer(yaml_get(yaml_item(managed, i), "rid")), i);
    json_begin_object(&writer);
    YAML_EACH (member, subject.body)
        if (is_field(member, type))
            write_value(&filler, json_write_key(&writer, text_repair(arena, yaml_key(member))), member);
    json_end_object(&writer);
    return fill_fields(&filler.filler, name, type,
                       json_parse(arena, (Str){0}, buffer_text(&text),
                                  (JsonOptions){.generated = true, .allow_duplicates = true}, NULL));
}

void unity_translate_script(UnitySubject subject) {
    Level *level = subject.prefab->level;
    const UnityObject *object = &subject.prefab->objects.items[subject.object];
    Str name = unity_script_name(subject);
    const Type *type = fill_find_type(level, name, ROLE_COMPONENT);
    if (!type) {
        unity_count_unmapped(subject, name);
    } else if (type->origin == ORIGIN_GAME &&
               components_find(&level->entities.items[object->entity].components, type)) {
        unity_count_unmapped(subject,
                             str_format(subject.prefab->unity->arena, "second %.*s on one object", STR_ARG(name)));
    } else {
        level->is_quiet = !object->is_changed;
        level_set(level, object->entity, type, unity_script_fields(subject, name, type),
                  unity_place(subject, subject.body));
        level->is_quiet = false;
    }
}
