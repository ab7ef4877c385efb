#include "pipeline/impact.h"

#include "base/path.h"
#include "pipeline/identities.h"
#include "pipeline/job_reader.h"

typedef struct Assessor {
    Query query;
    Plan plan;
    Str scene;
    Str record; // As the present export leaves it.
    Mentions mentions;
    const Mentions *mentions_after;
    StrVec unchecked; // Broken files that may lose something.
    Impact *impact;
    bool is_recorded;
    bool is_answered;
} Assessor;

static void ask_before(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)arena, (void)diags;
    Assessor *assessor = (Assessor *)query;
    Plan *plan = &assessor->plan;
    SceneIdentity identity;
    plan->reader = reader;
    const Asset *scene = job_reader_scene(reader, assessor->scene, plan->diags);
    if (!scene || !plan_identify(plan, scene, &identity))
        return;
    assessor->is_recorded = identity.is_recorded;
    SourceStep step;
    if (scene_record_step(plan->arena, &identity, &step))
        VEC_PUSH(plan->arena, &assessor->impact->records, step);
    assessor->record =
        identity.is_recorded ? step.bytes : identities_write(plan->arena, &identity.identified.identities);
    assessor->scene = scene->name;
    Mentions all = plan_mentions(plan, scene->name);
    assessor->mentions.faulty = all.faulty;
    for (size_t i = 0; i < all.list.count; i++)
        if (!all.list.items[i].mention.tail.size)
            VEC_PUSH(plan->arena, &assessor->mentions.list, all.list.items[i]);
}

static ThingChange describe(Arena *arena, const Identities *identities, const Change *change) {
    const Entry *entry = &identities->of[change->thing].items[change->entry];
    ThingChange described = {change->thing,
                             change->kind,
                             str_copy(arena, change->former_path),
                             str_copy(arena, entry->is_gone ? (Str){0} : entry->path),
                             {0}};
    for (size_t i = 0; i < entry->candidates.count; i++)
        VEC_PUSH(arena, &described.closest,
                 str_copy(arena, identities_owner(identities, change->thing, entry->candidates.items[i].key)->path));
    return described;
}

static bool has_lost_a_node(const Identities *identities) {
    for (size_t i = 0; i < identities->of[THING_NODE].count; i++)
        if (identities->of[THING_NODE].items[i].is_gone)
            return true;
    return false;
}

// Finding them resolves every prefab, so it is done only if they are needed, and once.
static const Mentions *mentions_after(Assessor *assessor) {
    if (!assessor->mentions_after) {
        Mentions found = plan_mentions(&assessor->plan, assessor->scene);
        assessor->mentions_after = arena_copy(assessor->plan.arena, &found, 1, sizeof found);
    }
    return assessor->mentions_after;
}

// While an instance is there, an address into it is about the scene inside. Only now is it about this one.
static void add_lost_instances(Assessor *assessor) {
    const Mentions *after = mentions_after(assessor);
    VEC_EACH (const Heard, heard, &after->list)
        if (heard->mention.tail.size)
            VEC_PUSH(assessor->plan.arena, &assessor->mentions.list, *heard);
}

// A scene without a record is known by its names alone, so all that is in the new export counts as added.
static void compare_names(Assessor *assessor, Arena *arena, const Identities *after) {
    Arena *keep = assessor->plan.arena;
    Impact *impact = assessor->impact;
    Identities before;
    size_t kept = 0;
    identities_read(arena, assessor->scene, assessor->record, diags_create(arena), &before);
    for (size_t i = 0; i < impact->changes.count; i++)
        if (!identities_owner(&before, impact->changes.items[i].thing, impact->changes.items[i].after))
            impact->changes.items[kept++] = impact->changes.items[i];
    impact->changes.count = kept;
    impact->affected.count = 0;
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++)
        for (size_t i = 0; i < before.of[kind].count; i++)
            if (!identities_owner(after, kind, before.of[kind].items[i].path))
                VEC_PUSH(keep, &impact->changes,
                         (ThingChange){kind, CHANGE_REMOVED, .before = str_copy(keep, before.of[kind].items[i].path)});
    for (size_t i = 0; i < assessor->mentions.list.count; i++) {
        const Heard *heard = &assessor->mentions.list.items[i];
        if (heard->mention.thing != THING_KIND_COUNT &&
            !identities_owner(after, heard->mention.thing, heard->mention.path))
            VEC_PUSH(keep, &impact->affected, (Affected){heard, .before = heard->mention.path});
    }
}

static bool may_orphan(const Impact *impact) {
    VEC_EACH (const ThingChange, change, &impact->changes)
        if (change->kind == CHANGE_REMOVED || change->kind == CHANGE_DOUBTFUL || change->kind == CHANGE_MOVED)
            return true;
    return false;
}

