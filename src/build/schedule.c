// Which thread runs which job. A thread that needs a job runs it there and then, unless another already does.
#include "build/engine.h"

Job *job_named(Build *build, JobName name) {
    StrMap *map = &build->by_subject[name.kind];
    uint32_t index = str_map_get(map, name.subject);
    if (index != NO_INDEX)
        return build->jobs.items[index];
    Job *job = ARENA_NEW(&build->arena, Job);
    job->name = (JobName){name.kind, str_copy(&build->arena, name.subject)};
    str_map_add(&build->arena, map, job->name.subject, (uint32_t)build->jobs.count);
    VEC_PUSH(&build->arena, &build->jobs, job);
    return job;
}

static Job *enqueue_locked(Build *build, JobName name) {
    Job *job = job_named(build, name);
    if (job->status != JOB_IDLE)
        return job;
    job->status = JOB_QUEUED;
    build->known_count++;
    VEC_PUSH(&build->arena, &build->queues[build->setup.kinds[name.kind].rank].jobs, job);
    monitor_wake_all(build->lock);
    return job;
}

void job_enqueue(Build *build, JobName name) {
    monitor_enter(build->lock);
    enqueue_locked(build, name);
    monitor_leave(build->lock);
}

Job *build_request(Build *build, JobName name) {
    Job *job = enqueue_locked(build, name);
    VEC_PUSH(&build->arena, &build->requested, job);
    return job;
}

static Job *next_queued(Build *build, uint32_t below_rank) {
    for (uint32_t rank = 0; rank < below_rank; rank++) {
        Queue *queue = &build->queues[rank];
        while (queue->next < queue->jobs.count) {
            Job *job = queue->jobs.items[queue->next++];
            if (job->status == JOB_QUEUED)
                return job;
        }
    }
    return NULL;
}

// Is called with the lock, and lets go of it while the job runs.
static void perform(Worker *worker, Job *job) {
    Build *build = worker->build;
    const BuildProgress *progress = &build->setup.progress;
    job->status = JOB_RUNNING;
    if (progress->show)
        progress->show(progress->user, build->done_count, build->known_count, job->name.subject);
    monitor_leave(build->lock);
    JobStatus status = job_update(worker, job);
    monitor_enter(build->lock);
    job->status = status;
    for (size_t i = 0; i < job->record->follow_ups.count; i++)
        enqueue_locked(build, job->record->follow_ups.items[i]);
    build->done_count++;
    monitor_wake_all(build->lock);
}

const Job *job_await(Worker *worker, JobName name, uint32_t waiting_rank) {
    Build *build = worker->build;
    monitor_enter(build->lock);
    Job *job = enqueue_locked(build, name);
    while (job->status < JOB_FRESH) {
        Job *next = job->status == JOB_QUEUED ? job : next_queued(build, waiting_rank);
        if (next)
            perform(worker, next);
        else
            monitor_wait(build->lock);
    }
    monitor_leave(build->lock);
    return job;
}

static void work(void *user) {
    Build *build = user;
    monitor_enter(build->lock);
    Worker *worker = &build->workers[build->started_workers++];
    while (build->done_count < build->known_count) {
        Job *job = next_queued(build, BUILD_MAX_RANK + 1);
        if (job)
            perform(worker, job);
        else
            monitor_wait(build->lock);
    }
    monitor_leave(build->lock);
}

void build_run(Build *build) {
    build->started_workers = 0;
    os_run_on_threads(build->setup.threads, work, build);
}
