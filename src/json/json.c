// Reading values out of parsed text, which is known to be well formed.
#include "json/json.h"

#include "base/text.h"
#include "json/scan.h"

size_t json_count(Json container) {
    size_t count = 0;
    JSON_EACH (item, container)
        count++;
    return count;
}

static Str quoted_at(const JsonDocument *document, size_t offset) {
    const char *start = document->text.data + offset;
    const char *at = start + 1;
    while (*at != '"')
        at += *at == '\\' ? 2 : 1;
    return (Str){start, (size_t)(at + 1 - start)};
}

static uint32_t hex_unit(const char *digits) {
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++)
        unit = unit << 4 | (uint32_t)char_hex_digit(digits[i]);
    return unit;
}

static Str unescape(Arena *arena, Str text) {
    static const char letters[] = "bfnrt";
    Buffer out = {.arena = arena};
    buffer_reserve(&out, text.size);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '\\') {
            buffer_add_char(&out, text.data[i]);
        } else if (text.data[++i] != 'u') {
            const char *letter = strchr(letters, text.data[i]);
            buffer_add_char(&out, *(letter ? &"\b\f\n\r\t"[letter - letters] : &text.data[i]));
        } else {
            uint32_t code = hex_unit(text.data + i + 1);
            i += 4;
            uint32_t next = str_starts_with(str_skip(text, i + 1), "\\u") ? hex_unit(text.data + i + 3) : 0;
            if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
                i += 6;
            }
            buffer_add_utf8(&out, code);
        }
    }
    return buffer_text(&out);
}

static Str string_at(const JsonDocument *document, size_t offset) {
    Str quoted = quoted_at(document, offset);
    Str inner = {quoted.data + 1, quoted.size - 2};
    return str_find(inner, '\\') == NOT_FOUND ? inner : unescape(document->arena, inner);
}

Str json_key(Json member) {
    return member.node && member.node->key ? string_at(member.document, member.node->key) : (Str){0};
}

// Keys are short, and a call of memcmp costs more than comparing them.
static inline bool starts_with_key(const char *written, Str key) {
    size_t at = 0;
    for (; at + 4 <= key.size; at += 4)
        if (memcmp(written + at, key.data + at, 4) != 0)
            return false;
    while (at < key.size && written[at] == key.data[at])
        at++;
    return at == key.size;
}

Json json_find(Json object, Str key) {
    if (json_kind(object) != JSON_OBJECT)
        return (Json){0};
    char first = *(key.size ? key.data : "\"");
    JSON_EACH (member, object) {
        const JsonNode *node = member.node;
        const char *written = object.document->text.data + node->key + 1;
        if (written[0] != first && written[0] != '\\')
            continue;
        if (node->key_has_escapes ? str_equal(json_key(member), key)
                                  : key.size + strlen("\"\"") < node->value - node->key && written[key.size] == '"' &&
                                        starts_with_key(written, key))
            return member;
    }
    return (Json){0};
}

Str json_string(Json value) {
    return json_kind(value) == JSON_STRING ? string_at(value.document, value.node->value) : (Str){0};
}

bool json_bool(Json value) {
    return value.node && value.document->text.data[value.node->value] == 't';
}

uint32_t json_small_integer(Json value) {
    enum { MOST_DIGITS = 9 };
    Str text = value.node ? str_skip(value.document->text, value.node->value) : (Str){0};
    uint32_t integer = 0;
    size_t size = 0;
    for (; size < MIN(text.size, MOST_DIGITS) && char_is_digit(text.data[size]); size++)
        integer = integer * 10 + (uint32_t)(text.data[size] - '0');
    return size > 0 && size < text.size && !char_is_word(text.data[size]) && text.data[size] != '.' ? integer
                                                                                                    : NO_INDEX;
}

Number json_number(Json value) {
    Number number = {0};
    if (json_kind(value) == JSON_NUMBER)
        number_scan(str_skip(value.document->text, value.node->value), &number);
    return number;
}

static size_t end_of(Json value) {
    Str text = value.document->text;
    size_t at = value.node->value;
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING)
        return at + quoted_at(value.document, at).size;
    if (kind != JSON_ARRAY && kind != JSON_OBJECT) {
        while (at < text.size && (char_is_word(text.data[at]) || str_find(STR("+-."), text.data[at]) != NOT_FOUND))
            at++;
        return at;
    }
    at++;
    JSON_EACH (item, value)
        if (item.node->is_last)
            at = end_of(item);
    at = json_skip_blank(text, at);
    return (text.data[at] == ',' ? json_skip_blank(text, at + 1) : at) + 1;
}

Str json_source(Json value) {
    if (!value.node)
        return (Str){0};
    return (Str){value.document->text.data + value.node->value, end_of(value) - value.node->value};
}

static Place place_in(const JsonDocument *document, size_t offset, size_t size) {
    return (Place){document->file, document->has_lines ? document->text : (Str){0}, offset, size};
}

Place json_place(Json value) {
    if (!value.node)
        return (Place){0};
    return place_in(value.document, value.node->value, value.node->size > 16 ? 1 : json_source(value).size);
}

Place json_key_place(Json member) {
    if (!member.node || !member.node->key)
        return json_place(member);
    return place_in(member.document, member.node->key, quoted_at(member.document, member.node->key).size);
}
