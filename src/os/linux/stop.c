// A thread takes the signals, so that no other is interrupted, and no handler needs a global.
#include "os/stop.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

static void *take_signals(void *user) {
    sigset_t signals = stop_signals();
    int number;
    sigwait(&signals, &number);
    eventfd_write(*(const int *)user, 1);
    sigtimedwait(&signals, NULL, &(struct timespec){.tv_sec = GRACE_SECONDS});
    _exit(0);
}

FileHandle os_await_stop(void) {
    sigset_t signals = stop_signals();
    pthread_t thread;
    int handle = eventfd(0, EFD_CLOEXEC);
    int *kept = malloc(sizeof *kept); // The thread has it to the end.
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    if (kept)
        *kept = handle;
    if (kept && pthread_create(&thread, NULL, take_signals, kept) == 0) {
        pthread_detach(thread);
    } else {
        free(kept);
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    }
    return handle;
}
