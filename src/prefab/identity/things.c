// These hashes are stored in identity files, so changing how they are made would make every node look remodelled.
#include "prefab/identity/things.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "os/memory.h"
#include "scene/keys.h"

#include <math.h>

const char *const THING_WORDS[] = {"clip", "material", "mesh", "node", "slot", NULL};

#define STEPS_PER_METRE 1e4
#define STEPS_PER_AXIS 1e5

static double rounded(double value, double steps) {
    return fabs(value) < 1e9 ? round(value * steps) / steps + 0.0 : value > 0 ? 1e9 : -1e9;
}

Matrix matrix_rounded(Matrix matrix) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[row][column] = rounded(matrix.m[row][column], column == 3 ? STEPS_PER_METRE : STEPS_PER_AXIS);
    return matrix;
}

// Artists like round numbers, so the steps' edges lie where those do not.
static uint64_t with_number(uint64_t hash, double value, double steps) {
    return hash_mix(hash, (uint64_t)(int64_t)floor(rounded(value * steps, 1e3) + 0.3819));
}

static uint64_t with_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = with_number(hash, values[i], 1e3);
    return hash;
}

static Bounds box_of(const Mesh *mesh) {
    Bounds box = {0};
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++) {
        double *low = &box.min.v[i % 3];
        double *high = &box.max.v[i % 3];
        *low = i < 3 ? mesh->positions[i] : MIN(*low, mesh->positions[i]);
        *high = i < 3 ? mesh->positions[i] : MAX(*high, mesh->positions[i]);
    }
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = rounded(box.min.v[axis], STEPS_PER_METRE);
        box.max.v[axis] = rounded(box.max.v[axis], STEPS_PER_METRE);
    }
    return box;
}

// A zero adds nothing, so it can stand for an empty entry. The table is made at its full size, unlike an IdMap.
static uint64_t sum_of_distinct(Arena *scratch, const uint64_t *hashes, size_t count) {
    size_t size = count + count / 2 + 1;
    uint64_t *seen = ARENA_ARRAY(scratch, uint64_t, size);
    uint64_t sum = 0;
    os_expect_to_fill(seen, size * sizeof *seen);
    for (size_t i = 0; i < count; i++) {
        size_t at = (size_t)((hashes[i] * 0x9e3779b97f4a7c15ULL >> 32) * size >> 32);
        while (seen[at] && seen[at] != hashes[i])
            at = at + 1 < size ? at + 1 : 0;
        sum += hashes[i] - seen[at];
        seen[at] = hashes[i];
    }
    return sum;
}

// Formats split and order vertices differently, so only the set of places and the number of triangles count.
static uint64_t shape_of(Arena *scratch, const Mesh *mesh, const Bounds *box) {
    int exponent;
    frexp(0.77 * vec3_length(vec3_subtract(box->max, box->min)) + 1e-3, &exponent);
    double steps = ldexp(1, 10 - exponent);
    uint64_t *hashes = ARENA_RAW(scratch, uint64_t, mesh->vertex_count);
    os_expect_to_fill(hashes, mesh->vertex_count * sizeof *hashes);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const float *point = mesh->positions + (size_t)i * 3;
        hashes[i] = with_number(with_number(with_number(0, point[0], steps), point[1], steps), point[2], steps);
    }
    uint64_t sum = sum_of_distinct(scratch, hashes, mesh->vertex_count);
    arena_reset(scratch);
    return hash_mix(hash_mix(sum, mesh->triangle_count), (uint64_t)exponent) | 1;
}

// A switch is a number in some formats, so types do not count.
static uint64_t property_hash(const Property *property) {
    bool is_whole =
        property->type == PROPERTY_BOOL || property->type == PROPERTY_INT || property->type == PROPERTY_ENUM;
    uint64_t hash = hash_fnv(property->type == PROPERTY_ENUM ? (Str){0} : property->text);
    for (size_t i = 0; i < COUNT_OF(property->numbers); i++)
        hash =
            with_number(hash, is_whole && i == 0 ? (double)(property->integer % 1000000) : property->numbers[i], 1e3);
    return hash_mix(hash, is_whole ? (uint64_t)(property->integer / 1000000) : 0) | 1;
}

static void mark_properties(const Properties *properties, Marks *marks) {
    for (size_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        bool is_blank = property->type == PROPERTY_STRING && str_trim(property->text).size == 0;
        uint64_t value = is_blank ? 0 : property_hash(property);
        if (str_is(property->name, STAMP_PROPERTY))
            marks->stamp = value;
        else if (str_is(property->name, "GlobalId"))
            marks->global_id = value;
        else if (str_is(property->name, "MaxHandle"))
            marks->handle = value;
        // Maya adds these by itself, so they tell nothing apart.
        else if (!str_is(property->name, "currentUVSet") && !str_is(property->name, "lockInfluenceWeights"))
            marks->properties += hash_mix(hash_fnv(property->name), value);
    }
}

static uint64_t shape_of_material(const Scene *scene, const Material *material) {
    const pc_material *values = &material->values;
    uint64_t hash = with_floats(with_floats(0, values->base_color, 4), values->emissive, 3);
    hash = with_floats(hash, (float[]){values->metallic, values->roughness}, 2);
    for (size_t i = 0; i < material->textures.count; i++)
        if (material->textures.items[i].plain.texture != NO_INDEX)
            hash += hash_fnv(scene->textures.items[material->textures.items[i].plain.texture].path);
    return hash | 1;
}

