// The plan for moving assets: the files, their side files, and all that names them.
#include "pipeline/move.h"
#include "base/path.h"
#include "base/text.h"
#include "import/o3de/manifest.h"
#include "import/unity/files.h"
#include "os/program.h"
#include "pipeline/identities.h"
#include "pipeline/packages.h"

// Unity gives every file a .meta, side files too.
static const char *const SIDE_SUFFIXES[] = {IDENTITY_SUFFIX,
                                            MANIFEST_SUFFIX,
                                            ASSETINFO_SUFFIX,
                                            META_SUFFIX,
                                            IDENTITY_SUFFIX META_SUFFIX,
                                            MANIFEST_SUFFIX META_SUFFIX,
                                            ASSETINFO_SUFFIX META_SUFFIX};

static void refuse(Mover *mover, Str file, const char *why) {
    diag_report(mover->plan->diags, DIAG_EDIT_REFUSED, place_of_file(file), "nothing was moved: %s", why);
}

void mover_move_file(Mover *mover, Str from, Str to) {
    Plan *plan = mover->plan;
    if (str_map_add(plan->arena, &mover->steps_by_file, from, (uint32_t)plan->steps.count) == plan->steps.count)
        VEC_PUSH(plan->arena, &plan->steps, (SourceStep){to, .moved_from = from});
}

Str mover_destination(const Mover *mover, Str file) {
    uint32_t step = str_map_get(&mover->steps_by_file, file);
    return step == NO_INDEX ? file : mover->plan->steps.items[step].path;
}

// Nothing of an artist's is deleted.
static Str set_aside(Mover *mover, Str file) {
    Plan *plan = mover->plan;
    Str place =
        str_format(plan->arena, ".precast/replaced/%08x/%.*s", (unsigned)os_random(), STR_ARG(path_file_name(file)));
    VEC_PUSH(plan->arena, &plan->steps, (SourceStep){place, .moved_from = file});
    return place;
}

// The new export is there already, so only the old one's record and references go to it.
static void replace_scene(Mover *mover, const Asset *old, const Asset *new) {
    Plan *plan = mover->plan;
    SceneIdentity identity;
    if (!plan_identify(plan, new, &identity))
        return;
    if (identities_have_past(&identity.identified.identities))
        refuse(mover, identity.file,
               "the new scene has former names of its own; delete this record if nothing needs them");
    if (identity.bytes.data)
        str_map_add(plan->arena, &mover->freed, str_copy(plan->arena, identity.file), 0);
    if (identity.bytes.data)
        set_aside(mover, str_copy(plan->arena, identity.file));
    Str place = set_aside(mover, old->file);
    diag_report(plan->diags, DIAG_EDIT_NOTE, place_of_file(old->file), "%.*s takes its place; the old file is now %.*s",
                STR_ARG(new->name), STR_ARG(place));
}

static bool has_same_extension(Str a, Str b) {
    return str_equal_folded(path_extension(a), path_extension(b));
}

static void move_side_files(Mover *mover, const Asset *asset, Str file) {
    Plan *plan = mover->plan;
    for (size_t i = 0; i < COUNT_OF(SIDE_SUFFIXES); i++) {
        Str from = str_format(plan->arena, "%.*s%s", STR_ARG(asset->file), SIDE_SUFFIXES[i]);
        Str to = str_format(plan->arena, "%.*s%s", STR_ARG(file), SIDE_SUFFIXES[i]);
        if (source_is_in_the_way(plan->arena, plan->project, to, from) && str_map_get(&mover->freed, to) == NO_INDEX)
            refuse(mover, to, "this file is in the way");
        if (plan_file_exists(plan, from))
            mover_move_file(mover, from, to);
    }
}

static bool is_link(const Plan *plan, Str file) {
    Str full = path_join(plan->arena, plan->project->root, file);
    Str folder = os_real_path(plan->arena, path_folder(full));
    return !str_equal(os_real_path(plan->arena, full), path_join(plan->arena, folder, path_file_name(full)));
}

static bool is_in_package(const Plan *plan, Str file) {
    return package_of_path(path_join(plan->arena, plan->project->root, file)).size > 0;
}

// A name that differs only in case finds the asset itself.
static const Asset *other_called(const Plan *plan, Str name, const Asset *asset) {
    const Asset *other = assets_find(&plan->project->assets, name);
    return other && str_equal(other->file, asset->file) ? NULL : other;
}

