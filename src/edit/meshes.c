#include "cook/space.h"
#include "edit/sites.h"
#include "prefab/placeholders.h"

#include <math.h>

uint32_t meshes_add(Meshes *meshes, Str name) {
    if (str_map_get(&meshes->by_name, name) == NO_INDEX) {
        PickMesh mesh = {.name = str_copy(&meshes->arena, name)};
        str_map_add(&meshes->arena, &meshes->by_name, mesh.name, (uint32_t)meshes->list.count);
        VEC_PUSH(&meshes->arena, &meshes->list, mesh);
    }
    return str_map_get(&meshes->by_name, name);
}

static void open_context(Meshes *meshes, const Workspace *workspace) {
    const Space *space = workspace->project.space;
    double unit = space ? 1 / space->units_per_metre : 1;
    meshes->to_sources = space ? matrix_multiply(matrix_from_scale(VEC3(unit, unit, unit)), matrix_inverse(space->axes))
                               : MATRIX_IDENTITY;
    meshes->context = pc_context_create(&(pc_context_desc){0});
    if (meshes->context)
        pc_mount(meshes->context, str_copy(&meshes->arena, workspace->cooked_folder).data);
}

static const pc_mesh_view *load(pc_context *context, Str name) {
    return context && pc_acquire(context, hash_fnv(name)) == PC_OK ? pc_get_mesh(context, hash_fnv(name)) : NULL;
}

const PickMesh *meshes_get(Editor *editor, uint32_t index) {
    Meshes *meshes = editor->meshes;
    PickMesh *mesh = &meshes->list.items[index];
    if (mesh->is_tried)
        return mesh;
    if (!meshes->context)
        open_context(meshes, editor->workspace);
    mesh->is_tried = true;
    mesh->view = load(meshes->context, mesh->name);
    mesh->view = mesh->view ? mesh->view : load(meshes->context, STR(PLACEHOLDER_MESH));
    if (!mesh->view)
        return mesh;
    Vec3 low = matrix_point(&meshes->to_sources, vec3_from_floats(mesh->view->min));
    Vec3 high = matrix_point(&meshes->to_sources, vec3_from_floats(mesh->view->max));
    mesh->centre = vec3_scale(vec3_add(low, high), 0.5);
    for (int i = 0; i < 3; i++)
        mesh->half_size.v[i] = fabs(high.v[i] - low.v[i]) / 2;
    mesh->radius = vec3_length(mesh->half_size);
    return mesh;
}

void meshes_forget(Meshes *meshes) {
    pc_context_destroy(meshes->context);
    arena_free(&meshes->arena);
    *meshes = (Meshes){0};
}
