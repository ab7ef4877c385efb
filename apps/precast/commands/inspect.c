#include "import/formats.h"
#include "pipeline/lone_scene.h"
#include "precast/scene_report.h"

// A build does not say this, since it would say it every time.
static void note_other_maps(Call *call, const Material *material) {
    Buffer inputs = {.arena = call->arena};
    for (size_t i = 0; i < material->textures.count; i++)
        if (material->textures.items[i].plain.role == TEXTURE_OTHER)
            buffer_format(&inputs, "%s%.*s", inputs.size ? ", " : "", STR_ARG(material->textures.items[i].input));
    if (inputs.size)
        diag_report(call->diags, DIAG_MAP_SKIPPED, place_of_file(call->operands.items[0]),
                    "\"%.*s\" has maps that Material cannot hold: %s", STR_ARG(material->name),
                    buffer_text(&inputs).data);
}

static void run(Call *call) {
    Scene scene;
    if (!import_outside_build(call->arena, call->operands.items[0], call->diags, &scene))
        return;
    for (size_t i = 0; i < scene.materials.count; i++)
        note_other_maps(call, &scene.materials.items[i]);
    if (import_translates(call->operands.items[0]) && !import_gives_data(call->operands.items[0])) {
        diag_report(
            call->diags, DIAG_SCENE_SKIPPED, place_of_file(call->operands.items[0]),
            "this shows only the meshes and materials that the file embeds, since its objects need their project");
        diag_note(call->diags, "see: precast dump");
    }
    (call->json ? scene_report_json : scene_report_text)(call, &scene);
}

const Command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Shows a scene file as it is imported.",
    .details = "It needs no project, except for a file that a rule converts. It writes nothing.",
    .example = "precast inspect assets/cars/car_basic.fbx",
    .run = run,
};
