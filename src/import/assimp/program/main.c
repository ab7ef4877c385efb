// Reads one scene with Assimp: its nodes, with their lights and cameras.
#include "base/path.h"
#include "base/steady.h"
#include "base/text.h"
#include "import/assimp/program/reading.h"
#include "import/child.h"

#include <math.h>

typedef VEC(const struct aiNode *) Sources;

Str text_of(const Reading *reading, const struct aiString *text) {
    Arena *arena = reading->import->arena;
    return str_copy(arena, text_repair(arena, str_prefix((Str){text->data, text->length}, sizeof text->data)));
}

Str name_of(const Reading *reading, const struct aiString *name) {
    Str rest = text_of(reading, name);
    Str text = str_replace(reading->import->arena, str_cut(&rest, NAME_END), NAME_SPACE, ' ');
    bool is_made_up = str_starts_with(text, "$ColladaAutoName$") || str_is(text, "defaultobject") ||
                      (str_starts_with(text, "<") && str_ends_with(text, ">"));
    return is_made_up ? (Str){0} : text;
}

Matrix matrix_of(const struct aiMatrix4x4 *m) {
    return (Matrix){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static void add_node(Reading *reading, Sources *sources, const struct aiNode *source, uint32_t parent, uint32_t depth) {
    Node *node = import_add_node(reading->import, name_of(reading, &source->mName), parent, depth);
    Matrix local = matrix_of(&source->mTransformation);
    uint32_t index = (uint32_t)sources->count;
    node->local = trs_from_matrix(&local);
    VEC_PUSH(&reading->import->working, sources, source);
    for (size_t i = 0; i < source->mNumChildren; i++)
        add_node(reading, sources, source->mChildren[i], index, depth + 1);
}

// Assimp's root is the file. It is a node only where it has a mesh, as in PLY.
static Sources read_nodes(Reading *reading) {
    const struct aiNode *root = reading->source->mRootNode;
    Sources sources = {0};
    reading->scene->nodes.count = 0;
    if (root->mNumMeshes)
        add_node(reading, &sources, root, NO_INDEX, 0);
    for (size_t i = 0; i < root->mNumChildren && !root->mNumMeshes; i++)
        add_node(reading, &sources, root->mChildren[i], NO_INDEX, 0);
    return sources;
}

// False if two have one name.
static bool index_nodes(Reading *reading, const Sources *sources) {
    bool are_distinct = true;
    reading->nodes = (StrMap){0};
    for (uint32_t i = 0; i < sources->count; i++)
        are_distinct &= str_map_add(&reading->import->working, &reading->nodes,
                                    text_of(reading, &sources->items[i]->mName), i) == i;
    return are_distinct;
}

// Assimp ties bones, clips, lights and cameras to nodes by name. If names repeat, COLLADA's ids must serve for that.
static Sources read_named_nodes(Reading *reading) {
    Import *import = reading->import;
    Sources sources = read_nodes(reading);
    if (index_nodes(reading, &sources) || !str_ends_with_folded(import->request->file, ".dae"))
        return sources;
    const Node *named = arena_copy(&import->working, reading->scene->nodes.items, sources.count, sizeof(Node));
    size_t count = sources.count;
    reading->source = assimp_load(reading->files, true);
    sources = read_nodes(reading);
    index_nodes(reading, &sources);
    for (size_t i = 0; i < MIN(count, sources.count); i++)
        reading->scene->nodes.items[i].name = named[i].name;
    return sources;
}

static Node *node_called(Reading *reading, const struct aiString *name, NodeKind kind) {
    uint32_t index = str_map_get(&reading->nodes, text_of(reading, name));
    Node *node = index == NO_INDEX ? NULL : &reading->scene->nodes.items[index];
    if (node && node->kind == NODE_EMPTY)
        node->kind = kind;
    return node;
}

// COLLADA has one colour, with the brightness in it, and one cone, which is Assimp's inner one.
static void read_light(Reading *reading, const struct aiLight *source) {
    bool is_spot = source->mType == aiLightSource_SPOT;
    bool is_placed = is_spot || source->mType == aiLightSource_POINT || source->mType == aiLightSource_DIRECTIONAL;
    Node *node = is_placed ? node_called(reading, &source->mName, NODE_LIGHT) : NULL;
    if (!node)
        return;
    float color[] = {clamp_to_float(source->mColorDiffuse.r, 0, 1e9), clamp_to_float(source->mColorDiffuse.g, 0, 1e9),
                     clamp_to_float(source->mColorDiffuse.b, 0, 1e9)};
    float brightest = MAX(MAX(color[0], color[1]), MAX(color[2], 1));
    pc_light light = {is_spot                                ? PC_LIGHT_SPOT
                      : source->mType == aiLightSource_POINT ? PC_LIGHT_POINT
                                                             : PC_LIGHT_DIRECTIONAL,
                      {color[0] / brightest, color[1] / brightest, color[2] / brightest},
                      brightest,
                      .outer_angle =
                          is_spot ? clamp_to_float(source->mAngleInnerCone / 2, 0, PI / 2) : (float)(PI / 4)};

    node->light = (uint32_t)reading->scene->lights.count;
    VEC_PUSH(reading->import->arena, &reading->scene->lights, light);
}

static void read_camera(Reading *reading, const struct aiCamera *source) {
    Node *node = node_called(reading, &source->mName, NODE_CAMERA);
    float aspect = clamp_to_float(source->mAspect, 0, 1e3);
    double across = clamp_to_float(source->mHorizontalFOV, 1e-3, PI - 1e-3);
    if (!node)
        return;
    // Where the file has none, Assimp 5.2 takes its own default in radians for degrees.
    if (aspect == 0 && fabs(across - PI / 4 * RADIANS_PER_DEGREE) < 1e-6) {
        import_warn(reading->import, (Place){0}, "the camera \"%.*s\" has no field of view, so it gets 45 degrees",
                    STR_ARG(node->name));
        across = PI / 4;
    }
    node->camera = (uint32_t)reading->scene->cameras.count;
    VEC_PUSH(reading->import->arena, &reading->scene->cameras,
             (pc_camera){PC_PERSPECTIVE, (float)(2 * steady_atan2(steady_tan(across / 2), aspect > 0 ? aspect : 1)),
                         aspect, 1, clamp_to_float(source->mClipPlaneNear, 0, 1e9),
                         clamp_to_float(source->mClipPlaneFar, 0, 1e9)});
}

// Assimp leaves COLLADA's unit and up axis on the root.
static void bake_root(Reading *reading) {
    const struct aiNode *root = reading->source->mRootNode;
    Matrix place = root->mNumMeshes ? MATRIX_IDENTITY : matrix_of(&root->mTransformation);
    Conversion conversion = {.scale = vec3_length(matrix_column(&place, 0))};
    if (!(conversion.scale >= 1e-12 && conversion.scale <= 1e12))
        import_fail(reading->import, DIAG_SCENE_DAMAGED, (Place){0}, "the file's unit is %g metres", conversion.scale);
    for (size_t i = 0; i < 9; i++)
        conversion.axes.m[i / 3][i % 3] = round(place.m[i / 3][i % 3] / conversion.scale) + 0.0;
    scene_convert_outline(reading->import->arena, &conversion, reading->scene);
    scene_convert_geometry(reading->import->arena, &conversion, reading->scene);
    convert_motion(reading, &conversion);
}

static void read_scene(Import *import) {
    Files *files = assimp_files(import);
    Reading reading = {import, import->scene, files, .source = assimp_load(files, false)};
    Sources sources = read_named_nodes(&reading);
    reading.materials = ARENA_ARRAY(&import->working, uint32_t, reading.source->mNumMaterials);
    for (size_t i = 0; i < sources.count; i++)
        if (sources.items[i]->mNumMeshes)
            read_meshes_of(&reading, sources.items[i], &reading.scene->nodes.items[i]);
    for (size_t i = 0; i < reading.source->mNumLights; i++)
        read_light(&reading, reading.source->mLights[i]);
    for (size_t i = 0; i < reading.source->mNumCameras; i++)
        read_camera(&reading, reading.source->mCameras[i]);
    read_clips(&reading);
    bake_root(&reading);
    if (reading.loose_faces)
        import_warn(import, (Place){0}, "%zu points and lines are left out; only polygons are read",
                    reading.loose_faces);
}

int main(void) {
    import_serve(read_scene);
}
