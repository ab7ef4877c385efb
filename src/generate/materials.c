// A scene's materials as data assets, and the Mesh component that puts one in each slot.
#include "generate/builtins.h"
#include "prefab/references.h"

static void write_mesh(const Source *source, JsonWriter *writer) {
    Arena *scratch = source->subject->scratch;
    const SceneView *view = source->drawn_from;
    const Drawing *drawing = &source->drawing;
    json_write_string(json_member(writer, "asset"), scene_part_name(scratch, view->name, "mesh", drawing->key));
    json_begin_object(json_member(writer, "materials"));
    size_t count =
        builtin_type(view->views->reader, "Material") ? MIN(drawing->slots.count, drawing->materials.count) : 0;
    for (size_t slot = 0; slot < count; slot++)
        if (drawing->materials.items[slot] != NO_INDEX)
            json_write_string(json_write_key(writer, drawing->slots.items[slot]),
                              scene_part_name(scratch, view->name, "material",
                                              view->keys.materials.items[drawing->materials.items[slot]]));
    json_end_object(writer);
}

void add_mesh_component(const Source *source, SceneComponents *components) {
    if (source->drawing.key.size)
        add_builtin(source, components, "Mesh", write_mesh);
}

Str generate_material(Arena *arena, const Material *material) {
    static const char *const modes[] = {"PC_ALPHA_OPAQUE", "PC_ALPHA_MASK", "PC_ALPHA_BLEND"};
    const pc_material *values = &material->values;
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    json_write_text(json_member(&writer, "type"), "Material");
    json_begin_object(json_member(&writer, "values"));
    write_floats(&writer, "base_color", values->base_color, 4);
    json_write_float(json_member(&writer, "metallic"), values->metallic);
    json_write_float(json_member(&writer, "roughness"), values->roughness);
    write_floats(&writer, "emissive", values->emissive, 3);
    json_write_text(json_member(&writer, "alpha_mode"), modes[values->alpha_mode]);
    json_write_float(json_member(&writer, "alpha_cutoff"), values->alpha_cutoff);
    json_write_bool(json_member(&writer, "double_sided"), values->double_sided);
    json_end_object(&writer);
    json_end_object(&writer);
    return buffer_text(&text);
}
