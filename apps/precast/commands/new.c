// A new project is a copy of examples/town, which the tests keep working.
#include "base/embedded.h"
#include "base/path.h"
#include "os/files.h"
#include "precast/output.h"
#include "precast/result_files.h"

EMBEDDED_FILE(precast_json);
EMBEDDED_FILE(components_h);
EMBEDDED_FILE(game_c);
EMBEDDED_FILE(CMakeLists_txt);
EMBEDDED_FILE(car_basic_fbx);
EMBEDDED_FILE(car_truck_glb);
EMBEDDED_FILE(town_prefab_json);
EMBEDDED_FILE(driver_prefab_json);
EMBEDDED_FILE(red_asset_json);

typedef struct StarterFile {
    const char *path;
    Str bytes;
} StarterFile;

static bool is_free(Call *call, Str path) {
    FileInfo info;
    if (os_disk()->stat(os_disk(), path, &info) != 0)
        return true;
    diag_report(call->diags, DIAG_FILE_UNWRITABLE, place_of_file(path),
                "this file exists already, so nothing was written");
    diag_note(call->diags, "fix: choose a new folder");
    return false;
}

static bool write_all(Call *call, Str folder, const StarterFile *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_free(call, path_join(call->arena, folder, str_from(files[i].path))))
            return false;
    for (size_t i = 0; i < count; i++) {
        Str path = path_join(call->arena, folder, str_from(files[i].path));
        if (!result_file_write(call, path, files[i].bytes))
            return false;
    }
    return true;
}

static void run(Call *call) {
    const StarterFile files[] = {
        {"precast.json", EMBEDDED(precast_json)},
        {"components.h", EMBEDDED(components_h)},
        {"game.c", EMBEDDED(game_c)},
        {"CMakeLists.txt", EMBEDDED(CMakeLists_txt)},
        {"assets/cars/car_basic.fbx", EMBEDDED(car_basic_fbx)},
        {"assets/cars/car_truck.glb", EMBEDDED(car_truck_glb)},
        {"assets/levels/town.prefab.json", EMBEDDED(town_prefab_json)},
        {"assets/materials/red.asset.json", EMBEDDED(red_asset_json)},
        {"assets/people/driver.prefab.json", EMBEDDED(driver_prefab_json)},
        {".gitignore", STR("/.precast/\n/build/\n/cooked/\n")},
    };
    Str folder = call->operands.items[0];
    if (!write_all(call, folder, files, COUNT_OF(files)))
        return;
    if (!call->json) {
        output_line(call, 0, "Made a project in %.*s. Go there, and try:", STR_ARG(folder));
        output_line(call, 1, "precast dump levels/town.prefab.json");
        return;
    }
    json_begin_array(json_member(call->json, "files"));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        json_write_text(call->json, files[i].path);
    json_end_array(call->json);
}

const Command new_command = {
    .name = "new",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Makes a small working project.",
    .details =
        "It has two cars, a level, the game's components and a C program that spawns them. No file is overwritten.",
    .example = "precast new town",
    .run = run,
};
