#include "precast/impact_report.h"
#include "precast/session.h"

static void run(Call *call) {
    Session *session = session_prepare(call, SESSION_DRY);
    Impact impact;
    if (!session)
        return;
    Str scene = project_asset_name(call->arena, &session->project, call->operands.items[0]);
    bool is_known = impact_assess(call->arena, &session->project, &session->options, scene, call->operands.items[1],
                                  call->diags, &impact);
    session_clear_bar(session);
    if (is_known)
        report_impact(call, &impact);
}

const Command impact_command = {
    .name = "impact",
    .operands = "SCENE NEW_FILE",
    .least_operands = 2,
    .most_operands = 2,
    .options = PROJECT_OPTIONS,
    .summary = "Says what replacing a scene would do to every prefab that uses it.",
    .details = "It writes nothing, and fails if anything would be orphaned. The new file may be in another format.",
    .example = "precast impact cars/car_basic.fbx exports/car_basic.fbx",
    .run = run,
};
