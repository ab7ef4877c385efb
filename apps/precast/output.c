#include "precast/output.h"

#include "base/text.h"
#include "os/program.h"
#include "pipeline/verdict.h"

enum { FLUSH_SIZE = 32 << 10 };

void output_begin(Call *call) {
    if (!call_has(call, OPTION_JSON))
        return;
    call->json = ARENA_NEW(call->arena, JsonWriter);
    *call->json = (JsonWriter){.out = &call->out, .spread_depth = 2};
    json_begin_object(call->json);
}

static void flush(Buffer *buffer, FILE *stream) {
    if (buffer->size)
        fwrite(buffer->data, 1, buffer->size, stream);
    buffer->size = 0;
}

void output_flush_some(Call *call) {
    if (call->out.size >= FLUSH_SIZE)
        flush(&call->out, stdout);
}

void output_line(Call *call, size_t indent, const char *format, ...) {
    Arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_fill(&call->out, ' ', 2 * indent);
    buffer_add_printable(&call->out, str_vformat(&scratch, format, arguments));
    va_end(arguments);
    buffer_add_char(&call->out, '\n');
    arena_free(&scratch);
    output_flush_some(call);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void end_json(Call *call) {
    json_begin_array(json_member(call->json, "diagnostics"));
    for (size_t i = 0; i < call->diags->list.count; i++) {
        json_begin_object(call->json);
        diagnostic_write_members(call->json, &call->diags->list.items[i]);
        json_end_object(call->json);
    }
    json_end_array(call->json);
    json_end_object(call->json);
    buffer_add_char(&call->out, '\n');
}

static void end_text(Call *call) {
    bool colour = os_terminal_width(stderr) > 0 && os_variable(call->arena, "NO_COLOR").size == 0;
    Buffer text = {.arena = call->arena};
    flush(&call->out, stdout);
    fflush(stdout);
    for (size_t i = 0; i < call->diags->list.count; i++)
        diag_render(&text, &call->diags->list.items[i], colour);
    flush(&text, stderr);
    if (call->summary.size)
        output_line(call, 0, "%.*s", STR_ARG(call->summary));
}

int output_end(Call *call) {
    (call->json ? end_json : end_text)(call);
    flush(&call->out, stdout);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("precast: error: cannot write the result to standard output\n", stderr);
        return 1;
    }
    for (size_t i = 0; i < call->diags->list.count; i++)
        if (call->diags->list.items[i].code == DIAG_USAGE)
            return 2;
    return call->diags->error_count ? 1 : 0;
}
