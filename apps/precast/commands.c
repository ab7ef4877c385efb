#include "precast/command.h"

extern const Command new_command;
extern const Command inspect_command;
extern const Command build_command;
extern const Command dump_command;
extern const Command check_command;
extern const Command types_command;
extern const Command why_command;
extern const Command doctor_command;

const Command *const commands[] = {
    &new_command,   &inspect_command, &build_command,  &dump_command, &check_command,
    &types_command, &why_command,     &doctor_command, NULL,
};
