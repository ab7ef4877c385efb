// Finds the takes: animation stacks in FBX 7, and a section of their own in FBX 6.
#include "import/fbx/bake.h"

#include <math.h>

static const char *const AXES[] = {"X", "Y", "Z", NULL};

// Curve nodes point at what they drive, and the graph only lists what points at an object.
typedef struct Target {
    uint32_t object;
    Str property;
} Target;

static Target *find_targets(Fbx *fbx) {
    Target *targets = ARENA_ARRAY(&fbx->import->working, Target, fbx->graph.objects.count);
    for (uint32_t i = 0; i < fbx->graph.objects.count; i++)
        FBX_EACH_LINK (link, &fbx->graph, &fbx->graph.objects.items[i])
            if (link->property.size && fbx_source(&fbx->graph, link)->class == FBX_CURVE_NODE)
                targets[link->source] = (Target){i, link->property};
    return targets;
}

static void add_driver(Fbx *fbx, FbxTake *take, FbxDriver driver) {
    driver.order = (uint32_t)take->drivers.count;
    import_spend(fbx->import, 1, sizeof driver);
    VEC_PUSH(&fbx->import->step, &take->drivers, driver);
}

static size_t axis_of(Str name) {
    size_t axis = str_choice(str_starts_with(name, "d|") ? str_skip(name, 2) : name, AXES);
    return axis == NOT_FOUND ? 0 : axis;
}

static void read_curve_node(Fbx *fbx, const FbxObject *node, FbxDriver *driver) {
    static const char *const defaults[] = {"d|X", "d|Y", "d|Z"};
    fbx_read_properties(&fbx->graph, node->record, FBX_CLASS_OTHER, NULL, &fbx->properties);
    for (int axis = 0; axis < 3; axis++)
        driver->constants[axis] = fbx_number(&fbx->properties, defaults[axis], NAN);
    FBX_EACH_LINK (link, &fbx->graph, node) {
        const FbxObject *curve = fbx_source(&fbx->graph, link);
        if (curve->class == FBX_CURVE)
            driver->curves[axis_of(link->property)] = fbx_read_curve(fbx->file, &fbx->import->step, curve->record);
    }
}

static FbxCurve weight_curve_of(Fbx *fbx, const FbxObject *layer) {
    FbxDriver driver = {0};
    FBX_EACH_LINK (link, &fbx->graph, layer)
        if (str_is(link->property, "Weight"))
            read_curve_node(fbx, fbx_source(&fbx->graph, link), &driver);
    return driver.curves[0];
}

static void read_layer(Fbx *fbx, FbxTake *take, const FbxObject *layer, bool is_base, const Target *targets) {
    fbx_read_properties(&fbx->graph, layer->record, FBX_LAYER, NULL, &fbx->properties);
    FbxDriver blend = {.weight = is_base ? 1 : clamp_to_float(fbx_number(&fbx->properties, "Weight", 100) / 100, 0, 1),
                       .additive = !is_base && fbx_number(&fbx->properties, "BlendMode", 0) == 0};
    blend.blends_angles = is_base || fbx_number(&fbx->properties, "RotationAccumulationMode", 0) != 0;
    blend.adds_scales = is_base || fbx_number(&fbx->properties, "ScaleAccumulationMode", 0) != 0;
    if (fbx_number(&fbx->properties, "Mute", 0) != 0)
        return;
    blend.weight_curve = is_base ? (FbxCurve){0} : weight_curve_of(fbx, layer);
    FBX_EACH_LINK (link, &fbx->graph, layer) {
        FbxDriver driver = blend;
        driver.object = targets[link->source].object;
        driver.property = targets[link->source].property;
        if (driver.property.size == 0)
            continue;
        read_curve_node(fbx, fbx_source(&fbx->graph, link), &driver);
        add_driver(fbx, take, driver);
    }
}