static void move_asset(Mover *mover, const Asset *asset, Str name) {
    Plan *plan = mover->plan;
    Str file = assets_file_for(plan->arena, &plan->project->assets, name, asset);
    const Asset *other = other_called(plan, name, asset);
    bool changes_format = asset->kind == ASSET_SCENE && !has_same_extension(asset->name, name);
    SceneIdentity identity;
    SourceStep record;
    if (!file.size) {
        refuse(mover, name, "this is in no asset folder, or in a part of one that is not scanned");
    } else if (is_in_package(plan, asset->file) || is_in_package(plan, file)) {
        refuse(mover, is_in_package(plan, file) ? file : asset->file, IN_PACKAGE);
    } else if (!str_equal(path_folder(file), path_folder(asset->file)) && is_link(plan, asset->file)) {
        refuse(mover, asset->file, "this is a symbolic link, which might lead nowhere from another folder");
    } else if (os_is_misspelt(plan->project->root, path_folder(file))) {
        refuse(mover, file, "a folder of this name is there in other letter case; move by way of another name");
    } else if (asset_kind_of(&plan->project->settings, name) != asset->kind) {
        refuse(mover, file, "this name would make it another kind of asset");
    } else if (other && changes_format && str_equal(other->name, name)) {
        replace_scene(mover, asset, other);
    } else if (other || source_is_in_the_way(plan->arena, plan->project, file, asset->file)) {
        refuse(mover, other ? other->file : file, "this file is in the way");
    } else {
        mover_move_file(mover, asset->file, file);
        if (changes_format)
            diag_report(plan->diags, DIAG_EDIT_NOTE, place_of_file(file),
                        "the file is not converted; export the scene over it");
    }
    move_side_files(mover, asset, file);
    // The other format will be matched against the record, so that must be of the last export.
    if (changes_format && plan_identify(plan, asset, &identity) && scene_record_step(plan->arena, &identity, &record)) {
        record.path = str_format(plan->arena, "%.*s" IDENTITY_SUFFIX, STR_ARG(file));
        VEC_PUSH(plan->arena, &mover->records, record);
    }
    str_map_add(plan->arena, &mover->by_name, asset->name, (uint32_t)mover->names.count);
    VEC_PUSH(plan->arena, &mover->names, (Renaming){asset->name, name});
}

static Str with_new_name(const Mention *mention, void *user) {
    const Mover *mover = user;
    uint32_t index = mention_names_asset(mention) ? str_map_get(&mover->by_name, mention->asset) : NO_INDEX;
    if (index == NO_INDEX)
        return mention->written;
    Str name = mover->names.items[index].to;
    // The word is kept as it is written, since a mesh also goes by "#hull/" and "#collision/".
    Str before_path = str_prefix(mention->written, mention->written.size - mention->path.size);
    if (mention->thing != THING_KIND_COUNT)
        return str_format(mover->plan->arena, "%.*s%.*s", STR_ARG(name),
                          STR_ARG(str_skip(mention->written, str_find_last(before_path, '#'))));
    return mention->path.size ? str_format(mover->plan->arena, "%.*s#%.*s", STR_ARG(name), STR_ARG(mention->path))
                              : name;
}

static Str text_after_rewriting(const Plan *plan, size_t first_write, Str file) {
    for (size_t i = first_write; i < plan->steps.count; i++)
        if (str_equal(plan->steps.items[i].path, file))
            return text_decode(plan->arena, plan->steps.items[i].bytes);
    return text_decode(plan->arena, plan->reader->read_file(plan->reader, file).bytes);
}

// What a broken file means is unknown, so it must not even seem to name what moves.
static void check_faulty(Mover *mover, const Mentions *mentions, size_t first_write) {
    for (size_t i = 0; i < mentions->faulty.count; i++) {
        Str text = text_after_rewriting(mover->plan, first_write, mentions->faulty.items[i]);
        bool is_named = false;
        for (size_t k = 0; k < mover->names.count && !is_named; k++) {
            Str quoted = json_quoted(mover->plan->arena, mover->names.items[k].from);
            is_named = str_find_text(text, str_prefix(quoted, quoted.size - 1)) != NOT_FOUND;
        }
        if (is_named)
            refuse(mover, mentions->faulty.items[i],
                   "this file names what would move, but has errors; precast check lists them");
    }
}

// Code cannot be rewritten safely.
static void warn_of_scripts(Mover *mover) {
    Plan *plan = mover->plan;
    const Settings *settings = &plan->project->settings;
    VEC_EACH (const Rule, rule, &settings->rules) {
        for (size_t i = 0; i < rule->scripts.count; i++) {
            Str text = text_decode(plan->arena, plan->reader->read_file(plan->reader, rule->scripts.items[i]).bytes);
            VEC_EACH (const Renaming, name, &mover->names)
                if (str_find_text(text, name->from) != NOT_FOUND)
                    diag_report(plan->diags, DIAG_EDIT_PARTIAL,
                                (Place){rule->scripts.items[i], text, str_find_text(text, name->from), name->from.size},
                                "this script is not rewritten; the asset is now %.*s", STR_ARG(name->to));
        }
    }
}

