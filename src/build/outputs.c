// The output folder holds what the records say, and nothing else.
#include "build/engine.h"

#include "base/path.h"

static Str path_of(const Build *build, Arena *arena, Str name) {
    return path_join(arena, build->setup.output_folder, name);
}

bool outputs_are_in_place(Build *build, Arena *arena, const Record *record) {
    for (size_t i = 0; i < record->outputs.count; i++) {
        const Output *output = &record->outputs.items[i];
        if (!digest_equal(stamps_digest(&build->stamps, path_of(build, arena, output->name)), output->digest))
            return false;
    }
    return true;
}

void outputs_write(Build *build, Arena *arena, const Record *record, Str bundle, Diags *diags) {
    for (size_t i = 0; i < record->outputs.count; i++) {
        const Output *output = &record->outputs.items[i];
        Str path = path_of(build, arena, output->name);
        int error = stamps_write(&build->stamps, path, str_prefix(bundle, output->size), output->digest);
        if (error) {
            diag_unwritable(diags, build->setup.output_folder, os_error_text(error));
            return;
        }
        bundle = str_skip(bundle, output->size);
    }
}

static void remove_file(Build *build, Str path, Diags *diags) {
    int error = stamps_remove(&build->stamps, path);
    if (error)
        diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path), "cannot remove this stale file: %s",
                    os_error_text(error));
}

void output_remove(Build *build, Arena *arena, Str name, Diags *diags) {
    remove_file(build, path_of(build, arena, name), diags);
}

void outputs_remove_former(Build *build, Arena *arena, const Record *former, const Record *record, Diags *diags) {
    for (size_t i = 0; i < former->outputs.count; i++)
        if (!record_output(record, former->outputs.items[i].name))
            output_remove(build, arena, former->outputs.items[i].name, diags);
}

void folder_sweep(Build *build, Arena *arena, Str folder, const StrMap *wanted, Diags *diags) {
    FolderListing listing;
    if (build->setup.fs->list(build->setup.fs, arena, path_join(arena, build->setup.root, folder), &listing) != 0)
        return;
    for (size_t i = 0; i < listing.count; i++)
        if (!listing.items[i].is_folder && str_map_get(wanted, listing.items[i].name) == NO_INDEX)
            remove_file(build, path_join(arena, folder, listing.items[i].name), diags);
}

void outputs_sweep(Build *build, Arena *arena, Diags *diags) {
    StrMap wanted = {0};
    for (size_t i = 0; i < build->jobs.count; i++) {
        const Job *job = build->jobs.items[i];
        for (size_t k = 0; job->is_reached && k < job->record->outputs.count; k++)
            str_map_add(arena, &wanted, job->record->outputs.items[k].name, 0);
    }
    folder_sweep(build, arena, build->setup.output_folder, &wanted, diags);
}
