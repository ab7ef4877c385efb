// Two threads write one number without a lock. It shows that a build with TSan reports races.
#include "os/threads.h"

static void count(void *user) {
    ++*(volatile int *)user;
}

int main(void) {
    int number = 0;
    os_run_on_threads(2, count, &number);
}
