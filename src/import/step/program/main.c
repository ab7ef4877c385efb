// Reads one STEP file with OpenCASCADE: a node for each use of a part, and one mesh for all uses.
#include "base/map.h"
#include "base/text.h"
#include "import/child.h"
#include "import/exchange.h"
#include "import/step/program/occt.h"
#include "scene/convert.h"

#define MILLIMETRE 1e-3

// A slot without a colour takes that of each use.
typedef struct Slots {
    uint32_t mesh;
    VEC(OcctColour) colours;
} Slots;

typedef struct Assembly {
    Import *import;
    StrMap materials;
    IdMap slots_by_part;
    VEC(Slots) slots;
} Assembly;

static Str text_of(const Assembly *assembly, const char *text) {
    return str_trim(text_repair(assembly->import->arena, str_from(text)));
}

static Str name_of(const Assembly *assembly, const OcctPart *part) {
    Str name = text_of(assembly, part->name);
    return name.size ? name : text_of(assembly, part->number);
}

static Str key_of(const OcctColour *colour) {
    return (Str){(const char *)colour->linear, colour->is_set ? sizeof colour->linear : 0};
}

static uint32_t material_of(Assembly *assembly, const OcctColour *colour) {
    Import *import = assembly->import;
    uint32_t count = (uint32_t)import->scene->materials.count;
    uint32_t index =
        colour->is_set ? str_map_add(&import->working, &assembly->materials, key_of(colour), count) : NO_INDEX;
    if (index != count)
        return index;
    Material material = scene_material((Str){0});
    for (size_t i = 0; i < 4; i++)
        material.values.base_color[i] = clamp_to_float(colour->linear[i], 0, 1);
    material.name = material_name_by_colour(import->arena, material.values.base_color);
    material.values.alpha_mode = colour->linear[3] < 1 ? PC_ALPHA_BLEND : material.values.alpha_mode;
    VEC_PUSH(import->arena, &import->scene->materials, material);
    return index;
}

static void join_vertices(Import *import, const OcctPart *part, Mesh *mesh) {
    float *positions = IMPORT_ARRAY(import, float, (uint64_t)mesh->vertex_count * 3);
    float *normals = IMPORT_ARRAY(import, float, (uint64_t)mesh->vertex_count * 3);
    mesh->positions = positions;
    mesh->streams = ARENA_NEW(import->arena, MeshStream);
    mesh->streams[mesh->stream_count++] = (MeshStream){.kind = PC_STREAM_NORMAL, mesh->vertex_count, .values = normals};
    for (const OcctFace *face = part->faces; face < part->faces + part->face_count; face++) {
        for (size_t i = 0; i < face->vertex_count * 3; i++) {
            *positions++ = clamp_to_float(face->positions[i], -1e30, 1e30);
            *normals++ = clamp_to_float(face->normals[i], -1, 1);
        }
    }
}

static void join_triangles(Import *import, const OcctPart *part, Mesh *mesh, Slots *slots) {
    uint32_t *corners = IMPORT_ARRAY(import, uint32_t, (uint64_t)mesh->triangle_count * 3);
    uint32_t *triangle_slots = IMPORT_ARRAY(import, uint32_t, mesh->triangle_count);
    StrMap by_colour = {0};
    uint32_t first = 0;
    mesh->triangles = corners;
    mesh->triangle_slots = triangle_slots;
    for (const OcctFace *face = part->faces; face < part->faces + part->face_count; face++) {
        if (face->triangle_count == 0)
            continue;
        uint32_t slot = str_map_add(&import->step, &by_colour, key_of(&face->colour), (uint32_t)slots->colours.count);
        if (slot == slots->colours.count)
            VEC_PUSH(&import->working, &slots->colours, face->colour);
        for (size_t i = 0; i < face->triangle_count * 3; i++)
            *corners++ = first + face->triangles[i];
        for (size_t i = 0; i < face->triangle_count; i++)
            *triangle_slots++ = slot;
        first += (uint32_t)face->vertex_count;
    }
    arena_reset(&import->step);
}

static Slots add_mesh(Assembly *assembly, const OcctPart *part) {
    Import *import = assembly->import;
    Slots slots = {.mesh = NO_INDEX};
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    for (size_t i = 0; i < part->face_count; i++) {
        vertices += part->faces[i].vertex_count;
        triangles += part->faces[i].triangle_count;
    }
    if (triangles == 0)
        return slots;
    import_spend(import, vertices + triangles, 1);
    Mesh mesh = {name_of(assembly, part), (uint32_t)vertices, (uint32_t)vertices,
                 .triangle_count = (uint32_t)triangles};
    join_vertices(import, part, &mesh);
    join_triangles(import, part, &mesh, &slots);
    slots.mesh = (uint32_t)import->scene->meshes.count;
    VEC_PUSH(import->arena, &import->scene->meshes, mesh);
    return slots;
}

