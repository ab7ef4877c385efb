// The names and paths in the settings follow what moves.
#include "base/path.h"
#include "pipeline/move.h"

static void rename_patterns(const Mover *mover, Syntax *value) {
    uint32_t index = value ? str_map_get(&mover->by_name, json_string(value->source)) : NO_INDEX;
    if (index != NO_INDEX)
        syntax_set_string(value, mover->names.items[index].to);
    SYNTAX_EACH (item, value)
        rename_patterns(mover, item);
}

static bool is_matched_as_before(const Patterns *patterns, const Renaming *name) {
    // A pattern that is just this name follows it.
    for (size_t i = 0; i < patterns->count; i++)
        if (str_equal(patterns->items[i].glob, name->from))
            return true;
    return patterns_match(patterns, name->from) == patterns_match(patterns, name->to);
}

static void warn_of_globs(Mover *mover) {
    Plan *plan = mover->plan;
    const Settings *settings = &plan->project->settings;
    VEC_EACH (const Renaming, name, &mover->names) {
        bool is_same = is_matched_as_before(&settings->roots, name);
        for (size_t i = 0; i < settings->rules.count; i++)
            is_same &= is_matched_as_before(&settings->rules.items[i].match, name);
        if (!is_same && asset_kind_of(&plan->project->settings, name->to) != ASSET_FILE)
            diag_report(plan->diags, DIAG_EDIT_PARTIAL, place_of_file(STR(SETTINGS_FILE)),
                        "the roots or rules that match %.*s are not those that matched %.*s", STR_ARG(name->to),
                        STR_ARG(name->from));
    }
}

// Where a folder goes if it is moved whole, by itself or inside another.
static Str folder_destination(const Mover *mover, Str folder) {
    const Plan *plan = mover->plan;
    const Assets *assets = assets_all(&plan->project->assets);
    Str name = project_name_of_path(plan->arena, plan->project, path_join(plan->arena, plan->project->root, folder));
    Str rest;
    if (!name.size || !path_is_below(name, mover->from, &rest))
        return folder;
    for (size_t i = 0; i < assets->count; i++) {
        Str place = mover_destination(mover, assets->items[i].file);
        if (path_is_below(assets->items[i].file, folder, &rest) && rest.size < place.size)
            return str_prefix(place, place.size - rest.size - 1);
    }
    return folder;
}

// A path, or a list of them.
static void follow_paths(const Mover *mover, Syntax *value, Str (*destination)(const Mover *, Str)) {
    Str path = value ? path_normalize(mover->plan->arena, json_string(value->source)) : (Str){0};
    if (path.size && !str_equal(destination(mover, path), path))
        syntax_set_string(value, destination(mover, path));
    SYNTAX_EACH (item, value && syntax_kind(value) == JSON_ARRAY ? value : NULL)
        follow_paths(mover, item, destination);
}

// A pattern follows if it is just the asset's name.
static void rewrite(const Mover *mover, Syntax *settings) {
    static const char *const rule_paths[] = {"schema", "manifest", "script"};
    rename_patterns(mover, syntax_find(settings, STR("roots")));
    follow_paths(mover, syntax_find(settings, STR("types")), mover_destination);
    follow_paths(mover, syntax_find(settings, STR("include")), folder_destination);
    follow_paths(mover, syntax_find(settings, STR("image_folders")), folder_destination);
    SYNTAX_EACH (rule, syntax_find(settings, STR("rules"))) {
        rename_patterns(mover, syntax_find(rule, STR("match")));
        for (size_t i = 0; i < COUNT_OF(rule_paths); i++)
            follow_paths(mover, syntax_find(rule, str_from(rule_paths[i])), mover_destination);
    }
}

void mover_follow_in_settings(Mover *mover) {
    Plan *plan = mover->plan;
    const Patterns *image_folders = &plan->project->settings.image_folders;
    for (size_t i = 0; i < image_folders->count; i++)
        VEC_PUSH(plan->arena, &mover->image_folders,
                 (Pattern){.glob = folder_destination(mover, image_folders->items[i].glob)});
    warn_of_globs(mover);
    Transaction transaction;
    Found file = plan->reader->read_file(plan->reader, STR(SETTINGS_FILE));
    // The names in its rules' manifests may have been rewritten already.
    size_t earlier = 0;
    size_t count = plan->steps.count;
    while (earlier < count && !str_is(plan->steps.items[earlier].path, SETTINGS_FILE))
        earlier++;
    if (file.outcome != OUTCOME_FOUND ||
        !transaction_open(&transaction, plan->arena, STR(SETTINGS_FILE),
                          earlier < count ? plan->steps.items[earlier].bytes : file.bytes, plan->diags))
        return;
    rewrite(mover, transaction.draft);
    plan_commit(plan, &transaction);
    if (earlier < count && plan->steps.count > count)
        plan->steps.items[earlier].bytes = plan->steps.items[--plan->steps.count].bytes;
}
