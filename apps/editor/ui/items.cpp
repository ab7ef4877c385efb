#include "editor/ui/state.hpp"

#include <imgui_stdlib.h>

namespace {

const float TIP_DELAY = 0.5F;

bool has_rested_on(ImGuiID id) {
    float left = TIP_DELAY - (GImGui->HoveredIdPreviousFrame == id ? GImGui->HoveredIdTimer : 0);
    if (left > 0)
        ui_state().next_frame = left;
    return left <= 0;
}

// A field holds 16-bit characters, and gives U+FFFD for each other, such as an emoji. This puts those back in order.
std::string with_wide_characters(std::string typed, const std::string &given) {
    const std::string lost = "\xef\xbf\xbd";
    size_t at = 0;
    for (size_t i = 0; i < given.size(); i++) {
        if (static_cast<unsigned char>(given[i]) >= 0xf0 && (at = typed.find(lost, at)) != std::string::npos)
            typed.replace(at, lost.size(), given, i, 4);
    }
    return typed;
}

} // namespace

Touch ui_touch(const char *id, Rect rect) {
    const UiInput &input = ui_state().input;
    ImGuiID number = ImGui::GetID(id);
    ImRect box = to_imgui(rect);
    Touch touch{};
    if (!ImGui::ItemAdd(box, number, nullptr, ImGuiItemFlags_NoTabStop))
        return touch;
    touch.is_clicked = ImGui::ButtonBehavior(box, number, &touch.is_hovered, &touch.is_held);
    touch.is_pressed = touch.is_held && input.is_pressed[BUTTON_LEFT];
    touch.is_dragged = touch.is_held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 4);
    touch.is_double = touch.is_pressed && input.is_double;
    touch.wants_menu = touch.is_hovered && input.is_released[BUTTON_RIGHT];
    touch.wants_tip = touch.is_hovered && !touch.is_held && has_rested_on(number);
    return touch;
}

bool ui_is_over(Rect rect) {
    ImRect box = to_imgui(rect);
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem | ImGuiHoveredFlags_ChildWindows |
                                  ImGuiHoveredFlags_NoPopupHierarchy) &&
           ImGui::IsMouseHoveringRect(box.Min, box.Max);
}

bool ui_was_over_item(void) {
    return GImGui->HoveredIdPreviousFrame != 0 && !GImGui->IO.MouseReleased[ImGuiMouseButton_Left];
}

bool ui_can_see(Rect rect) {
    return GImGui->CurrentWindow->ClipRect.Overlaps(to_imgui(rect));
}

bool ui_is_busy(void) {
    return GImGui->ActiveId != 0 && !ui_is_typing();
}

bool ui_is_typing(void) {
    return GImGui->ActiveId != 0 && GImGui->ActiveId == GImGui->InputTextState.ID;
}

bool ui_is_typing_at(Point point) {
    return ui_is_typing() && ui_state().active_box.Contains(ImVec2(point.x, point.y));
}

void ui_stop_typing(void) {
    if (ui_is_typing())
        ImGui::ClearActiveID();
}

void ui_set_cursor(Cursor cursor) {
    const ImGuiMouseCursor cursors[CURSOR_COUNT] = {ImGuiMouseCursor_Arrow, ImGuiMouseCursor_TextInput,
                                                    ImGuiMouseCursor_ResizeEW, ImGuiMouseCursor_ResizeNS,
                                                    ImGuiMouseCursor_Hand};
    ImGui::SetMouseCursor(cursors[cursor]);
}

void ui_tip(UiText text) {
    if (text.size == 0)
        return;
    ui_note_characters(text);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ROUNDING);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(380);
    ImGui::TextUnformatted(text.data, text.data + text.size);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

Typing ui_text_field(const char *id, Rect rect, UiText text, const char *hint, bool takes_focus) {
    UiState &state = ui_state();
    ImGuiWindow *window = GImGui->CurrentWindow;
    ImVec2 cursor = window->DC.CursorPos;
    std::string given(text.size ? text.data : "", text.size);
    state.field = given;
    ImGui::PushID(id);
    ImGui::SetCursorScreenPos({rect.x, rect.y});
    ImGui::SetNextItemWidth(ImMax(rect.width, 1.0F));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(5, (rect.height - ImGui::GetFontSize()) / 2));
    if (takes_focus)
        ImGui::SetKeyboardFocusHere();
    Typing typing{};
    typing.has_changed = ImGui::InputTextWithHint("##", hint, &state.field, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopID();
    window->DC.CursorPos = cursor;
    ImGuiID number = ImGui::GetItemID();
    // ImGui does not say so if the focus went after the field was drawn, as to a dialog.
    bool was_active = state.active_field == number && state.active_frame == GImGui->FrameCount - 1;
    typing.is_left = ImGui::IsItemDeactivated() || (was_active && !ImGui::IsItemActive());
    if (ImGui::IsItemActive()) {
        ui_outline(rect, COLOUR_ACCENT, ROUNDING, 1);
        state.active_field = number;
        state.active_frame = GImGui->FrameCount;
        state.active_box = to_imgui(rect);
    }
    // A field that loses the focus to another item no longer gives its text.
    if (typing.has_changed || (ImGui::IsItemActive() && state.typed_id == number)) {
        state.typed = state.field;
        state.typed_id = number;
    }
    if (typing.is_left && state.typed_id == number) {
        state.field = with_wide_characters(state.typed, given);
        state.typed_id = 0;
        typing.is_done = state.input.key != KEY_ESCAPE && state.field != given;
    }
    typing.text = {state.field.data(), state.field.size()};
    ui_note_characters(typing.text);
    return typing;
}

bool ui_colour_picker(float *values, int count) {
    ImGui::SetNextItemWidth(-1);
    return ImGui::ColorPicker4("##", values,
                               ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                   ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex |
                                   ImGuiColorEditFlags_NoOptions |
                                   (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha));
}
