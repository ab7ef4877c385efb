#include "import/table/header.h"

#include "base/path.h"
#include "import/table/names.h"

enum { SEARCHED_ROWS = 100 };

typedef struct Candidate {
    const Sheet *sheet;
    CellRow above;
    CellRow row;
    const Cell *key;
    size_t fields; // That its cells name, the key aside.
} Candidate;

bool cell_is_comment(const Cell *cell) {
    Str text = cell_trim(cell->text);
    return cell->kind == CELL_TEXT && (str_starts_with(text, "//") ||
                                       (str_starts_with(text, "#") && !(text.size > 1 && char_is_digit(text.data[1]))));
}

static Candidate rate_row(Arena *scratch, const TableRequest *request, CellRow row) {
    Candidate candidate = {.row = row};
    Str key = request->options.key;
    FieldPath key_path = field_path_find(scratch, request->type, key);
    VEC_EACH (const Cell, cell, &row) {
        if (cell->joins_left)
            continue;
        FieldPath path = field_path_find(scratch, request->type, cell->text);
        bool is_key = key_path.outcome == PATH_FOUND
                          ? path.outcome == PATH_FOUND && field_path_compare(&path, &key_path) == 0
                          : str_equal(cell_trim(cell->text), key) ||
                                name_matches(header_without_remark(cell_trim(cell->text)), key);
        if (is_key && !candidate.key)
            candidate.key = cell;
        else
            candidate.fields += path.outcome == PATH_FOUND;
    }
    return candidate;
}

// A header may be two rows high, with the key's cell merged over both.
static void take_lowest_row(Candidate *candidate) {
    for (CellRow next; (next = sheet_next_row(candidate->sheet, candidate->row)).count;) {
        const Cell *key = row_cell(next, candidate->key->at.column);
        if (!key || !key->joins_above)
            return;
        candidate->above = candidate->row;
        candidate->row = next;
        candidate->key = key;
    }
}

// The first row with the key and another field; or else with the key; or else, for the error, with the most fields.
static Candidate find_in_sheet(const TableRequest *request, const Sheet *sheet) {
    Arena scratch = {0};
    Candidate best = {.sheet = sheet};
    CellRow row = {0};
    for (size_t i = 0; i < SEARCHED_ROWS && !(best.key && best.fields); i++, arena_reset(&scratch)) {
        CellRow above = row;
        row = sheet_next_row(sheet, row);
        if (!row.count)
            break;
        Candidate found = rate_row(&scratch, request, row);
        found.sheet = sheet;
        found.above = above.count && above.items->at.row + 1 == row.items->at.row ? above : (CellRow){0};
        if (found.key ? !best.key || found.fields : !best.key && (found.fields > best.fields || !best.row.count))
            best = found;
    }
    arena_free(&scratch);
    if (best.key)
        take_lowest_row(&best);
    return best;
}

size_t header_rating(const TableRequest *request, const Sheet *sheet) {
    Candidate candidate = find_in_sheet(request, sheet);
    return candidate.key ? 1 + candidate.fields : 0;
}

static Str sheet_names(Arena *arena, const Workbook *workbook) {
    Buffer names = {.arena = arena};
    for (size_t i = 0; i < workbook->count; i++)
        buffer_format(&names, "%s\"%.*s\"%s", i ? ", " : "", STR_ARG(workbook->items[i].source.name),
                      workbook->items[i].is_hidden ? " (hidden)" : "");
    return buffer_text(&names);
}

static void report_no_header(Arena *arena, const TableRequest *request, const Workbook *workbook,
                             const Candidate *best) {
    Diags *diags = request->diags;
    Suggestions suggestions = {.wrong = request->options.key};
    if (!best->sheet && request->options.sheet.size) {
        diag_report(diags, DIAG_BAD_TABLE, place_of_file(request->file),
                    "there is no sheet \"%.*s\"; the sheets are %.*s", STR_ARG(request->options.sheet),
                    STR_ARG(sheet_names(arena, workbook)));
        return;
    }
    for (size_t i = 0; i < best->row.count; i++)
        suggest_offer(&suggestions, best->row.items[i].text);
    Str message = str_format(arena, "no header has the key column \"%.*s\"%.*s", STR_ARG(request->options.key),
                             STR_ARG(suggest_text(arena, &suggestions)));
    if (best->row.count)
        cell_report(diags, &best->sheet->source, best->row.items->at, DIAG_BAD_TABLE, "%.*s", STR_ARG(message));
    else
        diag_report(diags, DIAG_BAD_TABLE, place_of_file(request->file), "%.*s", STR_ARG(message));
    if (workbook->count > 1 || workbook->items->is_hidden)
        diag_note(diags, "the sheets are %.*s; a hidden one is read only if \"sheet\" in the rule names it",
                  STR_ARG(sheet_names(arena, workbook)));
    diag_note(diags, "fix: name the columns in one of the first %d filled rows, or change \"key\" in the rule",
              SEARCHED_ROWS);
}

