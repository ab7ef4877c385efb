// The tree of entities. The list of its rows is made when the tree or its folds change, and a frame draws those in
// view.
#include "editor/actions.h"
#include "editor/panes.h"

#define INDENT 14.0F

typedef struct Row {
    uint32_t entity;
    uint32_t depth;
    bool has_children;
} Row;

typedef struct Outliner {
    Arena arena;
    VEC(Row) rows;
    bool is_listed;
    uint64_t stage_version;
    uint64_t selection_version;
    Toggles unfolded;
    Search search;
    uint64_t anchor; // Of a range.
    uint64_t revealed;
    uint64_t renamed;
    bool starts_renaming;
    bool reveals;
} Outliner;

void outliner_create(App *app) {
    app->outliner = ARENA_NEW(&app->arena, Outliner);
}

void outliner_destroy(App *app) {
    arena_free(&app->outliner->arena);
    arena_free(&app->outliner->unfolded.arena);
}

Icon entity_icon(App *app, uint32_t entity) {
    static const struct {
        const char *component;
        Icon icon;
    } icons[] = {{"Light", ICON_LIGHT}, {"Camera", ICON_CAMERA}, {"Mesh", ICON_MESH}, {"Collider", ICON_COLLIDER}};
    if (entity == 0 || editor_marks(app->editor, entity).instance_of)
        return entity == 0 ? ICON_SCENE : ICON_PREFAB;
    Components components = editor_components(app->editor, entity, &app->frame);
    for (size_t i = 0; i < COUNT_OF(icons); i++) {
        for (size_t k = 0; k < components.count; k++) {
            if (str_is(components.items[k].type->name, icons[i].component))
                return icons[i].icon;
        }
    }
    return ICON_ENTITY;
}

// That one or a later sibling.
static uint32_t not_removed(const Prefab *prefab, uint32_t entity) {
    while (entity != NO_INDEX && prefab->entities[entity].row == NO_INDEX)
        entity = prefab->entities[entity].next_sibling;
    return entity;
}

static bool is_unfolded(const Outliner *outliner, const Prefab *prefab, uint32_t entity) {
    return toggles_has(&outliner->unfolded, prefab_entity_id(prefab, entity)) != (entity == 0);
}

static void set_unfolded(Outliner *outliner, const Prefab *prefab, uint32_t entity, bool state) {
    outliner->is_listed &= is_unfolded(outliner, prefab, entity) == state;
    toggles_set(&outliner->unfolded, prefab_entity_id(prefab, entity), state != (entity == 0));
}

static void list_tree(Outliner *outliner, const Prefab *prefab) {
    for (uint32_t entity = 0, depth = 0; entity != NO_INDEX;) {
        uint32_t next = not_removed(prefab, prefab->entities[entity].first_child);
        VEC_PUSH(&outliner->arena, &outliner->rows, (Row){entity, depth, next != NO_INDEX});
        if (next != NO_INDEX && is_unfolded(outliner, prefab, entity)) {
            entity = next;
            depth++;
            continue;
        }
        for (; entity != 0 && (next = not_removed(prefab, prefab->entities[entity].next_sibling)) == NO_INDEX; depth--)
            entity = prefab->entities[entity].parent;
        entity = entity == 0 ? NO_INDEX : next;
    }
}

static void list_rows(App *app) {
    Outliner *outliner = app->outliner;
    const Prefab *prefab = app_prefab(app);
    if (outliner->is_listed && outliner->stage_version == app->editor->stage_version)
        return;
    outliner->is_listed = true;
    outliner->stage_version = app->editor->stage_version;
    outliner->rows.count = 0;
    if (!outliner->search.text[0])
        list_tree(outliner, prefab);
    for (size_t i = 0; outliner->search.text[0] && i < prefab->rows.count; i++) {
        if (search_matches(&outliner->search, prefab_entity_facts(prefab, prefab->rows.items[i]).name))
            VEC_PUSH(&outliner->arena, &outliner->rows, (Row){.entity = prefab->rows.items[i]});
    }
}

static size_t row_of(const App *app, uint64_t id) {
    uint32_t entity = id ? editor_number(app->editor, id) : NO_INDEX;
    for (size_t i = 0; entity != NO_INDEX && i < app->outliner->rows.count; i++) {
        if (app->outliner->rows.items[i].entity == entity)
            return i;
    }
    return NOT_FOUND;
}

