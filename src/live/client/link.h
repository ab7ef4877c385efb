// What the files of the games' library share.
#pragma once

#include <precast/live.h>

#include "live/client/dial.h"

// What the watcher has been told that a context has loaded.
typedef struct pcl_holdings {
    const pc_context *context;
    uint64_t load_count; // The context's, at that time.
    uint64_t mark;       // Those assets bear it. Zero if they have to be told again.
    pc_asset *ids;
    size_t count;
    size_t room;
} pcl_holdings;

typedef struct pcl_text {
    struct pcl_text *next;
    char text[];
} pcl_text;

typedef struct pcl_types {
    pc_live_types view;
    struct pcl_types *earlier;
    struct pcl_block *blocks;
    const char *bytes; // As they came.
    size_t size;
} pcl_types;

struct pc_live {
    pcl_dialler dialler;
    pcl_dialler fetcher; // Reads have a connection of their own, since they come while the context is busy.
    pcl_message fetched; // Its verb is null if there is none.
    pcl_text *texts;     // The dialler's.
    pcl_text *wanted;
    pcl_holdings holdings;
    pcl_types *types;
    bool wants_types;
    bool is_building;
    bool has_more;
    bool has_new_cycle;
    size_t open_questions;
    size_t open_saves;
    bool has_unsaved;      // A value was set after the last save was asked for, or that save was refused.
    bool has_lost_changes; // With a connection, and none has been set since.
    char *report;
    uint64_t report_hash;
    char refusal[PCL_TROUBLE_ROOM * 4];
    pc_asset refused_asset; // If that is what it is about.
    pc_live_state state;
    uint64_t told; // Stands for the state that the last poll gave.
};

// live.c. For a verb that gets one "done" or "refused".
bool pcl_ask(pc_live *live, const char *verb, const char *argument, const char *body, size_t size);

// holdings.c
void pcl_announce(pcl_holdings *holdings, pcl_line *line, pc_context *context);
// So that the next announcement asks again for each new version that the context could not take.
void pcl_doubt_refused(pcl_holdings *holdings, pc_context *context);

// types.c. False if the bytes are damaged, or memory runs out.
bool pcl_types_add(pcl_types **newest, const char *bytes, size_t size);
void pcl_types_free(pcl_types *newest);

// type_checks.c. What each is made of has been checked already.
bool pcl_layout_is_sound(const pc_layout *layout);
bool pcl_member_is_sound(const pc_member *member);
bool pcl_numbers_are_sound(const pc_type *type, uint32_t count);
