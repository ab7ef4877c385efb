#include "pipeline/tool_rules.h"

#include "base/path.h"
#include "os/process.h"
#include "os/program.h"
#include "pipeline/project.h"
#include "pipeline/tool_blender.h"
#include "pipeline/tool_words.h"
#include "json/expect.h"

struct ToolRule {
    ToolUse use;
    unsigned withdrawn; // A bit for each use that it takes back from earlier rules.
    Tool tool;
};

static void read_command(Arena *arena, Json list, Diags *diags, Tool *tool) {
    size_t errors = diags->error_count;
    if (!json_expect(list, JSON_ARRAY, diags)) {
        if (json_kind(list) == JSON_STRING)
            diag_note(diags, "fix: no shell reads it, so write one string an argument: [\"tool\", \"$in\", \"$out\"]");
        return;
    }
    tool->words = json_expect_strings(arena, list, diags);
    if (diags->error_count != errors)
        return;
    if (!tool->words.count || !tool->words.items[0].size || !words_have(&tool->words, SLOT_OUT))
        diag_report(diags, DIAG_MISSING_KEY, json_place(list),
                    "a command starts with a program, and has \"$out\" for the file that it writes");
}

static void read_tool(Arena *arena, Json value, ToolUse use, Diags *diags, Tool *tool) {
    static const char *const keys[] = {"writes", "command", "environment", NULL};
    static const char *const formats[] = {"fbx", "glb", NULL};
    Json command = value;
    if (json_kind(value) == JSON_OBJECT) {
        json_expect_keys(value, use == TOOL_CONVERT ? keys : keys + 1, diags);
        command = json_require(value, "command", JSON_ARRAY, diags);
    }
    read_command(arena, command, diags, tool);
    tool->variables = json_expect_strings(arena, json_get(value, "environment"), diags);
    if (use == TOOL_CONVERT)
        tool->writes =
            str_format(arena, ".%s", formats[json_expect_choice(json_get(value, "writes"), formats, 0, diags)]);
}

const ToolRule *tool_rule_read(Arena *arena, Json item, Diags *diags) {
    static const char *const keys[] = {[TOOL_COPY] = "copy", [TOOL_RUN] = "run", [TOOL_CONVERT] = "convert"};
    ToolRule rule = {0};
    for (ToolUse use = TOOL_COPY; use <= TOOL_CONVERT; use++) {
        Json value = json_get(item, keys[use]);
        if (!json_exists(value))
            continue;
        if (json_kind(value) == JSON_NULL || (json_kind(value) == JSON_BOOL && !json_bool(value))) {
            rule.withdrawn |= 1U << use;
            continue;
        }
        if (rule.use != TOOL_NONE)
            diag_report(diags, DIAG_SET_TWICE, json_key_place(value), "a rule can have \"%s\" or \"%s\", but not both",
                        keys[rule.use], keys[use]);
        rule.use = use;
        if (use == TOOL_COPY)
            json_expect(value, JSON_BOOL, diags);
        else
            read_tool(arena, value, use, diags, &rule.tool);
    }
    return rule.use != TOOL_NONE || rule.withdrawn ? arena_copy(arena, &rule, 1, sizeof rule) : NULL;
}

static const ToolRule *rule_for(const Settings *settings, Str asset_name) {
    static const ToolRule none = {.use = TOOL_NONE};
    static const ToolRule blender = {TOOL_CONVERT, .tool = {.is_blender = true}};
    unsigned withdrawn = 0;
    for (size_t i = settings->rules.count; i-- > 0;) {
        const Rule *rule = &settings->rules.items[i];
        if (!rule->tool || !patterns_match(&rule->match, asset_name))
            continue;
        if (rule->tool->use != TOOL_NONE && !(withdrawn & 1U << rule->tool->use))
            return rule->tool;
        withdrawn |= rule->tool->withdrawn;
    }
    return str_ends_with_folded(asset_name, ".blend") && !(withdrawn & 1U << TOOL_CONVERT) ? &blender : &none;
}

ToolUse tool_use_for(const Settings *settings, Str asset_name) {
    return rule_for(settings, asset_name)->use;
}

Tool tool_for(Arena *arena, const Settings *settings, Str asset_name) {
    Tool tool = rule_for(settings, asset_name)->tool;
    if (tool.is_blender)
        tool = blender_tool(arena);
    tool.seconds = TOOL_USUAL_SECONDS;
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (rule->time_limit > 0 && patterns_match(&rule->match, asset_name))
            tool.seconds = rule->time_limit;
    }
    return tool;
}

Str tool_program(Arena *arena, Str root, const Tool *tool) {
    Str name = tool->words.items[0];
    Str path = os_find_program(arena, root, name);
    Str below;
    if (path.size && !path_is_absolute(name) && !path_is_name(name))
        return path_normalize(arena, name);
    return path_is_below(path, root, &below) ? below : path;
}

// The time limit is left out: it can only fail a job. So are Blender's words, which go with Precast's version.
static Digest with_tool(Arena *scratch, Str root, Digest digest, const Tool *tool) {
    digest = digest_join(digest, digest_of(tool_program(scratch, root, tool)));
    for (size_t i = 0; i < tool->words.count && !tool->is_blender; i++)
        digest = digest_join(digest, digest_of(tool->words.items[i]));
    digest = digest_join(digest_join(digest, (Digest){tool->variables.count, 0}), digest_of(tool->writes));
    for (size_t i = 0; i < tool->variables.count; i++) {
        const char *value = os_variable(scratch, str_copy(scratch, tool->variables.items[i]).data).data;
        digest = digest_join(digest_join(digest, digest_of(tool->variables.items[i])),
                             value ? digest_of(str_from(value)) : (Digest){0});
    }
    return digest;
}

Digest tool_rules_digest(const Project *project, Str asset_name) {
    const Settings *settings = &project->settings;
    Digest digest = {tool_use_for(settings, asset_name), 0};
    if (digest.low == TOOL_NONE || digest.low == TOOL_COPY)
        return digest;
    Arena scratch = {0};
    Tool tool = tool_for(&scratch, settings, asset_name);
    digest = with_tool(&scratch, project->root, digest, &tool);
    arena_free(&scratch);
    return digest;
}

Digest tools_digest(const Project *project) {
    const Settings *settings = &project->settings;
    Arena scratch = {0};
    Tool blender = blender_tool(&scratch);
    Digest digest = with_tool(&scratch, project->root, (Digest){0}, &blender);
    for (size_t i = 0; i < settings->rules.count; i++) {
        const ToolRule *rule = settings->rules.items[i].tool;
        if (rule && rule->tool.words.count)
            digest = with_tool(&scratch, project->root, digest, &rule->tool);
    }
    arena_free(&scratch);
    return digest;
}
