// The escapes in an exchange file's strings.
#include "base/text.h"
#include "import/exchange.h"

enum { REPLACEMENT = 0xfffd };

static bool take_hex(Str *text, size_t digits, uint32_t *code) {
    *code = 0;
    for (size_t i = 0; i < digits; i++) {
        if (i >= text->size || char_hex_digit(text->data[i]) < 0)
            return false;
        *code = *code << 4 | (uint32_t)char_hex_digit(text->data[i]);
    }
    *text = str_skip(*text, digits);
    return true;
}

static bool take_prefix(Str *text, const char *prefix) {
    bool is_there = str_starts_with(*text, prefix);
    *text = str_skip(*text, is_there ? strlen(prefix) : 0);
    return is_there;
}

static void add_code(Buffer *out, uint32_t code) {
    buffer_add_utf8(out, code == 0 || code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? REPLACEMENT : code);
}

// The standard has no surrogate pairs, but exporters write them.
static void add_wide(Buffer *out, Str *text, size_t digits) {
    for (uint32_t code, low; take_hex(text, digits, &code); add_code(out, code)) {
        Str after = *text;
        if (code >> 10 != 0xd800 >> 10 || !take_hex(&after, digits, &low) || low >> 10 != 0xdc00 >> 10)
            continue;
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        *text = after;
    }
    take_prefix(text, "\\X0\\");
}

// False if no escape starts the text. Of the pages of ISO 8859, only the first is known.
static bool add_escape(Buffer *out, Str *text, char *page) {
    Str rest = *text;
    uint32_t code;
    if (take_prefix(&rest, "''") || take_prefix(&rest, "\\\\")) {
        buffer_add_char(out, text->data[0]);
    } else if (take_prefix(&rest, "\\X2\\") || take_prefix(&rest, "\\X4\\")) {
        add_wide(out, &rest, text->data[2] == '2' ? 4 : 8);
    } else if (rest.size > 3 && take_prefix(&rest, "\\S\\")) {
        add_code(out, *page == 'A' ? (unsigned char)rest.data[0] | 0x80U : REPLACEMENT);
        rest = str_skip(rest, str_starts_with(rest, "''") ? 2 : 1);
    } else if (rest.size > 3 && rest.data[3] == '\\' && take_prefix(&rest, "\\P")) {
        *page = rest.data[0];
        rest = str_skip(rest, 2);
    } else if (take_prefix(&rest, "\\X\\") && take_hex(&rest, 2, &code)) {
        add_code(out, code);
    } else {
        return false;
    }
    *text = rest;
    return true;
}

// A long string may be broken anywhere.
static Str without_line_breaks(Arena *arena, Str text) {
    if (str_find(text, '\n') == NOT_FOUND && str_find(text, '\r') == NOT_FOUND)
        return text;
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '\n' && text.data[i] != '\r')
            buffer_add_char(&out, text.data[i]);
    return buffer_text(&out);
}

Str term_string(Arena *arena, const Term *term) {
    Str text = term->kind == TERM_STRING ? text_repair(arena, without_line_breaks(arena, term->text)) : (Str){0};
    if (str_find(text, '\\') == NOT_FOUND && str_find(text, '\'') == NOT_FOUND)
        return str_copy(arena, text);
    Buffer out = {.arena = arena};
    for (char page = 'A'; text.size;) {
        if (add_escape(&out, &text, &page))
            continue;
        buffer_add_char(&out, text.data[0]);
        text = str_skip(text, 1);
    }
    return text_repair(arena, buffer_text(&out));
}
