// All that passes between the watcher's thread and the server's. Cycles are numbered from one, as they begin.
#pragma once

#include "live/cycle.h"
#include "os/threads.h"

// Of one cycle, or of several that the server was too busy to take singly. Zero is none.
typedef struct News {
    Arena arena;
    uint64_t cycle;
    bool has_unknown_sources;
    bool has_unknown_outputs;
    bool has_roots;
    StrVec sources; // Paths from the root.
    VEC(uint64_t) outputs;
    Str report;
    Str tally;       // "ERRORS WARNINGS"
    Str diagnostics; // A JSON array.
} News;

typedef struct Mail {
    Monitor *monitor;
    FileHandle server_bell;
    FileHandle watcher_bell;
    bool is_stopping;
    bool is_building;
    uint64_t begun;
    char token[80];
    News news; // Its `cycle` is zero until one has ended.
    Arena wanted_arena;
    StrVec wanted;
} Mail;

// For the watcher's thread.
StrVec mail_begin_cycle(Mail *mail, Arena *arena);
void mail_tell_changes(Mail *mail, const Lookout *lookout);
void mail_end_cycle(Mail *mail, const Cycle *cycle, const Graph *graph);

// For the server's. The first cycle that is sure to see what has happened up to now.
uint64_t mail_next_cycle(Mail *mail);
// Asks for a cycle, and returns its number. `wanted` replaces the earlier list, unless it is null.
uint64_t mail_ask_for_cycle(Mail *mail, const StrVec *wanted);
bool mail_has_token(Mail *mail, Str token);
// False if it is time to stop. `news` stays zero unless a cycle has ended.
bool mail_collect(Mail *mail, bool *is_building, News *news);
