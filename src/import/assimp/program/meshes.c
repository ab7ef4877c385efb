// Assimp has a mesh for each material, and a node lists several. Here they are one mesh with slots.
#include "import/assimp/program/reading.h"
#include "scene/triangulate.h"

typedef struct Joining {
    Reading *reading;
    const struct aiMesh **pieces;
    size_t count;
    Mesh mesh;
} Joining;

static void join_positions(Joining *joining) {
    Import *import = joining->reading->import;
    uint64_t total = 0;
    for (size_t i = 0; i < joining->count; i++)
        total += joining->pieces[i]->mNumVertices;
    import_spend(import, total, 1);
    float *positions = IMPORT_ARRAY(import, float, total * 3);
    float *next = positions;
    for (size_t i = 0; i < joining->count; next += (size_t)joining->pieces[i++]->mNumVertices * 3)
        if (joining->pieces[i]->mNumVertices)
            memcpy(next, joining->pieces[i]->mVertices, joining->pieces[i]->mNumVertices * sizeof(struct aiVector3D));
    if (!floats_are_finite(positions, total * 3))
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "the mesh \"%.*s\" has positions that are not finite",
                    STR_ARG(joining->mesh.name));
    joining->mesh.positions = positions;
    joining->mesh.vertex_count = joining->mesh.corner_count = (uint32_t)total;
}

// Null if the piece lacks it. UVs have three numbers.
static const float *stream_of(const struct aiMesh *piece, pc_stream_kind kind, size_t set) {
    const void *values = kind == PC_STREAM_NORMAL ? (const void *)piece->mNormals
                         : kind == PC_STREAM_UV   ? (const void *)piece->mTextureCoords[set]
                                                  : (const void *)piece->mColors[set];
    return values;
}

static void join_stream(Joining *joining, pc_stream_kind kind, size_t set) {
    size_t width = stream_width(kind);
    bool is_there = false;
    for (size_t i = 0; i < joining->count; i++)
        is_there |= stream_of(joining->pieces[i], kind, set) != NULL;
    if (!is_there)
        return;
    float *next = IMPORT_ARRAY(joining->reading->import, float, (uint64_t)joining->mesh.vertex_count *width);
    joining->mesh.streams[joining->mesh.stream_count++] =
        (MeshStream){.kind = kind, .count = joining->mesh.vertex_count, .values = next};
    for (size_t i = 0; i < joining->count; i++) {
        const float *own = stream_of(joining->pieces[i], kind, set);
        for (size_t vertex = 0; vertex < joining->pieces[i]->mNumVertices; vertex++, next += width) {
            for (size_t k = 0; k < width; k++)
                next[k] = own ? own[vertex * MAX(width, 3) + k] : (float)(kind == PC_STREAM_COLOR);
            next[1] = own && kind == PC_STREAM_UV ? 1 - next[1] : next[1];
        }
    }
}

static uint32_t *add_face(Joining *joining, const struct aiMesh *piece, const struct aiFace *face, uint32_t first,
                          uint32_t *triangles) {
    Import *import = joining->reading->import;
    for (size_t i = 0; i < face->mNumIndices; i++)
        if (face->mIndices[i] >= piece->mNumVertices)
            import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "a face of \"%.*s\" names a vertex that it lacks",
                        STR_ARG(joining->mesh.name));
    Polygon polygon = {joining->mesh.positions + (size_t)first * 3, face->mIndices, 0, face->mNumIndices};
    if (!triangulate(&import->scratch, polygon, triangles, &import->effort_left))
        import_fail(import, DIAG_LIMIT, (Place){0},
                    "a polygon of \"%.*s\" with %u corners is too tangled to triangulate; triangulate it on export",
                    STR_ARG(joining->mesh.name), face->mNumIndices);
    for (uint32_t *end = triangles + (size_t)(face->mNumIndices - 2) * 3; triangles < end; triangles++)
        *triangles = first + face->mIndices[*triangles];
    return triangles;
}

