// When the watcher and the builder look at the disk, and when they build.
//
// A failed job runs in every cycle, and its tool may write where the lookout listens. Such an echo cannot be told from
// a save at the same moment, so it is not dropped, but each waits eight times as long.
#pragma once

#include "live/cycle.h"

// Zero is one at which all is due. Times are those of os_seconds.
typedef struct Pace {
    Digest outcome;    // Of the last cycle.
    int echoes;        // Cycles in a row that changed nothing, and yet called for another.
    double echo_alarm; // The last alarm that came while one of those ran.
    double next_poll;
    double next_patrol;
} Pace;

// Polls and patrols, as far as those are due.
void pace_look_around(Pace *pace, Lookout *lookout);
// How much longer the next cycle waits, because only an echo calls for it.
double pace_echo_delay(const Pace *pace, const Changes *changes);
// Infinite if nothing calls for a cycle.
double pace_due_time(const Pace *pace, const Changes *changes);

// It takes the alarm. If nothing can be built, the paths wait for the next one.
void pace_begin_cycle(Pace *pace, Changes *changes);
// Returns whether the cycle made anything, or ended otherwise than the one before.
bool pace_end_cycle(Pace *pace, Lookout *lookout, const Cycle *cycle);
