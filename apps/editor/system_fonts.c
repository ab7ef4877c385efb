#include "editor/system_fonts.h"

#include "os/files.h"

#include <fontconfig/fontconfig.h>

enum { LIST_TEXT, LIST_STRONG, LIST_ICONS, LIST_COUNT };

struct SystemFonts {
    FcConfig *config;
    FcFontSet *lists[LIST_COUNT]; // The best first.
};

static FcFontSet *list_like(FcConfig *config, const char *name) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcResult result;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcFontSet *list = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    return list;
}

SystemFonts *system_fonts_open(Arena *arena) {
    static const char *const names[LIST_COUNT] = {"Inter,sans\\-serif", "Inter,sans\\-serif:semibold", "FontAwesome"};
    SystemFonts *fonts = ARENA_NEW(arena, SystemFonts);
    fonts->config = FcInitLoadConfigAndFonts();
    for (size_t i = 0; fonts->config && i < LIST_COUNT; i++)
        fonts->lists[i] = list_like(fonts->config, names[i]);
    return fonts;
}

void system_fonts_close(SystemFonts *fonts) {
    for (size_t i = 0; i < LIST_COUNT; i++) {
        if (fonts->lists[i])
            FcFontSetDestroy(fonts->lists[i]);
    }
    if (fonts->config)
        FcConfigDestroy(fonts->config);
}

static const char *text_of(const FcPattern *font, const char *property) {
    FcChar8 *text = NULL;
    FcPatternGetString(font, property, 0, &text);
    return (const char *)text;
}

// Bitmap fonts, such as those of emoji, have no size but their own.
static bool can_draw(const FcPattern *font, uint32_t character) {
    FcCharSet *characters = NULL;
    FcBool has_outlines = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    return has_outlines && characters && FcCharSetHasChar(characters, character);
}

FontFile system_fonts_find(SystemFonts *fonts, Face face, uint32_t character) {
    const FcFontSet *list = fonts->lists[face >= FACE_ICON     ? LIST_ICONS
                                         : face == FACE_STRONG ? LIST_STRONG
                                                               : LIST_TEXT];
    for (int i = 0; list && i < list->nfont; i++) {
        const FcPattern *font = list->fonts[i];
        FontFile file = {text_of(font, FC_FILE), 0};
        FileInfo info;
        FcPatternGetInteger(font, FC_INDEX, 0, &file.index);
        bool fits = face >= FACE_ICON ? str_is(str_from(text_of(font, FC_FAMILY)), "FontAwesome")
                                      : can_draw(font, character ? character : 'a');
        if (fits && os_disk()->stat(os_disk(), str_from(file.path), &info) == 0)
            return file;
    }
    return (FontFile){0};
}