// Pieces with one material share a slot. Returns each slot's material.
static IndexVec join_triangles(Joining *joining) {
    Import *import = joining->reading->import;
    uint64_t total = 0;
    for (size_t i = 0; i < joining->count; i++)
        for (size_t k = 0; k < joining->pieces[i]->mNumFaces; k++)
            total += MAX(joining->pieces[i]->mFaces[k].mNumIndices, 2U) - 2;
    uint32_t *triangles = IMPORT_ARRAY(import, uint32_t, total * 3);
    uint32_t *slots = IMPORT_ARRAY(import, uint32_t, total);
    IndexVec materials = {0};
    IdMap by_material = {0};
    uint32_t *next = triangles;
    for (uint32_t i = 0, first = 0; i < joining->count; first += joining->pieces[i++]->mNumVertices) {
        const struct aiMesh *piece = joining->pieces[i];
        size_t start = (size_t)(next - triangles) / 3;
        uint32_t slot =
            id_map_add(&import->step, &by_material, piece->mMaterialIndex + 1ULL, (uint32_t)materials.count);
        if (slot == materials.count)
            VEC_PUSH(import->arena, &materials, piece->mMaterialIndex);
        for (size_t k = 0; k < piece->mNumFaces; k++)
            next = piece->mFaces[k].mNumIndices < 3 ? next : add_face(joining, piece, &piece->mFaces[k], first, next);
        for (size_t k = start; k < (size_t)(next - triangles) / 3; k++)
            slots[k] = slot;
    }
    joining->mesh.triangles = triangles;
    joining->mesh.triangle_slots = slots;
    joining->mesh.triangle_count = (uint32_t)total;
    return materials;
}

typedef struct Weight {
    uint32_t vertex;
    Influence influence;
} Weight;

static int compare_weights(const void *a, const void *b) {
    const Weight *first = a;
    const Weight *second = b;
    return first->vertex != second->vertex ? COMPARE(first->vertex, second->vertex)
                                           : COMPARE(first->influence.joint, second->influence.joint);
}

static void store_weights(Joining *joining, Weight *weights, size_t count) {
    Import *import = joining->reading->import;
    uint32_t *starts = IMPORT_ARRAY(import, uint32_t, joining->mesh.vertex_count + 1ULL);
    Influence *influences = IMPORT_ARRAY(import, Influence, count);
    sort_items(weights, count, sizeof *weights, compare_weights);
    for (size_t vertex = 0, at = 0; vertex <= joining->mesh.vertex_count; vertex++)
        for (starts[vertex] = (uint32_t)at; at < count && weights[at].vertex == vertex; at++)
            influences[at] = weights[at].influence;
    *mesh_extras(import->arena, &joining->mesh) =
        (MeshExtras){.influence_starts = starts, .influences = influences, .influence_count = (uint32_t)count};
}

// Assimp 5.2 takes a missing <bind_shape_matrix> for zero, which would shrink the mesh to a point.
static Matrix inverse_bind_of(const Joining *joining, const struct aiBone *bone) {
    Matrix matrix = matrix_of(&bone->mOffsetMatrix);
    if (matrix_equal(&matrix, &(Matrix){0}))
        import_fail(joining->reading->import, DIAG_SCENE_DAMAGED, (Place){0},
                    "the skin of \"%.*s\" has a bind pose of zero; Assimp needs a <bind_shape_matrix> in it",
                    STR_ARG(joining->mesh.name));
    return matrix;
}

