// What the files of the build engine share.
#pragma once

#include "build/history.h"
#include "build/run.h"
#include "build/stamps.h"

struct Job {
    JobName name;
    JobHistory history;
    Str saved;                        // The record of its last success.
    uint64_t filed[CACHE_TIER_COUNT]; // Stands for the cache and the key that have that record.
    bool has_news;                    // For the ledger.
    bool is_unshared;                 // The team's cache should have it, and does not.
    bool is_reached;
    bool is_remote; // The delegate built it.
    Str difference; // What a second run made differently.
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
    bool has_core;
} Worker;

struct Build {
    BuildSetup setup;
    Ledger ledger;
    Stamps stamps;
    Worker *workers;
    size_t worker_count; // Those beyond the setup's threads only wait for the network.
    Graph *graph;        // Only in a full build.
    uint64_t team_mark;
    bool visits_all;
    bool has_strangers;   // The output folder may hold files that the graph does not know.
    IndexVec asked_facts; // The graph's, by the survey.
    LedgerEntries news;
    Monitor *lock; // Guards all that follows, and the status of jobs.
    Arena arena;
    StrMap *by_subject; // By kind, into `jobs`.
    Jobs jobs;
    Jobs requested;
    Jobs reached;
    StrVec withdrawn; // Outputs that a job has ceased to make.
    Queue queues[BUILD_MAX_RANK + 1];
    size_t known_count;
    size_t done_count;
    size_t started_workers;
    size_t idle_workers;
    size_t free_cores;
};

// A record with all its bytes, from a run or a cache.
typedef struct Result {
    Record record;
    StrVec claims;
    Diags *diags;
    bool is_blocked;
} Result;

static inline bool job_has_failed(const Job *job) {
    return job->history.status >= JOB_FAILED;
}

static inline const JobKind *job_kind(const Build *build, const Job *job) {
    return &build->setup.kinds[job->name.kind];
}

static inline bool result_has_failed(const Result *result) {
    return result->is_blocked || result->diags->error_count;
}

// schedule.c. The first two need the lock while threads run, and the others take it.
Job *job_named(Build *build, JobName name);
Job *job_enqueue_locked(Build *build, JobName name);
void job_enqueue(Build *build, JobName name);
const Job *job_await(Worker *worker, JobName name, uint32_t waiting_rank);
// No more jobs run at once than the setup has threads.
void worker_take_core(Worker *worker);
void worker_leave_core(Worker *worker);

// job.c: brings the job up to date, and sets its record.
JobStatus job_update(Worker *worker, Job *job);
Digest job_product_digest(const Job *job, Str name);
// The first input that has changed, or null. `found` is its digest today.
const Input *job_changed_input(Worker *worker, const Job *job, const Record *record, bool is_likely, Digest *found);

// run.c: runs the job, and writes nothing.
Result job_run(Worker *worker, const Job *job, Arena *arena);

// artifacts.c
Str output_path(const Build *build, Arena *arena, Str name);
// The file of one that is missing or changed, or nothing.
Str artifacts_find_lost(Build *build, Arena *arena, JobName job, const Record *record);
bool product_read(Build *build, Arena *arena, JobName job, const Artifact *product, Str *bytes);
// Gives every artifact its bytes.
bool artifacts_read(Build *build, Arena *arena, JobName job, Record *record);
// Puts them in place of the former ones. A result that has failed, or does so now, leaves no output.
void artifacts_install(Build *build, Arena *arena, JobName job, const Record *former, Result *result);
void products_remove(Build *build, Arena *arena, JobName job, const Record *former, const Record *kept, Diags *diags);
void output_remove(Build *build, Arena *arena, Str name, Diags *diags);
// For a build without a graph: those that no visited job makes.
void outputs_remove_withdrawn(Build *build, Diags *diags);
// Removes the stored products of all jobs but those that were reached.
void products_sweep(Build *build, Diags *diags);

// state.c
void state_open(Build *build);
// Sets what the ledger has of the job.
void state_recall(Build *build, Arena *arena, Job *job);
void state_forget(Build *build, JobName job, Diags *diags);
void state_save(Build *build, Diags *diags);

// survey.c: queues what a change can have reached since the graph was made.
void survey_changes(Build *build);

// settle.c: makes the graph say what this build found, and removes the outputs that it no longer has.
void settle_graph(Build *build, Diags *diags);
