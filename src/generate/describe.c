// All the layers of a manifest as one, for people and scripts to read.
#include "generate/generate.h"

static void describe_import(JsonWriter *writer, const Manifest *manifest) {
    static const char *const keys[] = {"scale", "up", "front", "origin"};
    json_begin_object(writer);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_exists(manifest_import_option(manifest, keys[i])))
            json_write_copy(json_member(writer, keys[i]), manifest_import_option(manifest, keys[i]));
    json_end_object(writer);
}

static void describe_nodes(JsonWriter *writer, const Generation *generation) {
    json_begin_object(writer);
    for (size_t i = 0; i < generation->view->scene.nodes.count; i++)
        if (generation->steerings.own[i])
            steering_write(json_write_key(writer, generation->view->keys.nodes.items[i]), generation->view,
                           generation->steerings.own[i]);
    json_end_object(writer);
}

static void describe_meshes(JsonWriter *writer, const Generation *generation) {
    Groups groups = manifest_groups(generation->view->views->arena, &generation->manifest, "meshes");
    json_begin_object(writer);
    for (size_t i = 0; i < groups.count; i++)
        json_write_copy(json_write_key(writer, groups.items[i].name), groups.items[i].json);
    json_end_object(writer);
}

static void describe_materials(JsonWriter *writer, const Generation *generation) {
    const MaterialPlan *plan = generation->materials;
    const StrVec *keys = &generation->view->keys.materials;
    json_begin_object(writer);
    for (size_t i = 0; i < keys->count; i++)
        if (json_exists(plan->entries[i]))
            json_write_copy(json_write_key(writer, keys->items[i]), plan->entries[i]);
    json_end_object(writer);
}

void generation_describe(JsonWriter *writer, Generation *generation) {
    int spread_depth = writer->spread_depth;
    writer->spread_depth = writer->depth + 2;
    json_begin_object(writer);
    json_write_int(json_member(writer, "precast"), 1);
    describe_import(json_member(writer, "import"), &generation->manifest);
    describe_nodes(json_member(writer, "nodes"), generation);
    describe_meshes(json_member(writer, "meshes"), generation);
    describe_materials(json_member(writer, "materials"), generation);
    if (generation->view->scene.clips.count)
        rig_describe_clips(json_member(writer, "clips"), generation->view, &generation->rig);
    writer->spread_depth++;
    flatten_prefab(json_member(writer, "prefab"), generation, &generation->prefabs.items[0], FLATTEN_ALL);
    writer->spread_depth++;
    json_begin_object(json_member(writer, "prefabs"));
    for (size_t i = 1; i < generation->prefabs.count; i++)
        flatten_prefab(json_write_key(writer, generation->prefabs.items[i].name), generation,
                       &generation->prefabs.items[i], FLATTEN_ALL);
    json_end_object(writer);
    json_end_object(writer);
    writer->spread_depth = spread_depth;
}

static void describe_placement(JsonWriter *writer, const Generation *generation, const Blueprint *blueprint,
                               const Placement *placement) {
    static const char *const resolved[] = {"node", "scene", "parent", NULL};
    Str rest = {0};
    json_begin_object(json_write_key(writer, placement->key));
    if (placement->view) {
        json_write_string(json_member(writer, "node"), placement->view->keys.nodes.items[placement->node]);
        json_write_string(json_member(writer, "scene"), placement->view->name);
    }
    Str parent = json_string(json_get(placement->json, "parent"));
    if (parent.size)
        blueprint_find(blueprint, generation->view, parent, &rest);
    if (placement->parent != NO_INDEX && !rest.size)
        parent = blueprint->placements.items[placement->parent].key;
    if (parent.size)
        json_write_string(json_member(writer, "parent"), parent);
    JSON_EACH (member, placement->json)
        if (str_choice(json_key(member), resolved) == NOT_FOUND)
            json_write_copy(json_write_key(writer, json_key(member)), member);
    if (placement->drawing) {
        json_begin_object(json_member(writer, "components"));
        if (placement->drawing->key.size)
            json_write_string(json_member(writer, "Mesh.asset"),
                              scene_part_name(writer->out->arena, (Str){0}, "mesh", placement->drawing->key));
        else
            json_write_null(json_member(writer, "Mesh"));
        json_end_object(writer);
    }
    json_end_object(writer);
}

void blueprint_describe(JsonWriter *writer, const Generation *generation, const Blueprint *blueprint) {
    json_begin_object(writer);
    JSON_EACH (member, blueprint->json)
        if (!str_is(json_key(member), "entities"))
            json_write_copy(json_write_key(writer, json_key(member)), member);
    json_begin_object(json_member(writer, "entities"));
    for (size_t i = 0; i < blueprint->placements.count; i++)
        describe_placement(writer, generation, blueprint, &blueprint->placements.items[i]);
    json_end_object(writer);
    json_end_object(writer);
}
