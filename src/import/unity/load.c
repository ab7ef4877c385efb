// Finding what a file nests, and the translations' way in.
#include "base/path.h"
#include "import/engine/fill.h"
#include "import/unity/embedded.h"
#include "import/unity/read.h"
#include "import/unity/unity.h"
#include "prefab/components.h"
#include "prefab/placeholders.h"

enum { MOST_NESTED = 200, MOST_ADDED_ITEMS = 4000000 };

static Unity *open_unity(Translation *translation) {
    Unity unity = {translation, translation->arena, translation->reader, .items_left = MOST_ADDED_ITEMS};
    return arena_copy(unity.arena, &unity, 1, sizeof unity);
}

static UnityPrefab *create_prefab(Unity *unity, Str name, Str file) {
    UnityPrefab *prefab = ARENA_NEW(unity->arena, UnityPrefab);
    *prefab = (UnityPrefab){unity, level_create(unity->translation, name, file), .file = {.file = file}};
    return prefab;
}

static UnityPrefab *enter(Unity *unity, Str name, Str file) {
    UnityPrefab *prefab = create_prefab(unity, name, file);
    str_map_add(unity->arena, &unity->by_name, name, (uint32_t)unity->prefabs.count);
    VEC_PUSH(unity->arena, &unity->prefabs, prefab);
    prefab->is_open = true;
    return prefab;
}

// Overrides can still name and place it. Resolving says what is wrong with it.
static void stand_in(UnityPrefab *prefab) {
    Unity *unity = prefab->unity;
    *prefab = *create_prefab(unity, prefab->level->name, prefab->level->file);
    yaml_parse(unity->arena, prefab->file.file,
               STR("--- !u!1 &1\nGameObject:\n  m_IsActive: 1\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n"),
               prefab->level->diags, &prefab->file);
    unity_expand(prefab, false);
    prefab->is_unknown = prefab->has_unknown_ids = true;
    prefab->by_id = (IdMap){0};
    prefab->ids.count = 0;
}

static bool read_nested(UnityPrefab *prefab) {
    Unity *unity = prefab->unity;
    Level *level = prefab->level;
    prefab->is_model = !import_translates(level->name);
    if (prefab->is_model)
        return unity_expand_model(prefab);
    return unity_read_asset(unity->arena, unity->reader, level->name, level->diags, &prefab->file) &&
           unity_expand(prefab, false);
}

const UnityPrefab *unity_load(Unity *unity, Str name) {
    uint32_t index = str_map_get(&unity->by_name, name);
    if (index != NO_INDEX || unity->depth >= MOST_NESTED)
        return index == NO_INDEX || unity->prefabs.items[index]->is_open ? NULL : unity->prefabs.items[index];
    Found found = unity->reader->find_owner(unity->reader, name);
    UnityPrefab *prefab = enter(unity, name, found.owner.size ? found.file : name);
    unity->depth++;
    if (found.outcome != OUTCOME_FOUND || !read_nested(prefab))
        stand_in(prefab);
    if (found.outcome == OUTCOME_FOUND && !found.generated) {
        prefab->unread = name;
        prefab->level->name = STR(PLACEHOLDER_PREFAB);
    }
    unity->depth--;
    prefab->is_open = false;
    return prefab;
}

static UnityPrefab *parse_own(Translation *translation, Diags *diags) {
    UnityPrefab *prefab = enter(open_unity(translation), translation->name, translation->file);
    return yaml_parse(translation->arena, translation->file, translation->bytes, diags, &prefab->file) ? prefab : NULL;
}

Str unity_translate_prefab(Translation *translation) {
    UnityPrefab *prefab = parse_own(translation, translation->diags);
    return prefab && unity_expand(prefab, str_ends_with_folded(translation->file, ".unity"))
               ? level_write(prefab->level)
               : (Str){0};
}

// A material of the scriptable pipelines has a script before it, and a script's asset may have others after it.
static const YamlDocument *main_document(const YamlFile *file) {
    enum { MAIN_SCRIPT_ID = 11400000 };
    for (size_t i = 0; i < file->documents.count; i++)
        if (file->documents.items[i].id == MAIN_SCRIPT_ID && !str_ends_with_folded(file->file, ".mat"))
            return &file->documents.items[i];
    const YamlDocument *material = unity_first_document(file, UNITY_MATERIAL);
    return material ? material : unity_first_document(file, UNITY_MONO_BEHAVIOUR);
}

