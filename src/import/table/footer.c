#include "import/table/footer.h"

#include "import/table/names.h"

typedef enum RowKind { ROW_DATA, ROW_KEYLESS, ROW_COMMENT, ROW_TOTAL, ROW_AVERAGE, ROW_STATISTIC, ROW_LONE } RowKind;

static bool is_one_of(Str text, const char *const *words) {
    while (*words && !name_matches(text, str_from(*words)))
        words++;
    return *words != NULL;
}

static size_t count_values(const Header *header, CellRow row) {
    size_t count = 0;
    VEC_EACH (const Cell, cell, &row)
        count += cell->at.column != header->key->at.column && !cell->joins_left &&
                 header_column_of(header, cell) < header->columns.count;
    return count;
}

static RowKind kind_of(const Header *header, CellRow row) {
    static const char *const totals[] = {"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", NULL};
    static const char *const averages[] = {"average", "avg", "mean", "median", "mittelwert", "durchschnitt", NULL};
    static const char *const statistics[] = {"min", "minimum", "max", "maximum", "count", "anzahl", NULL};
    const Cell *key = row_cell(row, header->key->at.column);
    if (key ? cell_is_comment(key) : row.items->at.column == 0 && cell_is_comment(row.items))
        return ROW_COMMENT;
    if (!key)
        return ROW_KEYLESS;
    Str name = header_without_remark(cell_trim(key->text));
    if (is_one_of(name, totals))
        return ROW_TOTAL;
    if (is_one_of(name, averages))
        return ROW_AVERAGE;
    if (is_one_of(name, statistics))
        return ROW_STATISTIC;
    return row.count == 1 && header->row.count > 1 ? ROW_LONE : ROW_DATA;
}

Footer footer_find(const Header *header, Diags *diags) {
    Footer footer = {header, diags, header->row.items->at.row, .previous_row = header->row.items->at.row};
    for (CellRow row = header->row; (row = sheet_next_row(header->sheet, row)).count;)
        if (kind_of(header, row) == ROW_DATA && count_values(header, row))
            footer.last_data_row = row.items->at.row;
    return footer;
}

static void warn(const Footer *footer, const Cell *key, const char *problem, const char *otherwise) {
    cell_report(footer->diags, &footer->header->sheet->source, key->at, DIAG_TABLE_SKIPPED, "\"%.*s\" %s",
                STR_ARG(str_prefix(key->text, 60)), problem);
    diag_note(footer->diags, "fix: if it is not for the game, start it with \"//\"; if it is, %s", otherwise);
}

// A comma in "# a note" may spill into a cell or two of a text file.
static void check_comment(const Footer *footer, CellRow row, const Cell *key) {
    Str text = cell_trim(key->text);
    size_t values = count_values(footer->header, row);
    bool is_note = str_starts_with(text, "# ") && 2 * (values + 1) <= footer->header->columns.count;
    if (str_starts_with(text, "#") && values && !is_note && !str_equal(key->text, footer->header->key->text))
        warn(footer, key, "starts with \"#\", so its row is left out although it has values", "drop the \"#\"");
}

bool footer_skips(Footer *footer, CellRow row) {
    const Cell *key = row_cell(row, footer->header->key->at.column);
    RowKind kind = kind_of(footer->header, row);
    bool is_in_footer = row.items->at.row > footer->last_data_row;
    bool has_rows_above = footer->has_rows;
    footer->is_after_gap |= is_in_footer && has_rows_above && row.items->at.row > footer->previous_row + 1;
    footer->previous_row = row.items->at.row;
    if (kind == ROW_COMMENT && key)
        check_comment(footer, row, key);
    if (kind == ROW_COMMENT || !key)
        return kind == ROW_COMMENT;
    footer->has_rows = true;
    footer->is_after_total |= is_in_footer && kind == ROW_TOTAL;
    if (footer->is_after_total)
        warn(footer, key, "is taken for a sum or a note below the table, and left out", "move it up");
    else if (kind == ROW_TOTAL && has_rows_above)
        warn(footer, key, "looks like a sum, but rows follow, so it is read as one of them", "make it the first row");
    else if (is_in_footer && has_rows_above && kind == ROW_AVERAGE)
        warn(footer, key, "looks like an average of the table, but is read as a row", "move it up");
    else if (footer->is_after_gap)
        warn(footer, key, "looks like a footnote, but is read as a row", "remove the empty row above");
    return footer->is_after_total;
}
