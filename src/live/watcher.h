// Keeps a project built, with a cycle after each change.
#pragma once

#include "live/cycle.h"

typedef struct WatcherSetup {
    ProjectOptions project;
    PipelineOptions pipeline;
    bool (*report)(void *user, const Cycle *cycle); // After each. False stops the watcher.
    void *user;
    Str address;      // For the live link. Empty for a free port of the loopback.
    bool is_attached; // It ends when its parent's channel does.
} WatcherSetup;

// Until Ctrl-C or SIGTERM, or until it cannot go on, which it reports.
void watcher_run(Arena *arena, const WatcherSetup *setup, Diags *diags);
