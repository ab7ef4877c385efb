#include "import/fbx/records.h"

#include "base/text.h"

#include <math.h>

enum { HEADER_SIZE = 27, BYTE_ORDER_AT = 22, VERSION_AT = 23, FIRST_WIDE_VERSION = 7500 };

uint64_t fbx_load_bits(const FbxFile *file, const char *bytes, size_t width) {
    uint64_t bits = 0;
    if (!file->big_endian)
        memcpy(&bits, bytes, width);
    else
        for (size_t i = 0; i < width; i++)
            bits = bits << 8 | (unsigned char)bytes[i];
    return bits;
}

Place fbx_place(const FbxFile *file, FbxRecord record) {
    Place place = place_of_file(file->import->request->file);
    // Converted records keep their offset in the text where binary ones count their values.
    if (file->text.data && record.start)
        place = (Place){place.file, file->text, (size_t)fbx_load_bits(file, file->bytes.data + record.start + 8, 8),
                        fbx_name(file, record).size};
    return place;
}

void fbx_fail(const FbxFile *file, FbxRecord record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(&file->import->working, format, arguments);
    va_end(arguments);
    if (!file->text.data && record.start)
        message = str_format(&file->import->working, "%.*s, at byte %u", STR_ARG(message), record.start);
    import_fail(file->import, DIAG_SCENE_DAMAGED, fbx_place(file, record), "%.*s", STR_ARG(message));
}

_Noreturn static void fail_cut(const FbxFile *file, uint32_t offset) {
    import_fail(file->import, DIAG_SCENE_DAMAGED, (Place){0},
                "the file is cut short: it ends at byte %zu, inside the record that starts at byte %u",
                file->bytes.size, offset);
}

void fbx_open(Import *import, FbxFile *file) {
    Str bytes = import->request->bytes;
    *file = (FbxFile){.import = import, .bytes = bytes, .first_record = HEADER_SIZE};
    if (!str_starts_with(bytes, "Kaydara FBX Binary")) {
        fbx_convert_ascii(file);
        return;
    }
    if (bytes.size < HEADER_SIZE)
        fail_cut(file, 0);
    if (bytes.data[strlen("Kaydara FBX Binary  ")] != 0)
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0},
                    "the header's bytes are changed, as if this binary file was copied or saved as text");
    file->big_endian = bytes.data[BYTE_ORDER_AT] != 0;
    file->version = (uint32_t)fbx_load_bits(file, bytes.data + VERSION_AT, 4);
    file->wide_headers = file->version >= FIRST_WIDE_VERSION;
}

FbxRecord fbx_root(const FbxFile *file) {
    uint32_t first = (uint32_t)file->first_record;
    return (FbxRecord){.values = first, .children = first, .end = UINT32_MAX};
}

FbxRecord fbx_record_at(const FbxFile *file, uint32_t offset, uint32_t parent_end) {
    uint32_t width = file->wide_headers ? 8 : 4;
    uint32_t header_size = 3 * width + 1;
    bool at_top = parent_end == UINT32_MAX;
    if (offset >= parent_end)
        return (FbxRecord){0};
    if (at_top && (uint64_t)offset + header_size > file->bytes.size)
        fail_cut(file, offset);
    if (!at_top && parent_end - offset < header_size)
        fbx_fail(file, (FbxRecord){.start = offset}, "a record does not fit in its parent");
    const char *header = file->bytes.data + offset;
    uint64_t end = file->wide_headers ? fbx_load_bits(file, header, 8) : fbx_load_bits(file, header, 4);
    uint64_t values_size =
        file->wide_headers ? fbx_load_bits(file, header + 16, 8) : fbx_load_bits(file, header + 8, 4);
    uint32_t values = offset + header_size + (unsigned char)header[header_size - 1];
    if (end == 0 && values_size == 0 && values == offset + header_size)
        return (FbxRecord){0};
    // An exporter that cannot seek leaves the end at zero, which is harmless in a record without children.
    if (end == 0 && values_size < file->bytes.size)
        end = values + values_size;
    if (at_top && end > file->bytes.size)
        fail_cut(file, offset);
    if (end > parent_end || end < values || values_size > end - values)
        fbx_fail(file, (FbxRecord){.start = offset}, "a record's lengths are impossible");
    return (FbxRecord){offset, values, values + (uint32_t)values_size, (uint32_t)end};
}

