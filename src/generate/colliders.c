// The Collider that a node's settings ask for.
#include "generate/builtins.h"
#include "generate/fits.h"
#include "generate/variants.h"
#include "prefab/references.h"

#include <float.h>

// The node's own mesh, drawn or not; or if it has none, the one that a group or a script gives its entity.
static Drawing outline_of(const Source *source, SceneView **view) {
    const Subject *subject = source->subject;
    bool is_own = node_draws_mesh(source->node) || !source->drawing.key.size;
    *view = is_own ? subject->view : source->drawn_from;
    return is_own ? drawing_of_node(*view, generation_plan_of(subject->generation, *view), source->node)
                  : source->drawing;
}

static Str shape_of(const Source *source) {
    const Subject *subject = source->subject;
    return node_collider(subject->view, generation_steerings_of(subject->generation, subject->view),
                         subject->placement->node);
}

static void write_lengths(JsonWriter *writer, const char *key, const double *lengths, size_t count) {
    float numbers[3];
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)MIN(MAX(lengths[i], -FLT_MAX), FLT_MAX) + 0.0F;
    if (count == 1)
        json_write_float(json_member(writer, key), numbers[0]);
    else
        write_floats(writer, key, numbers, count);
}

static void write_fit(JsonWriter *writer, Str shape, const Fit *fit) {
    bool is_capsule = str_is(shape, "capsule");
    write_lengths(writer, "center", is_capsule ? fit->capsule.center.v : fit->center.v, 3);
    if (str_is(shape, "box"))
        write_lengths(writer, "size", fit->size.v, 3);
    else
        write_lengths(writer, "radius", is_capsule ? &fit->capsule.radius : &fit->radius, 1);
    if (!is_capsule)
        return;
    Vec3 axis = {0};
    axis.v[fit->capsule.axis] = 1;
    write_lengths(writer, "height", &fit->capsule.height, 1);
    write_lengths(writer, "axis", axis.v, 3);
}

// Without a setting of the node's, it is its materials', if they agree.
static Str surface_of(const Source *source, const SceneView *view, const Drawing *outline) {
    const Subject *subject = source->subject;
    Str own = node_setting(subject->view, generation_steerings_of(subject->generation, subject->view),
                           subject->placement->node, SETTING_PHYSICS_MATERIAL)
                  ->text;
    if (own.size || !outline->key.size)
        return own;
    StrVec surfaces =
        drawing_surfaces(subject->scratch, view, generation_steerings_of(subject->generation, view), outline);
    for (size_t i = 0; i < surfaces.count; i++)
        if (!str_equal(surfaces.items[i], surfaces.items[0]))
            return (Str){0};
    return surfaces.count ? surfaces.items[0] : (Str){0};
}

static void write_collider(const Source *source, JsonWriter *writer) {
    static const char *const shapes[] = {"box", "sphere", "capsule", "hull", "mesh", NULL};
    static const char *const enumerators[] = {"PC_SHAPE_BOX", "PC_SHAPE_SPHERE", "PC_SHAPE_CAPSULE", "PC_SHAPE_HULL",
                                              "PC_SHAPE_MESH"};
    const Subject *subject = source->subject;
    SceneView *view;
    Drawing outline = outline_of(source, &view);
    Str name = shape_of(source);
    size_t shape = str_choice(name, shapes);
    json_write_text(json_member(writer, "shape"), enumerators[shape]);
    if (shape == PC_SHAPE_MESH) {
        Str key = collision_key(subject->scratch, view, generation_plan_of(subject->generation, view), &outline);
        json_write_string(json_member(writer, "mesh"), scene_part_name(subject->scratch, view->name, "collision", key));
        return;
    }
    if (shape == PC_SHAPE_HULL) {
        json_write_string(json_member(writer, "mesh"),
                          scene_part_name(subject->scratch, view->name, "hull", outline.whole_key));
    } else {
        Fit fit = outline.key.size
                      ? fit_drawing(view, &outline)
                      : fit_node(view, generation_steerings_of(subject->generation, view), subject->placement->node);
        if (fit.has_points)
            write_fit(writer, name, &fit);
    }
    Str surface = surface_of(source, view, &outline);
    if (surface.size)
        json_write_string(json_member(writer, "surface"), surface);
}

static void warn_of_no_mesh(const Subject *subject, Str shape) {
    SceneView *view = subject->view;
    Str key = view_node_path(view, subject->placement->node);
    if (subject->blueprint->is_excerpt ||
        !view_first_warning(view, str_format(subject->scratch, "collider %.*s", STR_ARG(key))))
        return;
    Diags *diags = view->views->diags;
    diag_lower_to_warning(diags,
                          diag_report(diags, DIAG_BAD_COLLIDER, place_of_file(view->file),
                                      "the node \"%.*s\" has no mesh to make a %.*s collider from, so it gets none",
                                      STR_ARG(key), STR_ARG(shape)));
    diag_note(diags, "fix: set it on the nodes with the meshes, merge those into a group, or choose a box");
}

void add_collider_component(const Source *source, SceneComponents *components) {
    // Its instances have the colliders.
    if (!source->node || source->node->instance_count)
        return;
    Str shape = shape_of(source);
    SceneView *view;
    if ((str_is(shape, "hull") || str_is(shape, "mesh")) && !outline_of(source, &view).key.size)
        warn_of_no_mesh(source->subject, shape);
    else if (!str_is(shape, "none"))
        add_builtin(source, components, "Collider", write_collider);
}
