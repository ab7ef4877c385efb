// Skins and blend shapes.
#include "import/fbx/arrays.h"
#include "import/fbx/fbx.h"

typedef struct Cluster {
    const FbxObject *object;
    uint32_t joint;
    uint32_t count;
    const uint32_t *vertices;
    const float *weights;
} Cluster;

typedef VEC(Cluster) Clusters;

static Clusters read_clusters(Fbx *fbx, const FbxMesh *building, const FbxObject *skin) {
    Clusters clusters = {0};
    FBX_EACH_LINK (link, &fbx->graph, skin) {
        Cluster cluster = {.object = fbx_source(&fbx->graph, link)};
        const FbxObject *bone = fbx_first_source(&fbx->graph, cluster.object, FBX_MODEL, NULL);
        if (cluster.object->class != FBX_DEFORMER || !bone || bone->made == NO_INDEX)
            continue;
        FbxRecord record = cluster.object->record;
        uint32_t weight_count;
        cluster.joint = bone->made;
        cluster.vertices =
            fbx_indices(fbx->file, building->temporary, fbx_child(fbx->file, record, "Indexes"), &cluster.count);
        cluster.weights =
            fbx_floats(fbx->file, building->temporary, fbx_child(fbx->file, record, "Weights"), &weight_count);
        cluster.count = MIN(cluster.count, weight_count);
        VEC_PUSH(building->temporary, &clusters, cluster);
    }
    return clusters;
}

static bool is_influence(const Cluster *cluster, uint32_t i, const Mesh *mesh) {
    return cluster->vertices[i] < mesh->vertex_count && cluster->weights[i] > 0;
}

// FBX lists vertices by joint, and the scene joints by vertex.
static void sort_influences(Fbx *fbx, Mesh *mesh, const Clusters *clusters) {
    uint32_t *starts = IMPORT_ARRAY(fbx->import, uint32_t, (uint64_t)mesh->vertex_count + 1);
    memset(starts, 0, ((size_t)mesh->vertex_count + 1) * sizeof *starts);
    uint64_t total = 0;
    for (size_t c = 0; c < clusters->count; c++)
        for (uint32_t i = 0; i < clusters->items[c].count; i++)
            if (is_influence(&clusters->items[c], i, mesh))
                starts[clusters->items[c].vertices[i]]++;
    for (size_t vertex = 0; vertex <= mesh->vertex_count; vertex++)
        starts[vertex] = (uint32_t)(total += starts[vertex]);
    Influence *influences = IMPORT_ARRAY(fbx->import, Influence, total);
    for (size_t c = clusters->count; c-- > 0;) {
        const Cluster *cluster = &clusters->items[c];
        for (uint32_t i = 0; i < cluster->count; i++)
            if (is_influence(cluster, i, mesh))
                influences[--starts[cluster->vertices[i]]] = (Influence){(uint32_t)c, cluster->weights[i]};
    }
    MeshExtras *extras = mesh_extras(fbx->import->arena, mesh);
    extras->influence_starts = starts;
    extras->influences = influences;
    extras->influence_count = (uint32_t)total;
}

uint32_t fbx_read_skin(Fbx *fbx, FbxMesh *building, uint32_t node) {
    const FbxObject *deformer = fbx_first_source(&fbx->graph, building->geometry, FBX_DEFORMER, "Skin");
    Clusters clusters = deformer ? read_clusters(fbx, building, deformer) : (Clusters){0};
    if (clusters.count == 0)
        return NO_INDEX;
    sort_influences(fbx, &building->mesh, &clusters);
    Skin skin = {(uint32_t)clusters.count, IMPORT_ARRAY(fbx->import, uint32_t, clusters.count),
                 IMPORT_ARRAY(fbx->import, Matrix, clusters.count)};
    for (size_t i = 0; i < clusters.count; i++) {
        // "Transform" goes from the mesh's node to the bone.
        uint32_t count;
        FbxRecord record = fbx_child(fbx->file, clusters.items[i].object->record, "Transform");
        const double *numbers = fbx_doubles(fbx->file, building->temporary, record, &count);
        Matrix to_bone = count == 16 ? matrix_from_columns(numbers) : MATRIX_IDENTITY;
        skin.joints[i] = clusters.items[i].joint;
        to_bone = matrix_multiply(fbx_inverse_frame(fbx, skin.joints[i]), to_bone);
        skin.inverse_binds[i] = matrix_multiply(to_bone, fbx_frame(fbx, node));
    }
    VEC_PUSH(fbx->import->arena, &fbx->scene->skins, skin);
    return (uint32_t)fbx->scene->skins.count - 1;
}

static const float *read_offsets(Fbx *fbx, FbxRecord record, uint32_t wanted, Matrix matrix) {
    uint32_t count;
    float *offsets = fbx_floats(fbx->file, fbx->import->arena, record, &count);
    if (count / 3 < wanted)
        return NULL;
    for (float *offset = offsets; offset && offset < offsets + (size_t)wanted * 3; offset += 3) {
        Vec3 baked = matrix_direction(&matrix, vec3_from_floats(offset));
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = (float)baked.v[axis];
    }
    return offsets;
}

