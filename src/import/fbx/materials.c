// Materials, and the textures that feed their inputs.
#include "base/steady.h"
#include "base/text.h"
#include "import/fbx/arrays.h"
#include "import/fbx/fbx.h"
#include "import/fbx/shaders.h"

#include <math.h>

static Str child_text(const Fbx *fbx, FbxRecord record, const char *name, const char *other_spelling) {
    Str raw = fbx_child_value(fbx->file, record, name).bytes;
    return fbx_text(fbx->file, raw.size ? raw : fbx_child_value(fbx->file, record, other_spelling).bytes);
}

// It may come in several pieces, and ASCII files have them in base64.
static Str read_content(Fbx *fbx, FbxRecord video) {
    FbxRecord content = fbx_child(fbx->file, video, "Content");
    FbxRecord rest = content;
    FbxValue piece = fbx_take_value(fbx->file, &rest);
    if (!fbx->file->text.data && rest.values == rest.children)
        return piece.bytes;
    Buffer bytes = {.arena = fbx->import->arena};
    for (; piece.kind != FBX_NONE; piece = fbx_take_value(fbx->file, &rest)) {
        if (!fbx->file->text.data)
            buffer_add(&bytes, piece.bytes);
        else if (!base64_decode(&bytes, piece.bytes))
            fbx_fail(fbx->file, content, "an embedded texture is not base64");
    }
    return buffer_text(&bytes);
}

// Of several objects for one image, only one holds its bytes, so images are told apart by path.
static uint32_t add_image(Fbx *fbx, FbxObject *holder) {
    if (holder->made != NO_INDEX)
        return holder->made;
    Texture texture = {.name = fbx_object_name(&fbx->graph, holder),
                       .path = child_text(fbx, holder->record, "RelativeFilename", "RelativeFileName"),
                       .absolute_path = child_text(fbx, holder->record, "FileName", "Filename"),
                       .bytes = read_content(fbx, holder->record)};
    Str key = texture.absolute_path.size ? texture.absolute_path : texture.path;
    if (key.size == 0 && texture.bytes.size == 0)
        return NO_INDEX;
    uint32_t count = (uint32_t)fbx->scene->textures.count;
    holder->made = key.size ? str_map_add(&fbx->import->working, &fbx->textures_by_path, key, count) : count;
    Texture *earlier = holder->made < count ? &fbx->scene->textures.items[holder->made] : NULL;
    if (earlier && earlier->bytes.size == 0) {
        earlier->bytes = texture.bytes;
    } else if (!earlier || (texture.bytes.size && !str_equal(texture.bytes, earlier->bytes))) {
        holder->made = count;
        VEC_PUSH(fbx->import->arena, &fbx->scene->textures, texture);
    }
    return holder->made;
}

// FBX's V points up and the scene's down, so its transform is wrapped in two flips.
static void read_placement(Fbx *fbx, const FbxObject *texture, TextureUse *use) {
    FbxProperties *properties = &fbx->properties;
    fbx_read_properties(&fbx->graph, texture->record, FBX_TEXTURE, NULL, properties);
    Vec3 offset = fbx_vector(properties, "Translation", VEC3(0, 0, 0));
    Vec3 scale = fbx_vector(properties, "Scaling", VEC3(1, 1, 1));
    double angle = fbx_vector(properties, "Rotation", VEC3(0, 0, 0)).v[2];
    // Blender writes its Mapping node's angle negated and in radians, and one over its scale.
    angle *= fbx->from_blender ? -1 : RADIANS_PER_DEGREE;
    for (size_t i = 0; i < 2 && fbx->from_blender; i++)
        scale.v[i] = scale.v[i] == 0 ? 1 : 1 / scale.v[i];
    use->uv_set_name = fbx_string(properties, "UVSet");
    use->sampling =
        (pc_sampling){.wrap_u = fbx_number(properties, "WrapModeU", 0) == 1 ? PC_WRAP_CLAMP : PC_WRAP_REPEAT,
                      .wrap_v = fbx_number(properties, "WrapModeV", 0) == 1 ? PC_WRAP_CLAMP : PC_WRAP_REPEAT,
                      .offset = {(float)(offset.v[0] - scale.v[1] * steady_sin(angle)),
                                 (float)(1 - offset.v[1] - scale.v[1] * steady_cos(angle))},
                      .scale = {(float)scale.v[0], (float)scale.v[1]},
                      .rotation = (float)angle};
}

