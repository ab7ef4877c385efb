#include "import/unity/model.h"

#include "base/path.h"
#include "base/text.h"
#include "import/unity/files.h"

typedef struct Adapting {
    Arena *arena;
    const ImportRequest *request;
    Str name;
    YamlFile meta;
    const Yaml *importer;
    Scene *scene;
} Adapting;

static double setting(const Adapting *adapting, const char *group, const char *key, double fallback) {
    return yaml_number(yaml_get(yaml_get(adapting->importer, group), key), fallback);
}

// One that the artist has set stays.
static void add_property(Arena *arena, Properties *properties, const char *name, Str value) {
    Properties all = {0};
    VEC_PUSH(arena, &all, property_from_text(arena, str_from(name), value));
    for (size_t i = 0; i < properties->count; i++)
        VEC_PUSH(arena, &all, properties->items[i]);
    properties_sort(arena, &all);
    *properties = all;
}

// Unity's lists of materials have the slots that faces use, in the order of their first use. Returns the former slots.
static IndexVec order_slots(Arena *arena, Mesh *mesh) {
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, mesh->slot_count);
    uint32_t *slots = mesh->triangle_slots ? ARENA_RAW(arena, uint32_t, mesh->triangle_count) : NULL;
    IndexVec former = {0};
    for (size_t i = 0; slots && i < mesh->triangle_count; i++) {
        uint32_t slot = mesh_triangle_slot(mesh, i);
        if (places[slot] == 0) {
            VEC_PUSH(arena, &former, slot);
            places[slot] = (uint32_t)former.count;
        }
        slots[i] = places[slot] - 1;
    }
    if (former.count == 0)
        VEC_PUSH(arena, &former, 0);
    mesh->triangle_slots = slots;
    mesh->slot_count = (uint32_t)former.count;
    return former;
}

static void order_all_slots(Arena *arena, Scene *scene) {
    IndexVec *formers = ARENA_RAW(arena, IndexVec, scene->meshes.count);
    for (size_t i = 0; i < scene->meshes.count; i++)
        formers[i] = order_slots(arena, &scene->meshes.items[i]);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        if (node->mesh == NO_INDEX || node->material_count == 0)
            continue;
        const IndexVec *former = &formers[node->mesh];
        uint32_t *materials = ARENA_RAW(arena, uint32_t, former->count);
        for (size_t slot = 0; slot < former->count; slot++)
            materials[slot] = node_material(node, former->items[slot]);
        node->materials = materials;
        node->material_count = (uint32_t)former->count;
    }
}

// Older projects name a file after the texture, the material, or the model and the material.
static Str legacy_material(const Adapting *adapting, const Material *material) {
    Arena *arena = adapting->arena;
    Reader *reader = adapting->request->reader;
    const TextureUse *map = material_map(material, TEXTURE_BASE_COLOR);
    double naming = setting(adapting, "materials", "materialName", 0);
    Str image =
        map ? path_stem(texture_file_name(arena, &adapting->scene->textures.items[map->plain.texture])) : (Str){0};
    Str stem = naming == 2 ? str_format(arena, "%.*s-%.*s", STR_ARG(path_stem(adapting->name)), STR_ARG(material->name))
               : naming == 0 && image.size ? image
                                           : material->name;
    Str file = str_format(arena, "Materials/%.*s.mat", STR_ARG(stem));
    for (Str folder = path_folder(adapting->name);; folder = path_folder(folder)) {
        Found found = reader->find_owner(reader, path_join(arena, folder, file));
        if (found.owner.size || !folder.size || setting(adapting, "materials", "materialSearch", 1) == 0)
            return found.owner;
    }
}

