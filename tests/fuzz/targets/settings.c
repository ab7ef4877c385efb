// precast.json: read, and asked about the project's assets. Nothing is built, since it could name a server.
#include "fuzz/fuzz.h"

bool fuzz_settings(Arena *arena, Str input) {
    static const char *const names[] = {"car.glb", "cars/a.fbx", "weapons.csv", "a.png", LEVEL};
    Diags *diags = diags_create(arena);
    Json json = json_parse(arena, STR(SETTINGS_FILE), input, (JsonOptions){0}, diags);
    Settings settings;
    if (!json_exists(json) || !settings_read(arena, json, diags, &settings))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        asset_kind_of(&settings, str_from(names[i]));
        settings_import_options(&settings, str_from(names[i]));
        settings_mesh_options(&settings, str_from(names[i]));
        settings_translate_rules(arena, &settings, str_from(names[i]));
    }
    return true;
}
