// Bringing one job up to date: from a record whose inputs still hold if there is one, and otherwise by running it.
#include "build/engine.h"

Digest job_product_digest(const Job *job, Str name) {
    if (job_has_failed(job))
        return (Digest){1, 0};
    const Product *product = record_product(job->record, name);
    return product ? product->digest : (Digest){0};
}

static Digest digest_today(Worker *worker, const Job *job, const Input *input) {
    const BuildSetup *setup = &worker->build->setup;
    if (input->source == INPUT_FILE)
        return stamps_digest(&worker->build->stamps, input->subject);
    if (input->source == INPUT_FACT)
        return setup->fact(setup->user, input->topic, input->subject);
    return job_product_digest(job_await(worker, input_job(input), setup->kinds[job->name.kind].rank), input->product);
}

// Products are checked one by one, so without this the jobs that make them would run one by one too.
static void start_producers(Build *build, const Record *record, size_t first) {
    for (size_t i = first; i < record->inputs.count; i++)
        if (record->inputs.items[i].source == INPUT_PRODUCT)
            job_enqueue(build, input_job(&record->inputs.items[i]));
}

static bool inputs_hold(Worker *worker, const Job *job, const Record *record, bool is_newest) {
    bool has_started = !is_newest;
    for (size_t i = 0; i < record->inputs.count; i++) {
        const Input *input = &record->inputs.items[i];
        if (input->source == INPUT_PRODUCT && !has_started) {
            start_producers(worker->build, record, i + 1);
            has_started = true;
        }
        if (!digest_equal(digest_today(worker, job, input), input->digest))
            return false;
    }
    return true;
}

// JOB_IDLE if the job has to run after all. Running it then reports whatever went wrong here.
static JobStatus reuse(Build *build, Arena *scratch, const Record *record, const Record *newest) {
    for (size_t i = 0; i < record->products.count; i++)
        if (!store_has(build, scratch, &record->products.items[i]))
            return JOB_IDLE;
    if (build->setup.dry)
        return JOB_FRESH;
    Diags diags = {.arena = scratch};
    bool is_in_place = outputs_are_in_place(build, scratch, record);
    Str bundle;
    if (!is_in_place && !store_get(build, scratch, &record->bundle, &bundle))
        return JOB_IDLE;
    if (!is_in_place)
        outputs_write(build, scratch, record, bundle, &diags);
    if (record != newest)
        outputs_remove_former(build, scratch, newest, record, &diags);
    return diags.error_count ? JOB_IDLE : is_in_place && record == newest ? JOB_FRESH : JOB_CACHED;
}

static void make_newest(Job *job, size_t index, Str saved) {
    memmove(job->history + 1, job->history, index * sizeof(Str));
    job->history[0] = saved;
}

static const Record *keep_record(Worker *worker, Str saved) {
    Record *record = ARENA_RAW(&worker->kept, Record, 1);
    *record = record_load(&worker->kept, saved);
    return record;
}

JobStatus job_update(Worker *worker, Job *job) {
    static const Record nothing;
    Arena scratch = {0};
    JobStatus status = JOB_IDLE;
    const Record *newest = job->history[0].size ? keep_record(worker, job->history[0]) : &nothing;
    for (size_t i = 0; i < RECORDS_PER_JOB && job->history[i].size && status == JOB_IDLE; i++) {
        job->record = i == 0 ? newest : keep_record(worker, job->history[i]);
        if (inputs_hold(worker, job, job->record, i == 0))
            status = reuse(worker->build, &scratch, job->record, newest);
        if (status != JOB_IDLE)
            make_newest(job, i, job->history[i]);
    }
    if (status == JOB_IDLE) {
        Record record;
        status = job_run(worker, job, newest, &scratch, &record);
        Str saved = str_copy(&worker->kept, record_save(&scratch, &record));
        job->record = keep_record(worker, saved);
        if (status == JOB_BUILT && !job_is_transient(worker->build, job))
            make_newest(job, RECORDS_PER_JOB - 1, saved);
    }
    arena_free(&scratch);
    return status;
}
