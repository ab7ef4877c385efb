#include "import/gltf/codecs.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <exception>

static bool fail(DracoRequest *request, const char *reason) {
    std::snprintf(request->error, sizeof request->error, "%s", reason);
    return false;
}

static bool copy_attribute(DracoRequest *request, const draco::Mesh &mesh, DracoAttribute *wanted) {
    const draco::PointAttribute *stored = mesh.GetAttributeByUniqueId(wanted->id);
    if (!stored || stored->num_components() != wanted->width)
        return fail(request, "an attribute is missing, or has another size than its accessor");
    wanted->normalized = stored->normalized();
    wanted->values =
        static_cast<float *>(request->alloc(request->user, mesh.num_points(), wanted->width * sizeof(float)));
    if (!wanted->values)
        return fail(request, "it expands past the size limit");
    for (uint32_t i = 0; i < mesh.num_points(); i++) {
        draco::AttributeValueIndex index = stored->mapped_index(draco::PointIndex(i));
        if (index.value() >= stored->size() || !stored->ConvertValue(index, static_cast<int8_t>(wanted->width),
                                                                     wanted->values + size_t{i} * wanted->width))
            return fail(request, "an attribute cannot be converted");
    }
    return true;
}

static bool decode(DracoRequest *request) {
    draco::DecoderBuffer buffer;
    buffer.Init(request->bytes, request->size);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        return fail(request, decoded.status().error_msg());
    const draco::Mesh &mesh = *decoded.value();
    request->vertex_count = mesh.num_points();
    request->triangle_count = mesh.num_faces();
    request->triangles = static_cast<uint32_t *>(request->alloc(request->user, mesh.num_faces(), 3 * sizeof(uint32_t)));
    if (!request->triangles)
        return fail(request, "it expands past the size limit");
    for (uint32_t face = 0; face < mesh.num_faces(); face++)
        for (size_t corner = 0; corner < 3; corner++)
            request->triangles[size_t{face} * 3 + corner] = mesh.face(draco::FaceIndex(face))[corner].value();
    for (uint32_t i = 0; i < request->attribute_count; i++)
        if (!copy_attribute(request, mesh, &request->attributes[i]))
            return false;
    return true;
}

bool precast_draco_decode(DracoRequest *request) {
    try {
        return decode(request);
    } catch (const std::exception &error) {
        return fail(request, error.what());
    }
}
