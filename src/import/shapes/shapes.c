#include "import/shapes/shapes.h"

#include "scene/keys.h"

enum { SEGMENTS = 24, RINGS = 16 };

typedef struct Builder {
    Arena *arena;
    VEC(float) positions;
    VEC(float) normals;
    VEC(float) uvs;
    IndexVec triangles;
} Builder;

static void add_vertex(Builder *builder, Vec3 position, Vec3 normal, double u, double v) {
    for (size_t axis = 0; axis < 3; axis++) {
        VEC_PUSH(builder->arena, &builder->positions, (float)position.v[axis] + 0.0F);
        VEC_PUSH(builder->arena, &builder->normals, (float)normal.v[axis] + 0.0F);
    }
    VEC_PUSH(builder->arena, &builder->uvs, (float)u);
    VEC_PUSH(builder->arena, &builder->uvs, (float)v);
}

// One that has two corners at a pole is left out.
static void add_triangle(Builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        Vec3 edge = vec3_subtract(vec3_from_floats(builder->positions.items + 3 * (size_t)corners[i]),
                                  vec3_from_floats(builder->positions.items + 3 * (size_t)corners[(i + 1) % 3]));
        if (vec3_length(edge) < 1e-6)
            return;
    }
    for (size_t i = 0; i < 3; i++)
        VEC_PUSH(builder->arena, &builder->triangles, corners[i]);
}

// Of the last vertices, which go row by row from the top left as they are seen from outside.
static void add_cells(Builder *builder, uint32_t columns, uint32_t rows) {
    uint32_t first = (uint32_t)builder->positions.count / 3 - (columns + 1) * (rows + 1);
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t corner = first + cell + cell / columns;
        add_triangle(builder, corner, corner + columns + 1, corner + 1);
        add_triangle(builder, corner + 1, corner + columns + 1, corner + columns + 2);
    }
}

static void add_square(Builder *builder, Vec3 normal, Vec3 up, double distance, double side, uint32_t cells) {
    Vec3 right = vec3_cross(up, normal);
    for (uint32_t row = 0; row <= cells; row++) {
        for (uint32_t column = 0; column <= cells; column++) {
            double u = (double)column / cells;
            double v = (double)row / cells;
            Vec3 across = vec3_add(vec3_scale(right, (u - 0.5) * side), vec3_scale(up, (0.5 - v) * side));
            add_vertex(builder, vec3_add(vec3_scale(normal, distance), across), normal, u, v);
        }
    }
    add_cells(builder, cells, cells);
}

static Vec3 turned(Vec3 point, Vec3 degrees) {
    Matrix matrix = matrix_from_quat(quat_from_euler(degrees, "xyz"));
    return matrix_direction(&matrix, point);
}

// A point and its normal in the plane of Y and +Z, taken round Y. A flat end has its texture laid on from above.
static void add_ring(Builder *builder, Vec3 point, Vec3 normal, double v, bool is_end) {
    for (uint32_t i = 0; i <= SEGMENTS; i++) {
        Vec3 turn = VEC3(0, 360.0 * (i % SEGMENTS) / SEGMENTS, 0);
        Vec3 position = turned(point, turn);
        add_vertex(builder, position, turned(normal, turn), is_end ? 0.5 + position.v[0] : (double)i / SEGMENTS,
                   is_end ? 0.5 + position.v[2] * normal.v[1] : v);
    }
}

// `reach` is how far each half of the ball is from the middle.
static void add_ball(Builder *builder, double reach) {
    uint32_t rows = RINGS + (reach > 0);
    for (uint32_t row = 0; row <= rows; row++) {
        bool is_lower = row > RINGS / 2;
        Vec3 normal = turned(VEC3(0, 1, 0), VEC3(180.0 * (row - (is_lower && reach > 0)) / RINGS, 0, 0));
        Vec3 point = vec3_add(vec3_scale(normal, 0.5), VEC3(0, is_lower ? -reach : reach, 0));
        add_ring(builder, point, normal, reach > 0 ? 0.5 - point.v[1] / 2 : (double)row / RINGS, false);
    }
    add_cells(builder, SEGMENTS, rows);
}

static void make_cube(Builder *builder) {
    for (size_t face = 0; face < 6; face++) {
        Vec3 normal = {0};
        normal.v[face / 2] = face % 2 ? -1 : 1;
        add_square(builder, normal, face / 2 == 1 ? VEC3(0, 0, -1) : VEC3(0, 1, 0), 0.5, 1, 1);
    }
}

static void make_sphere(Builder *builder) {
    add_ball(builder, 0);
}

static void make_capsule(Builder *builder) {
    add_ball(builder, 0.5);
}

static void make_cylinder(Builder *builder) {
    const Vec3 outline[] = {{{0, 1, 0}}, {{0, 1, 0.5}}, {{0, -1, 0.5}}, {{0, -1, 0}}};
    const Vec3 normals[] = {{{0, 1, 0}}, {{0, 0, 1}}, {{0, -1, 0}}};
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        add_ring(builder, outline[i], normals[i], 0, i != 1);
        add_ring(builder, outline[i + 1], normals[i], 1, i != 1);
        add_cells(builder, SEGMENTS, 1);
    }
}

static void make_plane(Builder *builder) {
    add_square(builder, VEC3(0, 1, 0), VEC3(0, 0, -1), 0, 10, 10);
}

static void make_quad(Builder *builder) {
    add_square(builder, VEC3(0, 0, -1), VEC3(0, 1, 0), 0, 1, 1);
}

static const struct {
    const char *name;
    void (*make)(Builder *builder);
} SHAPES[] = {{"cube", make_cube},         {"sphere", make_sphere}, {"capsule", make_capsule},
              {"cylinder", make_cylinder}, {"plane", make_plane},   {"quad", make_quad}};

Str shapes_mesh_called(Arena *arena, Str name) {
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        if (str_equal_folded(name, str_from(SHAPES[i].name)))
            return scene_part_name(arena, STR(SHAPES_SCENE), "mesh", str_from(SHAPES[i].name));
    return (Str){0};
}

void shapes_read(Import *import) {
    static const uint32_t first_material = 0;
    Scene *scene = import->scene;
    Material material = scene_material(STR(SHAPES_SLOT));
    material.values.metallic = 0;
    material.values.roughness = 0.5F;
    VEC_PUSH(import->arena, &scene->materials, material);
    for (uint32_t i = 0; i < COUNT_OF(SHAPES); i++) {
        Builder builder = {.arena = import->arena};
        SHAPES[i].make(&builder);
        uint32_t count = (uint32_t)builder.positions.count / 3;
        MeshStream streams[] = {{{0}, PC_STREAM_NORMAL, count, builder.normals.items, NULL},
                                {{0}, PC_STREAM_UV, count, builder.uvs.items, NULL}};
        Mesh mesh = {str_from(SHAPES[i].name),
                     count,
                     count,
                     (uint32_t)builder.triangles.count / 3,
                     1,
                     .positions = builder.positions.items,
                     .triangles = builder.triangles.items,
                     .streams = arena_copy(import->arena, streams, COUNT_OF(streams), sizeof *streams),
                     .stream_count = COUNT_OF(streams)};
        VEC_PUSH(import->arena, &scene->meshes, mesh);
        Node *node = import_add_node(import, mesh.name, NO_INDEX, 0);
        node->kind = NODE_MESH;
        node->mesh = i;
        node->materials = &first_material;
        node->material_count = 1;
    }
}
