// A file that says where each control is, for programs that drive the window. docs/editor.md has its format.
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
