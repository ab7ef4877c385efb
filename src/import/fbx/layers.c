// A mesh's layer elements: normals, tangents, UVs, colours, materials and smoothing.
//
// Each says what it has one value for (a corner, a vertex, a polygon or the whole mesh), and may add an index.
#include "base/steady.h"
#include "import/fbx/arrays.h"
#include "import/fbx/fbx.h"

#include <math.h>

enum { MAX_STREAMS = 64 };

typedef enum Mapping { BY_CORNER, BY_VERTEX, BY_POLYGON, BY_EDGE, ALL_SAME, NO_MAPPING } Mapping;

typedef struct LayerKind {
    const char *record;
    const char *values;
    const char *indices;
    pc_stream_kind stream;
    uint32_t stored_width;
} LayerKind;

static const LayerKind NORMALS = {"LayerElementNormal", "Normals", "NormalsIndex", PC_STREAM_NORMAL, 3};
static const LayerKind UVS = {"LayerElementUV", "UV", "UVIndex", PC_STREAM_UV, 2};
static const LayerKind COLORS = {"LayerElementColor", "Colors", "ColorIndex", PC_STREAM_COLOR, 4};
// These two are read like normals, and then joined.
static const LayerKind TANGENTS = {"LayerElementTangent", "Tangents", "TangentsIndex", PC_STREAM_NORMAL, 3};
static const LayerKind BINORMALS = {"LayerElementBinormal", "Binormals", "BinormalsIndex", PC_STREAM_NORMAL, 3};

static Mapping mapping_of(const Fbx *fbx, FbxRecord layer) {
    static const char *const names[] = {"ByPolygonVertex", "ByVertice", "ByPolygon", "ByEdge", "AllSame", NULL};
    Str name = fbx_child_value(fbx->file, layer, "MappingInformationType").bytes;
    size_t index = str_is(name, "ByVertex") || str_is(name, "ByControlPoint") ? BY_VERTEX : str_choice(name, names);
    return index == NOT_FOUND ? NO_MAPPING : (Mapping)index;
}

// Transforms and normalises in place.
static void bake_directions(float *values, size_t count, size_t width, const Matrix *matrix) {
    float m[3][3];
    double size = steady_cbrt(fabs(matrix_determinant(matrix)));
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            m[row][column] = (float)(matrix->m[row][column] / (size > 0 ? size : 1));
    for (float *value = values; value < values + count * width; value += width) {
        float turned[3];
        for (int row = 0; row < 3; row++)
            turned[row] = m[row][0] * value[0] + m[row][1] * value[1] + m[row][2] * value[2];
        float squared = turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2];
        float scale = squared > 0 && fabsf(squared - 1) > 1e-5F ? 1 / sqrtf(squared) : 1;
        for (int row = 0; row < 3; row++)
            value[row] = turned[row] * scale;
    }
}

// What each corner looks up: itself, its vertex, its polygon or the first. Null stands for itself.
static const uint32_t *corner_elements(Fbx *fbx, const FbxMesh *building, Mapping mapping) {
    if (mapping == BY_CORNER || mapping == BY_VERTEX)
        return mapping == BY_VERTEX ? building->mesh.corner_vertices : NULL;
    uint32_t *elements = IMPORT_ARRAY(fbx->import, uint32_t, building->mesh.corner_count);
    for (uint32_t polygon = 0; polygon < building->polygon_count; polygon++)
        for (uint32_t i = building->polygon_starts[polygon]; i < building->polygon_starts[polygon + 1]; i++)
            elements[i] = mapping == BY_POLYGON ? polygon : 0;
    return elements;
}

// A set without seams often repeats the vertices' own indices.
static const uint32_t *shared_if_same(Fbx *fbx, const Mesh *mesh, uint32_t *indices, uint32_t count) {
    if (memcmp(indices, mesh->corner_vertices, mesh->corner_count * sizeof *indices) != 0)
        return indices;
    arena_resize(fbx->import->arena, indices, count * sizeof *indices, 0);
    return mesh->corner_vertices;
}