FbxRecord fbx_child(const FbxFile *file, FbxRecord parent, const char *name) {
    Str wanted = str_from(name);
    FBX_EACH_CHILD (child, file, parent)
        if (str_equal(fbx_name(file, child), wanted))
            return child;
    return (FbxRecord){0};
}

static inline const char *take_bytes(const FbxFile *file, FbxRecord *record, uint32_t size) {
    if (size > record->children - record->values)
        fbx_fail(file, *record, "a value runs past the end of its record");
    record->values += size;
    return file->bytes.data + record->values - size;
}

static inline uint64_t take_bits(const FbxFile *file, FbxRecord *record, uint32_t width) {
    return fbx_load_bits(file, take_bytes(file, record, width), width);
}

static FbxValue integer_value(int64_t integer) {
    return (FbxValue){.kind = FBX_INTEGER, .integer = integer, .real = (double)integer};
}

static FbxValue real_value(double real) {
    return (FbxValue){.kind = FBX_REAL, .integer = fabs(real) < 0x1p63 ? (int64_t)real : 0, .real = real};
}

static FbxValue take_sized(const FbxFile *file, FbxRecord *record, FbxValue value) {
    value.bytes.size = (size_t)take_bits(file, record, 4);
    value.bytes.data = take_bytes(file, record, (uint32_t)value.bytes.size);
    return value;
}

static FbxValue take_array(const FbxFile *file, FbxRecord *record, char type) {
    FbxValue array = {.kind = FBX_ARRAY, .type = type, .count = (uint32_t)take_bits(file, record, 4)};
    uint64_t encoding = take_bits(file, record, 4);
    if (encoding > 1)
        fbx_fail(file, *record, "an array has the unknown encoding %llu", (unsigned long long)encoding);
    array.compressed = encoding == 1;
    return take_sized(file, record, array);
}

FbxValue fbx_take_value(const FbxFile *file, FbxRecord *record) {
    if (record->values >= record->children)
        return (FbxValue){0};
    union {
        uint64_t bits;
        double real;
        float single;
    } number;
    char type = *take_bytes(file, record, 1);
    switch (type) {
    case 'S':
    case 'R': return take_sized(file, record, (FbxValue){.kind = FBX_BYTES});
    case 'I': return integer_value((int32_t)take_bits(file, record, 4));
    case 'L': return integer_value((int64_t)take_bits(file, record, 8));
    case 'Y': return integer_value((int16_t)take_bits(file, record, 2));
    case 'B':
    case 'Z': return integer_value((int8_t)take_bits(file, record, 1));
    case 'C':
        number.bits = take_bits(file, record, 1);
        return (FbxValue){.kind = FBX_LETTER, .integer = (int64_t)number.bits, .real = (double)number.bits};
    case 'D': number.bits = take_bits(file, record, 8); return real_value(number.real);
    case 'F': number.bits = take_bits(file, record, 4); return real_value(number.single);
    case 'b':
    case 'c':
    case 'i':
    case 'l':
    case 'f':
    case 'd': return take_array(file, record, type);
    default: fbx_fail(file, *record, "a value has the unknown type 0x%02x", (unsigned char)type);
    }
}

FbxValue fbx_child_value(const FbxFile *file, FbxRecord parent, const char *name) {
    FbxRecord child = fbx_child(file, parent, name);
    return fbx_take_value(file, &child);
}

Str fbx_text(const FbxFile *file, Str raw) {
    static const char *const escapes[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};
    Arena *arena = file->import->arena;
    if (!file->text.data)
        return text_repair(arena, raw);
    Buffer text = {.arena = arena};
    buffer_reserve(&text, raw.size);
    while (raw.size) {
        size_t escape = raw.data[0] == '&' ? 0 : COUNT_OF(escapes);
        while (escape < COUNT_OF(escapes) && !str_starts_with(raw, escapes[escape][0]))
            escape++;
        bool escaped = escape < COUNT_OF(escapes);
        buffer_add_char(&text, *(escaped ? escapes[escape][1] : raw.data));
        raw = str_skip(raw, escaped ? strlen(escapes[escape][0]) : 1);
    }
    return text_repair(arena, buffer_text(&text));
}
