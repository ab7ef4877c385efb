// What a job can do while it runs. All that it reads must come through here, or its result may go stale.
#pragma once

#include "build/build.h"

// A job fails by reporting an error.
struct Run {
    Arena *arena; // Freed when the job ends.
    Diags *diags;
    Str subject;
    void *user;
};

typedef enum Availability { PRODUCT_FOUND, PRODUCT_MISSING, PRODUCT_FAILED } Availability;

// Returns zero or an errno value. A file that is missing counts as an input too.
int run_read_file(Run *run, Str path, Str *bytes);
// For a file that something else reads. It is hashed once in a build, however many jobs name it.
void run_depend_on_file(Run *run, Str path);
// Those of its last success, for a job that cannot find out what it would read now.
void run_depend_on_former_files(Run *run);
void run_depend_on_fact(Run *run, uint32_t topic, Str key);

// Waits for the job. The bytes are aligned to eight.
Availability run_read_product(Run *run, JobName job, Str name, Str *bytes);
// The same without the bytes, for a caller that may have them already.
Availability run_depend_on_product(Run *run, JobName job, Str name, Digest *digest);
// Says that run_read_product will follow, so that an idle core can start.
void run_expect(Run *run, JobName job);

// The arguments of these must live until the job ends.
void run_put_product(Run *run, Str name, Str bytes);
void run_put_output(Run *run, Str file_name, Str bytes);
void run_follow_up(Run *run, JobName job);

// The output is removed unless the job makes it, even if no record says that it once did.
void run_claim_output(Run *run, Str file_name);

// The caller wants the job's products after every build, even one in which nothing has changed.
void run_ask_for_visits(Run *run);

// Fails without a word, because another job has reported the cause.
void run_block(Run *run);
