#include "pipeline/idle.h"

#include "base/path.h"
#include "pipeline/job_reader.h"

static void warn_of_types(Run *run, const Asset *asset) {
    const Settings *settings = &pipeline_of(run)->project->settings;
    if (settings->lists_types || str_index(&settings->type_files, asset->file) != NOT_FOUND)
        return;
    diag_lower_to_warning(
        run->diags, diag_report(run->diags, DIAG_BAD_TYPE, place_of_file(asset->file), "these types are not read"));
    diag_note(run->diags,
              "fix: list the file under \"types\" in " SETTINGS_FILE ", or move it to the top of its asset folder");
}

static bool is_used_by_rules(const Settings *settings, const Asset *asset) {
    for (size_t i = 0; i < settings->rules.count; i++)
        if (str_equal(settings->rules.items[i].manifest_file, asset->file))
            return true;
    return false;
}

// A record without former names is made again just as it was.
static bool holds_former_names(Run *run, const Asset *asset) {
    Reader *reader = &job_reader(run)->reader;
    Identities identities;
    return identities_read(run->arena, asset->file, reader->read_file(reader, asset->file).bytes,
                           diags_create(run->arena), &identities) &&
           identities_have_past(&identities);
}

static void warn_of_side_file(Run *run, const Asset *asset, const char *suffix) {
    const Project *project = pipeline_of(run)->project;
    Str scene = str_prefix(asset->name, asset->name.size - strlen(suffix));
    bool is_record = str_ends_with(asset->name, IDENTITY_SUFFIX);
    if (assets_find(&project->assets, scene) ||
        (is_record ? !holds_former_names(run, asset) : is_used_by_rules(&project->settings, asset)))
        return;
    diag_lower_to_warning(run->diags, diag_report(run->diags, DIAG_FILE_MISSING, place_of_file(asset->file),
                                                  "there is no scene \"%.*s\", so %s not used", STR_ARG(scene),
                                                  is_record ? "its former names are" : "this manifest is"));
    diag_note(
        run->diags,
        "fix: put it beside its scene, under that file's whole name and \"%s\"; or if the scene is gone, delete it",
        suffix);
}

void warn_if_idle(Run *run, const Asset *asset) {
    if (str_ends_with_folded(asset->name, TYPES_SUFFIX))
        warn_of_types(run, asset);
    else if (str_ends_with_folded(asset->name, MANIFEST_SUFFIX))
        warn_of_side_file(run, asset, MANIFEST_SUFFIX);
    else if (str_ends_with(asset->name, IDENTITY_SUFFIX))
        warn_of_side_file(run, asset, IDENTITY_SUFFIX);
}

static const NameFolder *read_folder(Run *run, Str name) {
    const NameFolder *folder = assets_folder(&pipeline_of(run)->project->assets, name);
    run_depend_on_fact(run, FACT_FOLDER, folder->key);
    return folder;
}

// "assets/cars/*" for "cars/*". Empty unless it is that.
static Str without_asset_folder(Run *run, Str glob) {
    const AssetTable *assets = &pipeline_of(run)->project->assets;
    for (size_t i = 0; i < assets->folders.count; i++) {
        const AssetFolder *folder = &assets->folders.items[i];
        Str rest;
        if (!folder->path.size || str_equal(folder->path, folder->prefix) || !path_is_below(glob, folder->path, &rest))
            continue;
        const NameFolder *namesake = read_folder(run, folder->path);
        if (namesake->assets.count + namesake->inner.count == 0)
            return path_join(run->arena, folder->prefix, rest);
    }
    return (Str){0};
}

// "*.fbx" for "**/*.fbx", as git would read it. Empty unless it is that.
static Str in_any_folder(Run *run, Str glob) {
    if (str_find(glob, '/') != NOT_FOUND || str_find_text(glob, STR("**")) != NOT_FOUND)
        return (Str){0};
    const Assets *top = &read_folder(run, (Str){0})->assets;
    for (size_t i = 0; i < top->count; i++)
        if (glob_matches(glob, top->items[i].name))
            return (Str){0};
    Str wider = str_format(run->arena, "**/%.*s", STR_ARG(glob));
    run_depend_on_fact(run, FACT_ASSET_LIST, wider);
    return assets_matching(run->arena, &pipeline_of(run)->project->assets, wider, NULL).count ? wider : (Str){0};
}

void warn_of_idle_rules(Run *run) {
    const Settings *settings = &pipeline_of(run)->project->settings;
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Patterns *patterns = &settings->rules.items[i].match;
        for (size_t k = 0; k < patterns->count; k++) {
            Str meant = without_asset_folder(run, patterns->items[k].glob);
            meant = meant.size ? meant : in_any_folder(run, patterns->items[k].glob);
            if (!meant.size)
                continue;
            diag_report(run->diags, DIAG_NO_MATCH, patterns->items[k].place,
                        "no asset matches this pattern; did you mean \"%.*s\"?", STR_ARG(meant));
            diag_note(run->diags,
                      "fix: a pattern is for an asset's whole name, which is its path below an asset folder");
        }
    }
}
