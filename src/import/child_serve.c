// The reading program's end.
#include "import/child_talk.h"
#include "os/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A library trusts the counts in a file, so a small one could ask for all the memory there is.
#define USUAL_MEMORY ((uint64_t)2 << 30)
enum { MEMORY_PER_BYTE = 200 };

typedef struct Parent {
    Reader reader;
    Talk talk;
} Parent;

static Found ask_for_file(Reader *reader, Str path) {
    Talk *talk = &((Parent *)reader)->talk;
    Found found = {.name = path, .file = path};
    MessageKind kind;
    talk_send(talk, MESSAGE_NAME, path);
    if (!talk_receive(talk, &kind, &found.bytes))
        _Exit(1);
    found.outcome = kind == MESSAGE_BYTES ? OUTCOME_FOUND : OUTCOME_MISSING;
    return found;
}

void child_end_if_out_of_memory(Str reason) {
    if (!tells_of_no_memory(reason))
        return;
    fprintf(stderr, "%.*s\n", STR_ARG(reason));
    _Exit(1);
}

void import_serve(void (*read)(Import *import)) {
    Arena arena = {0};
    Parent parent = {{.read_file = ask_for_file}, {&arena, os_child_channel(), INFINITY, .printed = {.arena = &arena}}};
    ImportRequest request = {.reader = &parent.reader, .diags = diags_create(&arena)};
    MessageKind kind;
    Scene scene = {0};
    Str options;
    if (!talk_receive(&parent.talk, &kind, &options) || options.size != sizeof request.options ||
        !talk_receive(&parent.talk, &kind, &request.file) || !talk_receive(&parent.talk, &kind, &request.bytes))
        _Exit(0);
    memcpy(&request.options, options.data, options.size);
    os_limit_memory(USUAL_MEMORY + (uint64_t)request.bytes.size * MEMORY_PER_BYTE);
    import_run(&arena, &request, &scene, read);
    Wire wire = wire_saver(&arena);
    transfer_result(&wire, request.diags, &scene);
    talk_send(&parent.talk, MESSAGE_RESULT, buffer_text(&wire.output));
    _Exit(0);
}