void outliner_rename(App *app) {
    app->outliner->renamed = app_active(app);
    app->outliner->starts_renaming = app->outliner->reveals = true;
    if (row_of(app, app_active(app)) == NOT_FOUND) {
        app->outliner->search = (Search){0};
        app->outliner->is_listed = false;
    }
}

static void unfold_to_active(App *app) {
    const Prefab *prefab = app_prefab(app);
    uint32_t entity = app_active(app) ? editor_number(app->editor, app_active(app)) : NO_INDEX;
    while (entity != NO_INDEX && entity != 0)
        set_unfolded(app->outliner, prefab, entity = prefab->entities[entity].parent, true);
}

// `other` has the keys that were held.
static void select_row(App *app, const Chore *chore) {
    Outliner *outliner = app->outliner;
    list_rows(app);
    size_t from = chore->other & WITH_SHIFT ? row_of(app, outliner->anchor) : NOT_FOUND;
    size_t to = row_of(app, chore->id);
    if (from == NOT_FOUND || to == NOT_FOUND) {
        editor_select(app->editor, &chore->id, chore->id != 0, chore->other & WITH_CTRL ? SELECT_TOGGLE : SELECT_ONLY);
        outliner->anchor = chore->id;
    } else {
        Ids ids = {0};
        for (size_t i = from; i != to; i = i < to ? i + 1 : i - 1)
            VEC_PUSH(&app->frame, &ids, prefab_entity_id(app_prefab(app), outliner->rows.items[i].entity));
        VEC_PUSH(&app->frame, &ids, chore->id);
        editor_select(app->editor, ids.items, ids.count, SELECT_ONLY);
    }
    session_choose_asset(app, (Str){0});
}

static void rename_entity(App *app, const Chore *chore) {
    Assignment name = {chore->id, STR("name"), chore->json};
    editor_assign(app->editor, "Rename", &(Assignments){&name, 1, 1}, false);
}

// `id` is the parent, and `other` the follower.
static void take_cargo(App *app, const Chore *chore) {
    uint64_t carried = app->cargo.entity;
    if (carried && !editor_is_selected(app->editor, carried))
        editor_select(app->editor, &carried, 1, SELECT_ONLY);
    if (carried)
        editor_reparent(app->editor, chore->id, chore->other);
    else
        place_asset(app, app->cargo.name.text, chore->id, NULL);
    app->outliner->reveals = true;
}

static bool is_moved(const App *app, uint64_t id) {
    return id == app->cargo.entity ||
           (editor_is_selected(app->editor, app->cargo.entity) && editor_is_selected(app->editor, id));
}

// The first from that sibling on that is not itself being moved.
static uint64_t follower_from(const App *app, uint32_t entity) {
    const Prefab *prefab = app_prefab(app);
    while ((entity = not_removed(prefab, entity)) != NO_INDEX && is_moved(app, prefab_entity_id(prefab, entity)))
        entity = prefab->entities[entity].next_sibling;
    return entity == NO_INDEX ? 0 : prefab_entity_id(prefab, entity);
}

// A row's edges are the gaps beside it, and its middle is the entity itself.
static void offer_place(App *app, Rect rect, const Row *row) {
    const Prefab *prefab = app_prefab(app);
    const Entity *entity = &prefab->entities[row->entity];
    float part = (app->input.pointer.y - rect.y) / rect.height;
    bool has_gaps = app->cargo.entity && row->entity != 0 && !app->outliner->search.text[0];
    bool is_above = has_gaps && part < 0.25F;
    bool is_below = has_gaps && part > 0.75F && !(row->has_children && is_unfolded(app->outliner, prefab, row->entity));
    Chore chore = {take_cargo, .id = prefab_entity_id(prefab, is_above || is_below ? entity->parent : row->entity)};
    if (app->cargo.entity ? is_moved(app, chore.id) : !can_place(app, app->cargo.name.text))
        return;
    if (is_above || is_below) {
        chore.other = app_drops(app) ? follower_from(app, is_above ? row->entity : entity->next_sibling) : 0;
        cut_left(&rect, (float)row->depth * INDENT + 20);
        ui_fill((Rect){rect.x, is_above ? rect.y : rect.y + rect.height - 2, rect.width, 2}, COLOUR_OVERRIDE, 0);
    } else {
        ui_outline(rect, COLOUR_OVERRIDE, ROUNDING, 1);
    }
    if (app_drops(app))
        app_later(app, chore);
}

