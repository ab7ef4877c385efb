#include "live/client/line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 16 << 10, KEPT_ROOM = 1 << 20, MOST_DIGITS = 10, FRAME_ROOM = 40 };

static void tidy(pcl_queue *queue) {
    if (queue->start < queue->end)
        return;
    if (queue->room > KEPT_ROOM) {
        free(queue->data);
        *queue = (pcl_queue){0};
    }
    queue->start = queue->end = 0;
}

static bool reserve(pcl_line *line, pcl_queue *queue, size_t extra) {
    if (queue->room - queue->end >= extra)
        return true;
    size_t size = queue->end - queue->start;
    if (queue->start)
        memmove(queue->data, queue->data + queue->start, size);
    queue->start = 0;
    queue->end = size;
    size_t room = size + (extra > size ? extra : size);
    if (room <= queue->room)
        return true;
    char *data = room > size ? realloc(queue->data, room) : NULL;
    if (data)
        *queue = (pcl_queue){data, 0, size, room};
    else
        line->fault = "out of memory";
    return data != NULL;
}

bool pcl_put(pcl_line *line, const char *verb, const char *argument, const void *body, size_t size) {
    pcl_queue *out = &line->out;
    argument = argument ? argument : "";
    size_t head_room = strlen(argument) + FRAME_ROOM;
    if (line->fault || head_room > PCL_LONGEST_HEAD || strchr(argument, '\n') || !reserve(line, out, head_room + size))
        return false;
    out->end +=
        (size_t)snprintf(out->data + out->end, head_room, "%s %zu%s%s\n", verb, size, *argument ? " " : "", argument);
    if (size)
        memcpy(out->data + out->end, body, size);
    out->end += size;
    return true;
}

void pcl_flush(pcl_line *line) {
    for (ptrdiff_t sent = 1; sent > 0 && pcl_unsent(line);) {
        sent = line->is_unheard ? -1 : pcl_send(line->socket, line->out.data + line->out.start, pcl_unsent(line));
        line->out.start += sent < 0 ? pcl_unsent(line) : (size_t)sent;
        line->is_unheard = sent < 0;
    }
    tidy(&line->out);
}

static bool refuse(pcl_line *line, const char *fault) {
    line->fault = fault;
    return false;
}

static bool parse(pcl_line *line, pcl_message *message) {
    size_t have = line->in.end - line->in.start;
    if (!have)
        return false;
    char *head = line->in.data + line->in.start;
    char *end = memchr(head, '\n', have < PCL_LONGEST_HEAD ? have : PCL_LONGEST_HEAD);
    if (!end)
        return have >= PCL_LONGEST_HEAD && refuse(line, "a message's first line is too long");
    char *space = head;
    while (*space >= 'a' && *space <= 'z')
        space++;
    char *at = space + 1;
    uint64_t size = 0;
    while (*space == ' ' && at - space <= MOST_DIGITS && *at >= '0' && *at <= '9')
        size = size * 10 + (uint64_t)(*at++ - '0');
    if (space == head || at == space + 1 || (at != end && *at != ' ') || memchr(head, 0, (size_t)(end - head)))
        return refuse(line, "a message has to start with a line \"VERB SIZE ARGUMENT\"");
    if (size > line->largest_body)
        return refuse(line, "a message is too large");
    size_t head_size = (size_t)(end - head) + 1;
    if (have - head_size < size)
        return false;
    *space = *end = 0;
    *message = (pcl_message){head, at == end ? end : at + 1, end + 1, (size_t)size};
    line->in.start += head_size + (size_t)size;
    return true;
}

// Memory grows with the bytes that have come, and not with the size that is claimed.
bool pcl_take(pcl_line *line, pcl_message *message) {
    pcl_queue *in = &line->in;
    tidy(in);
    while (!line->fault && !parse(line, message)) {
        if (line->fault || !reserve(line, in, CHUNK))
            return false;
        ptrdiff_t size = pcl_receive(line->socket, in->data + in->end, in->room - in->end);
        if (size <= 0)
            return (size < 0 || line->is_unheard) && refuse(line, "the connection has ended");
        in->end += (size_t)size;
    }
    return !line->fault;
}

void pcl_hang_up(pcl_line *line) {
    pcl_close(line->socket);
    free(line->in.data);
    free(line->out.data);
    *line = (pcl_line){PCL_NO_SOCKET, .fault = "there is no connection"};
}

bool pcl_is(const pcl_message *message, const char *verb) {
    return strcmp(message->verb, verb) == 0;
}
