// Office Open XML. xlsx.c reads what the sheets share, and xlsx_sheet.c their cells.
#pragma once

#include "import/sheet/dates.h"
#include "import/sheet/formats.h"

typedef struct XlsxShared {
    StrVec strings;
    VEC(DateStyle) styles;
    bool is_from_1904;
    bool needs_calculating; // The writer asks for every formula to be calculated on opening.
} XlsxShared;

void xlsx_read_sheet(OfficePackage *package, Str part, const XlsxShared *shared);

// A copy in which escapes such as "_x000D_" are characters, and lines end in "\n".
Str xlsx_text(Arena *arena, Str text);
