// A JSON file that says where each control is, for the tests that drive the window. PRECAST_EDITOR_LANDMARKS names it,
// and it is written after each input. `landmarks` has each control in view as `name: [x, y, width, height]` in pixels,
// `pauses` counts the Pause keys that have been taken in, and `idle` says that nothing is left to do. `frames` and
// `pane_seconds` are running totals.
#pragma once

#include "editor/ui/ui.h"
#include "json/writer.h"

typedef struct Landmarks {
    Str path; // Empty if none is wanted.
    Buffer text;
    JsonWriter writer;
    float scale;
    uint64_t pauses;
    uint64_t frames;
    double pane_seconds;
} Landmarks;

void landmarks_begin(Landmarks *landmarks, Arena *arena, const UiInput *input);
void landmarks_add(Landmarks *landmarks, UiText name, Rect rect);
void landmarks_write(Landmarks *landmarks, bool is_idle);
