#include "import/o3de/mesh_groups.h"

#include "base/path.h"
#include "base/text.h"
#include "import/o3de/expansion.h"
#include "import/o3de/values.h"
#include "json/expect.h"

Json o3de_manifest_parse(Arena *arena, Str file, Str bytes, bool is_the_files, Diags *diags) {
    size_t errors = diags->error_count;
    if (str_starts_with(str_trim(text_decode(arena, bytes)), "<")) {
        diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file),
                    "this manifest is in O3DE's legacy XML (ObjectStream), and only JSON is read");
        diag_note(diags, "fix: open the scene's settings in O3DE's editor and save them, which writes JSON");
    } else if (!diag_lfs_pointer(diags, file, bytes)) {
        JsonOptions options = {.generated = !is_the_files, .allow_duplicates = true};
        Json root = json_parse(arena, file, bytes, options, diags);
        Json values = json_get(root, "values");
        if (json_expect(root, JSON_OBJECT, diags) && !json_exists(values) && json_first(root).node)
            json_require(root, "values", JSON_ARRAY, diags);
        JSON_EACH (value, json_expect(values, JSON_ARRAY, diags) ? values : (Json){0})
            if (json_expect(value, JSON_OBJECT, diags))
                json_require(value, "$type", JSON_STRING, diags);
        return diags->error_count == errors ? root : (Json){0};
    }
    return (Json){0};
}

ScriptRules o3de_manifest_scripts(Arena *arena, Json manifest, Diags *diags) {
    static const char *const fallbacks[] = {"FailBuild", "ContinueBuild", NULL};
    ScriptRules rules = {0};
    JSON_EACH (value, json_get(manifest, "values")) {
        Json path = json_get(value, "scriptFilename");
        if (str_is(o3de_type_name(value), "ScriptProcessorRule") && json_expect(path, JSON_STRING, diags) &&
            json_string(path).size)
            VEC_PUSH(arena, &rules,
                     (ScriptRule){path, o3de_choice(json_get(value, "fallbackLogic"), fallbacks, 0, diags) == 1});
    }
    return rules;
}

Str o3de_part_name(Arena *arena, Str name) {
    char *text = arena_copy(arena, str_chars(name), name.size, 1);
    for (size_t i = 0; i < name.size; i++)
        if (text[i] == '/' || text[i] == '~' || (unsigned char)text[i] < ' ')
            text[i] = '_';
    return (Str){text, name.size};
}

Str o3de_manifest_meshes(Arena *arena, const ManifestRequest *request, StrVec *unmapped) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    MeshGroups groups = {arena, request, &writer, .unmapped = unmapped};
    json_begin_object(&writer);
    json_begin_object(json_member(&writer, "meshes"));
    JSON_EACH (value, json_get(request->json, "values")) {
        Str type = o3de_type_name(value);
        if (str_is(type, "MeshGroup"))
            mesh_groups_add(&groups, value);
        else if (!str_is(type, "PrefabGroup") && !str_is(type, "ScriptProcessorRule"))
            VEC_PUSH(arena, unmapped, type);
    }
    if (request->has_defaults && !groups.has_model)
        mesh_groups_add_defaults(&groups);
    json_end_object(&writer);
    json_end_object(&writer);
    return buffer_text(&text);
}

Json o3de_prefab_group_document(Json group) {
    Json document = json_get(group, "prefabDomData");
    return !o3de_is_left_out(document) && str_is(o3de_type_name(group), "PrefabGroup") ? document : (Json){0};
}

Str o3de_prefab_group_name(Arena *arena, Json group) {
    Str name = path_file_name(path_normalize(arena, json_string(json_get(group, "name"))));
    bool has_ending = str_ends_with_folded(name, ".procprefab") || str_ends_with_folded(name, ".prefab");
    return o3de_part_name(arena, has_ending ? path_stem(name) : name);
}

// Empty after an error.
static Str translate_group(Reading *reading, StrMap *taken, Str name, Json group) {
    Translation *translation = reading->translation;
    uint32_t count = (uint32_t)taken->count;
    if (!name.size || str_map_add(translation->arena, taken, folded_copy(translation->arena, name), count) != count) {
        diag_report(translation->diags, DIAG_BAD_KEY, json_place(group), "a PrefabGroup needs a name of its own");
        return (Str){0};
    }
    const Level *level =
        expansion_of_document(reading, scene_part_name(translation->arena, translation->name, "prefab", name),
                              translation->file, o3de_prefab_group_document(group));
    return level ? level_write(level) : (Str){0};
}

// The first takes the default prefab's place too.
Str o3de_manifest_prefabs(Translation *translation, Json manifest, const StrVec *unmapped) {
    Buffer text = {.arena = translation->arena};
    JsonWriter writer = {.out = &text};
    Reading reading = {translation, .sources = {.translation = translation}};
    StrMap taken = {0};
    Str first = {0};
    json_begin_object(&writer);
    json_begin_object(json_member(&writer, "prefabs"));
    JSON_EACH (group, json_get(manifest, "values")) {
        Str name = o3de_prefab_group_name(translation->arena, group);
        Str prefab =
            json_exists(o3de_prefab_group_document(group)) ? translate_group(&reading, &taken, name, group) : (Str){0};
        if (prefab.size)
            json_write_raw(json_write_key(&writer, name), prefab);
        first = first.size ? first : prefab;
    }
    json_end_object(&writer);
    if (first.size)
        json_write_raw(json_member(&writer, "prefab"), first);
    json_end_object(&writer);
    Level *summary = level_create(translation, translation->name, translation->file);
    for (size_t i = 0; i < unmapped->count; i++)
        level_count_unmapped(summary, unmapped->items[i]);
    level_report_unmapped(summary);
    return buffer_text(&text);
}
