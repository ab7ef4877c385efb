#include "editor/ui/state.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui_freetype.h>

#include <cmath>
#include <map>

namespace {

const float SIZES[FACE_COUNT] = {16, 16, 14, 13, 30};
const ImWchar USUAL[] = {0x20, 0xff, 0x2013, 0x2026, 0xfffd, 0xfffd, 0};
const ImWchar ICONS[] = {0xf000, 0xf250, 0};

const ImWchar *ranges_of(ImFontGlyphRangesBuilder &builder) {
    ImVector<ImWchar> &ranges = ui_state().ranges.emplace_back();
    builder.BuildRanges(&ranges);
    return ranges.Data;
}

ImFont *add_file(FontFile file, float pixels, const ImWchar *ranges, bool merges) {
    ImFontConfig config;
    config.FontNo = file.index;
    config.MergeMode = merges;
    config.SizePixels = pixels;
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    return file.path ? atlas->AddFontFromFileTTF(file.path, pixels, &config, ranges) : atlas->AddFontDefault(&config);
}

ImFont *add_text_face(Face face, float pixels) {
    const UiHost &host = ui_state().host;
    ImFont *font = add_file(host.find_font(host.user, face, 0), pixels, USUAL, false);
    std::map<std::pair<std::string, int>, ImFontGlyphRangesBuilder> others;
    for (ImWchar character : ui_state().characters) {
        FontFile file = host.find_font(host.user, face, character);
        if (file.path)
            others[{file.path, file.index}].AddChar(character);
    }
    for (auto &[file, characters] : others)
        add_file({file.first.c_str(), file.second}, pixels, ranges_of(characters), true);
    return font;
}

} // namespace

void ui_note_characters(UiText text) {
    UiState &state = ui_state();
    for (size_t at = 0; at < text.size;) {
        unsigned character = static_cast<unsigned char>(text.data[at]);
        int size = character < 0x80 ? 1 : ImTextCharFromUtf8(&character, text.data + at, text.data + text.size);
        at += static_cast<size_t>(ImMax(size, 1));
        auto wide = static_cast<ImWchar>(character);
        if (character > 0xff && !state.fonts[FACE_TEXT]->FindGlyphNoFallback(wide))
            state.lacks_characters |= state.characters.insert(wide).second;
    }
}

void ui_load_fonts(float scale) {
    UiState &state = ui_state();
    ImGuiIO &io = ImGui::GetIO();
    io.Fonts->Clear();
    state.ranges.clear();
    io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    for (Face face : {FACE_TEXT, FACE_STRONG, FACE_SMALL})
        state.fonts[face] = add_text_face(face, std::round(SIZES[face] * scale));
    FontFile icons = state.host.find_font(state.host.user, FACE_ICON, 0);
    for (Face face : {FACE_ICON, FACE_LARGE_ICON})
        state.fonts[face] = icons.path ? add_file(icons, std::round(SIZES[face] * scale), ICONS, false) : nullptr;
    if (!io.Fonts->Build()) { // A font of the system's is damaged.
        io.Fonts->Clear();
        for (Face face : {FACE_TEXT, FACE_STRONG, FACE_SMALL})
            state.fonts[face] = add_file({}, std::round(SIZES[FACE_ICON] * scale), USUAL, false);
        state.fonts[FACE_ICON] = state.fonts[FACE_LARGE_ICON] = nullptr;
    }
    io.FontGlobalScale = 1 / scale;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
    state.font_scale = scale;
    state.lacks_characters = false;
}
