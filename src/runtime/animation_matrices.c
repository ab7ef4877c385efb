// From a pose to the matrices of bones and joints.
#include <precast/animation.h>

#include "runtime/affine.h"

static pci_affine load(const float *matrix) {
    pci_affine affine;
    for (int i = 0; i < 12; i++)
        affine.m[i / 4][i % 4] = matrix[i];
    return affine;
}

static pci_affine affine_of_pose(const pc_pose *pose) {
    const float *p = pose->position;
    const float *r = pose->rotation;
    const float *s = pose->scale;
    return pci_affine_of((const double[]){p[0], p[1], p[2], r[0], r[1], r[2], r[3], s[0], s[1], s[2]},
                         (const double[]){pose->shear[0], pose->shear[1], pose->shear[2]});
}

void pc_pose_matrices(const pc_skeleton *skeleton, const pc_pose *poses, float *matrices) {
    for (size_t i = 0; i < skeleton->bone_count; i++) {
        size_t parent = skeleton->bones[i].parent;
        pci_affine matrix = affine_of_pose(&poses[i]);
        if (parent != PC_NO_BONE) {
            pci_affine above = load(matrices + 16 * parent);
            matrix = pci_affine_multiply(&above, &matrix);
        }
        pci_affine_store(&matrix, matrices + 16 * i);
    }
}

// What has none is flat, and so is all that is drawn with it.
static pci_affine inverse_of(const pci_affine *a) {
    pci_affine inverse;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = a->m[(column + 1) % 3][(row + 1) % 3] * a->m[(column + 2) % 3][(row + 2) % 3] -
                                     a->m[(column + 1) % 3][(row + 2) % 3] * a->m[(column + 2) % 3][(row + 1) % 3];
    double determinant = a->m[0][0] * inverse.m[0][0] + a->m[0][1] * inverse.m[1][0] + a->m[0][2] * inverse.m[2][0];
    if (determinant == 0)
        return PCI_IDENTITY;
    for (int row = 0; row < 3; row++) {
        double *r = inverse.m[row];
        for (int column = 0; column < 3; column++)
            r[column] /= determinant;
        r[3] = -(r[0] * a->m[0][3] + r[1] * a->m[1][3] + r[2] * a->m[2][3]);
    }
    return inverse;
}

void pc_skin_matrices(const pc_skeleton *skeleton, uint32_t bone, const float *matrices, float *palette) {
    if (bone >= skeleton->bone_count)
        return;
    const pc_bone_info *holder = &skeleton->bones[bone];
    pci_affine place = load(matrices + (size_t)16 * bone);
    pci_affine to_mesh = inverse_of(&place);
    for (size_t i = 0; i < holder->joint_count; i++) {
        pci_affine joint = load(matrices + (size_t)16 * holder->joints[i].bone);
        pci_affine bind = load(holder->joints[i].inverse_bind);
        joint = pci_affine_multiply(&to_mesh, &joint);
        joint = pci_affine_multiply(&joint, &bind);
        pci_affine_store(&joint, palette + 16 * i);
    }
}
