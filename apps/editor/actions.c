#include "editor/actions.h"

#include "base/path.h"
#include "editor/panes.h"
#include "scene/part_kinds.h"

typedef enum Need {
    NEEDS_NOTHING,
    NEEDS_PROJECT,
    NEEDS_STAGE,
    NEEDS_SELECTION,
    NEEDS_INSTANCE,
    NEEDS_UNDO,
    NEEDS_REDO
} Need;

typedef struct Action {
    const char *label;
    void (*run)(App *app);
    Need need;
    int key;
    unsigned modifiers;
    const char *keys; // As people read them.
} Action;

static const char HELP[] = "Click, or drag a box: select. With Shift or Ctrl: add.\n"
                           "Right drag: look around, and fly with W, A, S, D, Q and E. Shift is faster.\n"
                           "Alt and drag: orbit. Middle drag: pan. Wheel: zoom. F: frame the selection.\n"
                           "Q, W, E and R: select, move, rotate and scale. X: local or world axes.\n"
                           "Ctrl while dragging: snap. Escape: take the drag back.\n"
                           "Drag an asset into the viewport, the outliner or a field.\n"
                           "Drag a number's label to change it. Right-click a field to revert, apply or explain it.";

static const Document *active_instance(const App *app) {
    uint32_t entity = app_active(app) ? editor_number(app->editor, app_active(app)) : NO_INDEX;
    EntityMarks marks = entity == NO_INDEX ? (EntityMarks){0} : editor_marks(app->editor, entity);
    return marks.instance_of ? marks.instance_of : marks.source;
}

void open_prefab(App *app, const Chore *chore) {
    session_open(app, chore->text, chore->other);
}

void ask_for_variant(App *app, Str base) {
    Str folder = path_folder(part_owner(base));
    Str title = asset_title(base);
    Str stem = str_cut(&title, '.');
    Str name = str_format(&app->frame, "%.*s_variant", STR_ARG(stem));
    dialog_ask_name(app, DIALOG_VARIANT, base, path_join(&app->frame, folder, name));
}

bool can_place(const App *app, Str name) {
    Str kind = catalog_describe(app->editor->workspace, name).kind;
    return app_prefab(app) && (str_is(kind, "prefab") || str_is(kind, "mesh"));
}

static void add_at(App *app, NewEntity entity, const Vec3 *place) {
    Trs pose = TRS_IDENTITY;
    pose.position = place ? *place : pose.position;
    Matrix world = matrix_from_trs(&pose);
    entity.world = place ? &world : NULL;
    uint64_t id = editor_add(app->editor, &entity);
    if (id)
        editor_select(app->editor, &id, 1, SELECT_ONLY);
}

void place_asset(App *app, Str name, uint64_t parent, const Vec3 *place) {
    NewEntity entity = {.prefab = name, .parent = parent};
    if (str_is(catalog_describe(app->editor->workspace, name).kind, "mesh")) {
        Str mesh = str_format(&app->frame, "{\"Mesh\": {\"asset\": %s}}", json_quoted(&app->frame, name).data);
        entity = (NewEntity){asset_title(name), .parent = parent, .components = mesh};
    }
    add_at(app, entity, place);
}

static void create(App *app, const Chore *chore) {
    Vec3 pivot = vec3_from_floats(app->camera.pivot);
    add_at(app, (NewEntity){chore->text, .parent = chore->id, .components = chore->json}, chore->id ? NULL : &pivot);
}

