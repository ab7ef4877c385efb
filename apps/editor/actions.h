// What menus, buttons and keys can do. Each is one row of a table, so they agree on its name and when it is possible.
#pragma once

#include "editor/app.h"

typedef enum ActionId {
    ACTION_NEW,
    ACTION_OPEN,
    ACTION_SAVE,
    ACTION_QUIT,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_CUT,
    ACTION_COPY,
    ACTION_PASTE,
    ACTION_PASTE_BELOW,
    ACTION_DUPLICATE,
    ACTION_RENAME,
    ACTION_DELETE,
    ACTION_SELECT_ALL,
    ACTION_DESELECT,
    ACTION_FRAME,
    ACTION_PLAY,
    ACTION_CREATE,
    ACTION_CREATE_CHILD,
    ACTION_MAKE_PREFAB,
    ACTION_OPEN_PREFAB,
    ACTION_VARIANT,
    ACTION_UNPACK,
    ACTION_SELECT_TOOL,
    ACTION_MOVE_TOOL,
    ACTION_ROTATE_TOOL,
    ACTION_SCALE_TOOL,
    ACTION_LOCAL,
    ACTION_HELP,
    ACTION_COUNT
} ActionId;

void action_later(App *app, ActionId id);
// In a menu.
void action_item(App *app, ActionId id);
// It fills in the button's name and tip.
void action_button(App *app, Rect rect, ActionId id, Button look);

// Those of the File menu and Play work in a field or a popup too.
bool actions_key_ends_typing(const App *app);
void actions_take_key(App *app);

// The items of a menu of new entities, below `parent`, or else in front of the camera.
void creation_items(App *app, uint64_t parent);
// The items of the selection's own menu.
void entity_items(App *app);

// Adds an instance of a prefab, or an entity with a mesh. `place` may be null.
void place_asset(App *app, Str name, uint64_t parent, const Vec3 *place);
bool can_place(const App *app, Str name);
// A chore whose `text` is the prefab. It is nested in the open one if `other` is set.
void open_prefab(App *app, const Chore *chore);
void ask_for_variant(App *app, Str base);
