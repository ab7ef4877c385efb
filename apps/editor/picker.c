#include "editor/picker.h"

#include "base/path.h"

enum { SHOWN_ROWS = 12 };

typedef struct Picker {
    Arena arena;
    Search search;
    VEC(Choice) choices;
    size_t current;
    uint64_t version; // Of the session.
    uint64_t stage_version;
    bool is_listed;
} Picker;

void picker_create(App *app) {
    app->picker = ARENA_NEW(&app->arena, Picker);
}

void picker_destroy(App *app) {
    arena_free(&app->picker->arena);
}

static bool is_wanted(const Picker *state, Choice choice) {
    return search_matches(&state->search, choice.text) || search_matches(&state->search, choice.value);
}

void picker_offer(App *app, Choice choice) {
    Picker *state = app->picker;
    if (!is_wanted(state, choice))
        return;
    choice.text = str_copy(&state->arena, choice.text);
    choice.detail = str_copy(&state->arena, choice.detail);
    choice.value = str_copy(&state->arena, choice.value);
    VEC_PUSH(&state->arena, &state->choices, choice);
}

static void list_choices(App *app, PickerDesc desc) {
    Picker *state = app->picker;
    if (state->is_listed && state->version == app->editor->version &&
        state->stage_version == app->editor->stage_version)
        return;
    arena_free(&state->arena);
    *state = (Picker){.search = state->search,
                      .version = app->editor->version,
                      .stage_version = app->editor->stage_version,
                      .is_listed = true};
    desc.offer(app, desc.subject);
    Str typed = str_trim(str_from(state->search.text));
    for (size_t i = 0; i < state->choices.count; i++) {
        if (str_equal(state->choices.items[i].text, typed)) {
            state->current = i;
            return;
        }
    }
    if (desc.new_words && typed.size) {
        state->current = state->choices.count;
        picker_offer(app, (Choice){typed, str_from(desc.new_words), ICON_PLUS, .value = typed});
    }
}

static const Choice *draw_choices(App *app, PickerDesc desc) {
    Picker *state = app->picker;
    const Choice *chosen = NULL;
    size_t count = state->choices.count;
    Rect room = ui_row(ROW_HEIGHT * (float)(desc.is_short ? MIN(count, SHOWN_ROWS) : SHOWN_ROWS));
    ui_begin_scroll("choices", room, 0);
    UiRows rows = ui_rows(count, ROW_HEIGHT);
    if (count && (app->input.key == KEY_DOWN || app->input.key == KEY_UP)) {
        state->current = (state->current + (app->input.key == KEY_DOWN ? 1 : count - 1)) % count;
        ui_scroll_to(row_at(rows, state->current));
    }
    for (size_t i = rows.start; i < rows.end; i++) {
        const Choice *choice = &state->choices.items[i];
        ui_push_number(i);
        if (choice_row(row_at(rows, i), choice->icon, choice->text, choice->detail,
                       i == state->current && !desc.is_short))
            chosen = choice;
        ui_pop_id();
    }
    if (!count)
        draw_placeholder(room, ICON_SEARCH, desc.new_words ? "Type a name" : "Nothing matches");
    ui_end_scroll();
    return app->input.key == KEY_ENTER && count && !desc.is_short ? &state->choices.items[state->current] : chosen;
}

const Choice *picker(App *app, bool opens, Rect anchor, PickerDesc desc) {
    Picker *state = app->picker;
    if (opens) {
        ui_open_popup("picker");
        state->search = (Search){0};
        state->is_listed = false;
    }
    if (!ui_begin_popup("picker", &anchor, MAX(anchor.width, desc.is_short ? 240 : 320)))
        return NULL;
    if (!desc.is_short) {
        state->is_listed &= !search_box("picker", ui_row(24), &state->search,
                                        !ui_is_typing() && !ui_is_busy() && !app->input.is_down[BUTTON_LEFT])
                                 .has_changed;
        ui_row(6);
    }
    list_choices(app, desc);
    const Choice *chosen = draw_choices(app, desc);
    if (chosen && !desc.stays_open)
        ui_close_popup();
    ui_end_popup();
    return chosen;
}

static bool has_kind(const App *app, const Listed *entry, Str kind) {
    Reader *reader = app->editor->workspace->reader;
    bool is_data = str_is(entry->kind, "data") || str_is(entry->kind, "row");
    if (!kind.size || str_equal_folded(entry->kind, kind))
        return true;
    if (str_is(kind, "material"))
        return str_is(entry->kind, "data");
    return is_data && types_find(app->editor->workspace->types, kind) &&
           str_equal(reader->find_asset(reader, entry->name).kind, kind);
}

static void offer_entry(App *app, const Listed *entry, Str kind) {
    Choice choice = {asset_title(entry->name), path_folder(entry->name), entry->icon, .value = entry->name};
    if (is_wanted(app->picker, choice) && has_kind(app, entry, kind))
        picker_offer(app, choice);
}

static void offer_of_kind(App *app, Str kind) {
    Listing parts = catalog_searched_parts(&app->frame, &app->catalog, app->editor->workspace, &app->picker->search);
    for (size_t i = 0; i < app->catalog.entries.count; i++)
        offer_entry(app, &app->catalog.entries.items[i], kind);
    for (size_t i = 0; i < parts.count; i++)
        offer_entry(app, &parts.items[i], kind);
}

void offer_assets(App *app, const void *kind) {
    Str words = *(const Str *)kind;
    picker_offer(app, (Choice){STR("None"), .icon = ICON_CLOSE});
    offer_of_kind(app, str_cut(&words, '/'));
}

void offer_prefabs(App *app, const void *unused) {
    (void)unused;
    offer_of_kind(app, STR("prefab"));
}

void offer_entities(App *app, const void *unused) {
    (void)unused;
    const Prefab *prefab = app_prefab(app);
    picker_offer(app, (Choice){STR("None"), .icon = ICON_CLOSE});
    for (size_t i = 0; prefab && i < prefab->rows.count; i++) {
        uint32_t entity = prefab->rows.items[i];
        Choice choice = {prefab_entity_facts(prefab, entity).name, .icon = ICON_ENTITY, .number = entity + 1};
        if (!is_wanted(app->picker, choice))
            continue;
        choice.detail = editor_address(app->editor, entity, &app->frame);
        picker_offer(app, choice);
    }
}
