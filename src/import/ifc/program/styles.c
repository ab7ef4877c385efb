// Surface styles as materials. Exporters repeat a style for each item, so equal ones are joined.
#include "import/ifc/program/ifc.h"

#include <math.h>

static uint32_t add_material(Ifc *ifc, Str name, const Term *channels, size_t first, double opacity, double roughness) {
    Import *import = ifc->import;
    Material material = scene_material(name);
    float *colour = material.values.base_color;
    for (size_t i = 0; i < 3; i++)
        colour[i] = clamp_to_float(term_number(term_at(channels, first + i), 1), 0, 1);
    colour[3] = clamp_to_float(opacity, 0, 1);
    material.values.alpha_mode = colour[3] < 1 ? PC_ALPHA_BLEND : material.values.alpha_mode;
    material.values.roughness = clamp_to_float(roughness, 0, 1);
    Buffer key = {.arena = &import->step};
    buffer_add_bytes(&key, colour, 4 * sizeof *colour);
    buffer_add_bytes(&key, &material.values.roughness, sizeof(float));
    buffer_add(&key, name);
    uint32_t index = str_map_get(&ifc->materials, buffer_text(&key));
    if (index != NO_INDEX)
        return index;
    material.name = name.size ? str_copy(import->arena, name) : material_name_by_colour(import->arena, colour);
    VEC_PUSH(import->arena, &import->scene->materials, material);
    return str_map_add(&import->working, &ifc->materials, str_copy(&import->working, buffer_text(&key)),
                       (uint32_t)import->scene->materials.count - 1);
}

static double roughness_of(const Term *highlight) {
    double value = term_number(term_at(highlight, 0), 1);
    return term_is(highlight, "IFCSPECULAREXPONENT") ? sqrt(sqrt(2 / (fmax(value, 0) + 2))) : value;
}

static uint32_t material_of_style(Ifc *ifc, const Term *style) {
    TERM_EACH (element, term_at(style, 2)) {
        const Term *colour = term_at(element, 0);
        if (term_is(element, "IFCSURFACESTYLERENDERING") || term_is(element, "IFCSURFACESTYLESHADING"))
            return add_material(ifc, term_string(&ifc->import->step, term_at(style, 0)), colour, 1,
                                1 - term_number(term_at(element, 1), 0), roughness_of(term_at(element, 7)));
    }
    return NO_INDEX;
}

uint32_t material_of_item(Ifc *ifc, const Term *item, uint32_t fallback) {
    Terms styles = links_of(ifc, LINK_STYLE, item);
    uint32_t material = NO_INDEX;
    for (size_t i = 0; i < styles.count && material == NO_INDEX; i++)
        material = material_of_style(ifc, find_below(ifc, styles.items[i], "IFCSURFACESTYLE"));
    return material == NO_INDEX ? fallback : material;
}

const Term *substance_of(Ifc *ifc, const Term *product) {
    const Term *own = first_link(ifc, LINK_MATERIAL, product);
    return find_below(ifc, own->count ? own : first_link(ifc, LINK_MATERIAL, first_link(ifc, LINK_TYPE, product)),
                      "IFCMATERIAL");
}

uint32_t material_of_product(Ifc *ifc, const Term *product) {
    return material_of_item(ifc, substance_of(ifc, product), NO_INDEX);
}

uint32_t material_of_colour(Ifc *ifc, const Term *map, size_t face) {
    const Term *index = term_at(term_at(map, 3), face);
    if (index->kind == TERM_UNSET)
        return NO_INDEX;
    const Term *colour = exchange_item(&ifc->file, term_at(term_at(map, 2), 0), index);
    return add_material(ifc, (Str){0}, colour, 0, term_number(term_at(map, 1), 1), 1);
}
