// A network in memory, with a clock that moves only when the product waits.
#include "fuzz.h"
#include "wrapping.h"

#include "os/tcp.h"

// Messages arrive in pieces, as they may over TCP.
enum { LARGEST_PIECE = 1000 };

static Network *current;

void network_use(Arena *arena, Network *network) {
    current = network;
    for (size_t i = 0; i < SOCKET_COUNT; i++)
        network->sockets[i] = (FakeSocket){{.arena = arena}, .sent = {.arena = arena}};
}

void socket_deliver(FakeSocket *socket, Part part) {
    if (part.name.size) {
        buffer_add(&socket->incoming, str_cut(&part.name, ' '));
        buffer_format(&socket->incoming, " %zu %.*s\n", part.bytes.size, STR_ARG(part.name));
    }
    buffer_add(&socket->incoming, part.bytes);
}

STAND_IN(int, pcl_connect, const char *address, intptr_t *link) {
    (void)address;
    *link = 0;
    return 0;
}

STAND_IN(intptr_t, pcl_accept, intptr_t listener) {
    (void)listener;
    for (intptr_t i = 0; i < SOCKET_COUNT; i++)
        if (current->sockets[i].is_waiting) {
            current->sockets[i].is_waiting = false;
            return i;
        }
    return PCL_NO_SOCKET;
}

STAND_IN(void, pcl_close, intptr_t link) {
    if (link != PCL_NO_SOCKET)
        current->sockets[link].is_closed = true;
}

STAND_IN(ptrdiff_t, pcl_send, intptr_t link, const void *bytes, size_t size) {
    if (link == PCL_NO_SOCKET || current->sockets[link].is_closed)
        return -1;
    buffer_add_bytes(&current->sockets[link].sent, bytes, size);
    return (ptrdiff_t)size;
}

STAND_IN(ptrdiff_t, pcl_receive, intptr_t link, void *bytes, size_t size) {
    if (link == PCL_NO_SOCKET || current->sockets[link].is_closed)
        return -1;
    FakeSocket *socket = &current->sockets[link];
    Str piece = str_prefix(str_skip(buffer_text(&socket->incoming), socket->taken), MIN(size, LARGEST_PIECE));
    memcpy(bytes, str_chars(piece), piece.size);
    socket->taken += piece.size;
    return (ptrdiff_t)piece.size;
}

STAND_IN(void, pcl_wait, pcl_waiting *waits, size_t count, double seconds) {
    (void)seconds;
    current->clock++;
    if (current->on_wait)
        current->on_wait(current);
    for (size_t i = 0; i < count; i++)
        waits[i].is_ready = waits[i].handle != PCL_NO_SOCKET || i == 0;
}

STAND_IN(double, pcl_seconds, void) {
    return current->clock;
}