static void draw_name_field(App *app, Rect rect, uint64_t id, Str name) {
    Outliner *outliner = app->outliner;
    Typing typing = ui_text_field("name", inset(rect, 0, 1), ui_str(name), "", outliner->starts_renaming);
    outliner->starts_renaming = false;
    if (typing.is_done)
        app_later(app, (Chore){rename_entity, .json = json_quoted(&app->frame, str_of_ui(typing.text)), .id = id});
    if (typing.is_left)
        outliner->renamed = 0;
}

static bool is_active(const Prefab *prefab, uint32_t entity) {
    while (entity != 0 && prefab_entity_facts(prefab, entity).active)
        entity = prefab->entities[entity].parent;
    return prefab_entity_facts(prefab, entity).active;
}

static void touch_row(App *app, Rect rect, uint64_t id, Str name, const EntityMarks *marks, Icon icon) {
    Touch touch = ui_touch("row", rect);
    if (touch.is_clicked && !app->cargo.is_carried)
        app_later(app, (Chore){select_row, .id = id, .other = app->input.modifiers});
    if (touch.is_double)
        action_later(app, ACTION_FRAME);
    if (touch.is_dragged)
        app_carry(app, id, name, icon);
    if (touch.wants_menu && !editor_is_selected(app->editor, id))
        app_later(app, (Chore){select_row, .id = id});
    if (touch.wants_tip && marks->source)
        ui_tip(ui_str(str_format(&app->frame, "From %.*s%s%s", STR_ARG(marks->source->name),
                                 marks->is_generated ? ", which is generated. Changes here are overrides." : "",
                                 marks->has_overrides ? "\nThis file overrides it." : "")));
}

static void draw_row(App *app, Rect whole, const Row *row) {
    const Prefab *prefab = app_prefab(app);
    uint64_t id = prefab_entity_id(prefab, row->entity);
    Str name = prefab_entity_facts(prefab, row->entity).name;
    EntityMarks marks = editor_marks(app->editor, row->entity);
    bool is_selected = editor_is_selected(app->editor, id);
    Icon icon = entity_icon(app, row->entity);
    // A variant of a scene's prefab is the designer's own, though its root comes from there.
    marks.is_generated = marks.instance_of ? marks.instance_of->generated : marks.is_generated;
    Colour colour = !marks.source ? COLOUR_TEXT : marks.is_generated ? COLOUR_GENERATED : COLOUR_PREFAB;
    colour = is_active(prefab, row->entity) ? colour : colour & 0xffffff70;
    ui_push_number(id);
    if (is_selected || ui_is_over(whole))
        ui_fill(whole, is_selected ? COLOUR_SELECTED : COLOUR_HOVER, ROUNDING);
    if (marks.has_overrides)
        ui_fill((Rect){whole.x, whole.y + 3, 3, whole.height - 6}, COLOUR_OVERRIDE, 1);
    Rect rect = whole;
    cut_left(&rect, MIN((float)row->depth * INDENT + 2, rect.width - 100));
    Rect arrow = cut_left(&rect, 16);
    bool is_open = row->has_children && is_unfolded(app->outliner, prefab, row->entity);
    if (row->has_children && fold_arrow(arrow, is_open))
        set_unfolded(app->outliner, prefab, row->entity, !is_open);
    draw_icon(cut_left(&rect, 22), icon, marks.source ? colour : COLOUR_LABEL);
    Rect end = cut_right(&rect, marks.instance_of ? 20 : 0);
    if (marks.instance_of && button(end, (Button){"Enter", ICON_FOLDED, .tip = "Open the prefab", .is_flat = true}))
        app_later(app, (Chore){open_prefab, marks.instance_of->name, .other = true});
    if (marks.instance_of && marks.instance_of->generated)
        draw_icon(cut_right(&rect, 16), ICON_LOCK, COLOUR_FAINT);
    if (app->outliner->renamed == id)
        draw_name_field(app, rect, id, name);
    else
        draw_text(rect, name, row->entity == 0 || marks.has_overrides ? FACE_STRONG : FACE_TEXT, colour);
    touch_row(app, whole, id, name, &marks, icon);
    if (ui_wants_landmarks()) {
        landmark("entity", name, rect);
        landmark("fold", name, arrow);
    }
    if (app->cargo.is_carried && ui_is_over(whole))
        offer_place(app, whole, row);
    ui_pop_id();
}

