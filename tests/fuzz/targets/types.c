// A types file: loaded, and written in each form that the command offers.
#include "fuzz/fuzz.h"

#include "types/c_header.h"
#include "types/schema.h"

bool fuzz_types(Arena *arena, Str input) {
    Diags *diags = diags_create(arena);
    Json json = json_parse(arena, STR("game.types.json"), input, (JsonOptions){0}, diags);
    TypeSet types;
    if (!json_exists(json) || !types_load(arena, &json, 1, &(StrVec){0}, NULL, diags, &types))
        return false;
    JsonWriter writer = {.out = &(Buffer){.arena = arena}};
    json_begin_object(&writer);
    types_write_schema(&writer, &types);
    types_write_file(json_member(&writer, "types"), types_with_parts(arena, types.table.items, types.table.count));
    types_c_header(arena, &types, &(StrVec){0}, (Str){0});
    types_runtime_table(arena, &types);
    return true;
}
