#include "base/path.h"
#include "pipeline/conversion/conversion.h"
#include "precast/output.h"
#include "precast/session.h"

static void show(Call *call, const Outputs *outputs) {
    Str here = os_real_path(call->arena, STR("."));
    size_t written = 0;
    if (call->json)
        json_begin_array(json_member(call->json, "files"));
    VEC_EACH (const Output, output, outputs) {
        Str file;
        file = path_is_below(output->path, here, &file) ? file : output->path;
        written += !output->is_there;
        if (call->json) {
            json_begin_object(call->json);
            json_write_string(json_member(call->json, "file"), file);
            if (output->source.size)
                json_write_string(json_member(call->json, "from"), output->source);
            json_write_bool(json_member(call->json, "written"), !output->is_there);
            json_end_object(call->json);
        } else if (!output->is_there) {
            output_line(call, 0, "Wrote %.*s", STR_ARG(file));
        }
    }
    if (call->json)
        json_end_array(call->json);
    if (written == 0)
        call->summary = STR("Nothing needed to change.");
}

static void run(Call *call) {
    Session *session = session_create(call, SESSION_DRY);
    ConversionRequest request = {call->operands.items[0], call_option(call, OPTION_OUTPUT),
                                 call_has(call, OPTION_WITH_DEPS), session->project_options, session->options};
    if (!request.out.size)
        call_usage_error(call, "convert needs -o with the *.prefab.json or the folder to write");
    if (call->diags->error_count)
        return;
    Outputs outputs = conversion_run(call->arena, &request, call->diags);
    session_clear_bar(session);
    if (outputs.count)
        show(call, &outputs);
}

const Command convert_command = {
    .name = "convert",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_OUTPUT) | OPTION_BIT(OPTION_WITH_DEPS),
    .summary = "Writes a Unity, O3DE or .aerscene file as a prefab that you can edit.",
    .details = "FILE may also be a .unitypackage or a folder, and -o a folder. No file that differs is overwritten.",
    .example = "precast convert track.aerscene -o converted/track.prefab.json --with-deps",
    .run = run,
};
