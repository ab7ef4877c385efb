// Random scenes go through several exports each, and every node's true self is known.
//
// An override is taken to be written for each node after each export, at the path that tools write then. Some kinds of
// history are left out, because each gives the same file as another with other true selves:
// - a new node within a nudge of where a deleted one was (a rename with a nudge);
// - a new node that takes a name in the export that deletes its last bearer (a move);
// - empties that trade names while they are also regrouped or moved (the same edits to the others).
#include "unit.h"

#include "base/hash.h"
#include "prefab/identity/identify.h"

#include <stdio.h>
#include <stdlib.h>

enum { HISTORIES = 10000, EXPORTS = 4, MOST_NODES = 128, PROP_SHAPES = 3, NO_SHAPE = 0 };

typedef struct Truth {
    char name[64];
    int parent;
    Matrix local;
    uint64_t shape; // The seed of its mesh.
    Vec3 size;
    int64_t property;
    bool is_present;
    bool is_edited; // In this export, so that it gets no second edit.
    int deleted_in;
} Truth;

typedef struct History {
    uint64_t seed;
    Arena arena;
    Truth nodes[MOST_NODES];
    int count;
    int export;
    int next_name;
    VEC(Vec3) used_places;
    bool has_other_edits; // Empties trade names only in an export that does nothing else.
    Str freed_name;       // By a rename in this export, or by a deletion in an earlier one.
} History;

static int pick(History *history, int count) {
    return (int)(next_random(&history->seed) % (uint64_t)count);
}

static Vec3 random_vector(History *history, double low, double high) {
    Vec3 vector;
    for (int axis = 0; axis < 3; axis++)
        vector.v[axis] = random_between(&history->seed, low, high);
    return vector;
}

static Matrix world_of(const History *history, int node) {
    return node < 0 ? MATRIX_IDENTITY
                    : matrix_multiply(world_of(history, history->nodes[node].parent), history->nodes[node].local);
}

static void place(History *history, int node, Matrix world) {
    history->nodes[node].local = matrix_multiply(matrix_inverse(world_of(history, history->nodes[node].parent)), world);
}

static Matrix random_pose(History *history, double range) {
    Trs pose = TRS_IDENTITY;
    pose.position = random_vector(history, -range, range);
    pose.rotation = pick(history, 2) ? QUAT_IDENTITY : quat_from_euler(random_vector(history, -180, 180), "xyz");
    return matrix_from_trs(&pose);
}

static bool is_clear(const History *history, Vec3 point) {
    for (size_t i = 0; i < history->used_places.count; i++)
        if (vec3_length(vec3_subtract(point, history->used_places.items[i])) < 1.5)
            return false;
    for (int i = 0; i < history->count; i++) {
        Matrix world = world_of(history, i);
        if (vec3_length(vec3_subtract(point, matrix_column(&world, 3))) < 1.5)
            return false;
    }
    return true;
}

static Matrix free_pose(History *history) {
    Matrix pose;
    do
        pose = random_pose(history, 15);
    while (!is_clear(history, matrix_column(&pose, 3)));
    return pose;
}

static void give_fresh_name(History *history, int node) {
    snprintf(history->nodes[node].name, sizeof history->nodes[node].name, "%c%dx", 'a' + pick(history, 26),
             history->next_name++);
}

static bool is_below(const History *history, int node, int ancestor) {
    return node == ancestor || (node >= 0 && is_below(history, history->nodes[node].parent, ancestor));
}

// -1 if none turns up.
static int random_node(History *history, bool must_be_unedited) {
    for (int tries = 0; tries < 20 && history->count > 0; tries++) {
        int node = pick(history, history->count);
        if (history->nodes[node].is_present && !(must_be_unedited && history->nodes[node].is_edited))
            return node;
    }
    return -1;
}

static void give_own_mesh(History *history, Truth *node) {
    node->shape = next_random(&history->seed) | 1 << 8;
    node->size = random_vector(history, 0.3, 2.5);
}

