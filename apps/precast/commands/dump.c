#include "precast/asset_report.h"
#include "precast/loading.h"

static void report(Call *call, const Project *project, LoadedAsset *loaded) {
    (void)project;
    asset_report(call, loaded);
}

static void run(Call *call) {
    build_and_load(call, false, report);
}

const Command dump_command = {
    .name = "dump",
    .operands = "ASSET",
    .least_operands = 1,
    .most_operands = 1,
    .options = PROJECT_OPTIONS,
    .summary = "Builds an asset, and prints what a game would have.",
    .details = "It loads the cooked files with the runtime library, and spawns a prefab into the built-in world.",
    .example = "precast dump levels/town.prefab.json",
    .run = run,
};