static void take_arrow_key(App *app) {
    Outliner *outliner = app->outliner;
    const Prefab *prefab = app_prefab(app);
    int key = app->input.key;
    size_t at = key >= KEY_LEFT && key <= KEY_DOWN ? row_of(app, app_active(app)) : NOT_FOUND;
    if (at == NOT_FOUND || ui_is_typing() || ui_has_popup())
        return;
    const Row *row = &outliner->rows.items[at];
    bool is_open = row->has_children && is_unfolded(outliner, prefab, row->entity);
    uint32_t next = key == KEY_LEFT ? prefab->entities[row->entity].parent
                    : key == KEY_UP ? outliner->rows.items[at - (at > 0)].entity
                                    : outliner->rows.items[MIN(at + 1, outliner->rows.count - 1)].entity;
    if (key == KEY_LEFT ? is_open : key == KEY_RIGHT && row->has_children && !is_open)
        set_unfolded(outliner, prefab, row->entity, !is_open);
    else if (key != KEY_LEFT || row->entity != 0)
        app_later(
            app, (Chore){select_row, .id = prefab_entity_id(prefab, next), .other = app->input.modifiers & WITH_SHIFT});
}

// Below the rows. While something is carried, the pane's edges scroll.
static void touch_rest(App *app, Rect pane, Rect rest) {
    Touch touch = ui_touch("rest", rest);
    Point pointer = app->input.pointer;
    if (touch.is_clicked || touch.wants_menu)
        app_later(app, (Chore){.run = select_row});
    if (!app->cargo.is_carried || !ui_is_over(pane))
        return;
    if (ui_is_over(rest) && app_drops(app) && (app->cargo.entity || can_place(app, app->cargo.name.text)))
        app_later(app, (Chore){take_cargo, .id = prefab_entity_id(app_prefab(app), 0)});
    if (pointer.y < pane.y + 12 || pointer.y > pane.y + pane.height - 12) {
        ui_scroll_to((Rect){pane.x, pointer.y - 18, 1, 36});
        app_wake_in(app, 0.02F);
    }
}

static void draw_rows(App *app, Rect rect) {
    Outliner *outliner = app->outliner;
    // A new stage makes the same selection anew, which must not move the list.
    bool is_same = outliner->stage_version != app->editor->stage_version && outliner->revealed == app_active(app);
    outliner->reveals |= outliner->selection_version != app->editor->selection.version && !is_same;
    outliner->revealed = app_active(app);
    outliner->selection_version = app->editor->selection.version;
    if (outliner->reveals)
        unfold_to_active(app);
    list_rows(app);
    ui_begin_scroll("rows", rect, 4);
    UiRows rows = ui_rows(outliner->rows.count, ROW_HEIGHT);
    size_t active = outliner->reveals ? row_of(app, app_active(app)) : NOT_FOUND;
    if (active != NOT_FOUND)
        ui_scroll_to(row_at(rows, active));
    outliner->reveals = false;
    for (size_t i = rows.start; i < rows.end; i++)
        draw_row(app, row_at(rows, i), &outliner->rows.items[i]);
    // A name that is scrolled away while it is typed has to live on.
    size_t renamed = row_of(app, outliner->renamed);
    if (renamed == NOT_FOUND)
        outliner->renamed = 0;
    else if (renamed < rows.start || renamed >= rows.end)
        draw_row(app, row_at(rows, renamed), &outliner->rows.items[renamed]);
    Rect rest = ui_row(ROW_HEIGHT);
    rest.height = MAX(rect.y + rect.height - rest.y, ROW_HEIGHT);
    touch_rest(app, rect, rest);
    take_arrow_key(app);
    if (app->input.is_released[BUTTON_RIGHT] && ui_is_over(rect) && !viewport_is_held(app))
        ui_open_popup("menu");
    if (ui_begin_popup("menu", NULL, 0)) {
        entity_items(app);
        ui_end_popup();
    }
    ui_end_scroll();
}

void outliner_draw(App *app, Rect rect) {
    Outliner *outliner = app->outliner;
    Rect bar = draw_heading(&rect, ICON_TREE, "Outliner");
    if (!app_prefab(app))
        return;
    Rect plus = cut_right(&bar, 24);
    cut_right(&bar, 4);
    if (button(plus, (Button){"Create", ICON_PLUS, .tip = "Create an entity", .is_flat = true}))
        ui_open_popup("create");
    if (ui_begin_popup("create", &plus, 0)) {
        creation_items(app, 0);
        ui_end_popup();
    }
    if (search_box("outliner", bar, &outliner->search, false).has_changed) {
        outliner->is_listed = false;
        outliner->reveals = true;
    }
    draw_rows(app, rect);
}
