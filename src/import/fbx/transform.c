// A model's local matrix is T x Roff x Rp x Rpre x R x Rpost^-1 x Rp^-1 x Soff x Sp x S x Sp^-1.
#include "import/fbx/fbx.h"

static const Vec3 ZERO = {{0, 0, 0}};
static const Vec3 ONE = {{1, 1, 1}};

static bool is_zero(Vec3 vector) {
    return vec3_dot(vector, vector) == 0;
}

static void read_pivots(Fbx *fbx, FbxNode *node, bool rotation_active) {
    const FbxProperties *properties = &fbx->properties;
    Vec3 pre = rotation_active ? fbx_vector(properties, "PreRotation", ZERO) : ZERO;
    Vec3 post = rotation_active ? fbx_vector(properties, "PostRotation", ZERO) : ZERO;
    FbxPivots pivots = {fbx_vector(properties, "RotationOffset", ZERO),
                        fbx_vector(properties, "RotationPivot", ZERO),
                        fbx_vector(properties, "ScalingOffset", ZERO),
                        fbx_vector(properties, "ScalingPivot", ZERO),
                        quat_from_euler(pre, "xyz"),
                        quat_from_euler(post, "xyz")};
    if (!is_zero(pre) || !is_zero(post) || !is_zero(pivots.rotation_offset) || !is_zero(pivots.rotation_pivot) ||
        !is_zero(pivots.scaling_offset) || !is_zero(pivots.scaling_pivot))
        node->pivots = arena_copy(&fbx->import->working, &pivots, 1, sizeof pivots);
}

static void read_geometric(Fbx *fbx, FbxNode *node) {
    Vec3 euler = fbx_vector(&fbx->properties, "GeometricRotation", ZERO);
    Trs trs = {.position = fbx_vector(&fbx->properties, "GeometricTranslation", ZERO),
               .rotation = quat_from_euler(euler, "xyz"),
               .scale = fbx_vector(&fbx->properties, "GeometricScaling", ONE)};
    if (is_zero(trs.position) && is_zero(euler) && is_zero(vec3_subtract(trs.scale, ONE)))
        return;
    Matrix matrix = matrix_from_trs(&trs);
    node->geometric = arena_copy(&fbx->import->working, &matrix, 1, sizeof matrix);
}

void fbx_read_transform(Fbx *fbx, FbxNode *node) {
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const FbxProperties *properties = &fbx->properties;
    bool rotation_active =
        fbx_number(properties, "RotationActive", 1) != 0 && fbx_number(properties, "RotationSpaceForLimitOnly", 0) == 0;
    double order = rotation_active ? fbx_number(properties, "RotationOrder", 0) : 0;
    double inherit = fbx_number(properties, "InheritType", FBX_INHERIT_RSrs);
    node->rotation_order = orders[order >= 0 && order <= 5 ? (int)order : 0];
    node->inherit = inherit == FBX_INHERIT_RrSs  ? FBX_INHERIT_RrSs
                    : inherit == FBX_INHERIT_Rrs ? FBX_INHERIT_Rrs
                                                 : FBX_INHERIT_RSrs;
    node->euler = fbx_vector(properties, "Lcl Rotation", ZERO);
    node->pose =
        (FbxPose){fbx_vector(properties, "Lcl Translation", ZERO), quat_from_euler(node->euler, node->rotation_order),
                  fbx_vector(properties, "Lcl Scaling", ONE)};
    read_pivots(fbx, node, rotation_active);
    read_geometric(fbx, node);
}

// RrSs applies the parent's scale along the child's own axes. Rrs skips the parent's own scale, but not what the
// parent carried. RSrs is the ordinary product of matrices, and carries nothing.
FbxScales fbx_scales(FbxInherit inherit, Vec3 scaling, const FbxScales *parent) {
    Vec3 carried = !parent || inherit == FBX_INHERIT_RSrs ? ONE
                   : inherit == FBX_INHERIT_Rrs           ? parent->carried
                                                          : parent->effective;
    return (FbxScales){carried, vec3_multiply(scaling, carried)};
}

static Trs without_pivots(const FbxPivots *pivots, const FbxPose *pose) {
    Trs trs = {.position = pose->translation, .rotation = pose->rotation, .scale = pose->scaling};
    if (!pivots)
        return trs;
    trs.rotation =
        quat_multiply(quat_multiply(pivots->pre_rotation, pose->rotation), quat_conjugate(pivots->post_rotation));
    Matrix rotation = matrix_from_quat(trs.rotation);
    Vec3 scaled = vec3_subtract(pivots->scaling_pivot, vec3_multiply(pose->scaling, pivots->scaling_pivot));
    Vec3 arm = vec3_subtract(vec3_add(scaled, pivots->scaling_offset), pivots->rotation_pivot);
    Vec3 shift = vec3_add(pivots->rotation_offset, pivots->rotation_pivot);
    trs.position = vec3_add(vec3_add(trs.position, shift), matrix_direction(&rotation, arm));
    return trs;
}

static Matrix local_in_file(const FbxNode *node, const FbxPose *pose, const FbxScales *parent) {
    Trs trs = without_pivots(node->pivots, pose);
    const double *above = parent ? parent->effective.v : ONE.v;
    // No child can undo a scale of zero.
    if (node->inherit == FBX_INHERIT_RSrs || above[0] * above[1] * above[2] == 0)
        return matrix_from_trs(&trs);
    trs.scale = fbx_scales(node->inherit, pose->scaling, parent).effective;
    Matrix local = matrix_from_trs(&trs);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            local.m[row][column] /= above[row];
    return local;
}

Trs fbx_local_transform(const Fbx *fbx, uint32_t index, const FbxPose *pose, const FbxScales *parent) {
    const FbxNode *node = &fbx->nodes.items[index];
    uint32_t above = fbx->scene->nodes.items[index].parent;
    Matrix to_parent = fbx_inverse_frame(fbx, above);
    Matrix local =
        matrix_multiply(matrix_multiply(to_parent, local_in_file(node, pose, parent)), fbx_frame(fbx, index));
    return trs_from_matrix(&local);
}