static int add_node(History *history, int parent, Matrix world) {
    int index = history->count++;
    Truth *node = &history->nodes[index];
    int kind = pick(history, 10);
    *node = (Truth){.parent = parent,
                    .is_present = true,
                    .is_edited = true,
                    .property = pick(history, 4) ? 0 : 1 + pick(history, 3)};
    give_fresh_name(history, index);
    place(history, index, world);
    if (kind < 4) {
        node->shape = 1 + (uint64_t)pick(history, PROP_SHAPES);
        node->size = VEC3(1, 0.5 * (double)node->shape, 1);
    } else if (kind < 8) {
        give_own_mesh(history, node);
    }
    return index;
}

static void make_scene(History *history) {
    for (int left = 4 + pick(history, 30); left > 0; left--) {
        int parent = pick(history, 3) ? random_node(history, false) : -1;
        int node = add_node(history, parent, free_pose(history));
        // Names repeat, even among siblings.
        if (pick(history, 10) == 0)
            snprintf(history->nodes[node].name, sizeof history->nodes[node].name, "part");
        // Groups sit where their parents do.
        if (history->nodes[node].shape == NO_SHAPE && pick(history, 3) == 0) {
            history->nodes[node].local = MATRIX_IDENTITY;
            add_node(history, node, free_pose(history));
        }
    }
}

static void rename_node(History *history, int node) {
    history->freed_name = str_copy(&history->arena, str_from(history->nodes[node].name));
    give_fresh_name(history, node);
}

static void rename_and_nudge(History *history, int node) {
    Vec3 nudge = random_vector(history, -0.1, 0.1);
    give_fresh_name(history, node);
    for (int axis = 0; axis < 3; axis++)
        history->nodes[node].local.m[axis][3] += nudge.v[axis];
}

static void rename_and_rework(History *history, int index) {
    Truth *node = &history->nodes[index];
    give_fresh_name(history, index);
    node->size = vec3_multiply(node->size, random_vector(history, 0.7, 1.4));
    node->shape = node->shape == NO_SHAPE ? NO_SHAPE : next_random(&history->seed) | 1 << 8;
}

static void remodel(History *history, int node) {
    if (history->nodes[node].shape != NO_SHAPE)
        give_own_mesh(history, &history->nodes[node]);
}

static void move_away(History *history, int node) {
    place(history, node, free_pose(history));
}

static void reparent(History *history, int node) {
    int parent = random_node(history, false);
    Matrix world = world_of(history, node);
    if (is_below(history, parent, node))
        return;
    history->nodes[node].parent = parent;
    if (pick(history, 3))
        place(history, node, world);
}

static void insert_group(History *history, int node) {
    Matrix world = world_of(history, node);
    int parent = history->nodes[node].parent;
    int where = pick(history, 3);
    int group = add_node(history, parent,
                         where == 0   ? world
                         : where == 1 ? world_of(history, parent)
                                      : free_pose(history));
    history->nodes[group].shape = NO_SHAPE;
    history->nodes[group].property = 0;
    history->nodes[node].parent = group;
    place(history, node, world);
}

static void renumber_props(History *history, int first) {
    char name[sizeof history->nodes[0].name];
    for (int i = 0; i < history->count; i++) {
        Truth *other = &history->nodes[i];
        if (!other->is_present || other->is_edited || (other->shape == NO_SHAPE && history->has_other_edits) ||
            other->shape != history->nodes[first].shape)
            continue;
        memcpy(name, other->name, sizeof name);
        memcpy(other->name, history->nodes[first].name, sizeof name);
        memcpy(history->nodes[first].name, name, sizeof name);
        other->is_edited = true;
    }
}

static void delete_subtree(History *history, int node) {
    history->freed_name = (Str){0};
    for (int i = 0; i < history->count; i++) {
        if (history->nodes[i].is_present && is_below(history, i, node)) {
            history->nodes[i].is_present = false;
            history->nodes[i].deleted_in = history->export;
        }
    }
}

static void add_beside(History *history, int sibling) {
    int node = add_node(history, history->nodes[sibling].parent, free_pose(history));
    if (history->freed_name.size && !str_is(history->freed_name, "part") && pick(history, 2))
        snprintf(history->nodes[node].name, sizeof history->nodes[node].name, "%s", history->freed_name.data);
    history->freed_name = (Str){0};
}

