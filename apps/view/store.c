#include "view/store.h"

static StoredMesh *find_mesh(Store *store, pc_asset asset) {
    StoredMesh *mesh = id_table_get(&store->meshes, asset);
    if (!mesh) {
        mesh = NEW(StoredMesh, 1);
        *mesh = (StoredMesh){asset, .view = pc_get_mesh(store->context, asset)};
        id_table_set(&store->meshes, asset, mesh);
    }
    return mesh;
}

StoredMaterial *store_material(Store *store, pc_asset asset) {
    StoredMaterial *material = id_table_get(&store->materials, asset);
    if (!material) {
        material = NEW(StoredMaterial, 1);
        material->asset = asset;
        id_table_set(&store->materials, asset, material);
    }
    return material;
}

StoredTexture *store_texture(Store *store, pc_asset asset) {
    StoredTexture *texture = id_table_get(&store->textures, asset);
    if (!texture && asset) {
        texture = NEW(StoredTexture, 1);
        texture->asset = asset;
        id_table_set(&store->textures, asset, texture);
    }
    return texture;
}

static pc_asset hash_of(pc_string name) {
    return pc_asset_from_name(name.data ? name.data : "");
}

static ModelSlot slot_at(Store *store, const pc_mesh *component, size_t index) {
    pc_material_slot slot;
    builtins_item(store->builtins, BUILTIN_SLOT_ITEM, component->materials.items, index, &slot);
    return (ModelSlot){hash_of(slot.slot), store_material(store, slot.material)};
}

Model *store_model(Store *store, pc_asset mesh, const pc_mesh *component) {
    size_t count = component->materials.count;
    uint64_t key = id_mix(mesh, count);
    for (size_t i = 0; i < count; i++) {
        ModelSlot slot = slot_at(store, component, i);
        key = id_mix(id_mix(key, slot.name), slot.material->asset);
    }
    Model *model = id_table_get(&store->models, key);
    if (model)
        return model;
    model = view_alloc(1, sizeof(Model) + count * sizeof(ModelSlot));
    model->mesh = find_mesh(store, mesh);
    for (; model->slot_count < count; model->slot_count++)
        model->slots[model->slot_count] = slot_at(store, component, model->slot_count);
    id_table_set(&store->models, key, model);
    return model;
}

static void read_material(Store *store, StoredMaterial *material) {
    pc_material *values = &material->values;
    if (!builtins_material(store->builtins, store->context, material->asset, values)) {
        values->base_color[0] = values->base_color[1] = values->base_color[2] = 0.55F;
        values->roughness = 0.6F;
    }
    const pc_asset maps[] = {values->base_color_map, values->metallic_roughness_map, values->normal_map,
                             values->occlusion_map, values->emissive_map};
    const pc_sampling samplings[] = {values->base_color_sampling, values->metallic_roughness_sampling,
                                     values->normal_sampling, values->occlusion_sampling, values->emissive_sampling};
    for (int i = 0; i < MAP_COUNT; i++) {
        material->maps[i] = store_texture(store, maps[i]);
        material->samplings[i] = samplings[i];
    }
    material->is_current = true;
}

// Slots mostly come in the parts' order, so the search starts there.
const StoredMaterial *store_material_of_part(Store *store, const Model *model, uint32_t part) {
    pc_asset name = hash_of(model->mesh->view->parts[part].slot);
    StoredMaterial *material = NULL;
    for (size_t i = 0; i < model->slot_count && !material; i++)
        if (model->slots[(part + i) % model->slot_count].name == name)
            material = model->slots[(part + i) % model->slot_count].material;
    material = material ? material : store_material(store, 0);
    if (!material->is_current)
        read_material(store, material);
    return material;
}

GLuint store_texture_name(Store *store, StoredTexture *texture) {
    const pc_texture_view *view =
        texture && !texture->is_current ? pc_get_texture(store->context, texture->asset) : NULL;
    if (view) {
        texture->name = upload_texture(view);
        texture->is_current = true;
    }
    return texture ? texture->name : 0;
}

void store_bind_mesh(StoredMesh *mesh) {
    const pc_mesh_view *view = mesh->view;
    bool is_new = !mesh->buffers[0];
    if (is_new)
        glGenBuffers(2, mesh->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    if (!is_new)
        return;
    glBufferData(GL_ARRAY_BUFFER, view->vertex_bytes, view->vertices, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)view->index_count * view->index_size, view->indices,
                 GL_STATIC_DRAW);
}

static void forget_mesh(StoredMesh *mesh, const pc_mesh_view *view) {
    glDeleteBuffers(2, mesh->buffers);
    free(mesh->joint_boxes);
    *mesh = (StoredMesh){mesh->asset, .view = view};
}

static void forget_texture(StoredTexture *texture) {
    glDeleteTextures(1, &texture->name);
    *texture = (StoredTexture){.asset = texture->asset};
}

void store_follow(Store *store, pc_events events) {
    for (uint32_t i = 0; i < events.count; i++) {
        pc_asset asset = events.items[i].kind == PC_EVENT_CHANGED ? events.items[i].asset : 0;
        StoredMesh *mesh = asset ? id_table_get(&store->meshes, asset) : NULL;
        StoredTexture *texture = id_table_get(&store->textures, asset);
        if (mesh)
            forget_mesh(mesh, NULL);
        if (texture)
            forget_texture(texture);
    }
    ID_TABLE_EACH (StoredMesh, mesh, &store->meshes)
        if (mesh->asset && mesh->view != pc_get_mesh(store->context, mesh->asset))
            forget_mesh(mesh, pc_get_mesh(store->context, mesh->asset));
    ID_TABLE_EACH (StoredTexture, texture, &store->textures)
        if (texture->is_current && !pc_get_texture(store->context, texture->asset))
            forget_texture(texture);
    ID_TABLE_EACH (StoredMaterial, material, &store->materials)
        material->is_current = false;
}

void store_free(Store *store) {
    ID_TABLE_EACH (StoredMesh, mesh, &store->meshes)
        forget_mesh(mesh, NULL);
    ID_TABLE_EACH (StoredTexture, texture, &store->textures)
        forget_texture(texture);
    IdTable *tables[] = {&store->models, &store->meshes, &store->materials, &store->textures};
    for (size_t i = 0; i < LENGTH_OF(tables); i++) {
        ID_TABLE_EACH (void, entry, tables[i])
            free(entry);
        id_table_clear(tables[i]);
    }
}
