// The parts of the window. Each draws into a pane that is begun already.
#pragma once

#include "editor/app.h"

// layout.c
void layout_draw(App *app);

// bars.c
void menu_bar_draw(App *app);
void toolbar_draw(App *app, Rect rect);
void status_bar_draw(App *app, Rect rect);

// viewport.c. It runs the session's tools, so it comes after the other panes' chores.
void viewport_create(App *app);
void viewport_draw(App *app, Rect rect);
void viewport_frame_selection(App *app);
// Whether the camera or a tool has the pointer, and with it the keys.
bool viewport_is_held(const App *app);
bool viewport_is_flying(const App *app);

// overlays.c: the trail above the viewport, and what lies over it.
void trail_draw(App *app, Rect rect);
void overlays_draw(App *app, Rect rect);

// outliner.c
void outliner_create(App *app);
void outliner_destroy(App *app);
void outliner_draw(App *app, Rect rect);
void outliner_rename(App *app);
Icon entity_icon(App *app, uint32_t entity);

// inspector.c
void inspector_create(App *app);
void inspector_destroy(App *app);
void inspector_draw(App *app, Rect rect);

// browser.c
void browser_create(App *app);
void browser_destroy(App *app);
void browser_draw(App *app, Rect bar, Rect rect);

// problems.c
typedef struct SeverityLook {
    Icon icon;
    Colour colour;
} SeverityLook;

SeverityLook severity_look(Severity severity);
typedef struct ProblemCounts {
    size_t errors;
    size_t warnings;
} ProblemCounts;

void problems_create(App *app);
void problems_destroy(App *app);
ProblemCounts problems_count(App *app);
void problems_draw(App *app, Rect rect);
