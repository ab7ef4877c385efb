#include "live/client/dial.h"

#include "os/lock_probe.h"

#include <stdio.h>
#include <string.h>

#define WELCOME_SECONDS 30.0

enum { PATH_ROOM = 4352 };

void pcl_dial_open(pcl_dialler *dialler) {
    dialler->line = (pcl_line){PCL_NO_SOCKET, .fault = "there is no connection"};
}

void pcl_dial_close(pcl_dialler *dialler) {
    pcl_hang_up(&dialler->line);
    dialler->is_welcome = false;
    dialler->due = 0;
}

static bool fail(pcl_dialler *dialler, const char *what, const char *why, size_t why_size) {
    snprintf(dialler->trouble, sizeof dialler->trouble, "%s: %.*s", what,
             (int)(why_size < PCL_TROUBLE_ROOM ? why_size : PCL_TROUBLE_ROOM), why);
    pcl_dial_close(dialler);
    dialler->failures++;
    dialler->due = pcl_seconds() + PCL_RETRY_SECONDS;
    return false;
}

static bool fail_to_reach(pcl_dialler *dialler, const char *why) {
    return fail(dialler, "precast watch cannot be reached", why, strlen(why));
}

typedef enum Finding { FOUND_NOTHING, FOUND_UNLOCKED, FOUND_LOCKED } Finding;

static Finding read_word(const char *folder, const char *name, char *word, int room) {
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    Finding finding = !file || !fgets(word, room, file) ? FOUND_NOTHING
                      : pcl_is_locked(file)             ? FOUND_LOCKED
                                                        : FOUND_UNLOCKED;
    if (file)
        fclose(file);
    word[finding == FOUND_NOTHING ? 0 : strcspn(word, " \r\n")] = 0;
    return finding;
}

// A watcher that is killed leaves its address behind, but not its lock on that. Whoever has the port by now must not
// get the token, which the next watcher keeps.
static bool find_watcher(pcl_dialler *dialler, char address[PCL_ADDRESS_ROOM], char token[PCL_TOKEN_ROOM]) {
    const char *folder = dialler->state_folder;
    Finding finding = read_word(folder, PCL_ADDRESS_FILE, address, PCL_ADDRESS_ROOM);
    if (finding != FOUND_LOCKED)
        return fail(dialler,
                    finding == FOUND_NOTHING
                        ? "precast watch is not running; it would leave its address in"
                        : "precast watch is not running; one that was killed has left its address in",
                    folder, strlen(folder));
    return read_word(folder, PCL_TOKEN_FILE, token, PCL_TOKEN_ROOM) != FOUND_NOTHING ||
           fail_to_reach(dialler, "it is another user's, or " PCL_TOKEN_FILE " is missing");
}

static bool dial(pcl_dialler *dialler) {
    char address[PCL_ADDRESS_ROOM];
    char token[PCL_TOKEN_ROOM];
    const char *folder = dialler->state_folder;
    if (folder && !find_watcher(dialler, address, token))
        return false;
    if (!pcl_is_address(folder ? address : dialler->address))
        return fail_to_reach(dialler, "the address has to be in numbers, such as 192.168.1.5:7400");
    intptr_t link;
    int error = pcl_connect(folder ? address : dialler->address, &link);
    if (error)
        return fail_to_reach(dialler, strerror(error));
    const char *secret = folder ? token : dialler->token;
    dialler->line = (pcl_line){link, .largest_body = PCL_LONGEST_HEAD};
    dialler->due = pcl_seconds() + WELCOME_SECONDS;
    return pcl_put(&dialler->line, "hello", PCL_VERSION, secret, strlen(secret));
}

bool pcl_dial_take(pcl_dialler *dialler, pcl_message *message) {
    pcl_line *line = &dialler->line;
    if (line->socket == PCL_NO_SOCKET && (pcl_seconds() < dialler->due || !dial(dialler)))
        return false;
    pcl_flush(line);
    if (!pcl_take(line, message)) {
        bool is_late = !dialler->is_welcome && pcl_seconds() >= dialler->due;
        return line->fault ? fail_to_reach(dialler, line->fault)
                           : is_late && fail_to_reach(dialler, "it does not answer");
    }
    if (pcl_is(message, "bye"))
        return fail(dialler, "precast watch has hung up", message->body, message->size);
    if (!dialler->is_welcome && !pcl_is(message, "welcome"))
        return fail_to_reach(dialler, "another program has its address");
    if (!dialler->is_welcome)
        dialler->trouble[0] = 0;
    dialler->is_welcome = true;
    line->largest_body = UINT32_MAX;
    dialler->failures = 0;
    return true;
}

bool pcl_dial_wait(const pcl_dialler *dialler, double end) {
    double now = pcl_seconds();
    double until = !dialler->is_welcome && dialler->due < end ? dialler->due : end;
    if (now < end)
        pcl_wait(&(pcl_waiting){dialler->line.socket, true, pcl_unsent(&dialler->line) > 0, false}, 1, until - now);
    return now < end;
}