static void attach_mesh(Assembly *assembly, Node *node, const OcctPart *part, const OcctColour *colour) {
    Import *import = assembly->import;
    uint32_t count = (uint32_t)assembly->slots.count;
    uint32_t index = id_map_add(&import->working, &assembly->slots_by_part, (uintptr_t)part, count);
    if (index == count)
        VEC_PUSH(&import->working, &assembly->slots, add_mesh(assembly, part));
    const Slots *slots = &assembly->slots.items[index];
    uint32_t *materials = IMPORT_ARRAY(import, uint32_t, slots->colours.count);
    for (size_t i = 0; i < slots->colours.count; i++)
        materials[i] = material_of(assembly, slots->colours.items[i].is_set ? &slots->colours.items[i] : colour);
    node->mesh = slots->mesh;
    node->kind = slots->mesh == NO_INDEX ? NODE_EMPTY : NODE_MESH;
    node->materials = materials;
    node->material_count = (uint32_t)slots->colours.count;
}

// Many exporters only number the uses, or give all of them one text.
static bool is_made_up(Str name) {
    static const char *const stems[] = {"", "NAUO", "Next assembly relationship", "Next assembly relationship#", NULL};
    while (name.size && char_is_digit(name.data[name.size - 1]))
        name.size--;
    return str_choice(name, stems) != NOT_FOUND || str_starts_with(name, "=>");
}

static void add_text(Assembly *assembly, Node *node, const char *name, const char *text) {
    Property property = {str_from(name), PROPERTY_STRING, .text = text_of(assembly, text)};
    import_spend(assembly->import, sizeof property + property.text.size, 1);
    if (property.text.size)
        VEC_PUSH(assembly->import->arena, &node->properties, property);
}

static void add_node(Assembly *assembly, const OcctUse *use, const OcctColour *inherited, uint32_t parent,
                     uint32_t depth) {
    const OcctPart *part = use->part;
    const OcctColour *colour = use->colour.is_set ? &use->colour : part->colour.is_set ? &part->colour : inherited;
    // Such as an assembly's sketches and axes.
    if (!part->name && !part->face_count && !part->use_count)
        return;
    Str name = text_of(assembly, use->name);
    uint32_t index = (uint32_t)assembly->import->scene->nodes.count;
    Node *node = import_add_node(assembly->import, is_made_up(name) ? name_of(assembly, part) : name, parent, depth);
    Matrix place;
    memcpy(place.m, use->place, sizeof place.m);
    node->local = trs_from_matrix(&place);
    add_text(assembly, node, "PartName", part->name);
    add_text(assembly, node, "PartNumber", part->number);
    add_text(assembly, node, "Description", part->description);
    attach_mesh(assembly, node, part, colour);
    for (size_t i = 0; i < part->use_count; i++)
        add_node(assembly, &part->uses[i], colour, index, depth + 1);
}

// OpenCASCADE passes over damage, and names no line.
static Str checked_text(Import *import) {
    Exchange file = exchange_read(import);
    if (str_equal_folded(str_prefix(file.schema->text, 3), STR("ifc")))
        import_fail(import, DIAG_WRONG_FORMAT, exchange_place(&file, file.schema),
                    "this is a building in %.*s; end its name in .ifc", STR_ARG(file.schema->text));
    return file.text;
}

static void read_assembly(Import *import) {
    Str text = checked_text(import);
    OcctModel model = occt_read(text.data, text.size, import_tolerance(import) / MILLIMETRE, IMPORT_WIDEST_FACET);
    Assembly assembly = {.import = import};
    if (model.error) {
        Str reason = text_of(&assembly, model.error);
        child_end_if_out_of_memory(reason);
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "OpenCASCADE cannot read this: %.*s", STR_ARG(reason));
    }
    if (model.other_file)
        import_fail(import, DIAG_EXTENSION, (Place){0},
                    "parts in other files, such as \"%.*s\", are not read; export the assembly as one file",
                    STR_ARG(text_of(&assembly, model.other_file)));
    for (size_t i = 0; i < model.root_count; i++)
        add_node(&assembly, &model.roots[i], &(OcctColour){0}, NO_INDEX, 0);
    if (import->scene->meshes.count == 0)
        import_warn(import, (Place){0},
                    "OpenCASCADE finds no faces; export solids or surfaces, and not a tessellation");
    if (model.lost_faces || model.faults)
        import_warn(import, (Place){0}, "OpenCASCADE has left out %zu faces, and found faults in %zu entities",
                    model.lost_faces, model.faults);
    Conversion conversion = {.axes = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}}, .scale = MILLIMETRE};
    scene_convert_outline(import->arena, &conversion, import->scene);
    scene_convert_geometry(import->arena, &conversion, import->scene);
}

int main(void) {
    import_serve(read_assembly);
}
