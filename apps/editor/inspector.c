// The selection's components, or the asset that is chosen in the browser.
#include "editor/actions.h"
#include "editor/form.h"
#include "editor/panes.h"
#include "editor/picker.h"

#include "prefab/components.h"

void inspector_create(App *app) {
    app->inspector = ARENA_NEW(&app->arena, Inspector);
}

void inspector_destroy(App *app) {
    arena_free(&app->inspector->arena);
    arena_free(&app->inspector->flipped.arena);
    arena_free(&app->inspector->new_item.arena);
}

static Icon component_icon(const Type *type) {
    static const struct {
        const char *name;
        Icon icon;
    } icons[] = {{"Transform", ICON_MOVE}, {"Mesh", ICON_MESH},         {"Light", ICON_LIGHT},
                 {"Camera", ICON_CAMERA},  {"Collider", ICON_COLLIDER}, {"RigidBody", ICON_GLOBE},
                 {"Animator", ICON_FILM},  {"Material", ICON_MATERIAL}};
    for (size_t i = 0; i < COUNT_OF(icons); i++) {
        if (str_is(type->name, icons[i].name))
            return icons[i].icon;
    }
    return ICON_COMPONENT;
}

// What an inner prefab gives needs a null, and what only this file gives is just taken out.
static void remove_component(App *app, const Chore *chore) {
    Editor *editor = app->editor;
    const Prefab *prefab = app_prefab(app);
    const Type *type = types_find(editor->workspace->types, chore->text);
    Assignments assignments = {0};
    for (size_t i = 0; i < editor->selection.ids.count; i++) {
        uint64_t id = editor->selection.ids.items[i];
        bool is_inherited = prefab_inherits(prefab, editor_number(editor, id), type);
        VEC_PUSH(&app->frame, &assignments, (Assignment){id, chore->text, is_inherited ? STR("null") : (Str){0}});
    }
    editor_assign(editor, "Remove component", &assignments, false);
}

static void draw_component_menu(App *app, const Type *type, Rect rect, bool opens) {
    landmark("more", type->name, rect);
    if (button(rect, (Button){"More", ICON_MORE, .is_flat = true}) || opens)
        ui_open_popup("menu");
    if (!ui_begin_popup("menu", NULL, 0))
        return;
    form_menu_items(app, type->name);
    ui_separator();
    if (ui_menu_item("Remove Component", NULL, false,
                     type != app_prefab(app)->transform_type && !form_is_read_only(app)))
        app_later(app, (Chore){remove_component, .text = type->name});
    ui_end_popup();
}

static void draw_section(App *app, Section *section) {
    const Type *type = section->type;
    bool is_data = app->inspector->is_data;
    bool is_unfolded = form_is_unfolded(app, type->name, true);
    ui_push_id(ui_str(type->name));
    ui_begin_looking();
    Rect bar = ui_row(26);
    ui_fill(bar, COLOUR_RAISED, 0);
    ui_fill((Rect){bar.x, bar.y, bar.width, 1}, COLOUR_BAR, 0);
    Rect end = cut_right(&bar, 22);
    Touch touch = ui_touch("heading", bar);
    landmark("component", type->name, bar);
    draw_icon(cut_left(&bar, 22), is_unfolded ? ICON_UNFOLDED : ICON_FOLDED, COLOUR_FAINT);
    draw_icon(cut_left(&bar, 20), component_icon(type),
              !is_data && form_is_override(app, type->name) ? COLOUR_OVERRIDE : COLOUR_LABEL);
    draw_text(inset(bar, 4, 0), title_of(&app->frame, type->name), FACE_STRONG, COLOUR_TEXT);
    if (touch.wants_tip)
        ui_tip(ui_str(type->doc));
    if (touch.is_clicked)
        form_flip(app, type->name);
    if (!is_data)
        draw_component_menu(app, type, inset(end, 0, 2), touch.wants_menu);
    ui_end_looking();
    if (is_unfolded) {
        ui_row(5);
        form_fields(app, &(Slot){type, NULL, &section->value, &section->mix, .path = is_data ? (Str){0} : type->name,
                                 .depth = -1});
        ui_row(7);
    }
    ui_pop_id();
}

static void offer_components(App *app, const void *unused) {
    (void)unused;
    const TypeSet *types = app->editor->workspace->types;
    for (size_t i = 0; i < types->table.count; i++) {
        const Type *type = types->table.items[i];
        bool is_offered = type->role == ROLE_COMPONENT;
        for (size_t k = 0; k < app->inspector->sections.count; k++)
            is_offered &= app->inspector->sections.items[k].type != type;
        if (is_offered)
            picker_offer(
                app, (Choice){title_of(&app->frame, type->name), type->doc, component_icon(type), .value = type->name});
    }
}

