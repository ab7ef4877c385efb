// The renderer that the editor and the player share. It draws cooked data through the public runtime alone.
//
// It needs a current OpenGL 3.3 core context, on one thread. Cameras, bounds and shapes are in the sources' space,
// whatever the platform's is. Drawing leaves framebuffer 0 bound, with the depth test, culling and blending off.
// It ends the program if memory runs out.
#pragma once

#include "view/camera.h"

#include <precast/edit.h>

// ---- The project's types. A game's struct may stand in for a built-in, so every field is looked up by name.

typedef enum ViewFieldKind {
    VIEW_FIELD_FLOAT,
    VIEW_FIELD_SIGNED,
    VIEW_FIELD_UNSIGNED, // Also a bool, an entity or an asset. An enum has its integer's kind.
    VIEW_FIELD_STRING,
    VIEW_FIELD_LIST
} ViewFieldKind;

typedef struct ViewField {
    ViewFieldKind kind;  // For a vector, its numbers'.
    uint32_t size;       // Of one number, or of a list's item.
    uint32_t count;      // One, or up to four for a vector.
    uint32_t offsets[4]; // Of each, from the start of the type, or of the item if the path goes through a list.
} ViewField;

// A path is field names with dots: "intensity", "normal_sampling.scale", or "levels.mesh" for a list's items.
// Both give false for what is missing or not cooked, and for a game's own type that hides the built-in.
typedef struct ViewLookup {
    bool (*field)(void *user, const char *type, const char *path, ViewField *field);
    bool (*enumerator)(void *user, const char *type, const char *path, const char *name, int64_t *value);
    void *user;
} ViewLookup;

// ---- Views

typedef struct ViewDesc {
    const pc_type *types; // Must outlive the view. If they change, make another view.
    uint32_t type_count;
    ViewLookup lookup; // Only used by view_create.
    pc_files files;
    const char *folder;    // To mount.
    float axes[9];         // Row by row, takes the sources' directions to the platform's. Zeros if they are the same.
    float units_per_metre; // Defaults to one.
} ViewDesc;

typedef struct View View;

// Never null. If OpenGL lacks something, view_open fails.
View *view_create(const ViewDesc *desc);
void view_destroy(View *view);

// Why the last call failed.
const char *view_error(const View *view);

// For pc_reload and pc_reload_bytes. Poll it only through view_poll.
pc_context *view_context(View *view);

// Shows a prefab, mesh, material or texture in place of what was there, which stays if it fails. Ends play.
bool view_open(View *view, pc_asset asset);

// Takes in reloads. If there are any events, draw again.
pc_events view_poll(View *view);

// Around these entities and all below them, or around the whole if there are none. False if none of them is there.
bool view_bounds(View *view, const uint64_t *entities, uint32_t count, ViewBounds *bounds);

// A camera that shows all of what is open. `aspect` is the picture's width over its height.
Camera view_whole(View *view, float aspect);

// ---- Play

// Starts physics and animators, or ends them and puts the level back as its file has it.
void view_set_playing(View *view, bool is_playing);

// Lets time pass while it plays. False if all is at rest, and there is nothing new to draw.
bool view_advance(View *view, double seconds);

// ---- Drawing. Its results are GL textures of sRGB bytes, with the top row first: (0, 0) is the top left.

typedef enum ViewColliders { VIEW_COLLIDERS_NONE, VIEW_COLLIDERS_SELECTED, VIEW_COLLIDERS_ALL } ViewColliders;

typedef struct ViewFrame {
    Camera camera;
    int width; // In pixels.
    int height;
    float pixel_scale; // Pixels in one unit of icons, outlines and the shapes' widths. Defaults to one.
    bool has_grid;
    bool has_icons;
    ViewColliders colliders;
    const uint64_t *selection; // Ids. They are outlined with all below them.
    uint32_t selection_count;
    pc_edit_shapes shapes;
} ViewFrame;

// The texture is the view's, and is valid until the next call.
uint32_t view_draw(View *view, const ViewFrame *frame);
// The same with four samples a pixel even where a CPU draws, which takes twice as long there.
uint32_t view_draw_still(View *view, const ViewFrame *frame);

// A square picture of a prefab, mesh, material or texture, clear around it. The caller deletes it. Zero on failure.
uint32_t view_thumbnail(View *view, pc_asset asset, int size);

// Of the last view_draw.
typedef struct ViewCounts {
    uint32_t entities;  // Whose meshes were in sight.
    uint32_t draws;     // Of those, with instancing.
    uint64_t triangles; // Of those.
    uint32_t lights;
} ViewCounts;

ViewCounts view_counts(const View *view);
