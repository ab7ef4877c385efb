#include "player/banner.h"

#include "view/canvas.h"
#include "view/containers.h"

#include <SDL.h>
#include <fontconfig/fontconfig.h>
#include <stb/stb_truetype.h>

#include <string.h>

enum { MOST_LINES = 14, LINE_HEIGHT = 20, MARGIN = 12 };
static const unsigned char ERROR_COLOR[] = {122, 28, 32}, NOTE_COLOR[] = {34, 38, 46};

typedef struct Sheet {
    unsigned char *ink; // One byte a pixel.
    int width;
    int height;
    int margin;
    int line_height;
} Sheet;

// A report's carets need a font of one width.
static unsigned char *load_font(void) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wish = FcNameParse((const FcChar8 *)"monospace:outline=true");
    FcResult result;
    FcChar8 *path = NULL;
    FcConfigSubstitute(config, wish, FcMatchPattern);
    FcDefaultSubstitute(wish);
    FcPattern *found = FcFontMatch(config, wish, &result);
    if (found)
        FcPatternGetString(found, FC_FILE, 0, &path);
    unsigned char *font = path ? SDL_LoadFile((const char *)path, NULL) : NULL;
    if (found)
        FcPatternDestroy(found);
    FcPatternDestroy(wish);
    FcConfigDestroy(config);
    return font;
}

static void stamp(const Sheet *sheet, const stbtt_fontinfo *font, float scale, int character, int x, int y) {
    int width, height, left, top;
    unsigned char *glyph = stbtt_GetCodepointBitmap(font, scale, scale, character, &width, &height, &left, &top);
    for (int i = 0; glyph && i < width * height; i++) {
        int column = x + left + i % width, row = y + top + i / width;
        if (column >= 0 && column < sheet->width && row >= 0 && row < sheet->height)
            sheet->ink[row * sheet->width + column] |= glyph[i];
    }
    stbtt_FreeBitmap(glyph, NULL);
}

// Long lines wrap. Returns how many there are.
static int write_text(const Sheet *sheet, const unsigned char *font_file, const char *text) {
    stbtt_fontinfo font;
    int line = 0, x = sheet->margin, advance;
    if (!font_file || stbtt_GetFontOffsetForIndex(font_file, 0) < 0 ||
        !stbtt_InitFont(&font, font_file, stbtt_GetFontOffsetForIndex(font_file, 0)))
        return 1;
    float scale = stbtt_ScaleForPixelHeight(&font, (float)sheet->line_height * 0.8F);
    stbtt_GetCodepointHMetrics(&font, 'm', &advance, NULL);
    advance = (int)((float)advance * scale + 0.5F);
    for (int left = (int)strlen(text), size; left > 0 && line < MOST_LINES; text += size, left -= size) {
        FcChar32 character = '?';
        size = FcUtf8ToUcs4((const FcChar8 *)text, &character, left);
        size = size > 0 ? size : 1;
        if (character == '\n' || x + advance > sheet->width - sheet->margin) {
            line += left > size;
            x = sheet->margin;
        }
        if (character > ' ' && line < MOST_LINES)
            stamp(sheet, &font, scale, (int)character, x, sheet->margin + sheet->line_height * (line * 4 + 3) / 4);
        x += character == '\n' ? 0 : advance;
    }
    return line < MOST_LINES ? line + 1 : MOST_LINES;
}

static void forget_picture(Banner *banner) {
    glDeleteFramebuffers(1, &banner->framebuffer);
    glDeleteTextures(1, &banner->picture);
    SDL_free(banner->text);
}

static void make_picture(Banner *banner, const char *text, bool is_error, int width, float pixel_scale) {
    Sheet sheet = {.width = width, .margin = (int)(MARGIN * pixel_scale), (int)(LINE_HEIGHT * pixel_scale)};
    sheet.height = 2 * sheet.margin + MOST_LINES * sheet.line_height;
    sheet.ink = NEW(unsigned char, (size_t)sheet.width *(size_t)sheet.height);
    forget_picture(banner);
    *banner = (Banner){banner->font ? banner->font : load_font(), SDL_strdup(text), is_error, .width = width};
    banner->height = 2 * sheet.margin + write_text(&sheet, banner->font, text) * sheet.line_height;
    size_t size = (size_t)width * (size_t)banner->height * 3;
    unsigned char *pixels = NEW(unsigned char, size);
    for (size_t i = 0; i < size; i++) {
        int paper = (is_error ? ERROR_COLOR : NOTE_COLOR)[i % 3];
        pixels[i] = (unsigned char)(paper + (255 - paper) * sheet.ink[i / 3] / 255);
    }
    canvas_make_layer(GL_RGBA8, width, banner->height, &banner->picture, &banner->framebuffer);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, banner->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    free(pixels);
    free(sheet.ink);
}

void banner_draw(Banner *banner, const char *text, bool is_error, const int size[2], float pixel_scale) {
    if (!*text)
        return;
    if (!banner->text || strcmp(banner->text, text) != 0 || banner->is_error != is_error || banner->width != size[0])
        make_picture(banner, text, is_error, size[0], pixel_scale);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, banner->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, banner->width, banner->height, 0, size[1], banner->width, size[1] - banner->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void banner_free(Banner *banner) {
    forget_picture(banner);
    SDL_free(banner->font);
}
