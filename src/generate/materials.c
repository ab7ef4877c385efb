// A scene's materials as data assets, and the Mesh component that puts one in each slot.
#include "generate/builtins.h"
#include "generate/textures.h"
#include "prefab/components.h"

static void write_mesh(const Source *source, JsonWriter *writer) {
    Generation *generation = source->subject->generation;
    SceneView *view = source->drawn_from;
    MaterialPlan *plan = view == generation->view ? generation->materials : view_material_plan(view);
    const Drawing *drawing = &source->drawing;
    json_write_string(json_member(writer, "asset"),
                      scene_part_name(source->subject->scratch, view->name, "mesh", drawing->key));
    json_begin_object(json_member(writer, "materials"));
    for (size_t slot = 0; slot < drawing->slots.count; slot++) {
        Str asset = material_plan_asset(plan, drawing->nodes.count ? drawing->nodes.items[slot] : drawing->node,
                                        slot < drawing->materials.count ? drawing->materials.items[slot] : NO_INDEX);
        if (asset.size)
            json_write_string(json_write_key(writer, drawing->slots.items[slot]), asset);
    }
    json_end_object(writer);
}

void add_mesh_component(const Source *source, SceneComponents *components) {
    if (source->drawing.key.size)
        add_builtin(source, components, "Mesh", write_mesh);
}

static void write_sampling(JsonWriter *writer, const pc_sampling *sampling) {
    static const char *const wraps[] = {"PC_WRAP_REPEAT", "PC_WRAP_CLAMP", "PC_WRAP_MIRROR"};
    json_begin_object(writer);
    json_write_uint(json_member(writer, "uv_set"), sampling->uv_set);
    json_write_text(json_member(writer, "wrap_u"), wraps[sampling->wrap_u]);
    json_write_text(json_member(writer, "wrap_v"), wraps[sampling->wrap_v]);
    write_floats(writer, "offset", sampling->offset, 2);
    write_floats(writer, "scale", sampling->scale, 2);
    json_write_float(json_member(writer, "rotation"), sampling->rotation);
    json_write_bool(json_member(writer, "nearest"), sampling->nearest);
    json_end_object(writer);
}

static Str scene_values(Arena *arena, const pc_material *values, const MapChoice *maps) {
    static const char *const modes[] = {"PC_ALPHA_OPAQUE", "PC_ALPHA_MASK", "PC_ALPHA_BLEND"};
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    write_floats(&writer, "base_color", values->base_color, 4);
    json_write_float(json_member(&writer, "metallic"), values->metallic);
    json_write_float(json_member(&writer, "roughness"), values->roughness);
    write_floats(&writer, "emissive", values->emissive, 3);
    json_write_text(json_member(&writer, "alpha_mode"), modes[values->alpha_mode]);
    json_write_float(json_member(&writer, "alpha_cutoff"), values->alpha_cutoff);
    json_write_float(json_member(&writer, "normal_scale"), values->normal_scale);
    json_write_float(json_member(&writer, "occlusion_strength"), values->occlusion_strength);
    json_write_bool(json_member(&writer, "double_sided"), values->double_sided);
    json_write_bool(json_member(&writer, "unlit"), values->unlit);
    for (MaterialMap map = 0; map < MAP_COUNT; map++) {
        if (!maps[map].asset.size)
            continue;
        json_write_string(json_write_key(&writer, str_format(arena, "%s_map", MAP_WORDS[map])), maps[map].asset);
        write_sampling(json_write_key(&writer, str_format(arena, "%s_sampling", MAP_WORDS[map])), maps[map].sampling);
    }
    json_end_object(&writer);
    return buffer_text(&text);
}

static Str with_properties(Arena *arena, SceneView *view, Str values, const Value *changes) {
    const Type *type = view_builtin(view, "Material");
    Value own = {0};
    value_read(&(ValueReader){arena, view->views->diags, .ignores_limits = true},
               (ValueTarget){type, .label = type->name},
               json_parse(arena, view->file, values, (JsonOptions){.generated = true}, NULL), &own);
    Value both = value_combine(arena, type, &own, changes);
    return value_json(arena, type, &both, NULL);
}

Str generate_material_over(Arena *arena, Str base, Str values) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    json_write_text(json_member(&writer, "type"), "Material");
    if (base.size)
        json_write_string(json_member(&writer, "base"), base);
    json_write_raw(json_member(&writer, "values"), values);
    json_end_object(&writer);
    return buffer_text(&text);
}

Str generate_material(Arena *arena, SceneView *view, uint32_t index) {
    const Steering *steering = view->steerings.of_materials[index];
    Str values = scene_values(arena, &view->scene.materials.items[index].values, view_textures(view)->maps[index]);
    if (steering_changes_material(steering))
        values = with_properties(arena, view, values, &steering->values[SETTING_MATERIAL_VALUES]);
    return generate_material_over(arena, (Str){0}, values);
}
