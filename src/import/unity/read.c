#include "import/unity/read.h"

#include "base/text.h"
#include "import/unity/embedded.h"

// A binary file starts with four big-endian numbers, of which the third is its format's version.
static bool is_binary(Str bytes) {
    return bytes.size >= 20 && bytes.data[8] == 0 && bytes.data[9] == 0 && bytes.data[10] == 0 && bytes.data[11] >= 5 &&
           bytes.data[11] < 100;
}

static bool is_text(Str bytes) {
    Arena arena = {0};
    Str start = str_trim(text_decode(&arena, str_prefix(bytes, 256)));
    bool is_yaml = str_starts_with(start, "%YAML") || str_starts_with(start, "--- !u!");
    arena_free(&arena);
    return is_yaml;
}

// Unity's rule is that what is no text is binary, and a damaged header should not hide the cure.
bool unity_recognises(Str bytes) {
    Arena arena = {0};
    bool has_zeros = str_find(text_decode(&arena, str_prefix(bytes, 64)), 0) != NOT_FOUND;
    arena_free(&arena);
    return is_text(bytes) || is_binary(bytes) || (has_zeros && !text_describe_content(bytes));
}

Str unity_part_key(Arena *arena, int64_t id) {
    return str_format(arena, "%lld", (long long)id);
}

// Most files have neither, and are then parsed only to be translated.
static bool may_have_parts(Str text) {
    for (size_t at; (at = str_find(text, '!')) != NOT_FOUND; text = str_skip(text, at + 1))
        if (str_starts_with(str_skip(text, at), "!u!43 ") || str_starts_with(str_skip(text, at), "!u!21 "))
            return true;
    return false;
}

void unity_read(Import *import) {
    const ImportRequest *request = import->request;
    if (!is_text(request->bytes)) {
        diag_report(import->diags, DIAG_WRONG_FORMAT, place_of_file(request->file),
                    "Unity saved this as binary, and Precast reads its text files");
        diag_note(import->diags,
                  "fix: in Unity, set Edit > Project Settings > Editor > Asset Serialization > Mode to Force Text");
        import_stop(import);
    }
    Str text = text_decode(&import->working, request->bytes);
    YamlFile file;
    if (!may_have_parts(text))
        return;
    if (!yaml_parse(&import->working, request->file, text, import->diags, &file))
        import_stop(import);
    IdMap ids = {0};
    for (uint32_t i = 0; i < file.documents.count; i++, arena_reset(&import->step)) {
        const YamlDocument *document = &file.documents.items[i];
        if (document->is_stripped || id_map_add(&import->working, &ids, (uint64_t)document->id, i) != i)
            continue;
        if (document->class_id == UNITY_MESH)
            unity_read_mesh(import, &file, document);
        else if (document->class_id == UNITY_MATERIAL)
            unity_read_material(import, &file, document);
    }
}
