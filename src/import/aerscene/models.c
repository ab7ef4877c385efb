// From a mesh's name in the file to a primitive, a model of the project, or a mesh that is missing.
#include "import/aerscene/reading.h"

#include "base/path.h"
#include "base/text.h"
#include "import/shapes/shapes.h"
#include "prefab/references.h"

typedef struct Model {
    Str scene;
    StrVec meshes;           // As assets.
    VEC(const Trs *) places; // Of each in the model. Null if it is not moved.
    Json materials;          // Of the first, by slot.
    bool is_plain;           // Its one mesh is all there is to draw.
    bool says_itself;        // The first mesh's name leads back to the name in the file.
} Model;

static Str without_ending(Str name) {
    return str_prefix(name, str_find_last(name, '.'));
}

static void list_models(Reading *reading) {
    Arena *arena = reading->arena;
    StrVec names = reading->reader->list_assets(reading->reader, STR("**"));
    for (size_t i = 0; i < names.count; i++) {
        if (aerscene_model_rank(arena, names.items[i]) == NOT_FOUND)
            continue;
        Str stem = aerscene_stem(arena, names.items[i]);
        uint32_t index = str_map_add(arena, &reading->models_by_stem, stem, (uint32_t)reading->models.count);
        if (index == reading->models.count)
            VEC_PUSH(arena, &reading->models, (StrVec){0});
        VEC_PUSH(arena, &reading->models.items[index], names.items[i]);
    }
    reading->has_listed_models = true;
}

static bool ends_with_path(Str path, Str end) {
    size_t start = path.size - MIN(end.size, path.size);
    return str_equal_folded(str_skip(path, start), end) && (start == 0 || path.data[start - 1] == '/');
}

// `path` is in lower case. For "blocks/rock" the engine opens "blocks/rock/rock.obj". Empty if no model has that stem.
static Str find_scene(Reading *reading, Str path) {
    if (!reading->has_listed_models)
        list_models(reading);
    uint32_t index = str_map_get(&reading->models_by_stem, path_file_name(path));
    Str usual = path_join(reading->arena, path, path_file_name(path));
    Str best = {0};
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; index != NO_INDEX && i < reading->models.items[index].count; i++) {
        Str name = reading->models.items[index].items[i];
        size_t distance = ends_with_path(without_ending(name), usual)  ? 0
                          : ends_with_path(without_ending(name), path) ? 1
                                                                       : 2;
        size_t rank = (distance << 8) + aerscene_model_rank(reading->arena, name);
        best = rank < best_rank ? name : best;
        best_rank = MIN(rank, best_rank);
    }
    return best;
}

static bool is_unmoved(Json transform) {
    bool is_same = true;
    JSON_EACH (field, transform) {
        size_t axis = 0;
        JSON_EACH (number, field)
            is_same &= json_number(number).real == (str_is(json_key(field), "scale") || axis++ == 3);
    }
    return is_same;
}

// By key, into `worlds`. Those of a model with errors are missing.
static StrMap index_nodes(Reading *reading, Str name, const Matrix **worlds) {
    Translation *translation = reading->level->translation;
    const Scene *scene;
    const SceneKeys *keys;
    StrMap nodes = {0};
    if (!translation->open_scene(translation, name, &scene, &keys))
        return nodes;
    *worlds = scene_world_matrices(reading->arena, scene);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        str_map_add(reading->arena, &nodes, keys->nodes.items[i], i);
    return nodes;
}

static void place_meshes(Reading *reading, Model *model, const StrVec *keys) {
    const Matrix *worlds = NULL;
    StrMap nodes = index_nodes(reading, model->scene, &worlds);
    for (size_t i = 0; i < keys->count; i++) {
        uint32_t node = str_map_get(&nodes, keys->items[i]);
        Trs world = node == NO_INDEX ? TRS_IDENTITY : trs_canonical(trs_from_matrix(&worlds[node]));
        VEC_PUSH(reading->arena, &model->places,
                 aerscene_is_identity(&world) ? NULL : arena_copy(reading->arena, &world, 1, sizeof world));
    }
}

// With `only`, it takes that mesh and no other. A model with errors has none, and nesting it reports them.
static void read_meshes(Reading *reading, Model *model, Str only) {
    Arena *arena = reading->arena;
    Found found = reading->reader->read_document(reading->reader, model->scene);
    Json root =
        json_parse(arena, found.file, found.bytes, (JsonOptions){.generated = true, .allow_duplicates = true}, NULL);
    model->is_plain =
        !json_exists(json_get(root, GENERATED_MANIFEST)) && !json_exists(json_get(root, GENERATED_SCRIPT));
    StrVec keys = {0};
    JSON_EACH (entity, json_get(root, "entities")) {
        Json mesh = json_get(json_get(entity, "components"), "Mesh");
        Str name = asset_name_in_scene(arena, model->scene, json_string(json_get(mesh, "asset")));
        model->is_plain &= is_unmoved(json_get(json_get(entity, "components"), "Transform"));
        if (!name.size || (only.size && !str_equal(name, only)))
            continue;
        model->materials = model->meshes.count ? model->materials : json_get(mesh, "materials");
        VEC_PUSH(arena, &model->meshes, name);
        VEC_PUSH(arena, &keys, json_key(entity));
    }
    if (!model->is_plain && !only.size && keys.count)
        place_meshes(reading, model, &keys);
    model->is_plain &= model->meshes.count == 1;
}

