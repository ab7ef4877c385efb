// A project as one command sees it: its settings, its assets, and the platform that it is built for.
#pragma once

#include "pipeline/assets.h"

typedef struct ProjectOptions {
    Str platform;           // Empty for the default.
    StrVec include_folders; // From the current folder, after the settings' own.
    StrVec defines;
    Str root; // Absolute. Empty for the project of the current folder.
} ProjectOptions;

// A scene whose file has been swapped for another, to see what would happen.
typedef struct Trial {
    Str scene;
    Str record; // To match it against.
} Trial;

typedef struct Project {
    FileSystem *fs;
    Str root; // Absolute.
    Looks *looks;
    Settings settings;
    HeaderRequest headers;  // The settings', with the platform's and the command's.
    const Space *space;     // The platform's. Null if it is the sources' own.
    TextureFamily textures; // The platform's.
    AssetTable assets;
    Str state_folder; // Both from the root.
    Str output_folder;
    Trial trial;
} Project;

// Looks for the settings from the current folder upwards. False if they cannot be used; other errors leave it usable.
bool project_open(Arena *arena, const ProjectOptions *options, Diags *diags, Project *project);

// From the root. Both are known even if the settings cannot be read.
Str project_state_folder(Arena *arena, const ProjectOptions *options);
Str project_output_folder(Arena *arena, const ProjectOptions *options);

// What a user typed, as an asset's name: it may be one already, or a path from the current folder.
Str project_asset_name(Arena *arena, const Project *project, Str argument);

// The same, but a scene file from anywhere else becomes an asset under its file's name, for this command only.
Str project_scene_name(Arena *arena, Project *project, Str argument);

// Both take a path from the current folder. The name is null unless that is in an asset folder; it need not exist.
Str project_path_from_root(Arena *arena, const Project *project, Str path);
Str project_name_of_path(Arena *arena, const Project *project, Str path);

// By a path from the project's folder. Null if it is no asset's.
const Asset *project_asset_of_file(Arena *arena, const Project *project, Str file);

// Where the project of the current folder is, without opening it.
Str project_find_root(Arena *arena);
// The same for any folder, by its absolute path.
Str project_root_above(Arena *arena, Str start);

// Whether a file is in the project's folder, an asset folder or an image folder. Links are not followed.
bool project_reaches(const Project *project, Str file);
