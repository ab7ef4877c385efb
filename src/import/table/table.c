// The rows below the header.
#include "import/table/footer.h"
#include "import/table/values.h"

enum { LONGEST_KEY = 1000 };

typedef struct Filled {
    uint32_t column; // Of the header's.
    const Cell *cell;
} Filled;

typedef struct TableReader {
    Arena *arena;
    Arena scratch; // For one row.
    const TableRequest *request;
    Header header;
    Footer footer;
    CellReader cells;
    VEC(Filled) filled; // Of the row.
    StrMap keys;
    IdMap unnamed_columns;
    Table *table;
} TableReader;

static const TableColumn *column_of(const Header *header, const Cell *cell) {
    uint32_t index = header_column_of(header, cell);
    return index < header->columns.count ? &header->columns.items[index] : NULL;
}

// One "0,5" anywhere settles every "1,234". If the numbers disagree, each is read on its own.
static void find_notation(TableReader *reader) {
    const Header *header = &reader->header;
    CellReader *cells = &reader->cells;
    const Sheet *sheet = header->sheet;
    const Cell *witness = NULL;
    cells->notation = (Notation){reader->request->options.decimal, .separator = sheet->separator};
    cells->decimal_reason = STR("as the rule says");
    if (cells->notation.decimal)
        return;
    for (const Cell *cell = header->row.items + header->row.count; cell < sheet->cells.items + sheet->cells.count;
         cell++) {
        const TableColumn *column = cell->kind == CELL_TEXT ? column_of(header, cell) : NULL;
        if (!column || (column->path.type->kind != TYPE_FLOAT && column->path.type->kind != TYPE_INTEGER))
            continue;
        char shown = number_decimal_shown(&reader->scratch, cell_trim(cell->text));
        arena_reset(&reader->scratch);
        if (shown && witness && shown != cells->notation.decimal) {
            cells->notation = (Notation){.is_mixed = true};
            return;
        }
        if (shown && !witness) {
            witness = cell;
            cells->notation.decimal = shown;
            cells->decimal_reason =
                str_format(reader->arena, "as in cell %.*s", STR_ARG(cell_name(reader->arena, cell->at)));
        }
    }
}

// In a text file, a cell past the header's last is the sign of a separator that should have been in quotes.
static void report_unnamed(TableReader *reader, const Cell *cell) {
    const Header *header = &reader->header;
    Diags *diags = reader->request->diags;
    if (header->sheet->separator && cell->at.column >= header->row.items[header->row.count - 1].line_cells) {
        cell_report(diags, &header->sheet->source, cell->at, DIAG_BAD_TABLE, "this row has more cells than the header");
        diag_note(diags, "fix: put quotes around a cell that holds the separator, or give this column a header");
    } else if (id_map_add(reader->arena, &reader->unnamed_columns, cell->at.column + 1, cell->at.row) == cell->at.row) {
        cell_report(diags, &header->sheet->source, cell->at, DIAG_TABLE_SKIPPED,
                    "this column has no header, so it is left out");
        diag_note(diags, "fix: give it a field's name, or a header that starts with \"#\"");
    }
}

static int compare_filled(const void *a, const void *b) {
    return COMPARE(((const Filled *)a)->column, ((const Filled *)b)->column);
}

static void gather_cells(TableReader *reader, CellRow row) {
    reader->filled.count = 0;
    VEC_EACH (const Cell, cell, &row) {
        uint32_t column = header_column_of(&reader->header, cell);
        if (column < reader->header.columns.count)
            VEC_PUSH(reader->arena, &reader->filled, (Filled){column, cell});
        else if (column == COLUMN_UNNAMED && !cell->joins_left && !cell_is_comment(cell))
            report_unnamed(reader, cell);
    }
    VEC_SORT(&reader->filled, compare_filled);
}

static bool repeats_header(const Header *header, CellRow row) {
    for (size_t i = 0; i < row.count; i++) {
        const Cell *above = row_cell(header->row, row.items[i].at.column);
        if (!above || !str_equal(above->text, row.items[i].text))
            return false;
    }
    return row.count == header->row.count && row.count > 1;
}

// Such as "Melee", merged across the table.
static bool is_heading(const TableReader *reader, const Cell *key) {
    size_t own_cells = 0;
    for (size_t i = 0; i < reader->filled.count; i++)
        own_cells += !reader->filled.items[i].cell->joins_left && reader->filled.items[i].cell != key;
    bool spans = key->joins_left;
    for (size_t i = 0; i < reader->filled.count; i++)
        spans |= reader->filled.items[i].cell->joins_left;
    return spans && own_cells <= key->joins_left;
}

// A key that is a field is spelt as that field's value, so "007" and 7 are one key of an integer.
static Str key_text(TableReader *reader, const Cell *cell) {
    static const Type text = {.kind = TYPE_STRING};
    const TableColumn *column = column_of(&reader->header, cell);
    bool is_text = !column || (cell->kind == CELL_NUMBER && column->path.type->kind == TYPE_FLOAT);
    Str written = cell_json(&reader->cells, cell, is_text ? &text : column->path.type);
    if (!written.data)
        return written;
    Json json = json_parse(&reader->scratch, (Str){0}, written, (JsonOptions){0}, NULL);
    Str key = json_kind(json) == JSON_STRING ? json_string(json) : written;
    bool is_plain = key.size <= LONGEST_KEY;
    for (size_t i = 0; i < key.size; i++)
        is_plain &= (unsigned char)key.data[i] >= ' ';
    if (is_plain)
        return str_copy(reader->arena, key);
    cell_report(reader->cells.diags, reader->cells.source, cell->at, DIAG_BAD_KEY,
                "a key is one line of at most %d bytes, without control characters", LONGEST_KEY);
    return (Str){0};
}