static void remap_materials(const Adapting *adapting) {
    StrMap guids = {0};
    StrVec list = {0};
    YAML_EACH (entry, yaml_get(adapting->importer, "externalObjects")) {
        const Yaml *first = yaml_get(entry, "first");
        UnityReference target = unity_reference(yaml_get(entry, "second"));
        if (!str_is(yaml_text(yaml_get(first, "type")), "UnityEngine:Material") || !target.guid.size ||
            unity_is_built_in(target))
            continue;
        str_map_add(adapting->arena, &guids, yaml_text(yaml_get(first, "name")), (uint32_t)list.count);
        VEC_PUSH(adapting->arena, &list, target.guid);
    }
    bool searches = setting(adapting, "materials", "materialLocation", 0) == 0 &&
                    setting(adapting, "materials", "importMaterials", 1) != 0;
    for (size_t i = 0; i < adapting->scene->materials.count; i++) {
        Material *material = &adapting->scene->materials.items[i];
        uint32_t index = str_map_get(&guids, material->name);
        Str asset = index != NO_INDEX ? unity_asset_name(adapting->arena, adapting->request->reader, list.items[index],
                                                         adapting->request->file)
                    : searches        ? legacy_material(adapting, material)
                                      : (Str){0};
        if (asset.size)
            add_property(adapting->arena, &material->properties, "precast.material", asset);
    }
    uint32_t unnamed = str_map_get(&guids, STR(UNNAMED_MATERIAL));
    for (size_t i = 0; i < adapting->scene->nodes.count && unnamed != NO_INDEX; i++) {
        Node *node = &adapting->scene->nodes.items[i];
        if (node->mesh != NO_INDEX && node->material_count <= 1 && node_material(node, 0) == NO_INDEX)
            add_property(adapting->arena, &node->properties, "precast.material",
                         unity_asset_name(adapting->arena, adapting->request->reader, list.items[unnamed],
                                          adapting->request->file));
    }
}

// Such as "Rock_LOD2".
static Str level_in_name(Str name) {
    Str ending = str_skip(name, name.size - MIN(name.size, strlen("_LOD0")));
    return str_starts_with(ending, "_LOD") && char_is_digit(name.data[name.size - 1]) ? str_skip(name, name.size - 1)
                                                                                      : (Str){0};
}

// Unity allows many nodes at one level, and a Lod does not.
static void mark_levels(const Adapting *adapting) {
    Scene *scene = adapting->scene;
    uint16_t *seen = ARENA_ARRAY(adapting->arena, uint16_t, scene->nodes.count + 1); // A bit for each level, by parent.
    const uint16_t repeated = 1 << 10;
    for (int is_marking = 0; is_marking < 2; is_marking++) {
        VEC_EACH (Node, node, &scene->nodes) {
            Str level = node->mesh == NO_INDEX ? (Str){0} : level_in_name(node->name);
            uint16_t *levels = &seen[node->parent + 1];
            uint16_t bit = (uint16_t)(level.size ? 1 << (level.data[0] - '0') : 0);
            if (!is_marking)
                *levels |= *levels & bit ? repeated : bit;
            else if (bit && *levels > 1 && *levels < repeated && (*levels & (*levels + 1)) == 0)
                add_property(adapting->arena, &node->properties, "precast.lod", level);
        }
    }
}

static void adapt_nodes(const Adapting *adapting) {
    Scene *scene = adapting->scene;
    VEC_EACH (Node, node, &scene->nodes) {
        if (node->kind == NODE_BONE && setting(adapting, "animations", "optimizeGameObjects", 0) == 0)
            add_property(adapting->arena, &node->properties, "precast.keep_bone", STR("true"));
        if (node->mesh != NO_INDEX && setting(adapting, "meshes", "addColliders", 0) != 0)
            add_property(adapting->arena, &node->properties, "precast.collider", STR("mesh"));
        node->light = setting(adapting, "meshes", "importLights", 0) != 0 ? node->light : NO_INDEX;
        node->camera = setting(adapting, "meshes", "importCameras", 0) != 0 ? node->camera : NO_INDEX;
    }
}

