#include "editor/ui/state.hpp"

#include <backends/imgui_impl_opengl3.h>

namespace {

void set_colours(ImGuiStyle &style) {
    const std::pair<ImGuiCol, Colour> colours[] = {{ImGuiCol_Text, COLOUR_TEXT},
                                                   {ImGuiCol_TextDisabled, COLOUR_FAINT},
                                                   {ImGuiCol_WindowBg, COLOUR_PANE},
                                                   {ImGuiCol_PopupBg, COLOUR_POPUP},
                                                   {ImGuiCol_Border, COLOUR_BORDER},
                                                   {ImGuiCol_FrameBg, COLOUR_FIELD},
                                                   {ImGuiCol_MenuBarBg, COLOUR_BAR},
                                                   {ImGuiCol_ScrollbarBg, 0},
                                                   {ImGuiCol_ScrollbarGrab, COLOUR_BORDER},
                                                   {ImGuiCol_ScrollbarGrabHovered, COLOUR_FAINT},
                                                   {ImGuiCol_ScrollbarGrabActive, COLOUR_LABEL},
                                                   {ImGuiCol_Header, COLOUR_BUTTON},
                                                   {ImGuiCol_HeaderHovered, COLOUR_SELECTED},
                                                   {ImGuiCol_HeaderActive, COLOUR_ACCENT},
                                                   {ImGuiCol_Separator, COLOUR_BORDER},
                                                   {ImGuiCol_TextSelectedBg, COLOUR_SELECTED},
                                                   {ImGuiCol_NavHighlight, 0},
                                                   {ImGuiCol_ModalWindowDimBg, COLOUR_SHADE}};
    for (auto [role, colour] : colours)
        style.Colors[role] = ImGui::ColorConvertU32ToFloat4(packed(colour));
}

void set_style(ImGuiStyle &style) {
    style.WindowPadding = {MARGIN, MARGIN};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.FramePadding = {6, 3};
    style.ItemSpacing = {12, 8};
    style.FrameRounding = ROUNDING;
    style.PopupRounding = style.ScrollbarRounding = 6;
    style.ScrollbarSize = 11;
    style.DisabledAlpha = 0.55F;
    set_colours(style);
}

void map_keys(ImGuiIO &io) {
    const std::pair<ImGuiKey, int> keys[] = {{ImGuiKey_Tab, KEY_TAB},
                                             {ImGuiKey_LeftArrow, KEY_LEFT},
                                             {ImGuiKey_RightArrow, KEY_RIGHT},
                                             {ImGuiKey_UpArrow, KEY_UP},
                                             {ImGuiKey_DownArrow, KEY_DOWN},
                                             {ImGuiKey_Home, KEY_HOME},
                                             {ImGuiKey_End, KEY_END},
                                             {ImGuiKey_Delete, KEY_DELETE},
                                             {ImGuiKey_Backspace, KEY_BACKSPACE},
                                             {ImGuiKey_Enter, KEY_ENTER},
                                             {ImGuiKey_Escape, KEY_ESCAPE},
                                             {ImGuiKey_A, 'a'},
                                             {ImGuiKey_C, 'c'},
                                             {ImGuiKey_V, 'v'},
                                             {ImGuiKey_X, 'x'},
                                             {ImGuiKey_Y, 'y'},
                                             {ImGuiKey_Z, 'z'}};
    for (auto [role, key] : keys)
        io.KeyMap[role] = key;
}

// A key is down for one frame, so that only the system repeats it, and a slow frame does not.
void give_keys(ImGuiIO &io, const UiInput &input) {
    for (int key = 0; key < IM_ARRAYSIZE(io.KeysDown); key++) {
        io.KeysDown[key] = key != 0 && key == input.key;
        io.KeysDownDuration[key] = -1;
    }
    io.KeyCtrl = (input.modifiers & WITH_CTRL) != 0;
    io.KeyShift = (input.modifiers & WITH_SHIFT) != 0;
    io.KeyAlt = (input.modifiers & WITH_ALT) != 0;
    io.AddInputCharactersUTF8(input.typed);
}

} // namespace

void ui_create(const UiHost *host) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.UserData = new UiState;
    ui_state().host = *host;
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // It would keep an idle editor awake.
    io.GetClipboardTextFn = host->get_clipboard;
    io.SetClipboardTextFn = host->set_clipboard;
    io.ClipboardUserData = host->user;
    map_keys(io);
    set_style(ImGui::GetStyle());
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void ui_destroy(void) {
    ImGui_ImplOpenGL3_Shutdown();
    delete &ui_state();
    ImGui::DestroyContext();
}

void ui_begin_frame(const UiInput *input) {
    UiState &state = ui_state();
    ImGuiIO &io = ImGui::GetIO();
    if (state.lacks_characters || state.font_scale != input->scale)
        ui_load_fonts(input->scale);
    state.input = *input;
    state.next_frame = -1;
    io.DisplaySize = {input->size.x, input->size.y};
    io.DisplayFramebufferScale = {input->scale, input->scale};
    io.DeltaTime = ImMax(input->seconds, 1e-4F);
    io.MousePos = {input->pointer.x, input->pointer.y};
    io.MouseWheel = input->wheel;
    for (int button = 0; button < BUTTON_COUNT; button++)
        io.MouseDown[button] = input->is_down[button];
    give_keys(io, *input);
    ImGui::NewFrame();
    GImGui->DimBgRatio = ImGui::GetTopMostPopupModal() ? 1 : 0; // Fading would need frames.
}

UiWishes ui_end_frame(void) {
    const UiState &state = ui_state();
    UiWishes wishes = {CURSOR_ARROW, state.lacks_characters ? 0 : state.next_frame};
    switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput: wishes.cursor = CURSOR_TEXT; break;
    case ImGuiMouseCursor_ResizeEW: wishes.cursor = CURSOR_ACROSS; break;
    case ImGuiMouseCursor_ResizeNS: wishes.cursor = CURSOR_UPRIGHT; break;
    case ImGuiMouseCursor_Hand: wishes.cursor = CURSOR_HAND; break;
    default: break;
    }
    ImGui::Render();
    return wishes;
}

uint32_t ui_digest(void) {
    const ImDrawData *data = ImGui::GetDrawData();
    ImU32 digest = 0;
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImVector<ImDrawVert> &vertices = data->CmdLists[i]->VtxBuffer;
        digest = ImHashData(vertices.Data, static_cast<size_t>(vertices.size_in_bytes()), digest);
    }
    return digest;
}

void ui_render(void) {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_wants_landmarks(void) {
    return ui_state().host.hear_landmark != nullptr;
}

void ui_landmark(UiText name, Rect rect) {
    const UiHost &host = ui_state().host;
    if (host.hear_landmark && GImGui->CurrentWindow->ClipRect.Contains(to_imgui(rect).GetCenter()))
        host.hear_landmark(host.user, name, rect);
}