static void close_steps(JsonWriter *writer, const FieldPath *path, size_t kept) {
    for (size_t i = path->steps.count; i-- > kept + 1;)
        (path->steps.items[i].is_in_list ? json_end_array : json_end_object)(writer);
}

static void open_steps(JsonWriter *writer, const FieldPath *path, size_t first) {
    for (size_t i = first; i < path->steps.count; i++) {
        const PathStep *step = &path->steps.items[i];
        if (i > first)
            (step->is_in_list ? json_begin_array : json_begin_object)(writer);
        if (!step->is_in_list)
            json_write_key(writer, step->key);
    }
}

// A cell with an error of its own is left out.
static TableRow write_row(TableReader *reader, Str key, const Cell *key_cell) {
    Buffer out = {.arena = &reader->scratch};
    JsonWriter writer = {.out = &out};
    CellPosition *cells = ARENA_RAW(reader->arena, CellPosition, reader->filled.count + 1);
    size_t count = 0;
    const FieldPath *last = &(FieldPath){0};
    json_begin_object(&writer);
    VEC_EACH (const Filled, filled, &reader->filled) {
        const FieldPath *path = &reader->header.columns.items[filled->column].path;
        Str json = cell_json(&reader->cells, filled->cell->at.column == key_cell->at.column ? key_cell : filled->cell,
                             path->type);
        if (!json.data)
            continue;
        size_t shared = field_path_shared(last, path);
        close_steps(&writer, last, shared);
        open_steps(&writer, path, shared);
        json_write_raw(&writer, json);
        buffer_add_char(&out, '\n');
        cells[count++] = filled->cell->at;
        last = path;
    }
    close_steps(&writer, last, 0);
    json_end_object(&writer);
    cells[count++] = key_cell->at;
    return (TableRow){key, str_copy(reader->arena, buffer_text(&out)), cells, count};
}

static void add_row(TableReader *reader, Cell key_cell) {
    Table *table = reader->table;
    Diags *diags = reader->request->diags;
    key_cell.text = cell_trim(key_cell.text);
    Str key = key_text(reader, &key_cell);
    if (!key.data)
        return;
    uint32_t first_row = str_map_add(reader->arena, &reader->keys, key, key_cell.at.row);
    if (first_row != key_cell.at.row)
        cell_report(diags, &table->source, key_cell.at, DIAG_DUPLICATE_KEY, "the key \"%.*s\" is in cell %.*s too",
                    STR_ARG(key),
                    STR_ARG(cell_name(reader->arena, (CellPosition){first_row, .column = key_cell.at.column})));
    TableRow row = write_row(reader, key, &key_cell);
    ValueReader values = {.arena = &reader->scratch, .diags = diags_create(&reader->scratch)};
    table_row_value(&values, reader->request->type, &row, &table->source, diags);
    VEC_PUSH(reader->arena, &table->rows, row);
}

static void read_row(TableReader *reader, CellRow row) {
    const Header *header = &reader->header;
    Diags *diags = reader->request->diags;
    const Cell *key = row_cell(row, header->key->at.column);
    if (footer_skips(&reader->footer, row) || repeats_header(header, row))
        return;
    gather_cells(reader, row);
    if (key && is_heading(reader, key)) {
        cell_report(diags, &header->sheet->source, key->at, DIAG_TABLE_SKIPPED,
                    "\"%.*s\" is merged across the table, so it is taken for a heading", STR_ARG(key->text));
        diag_note(diags, "fix: if it is one, start it with \"#\"");
    } else if (key) {
        add_row(reader, *key);
    } else if (reader->filled.count) {
        CellPosition at = row.items->at;
        at.column = header->key->at.column;
        cell_report(diags, &header->sheet->source, at, DIAG_BAD_TABLE, "this row has values, but no key under \"%.*s\"",
                    STR_ARG(header->key->text));
        diag_note(diags, "fix: give it one, or put \"//\" there to leave the row out");
    }
}

typedef struct RatedRequest {
    WorkbookRequest workbook;
    const TableRequest *table;
} RatedRequest;

static size_t rate(const WorkbookRequest *request, const Sheet *start) {
    return header_rating(((const RatedRequest *)request)->table, start);
}

bool table_read(Arena *arena, const TableRequest *given, Table *table) {
    TableRequest request = *given;
    Diags *diags = request.diags;
    size_t errors = diags->error_count;
    if (!request.options.key.size && request.type->fields.count)
        request.options.key = request.type->fields.items[0].name;
    RatedRequest rated = {{request.file, request.bytes, diags, request.options.sheet, request.options.separator, rate},
                          &request};
    TableReader reader = {.arena = arena, .request = &request, .table = table};
    Workbook workbook;
    if (!workbook_read(arena, &rated.workbook, &workbook) || !header_read(arena, &request, &workbook, &reader.header))
        return false;
    const Sheet *sheet = reader.header.sheet;
    *table = (Table){.source = sheet->source};
    reader.cells = (CellReader){&reader.scratch, diags, &table->source, .table_name = request.name};
    reader.footer = footer_find(&reader.header, diags);
    find_notation(&reader);
    for (CellRow row = sheet_next_row(sheet, reader.header.row);
         row.count && !table_has_too_many_errors(diags, request.file); row = sheet_next_row(sheet, row)) {
        read_row(&reader, row);
        arena_reset(&reader.scratch);
    }
    arena_free(&reader.scratch);
    return diags->error_count == errors;
}