static const uint32_t *corner_indices(Fbx *fbx, const FbxMesh *building, FbxRecord layer, const LayerKind *kind,
                                      Mapping mapping) {
    uint32_t corner_count = building->mesh.corner_count;
    const uint32_t *elements = corner_elements(fbx, building, mapping);
    FbxRecord record = fbx_child(fbx->file, layer, kind->indices);
    if (!record.start || str_is(fbx_child_value(fbx->file, layer, "ReferenceInformationType").bytes, "Direct"))
        return elements;
    uint32_t count;
    uint32_t *stored = fbx_indices(fbx->file, fbx->import->arena, record, &count);
    if (mapping == BY_CORNER && count >= corner_count)
        return shared_if_same(fbx, &building->mesh, stored, count);
    uint32_t *indices = IMPORT_ARRAY(fbx->import, uint32_t, corner_count);
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t element = elements ? elements[i] : i;
        indices[i] = element < count ? stored[element] : NO_INDEX;
    }
    return indices;
}

// Exporters give -1 to a corner that has no value, such as an unmapped face. Those get a neutral one.
static void fill_gaps(Fbx *fbx, MeshStream *stream, uint32_t corner_count) {
    uint32_t largest = stream->indices ? 0 : corner_count - 1;
    for (uint32_t i = 0; stream->indices && i < corner_count; i++)
        largest = MAX(largest, stream->indices[i]);
    if (largest < stream->count)
        return;
    size_t width = stream_width(stream->kind);
    float *values = IMPORT_ARRAY(fbx->import, float, ((uint64_t)stream->count + 1) * width);
    uint32_t *indices = IMPORT_ARRAY(fbx->import, uint32_t, corner_count);
    memcpy(values, stream->values, stream->count * width * sizeof(float));
    for (size_t i = 0; i < width; i++)
        values[stream->count * width + i] = stream->kind == PC_STREAM_COLOR ? 1 : 0;
    for (uint32_t i = 0; i < corner_count; i++)
        indices[i] = MIN(stream->indices ? stream->indices[i] : i, stream->count);
    *stream = (MeshStream){stream->name, stream->kind, stream->count + 1, values, indices};
}

static bool read_stream(Fbx *fbx, const FbxMesh *building, FbxRecord layer, const LayerKind *kind, MeshStream *stream) {
    Mapping mapping = mapping_of(fbx, layer);
    if (mapping == BY_EDGE || mapping == NO_MAPPING || building->mesh.corner_count == 0)
        return false;
    uint32_t count;
    float *values = fbx_floats(fbx->file, fbx->import->arena, fbx_child(fbx->file, layer, kind->values), &count);
    count /= kind->stored_width;
    if (count == 0)
        return false;
    if (kind->stream == PC_STREAM_NORMAL) {
        Matrix turn = kind == &NORMALS ? matrix_for_normals(&building->bake) : building->bake;
        bake_directions(values, count, 3, &turn);
    }
    for (size_t i = 0; kind == &UVS && i < count; i++)
        values[i * 2 + 1] = 1 - values[i * 2 + 1];
    *stream = (MeshStream){fbx_text(fbx->file, fbx_child_value(fbx->file, layer, "Name").bytes), kind->stream, count,
                           values, corner_indices(fbx, building, layer, kind, mapping)};
    fill_gaps(fbx, stream, building->mesh.corner_count);
    return true;
}

static size_t read_streams(Fbx *fbx, const FbxMesh *building, const LayerKind *kind, MeshStream *streams, size_t room) {
    size_t count = 0;
    Str name = str_from(kind->record);
    for (size_t i = 0; i < building->records.count && count < room; i++)
        if (str_equal(building->records.items[i].name, name))
            count += read_stream(fbx, building, building->records.items[i].record, kind, &streams[count]);
    return count;
}

static MeshStream join_tangents(Fbx *fbx, const Mesh *mesh, const MeshStream *normals, const MeshStream *tangents,
                                const MeshStream *binormals) {
    float *values = IMPORT_ARRAY(fbx->import, float, (uint64_t)mesh->corner_count * 4);
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        float *value = memcpy(values + (size_t)i * 4, stream_value(tangents, i), 3 * sizeof(float));
        Vec3 expected = vec3_cross(vec3_from_floats(stream_value(normals, i)), vec3_from_floats(value));
        value[3] = binormals && vec3_dot(expected, vec3_from_floats(stream_value(binormals, i))) < 0 ? -1 : 1;
    }
    return (MeshStream){tangents->name, PC_STREAM_TANGENT, mesh->corner_count, values, NULL};
}

