// The plans that settle orphans and bring old spellings up to date.
#include "base/suggest.h"
#include "pipeline/identities.h"
#include "pipeline/job_reader.h"
#include "pipeline/plan.h"

static const Asset *identify_named(Plan *plan, Str name, SceneIdentity *identity) {
    const Asset *scene = job_reader_scene(plan->reader, name, plan->diags);
    return scene && plan_identify(plan, scene, identity) ? scene : NULL;
}

static void save_record(Plan *plan, const SceneIdentity *identity) {
    SourceStep step;
    if (scene_record_step(plan->arena, identity, &step))
        VEC_PUSH(plan->arena, &plan->steps, step);
}

static void report_unknown(Plan *plan, const Asset *scene, const Identities *identities, ThingKind kind, Str path,
                           bool wants_gone) {
    Suggestions suggestions = {.wrong = path};
    for (size_t i = 0; i < identities->of[kind].count; i++)
        if (identities->of[kind].items[i].is_gone == wants_gone)
            suggest_offer(&suggestions, identities->of[kind].items[i].path);
    diag_report(plan->diags, DIAG_UNKNOWN_NAME, place_of_file(scene->file),
                wants_gone ? "no %s was ever \"%.*s\", and no file says so%.*s"
                           : "the scene has no one %s \"%.*s\"%.*s",
                THING_WORDS[kind], STR_ARG(path), STR_ARG(suggest_text(plan->arena, &suggestions)));
}

typedef struct Lost {
    ThingKind kind;
    Str key;
} Lost;

static bool is_about(const Mention *mention, const Lost *lost) {
    return mention->thing == lost->kind && str_equal(mention->key, lost->key);
}

// Files may use a path from before the scene had a record, but a path that nothing uses is a slip.
static bool is_mentioned(Plan *plan, const Asset *scene, const Lost *lost) {
    Mentions mentions = plan_mentions(plan, scene->name);
    for (size_t i = 0; i < mentions.list.count; i++)
        if (is_about(&mentions.list.items[i].mention, lost))
            return true;
    return false;
}

static const Heard *first_use(const Mentions *mentions, ThingKind kind, Str path) {
    for (size_t i = 0; i < mentions->list.count; i++)
        if (mentions->list.items[i].mention.thing == kind && str_equal(mentions->list.items[i].mention.path, path))
            return &mentions->list.items[i];
    return NULL;
}

// All the paths of a thing go where it goes, so work that was meant for the one it leaves would go along.
static void link_unless_shared(Plan *plan, const Asset *scene, SceneIdentity *identity, Lost former, Str present) {
    Mentions mentions = plan_mentions(plan, scene->name);
    const Identities *identities = &identity->identified.identities;
    const Entry *entry = identities_owner(identities, former.kind, former.key);
    bool leaves_one = entry && !entry->is_gone && entry != identities_owner(identities, former.kind, present);
    const Heard *left =
        leaves_one && !str_equal(entry->path, former.key) ? first_use(&mentions, former.kind, entry->path) : NULL;
    const Heard *joined =
        entry != identities_owner(identities, former.kind, present) ? first_use(&mentions, former.kind, present) : NULL;
    Arena *arena = ((JobReader *)plan->reader)->run->arena;
    if (left) {
        diag_report(plan->diags, DIAG_EDIT_REFUSED, place_of_file(scene->file),
                    "\"%.*s\" is \"%.*s\" today, and %.*s:%u uses that name, so it would be moved too",
                    STR_ARG(former.key), STR_ARG(entry->path), STR_ARG(left->file), left->line);
        diag_note(plan->diags, "fix: to take back a relink, restore the identity file from version control");
    } else if (!identified_relink(arena, &identity->identified, former.kind, former.key, present).size) {
        report_unknown(plan, scene, identities, former.kind, present, false);
    } else {
        if (joined)
            diag_report(plan->diags, DIAG_EDIT_NOTE, place_of_file(joined->file),
                        "line %u refers to \"%.*s\" already; both paths now mean one thing, with the id of \"%.*s\"",
                        joined->line, STR_ARG(present), STR_ARG(former.key));
        save_record(plan, identity);
    }
}

