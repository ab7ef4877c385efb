// The build engine: runs jobs, learns what each one read, and runs one again only if that has changed.
//
// It knows no asset type. A job is a kind and a subject. It reads files, facts and other jobs' products, and it leaves
// products for other jobs, outputs for the game, and follow-ups: jobs that must be built too, but that it did not wait
// for. Everything is compared by content, so a job whose products did not change wakes nothing.
#pragma once

#include "base/diag.h"
#include "base/hash.h"
#include "os/files.h"

enum { BUILD_MAX_RANK = 7, BUILD_MAX_THREADS = 256 };

typedef struct Build Build;
typedef struct Job Job;
typedef struct Run Run;

typedef struct JobKind {
    void (*run)(Run *run);
    uint32_t rank;     // A job may read the products of lower ranks only, so waiting can never go round in a circle.
    bool is_transient; // A question from the caller: it always runs, and is neither recorded nor counted.
    bool is_minor;     // Bookkeeping between other jobs: it is counted only if it fails.
} JobKind;

typedef struct JobName {
    uint32_t kind; // An index into the setup's kinds.
    Str subject;
} JobName;

typedef struct BuildProgress {
    void (*show)(void *user, size_t done, size_t known, Str subject); // From any thread, but one at a time.
    void *user;
} BuildProgress;

typedef struct BuildSetup {
    FileSystem *fs;
    Str root; // Relative paths start here.
    Str state_folder;
    Str output_folder;
    Str version; // What another version recorded is not used.
    const JobKind *kinds;
    size_t kind_count;
    // Anything else that a job depends on, such as a setting. It is called from any thread.
    Digest (*fact)(void *user, uint32_t topic, Str key);
    void *user;
    BuildProgress progress;
    size_t threads; // Zero for all cores.
    bool dry;       // Uses what earlier builds recorded, and writes nothing.
} BuildSetup;

typedef struct BuildCounts {
    size_t built;
    size_t cached; // Taken from an earlier build's results.
    size_t fresh;
    size_t failed;
} BuildCounts;

// The caller keeps other processes out of both folders.
Build *build_open(Arena *arena, const BuildSetup *setup);

// Asks for a job, which the next build_run brings up to date with all that it leads to.
Job *build_request(Build *build, JobName name);
void build_run(Build *build);

// False if the job failed, or made no such product.
bool build_product(Build *build, const Job *job, Str name, Arena *arena, Str *bytes);

// Reports for all that the requests led to, in an order that timing cannot change.
BuildCounts build_report(Build *build, Diags *diags);

// After that, each of those jobs of one kind in turn, then null. `cursor` starts at zero.
const Job *build_next_reached(const Build *build, uint32_t kind, size_t *cursor);
Str build_subject(const Job *job);

// Saves and frees the build. If the requests were `everything`, all other outputs are stale, and are removed.
void build_close(Build *build, bool everything, Diags *diags);
