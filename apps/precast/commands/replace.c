#include "pipeline/replace.h"
#include "precast/impact_report.h"
#include "precast/session.h"

static void run(Call *call) {
    Session *session = session_prepare(call, SESSION_DRY);
    Replacement replacement = {call->operands.items[0], call->operands.items[1],
                               .is_forced = call_has(call, OPTION_FORCE)};
    if (session && !call->diags->error_count) {
        replace_scene(call->arena, &session->project, &session->options, &replacement, call->diags);
        session_clear_bar(session);
    }
    report_impact(call, &replacement.impact);
    if (call->json) {
        json_write_string(json_member(call->json, "scene"), replacement.name);
        json_write_bool(json_member(call->json, "replaced"), replacement.is_done);
        json_write_bool(json_member(call->json, "can_force"), replacement.can_be_forced);
    }
    call->summary = replacement.is_done ? str_format(call->arena, "Wrote %.*s", STR_ARG(replacement.destination))
                                        : STR("Nothing was replaced.");
}

const Command replace_command = {
    .name = "replace",
    .operands = "SCENE NEW_FILE",
    .least_operands = 2,
    .most_operands = 2,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_FORCE),
    .summary = "Puts a new export in a scene's place, unless that would lose work.",
    .details = "It shows what impact does. SCENE need not exist yet, and a .blend file can become a .glb scene.",
    .example = "precast replace cars/car_basic.fbx exports/car_basic.fbx",
    .run = run,
};
