// Checks a cooked mesh or shape, and gives its view.
#include "runtime/mesh_format.h"
#include "runtime/opening.h"

#include <string.h>

static bool open_name(const pci_opening *opening, uint32_t stored, pc_string *name) {
    if (!pci_is_string(opening, stored))
        return false;
    name->data = pci_string(opening->load, stored);
    name->count = strlen(name->data);
    return true;
}

static bool all_are_below(const void *indices, size_t count, size_t index_size, uint32_t end) {
    uint32_t largest = 0;
    for (size_t i = 0; index_size == 2 && i < count; i++)
        largest = ((const uint16_t *)indices)[i] > largest ? ((const uint16_t *)indices)[i] : largest;
    for (size_t i = 0; index_size == 4 && i < count; i++)
        largest = ((const uint32_t *)indices)[i] > largest ? ((const uint32_t *)indices)[i] : largest;
    return count == 0 || largest < end;
}

static bool open_streams(const pc_mesh_view *mesh, const pcf_stream *stored, pc_mesh_stream *streams) {
    for (uint32_t i = 0; i < mesh->stream_count; i++, stored++) {
        if (stored->kind > PC_STREAM_WEIGHTS || stored->format > PC_VERTEX_UINT8 ||
            (i == 0) != (stored->kind == PC_STREAM_POSITION))
            return false;
        pc_stream_kind kind = (pc_stream_kind)stored->kind;
        pc_vertex_format format = (pc_vertex_format)stored->format;
        uint32_t size = pcf_element_size(kind, format);
        if ((stored->offset | stored->stride) % 4 != 0 || stored->stride < size ||
            (mesh->vertex_count &&
             stored->offset + (uint64_t)stored->stride * (mesh->vertex_count - 1) + size > mesh->vertex_bytes))
            return false;
        streams[i] =
            (pc_mesh_stream){kind, stored->set, format, pcf_stream_width(kind), stored->offset, stored->stride};
    }
    return mesh->stream_count > 0;
}

static bool open_parts(const pci_opening *opening, const pc_mesh_view *mesh, const pcf_part *stored,
                       pc_mesh_part *parts) {
    for (uint32_t i = 0; i < mesh->part_count; i++, stored++) {
        parts[i] = (pc_mesh_part){.first_index = stored->first_index, .index_count = stored->index_count};
        if (!open_name(opening, stored->slot, &parts[i].slot) || stored->first_index % 3 || stored->index_count % 3 ||
            (uint64_t)stored->first_index + stored->index_count > mesh->index_count)
            return false;
    }
    return mesh->index_count % 3 == 0 &&
           all_are_below(mesh->indices, mesh->index_count, mesh->index_size, mesh->vertex_count);
}

static bool open_blend_shape(pci_opening *opening, const pc_mesh_view *mesh, const pcf_blend_shape *stored,
                             pc_blend_shape *shape) {
    *shape = (pc_blend_shape){.channel = stored->channel,
                              .full_weight = stored->full_weight,
                              .rest_weight = stored->rest_weight,
                              .count = stored->vertices.count};
    shape->vertices = PCI_CLAIM(opening, stored->vertices, uint32_t);
    shape->position_offsets = PCI_CLAIM(opening, stored->position_offsets, float);
    const float *normal_offsets = PCI_CLAIM(opening, stored->normal_offsets, float);
    shape->normal_offsets = stored->normal_offsets.count ? normal_offsets : NULL;
    if (!shape->vertices || !shape->position_offsets || !normal_offsets ||
        stored->position_offsets.count != (uint64_t)shape->count * 3 ||
        (shape->normal_offsets && stored->normal_offsets.count != stored->position_offsets.count))
        return false;
    for (uint32_t i = 0; i < shape->count; i++)
        if (shape->vertices[i] >= mesh->vertex_count || (i > 0 && shape->vertices[i] <= shape->vertices[i - 1]))
            return false;
    return open_name(opening, stored->name, &shape->name);
}

static pc_mesh_view mesh_of_body(const pcf_mesh *body) {
    pc_mesh_view mesh = {.vertex_count = body->vertex_count,
                         .vertex_bytes = body->vertices.count,
                         .index_count = body->indices.count,
                         .index_size = pcf_index_size(body->vertex_count),
                         .stream_count = body->streams.count,
                         .part_count = body->parts.count,
                         .blend_shape_count = body->blend_shapes.count};
    memcpy(mesh.min, body->min, sizeof mesh.min);
    memcpy(mesh.max, body->max, sizeof mesh.max);
    return mesh;
}

