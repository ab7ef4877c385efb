#include "pipeline/tables.h"

const TableRule *table_rule_read(Arena *arena, Json rule, Diags *diags) {
    (void)arena, (void)rule, (void)diags;
    return NULL;
}

bool is_table(const struct Settings *settings, Str asset_name) {
    (void)settings, (void)asset_name;
    return false;
}

Digest table_rules_digest(const struct Settings *settings, Str asset_name) {
    (void)settings, (void)asset_name;
    return (Digest){0};
}

void job_sheet(Run *run) {
    run_block(run);
}

void job_table(Run *run) {
    run_block(run);
}
