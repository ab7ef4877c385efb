#include "view/rigs.h"

enum { MOST_SETS = 4 };

typedef struct Influences {
    const pc_mesh_stream *joints[MOST_SETS];
    const pc_mesh_stream *weights[MOST_SETS];
    uint32_t set_count;
} Influences;

typedef struct Influence {
    uint32_t joint;
    float weight;
} Influence;

static Influences find_influences(const pc_mesh_view *view) {
    Influences found = {0};
    for (uint32_t set = 0; set < MOST_SETS && found.set_count == set; set++) {
        found.joints[set] = pc_mesh_find_stream(view, PC_STREAM_JOINTS, set);
        found.weights[set] = pc_mesh_find_stream(view, PC_STREAM_WEIGHTS, set);
        found.set_count += found.joints[set] && found.weights[set];
    }
    return found;
}

// Returns how many of the joints below `joint_count` move the vertex.
static uint32_t read_influences(const pc_mesh_view *view, const Influences *streams, uint32_t vertex,
                                uint32_t joint_count, Influence out[MOST_SETS * 4]) {
    uint32_t count = 0;
    for (uint32_t set = 0; set < streams->set_count; set++) {
        float joints[4], weights[4];
        pc_mesh_read(view, streams->joints[set], vertex, joints);
        pc_mesh_read(view, streams->weights[set], vertex, weights);
        for (int i = 0; i < 4; i++)
            if (weights[i] > 0 && joints[i] >= 0 && joints[i] < (float)joint_count)
                out[count++] = (Influence){(uint32_t)joints[i], weights[i]};
    }
    return count;
}

// The box after the joints' is around the vertices that none moves.
static void measure_joints(StoredMesh *mesh, uint32_t joint_count) {
    const pc_mesh_view *view = mesh->view;
    Influences streams = find_influences(view);
    free(mesh->joint_boxes);
    mesh->joint_boxes = NEW(ViewBounds, joint_count + 1);
    mesh->joint_count = joint_count;
    for (uint32_t i = 0; i <= joint_count; i++)
        mesh->joint_boxes[i] = NO_BOUNDS;
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        float position[4];
        Influence influences[MOST_SETS * 4];
        pc_mesh_read(view, &view->streams[0], vertex, position);
        uint32_t count = read_influences(view, &streams, vertex, joint_count, influences);
        for (uint32_t i = 0; i < count || i == 0; i++)
            bounds_take_in(&mesh->joint_boxes[count ? influences[i].joint : joint_count],
                           bounds_of_ball(v3_of(position), 0));
    }
}

// A shape fades in from its lower neighbour in the channel, and out towards its higher one.
static float weight_of_shape(const Bend *bend, const pc_mesh_view *view, const pc_blend_shape *shape) {
    float weight = shape->channel < bend->weights.count ? bend->weights.items[shape->channel] : shape->rest_weight;
    float lower = 0, higher = INFINITY, full = shape->full_weight;
    if (weight == 0 || full == 0)
        return 0;
    for (const pc_blend_shape *other = view->blend_shapes; other < view->blend_shapes + view->blend_shape_count;
         other++) {
        if (other->channel == shape->channel && other->full_weight < full)
            lower = fmaxf(lower, other->full_weight);
        if (other->channel == shape->channel && other->full_weight > full)
            higher = fminf(higher, other->full_weight);
    }
    if (weight > full && isfinite(higher))
        return fmaxf((higher - weight) / (higher - full), 0);
    return lower > 0 ? fmaxf((weight - lower) / (full - lower), 0) : weight / full;
}

// How far the shapes may take a vertex, down and up each axis.
static ViewBounds reach_of_shapes(const Bend *bend, const pc_mesh_view *view) {
    ViewBounds sum = {0};
    for (const pc_blend_shape *shape = view->blend_shapes;
         shape && shape < view->blend_shapes + view->blend_shape_count; shape++) {
        float weight = weight_of_shape(bend, view, shape);
        ViewBounds reach = {0};
        for (size_t i = 0; i < shape->count && weight != 0; i++)
            bounds_take_in(&reach, bounds_of_ball(glms_vec3_scale(v3_of(shape->position_offsets + i * 3), weight), 0));
        for (int axis = 0; axis < 3; axis++) {
            sum.min[axis] += reach.min[axis];
            sum.max[axis] += reach.max[axis];
        }
    }
    return sum;
}