pc_status pci_open_mesh(pci_opening *opening) {
    const pcf_mesh *body = PCI_CLAIM_BODY(opening, pcf_mesh);
    if (!body)
        return pci_damaged(opening, "its tables");
    pc_mesh_view mesh = mesh_of_body(body);
    const pcf_stream *stored_streams = PCI_CLAIM(opening, body->streams, pcf_stream);
    const pcf_part *stored_parts = PCI_CLAIM(opening, body->parts, pcf_part);
    mesh.indices = pci_claim(opening, body->indices.offset, mesh.index_count, mesh.index_size, sizeof(uint32_t));
    mesh.vertices = pci_claim(opening, body->vertices.offset, mesh.vertex_bytes, 1, PCF_FILE_ALIGN);
    const pcf_blend_shape *stored_shapes = PCI_CLAIM(opening, body->blend_shapes, pcf_blend_shape);
    if (!stored_streams || !stored_parts || !mesh.indices || !mesh.vertices || !stored_shapes)
        return pci_damaged(opening, "its tables");
    pc_status status = pci_allocate_tables(opening, sizeof mesh + mesh.part_count * sizeof(pc_mesh_part) +
                                                        mesh.blend_shape_count * sizeof(pc_blend_shape) +
                                                        mesh.stream_count * sizeof(pc_mesh_stream));
    if (status != PC_OK)
        return status;
    pc_mesh_view *view = (pc_mesh_view *)opening->load->tables;
    pc_mesh_part *parts = (pc_mesh_part *)(void *)(view + 1);
    pc_blend_shape *shapes = (pc_blend_shape *)(void *)(parts + mesh.part_count);
    pc_mesh_stream *streams = (pc_mesh_stream *)(void *)(shapes + mesh.blend_shape_count);
    *view = mesh;
    view->parts = parts;
    view->blend_shapes = shapes;
    view->streams = streams;
    for (uint32_t i = 0; i < mesh.blend_shape_count; i++)
        if (!open_blend_shape(opening, view, &stored_shapes[i], &shapes[i]))
            return pci_damaged(opening, "its blend shapes");
    bool sound = open_parts(opening, view, stored_parts, parts) && open_streams(view, stored_streams, streams);
    return sound ? PC_OK : pci_damaged(opening, "its vertices or indices");
}

static bool shape_is_sound(const pcf_shape *body, const pc_shape_view *shape) {
    if (!shape->points || !shape->triangles || !shape->polygons || !shape->corners || !shape->triangle_surfaces ||
        body->points.count % 3 || body->triangles.count % 3 ||
        body->triangle_surfaces.count != (shape->surface_count ? shape->triangle_count : 0))
        return false;
    for (uint32_t i = 0; i < shape->polygon_count; i++)
        if (shape->polygons[i].corner_count < 3 ||
            (uint64_t)shape->polygons[i].first_corner + shape->polygons[i].corner_count > shape->corner_count)
            return false;
    return all_are_below(shape->triangles, body->triangles.count, 4, shape->point_count) &&
           all_are_below(shape->corners, shape->corner_count, 4, shape->point_count) &&
           all_are_below(shape->triangle_surfaces, body->triangle_surfaces.count, 2, shape->surface_count);
}

pc_status pci_open_shape(pci_opening *opening) {
    const pcf_shape *body = PCI_CLAIM_BODY(opening, pcf_shape);
    if (!body)
        return pci_damaged(opening, "its tables");
    pc_shape_view shape = {.point_count = body->points.count / 3,
                           .triangle_count = body->triangles.count / 3,
                           .polygon_count = body->polygons.count,
                           .corner_count = body->corners.count,
                           .surface_count = body->surfaces.count};
    memcpy(shape.min, body->min, sizeof shape.min);
    memcpy(shape.max, body->max, sizeof shape.max);
    shape.points = PCI_CLAIM(opening, body->points, float);
    shape.triangles = PCI_CLAIM(opening, body->triangles, uint32_t);
    shape.polygons = PCI_CLAIM(opening, body->polygons, pc_shape_polygon);
    shape.corners = PCI_CLAIM(opening, body->corners, uint32_t);
    const uint32_t *names = PCI_CLAIM(opening, body->surfaces, uint32_t);
    shape.triangle_surfaces = PCI_CLAIM(opening, body->triangle_surfaces, uint16_t);
    if (!names || !shape_is_sound(body, &shape))
        return pci_damaged(opening, "its points or faces");
    pc_status status = pci_allocate_tables(opening, sizeof shape + shape.surface_count * sizeof(pc_string));
    if (status != PC_OK)
        return status;
    pc_shape_view *view = (pc_shape_view *)opening->load->tables;
    pc_string *surfaces = (pc_string *)(void *)(view + 1);
    *view = shape;
    view->surfaces = surfaces;
    view->triangle_surfaces = shape.surface_count ? shape.triangle_surfaces : NULL;
    for (uint32_t i = 0; i < shape.surface_count; i++)
        if (!open_name(opening, names[i], &surfaces[i]))
            return pci_damaged(opening, "its surfaces");
    return PC_OK;
}

const pc_mesh_view *pc_get_mesh(const pc_context *context, pc_asset id) {
    return (const pc_mesh_view *)pci_find_view(context, id, PCF_MESH);
}

const pc_shape_view *pc_get_shape(const pc_context *context, pc_asset id) {
    return (const pc_shape_view *)pci_find_view(context, id, PCF_SHAPE);
}
