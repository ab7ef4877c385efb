#include "precast/asset_report.h"

#include "base/text.h"
#include "os/program.h"
#include "precast/animation_report.h"
#include "precast/mesh_report.h"
#include "precast/output.h"
#include "precast/shapes.h"
#include "precast/texture_report.h"
#include "types/unpack.h"

typedef struct Row {
    uint32_t parent;
    uint32_t depth;
    Matrix world;
} Row;

typedef struct Report {
    Unpacker unpacker; // Its arena is for one entity.
    ValueNames names;
    Call *call;
    const LoadedAsset *loaded;
    const pc_prefab *prefab;
    const pc_entity *entities;
    IdMap rows_by_entity;
    Row *rows;
} Report;

static uint32_t number_of_entity(Unpacker *unpacker, pc_entity entity) {
    return entity ? id_map_get(&((Report *)unpacker)->rows_by_entity, entity) + 1 : 0;
}

static Str name_of_asset(Unpacker *unpacker, pc_asset asset) {
    return str_from(pc_asset_name(((Report *)unpacker)->loaded->context, asset));
}

static Str address_of_row(const Report *report, uint32_t row) {
    size_t size = pc_prefab_address(report->prefab, row, NULL, 0);
    char *address = ARENA_RAW(report->unpacker.arena, char, size + 1);
    return (Str){address, pc_prefab_address(report->prefab, row, address, size + 1)};
}

static Str address_of_number(const ValueNames *names, uint32_t number) {
    return address_of_row((const Report *)(const void *)((const char *)names - offsetof(Report, names)), number - 1);
}

static void write_value(Report *report, JsonWriter *writer, const Type *type, const void *bytes) {
    Value value = value_unpack(&report->unpacker, type, bytes);
    value_write(writer, type, &value, &report->names);
}

static void print_value(Report *report, size_t indent, const Type *type, const void *bytes) {
    Buffer text = {.arena = report->unpacker.arena};
    write_value(report, &(JsonWriter){.out = &text}, type, bytes);
    output_line(report->call, indent, "%.*s %s", STR_ARG(type->name), buffer_text(&text).data);
}

// A game's stand-in for a built-in may lack fields, or keep them in other types.
static void read_numbers(Report *report, uint32_t row, const char *component, const char *field_name, double *numbers) {
    const Type *type = types_find(report->loaded->types, str_from(component));
    const char *bytes = type && type->origin != ORIGIN_GAME
                            ? pc_world_get(report->loaded->world, report->entities[row], type->index)
                            : NULL;
    const Field *field = bytes ? type_find_field(type, str_from(field_name)) : NULL;
    if (!field || !field->is_cooked)
        return;
    Value value = value_unpack(&report->unpacker, field->type, bytes + field->offset);
    if (field->type->kind == TYPE_FLOAT)
        numbers[0] = value.real;
    for (size_t i = 0; type_is_vector(field->type) && field->type->item->kind == TYPE_FLOAT && i < value.count; i++)
        numbers[i] = value.items[i].real;
}

static Matrix local_matrix(Report *report, uint32_t row) {
    double position[4] = {0};
    double scale[4] = {1, 1, 1};
    double shear[3][4] = {0};
    Quat rotation = QUAT_IDENTITY;
    read_numbers(report, row, "Transform", "position", position);
    read_numbers(report, row, "Transform", "rotation", rotation.v);
    read_numbers(report, row, "Transform", "scale", scale);
    read_numbers(report, row, "Shear", "xy", shear[0]);
    read_numbers(report, row, "Shear", "xz", shear[1]);
    read_numbers(report, row, "Shear", "yz", shear[2]);
    return matrix_from_trs(&(Trs){.position = VEC3(position[0], position[1], position[2]),
                                  .rotation = quat_normalize(rotation),
                                  .scale = VEC3(scale[0], scale[1], scale[2]),
                                  .shear = VEC3(shear[0][0], shear[1][0], shear[2][0])});
}

static void place_row(Report *report, uint32_t index) {
    Row *row = &report->rows[index];
    row->parent =
        number_of_entity(&report->unpacker, pc_world_parent(report->loaded->world, report->entities[index])) - 1;
    row->world = local_matrix(report, index);
    if (row->parent == NO_INDEX)
        return;
    row->depth = report->rows[row->parent].depth + 1;
    row->world = matrix_multiply(report->rows[row->parent].world, row->world);
}

