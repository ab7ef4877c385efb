#include "import/table/values.h"

#include "import/table/lists.h"
#include "import/table/names.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN = 60 };

static Str refuse(const CellReader *reader, DiagCode code, Str text, const char *problem, const char *fix) {
    cell_report(reader->diags, reader->source, reader->cell->at, code, "\"%.*s%s\" %s",
                STR_ARG(str_prefix(text, SHOWN)), text.size > SHOWN ? "..." : "", problem);
    diag_note(reader->diags, "fix: %s", fix);
    return (Str){0};
}

static Str refuse_rounded(const CellReader *reader, Str text) {
    return refuse(reader, DIAG_AMBIGUOUS, text, "is ambiguous: spreadsheets round long numbers, so digits may be lost",
                  "format the column as text, and type the number again");
}

// A formula that shows 30 may have stored 29.999999999999996.
static Str stored_number(const CellReader *reader, Str text, bool is_whole) {
    Buffer out = {.arena = reader->arena};
    Number number;
    if (!number_parse(text, &number) || !isfinite(number.real))
        return json_quoted(reader->arena, text);
    if (is_whole && number_may_be_rounded(text, false))
        return refuse_rounded(reader, text);
    if (number.is_integer) {
        buffer_add_text(&out, number.negative ? "-" : "");
        buffer_add_uint(&out, number.magnitude);
    } else if (is_whole && fabs(number.real - round(number.real)) <= MIN(fabs(number.real) * 4e-15, 1e-3)) {
        buffer_add_int(&out, llround(number.real));
    } else {
        buffer_add_double(&out, number.real);
    }
    return buffer_text(&out);
}

static Str number_json(const CellReader *reader, Str text, bool is_whole) {
    Buffer out = {.arena = reader->arena};
    if (reader->cell->kind == CELL_NUMBER)
        return stored_number(reader, text, is_whole);
    if (reader->cell->kind == CELL_DATE)
        return refuse(reader, DIAG_WRONG_TYPE, text, "is a date or time, and this column holds numbers",
                      "a spreadsheet may take 1.5 or 1/2 for a date; format the cell as a number, and type it again");
    NumberOutcome outcome = number_from_cell(&out, text, reader->notation, is_whole);
    if (outcome == NUMBER_AMBIGUOUS)
        return refuse(reader, DIAG_AMBIGUOUS, text,
                      "is ambiguous: its mark may stand before decimals or between thousands",
                      "add \"decimal\": \",\" or \"decimal\": \".\" to the rule's \"table\"");
    if (outcome == NUMBER_NONE && number_decimal_shown(reader->arena, text))
        return refuse(reader, DIAG_WRONG_TYPE, text,
                      str_format(reader->arena, "is no number where decimals follow \"%c\", %.*s",
                                 reader->notation.decimal, STR_ARG(reader->decimal_reason))
                          .data,
                      "write all the table's numbers in one way");
    if (outcome == NUMBER_NONE)
        return json_quoted(reader->arena, text);
    return is_whole && number_may_be_rounded(buffer_text(&out), true) ? refuse_rounded(reader, text)
                                                                      : buffer_text(&out);
}

// Spreadsheets write their own language's words into text files.
static Str bool_json(const CellReader *reader, Str text) {
    static const char *const words[][2] = {
        {"true", "false"}, {"1", "0"},        {"yes", "no"},          {"y", "n"},
        {"on", "off"},     {"x", "-"},        {"wahr", "falsch"},     {"ja", "nein"},
        {"vrai", "faux"},  {"oui", "non"},    {"verdadero", "falso"}, {"verdadeiro", "falso"},
        {"vero", "falso"}, {"waar", "onwaar"}};
    text = reader->cell->kind == CELL_NUMBER ? stored_number(reader, text, true) : text;
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++)
        if (str_equal_folded(text, str_from(words[i / 2][i % 2])))
            return str_from(words[0][i % 2]);
    return text.data ? json_quoted(reader->arena, text) : text;
}

// What all of an enum's names start with, such as "TEAM_".
static size_t shared_prefix(const Type *type) {
    Str prefix = type->enumerators.items[0].name;
    for (size_t i = 0; i < type->enumerators.count; i++)
        while (prefix.size && !(str_ends_with(prefix, "_") &&
                                str_equal(str_prefix(type->enumerators.items[i].name, prefix.size), prefix)))
            prefix.size--;
    return prefix.size;
}

