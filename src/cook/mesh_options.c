#include "cook/mesh_options.h"

#include "json/expect.h"

enum { MOST_WEIGHTS = 16, FEWEST_HULL_POINTS = 4, MOST_HULL_POINTS = 255 };

struct MeshRule {
    MeshOptions values;
    bool sets_streams;
    bool sets_format[STREAM_KIND_COUNT];
    bool sets_interleaving;
    uint32_t hull_points;
};

static const char *const KINDS[] = {"position", "normal", "tangent", "uv", "color", "joints", "weights", NULL};
static const char *const FORMATS[] = {"float32", "float16", "snorm16", "snorm8", "unorm16",
                                      "unorm8",  "uint16",  "uint8",   NULL};

const char *stream_kind_text(pc_stream_kind kind) {
    return KINDS[kind];
}

Str stream_name(Arena *arena, pc_stream_kind kind, uint32_t set) {
    return set ? str_format(arena, "%s%u", KINDS[kind], set) : str_from(KINDS[kind]);
}

const char *vertex_format_text(pc_vertex_format format) {
    return FORMATS[format];
}

static void read_stream(Json item, Diags *diags, MeshOptions *options) {
    Str name = json_string(item);
    bool has_set = name.size && name.data[name.size - 1] >= '0' && name.data[name.size - 1] <= '9';
    size_t kind = str_choice(str_prefix(name, name.size - has_set), KINDS);
    StreamChoice choice = {(uint8_t)kind, has_set ? (uint8_t)(name.data[name.size - 1] - '0') : 0};
    if (kind > PC_STREAM_COLOR || (choice.set && kind < PC_STREAM_TANGENT)) {
        diag_report(diags, DIAG_UNKNOWN_NAME, json_place(item),
                    "a stream is position, normal, tangent, uv or color, or a later set such as uv1; not \"%.*s\"",
                    STR_ARG(name));
        if (kind != NOT_FOUND && kind > PC_STREAM_COLOR)
            diag_note(diags, "fix: leave it out; a skinned mesh always ends with its joints and weights");
        return;
    }
    bool is_listed = false;
    for (size_t i = 0; i < options->stream_count; i++)
        is_listed |= options->streams[i].kind == choice.kind && options->streams[i].set == choice.set;
    if (is_listed && kind != PC_STREAM_POSITION)
        diag_report(diags, DIAG_DUPLICATE_KEY, json_place(item), "\"%.*s\" is listed twice", STR_ARG(name));
    else if (!is_listed && options->stream_count == MESH_MOST_STREAMS)
        diag_report(diags, DIAG_LIMIT, json_place(item), "this is past the limit of %d streams", MESH_MOST_STREAMS);
    else if (!is_listed)
        options->streams[options->stream_count++] = choice;
}

static void read_streams(Json list, Diags *diags, MeshRule *rule) {
    rule->sets_streams = json_exists(list);
    if (json_kind(list) == JSON_NULL || !json_expect(list, JSON_ARRAY, diags))
        return;
    rule->values.stream_count = 1;
    JSON_EACH (item, list)
        if (json_expect(item, JSON_STRING, diags))
            read_stream(item, diags, &rule->values);
}

static void read_formats(Json object, Diags *diags, MeshRule *rule) {
    static const char *const allowed[STREAM_KIND_COUNT][5] = {
        [PC_STREAM_POSITION] = {"float32", "float16", "unorm16"},
        [PC_STREAM_NORMAL] = {"float32", "float16", "snorm16", "snorm8"},
        [PC_STREAM_TANGENT] = {"float32", "float16", "snorm16", "snorm8"},
        [PC_STREAM_UV] = {"float32", "float16", "unorm16"},
        [PC_STREAM_COLOR] = {"float32", "float16", "unorm16", "unorm8"},
        [PC_STREAM_JOINTS] = {"uint16", "uint8"},
        [PC_STREAM_WEIGHTS] = {"float32", "unorm16", "unorm8"}};
    JSON_EACH (member, json_exists(object) && json_expect_keys(object, KINDS, diags) ? object : (Json){0}) {
        size_t kind = str_choice(json_key(member), KINDS);
        const char *name = allowed[kind][json_expect_choice(member, allowed[kind], 0, diags)];
        rule->values.formats[kind] = (uint8_t)str_choice(str_from(name), FORMATS);
        rule->sets_format[kind] = true;
    }
}

// Zero if it is missing.
static uint32_t read_count(Json value, uint32_t least, uint32_t most, Diags *diags) {
    if (!json_expect(value, JSON_NUMBER, diags))
        return 0;
    double count = json_number(value).real;
    if (count >= least && count <= most && count == (uint32_t)count)
        return (uint32_t)count;
    diag_report(diags, DIAG_OUT_OF_RANGE, json_place(value), "\"%.*s\" is a whole number from %u to %u",
                STR_ARG(json_key(value)), least, most);
    return 0;
}

const MeshRule *mesh_rule_read(Arena *arena, Json json, Diags *diags) {
    static const char *const keys[] = {"streams", "formats", "interleave", "weights", "hull_points", NULL};
    static const char *const ways[] = {"none", "all", "attributes", NULL};
    if (!json_exists(json) || !json_expect_keys(json, keys, diags))
        return NULL;
    MeshRule *rule = ARENA_NEW(arena, MeshRule);
    read_streams(json_get(json, "streams"), diags, rule);
    read_formats(json_get(json, "formats"), diags, rule);
    rule->sets_interleaving = json_exists(json_get(json, "interleave"));
    rule->values.interleaving = (uint8_t)json_expect_choice(json_get(json, "interleave"), ways, 0, diags);
    rule->values.weights = (uint8_t)read_count(json_get(json, "weights"), 1, MOST_WEIGHTS, diags);
    rule->hull_points = read_count(json_get(json, "hull_points"), FEWEST_HULL_POINTS, MOST_HULL_POINTS, diags);
    return rule;
}

void mesh_rule_apply(const MeshRule *rule, MeshOptions *options) {
    if (rule->sets_streams) {
        options->stream_count = rule->values.stream_count;
        memcpy(options->streams, rule->values.streams, sizeof options->streams);
    }
    for (size_t kind = 0; kind < STREAM_KIND_COUNT; kind++)
        options->formats[kind] = rule->sets_format[kind] ? rule->values.formats[kind] : options->formats[kind];
    options->interleaving = rule->sets_interleaving ? rule->values.interleaving : options->interleaving;
    options->weights = rule->values.weights ? rule->values.weights : options->weights;
}

void mesh_rule_apply_to_hulls(const MeshRule *rule, uint32_t *hull_points) {
    *hull_points = rule->hull_points ? rule->hull_points : *hull_points;
}

pc_vertex_format mesh_options_format(const MeshOptions *options, pc_stream_kind kind) {
    return kind == PC_STREAM_JOINTS && !options->formats[kind] ? PC_VERTEX_UINT16
                                                               : (pc_vertex_format)options->formats[kind];
}
