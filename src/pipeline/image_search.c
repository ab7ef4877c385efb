#include "pipeline/image_search.h"

#include "base/path.h"
#include "base/text.h"
#include "pipeline/asset_index.h"
#include "texture/decode.h"

enum { NEARBY_COUNT = 3 };

typedef struct Search {
    JobReader *reader;
    Arena *arena;
    const Project *project;
    VEC(FoundImage) candidates;
    StrMap files; // Into those.
} Search;

static bool is_passed_over(Str folder, Str name) {
    return str_starts_with(name, ".") || (!folder.size && str_is(name, OUTPUT_FOLDER));
}

// ---- The index of the image folders: a product for each name in lower case, with the paths that have it

typedef struct Indexer {
    Run *run;
    StrMap folders;
    StrMap by_name;
    StrVec names;
    VEC(Buffer) paths; // By name, each ending with a zero.
} Indexer;

static void index_file(Indexer *indexer, Str path) {
    Arena *arena = indexer->run->arena;
    Str name = folded_copy(arena, path_file_name(path));
    uint32_t index = str_map_add(arena, &indexer->by_name, name, (uint32_t)indexer->names.count);
    if (index == indexer->names.count) {
        VEC_PUSH(arena, &indexer->names, name);
        VEC_PUSH(arena, &indexer->paths, (Buffer){.arena = arena});
    }
    buffer_add(&indexer->paths.items[index], path);
    buffer_add_char(&indexer->paths.items[index], 0);
}

// A link to a folder might lead back up.
static void index_folder(Indexer *indexer, Str folder, uint32_t depth) {
    Arena *arena = indexer->run->arena;
    uint32_t count = (uint32_t)indexer->folders.count;
    if (depth > ASSETS_MAX_DEPTH || str_map_add(arena, &indexer->folders, folder, count) != count)
        return;
    FolderListing listing;
    run_depend_on_fact(indexer->run, FACT_PATH_LISTING, folder);
    looks_list(pipeline_of(indexer->run)->project->looks, folder, &listing);
    VEC_EACH (const FolderEntry, entry, &listing) {
        if (is_passed_over(folder, entry->name))
            continue;
        if (!entry->is_folder)
            index_file(indexer, path_join(arena, folder, entry->name));
        else if (!entry->is_link)
            index_folder(indexer, path_join(arena, folder, entry->name), depth + 1);
    }
}

void job_image_index(Run *run) {
    const Patterns *folders = &pipeline_of(run)->project->settings.image_folders;
    Indexer indexer = {.run = run};
    run_depend_on_fact(run, FACT_IMAGE_FOLDERS, (Str){0});
    for (size_t i = 0; i < folders->count; i++) {
        Str folder = folders->items[i].glob;
        run_depend_on_fact(run, FACT_PATH_KIND, folder);
        if (looks_at(pipeline_of(run)->project->looks, folder).info.is_folder)
            index_folder(&indexer, folder, 0);
        else
            diag_report(run->diags, DIAG_NO_MATCH, place_of_file(STR(SETTINGS_FILE)),
                        "\"image_folders\" has \"%.*s\", and there is no such folder", STR_ARG(folder));
    }
    for (size_t i = 0; i < indexer.names.count; i++)
        run_put_product(run, indexer.names.items[i], buffer_text(&indexer.paths.items[i]));
}

// ---- Searching

static void add_candidate(Search *search, Str file, Str asset) {
    if (str_map_add(search->arena, &search->files, file, (uint32_t)search->candidates.count) ==
        search->candidates.count)
        VEC_PUSH(search->arena, &search->candidates, (FoundImage){file, .asset = asset});
}

// A path that starts with "../.." is not below "..".
static bool lies_below(Str path, Str folder, Str *rest) {
    return path_is_below(path, folder, rest) && !str_starts_with(*rest, "../");
}

