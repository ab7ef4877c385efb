#include "pipeline/tool_blender.h"

#include "base/path.h"
#include "base/text.h"
#include "os/files.h"
#include "os/program.h"
#include "os/usual.h"
#include "os/workshop.h"
#include "pipeline/tool_words.h"

enum { PROBE_SECONDS = 120 };

Str blender_name(Arena *arena) {
    Str chosen = os_variable(arena, "PRECAST_BLENDER");
    if (!path_is_name(chosen))
        return path_join(arena, os_real_path(arena, STR(".")), chosen);
    return chosen.size ? chosen : os_usual_blender(arena);
}

// Blender acts on its arguments in order, so these must come before the file.
static Tool blender_with(Arena *arena, const Str *more, size_t count) {
    static const char *const first[] = {"-b", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1"};
    Tool tool = {.writes = STR(".glb"), .is_blender = true};
    VEC_PUSH(arena, &tool.words, blender_name(arena));
    for (size_t i = 0; i < COUNT_OF(first); i++)
        VEC_PUSH(arena, &tool.words, str_from(first[i]));
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &tool.words, more[i]);
    return tool;
}

Tool blender_tool(Arena *arena) {
    Str script = os_installed_path(arena, "lib/precast/python/precast/_blender_export.py");
    Str words[] = {STR("$in"), STR("--python"), script, STR("--"), STR("$out"), STR("$dep")};
    return blender_with(arena, words, COUNT_OF(words));
}

// Older versions compress with gzip, and newer ones with zstd.
bool blender_can_open(Str file, Str bytes, Diags *diags) {
    if (str_starts_with(bytes, "BLENDER") || str_starts_with(bytes, "\x1f\x8b") ||
        str_starts_with(bytes, "\x28\xb5\x2f\xfd"))
        return true;
    const char *content = text_describe_content(bytes);
    diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file), "the name says Blender, but the file %s%s",
                content ? "is " : "does not start like one of Blender's", content ? content : "");
    diag_note(diags, "fix: save it again, or give it the extension of what it is");
    return false;
}

bool blender_works(Arena *arena, Str *detail) {
    Str words[] = {STR("--python-expr"), STR("import bpy, io_scene_gltf2, numpy; assert bpy.app.version >= (3, 4)")};
    Tool tool = blender_with(arena, words, COUNT_OF(words));
    Str program = os_find_program(arena, os_real_path(arena, STR(".")), tool.words.items[0]);
    Workshop workshop;
    Ending ending = {0};
    *detail = str_format(arena, "there is no program \"%.*s\"", STR_ARG(tool.words.items[0]));
    if (!program.size)
        return false;
    int error = os_workshop_open(arena, &workshop);
    if (!error) {
        tool.words.items[0] = program;
        ChildSetup setup = {tool.words, tool_environment(arena, &tool, program, workshop.folder),
                            .folder = workshop.folder};
        error = os_workshop_run(arena, &workshop, setup, PROBE_SECONDS, &ending);
        os_workshop_close(arena, &workshop);
    }
    Str said = error ? str_from(os_error_text(error)) : ending.printed;
    size_t start = str_find_text(said, ending.has_succeeded ? STR("Blender ") : STR("Error"));
    said = str_skip(said, start == NOT_FOUND ? 0 : start);
    *detail = str_format(arena, "%.*s: %.*s", STR_ARG(program),
                         STR_ARG(text_repair(arena, str_prefix(said, str_find(said, '\n')))));
    return ending.has_succeeded;
}
