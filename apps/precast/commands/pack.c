#include "precast/session.h"

static void run(Call *call) {
    (void)call;
}

const Command pack_command = {
    .name = "pack",
    .operands = "[ROOT...]",
    .most_operands = SIZE_MAX,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_OUTPUT) | OPTION_BIT(OPTION_BASE) | OPTION_BIT(OPTION_LIST) |
               OPTION_BIT(OPTION_LOCKED),
    .summary = "Makes one archive of all that the roots reach.",
    .details = "",
    .example = "precast pack levels/town.prefab.json -o town.pack",
    .run = run,
};