static void read_stack(Fbx *fbx, const FbxObject *stack, const Target *targets) {
    fbx_read_properties(&fbx->graph, stack->record, FBX_STACK, NULL, &fbx->properties);
    FbxTake take = {.name = fbx_object_name(&fbx->graph, stack),
                    .start = fbx_number(&fbx->properties, "LocalStart", 0) / FBX_TICKS_PER_SECOND,
                    .stop = fbx_number(&fbx->properties, "LocalStop", 0) / FBX_TICKS_PER_SECOND};
    bool is_base = true;
    FBX_EACH_LINK (link, &fbx->graph, stack) {
        if (fbx_source(&fbx->graph, link)->class == FBX_LAYER) {
            read_layer(fbx, &take, fbx_source(&fbx->graph, link), is_base, targets);
            is_base = false;
        }
    }
    fbx_bake_take(fbx, &take);
}

static Str channel_name(const Fbx *fbx, FbxRecord record) {
    return str_is(fbx_name(fbx->file, record), "Channel") ? fbx_take_value(fbx->file, &record).bytes : (Str){0};
}

static void read_take_channel(Fbx *fbx, FbxTake *take, uint32_t object, FbxRecord channel, Str property) {
    FbxDriver driver = {.object = object,
                        .property = property,
                        .constants = {NAN, NAN, NAN},
                        .weight = 1,
                        .blends_angles = true,
                        .adds_scales = true};
    driver.curves[0] = fbx_read_take_curve(fbx->file, &fbx->import->step, channel);
    FBX_EACH_CHILD (child, fbx->file, channel) {
        size_t axis = str_choice(channel_name(fbx, child), AXES);
        if (axis == NOT_FOUND)
            continue;
        FbxValue constant = fbx_child_value(fbx->file, child, "Default");
        driver.constants[axis] = constant.kind == FBX_NONE ? NAN : constant.real;
        driver.curves[axis] = fbx_read_take_curve(fbx->file, &fbx->import->step, child);
    }
    add_driver(fbx, take, driver);
}

static void read_take_object(Fbx *fbx, FbxTake *take, uint32_t object, FbxRecord record) {
    static const char *const letters[] = {"T", "R", "S", NULL};
    static const char *const properties[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
    FBX_EACH_CHILD (channel, fbx->file, record) {
        Str name = channel_name(fbx, channel);
        if (str_is(name, "Transform")) {
            FBX_EACH_CHILD (part, fbx->file, channel) {
                size_t which = str_choice(channel_name(fbx, part), letters);
                if (which != NOT_FOUND)
                    read_take_channel(fbx, take, object, part, str_from(properties[which]));
            }
        } else if (name.size) {
            name.size -= str_ends_with(name, " (Shape)") ? strlen(" (Shape)") : 0;
            read_take_channel(fbx, take, object, channel, name);
        }
    }
}

static void read_take(Fbx *fbx, FbxRecord record) {
    FbxRecord values = record;
    FbxRecord range = fbx_child(fbx->file, record, "LocalTime");
    FbxTake take = {.name = fbx_text(fbx->file, fbx_take_value(fbx->file, &values).bytes)};
    take.start = fbx_take_value(fbx->file, &range).real / FBX_TICKS_PER_SECOND;
    take.stop = fbx_take_value(fbx->file, &range).real / FBX_TICKS_PER_SECOND;
    FBX_EACH_CHILD (child, fbx->file, record) {
        values = child;
        bool is_model = str_is(fbx_name(fbx->file, child), "Model");
        const FbxObject *object = is_model ? fbx_find_object(&fbx->graph, fbx_take_value(fbx->file, &values)) : NULL;
        if (object)
            read_take_object(fbx, &take, (uint32_t)(object - fbx->graph.objects.items), child);
    }
    fbx_bake_take(fbx, &take);
}

void fbx_read_clips(Fbx *fbx) {
    if (fbx->file->version < 7000) {
        FbxRecord takes = fbx_child(fbx->file, fbx_root(fbx->file), "Takes");
        FBX_EACH_CHILD (record, fbx->file, takes)
            if (str_is(fbx_name(fbx->file, record), "Take"))
                read_take(fbx, record);
        return;
    }
    const Target *targets = NULL;
    for (size_t i = 0; i < fbx->graph.objects.count; i++) {
        if (fbx->graph.objects.items[i].class == FBX_STACK) {
            targets = targets ? targets : find_targets(fbx);
            read_stack(fbx, &fbx->graph.objects.items[i], targets);
        }
    }
}
