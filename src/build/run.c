#include "build/engine.h"

#include <stdlib.h>

typedef struct Running {
    Run run;
    Worker *worker;
    uint32_t rank;
    const Record *former;
    Result result;
    StrMap noted; // The inputs and follow-ups so far.
    Buffer key;
} Running;

static Running *running_of(Run *run) {
    return (Running *)run;
}

static bool is_first_note(Running *running, const void *head, size_t head_size, Str subject, Str product) {
    Buffer *key = &running->key;
    key->size = 0;
    buffer_add_bytes(key, head, head_size);
    buffer_add(key, subject);
    buffer_add_char(key, 0);
    buffer_add(key, product);
    if (str_map_get(&running->noted, buffer_text(key)) != NO_INDEX)
        return false;
    str_map_add(running->run.arena, &running->noted, str_copy(running->run.arena, buffer_text(key)), 0);
    return true;
}

// The digest is part of the key: a file that changed between two reads is noted twice, so the record never holds.
static void note_input(Running *running, Input input) {
    Arena *arena = running->run.arena;
    uint64_t head[] = {input.source, input.topic, input.digest.low, input.digest.high};
    if (!is_first_note(running, head, sizeof head, input.subject, input.product))
        return;
    input.subject = str_copy(arena, input.subject);
    input.product = str_copy(arena, input.product);
    VEC_PUSH(arena, &running->result.record.inputs, input);
}

int run_read_file(Run *run, Str path, Str *bytes) {
    Input input = {INPUT_FILE, .subject = path};
    int error = stamps_read(&running_of(run)->worker->build->stamps, run->arena, path, bytes, &input.digest);
    note_input(running_of(run), input);
    return error;
}

void run_depend_on_file(Run *run, Str path) {
    note_input(running_of(run), (Input){INPUT_FILE, .subject = path,
                                        .digest = stamps_digest(&running_of(run)->worker->build->stamps, path)});
}

void run_depend_on_former_files(Run *run) {
    const Record *former = running_of(run)->former;
    for (size_t i = 0; i < former->inputs.count; i++)
        if (former->inputs.items[i].source == INPUT_FILE)
            run_depend_on_file(run, former->inputs.items[i].subject);
}

void run_depend_on_fact(Run *run, uint32_t topic, Str key) {
    const BuildSetup *setup = &running_of(run)->worker->build->setup;
    note_input(running_of(run),
               (Input){INPUT_FACT, (uint8_t)topic, key, .digest = setup->facts.digest(setup->user, topic, key)});
}

static Availability await_product(Running *running, JobName name, Str product_name, const Artifact **product) {
    if (running->worker->build->setup.kinds[name.kind].rank >= running->rank)
        abort(); // A fault in the table of kinds, which could otherwise hang the build.
    const Job *job = job_await(running->worker, name, running->rank);
    note_input(running, (Input){INPUT_PRODUCT, (uint8_t)name.kind, name.subject, product_name,
                                job_product_digest(job, product_name)});
    if (job_has_failed(job))
        return PRODUCT_FAILED;
    *product = artifact_named(&job->history.record->products, product_name);
    return *product ? PRODUCT_FOUND : PRODUCT_MISSING;
}

Availability run_depend_on_product(Run *run, JobName name, Str product_name, Digest *digest) {
    const Artifact *product = NULL;
    Availability availability = await_product(running_of(run), name, product_name, &product);
    *digest = product ? product->digest : (Digest){0};
    return availability;
}

Availability run_read_product(Run *run, JobName name, Str product_name, Str *bytes) {
    Build *build = running_of(run)->worker->build;
    const Artifact *product = NULL;
    Availability availability = await_product(running_of(run), name, product_name, &product);
    if (!product)
        return availability;
    if (product_read(build, run->arena, name, product, bytes))
        return PRODUCT_FOUND;
    diag_report(run->diags, DIAG_FILE_UNREADABLE, place_of_file(build->setup.state_folder),
                "another program changed this folder during the build");
    diag_note(run->diags, "fix: build again");
    return PRODUCT_FAILED;
}

void run_expect(Run *run, JobName job) {
    job_enqueue(running_of(run)->worker->build, job);
}

void run_put_product(Run *run, Str name, Str bytes) {
    VEC_PUSH(run->arena, &running_of(run)->result.record.products,
             (Artifact){name, digest_of(bytes), bytes.size, bytes, false});
}

void run_put_output(Run *run, Str file_name, Str bytes) {
    VEC_PUSH(run->arena, &running_of(run)->result.record.outputs,
             (Artifact){file_name, digest_of(bytes), bytes.size, bytes, true});
}

void run_follow_up(Run *run, JobName job) {
    uint64_t head[] = {NO_INDEX, job.kind};
    if (is_first_note(running_of(run), head, sizeof head, job.subject, (Str){0}))
        VEC_PUSH(run->arena, &running_of(run)->result.record.follow_ups, job);
}

void run_claim_output(Run *run, Str file_name) {
    VEC_PUSH(run->arena, &running_of(run)->result.claims, file_name);
}

void run_ask_for_visits(Run *run) {
    running_of(run)->result.record.needs_visits = true;
}

void run_block(Run *run) {
    running_of(run)->result.is_blocked = true;
}

Run *build_hold_run(Build *build, uint32_t kind, Arena *arena) {
    Diags *diags = diags_create(arena);
    Running running = {{arena, diags, .user = build->setup.user},
                       build->workers,
                       build->setup.kinds[kind].rank,
                       ARENA_NEW(arena, Record),
                       {.diags = diags},
                       .key = {.arena = arena}};
    return arena_copy(arena, &running, 1, sizeof running);
}

Result job_run(Worker *worker, const Job *job, Arena *arena) {
    const JobKind *kind = job_kind(worker->build, job);
    Diags *diags = diags_create(arena);
    Running running = {{arena, diags, job->name.subject, worker->build->setup.user},
                       worker,
                       kind->rank,
                       job->history.record,
                       {.diags = diags},
                       .key = {.arena = arena}};
    worker_take_core(worker);
    kind->run(&running.run);
    worker_leave_core(worker);
    // It may have stopped before it came to the one that is at fault, and a watcher has to see that one mended.
    if (diags->error_count)
        run_depend_on_former_files(&running.run);
    VEC_SORT(&running.result.record.products, str_compare_items);
    VEC_SORT(&running.result.record.outputs, str_compare_items);
    return running.result;
}
