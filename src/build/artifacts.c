// Where a job's results lie: outputs in the output folder, large products in the store, and small ones in its record.
#include "build/engine.h"

#include "base/path.h"

enum { LARGEST_INLINE_PRODUCT = 4096 };

Str output_path(const Build *build, Arena *arena, Str name) {
    return path_join(arena, build->setup.output_folder, name);
}

static Str store_folder(const Build *build, Arena *arena) {
    return path_join(arena, build->setup.state_folder, STR("store"));
}

// Not named by its content, so that it takes the place of the one before.
static Str stored_name(Arena *arena, JobName job, const Artifact *product) {
    return digest_hex(
        arena, digest_join(digest_join((Digest){job.kind, 0}, digest_of(job.subject)), digest_of(product->name)));
}

static Str product_path(const Build *build, Arena *arena, JobName job, const Artifact *product) {
    return path_join(arena, store_folder(build, arena), stored_name(arena, job, product));
}

Str artifacts_find_lost(Build *build, Arena *arena, JobName job, const Record *record) {
    for (size_t i = 0; i < record->outputs.count && !build->setup.dry; i++) {
        Str path = output_path(build, arena, record->outputs.items[i].name);
        if (!digest_equal(stamps_digest(&build->stamps, path), record->outputs.items[i].digest))
            return path;
    }
    for (size_t i = 0; i < record->products.count; i++) {
        const Artifact *product = &record->products.items[i];
        Str path = product->is_apart ? product_path(build, arena, job, product) : (Str){0};
        if (path.size && !digest_equal(stamps_digest(&build->stamps, path), product->digest))
            return path;
    }
    return (Str){0};
}

static bool read_checked(Build *build, Arena *arena, Str path, const Artifact *artifact, Str *bytes) {
    Digest digest;
    stamps_read(&build->stamps, arena, path, bytes, &digest);
    return digest_equal(digest, artifact->digest);
}

bool product_read(Build *build, Arena *arena, JobName job, const Artifact *product, Str *bytes) {
    if (product->is_apart)
        return read_checked(build, arena, product_path(build, arena, job, product), product, bytes);
    *bytes = str_copy(arena, product->bytes);
    return true;
}

bool artifacts_read(Build *build, Arena *arena, JobName job, Record *record) {
    bool is_whole = true;
    for (Artifact *each = record->products.items;
         is_whole && each && each < record->products.items + record->products.count; each++)
        is_whole = product_read(build, arena, job, each, &each->bytes);
    for (Artifact *each = record->outputs.items;
         is_whole && each && each < record->outputs.items + record->outputs.count; each++)
        is_whole = read_checked(build, arena, output_path(build, arena, each->name), each, &each->bytes);
    return is_whole;
}

static void remove_file(Build *build, Str path, Diags *diags) {
    int error = stamps_remove(&build->stamps, path);
    if (error)
        diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path), "cannot remove this stale file: %s",
                    os_error_text(error));
}

void output_remove(Build *build, Arena *arena, Str name, Diags *diags) {
    remove_file(build, output_path(build, arena, name), diags);
}

void products_remove(Build *build, Arena *arena, JobName job, const Record *former, const Record *kept, Diags *diags) {
    for (size_t i = 0; i < former->products.count; i++) {
        const Artifact *product = &former->products.items[i];
        const Artifact *successor = artifact_named(&kept->products, product->name);
        if (product->is_apart && !(successor && successor->is_apart))
            remove_file(build, product_path(build, arena, job, product), diags);
    }
}

static void write_all(Build *build, Arena *arena, JobName job, Record *record, Diags *diags) {
    int error = 0;
    for (size_t i = 0; i < record->products.count && !error; i++) {
        Artifact *product = &record->products.items[i];
        product->is_apart = product->size > LARGEST_INLINE_PRODUCT;
        if (product->is_apart)
            error =
                stamps_write(&build->stamps, product_path(build, arena, job, product), product->bytes, product->digest);
        if (error)
            diag_unwritable(diags, store_folder(build, arena), os_error_text(error));
    }
    for (size_t i = 0; i < record->outputs.count && !error; i++) {
        const Artifact *output = &record->outputs.items[i];
        error = stamps_write(&build->stamps, output_path(build, arena, output->name), output->bytes, output->digest);
        if (error)
            diag_unwritable(diags, build->setup.output_folder, os_error_text(error));
    }
}

// Another job may make it now, and may have done so already. So it is removed only when all have ended.
static void withdraw_output(Build *build, Str name) {
    monitor_enter(build->lock);
    VEC_PUSH(&build->arena, &build->withdrawn, str_copy(&build->arena, name));
    monitor_leave(build->lock);
}

void artifacts_install(Build *build, Arena *arena, JobName job, const Record *former, Result *result) {
    Record *record = &result->record;
    if (!result_has_failed(result))
        write_all(build, arena, job, record, result->diags);
    // What a failed job made before it failed is withdrawn with the rest.
    Artifacts kept = result_has_failed(result) ? (Artifacts){0} : record->outputs;
    StrVec *claims = &result->claims;
    for (size_t i = kept.count; i < record->outputs.count; i++)
        VEC_PUSH(arena, claims, record->outputs.items[i].name);
    for (size_t i = 0; i < former->outputs.count; i++)
        VEC_PUSH(arena, claims, former->outputs.items[i].name);
    for (size_t i = 0; i < claims->count; i++)
        if (!artifact_named(&kept, claims->items[i]))
            withdraw_output(build, claims->items[i]);
    if (!result_has_failed(result))
        products_remove(build, arena, job, former, record, result->diags);
}

void outputs_remove_withdrawn(Build *build, Diags *diags) {
    Arena arena = {0};
    StrMap made = {0};
    for (size_t i = 0; build->withdrawn.count && i < build->jobs.count; i++) {
        const Record *record = build->jobs.items[i]->history.record;
        for (size_t k = 0; record && k < record->outputs.count; k++)
            str_map_add(&arena, &made, record->outputs.items[k].name, 0);
    }
    VEC_EACH (const Str, name, &build->withdrawn)
        if (str_map_get(&made, *name) == NO_INDEX)
            output_remove(build, &arena, *name, diags);
    arena_free(&arena);
}

void products_sweep(Build *build, Diags *diags) {
    Arena arena = {0};
    StrMap wanted = {0};
    for (size_t i = 0; i < build->reached.count; i++) {
        const Job *job = build->reached.items[i];
        const Artifacts *products = &job->history.record->products;
        for (size_t k = 0; k < products->count; k++)
            if (products->items[k].is_apart)
                str_map_add(&arena, &wanted, stored_name(&arena, job->name, &products->items[k]), 0);
    }
    Str folder = store_folder(build, &arena);
    FolderListing listing;
    if (build->setup.fs->list(build->setup.fs, &arena, path_join(&arena, build->setup.root, folder), &listing) != 0)
        listing.count = 0;
    for (size_t i = 0; i < listing.count; i++)
        if (!listing.items[i].is_folder && str_map_get(&wanted, listing.items[i].name) == NO_INDEX)
            remove_file(build, path_join(&arena, folder, listing.items[i].name), diags);
    arena_free(&arena);
}
