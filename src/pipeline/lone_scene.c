#include "pipeline/lone_scene.h"

#include "base/path.h"
#include "pipeline/convert.h"
#include "pipeline/plain_files.h"

// A scene's paths start at the current folder, and a converter's at the project's.
typedef struct LoneReader {
    PlainReader plain;
    Str scene;
    Str start;
    Project project; // Without a root until it is needed, as it is not for most scenes.
} LoneReader;

// The project's own faults are not this file's.
static bool open_project(Arena *arena, Project *project) {
    FileInfo info;
    return os_disk()->stat(os_disk(), path_join(arena, project_find_root(arena), STR(SETTINGS_FILE)), &info) == 0 &&
           project_open(arena, &(ProjectOptions){0}, diags_create(arena), project);
}

static const Project *current_project(LoneReader *lone) {
    Arena *arena = lone->plain.arena;
    if (!lone->project.root.size && !open_project(arena, &lone->project))
        lone->project = (Project){os_disk(), .root = os_real_path(arena, STR("."))};
    return &lone->project;
}

static bool lone_scene_reaches(Reader *reader, Str path) {
    LoneReader *lone = (LoneReader *)reader;
    Arena *arena = lone->plain.arena;
    Str full = path_join(arena, lone->start, path);
    return project_reaches(current_project(lone), full) ||
           path_is_below(full, project_root_above(arena, path_folder(lone->scene)), &(Str){0});
}

static bool convert_if_needed(Arena *arena, LoneReader *lone, ImportRequest *request) {
    const Project *project = current_project(lone);
    LoneReader for_tool = *lone;
    for_tool.start = project->root;
    Tool tool = converter_of_path(arena, project, request->file);
    ToolInputs inputs = {arena, project->fs, project->root, .diags = request->diags,
                         .confines = &for_tool.plain.reader};
    request->converted_to = tool.writes;
    return !tool.writes.size ||
           convert_file(&inputs, &tool, project_path_from_root(arena, project, request->file), &request->bytes);
}

bool import_outside_build(Arena *arena, Str path, Diags *diags, Scene *scene) {
    Str here = os_real_path(arena, STR("."));
    path = path_normalize(arena, path);
    LoneReader lone = {plain_reader(arena, os_disk(), (Str){0}), path_join(arena, here, path), .start = here};
    Reader *reader = &lone.plain.reader;
    reader->reaches = lone_scene_reaches;
    Found file = reader->read_file(reader, path);
    ImportRequest request = {path, file.bytes, .reader = reader, .diags = diags};
    return found_file_or_report(&file, path, place_of_file(path), diags) &&
           (import_knows(path) || convert_if_needed(arena, &lone, &request)) && import_scene(arena, &request, scene);
}
