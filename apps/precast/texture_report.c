#include "precast/texture_report.h"

#include "precast/output.h"
#include "texture/formats.h"

static void write_texture(JsonWriter *writer, const pc_texture_view *texture) {
    json_begin_object(writer);
    json_write_uint(json_member(writer, "width"), texture->width);
    json_write_uint(json_member(writer, "height"), texture->height);
    json_write_text(json_member(writer, "format"), TEXTURE_FORMATS[texture->format].name);
    json_write_text(json_member(writer, "usage"), TEXTURE_USAGES[texture->usage]);
    json_write_bool(json_member(writer, "srgb"), texture->is_srgb);
    json_write_bool(json_member(writer, "alpha"), texture->has_alpha);
    json_write_uint(json_member(writer, "levels"), texture->level_count);
    json_write_uint(json_member(writer, "size"), texture->ktx2_size);
    json_end_object(writer);
}

bool texture_report(Call *call, const pc_texture_view *texture) {
    if (!texture)
        return false;
    Buffer text = {.arena = call->arena};
    write_texture(call->json ? json_member(call->json, "texture") : &(JsonWriter){.out = &text}, texture);
    if (!call->json)
        output_line(call, 0, "texture %s", buffer_text(&text).data);
    return true;
}
