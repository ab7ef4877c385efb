#include "os/bell.h"

#include "os/tcp.h"
#include "os/windows/sockets.h"
#include "os/windows/win32.h"

#include <math.h>

FileHandle os_bell_open(void) {
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    return event ? (FileHandle)event : NO_FILE;
}

void os_bell_ring(FileHandle bell) {
    SetEvent(AS_HANDLE(bell));
}

bool os_bell_silence(FileHandle bell) {
    return WaitForSingleObject(AS_HANDLE(bell), 0) == WAIT_OBJECT_0 && ResetEvent(AS_HANDLE(bell));
}

void os_bell_close(FileHandle bell) {
    if (bell != NO_FILE)
        CloseHandle(AS_HANDLE(bell));
}

static void CALLBACK ring_when_due(PTP_CALLBACK_INSTANCE instance, void *bell, PTP_TIMER timer) {
    (void)instance;
    (void)timer;
    SetEvent(bell);
}

Alarm os_alarm_open(void) {
    FileHandle bell = os_bell_open();
    return (Alarm){bell, (FileHandle)CreateThreadpoolTimer(ring_when_due, AS_HANDLE(bell), NULL), NO_FILE};
}

static void stop_timer(const Alarm *alarm) {
    SetThreadpoolTimer(AS_HANDLE(alarm->timer), NULL, 0, 0);
    WaitForThreadpoolTimerCallbacks(AS_HANDLE(alarm->timer), TRUE);
}

// A former link has been closed, which parts it from the bell.
void os_alarm_set(Alarm *alarm, FileHandle link, bool awaits_room, double seconds) {
    stop_timer(alarm);
    ResetEvent(AS_HANDLE(alarm->handle));
    if (link != NO_FILE)
        WSAEventSelect((Socket)link, AS_HANDLE(alarm->handle), socket_events(true, awaits_room));
    pcl_waiting now = {link, true, awaits_room, false};
    pcl_wait(&now, 1, 0);
    if (now.is_ready || seconds <= 0) {
        os_bell_ring(alarm->handle);
    } else if (isfinite(seconds)) {
        // A negative time counts from now, in tenths of a microsecond.
        uint64_t due = 0 - (uint64_t)ceil(seconds * 1e7);
        SetThreadpoolTimer(AS_HANDLE(alarm->timer), &(FILETIME){(DWORD)due, (DWORD)(due >> 32)}, 0, 0);
    }
}

void os_alarm_close(Alarm *alarm) {
    stop_timer(alarm);
    CloseThreadpoolTimer(AS_HANDLE(alarm->timer));
    os_bell_close(alarm->handle);
}