static void write_path(Report *report, JsonWriter *writer, uint32_t row) {
    uint32_t depth = report->rows[row].depth;
    StrVec path = {ARENA_RAW(report->unpacker.arena, Str, depth), depth, depth};
    for (; depth > 0; row = report->rows[row].parent)
        path.items[--depth] = str_from(pc_prefab_entity(report->prefab, row).name);
    json_write_strings(writer, &path);
}

static StrVec tags_of(Report *report, uint32_t row) {
    StrVec tags = {0};
    for (uint32_t i = 0; i < pc_prefab_entity(report->prefab, row).tag_count; i++)
        VEC_PUSH(report->unpacker.arena, &tags, str_from(pc_prefab_tag(report->prefab, row, i).name));
    return tags;
}

static void write_entity(Report *report, JsonWriter *writer, uint32_t row) {
    pc_entity_info info = pc_prefab_entity(report->prefab, row);
    StrVec tags = tags_of(report, row);
    json_begin_object(writer);
    json_write_string(json_member(writer, "id"),
                      str_format(report->unpacker.arena, "%016llx", (unsigned long long)info.id));
    json_write_string(json_member(writer, "address"), address_of_row(report, row));
    json_write_text(json_member(writer, "name"), info.name);
    write_path(report, json_member(writer, "path"), row);
    if (row == 0)
        json_write_null(json_member(writer, "parent"));
    else
        json_write_uint(json_member(writer, "parent"), report->rows[row].parent);
    json_write_bool(json_member(writer, "active"), info.active);
    json_write_strings(json_member(writer, "tags"), &tags);
    json_write_text(json_member(writer, "layer"), info.layer.name);
    Matrix world = space_matrix_in_sources(report->loaded->space, report->rows[row].world);
    write_matrix(json_member(writer, "world"), &world);
    json_begin_object(json_member(writer, "components"));
    for (uint32_t i = 0; i < report->loaded->types->table.count; i++) {
        const Type *type = report->loaded->types->table.items[i];
        const void *bytes = pc_world_get(report->loaded->world, report->entities[row], i);
        if (bytes)
            write_value(report, json_write_key(writer, type->name), type, bytes);
    }
    json_end_object(writer);
    json_end_object(writer);
}

static void print_entity(Report *report, uint32_t row) {
    pc_entity_info info = pc_prefab_entity(report->prefab, row);
    StrVec tags = tags_of(report, row);
    Buffer line = {.arena = report->unpacker.arena};
    size_t indent = 2 * (size_t)report->rows[row].depth;
    buffer_format(&line, "%s (%.*s)%s", info.name, STR_ARG(address_of_row(report, row)),
                  info.active ? "" : ", inactive");
    if (str_from(info.layer.name).size)
        buffer_format(&line, ", layer %s", info.layer.name);
    for (size_t i = 0; i < tags.count; i++)
        buffer_format(&line, "%s%.*s", i ? " " : ", tags ", STR_ARG(tags.items[i]));
    output_line(report->call, indent, "%s", buffer_text(&line).data);
    for (uint32_t i = 0; i < report->loaded->types->table.count; i++) {
        const void *bytes = pc_world_get(report->loaded->world, report->entities[row], i);
        if (bytes)
            print_value(report, indent + 1, report->loaded->types->table.items[i], bytes);
    }
}

static bool report_prefab(Report *report) {
    const LoadedAsset *loaded = report->loaded;
    Call *call = report->call;
    pc_instance instance;
    uint32_t count;
    uint32_t root_row;
    if (pc_spawn(loaded->context, &(pc_spawn_desc){loaded->asset, .host = pc_world_host(loaded->world)}, &instance) !=
        PC_OK)
        return false;
    report->entities = pc_instance_entities(loaded->context, instance, &count);
    report->prefab = pc_world_origin(loaded->world, report->entities[0], &root_row);
    report->rows = ARENA_ARRAY(call->arena, Row, count);
    for (uint32_t row = 0; row < count; row++)
        id_map_add(call->arena, &report->rows_by_entity, report->entities[row], row);
    if (call->json)
        json_begin_array(json_member(call->json, "entities"));
    for (uint32_t row = 0; row < count; row++) {
        place_row(report, row);
        if (call->json)
            write_entity(report, call->json, row);
        else
            print_entity(report, row);
        output_flush_some(call);
        arena_reset(report->unpacker.arena);
    }
    if (call->json)
        json_end_array(call->json);
    return true;
}

