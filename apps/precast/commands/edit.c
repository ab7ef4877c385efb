#include "precast/window_programs.h"

static void pass_on(Call *call, StrVec *arguments, const char *option, const StrVec *values) {
    for (size_t i = 0; i < values->count; i++) {
        VEC_PUSH(call->arena, arguments, str_from(option));
        VEC_PUSH(call->arena, arguments, values->items[i]);
    }
}

static void run(Call *call) {
    StrVec arguments = {0};
    if (call->json) {
        call_usage_error(call, "the editor is a window, and prints no JSON");
        return;
    }
    pass_on(call, &arguments, "--platform", &call->options[OPTION_PLATFORM]);
    pass_on(call, &arguments, "-I", &call->options[OPTION_INCLUDE]);
    pass_on(call, &arguments, "-D", &call->options[OPTION_DEFINE]);
    pass_on(call, &arguments, "--asset", &call->operands);
    window_program_become(call, "editor", &arguments);
}

const Command edit_command = {
    .name = "edit",
    .operands = "[ASSET]",
    .most_operands = 1,
    .options = PROJECT_OPTIONS & ~OPTION_BIT(OPTION_THREADS),
    .summary = "Opens the editor.",
    .details =
        "Without an asset, it opens the prefab that was open last. It starts \"precast watch\" unless that runs,\n"
        "so games that are connected follow each edit.",
    .example = "precast edit levels/town.prefab.json",
    .run = run,
};