// Those that have it already keep their values.
static void add_component(App *app, const Chore *chore) {
    Editor *editor = app->editor;
    const Type *type = types_find(editor->workspace->types, chore->text);
    Assignments assignments = {0};
    for (size_t i = 0; i < editor->selection.ids.count; i++) {
        uint64_t id = editor->selection.ids.items[i];
        Components components = editor_components(editor, editor_number(editor, id), &app->frame);
        if (!components_find(&components, type))
            VEC_PUSH(&app->frame, &assignments, (Assignment){id, chore->text, STR("{}")});
    }
    editor_assign(editor, "Add component", &assignments, false);
}

// A component of the prefab that this file takes away leaves a line, from which it can be brought back.
static void draw_removed_components(App *app) {
    const Prefab *prefab = app_prefab(app);
    const Applied *last = &prefab->applied.items[prefab->entities[app->inspector->entity].last_applied];
    for (size_t i = 0; last->depth == 0 && i < last->layer->components.count; i++) {
        const Component *patch = &last->layer->components.items[i];
        if (patch->value.state != VALUE_REMOVED)
            continue;
        ui_push_id(ui_str(patch->type->name));
        FormRow row =
            form_row(app, title_of(&app->frame, patch->type->name), (Str){0}, patch->type->name, 0, LABEL_PLAIN);
        draw_text(row.control, STR("Removed here"), FACE_TEXT, COLOUR_FAINT);
        ui_pop_id();
    }
}

static void draw_selection(App *app) {
    Inspector *inspector = app->inspector;
    sections_update(app);
    ui_begin_disabled(form_is_read_only(app));
    form_entity(app);
    for (size_t i = 0; i < inspector->sections.count; i++)
        draw_section(app, &inspector->sections.items[i]);
    draw_removed_components(app);
    if (inspector->has_partial_components)
        draw_centred(ui_row(ROW_HEIGHT), STR("Components that only some have are not shown."), FACE_SMALL,
                     COLOUR_FAINT);
    Rect row = ui_row(48);
    row = inset(row, (float)(int)MAX(row.width / 2 - 110, MARGIN), 11);
    bool opens = button(row, (Button){"Add Component", ICON_PLUS, .text = STR("Add Component")});
    const Choice *choice = picker(app, opens, row, (PickerDesc){.offer = offer_components});
    if (choice)
        app_later(app, (Chore){add_component, .text = choice->value});
    ui_end_disabled();
}

static void draw_asset_head(App *app, Listed entry, const Stage *data) {
    Rect head = inset(ui_row(112), 10, 8);
    Rect picture = cut_left(&head, 96);
    ui_fill(picture, COLOUR_FIELD, 6);
    thumbnail_draw(app, picture, entry.name, entry.icon);
    cut_left(&head, 10);
    draw_text(cut_top(&head, 22), asset_title(entry.name), FACE_STRONG, COLOUR_TEXT);
    draw_text(cut_top(&head, 18), entry.name, FACE_SMALL, COLOUR_FAINT);
    if (data && data->document.generated)
        draw_text(cut_top(&head, 18), STR("Generated, so it is read-only"), FACE_SMALL, COLOUR_GENERATED);
    else if (data && app->inspector->has_base)
        draw_text(cut_top(&head, 18), str_format(&app->frame, "Based on %.*s", STR_ARG(app->inspector->base)),
                  FACE_SMALL, COLOUR_PREFAB);
    Rect buttons = cut_bottom(&head, 24);
    bool is_prefab = str_is(entry.kind, "prefab");
    if (is_prefab && button(cut_left(&buttons, 64), (Button){"Open", .text = STR("Open")}))
        app_later(app, (Chore){open_prefab, .text = entry.name});
    cut_left(&buttons, is_prefab ? 6 : 0);
    if ((is_prefab || data) && button(cut_left(&buttons, 110), (Button){"Make Variant", .text = STR("Make Variant")}))
        ask_for_variant(app, entry.name);
}

static void draw_asset(App *app) {
    Listed entry = catalog_describe(app->editor->workspace, app->chosen_asset.text);
    const Stage *data = app->editor->asset;
    data = data && str_equal(data->document.name, entry.name) ? data : NULL;
    if (data)
        sections_update(app);
    draw_asset_head(app, entry, data);
    if (!data)
        return;
    ui_begin_disabled(form_is_read_only(app));
    draw_section(app, &app->inspector->sections.items[0]);
    ui_end_disabled();
}

void inspector_draw(App *app, Rect rect) {
    Rect bar = draw_heading(&rect, ICON_SLIDERS, "Inspector");
    size_t count = app->editor->selection.ids.count;
    bool shows_asset = app->chosen_asset.text.size && app->editor->workspace;
    if (!shows_asset && !app_active(app)) {
        draw_placeholder(rect, ICON_POINTER, "Select an entity or an asset");
        return;
    }
    if (!shows_asset && count > 1)
        ui_text(inset(bar, 6, 0), ui_str(str_format(&app->frame, "%zu entities", count)), FACE_SMALL, COLOUR_LABEL, 1);
    ui_begin_scroll(shows_asset ? "asset" : "selection", rect, 0);
    (shows_asset ? draw_asset : draw_selection)(app);
    ui_end_scroll();
}
