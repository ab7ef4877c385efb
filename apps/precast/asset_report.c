#include "precast/asset_report.h"

#include "base/text.h"
#include "os/program.h"
#include "precast/animation_report.h"
#include "precast/mesh_report.h"
#include "precast/output.h"
#include "precast/shapes.h"
#include "precast/texture_report.h"

typedef struct Report {
    ValueNames names;
    Call *call;
    LoadedAsset *loaded;
    Arena *scratch; // For one entity.
} Report;

static Str address_of_number(const ValueNames *names, uint32_t number) {
    return loaded_address(((const Report *)names)->loaded, number - 1);
}

static void write_value(Report *report, JsonWriter *writer, const Type *type, const void *bytes) {
    Value value = value_unpack(&report->loaded->unpacker, type, bytes);
    value_write(writer, type, &value, &report->names);
}

static void print_value(Report *report, size_t indent, const Type *type, const void *bytes) {
    Buffer text = {.arena = report->scratch};
    write_value(report, &(JsonWriter){.out = &text}, type, bytes);
    output_line(report->call, indent, "%.*s %s", STR_ARG(type->name), buffer_text(&text).data);
}

static void write_path(Report *report, JsonWriter *writer, uint32_t row) {
    uint32_t depth = report->loaded->rows[row].depth;
    StrVec path = {ARENA_RAW(report->scratch, Str, depth), depth, depth};
    for (; depth > 0; row = report->loaded->rows[row].parent)
        path.items[--depth] = str_from(pc_prefab_entity(report->loaded->prefab, row).name);
    json_write_strings(writer, &path);
}

static StrVec tags_of(Report *report, uint32_t row) {
    StrVec tags = {0};
    for (uint32_t i = 0; i < pc_prefab_entity(report->loaded->prefab, row).tag_count; i++)
        VEC_PUSH(report->scratch, &tags, str_from(pc_prefab_tag(report->loaded->prefab, row, i).name));
    return tags;
}

static void write_entity(Report *report, JsonWriter *writer, uint32_t row) {
    pc_entity_info info = pc_prefab_entity(report->loaded->prefab, row);
    StrVec tags = tags_of(report, row);
    json_begin_object(writer);
    json_write_string(json_member(writer, "id"), str_format(report->scratch, "%016llx", (unsigned long long)info.id));
    json_write_string(json_member(writer, "address"), loaded_address(report->loaded, row));
    json_write_text(json_member(writer, "name"), info.name);
    write_path(report, json_member(writer, "path"), row);
    if (row == 0)
        json_write_null(json_member(writer, "parent"));
    else
        json_write_uint(json_member(writer, "parent"), report->loaded->rows[row].parent);
    json_write_bool(json_member(writer, "active"), info.active);
    json_write_strings(json_member(writer, "tags"), &tags);
    json_write_text(json_member(writer, "layer"), info.layer.name);
    Matrix world = space_matrix_in_sources(report->loaded->space, report->loaded->rows[row].world);
    write_matrix(json_member(writer, "world"), &world);
    json_begin_object(json_member(writer, "components"));
    for (uint32_t i = 0; i < report->loaded->types->table.count; i++) {
        const Type *type = report->loaded->types->table.items[i];
        const void *bytes = pc_world_get(report->loaded->world, report->loaded->entities[row], i);
        if (bytes)
            write_value(report, json_write_key(writer, type->name), type, bytes);
    }
    json_end_object(writer);
    json_end_object(writer);
}

static void print_entity(Report *report, uint32_t row) {
    pc_entity_info info = pc_prefab_entity(report->loaded->prefab, row);
    StrVec tags = tags_of(report, row);
    Buffer line = {.arena = report->scratch};
    size_t indent = 2 * (size_t)report->loaded->rows[row].depth;
    buffer_format(&line, "%s (%.*s)%s", info.name, STR_ARG(loaded_address(report->loaded, row)),
                  info.active ? "" : ", inactive");
    if (str_from(info.layer.name).size)
        buffer_format(&line, ", layer %s", info.layer.name);
    for (size_t i = 0; i < tags.count; i++)
        buffer_format(&line, "%s%.*s", i ? " " : ", tags ", STR_ARG(tags.items[i]));
    output_line(report->call, indent, "%s", buffer_text(&line).data);
    for (uint32_t i = 0; i < report->loaded->types->table.count; i++) {
        const void *bytes = pc_world_get(report->loaded->world, report->loaded->entities[row], i);
        if (bytes)
            print_value(report, indent + 1, report->loaded->types->table.items[i], bytes);
    }
}

static bool report_prefab(Report *report) {
    Call *call = report->call;
    if (!loaded_spawn(report->loaded))
        return false;
    if (call->json)
        json_begin_array(json_member(call->json, "entities"));
    for (uint32_t row = 0; row < report->loaded->row_count; row++) {
        if (call->json)
            write_entity(report, call->json, row);
        else
            print_entity(report, row);
        output_flush_some(call);
        arena_reset(report->scratch);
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
    for (uint32_t i = 0; i < table->count; i++, arena_reset(report->scratch)) {
        Str key = {table->keys[i].data, table->keys[i].count};
        Buffer text = {.arena = report->scratch};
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

void asset_report(Call *call, LoadedAsset *loaded) {
    Report report = {{address_of_number}, call, loaded, loaded->unpacker.arena};
    bool is_shown = mesh_report(call, loaded->context, loaded->asset) ||
                    texture_report(call, pc_get_texture(loaded->context, loaded->asset)) || report_file(call, loaded) ||
                    report_animation(call, loaded) || report_data(&report) || report_table(&report) ||
                    report_prefab(&report);
    if (!is_shown)
        loaded_report_failure(loaded, call->diags);
}
