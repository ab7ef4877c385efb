#include "editor/ui/state.hpp"

#include <cstring>

namespace {

const size_t LONGEST_LINE = 1024; // Bytes. No pane is wide enough for more.

ImDrawList *canvas() {
    return ui_state().is_on_top ? ImGui::GetForegroundDrawList() : ImGui::GetWindowDrawList();
}

// Fainter while it is disabled.
ImU32 paint(Colour colour) {
    return ImGui::GetColorU32(packed(colour));
}

float size_of(const ImFont *font) {
    return font->FontSize * ImGui::GetIO().FontGlobalScale;
}

} // namespace

void ui_fill(Rect rect, Colour colour, float rounding) {
    canvas()->AddRectFilled(to_imgui(rect).Min, to_imgui(rect).Max, paint(colour), rounding);
}

void ui_outline(Rect rect, Colour colour, float rounding, float width) {
    canvas()->AddRect(to_imgui(rect).Min, to_imgui(rect).Max, paint(colour), rounding, 0, width);
}

void ui_image(Rect rect, uint32_t texture) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui keeps a texture's name in a pointer.
    canvas()->AddImage(reinterpret_cast<ImTextureID>(uintptr_t{texture}), to_imgui(rect).Min, to_imgui(rect).Max);
}

void ui_text(Rect rect, UiText text, Face face, Colour colour, float align) {
    if (text.size == 0 || rect.width <= 0)
        return;
    text.size = ImMin(text.size, LONGEST_LINE);
    if (const void *newline = std::memchr(text.data, '\n', text.size))
        text.size = static_cast<size_t>(static_cast<const char *>(newline) - text.data);
    const ImFont *font = ui_state().fonts[face];
    float size = size_of(font);
    const char *end = text.data + text.size;
    float width = ui_measure(text, face, 0).x;
    ImVec2 at = {rect.x + ImMax(rect.width - width, 0.0F) * align, rect.y + (rect.height - size) / 2};
    if (width > rect.width + 1) {
        float room = rect.width - font->CalcTextSizeA(size, FLT_MAX, 0, "...").x;
        width = font->CalcTextSizeA(size, ImMax(room, 1.0F), 0, text.data, end, &end).x;
        canvas()->AddText(font, size, {at.x + width, at.y}, paint(colour), "...");
    }
    canvas()->AddText(font, size, at, paint(colour), text.data, end);
}

void ui_paragraph(Rect rect, UiText text, Face face, Colour colour) {
    const ImFont *font = ui_state().fonts[face];
    if (text.size > 0)
        canvas()->AddText(font, size_of(font), {rect.x, rect.y}, paint(colour), text.data, text.data + text.size,
                          rect.width);
}

Point ui_measure(UiText text, Face face, float width) {
    if (text.size == 0)
        return {0, 0};
    ui_note_characters(text);
    const ImFont *font = ui_state().fonts[face];
    ImVec2 size = font->CalcTextSizeA(size_of(font), FLT_MAX, width, text.data, text.data + text.size);
    return {ImCeil(size.x), ImCeil(size.y)};
}

bool ui_icon(Rect rect, uint32_t icon, Face face, Colour colour) {
    const ImFont *font = ui_state().fonts[face];
    const ImFontGlyph *glyph = font ? font->FindGlyphNoFallback(static_cast<ImWchar>(icon)) : nullptr;
    if (!glyph)
        return false;
    float half = ImGui::GetIO().FontGlobalScale / 2;
    ImVec2 middle = to_imgui(rect).GetCenter();
    ImVec2 at = {middle.x - (glyph->X0 + glyph->X1) * half + 0.5F, middle.y - (glyph->Y0 + glyph->Y1) * half + 0.5F};
    font->RenderChar(canvas(), size_of(font), at, paint(colour), static_cast<ImWchar>(icon));
    return true;
}

void ui_draw_on_top(bool is_on_top) {
    ui_state().is_on_top = is_on_top;
}
