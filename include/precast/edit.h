// Editing a prefab inside any renderer: selection, picking, gizmos, undo and saving. Link precast::edit.
//
// It knows no window and draws nothing. Each frame takes the input as a struct, and gives shapes back as a list:
//
//     pc_pointer pointer = pc_editor_begin(editor, &input);
//     pc_editor_gizmo(editor, &gizmo); // Or a tool of your own.
//     draw(pc_editor_end(editor));
//
// Everything is in the sources' space: metres, right-handed, Y up. Matrices are row by row, with the translation at 3,
// 7 and 11. An entity is known by its id, as in pc_entity_info; zero is none. Use it from one thread. It ends the
// program if memory runs out.
#ifndef PRECAST_EDIT_H
#define PRECAST_EDIT_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pc_editor_desc {
    const char *cook_options; ///< These five are as in pc_builder_desc.
    const char *project;
    const char *platform;
    const char *const *include_folders;
    const char *const *defines;
    pc_context *context; ///< Optional. Each edit is reloaded in it at its next pc_poll.
} pc_editor_desc;

typedef struct pc_editor pc_editor;

/// Never null. If the project cannot be opened, pc_editor_open fails.
pc_editor *pc_editor_create(const pc_editor_desc *desc);

/// What is not saved is lost.
void pc_editor_destroy(pc_editor *editor);

/// All that has gone wrong since the last call, as the command prints it. Empty if nothing has. Valid until the next.
const char *pc_editor_report(pc_editor *editor);

// ---- Files. Every call that returns false has changed nothing, and adds to the report.

/// Unsaved edits of other prefabs stay.
bool pc_editor_open(pc_editor *editor, const char *prefab);

/// Changes only the bytes that the edits need. False if a file has been changed in the same places since it was read.
bool pc_editor_save(pc_editor *editor);

bool pc_editor_has_unsaved(pc_editor *editor);

typedef enum pc_conflict_choice {
    PC_CONFLICT_FAILS,
    PC_CONFLICT_KEEPS_MINE,
    PC_CONFLICT_TAKES_THEIRS
} pc_conflict_choice;

/// Call it when the project has changed on the disk. It merges that with the unsaved edits.
bool pc_editor_refresh(pc_editor *editor, pc_conflict_choice choice);

// ---- Edits. Those of one frame, or from a press to its release, are one step of the history.

/// `path` is "Health.max", "Health", "name", "active", "tags" or "layer". In a nested prefab it makes an override.
/// The JSON "null" removes a component. A null pointer takes the value out of the file, so the one below counts again.
bool pc_editor_set(pc_editor *editor, uint64_t entity, const char *path, const char *json);

/// The value as JSON; "null" if the entity lacks the component. Null for a wrong id or path. Valid until the next call.
const char *pc_editor_get(pc_editor *editor, uint64_t entity, const char *path);

typedef struct pc_new_entity {
    const char *name;
    const char *prefab;  ///< Optional.
    uint64_t parent;     ///< Defaults to the root.
    const float *matrix; ///< In the world. Defaults to the parent's.
} pc_new_entity;

/// Returns its id, or zero.
uint64_t pc_editor_add(pc_editor *editor, const pc_new_entity *entity);

/// With all below it.
bool pc_editor_remove(pc_editor *editor, uint64_t entity);

/// In the world.
bool pc_editor_get_matrix(pc_editor *editor, uint64_t entity, float matrix[16]);
bool pc_editor_set_matrix(pc_editor *editor, uint64_t entity, const float matrix[16]);

/// Both give false, and report nothing, if there is no such step.
bool pc_editor_undo(pc_editor *editor);
bool pc_editor_redo(pc_editor *editor);

// ---- Selection and picking

/// The last one is the active one. Valid until the selection changes.
const uint64_t *pc_editor_selection(const pc_editor *editor, uint32_t *count);
void pc_editor_select(pc_editor *editor, const uint64_t *entities, uint32_t count);

typedef struct pc_ray {
    float origin[3];
    float direction[3];
} pc_ray;

typedef struct pc_hit {
    uint64_t entity; ///< Zero if the ray meets nothing.
    float point[3];
    float normal[3]; ///< Towards the ray's origin.
} pc_hit;

/// The nearest triangle of an active entity's mesh, at rest. What the current step has added is passed through.
pc_hit pc_editor_pick(pc_editor *editor, const pc_ray *ray);

// ---- Frames

typedef struct pc_edit_input {
    float camera[16];  ///< Its place in the world. It looks along -Z, with +Y up.
    float fov_y;       ///< Radians. Zero for an orthographic view.
    float half_height; ///< Of an orthographic view.
    float size[2];     ///< Of the viewport, in the same unit as the next, in which a gizmo is about 100 long.
    float pointer[2];  ///< From the top left.
    bool is_down;      ///< The main button.
    bool adds;         ///< Shift or Ctrl: a click adds to the selection, or takes out of it.
    bool cancels;      ///< Escape: the drag is taken back.
} pc_edit_input;

typedef enum pc_pointer_phase {
    PC_POINTER_HOVERS,
    PC_POINTER_PRESSES,
    PC_POINTER_HOLDS, ///< It is down, and has not moved far.
    PC_POINTER_DRAGS,
    PC_POINTER_CLICKS, ///< It is let go without a drag.
    PC_POINTER_DROPS   ///< It is let go after one.
} pc_pointer_phase;

typedef struct pc_pointer {
    pc_pointer_phase phase;
    uint32_t handle; ///< Of the last frame's shape under it, or of the one that it pressed. Zero for none.
    pc_ray ray;
    float start[3]; ///< Where it pressed that shape.
    float point[3]; ///< Where it is now, on the plane through `start` that faces the camera.
} pc_pointer;

typedef struct pc_edit_shape {
    float points[3][3];
    uint32_t point_count; ///< Two for a line, three for a triangle.
    float color[4];       ///< sRGB, and opacity.
    float width;          ///< Of a line, in the input's unit.
    uint32_t handle;      ///< Not zero if the pointer can take hold of it. Those from 0xffff0000 up are the gizmos'.
} pc_edit_shape;

/// Draw them in this order, over the scene. Valid until the next frame begins.
typedef struct pc_edit_shapes {
    uint32_t count;
    const pc_edit_shape *items;
} pc_edit_shapes;

pc_pointer pc_editor_begin(pc_editor *editor, const pc_edit_input *input);
void pc_editor_draw(pc_editor *editor, const pc_edit_shape *shape);
pc_edit_shapes pc_editor_end(pc_editor *editor);

typedef enum pc_gizmo_kind { PC_GIZMO_MOVE, PC_GIZMO_ROTATE, PC_GIZMO_SCALE, PC_GIZMO_NONE } pc_gizmo_kind;

typedef struct pc_gizmo {
    pc_gizmo_kind kind;
    bool is_local; ///< Along the active entity's axes. Scaling always is.
    float snap;    ///< A step in metres, in degrees, or of the scale's factor. Zero for none.
} pc_gizmo;

/// The standard tool: a gizmo on the selection, and selecting by a click or a box anywhere else.
void pc_editor_gizmo(pc_editor *editor, const pc_gizmo *gizmo);

#ifdef __cplusplus
}
#endif

#endif
