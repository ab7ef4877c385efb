// The editor's window. It holds no rule of editing: the panes show src/edit's session, and ask it for changes.
//
// A change may replace the stage that a pane is reading, so panes only note chores, which run once all are drawn.
#pragma once

#include "editor/catalog.h"
#include "editor/preferences.h"
#include "editor/widgets.h"
#include "editor/window.h"
#include "live/editor_link.h"
#include "view/view.h"

typedef struct App App;

typedef struct Chore {
    void (*run)(App *app, const struct Chore *chore);
    Str text; // Both are copied.
    Str json;
    uint64_t id;
    uint64_t other;
    Assignments assignments; // In the frame's arena.
} Chore;

// A short text that outlives frames. Zero is empty.
typedef struct Kept {
    Arena arena;
    Str text;
} Kept;

// Which of many things are unfolded. Zero is none.
typedef struct Toggles {
    Arena arena;
    IdMap indices;
    VEC(bool) states;
} Toggles;

// What the pointer carries from one pane to another: an entity, or else an asset.
typedef struct Cargo {
    bool is_carried;
    bool is_refused; // Escape has ended this drag.
    uint64_t entity;
    Kept name;
    Icon icon;
} Cargo;

typedef enum DialogKind {
    DIALOG_NONE,
    DIALOG_CONFLICT,
    DIALOG_RECOVERY,
    DIALOG_FAILED_SAVE,
    DIALOG_QUIT,
    DIALOG_MESSAGE,
    DIALOG_NEW_FILE, // From here on, they ask for a name.
    DIALOG_MAKE_PREFAB,
    DIALOG_VARIANT
} DialogKind;

typedef struct Dialog {
    DialogKind kind;
    bool saves_afterwards;
    Kept subject; // A message's title, a variant's base or a new asset's type.
    Kept details;
    Kept name;
} Dialog;

// What the session has last said.
typedef struct Notice {
    Kept text;
    Severity severity;
    uint64_t version; // Of the session. The next change clears it.
} Notice;

typedef enum Tab { TAB_ASSETS, TAB_PROBLEMS } Tab;

struct App {
    Arena arena;
    Arena frame; // Is cleared before each.
    ProjectOptions options;
    Window *window;
    Editor *editor;
    EditorLink *link;
    LinkNews news;
    Preferences preferences;
    Catalog catalog;
    UiInput input;
    VEC(Chore) chores;

    Kept wanted;         // The prefab to open once that is possible.
    StrVec trail;        // The prefabs that lead to the open one, which is the last.
    Arena failure_arena; // Why the project or that prefab cannot be opened, or the disk's changes taken in.
    Diagnostics failures;
    uint64_t problems_version;
    bool needs_refresh;
    bool has_sought_recovery;
    uint64_t kept_version; // Of the session, when its unsaved work was last written.
    double keep_time;
    bool has_unsaved;
    bool is_playing;
    bool is_closing;
    bool wants_opener;
    bool is_shown; // This frame is, as no other follows at once.
    bool has_new_textures;
    double render_seconds;
    float next_frame; // Seconds until one is needed without any input. Negative for never.

    Camera camera;
    pc_gizmo_kind tool;
    Tab tab;
    Cargo cargo;
    Dialog dialog;
    Notice notice;
    Kept chosen_asset;      // The inspector shows it in place of the selection.
    uint64_t chosen_active; // The entity that was active at that moment.

    struct Picture *picture;
    struct Viewport *viewport;
    struct Outliner *outliner;
    struct Inspector *inspector;
    struct Browser *browser;
    struct Problems *problems;
    struct Picker *picker;
    struct Thumbnails *thumbnails;
};

// ---- app.c

void keep(Kept *kept, Str text);
bool toggles_has(const Toggles *toggles, uint64_t id);
void toggles_set(Toggles *toggles, uint64_t id, bool state);

void app_later(App *app, Chore chore);
void app_run_chores(App *app);
void app_wake_in(App *app, float seconds);
// Null while none is open.
Prefab *app_prefab(const App *app);
// The last selected one, or zero.
uint64_t app_active(const App *app);
// As people know it, without its folder and Precast's endings.
Str asset_title(Str name);

void app_carry(App *app, uint64_t entity, Str name, Icon icon);
// Whether the cargo is let go in this frame.
bool app_drops(const App *app);

// ---- session.c

void session_start(App *app, Str prefab);
void session_end(App *app);
// Takes in finished builds. Call it before a frame.
void session_hear(App *app);
// Sends drafts, keeps unsaved work safe, and shows what the session said. Call it after one.
void session_tell(App *app);

// With `is_nested`, the trail leads back to the one that was open.
bool session_open(App *app, Str prefab, bool is_nested);
// Brings the trail and the camera to the open prefab, which an undo may have changed too.
void session_follow_stage(App *app);
void session_choose_asset(App *app, Str name);
bool session_save(App *app);
bool session_refresh(App *app, pc_conflict_choice choice);
void session_offer_recovery(App *app);
void session_quit(App *app);
// As plain lines. The session forgets it.
Str session_take_said(App *app);
void diagnostic_add_place(Buffer *out, const Diagnostic *diagnostic);

// ---- picture.c: the renderer, kept in step with the session.

void picture_create(App *app);
void picture_destroy(App *app);
// Null while the project cannot be opened.
View *picture_view(App *app);
void picture_reload_bytes(App *app, Str bytes);
void picture_reload(App *app, const LinkNews *news);
// It is rendered only if it differs from the last.
void picture_show(App *app, Rect rect, const ViewFrame *frame);
void picture_set_playing(App *app, bool is_playing);

// ---- thumbnails.c

void thumbnails_create(App *app);
void thumbnails_destroy(App *app);
// An icon stands in until there is one.
void thumbnail_draw(App *app, Rect rect, Str name, Icon icon);
// Makes one of those that were missed in this frame.
void thumbnails_work(App *app);
// With an empty name, all of them.
void thumbnails_outdate(App *app, Str name);

// ---- dialogs.c

void dialog_open(App *app, DialogKind kind, Str subject, Str details);
void dialog_ask_name(App *app, DialogKind kind, Str subject, Str suggestion);
void dialog_draw(App *app);
