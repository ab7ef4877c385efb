// No handler of ours would run after kill -9, so a second process cleans up, once its channel to us closes.
#include "os/workshop.h"

#include "base/path.h"
#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { CLEANING_SECONDS = 60 };

// Each line that it reads is the process group that runs now, or empty.
#define KEEPER                                                \
    "while read -r line <&3; do group=$line; done; "          \
    "[ -z \"$group\" ] || kill -s KILL -- \"-$group\" 2>&-; " \
    "command -p rm -rf -- \"$1\" 2>&- || "                    \
    "{ command -p chmod -R u+rwx \"$1\"; command -p rm -rf -- \"$1\"; } 2>&-"

int os_workshop_open(Arena *arena, Workshop *workshop) {
    const char *chosen = getenv("TMPDIR");
    Str parent = chosen && *chosen ? os_real_path(arena, str_from(chosen)) : (Str){0};
    workshop->folder = path_join(arena, parent.size ? parent : STR("/tmp"), STR("precast-XXXXXX"));
    if (!mkdtemp((char *)workshop->folder.data))
        return errno;
    Str words[] = {STR("/bin/sh"), STR("-c"), STR(KEEPER), STR("precast-keeper"), workshop->folder};
    ChildSetup setup = {{words, COUNT_OF(words), 0}, .folder = STR("/"), .has_own_group = true};
    int error = os_child_start(arena, &setup, &workshop->keeper);
    if (error)
        rmdir(workshop->folder.data);
    return error;
}

int os_workshop_run(Arena *arena, Workshop *workshop, ChildSetup setup, double seconds, Ending *ending) {
    Channel child;
    setup.has_own_group = true;
    int error = os_child_start(arena, &setup, &child);
    if (error)
        return error;
    os_channel_send(&workshop->keeper, str_format(arena, "%ld\n", (long)child.child));
    *ending = os_child_finish(arena, &child, seconds);
    os_channel_send(&workshop->keeper, STR("\n"));
    return 0;
}

void os_workshop_close(Arena *arena, Workshop *workshop) {
    os_child_stop(arena, &workshop->keeper, CLEANING_SECONDS);
}