static void add_shape(Fbx *fbx, FbxMesh *building, FbxRecord record, BlendShape shape) {
    Matrix for_normals = matrix_for_normals(&building->bake);
    double length = vec3_length(matrix_column(&for_normals, 0));
    double scale = length > 0 ? 1 / length : 1;
    for_normals = matrix_multiply(for_normals, matrix_from_scale(VEC3(scale, scale, scale)));
    shape.vertices = fbx_indices(fbx->file, fbx->import->arena, fbx_child(fbx->file, record, "Indexes"), &shape.count);
    shape.offsets = read_offsets(fbx, fbx_child(fbx->file, record, "Vertices"), shape.count, building->bake);
    shape.normal_offsets = read_offsets(fbx, fbx_child(fbx->file, record, "Normals"), shape.count, for_normals);
    bool sound = shape.offsets || shape.count == 0;
    for (uint32_t i = 0; i < shape.count; i++)
        sound &= shape.vertices[i] < building->mesh.vertex_count;
    if (!sound) {
        import_warn(fbx->import, fbx_place(fbx->file, record),
                    "the blend shape \"%.*s\" does not fit its mesh, and moves nothing", STR_ARG(shape.name));
        shape.count = 0;
    }
    MeshExtras *extras = mesh_extras(fbx->import->arena, &building->mesh);
    VEC_PUSH(fbx->import->arena, &extras->shapes, shape);
}

static FbxChannel add_channel(Fbx *fbx, FbxChannel channel) {
    const FbxChannel *last = fbx->channels.count ? VEC_LAST(&fbx->channels) : NULL;
    channel.mesh = (uint32_t)fbx->scene->meshes.count;
    channel.index = last && last->mesh == channel.mesh ? last->index + 1 : 0;
    import_spend(fbx->import, 1, sizeof channel);
    VEC_PUSH(&fbx->import->working, &fbx->channels, channel);
    return channel;
}

// Blender keeps the weights of a shape key's vertex group in FullWeights.
static void weigh_vertices(const BlendShape *shape, const float *percents, uint32_t count) {
    float *offsets = (float *)shape->offsets;
    for (size_t i = 0; count == shape->count && i < (size_t)count * 3; i++)
        offsets[i] *= clamp_to_float(percents[i / 3] / 100, 0, 1);
}

static void read_channel(Fbx *fbx, FbxMesh *building, const FbxObject *object) {
    fbx_read_properties(&fbx->graph, object->record, FBX_CLASS_OTHER, NULL, &fbx->properties);
    double percent =
        fbx_number(&fbx->properties, "DeformPercent", fbx_child_value(fbx->file, object->record, "DeformPercent").real);
    FbxChannel channel = add_channel(
        fbx, (FbxChannel){.object = object, .name = STR("DeformPercent"), .weight = (float)(percent / 100)});
    uint32_t count;
    const float *full =
        fbx_floats(fbx->file, building->temporary, fbx_child(fbx->file, object->record, "FullWeights"), &count);
    uint32_t index = 0;
    FBX_EACH_LINK (link, &fbx->graph, object) {
        const FbxObject *source = fbx_source(&fbx->graph, link);
        if (source->class != FBX_GEOMETRY)
            continue;
        BlendShape shape = {fbx_object_name(&fbx->graph, source), channel.index, .weight = channel.weight,
                            .full_weight = index < count && !fbx->from_blender ? full[index] / 100 : 1};
        add_shape(fbx, building, source->record, shape);
        if (fbx->from_blender)
            weigh_vertices(VEC_LAST(&building->mesh.extras->shapes), full, count);
        index++;
    }
}

// Up to FBX 7100 a shape lies inside its geometry, and its weight is a property with its name.
static void read_inline_shapes(Fbx *fbx, FbxMesh *building, const FbxObject *model) {
    bool have_properties = false;
    FBX_EACH_CHILD (record, fbx->file, building->geometry->record) {
        if (!str_is(fbx_name(fbx->file, record), "Shape"))
            continue;
        if (!have_properties)
            fbx_read_properties(&fbx->graph, building->geometry->record, FBX_CLASS_OTHER, NULL, &fbx->properties);
        have_properties = true;
        FbxRecord values = record;
        Str name = str_copy(&fbx->import->working, fbx_take_value(fbx->file, &values).bytes);
        float weight = (float)(fbx_number(&fbx->properties, name.data, 0) / 100);
        const FbxObject *owner = building->geometry->class == FBX_MODEL ? model : building->geometry;
        FbxChannel channel = add_channel(fbx, (FbxChannel){.object = owner, .name = name, .weight = weight});
        Str text = str_copy(fbx->import->arena, fbx_text(fbx->file, name));
        add_shape(fbx, building, record, (BlendShape){text, channel.index, .full_weight = 1, .weight = weight});
    }
}

void fbx_read_blend_shapes(Fbx *fbx, FbxMesh *building, const FbxObject *model) {
    FBX_EACH_LINK (link, &fbx->graph, building->geometry) {
        const FbxObject *deformer = fbx_source(&fbx->graph, link);
        if (deformer->class != FBX_DEFORMER || !str_is(deformer->subclass, "BlendShape"))
            continue;
        FBX_EACH_LINK (inner, &fbx->graph, deformer)
            if (str_is(fbx_source(&fbx->graph, inner)->subclass, "BlendShapeChannel"))
                read_channel(fbx, building, fbx_source(&fbx->graph, inner));
    }
    if (fbx_mesh_record(building, STR("Shape")).start)
        read_inline_shapes(fbx, building, model);
}
