#include "base/path.h"
#include "precast/output.h"
#include "precast/result_files.h"
#include "precast/session.h"
#include "types/c_header.h"
#include "types/schema.h"

enum { TYPES_FILE_DEPTH = 4 };

// With the structs and enums that they use, so that the result is a whole types file.
static TypeList chosen_types(Call *call, const TypeSet *set) {
    Str written = call->operands.count ? call->operands.items[0] : (Str){0};
    TypeList chosen = {0};
    Suggestions suggestions = {.wrong = written};
    for (size_t i = 0; i < set->table.count; i++) {
        suggest_offer(&suggestions, set->table.items[i]->name);
        if (type_matches(call->arena, set->table.items[i], written))
            VEC_PUSH(call->arena, &chosen, set->table.items[i]);
    }
    if (chosen.count == 0)
        diag_report(call->diags, DIAG_NO_MATCH, (Place){0}, "no type matches \"%.*s\"%.*s", STR_ARG(written),
                    STR_ARG(suggest_text(call->arena, &suggestions)));
    return types_with_parts(call->arena, chosen.items, chosen.count);
}

static void print_field(Call *call, const Field *field) {
    Buffer line = {.arena = call->arena};
    buffer_format(&line, "%.*s: %.*s = ", STR_ARG(field->name), STR_ARG(field->type->name));
    value_write(&(JsonWriter){.out = &line}, field->type, &field->initial, NULL);
    if (json_exists(field->min))
        buffer_format(&line, ", min %.*s", STR_ARG(json_source(field->min)));
    if (json_exists(field->max))
        buffer_format(&line, ", max %.*s", STR_ARG(json_source(field->max)));
    if (field->asset_kind.size)
        buffer_format(&line, ", a %.*s", STR_ARG(field->asset_kind));
    for (size_t i = 0; i < field->former_names.count; i++)
        buffer_format(&line, ", was %.*s", STR_ARG(field->former_names.items[i]));
    output_line(call, 1, "%s%s%.*s", buffer_text(&line).data, field->doc.size ? "  // " : "", STR_ARG(field->doc));
}

static void print_type(Call *call, const Type *type) {
    output_line(call, 0, "%s %.*s%s%s%.*s", type_kind_text(type), STR_ARG(type->name),
                type->origin == ORIGIN_BUILTIN ? " (built in)" : "", type->doc.size ? "  // " : "", STR_ARG(type->doc));
    for (size_t i = 0; i < type->fields.count; i++)
        if (type->fields.items[i].is_cooked)
            print_field(call, &type->fields.items[i]);
    for (size_t i = 0; i < type->enumerators.count; i++)
        output_line(call, 1, "%.*s", STR_ARG(type->enumerators.items[i].name));
}

static void write_members(Call *call, JsonWriter *writer, const TypeSet *set) {
    writer->spread_depth = TYPES_FILE_DEPTH;
    if (call_has(call, OPTION_SCHEMA)) {
        types_write_schema(writer, set);
        return;
    }
    types_write_file(writer, chosen_types(call, set));
}

static Str json_text(Call *call, const TypeSet *set) {
    Buffer text = {.arena = call->arena};
    JsonWriter writer = {.out = &text, .spread_depth = TYPES_FILE_DEPTH};
    json_begin_object(&writer);
    write_members(call, &writer, set);
    json_end_object(&writer);
    buffer_add_char(&text, '\n');
    return buffer_text(&text);
}

static Str header_text(Call *call, const Project *project, const TypeSet *set) {
    Arena *arena = call->arena;
    StrVec names = assets_matching(arena, &project->assets, STR("**"), NULL);
    Str folder = path_join(arena, os_real_path(arena, STR(".")),
                           path_folder(path_normalize(arena, call_option(call, OPTION_OUTPUT))));
    Str real_folder = os_real_path(arena, folder);
    Str prefix = path_relative(arena, real_folder.size ? real_folder : folder, project->root);
    return types_c_header(arena, set, &names, call_has(call, OPTION_OUTPUT) ? prefix : (Str){0});
}

// A header that is left alone does not make the game compile again.
static void write_if_changed(Call *call, Str path, Str text) {
    FileSystem *fs = os_disk();
    Str former;
    if (fs->read(fs, call->arena, path, &former) != 0 || !str_equal(former, text))
        result_file_write(call, path, text);
}

static void give(Call *call, const Project *project, const TypeSet *set) {
    bool is_header = call_has(call, OPTION_HEADER);
    if (call_has(call, OPTION_OUTPUT)) {
        write_if_changed(call, call_option(call, OPTION_OUTPUT),
                         is_header ? header_text(call, project, set) : json_text(call, set));
    } else if (call->json && is_header) {
        json_write_string(json_member(call->json, "header"), header_text(call, project, set));
    } else if (call->json) {
        write_members(call, call->json, set);
    } else if (is_header || call_has(call, OPTION_SCHEMA)) {
        buffer_add(&call->out, is_header ? header_text(call, project, set) : json_text(call, set));
    } else {
        TypeList types = chosen_types(call, set);
        for (size_t i = 0; i < types.count; i++)
            print_type(call, types.items[i]);
    }
}

static void run(Call *call) {
    if (call_has(call, OPTION_HEADER) + call_has(call, OPTION_SCHEMA) + call->operands.count > 1)
        call_usage_error(call, "give only one of PATTERN, --header and --schema");
    Session *session = session_open(call, SESSION_DRY);
    if (!session)
        return;
    session_finish(session);
    pipeline_close(session->pipeline);
    if (pipeline_types(session->pipeline))
        give(call, &session->project, pipeline_types(session->pipeline));
}

const Command types_command = {
    .name = "types",
    .operands = "[PATTERN]",
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_HEADER) | OPTION_BIT(OPTION_SCHEMA) | OPTION_BIT(OPTION_OUTPUT),
    .summary = "Lists component types, with every field and default.",
    .details = "PATTERN is a part of a name, or a glob. With --json or -o, the result is a *.types.json file.",
    .example = "precast types --header -o precast_types.h",
    .run = run,
};
