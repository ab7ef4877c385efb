// Skeletons and skins. A bone that is an entity is that entity's node, and any other gets one of its own.
#include "export/exporter.h"

Trs pose_as_trs(const pc_pose *pose) {
    const float *turn = pose->rotation;
    return (Trs){vec3_from_floats(pose->position),
                 {{turn[0], turn[1], turn[2], turn[3]}},
                 vec3_from_floats(pose->scale),
                 vec3_from_floats(pose->shear)};
}

static void add_clip(Exporter *exporter, ExportedRig *rig, Str name) {
    const pc_clip *clip = pc_get_clip(exporter->loaded->context, exporter_acquire(exporter, name));
    for (size_t i = 0; i < rig->clips.count && clip; i++)
        clip = rig->clips.items[i].clip == clip ? NULL : clip;
    if (!clip)
        return;
    BoundClip bound = {name, clip, ARENA_RAW(exporter->arena, uint32_t, clip->track_count)};
    pc_bind_clip(clip, rig->skeleton, bound.targets);
    VEC_PUSH(exporter->arena, &rig->clips, bound);
}

static void add_rig(Exporter *exporter, uint32_t row) {
    Fields animator = loaded_component(exporter->loaded, row, "Animator");
    Fields clips = fields_get(animator, "clips");
    ExportedRig rig = {row, .skeleton = pc_get_skeleton(exporter->loaded->context,
                                                        exporter_acquire(exporter, fields_text(animator, "skeleton")))};
    if (!rig.skeleton)
        return;
    size_t size = rig.skeleton->bone_count * sizeof(uint32_t);
    rig.nodes = memset(arena_alloc(exporter->arena, size, 1), 0xff, size);
    add_clip(exporter, &rig, fields_text(animator, "clip"));
    for (uint32_t i = 0; i < fields_count(clips); i++)
        add_clip(exporter, &rig, fields_text(fields_item(clips, i), "clip"));
    exporter->nodes.items[row].rig = (uint32_t)exporter->rigs.count;
    VEC_PUSH(exporter->arena, &exporter->rigs, rig);
}

// Null unless the component names a bone of an Animator.
static ExportedRig *rig_of(Exporter *exporter, Fields component, const char *field, uint32_t *bone) {
    uint32_t animator = fields_row(fields_get(component, "animator"));
    uint32_t index = animator == NO_INDEX ? NO_INDEX : exporter->nodes.items[animator].rig;
    *bone = (uint32_t)clamped(fields_number(component, field, NO_INDEX), 0, NO_INDEX);
    return index != NO_INDEX && *bone < exporter->rigs.items[index].skeleton->bone_count ? &exporter->rigs.items[index]
                                                                                         : NULL;
}

// Its ancestors have no Bone if nothing moves them, and are known by their names.
static void take_entity(const Exporter *exporter, ExportedRig *rig, uint32_t bone, uint32_t row) {
    do {
        rig->nodes[bone] = row;
        bone = rig->skeleton->bones[bone].parent;
        row = exporter->loaded->rows[row].parent;
    } while (bone != PC_NO_BONE && row != NO_INDEX && row != rig->row && rig->nodes[bone] == NO_INDEX &&
             str_is(exporter->nodes.items[row].name, rig->skeleton->bones[bone].name));
}

static void add_other_bones(Exporter *exporter, ExportedRig *rig) {
    for (uint32_t i = 0; i < rig->skeleton->bone_count; i++) {
        const pc_bone_info *bone = &rig->skeleton->bones[i];
        if (rig->nodes[i] == NO_INDEX)
            rig->nodes[i] = export_add_node(exporter, str_from(bone->name), pose_as_trs(&rig->skeleton->rest[i]),
                                            bone->parent == PC_NO_BONE ? rig->row : rig->nodes[bone->parent]);
    }
    VEC_EACH (const BoundClip, bound, &rig->clips) {
        exporter->nodes.items[rig->row].is_split |= bound->clip->root_motion != NULL;
        for (size_t i = 0; i < bound->clip->track_count; i++)
            if (bound->clip->tracks[i].kind == PC_TRACK_SHEAR && bound->targets[i] != PC_NO_BONE)
                exporter->nodes.items[rig->nodes[bound->targets[i]]].is_split = true;
    }
}

static bool fits_joints(const pc_mesh_view *mesh, uint32_t joint_count) {
    bool fits = pc_mesh_find_stream(mesh, PC_STREAM_JOINTS, 0) && pc_mesh_find_stream(mesh, PC_STREAM_WEIGHTS, 0);
    for (const pc_mesh_stream *stream = mesh->streams; stream < mesh->streams + mesh->stream_count; stream++) {
        for (uint32_t vertex = 0; vertex < mesh->vertex_count && stream->kind == PC_STREAM_JOINTS; vertex++) {
            float joints[4];
            pc_mesh_read(mesh, stream, vertex, joints);
            fits &= MAX(MAX(joints[0], joints[1]), MAX(joints[2], joints[3])) < (float)joint_count;
        }
    }
    return fits;
}

