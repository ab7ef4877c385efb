#include "import/sheet/xlsx.h"

#include "base/number.h"
#include "base/text.h"

typedef enum StoredType {
    STORED_NUMBER,
    STORED_SHARED,
    STORED_INLINE,
    STORED_RESULT,
    STORED_BOOL,
    STORED_ERROR,
    STORED_DATE
} StoredType;

typedef struct SheetReader {
    XmlHandler handler;
    Builder *builder;
    const XlsxShared *shared;
    uint32_t next_row;
    CellPosition at;
    StoredType type;
    uint32_t style;
    bool has_formula;
    bool has_value;
    Buffer value;
    Buffer inline_text;
} SheetReader;

// The code of an escape at the start of the text, or -1.
static int32_t escape_at(Str text) {
    int32_t code = 0;
    if (text.size < strlen("_x0000_") || !str_starts_with(text, "_x") || text.data[6] != '_')
        return -1;
    for (size_t i = 2; i < 6 && code >= 0; i++)
        code = char_hex_digit(text.data[i]) < 0 ? -1 : code * 16 + char_hex_digit(text.data[i]);
    return code;
}

Str xlsx_text(Arena *arena, Str text) {
    if (str_find_text(text, STR("_x")) == NOT_FOUND && str_find(text, '\r') == NOT_FOUND)
        return str_copy(arena, text);
    Buffer out = {.arena = arena};
    while (text.size) {
        int32_t code = escape_at(text);
        char plain = text.data[0];
        text = str_skip(text, code < 0 ? 1 : strlen("_x0000_"));
        if (code >> 10 == 0xd800 >> 10 && escape_at(text) >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (escape_at(text) & 0x3ff));
            text = str_skip(text, strlen("_x0000_"));
        }
        if (code == '\r' || plain == '\r')
            buffer_add_text(&out, str_starts_with(text, "\n") || escape_at(text) == '\n' ? "" : "\n");
        else if (code >= 0)
            buffer_add_utf8(&out, (uint32_t)code);
        else
            buffer_add_char(&out, plain);
    }
    return buffer_text(&out);
}

// What a reference such as "C4" leaves out stays as it is.
static CellPosition position_of(Str reference, CellPosition at) {
    uint32_t column = 0;
    uint32_t row = 0;
    for (size_t i = 0; i < reference.size; i++) {
        char c = char_lower(reference.data[i]);
        if (char_is_letter(c))
            column = position_after(column * 26, (uint32_t)(c - 'a' + 1));
        else if (char_is_digit(c))
            row = position_after(row * 10, (uint32_t)(c - '0'));
    }
    return (CellPosition){.row = row ? row - 1 : at.row, .column = column ? column - 1 : at.column};
}

static void start_cell(SheetReader *reader, const XmlElement *element) {
    static const char *const types[] = {"n", "s", "inlineStr", "str", "b", "e", "d", NULL};
    size_t type = str_choice(xml_attribute(element, "t"), types);
    reader->at = position_of(xml_attribute(element, "r"), reader->at);
    reader->type = type == NOT_FOUND ? STORED_NUMBER : (StoredType)type;
    reader->style = xml_count(element, "s", 0);
    reader->has_formula = reader->has_value = false;
    reader->value.size = reader->inline_text.size = 0;
}

static void read_merge(Builder *builder, Str range) {
    CellPosition first = position_of(str_cut(&range, ':'), (CellPosition){0});
    CellPosition last = position_of(range, first);
    if (last.row >= first.row && last.column >= first.column)
        builder_merge(builder, (MergedRange){first, last.row - first.row + 1, last.column - first.column + 1});
}

