// Files that are copied, or that another program turns into something: a rule's "copy", "run" and "convert".
#pragma once

#include "build/run.h"
#include "json/json.h"

typedef struct ToolRule ToolRule;
struct Project;
struct Settings;

typedef enum ToolUse { TOOL_NONE, TOOL_COPY, TOOL_RUN, TOOL_CONVERT } ToolUse;

// Null if the rule has none of those keys.
const ToolRule *tool_rule_read(Arena *arena, Json rule, Diags *diags);
// A .blend file is converted even without a rule.
ToolUse tool_use_for(const struct Settings *settings, Str asset_name);
// Of all that the rules say of this asset's tool, and of where its program is.
Digest tool_rules_digest(const struct Project *project, Str asset_name);
// The same, of every tool at once.
Digest tools_digest(const struct Project *project);

void job_copy(Run *run);
void job_tool(Run *run);
// Leaves an FBX or GLB file as a product, for the import.
void job_convert(Run *run);