// Returns whether the path is in an asset folder. Those are asked by name, so that no other file's coming wakes the
// job.
static bool try_as_asset(Search *search, Str path) {
    Reader *reader = &search->reader->reader;
    const AssetTable *assets = &search->project->assets;
    for (size_t i = 0; i < assets->folders.count; i++) {
        Str rest;
        if (!lies_below(path, assets->folders.items[i].path, &rest))
            continue;
        Found found = reader->find_owner(reader, path_join(search->arena, assets->folders.items[i].prefix, rest));
        if (found.owner.size && !found.is_part && str_equal_folded(found.file, path))
            add_candidate(search, found.file,
                          assets_find(assets, found.owner)->kind == ASSET_IMAGE ? found.owner : (Str){0});
        return true;
    }
    return false;
}

// Step by step, since the case of any may differ.
static void try_below(Search *search, Str folder, Str rest) {
    Str step = str_cut(&rest, '/');
    if (!step.size || is_passed_over(folder, step))
        return;
    run_depend_on_fact(search->reader->run, FACT_PATH_SPELLINGS, path_join(search->arena, folder, step));
    FolderListing listing = looks_spellings(search->project->looks, search->arena, folder, step);
    VEC_EACH (const FolderEntry, entry, &listing) {
        if (entry->is_folder != (rest.size > 0))
            continue;
        Str path = path_join(search->arena, folder, entry->name);
        if (rest.size)
            try_below(search, path, rest);
        else if (!try_as_asset(search, path))
            add_candidate(search, path, (Str){0});
    }
}

static void try_path(Search *search, Str path) {
    const Patterns *folders = &search->project->settings.image_folders;
    Str rest;
    if (try_as_asset(search, path))
        return;
    if (lies_below(path, (Str){0}, &rest)) {
        try_below(search, (Str){0}, rest);
        return;
    }
    run_depend_on_fact(search->reader->run, FACT_IMAGE_FOLDERS, (Str){0});
    for (size_t i = 0; i < folders->count; i++)
        if (lies_below(path, folders->items[i].glob, &rest))
            try_below(search, folders->items[i].glob, rest);
}

static void nearby_folders(Arena *arena, Str scene_file, Str folders[NEARBY_COUNT]) {
    folders[0] = path_folder(scene_file);
    folders[1] = str_format(arena, "%.*s.fbm", STR_ARG(str_prefix(scene_file, str_find_last(scene_file, '.'))));
    folders[2] = path_join(arena, folders[0], STR("textures"));
}

// The folder that the artist had it in may have been copied along.
static void try_nearby(Search *search, Str scene_file, Str written, Str name) {
    Str folders[NEARBY_COUNT];
    Str former = path_file_name(path_folder(written));
    nearby_folders(search->arena, scene_file, folders);
    for (size_t i = 0; i < NEARBY_COUNT; i++)
        try_path(search, path_join(search->arena, folders[i], name));
    if (former.size && !str_is(former, "..") && str_find(former, ':') == NOT_FOUND)
        try_path(search, path_join(search->arena, path_join(search->arena, folders[0], former), name));
}

static void try_image_folders(Search *search, Str name) {
    Str paths = {0};
    run_read_product(search->reader->run, (JobName){.kind = JOB_IMAGE_INDEX}, folded_copy(search->arena, name), &paths);
    while (paths.size) {
        Str path = str_cut(&paths, 0);
        if (!try_as_asset(search, path))
            add_candidate(search, path, (Str){0});
    }
}

static void try_named(Search *search, Str asset) {
    Found found = search->reader->reader.find_owner(&search->reader->reader, asset);
    if (found.outcome == OUTCOME_FOUND && !found.is_part)
        try_as_asset(search, found.file);
}

static bool is_relative(Str path) {
    return path.size && !path_is_absolute(path) && str_find(path, ':') == NOT_FOUND;
}