// A file that is broken with either export cannot say all that it would lose.
static StrVec find_unchecked(Assessor *assessor) {
    Plan *plan = &assessor->plan;
    StrMap was_faulty = {0};
    StrVec stays_faulty = {0};
    VEC_EACH (const Str, file, &assessor->mentions.faulty)
        str_map_add(plan->arena, &was_faulty, *file, 0);
    const Mentions *after = mentions_after(assessor);
    VEC_EACH (const Str, file, &after->faulty)
        if (str_map_get(&was_faulty, *file) != NO_INDEX)
            VEC_PUSH(plan->arena, &stays_faulty, *file);
    return plan_likely_users(plan, &stays_faulty, assessor->scene);
}

static void ask_after(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    Assessor *assessor = (Assessor *)query;
    Arena *keep = assessor->plan.arena;
    SceneIdentity identity;
    if (!scene_identify(((JobReader *)reader)->run, job_reader_scene(reader, assessor->scene, diags), diags, &identity))
        return;
    const Identified *identified = &identity.identified;
    IdMap changed = {0};
    assessor->plan.reader = reader;
    if (has_lost_a_node(&identified->identities))
        add_lost_instances(assessor);
    for (uint32_t i = 0; i < identified->changes.count; i++) {
        const Change *change = &identified->changes.items[i];
        ThingChange described = describe(keep, &identified->identities, change);
        VEC_PUSH(keep, &assessor->impact->changes, described);
        id_map_add(arena, &changed, (uintptr_t)&identified->identities.of[change->thing].items[change->entry], i);
    }
    for (size_t i = 0; i < assessor->mentions.list.count; i++) {
        const Heard *heard = &assessor->mentions.list.items[i];
        const Entry *entry = heard->mention.thing == THING_KIND_COUNT
                                 ? NULL
                                 : identities_owner(&identified->identities, heard->mention.thing, heard->mention.path);
        uint32_t change = id_map_get(&changed, (uintptr_t)entry);
        Str before = change == NO_INDEX ? (Str){0} : identified->changes.items[change].former_path;
        if (entry && (entry->is_gone || change != NO_INDEX))
            VEC_PUSH(keep, &assessor->impact->affected,
                     (Affected){heard, str_copy(keep, before.size ? before : entry->path),
                                str_copy(keep, entry->is_gone ? (Str){0} : entry->path)});
    }
    if (!assessor->is_recorded)
        compare_names(assessor, arena, &identified->identities);
    if (assessor->mentions.faulty.count && may_orphan(assessor->impact))
        assessor->unchecked = find_unchecked(assessor);
    assessor->is_answered = true;
}

static Diags *dry_build(Assessor *assessor, const PipelineOptions *options,
                        void (*ask)(Query *, Arena *, Reader *, Diags *)) {
    Arena *arena = assessor->plan.arena;
    Diags *diags = diags_create(arena);
    Pipeline *pipeline = pipeline_open(arena, assessor->plan.project, options, diags);
    assessor->query.ask = ask;
    pipeline_request_everything(pipeline);
    if (ask)
        pipeline_ask(pipeline, &assessor->query);
    pipeline_finish(pipeline);
    pipeline_close(pipeline);
    return diags;
}

static Str key_of(Arena *arena, const Diagnostic *diagnostic) {
    return str_format(arena, "%d %u %u %.*s", (int)diagnostic->code, diagnostic->line, diagnostic->column,
                      STR_ARG(diagnostic->file));
}

// Other faults of the project are not this export's doing, but an orphan of this scene that it fails to cure is.
// Returns how many of those there are.
static size_t report_news(Arena *arena, const Diags *before, const Diags *after, Str scene, Diags *diags) {
    size_t old_count = 0;
    StrMap known = {0};
    for (size_t i = 0; i < before->list.count; i++)
        str_map_add(arena, &known, key_of(arena, &before->list.items[i]), 0);
    for (size_t i = 0; i < after->list.count; i++) {
        const Diagnostic *diagnostic = &after->list.items[i];
        bool is_uncured = diagnostic->code == DIAG_ORPHAN && str_find_text(diagnostic->message, scene) != NOT_FOUND;
        bool is_old = diagnostic->code != DIAG_TOO_MANY && str_map_get(&known, key_of(arena, diagnostic)) != NO_INDEX;
        if (diagnostic->severity != SEVERITY_NOTE && diagnostic->code != DIAG_DEPENDENCY_FAILED &&
            (is_uncured || !is_old))
            diag_add_copy(diags, diagnostic);
        old_count += is_uncured && is_old && diagnostic->severity == SEVERITY_ERROR;
    }
    return old_count;
}

static Str orphan_key(Arena *arena, Str file, uint32_t line, Str written) {
    return str_format(arena, "%u %.*s\n%.*s", line, STR_ARG(file), STR_ARG(written));
}

