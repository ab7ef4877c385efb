#include "import/import.h"

#include "import/motion.h"
#include "os/memory.h"
#include "scene/keys.h"

#include <math.h>

enum { BASE_ALLOWANCE = 512 << 20, ALLOWANCE_PER_BYTE = 100, BASE_EFFORT = 200000000, EFFORT_PER_BYTE = 100 };

static Place whole_file(const Import *import) {
    return place_of_file(import->request->file);
}

void import_stop(Import *import) {
    longjmp(import->escape, 1);
}

void import_fail(Import *import, DiagCode code, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(&import->working, format, arguments);
    va_end(arguments);
    diag_report(import->diags, code, place.file.size ? place : whole_file(import), "%.*s", STR_ARG(message));
    if (code == DIAG_SCENE_DAMAGED)
        diag_note(import->diags, "fix: export the file again, or restore it from version control");
    import_stop(import);
}

void import_warn(Import *import, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(&import->working, format, arguments);
    va_end(arguments);
    diag_report(import->diags, DIAG_SCENE_SKIPPED, place.file.size ? place : whole_file(import), "%.*s",
                STR_ARG(message));
}

void import_allow_for(Import *import, Str bytes) {
    import->bytes_left += (uint64_t)bytes.size * ALLOWANCE_PER_BYTE;
    import->effort_left += (uint64_t)bytes.size * EFFORT_PER_BYTE;
}

bool import_can_afford(Import *import, uint64_t count, size_t item_size) {
    if (count >= NO_INDEX || count * item_size > import->bytes_left)
        return false;
    import->bytes_left -= count * item_size;
    return true;
}

void import_spend(Import *import, uint64_t count, size_t item_size) {
    if (!import_can_afford(import, count, item_size))
        import_fail(import, DIAG_LIMIT, whole_file(import),
                    "the scene expands past the limit of 512 MiB plus 100 times the file's size; "
                    "it is damaged, or needs splitting");
}

void *import_alloc(Import *import, uint64_t count, size_t item_size) {
    import_spend(import, count, item_size);
    void *memory = arena_alloc(import->arena, (size_t)count, item_size);
    os_expect_to_fill(memory, (size_t)count * item_size);
    return memory;
}

Node *import_add_node(Import *import, Str name, uint32_t parent, uint32_t depth) {
    if (import->scene->nodes.count >= SCENE_MAX_NODES)
        import_fail(import, DIAG_LIMIT, whole_file(import), "the scene has more than the limit of %d nodes; split it",
                    SCENE_MAX_NODES);
    if (depth >= SCENE_MAX_DEPTH)
        import_fail(import, DIAG_LIMIT, whole_file(import), "\"%.*s\" is nested deeper than the limit of %d nodes",
                    STR_ARG(name), SCENE_MAX_DEPTH);
    VEC_PUSH(import->arena, &import->scene->nodes, scene_node(name, parent));
    return VEC_LAST(&import->scene->nodes);
}

double import_tolerance(const Import *import) {
    return import->request->options.tolerance > 0 ? import->request->options.tolerance : 1e-3;
}

float clamp_to_float(double value, double low, double high) {
    return (float)(value >= low ? MIN(value, high) : low);
}

static void check_transform(Import *import, const Node *node, const Trs *trs) {
    Matrix matrix = matrix_from_trs(trs);
    if (!matrix_is_sound(&matrix))
        import_fail(import, DIAG_SCENE_DAMAGED, whole_file(import), "the transform of \"%.*s\" is not finite",
                    STR_ARG(node->name));
}

// Every node repeats its name path, its slots and their properties in the prefab, so those count against the allowance.
static void pay_for_prefab(Import *import, const Node *node, uint64_t path_size) {
    const Scene *scene = import->scene;
    uint64_t items = 0;
    if (node->mesh != NO_INDEX)
        items = scene->meshes.items[node->mesh].properties.count + node->material_count;
    for (uint32_t slot = 0; slot < node->material_count; slot++)
        if (node->materials[slot] != NO_INDEX)
            items += scene->materials.items[node->materials[slot]].properties.count;
    import_spend(import, 2 * path_size + 64 * items, 1 + (size_t)node->instance_count);
}

static void finish_nodes(Import *import) {
    Scene *scene = import->scene;
    uint64_t *path_sizes = ARENA_RAW(&import->working, uint64_t, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        path_sizes[i] =
            scene_node_name(scene, node).size + 1 + (node->parent == NO_INDEX ? 0 : path_sizes[node->parent]);
        pay_for_prefab(import, node, path_sizes[i]);
        check_transform(import, node, &node->local);
        for (uint32_t k = 0; k < node->instance_count; k++)
            check_transform(import, node, &node->instances[k]);
        if (node->mesh != NO_INDEX) {
            Mesh *mesh = &scene->meshes.items[node->mesh];
            mesh->slot_count = MAX(MAX(mesh->slot_count, node->material_count), 1);
        }
        properties_sort(&import->scratch, &node->properties);
        arena_reset(&import->scratch);
    }
}

static void finish_scene(Import *import) {
    Scene *scene = import->scene;
    finish_nodes(import);
    import_finish_motion(import);
    for (size_t i = 0; i < scene->meshes.count; i++)
        properties_sort(&import->scratch, &scene->meshes.items[i].properties);
    for (size_t i = 0; i < scene->materials.count; i++)
        properties_sort(&import->scratch, &scene->materials.items[i].properties);
    properties_sort(&import->scratch, &scene->properties);
}

static bool read_guarded(Import *import, void (*read)(Import *import)) {
    if (setjmp(import->escape))
        return false;
    read(import);
    finish_scene(import);
    return true;
}

bool import_run(Arena *arena, const ImportRequest *request, Scene *scene, void (*read)(Import *import)) {
    Import import = {.request = request,
                     .diags = request->diags,
                     .scene = scene,
                     .arena = arena,
                     .bytes_left = BASE_ALLOWANCE,
                     .effort_left = BASE_EFFORT};
    import_allow_for(&import, request->bytes);
    bool whole = read_guarded(&import, read);
    if (import.clean_up)
        import.clean_up(import.resource);
    arena_free(&import.working);
    arena_free(&import.step);
    arena_free(&import.scratch);
    return whole;
}
