// The file's settings, and the frames that take its units and axes to the scene's.
#include "base/steady.h"
#include "import/fbx/fbx.h"

#include <math.h>

static const Matrix Y_TO_Z_UP = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
// Each takes -Z to the way that FBX points the thing: a light along -Y, and a camera along +X.
static const Matrix LIGHT_AXES = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
static const Matrix CAMERA_AXES = {{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}};

// A file whose axes make no sense is read as it stands.
static Matrix read_axes(const FbxProperties *settings) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    Matrix to_file = {0};
    for (int axis = 0; axis < 3; axis++) {
        double file_axis = fbx_number(settings, names[axis][0], axis);
        if (file_axis >= 0 && file_axis <= 2)
            to_file.m[(int)file_axis][axis] = fbx_number(settings, names[axis][1], 1) < 0 ? -1 : 1;
    }
    return matrix_determinant(&to_file) == 0 ? MATRIX_IDENTITY : to_file;
}

static double read_frame_rate(const FbxProperties *settings) {
    enum { CUSTOM_MODE = 14 };
    static const double by_mode[] = {30, 120, 100,  60,     50, 48, 30, 30,    29.97, 29.97,
                                     25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};
    double mode = fbx_number(settings, "TimeMode", 0);
    size_t mode_count = COUNT_OF(by_mode);
    double rate = mode >= 0 && mode < (double)mode_count ? by_mode[(int)mode] : 0;
    if (mode == CUSTOM_MODE)
        rate = fbx_number(settings, "CustomFrameRate", 0);
    return rate >= 1 ? MIN(rate, 120) : 30;
}

static void read_scene_properties(Fbx *fbx, FbxRecord header, FbxRecord objects) {
    const FbxFile *file = fbx->file;
    FbxRecord holders[] = {fbx_child(file, fbx_child(file, fbx_root(file), "Documents"), "Document"),
                           fbx_child(file, file->version < 7000 ? objects : header, "SceneInfo")};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        fbx_read_properties(&fbx->graph, holders[i], FBX_CLASS_OTHER, NULL, &fbx->properties);
        fbx_user_properties(&fbx->properties, &fbx->scene->properties);
    }
}

void fbx_read_settings(Fbx *fbx) {
    const FbxFile *file = fbx->file;
    FbxRecord header = fbx_child(file, fbx_root(file), "FBXHeaderExtension");
    FbxRecord objects = fbx_child(file, fbx_root(file), "Objects");
    FbxRecord record = fbx_child(file, fbx_root(file), "GlobalSettings");
    if (!record.start)
        record = fbx_child(file, objects, "GlobalSettings");
    fbx_read_properties(&fbx->graph, record, FBX_CLASS_OTHER, NULL, &fbx->properties);
    double centimetres = fbx_number(&fbx->properties, "UnitScaleFactor", 1);
    if (!(centimetres >= 1e-12 && centimetres <= 1e12))
        fbx_fail(file, record, "the file's unit is %g cm", centimetres);
    fbx->unit = fbx->import->request->options.ignores_unit ? 1 : centimetres / 100;
    fbx->frames[FRAME_ROOT] = read_axes(&fbx->properties);
    fbx->scene->file_up = matrix_column(&fbx->frames[FRAME_ROOT], 1);
    fbx->frame_rate = read_frame_rate(&fbx->properties);
    fbx_user_properties(&fbx->properties, &fbx->scene->properties);
    fbx->from_blender = str_starts_with(fbx_child_value(file, header, "Creator").bytes, "Blender") ||
                        str_starts_with(fbx_child_value(file, fbx_root(file), "Creator").bytes, "Blender");
    read_scene_properties(fbx, header, objects);
}

typedef struct Fold {
    bool scale;
    bool turn;
} Fold;

