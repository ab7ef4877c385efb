#include "precast/session.h"

static void make_plan(Call *call, Plan *plan) {
    plan_move(plan, call->operands.items[0], call->operands.items[1]);
}

static void run(Call *call) {
    session_edit(call, make_plan);
}

const Command mv_command = {
    .name = "mv",
    .operands = "FROM TO",
    .least_operands = 2,
    .most_operands = 2,
    .options = PROJECT_OPTIONS,
    .summary = "Moves an asset or a folder with its side files, and rewrites references.",
    .details =
        "It changes every file or none. To switch a scene to another format, export it first and give that file as TO.",
    .example = "precast mv cars/car_basic.fbx vehicles/sedan.fbx",
    .run = run,
};