static const Type *data_type(UnityPrefab *prefab, const YamlDocument *document) {
    if (document->class_id == UNITY_MATERIAL)
        return builtin_type(prefab->unity->reader, "Material");
    return fill_find_type(prefab->level, unity_script_name((UnitySubject){prefab, NO_INDEX, &document->body}),
                          ROLE_ASSET);
}

Str unity_data_type(Translation *translation) {
    UnityPrefab *prefab = parse_own(translation, diags_create(translation->arena));
    const YamlDocument *document = prefab ? main_document(&prefab->file) : NULL;
    const Type *type = document ? data_type(prefab, document) : NULL;
    return type ? type->name : (Str){0};
}

static void report_no_type(UnityPrefab *prefab, const YamlDocument *document) {
    Diags *diags = prefab->level->diags;
    if (!document) {
        const YamlDocument *mesh = unity_first_document(&prefab->file, UNITY_MESH);
        diag_report(diags, DIAG_ASSET_KIND, place_of_file(prefab->file.file),
                    "this holds no material and no script's data");
        if (mesh)
            diag_note(diags, "fix: its mesh is \"%.*s#mesh/%lld\"", STR_ARG(prefab->level->name), (long long)mesh->id);
        return;
    }
    bool is_material = document->class_id == UNITY_MATERIAL;
    Str name = is_material ? STR("Material") : unity_script_name((UnitySubject){prefab, NO_INDEX, &document->body});
    diag_report(diags, DIAG_UNKNOWN_NAME, yaml_place(&prefab->file, &document->body),
                "the game has no type for this %.*s", STR_ARG(name));
    diag_note(diags, is_material ? "fix: mark the game's Material \"@builtin Material\", or rename it"
                                 : "fix: mark a struct of that name @asset, or map it under \"translate\" in a rule");
}

static void write_material(UnitySubject subject, int64_t id, JsonWriter *writer) {
    Arena *arena = writer->out->arena;
    UnityReference shader = unity_reference(yaml_get(subject.body, "m_Shader"));
    json_write_string(json_member(writer, "base"),
                      scene_part_name(arena, subject.prefab->level->name, "material", unity_part_key(arena, id)));
    if (unity_knows_shader(shader))
        return;
    Str name =
        unity_is_built_in(shader) || !shader.guid.size
            ? unity_part_key(arena, shader.id)
            : path_stem(unity_asset_name(arena, subject.prefab->unity->reader, shader.guid, subject.prefab->file.file));
    unity_count_unmapped(subject, str_format(arena, "shader %.*s", STR_ARG(name)));
}

// It goes through an entity, which checks the values and spells them as a file must.
static void write_values(UnitySubject subject, const Type *type, JsonWriter *writer) {
    Level *level = subject.prefab->level;
    level_add(level, (Str){0}, (Str){0});
    level_set(level, 0, type, unity_script_fields(subject, unity_script_name(subject), type),
              unity_place(subject, subject.body));
    Value values =
        value_difference(writer->out->arena, type, &type->initial, &level->entities.items[0].components.items[0].value);
    if (values.state != VALUE_UNSET)
        value_write(json_member(writer, "values"), type, &values, NULL);
}

Str unity_translate_data(Translation *translation) {
    UnityPrefab *prefab = parse_own(translation, translation->diags);
    const YamlDocument *document = prefab ? main_document(&prefab->file) : NULL;
    const Type *type = document ? data_type(prefab, document) : NULL;
    if (prefab && !type)
        report_no_type(prefab, document);
    if (!type)
        return (Str){0};
    Buffer text = {.arena = translation->arena};
    JsonWriter writer = {.out = &text};
    UnitySubject subject = {prefab, NO_INDEX, &document->body};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    json_write_string(json_member(&writer, "type"), type->name);
    if (document->class_id == UNITY_MATERIAL)
        write_material(subject, document->id, &writer);
    else
        write_values(subject, type, &writer);
    json_end_object(&writer);
    level_report_unmapped(prefab->level);
    return buffer_text(&text);
}
