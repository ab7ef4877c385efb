// Solids as lists of flat, convex faces, in metres and double precision. They know nothing of IFC.
#pragma once

#include "import/import.h"
#include "scene/bounds.h"

// What is closer to a plane lies in it. Exporters round to about half of this.
#define SOLID_SLACK 2e-5

typedef VEC(Vec3) Points;
// The first is the outline, and the others are holes in it.
typedef VEC(Points) Loops;

typedef struct Face {
    struct Face *next;
    const Vec3 *points; // Counter-clockwise from outside.
    uint32_t count;
    uint32_t material;
    Vec3 normal;
    bool may_be_curved; // It shares normals with neighbours that face nearly the same way.
} Face;

typedef struct Solid {
    Face *faces;
    bool is_closed; // Set by solid_finish, like the next.
    Bounds bounds;
} Solid;

typedef VEC(Solid) Solids;

// solid.c. All memory is the import's `step` arena.
void spend_effort(Import *import, uint64_t effort);
// Twice the area, along the normal.
Vec3 loop_area(const Vec3 *points, size_t count);
void points_reverse(Vec3 *points, size_t count);
bool points_are_close(Vec3 a, Vec3 b);
Points points_without_repeats(Arena *arena, Points points);
Bounds bounds_of(const Vec3 *points, size_t count);
Bounds bounds_joined(Bounds all, Bounds more);
Face *face_copy(Arena *arena, const Face *face, Face *next);
// The list, with copies of the faces in front.
Face *faces_added(Arena *arena, Face *list, const Face *faces);
void face_flip(Arena *arena, Face *face);
// `like` gives all but the shape. A face without an area is left out.
void solid_add_face(Import *import, Solid *solid, const Vec3 *points, size_t count, Face like);
// A closed solid that is inside out is turned.
void solid_finish(Import *import, Solid *solid);
void solid_transform(Import *import, Solid *solid, const Matrix *matrix);
// Only the faces that have no material yet.
void solid_paint(Solid *solid, uint32_t material);
Bounds solids_bounds(Solids solids);

// boxes.c
typedef struct BoxTree BoxTree;
bool bounds_touch(Bounds a, Bounds b);
// Empty boxes are never found.
BoxTree *box_tree_of(Arena *arena, const Bounds *boxes, size_t count);
IndexVec boxes_touching(Arena *arena, const BoxTree *tree, Bounds bounds);
// A plane with at most two thirds of those boxes on each side. False if it finds none.
bool boxes_divide(Arena *arena, const Bounds *boxes, IndexVec some, Vec3 *point, Vec3 *normal);

// polygons.c. The loops may be concave, and holes may run either way.
void solid_add_polygon(Import *import, Solid *solid, Loops loops, Face like);

// sweep.c
typedef VEC(Loops) Sections;
Loops loops_transformed(Import *import, Loops loops, const Matrix *matrix);
// Joins cross-sections whose loops have the same counts of points. A ring has no ends to close.
Solid solid_from_sections(Import *import, Sections sections, bool is_ring);
// Of loops in the XY plane of `place`.
Solid solid_extruded(Import *import, Loops loops, const Matrix *place, Vec3 along);
// The loops' X stays towards `side`, or with zero there, turns as little as it can.
// The path has at least two points, and none twice in a row.
Solid solid_along_path(Import *import, Loops loops, Points path, Vec3 side);
// Axes whose Z is `z`, and whose X is as near `x` as can be.
Matrix frame_from(Vec3 origin, Vec3 z, Vec3 x);

// subtract.c. Returns how many solids stay as they were, since cutting them is too much work.
size_t solids_subtract(Import *import, Solids solids, Solids cutters);

// mesh.c. It has Y up, and `origin` becomes its own. Each slot's material is added to `materials`.
Mesh mesh_from_solids(Import *import, Solids solids, Vec3 origin, IndexVec *materials);
