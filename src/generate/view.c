#include "generate/view.h"

#include "prefab/components.h"

const Matrix *view_worlds(SceneView *view) {
    if (!view->worlds)
        view->worlds = scene_world_matrices(view->views->arena, &view->scene);
    return view->worlds;
}

Str view_node_path(SceneView *view, uint32_t node) {
    if (!view->paths)
        view->paths = scene_node_paths(view->views->arena, &view->scene);
    return view->paths[node];
}

bool view_first_warning(SceneView *view, Str topic) {
    if (str_map_get(&view->warned, topic) != NO_INDEX)
        return false;
    str_map_add(view->views->arena, &view->warned, str_copy(view->views->arena, topic), 0);
    return true;
}

const Type *view_builtin(SceneView *view, const char *name) {
    const Type *type = builtin_type(view->views->reader, name);
    if (type || !view_first_warning(view, str_from(name)))
        return type;
    Diags *diags = view->views->diags;
    diag_report(diags, DIAG_BUILTIN_HIDDEN, place_of_file(view->file),
                "the game's own %s hides the built-in one, so this scene's %s data is left out", name, name);
    diag_note(diags, "fix: mark the struct \"@builtin %s\" to fill it from scenes, or rename it", name);
    return NULL;
}

static void choose_origin(SceneView *view) {
    Json written = manifest_import_option(&view->manifest, "origin");
    Conversion *conversion = &view->conversion;
    size_t axis = 0;
    JSON_EACH (number, written)
        conversion->origin.v[axis++] = json_number(number).real;
    if (json_kind(written) != JSON_STRING)
        return;
    uint32_t node = view_find(view, json_string(written));
    if (node >= NAME_IS_SHARED) {
        view_report_lost(view, json_string(written), json_place(written), view->views->diags);
        return;
    }
    Vec3 point = matrix_column(&view_worlds(view)[node], 3);
    conversion->origin = vec3_scale(matrix_direction(conversion_top_axes(conversion), point), conversion->scale);
    view->worlds = NULL;
}

// They go first, so that a property which the artist set outweighs them.
static void add_properties_by_name(SceneView *view, uint32_t index, Str path) {
    Arena *arena = view->views->arena;
    Properties *own = &view->scene.nodes.items[index].properties;
    Properties all = {0};
    for (size_t i = 0; i < view->manifest.count; i++)
        JSON_EACH (rule, json_get(view->manifest.items[i].json, "names"))
            JSON_EACH (member, pattern_matches_path(json_key(rule), path) ? rule : (Json){0})
                VEC_PUSH(arena, &all, property_from_json(arena, json_key(member), member));
    if (all.count == 0)
        return;
    for (size_t i = 0; i < own->count; i++)
        VEC_PUSH(arena, &all, own->items[i]);
    properties_sort(arena, &all);
    *own = all;
}

static void apply_names(SceneView *view) {
    bool has_names = false;
    for (size_t i = 0; i < view->manifest.count; i++)
        has_names |= json_exists(json_get(view->manifest.items[i].json, "names"));
    for (uint32_t i = 0; has_names && i < view->scene.nodes.count; i++)
        add_properties_by_name(view, i, view_index(view)->paths[i]);
}

bool view_prepare(SceneView *view) {
    Diags *diags = view->views->diags;
    size_t errors = diags->error_count;
    if (!manifest_conversion(&view->manifest, diags, &view->conversion))
        return false;
    conversion_add_engine(&view->scene, &view->conversion);
    choose_origin(view);
    scene_convert_outline(view->views->arena, &view->conversion, &view->scene);
    apply_names(view);
    view->steerings = steerings_from_properties(view);
    for (size_t i = 0; i < view->manifest.count; i++)
        steerings_apply(&view->steerings, view, &view->manifest.items[i]);
    steerings_inherit(&view->steerings, view);
    return diags->error_count == errors;
}
