// The project as it was at one moment, held open for editing. It takes no lock, so builds go on beside it.
//
// It reads each file once. After a change on the disk, open a new one.
#pragma once

#include "edit/draft.h"
#include "pipeline/pipeline.h"

typedef struct Workspace {
    Arena arena;
    ProjectOptions options;
    int64_t time; // When it was opened.
    Project project;
    Pipeline *pipeline;
    const TypeSet *types;
    Reader *reader;
    PrefabRules rules; // With the drafts. Orphans are warnings.
    Str cooked_folder; // Absolute.
} Workspace;

// `options` and `drafts` have to outlive it. Null if the settings or the types have errors.
Workspace *workspace_open(const ProjectOptions *options, Drafts *drafts, Diags *diags);
// After its stages. It accepts null.
void workspace_close(Workspace *workspace);

// Reports the errors that a build of the asset would, which have their places where a stage only knows that it failed.
void workspace_report_errors(const Workspace *workspace, Str name, Diags *diags);

// Builds these assets and what they need. It waits for any other build.
void workspace_cook(const Workspace *workspace, const StrVec *names, Diags *diags);
