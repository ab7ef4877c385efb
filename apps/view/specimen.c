#include "view/specimen.h"

enum { SIDE = 48, VERTEX_COUNT = (SIDE + 1) * (SIDE + 1), INDEX_COUNT = SIDE * SIDE * 6 };

typedef struct Vertex {
    vec3s position;
    vec3s normal;
    float tangent[4];
    float uv[2];
} Vertex;

typedef struct Specimen {
    Node node;
    pc_mesh_view mesh;
    Vertex vertices[VERTEX_COUNT];
    uint16_t indices[INDEX_COUNT];
} Specimen;

static const pc_mesh_stream STREAMS[] = {
    {PC_STREAM_POSITION, 0, PC_VERTEX_FLOAT32, 3, offsetof(Vertex, position), sizeof(Vertex)},
    {PC_STREAM_NORMAL, 0, PC_VERTEX_FLOAT32, 3, offsetof(Vertex, normal), sizeof(Vertex)},
    {PC_STREAM_TANGENT, 0, PC_VERTEX_FLOAT32, 4, offsetof(Vertex, tangent), sizeof(Vertex)},
    {PC_STREAM_UV, 0, PC_VERTEX_FLOAT32, 2, offsetof(Vertex, uv), sizeof(Vertex)}};
static const pc_mesh_part PART = {{"", 0}, 0, INDEX_COUNT};

static Vertex on_ball(float u, float v) {
    float around = 2 * GLM_PIf * (u - 0.5F), down = GLM_PIf * v;
    vec3s normal = V3(sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around));
    return (Vertex){glms_vec3_scale(normal, 0.5F), normal, {cosf(around), 0, -sinf(around), 1}, {u * 2, v}};
}

static Vertex on_card(float u, float v) {
    return (Vertex){V3(u - 0.5F, 0.5F - v, 0), V3(0, 0, 1), {1, 0, 0, 1}, {u, v}};
}

static void make_mesh(Specimen *specimen, bool is_card) {
    uint16_t *index = specimen->indices;
    for (int i = 0; i < VERTEX_COUNT; i++) {
        int column = i % (SIDE + 1), row = i / (SIDE + 1);
        specimen->vertices[i] = (is_card ? on_card : on_ball)((float)column / SIDE, (float)row / SIDE);
        static const int CORNERS[] = {0, SIDE + 1, 1, 1, SIDE + 1, SIDE + 2};
        for (int corner = 0; corner < 6 && column < SIDE && row < SIDE; corner++)
            *index++ = (uint16_t)(i + CORNERS[corner]);
    }
    float depth = is_card ? 0 : 0.5F;
    specimen->mesh = (pc_mesh_view){VERTEX_COUNT,
                                    sizeof specimen->vertices,
                                    INDEX_COUNT,
                                    sizeof *index,
                                    LENGTH_OF(STREAMS),
                                    1,
                                    0,
                                    specimen->vertices,
                                    specimen->indices,
                                    STREAMS,
                                    &PART,
                                    .min = {-0.5F, -0.5F, -depth},
                                    .max = {0.5F, 0.5F, depth}};
}

// The store knows the ball or the card as mesh zero, and the card's material by its texture's id.
static Model *dress(Stage *stage, const pc_texture_view *texture) {
    Model *model = id_table_get(&stage->store.models, 0);
    if (!model) {
        StoredMesh *mesh = NEW(StoredMesh, 1);
        make_mesh(stage->specimen, texture);
        mesh->view = &stage->specimen->mesh;
        id_table_set(&stage->store.meshes, 0, mesh);
        model = view_alloc(1, sizeof(Model) + sizeof(ModelSlot));
        *model = (Model){mesh, .slot_count = 1};
        model->slots[0] = (ModelSlot){pc_asset_from_name(""), store_material(&stage->store, stage->asset)};
        id_table_set(&stage->store.models, 0, model);
    }
    if (texture)
        *model->slots[0].material =
            (StoredMaterial){stage->asset,
                             true,
                             {{1, 1, 1, 1}, .alpha_mode = PC_ALPHA_BLEND, .double_sided = true, .unlit = true},
                             {store_texture(&stage->store, stage->asset)},
                             {{.wrap_u = PC_WRAP_CLAMP, .wrap_v = PC_WRAP_CLAMP, .scale = {1, 1}}}};
    return model;
}

bool specimen_show(Stage *stage) {
    const pc_texture_view *texture = pc_get_texture(stage->context, stage->asset);
    bool is_mesh = pc_get_mesh(stage->context, stage->asset);
    if (!texture && !is_mesh && !builtins_material(stage->builtins, stage->context, stage->asset, &(pc_material){0}))
        return false;
    if (!stage->specimen)
        stage->specimen = NEW(Specimen, 1);
    Node *node = &stage->specimen->node;
    node->is_active = node->is_driven = true;
    node->collider_box = NO_BOUNDS;
    node->model = is_mesh ? store_model(&stage->store, stage->asset, &(pc_mesh){0}) : dress(stage, texture);
    node->world = is_mesh ? stage->spaces.to_sources
                          : glms_scale_make(V3(texture ? (float)texture->width / (float)texture->height : 1, 1, 1));
    node_place(stage, node);
    return true;
}
