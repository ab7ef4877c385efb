#include "view/sight.h"

#include "view/rigs.h"

Eye eye_of(const ViewFrame *frame, const ViewBounds *bounds) {
    const Camera *camera = &frame->camera;
    float rows[16];
    camera_matrix(camera, rows);
    Eye eye = {m4_of_rows(rows),
               .position = V3(rows[3], rows[7], rows[11]),
               .is_orthographic = camera->is_orthographic,
               .half_height = camera->is_orthographic ? camera_half_height(camera) : tanf(camera->fov_y / 2),
               .near_plane = camera->is_orthographic ? 0 : camera->distance / 100,
               .width = (float)frame->width,
               .height = (float)frame->height,
               .pixel_scale = frame->pixel_scale > 0 ? frame->pixel_scale : 1};
    float far_plane = camera->distance * 20, aspect = eye.width / eye.height, top = eye.half_height;
    for (int corner = 0; corner < 8 && bounds_are_sound(bounds); corner++)
        far_plane = fmaxf(far_plane, eye_depth(&eye, bounds_corner(bounds, corner)) * 1.5F);
    mat4s projection = eye.is_orthographic ? glms_ortho(-top * aspect, top * aspect, -top, top, 0, far_plane)
                                           : glms_perspective(camera->fov_y, aspect, eye.near_plane, far_plane);
    projection.raw[1][1] *= -1;
    eye.to_clip = glms_mat4_mul(projection, glms_mat4_inv(eye.place));
    return eye;
}

void find_in_frustum(const BoxTree *tree, const mat4s *to_clip, Pointers *found) {
    mat4s rows = glms_mat4_transpose(*to_clip);
    vec4s planes[6];
    for (int i = 0; i < 6; i++)
        planes[i] = glms_vec4_add(rows.col[3], glms_vec4_scale(rows.col[i / 2], i % 2 ? -1 : 1));
    box_tree_find_in_planes(tree, planes, found);
}

static uint32_t choose_level(const Stage *stage, const Eye *eye, const Node *owner) {
    Levels *levels = owner->levels;
    if (!levels->has_box) {
        levels->box = stage_bounds_below(stage, owner);
        levels->has_box = true;
    }
    float distance = glms_vec3_distance(bounds_middle(&levels->box), eye->position);
    float share =
        glms_vec3_max(bounds_reach(&levels->box)) / (eye->half_height * (eye->is_orthographic ? 1 : distance));
    uint32_t chosen = 0;
    for (uint32_t i = 1; i < levels->count; i++)
        if (levels->by_screen_size ? share <= levels->items[i].threshold : distance >= levels->items[i].threshold)
            chosen = i;
    return chosen;
}

// Null if it draws nothing at this level.
static Model *choose_model(const Stage *stage, const Eye *eye, const Node *node) {
    for (const Node *below = node; below->gate; below = below->gate)
        if (!(below->gate_mask >> choose_level(stage, eye, below->gate) & 1))
            return NULL;
    if (node->levels && node->levels->names_itself)
        return node->levels->items[choose_level(stage, eye, node)].model;
    return node->model;
}

static uint32_t batch_for(Sight *sight, Model *model, const Node *node) {
    Bend *bend = node->bend && node->bend->pose ? node->bend : NULL;
    uint32_t *index = &model->batches[node->is_mirrored];
    const Batch *last = *index < sight->batches.count ? &sight->batches.items[*index] : NULL;
    if (!last || last->model != model || last->is_mirrored != node->is_mirrored || last->bend || bend) {
        *index = (uint32_t)sight->batches.count;
        LIST_PUSH(&sight->batches, (Batch){model, bend, node->is_mirrored, .box = NO_BOUNDS});
    }
    return *index;
}

static void lay_out_instances(Sight *sight, const Pointers *nodes) {
    uint32_t first = 0;
    for (size_t i = 0; i < sight->batches.count; i++) {
        Batch *batch = &sight->batches.items[i];
        batch->first = first;
        first += batch->count;
        batch->count = 0;
    }
    LIST_RESERVE(&sight->instances, sight->instances.count = nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        Batch *batch = &sight->batches.items[sight->batch_of_node.items[i]];
        mat4s rows = glms_mat4_transpose(((const Node *)nodes->items[i])->world);
        memcpy(&sight->instances.items[batch->first + batch->count++], &rows, sizeof(Instance));
    }
}

void sight_gather(Sight *sight, const Stage *stage, const Eye *eye, Pointers *nodes) {
    sight->batches.count = sight->batch_of_node.count = 0;
    sight->has_levels = false;
    for (size_t i = 0; i < nodes->count; i++) {
        Node *node = nodes->items[i];
        Model *model = choose_model(stage, eye, node);
        sight->has_levels |= node->gate || node->levels;
        if (!model || !model->mesh->view)
            continue;
        uint32_t index = batch_for(sight, model, node);
        sight->batches.items[index].count++;
        bounds_take_in(&sight->batches.items[index].box, node->box);
        nodes->items[sight->batch_of_node.count] = node;
        LIST_PUSH(&sight->batch_of_node, index);
    }
    nodes->count = sight->batch_of_node.count;
    lay_out_instances(sight, nodes);
}

void sight_free(Sight *sight) {
    free(sight->batches.items);
    free(sight->instances.items);
    free(sight->batch_of_node.items);
}
