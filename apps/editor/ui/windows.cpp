#include "editor/ui/state.hpp"

namespace {

void mark_last_item(const char *label) {
    std::string name = std::string("menu/") + label;
    ui_landmark({name.data(), name.size()}, from_imgui(GImGui->LastItemData.Rect));
}

// Gives the popup the side of its anchor that has more room.
void place_beside(const Rect &anchor, float width) {
    ImVec2 screen = ImGui::GetIO().DisplaySize;
    bool is_above = anchor.y > screen.y * 0.55F;
    float x = ImClamp(anchor.x, 0.0F, ImMax(screen.x - width - 4, 0.0F));
    ImGui::SetNextWindowPos({x, is_above ? anchor.y - 2 : anchor.y + anchor.height + 2}, ImGuiCond_Always,
                            {0, is_above ? 1.0F : 0.0F});
}

} // namespace

void ui_begin_pane(const char *id, Rect rect, Colour colour, bool has_menus) {
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({ImMax(rect.width, 1.0F), ImMax(rect.height, 1.0F)});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(colour));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(6, (rect.height - ImGui::GetFontSize()) / 2 * has_menus));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoNavFocus | (has_menus ? ImGuiWindowFlags_MenuBar : 0));
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
}

void ui_end_pane(void) {
    ImGui::End();
}

void ui_begin_scroll(const char *id, Rect rect, float padding) {
    ImGui::SetCursorScreenPos({rect.x, rect.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(padding, padding));
    ImGui::BeginChild(id, {ImMax(rect.width, 1.0F), ImMax(rect.height, 1.0F)}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    ImGui::PushClipRect(GImGui->CurrentWindow->InnerRect.Min, GImGui->CurrentWindow->InnerRect.Max, false);
}

void ui_end_scroll(void) {
    ImGui::PopClipRect();
    ImGui::EndChild();
}

void ui_scroll_to(Rect rect) {
    const ImGuiWindow *window = GImGui->CurrentWindow;
    float above = window->InnerRect.Min.y - rect.y;
    float below = rect.y + rect.height - window->InnerRect.Max.y;
    if (above > 0 || below > 0)
        ImGui::SetScrollY(window->Scroll.y + (above > 0 ? -above : below));
}

Rect ui_row(float height) {
    ImGuiWindow *window = GImGui->CurrentWindow;
    ImVec2 &cursor = window->DC.CursorPos;
    Rect row = {cursor.x, cursor.y, ImGui::GetContentRegionAvail().x, height};
    cursor.y += height;
    window->DC.CursorMaxPos.y = ImMax(window->DC.CursorMaxPos.y, cursor.y);
    return row;
}

UiRows ui_rows(size_t count, float height) {
    Rect all = ui_row(static_cast<float>(count) * height);
    const ImRect &clip = GImGui->CurrentWindow->ClipRect;
    auto row_at = [&](float y) { return ImMin(static_cast<size_t>(ImMax(y - all.y, 0.0F) / height), count); };
    return {{all.x, all.y, all.width, height}, row_at(clip.Min.y), row_at(clip.Max.y + height)};
}

// ImGui's own hash of a text would start anew at "###".
void ui_push_id(UiText id) {
    ImGui::PushID(static_cast<int>(ImHashData(id.data, id.size)));
}

void ui_push_number(uint64_t id) {
    ui_push_id({reinterpret_cast<const char *>(&id), sizeof id});
}

void ui_pop_id(void) {
    ImGui::PopID();
}

void ui_begin_disabled(bool is_disabled) {
    ImGui::BeginDisabled(is_disabled);
}

void ui_end_disabled(void) {
    ImGui::EndDisabled();
}

bool ui_begin_looking(void) {
    bool is_disabled = (GImGui->CurrentItemFlags & ImGuiItemFlags_Disabled) != 0;
    ImGui::PushItemFlag(ImGuiItemFlags_Disabled, false);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    return is_disabled;
}

void ui_end_looking(void) {
    ImGui::PopStyleVar();
    ImGui::PopItemFlag();
}

void ui_open_popup(const char *id) {
    ImGui::OpenPopup(id);
}

bool ui_begin_popup(const char *id, const Rect *anchor, float width) {
    if (!ImGui::IsPopupOpen(id))
        return false;
    if (anchor)
        place_beside(*anchor, width);
    if (width > 0)
        ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetIO().DisplaySize.y});
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove))
        return false;
    if (ui_state().input.key == KEY_ESCAPE)
        ImGui::CloseCurrentPopup();
    return true;
}

bool ui_begin_dialog(const char *id, float width) {
    ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(id))
        ImGui::OpenPopup(id);
    ImGui::SetNextWindowPos({screen.x / 2, screen.y * 0.45F}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - 40});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(20, 18));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 8);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    bool is_open = ImGui::BeginPopupModal(
        id, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(3);
    return is_open;
}

void ui_close_popup(void) {
    ImGui::CloseCurrentPopup();
}

void ui_end_popup(void) {
    ImGui::EndPopup();
}

bool ui_is_appearing(void) {
    return ImGui::IsWindowAppearing();
}

bool ui_has_popup(void) {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool ui_begin_menu_bar(void) {
    return ImGui::BeginMenuBar();
}

void ui_end_menu_bar(void) {
    ImGui::EndMenuBar();
}

bool ui_begin_menu(const char *label) {
    bool is_open = ImGui::BeginMenu(label);
    if (!is_open)
        mark_last_item(label);
    else if (ui_state().input.key == KEY_ESCAPE)
        ImGui::CloseCurrentPopup();
    return is_open;
}

void ui_end_menu(void) {
    ImGui::EndMenu();
}

bool ui_menu_item(const char *label, const char *shortcut, bool is_checked, bool is_enabled) {
    bool is_chosen = ImGui::MenuItem(label, shortcut, is_checked, is_enabled);
    if (is_enabled)
        mark_last_item(label);
    return is_chosen;
}

void ui_separator(void) {
    ImGui::Separator();
}