// Null if there is none, or if `is_shared`.
static const Enumerator *find_enumerator(const Type *type, Str text, bool *is_shared) {
    const Enumerator *found = type_find_enumerator(type, text);
    for (int round = 0; round < 2 && !found; round++) {
        size_t prefix = round ? shared_prefix(type) : 0;
        for (size_t i = 0; i < type->enumerators.count; i++) {
            const Enumerator *next = &type->enumerators.items[i];
            bool fits = name_matches(text, str_skip(next->name, prefix));
            for (size_t k = 0; k < next->former_names.count; k++)
                fits |= name_matches(text, next->former_names.items[k]);
            *is_shared |= fits && found && found->bits != next->bits;
            found = fits ? next : found;
        }
    }
    return *is_shared ? NULL : found;
}

static Str enum_json(const CellReader *reader, const Type *type, Str text) {
    bool is_shared = false;
    const Enumerator *found = find_enumerator(type, text, &is_shared);
    Number number;
    if (is_shared)
        return refuse(reader, DIAG_AMBIGUOUS, text, "is ambiguous, since several names fit",
                      "spell it as the enum does");
    for (size_t i = 0; !found && i < type->enumerators.count && number_parse(text, &number); i++)
        found = number.real == (double)(int64_t)type->enumerators.items[i].bits ? &type->enumerators.items[i] : NULL;
    return json_quoted(reader->arena, found ? found->name : text);
}

static bool has_any(Str text, const char *marks) {
    while (*marks && str_find(text, *marks) == NOT_FOUND)
        marks++;
    return *marks != 0;
}

static Str flags_json(const CellReader *reader, const Type *type, Str text) {
    Buffer out = {.arena = reader->arena};
    JsonWriter writer = {.out = &out};
    Number number;
    if (number_parse(text, &number) && number.real >= 0 && number.real < 0x1p53 && number.real == floor(number.real)) {
        uint64_t known = 0;
        for (size_t i = 0; i < type->enumerators.count; i++)
            known |= type->enumerators.items[i].bits & ~(uint64_t)number.real ? 0 : type->enumerators.items[i].bits;
        value_write(&writer, type, &(Value){VALUE_SET, .bits = known}, NULL);
        return known == (uint64_t)number.real ? buffer_text(&out) : json_quoted(reader->arena, text);
    }
    bool has_marks = has_any(text, "|,;+\n") || find_enumerator(type, text, &(bool){false});
    StrVec names = list_split(reader->arena, text, has_marks ? STR("|,;+\n") : STR(" \t"));
    json_begin_array(&writer);
    for (size_t i = 0; i < names.count; i++) {
        Str name = enum_json(reader, type, names.items[i]);
        if (!name.data)
            return name;
        json_write_raw(&writer, name);
    }
    json_end_array(&writer);
    return buffer_text(&out);
}

static Str text_json(CellReader *reader, const Type *type, Str text);

static bool has_no_fractions(const Type *type) {
    if (type->kind != TYPE_STRUCT)
        return type->item->kind == TYPE_INTEGER;
    for (size_t i = 0; i < type->fields.count; i++)
        if (type->fields.items[i].type->kind == TYPE_FLOAT)
            return false;
    return true;
}

// A struct's items are its fields, in their order.
static Str items_json(CellReader *reader, const Type *type, Str text) {
    bool is_struct = type->kind == TYPE_STRUCT;
    const Type *item = is_struct ? type->fields.items[0].type : type->item;
    size_t count = is_struct ? type->fields.count : type->count;
    StrVec items = list_split(reader->arena, text, has_any(text, "|;\n") ? STR("|;\n") : STR(","));
    if (type_is_number(item) && reader->cell->kind == CELL_TEXT && !has_any(text, "|;\n") &&
        !list_split_numbers(reader->arena, text, reader->notation,
                            (ListShape){count, has_no_fractions(type), type->is_rotation}, &items))
        return refuse(reader, DIAG_AMBIGUOUS, text,
                      "is ambiguous: a comma or space may stand inside a number or between items",
                      "put \"|\" between the items, or after a single one");
    if (is_struct && items.count != count)
        return json_quoted(reader->arena, text);
    Buffer out = {.arena = reader->arena};
    JsonWriter writer = {.out = &out};
    (is_struct ? json_begin_object : json_begin_array)(&writer);
    for (size_t i = 0; i < items.count; i++) {
        Str json = text_json(reader, is_struct ? type->fields.items[i].type : item, items.items[i]);
        if (!json.data)
            return json;
        json_write_raw(is_struct ? json_write_key(&writer, type->fields.items[i].name) : &writer, json);
    }
    (is_struct ? json_end_object : json_end_array)(&writer);
    return type->is_rotation && items.count == 3 ? str_format(reader->arena, "{\"euler\": %s}", buffer_text(&out).data)
                                                 : buffer_text(&out);
}

