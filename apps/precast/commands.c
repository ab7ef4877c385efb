#include "precast/command.h"

extern const Command new_command;
extern const Command inspect_command;
extern const Command build_command;
extern const Command dump_command;
extern const Command check_command;
extern const Command types_command;
extern const Command assets_command;
extern const Command why_command;
extern const Command impact_command;
extern const Command replace_command;
extern const Command relink_command;
extern const Command migrate_command;
extern const Command mv_command;
extern const Command diff_command;
extern const Command merge_command;
extern const Command git_setup_command;
extern const Command convert_command;
extern const Command export_command;
extern const Command script_command;
extern const Command deps_command;
extern const Command explain_command;
extern const Command pack_command;
extern const Command watch_command;
extern const Command play_command;
extern const Command edit_command;
extern const Command cache_command;
extern const Command worker_command;
extern const Command addon_command;
extern const Command doctor_command;

// clang-format off
const Command *const commands[] = {
    &new_command,
    &inspect_command,
    &build_command,
    &dump_command,
    &check_command,
    &types_command,
    &assets_command,
    &why_command,
    &impact_command,
    &replace_command,
    &relink_command,
    &migrate_command,
    &mv_command,
    &diff_command,
    &merge_command,
    &git_setup_command,
    &convert_command,
    &export_command,
    &script_command,
    &deps_command,
    &explain_command,
    &pack_command,
    &watch_command,
    &play_command,
    &edit_command,
    &cache_command,
    &worker_command,
    &addon_command,
    &doctor_command,
    NULL,
};
// clang-format on
