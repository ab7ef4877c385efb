// The jobs that cook a file as it is, or as a tool leaves it.
#include "base/path.h"
#include "pipeline/job_reader.h"
#include "pipeline/tool_run.h"

// Any file might have a path as short as "/src" in it by chance.
enum { SHORTEST_TELLING_PATH = 8 };

static const Asset *claim_subject(Run *run, AssetKind kind) {
    run_claim_output(run, cooked_file_name(run->arena, run->subject));
    const Asset *asset = job_subject(run);
    if (asset && asset->kind == kind)
        return asset;
    run_block(run);
    return NULL;
}

static void put_file(Run *run, const Asset *asset, Str bytes) {
    CookRequest request = {run->arena, NULL, run->diags, asset->name, .file = asset->file};
    run_put_output(run, cooked_file_name(run->arena, asset->name), cook_file(&request, bytes).bytes);
}

void job_copy(Run *run) {
    const Asset *asset = claim_subject(run, ASSET_COPIED);
    if (!asset)
        return;
    ToolInputs inputs = job_tool_inputs(run);
    Found source = tool_inputs_read(&inputs, asset->file);
    if (found_file_or_report(&source, asset->file, place_of_file(asset->file), run->diags) && !pipeline_of(run)->dry)
        put_file(run, asset, source.bytes);
}

static void warn_of_path(Run *run, const Asset *asset, Str bytes, Str path, const char *what) {
    if (path.size < SHORTEST_TELLING_PATH || str_find_text(bytes, path) == NOT_FOUND)
        return;
    diag_lower_to_warning(run->diags, diag_report(run->diags, DIAG_NOT_REPRODUCIBLE, place_of_file(asset->file),
                                                  "the tool wrote the path of %s into its result", what));
    diag_note(run->diags, "fix: give it an option that leaves paths out, so that every checkout gets the same bytes");
}

// A dry build starts no tool, since it could not promise what that writes.
void job_tool(Run *run) {
    const Asset *asset = claim_subject(run, ASSET_MADE);
    if (!asset)
        return;
    run_depend_on_fact(run, FACT_TOOL_RULES, asset->name);
    Tool tool = tool_for(run->arena, &pipeline_of(run)->project->settings, asset->name);
    ToolInputs inputs = job_tool_inputs(run);
    ToolResult result;
    if (pipeline_of(run)->dry) {
        tool_prepare(&inputs, &tool, asset->file);
        run_depend_on_former_files(run);
    } else if (tool_run(&inputs, &tool, asset->file, &result)) {
        warn_of_path(run, asset, result.bytes, inputs.root, "the project's folder");
        warn_of_path(run, asset, result.bytes, result.temporary_folder, "its temporary folder");
        put_file(run, asset, result.bytes);
    }
}
