// Loads a texture as a game does, and writes its top level as a PNG.
// Usage: read_texture FOLDER ASSET OUT.png
#include "unit.h"

#include "texture/export.h"

#include <stdio.h>

int main(int count, char **arguments) {
    assert_int_equal(count, 4);
    Arena arena = {0};
    pc_context *context = pc_context_create(&(pc_context_desc){0});
    pc_asset asset = pc_asset_from_name(arguments[2]);
    assert_int_equal(pc_mount(context, arguments[1]), PC_OK);
    assert_int_equal(pc_acquire(context, asset), PC_OK);
    Str png = texture_as_png(&arena, diags_create(&arena), str_from(arguments[2]), pc_get_texture(context, asset));
    FILE *out = fopen(arguments[3], "wb");
    assert_int_equal(fwrite(png.data, png.size, 1, out), 1);
    assert_int_equal(fclose(out), 0);
    pc_context_destroy(context);
    arena_free(&arena);
    return 0;
}
