#include "live/pace.h"

#include "os/process.h"

#include <math.h>

#define POLL_SECONDS 0.25
#define PATROL_SECONDS 3.0

enum { REST_PER_POLL = 10, MOST_ECHOES = 8 };

void pace_look_around(Pace *pace, Lookout *lookout) {
    double now = os_seconds();
    if (now >= pace->next_poll) {
        lookout_poll(lookout);
        pace->next_poll = now + POLL_SECONDS + REST_PER_POLL * (os_seconds() - now);
    }
    if (now >= pace->next_patrol) {
        lookout_patrol(lookout);
        pace->next_patrol = now + PATROL_SECONDS;
    }
}

double pace_echo_delay(const Pace *pace, const Changes *changes) {
    return pace->echoes > 1 && changes->last_alarm == pace->echo_alarm ? POLL_SECONDS * pow(8, pace->echoes - 2) : 0;
}

double pace_due_time(const Pace *pace, const Changes *changes) {
    return changes_due_time(changes) + pace_echo_delay(pace, changes);
}

void pace_begin_cycle(Pace *pace, Changes *changes) {
    if (changes->last_alarm != pace->echo_alarm)
        pace->echoes = 0;
    changes->first_alarm = 0;
}

// Notes are left out, since some are given only by the build that does what they tell of.
static Digest outcome_of(const Cycle *cycle) {
    const BuildCounts *counts = &cycle->counts;
    Wire wire = wire_saver(cycle->arena);
    for (size_t i = 0; i < cycle->diags->list.count; i++)
        if (cycle->diags->list.items[i].severity != SEVERITY_NOTE)
            diag_transfer(&wire, &cycle->diags->list.items[i]);
    return digest_join(digest_of(buffer_text(&wire.output)),
                       (Digest){counts->built + counts->cached + counts->fresh, counts->failed});
}

bool pace_end_cycle(Pace *pace, Lookout *lookout, const Cycle *cycle) {
    Changes *changes = &lookout->changes;
    Digest outcome = outcome_of(cycle);
    bool has_changed = cycle->counts.built || cycle->counts.cached || !digest_equal(outcome, pace->outcome);
    lookout_take_events(lookout);
    pace->outcome = outcome;
    pace->echoes = has_changed || changes->first_alarm == 0 ? 0 : MIN(pace->echoes + 1, MOST_ECHOES);
    pace->echo_alarm = changes->last_alarm;
    changes->has_save = false;
    return has_changed;
}
