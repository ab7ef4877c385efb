// A client's connection: it finds the watcher, says hello, and starts again whenever that fails.
#pragma once

#include "live/client/line.h"

#define PCL_RETRY_SECONDS 0.25

enum { PCL_TROUBLE_ROOM = 512 };

typedef struct pcl_dialler {
    const char *state_folder; // Or else the next two. The caller keeps all three.
    const char *address;
    const char *token;
    pcl_line line;
    bool is_welcome;
    double due;        // Of the next try, or of giving this one up.
    unsigned failures; // Since the last welcome.
    char trouble[PCL_TROUBLE_ROOM];
} pcl_dialler;

// After the first members are set, and the rest are zero.
void pcl_dial_open(pcl_dialler *dialler);
void pcl_dial_close(pcl_dialler *dialler);

// Goes on connecting or sending, and takes a message. The first of each connection is "welcome".
bool pcl_dial_take(pcl_dialler *dialler, pcl_message *message);

// Until there is more to do, or until `end` on the clock of pcl_seconds. False if that has passed.
bool pcl_dial_wait(const pcl_dialler *dialler, double end);
