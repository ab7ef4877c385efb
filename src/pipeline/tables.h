// Spreadsheets: a rule's "table", and the job that cooks one.
#pragma once

#include "build/run.h"
#include "json/json.h"

typedef struct TableRule TableRule;
struct Settings;

// Null if the rule has no "table".
const TableRule *table_rule_read(Arena *arena, Json rule, Diags *diags);
bool is_table(const struct Settings *settings, Str asset_name);
// Of all that the rules say of this table.
Digest table_rules_digest(const struct Settings *settings, Str asset_name);

void job_sheet(Run *run);
void job_table(Run *run);
