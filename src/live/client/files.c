// Cooked files from the watcher. The runtime asks for a size and then reads, so the last answer is kept for that.
#include "live/client/link.h"

#include <stdio.h>
#include <string.h>

#define CONNECT_SECONDS 5.0
#define SILENT_SECONDS 30.0

enum { ID_DIGITS = 16 };

static bool id_of(const char *path, char id[ID_DIGITS + 1]) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(id, ID_DIGITS + 1, "%s", name);
    return strlen(name) > ID_DIGITS && strcmp(name + ID_DIGITS, ".pc") == 0;
}

static bool connect_fetcher(pcl_dialler *fetcher) {
    pcl_message message;
    while (pcl_dial_take(fetcher, &message))
        continue;
    fetcher->failures = 0;
    fetcher->due = fetcher->line.socket == PCL_NO_SOCKET ? 0 : fetcher->due;
    for (double end = pcl_seconds() + CONNECT_SECONDS; !fetcher->is_welcome;)
        if (!pcl_dial_take(fetcher, &message) && (fetcher->failures || !pcl_dial_wait(fetcher, end)))
            return false;
    return true;
}

// It gives up after a time of silence, however long a large file takes as a whole.
static bool fetch(pc_live *live, const char *id) {
    pcl_dialler *fetcher = &live->fetcher;
    pcl_message message;
    live->fetched.verb = NULL;
    if (!connect_fetcher(fetcher) || !pcl_put(&fetcher->line, "fetch", id, NULL, 0))
        return false;
    double end = 0;
    for (size_t received = SIZE_MAX; !pcl_dial_take(fetcher, &message);) {
        end = received != fetcher->line.in.end ? pcl_seconds() + SILENT_SECONDS : end;
        received = fetcher->line.in.end;
        if (!fetcher->is_welcome || !pcl_dial_wait(fetcher, end)) {
            pcl_dial_close(fetcher);
            return false;
        }
    }
    if (pcl_is(&message, "file"))
        live->fetched = message;
    return live->fetched.verb != NULL;
}

static bool size_of(void *user, const char *path, size_t *size) {
    pc_live *live = user;
    char id[ID_DIGITS + 1];
    bool is_there = id_of(path, id) && fetch(live, id);
    *size = is_there ? live->fetched.size : 0;
    return is_there;
}

static bool read_part(void *user, const char *path, uint64_t offset, void *bytes, size_t size) {
    pc_live *live = user;
    const pcl_message *file = &live->fetched;
    char id[ID_DIGITS + 1];
    if (!id_of(path, id) || ((!file->verb || strcmp(file->argument, id) != 0) && !fetch(live, id)) ||
        offset > file->size || size > file->size - offset)
        return false;
    memcpy(bytes, file->body + offset, size);
    return true;
}

pc_files pc_live_files(pc_live *live) {
    return (pc_files){size_of, .user = live, .read_part = read_part};
}
