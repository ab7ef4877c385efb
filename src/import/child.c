// Precast's end.
#include "base/foreign_path.h"
#include "base/path.h"
#include "import/child_talk.h"
#include "os/files.h"
#include "os/program.h"

enum { USUAL_SECONDS = 120, BYTES_FOR_A_SECOND_MORE = 1 << 20 };

static Str start(Arena *arena, const ChildReader *reader, Channel *channel) {
    Str program = os_installed_path(arena, str_format(arena, "lib/precast/%s", reader->program).data);
    int error = os_child_start(arena, &(ChildSetup){{&program, 1, 1}, .folder = path_folder(program)}, channel);
    return error ? str_format(arena, "%.*s: %s", STR_ARG(program), os_error_text(error)) : (Str){0};
}

static void send_file(Import *import, Talk *talk, Str wanted) {
    const ImportRequest *request = import->request;
    Str path = foreign_path_follow(import->arena, request->reader, path_folder(request->file), wanted);
    Found found = path.size ? request->reader->read_file(request->reader, path) : (Found){.outcome = OUTCOME_MISSING};
    if (found.outcome != OUTCOME_MISSING &&
        found_file_or_report(&found, path, place_of_file(request->file), import->diags))
        diag_lfs_pointer(import->diags, path, found.bytes);
    talk_send(talk, found.outcome == OUTCOME_FOUND ? MESSAGE_BYTES : MESSAGE_MISSING, found.bytes);
}

void import_in_child(Import *import, const ChildReader *reader) {
    Arena *arena = import->arena;
    size_t seconds = USUAL_SECONDS + import->request->bytes.size / BYTES_FOR_A_SECOND_MORE;
    size_t errors = import->diags->error_count;
    Talk talk = {arena, .seconds = (double)seconds, .printed = {.arena = &import->working}};
    Str reason = start(arena, reader, &talk.channel);
    if (reason.size)
        import_fail(import, DIAG_PART_MISSING, (Place){0}, "this format needs %s, and Precast has none (%.*s); %s",
                    reader->library, STR_ARG(reason), reader->fix);
    talk_send(&talk, MESSAGE_BYTES, (Str){(const char *)&import->request->options, sizeof(ImportOptions)});
    talk_send(&talk, MESSAGE_NAME, import->request->file);
    talk_send(&talk, MESSAGE_BYTES, import->request->bytes);
    MessageKind kind = MESSAGE_NAME;
    Str bytes = {0};
    bool is_talking = true;
    while (import->diags->error_count == errors && (is_talking = talk_receive(&talk, &kind, &bytes)) &&
           kind == MESSAGE_NAME)
        send_file(import, &talk, bytes);
    Str ending = os_child_stop(arena, &talk.channel, talk.reception == RECEIVE_CLOSED ? 1 : 0);
    if (import->diags->error_count > errors)
        import_stop(import);
    if (talk.reception == RECEIVE_TIMED_OUT)
        import_fail(import, DIAG_LIMIT, (Place){0}, "%s has not read this within the limit of %zu seconds",
                    reader->library, seconds);
    if (!is_talking && tells_of_no_memory(buffer_text(&talk.printed)))
        import_fail(import, DIAG_LIMIT, (Place){0},
                    "%s ran out of memory, of which its limit is 2 GiB plus 200 times the file's size; "
                    "the file is damaged, or needs splitting",
                    reader->library);
    if (!is_talking || kind != MESSAGE_RESULT)
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "%s cannot read this: it ended with %.*s", reader->library,
                    STR_ARG(ending));
    Wire wire = wire_loader(arena, bytes);
    import_allow_for(import, bytes);
    transfer_result(&wire, import->diags, import->scene);
    if (import->diags->error_count > errors)
        import_stop(import);
}

// A program that is sent nothing ends without a fault, if all its libraries could be loaded.
bool child_reader_works(Arena *arena, const ChildReader *reader, Str *detail) {
    enum { PATIENCE = 10 };
    Channel channel;
    *detail = start(arena, reader, &channel);
    Str ending = detail->size ? (Str){0} : os_child_stop(arena, &channel, PATIENCE);
    if (ending.size && !str_is(ending, "status 0"))
        *detail = str_format(arena, "%s ended with %.*s", reader->program, STR_ARG(ending));
    return detail->size == 0;
}
