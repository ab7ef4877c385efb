// The two ends of a channel. The parent's overlaps, and the child's does not.
#include "os/bell.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <io.h>

enum { LARGEST_TRANSFER = 1 << 24 };

Channel os_parent_channel(void) {
    return (Channel){(FileHandle)GetStdHandle(STD_INPUT_HANDLE), NO_FILE, 0};
}

Channel os_child_channel(void) {
    return (Channel){_get_osfhandle(CHILD_CHANNEL), NO_FILE, 0};
}

static ptrdiff_t transfer(FileHandle pipe, char *bytes, size_t size, bool sends) {
    OVERLAPPED progress = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD count = (DWORD)MIN(size, LARGEST_TRANSFER);
    bool has_begun = (sends ? WriteFile(AS_HANDLE(pipe), bytes, count, NULL, &progress)
                            : ReadFile(AS_HANDLE(pipe), bytes, count, NULL, &progress)) ||
                     GetLastError() == ERROR_IO_PENDING;
    bool is_done = has_begun && GetOverlappedResult(AS_HANDLE(pipe), &progress, &count, TRUE);
    CloseHandle(progress.hEvent);
    return is_done ? (ptrdiff_t)count : -1;
}

ptrdiff_t system_receive(FileHandle handle, char *bytes, size_t size) {
    return transfer(handle, bytes, size, false);
}

bool os_channel_send(Channel *channel, Str bytes) {
    for (ptrdiff_t sent = 0; bytes.size; bytes = str_skip(bytes, (size_t)sent))
        if ((sent = transfer(channel->link, (char *)bytes.data, bytes.size, true)) < 0)
            return false;
    return true;
}

static DWORD WINAPI ring_at_end(void *bell) {
    char unused;
    system_receive(os_child_channel().link, &unused, 1);
    os_bell_ring((FileHandle)bell);
    return 0;
}

FileHandle os_await_parent_end(void) {
    FileHandle bell = os_bell_open();
    CloseHandle(CreateThread(NULL, 0, ring_at_end, AS_HANDLE(bell), 0, NULL));
    return bell;
}
