#include "base/diag.h"

#include "base/text.h"

enum { MAX_DIAGNOSTICS = 1000, MAX_SUGGESTED = 50, EXCERPT_BEFORE = 80, EXCERPT_AFTER = 80, MAX_MESSAGE = 4000 };

#define DIAG_ROW(name, severity, text) {SEVERITY_##severity, text},
static const struct {
    Severity severity;
    const char *text;
} rows[] = {DIAG_CODES(DIAG_ROW)};

const char *diag_code_text(DiagCode code) {
    return rows[code].text;
}

DiagCode diag_code_called(Str text) {
    DiagCode code = 0;
    while (code < DIAG_CODE_COUNT && !str_is(text, rows[code].text))
        code++;
    return code;
}

const char *diag_severity_text(Severity severity) {
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static uint32_t count_characters(const char *text, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += starts_character(text[i]);
    return count;
}

static uint32_t count_line_ends(Str text, size_t from, size_t to) {
    uint32_t count = 0;
    for (size_t i = from; i < to; i++)
        count += text.data[i] == '\n' || (text.data[i] == '\r' && (i + 1 == text.size || text.data[i + 1] != '\n'));
    return count;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

uint32_t place_line(Place place) {
    return place.text.data ? count_line_ends(place.text, 0, place.offset) + 1 : 0;
}

Place place_at_line(Str file, Str text, size_t line, size_t column) {
    size_t start = 0;
    for (size_t seen = 1; seen < line && start < text.size; start++)
        seen += count_line_ends(text, start, start + 1);
    size_t offset = MIN(start + MAX(column, 1) - 1, text.size);
    size_t end = offset;
    while (end < text.size && char_is_word(text.data[end]))
        end++;
    return (Place){file, text, offset, end - offset};
}

uint32_t diag_line(Diags *diags, Place place) {
    if (diags->counted.text.data != place.text.data || diags->counted.text.size != place.text.size) {
        diags->counted.offset = 0;
        diags->counted_lines = 0;
    }
    diags->counted_lines += count_line_ends(place.text, diags->counted.offset, place.offset);
    diags->counted_lines -= count_line_ends(place.text, place.offset, diags->counted.offset);
    diags->counted = place;
    return diags->counted_lines + 1;
}

// Keeps the part of the line around the place: a minified file is all one line.
static void locate(Diags *diags, Diagnostic *diagnostic, Place place) {
    const char *text = place.text.data;
    size_t offset = place.offset = MIN(place.offset, place.text.size);
    size_t line_start = offset;
    while (line_start > 0 && !ends_line(text[line_start - 1]))
        line_start--;
    size_t start = offset - MIN(offset - line_start, EXCERPT_BEFORE);
    while (start < offset && !starts_character(text[start]))
        start++;
    size_t end = offset;
    while (end < place.text.size && !ends_line(text[end]) &&
           (end < offset + EXCERPT_AFTER || (!starts_character(text[end]) && end < offset + EXCERPT_AFTER + 3)))
        end++;
    diagnostic->line = diag_line(diags, place);
    diagnostic->column = count_characters(text + line_start, offset - line_start) + 1;
    diagnostic->excerpt = str_replace(diags->arena, (Str){text + start, end - start}, '\t', ' ');
    diagnostic->caret = count_characters(text + start, offset - start);
    diagnostic->caret_size = MAX(count_characters(text + offset, MIN(place.size, end - offset)), 1);
}

static Diagnostic *last_report(Diags *diags) {
    return diags->list.count > MAX_DIAGNOSTICS ? &diags->overflow : VEC_LAST(&diags->list);
}

// A full list ends with this.
static Diagnostic *limit_notice(Diags *diags, Str file) {
    if (diags->list.count == MAX_DIAGNOSTICS || VEC_LAST(&diags->list)->code != DIAG_TOO_MANY) {
        Diagnostic notice = {.code = DIAG_TOO_MANY, .file = str_copy(diags->arena, file)};
        notice.message = str_format(diags->arena, "only the first %d problems are shown", MAX_DIAGNOSTICS);
        VEC_PUSH(diags->arena, &diags->list, notice);
    }
    return VEC_LAST(&diags->list);
}

Diagnostic *diag_report(Diags *diags, DiagCode code, Place place, const char *format, ...) {
    Diagnostic diagnostic = {.code = code, .severity = rows[code].severity};
    bool is_first_error = diagnostic.severity == SEVERITY_ERROR && diags->error_count == 0;
    diags->error_count += diagnostic.severity == SEVERITY_ERROR;
    Diagnostic *notice = diags->list.count < MAX_DIAGNOSTICS ? NULL : limit_notice(diags, place.file);
    if (!notice || is_first_error) {
        va_list arguments;
        va_start(arguments, format);
        diagnostic.message = str_prefix(str_vformat(diags->arena, format, arguments), MAX_MESSAGE);
        va_end(arguments);
    }
    // Lists are copied and stored without their count, so one that has failed must have an error in it.
    if (notice && is_first_error) {
        notice->severity = SEVERITY_ERROR;
        notice->file = str_copy(diags->arena, place.file);
        VEC_PUSH(diags->arena, &notice->notes,
                 str_format(diags->arena, "the first error of the rest: %.*s", STR_ARG(diagnostic.message)));
    }
    if (notice) {
        diags->overflow = diagnostic;
        return &diags->overflow;
    }
    diagnostic.file = str_copy(diags->arena, place.file);
    if (place.text.data)
        locate(diags, &diagnostic, place);
    VEC_PUSH(diags->arena, &diags->list, diagnostic);
    return last_report(diags);
}

void diag_note(Diags *diags, const char *format, ...) {
    if (diags->list.count > MAX_DIAGNOSTICS)
        return;
    va_list arguments;
    va_start(arguments, format);
    Str note = str_prefix(str_vformat(diags->arena, format, arguments), MAX_MESSAGE);
    va_end(arguments);
    StrVec *notes = &last_report(diags)->notes;
    VEC_PUSH(diags->arena, notes, note);
}

void diag_add_copy(Diags *diags, const Diagnostic *diagnostic) {
    Diagnostic copy = *diagnostic;
    Str *strings[] = {&copy.message, &copy.file, &copy.excerpt, &copy.address};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = str_copy(diags->arena, *strings[i]);
    copy.notes = (StrVec){0};
    for (size_t i = 0; i < diagnostic->notes.count; i++)
        VEC_PUSH(diags->arena, &copy.notes, str_copy(diags->arena, diagnostic->notes.items[i]));
    diags->error_count += copy.severity == SEVERITY_ERROR;
    VEC_PUSH(diags->arena, &diags->list, copy);
}

void diags_add_all(Diags *diags, const Diags *others) {
    for (size_t i = 0; i < others->list.count; i++)
        diag_add_copy(diags, &others->list.items[i]);
}

void diag_lower_to_warning(Diags *diags, Diagnostic *diagnostic) {
    diags->error_count -= diagnostic->severity == SEVERITY_ERROR;
    diagnostic->severity = SEVERITY_WARNING;
    if (diagnostic == &diags->overflow && diags->error_count == 0) {
        VEC_LAST(&diags->list)->severity = SEVERITY_NOTE;
        VEC_LAST(&diags->list)->notes.count = 0;
    }
}

bool diag_wants_suggestions(const Diags *diags) {
    return diags->list.count < MAX_SUGGESTED;
}

void diag_unwritable(Diags *diags, Str path, const char *reason) {
    diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path), "cannot write here: %s", reason);
}

