#include "precast/window_programs.h"

#include "os/files.h"
#include "os/process.h"
#include "os/program.h"

static Str path_of(Arena *arena, const char *program) {
    Str path = os_installed_path(arena, str_format(arena, "lib/precast/%s", program).data);
    return os_find_program(arena, STR("."), path);
}

bool window_program_works(Arena *arena, const char *program, Str *detail) {
    Str words[] = {path_of(arena, program), STR("--version")};
    *detail = STR("it was not built");
    return words[0].size && os_run(arena, &(StrVec){.items = words, .count = 2}, STR("."), detail);
}

Str window_program_find(Call *call, const char *program) {
    Str path = path_of(call->arena, program);
    if (!path.size) {
        diag_report(call->diags, DIAG_PART_MISSING, (Place){0}, "this Precast was built without the %s", program);
        diag_note(call->diags, "fix: " WINDOW_PROGRAMS_FIX);
    }
    return path;
}

void window_program_become(Call *call, const char *program, const StrVec *arguments) {
    StrVec words = {0};
    VEC_PUSH(call->arena, &words, window_program_find(call, program));
    if (!words.items[0].size)
        return;
    for (size_t i = 0; i < arguments->count; i++)
        VEC_PUSH(call->arena, &words, arguments->items[i]);
    const char *reason = os_error_text(os_become(call->arena, &words));
    diag_report(call->diags, DIAG_PART_MISSING, (Place){0}, "the %s cannot be started: %s", program, reason);
}
