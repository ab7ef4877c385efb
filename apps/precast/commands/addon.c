#include "base/text.h"
#include "os/process.h"
#include "os/program.h"
#include "pipeline/tool_blender.h"
#include "precast/output.h"
#include "precast/result_files.h"

#define INSTALLED_MARK STR("Installed the Precast add-on")

static void write_zip(Call *call, Str zip, Str destination) {
    Str bytes;
    int error = os_disk()->read(os_disk(), call->arena, zip, &bytes);
    if (error) {
        diag_report(call->diags, DIAG_FILE_MISSING, place_of_file(zip), "%s; install Precast again",
                    os_error_text(error));
        return;
    }
    if (result_file_write(call, destination, bytes))
        call->summary = str_format(call->arena, "Wrote %.*s", STR_ARG(destination));
}

// Unlike a build, this runs Blender with the user's own preferences, since those are what it changes.
static void install(Call *call, Str zip) {
    Arena *arena = call->arena;
    Str words[] = {blender_name(arena),
                   STR("-b"),
                   STR("--python-exit-code"),
                   STR("1"),
                   STR("--python"),
                   os_installed_path(arena, "lib/precast/python/precast/_blender_install.py"),
                   STR("--"),
                   zip,
                   os_program_path(arena)};
    Str said;
    bool has_worked = os_run(arena, &(StrVec){words, COUNT_OF(words), 0}, STR("."), &said);
    Str line = str_skip(said, str_find_text(said, INSTALLED_MARK));
    if (has_worked && line.size) {
        call->summary = text_repair(arena, str_next_line(&line));
        return;
    }
    diag_report(call->diags, DIAG_TOOL_FAILED, (Place){0}, "%.*s could not install the add-on", STR_ARG(words[0]));
    while (said.size)
        diag_note(call->diags, "%s", str_copy(arena, text_repair(arena, str_next_line(&said))).data);
    diag_note(call->diags, "fix: " BLENDER_FIX);
}

static void run(Call *call) {
    Str zip = os_installed_path(call->arena, "lib/precast/precast_blender.zip");
    Str destination = call_option(call, OPTION_OUTPUT);
    if (call_has(call, OPTION_OUTPUT) && !str_ends_with_folded(destination, ".zip"))
        call_usage_error(call, "-o takes a name that ends with .zip");
    else if (destination.size)
        write_zip(call, zip, destination);
    else
        install(call, zip);
}

const Command addon_command = {
    .name = "addon",
    .operands = "",
    .options = OPTION_BIT(OPTION_OUTPUT),
    .summary = "Installs the add-on in Blender, or writes its zip.",
    .details = "Close Blender first. It is the one on the PATH, or the one that PRECAST_BLENDER names.",
    .example = "precast addon -o precast_blender.zip",
    .run = run,
};
