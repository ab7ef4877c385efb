// Materials, as metallic-roughness, and the textures that feed them.
#include "base/text.h"
#include "import/fbx/arrays.h"
#include "import/fbx/fbx.h"

#include <float.h>
#include <math.h>

// Shaders name an input "Maya|baseColor", "3dsMax|Parameters|base_color_map" and so on: the last step says what it is.
static TextureRole role_of(Str input) {
    static const char *const names[][10] = {
        [TEXTURE_BASE_COLOR] = {"DiffuseColor", "baseColor", "base_color", "base_color_map", "baseColorMap",
                                "TEX_color_map"},
        [TEXTURE_METALLIC] = {"metalness", "metallic", "metalness_map", "metalnessMap", "TEX_metallic_map"},
        [TEXTURE_ROUGHNESS] = {"specularRoughness", "roughness", "roughness_map", "roughnessMap", "TEX_roughness_map"},
        [TEXTURE_NORMAL] = {"NormalMap", "normalCamera", "norm_map", "bump_map", "TEX_normal_map"},
        [TEXTURE_OCCLUSION] = {"ao_map", "ambientOcclusionMap", "TEX_ao_map"},
        [TEXTURE_EMISSIVE] = {"EmissiveColor", "emissionColor", "emit_color_map", "emissionMap", "TEX_emissive_map"},
        [TEXTURE_OPACITY] = {"TransparentColor", "TransparencyFactor", "opacity", "opacity_map", "cutout_map",
                             "AlphaMap"},
    };
    size_t bar = str_find_last(input, '|');
    Str last = bar == NOT_FOUND ? input : str_skip(input, bar + 1);
    for (size_t role = 0; role < COUNT_OF(names); role++)
        for (const char *const *name = names[role]; *name; name++)
            if (str_equal_folded(last, str_from(*name)))
                return (TextureRole)role;
    return TEXTURE_OTHER;
}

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
    double angle = fbx_vector(properties, "Rotation", VEC3(0, 0, 0)).v[2] * RADIANS_PER_DEGREE;
    use->uv_set_name = fbx_string(properties, "UVSet");
    if (str_is(use->uv_set_name, "default"))
        use->uv_set_name = (Str){0};
    use->plain.wrap[0] = fbx_number(properties, "WrapModeU", 0) == 1 ? WRAP_CLAMP : WRAP_REPEAT;
    use->plain.wrap[1] = fbx_number(properties, "WrapModeV", 0) == 1 ? WRAP_CLAMP : WRAP_REPEAT;
    use->plain.scale[0] = (float)scale.v[0];
    use->plain.scale[1] = (float)scale.v[1];
    use->plain.offset[0] = (float)(offset.v[0] - scale.v[1] * sin(angle));
    use->plain.offset[1] = (float)(1 - offset.v[1] - scale.v[1] * cos(angle));
    use->plain.rotation = (float)angle;
}

// A layered texture or a shader node stands for the images below it.
static void use_texture(Fbx *fbx, uint32_t material, Str input, FbxObject *texture, int depth) {
    enum { MAX_DEPTH = 4 };
    if ((texture->class != FBX_TEXTURE && texture->class != FBX_LAYERED_TEXTURE) || depth > MAX_DEPTH)
        return;
    FbxObject *video = fbx_first_source(&fbx->graph, texture, FBX_VIDEO, NULL);
    uint32_t image = video ? add_image(fbx, video) : NO_INDEX;
    if (image == NO_INDEX)
        image = add_image(fbx, texture);
    import_spend(fbx->import, 1, sizeof(TextureUse));
    if (image == NO_INDEX) {
        FBX_EACH_LINK (link, &fbx->graph, texture)
            use_texture(fbx, material, input, fbx_source(&fbx->graph, link), depth + 1);
        return;
    }
    TextureUse use = scene_texture_use(input, role_of(input), image);
    read_placement(fbx, texture, &use);
    VEC_PUSH(fbx->import->arena, &fbx->scene->materials.items[material].textures, use);
}