static size_t rank_of(const Candidate *candidate) {
    return !candidate->sheet ? 0 : candidate->key ? 3 + (candidate->fields > 0) : 1 + (candidate->fields > 0);
}

// Without a key after an error.
static Candidate find_in_workbook(Arena *arena, const TableRequest *request, const Workbook *workbook) {
    Candidate best = {0};
    const Sheet *rival = NULL;
    VEC_EACH (const Sheet, sheet, workbook) {
        if (request->options.sheet.size && !sheet->separator ? !sheet_is_called(sheet, request->options.sheet)
                                                             : sheet->is_hidden)
            continue;
        Candidate found = find_in_sheet(request, sheet);
        if (rank_of(&found) > rank_of(&best)) {
            best = found;
            rival = NULL;
        } else if (rank_of(&found) == rank_of(&best) && !rival) {
            rival = sheet;
        }
    }
    if (!best.key) {
        report_no_header(arena, request, workbook, &best);
    } else if (rival) {
        diag_report(request->diags, DIAG_AMBIGUOUS, place_of_file(request->file),
                    "it is ambiguous which sheet is the table: both \"%.*s\" and \"%.*s\" have its header",
                    STR_ARG(best.sheet->source.name), STR_ARG(rival->source.name));
        diag_note(request->diags, "fix: add \"sheet\": %.*s to the rule's \"table\"",
                  STR_ARG(json_quoted(arena, best.sheet->source.name)));
        best.key = NULL;
    }
    return best;
}

// Text files cannot merge cells, so there a group's name stands above its first column only.
static FieldPath path_of(Arena *arena, const Type *type, const Candidate *found, const Cell *cell, const Cell *group) {
    FieldPath own = field_path_find(arena, type, cell->text);
    const Cell *over_key = found->key->joins_above ? NULL : row_cell(found->above, found->key->at.column);
    bool is_title = group && over_key && str_equal(group->text, over_key->text);
    bool may_join = group && !is_title && !cell->joins_above &&
                    (own.outcome != PATH_FOUND || row_cell(found->above, cell->at.column));
    if (!may_join)
        return own;
    FieldPath outer = field_path_find(arena, type, group->text);
    Str start =
        outer.outcome == PATH_FOUND ? field_path_text(arena, &outer) : header_without_remark(cell_trim(group->text));
    FieldPath joined = field_path_find(
        arena, type,
        str_format(arena, "%.*s.%.*s", STR_ARG(str_prefix(start, 256)), STR_ARG(str_prefix(cell->text, 256))));
    return joined.outcome == PATH_FOUND && joined.steps.count > 1 ? joined : own;
}

static bool is_ignored(const TableOptions *options, const Cell *cell) {
    Str text = cell_trim(cell->text);
    for (size_t i = 0; i < options->ignored.count; i++)
        if (name_matches(text, options->ignored.items[i]) || glob_matches(options->ignored.items[i], text))
            return true;
    return cell_is_comment(cell);
}

