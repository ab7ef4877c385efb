// Vertices and polygons. Models share a mesh unless they bake different geometric transforms into it.
#include "base/hash.h"
#include "import/fbx/arrays.h"
#include "import/fbx/fbx.h"
#include "scene/triangulate.h"

FbxRecord fbx_mesh_record(const FbxMesh *building, Str name) {
    for (size_t i = 0; i < building->records.count; i++)
        if (str_equal(building->records.items[i].name, name))
            return building->records.items[i].record;
    return (FbxRecord){0};
}

// Positions are baked as doubles, since a geometric transform may bring far-off vertices back near the origin.
static void read_positions(Fbx *fbx, FbxMesh *building, Str node_name) {
    FbxRecord record = fbx_mesh_record(building, STR("Vertices"));
    uint32_t count;
    double *stored = fbx_doubles(fbx->file, building->temporary, record, &count);
    if (count % 3 != 0)
        fbx_fail(fbx->file, record, "the vertices of \"%.*s\" are not in threes", STR_ARG(node_name));
    float *positions = IMPORT_ARRAY(fbx->import, float, count);
    for (size_t i = 0; i < count; i += 3) {
        Vec3 point = matrix_point(&building->bake, VEC3(stored[i], stored[i + 1], stored[i + 2]));
        for (size_t axis = 0; axis < 3; axis++)
            positions[i + axis] = (float)point.v[axis];
    }
    arena_resize(building->temporary, stored, count * sizeof(double), 0);
    if (!floats_are_finite(positions, count))
        fbx_fail(fbx->file, record, "a vertex of \"%.*s\" is not a finite number", STR_ARG(node_name));
    building->mesh.positions = positions;
    building->mesh.vertex_count = count / 3;
}

// A polygon's last corner is stored with its bits inverted.
static void read_polygons(Fbx *fbx, FbxMesh *building, Str node_name) {
    Mesh *mesh = &building->mesh;
    FbxRecord record = fbx_mesh_record(building, STR("PolygonVertexIndex"));
    uint32_t *corners = fbx_indices(fbx->file, fbx->import->arena, record, &mesh->corner_count);
    uint32_t most = 1;
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        most += corners[i] >> 31;
    uint32_t *starts = ARENA_RAW(building->temporary, uint32_t, (size_t)most + 1);
    starts[0] = 0;
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        bool is_last = corners[i] >> 31 || i + 1 == mesh->corner_count;
        corners[i] = corners[i] >> 31 ? ~corners[i] : corners[i];
        if (corners[i] >= mesh->vertex_count)
            fbx_fail(fbx->file, record, "a polygon of \"%.*s\" uses vertex %u, and the mesh has %u", STR_ARG(node_name),
                     corners[i], mesh->vertex_count);
        if (is_last) {
            mesh->triangle_count += MAX(i + 1 - starts[building->polygon_count], 2) - 2;
            starts[++building->polygon_count] = i + 1;
        }
    }
    mesh->corner_vertices = corners;
    building->polygon_starts = starts;
}

static void make_triangles(Fbx *fbx, FbxMesh *building, Str node_name) {
    Mesh *mesh = &building->mesh;
    Import *import = fbx->import;
    uint32_t *triangles = IMPORT_ARRAY(import, uint32_t, (uint64_t)mesh->triangle_count * 3);
    uint32_t *next = triangles;
    for (uint32_t i = 0; i < building->polygon_count; i++) {
        uint32_t first = building->polygon_starts[i];
        Polygon polygon = {mesh->positions, mesh->corner_vertices, first, building->polygon_starts[i + 1] - first};
        if (polygon.corner_count < 3)
            continue;
        if (!triangulate(&import->scratch, polygon, next, &import->effort_left))
            import_fail(import, DIAG_LIMIT, fbx_place(fbx->file, building->geometry->record),
                        "a polygon of \"%.*s\" with %u corners is too tangled to triangulate; triangulate it on export",
                        STR_ARG(node_name), polygon.corner_count);
        next += (size_t)(polygon.corner_count - 2) * 3;
    }
    // A mirror that is baked in would turn the faces inside out.
    bool mirrored = matrix_determinant(&building->bake) < 0;
    for (uint32_t *triangle = triangles; mirrored && triangle < next; triangle += 3) {
        uint32_t second = triangle[1];
        triangle[1] = triangle[2];
        triangle[2] = second;
    }
    mesh->triangles = triangles;
}

static void add_mesh(Fbx *fbx, uint32_t node, Matrix bake) {
    const FbxNode *source = &fbx->nodes.items[node];
    Str node_name = fbx->scene->nodes.items[node].name;
    FbxMesh building = {.geometry = source->attribute, .bake = bake, .temporary = &fbx->import->step};
    if (source->attribute->class == FBX_GEOMETRY) {
        building.mesh.name = fbx_object_name(&fbx->graph, source->attribute);
        fbx_read_properties(&fbx->graph, source->attribute->record, FBX_GEOMETRY, NULL, &fbx->properties);
        fbx_user_properties(&fbx->properties, &building.mesh.properties);
    }
    FBX_EACH_CHILD (record, fbx->file, source->attribute->record)
        VEC_PUSH(building.temporary, &building.records, (FbxNamedRecord){fbx_name(fbx->file, record), record});
    read_positions(fbx, &building, node_name);
    read_polygons(fbx, &building, node_name);
    fbx_read_layers(fbx, &building);
    make_triangles(fbx, &building, node_name);
    uint32_t skin = fbx_read_skin(fbx, &building, node);
    fbx_read_blend_shapes(fbx, &building, source->model);
    VEC_PUSH(&fbx->import->working, &fbx->mesh_skins, skin);
    VEC_PUSH(fbx->import->arena, &fbx->scene->meshes, building.mesh);
    arena_reset(building.temporary);
}

void fbx_read_mesh(Fbx *fbx, uint32_t index) {
    const FbxNode *source = &fbx->nodes.items[index];
    Node *node = &fbx->scene->nodes.items[index];
    Matrix bake = fbx_inverse_frame(fbx, index);
    uint64_t key = source->attribute->record.start;
    if (source->geometric)
        bake = matrix_multiply(bake, *source->geometric);
    if (source->geometric || !matrix_equal(&bake, &fbx->inverse_frames[source->frame]))
        key += hash_quick((Str){(const char *)&bake, sizeof bake});
    node->mesh = id_map_add(&fbx->import->working, &fbx->meshes_by_source, key, (uint32_t)fbx->scene->meshes.count);
    if (node->mesh == fbx->scene->meshes.count)
        add_mesh(fbx, index, bake);
    node->skin = fbx->mesh_skins.items[node->mesh];
}
