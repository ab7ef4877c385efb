#include "editor/preferences.h"

#include "base/path.h"
#include "os/files.h"
#include "os/usual.h"
#include "json/writer.h"

enum { MOST_VISITS = 200 };

typedef struct Setting {
    const char *key;
    size_t offset;
    float least; // Both are zero for a boolean.
    float most;
} Setting;

static const Setting GENERAL[] = {
    {"width", offsetof(Preferences, window.x), 640, 16000},
    {"height", offsetof(Preferences, window.y), 400, 16000},
    {"maximized", offsetof(Preferences, is_maximized), 0, 0},
    {"outliner", offsetof(Preferences, layout.outliner), 1, 16000},
    {"inspector", offsetof(Preferences, layout.inspector), 1, 16000},
    {"drawer", offsetof(Preferences, layout.drawer), 1, 16000},
    {"grid", offsetof(Preferences, has_grid), 0, 0},
    {"icons", offsetof(Preferences, has_icons), 0, 0},
    {"colliders", offsetof(Preferences, shows_colliders), 0, 0},
    {"local", offsetof(Preferences, is_local), 0, 0},
    {"snaps", offsetof(Preferences, snaps), 0, 0},
    {"move_step", offsetof(Preferences, snap_steps[0]), 1e-6F, 1e6F},
    {"turn_step", offsetof(Preferences, snap_steps[1]), 1e-6F, 1e6F},
    {"scale_step", offsetof(Preferences, snap_steps[2]), 1e-6F, 1e6F},
    {0},
};

static const Setting CAMERA[] = {
    {"x", offsetof(Camera, pivot[0]), -1e9F, 1e9F},
    {"y", offsetof(Camera, pivot[1]), -1e9F, 1e9F},
    {"z", offsetof(Camera, pivot[2]), -1e9F, 1e9F},
    {"distance", offsetof(Camera, distance), 1e-6F, 1e9F},
    {"yaw", offsetof(Camera, yaw), -1e6F, 1e6F},
    {"pitch", offsetof(Camera, pitch), -2, 2},
    {"orthographic", offsetof(Camera, is_orthographic), 0, 0},
    {0},
};

static void read_settings(Json object, const Setting *settings, void *target) {
    for (const Setting *setting = settings; setting->key; setting++) {
        Json value = json_get(object, setting->key);
        void *place = (char *)target + setting->offset;
        double number = json_number(value).real;
        if (setting->most == 0 && json_kind(value) == JSON_BOOL)
            *(bool *)place = json_bool(value);
        if (setting->most != 0 && json_kind(value) == JSON_NUMBER && number >= setting->least &&
            number <= setting->most)
            *(float *)place = (float)number;
    }
}

static void write_settings(JsonWriter *writer, const Setting *settings, const void *source) {
    for (const Setting *setting = settings; setting->key; setting++) {
        const void *place = (const char *)source + setting->offset;
        if (setting->most == 0)
            json_write_bool(json_member(writer, setting->key), *(const bool *)place);
        else
            json_write_float(json_member(writer, setting->key), *(const float *)place);
    }
}

static Str find_path(Arena *arena) {
    Str folder = os_user_folder(arena, USER_SETTINGS);
    return folder.size ? path_join(arena, folder, STR("precast/editor.json")) : (Str){0};
}

void preferences_load(Arena *arena, Preferences *preferences) {
    *preferences = (Preferences){arena,
                                 find_path(arena),
                                 {1440, 900},
                                 .layout = DEFAULT_LAYOUT,
                                 .has_grid = true,
                                 .has_icons = true,
                                 .snap_steps = {0.5F, 15, 0.1F}};
    Str bytes;
    if (!preferences->path.size || os_disk()->read(os_disk(), arena, preferences->path, &bytes) != 0)
        return;
    Json root = json_parse(arena, preferences->path, bytes, (JsonOptions){0}, NULL);
    read_settings(root, GENERAL, preferences);
    JSON_EACH (item, json_get(root, "visits")) {
        Visit visit = {json_string(json_get(item, "project")), json_string(json_get(item, "prefab")), camera_default()};
        read_settings(item, CAMERA, &visit.camera);
        VEC_PUSH(arena, &preferences->visits, visit);
    }
}

void preferences_save(Preferences *preferences) {
    Buffer text = {.arena = preferences->arena};
    JsonWriter writer = {&text, .spread_depth = 2};
    json_begin_object(&writer);
    write_settings(&writer, GENERAL, preferences);
    json_begin_array(json_member(&writer, "visits"));
    size_t count = preferences->visits.count;
    for (size_t i = count - MIN(count, MOST_VISITS); i < count; i++) {
        const Visit *visit = &preferences->visits.items[i];
        json_begin_object(&writer);
        json_write_string(json_member(&writer, "project"), visit->project);
        json_write_string(json_member(&writer, "prefab"), visit->prefab);
        write_settings(&writer, CAMERA, &visit->camera);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    json_end_object(&writer);
    buffer_add_char(&text, '\n');
    if (preferences->path.size)
        os_disk()->write(os_disk(), preferences->path, buffer_text(&text), WRITE_DURABLY);
}

void preferences_note_visit(Preferences *preferences, Visit visit) {
    const Visit *earlier = preferences_find_visit(preferences, visit.project, visit.prefab);
    if (earlier) {
        size_t index = (size_t)(earlier - preferences->visits.items);
        memmove(&preferences->visits.items[index], earlier + 1, (--preferences->visits.count - index) * sizeof visit);
    }
    visit.prefab = str_copy(preferences->arena, visit.prefab);
    VEC_PUSH(preferences->arena, &preferences->visits, visit);
}

const Visit *preferences_find_visit(const Preferences *preferences, Str project, Str prefab) {
    for (size_t i = preferences->visits.count; i-- > 0;) {
        const Visit *visit = &preferences->visits.items[i];
        if (str_equal(visit->project, project) && (!prefab.size || str_equal(visit->prefab, prefab)))
            return visit;
    }
    return NULL;
}
