#include "scene/store.h"

#include "os/memory.h"

static void transfer_properties(Wire *wire, Properties *properties) {
    WIRE_VEC(wire, *properties);
    for (size_t i = 0; i < properties->count; i++) {
        Property *property = &properties->items[i];
        wire_str(wire, &property->name);
        WIRE_PLAIN(wire, property->type);
        WIRE_PLAIN(wire, property->count);
        WIRE_PLAIN(wire, property->integer);
        WIRE_PLAIN(wire, property->numbers);
        wire_str(wire, &property->text);
    }
}

static void transfer_node(Wire *wire, Node *node) {
    wire_str(wire, &node->name);
    WIRE_PLAIN(wire, node->local);
    WIRE_PLAIN(wire, node->kind);
    uint32_t *numbers[] = {&node->parent, &node->mesh,      &node->light,          &node->camera,
                           &node->skin,   &node->lod_group, &node->material_count, &node->instance_count};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        WIRE_PLAIN(wire, *numbers[i]);
    bool *flags[] = {&node->hidden, &node->is_sheared_by_clips, &node->is_joint, &node->is_animated, &node->is_posed};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        WIRE_PLAIN(wire, *flags[i]);
    WIRE_ARRAY(wire, node->materials, node->material_count);
    WIRE_ARRAY(wire, node->instances, node->instance_count);
    transfer_properties(wire, &node->properties);
}

static void transfer_material(Wire *wire, Material *material) {
    wire_str(wire, &material->name);
    wire_bytes(wire, &material->values, offsetof(pc_material, unlit) + sizeof(bool));
    WIRE_VEC(wire, material->textures);
    for (size_t i = 0; i < material->textures.count; i++) {
        TextureUse *use = &material->textures.items[i];
        wire_str(wire, &use->input);
        wire_bytes(wire, &use->sampling, offsetof(pc_sampling, nearest) + sizeof(bool));
        wire_bytes(wire, &use->plain,
                   offsetof(TextureUse, plain.is_inverted) - offsetof(TextureUse, plain) + sizeof(bool));
    }
    transfer_properties(wire, &material->properties);
}

static void transfer_texture(Wire *wire, Texture *texture) {
    wire_str(wire, &texture->name);
    wire_str(wire, &texture->path);
    wire_str(wire, &texture->absolute_path);
    wire_str(wire, &texture->asset);
    WIRE_PLAIN(wire, texture->digest);
    wire_str(wire, &texture->unread_format);
    WIRE_PLAIN(wire, texture->is_copy);
}

static void transfer_mesh(Wire *wire, Mesh *mesh) {
    wire_str(wire, &mesh->name);
    WIRE_PLAIN(wire, mesh->slot_count);
    WIRE_LIST(wire, mesh->channels, mesh->channel_count);
    for (size_t i = 0; i < mesh->channel_count; i++) {
        wire_str(wire, &mesh->channels[i].name);
        WIRE_PLAIN(wire, mesh->channels[i].weight);
    }
    transfer_properties(wire, &mesh->properties);
}

static void transfer_clip(Wire *wire, Clip *clip) {
    wire_str(wire, &clip->name);
    WIRE_PLAIN(wire, clip->duration);
    WIRE_PLAIN(wire, clip->start);
    WIRE_PLAIN(wire, clip->frame_rate);
    transfer_properties(wire, &clip->properties);
}

static void transfer_outline(Wire *wire, Scene *scene) {
    WIRE_VEC(wire, scene->nodes);
    for (size_t i = 0; i < scene->nodes.count; i++)
        transfer_node(wire, &scene->nodes.items[i]);
    WIRE_VEC(wire, scene->meshes);
    for (size_t i = 0; i < scene->meshes.count; i++)
        transfer_mesh(wire, &scene->meshes.items[i]);
    WIRE_VEC(wire, scene->clips);
    for (size_t i = 0; i < scene->clips.count; i++)
        transfer_clip(wire, &scene->clips.items[i]);
    WIRE_VEC(wire, scene->materials);
    for (size_t i = 0; i < scene->materials.count; i++)
        transfer_material(wire, &scene->materials.items[i]);
    WIRE_VEC(wire, scene->textures);
    for (size_t i = 0; i < scene->textures.count; i++)
        transfer_texture(wire, &scene->textures.items[i]);
    WIRE_VEC(wire, scene->lights);
    for (size_t i = 0; i < scene->lights.count; i++)
        WIRE_PLAIN(wire, scene->lights.items[i]);
    WIRE_VEC(wire, scene->cameras);
    for (size_t i = 0; i < scene->cameras.count; i++)
        WIRE_PLAIN(wire, scene->cameras.items[i]);
    WIRE_VEC(wire, scene->lod_groups);
    for (size_t i = 0; i < scene->lod_groups.count; i++) {
        LodGroup *group = &scene->lod_groups.items[i];
        WIRE_PLAIN(wire, group->by_screen_size);
        WIRE_PLAIN(wire, group->threshold_count);
        WIRE_ARRAY(wire, group->thresholds, group->threshold_count);
    }
    transfer_properties(wire, &scene->properties);
    WIRE_PLAIN(wire, scene->file_up);
    WIRE_PLAIN(wire, scene->engine.scale);
    WIRE_PLAIN(wire, scene->engine.root);
    WIRE_PLAIN(wire, scene->engine.has_root);
    WIRE_PLAIN(wire, scene->engine.keeps_z_up);
}