bool diag_lfs_pointer(Diags *diags, Str file, Str bytes) {
    if (!text_is_lfs_pointer(bytes))
        return false;
    diag_report(diags, DIAG_LFS_POINTER, place_of_file(file), "this is a Git LFS pointer, not the file itself");
    diag_note(diags, "fix: install Git LFS and run: git lfs pull");
    return true;
}

static void render_excerpt(Buffer *out, const Diagnostic *diagnostic, const char *tint, const char *plain) {
    size_t before = out->size;
    buffer_format(out, "%5u", diagnostic->line);
    size_t margin = out->size - before;
    buffer_add_text(out, " | ");
    buffer_add_printable(out, diagnostic->excerpt);
    buffer_add_char(out, '\n');
    buffer_fill(out, ' ', margin);
    buffer_add_text(out, " | ");
    buffer_fill(out, ' ', diagnostic->caret);
    buffer_format(out, "%s^", tint);
    buffer_fill(out, '~', diagnostic->caret_size - 1);
    buffer_format(out, "%s\n", plain);
}

void diag_render(Buffer *out, const Diagnostic *diagnostic, bool colour) {
    static const char *const tints[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    const char *tint = colour ? tints[diagnostic->severity] : "";
    const char *plain = colour ? "\033[0m" : "";
    buffer_add_text(out, colour ? "\033[1m" : "");
    buffer_add_printable(out, diagnostic->file.size ? diagnostic->file : STR("precast"));
    if (diagnostic->line)
        buffer_format(out, ":%u:%u", diagnostic->line, diagnostic->column);
    buffer_format(out, ": %s%s:%s ", tint, diag_severity_text(diagnostic->severity), plain);
    buffer_add_printable(out, diagnostic->message);
    buffer_format(out, " [%s]\n", diag_code_text(diagnostic->code));
    if (diagnostic->line && diagnostic->excerpt.size)
        render_excerpt(out, diagnostic, tint, plain);
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        buffer_add_text(out, "  ");
        buffer_add_printable(out, diagnostic->notes.items[i]);
        buffer_add_char(out, '\n');
    }
}

void diag_transfer(Wire *wire, Diagnostic *diagnostic) {
    WIRE_PLAIN(wire, diagnostic->code);
    WIRE_PLAIN(wire, diagnostic->severity);
    wire_str(wire, &diagnostic->message);
    wire_str(wire, &diagnostic->file);
    WIRE_PLAIN(wire, diagnostic->line);
    WIRE_PLAIN(wire, diagnostic->column);
    wire_str(wire, &diagnostic->excerpt);
    WIRE_PLAIN(wire, diagnostic->caret);
    WIRE_PLAIN(wire, diagnostic->caret_size);
    wire_strs(wire, &diagnostic->notes);
    wire_str(wire, &diagnostic->address);
}
