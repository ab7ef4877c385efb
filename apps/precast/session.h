// What the commands that work on a project share: its options, its build, and the progress bar.
#pragma once

#include "pipeline/pipeline.h"
#include "precast/command.h"

typedef struct Session {
    Call *call;
    Project project;
    Pipeline *pipeline;
    int64_t next_paint;
    bool has_bar;
} Session;

typedef enum SessionMode { SESSION_COOK, SESSION_DRY } SessionMode;

// Null after an error. Otherwise finish it, and then close its pipeline.
Session *session_open(Call *call, SessionMode mode);
BuildCounts session_finish(Session *session);
