// One build of a project: open it, ask for things, finish it, close it.
#pragma once

#include "build/build.h"
#include "pipeline/project.h"

typedef struct Pipeline Pipeline;

typedef struct PipelineOptions {
    size_t threads;
    bool dry;            // Finds every error that it can, and writes nothing.
    bool locked;         // A missing or stale identity file is an error.
    bool strict;         // A missing asset is an error, and gets no placeholder.
    bool is_for_scripts; // A dry build whose query runs scripts. It takes no lock.
    bool is_long;        // A dry build that stays open while others run. It takes none either.
    bool only;           // Requested assets are built without what they need.
    bool verifies;
    CacheChoice cache; // The team's. A null address leaves the choice to the environment and the settings.
    Str cluster;       // A Dask scheduler's address. It needs a team's cache that can be written.
    bool is_worker;    // It runs a job for another build, and so writes no identity file.
    Str type_sources;  // That build's, in place of the project's headers and types files.
    Graph *graph;      // These two are for a watcher, as in BuildSetup.
    const StrVec *changed;
    StrVec extras; // Names that count as roots of a full build, as far as there are such assets.
    BuildProgress progress;
    void (*on_wait)(void); // Another build of this project has to end first.
} PipelineOptions;

// Reads the types too. Null if the project cannot be locked.
Pipeline *pipeline_open(Arena *arena, const Project *project, const PipelineOptions *options, Diags *diags);

// Of the file that a build holds locked until it is closed.
Str pipeline_lock_path(Arena *arena, const Project *project);

// Null if they have errors.
const TypeSet *pipeline_types(const Pipeline *pipeline);

// What the roots reach; without roots, or in a dry build, every asset.
void pipeline_request_everything(Pipeline *pipeline);
// This asset or part, and all that it needs.
void pipeline_request(Pipeline *pipeline, Str name);
// The same for a caller that needs no cooked file, so it may name one that is only held to a schema.
void pipeline_request_or_validate(Pipeline *pipeline, Str name);

// A question that is asked as a job, so that it sees assets as cooking does. It is not asked if the types have errors.
typedef struct Query {
    void (*ask)(struct Query *query, Arena *arena, Reader *reader, Diags *diags);
} Query;

void pipeline_ask(Pipeline *pipeline, Query *query);

// The same for any number of questions, from one thread, until the build is finished. It has to be a dry one, and its
// types must be sound. Each file is read once, so the answers are those of the past.
Reader *pipeline_reader(Pipeline *pipeline);

// Sees the finished build before it is freed, with build/history.h.
typedef struct Review {
    void (*read)(struct Review *review, const Build *build);
} Review;

void pipeline_review(Pipeline *pipeline, Review *review);

// Does the work and reports it.
BuildCounts pipeline_finish(Pipeline *pipeline);

// Until now no other build could touch the cooked files.
void pipeline_close(Pipeline *pipeline);
