#include "precast/session.h"

static void make_plan(Call *call, Plan *plan) {
    const Str *operands = call->operands.items;
    Str scene = project_asset_name(call->arena, plan->project, operands[0]);
    if (call_has(call, OPTION_DROP))
        plan_drop(plan, scene, operands[1]);
    else
        plan_relink(plan, scene, operands[1], operands[2]);
}

static void run(Call *call) {
    if (call->operands.count + call_has(call, OPTION_DROP) != 3)
        call_usage_error(call, "give either NEW or --drop");
    session_edit(call, make_plan);
}

const Command relink_command = {
    .name = "relink",
    .operands = "SCENE OLD [NEW]",
    .least_operands = 2,
    .most_operands = 3,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_DROP),
    .summary = "Records that a node is now another, or deletes its orphans.",
    .details = "OLD and NEW are paths of nodes, or parts such as #mesh/tire, #material/paint and #slot/tire/rubber.\n"
               "Only the identity file changes, unless --drop is given.",
    .example = "precast relink cars/car_basic.fbx carBody/spoiler body_final/antenna",
    .run = run,
};