static size_t add_tangents(Fbx *fbx, const FbxMesh *building, const MeshStream *normals, MeshStream *out) {
    MeshStream binormals[MAX_STREAMS];
    size_t count = read_streams(fbx, building, &TANGENTS, out, MAX_STREAMS);
    size_t binormal_count = count ? read_streams(fbx, building, &BINORMALS, binormals, count) : 0;
    for (size_t i = 0; i < count; i++)
        out[i] = join_tangents(fbx, &building->mesh, normals, &out[i], i < binormal_count ? &binormals[i] : NULL);
    return count;
}

// Null if every polygon has zero.
static const uint32_t *spread_to_triangles(Fbx *fbx, const FbxMesh *building, FbxRecord layer, const char *name) {
    uint32_t count;
    const uint32_t *values = fbx_indices(fbx->file, building->temporary, fbx_child(fbx->file, layer, name), &count);
    Mapping mapping = mapping_of(fbx, layer);
    uint32_t any = 0;
    for (uint32_t i = 0; i < count; i++)
        any |= values[i];
    if (!any)
        return NULL;
    uint32_t *spread = IMPORT_ARRAY(fbx->import, uint32_t, building->mesh.triangle_count);
    uint32_t *next = spread;
    for (uint32_t polygon = 0; polygon < building->polygon_count; polygon++) {
        uint32_t first = building->polygon_starts[polygon];
        uint32_t element = mapping == BY_POLYGON ? polygon : mapping == BY_CORNER ? first : 0;
        for (uint32_t i = first + 2; i < building->polygon_starts[polygon + 1]; i++)
            *next++ = values[MIN(element, count - 1)];
    }
    return spread;
}

// An edge is named by the corner that it starts at.
static void read_hard_edges(Fbx *fbx, FbxMesh *building, FbxRecord layer) {
    Mesh *mesh = &building->mesh;
    uint32_t count;
    uint32_t edge_count;
    const uint32_t *smooth =
        fbx_indices(fbx->file, building->temporary, fbx_child(fbx->file, layer, "Smoothing"), &count);
    const uint32_t *edges =
        fbx_indices(fbx->file, building->temporary, fbx_mesh_record(building, STR("Edges")), &edge_count);
    uint32_t *following = ARENA_RAW(building->temporary, uint32_t, mesh->corner_count);
    for (uint32_t polygon = 0; polygon < building->polygon_count; polygon++)
        for (uint32_t i = building->polygon_starts[polygon]; i < building->polygon_starts[polygon + 1]; i++)
            following[i] = i + 1 < building->polygon_starts[polygon + 1] ? i + 1 : building->polygon_starts[polygon];
    MeshExtras *extras = mesh_extras(fbx->import->arena, mesh);
    uint32_t *pairs = IMPORT_ARRAY(fbx->import, uint32_t, (uint64_t)MIN(count, edge_count) * 2);
    extras->hard_edges = pairs;
    for (uint32_t i = 0; i < MIN(count, edge_count); i++) {
        if (!smooth[i] && edges[i] < mesh->corner_count) {
            *pairs++ = mesh->corner_vertices[edges[i]];
            *pairs++ = mesh->corner_vertices[following[edges[i]]];
            extras->hard_edge_count++;
        }
    }
}

static void read_smoothing(Fbx *fbx, FbxMesh *building) {
    FbxRecord layer = fbx_mesh_record(building, STR("LayerElementSmoothing"));
    if (!layer.start)
        return;
    if (mapping_of(fbx, layer) == BY_EDGE)
        read_hard_edges(fbx, building, layer);
    else
        mesh_extras(fbx->import->arena, &building->mesh)->smoothing_groups =
            spread_to_triangles(fbx, building, layer, "Smoothing");
}

void fbx_read_layers(Fbx *fbx, FbxMesh *building) {
    Mesh *mesh = &building->mesh;
    MeshStream streams[1 + 3 * MAX_STREAMS];
    size_t count = read_streams(fbx, building, &NORMALS, streams, 1);
    if (count > 0)
        count += add_tangents(fbx, building, &streams[0], streams + count);
    count += read_streams(fbx, building, &UVS, streams + count, MAX_STREAMS);
    count += read_streams(fbx, building, &COLORS, streams + count, MAX_STREAMS);
    mesh->streams = arena_copy(fbx->import->arena, streams, count, sizeof(MeshStream));
    mesh->stream_count = count;
    FbxRecord materials = fbx_mesh_record(building, STR("LayerElementMaterial"));
    mesh->triangle_slots = spread_to_triangles(fbx, building, materials, "Materials");
    read_smoothing(fbx, building);
}
