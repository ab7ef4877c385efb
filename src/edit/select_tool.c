// Selecting by a click or a box. An instance is taken as a whole first, and a second click goes inside.
#include "edit/frame.h"
#include "prefab/edit/spots.h"

#include <math.h>

#define ICON_PIXELS 13.0

static uint32_t icon_at_pointer(Editor *editor) {
    const IndexVec *rows = &editor->stage->prefab.rows;
    Pixel pointer = frame_pointer(editor->frame);
    uint32_t found = NO_INDEX;
    double nearest = ICON_PIXELS;
    for (size_t row = 0; row < rows->count; row++) {
        const Site *site = &sites_of(editor)[rows->items[row]];
        Pixel at;
        if (!site->has_icon || !site->is_shown || !frame_project(editor->frame, matrix_column(&site->world, 3), &at) ||
            hypot(at.x - pointer.x, at.y - pointer.y) > nearest)
            continue;
        nearest = hypot(at.x - pointer.x, at.y - pointer.y);
        found = rows->items[row];
    }
    return found;
}

// A variant's base is no instance to take.
static uint32_t whole_of(const Editor *editor, uint32_t entity) {
    uint32_t holder = document_holder_of(editor->stage->prefab.document, entity)->number;
    return holder ? holder : entity;
}

static bool is_inside_already(const Editor *editor, uint32_t whole, bool counts_whole) {
    for (size_t i = 0; i < editor->selection.ids.count; i++) {
        uint32_t entity = editor_number(editor, editor->selection.ids.items[i]);
        if (whole_of(editor, entity) == whole && (entity != whole || counts_whole))
            return true;
    }
    return false;
}

static void click(Editor *editor) {
    const Frame *frame = editor->frame;
    const Prefab *prefab = &editor->stage->prefab;
    bool adds = frame->input.adds;
    uint32_t entity = icon_at_pointer(editor);
    entity = entity == NO_INDEX ? editor_cast(editor, &frame->ray).entity : entity;
    if (entity == NO_INDEX) {
        editor_select(editor, NULL, 0, adds ? SELECT_ADD : SELECT_ONLY);
        return;
    }
    uint32_t whole = whole_of(editor, entity);
    bool goes_inside = is_inside_already(editor, whole, !adds && editor->selection.ids.count == 1) &&
                       (adds || !editor_is_selected(editor, prefab_entity_id(prefab, entity)));
    uint64_t id = prefab_entity_id(prefab, goes_inside ? entity : whole);
    editor_select(editor, &id, 1, adds ? SELECT_TOGGLE : SELECT_ONLY);
}

static bool is_in_box(const Frame *frame, Vec3 point) {
    Pixel pointer = frame_pointer(frame);
    Pixel at;
    return frame_project(frame, point, &at) && (at.x - pointer.x) * (at.x - frame->pressed.x) <= 0 &&
           (at.y - pointer.y) * (at.y - frame->pressed.y) <= 0;
}

// All of a mesh has to be in it, or the ground would always be.
static bool is_boxed(Editor *editor, const Site *site) {
    const PickMesh *mesh = site->mesh == NO_INDEX ? NULL : meshes_get(editor, site->mesh);
    bool is_in = site->is_shown && (mesh || site->has_icon);
    if (!mesh)
        return is_in && is_in_box(editor->frame, matrix_column(&site->world, 3));
    for (int corner = 0; corner < 8 && is_in; corner++) {
        Vec3 signs = VEC3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        is_in = is_in_box(editor->frame,
                          matrix_point(&site->world, vec3_add(mesh->centre, vec3_multiply(mesh->half_size, signs))));
    }
    return is_in;
}

static void select_boxed(Editor *editor) {
    const Prefab *prefab = &editor->stage->prefab;
    Arena arena = {0};
    Ids ids = {0};
    for (size_t row = 0; row < prefab->rows.count; row++)
        if (is_boxed(editor, &sites_of(editor)[prefab->rows.items[row]]))
            VEC_PUSH(&arena, &ids, prefab_entity_id(prefab, whole_of(editor, prefab->rows.items[row])));
    editor_select(editor, ids.items, ids.count, editor->frame->input.adds ? SELECT_ADD : SELECT_ONLY);
    arena_free(&arena);
}

static void draw_box(Frame *frame) {
    Pixel to = frame_pointer(frame);
    Pixel pixels[] = {frame->pressed, {to.x, frame->pressed.y}, to, {frame->pressed.x, to.y}};
    Vec3 ahead = matrix_point(&frame->camera, VEC3(0, 0, -1));
    Vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        Ray ray = frame_ray(frame, pixels[i]);
        corners[i] = ray_at(&ray, ray_to_plane(&ray, ahead, matrix_column(&frame->camera, 2)));
    }
    frame_quad(frame, (Pen){.color = {0.35F, 0.6F, 1, 0.18F}}, corners);
    for (int i = 0; i < 4; i++)
        frame_line(frame, (Pen){{0.55F, 0.75F, 1, 1}, .width = 1}, corners[i], corners[(i + 1) % 4]);
}

void select_with_pointer(Editor *editor) {
    Frame *frame = editor->frame;
    if (frame->pointer.handle)
        return;
    if (frame->pointer.phase == PC_POINTER_CLICKS)
        click(editor);
    else if (frame->pointer.phase == PC_POINTER_DRAGS)
        draw_box(frame);
    else if (frame->pointer.phase == PC_POINTER_DROPS)
        select_boxed(editor);
}