// glTF wants no node twice, so a repeat gets a child of it.
static void add_skin(Exporter *exporter, const ExportedRig *rig, uint32_t holder, uint32_t row) {
    const pc_bone_info *bone = &rig->skeleton->bones[holder];
    bool *is_taken = ARENA_ARRAY(exporter->loaded->unpacker.arena, bool, rig->skeleton->bone_count);
    ExportedSkin skin = {bone, ARENA_RAW(exporter->arena, uint32_t, bone->joint_count)};
    is_taken[holder] = true;
    for (size_t i = 0; i < bone->joint_count; i++) {
        uint32_t joint = bone->joints[i].bone;
        skin.joints[i] = is_taken[joint] ? export_add_node(exporter, STR("joint"), TRS_IDENTITY, rig->nodes[joint])
                                         : rig->nodes[joint];
        is_taken[joint] = true;
    }
    exporter->nodes.items[row].skin = (uint32_t)exporter->skins.count;
    VEC_PUSH(exporter->arena, &exporter->skins, skin);
}

static void bend_mesh(Exporter *exporter, uint32_t row) {
    LoadedAsset *loaded = exporter->loaded;
    uint32_t bone;
    ExportedRig *rig = rig_of(exporter, loaded_component(loaded, row, "Skin"), "bone", &bone);
    Str name = rig && !exporter->nodes.items[row].is_hidden
                   ? fields_text(loaded_component(loaded, row, "Mesh"), "asset")
                   : (Str){0};
    const pc_mesh_view *mesh = pc_get_mesh(loaded->context, exporter_acquire(exporter, name));
    if (!rig || !mesh || mesh->index_count == 0)
        return;
    if (fits_joints(mesh, rig->skeleton->bones[bone].joint_count))
        add_skin(exporter, rig, bone, row);
    if (mesh->blend_shape_count)
        VEC_PUSH(exporter->arena, &rig->morphs, (ExportedMorph){row, &rig->skeleton->bones[bone], mesh});
}

void plan_rigs(Exporter *exporter) {
    LoadedAsset *loaded = exporter->loaded;
    for (uint32_t row = 0; row < loaded->row_count; row++, arena_reset(loaded->unpacker.arena))
        add_rig(exporter, row);
    for (uint32_t row = 0; row < loaded->row_count && exporter->rigs.count; row++) {
        uint32_t bone;
        ExportedRig *rig = rig_of(exporter, loaded_component(loaded, row, "Bone"), "index", &bone);
        rig = rig ? rig : rig_of(exporter, loaded_component(loaded, row, "Skin"), "bone", &bone);
        if (rig && rig->nodes[bone] == NO_INDEX)
            take_entity(exporter, rig, bone, row);
        arena_reset(loaded->unpacker.arena);
    }
    for (size_t i = 0; i < exporter->rigs.count; i++)
        add_other_bones(exporter, &exporter->rigs.items[i]);
    for (uint32_t row = 0; row < loaded->row_count && exporter->rigs.count; row++, arena_reset(loaded->unpacker.arena))
        bend_mesh(exporter, row);
}

// glTF's matrices go column by column.
static uint32_t add_inverse_binds(Exporter *exporter, const pc_bone_info *bone) {
    float *numbers = ARENA_RAW(exporter->arena, float, (size_t)16 * bone->joint_count);
    for (size_t i = 0; i < bone->joint_count; i++) {
        Matrix bind;
        for (size_t k = 0; k < 12; k++)
            bind.m[k / 4][k % 4] = bone->joints[i].inverse_bind[k];
        bind = space_matrix(&exporter->back, bind);
        for (size_t k = 0; k < 16; k++)
            numbers[16 * i + k] = k % 4 < 3 ? (float)bind.m[k % 4][k / 4] : (float)(k == 15);
    }
    return glb_add_accessor(exporter->glb, (GlbArray){numbers, bone->joint_count, 16, .component = GLB_FLOAT});
}

void export_skins(Exporter *exporter) {
    IdMap binds = {0};
    for (size_t i = 0; i < exporter->skins.count; i++) {
        const ExportedSkin *skin = &exporter->skins.items[i];
        uint32_t accessor = id_map_get(&binds, (uintptr_t)skin->bone);
        if (accessor == NO_INDEX)
            accessor =
                id_map_add(exporter->arena, &binds, (uintptr_t)skin->bone, add_inverse_binds(exporter, skin->bone));
        JsonWriter *writer = glb_begin(exporter->glb, GLB_SKINS);
        json_write_uint(json_member(writer, "inverseBindMatrices"), accessor);
        json_begin_array(json_member(writer, "joints"));
        for (size_t k = 0; k < skin->bone->joint_count; k++)
            json_write_uint(writer, export_inner_node(exporter, skin->joints[k]));
        json_end_array(writer);
        glb_end(exporter->glb, GLB_SKINS);
    }
}
