#include "editor/app.h"

#include "base/path.h"

void keep(Kept *kept, Str text) {
    Kept fresh = {0};
    if (text.size)
        fresh.text = str_copy(&fresh.arena, text);
    arena_free(&kept->arena);
    *kept = fresh;
}

bool toggles_has(const Toggles *toggles, uint64_t id) {
    uint32_t index = id_map_get(&toggles->indices, id);
    return index != NO_INDEX && toggles->states.items[index];
}

void toggles_set(Toggles *toggles, uint64_t id, bool state) {
    uint32_t index = id_map_add(&toggles->arena, &toggles->indices, id, (uint32_t)toggles->states.count);
    if (index == toggles->states.count)
        VEC_PUSH(&toggles->arena, &toggles->states, state);
    toggles->states.items[index] = state;
}

void app_later(App *app, Chore chore) {
    chore.text = str_copy(&app->frame, chore.text);
    chore.json = chore.json.data ? str_copy(&app->frame, chore.json) : chore.json;
    VEC_PUSH(&app->frame, &app->chores, chore);
}

void app_run_chores(App *app) {
    for (size_t i = 0; i < app->chores.count; i++) {
        Chore chore = app->chores.items[i];
        chore.run(app, &chore);
        app_wake_in(app, 0);
    }
    memset(&app->chores, 0, sizeof app->chores);
}

void app_wake_in(App *app, float seconds) {
    if (seconds >= 0 && (app->next_frame < 0 || seconds < app->next_frame))
        app->next_frame = seconds;
}

Prefab *app_prefab(const App *app) {
    return app->editor->stage ? &app->editor->stage->prefab : NULL;
}

uint64_t app_active(const App *app) {
    const Ids *ids = &app->editor->selection.ids;
    return app->editor->stage && ids->count ? *VEC_LAST(ids) : 0;
}

Str asset_title(Str name) {
    static const char *const endings[] = {".prefab.json", ".asset.json"};
    name = path_file_name(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (str_ends_with_folded(name, endings[i]))
            return str_prefix(name, name.size - strlen(endings[i]));
    }
    return name;
}

void app_carry(App *app, uint64_t entity, Str name, Icon icon) {
    if (app->cargo.is_carried || app->cargo.is_refused)
        return;
    app->cargo.is_carried = true;
    app->cargo.entity = entity;
    app->cargo.icon = icon;
    keep(&app->cargo.name, name);
}

bool app_drops(const App *app) {
    return app->cargo.is_carried && app->input.is_released[BUTTON_LEFT];
}