static void drop_root_tracks(const Adapting *adapting) {
    Scene *scene = adapting->scene;
    VEC_EACH (Clip, clip, &scene->clips) {
        size_t kept = 0;
        for (size_t i = 0; i < clip->tracks.count; i++)
            if (clip->tracks.items[i].plain.node != 0 || clip->tracks.items[i].plain.target == TRACK_WEIGHTS)
                clip->tracks.items[kept++] = clip->tracks.items[i];
        clip->tracks.count = kept;
    }
    diag_report(adapting->request->diags, DIAG_SCENE_SKIPPED, place_of_file(adapting->request->file),
                "\"%.*s\" becomes the prefab's root, so its own animation is left out",
                STR_ARG(scene->nodes.items[0].name));
    diag_note(adapting->request->diags, "fix: turn on Preserve Hierarchy in the model's import settings");
    scene->nodes.items[0].is_animated = scene->nodes.items[0].is_sheared_by_clips = false;
}

// A lone top-level node is the prefab's root. Its place goes to that, and its children to the top.
static void lift_root(const Adapting *adapting) {
    Scene *scene = adapting->scene;
    Node *top = scene->nodes.items;
    size_t tops = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        tops += scene->nodes.items[i].parent == NO_INDEX;
    if (tops != 1 || setting(adapting, "meshes", "preserveHierarchy", 0) != 0 || top->is_joint || top->instance_count)
        return;
    if (top->is_animated)
        drop_root_tracks(adapting);
    scene->engine.has_root = true;
    scene->engine.root = top->local;
    top->local = TRS_IDENTITY;
    for (size_t i = 1; i < scene->nodes.count && top->lod_group == NO_INDEX; i++)
        scene->nodes.items[i].parent = scene->nodes.items[i].parent == 0 ? NO_INDEX : scene->nodes.items[i].parent;
}

// Unity names an OBJ file's meshes by its groups alone.
static void name_default_group(const Adapting *adapting) {
    if (adapting->scene->nodes.count != 1)
        return;
    for (Str text = text_decode(adapting->arena, adapting->request->bytes); text.size;) {
        Str line = str_trim(str_cut(&text, '\n'));
        if (str_starts_with(line, "g ") || str_starts_with(line, "g\t"))
            return;
    }
    adapting->scene->nodes.items[0].name = STR("default");
}

static void warn_of_axes(const Adapting *adapting) {
    Diags *diags = adapting->request->diags;
    if (setting(adapting, "meshes", "bakeAxisConversion", 0) == 0)
        return;
    diag_report(diags, DIAG_SCENE_SKIPPED, place_of_file(adapting->request->file),
                "Bake Axis Conversion is not applied, so this model may be turned in Unity's scenes");
    diag_note(diags, "fix: turn that off in the model's import settings");
}

bool unity_import_model(Arena *arena, const ImportRequest *request, Str name, Scene *scene) {
    Adapting adapting = {arena, request, name, .scene = scene};
    size_t errors = request->diags->error_count;
    if (!import_translates(name))
        unity_read_meta(arena, request->reader, name, request->diags, &adapting.meta, &adapting.importer);
    if (request->diags->error_count > errors)
        return false;
    if (!adapting.importer || !str_is(yaml_key(adapting.importer), "ModelImporter"))
        return import_scene(arena, request, scene);
    ImportRequest own = *request;
    own.options.folding = FOLD_NEVER;
    own.options.as_unity = true;
    own.options.ignores_unit = setting(&adapting, "meshes", "useFileScale", 1) == 0;
    own.options.sorts_by_name = setting(&adapting, "meshes", "sortHierarchyByName", 1) != 0;
    if (!import_scene(arena, &own, scene))
        return false;
    double scale = setting(&adapting, "meshes", "globalScale", 1);
    scene->engine.scale = scale >= 1e-9 && scale <= 1e9 ? scale : 1;
    scene->engine.keeps_z_up = str_ends_with_folded(name, ".blend");
    warn_of_axes(&adapting);
    order_all_slots(arena, scene);
    remap_materials(&adapting);
    adapt_nodes(&adapting);
    if (str_ends_with_folded(name, ".obj"))
        name_default_group(&adapting);
    else
        lift_root(&adapting);
    mark_levels(&adapting);
    return true;
}
