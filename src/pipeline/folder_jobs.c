// A full build finds its assets by jobs, one for each folder. So a new or deleted file is a change like any other.
#include "pipeline/idle.h"
#include "pipeline/jobs.h"
#include "pipeline/schemas.h"

static void follow_asset(Run *run, const Asset *asset) {
    run_follow_up(run, (JobName){job_for_asset(asset), asset->name});
    if (asset->kind == ASSET_SCENE) {
        // With these in the queue, a thread that waits for one scene can work on the next.
        run_follow_up(run, (JobName){JOB_GENERATE, asset->name});
        run_follow_up(run, (JobName){JOB_MESHES, asset->name});
        run_follow_up(run, (JobName){JOB_MATERIALS, asset->name});
    }
}

void job_folder(Run *run) {
    const Pipeline *pipeline = pipeline_of(run);
    const Project *project = pipeline->project;
    const NameFolder *folder = assets_folder(&project->assets, run->subject);
    run_depend_on_fact(run, FACT_FOLDER, run->subject);
    run_depend_on_fact(run, FACT_WANTED, (Str){0});
    diags_add_all(run->diags, folder->problems);
    for (size_t i = 0; i < folder->assets.count; i++) {
        const Asset *asset = &folder->assets.items[i];
        warn_if_idle(run, asset);
        if (!asset->is_ambiguous && has_schemas(&project->settings, asset->name))
            run_follow_up(run, (JobName){JOB_VALIDATE, asset->name});
        if (pipeline->keeps_to_roots ? asset_is_cooked(asset) && patterns_match(&project->settings.roots, asset->name)
                                     : asset_is_made_unasked(asset))
            follow_asset(run, asset);
    }
    for (size_t i = 0; i < folder->inner.count; i++)
        run_follow_up(run, (JobName){JOB_FOLDER, folder->inner.items[i]});
}

void job_project(Run *run) {
    const Project *project = pipeline_of(run)->project;
    run_depend_on_fact(run, FACT_WANTED, (Str){0});
    run_depend_on_fact(run, FACT_EXTRAS, (Str){0});
    run_follow_up(run, (JobName){.kind = JOB_FOLDER});
    warn_of_idle_rules(run);
    for (size_t i = 0; i < pipeline_of(run)->extras.count; i++)
        run_follow_up(run, (JobName){JOB_EXTRA, pipeline_of(run)->extras.items[i]});
    for (size_t i = 0; i < project->settings.roots.count; i++) {
        const Pattern *root = &project->settings.roots.items[i];
        run_depend_on_fact(run, FACT_ASSET_LIST, root->glob);
        if (assets_matching(run->arena, &project->assets, root->glob, NULL).count)
            continue;
        diag_report(run->diags, DIAG_NO_MATCH, root->place, "no asset matches this root");
        diag_note(run->diags, "fix: an asset's name is its path below an asset folder, and case counts");
    }
}