void bend_fit(Bend *bend, StoredMesh *mesh) {
    uint32_t joint_count = (uint32_t)(bend->palette.count / 16);
    if (!mesh->joint_boxes || mesh->joint_count != joint_count)
        measure_joints(mesh, joint_count);
    ViewBounds reach = reach_of_shapes(bend, mesh->view);
    bend->box = NO_BOUNDS;
    bend->buffered = NULL;
    for (size_t joint = 0; joint <= joint_count; joint++) {
        ViewBounds box = mesh->joint_boxes[joint];
        mat4s matrix = joint < joint_count ? m4_of_rows(bend->palette.items + joint * 16) : glms_mat4_identity();
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] += reach.min[axis];
            box.max[axis] += reach.max[axis];
        }
        bounds_take_in(&bend->box, bounds_moved(&box, &matrix));
    }
}

static void read_vertices(const pc_mesh_view *view, BentVertex *vertices) {
    const pc_mesh_stream *normals = pc_mesh_find_stream(view, PC_STREAM_NORMAL, 0);
    const pc_mesh_stream *tangents = pc_mesh_find_stream(view, PC_STREAM_TANGENT, 0);
    for (uint32_t i = 0; i < view->vertex_count; i++) {
        float position[4], normal[4] = {0};
        pc_mesh_read(view, &view->streams[0], i, position);
        if (normals)
            pc_mesh_read(view, normals, i, normal);
        if (tangents)
            pc_mesh_read(view, tangents, i, vertices[i].tangent);
        memcpy(vertices[i].position, position, sizeof vertices[i].position);
        memcpy(vertices[i].normal, normal, sizeof vertices[i].normal);
    }
}

static void add_shape(const pc_blend_shape *shape, float weight, BentVertex *vertices) {
    for (size_t i = 0; i < (size_t)shape->count * 3 && weight != 0; i++) {
        BentVertex *vertex = &vertices[shape->vertices[i / 3]];
        vertex->position[i % 3] += shape->position_offsets[i] * weight;
        vertex->normal[i % 3] += shape->normal_offsets ? shape->normal_offsets[i] * weight : 0;
    }
}

static void transform(const float rows[12], float vector[3], float w) {
    vec3s old = v3_of(vector);
    for (size_t i = 0; i < 3; i++)
        vector[i] = glms_vec3_dot(v3_of(rows + i * 4), old) + rows[i * 4 + 3] * w;
}

static void apply_joints(const Bend *bend, const pc_mesh_view *view, BentVertex *vertices) {
    Influences streams = find_influences(view);
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        Influence influences[MOST_SETS * 4];
        float rows[12] = {0};
        uint32_t count = read_influences(view, &streams, vertex, (uint32_t)(bend->palette.count / 16), influences);
        if (!count)
            continue;
        for (uint32_t i = 0; i < count; i++)
            for (size_t k = 0; k < 12; k++)
                rows[k] += bend->palette.items[(size_t)influences[i].joint * 16 + k] * influences[i].weight;
        transform(rows, vertices[vertex].position, 1);
        transform(rows, vertices[vertex].normal, 0);
        transform(rows, vertices[vertex].tangent, 0);
    }
}

void bend_bind(Bend *bend, const StoredMesh *mesh) {
    const pc_mesh_view *view = mesh->view;
    if (!bend->buffer)
        glGenBuffers(1, &bend->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, bend->buffer);
    if (bend->buffered == mesh)
        return;
    BentVertex *vertices = NEW(BentVertex, view->vertex_count);
    read_vertices(view, vertices);
    for (uint32_t i = 0; i < view->blend_shape_count; i++)
        add_shape(&view->blend_shapes[i], weight_of_shape(bend, view, &view->blend_shapes[i]), vertices);
    apply_joints(bend, view, vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->vertex_count * sizeof *vertices), vertices, GL_STREAM_DRAW);
    free(vertices);
    bend->buffered = mesh;
}