static Model lone_mesh(Reading *reading, Str mesh) {
    Found found = reading->reader->find_owner(reading->reader, mesh);
    Model model = {.scene = found.owner};
    if (str_is(model.scene, SHAPES_SCENE))
        model.materials = json_parse(reading->arena, mesh, STR("{\"" SHAPES_SLOT "\": \"" SHAPES_MATERIAL "\"}"),
                                     (JsonOptions){0}, NULL);
    else if (aerscene_model_rank(reading->arena, model.scene) != NOT_FOUND)
        read_meshes(reading, &model, mesh);
    model.meshes = (StrVec){0};
    VEC_PUSH(reading->arena, &model.meshes, mesh);
    model.is_plain = true;
    model.says_itself = found.outcome == OUTCOME_FOUND;
    return model;
}

static Model find_model(Reading *reading, Str name) {
    Arena *arena = reading->arena;
    Str primitive = shapes_mesh_called(arena, name);
    if (primitive.size || str_find_text(name, STR("#mesh/")) != NOT_FOUND) {
        Model model = lone_mesh(reading, primitive.size ? primitive : name);
        model.says_itself &= !primitive.size || str_equal(name, aerscene_mesh_name(arena, primitive));
        return model;
    }
    Str path = folded_copy(arena, path_normalize(arena, name));
    path = aerscene_model_rank(arena, path) == NOT_FOUND ? path : without_ending(path);
    Model model = {.scene = find_scene(reading, path)};
    Str stem = path_file_name(path);
    if (!model.scene.size)
        return lone_mesh(reading,
                         str_format(arena, "%.*s/%.*s.obj#mesh/%.*s", STR_ARG(path), STR_ARG(stem), STR_ARG(stem)));
    read_meshes(reading, &model, (Str){0});
    return model;
}

static const Model *model_called(Reading *reading, Str name) {
    uint32_t index = str_map_add(reading->arena, &reading->found_indices, name, (uint32_t)reading->found.count);
    if (index == reading->found.count) {
        Model model = find_model(reading, name);
        VEC_PUSH(reading->arena, &reading->found, arena_copy(reading->arena, &model, 1, sizeof model));
    }
    return reading->found.items[index];
}

// Nothing inside it is changed, so its level needs only a root.
static void nest_model(const Object *object, Str scene) {
    Level *level = object->reading->level;
    Level *source = level_create(level->translation, scene, scene);
    level_add(source, (Str){0}, (Str){0});
    level_finish(source);
    Str key =
        str_format(object->reading->arena, "%.*s" MODEL_CHILD, STR_ARG(level->entities.items[object->entity].key));
    uint32_t child = level_place(level, key, source);
    if (child == NO_INDEX)
        return;
    level->entities.items[child].name = STR("model");
    level->entities.items[child].parent = object->entity;
}

bool object_set_mesh(Object *object, Json renderer) {
    Json name = json_get(renderer, "meshName");
    Json materials = json_get(renderer, "materials");
    const Model *model = model_called(object->reading, json_string(name));
    Buffer text = {.arena = object->reading->arena};
    JsonWriter writer = {.out = &text};
    if (!model->is_plain) {
        nest_model(object, model->scene);
        if (json_first(materials).node) {
            kept_add(object->kept, json_key(renderer), materials);
            level_count_unmapped(object->reading->level, STR("modelRenderer.materials"));
        }
        return false;
    }
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "asset"), model->meshes.items[0]);
    json_begin_object(json_member(&writer, "materials"));
    JSON_EACH (slot, model->materials)
        if (!json_exists(json_find(materials, json_key(slot))))
            json_write_string(json_write_key(&writer, json_key(slot)),
                              asset_name_in_scene(text.arena, model->scene, json_string(slot)));
    JSON_EACH (slot, materials)
        json_write_copy(json_write_key(&writer, json_key(slot)), slot);
    json_end_object(&writer);
    json_end_object(&writer);
    level_set_builtin(object->reading->level, object->entity, "Mesh", buffer_text(&text), json_place(name));
    return model->says_itself;
}

bool object_add_mesh_collider(Object *object, Json name, bool is_convex, bool is_trigger) {
    Arena *arena = object->reading->arena;
    const Model *model = model_called(object->reading, json_string(name));
    // One with errors has no meshes, and naming any part of it reports them.
    for (size_t i = 0; i < MAX(model->meshes.count, 1); i++) {
        Str mesh = model->meshes.count ? model->meshes.items[i]
                                       : scene_part_name(arena, model->scene, "mesh", json_string(name));
        size_t mark = str_find_text(mesh, STR("#mesh/"));
        Str shape = scene_part_name(arena, str_prefix(mesh, mark), is_convex ? "hull" : "collision",
                                    str_skip(mesh, mark + strlen("#mesh/")));
        object_add_collider(object,
                            str_format(arena, "{\"shape\": \"%s\", \"mesh\": %s, \"trigger\": %s}",
                                       is_convex ? "PC_SHAPE_HULL" : "PC_SHAPE_MESH", json_quoted(arena, shape).data,
                                       is_trigger ? "true" : "false"),
                            i < model->places.count ? model->places.items[i] : NULL, json_place(name));
    }
    return model->says_itself;
}