static void read_classic_values(const Fbx *fbx, const FbxProperties *properties, pc_material *values) {
    Vec3 diffuse = fbx_vector(properties, "DiffuseColor", VEC3(0.8, 0.8, 0.8));
    Vec3 emissive = fbx_vector(properties, "EmissiveColor", VEC3(0, 0, 0));
    Vec3 transparent = fbx_vector(properties, "TransparentColor", VEC3(0, 0, 0));
    double shininess = fbx_number(properties, "ShininessExponent", fbx_number(properties, "Shininess", 0));
    // Blender writes its principled values into Phong's inputs, and its colour factor and tint mean nothing.
    double factor = fbx->from_blender ? 1 : fbx_number(properties, "DiffuseFactor", 1);
    double tint = fbx->from_blender ? 1 : (transparent.v[0] + transparent.v[1] + transparent.v[2]) / 3;
    double opacity = fbx_number(properties, "Opacity", 1 - tint * fbx_number(properties, "TransparencyFactor", 0));
    for (int i = 0; i < 3; i++) {
        values->base_color[i] = clamp_to_float(diffuse.v[i] * factor, 0, FLT_MAX);
        values->emissive[i] = clamp_to_float(emissive.v[i] * fbx_number(properties, "EmissiveFactor", 1), 0, FLT_MAX);
    }
    values->base_color[3] = clamp_to_float(opacity, 0, 1);
    values->alpha_mode = values->base_color[3] < 1 ? PC_ALPHA_BLEND : PC_ALPHA_OPAQUE;
    values->roughness =
        clamp_to_float(fbx->from_blender ? 1 - sqrt(shininess) / 10 : pow(2 / (shininess + 2), 0.25), 0, 1);
    values->metallic = fbx->from_blender ? clamp_to_float(fbx_number(properties, "ReflectionFactor", 0), 0, 1) : 0;
}

// A physically based shader's own inputs replace the classic ones beside them.
static void read_shader_values(const FbxProperties *properties, pc_material *values) {
    for (size_t i = 0; i < properties->list.count; i++) {
        const FbxProperty *input = &properties->list.items[i];
        TextureRole role = str_find(input->name, '|') == NOT_FOUND ? TEXTURE_OTHER : role_of(input->name);
        float *target = role == TEXTURE_BASE_COLOR  ? values->base_color
                        : role == TEXTURE_METALLIC  ? &values->metallic
                        : role == TEXTURE_ROUGHNESS ? &values->roughness
                                                    : NULL;
        FbxRecord numbers = input->values;
        for (int k = 0; target && k < (role == TEXTURE_BASE_COLOR ? 3 : 1) && !str_ends_with_folded(input->name, "map");
             k++) {
            FbxValue value = fbx_take_value(&properties->graph->file, &numbers);
            if (value.kind == FBX_REAL || value.kind == FBX_INTEGER)
                target[k] = clamp_to_float(value.real, 0, 1);
        }
    }
}

static uint32_t add_material(Fbx *fbx, FbxObject *object) {
    if (object->made != NO_INDEX)
        return object->made;
    Material material = scene_material(fbx_object_name(&fbx->graph, object));
    fbx_read_properties(&fbx->graph, object->record, FBX_MATERIAL, NULL, &fbx->properties);
    read_classic_values(fbx, &fbx->properties, &material.values);
    read_shader_values(&fbx->properties, &material.values);
    fbx_user_properties(&fbx->properties, &material.properties);
    object->made = (uint32_t)fbx->scene->materials.count;
    VEC_PUSH(fbx->import->arena, &fbx->scene->materials, material);
    FBX_EACH_LINK (link, &fbx->graph, object)
        use_texture(fbx, object->made, fbx_text(fbx->file, link->property), fbx_source(&fbx->graph, link), 0);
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
                use_texture(fbx, material, input, &fbx->graph.objects.items[textures.items[id]], 0);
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
