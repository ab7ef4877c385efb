// Takes solids out of a solid. Each is made a tree of its faces' planes, which sorts any face into the parts that are
// inside it and those that are outside.
//
// A face that lies in another solid's surface is judged by a probe just in front of it, or just behind.
#include "import/ifc/program/solid.h"

enum { MOST_TESTS = 100000000, TESTS_OF_A_SPLIT = 50 };
enum { FRONT, BACK };
typedef enum Probe { PROBE_IN_FRONT = 1, PROBE_BEHIND = -1 } Probe;

// Outside is in front of a plane with nothing more there, and inside is behind one.
typedef struct Plane {
    Vec3 point;
    Vec3 normal;
    struct Plane *sides[2];
} Plane;

typedef struct Task {
    Face *faces;
    Plane **plane;
} Task;

typedef struct Operand {
    const Solid *solid;
    Plane *tree; // Made when first needed.
} Operand;

typedef struct Cutting {
    Arena *arena;
    VEC(Task) tasks;
    uint64_t tests;
} Cutting;

static double height_of(const Plane *plane, Vec3 point) {
    double height = vec3_dot(plane->normal, vec3_subtract(point, plane->point));
    return height > SOLID_SLACK || height < -SOLID_SLACK ? height : 0;
}

static void push(Face **list, Face *face) {
    face->next = *list;
    *list = face;
}

static Face *part_on_side(Arena *arena, const Plane *plane, const Face *face, double sign) {
    Face *part = face_copy(arena, face, NULL);
    Vec3 *points = ARENA_RAW(arena, Vec3, 2 * (size_t)face->count);
    part->points = points;
    part->count = 0;
    for (size_t i = 0; i < face->count; i++) {
        Vec3 from = face->points[i];
        Vec3 to = face->points[(i + 1) % face->count];
        double here = height_of(plane, from);
        double there = height_of(plane, to);
        if (here * sign >= 0)
            points[part->count++] = from;
        if (here * there < 0)
            points[part->count++] = vec3_add(from, vec3_scale(vec3_subtract(to, from), here / (here - there)));
    }
    return part;
}

// Adds the face or its parts to the two lists. False if it lies in the plane.
static bool sort_face(Cutting *cutting, const Plane *plane, Face *face, Face **sides) {
    bool reaches[2] = {false, false};
    for (size_t i = 0; i < face->count; i++) {
        double height = height_of(plane, face->points[i]);
        reaches[FRONT] |= height > 0;
        reaches[BACK] |= height < 0;
    }
    cutting->tests += (uint64_t)face->count * (reaches[FRONT] && reaches[BACK] ? TESTS_OF_A_SPLIT : 1);
    for (size_t side = 0; side < 2; side++)
        if (reaches[side])
            push(&sides[side],
                 reaches[!side] ? part_on_side(cutting->arena, plane, face, side == FRONT ? 1 : -1) : face);
    return reaches[FRONT] || reaches[BACK];
}

// A large face has the most exact plane, and seldom splits others.
static const Face *largest_of_some(const Face *faces) {
    const Face *best = faces;
    double most = 0;
    for (size_t i = 0; faces && i < 16; i++, faces = faces->next) {
        double area = vec3_length(loop_area(faces->points, faces->count));
        best = area > most ? faces : best;
        most = MAX(area, most);
    }
    return best;
}

static Face *copy_of_faces(Arena *arena, const Solid *solid) {
    Face *faces = NULL;
    for (const Face *face = solid->faces; face; face = face->next)
        faces = face_copy(arena, face, faces);
    return faces;
}

static void grow_tree(Cutting *cutting, Operand *operand) {
    Face *all = copy_of_faces(cutting->arena, operand->solid);
    VEC_PUSH(cutting->arena, &cutting->tasks, (Task){all, &operand->tree});
    while (cutting->tasks.count && cutting->tests < MOST_TESTS) {
        Task task = cutting->tasks.items[--cutting->tasks.count];
        const Face *divider = largest_of_some(task.faces);
        Plane *plane = *task.plane = ARENA_NEW(cutting->arena, Plane);
        Face *sides[2] = {NULL, NULL};
        *plane = (Plane){divider->points[0], .normal = divider->normal};
        for (Face *face = task.faces, *next; face; face = next) {
            next = face->next;
            if (face != divider)
                sort_face(cutting, plane, face, sides);
        }
        for (size_t side = 0; side < 2; side++)
            if (sides[side])
                VEC_PUSH(cutting->arena, &cutting->tasks, (Task){sides[side], &plane->sides[side]});
    }
}

