// A spreadsheet of any format as sheets of cells. Only cells that hold something are kept, so a vast empty range is
// free.
#pragma once

#include "base/diag.h"

enum { SHEET_MAX_ROWS = 1 << 20, SHEET_MAX_COLUMNS = 1 << 14, WORKBOOK_MAX_SHEETS = 1000 };

typedef enum CellKind {
    CELL_TEXT,
    CELL_NUMBER, // With a decimal point and no other marks, whatever the sheet shows.
    CELL_BOOL,   // "true" or "false".
    CELL_DATE,   // Or a time, as in ISO 8601.
    CELL_ERROR,  // Such as "#DIV/0!".
    CELL_UNCALCULATED
} CellKind;

typedef struct CellPosition {
    uint32_t row; // Both from zero.
    uint32_t column;
    uint32_t line; // In a text file, from one. Otherwise zero.
    uint32_t byte; // Of that line, from one.
} CellPosition;

typedef struct Cell {
    CellPosition at;
    Str text;
    CellKind kind;
    uint16_t line_cells; // In the last cell of a text file's row: how many that has, with the empty ones.
    bool joins_left;     // It repeats the first cell of a merged range, like the next.
    bool joins_above;
} Cell;

typedef struct CellRow {
    const Cell *items;
    size_t count;
} CellRow;

// What it takes to name a cell in a diagnostic.
typedef struct SheetSource {
    Str file;
    Str name; // Empty for a text file.
    Str text; // Of a text file.
} SheetSource;

typedef struct Sheet {
    SheetSource source;
    char separator; // Of a text file.
    bool is_hidden;
    VEC(Cell) cells; // By row, then column.
} Sheet;

typedef struct WorkbookRequest {
    Str file;
    Str bytes;
    Diags *diags;
    Str sheet;      // If it is given, the others come back empty. Otherwise hidden ones may.
    char separator; // Zero to take the one under which the start of the text rates highest.
    size_t (*rate)(const struct WorkbookRequest *request, const Sheet *start);
} WorkbookRequest;

typedef VEC(Sheet) Workbook;

// The content decides the format, and not the name. False after an error.
bool workbook_read(Arena *arena, const WorkbookRequest *request, Workbook *workbook);
bool workbook_has_extension(Str name);
// Whether workbooks can be read, which takes two modules. Text needs neither.
bool workbook_modules_work(Arena *arena, Str *detail);

bool sheet_is_called(const Sheet *sheet, Str name);
// The row that follows another. The first follows an empty one, and an empty one follows the last.
CellRow sheet_next_row(const Sheet *sheet, CellRow row);
// Null if that cell is empty.
const Cell *row_cell(CellRow row, uint32_t column);

// Without the white space around it, no-break spaces included.
Str cell_trim(Str text);
// Such as "C4".
Str cell_name(Arena *arena, CellPosition at);
Diagnostic *cell_report(Diags *diags, const SheetSource *source, CellPosition at, DiagCode code, const char *format,
                        ...) PRINTF_LIKE(5);

// Ask before the file is read. It reports one that is too large.
bool workbook_size_fits(uint64_t size, Str file, Diags *diags);