// A slip of the hand would lose a whole column, so that is an error. Any other column is taken for notes.
static void report_unknown(Arena *arena, const TableRequest *request, const Header *header, const TableColumn *column) {
    const Type *type = request->type;
    Str text = cell_trim(column->header->text);
    Suggestions unfilled = {.wrong = header_without_remark(text)};
    bool *is_filled = ARENA_ARRAY(arena, bool, type->fields.count);
    for (size_t i = 0; i < header->columns.count; i++)
        is_filled[header->columns.items[i].path.steps.items->order] = true;
    for (size_t i = 0; i < type->fields.count; i++)
        if (!is_filled[i] || (type->fields.items[i].type->kind >= TYPE_ARRAY && str_find(text, '.') != NOT_FOUND))
            suggest_offer(&unfilled, type->fields.items[i].name);
    const SheetSource *source = &header->sheet->source;
    CellPosition at = column->header->at;
    if (column->path.outcome == PATH_AMBIGUOUS) {
        cell_report(request->diags, source, at, DIAG_AMBIGUOUS,
                    "\"%.*s\" is ambiguous, since several fields of %.*s fit; spell it as the struct does",
                    STR_ARG(text), STR_ARG(type->name));
        return;
    }
    bool is_slip = column->path.outcome == PATH_BAD_PART || suggest_is_close(&unfilled);
    cell_report(request->diags, source, at, is_slip ? DIAG_UNKNOWN_FIELD : DIAG_TABLE_SKIPPED,
                "%.*s has no field \"%.*s\"%s%.*s", STR_ARG(type->name), STR_ARG(text),
                is_slip ? "" : ", so this column is left out",
                STR_ARG(column->path.outcome == PATH_BAD_PART ? (Str){0} : suggest_text(arena, &unfilled)));
    diag_note(request->diags,
              "fix: if it is not for the game, start its header with \"#\", or list it under \"ignore\" in the rule");
}

static int compare_columns(const void *a, const void *b) {
    const TableColumn *first = a;
    const TableColumn *second = b;
    int order = field_path_compare(&first->path, &second->path);
    return order ? order : COMPARE(first->header->at.column, second->header->at.column);
}

// In their order, two columns that overlap are neighbours.
static void check_overlaps(Arena *arena, const TableRequest *request, const Header *header) {
    for (size_t i = 1; i < header->columns.count; i++) {
        const TableColumn *before = &header->columns.items[i - 1];
        const TableColumn *column = &header->columns.items[i];
        size_t shared = field_path_shared(&before->path, &column->path);
        if (shared == before->path.steps.count ||
            before->path.steps.items[shared].is_in_list != column->path.steps.items[shared].is_in_list)
            cell_report(request->diags, &header->sheet->source, column->header->at, DIAG_SET_TWICE,
                        "this column and that of %.*s both set %.*s; remove one",
                        STR_ARG(cell_name(arena, before->header->at)), STR_ARG(field_path_text(arena, &column->path)));
    }
}

static void read_columns(Arena *arena, const TableRequest *request, const Candidate *found, Header *header) {
    VEC(TableColumn) unknown = {0};
    size_t groups = 0;
    VEC_EACH (const Cell, cell, &found->row) {
        while (header->by_position.count <= cell->at.column)
            VEC_PUSH(arena, &header->by_position, COLUMN_UNNAMED);
        while (groups < found->above.count && found->above.items[groups].at.column <= cell->at.column)
            groups++;
        if (cell->joins_left)
            continue;
        *VEC_LAST(&header->by_position) = COLUMN_IGNORED;
        if (cell != found->key && is_ignored(&request->options, cell))
            continue;
        TableColumn column = {
            path_of(arena, request->type, found, cell, groups ? &found->above.items[groups - 1] : NULL), cell};
        if (column.path.outcome == PATH_FOUND)
            VEC_PUSH(arena, &header->columns, column);
        else if (cell != found->key)
            VEC_PUSH(arena, &unknown, column);
    }
    VEC_SORT(&header->columns, compare_columns);
    for (uint32_t i = 0; i < header->columns.count; i++)
        header->by_position.items[header->columns.items[i].header->at.column] = i;
    for (size_t i = 0; i < MIN(unknown.count, TABLE_MAX_ERRORS); i++)
        report_unknown(arena, request, header, &unknown.items[i]);
}

bool header_read(Arena *arena, const TableRequest *request, const Workbook *workbook, Header *header) {
    size_t errors = request->diags->error_count;
    Candidate found = find_in_workbook(arena, request, workbook);
    *header = (Header){found.sheet, found.row, .key = found.key};
    if (!found.key)
        return false;
    read_columns(arena, request, &found, header);
    check_overlaps(arena, request, header);
    return request->diags->error_count == errors;
}
