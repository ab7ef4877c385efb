#include "base/text.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

size_t utf8_char_size(Str text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.size == 0 || bytes[0] < 0x80)
        return text.size > 0;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || size > text.size)
        return 0;
    uint32_t code = bytes[0] & (0xffU >> (size + 1));
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : size;
}

void buffer_add_utf8(Buffer *buffer, uint32_t code) {
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = REPLACEMENT_CHARACTER;
    int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    buffer_add_char(buffer, (char)(leads[following] | code >> (6 * following)));
    while (following-- > 0)
        buffer_add_char(buffer, (char)(0x80 | ((code >> (6 * following)) & 0x3f)));
}

static uint32_t wide_unit(const char *bytes, size_t width, bool big_endian) {
    uint32_t unit = 0;
    for (size_t i = 0; i < width; i++)
        unit = unit << 8 | (unsigned char)bytes[big_endian ? i : width - 1 - i];
    return unit;
}

static Str decode_wide(Arena *arena, Str bytes, size_t width, bool big_endian) {
    Buffer text = {.arena = arena};
    for (size_t at = 0; at + width <= bytes.size; at += width) {
        uint32_t code = wide_unit(bytes.data + at, width, big_endian);
        uint32_t next = at + 2 * width <= bytes.size ? wide_unit(bytes.data + at + width, width, big_endian) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += width;
        }
        if (at > 0 || code != 0xfeff)
            buffer_add_utf8(&text, code);
    }
    return buffer_text(&text);
}

typedef struct Encoding {
    size_t width;
    bool big_endian;
    bool has_bom;
} Encoding;

static Encoding encoding_of(Str bytes) {
    // Without a BOM, the first character of any format read here is ASCII, which gives the encoding away.
    for (size_t width = 4; width >= 2; width /= 2) {
        for (int big_endian = 0; big_endian < 2 && bytes.size >= width; big_endian++) {
            uint32_t first = wide_unit(bytes.data, width, big_endian);
            if (first == 0xfeff || (first >= '\t' && first < 0x7f))
                return (Encoding){width, big_endian, first == 0xfeff};
        }
    }
    return (Encoding){1, false, str_starts_with(bytes, "\xef\xbb\xbf")};
}

Str text_decode(Arena *arena, Str bytes) {
    Encoding encoding = encoding_of(bytes);
    if (encoding.width > 1)
        return decode_wide(arena, bytes, encoding.width, encoding.big_endian);
    return encoding.has_bom ? str_skip(bytes, 3) : bytes;
}

static void add_unit(Buffer *out, uint32_t unit, Encoding encoding) {
    for (size_t i = 0; i < encoding.width; i++)
        buffer_add_char(out, (char)(unit >> 8 * (encoding.big_endian ? encoding.width - 1 - i : i)));
}

Str text_encode_like(Arena *arena, Str text, Str original) {
    Encoding encoding = encoding_of(original);
    Buffer out = {.arena = arena};
    if (encoding.width == 1) {
        buffer_add_text(&out, encoding.has_bom ? "\xef\xbb\xbf" : "");
        buffer_add(&out, text);
        return buffer_text(&out);
    }
    if (encoding.has_bom)
        add_unit(&out, 0xfeff, encoding);
    for (size_t size; text.size; text = str_skip(text, size)) {
        size = MAX(utf8_char_size(text), 1);
        uint32_t code = (unsigned char)text.data[0] & (size == 1 ? 0xffU : 0xffU >> (size + 1));
        for (size_t i = 1; i < size; i++)
            code = code << 6 | ((unsigned char)text.data[i] & 0x3fU);
        bool is_pair = code > 0xffff && encoding.width == 2;
        if (is_pair)
            add_unit(&out, 0xd800 + ((code - 0x10000) >> 10), encoding);
        add_unit(&out, is_pair ? 0xdc00 + (code & 0x3ff) : code, encoding);
    }
    return buffer_text(&out);
}

