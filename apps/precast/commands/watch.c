#include "live/watcher.h"
#include "os/tcp.h"
#include "precast/output.h"
#include "precast/reports.h"

#include <stdio.h>

static void begin_line(Call *call) {
    output_begin(call);
    if (call->json)
        call->json->spread_depth = 0;
}

// Each cycle is printed as a command's result is.
static bool report(void *user, const Cycle *cycle) {
    Session *session = user;
    session_clear_bar(session);
    if (!cycle->is_news || call_has(session->call, OPTION_ATTACHED))
        return true;
    Call call = {cycle->arena, cycle->diags, .out = {.arena = cycle->arena}};
    call.options[OPTION_JSON] = session->call->options[OPTION_JSON];
    begin_line(&call);
    report_counts(&call, cycle->output_folder, cycle->counts);
    call.summary = str_format(call.arena, "%.*s (%.0f ms)", STR_ARG(call.summary), cycle->seconds * 1000);
    if (call.json)
        json_write_float(json_member(call.json, "seconds"), (float)cycle->seconds);
    output_end(&call);
    return !ferror(stdout);
}

static void run(Call *call) {
    Session *session = session_create(call, SESSION_COOK);
    WatcherSetup setup = {
        session->project_options,       session->options, report, session, call_option(call, OPTION_LISTEN),
        call_has(call, OPTION_ATTACHED)};
    if (call_has(call, OPTION_LISTEN) && !pcl_is_address(str_copy(call->arena, setup.address).data))
        call_usage_error(call, "--listen takes an address in numbers and a port, such as 0.0.0.0:7400 or [::]:7400");
    setup.pipeline.on_wait = NULL;
    if (!call->diags->error_count)
        watcher_run(call->arena, &setup, call->diags);
    session_clear_bar(session);
    if (!call->json)
        return;
    call->json->spread_depth = 0;
    json_write_bool(json_member(call->json, "stopped"), true);
}

const Command watch_command = {
    .name = "watch",
    .operands = "",
    .options = PROJECT_OPTIONS | CACHE_OPTIONS | OPTION_BIT(OPTION_LOCKED) | OPTION_BIT(OPTION_STRICT) |
               OPTION_BIT(OPTION_LISTEN) | OPTION_BIT(OPTION_ATTACHED),
    .summary = "Builds, and builds again whenever a file is saved.",
    .details = "It runs until Ctrl-C. Meanwhile \"precast build\" asks it, instead of looking at every file.\n"
               "Connected games follow every save, and the editor's unsaved edits.\n"
               "With --json, it prints one object a line for each build.",
    .example = "precast watch",
    .run = run,
};
