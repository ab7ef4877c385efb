// What the files of the build engine share.
#pragma once

#include "build/record.h"
#include "build/run.h"
#include "build/stamps.h"

// Enough to switch between a few branches without cooking anything twice.
enum { RECORDS_PER_JOB = 3 };

typedef enum JobStatus {
    JOB_IDLE,
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_FRESH, // From here on it is done.
    JOB_CACHED,
    JOB_BUILT,
    JOB_FAILED, // From here on it has no products.
    JOB_BLOCKED
} JobStatus;

struct Job {
    JobName name;
    JobStatus status;
    bool is_reached;
    uint32_t generation;          // Of the last full build that reached it.
    Str history[RECORDS_PER_JOB]; // Saved records, newest first.
    const Record *record;         // Once it is done.
};

typedef VEC(Job *) Jobs;

typedef struct Queue {
    Jobs jobs;
    size_t next;
} Queue;

// One thread's view of the build.
typedef struct Worker {
    Build *build;
    Arena kept; // For records, which live as long as the build.
} Worker;

struct Build {
    BuildSetup setup;
    Stamps stamps;
    Worker *workers;
    uint32_t generation; // Counts the full builds that changed something.
    Monitor *lock;       // Guards all that follows, and the status of jobs.
    Arena arena;
    StrMap *by_subject; // By kind, into `jobs`.
    Jobs jobs;
    Jobs requested;
    Jobs reached;
    Queue queues[BUILD_MAX_RANK + 1];
    size_t known_count;
    size_t done_count;
    size_t started_workers;
};

static inline bool job_has_failed(const Job *job) {
    return job->status >= JOB_FAILED;
}

static inline bool job_is_transient(const Build *build, const Job *job) {
    return build->setup.kinds[job->name.kind].is_transient;
}

// schedule.c. The first needs the lock while threads run, and the others take it.
Job *job_named(Build *build, JobName name);
void job_enqueue(Build *build, JobName name);
const Job *job_await(Worker *worker, JobName name, uint32_t waiting_rank);

// job.c: brings the job up to date, and sets its record.
JobStatus job_update(Worker *worker, Job *job);
Digest job_product_digest(const Job *job, Str name);

// run.c: runs the job and puts its outputs in place. The record is in `arena`.
JobStatus job_run(Worker *worker, const Job *job, const Record *former, Arena *arena, Record *record);

// store.c
Str store_folder(const Build *build, Arena *arena);
// Moves large bytes out of the product. Returns zero or an errno value.
int store_put(Build *build, Arena *arena, Product *product);
bool store_has(Build *build, Arena *arena, const Product *product);
bool store_get(Build *build, Arena *arena, const Product *product, Str *bytes);

// outputs.c
bool outputs_are_in_place(Build *build, Arena *arena, const Record *record);
// Both report what they cannot do.
void outputs_write(Build *build, Arena *arena, const Record *record, Str bundle, Diags *diags);
void output_remove(Build *build, Arena *arena, Str name, Diags *diags);
void outputs_remove_former(Build *build, Arena *arena, const Record *former, const Record *record, Diags *diags);
void outputs_sweep(Build *build, Arena *arena, Diags *diags);
// Removes the files of the folder that `wanted` lacks.
void folder_sweep(Build *build, Arena *arena, Str folder, const StrMap *wanted, Diags *diags);

// state.c
void state_load(Build *build);
void state_save(Build *build, bool everything, Diags *diags);