static void transfer_extras(Wire *wire, const Mesh *mesh, MeshExtras *extras) {
    WIRE_ARRAY(wire, extras->smoothing_groups, mesh->triangle_count);
    WIRE_PLAIN(wire, extras->hard_edge_count);
    WIRE_ARRAY(wire, extras->hard_edges, (size_t)extras->hard_edge_count * 2);
    WIRE_ARRAY(wire, extras->influence_starts, (size_t)mesh->vertex_count + 1);
    WIRE_PLAIN(wire, extras->influence_count);
    WIRE_ARRAY(wire, extras->influences, extras->influence_count);
    WIRE_VEC(wire, extras->shapes);
    for (size_t i = 0; i < extras->shapes.count; i++) {
        BlendShape *shape = &extras->shapes.items[i];
        wire_str(wire, &shape->name);
        WIRE_PLAIN(wire, shape->channel);
        WIRE_PLAIN(wire, shape->full_weight);
        WIRE_PLAIN(wire, shape->weight);
        WIRE_PLAIN(wire, shape->count);
        WIRE_ARRAY(wire, shape->vertices, shape->count);
        WIRE_ARRAY(wire, shape->offsets, (size_t)shape->count * 3);
        WIRE_ARRAY(wire, shape->normal_offsets, (size_t)shape->count * 3);
    }
}

static void transfer_geometry(Wire *wire, Mesh *mesh) {
    WIRE_PLAIN(wire, mesh->vertex_count);
    WIRE_PLAIN(wire, mesh->corner_count);
    WIRE_PLAIN(wire, mesh->triangle_count);
    WIRE_ARRAY(wire, mesh->positions, (size_t)mesh->vertex_count * 3);
    WIRE_ARRAY(wire, mesh->corner_vertices, mesh->corner_count);
    WIRE_ARRAY(wire, mesh->triangles, (size_t)mesh->triangle_count * 3);
    WIRE_ARRAY(wire, mesh->triangle_slots, mesh->triangle_count);
    WIRE_LIST(wire, mesh->streams, mesh->stream_count);
    for (size_t i = 0; i < mesh->stream_count; i++) {
        MeshStream *stream = &mesh->streams[i];
        wire_str(wire, &stream->name);
        WIRE_PLAIN(wire, stream->kind);
        WIRE_PLAIN(wire, stream->count);
        WIRE_ARRAY(wire, stream->values, (size_t)stream->count * stream_width(stream->kind));
        WIRE_ARRAY(wire, stream->indices, mesh->corner_count);
    }
    bool has_extras = mesh->extras != NULL;
    WIRE_PLAIN(wire, has_extras);
    if (has_extras)
        transfer_extras(wire, mesh, mesh_extras(wire->arena, mesh));
}

static void transfer_tracks(Wire *wire, Clip *clip) {
    WIRE_VEC(wire, clip->tracks);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        Track *track = &clip->tracks.items[i];
        WIRE_PLAIN(wire, track->plain);
        WIRE_ARRAY(wire, track->times, track->plain.key_count);
        WIRE_ARRAY(wire, track->values, track->plain.key_count * track_numbers_per_key(track));
    }
}

// Room for the bulk at once, in large pages. Whatever comes besides grows the buffer as usual.
static void expect_meshes(Buffer *output, const Scene *scene) {
    size_t numbers = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        numbers += (size_t)mesh->vertex_count * 3 + (size_t)mesh->triangle_count * 4 + mesh->corner_count;
        for (size_t k = 0; k < mesh->stream_count; k++)
            numbers += (size_t)mesh->streams[k].count * stream_width(mesh->streams[k].kind) + mesh->corner_count;
    }
    buffer_reserve(output, numbers * sizeof(float));
    os_expect_to_fill(output->data, output->capacity);
}

static void transfer_meshes(Wire *wire, Scene *scene) {
    if (!wire->loading)
        expect_meshes(&wire->output, scene);
    const Mesh *outlined = scene->meshes.items;
    WIRE_VEC(wire, scene->meshes);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        Mesh *mesh = &scene->meshes.items[i];
        if (wire->loading && outlined)
            *mesh = outlined[i];
        wire_str(wire, &mesh->name);
        WIRE_PLAIN(wire, mesh->slot_count);
        transfer_geometry(wire, mesh);
    }
}

static void transfer_motion(Wire *wire, Scene *scene) {
    WIRE_VEC(wire, scene->skins);
    for (size_t i = 0; i < scene->skins.count; i++) {
        Skin *skin = &scene->skins.items[i];
        WIRE_PLAIN(wire, skin->joint_count);
        WIRE_ARRAY(wire, skin->joints, skin->joint_count);
        WIRE_ARRAY(wire, skin->inverse_binds, skin->joint_count);
    }
    for (size_t i = 0; i < scene->clips.count; i++)
        transfer_tracks(wire, &scene->clips.items[i]);
}

static void (*const TRANSFERS[SECTION_COUNT])(Wire *, Scene *) = {transfer_outline, transfer_meshes, transfer_motion};

Str scene_save(Arena *arena, const Scene *scene, SceneSection section) {
    Wire wire = wire_saver(arena);
    Scene unchanged = *scene;
    TRANSFERS[section](&wire, &unchanged);
    return buffer_text(&wire.output);
}

void scene_load(Arena *arena, Str bytes, SceneSection section, Scene *scene) {
    Wire wire = wire_loader(arena, bytes);
    TRANSFERS[section](&wire, scene);
}