// The file does not say whether "Apply Transform" took the scale and turn out already, so the top-level nodes vote.
// That option only affects meshes and empties. Either outcome leaves everything in the same place in the world.
static Fold vote_on_fold(const Fbx *fbx) {
    Matrix to_scene = matrix_inverse(fbx->frames[FRAME_ROOT]);
    long scaled = 0;
    long turned = 0;
    for (size_t i = 0; i < fbx->nodes.count; i++) {
        const Node *node = &fbx->scene->nodes.items[i];
        const FbxPose *pose = &fbx->nodes.items[i].pose;
        if (node->parent != NO_INDEX || (node->kind != NODE_MESH && node->kind != NODE_EMPTY))
            continue;
        double size = steady_cbrt(fabs(pose->scaling.v[0] * pose->scaling.v[1] * pose->scaling.v[2]));
        Matrix axes = matrix_multiply(to_scene, matrix_from_quat(pose->rotation));
        scaled += fabs(steady_log2(size * fbx->unit)) < fabs(steady_log2(size)) ? 1 : -1;
        turned += matrix_multiply(axes, fbx->frames[FRAME_ROOT]).m[1][1] > 0.99 && axes.m[1][2] < 0.99 ? -1 : 1;
    }
    bool scale = scaled >= 0 && fbx->unit != 1;
    return (Fold){scale, scale || turned >= 0};
}

static Fold choose_fold(const Fbx *fbx) {
    ImportOptions options = fbx->import->request->options;
    if (!options.for_prefabs || !fbx->from_blender || options.folding == FOLD_NEVER)
        return (Fold){false, false};
    return options.folding == FOLD_ALWAYS ? (Fold){true, true} : vote_on_fold(fbx);
}

static Matrix scaled_frame(Matrix axes, double metres, bool mirrored) {
    bool flip = (matrix_determinant(&axes) < 0) != mirrored;
    return matrix_multiply(axes, matrix_from_scale(VEC3((flip ? -1 : 1) / metres, 1 / metres, 1 / metres)));
}

void fbx_choose_frames(Fbx *fbx) {
    bool aim = fbx->import->request->options.for_prefabs;
    Fold fold = choose_fold(fbx);
    Matrix axes = fbx->frames[FRAME_ROOT];
    bool mirrored = matrix_determinant(&axes) < 0;
    double metres = fold.scale ? 1 : fbx->unit;
    fbx->frames[FRAME_ROOT] = scaled_frame(axes, fbx->unit, mirrored);
    if (fbx->import->request->options.as_unity)
        axes = MATRIX_IDENTITY;
    fbx->frames[FRAME_PLAIN] = scaled_frame(fold.turn ? Y_TO_Z_UP : axes, metres, mirrored);
    // Blender's glTF exporter leaves bones in their own axes too.
    fbx->frames[FRAME_BONE] = scaled_frame(fold.turn ? MATRIX_IDENTITY : axes, metres, mirrored);
    fbx->frames[FRAME_LIGHT] = scaled_frame(aim ? LIGHT_AXES : axes, metres, mirrored);
    fbx->frames[FRAME_CAMERA] = scaled_frame(aim ? CAMERA_AXES : axes, metres, mirrored);
    for (int i = 0; i < FRAME_COUNT; i++)
        fbx->inverse_frames[i] = matrix_inverse(fbx->frames[i]);
    for (size_t i = 0; i < fbx->nodes.count; i++) {
        NodeKind kind = fbx->scene->nodes.items[i].kind;
        fbx->nodes.items[i].frame = kind == NODE_BONE     ? FRAME_BONE
                                    : kind == NODE_LIGHT  ? FRAME_LIGHT
                                    : kind == NODE_CAMERA ? FRAME_CAMERA
                                                          : FRAME_PLAIN;
    }
}

// Zero unless the node's origin is to be its pivot.
static Vec3 origin_of(const Fbx *fbx, uint32_t index) {
    const FbxPivots *pivots = fbx->nodes.items[index].pivots;
    return pivots && fbx->import->request->options.as_unity ? pivots->rotation_pivot : VEC3(0, 0, 0);
}

Matrix fbx_frame(const Fbx *fbx, uint32_t index) {
    Matrix frame = fbx->frames[fbx->nodes.items[index].frame];
    for (int axis = 0; axis < 3; axis++)
        frame.m[axis][3] = origin_of(fbx, index).v[axis];
    return frame;
}

Matrix fbx_inverse_frame(const Fbx *fbx, uint32_t index) {
    Matrix inverse = fbx->inverse_frames[index == NO_INDEX ? FRAME_ROOT : fbx->nodes.items[index].frame];
    Vec3 shift = index == NO_INDEX ? VEC3(0, 0, 0) : matrix_direction(&inverse, origin_of(fbx, index));
    for (int axis = 0; axis < 3; axis++)
        inverse.m[axis][3] -= shift.v[axis];
    return inverse;
}
