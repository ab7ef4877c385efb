#include "precast/reports.h"

#include "base/path.h"
#include "pipeline/notify.h"
#include "precast/output.h"
#include "precast/result_files.h"

static void write_report(Call *call, OptionId option, Str (*format)(Arena *, const Verdict *), const Verdict *verdict) {
    if (call_has(call, option))
        result_file_write(call, call_option(call, option), format(call->arena, verdict));
}

// Whoever broke the settings is told too, as long as they are still JSON.
static Project what_is_readable(Arena *arena) {
    Project project = {os_disk(), .root = project_find_root(arena)};
    Str bytes;
    if (project.fs->read(project.fs, arena, path_join(arena, project.root, STR(SETTINGS_FILE)), &bytes) == 0)
        project.settings.json = json_parse(arena, STR(SETTINGS_FILE), bytes, (JsonOptions){0}, NULL);
    return project;
}

void report_build(Call *call, const Project *project, BuildCounts counts) {
    if (call->diags->list.count && call->diags->list.items[0].code == DIAG_USAGE)
        return;
    Project remains = project ? (Project){0} : what_is_readable(call->arena);
    project = project ? project : &remains;
    Diags *said_already = diags_create(call->arena);
    BlameSettings blame = blame_settings_read(call->arena, project->settings.json, said_already);
    NotifySettings channels = notify_settings_read(call->arena, project->settings.json, said_already);
    bool is_for_others = call_has(call, OPTION_NOTIFY) || call_has(call, OPTION_JUNIT) || call_has(call, OPTION_REPORT);
    Verdict verdict = {
        path_file_name(project->root), counts, call->diags,
        blame_errors(call->arena, project, &blame, is_for_others ? BLAME_THOROUGHLY : BLAME_QUICKLY, call->diags)};
    if (call_has(call, OPTION_NOTIFY))
        notify(call->arena, &channels, &verdict);
    write_report(call, OPTION_JUNIT, verdict_as_junit, &verdict);
    write_report(call, OPTION_REPORT, verdict_as_json, &verdict);
}

void report_counts(Call *call, Str output_folder, BuildCounts counts) {
    size_t errors = call->diags->error_count;
    Str outcome = errors ? str_format(call->arena, "%zu error%s", errors, plural(errors))
                         : str_format(call->arena, "%.*s is up to date", STR_ARG(output_folder));
    if (!errors && call->operands.count)
        outcome = STR("Done");
    call->summary = str_format(call->arena, "%.*s: %zu built, %zu cached, %zu fresh, %zu failed", STR_ARG(outcome),
                               counts.built, counts.cached, counts.fresh, counts.failed);
    if (call_option(call, OPTION_CLUSTER).size)
        call->summary = str_format(call->arena, "%.*s; %zu on the cluster", STR_ARG(call->summary), counts.remote);
    if (!call->json)
        return;
    json_write_uint(json_member(call->json, "built"), counts.built);
    json_write_uint(json_member(call->json, "cached"), counts.cached);
    json_write_uint(json_member(call->json, "fresh"), counts.fresh);
    json_write_uint(json_member(call->json, "failed"), counts.failed);
    json_write_uint(json_member(call->json, "remote"), counts.remote);
}
