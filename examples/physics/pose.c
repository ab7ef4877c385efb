#include "pose.h"

bool pose_of(const float matrix[16], const float center[3], Pose *pose) {
    dVector3 axes[3];
    dVector3 back;
    for (int i = 0; i < 3; i++) {
        const float *row = matrix + 4 * i;
        dAssignVector3(axes[i], matrix[i], matrix[4 + i], matrix[8 + i]);
        pose->scale[i] = dCalcVectorLength3(axes[i]);
        back[i] = -(row[0] * center[0] + row[1] * center[1] + row[2] * center[2]);
        pose->center[i] = row[3] - back[i];
    }
    if (!(pose->scale[0] * pose->scale[1] * pose->scale[2] > 0))
        return false;
    // Two axes give a rotation even for a mirrored entity.
    dRFrom2Axes(pose->rotation, axes[0][0], axes[0][1], axes[0][2], axes[1][0], axes[1][1], axes[1][2]);
    pose->is_mirrored = dCalcVectorDot3_41(pose->rotation + 2, axes[2]) < 0;
    dMultiply1_331(pose->origin, pose->rotation, back);
    return true;
}

void follow_body(dBodyID body, const dVector3 origin, const float parent_matrix[16], pc_transform *transform) {
    dMatrix3 parent, to_local, axes, rotation;
    dVector3 point, position;
    dQuaternion turn;
    for (int i = 0; i < 12; i++)
        parent[i] = parent_matrix[i];
    if (dInvertMatrix3(to_local, parent) == 0)
        return;
    dBodyGetRelPointPos(body, origin[0], origin[1], origin[2], point);
    for (int i = 0; i < 3; i++)
        point[i] -= parent[4 * i + 3];
    dMultiply0_331(position, to_local, point);
    dMultiply0_333(axes, to_local, dBodyGetRotation(body));
    dReal x = transform->scale[0], y = transform->scale[1];
    dRFrom2Axes(rotation, axes[0] / x, axes[4] / x, axes[8] / x, axes[1] / y, axes[5] / y, axes[9] / y);
    dQfromR(turn, rotation);
    for (int i = 0; i < 3; i++)
        transform->position[i] = (float)position[i];
    // ODE puts w first.
    for (int i = 0; i < 4; i++)
        transform->rotation[i] = (float)turn[(i + 1) % 4];
}
