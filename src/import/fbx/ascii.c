// Turns ASCII FBX into binary records.
//
// Lines mean nothing: a word before a colon starts a record, and all else up to the next one is its values.
#include "base/number.h"
#include "base/text.h"
#include "import/fbx/records.h"

#include <math.h>

enum { MAX_DEPTH = 64, RECORD_HEADER_SIZE = 25 };

typedef struct Converter {
    Import *import;
    Str text;
    size_t at;
    Buffer out;
} Converter;

static Place place_here(const Converter *converter) {
    return (Place){converter->import->request->file, converter->text, converter->at, 1};
}

_Noreturn static void fail(Converter *converter, const char *message) {
    bool at_end = converter->at >= converter->text.size;
    import_fail(converter->import, DIAG_SCENE_DAMAGED, place_here(converter), "%s%s",
                at_end ? "the file is cut short: " : "", message);
}

// Past blanks, commas and comments. Zero at the end.
static char peek(Converter *converter) {
    Str text = converter->text;
    for (; converter->at < text.size; converter->at++) {
        char c = text.data[converter->at];
        if (c == ';')
            while (converter->at + 1 < text.size && text.data[converter->at + 1] != '\n' &&
                   text.data[converter->at + 1] != '\r')
                converter->at++;
        else if (c != ',' && !char_is_space(c))
            return c;
    }
    return 0;
}

static bool ends_word(char c) {
    return (unsigned char)c <= ' ' || c == ',' || c == ':' || c == '{' || c == '}' || c == '"' || c == ';';
}

static Str peek_word(const Converter *converter) {
    Str rest = str_skip(converter->text, converter->at);
    size_t size = 0;
    while (size < rest.size && !ends_word(rest.data[size]))
        size++;
    return str_prefix(rest, size);
}

static bool is_record_name(const Converter *converter, Str word) {
    Str after = str_skip(converter->text, converter->at + word.size);
    while (after.size && after.data[0] == ' ')
        after = str_skip(after, 1);
    return word.size > 0 && after.size > 0 && after.data[0] == ':';
}

static void add_u32(Buffer *out, size_t value) {
    uint32_t narrow = (uint32_t)value;
    buffer_add_bytes(out, &narrow, sizeof narrow);
}

// C libraries spell these 1.#INF, -1.#IND, inf, nan(ind) and so on.
static bool read_non_finite(Str word, Number *number) {
    bool negative = str_starts_with(word, "-");
    Str rest = str_skip(word, negative || str_starts_with(word, "+"));
    bool old_style = str_starts_with(str_skip(rest, 1), ".#");
    Str stem = str_prefix(str_skip(rest, old_style ? 3 : str_starts_with(rest, "s") || str_starts_with(rest, "q")), 3);
    bool infinite = str_equal_folded(stem, STR("inf"));
    *number = (Number){.real = !infinite ? NAN : negative ? -INFINITY : INFINITY};
    return infinite || old_style || str_equal_folded(stem, STR("nan"));
}

// Integers up to 2^64 keep their bits: ids are written signed or unsigned.
static bool take_number(Converter *converter, Number *number, int64_t *bits) {
    Str rest = str_skip(converter->text, converter->at);
    size_t size = number_scan(rest, number);
    if (size == 0 || (size < rest.size && !ends_word(rest.data[size]))) {
        Str word = peek_word(converter);
        size = word.size;
        if (!read_non_finite(word, number))
            return false;
    }
    converter->at += size;
    *bits = (int64_t)(number->negative ? 0 - number->magnitude : number->magnitude);
    return true;
}

static void widen_to_doubles(char *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t integer;
        memcpy(&integer, items + i * 8, 8);
        double real = (double)integer;
        memcpy(items + i * 8, &real, 8);
    }
}

// *3 { a: 1,2,3 }
static void convert_array(Converter *converter) {
    Buffer *out = &converter->out;
    Number declared;
    int64_t bits;
    converter->at++;
    if (!take_number(converter, &declared, &bits) || peek(converter) != '{')
        fail(converter, "expected an array's length and {");
    converter->at++;
    if (peek(converter) == 'a' && is_record_name(converter, STR("a")))
        converter->at += str_find(str_skip(converter->text, converter->at), ':') + 1;
    size_t header = out->size;
    buffer_fill(out, 0, 13);
    bool integers = true;
    uint32_t count = 0;
    for (; peek(converter) != '}'; count++) {
        Number number;
        if (!take_number(converter, &number, &bits))
            fail(converter, "expected a number or }");
        if (integers && !number.is_integer)
            widen_to_doubles(out->data + header + 13, count);
        integers &= number.is_integer;
        buffer_add_bytes(out, integers ? (void *)&bits : (void *)&number.real, 8);
    }
    if (count != declared.real)
        fail(converter, "this array does not have as many numbers as it declares");
    converter->at++;
    uint32_t size = count * 8;
    out->data[header] = integers ? 'l' : 'd';
    memcpy(out->data + header + 1, &count, 4);
    memcpy(out->data + header + 9, &size, 4);
}

