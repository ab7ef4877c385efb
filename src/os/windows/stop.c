#include "os/stop.h"

#include "os/bell.h"
#include "os/windows/win32.h"

enum { GRACE_MILLISECONDS = 2000 };

static FileHandle stop_bell; // A console's handler takes no argument.

// Each signal gets a thread of its own.
static BOOL WINAPI take_signal(DWORD kind) {
    (void)kind;
    if (WaitForSingleObject(AS_HANDLE(stop_bell), 0) == WAIT_TIMEOUT) {
        os_bell_ring(stop_bell);
        Sleep(GRACE_MILLISECONDS);
    }
    return TerminateProcess(GetCurrentProcess(), 0);
}

FileHandle os_await_stop(void) {
    stop_bell = os_bell_open();
    SetConsoleCtrlHandler(take_signal, TRUE);
    return stop_bell;
}