// 3ds Max's Normal Bump has "normal_map", and Arnold's node is "ai_normal_map".
static bool leads_to_normals(const FbxLink *link) {
    return str_find_text(link->property, STR("normal_map")) != NOT_FOUND;
}

// A layered texture or a shader node stands for the images below it.
static void use_texture(Fbx *fbx, uint32_t material, TextureUse use, FbxObject *texture, int depth) {
    enum { MAX_DEPTH = 4 };
    if ((texture->class != FBX_TEXTURE && texture->class != FBX_LAYERED_TEXTURE) || depth > MAX_DEPTH)
        return;
    FbxObject *video = fbx_first_source(&fbx->graph, texture, FBX_VIDEO, NULL);
    use.plain.texture = video ? add_image(fbx, video) : NO_INDEX;
    if (use.plain.texture == NO_INDEX)
        use.plain.texture = add_image(fbx, texture);
    import_spend(fbx->import, 1, sizeof(TextureUse));
    if (use.plain.texture != NO_INDEX) {
        read_placement(fbx, texture, &use);
        VEC_PUSH(fbx->import->arena, &fbx->scene->materials.items[material].textures, use);
        return;
    }
    FBX_EACH_LINK (link, &fbx->graph, texture) {
        TextureUse below = use;
        below.plain.holds_normals |= leads_to_normals(link);
        use_texture(fbx, material, below, fbx_source(&fbx->graph, link), depth + 1);
    }
}

static void use_input(Fbx *fbx, uint32_t material, Str input, FbxObject *texture) {
    use_texture(fbx, material, scene_texture_use(input, TEXTURE_OTHER, NO_INDEX), texture, 0);
}

static uint32_t add_material(Fbx *fbx, FbxObject *object) {
    if (object->made != NO_INDEX)
        return object->made;
    object->made = (uint32_t)fbx->scene->materials.count;
    VEC_PUSH(fbx->import->arena, &fbx->scene->materials, scene_material(fbx_object_name(&fbx->graph, object)));
    FBX_EACH_LINK (link, &fbx->graph, object)
        use_input(fbx, object->made, fbx_text(fbx->file, link->property), fbx_source(&fbx->graph, link));
    return object->made;
}

static bool has_input(const Material *material, Str input) {
    for (size_t i = 0; i < material->textures.count; i++)
        if (str_equal(material->textures.items[i].input, input))
            return true;
    return false;
}

// "LayerElementEmissive_Textures" feeds EmissiveColor. Empty for a record of another kind.
static Str input_of_layer(Arena *arena, Str record_name) {
    static const char *const colours[] = {"Emissive", "Ambient", "Specular", "Transparent", "Reflection", NULL};
    if (str_is(record_name, "LayerElementTexture"))
        return STR("DiffuseColor");
    if (!str_starts_with(record_name, "LayerElement") || !str_ends_with(record_name, "Textures"))
        return (Str){0};
    Str stem = str_skip(str_prefix(record_name, record_name.size - strlen("Textures")), strlen("LayerElement"));
    stem.size -= str_ends_with(stem, "_");
    return str_format(arena, "%.*s%s", STR_ARG(stem), str_choice(stem, colours) == NOT_FOUND ? "" : "Color");
}

// FBX 6 may connect textures to the model, and pick one for each polygon beside its material.
static void use_polygon_textures(Fbx *fbx, const Node *node, const FbxNode *source) {
    Arena *working = &fbx->import->working;
    IndexVec textures = {0};
    FBX_EACH_LINK (link, &fbx->graph, source->model)
        if (fbx_source(&fbx->graph, link)->class == FBX_TEXTURE)
            VEC_PUSH(working, &textures, link->source);
    if (textures.count == 0)
        return;
    FbxRecord geometry = source->attribute->record;
    FbxRecord material_layer = fbx_child(fbx->file, geometry, "LayerElementMaterial");
    uint32_t slot_count;
    const uint32_t *slots =
        fbx_indices(fbx->file, working, fbx_child(fbx->file, material_layer, "Materials"), &slot_count);
    FBX_EACH_CHILD (layer, fbx->file, geometry) {
        Str input = input_of_layer(fbx->import->arena, fbx_name(fbx->file, layer));
        uint32_t count = 0;
        const uint32_t *ids =
            input.size ? fbx_indices(fbx->file, working, fbx_child(fbx->file, layer, "TextureId"), &count) : NULL;
        for (uint32_t i = 0; count > 0 && i < MAX(count, slot_count); i++) {
            uint32_t id = ids[MIN(i, count - 1)];
            uint32_t material = node_material(node, slot_count ? slots[MIN(i, slot_count - 1)] : 0);
            if (id < textures.count && material != NO_INDEX &&
                !has_input(&fbx->scene->materials.items[material], input))
                use_input(fbx, material, input, &fbx->graph.objects.items[textures.items[id]]);
        }
    }
}

