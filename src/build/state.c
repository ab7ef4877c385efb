// The file that carries records and stamps to the next build. If it is damaged or from another version, it is ignored.
#include "build/engine.h"

#include "base/path.h"

// A job's records go once this many full builds have changed something without reaching it.
enum { GENERATIONS_KEPT = 20 };

static Str state_path(const Build *build, Arena *arena) {
    return path_join(arena, build->setup.state_folder, STR("state"));
}

static Digest seal_of(const Build *build, Str body) {
    return digest_join(digest_of(build->setup.version), digest_of(body));
}

static void transfer_job(Wire *wire, Job *job) {
    WIRE_PLAIN(wire, job->name.kind);
    wire_str(wire, &job->name.subject);
    WIRE_PLAIN(wire, job->generation);
    for (size_t i = 0; i < RECORDS_PER_JOB; i++)
        wire_str(wire, &job->history[i]);
}

void state_load(Build *build) {
    Arena *arena = &build->arena;
    Str bytes;
    if (build->setup.fs->read(build->setup.fs, arena, path_join(arena, build->setup.root, state_path(build, arena)),
                              &bytes))
        return;
    Wire wire = wire_loader(arena, bytes);
    Digest seal;
    WIRE_PLAIN(&wire, seal);
    if (!digest_equal(seal, seal_of(build, str_skip(bytes, sizeof seal))))
        return;
    WIRE_PLAIN(&wire, build->generation);
    stamps_load(&build->stamps, &wire);
    while (wire.at < bytes.size) {
        Job job = {0};
        transfer_job(&wire, &job);
        if (wire.failed || job.name.kind >= build->setup.kind_count)
            return;
        *job_named(build, job.name) = job;
    }
}

static void want_product(Arena *arena, StrMap *wanted, const Product *product) {
    if (product->is_stored)
        str_map_add(arena, wanted, digest_hex(arena, product->digest), 0);
}

static void sweep_store(Build *build, Arena *arena, Diags *diags) {
    StrMap wanted = {0};
    Arena scratch = {0};
    for (size_t i = 0; i < build->jobs.count; i++) {
        const Job *job = build->jobs.items[i];
        for (size_t age = 0; age < RECORDS_PER_JOB && job->history[age].size; age++) {
            Record record = record_load(&scratch, job->history[age]);
            want_product(arena, &wanted, &record.bundle);
            for (size_t k = 0; k < record.products.count; k++)
                want_product(arena, &wanted, &record.products.items[k]);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    folder_sweep(build, arena, store_folder(build, arena), &wanted, diags);
}

static void age_jobs(Build *build, bool everything) {
    build->generation += everything;
    for (size_t i = 0; i < build->jobs.count; i++) {
        Job *job = build->jobs.items[i];
        if (job->status != JOB_IDLE)
            job->generation = build->generation;
        if (build->generation - job->generation > GENERATIONS_KEPT)
            memset(job->history, 0, sizeof job->history);
    }
}

static bool has_new_records(const Build *build) {
    for (size_t i = 0; i < build->jobs.count; i++) {
        const Job *job = build->jobs.items[i];
        if ((job->status == JOB_BUILT || job->status == JOB_CACHED) && !job_is_transient(build, job))
            return true;
    }
    return false;
}

void state_save(Build *build, bool everything, Diags *diags) {
    bool has_changed = has_new_records(build);
    if (!has_changed && !build->stamps.has_news)
        return;
    Arena *arena = &build->arena;
    age_jobs(build, everything && has_changed);
    if (everything && has_changed)
        sweep_store(build, arena, diags);
    Wire wire = wire_saver(arena);
    Digest seal = {0};
    WIRE_PLAIN(&wire, seal);
    WIRE_PLAIN(&wire, build->generation);
    stamps_save(&build->stamps, &wire, everything);
    for (size_t i = 0; i < build->jobs.count; i++)
        if (build->jobs.items[i]->history[0].size)
            transfer_job(&wire, build->jobs.items[i]);
    Str bytes = buffer_text(&wire.output);
    seal = seal_of(build, str_skip(bytes, sizeof seal));
    memcpy(wire.output.data, &seal, sizeof seal);
    Str path = state_path(build, arena);
    int error =
        build->setup.fs->write(build->setup.fs, path_join(arena, build->setup.root, path), bytes, WRITE_QUICKLY);
    if (error)
        diag_unwritable(diags, path, os_error_text(error));
}
