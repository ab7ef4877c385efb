// What the editor remembers between runs, in the user's own folder. A file that cannot be read leaves the defaults.
#pragma once

#include "base/str.h"
#include "editor/ui/ui.h"
#include "view/camera.h"

typedef struct PaneSizes {
    float outliner; // Points across.
    float inspector;
    float drawer; // Points upright.
} PaneSizes;

#define DEFAULT_LAYOUT ((PaneSizes){270, 370, 216})

typedef struct Visit {
    Str project;
    Str prefab;
    Camera camera;
} Visit;

typedef struct Preferences {
    Arena *arena;
    Str path; // Empty if the user has no folder.
    Point window;
    bool is_maximized;
    PaneSizes layout;
    bool has_grid;
    bool has_icons;
    bool shows_colliders;
    bool is_local;
    bool snaps;
    float snap_steps[3]; // By pc_gizmo_kind.
    VEC(Visit) visits;   // The latest is last.
} Preferences;

void preferences_load(Arena *arena, Preferences *preferences);
void preferences_save(Preferences *preferences);

void preferences_note_visit(Preferences *preferences, Visit visit);
// With an empty `prefab`, the project's latest. Null if there is none.
const Visit *preferences_find_visit(const Preferences *preferences, Str project, Str prefab);