static void revisit_the_deleted(History *history, int unused) {
    (void)unused;
    for (int i = 0; i < history->count; i++) {
        Truth *node = &history->nodes[i];
        if (node->is_present || node->deleted_in == history->export ||
            (node->parent >= 0 && !history->nodes[node->parent].is_present))
            continue;
        node->is_present = node->is_edited = pick(history, 2);
        history->freed_name = node->is_present ? (Str){0} : str_copy(&history->arena, str_from(node->name));
        return;
    }
}

static void prefix_all(History *history) {
    for (int i = 0; i < history->count; i++) {
        char *name = history->nodes[i].name;
        memmove(name + 3, name, strlen(name) + 1);
        memcpy(name, (char[]){'S', 'M', '_'}, 3);
    }
}

static void move_all_and_rename_half(History *history) {
    Matrix shift = random_pose(history, 20);
    for (int i = 0; i < history->count; i++) {
        if (history->nodes[i].parent < 0)
            history->nodes[i].local = matrix_multiply(shift, history->nodes[i].local);
        if (history->nodes[i].is_present && pick(history, 2))
            give_fresh_name(history, i);
    }
    for (size_t i = 0; i < history->used_places.count; i++)
        history->used_places.items[i] = matrix_point(&shift, history->used_places.items[i]);
}

static void edit_scene(History *history) {
    static void (*const edits[])(History *, int) = {
        rename_node,  rename_node,    rename_and_nudge, rename_and_rework, remodel,    move_away,          reparent,
        insert_group, renumber_props, delete_subtree,   add_beside,        add_beside, revisit_the_deleted};
    int whole = pick(history, 10);
    history->freed_name = (Str){0};
    for (int i = 0; i < history->count; i++) {
        Matrix world = world_of(history, i);
        history->nodes[i].is_edited = false;
        VEC_PUSH(&history->arena, &history->used_places, matrix_column(&world, 3));
    }
    int left = whole < 2 ? pick(history, 2) : 1 + pick(history, 4);
    for (history->has_other_edits = whole < 2 || left > 1; left > 0; left--) {
        int node = random_node(history, true);
        if (node < 0)
            break;
        history->nodes[node].is_edited = true;
        edits[pick(history, COUNT_OF(edits))](history, node);
    }
    if (whole < 2)
        (whole == 0 ? prefix_all : move_all_and_rename_half)(history);
}

static uint32_t add_mesh(Arena *arena, Scene *scene, const Truth *node) {
    enum { POINTS = 4 };
    static const uint32_t triangles[] = {0, 1, 2, 1, 2, 3};
    float *points = ARENA_RAW(arena, float, 3 * POINTS);
    uint64_t seed = node->shape;
    for (int i = 0; i < 3 * POINTS; i++)
        points[i] = (float)(node->size.v[i % 3] * (i < 3 ? -0.5 : i < 6 ? 0.5 : random_between(&seed, -0.5, 0.5)));
    VEC_PUSH(arena, &scene->meshes, (Mesh){{0}, POINTS, POINTS, 2, 1, .positions = points, .triangles = triangles});
    return (uint32_t)scene->meshes.count - 1;
}

// Siblings come out in any order.
static void export_children(History *history, Scene *scene, int parent, uint32_t exported_parent, int *selves) {
    for (int step = 0, first = pick(history, history->count); step < history->count; step++) {
        int index = (first + step) % history->count;
        const Truth *truth = &history->nodes[index];
        if (!truth->is_present || truth->parent != parent)
            continue;
        Node node = scene_node(str_copy(&history->arena, str_from(truth->name)), exported_parent);
        node.local = trs_from_matrix(&truth->local);
        node.mesh = truth->shape == NO_SHAPE ? NO_INDEX : add_mesh(&history->arena, scene, truth);
        node.kind = truth->shape == NO_SHAPE ? NODE_EMPTY : NODE_MESH;
        if (truth->property)
            VEC_PUSH(&history->arena, &node.properties,
                     (Property){STR("strength"), PROPERTY_INT, .integer = truth->property});
        selves[scene->nodes.count] = index;
        VEC_PUSH(&history->arena, &scene->nodes, node);
        export_children(history, scene, index, (uint32_t)scene->nodes.count - 1, selves);
    }
}

typedef struct Override {
    Str path;
    int node;
    int export;
    uint64_t looks; // Of all that an edit can touch.
} Override;

