#include "build/engine.h"

#include <stdlib.h>

typedef struct Running {
    Run run;
    Worker *worker;
    uint32_t rank;
    Record record;
    StrMap noted; // The inputs and follow-ups so far.
    Buffer key;
    VEC(Product) outputs;
    StrVec claims;
    bool is_blocked;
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
    VEC_PUSH(arena, &running->record.inputs, input);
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

void run_depend_on_fact(Run *run, uint32_t topic, Str key) {
    const BuildSetup *setup = &running_of(run)->worker->build->setup;
    note_input(running_of(run),
               (Input){INPUT_FACT, (uint8_t)topic, key, .digest = setup->fact(setup->user, topic, key)});
}

Availability run_read_product(Run *run, JobName name, Str product_name, Str *bytes) {
    Running *running = running_of(run);
    Build *build = running->worker->build;
    if (build->setup.kinds[name.kind].rank >= running->rank)
        abort(); // A fault in the table of kinds, which could otherwise hang the build.
    const Job *job = job_await(running->worker, name, running->rank);
    note_input(running, (Input){INPUT_PRODUCT, (uint8_t)name.kind, name.subject, product_name,
                                job_product_digest(job, product_name)});
    if (job_has_failed(job))
        return PRODUCT_FAILED;
    const Product *product = record_product(job->record, product_name);
    if (!product)
        return PRODUCT_MISSING;
    if (store_get(build, run->arena, product, bytes))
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
    VEC_PUSH(run->arena, &running_of(run)->record.products, (Product){name, digest_of(bytes), bytes, false});
}

void run_put_output(Run *run, Str file_name, Str bytes) {
    VEC_PUSH(run->arena, &running_of(run)->outputs, (Product){.name = file_name, .bytes = bytes});
}

void run_follow_up(Run *run, JobName job) {
    uint64_t head[] = {NO_INDEX, job.kind};
    if (is_first_note(running_of(run), head, sizeof head, job.subject, (Str){0}))
        VEC_PUSH(run->arena, &running_of(run)->record.follow_ups, job);
}

void run_claim_output(Run *run, Str file_name) {
    VEC_PUSH(run->arena, &running_of(run)->claims, file_name);
}

void run_block(Run *run) {
    running_of(run)->is_blocked = true;
}

static Str bundle_outputs(Running *running) {
    Arena *arena = running->run.arena;
    Buffer bundle = {.arena = arena};
    VEC_SORT(&running->outputs, str_compare_items);
    for (size_t i = 0; i < running->outputs.count; i++) {
        const Product *output = &running->outputs.items[i];
        VEC_PUSH(arena, &running->record.outputs, (Output){output->name, digest_of(output->bytes), output->bytes.size});
        if (running->outputs.count == 1)
            return output->bytes;
        buffer_add(&bundle, output->bytes);
    }
    return buffer_text(&bundle);
}

static void publish(Running *running) {
    Build *build = running->worker->build;
    Arena *arena = running->run.arena;
    Record *record = &running->record;
    Str bundle = bundle_outputs(running);
    record->bundle = (Product){.digest = digest_of(bundle), .bytes = bundle};
    int error = store_put(build, arena, &record->bundle);
    for (size_t i = 0; i < record->products.count && !error; i++)
        error = store_put(build, arena, &record->products.items[i]);
    if (error)
        diag_unwritable(running->run.diags, store_folder(build, arena), os_error_text(error));
    else
        outputs_write(build, arena, record, bundle, running->run.diags);
}

// What a failed job made before it failed is withdrawn with the rest.
static void remove_stale_outputs(Running *running, const Record *former, bool has_failed) {
    Build *build = running->worker->build;
    Run *run = &running->run;
    Record *record = &running->record;
    for (size_t i = 0; has_failed && i < record->outputs.count; i++)
        VEC_PUSH(run->arena, &running->claims, record->outputs.items[i].name);
    if (has_failed)
        record->outputs.count = 0;
    for (size_t i = 0; i < running->claims.count; i++)
        if (!record_output(record, running->claims.items[i]))
            output_remove(build, run->arena, running->claims.items[i], run->diags);
    outputs_remove_former(build, run->arena, former, record, run->diags);
}

JobStatus job_run(Worker *worker, const Job *job, const Record *former, Arena *arena, Record *record) {
    const BuildSetup *setup = &worker->build->setup;
    const JobKind *kind = &setup->kinds[job->name.kind];
    Diags diags = {.arena = arena};
    Running running = {{arena, &diags, job->name.subject, setup->user}, worker, kind->rank, .key = {.arena = arena}};
    kind->run(&running.run);
    VEC_SORT(&running.record.products, str_compare_items);
    if (!setup->dry && !diags.error_count && !running.is_blocked)
        publish(&running);
    if (!setup->dry)
        remove_stale_outputs(&running, former, diags.error_count || running.is_blocked);
    *record = running.record;
    record->diagnostics.items = diags.list.items;
    record->diagnostics.count = diags.list.count;
    if (!diags.error_count && !running.is_blocked)
        return JOB_BUILT;
    record->products.count = 0;
    record->bundle = (Product){0};
    return diags.error_count ? JOB_FAILED : JOB_BLOCKED;
}
