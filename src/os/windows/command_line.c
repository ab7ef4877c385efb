#include "os/windows/command_line.h"

#include "base/path.h"
#include "os/process.h"
#include "os/program.h"
#include "os/system.h"

#include <wchar.h>

static bool has_any_of(Str text, const char *characters) {
    for (; *characters; characters++)
        if (str_find(text, *characters) != NOT_FOUND)
            return true;
    return false;
}

// Backslashes count only before a quote. The other characters are special to cmd.exe, or to programs that expand globs.
static void add_word(Buffer *line, Str word) {
    if (word.size && !has_any_of(word, " \t\r\n\v\"',;=()*?[]{}")) {
        buffer_add(line, word);
        return;
    }
    size_t backslashes = 0;
    buffer_add_char(line, '"');
    for (size_t i = 0; i < word.size; i++) {
        buffer_fill(line, '\\', word.data[i] == '"' ? backslashes + 1 : 0);
        backslashes = word.data[i] == '\\' ? backslashes + 1 : 0;
        buffer_add_char(line, word.data[i]);
    }
    buffer_fill(line, '\\', backslashes);
    buffer_add_char(line, '"');
}

// cmd.exe drops a line's first and last quote, so it gets a pair to drop. /d leaves out the user's AutoRun commands.
static CommandLine through_interpreter(Arena *arena, Str line) {
    wchar_t folder[MAX_PATH] = L"";
    GetSystemDirectoryW(folder, MAX_PATH);
    Str program = str_format(arena, "%s\\cmd.exe", text_from_wide(arena, folder, wcslen(folder)).data);
    return (CommandLine){wide_from(arena, program),
                         wide_from(arena, str_format(arena, "cmd.exe /d /s /c \"%.*s\"", STR_ARG(line)))};
}

CommandLine command_line(Arena *arena, const wchar_t *program, const StrVec *words) {
    Buffer line = {.arena = arena};
    Str first = text_from_wide(arena, program, wcslen(program));
    // cmd.exe runs those, and has no way to quote these characters that holds through every line of a script.
    bool is_batch = str_ends_with_folded(first, ".bat") || str_ends_with_folded(first, ".cmd");
    for (size_t i = 0; i < words->count; i++) {
        Str word = i ? words->items[i] : first;
        if (is_batch && has_any_of(word, "\"%!^&|<>\r\n"))
            return (CommandLine){0};
        buffer_fill(&line, ' ', i > 0);
        add_word(&line, word);
    }
    return is_batch ? through_interpreter(arena, buffer_text(&line))
                    : (CommandLine){program, wide_from(arena, buffer_text(&line))};
}

static Str name_of(Str variable) {
    return str_cut(&variable, '=');
}

static Str value_of(const StrVec *variables, const char *name) {
    for (size_t i = 0; i < variables->count; i++)
        if (str_equal_folded(name_of(variables->items[i]), str_from(name)))
            return str_skip(variables->items[i], strlen(name) + 1);
    return (Str){0};
}

static void add_unless_set(Arena *arena, StrVec *variables, const char *name, Str value) {
    if (value.size && !value_of(variables, name).size)
        VEC_PUSH(arena, variables, str_format(arena, "%s=%.*s", name, STR_ARG(value)));
}

static int compare_names(const void *first, const void *second) {
    Str a = name_of(*(const Str *)first);
    Str b = name_of(*(const Str *)second);
    for (size_t i = 0; i < MIN(a.size, b.size); i++)
        if (char_lower(a.data[i]) != char_lower(b.data[i]))
            return COMPARE(char_lower(a.data[i]), char_lower(b.data[i]));
    return COMPARE(a.size, b.size);
}

wchar_t *environment_block(Arena *arena, const StrVec *variables) {
    static const char *const needed[] = {
        "APPDATA",     "ComSpec",      "LOCALAPPDATA", "PATHEXT",    "PROCESSOR_ARCHITECTURE",
        "ProgramData", "ProgramFiles", "SystemDrive",  "SystemRoot", "TEMP",
        "TMP",         "USERPROFILE",  "windir"};
    if (!variables->count)
        return NULL;
    StrVec all = {arena_copy(arena, variables->items, variables->count, sizeof(Str)), variables->count,
                  variables->count};
    Str temporary = str_replace(arena, value_of(variables, "TMPDIR"), '/', '\\');
    add_unless_set(arena, &all, "TEMP", temporary);
    add_unless_set(arena, &all, "TMP", temporary);
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        add_unless_set(arena, &all, needed[i], os_variable(arena, needed[i]));
    VEC_SORT(&all, compare_names);
    Buffer block = {.arena = arena};
    for (size_t i = 0; i < all.count; i++) {
        buffer_add(&block, all.items[i]);
        buffer_add_char(&block, 0);
    }
    return wide_from(arena, buffer_text(&block));
}

// A file without an extension is often a shell script, beside its twin for Windows.
static Str program_at(Arena *arena, Str path) {
    static const char *const extensions[] = {".exe", ".com", ".bat", ".cmd", ""};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        Str candidate = str_format(arena, "%.*s%s", STR_ARG(path), extensions[i]);
        if (str_find(path_file_name(candidate), '.') != NOT_FOUND && system_is_ordinary_file(candidate))
            return candidate;
    }
    return (Str){0};
}

// Unlike Windows, it does not look in the current folder first.
Str os_find_program(Arena *arena, Str folder, Str name) {
    Str found = {0};
    for (Str places = path_is_name(name) ? os_variable(arena, "PATH") : STR("."); places.size && !found.size;) {
        Str place = str_cut(&places, ';');
        place = place.size > 1 && place.data[0] == '"' ? (Str){place.data + 1, place.size - 2} : place;
        if (place.size)
            found = program_at(arena, path_join(arena, path_join(arena, folder, place), name));
    }
    return found;
}

Str os_search_path_with(Arena *arena, Str folder) {
    Str path = os_variable(arena, "PATH");
    return str_format(arena, "%s;%.*s", str_replace(arena, folder, '/', '\\').data, STR_ARG(path));
}
