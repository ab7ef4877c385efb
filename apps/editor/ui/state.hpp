// What the wrapper keeps beside ImGui's context.
#pragma once

#include "editor/ui/theme.h"
#include "editor/ui/ui.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <list>
#include <set>
#include <string>

struct UiState {
    UiHost host{};
    UiInput input{};
    ImFont *fonts[FACE_COUNT]{}; // The icons' may be null.
    float font_scale = 0;
    std::set<ImWchar> characters; // That texts have had, beyond the usual ones.
    bool lacks_characters = false;
    std::list<ImVector<ImWchar>> ranges;
    float next_frame = -1;
    bool is_on_top = false;
    std::string field;
    std::string typed;
    ImGuiID typed_id = 0;
    ImGuiID active_field = 0; // The last that was drawn with the focus, and when and where.
    int active_frame = 0;
    ImRect active_box;
};

inline UiState &ui_state() {
    return *static_cast<UiState *>(ImGui::GetIO().UserData);
}

inline ImRect to_imgui(Rect rect) {
    return {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

inline Rect from_imgui(const ImRect &rect) {
    return {rect.Min.x, rect.Min.y, rect.GetWidth(), rect.GetHeight()};
}

inline ImU32 packed(Colour colour) {
    return IM_COL32(colour >> 24, (colour >> 16) & 255, (colour >> 8) & 255, colour & 255);
}

// fonts.cpp. The atlas gets a character once a text has had it, since all scripts at once would take seconds.
void ui_note_characters(UiText text);
void ui_load_fonts(float scale);