Str shell_word(Arena *arena, Str text) {
    bool is_plain = text.size > 0 && text.data[0] != '~' && text.data[0] != '#';
    Buffer word = {.arena = arena};
    buffer_add_char(&word, '\'');
    for (size_t i = 0; i < text.size; i++) {
        is_plain &= char_is_word(text.data[i]) || str_find(STR("./-+:@~#"), text.data[i]) != NOT_FOUND;
        buffer_add(&word, text.data[i] == '\'' ? STR("'\\''") : (Str){text.data + i, 1});
    }
    buffer_add_char(&word, '\'');
    return is_plain ? text : buffer_text(&word);
}

Str text_repair(Arena *arena, Str text) {
    static const uint16_t from_0x80[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                           0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                           0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                           0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    size_t valid = 0;
    for (size_t size = 1; size && valid < text.size; valid += size)
        size = (unsigned char)text.data[valid] < 0x80 ? 1 : utf8_char_size(str_skip(text, valid));
    if (valid == text.size)
        return text;
    Buffer repaired = {.arena = arena};
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        buffer_add_utf8(&repaired, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
    }
    return buffer_text(&repaired);
}

void buffer_add_printable(Buffer *buffer, Str text) {
    while (text.size) {
        unsigned char first = (unsigned char)text.data[0];
        size_t size = utf8_char_size(text);
        bool is_c1_control = size == 2 && first == 0xc2 && (unsigned char)text.data[1] < 0xa0;
        if (first == '\n')
            buffer_add_text(buffer, "\\n");
        else if (size == 0 || first < ' ' || first == 0x7f || is_c1_control)
            buffer_format(buffer, "\\x%02x", is_c1_control ? (unsigned char)text.data[1] : first);
        else
            buffer_add(buffer, str_prefix(text, size));
        text = str_skip(text, MAX(size, 1));
    }
}

static int base64_digit(char c) {
    if (char_is_letter(c))
        return c >= 'a' ? c - 'a' + 26 : c - 'A';
    if (char_is_digit(c))
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Buffer *buffer, Str text) {
    uint32_t bits = 0;
    int bit_count = 0;
    buffer_reserve(buffer, text.size / 4 * 3 + 3);
    for (size_t i = 0; i < text.size; i++) {
        int digit = base64_digit(text.data[i]);
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (text.data[i] == '=') {
            bit_count = 0;
        } else if (!char_is_space(text.data[i])) {
            return false;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            buffer->data[buffer->size++] = (char)(bits >> bit_count);
        }
    }
    return true;
}

bool text_is_lfs_pointer(Str bytes) {
    Str text = str_starts_with(bytes, "\xef\xbb\xbf") ? str_skip(bytes, 3) : bytes;
    return str_starts_with(text, "version https://git-lfs.github.com/spec/");
}

const char *text_describe_content(Str bytes) {
    static const char *const signatures[][2] = {
        {"Kaydara FBX Binary", "a binary FBX file"},
        {"; FBX", "an ASCII FBX file"},
        {"glTF", "a GLB file"},
        {"BLENDER", "a Blender file"},
        {"\x89PNG", "a PNG image"},
        {"\xff\xd8\xff", "a JPEG image"},
        {"PK\x03\x04", "a zip archive"},
        {"\x1f\x8b", "a gzip archive"},
        {"\x28\xb5\x2f\xfd", "a zstd archive or a compressed Blender file"},
        {"%YAML", "a YAML file"},
        {"//Maya", "a Maya scene"},
        {"<", "an XML or HTML page"},
        {"{", "JSON text"},
    };
    if (bytes.size == 0)
        return "empty";
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (str_starts_with(bytes, signatures[i][0]))
            return signatures[i][1];
    return NULL;
}

Str fold_case(Str name, char *folded) {
    for (size_t i = 0; i < name.size; i++)
        folded[i] = char_lower(name.data[i]);
    return (Str){folded, name.size};
}

Str folded_copy(Arena *arena, Str name) {
    return fold_case(name, ARENA_RAW(arena, char, name.size));
}

Str text_with_newlines(Arena *arena, Str text, Str newline) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n')
            buffer_add(&out, newline);
        else if (!str_starts_with(str_skip(text, i), "\r\n"))
            buffer_add_char(&out, text.data[i]);
    }
    return buffer_text(&out);
}