static void convert_string(Converter *converter) {
    Str rest = str_skip(converter->text, converter->at + 1);
    size_t size = str_find(rest, '"');
    if (size == NOT_FOUND)
        fail(converter, "this string never ends; the file may be cut short");
    buffer_add_char(&converter->out, 'S');
    add_u32(&converter->out, size);
    buffer_add(&converter->out, str_prefix(rest, size));
    converter->at += size + 2;
}

// False at whatever follows the values.
static bool convert_value(Converter *converter) {
    char first = peek(converter);
    Number number;
    int64_t bits;
    if (first == '"') {
        convert_string(converter);
    } else if (first == '*') {
        convert_array(converter);
    } else if (ends_word(first) || (!char_is_digit(first) && is_record_name(converter, peek_word(converter)))) {
        return false;
    } else if (take_number(converter, &number, &bits)) {
        buffer_add_char(&converter->out, number.is_integer ? 'L' : 'D');
        buffer_add_bytes(&converter->out, number.is_integer ? (void *)&bits : (void *)&number.real, 8);
    } else if (char_is_letter(first)) {
        buffer_add_char(&converter->out, 'C');
        buffer_add_char(&converter->out, first);
        converter->at += peek_word(converter).size;
    } else {
        fail(converter, "expected a number, a string or a name");
    }
    return true;
}

static void convert_record(Converter *converter, int depth) {
    Buffer *out = &converter->out;
    Str name = peek_word(converter);
    if (!is_record_name(converter, name) || name.size > UINT8_MAX)
        fail(converter, depth > 0 ? "expected a name and a colon, or }" : "expected a name and a colon");
    if (depth >= MAX_DEPTH)
        import_fail(converter->import, DIAG_LIMIT, place_here(converter),
                    "records are nested deeper than the limit of %d", MAX_DEPTH);
    size_t start = out->size;
    uint64_t header[3] = {0, converter->at, 0};
    buffer_fill(out, 0, sizeof header);
    buffer_add_char(out, (char)name.size);
    buffer_add(out, name);
    converter->at += str_find(str_skip(converter->text, converter->at), ':') + 1;
    while (convert_value(converter))
        header[2] = out->size - start - RECORD_HEADER_SIZE - name.size;
    if (peek(converter) == '{') {
        for (converter->at++; peek(converter) != '}';)
            convert_record(converter, depth + 1);
        converter->at++;
    } else if (!peek(converter) && header[2] == 0) {
        fail(converter, "expected a value or {");
    }
    if (out->size >= INT32_MAX)
        import_fail(converter->import, DIAG_LIMIT, (Place){0}, "the file holds more than 2 GiB; export it as binary");
    header[0] = out->size;
    memcpy(out->data + start, header, sizeof header);
}

// "; FBX 6.1.0 project file"
static uint32_t version_from_comment(Str text) {
    if (!str_starts_with(text, "; FBX ") || text.size < 9 || !char_is_digit(text.data[6]) ||
        !char_is_digit(text.data[8]))
        return 0;
    return (uint32_t)(text.data[6] - '0') * 1000 + (uint32_t)(text.data[8] - '0') * 100;
}

void fbx_convert_ascii(FbxFile *file) {
    Import *import = file->import;
    Converter converter = {import, text_decode(&import->working, file->bytes), 0, {.arena = &import->working}};
    buffer_fill(&converter.out, 0, file->first_record);
    while (peek(&converter))
        convert_record(&converter, 0);
    if (str_find(converter.text, 0) != NOT_FOUND && converter.at < converter.text.size)
        fail(&converter, "the text has a zero byte");
    buffer_fill(&converter.out, 0, RECORD_HEADER_SIZE);
    file->bytes = buffer_text(&converter.out);
    file->text = converter.text;
    file->wide_headers = true;
    FbxValue version = fbx_child_value(file, fbx_child(file, fbx_root(file), "FBXHeaderExtension"), "FBXVersion");
    file->version = version.kind ? (uint32_t)version.integer : version_from_comment(file->text);
}
