#include "pipeline/tools.h"

const ToolRule *tool_rule_read(Arena *arena, Json rule, Diags *diags) {
    (void)arena, (void)rule, (void)diags;
    return NULL;
}

ToolUse tool_use_for(const struct Settings *settings, Str asset_name) {
    (void)settings, (void)asset_name;
    return TOOL_NONE;
}

Digest tool_rules_digest(const struct Settings *settings, Str asset_name) {
    (void)settings, (void)asset_name;
    return (Digest){0};
}

void job_copy(Run *run) {
    run_block(run);
}

void job_tool(Run *run) {
    run_block(run);
}

void job_convert(Run *run) {
    run_block(run);
}
