// One end of a connection, and the messages that cross it: a line "VERB SIZE ARGUMENT", and then SIZE bytes.
// The server, the editor and the games' library all use this. docs/live.md has the protocol.
#pragma once

#include "os/tcp.h"

#define PCL_VERSION "1"
#define PCL_ADDRESS_FILE "live.address"
#define PCL_TOKEN_FILE "live.token"

enum { PCL_LONGEST_HEAD = 8192, PCL_TOKEN_ROOM = 256 };

typedef struct pcl_queue {
    char *data;
    size_t start;
    size_t end;
    size_t room;
} pcl_queue;

typedef struct pcl_line {
    intptr_t socket;
    pcl_queue in;
    pcl_queue out;
    size_t largest_body;
    bool is_unheard;   // Sending has failed. What the other end sent before it went still counts.
    const char *fault; // Why it is of no more use. Null while it is.
} pcl_line;

// Valid until the next one is taken. The body has no zero at its end, and no alignment.
typedef struct pcl_message {
    const char *verb;
    const char *argument;
    const char *body;
    size_t size;
} pcl_message;

// Queues it. The argument may be null. One that is too long or has a line's end cannot be sent, and gives false.
bool pcl_put(pcl_line *line, const char *verb, const char *argument, const void *body, size_t size);
// Sends as much as can be now.
void pcl_flush(pcl_line *line);
// False until a whole one has arrived.
bool pcl_take(pcl_line *line, pcl_message *message);
// It accepts one that is closed.
void pcl_hang_up(pcl_line *line);

bool pcl_is(const pcl_message *message, const char *verb);

static inline size_t pcl_unsent(const pcl_line *line) {
    return line->out.end - line->out.start;
}
