// What both ends of child.h share.
#pragma once

#include "import/child.h"
#include "os/process.h"
#include "scene/store.h"

typedef enum MessageKind { MESSAGE_NAME, MESSAGE_BYTES, MESSAGE_MISSING, MESSAGE_RESULT } MessageKind;

typedef struct Talk {
    Arena *arena;
    Channel channel;
    double seconds;
    Buffer printed;
    Reception reception;
} Talk;

void talk_send(Talk *talk, MessageKind kind, Str bytes);
// False once the other end is gone or late. The bytes are aligned to eight.
bool talk_receive(Talk *talk, MessageKind *kind, Str *bytes);

// By what a reader has printed, or by a library's error.
bool tells_of_no_memory(Str text);

// A scene that has errors is left out.
void transfer_result(Wire *wire, Diags *diags, Scene *scene);
