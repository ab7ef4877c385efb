#include "pipeline/plan.h"

#include "base/path.h"
#include "pipeline/job_reader.h"

bool plan_identify(Plan *plan, const Asset *scene, SceneIdentity *identity) {
    size_t errors = plan->diags->error_count;
    if (scene_identify(((JobReader *)plan->reader)->run, scene, plan->diags, identity))
        return true;
    if (plan->diags->error_count == errors)
        diag_report(plan->diags, DIAG_DEPENDENCY_FAILED, place_of_file(scene->file),
                    "this scene cannot be read; precast inspect says why");
    return false;
}

bool plan_file_exists(const Plan *plan, Str file) {
    return source_exists(plan->arena, plan->project, file);
}

void plan_commit(Plan *plan, Transaction *transaction) {
    const Found *file = &transaction->document;
    SourceStep step = {file->file, .former = digest_of(file->bytes)};
    Diff diff;
    if (transaction_commit(transaction, &diff, NULL) && diff.document.count &&
        diff_apply(transaction->arena, &diff.document, file->file, file->bytes, plan->diags, &step.bytes)) {
        step.bytes = str_copy(plan->arena, step.bytes);
        VEC_PUSH(plan->arena, &plan->steps, step);
    }
}