typedef struct Score {
    size_t wrong, vanished, unsettled;
    size_t touched[2], followed[2]; // By any edit, and by an edit of that very node.
} Score;

typedef VEC(Override) Overrides;

static uint64_t looks_of(const Identified *identified, uint32_t thing) {
    const Entry *entry = &identified->identities.of[THING_NODE].items[identified->entries[THING_NODE][thing]];
    return hash_mix(signature_hash(&entry->signature), hash_quick(entry->path));
}

static void judge(const History *history, const Identified *identified, const int *selves, const Overrides *overrides,
                  Score *score) {
    uint32_t thing_of[MOST_NODES];
    memset(thing_of, 0xff, sizeof thing_of);
    for (uint32_t i = 0; i < identified->things.of[THING_NODE].count; i++)
        thing_of[selves[i]] = i;
    for (const Override *override = overrides->items; override && override < overrides->items + overrides->count;
         override++) {
        uint32_t owner = str_map_get(&identified->identities.owners[THING_NODE], override->path);
        uint32_t thing = thing_of[override->node];
        bool is_right = thing != NO_INDEX && identified->entries[THING_NODE][thing] == owner;
        bool is_wrong = owner != NO_INDEX && !is_right && !identified->identities.of[THING_NODE].items[owner].is_gone;
        bool is_touched = thing != NO_INDEX && override->export == history->export - 1 &&
                          override->looks != looks_of(identified, thing);
        score->vanished += owner == NO_INDEX;
        score->wrong += is_wrong;
        for (size_t i = 0; i < (history->nodes[override->node].is_edited ? 2 : 1); i++) {
            score->touched[i] += is_touched;
            score->followed[i] += is_touched && is_right;
        }
    }
}

static Identified match(Arena *arena, Str record, const Things *things) {
    Identities recorded = {0};
    assert_true(!record.size || identities_read(arena, STR("record"), record, diags_create(arena), &recorded));
    return identify(arena, recorded, things);
}

static void run_history(uint64_t seed, Score *score) {
    History history = {.seed = seed};
    Arena *arena = &history.arena;
    Overrides overrides = {0};
    Str record = {0};
    for (make_scene(&history); history.export <= EXPORTS; history.export ++, edit_scene(&history)) {
        Scene scene = {0};
        int selves[MOST_NODES] = {0};
        size_t wrong = score->wrong;
        export_children(&history, &scene, -1, NO_INDEX, selves);
        Things things = things_of_scene(arena, &scene);
        Identified identified = match(arena, record, &things);
        judge(&history, &identified, selves, &overrides, score);
        Str next = identities_write(arena, &identified.identities);
        if (score->wrong > wrong && wrong == 0)
            printf("History %llu, export %d, before and after:\n%s%s", (unsigned long long)seed, history.export,
                   record.data, next.data);
        record = next;
        Identified again = match(arena, record, &things);
        score->unsettled += again.changes.count > 0 || !str_equal(identities_write(arena, &again.identities), record);
        for (uint32_t i = 0; i < scene.nodes.count; i++) {
            Str path = identified.identities.of[THING_NODE].items[identified.entries[THING_NODE][i]].path;
            VEC_PUSH(arena, &overrides, (Override){path, selves[i], history.export, looks_of(&identified, i)});
        }
    }
    arena_free(arena);
}

// The sanitizers make it slow, and need no large sample.
TEST(no_override_goes_astray_and_nearly_all_follow) {
#ifdef __SANITIZE_ADDRESS__
    const uint64_t count = HISTORIES / 50;
#else
    const uint64_t count = HISTORIES;
#endif
    Score score = {0};
    for (uint64_t seed = 1; seed <= count; seed++)
        run_history(seed, &score);
    printf("%zu wrong, %zu vanished, %zu changed by a second match\n", score.wrong, score.vanished, score.unsettled);
    for (size_t i = 0; i < 2; i++)
        printf("%zu of %zu followed\n", score.followed[i], score.touched[i]);
    assert_int_equal(score.wrong + score.vanished + score.unsettled, 0);
    for (size_t i = 0; i < 2; i++)
        assert_true(score.touched[i] > count && 100 * score.followed[i] >= 99 * score.touched[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_override_goes_astray_and_nearly_all_follow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