// Returns the face's parts outside, as FRONT, and those inside.
static void sort_by_tree(Cutting *cutting, Operand *operand, const Face *face, Probe probe, Face **parts) {
    if (!operand->tree)
        grow_tree(cutting, operand);
    VEC_PUSH(cutting->arena, &cutting->tasks, (Task){face_copy(cutting->arena, face, NULL), &operand->tree});
    while (cutting->tasks.count && cutting->tests < MOST_TESTS) {
        Task task = cutting->tasks.items[--cutting->tasks.count];
        Plane *plane = *task.plane;
        Face *sides[2] = {NULL, NULL};
        if (!sort_face(cutting, plane, task.faces, sides))
            push(&sides[vec3_dot(plane->normal, face->normal) * (double)probe > 0 ? FRONT : BACK], task.faces);
        for (size_t side = 0; side < 2; side++) {
            if (sides[side] && plane->sides[side])
                VEC_PUSH(cutting->arena, &cutting->tasks, (Task){sides[side], &plane->sides[side]});
            else if (sides[side])
                push(&parts[side], sides[side]);
        }
    }
}

static bool touch(Bounds a, Bounds b) {
    for (size_t axis = 0; axis < 3; axis++)
        if (!(a.min.v[axis] <= b.max.v[axis] + SOLID_SLACK && b.min.v[axis] <= a.max.v[axis] + SOLID_SLACK))
            return false;
    return true;
}

// A face that loses nothing stays in one piece.
static Face *keep_side(Cutting *cutting, Face *faces, Operand *operand, size_t side, Probe probe) {
    Face *kept = NULL;
    for (Face *face = faces, *next; face && cutting->tests < MOST_TESTS; face = next) {
        Face *parts[2] = {NULL, NULL};
        next = face->next;
        cutting->tests++;
        if (touch(bounds_of(face->points, face->count), operand->solid->bounds))
            sort_by_tree(cutting, operand, face, probe, parts);
        else if (side == BACK)
            continue;
        if (!parts[!side])
            push(&kept, face);
        for (Face *part = parts[!side] ? parts[side] : NULL, *later; part; part = later) {
            later = part->next;
            push(&kept, part);
        }
    }
    return kept;
}

// The faces that a cutter leaves in the solid. Of two cutters with a face in common, the first leaves it.
static Face *walls_of_cut(Cutting *cutting, Operand *whole, Operand *cutters, size_t count, size_t index) {
    Face *faces = copy_of_faces(cutting->arena, cutters[index].solid);
    faces = keep_side(cutting, keep_side(cutting, faces, whole, BACK, PROBE_IN_FRONT), whole, BACK, PROBE_BEHIND);
    cutting->tests += count;
    for (size_t i = 0; i < count; i++) {
        if (i == index || !touch(cutters[i].solid->bounds, cutters[index].solid->bounds))
            continue;
        faces = keep_side(cutting, faces, &cutters[i], FRONT, PROBE_IN_FRONT);
        faces = i < index ? keep_side(cutting, faces, &cutters[i], FRONT, PROBE_BEHIND) : faces;
    }
    return faces;
}

bool solid_subtract(Import *import, Solid *solid, Solids cutters) {
    Cutting cutting = {.arena = &import->step};
    Operand whole = {.solid = solid};
    VEC(Operand) near = {0};
    spend_effort(import, cutters.count);
    for (size_t i = 0; i < cutters.count; i++)
        if (touch(solid->bounds, cutters.items[i].bounds))
            VEC_PUSH(cutting.arena, &near, (Operand){.solid = &cutters.items[i]});
    if (near.count == 0 || !solid->faces)
        return true;
    Solid rest = {.faces = copy_of_faces(cutting.arena, solid)};
    for (size_t i = 0; i < near.count; i++)
        rest.faces = keep_side(&cutting, rest.faces, &near.items[i], FRONT, PROBE_BEHIND);
    for (size_t i = 0; i < near.count && solid->is_closed && cutting.tests < MOST_TESTS; i++) {
        for (Face *face = walls_of_cut(&cutting, &whole, near.items, near.count, i); face; face = face->next) {
            rest.faces = face_copy(cutting.arena, face, rest.faces);
            rest.faces->material = solid->faces->material;
            face_flip(cutting.arena, rest.faces);
        }
    }
    if (cutting.tests >= MOST_TESTS)
        return false;
    solid_finish(import, &rest);
    rest.is_closed = solid->is_closed;
    *solid = rest;
    return true;
}
