// The build engine: runs jobs, learns what each one read, and runs one again only if that has changed.
//
// It knows no asset type. A job is a kind and a subject. It reads files, facts and other jobs' products, and it leaves
// products for other jobs, outputs for the game, and follow-ups: jobs that must be built too, but that it did not wait
// for. Everything is compared by content, so a job whose products did not change wakes nothing.
#pragma once

#include "base/crew.h"
#include "base/diag.h"
#include "base/hash.h"
#include "build/looks.h"
#include "build/shelf.h"

enum { BUILD_MAX_RANK = 7, BUILD_MAX_THREADS = 256 };

typedef struct Build Build;
typedef struct Graph Graph;
typedef struct Job Job;
typedef struct Run Run;

typedef struct JobKind {
    const char *name;
    void (*run)(Run *run);
    uint32_t rank;     // A job may read the products of lower ranks only, so waiting can never go round in a circle.
    bool is_transient; // A question from the caller: it always runs, and is neither recorded nor counted.
    bool is_minor;     // Bookkeeping between other jobs: it is never cached, and is counted only if it fails.
} JobKind;

typedef struct JobName {
    uint32_t kind; // An index into the setup's kinds.
    Str subject;
} JobName;

typedef struct Fact {
    uint32_t topic;
    Str key;
} Fact;

// Anything but files and products that a job depends on, such as a setting. A fact stays the same during a build.
typedef struct Facts {
    uint32_t topic_count;
    Digest (*digest)(void *user, uint32_t topic, Str key); // From any thread.
    // A full build asks only for guards. This makes the fact one that changes whenever it does, which may be itself.
    // False if `premises` is its guard.
    bool (*to_guard)(void *user, Arena *arena, Fact *fact);
    // What `looks` saw to work a guard out. It is asked for again when one of those changes, or always if there is
    // none.
    StrVec (*paths)(void *user, Arena *arena, Fact guard);
    Digest premises;
    // May be null. Makes a guard the one that it rests on besides its paths, if there is one. That is then asked first.
    bool (*to_basis)(Fact *guard);
} Facts;

typedef struct BuildProgress {
    void (*show)(void *user, size_t done, size_t known, Str subject); // From any thread, but one at a time.
    void *user;
} BuildProgress;

typedef VEC(JobName) JobNames;

// Runs jobs elsewhere. Results come back only through the team's cache, and are checked like any that are found there.
// Every call may come from any thread.
typedef struct Delegate {
    size_t slots; // How many jobs it can run at once.
    // `needs` gets jobs of lower ranks, which are finished first so that nobody else starts them too.
    bool (*wants)(struct Delegate *delegate, Arena *arena, JobName job, JobNames *needs);
    // Waits for the job. False if it was not run. `failure` stays empty if it succeeded.
    bool (*run)(struct Delegate *delegate, Arena *arena, JobName job, Str *failure);
    // Whether a job that succeeds was of use there: `waste` is empty, or says why it had to run here too.
    void (*review)(struct Delegate *delegate, JobName job, Str waste);
} Delegate;

typedef enum CacheTier { CACHE_LOCAL, CACHE_TEAM, CACHE_TIER_COUNT } CacheTier;

typedef struct BuildSetup {
    FileSystem *fs;
    Looks *looks;
    Str root; // Relative paths start here.
    Str state_folder;
    Str output_folder;
    Str version; // What another version recorded is not used.
    const JobKind *kinds;
    size_t kind_count;
    Facts facts;
    // The file whose content is part of the job's key in a cache, or nothing. Like the next, it is called from any
    // thread.
    Str (*main_file)(void *user, JobName job);
    bool (*wants_follow_up)(void *user, JobName job); // Null for all.
    void *user;
    Shelf *caches[CACHE_TIER_COUNT]; // Either may be null.
    Delegate *delegate;              // Null for none. It needs the team's cache.
    // For a caller that watches the disk: it keeps the graph, and names the paths that may have changed since the last
    // full build with it. Without `changed`, all are looked at.
    Graph *graph;
    const StrVec *changed;
    BuildProgress progress;
    size_t threads; // Zero for all cores.
    bool dry;       // Uses what earlier builds recorded, and writes nothing.
    bool verifies;  // Runs every job once more, and reports those whose results differ.
} BuildSetup;

typedef struct BuildCounts {
    size_t built;
    size_t cached;
    size_t fresh;
    size_t failed;
    size_t remote; // Those of the built ones that the delegate ran.
} BuildCounts;

// The caller keeps other processes out of both folders.
Build *build_open(Arena *arena, const BuildSetup *setup);

// Asks for a job, which the next build_run brings up to date with all that it leads to.
Job *build_request(Build *build, JobName name);
// The same, for a job that leads to all that the output folder should hold. Of those it visits only what a change
// can reach, and build_finish removes every other output.
void build_request_everything(Build *build, JobName name);
void build_run(Build *build);

// A run that the caller drives instead, from one thread, until build_finish. What it reads is made there and then.
Run *build_hold_run(Build *build, uint32_t kind, Arena *arena);

// For a running job.
Crew *build_crew(Arena *arena, Build *build);

// False if the job failed, or made no such product.
bool build_product(Build *build, const Job *job, Str name, Arena *arena, Str *bytes);

// Reports for all that the requests led to, in an order that timing cannot change.
BuildCounts build_finish(Build *build, Diags *diags);

// After that, each of those jobs that was visited, in the same order, and then null. `cursor` starts at zero.
const Job *build_next_visited(const Build *build, size_t *cursor);
JobName build_job_name(const Job *job);

// Saves and frees the build.
void build_close(Build *build, Diags *diags);
