// The neutral scene, in the public header's structs.
#include "builder/builder.h"
#include "pipeline/lone_scene.h"

typedef struct OpenScene {
    pc_scene view; // First, so that it leads to the rest.
    Arena arena;
    pc_scene_node *nodes;
} OpenScene;

static pc_string string_of(Arena *arena, Str text) {
    return (pc_string){str_copy(arena, text).data, text.size};
}

static pc_value value_of(Arena *arena, const Property *property) {
    pc_value value = property_public_value(property);
    value.text = string_of(arena, property->type == PROPERTY_ENUM ? property_enum_label(property) : property->text);
    return value;
}

static const pc_property *properties_of(Arena *arena, const Properties *properties) {
    pc_property *all = ARENA_ARRAY(arena, pc_property, properties->count);
    for (size_t i = 0; i < properties->count; i++)
        all[i] = (pc_property){string_of(arena, properties->items[i].name), value_of(arena, &properties->items[i])};
    return all;
}

static void store_matrix(double numbers[16], Matrix matrix) {
    memcpy(numbers, matrix.m, sizeof matrix.m);
    numbers[15] = 1;
}

static void fill(OpenScene *open, const Scene *scene, Arena *scratch) {
    Arena *arena = &open->arena;
    const Matrix *worlds = scene_world_matrices(scratch, scene);
    open->view.node_count = (uint32_t)scene->nodes.count;
    open->view.property_count = (uint32_t)scene->properties.count;
    open->view.properties = properties_of(arena, &scene->properties);
    open->nodes = ARENA_ARRAY(arena, pc_scene_node, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        const Mesh *mesh = node->mesh == NO_INDEX ? NULL : &scene->meshes.items[node->mesh];
        open->nodes[i] = (pc_scene_node){string_of(arena, node->name),
                                         node->parent,
                                         .vertex_count = mesh ? mesh->vertex_count : 0,
                                         .triangle_count = mesh ? mesh->triangle_count : 0,
                                         .property_count = (uint32_t)node->properties.count,
                                         .properties = properties_of(arena, &node->properties)};
        store_matrix(open->nodes[i].local, matrix_from_trs(&node->local));
        store_matrix(open->nodes[i].world, worlds[i]);
    }
}

const pc_scene *pc_scene_open(const char *path) {
    Arena first = {0};
    Arena scratch = {0};
    OpenScene *open = ARENA_NEW(&first, OpenScene);
    Diags *diags = diags_create(&scratch);
    Scene scene;
    open->arena = first;
    if (import_outside_build(&scratch, str_from(path), diags, &scene))
        fill(open, &scene, &scratch);
    open->view.report = builder_report_of(&open->arena, diags);
    arena_free(&scratch);
    return &open->view;
}

const pc_scene_node *pc_scene_get_node(const pc_scene *scene, uint32_t index) {
    return index < scene->node_count ? &((const OpenScene *)scene)->nodes[index] : NULL;
}

void pc_scene_close(const pc_scene *scene) {
    Arena last = scene ? ((const OpenScene *)scene)->arena : (Arena){0};
    arena_free(&last);
}
