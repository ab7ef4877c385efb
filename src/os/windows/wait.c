// No call of Windows waits for sockets, pipes and events together. So sockets and pipes are made to set events.
#include "os/tcp.h"
#include "os/windows/sockets.h"

enum { LONGEST_WAIT = 1000000 };

typedef enum HandleKind { KIND_NONE, KIND_SOCKET, KIND_PIPE, KIND_EVENT } HandleKind;

typedef struct Waited {
    HandleKind kind;
    bool is_reading;
    HANDLE handle;
    OVERLAPPED read; // A pipe's, of no bytes. It ends when there are some.
} Waited;

static HandleKind kind_of(intptr_t handle, HANDLE as_handle) {
    int type;
    if (handle == PCL_NO_SOCKET)
        return KIND_NONE;
    if (GetFileType(as_handle) != FILE_TYPE_PIPE)
        return KIND_EVENT;
    return getsockopt((Socket)handle, SOL_SOCKET, SO_TYPE, (char *)&type, &(int){sizeof type}) ? KIND_PIPE
                                                                                               : KIND_SOCKET;
}

// WSAPoll would miss a connection that has failed.
static bool is_socket_ready(const pcl_waiting *wait) {
    fd_set reads = {wait->reads, {(Socket)wait->handle}};
    fd_set writes = {wait->writes, {(Socket)wait->handle}};
    fd_set failures = {1, {(Socket)wait->handle}};
    return select(0, &reads, &writes, &failures, &(struct timeval){0}) != 0;
}

static bool is_ready(const pcl_waiting *wait, const Waited *waited) {
    DWORD size = 0;
    switch (waited->kind) {
    case KIND_SOCKET: return is_socket_ready(wait);
    case KIND_PIPE: return !PeekNamedPipe(waited->handle, NULL, 0, NULL, &size, NULL) || size > 0;
    case KIND_EVENT: return WaitForSingleObject(waited->handle, 0) != WAIT_TIMEOUT;
    default: return false;
    }
}

static bool note_ready(pcl_waiting *waits, const Waited *waited, size_t count) {
    bool is_any = false;
    for (size_t i = 0; i < count; i++)
        is_any |= waits[i].is_ready = is_ready(&waits[i], &waited[i]);
    return is_any;
}

// False if there is input already. A child's end of its channel cannot overlap, so there this is the wait.
static bool begin_read(Waited *pipe) {
    pipe->read.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    pipe->is_reading = !ReadFile(pipe->handle, &pipe->kind, 0, NULL, &pipe->read) && GetLastError() == ERROR_IO_PENDING;
    return pipe->is_reading;
}

static void end_read(Waited *pipe) {
    if (pipe->is_reading) {
        CancelIoEx(pipe->handle, &pipe->read);
        GetOverlappedResult(pipe->handle, &pipe->read, &(DWORD){0}, TRUE);
    }
    CloseHandle(pipe->read.hEvent);
}

static void sleep_until_ready(const pcl_waiting *waits, Waited *waited, size_t count, DWORD milliseconds) {
    HANDLE events[PCL_MOST_WAITS + 1] = {CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD event_count = 1;
    for (size_t i = 0; i < count; i++) {
        if (waited[i].kind == KIND_SOCKET) {
            WSAEventSelect((Socket)waits[i].handle, events[0], socket_events(waits[i].reads, waits[i].writes));
            milliseconds = is_socket_ready(&waits[i]) ? 0 : milliseconds;
        } else if (waited[i].kind == KIND_PIPE) {
            milliseconds = begin_read(&waited[i]) ? milliseconds : 0;
            events[event_count++] = waited[i].read.hEvent;
        } else if (waited[i].kind == KIND_EVENT) {
            events[event_count++] = waited[i].handle;
        }
    }
    WaitForMultipleObjects(event_count, events, FALSE, milliseconds);
    for (size_t i = 0; i < count; i++) {
        if (waited[i].kind == KIND_SOCKET)
            WSAEventSelect((Socket)waits[i].handle, NULL, 0);
        else if (waited[i].kind == KIND_PIPE)
            end_read(&waited[i]);
    }
    CloseHandle(events[0]);
}

void pcl_wait(pcl_waiting *waits, size_t count, double seconds) {
    Waited waited[PCL_MOST_WAITS];
    for (size_t i = 0; i < count; i++) {
        HANDLE handle = (HANDLE)waits[i].handle;
        waited[i] = (Waited){kind_of(waits[i].handle, handle), .handle = handle};
    }
    if (note_ready(waits, waited, count) || seconds <= 0)
        return;
    sleep_until_ready(waits, waited, count, seconds * 1000 < LONGEST_WAIT ? (DWORD)(seconds * 1000) + 1 : LONGEST_WAIT);
    note_ready(waits, waited, count);
}

double pcl_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
