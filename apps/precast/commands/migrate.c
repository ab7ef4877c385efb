#include "precast/session.h"

static void make_plan(Call *call, Plan *plan) {
    (void)call;
    plan_migrate(plan);
}

static void run(Call *call) {
    session_edit(call, make_plan);
}

const Command migrate_command = {
    .name = "migrate",
    .operands = "",
    .options = PROJECT_OPTIONS,
    .summary = "Rewrites former names and paths to today's.",
    .details = "It covers @was names, and the paths of nodes, parts and slots. Nothing else in a file changes.",
    .example = "precast migrate",
    .run = run,
};