static uint64_t shape_of_clip(const Clip *clip) {
    uint64_t hash = with_number(0, clip->duration, 1e3);
    VEC_EACH (const Track, track, &clip->tracks)
        hash += with_floats(track->plain.target, track->values, (size_t)track->plain.width * track->plain.key_count);
    return hash | 1;
}

static void add_part(Arena *arena, ThingList *list, Str name, uint64_t shape, const Properties *properties) {
    Thing thing = {name, NO_INDEX, NO_INDEX, {.marks = {.shape = shape}}};
    if (properties)
        mark_properties(properties, &thing.signature.marks);
    VEC_PUSH(arena, list, thing);
}

static void add_nodes(Arena *arena, const Scene *scene, const Bounds *boxes, Things *things) {
    Arena scratch = {0};
    const Matrix *worlds = scene_world_matrices(&scratch, scene);
    Pose *poses = ARENA_ARRAY(arena, Pose, scene->nodes.count);
    os_expect_to_fill(poses, scene->nodes.count * sizeof(Pose));
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        Thing thing = {step_encode(arena, scene_node_name(scene, node)), node->parent, node->mesh, {.pose = &poses[i]}};
        poses[i] = (Pose){matrix_rounded(matrix_from_trs(&node->local)), matrix_rounded(worlds[i]), .kind = node->kind};
        mark_properties(&node->properties, &thing.signature.marks);
        if (node->mesh != NO_INDEX) {
            Str mesh_name = scene->meshes.items[node->mesh].name;
            poses[i].box = boxes[node->mesh];
            thing.signature.marks.shape = things->of[THING_MESH].items[node->mesh].signature.marks.shape;
            thing.signature.marks.mesh_name = mesh_name.size ? hash_fnv(mesh_name) : 0;
        }
        VEC_PUSH(arena, &things->of[THING_NODE], thing);
    }
    arena_free(&scratch);
}

// A slot is named after the first material that a node puts in it, and a mesh without a name after its first node.
static void add_meshes(Arena *arena, const Scene *scene, Bounds *boxes, Things *things) {
    Arena scratch = {0};
    size_t *first_slots = ARENA_RAW(arena, size_t, scene->meshes.count);
    ThingList *slots = &things->of[THING_SLOT];
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        boxes[i] = box_of(mesh);
        add_part(arena, &things->of[THING_MESH], mesh->name.size ? step_encode(arena, mesh->name) : STR("mesh"),
                 shape_of(&scratch, mesh, &boxes[i]), &mesh->properties);
        first_slots[i] = slots->count;
        for (uint32_t slot = 0; slot < mesh->slot_count; slot++)
            VEC_PUSH(arena, slots, (Thing){STR("default"), i, .uses = NO_INDEX});
    }
    arena_free(&scratch);
    for (size_t i = scene->nodes.count; i-- > 0;) {
        const Node *node = &scene->nodes.items[i];
        const Mesh *mesh = node->mesh == NO_INDEX ? NULL : &scene->meshes.items[node->mesh];
        if (mesh && !mesh->name.size && node->name.size)
            things->of[THING_MESH].items[node->mesh].name = step_encode(arena, node->name);
        for (uint32_t slot = 0; mesh && slot < mesh->slot_count; slot++) {
            uint32_t material = node_material(node, slot);
            if (material != NO_INDEX)
                slots->items[first_slots[node->mesh] + slot] =
                    (Thing){things->of[THING_MATERIAL].items[material].name, node->mesh, .uses = material};
        }
    }
}

Things things_of_scene(Arena *arena, const Scene *scene) {
    Things things = {0};
    Bounds *boxes = ARENA_RAW(arena, Bounds, scene->meshes.count);
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        add_part(arena, &things.of[THING_MATERIAL],
                 material->name.size ? step_encode(arena, material->name) : STR("material"),
                 shape_of_material(scene, material), &material->properties);
    }
    for (size_t i = 0; i < scene->clips.count; i++) {
        const Clip *clip = &scene->clips.items[i];
        add_part(arena, &things.of[THING_CLIP], clip->name.size ? step_encode(arena, clip->name) : STR("clip"),
                 shape_of_clip(clip), &clip->properties);
    }
    add_meshes(arena, scene, boxes, &things);
    add_nodes(arena, scene, boxes, &things);
    return things;
}

static void transfer(Wire *wire, Things *things) {
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++) {
        WIRE_VEC(wire, things->of[kind]);
        for (size_t i = 0; i < things->of[kind].count; i++) {
            Thing *thing = &things->of[kind].items[i];
            wire_str(wire, &thing->name);
            WIRE_PLAIN(wire, thing->parent);
            WIRE_PLAIN(wire, thing->uses);
            WIRE_PLAIN(wire, thing->signature.marks);
            WIRE_ARRAY(wire, thing->signature.pose, 1);
        }
    }
}

Str things_save(Arena *arena, const Things *things) {
    Wire wire = wire_saver(arena);
    Things copy = *things;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

Things things_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    Things things = {0};
    transfer(&wire, &things);
    return things;
}

uint64_t signature_hash(const Signature *signature) {
    uint64_t hash = hash_quick((Str){(const char *)&signature->marks, sizeof signature->marks});
    return signature->pose ? hash_mix(hash, hash_quick((Str){(const char *)signature->pose, sizeof(Pose)})) : hash;
}
