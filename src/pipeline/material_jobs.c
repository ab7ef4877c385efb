// A scene's materials: their documents, and the job that cooks those.
#include "pipeline/views.h"

void put_material_parts(Run *run, const Generation *generation, Parts *parts) {
    SceneView *view = generation->view;
    size_t material_count =
        view->scene.materials.count && view_builtin(view, "Material") ? view->scene.materials.count : 0;
    for (size_t i = 0; i < material_count; i++)
        run_put_product(run, parts_add(run->arena, parts, PART_MATERIAL, view->keys.materials.items[i], (StrVec){0}),
                        generate_material(run->arena, &view->scene.materials.items[i]));
}

void job_materials(Run *run) {
    JobReader *reader = job_reader(run);
    const SceneParts *scene = job_reader_parts(reader, run->subject);
    if (scene->availability != PRODUCT_FOUND)
        run_block(run);
    for (size_t i = 0; i < scene->parts.list.count; i++) {
        Str part = scene->parts.list.items[i].name;
        if (part_kind(part) == PART_MATERIAL)
            job_cook_data_asset(reader, str_format(run->arena, "%.*s#%.*s", STR_ARG(run->subject), STR_ARG(part)));
    }
}
