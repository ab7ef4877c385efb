// A popup with a list to search and choose from. One is open at a time, and its list is made when the search changes.
#pragma once

#include "editor/app.h"

typedef struct Choice {
    Str text;
    Str detail;
    Icon icon;
    Str value;
    uint64_t number;
} Choice;

typedef struct PickerDesc {
    void (*offer)(App *app, const void *subject); // Calls picker_offer for each.
    const void *subject;
    const char *new_words; // If given, what is typed is a choice too, with this as its detail.
    bool is_short;         // It has no search.
    bool stays_open;
} PickerDesc;

void picker_create(App *app);
void picker_destroy(App *app);
void picker_offer(App *app, Choice choice);

// Call it in every frame, with the same ids pushed. Returns what was chosen in this one, or null.
const Choice *picker(App *app, bool opens, Rect anchor, PickerDesc desc);

// For `offer`. The subject of the first is a field's @kind, as a Str. Both start with "None".
void offer_assets(App *app, const void *kind);
void offer_entities(App *app, const void *unused); // With their numbers plus one.
// Without "None".
void offer_prefabs(App *app, const void *unused);
