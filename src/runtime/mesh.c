// Checks a cooked mesh, and gives its view.
#include "runtime/opening.h"

#include <string.h>

static bool open_streams(pci_opening *opening, const pcf_stream *stored, pc_mesh_stream *streams) {
    static const uint32_t widths[] = {3, 3, 4, 2, 4};
    const pc_mesh_view *mesh = &opening->load->as.mesh;
    for (uint32_t i = 0; i < mesh->stream_count; i++) {
        const float *values = PCI_CLAIM(opening, stored[i].values, float);
        if (!values || stored[i].kind > PC_STREAM_COLOR || (i == 0) != (stored[i].kind == PC_STREAM_POSITION) ||
            stored[i].width != widths[stored[i].kind] ||
            stored[i].values.count != (uint64_t)mesh->vertex_count * stored[i].width)
            return false;
        streams[i] = (pc_mesh_stream){(pc_stream_kind)stored[i].kind, stored[i].width, values};
    }
    return mesh->stream_count > 0;
}

static bool open_parts(const pci_opening *opening, const pcf_part *stored, pc_mesh_part *parts) {
    const pc_mesh_view *mesh = &opening->load->as.mesh;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        if (!pci_is_string(opening, stored[i].slot) ||
            (uint64_t)stored[i].first_index + stored[i].index_count > mesh->index_count)
            return false;
        const char *slot = pci_string(opening->load, stored[i].slot);
        parts[i] = (pc_mesh_part){{slot, strlen(slot)}, stored[i].first_index, stored[i].index_count};
    }
    uint32_t largest = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        largest = mesh->indices[i] > largest ? mesh->indices[i] : largest;
    return mesh->index_count == 0 || largest < mesh->vertex_count;
}

pc_status pci_open_mesh(pci_opening *opening) {
    const pcf_mesh *body = PCI_CLAIM_BODY(opening, pcf_mesh);
    if (!body)
        return pci_damaged(opening, "its tables");
    pc_mesh_view *mesh = &opening->load->as.mesh;
    *mesh = (pc_mesh_view){.vertex_count = body->vertex_count,
                           .index_count = body->indices.count,
                           .stream_count = body->streams.count,
                           .part_count = body->parts.count};
    memcpy(mesh->min, body->min, sizeof mesh->min);
    memcpy(mesh->max, body->max, sizeof mesh->max);
    mesh->indices = PCI_CLAIM(opening, body->indices, uint32_t);
    const pcf_part *stored_parts = PCI_CLAIM(opening, body->parts, pcf_part);
    const pcf_stream *stored_streams = PCI_CLAIM(opening, body->streams, pcf_stream);
    if (!mesh->indices || !stored_parts || !stored_streams)
        return pci_damaged(opening, "its tables");
    pc_status status = pci_allocate_tables(opening, mesh->part_count * sizeof(pc_mesh_part) +
                                                        mesh->stream_count * sizeof(pc_mesh_stream));
    if (status != PC_OK)
        return status;
    pc_mesh_part *parts = (pc_mesh_part *)opening->load->tables;
    pc_mesh_stream *streams = (pc_mesh_stream *)(void *)(parts + mesh->part_count);
    mesh->parts = parts;
    mesh->streams = streams;
    bool sound = open_parts(opening, stored_parts, parts) && open_streams(opening, stored_streams, streams);
    return sound ? PC_OK : pci_damaged(opening, "its vertices or indices");
}

const pc_mesh_view *pc_get_mesh(const pc_context *context, pc_asset id) {
    const pci_load *load = pci_find_load(context, id, PCF_MESH);
    return load ? &load->as.mesh : NULL;
}
