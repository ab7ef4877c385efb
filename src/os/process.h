// Other programs: run to their end, or kept as children that talk over a channel.
#pragma once

#include "os/files.h"

// On a clock that never goes back.
double os_seconds(void);

// Until one of a few handles has something to read, for so many seconds at most. NO_FILE is passed over.
bool os_wait_for_input(const FileHandle *handles, size_t count, double seconds);

// Runs a program from the PATH in a folder, without a shell. False unless it succeeds; `output` is all that it said.
bool os_run(Arena *arena, const StrVec *words, Str folder, Str *output);

// Puts a program in this process's place. If that fails, it returns an errno value.
int os_become(Arena *arena, const StrVec *words);

// The file that a command's first word stands for in a folder, by the PATH unless it has a slash. Empty if there is
// none.
Str os_find_program(Arena *arena, Str folder, Str name);

// A value for PATH in which that folder, and then the system's own, come first.
Str os_search_path_with(Arena *arena, Str folder);

// The child has its end of the channel as this descriptor.
enum { CHILD_CHANNEL = 3 };

typedef struct ChildSetup {
    StrVec words;
    StrVec environment; // NAME=VALUE. On Windows it also gets the few that no program works without.
    Str folder;
    bool is_interactive; // It reads our standard input, and prints to our standard error.
    bool has_own_group;  // It can be killed with all that it starts, and Ctrl-C does not reach it.
} ChildSetup;

typedef struct Channel {
    FileHandle link;
    FileHandle output; // What the child prints. NO_FILE if that is not captured.
    intptr_t child;    // Zero if the other end is our parent.
} Channel;

// Returns zero or an errno value.
int os_child_start(Arena *arena, const ChildSetup *setup, Channel *channel);
// Kills it unless it ends within so many seconds. Returns how it ended, such as "signal 11 (Segmentation fault)".
Str os_child_stop(Arena *arena, Channel *channel, double patience);
#define CHILD_SUCCESS "status 0"

typedef struct Ending {
    bool has_succeeded;
    bool is_timed_out;
    Str how;     // As os_child_stop says it.
    Str printed; // Only its start and its end, if it is long.
} Ending;

// Waits for a child that has its own group, for so many seconds at most. Then it kills whatever is left of the group.
Ending os_child_finish(Arena *arena, Channel *channel, double seconds);

// The channel that a parent gave us as standard input.
Channel os_parent_channel(void);
// The one that os_child_start gave us.
Channel os_child_channel(void);
// For a child whose parent never writes to that. The handle has input once the parent has closed it, or is gone.
FileHandle os_await_parent_end(void);

typedef enum Reception { RECEIVED, RECEIVE_CLOSED, RECEIVE_TIMED_OUT } Reception;

bool os_channel_send(Channel *channel, Str bytes);
// Takes the time that it waits from `seconds`, which may be infinite. What the child has printed by then is added to
// `printed`, which keeps only its start and its end once it is long.
Reception os_channel_receive(Channel *channel, char *bytes, size_t size, double *seconds, Buffer *printed);
