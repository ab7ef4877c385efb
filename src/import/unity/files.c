#include "import/unity/files.h"

#include "base/path.h"

UnityReference unity_reference(const Yaml *value) {
    Str guid = yaml_text(yaml_get(value, "guid"));
    return (UnityReference){yaml_integer(yaml_get(value, "fileID")),
                            str_is(guid, "00000000000000000000000000000000") ? (Str){0} : guid};
}

bool unity_is_built_in(UnityReference reference) {
    return str_starts_with(reference.guid, "0000000000000000") && str_ends_with(reference.guid, "000000000000000");
}

Str unity_asset_name(Arena *arena, Reader *reader, Str guid, Str asking_file) {
    Str name = reader->find_guid ? reader->find_guid(reader, guid, asking_file) : (Str){0};
    return name.size ? name : str_format(arena, UNKNOWN_GUID_PREFIX "%.*s", STR_ARG(guid));
}

Str unity_meta_guid(Str text) {
    while (text.size) {
        Str line = str_cut(&text, '\n');
        Str guid = str_trim(str_skip(line, strlen("guid:")));
        if (str_starts_with(line, "guid:") && guid.size == GUID_SIZE)
            return guid;
    }
    return (Str){0};
}

bool unity_read_asset(Arena *arena, Reader *reader, Str name, Diags *diags, YamlFile *parsed) {
    Found asset = reader->find_owner ? reader->find_owner(reader, name) : (Found){.outcome = OUTCOME_MISSING};
    if (asset.outcome != OUTCOME_FOUND || asset.is_part)
        return false;
    Found file = reader->read_file(reader, asset.file);
    return found_file_or_report(&file, asset.file, place_of_file(asset.file), diags) &&
           !diag_lfs_pointer(diags, asset.file, file.bytes) && yaml_parse(arena, asset.file, file.bytes, diags, parsed);
}

bool unity_read_meta(Arena *arena, Reader *reader, Str name, Diags *diags, YamlFile *meta, const Yaml **importer) {
    *importer = NULL;
    if (!unity_read_asset(arena, reader, str_format(arena, "%.*s" META_SUFFIX, STR_ARG(name)), diags, meta))
        return false;
    YAML_EACH (member, &meta->top)
        *importer = str_ends_with(yaml_key(member), "Importer") ? member : *importer;
    return true;
}

const YamlDocument *unity_first_document(const YamlFile *file, UnityClass class_id) {
    for (size_t i = 0; i < file->documents.count; i++)
        if (file->documents.items[i].class_id == class_id)
            return &file->documents.items[i];
    return NULL;
}