void plan_relink(Plan *plan, Str scene_name, Str former, Str present) {
    SceneIdentity identity;
    const Asset *scene = identify_named(plan, scene_name, &identity);
    ThingKind kind;
    ThingKind present_kind;
    former = thing_from_label(former, &kind);
    present = thing_from_label(present, &present_kind);
    if (!scene)
        return;
    const Identities *identities = &identity.identified.identities;
    if (!identity.is_recorded)
        diag_report(plan->diags, DIAG_EDIT_REFUSED, place_of_file(scene->file),
                    "this scene has no record to hold the link, since it is another engine's or a rule says "
                    "\"identity\": false; write the new address in the overrides");
    else if (kind != present_kind)
        diag_report(plan->diags, DIAG_EDIT_REFUSED, place_of_file(scene->file), "a %s cannot become a %s",
                    THING_WORDS[kind], THING_WORDS[present_kind]);
    else if (!identities_owner(identities, kind, former) && !is_mentioned(plan, scene, &(Lost){kind, former}))
        report_unknown(plan, scene, identities, kind, former, true);
    else
        link_unless_shared(plan, scene, &identity, (Lost){kind, former}, present);
}

static Str without_lost(const Mention *mention, void *lost) {
    return is_about(mention, lost) ? (Str){0} : mention->written;
}

static void note_faulty(Plan *plan, const Mentions *mentions) {
    for (size_t i = 0; i < mentions->faulty.count; i++)
        diag_report(plan->diags, DIAG_EDIT_PARTIAL, place_of_file(mentions->faulty.items[i]),
                    "this file has errors, so some of it may have been left as it was; precast check lists them");
}

void plan_drop(Plan *plan, Str scene_name, Str former) {
    SceneIdentity identity;
    const Asset *scene = identify_named(plan, scene_name, &identity);
    Lost lost;
    lost.key = former = thing_from_label(former, &lost.kind);
    const Entry *entry = scene ? identities_owner(&identity.identified.identities, lost.kind, former) : NULL;
    if (entry && !entry->is_gone) {
        diag_report(plan->diags, DIAG_EDIT_REFUSED, place_of_file(scene->file),
                    "\"%.*s\" is still in the scene, so nothing was dropped", STR_ARG(former));
        diag_note(plan->diags, "if it has orphans, a property, manifest, script or override leaves it out; "
                               "take that back, or delete them in their files");
    }
    if (!scene || (entry && !entry->is_gone))
        return;
    lost.key = entry ? entry->key : former;
    Mentions mentions = plan_mentions(plan, scene->name);
    plan_rewrite(plan, &mentions, without_lost, &lost);
    note_faulty(plan, &mentions);
    if (!entry && plan->rewrites.count == 0)
        report_unknown(plan, scene, &identity.identified.identities, lost.kind, former, true);
}

static Str as_today(const Mention *mention, void *user) {
    (void)user;
    return mention->today;
}

void plan_migrate(Plan *plan) {
    Mentions mentions = plan_mentions(plan, (Str){0});
    StrMap saved = {0};
    plan_rewrite(plan, &mentions, as_today, NULL);
    note_faulty(plan, &mentions);
    // Today's paths mean something only once they are on record.
    for (uint32_t i = 0; i < mentions.list.count; i++) {
        const Mention *mention = &mentions.list.items[i].mention;
        SceneIdentity identity;
        if (mention->thing != THING_KIND_COUNT && !str_equal(mention->today, mention->written) &&
            str_map_add(plan->arena, &saved, mention->asset, i) == i && identify_named(plan, mention->asset, &identity))
            save_record(plan, &identity);
    }
}