void creation_items(App *app, uint64_t parent) {
    static const char *const kinds[][2] = {
        {"Empty", ""},
        {"Point Light", "{\"Light\": {\"intensity\": 20}}"},
        {"Spot Light", "{\"Light\": {\"type\": \"PC_LIGHT_SPOT\", \"intensity\": 50}}"},
        {"Directional Light", "{\"Light\": {\"type\": \"PC_LIGHT_DIRECTIONAL\"}}"},
        {"Camera", "{\"Camera\": {}}"},
        {"Box Collider", "{\"Collider\": {}}"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (ui_menu_item(kinds[i][0], NULL, false, app_prefab(app)))
            app_later(app, (Chore){create, str_from(kinds[i][0]), str_from(kinds[i][1]), .id = parent});
    }
}

static void create_empty(App *app) {
    create(app, &(Chore){.text = STR("Empty")});
}

static void create_child(App *app) {
    create(app, &(Chore){.text = STR("Empty"), .id = app_active(app)});
}

static void new_prefab(App *app) {
    dialog_ask_name(app, DIALOG_NEW_FILE, (Str){0}, STR("levels/untitled"));
}

static void choose_prefab(App *app) {
    app->wants_opener = true;
}

static void save(App *app) {
    session_save(app);
}

// A step brings back the data asset that it was made in.
static void follow_step(App *app) {
    const Stage *asset = app->editor->asset;
    if (asset && is_data_kind(catalog_describe(app->editor->workspace, app->chosen_asset.text).kind))
        keep(&app->chosen_asset, asset->document.name);
}

static void undo(App *app) {
    if (editor_undo(app->editor))
        follow_step(app);
}

static void redo(App *app) {
    if (editor_redo(app->editor))
        follow_step(app);
}

static bool copy_selection(App *app) {
    Str text = editor_copy(app->editor, &app->frame);
    if (text.data)
        window_set_clipboard(str_copy(&app->frame, text).data);
    return text.data != NULL;
}

static void copy(App *app) {
    copy_selection(app);
}

static void remove_selection(App *app) {
    editor_remove(app->editor, &app->editor->selection.ids);
}

static void cut(App *app) {
    if (copy_selection(app))
        remove_selection(app);
}

static void paste(App *app) {
    editor_paste(app->editor, str_from(window_clipboard(app->window)), 0);
}

static void paste_below(App *app) {
    editor_paste(app->editor, str_from(window_clipboard(app->window)), app_active(app));
}

static void duplicate(App *app) {
    editor_duplicate(app->editor);
}

static void select_all(App *app) {
    const Prefab *prefab = app_prefab(app);
    Ids ids = {0};
    for (uint32_t child = prefab->entities[0].first_child; child != NO_INDEX;
         child = prefab->entities[child].next_sibling) {
        if (prefab->entities[child].row != NO_INDEX)
            VEC_PUSH(&app->frame, &ids, prefab_entity_id(prefab, child));
    }
    editor_select(app->editor, ids.items, ids.count, SELECT_ONLY);
}

static void deselect(App *app) {
    editor_select(app->editor, NULL, 0, SELECT_ONLY);
}

static void play(App *app) {
    picture_set_playing(app, !app->is_playing);
}

static void make_prefab(App *app) {
    Str name = prefab_entity_facts(app_prefab(app), editor_number(app->editor, app_active(app))).name;
    dialog_ask_name(app, DIALOG_MAKE_PREFAB, (Str){0}, str_format(&app->frame, "prefabs/%.*s", STR_ARG(name)));
}

static void open_nested(App *app) {
    session_open(app, str_copy(&app->frame, active_instance(app)->name), true);
}

static void make_variant(App *app) {
    ask_for_variant(app, active_instance(app)->name);
}

static void unpack(App *app) {
    editor_unpack(app->editor);
}

static void use_select(App *app) {
    app->tool = PC_GIZMO_NONE;
}

static void use_move(App *app) {
    app->tool = PC_GIZMO_MOVE;
}

static void use_rotate(App *app) {
    app->tool = PC_GIZMO_ROTATE;
}

static void use_scale(App *app) {
    app->tool = PC_GIZMO_SCALE;
}

static void flip_axes(App *app) {
    app->preferences.is_local = !app->preferences.is_local;
}

static void help(App *app) {
    dialog_open(app, DIALOG_MESSAGE, STR("Mouse and keys"), STR(HELP));
}

static const Action ACTIONS[ACTION_COUNT] = {
    [ACTION_NEW] = {"New Level or Prefab...", new_prefab, NEEDS_PROJECT, 'n', WITH_CTRL, "Ctrl+N"},
    [ACTION_OPEN] = {"Open...", choose_prefab, NEEDS_PROJECT, 'o', WITH_CTRL, "Ctrl+O"},
    [ACTION_SAVE] = {"Save", save, NEEDS_PROJECT, 's', WITH_CTRL, "Ctrl+S"},
    [ACTION_QUIT] = {"Quit", session_quit, NEEDS_NOTHING, 'q', WITH_CTRL, "Ctrl+Q"},
    [ACTION_UNDO] = {"Undo", undo, NEEDS_UNDO, 'z', WITH_CTRL, "Ctrl+Z"},
    [ACTION_REDO] = {"Redo", redo, NEEDS_REDO, 'y', WITH_CTRL, "Ctrl+Y"},
    [ACTION_CUT] = {"Cut", cut, NEEDS_SELECTION, 'x', WITH_CTRL, "Ctrl+X"},
    [ACTION_COPY] = {"Copy", copy, NEEDS_SELECTION, 'c', WITH_CTRL, "Ctrl+C"},
    [ACTION_PASTE] = {"Paste", paste, NEEDS_STAGE, 'v', WITH_CTRL, "Ctrl+V"},
    [ACTION_PASTE_BELOW] = {"Paste as Child", paste_below, NEEDS_SELECTION, 'v', WITH_CTRL | WITH_SHIFT,
                            "Ctrl+Shift+V"},
    [ACTION_DUPLICATE] = {"Duplicate", duplicate, NEEDS_SELECTION, 'd', WITH_CTRL, "Ctrl+D"},
    [ACTION_RENAME] = {"Rename", outliner_rename, NEEDS_SELECTION, KEY_F2, 0, "F2"},
    [ACTION_DELETE] = {"Delete", remove_selection, NEEDS_SELECTION, KEY_DELETE, 0, "Delete"},
    [ACTION_SELECT_ALL] = {"Select All", select_all, NEEDS_STAGE, 'a', WITH_CTRL, "Ctrl+A"},
    [ACTION_DESELECT] = {"Deselect All", deselect, NEEDS_SELECTION, 'd', WITH_SHIFT, "Shift+D"},
    [ACTION_FRAME] = {"Frame Selected", viewport_frame_selection, NEEDS_STAGE, 'f', 0, "F"},
    [ACTION_PLAY] = {"Play", play, NEEDS_STAGE, 'p', WITH_CTRL, "Ctrl+P"},
    [ACTION_CREATE] = {"Create Empty", create_empty, NEEDS_STAGE, 'n', WITH_CTRL | WITH_SHIFT, "Ctrl+Shift+N"},
    [ACTION_CREATE_CHILD] = {"Create Empty Child", create_child, NEEDS_SELECTION, 'n', WITH_ALT | WITH_SHIFT,
                             "Alt+Shift+N"},
    [ACTION_MAKE_PREFAB] = {"Make Prefab...", make_prefab, .need = NEEDS_SELECTION},
    [ACTION_OPEN_PREFAB] = {"Open Prefab", open_nested, NEEDS_INSTANCE, 'p', 0, "P"},
    [ACTION_VARIANT] = {"Make Variant...", make_variant, .need = NEEDS_INSTANCE},
    [ACTION_UNPACK] = {"Unpack Prefab", unpack, .need = NEEDS_INSTANCE},
    [ACTION_SELECT_TOOL] = {"Select", use_select, NEEDS_NOTHING, 'q', 0, "Q"},
    [ACTION_MOVE_TOOL] = {"Move", use_move, NEEDS_NOTHING, 'w', 0, "W"},
    [ACTION_ROTATE_TOOL] = {"Rotate", use_rotate, NEEDS_NOTHING, 'e', 0, "E"},
    [ACTION_SCALE_TOOL] = {"Scale", use_scale, NEEDS_NOTHING, 'r', 0, "R"},
    [ACTION_LOCAL] = {"Local or world axes", flip_axes, NEEDS_NOTHING, 'x', 0, "X"},
    [ACTION_HELP] = {"Mouse and Keys", help, .need = NEEDS_NOTHING},
};

static bool is_possible(const App *app, ActionId id) {
    switch (ACTIONS[id].need) {
    case NEEDS_PROJECT: return app->editor->workspace != NULL;
    case NEEDS_STAGE: return app_prefab(app) != NULL;
    case NEEDS_SELECTION: return app_active(app) != 0;
    case NEEDS_INSTANCE: return active_instance(app) != NULL;
    case NEEDS_UNDO: return editor_undo_label(app->editor).size > 0;
    case NEEDS_REDO: return editor_redo_label(app->editor).size > 0;
    default: return true;
    }
}

static void run_action(App *app, const Chore *chore) {
    if (is_possible(app, (ActionId)chore->id))
        ACTIONS[chore->id].run(app);
}

void action_later(App *app, ActionId id) {
    app_later(app, (Chore){run_action, .id = id});
}

static const char *label_of(App *app, ActionId id) {
    Str step = id == ACTION_UNDO   ? editor_undo_label(app->editor)
               : id == ACTION_REDO ? editor_redo_label(app->editor)
                                   : (Str){0};
    if (id == ACTION_PLAY && app->is_playing)
        return "Stop";
    return step.size ? str_format(&app->frame, "%s %.*s", ACTIONS[id].label,
                                  STR_ARG(str_replace(&app->frame, step, '#', ' ')))
                           .data
                     : ACTIONS[id].label;
}

void action_item(App *app, ActionId id) {
    if (ui_menu_item(label_of(app, id), ACTIONS[id].keys, false, is_possible(app, id)))
        action_later(app, id);
}

void action_button(App *app, Rect rect, ActionId id, Button look) {
    look.name = ACTIONS[id].label;
    look.tip = ACTIONS[id].keys ? str_format(&app->frame, "%s (%s)", label_of(app, id), ACTIONS[id].keys).data : NULL;
    look.is_disabled |= !is_possible(app, id);
    if (button(rect, look))
        action_later(app, id);
}

static ActionId action_of_key(const UiInput *input) {
    if (input->key == 'z' && input->modifiers == (WITH_CTRL | WITH_SHIFT))
        return ACTION_REDO;
    ActionId id = 0;
    while (id < ACTION_COUNT &&
           (!input->key || ACTIONS[id].key != input->key || ACTIONS[id].modifiers != input->modifiers))
        id++;
    return id;
}

static bool is_for_window(ActionId id) {
    return id <= ACTION_QUIT || id == ACTION_PLAY;
}

bool actions_key_ends_typing(const App *app) {
    return is_for_window(action_of_key(&app->input)) && app->dialog.kind == DIALOG_NONE;
}

void actions_take_key(App *app) {
    ActionId id = action_of_key(&app->input);
    bool is_free = is_for_window(id) ? app->dialog.kind == DIALOG_NONE : !ui_is_typing() && !ui_has_popup();
    if (id == ACTION_COUNT || !is_free || ui_is_busy() || viewport_is_held(app))
        return;
    // These are meant for the asset that was just clicked, and must not reach the entities that are still selected.
    if (app->chosen_asset.text.size &&
        (id == ACTION_CUT || id == ACTION_DUPLICATE || id == ACTION_RENAME || id == ACTION_DELETE))
        diag_report(app->editor->said, DIAG_EDIT_REFUSED, (Place){0},
                    "copy and delete assets in a file manager, and rename them with precast mv");
    else
        action_later(app, id);
}

void entity_items(App *app) {
    for (ActionId id = ACTION_CUT; id <= ACTION_DELETE; id++)
        action_item(app, id);
    ui_separator();
    action_item(app, ACTION_FRAME);
    if (ui_begin_menu(app_active(app) ? "Create Child" : "Create")) {
        creation_items(app, app_active(app));
        ui_end_menu();
    }
    ui_separator();
    for (ActionId id = ACTION_MAKE_PREFAB; id <= ACTION_UNPACK; id++)
        action_item(app, id);
}
