// Handles that have input when something is due, for os_wait_for_input and pcl_wait.
#pragma once

#include "os/files.h"

// One thread rings it for another. It has input until it is silenced.
FileHandle os_bell_open(void);
void os_bell_ring(FileHandle bell);
// Returns whether it had been rung.
bool os_bell_silence(FileHandle bell);
void os_bell_close(FileHandle bell);

// One lasting handle that stands for a timer and for a socket, which may come and go.
typedef struct Alarm {
    FileHandle handle;
    FileHandle timer;
    FileHandle link;
} Alarm;

Alarm os_alarm_open(void);
// In place of what was set before. `link` may be NO_FILE, and `seconds` infinite.
void os_alarm_set(Alarm *alarm, FileHandle link, bool awaits_room, double seconds);
void os_alarm_close(Alarm *alarm);