static void start(XmlHandler *handler, const XmlElement *element) {
    SheetReader *reader = (SheetReader *)handler;
    Str name = element->name;
    if (str_is(name, "c")) {
        start_cell(reader, element);
    } else if (str_is(name, "v") || str_is(name, "t")) {
        handler->capture = str_is(name, "v") ? &reader->value : &reader->inline_text;
        reader->has_value = true;
    } else if (str_is(name, "f")) {
        reader->has_formula = true;
    } else if (str_is(name, "row")) {
        reader->at = (CellPosition){.row = xml_count(element, "r", reader->next_row + 1) - 1};
        reader->next_row = position_after(reader->at.row, 1);
    } else if (str_is(name, "mergeCell")) {
        read_merge(reader->builder, xml_attribute(element, "ref"));
    } else {
        handler->skips = str_is(name, "rPh") || str_is(name, "extLst") || str_is(name, "AlternateContent");
    }
}

static Cell shared_string(SheetReader *reader, Str value) {
    Number index;
    if (number_parse(value, &index) && index.is_integer && index.magnitude < reader->shared->strings.count)
        return (Cell){.text = reader->shared->strings.items[index.magnitude]};
    builder_fail(reader->builder, DIAG_BAD_TABLE,
                 "the file is damaged: in sheet \"%.*s\", cell %.*s names a string that the file lacks",
                 STR_ARG(VEC_LAST(&reader->builder->workbook)->source.name),
                 STR_ARG(cell_name(reader->builder->arena, reader->at)));
    return (Cell){0};
}

// Only its style tells a date from a number.
static Cell number_or_date(const SheetReader *reader, Str value) {
    const XlsxShared *shared = reader->shared;
    Arena *arena = reader->builder->arena;
    DateStyle style = reader->style < shared->styles.count ? shared->styles.items[reader->style] : STYLE_NUMBER;
    Number days;
    Str date = style != STYLE_NUMBER && number_parse(value, &days)
                   ? date_from_serial(arena, days.real, style, shared->is_from_1904)
                   : (Str){0};
    return date.size ? (Cell){.text = date, .kind = CELL_DATE}
                     : (Cell){.text = str_copy(arena, value), .kind = CELL_NUMBER};
}

static Cell finished_cell(SheetReader *reader) {
    Arena *arena = reader->builder->arena;
    Str value = str_trim(buffer_text(&reader->value));
    bool is_text = reader->type == STORED_INLINE || reader->type == STORED_RESULT || reader->inline_text.size;
    // Libraries that cannot calculate store nothing, or else a zero and the wish to have it replaced.
    if (reader->has_formula &&
        (is_text ? !reader->has_value : !value.size || (reader->shared->needs_calculating && str_is(value, "0"))))
        return (Cell){.kind = CELL_UNCALCULATED};
    if (is_text)
        return (Cell){
            .text = xlsx_text(arena, buffer_text(reader->inline_text.size ? &reader->inline_text : &reader->value))};
    if (!value.size)
        return (Cell){0};
    switch (reader->type) {
    case STORED_SHARED: return shared_string(reader, value);
    case STORED_BOOL: return (Cell){.text = bool_cell_text(value), .kind = CELL_BOOL};
    case STORED_ERROR: return (Cell){.text = str_copy(arena, value), .kind = CELL_ERROR};
    case STORED_DATE: return (Cell){.text = date_from_timestamp(arena, value), .kind = CELL_DATE};
    default: return number_or_date(reader, value);
    }
}

static void end(XmlHandler *handler, Str name) {
    SheetReader *reader = (SheetReader *)handler;
    if (!str_is(name, "c"))
        return;
    Cell cell = finished_cell(reader);
    cell.at = reader->at;
    builder_add(reader->builder, cell, 1, 1);
    reader->at.column = position_after(reader->at.column, 1);
}

void xlsx_read_sheet(OfficePackage *package, Str part, const XlsxShared *shared) {
    Arena *arena = package->builder->arena;
    SheetReader reader = {{.start = start, .end = end},
                          package->builder,
                          shared,
                          .value = {.arena = arena},
                          .inline_text = {.arena = arena}};
    office_package_parse(package, part, &reader.handler);
}
