// Finds fonts through fontconfig: Inter, or the desktop's own, and others for what that lacks.
#pragma once

#include "base/arena.h"
#include "editor/ui/ui.h"

typedef struct SystemFonts SystemFonts;

SystemFonts *system_fonts_open(Arena *arena);
void system_fonts_close(SystemFonts *fonts);
// As in UiHost. The path is valid until they are closed.
FontFile system_fonts_find(SystemFonts *fonts, Face face, uint32_t character);