void fbx_read_materials(Fbx *fbx, uint32_t index) {
    const FbxNode *source = &fbx->nodes.items[index];
    Node *node = &fbx->scene->nodes.items[index];
    uint32_t count = 0;
    FBX_EACH_LINK (link, &fbx->graph, source->model)
        count += fbx_source(&fbx->graph, link)->class == FBX_MATERIAL;
    uint32_t *materials = IMPORT_ARRAY(fbx->import, uint32_t, count);
    FBX_EACH_LINK (link, &fbx->graph, source->model)
        if (fbx_source(&fbx->graph, link)->class == FBX_MATERIAL)
            materials[node->material_count++] = add_material(fbx, fbx_source(&fbx->graph, link));
    node->materials = materials;
    if (fbx->file->version < 7000)
        use_polygon_textures(fbx, node, source);
}

// A material numbers its UV sets as the first mesh does that has one of that name.
static void number_uv_sets(const Mesh *mesh, Material *material) {
    for (size_t i = 0; i < material->textures.count; i++) {
        TextureUse *use = &material->textures.items[i];
        for (uint32_t k = 0, set = 0; k < mesh->stream_count && use->uv_set_name.size; k++) {
            if (mesh->streams[k].kind != PC_STREAM_UV)
                continue;
            if (str_equal(mesh->streams[k].name, use->uv_set_name)) {
                use->sampling.uv_set = set;
                use->uv_set_name = (Str){0};
            }
            set++;
        }
    }
}

static void repair_transform(Fbx *fbx, const Material *material, pc_sampling *sampling) {
    if (floats_are_finite(sampling->offset, 2) && floats_are_finite(sampling->scale, 2) && isfinite(sampling->rotation))
        return;
    import_warn(fbx->import, (Place){0}, "the transform of a map of \"%.*s\" is not finite, so it is left out",
                STR_ARG(material->name));
    *sampling = (pc_sampling){.wrap_u = sampling->wrap_u, .wrap_v = sampling->wrap_v, .scale = {1, 1}};
}

static void read_values(Fbx *fbx, const FbxObject *object) {
    Material *material = &fbx->scene->materials.items[object->made];
    bool is_lambert =
        str_equal_folded(fbx_child_value(fbx->file, object->record, "ShadingModel").bytes, STR("lambert"));
    fbx_read_properties(&fbx->graph, object->record, FBX_MATERIAL, NULL, &fbx->properties);
    fbx_read_shader(&fbx->properties,
                    fbx->from_blender ? SHADING_BLENDER
                    : is_lambert      ? SHADING_LAMBERT
                                      : SHADING_PHONG,
                    material);
    fbx_user_properties(&fbx->properties, &material->properties);
    for (size_t i = 0; i < material->textures.count; i++)
        repair_transform(fbx, material, &material->textures.items[i].sampling);
}

void fbx_finish_materials(Fbx *fbx) {
    Scene *scene = fbx->scene;
    for (size_t i = 0; i < fbx->graph.objects.count; i++)
        if (fbx->graph.objects.items[i].class == FBX_MATERIAL && fbx->graph.objects.items[i].made != NO_INDEX)
            read_values(fbx, &fbx->graph.objects.items[i]);
    VEC_EACH (const Node, node, &scene->nodes) {
        for (uint32_t slot = 0; slot < node->material_count && node->mesh != NO_INDEX; slot++) {
            Material *material = &scene->materials.items[node->materials[slot]];
            import_spend(fbx->import, material->textures.count, 1 + scene->meshes.items[node->mesh].stream_count);
            number_uv_sets(&scene->meshes.items[node->mesh], material);
        }
    }
}