// Null unless the text is JSON.
static Str written_json(const CellReader *reader, Str text) {
    Json json = json_parse(reader->arena, reader->source->file, text, (JsonOptions){0}, NULL);
    return json_exists(json) ? json_compact(reader->arena, json) : (Str){0};
}

static Str compound_json(CellReader *reader, const Type *type, Str text) {
    size_t bracket = str_find(STR("[{("), text.data[0]);
    Str json = bracket < 2 ? written_json(reader, text) : (Str){0};
    if (json.data)
        return json;
    if (bracket != NOT_FOUND && text.data[text.size - 1] == "]})"[bracket] &&
        str_find(str_skip(text, 1), text.data[0]) == NOT_FOUND)
        text = cell_trim((Str){text.data + 1, text.size - 2});
    if (type->kind == TYPE_FLAGS)
        return flags_json(reader, type, text);
    return type->kind == TYPE_STRUCT && !type->fields.count ? json_quoted(reader->arena, text)
                                                            : items_json(reader, type, text);
}

// Spreadsheets show fifteen digits. What a file has beyond them is noise.
static Str shown_number(const CellReader *reader, Str text) {
    Number number;
    if (!number_parse(text, &number) || number.is_integer || fabs(number.real) >= 1e15)
        return stored_number(reader, text, true);
    char digits[32];
    snprintf(digits, sizeof digits, "%.*e", DBL_DIG - 1, number.real);
    Buffer out = {.arena = reader->arena};
    buffer_add_double(&out, strtod(digits, NULL));
    return stored_number(reader, buffer_text(&out), true);
}

static Str string_json(const CellReader *reader, Str text) {
    if (reader->cell->kind == CELL_NUMBER)
        text = shown_number(reader, text);
    return text.data ? json_quoted(reader->arena, text) : text;
}

static Str any_json(const CellReader *reader, Str text) {
    Str json = reader->cell->kind == CELL_NUMBER ? stored_number(reader, text, true) : written_json(reader, text);
    return json.data || reader->cell->kind == CELL_NUMBER ? json : json_quoted(reader->arena, text);
}

static Str reference_json(const CellReader *reader, Str text) {
    if (str_is(text, "null"))
        return text;
    return json_quoted(reader->arena,
                       str_starts_with(text, "#")
                           ? str_format(reader->arena, "%.*s%.*s", STR_ARG(reader->table_name), STR_ARG(text))
                           : text);
}

static Str text_json(CellReader *reader, const Type *type, Str text) {
    switch (type->kind) {
    case TYPE_BOOL: return bool_json(reader, text);
    case TYPE_INTEGER:
    case TYPE_FLOAT: return number_json(reader, text, type->kind == TYPE_INTEGER);
    case TYPE_ENUM: return enum_json(reader, type, text);
    case TYPE_CHARS:
    case TYPE_STRING: return string_json(reader, text);
    case TYPE_ENTITY:
    case TYPE_ASSET: return reference_json(reader, text);
    case TYPE_ANY: return any_json(reader, text);
    default: return compound_json(reader, type, text);
    }
}

Str cell_json(CellReader *reader, const Cell *cell, const Type *type) {
    bool keeps_spaces = cell->kind == CELL_TEXT && (type->kind == TYPE_STRING || type->kind == TYPE_CHARS);
    reader->cell = cell;
    if (cell->kind == CELL_ERROR)
        return refuse(reader, DIAG_BAD_TABLE, cell->text, "is the error of a formula",
                      "correct the formula, or clear the cell");
    if (cell->kind != CELL_UNCALCULATED)
        return text_json(reader, type, keeps_spaces ? cell->text : cell_trim(cell->text));
    cell_report(reader->diags, reader->source, cell->at, DIAG_BAD_TABLE, "this formula has no stored value");
    diag_note(reader->diags, "fix: open the file in a spreadsheet program, have it calculate, and save it");
    return (Str){0};
}
