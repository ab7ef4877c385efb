// Waiting for children, and for what they say.
#include "os/process.h"
#include "os/system.h"
#include "os/tcp.h"

#include <math.h>

enum { CHUNK = 4096, KEPT_AT_EACH_END = 16 << 10, PIPE_CHUNKS = 256 };
#define GLANCE_SECONDS 0.05

double os_seconds(void) {
    return pcl_seconds();
}

bool os_wait_for_input(const FileHandle *handles, size_t count, double seconds) {
    pcl_waiting waits[PCL_MOST_WAITS];
    bool has_input = false;
    for (size_t i = 0; i < count; i++)
        waits[i] = (pcl_waiting){handles[i], .reads = true};
    pcl_wait(waits, count, seconds);
    for (size_t i = 0; i < count; i++)
        has_input |= waits[i].is_ready;
    return has_input;
}

static void take_all_output(Channel *channel, Buffer *printed) {
    char chunk[CHUNK];
    ptrdiff_t size = system_receive(channel->output, chunk, sizeof chunk);
    if (size < 0) {
        os_disk()->close(os_disk(), channel->output);
        channel->output = NO_FILE;
    }
    buffer_add_bytes(printed, chunk, (size_t)MAX(size, 0));
}

static void take_output(Channel *channel, Buffer *printed) {
    static const char gap[] = "\n...\n";
    take_all_output(channel, printed);
    if (printed->size <= (size_t)4 * KEPT_AT_EACH_END)
        return;
    memmove(printed->data + KEPT_AT_EACH_END, printed->data + printed->size - KEPT_AT_EACH_END, KEPT_AT_EACH_END);
    memcpy(printed->data + KEPT_AT_EACH_END, gap, sizeof gap - 1);
    printed->size = (size_t)2 * KEPT_AT_EACH_END;
}

static bool await_output(Channel *channel, double seconds, Buffer *printed) {
    bool has_output = os_wait_for_input(&channel->output, 1, seconds);
    if (has_output)
        take_output(channel, printed);
    return has_output;
}

bool os_run(Arena *arena, const StrVec *words, Str folder, Str *output) {
    Channel channel;
    Buffer said = {.arena = arena};
    int error = os_child_start(arena, &(ChildSetup){*words, .folder = folder}, &channel);
    if (error) {
        *output = str_format(arena, "cannot start %.*s: %s", STR_ARG(words->items[0]), os_error_text(error));
        return false;
    }
    while (channel.output != NO_FILE)
        if (os_wait_for_input(&channel.output, 1, INFINITY))
            take_all_output(&channel, &said);
    *output = str_trim(buffer_text(&said));
    return str_is(os_child_stop(arena, &channel, INFINITY), CHILD_SUCCESS);
}

// The end of its output says nothing: it may close that early, or leave it to a child of its own.
Ending os_child_finish(Arena *arena, Channel *channel, double seconds) {
    Buffer printed = {.arena = arena};
    bool has_ended = false;
    for (double limit = os_seconds() + seconds; !has_ended && os_seconds() < limit;) {
        await_output(channel, channel->output == NO_FILE ? 1e-4 : GLANCE_SECONDS, &printed);
        has_ended = system_child_has_ended(channel);
    }
    system_kill_group(channel);
    for (int i = 0; i < PIPE_CHUNKS && await_output(channel, 0, &printed); i++)
        continue;
    Str how = os_child_stop(arena, channel, 0);
    return (Ending){has_ended && str_is(how, CHILD_SUCCESS), !has_ended, how, str_trim(buffer_text(&printed))};
}

Reception os_channel_receive(Channel *channel, char *bytes, size_t size, double *seconds, Buffer *printed) {
    double end = os_seconds() + *seconds;
    while (size > 0) {
        pcl_waiting waits[] = {{channel->link, .reads = true}, {channel->output, .reads = true}};
        *seconds = end - os_seconds();
        if (*seconds <= 0)
            return RECEIVE_TIMED_OUT;
        pcl_wait(waits, COUNT_OF(waits), *seconds);
        // What it printed came first.
        if (waits[1].is_ready) {
            take_output(channel, printed);
            continue;
        }
        ptrdiff_t count = waits[0].is_ready ? system_receive(channel->link, bytes, size) : 0;
        if (count < 0)
            return RECEIVE_CLOSED;
        bytes += count;
        size -= (size_t)count;
    }
    *seconds = end - os_seconds();
    return RECEIVED;
}