// A reference may follow its node to a place where it cannot apply, such as below a removed entity. And one that is
// lost may lie past the limit on diagnostics, where an old orphan cannot be told from a new one.
static void match_orphans(Arena *arena, const Diags *after, Impact *impact, Diags *diags) {
    StrMap listed = {0};
    StrMap unsure_files = {0};
    bool is_cut = false;
    VEC_EACH (const Diagnostic, each, &after->list) {
        is_cut |= each->code == DIAG_TOO_MANY;
        if (each->code == DIAG_ORPHAN)
            str_map_add(arena, &listed, orphan_key(arena, each->file, each->line, each->address), 0);
    }
    for (size_t i = 0; i < impact->affected.count && (listed.count || is_cut); i++) {
        Affected *affected = &impact->affected.items[i];
        const Heard *heard = affected->heard;
        uint32_t next = (uint32_t)unsure_files.count;
        if (str_map_get(&listed, orphan_key(arena, heard->file, heard->line, heard->mention.written)) != NO_INDEX)
            affected->after = (Str){0};
        else if (is_cut && !affected->after.size && str_map_add(arena, &unsure_files, heard->file, next) == next)
            diag_add_copy(diags, &(Diagnostic){DIAG_ORPHAN, SEVERITY_ERROR,
                                               STR("there are too many problems to tell which orphans here are new"),
                                               .file = heard->file});
    }
}

// For one that no listener has heard of.
static void add_reported_orphan(Arena *arena, const Diagnostic *orphan, Impact *impact) {
    Str note = orphan->notes.count ? orphan->notes.items[0] : (Str){0};
    Heard heard = {{MENTION_OVERRIDE, .written = orphan->address, .thing = THING_NODE},
                   orphan->file,
                   .line = orphan->line,
                   .values = str_starts_with(note, ORPHAN_KEPT) ? str_skip(note, strlen(ORPHAN_KEPT)) : (Str){0}};
    VEC_PUSH(arena, &impact->affected, (Affected){.heard = arena_copy(arena, &heard, 1, sizeof heard)});
}

// Another engine's overrides name objects by its own ids.
static void add_foreign_orphans(Arena *arena, const Project *project, const Diags *news, Impact *impact) {
    VEC_EACH (const Diagnostic, each, &news->list) {
        const Asset *asset = each->code == DIAG_ORPHAN ? project_asset_of_file(arena, project, each->file) : NULL;
        if (asset && asset_is_translated(&project->settings, asset))
            add_reported_orphan(arena, each, impact);
    }
}

static void report_unchecked(const StrVec *files, Diags *diags) {
    VEC_EACH (const Str, file, files) {
        diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(*file),
                    "this file uses the scene but has errors, so what it would lose is unknown");
        diag_note(diags, "fix: mend what precast check lists");
    }
}

bool impact_assess(Arena *arena, Project *project, const PipelineOptions *options, Str scene, Str file, Diags *diags,
                   Impact *impact) {
    Assessor assessor = {.plan = {arena, diags, .project = project}, .scene = scene, .impact = impact};
    size_t errors = diags->error_count;
    *impact = (Impact){0};
    project->settings.prefab_rules.orphans_warn = false;
    Diags *before = dry_build(&assessor, options, ask_before);
    if (!assessor.record.size) {
        report_news(arena, diags_create(arena), diags->error_count == errors ? before : diags_create(arena), scene,
                    diags);
        return false;
    }
    // Without a record, a scene is known by its names alone.
    project->trial = (Trial){
        assessor.scene, assessor.is_recorded ? assessor.record : identities_write(arena, ARENA_NEW(arena, Identities))};
    ((Asset *)assets_find(&project->assets, assessor.scene))->file = project_path_from_root(arena, project, file);
    const Diags *after = dry_build(&assessor, options, ask_after);
    match_orphans(arena, after, impact, diags);
    impact->old_orphan_count = report_news(arena, before, after, assessor.scene, diags);
    add_foreign_orphans(arena, project, diags, impact);
    report_unchecked(&assessor.unchecked, diags);
    return assessor.is_answered;
}

void impact_assess_new(Arena *arena, Project *project, const PipelineOptions *options, Trial trial, Str file,
                       Diags *diags, Impact *impact) {
    Assessor assessor = {.plan = {arena, diags, .project = project}, .scene = trial.scene};
    project->settings.prefab_rules.orphans_warn = false;
    Diags *known = dry_build(&assessor, options, NULL);
    project->trial = trial;
    assets_add(arena, &project->assets, trial.scene, project_path_from_root(arena, project, file));
    // No folder lists it yet, so a build of everything reaches it only through its users.
    Pipeline *pipeline = pipeline_open(arena, project, options, diags);
    pipeline_request(pipeline, trial.scene);
    pipeline_finish(pipeline);
    pipeline_close(pipeline);
    if (diags->error_count)
        return;
    diags_add_all(known, diags);
    impact->old_orphan_count = report_news(arena, known, dry_build(&assessor, options, NULL), trial.scene, diags);
    VEC_EACH (const Diagnostic, each, &diags->list)
        if (each->code == DIAG_ORPHAN)
            add_reported_orphan(arena, each, impact);
}