static bool report_animation(Call *call, const LoadedAsset *loaded) {
    const pc_skeleton *skeleton = pc_get_skeleton(loaded->context, loaded->asset);
    const pc_clip *clip = pc_get_clip(loaded->context, loaded->asset);
    if (!skeleton && !clip)
        return false;
    const char *kind = skeleton ? "skeleton" : "clip";
    Buffer text = {.arena = call->arena};
    JsonWriter *writer = call->json ? json_member(call->json, kind) : &(JsonWriter){.out = &text, .spread_depth = 2};
    if (skeleton)
        write_skeleton(writer, skeleton);
    else
        write_clip(writer, clip);
    for (Str rest = buffer_text(&text); rest.size; kind = "")
        output_line(call, 0, "%s%s%s", kind, *kind ? " " : "", str_copy(call->arena, str_cut(&rest, '\n')).data);
    return true;
}

// For people it is the bytes themselves, unless they go to a terminal.
static bool report_file(Call *call, const LoadedAsset *loaded) {
    Str bytes;
    bytes.data = pc_get_file(loaded->context, loaded->asset, &bytes.size);
    if (!bytes.data)
        return false;
    if (call->json) {
        json_write_uint(json_member(call->json, "size"), bytes.size);
        if (text_repair(call->arena, bytes).size == bytes.size)
            json_write_string(json_member(call->json, "text"), bytes);
    } else if (os_terminal_width(stdout) == 0) {
        buffer_add(&call->out, bytes);
    } else {
        while (bytes.size)
            output_line(call, 0, "%s", str_copy(call->arena, str_cut(&bytes, '\n')).data);
    }
    return true;
}

static bool report_data(Report *report) {
    JsonWriter *writer = report->call->json;
    for (uint32_t i = 0; i < report->loaded->types->table.count; i++) {
        const Type *type = report->loaded->types->table.items[i];
        const void *bytes = pc_get_data(report->loaded->context, report->loaded->asset, i);
        if (!bytes)
            continue;
        if (writer) {
            json_write_string(json_member(writer, "type"), type->name);
            write_value(report, json_member(writer, "value"), type, bytes);
        } else {
            print_value(report, 0, type, bytes);
        }
        return true;
    }
    return false;
}

static bool report_table(Report *report) {
    const LoadedAsset *loaded = report->loaded;
    JsonWriter *writer = report->call->json;
    const pc_table *table = NULL;
    const Type *type = NULL;
    for (uint32_t i = 0; i < loaded->types->table.count && !table; i++) {
        type = loaded->types->table.items[i];
        table = pc_get_table(loaded->context, loaded->asset, i);
    }
    if (!table)
        return false;
    if (writer) {
        json_write_string(json_member(writer, "type"), type->name);
        json_begin_object(json_member(writer, "rows"));
    }
    for (uint32_t i = 0; i < table->count; i++, arena_reset(report->unpacker.arena)) {
        Str key = {table->keys[i].data, table->keys[i].count};
        Buffer text = {.arena = report->unpacker.arena};
        write_value(report, writer ? json_write_key(writer, key) : &(JsonWriter){.out = &text}, type,
                    (const char *)table->rows + (size_t)i * type->size);
        if (!writer)
            output_line(report->call, 0, "%s %s", key.data, buffer_text(&text).data);
        output_flush_some(report->call);
    }
    if (writer)
        json_end_object(writer);
    return true;
}

bool asset_report(Call *call, const LoadedAsset *loaded) {
    Arena scratch = {0};
    Report report = {{&scratch, number_of_entity, name_of_asset}, {address_of_number}, call, .loaded = loaded};
    bool is_shown = mesh_report(call, loaded->context, loaded->asset) ||
                    texture_report(call, pc_get_texture(loaded->context, loaded->asset)) || report_file(call, loaded) ||
                    report_animation(call, loaded) || report_data(&report) || report_table(&report) ||
                    report_prefab(&report);
    arena_free(&scratch);
    return is_shown;
}
