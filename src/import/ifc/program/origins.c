// Gives nodes their local transforms, so that the top one alone has a site's large offset.
//
// Designers place things relative to these nodes, so one must not move when elements come and go. That is why each
// moves by whole kilometres, and with its parent if it can.
#include "import/ifc/program/ifc.h"

#include <math.h>

enum { FAR_METRES = 1000 };
#define WORST_ROUNDING 1e-3

// Where most of the meshes at and below a node are.
typedef struct Crowd {
    Vec3 centre;
    double lead; // How many more are there than elsewhere.
    bool has_meshes;
} Crowd;

static bool is_near(Vec3 a, Vec3 b) {
    return vec3_length(vec3_subtract(a, b)) <= FAR_METRES;
}

Vec3 shift_towards(Vec3 way) {
    Vec3 shift = {0};
    for (size_t axis = 0; axis < 3 && vec3_length(way) > FAR_METRES; axis++)
        shift.v[axis] = round(way.v[axis] / FAR_METRES) * FAR_METRES + 0.0;
    return shift;
}

// A majority vote, so that a survey marker at the map's origin does not hold the building back.
static Crowd joined(Crowd a, Crowd b) {
    if (a.lead == 0 || b.lead == 0 || !is_near(a.centre, b.centre))
        return (Crowd){a.lead > b.lead || !b.has_meshes ? a.centre : b.centre, fabs(a.lead - b.lead),
                       a.has_meshes || b.has_meshes};
    double lead = a.lead + b.lead;
    return (Crowd){vec3_add(a.centre, vec3_scale(vec3_subtract(b.centre, a.centre), b.lead / lead)), lead, true};
}

static Crowd *find_crowds(Import *import, const Matrix *worlds) {
    const Scene *scene = import->scene;
    Crowd *crowds = ARENA_ARRAY(&import->working, Crowd, scene->nodes.count);
    for (size_t i = scene->nodes.count; i-- > 0;) {
        const Node *node = &scene->nodes.items[i];
        if (node->mesh != NO_INDEX)
            crowds[i] = joined(crowds[i], (Crowd){matrix_column(&worlds[i], 3), 1, true});
        if (node->parent != NO_INDEX)
            crowds[node->parent] = joined(crowds[node->parent], crowds[i]);
    }
    return crowds;
}

static void shift_nodes(Import *import, Matrix *worlds) {
    const Scene *scene = import->scene;
    const Crowd *crowds = find_crowds(import, worlds);
    Vec3 *shifts = ARENA_ARRAY(&import->working, Vec3, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        size_t parent = node->parent == NO_INDEX ? i : node->parent;
        Vec3 origin = matrix_column(&worlds[i], 3);
        Vec3 goal = crowds[i].has_meshes ? crowds[i].centre : matrix_column(&worlds[parent], 3);
        shifts[i] = shifts[parent];
        if (node->mesh != NO_INDEX || is_near(origin, goal))
            continue;
        if (!is_near(vec3_add(origin, shifts[i]), goal)) {
            if (!crowds[i].has_meshes)
                continue;
            shifts[i] = shift_towards(vec3_subtract(goal, origin));
        }
        for (size_t axis = 0; axis < 3; axis++)
            worlds[i].m[axis][3] += shifts[i].v[axis];
    }
}

static double rounding_of(Vec3 position) {
    double worst = 0;
    for (size_t axis = 0; axis < 3; axis++)
        worst = fmax(worst, fabs(position.v[axis] - clamp_to_float(position.v[axis], -1e30, 1e30)));
    return worst;
}

void place_nodes(Import *import, Matrix *worlds) {
    const Matrix y_up = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    Scene *scene = import->scene;
    const Node *worst_node = NULL;
    double worst = WORST_ROUNDING;
    shift_nodes(import, worlds);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        Matrix local =
            node->parent == NO_INDEX ? worlds[i] : matrix_multiply(matrix_inverse(worlds[node->parent]), worlds[i]);
        local = matrix_multiply(matrix_multiply(y_up, local), matrix_inverse(y_up));
        node->local = trs_from_matrix(&local);
        double rounding =
            node->mesh != NO_INDEX || node->parent != NO_INDEX ? rounding_of(matrix_column(&local, 3)) : 0;
        worst_node = rounding > worst ? node : worst_node;
        worst = fmax(rounding, worst);
    }
    if (!worst_node)
        return;
    import_warn(import, (Place){0}, "\"%.*s\" is so far from what holds it that a float misplaces it by %.0f mm",
                STR_ARG(worst_node->name), worst * 1000);
    diag_note(import->diags, "fix: export what lies far from the rest as a model of its own, or leave it out");
}
