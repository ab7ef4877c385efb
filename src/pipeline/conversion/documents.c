// A prefab or data asset written again. Its values are read by their types, which is how its assets are found.
#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "prefab/components.h"
#include "prefab/data.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "json/tidy.h"

typedef struct Rewriter {
    ValueReader values; // First, so that its callbacks find the rest.
    Converter *converter;
    Found document;
    Buffer text;
    JsonWriter writer;
    StrVec references;
    bool is_listing; // Nothing is brought.
    bool has_new_names;
} Rewriter;

static Str rename_asset(ValueReader *values, Json written, Str name, const Field *field) {
    Rewriter *rewriter = (Rewriter *)values;
    (void)written, (void)field;
    name = asset_name_in_scene(values->arena, rewriter->document.generated ? rewriter->document.owner : (Str){0}, name);
    VEC_PUSH(values->arena, &rewriter->references, name);
    Str renamed = rewriter->is_listing ? name : converter_name(rewriter->converter, name);
    rewriter->has_new_names |= !str_equal(renamed, name);
    return renamed;
}

// An address stays as it is written.
static uint32_t keep_entity(ValueReader *values, Json written, Str address) {
    (void)values, (void)written, (void)address;
    return 1;
}

static void write_components(Rewriter *rewriter, Json object) {
    Components components = {0};
    components_read(&rewriter->values, &rewriter->converter->reader->reader, object, &components);
    json_begin_object(&rewriter->writer);
    for (size_t i = 0; i < components.count; i++)
        value_write(json_write_key(&rewriter->writer, components.items[i].type->name), components.items[i].type,
                    &components.items[i].value, NULL);
    json_end_object(&rewriter->writer);
}

static void write_data(Rewriter *rewriter, Json document, Json values) {
    Reader *reader = &rewriter->converter->reader->reader;
    const Type *type = reader->find_type(reader, json_string(json_get(document, "type")));
    Value value = {0};
    if (type)
        value_read(&rewriter->values, (ValueTarget){type, NULL, type->name, {0}}, values, &value);
    if (type)
        value_write(&rewriter->writer, type, &value, NULL);
    else
        json_write_copy(&rewriter->writer, values);
}

// Of a document, an entity or an override.
static void write_members(Rewriter *rewriter, Json object) {
    JsonWriter *writer = &rewriter->writer;
    JSON_EACH (member, object) {
        Str key = json_key(member);
        bool has_entities = str_is(key, "entities") || str_is(key, "overrides");
        if (str_starts_with(key, "$") || str_is(key, "precast") || (has_entities && !json_exists(json_first(member))))
            continue;
        json_write_key(writer, key);
        if (has_entities) {
            json_begin_object(writer);
            JSON_EACH (entity, member) {
                json_begin_object(json_write_key(writer, json_key(entity)));
                write_members(rewriter, entity);
                json_end_object(writer);
            }
            json_end_object(writer);
        } else if (str_is(key, "components")) {
            write_components(rewriter, member);
        } else if (str_is(key, "values")) {
            write_data(rewriter, object, member);
        } else if (str_is(key, "prefab") || str_is(key, "base")) {
            json_write_string(writer, rename_asset(&rewriter->values, member, json_string(member), NULL));
        } else {
            json_write_copy(writer, member);
        }
    }
}

// Its bases are parts of the engine's file, so it is written whole, but for the defaults. Empty after an error.
static Str flattened_data(Rewriter *rewriter) {
    Arena *arena = rewriter->values.arena;
    Library library = {arena, &rewriter->converter->reader->reader, rewriter->values.diags,
                       .absences = absences_create(arena)};
    Component data = data_resolve(&library, &rewriter->document);
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    if (!data.type)
        return (Str){0};
    Value changes = value_difference(arena, data.type, &data.type->initial, &data.value);
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "type"), data.type->name);
    if (changes.state != VALUE_UNSET)
        value_write(json_member(&writer, "values"), data.type, &changes, NULL);
    json_end_object(&writer);
    return buffer_text(&text);
}

// Missing after an error.
static Json open_document(Rewriter *rewriter, Arena *scratch, Str name) {
    Reader *reader = &rewriter->converter->reader->reader;
    Diags *diags = diags_create(scratch);
    rewriter->values = (ValueReader){scratch, diags, .find_entity = keep_entity, .find_asset = rename_asset};
    rewriter->text = (Buffer){.arena = scratch};
    rewriter->writer = (JsonWriter){.out = &rewriter->text};
    Found *found = &rewriter->document;
    *found = reader->read_document(reader, name);
    if (!found_asset_or_report(reader, found, name, (Place){0}, diags))
        return (Json){0};
    bool is_flattened = found->generated && !str_is(found->kind, "prefab") && !rewriter->is_listing;
    Str bytes = is_flattened ? flattened_data(rewriter) : found->bytes;
    return diags->error_count
               ? (Json){0}
               : json_parse(scratch, found->file, bytes,
                            (JsonOptions){found->generated, .allow_duplicates = found->generated}, diags);
}

StrVec converter_references(Converter *converter, Arena *scratch, Str name) {
    Rewriter rewriter = {.converter = converter, .is_listing = true};
    Json document = open_document(&rewriter, scratch, name);
    write_members(&rewriter, document);
    return rewriter.references;
}

void convert_document(Converter *converter, Arena *scratch, const Brought *brought) {
    Rewriter rewriter = {.converter = converter};
    Json document = open_document(&rewriter, scratch, brought->name);
    Str root_name = prefab_root_name(brought->name);
    json_begin_object(&rewriter.writer);
    json_write_int(json_member(&rewriter.writer, "precast"), 1);
    if (str_is(rewriter.document.kind, "prefab") && !json_exists(json_get(document, "name")) &&
        !str_equal(root_name, prefab_root_name(brought->place)))
        json_write_string(json_member(&rewriter.writer, "name"), root_name);
    write_members(&rewriter, document);
    json_end_object(&rewriter.writer);
    const Diags *faults = rewriter.values.diags;
    diags_add_all(converter->diags, faults);
    if (faults->error_count || !json_exists(document))
        return;
    // One that a person wrote keeps its comments if it can.
    Output output = {.source = brought->name,
                     .original = path_join(converter->arena, converter->project.root, rewriter.document.file)};
    if (rewriter.document.generated || rewriter.has_new_names)
        output.bytes = json_tidy(scratch, buffer_text(&rewriter.text));
    converter_add_output(converter, brought->place, output);
}
