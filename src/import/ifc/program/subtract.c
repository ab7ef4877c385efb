// Takes solids out of a solid. Each is made a tree of its faces' planes, which sorts any face into the parts that are
// inside it and those that are outside.
//
// A face that lies in another solid's surface is judged by a probe just in front of it, or just behind.
#include "import/ifc/program/solid.h"

enum { USUAL_TESTS = 100000000, TESTS_PER_FACE = 5000, TESTS_OF_A_SPLIT = 50, FEW_CUTTERS = 8 };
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
    uint64_t most_tests;
    Operand *cutters;
    Bounds *boxes; // By cutter.
    const BoxTree *box_tree;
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

static void grow_tree(Cutting *cutting, Operand *operand) {
    Face *all = faces_added(cutting->arena, NULL, operand->solid->faces);
    VEC_PUSH(cutting->arena, &cutting->tasks, (Task){all, &operand->tree});
    while (cutting->tasks.count && cutting->tests < cutting->most_tests) {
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
    // Half a tree must not serve the next solid.
    operand->tree = cutting->tasks.count ? NULL : operand->tree;
}

// Returns the face's parts outside, as FRONT, and those inside.
static void sort_by_tree(Cutting *cutting, Operand *operand, const Face *face, Probe probe, Face **parts) {
    if (!operand->tree)
        grow_tree(cutting, operand);
    VEC_PUSH(cutting->arena, &cutting->tasks, (Task){face_copy(cutting->arena, face, NULL), &operand->tree});
    while (cutting->tasks.count && cutting->tests < cutting->most_tests) {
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

// A face that loses nothing stays in one piece.
static Face *keep_side(Cutting *cutting, Face *faces, Operand *operand, size_t side, Probe probe) {
    Face *kept = NULL;
    for (Face *face = faces, *next; face && cutting->tests < cutting->most_tests; face = next) {
        Face *parts[2] = {NULL, NULL};
        next = face->next;
        cutting->tests++;
        if (bounds_touch(bounds_of(face->points, face->count), operand->solid->bounds))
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

static IndexVec cutters_near(Cutting *cutting, const Face *face) {
    IndexVec near = boxes_touching(cutting->arena, cutting->box_tree, bounds_of(face->points, face->count));
    cutting->tests += near.count + 1;
    return near;
}

// Adds what the cutters leave of a face to the list. False if that is all of it.
//
// A face with many is halved first, or each would have to look at all the pieces that the others have left.
static bool cut_face(Cutting *cutting, const Face *face, Face **kept) {
    IndexVec near = cutters_near(cutting, face);
    Face *whole = face_copy(cutting->arena, face, NULL);
    Face *halves[2] = {NULL, NULL};
    Face *before = *kept;
    Plane divider = {0};
    if (near.count > FEW_CUTTERS && cutting->tests < cutting->most_tests &&
        boxes_divide(cutting->arena, cutting->boxes, near, &divider.point, &divider.normal))
        sort_face(cutting, &divider, whole, halves);
    if (halves[FRONT] && halves[BACK]) {
        bool is_cut = cut_face(cutting, halves[FRONT], kept);
        is_cut |= cut_face(cutting, halves[BACK], kept);
        *kept = is_cut ? *kept : face_copy(cutting->arena, face, before);
        return is_cut;
    }
    Face *rest = whole;
    for (size_t i = 0; i < near.count; i++)
        rest = keep_side(cutting, rest, &cutting->cutters[near.items[i]], FRONT, PROBE_BEHIND);
    *kept = faces_added(cutting->arena, *kept, rest);
    return rest != whole;
}

// Adds the faces that a cutter leaves in the solid. Of two cutters with a face in common, the first leaves it.
static void add_walls(Cutting *cutting, Operand *whole, uint32_t cutter, Face **walls) {
    Face *faces = faces_added(cutting->arena, NULL, cutting->cutters[cutter].solid->faces);
    faces = keep_side(cutting, keep_side(cutting, faces, whole, BACK, PROBE_IN_FRONT), whole, BACK, PROBE_BEHIND);
    for (const Face *face = faces; face && cutting->tests < cutting->most_tests; face = face->next) {
        IndexVec near = cutters_near(cutting, face);
        Face *rest = face_copy(cutting->arena, face, NULL);
        for (size_t i = 0; i < near.count; i++) {
            Operand *other = &cutting->cutters[near.items[i]];
            rest = near.items[i] != cutter ? keep_side(cutting, rest, other, FRONT, PROBE_IN_FRONT) : rest;
            rest = near.items[i] < cutter ? keep_side(cutting, rest, other, FRONT, PROBE_BEHIND) : rest;
        }
        *walls = faces_added(cutting->arena, *walls, rest);
    }
}

static uint64_t tests_allowed(const Cutting *cutting, IndexVec cutters) {
    uint64_t tests = USUAL_TESTS;
    for (size_t i = 0; i < cutters.count; i++)
        for (const Face *face = cutting->cutters[cutters.items[i]].solid->faces; face; face = face->next)
            tests += TESTS_PER_FACE;
    return tests;
}

static bool cut_solid(Import *import, Cutting *cutting, Solid *solid) {
    IndexVec near = boxes_touching(cutting->arena, cutting->box_tree, solid->bounds);
    Operand whole = {.solid = solid};
    Solid rest = {0};
    Face *walls = NULL;
    spend_effort(import, near.count);
    if (near.count == 0 || !solid->faces)
        return true;
    cutting->tests = cutting->tasks.count = 0;
    cutting->most_tests = tests_allowed(cutting, near);
    for (const Face *face = solid->faces; face && cutting->tests < cutting->most_tests; face = face->next)
        cut_face(cutting, face, &rest.faces);
    for (size_t i = 0; i < near.count && solid->is_closed && cutting->tests < cutting->most_tests; i++)
        add_walls(cutting, &whole, near.items[i], &walls);
    if (cutting->tests >= cutting->most_tests)
        return false;
    for (Face *wall = walls, *next; wall; wall = next) {
        next = wall->next;
        wall->material = solid->faces->material;
        face_flip(cutting->arena, wall);
        push(&rest.faces, wall);
    }
    solid_finish(import, &rest);
    rest.is_closed = solid->is_closed;
    *solid = rest;
    return true;
}

size_t solids_subtract(Import *import, Solids solids, Solids cutters) {
    Cutting cutting = {.arena = &import->step};
    size_t uncut = 0;
    spend_effort(import, cutters.count);
    cutting.cutters = ARENA_ARRAY(cutting.arena, Operand, cutters.count);
    cutting.boxes = ARENA_RAW(cutting.arena, Bounds, cutters.count);
    for (size_t i = 0; i < cutters.count; i++) {
        cutting.cutters[i].solid = &cutters.items[i];
        cutting.boxes[i] = solids_bounds((Solids){&cutters.items[i], 1, 1});
    }
    cutting.box_tree = box_tree_of(cutting.arena, cutting.boxes, cutters.count);
    for (size_t i = 0; i < solids.count; i++)
        uncut += !cut_solid(import, &cutting, &solids.items[i]);
    return uncut;
}
