// A scene's .assetinfo, and the scripts that it and the project's registry name.
#include "pipeline/o3de_project.h"

#include "base/foreign_path.h"
#include "base/path.h"
#include "base/text.h"
#include "import/o3de/manifest.h"
#include "import/o3de/values.h"
#include "os/program.h"
#include "json/regex_module.h"

#define DEFAULT_SCRIPTS "O3DE/AssetProcessor/SceneBuilder/defaultScripts"

static bool is_art(const SceneView *view) {
    return !import_translates(view->name) && !str_starts_with(view->name, ".");
}

void o3de_read_assetinfo(JobReader *reader, SceneView *view) {
    Views *views = view->views;
    view->assetinfo.file = view->file;
    if (!is_art(view))
        return;
    Found found = views->reader->find_owner(views->reader,
                                            str_format(views->arena, "%.*s" ASSETINFO_SUFFIX, STR_ARG(view->name)));
    bool is_there = found.outcome != OUTCOME_MISSING && !found.is_part;
    view->assetinfo.has_defaults = is_there || pipeline_of(reader->run)->project->settings.o3de.is_project;
    Found file = is_there ? views->reader->read_file(views->reader, found.file) : (Found){0};
    if (!is_there || !found_file_or_report(&file, found.file, place_of_file(found.file), views->diags))
        return;
    view->assetinfo.file = found.file;
    view->assetinfo.json = o3de_manifest_parse(views->arena, found.file, file.bytes, true, views->diags);
}

// Those that O3DE's paths may start from.
static StrVec project_folders(Arena *arena, const Project *project) {
    StrVec folders = {0};
    VEC_PUSH(arena, &folders, (Str){0});
    for (size_t i = 0; i < project->assets.folders.count; i++)
        if (str_index(&folders, project->assets.folders.items[i].path) == NOT_FOUND)
            VEC_PUSH(arena, &folders, project->assets.folders.items[i].path);
    return folders;
}

ScriptSetting o3de_script_setting(Arena *arena, const Project *project) {
    StrVec folders = project_folders(arena, project);
    for (size_t i = 0; i < project->settings.o3de.gems.count; i++)
        VEC_PUSH(arena, &folders, project->settings.o3de.gems.items[i]);
    for (size_t i = 0; i < folders.count; i++)
        folders.items[i] = path_join(arena, folders.items[i], STR("Editor/Scripts"));
    return (ScriptSetting){folders, path_file_name(project->state_folder)};
}

// From the project's folder, or else from a folder above the scene. Empty if there is none.
static Str find_script(const SceneView *view, const Project *project, Str written) {
    Arena *arena = view->views->arena;
    Reader *reader = view->views->reader;
    StrVec folders = project_folders(arena, project);
    written = path_normalize(arena, str_skip(written, str_starts_with(written, "@projectroot@/") ? 14 : 0));
    Str below;
    written = path_is_below(written, project->root, &below) ? below : written;
    for (size_t end = view->file.size; end-- > 0;)
        if (view->file.data[end] == '/')
            VEC_PUSH(arena, &folders, str_prefix(view->file, end));
    for (size_t i = 0; i < folders.count && !foreign_path_fault(written); i++) {
        Str path = path_join(arena, folders.items[i], written);
        if (!foreign_path_is_allowed(reader, path_folder(view->file), path))
            continue;
        Found found = reader->read_file(reader, path);
        if (found.outcome == OUTCOME_FOUND || found.outcome == OUTCOME_WRONG_CASE)
            return found.name;
    }
    return (Str){0};
}

static void warn_of_missing(const SceneView *view, Json path) {
    Diags *diags = view->views->diags;
    diag_lower_to_warning(diags, diag_report(diags, DIAG_FILE_MISSING, json_place(path),
                                             "there is no script \"%.*s\", so %.*s is built without it",
                                             STR_ARG(json_string(path)), STR_ARG(view->name)));
    diag_note(diags, "fix: give its path from the project's folder");
}

static bool pattern_finds(const SceneView *view, Json member) {
    Diags *diags = view->views->diags;
    Str pattern = json_key(member);
    Str reason = {0};
    char fault[256];
    int64_t steps = 1000000;
    RegexEntry *entry = (RegexEntry *)os_module_function(view->views->arena, REGEX_MODULE, REGEX_ENTRY, &reason);
    RegexEngine *engine = entry ? entry()->create(regex_allocate, view->views->arena) : NULL;
    const Regex *regex =
        engine ? entry()->compile(engine, str_chars(pattern), pattern.size, fault, sizeof fault) : NULL;
    if (!regex)
        diag_report(diags, entry ? DIAG_BAD_KEY : DIAG_PART_MISSING, json_key_place(member),
                    "this pattern cannot be used: %.*s", STR_ARG(entry ? str_from(fault) : reason));
    return regex && entry()->search(engine, regex, view->name.data, view->name.size, &steps) == REGEX_MATCHES;
}

static void add_default_scripts(const SceneView *view, const Project *project, Str registry, StrVec *scripts) {
    Views *views = view->views;
    FolderListing listing = {0};
    views->reader->note_path(views->reader, registry, PATH_LISTING);
    looks_list(project->looks, registry, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        Str path = path_join(views->arena, registry, listing.items[i].name);
        Found file = str_ends_with_folded(path, ".setreg") ? views->reader->read_file(views->reader, path) : (Found){0};
        if (str_find_text(text_decode(views->arena, file.bytes), STR("defaultScripts")) == NOT_FOUND)
            continue;
        Json root = json_parse(views->arena, path, file.bytes, (JsonOptions){.allow_duplicates = true}, views->diags);
        JSON_EACH (member, o3de_member(root, DEFAULT_SCRIPTS)) {
            if (!json_string(member).size || !pattern_finds(view, member))
                continue;
            Str script = find_script(view, project, json_string(member));
            if (script.size)
                VEC_PUSH(views->arena, scripts, script);
            else
                warn_of_missing(view, member);
        }
    }
}

void o3de_add_scripts(JobReader *reader, const SceneView *view, ScriptRequest *request) {
    Arena *arena = view->views->arena;
    const Project *project = pipeline_of(reader->run)->project;
    ScriptRules rules = o3de_manifest_scripts(arena, view->assetinfo.json, view->views->diags);
    bool has_registry = project->settings.o3de.is_project && is_art(view);
    StrVec scripts = {0};
    if (!has_registry && rules.count == 0)
        return;
    run_depend_on_fact(reader->run, FACT_SCRIPTS, (Str){0});
    StrVec folders = has_registry ? project_folders(arena, project) : (StrVec){0};
    for (size_t i = 0; i < folders.count; i++)
        if (!str_is(path_file_name(folders.items[i]), "Assets"))
            add_default_scripts(view, project, path_join(arena, folders.items[i], STR("Registry")), &scripts);
    Str own = {0};
    for (size_t i = 0; i < rules.count && !own.size; i++) {
        own = find_script(view, project, json_string(rules.items[i].path));
        request->continues = own.size && rules.items[i].continues;
    }
    if (own.size)
        VEC_PUSH(arena, &scripts, own);
    else if (rules.count)
        warn_of_missing(view, rules.items[0].path);
    request->o3de_count = scripts.count;
    for (size_t i = 0; i < request->scripts.count; i++)
        VEC_PUSH(arena, &scripts, request->scripts.items[i]);
    request->scripts = scripts;
}