static bool is_side_file(const Plan *plan, const Asset *asset) {
    for (size_t i = 0; i < COUNT_OF(SIDE_SUFFIXES); i++)
        if (str_ends_with(asset->name, SIDE_SUFFIXES[i]) &&
            assets_find(&plan->project->assets, str_prefix(asset->name, asset->name.size - strlen(SIDE_SUFFIXES[i]))))
            return true;
    return false;
}

// A folder that joins another takes that one's guid, and leaves its own.
static void move_folder_meta(Mover *mover, Str from, Str to) {
    const AssetTable *assets = &mover->plan->project->assets;
    const Asset *meta = assets_find(assets, str_format(mover->plan->arena, "%.*s" META_SUFFIX, STR_ARG(from)));
    Str name = str_format(mover->plan->arena, "%.*s" META_SUFFIX, STR_ARG(to));
    if (meta && !assets_find(assets, from) && !other_called(mover->plan, name, meta))
        move_asset(mover, meta, name);
}

// The name or folder of names that the user means. A name is preferred beside a name, and a path beside a path.
static Str name_for(const Plan *plan, Str typed, bool prefers_name) {
    Str from_here = project_name_of_path(plan->arena, plan->project, typed);
    bool is_inside = project_name_of_path(plan->arena, plan->project, STR(".")).data != NULL;
    return from_here.data && !(prefers_name && is_inside) ? from_here : path_normalize(plan->arena, typed);
}

static bool holds_assets(const Plan *plan, Str name) {
    Str rest;
    for (size_t i = 0; i < assets_all(&plan->project->assets)->count; i++)
        if (path_is_below(assets_all(&plan->project->assets)->items[i].name, name, &rest))
            return true;
    return false;
}

// A folder is not put into an empty one: that may be what its own move has left behind.
static bool goes_into(const Plan *plan, Str from, Str to) {
    const Project *project = plan->project;
    const Asset *asset = assets_find(&project->assets, from);
    Str file = asset ? assets_file_for(plan->arena, &project->assets, to, asset) : (Str){0};
    FileInfo info;
    if (assets_find(&project->assets, to))
        return false;
    return holds_assets(plan, to) ||
           (file.size && project->fs->stat(project->fs, path_join(plan->arena, project->root, file), &info) == 0 &&
            info.is_folder);
}

static void choose_moves(Mover *mover, Str typed_from, Str typed_to) {
    Plan *plan = mover->plan;
    const AssetTable *assets = &plan->project->assets;
    bool is_name = holds_assets(plan, path_normalize(plan->arena, typed_from)) && !str_starts_with(typed_from, ".");
    Str from = is_name ? path_normalize(plan->arena, typed_from) : name_for(plan, typed_from, false);
    Str to = name_for(plan, typed_to, is_name);
    if (str_ends_with(typed_to, "/") || goes_into(plan, from, to))
        to = path_join(plan->arena, to, path_file_name(from));
    mover->from = from;
    for (size_t i = 0; i < assets_all(assets)->count && from.size; i++) {
        const Asset *asset = &assets_all(assets)->items[i];
        Str rest;
        if (!path_is_below(asset->name, from, &rest))
            continue;
        if (!is_side_file(plan, asset))
            move_asset(mover, asset, path_join(plan->arena, to, rest));
        else if (!rest.size)
            refuse(mover, asset->file,
                   str_ends_with(asset->name, META_SUFFIX) ? "this file belongs to its asset, and moves with that"
                                                           : "this file belongs to its scene, and moves with that");
    }
    if (mover->names.count)
        move_folder_meta(mover, from, to);
    Found found = mover->names.count ? (Found){0} : plan->reader->find_asset(plan->reader, from);
    if (mover->names.count == 0 && !plan->diags->error_count &&
        found_asset_or_report(plan->reader, &found, from, (Place){0}, plan->diags))
        refuse(mover, from, "a part of a scene cannot be moved");
}

void plan_move(Plan *plan, Str from, Str to) {
    Mover mover = {.plan = plan};
    choose_moves(&mover, from, to);
    if (plan->diags->error_count)
        return;
    mover_take_buffers(&mover);
    size_t first_write = plan->steps.count;
    Mentions mentions = plan_mentions(plan, (Str){0});
    plan_rewrite(plan, &mentions, with_new_name, &mover);
    check_faulty(&mover, &mentions, first_write);
    mover_mend_uris(&mover);
    mover_follow_in_settings(&mover);
    warn_of_scripts(&mover);
    mover_warn_of_tables(&mover);
    mover_warn_of_scenes(&mover);
    mover_warn_of_blend_files(&mover);
    for (size_t i = first_write; i < plan->steps.count; i++)
        plan->steps.items[i].path = mover_destination(&mover, plan->steps.items[i].path);
    for (size_t i = 0; i < mover.records.count; i++)
        VEC_PUSH(plan->arena, &plan->steps, mover.records.items[i]);
}