static void report_missing(Diags *diags, const SceneView *view, Str written, bool is_asset) {
    Str folders[NEARBY_COUNT];
    nearby_folders(diags->arena, path_file_name(view->file), folders);
    diag_report(diags, DIAG_ASSET_MISSING, place_of_file(view->file),
                "this scene uses the image \"%.*s\", which is not found", STR_ARG(written));
    if (!is_asset)
        diag_note(diags,
                  "fix: put it beside the scene, or in \"%.*s\" or \"textures\" there, or list its folder under "
                  "\"image_folders\" in " SETTINGS_FILE,
                  STR_ARG(folders[1]));
}

static void report_ambiguous(Diags *diags, const Search *search, const SceneView *view, Str written) {
    const FoundImage *all = search->candidates.items;
    diag_report(diags, DIAG_IMAGE_AMBIGUOUS, place_of_file(view->file),
                "this scene uses the image \"%.*s\", which may be \"%.*s\" or \"%.*s\"", STR_ARG(written),
                STR_ARG(all[0].file), STR_ARG(all[1].file));
    if (search->candidates.count > 2)
        diag_note(diags, "%zu files have that name", search->candidates.count);
    diag_note(diags, "fix: remove or rename one, or export the scene with a relative path to the right one");
}

static void report_unread(Diags *diags, const SceneView *view, Str name, Str format) {
    diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(view->file),
                "this scene has %s%.*s%s as %.*s, which Precast does not read", name.size ? "the image \"" : "an image",
                STR_ARG(name), name.size ? "\"" : "", STR_ARG(format));
    diag_note(diags, "fix: export the scene with PNG, JPEG, TGA, BMP, PSD, HDR or DDS images");
}

static void find_file(Search *search, const SceneView *view, const Texture *image, Diags *faults) {
    Str path = path_normalize(search->arena, image->path);
    Str written = image->path.size ? image->path : image->absolute_path;
    Str name = texture_file_name(search->arena, image);
    if (image->asset.size)
        try_named(search, image->asset);
    else if (is_relative(path))
        try_path(search, path_join(search->arena, path_folder(view->file), path));
    if (search->candidates.count == 0 && name.size && !image->asset.size)
        try_nearby(search, view->file, path_normalize(search->arena, written), name);
    if (search->candidates.count == 0 && name.size && !image->asset.size)
        try_image_folders(search, name);
    if (search->candidates.count == 0)
        report_missing(faults, view, written, image->asset.size > 0);
    else if (search->candidates.count > 1)
        report_ambiguous(faults, search, view, written);
    else if (str_find(name, '.') != NOT_FOUND && !image_has_extension(name))
        report_unread(faults, view, written, path_extension(name));
}

void image_search(JobReader *reader, const SceneView *view, const Texture *image, FoundImage *found) {
    Search search = {reader, reader->run->arena, .project = pipeline_of(reader->run)->project};
    Diags *faults = diags_create(search.arena);
    // A copy serves as well as its file, unless that can be shared.
    if (image->is_copy)
        try_as_asset(&search, path_join(search.arena, path_folder(view->file), image->path));
    else if (digest_equal(image->digest, (Digest){0}))
        find_file(&search, view, image, faults);
    if (search.candidates.count == 1 && (!image->is_copy || search.candidates.items[0].asset.size))
        *found = search.candidates.items[0];
    else if (image->unread_format.size)
        report_unread(faults, view, image->name, image->unread_format);
    found->fault = faults->list.items;
}

bool image_is_in_reach(Arena *arena, const Patterns *image_folders, Str scene_file, Str image_file) {
    Str folders[NEARBY_COUNT];
    Str rest;
    nearby_folders(arena, scene_file, folders);
    for (size_t i = 0; i < NEARBY_COUNT; i++)
        if (str_equal_folded(folders[i], path_folder(image_file)))
            return true;
    for (size_t i = 0; i < image_folders->count; i++)
        if (lies_below(image_file, image_folders->items[i].glob, &rest))
            return true;
    return false;
}
