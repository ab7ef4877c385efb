// What the commands that change sources share.
#include "precast/output.h"
#include "precast/session.h"

typedef struct Editing {
    Query query;
    Call *call;
    Plan plan;
    void (*make)(Call *call, Plan *plan);
} Editing;

static void ask(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)arena, (void)diags;
    Editing *editing = (Editing *)query;
    editing->plan.reader = reader;
    editing->make(editing->call, &editing->plan);
}

static void write_plan(JsonWriter *writer, const Plan *plan) {
    json_begin_array(json_member(writer, "files"));
    for (size_t i = 0; i < plan->steps.count; i++) {
        json_begin_object(writer);
        json_write_string(json_member(writer, "file"), plan->steps.items[i].path);
        if (plan->steps.items[i].moved_from.size)
            json_write_string(json_member(writer, "moved_from"), plan->steps.items[i].moved_from);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_begin_array(json_member(writer, "rewrites"));
    for (size_t i = 0; i < plan->rewrites.count; i++) {
        const Rewrite *rewrite = &plan->rewrites.items[i];
        json_begin_object(writer);
        json_write_string(json_member(writer, "file"), rewrite->file);
        json_write_uint(json_member(writer, "line"), rewrite->line);
        json_write_string(json_member(writer, "from"), rewrite->from);
        json_write_raw(json_member(writer, "to"),
                       rewrite->to.data ? json_quoted(plan->arena, rewrite->to) : STR("null"));
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void print_plan(Call *call, const Plan *plan) {
    for (size_t i = 0; i < plan->rewrites.count; i++) {
        const Rewrite *rewrite = &plan->rewrites.items[i];
        output_line(call, 0, "%.*s:%u: %.*s %s%.*s", STR_ARG(rewrite->file), rewrite->line, STR_ARG(rewrite->from),
                    rewrite->to.data ? "-> " : "deleted", STR_ARG(rewrite->to));
    }
    for (size_t i = 0; i < plan->steps.count; i++) {
        const SourceStep *step = &plan->steps.items[i];
        if (step->moved_from.size)
            output_line(call, 0, "Moved %.*s to %.*s", STR_ARG(step->moved_from), STR_ARG(step->path));
        else
            output_line(call, 0, "Wrote %.*s", STR_ARG(step->path));
    }
    if (plan->steps.count == 0)
        call->summary = STR("Nothing needed to change.");
}

void session_edit(Call *call, void (*make)(Call *call, Plan *plan)) {
    Session *session = session_prepare(call, SESSION_DRY);
    if (!session || call->diags->error_count)
        return;
    // Faults elsewhere in the project are not this command's business, unless they keep it from starting.
    Diags *elsewhere = diags_create(call->arena);
    Editing editing = {{ask}, call, {call->arena, call->diags, .project = &session->project}, make};
    session->pipeline = pipeline_open(call->arena, &session->project, &session->options, elsewhere);
    pipeline_ask(session->pipeline, &editing.query);
    session_finish(session);
    for (size_t i = 0; !editing.plan.reader && i < elsewhere->list.count; i++)
        diag_add_copy(call->diags, &elsewhere->list.items[i]);
    bool is_done =
        !call->diags->error_count && sources_change(call->arena, &session->project, &editing.plan.steps, call->diags);
    pipeline_close(session->pipeline);
    if (is_done && call->json)
        write_plan(call->json, &editing.plan);
    else if (is_done)
        print_plan(call, &editing.plan);
}
