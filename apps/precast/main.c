#include "os/files.h"
#include "os/program.h"
#include "precast/arguments.h"
#include "precast/output.h"

static void answer(Call *call, const char *key, Str for_programs, Str for_people) {
    if (call->json)
        json_write_string(json_member(call->json, key), for_programs);
    else
        buffer_add(&call->out, for_people);
}

static bool enter_folders(Call *call) {
    const StrVec *folders = &call->options[OPTION_FOLDER];
    for (size_t i = 0; i < folders->count; i++) {
        int error = os_change_folder(folders->items[i]);
        if (error) {
            call_usage_error(call, "cannot enter \"%.*s\": %s", STR_ARG(folders->items[i]), os_error_text(error));
            return false;
        }
    }
    return true;
}

static void run(Call *call) {
    if (call_has(call, OPTION_HELP))
        answer(call, "help", arguments_help(call), arguments_help(call));
    else if (call_has(call, OPTION_VERSION))
        answer(call, "version", STR(PRECAST_VERSION), STR("precast " PRECAST_VERSION "\n"));
    else if (enter_folders(call))
        call->command->run(call);
}

int main(int count, char **arguments) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    Call call = {&arena, &diags, .out = {.arena = &arena}};
    arguments_parse(&call, os_start(&arena, count, arguments));
    output_begin(&call);
    if (!diags.error_count)
        run(&call);
    int status = output_end(&call);
    arena_free(&arena);
    return status;
}