static uint32_t join_skin(Joining *joining) {
    Reading *reading = joining->reading;
    Arena *arena = reading->import->arena;
    IndexVec joints = {0};
    VEC(Matrix) binds = {0};
    VEC(Weight) weights = {0};
    StrMap by_name = {0};
    for (uint32_t i = 0, first = 0; i < joining->count; first += joining->pieces[i++]->mNumVertices) {
        for (size_t k = 0; k < joining->pieces[i]->mNumBones; k++) {
            const struct aiBone *bone = joining->pieces[i]->mBones[k];
            Str name = text_of(reading, &bone->mName);
            uint32_t joint = str_map_add(&reading->import->step, &by_name, name, (uint32_t)joints.count);
            if (joint == joints.count) {
                VEC_PUSH(arena, &joints, str_map_get(&reading->nodes, name));
                VEC_PUSH(arena, &binds, inverse_bind_of(joining, bone));
            }
            for (size_t at = 0; at < bone->mNumWeights; at++)
                if (bone->mWeights[at].mVertexId < joining->pieces[i]->mNumVertices && bone->mWeights[at].mWeight > 0)
                    VEC_PUSH(&reading->import->step, &weights,
                             (Weight){first + bone->mWeights[at].mVertexId, {joint, bone->mWeights[at].mWeight}});
            if (joints.items[joint] == NO_INDEX)
                import_warn(reading->import, (Place){0}, "the bone \"%.*s\" is no node, so it moves nothing",
                            STR_ARG(name));
            else if (reading->scene->nodes.items[joints.items[joint]].kind == NODE_EMPTY)
                reading->scene->nodes.items[joints.items[joint]].kind = NODE_BONE;
        }
    }
    if (joints.count == 0)
        return NO_INDEX;
    store_weights(joining, weights.items, weights.count);
    VEC_PUSH(arena, &reading->scene->skins, (Skin){(uint32_t)joints.count, joints.items, binds.items});
    return (uint32_t)reading->scene->skins.count - 1;
}

static void add_mesh(Joining *joining, Node *node) {
    Reading *reading = joining->reading;
    Import *import = reading->import;
    joining->mesh.name = name_of(reading, &joining->pieces[0]->mName);
    joining->mesh.name = joining->mesh.name.size ? joining->mesh.name : node->name;
    joining->mesh.streams =
        ARENA_RAW(import->arena, MeshStream, 1 + AI_MAX_NUMBER_OF_TEXTURECOORDS + AI_MAX_NUMBER_OF_COLOR_SETS);
    join_positions(joining);
    join_stream(joining, PC_STREAM_NORMAL, 0);
    for (size_t set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++)
        join_stream(joining, PC_STREAM_UV, set);
    for (size_t set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS; set++)
        join_stream(joining, PC_STREAM_COLOR, set);
    IndexVec materials = join_triangles(joining);
    for (size_t i = 0; i < materials.count; i++)
        materials.items[i] = read_material(reading, materials.items[i]);
    if (joining->pieces[0]->mNumAnimMeshes)
        import_warn(import, (Place){0},
                    "the blend shapes of \"%.*s\" are left out; export it as glTF or FBX to keep them",
                    STR_ARG(joining->mesh.name));
    node->skin = join_skin(joining);
    node->materials = materials.items;
    node->material_count = (uint32_t)materials.count;
    node->mesh = (uint32_t)reading->scene->meshes.count;
    VEC_PUSH(import->arena, &reading->scene->meshes, joining->mesh);
}

static bool has_polygons(Reading *reading, const struct aiMesh *piece) {
    size_t loose = 0;
    for (size_t i = 0; i < piece->mNumFaces; i++)
        loose += piece->mFaces[i].mNumIndices < 3;
    reading->loose_faces += piece->mNumFaces ? loose : piece->mNumVertices;
    return loose < piece->mNumFaces;
}

void read_meshes_of(Reading *reading, const struct aiNode *source, Node *node) {
    Import *import = reading->import;
    uint32_t index = (uint32_t)(node - reading->scene->nodes.items);
    Str list = {(const char *)source->mMeshes, source->mNumMeshes * sizeof(unsigned)};
    const Node *first = &reading->scene->nodes.items[str_map_add(&import->working, &reading->first_users, list, index)];
    Joining joining = {reading, .pieces = ARENA_RAW(&import->step, const struct aiMesh *, source->mNumMeshes)};
    for (size_t i = 0; i < source->mNumMeshes && first == node; i++)
        if (source->mMeshes[i] < reading->source->mNumMeshes &&
            has_polygons(reading, reading->source->mMeshes[source->mMeshes[i]]))
            joining.pieces[joining.count++] = reading->source->mMeshes[source->mMeshes[i]];
    if (joining.count)
        add_mesh(&joining, node);
    node->mesh = first->mesh;
    node->skin = first->skin;
    node->materials = first->materials;
    node->material_count = first->material_count;
    node->kind = node->mesh == NO_INDEX ? node->kind : NODE_MESH;
    arena_reset(&import->step);
}
