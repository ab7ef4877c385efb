#include "pipeline/identities.h"

#include "base/path.h"
#include "base/text.h"
#include "pipeline/job_reader.h"
#include "pipeline/packages.h"

#define PRODUCT_RECORD STR("record") // The old file's digest, and the new text. Only if they differ.

static bool read_record(Run *run, const Asset *scene, Diags *diags, SceneIdentity *identity, Identities *recorded) {
    const Project *project = pipeline_of(run)->project;
    Reader *reader = &job_reader(run)->reader;
    run_depend_on_fact(run, FACT_IDENTITY, scene->name);
    if (str_equal(project->trial.scene, scene->name))
        return identities_read(run->arena, scene->file, project->trial.record, diags, recorded);
    identity->is_recorded = settings_records_identity(&project->settings, scene->name, scene->file) &&
                            !package_of_path(path_join(run->arena, project->root, scene->file)).size;
    if (!identity->is_recorded)
        return true;
    Found found = reader->read_file(reader, identity->file);
    identity->bytes = found.bytes;
    return found.outcome == OUTCOME_MISSING ||
           (found_file_or_report(&found, identity->file, place_of_file(identity->file), diags) &&
            identities_read(run->arena, identity->file, found.bytes, diags, recorded));
}

bool scene_identify(Run *run, const Asset *scene, Diags *diags, SceneIdentity *identity) {
    Identities recorded = {0};
    Str bytes;
    *identity = (SceneIdentity){.file = str_format(run->arena, "%.*s" IDENTITY_SUFFIX, STR_ARG(scene->file))};
    bool has_scene = run_read_product(run, (JobName){JOB_IMPORT, scene->name}, PRODUCT_THINGS, &bytes) == PRODUCT_FOUND;
    if (!read_record(run, scene, diags, identity, &recorded) || !has_scene)
        return false;
    Things things = things_load(run->arena, bytes);
    identity->identified = identify(run->arena, recorded, &things);
    return true;
}

// Git may have given it other line ends, and an editor may have added blank lines. An older heading is no
// reason to write it, or to fail a build under --locked.
static bool has_same_lines(Str a, Str b) {
    str_cut(&a, '\n');
    str_cut(&b, '\n');
    for (a = str_trim(a), b = str_trim(b); a.size && b.size; a = str_trim(a), b = str_trim(b))
        if (!str_equal(str_trim(str_cut(&a, '\n')), str_trim(str_cut(&b, '\n'))))
            return false;
    return a.size == b.size;
}

bool scene_record_step(Arena *arena, const SceneIdentity *identity, SourceStep *step) {
    if (!identity->is_recorded)
        return false;
    *step = (SourceStep){str_copy(arena, identity->file),
                         .bytes = identities_write(arena, &identity->identified.identities),
                         .former = identity->bytes.data ? digest_of(identity->bytes) : (Digest){0}};
    return !has_same_lines(step->bytes, text_decode(arena, identity->bytes));
}

static void note_renames(Run *run, const Asset *scene, const Identified *identified) {
    for (size_t i = 0; i < identified->changes.count; i++) {
        const Change *change = &identified->changes.items[i];
        if (change->thing == THING_SLOT || change->by_stamp ||
            (change->kind != CHANGE_RENAMED && change->kind != CHANGE_MOVED))
            continue;
        Str former = thing_label(run->arena, change->thing, change->former_path);
        Str present =
            thing_label(run->arena, change->thing, identified->identities.of[change->thing].items[change->entry].path);
        diag_report(run->diags, DIAG_NODE_RENAMED, place_of_file(scene->file),
                    "\"%.*s\" is now \"%.*s\"; what refers to it follows", STR_ARG(former), STR_ARG(present));
    }
}

void job_identify(Run *run) {
    const Asset *scene = job_subject(run);
    SceneIdentity identity;
    SourceStep step;
    if (!scene || !scene_identify(run, scene, run->diags, &identity)) {
        run_block(run);
        return;
    }
    SceneKeys keys = identified_keys(run->arena, &identity.identified);
    note_renames(run, scene, &identity.identified);
    run_put_product(run, PRODUCT_KEYS, scene_keys_save(run->arena, &keys));
    run_put_product(run, PRODUCT_LINEAGE, lineage_save(run->arena, &identity.identified));
    if (identified_has_renames(&identity.identified))
        run_put_product(run, PRODUCT_RENAMES, (Str){0});
    if (!scene_record_step(run->arena, &identity, &step))
        return;
    run_ask_for_visits(run);
    Buffer product = {.arena = run->arena};
    buffer_add_bytes(&product, &step.former, sizeof step.former);
    buffer_add(&product, step.bytes);
    run_put_product(run, PRODUCT_RECORD, buffer_text(&product));
}

static void save_record(const Pipeline *pipeline, Arena *scratch, const SourceStep *step) {
    Place place = place_of_file(step->path);
    if (pipeline->locked) {
        diag_report(pipeline->diags, DIAG_IDENTITY_STALE, place, "the identity file is %s",
                    step->former.low ? "out of date" : "missing");
        diag_note(pipeline->diags, "fix: run precast build without --locked, and commit this file with its scene");
        return;
    }
    Str reason = pipeline->dry ? (Str){0} : source_unlock(scratch, pipeline->project, step->path);
    if (!reason.size && !pipeline->dry)
        reason = source_take_step(scratch, pipeline->project, step);
    if (reason.size) {
        diag_report(pipeline->diags, DIAG_IDENTITY_UNSAVED, place,
                    "the identity file cannot be brought up to date: %.*s", STR_ARG(reason));
        diag_note(pipeline->diags,
                  "this build matched in memory; the next export will be matched against the older record");
    }
}

void identities_save(Pipeline *pipeline) {
    Arena scratch = {0};
    size_t cursor = 0;
    for (const Job *job; (job = build_next_visited(pipeline->build, &cursor)); arena_reset(&scratch)) {
        Str bytes;
        if (build_job_name(job).kind != JOB_IDENTIFY ||
            !build_product(pipeline->build, job, PRODUCT_RECORD, &scratch, &bytes))
            continue;
        Str file = assets_find(&pipeline->project->assets, build_job_name(job).subject)->file;
        SourceStep step = {str_format(&scratch, "%.*s" IDENTITY_SUFFIX, STR_ARG(file)),
                           .bytes = str_skip(bytes, sizeof(Digest))};
        memcpy(&step.former, bytes.data, sizeof step.former);
        save_record(pipeline, &scratch, &step);
    }
    arena_free(&scratch);
}
