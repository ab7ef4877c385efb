#include "builder/save.h"

typedef struct Saving {
    Query query;
    Save *save;
    Plan plan;
} Saving;

void save_leave_out(const Save *save, uint32_t subject, Str what, const char *why) {
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file), "%.*s of \"%.*s\" is not saved: %s",
                STR_ARG(what), STR_ARG(save->subjects.items[subject].label), why);
}

static void ask(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)arena, (void)diags;
    Saving *saving = (Saving *)query;
    saving->plan.reader = reader;
    save_plan(saving->save, &saving->plan);
}

// Whether the file was written. Faults elsewhere in the project count only if they keep the save from starting.
static bool write_source(Save *save) {
    Diags *elsewhere = diags_create(save->arena);
    Saving saving = {{ask}, save, {save->arena, save->diags, .project = save->project}};
    Pipeline *pipeline = pipeline_open(save->arena, save->project, &(PipelineOptions){.dry = true}, elsewhere);
    if (pipeline_types(pipeline)) {
        save_gather_entities(save);
        save_gather_values(save, pipeline_types(pipeline));
    }
    if (!save->diags->error_count)
        pipeline_ask(pipeline, &saving.query);
    pipeline_finish(pipeline);
    if (!saving.plan.reader && !save->diags->error_count) {
        diags_add_all(save->diags, elsewhere);
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved until the component types can be read");
    }
    bool is_written = !save->diags->error_count && saving.plan.steps.count &&
                      sources_change(save->arena, save->project, &saving.plan.steps, save->diags);
    pipeline_close(pipeline);
    return is_written;
}

static const char *fault_of(const pc_builder *builder, const Save *save) {
    return !builder->options.root.size                ? "the builder has no project"
           : save->context->depth                     ? "the call comes from a host's or a spawner's callback"
           : !save->instance                          ? "the instance is despawned, or not whole yet"
           : !pci_host_can_edit(save->instance->host) ? "the host lacks a callback that reloading needs"
                                                      : NULL;
}

static void save_instance(pc_builder *builder, Save *save) {
    Project *project = ARENA_NEW(save->arena, Project);
    if (!project_open(save->arena, &builder->options, save->diags, project))
        return;
    save->project = project;
    save->name = str_copy(save->arena, str_from(pci_name(save->context, save->instance->prefab->asset->id)));
    const Asset *asset = assets_find(&project->assets, save->name);
    save->file = asset ? asset->file : save->name;
    if (!write_source(save))
        return;
    changes_add_urgent(&builder->lookout.changes, save->file);
    builder_catch_up(builder);
    if (save_adopt(save))
        return;
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                "the changes are saved, but the instance could not take the new version: %s",
                pc_error_message(save->context));
    diag_note(save->diags, "fix: mend that and spawn it anew; a reload would make the added entities a second time");
}

pc_report pc_builder_save(pc_builder *builder, pc_context *context, const pc_save_desc *desc) {
    Arena arena = {0};
    Save save = {&arena, diags_create(&arena), desc, context, .instance = pci_find_instance(context, desc->instance)};
    const char *fault = fault_of(builder, &save);
    if (fault)
        diag_report(save.diags, DIAG_EDIT_REFUSED, (Place){0}, "nothing can be saved: %s", fault);
    else
        save_instance(builder, &save);
    arena_reset(&builder->save_arena);
    pc_report report = builder_report_of(&builder->save_arena, save.diags);
    arena_free(&arena);
    return report;
}
