// Buffers, their URIs, and views into them.
#include "base/foreign_path.h"
#include "base/path.h"
#include "base/text.h"
#include "import/gltf/gltf.h"
#include "import/gltf/modules.h"
#include "json/expect.h"

Str gltf_decode_data_uri(Gltf *gltf, Json uri) {
    Str data = json_string(uri);
    if (!str_equal_folded(str_prefix(data, strlen("data:")), STR("data:")))
        return (Str){0};
    Str header = str_cut(&data, ',');
    if (str_find(data, '%') != NOT_FOUND || !str_ends_with_folded(header, ";base64"))
        data = uri_decode(gltf->import->arena, data);
    if (!str_ends_with_folded(header, ";base64"))
        return data;
    Buffer bytes = {.arena = gltf->import->arena};
    if (!base64_decode(&bytes, data))
        gltf_fail(gltf, uri, "this data URI is not base64");
    return buffer_text(&bytes);
}

Str gltf_uri_path(Gltf *gltf, Json uri) {
    return uri_decode(gltf->import->arena, json_string(uri));
}

static Str read_beside(Gltf *gltf, Json uri) {
    Import *import = gltf->import;
    Reader *reader = import->request->reader;
    if (str_find_text(json_string(uri), STR("://")) != NOT_FOUND)
        import_fail(import, DIAG_FILE_MISSING, json_place(uri),
                    "buffers are not downloaded; put the file beside this one, and refer to it by name");
    Str written = gltf_uri_path(gltf, uri);
    Str path = foreign_path_follow(import->arena, reader, path_folder(import->request->file), written);
    if (!path.size) {
        foreign_path_report(import->diags, json_place(uri), written);
        import_stop(import);
    }
    Found found = reader->read_file(reader, path);
    if (!found_file_or_report(&found, path, json_place(uri), import->diags))
        import_stop(import);
    import_allow_for(import, found.bytes);
    return found.bytes;
}

static Str keep(Gltf *gltf, uint32_t *made, Str bytes) {
    *made = (uint32_t)gltf->loaded.count;
    VEC_PUSH(&gltf->import->working, &gltf->loaded, bytes);
    return bytes;
}

static Str buffer_bytes(Gltf *gltf, uint32_t index) {
    if (gltf->buffers.made[index] != NO_INDEX)
        return gltf->loaded.items[gltf->buffers.made[index]];
    Json buffer = gltf_item(gltf, &gltf->buffers, index);
    Json uri = gltf_member(gltf, buffer, "uri", JSON_STRING);
    Json length = gltf_require(gltf, buffer, "byteLength", JSON_NUMBER);
    Str bytes = json_exists(uri) ? gltf_decode_data_uri(gltf, uri) : gltf->binary_chunk;
    if (json_exists(uri) && !bytes.data)
        bytes = read_beside(gltf, uri);
    if (!bytes.data)
        gltf_fail(gltf, buffer, "buffers[%u] has no \"uri\", and the file has no binary chunk", index);
    uint32_t size = gltf_size(gltf, length, 0);
    if (bytes.size < size)
        gltf_fail(gltf, length, "buffers[%u] is cut short: it has %zu of its %u bytes", index, bytes.size, size);
    return keep(gltf, &gltf->buffers.made[index], str_prefix(bytes, size));
}

// A view and its compressed form name their bytes alike.
static Str slice(Gltf *gltf, Json view) {
    uint32_t index = gltf_index(gltf, gltf_require(gltf, view, "buffer", JSON_NUMBER), &gltf->buffers);
    uint32_t offset = gltf_size(gltf, json_get(view, "byteOffset"), 0);
    uint32_t size = gltf_size(gltf, gltf_require(gltf, view, "byteLength", JSON_NUMBER), 0);
    Str buffer = buffer_bytes(gltf, index);
    if ((uint64_t)offset + size > buffer.size)
        gltf_fail(gltf, view, "this view runs past the %zu bytes of buffers[%u]", buffer.size, index);
    return (Str){buffer.data + offset, size};
}

static Str decompress(Gltf *gltf, Json compression) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    Import *import = gltf->import;
    Str reason;
    MeshoptDecode *decode = gltf_meshopt_decoder(&import->working, &reason);
    if (!decode)
        import_fail(import, DIAG_PART_MISSING, json_place(compression),
                    "this Precast cannot read meshopt compression (%.*s); run precast doctor", STR_ARG(reason));
    size_t errors = import->diags->error_count;
    Str packed = slice(gltf, compression);
    MeshoptRequest request = {.bytes = packed.data, .size = packed.size};
    request.count = gltf_size(gltf, gltf_require(gltf, compression, "count", JSON_NUMBER), 0);
    request.stride = gltf_size(gltf, gltf_require(gltf, compression, "byteStride", JSON_NUMBER), 0);
    request.mode =
        (MeshoptMode)json_expect_choice(gltf_require(gltf, compression, "mode", JSON_STRING), modes, 0, import->diags);
    request.filter = (MeshoptFilter)json_expect_choice(json_get(compression, "filter"), filters, 0, import->diags);
    if (import->diags->error_count > errors)
        import_stop(import);
    request.out = import_alloc(import, request.count, request.stride);
    if (!decode(&request))
        gltf_fail(gltf, compression, "this view's meshopt data is damaged");
    return (Str){request.out, request.count * request.stride};
}

Str gltf_view_bytes(Gltf *gltf, Json reference, uint32_t *stride) {
    uint32_t index = gltf_index(gltf, reference, &gltf->views);
    Json view = gltf_item(gltf, &gltf->views, index);
    Json compression = gltf_extension(gltf, view, "EXT_meshopt_compression");
    *stride = gltf_size(gltf, json_get(view, "byteStride"), 0);
    if (!json_exists(compression))
        return slice(gltf, view);
    if (gltf->views.made[index] != NO_INDEX)
        return gltf->loaded.items[gltf->views.made[index]];
    return keep(gltf, &gltf->views.made[index], decompress(gltf, compression));
}
