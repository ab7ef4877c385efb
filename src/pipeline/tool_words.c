#include "pipeline/tool_words.h"

#include "base/path.h"
#include "base/text.h"
#include "os/process.h"
#include "os/program.h"

static const char *const SLOT_NAMES[SLOT_COUNT] = {"$in", "$out", "$dep"};

// SLOT_COUNT if the text starts with none.
static WordSlot slot_at(Str text) {
    for (WordSlot slot = SLOT_IN; slot < SLOT_COUNT; slot++) {
        Str after = str_skip(text, strlen(SLOT_NAMES[slot]));
        if (str_starts_with(text, SLOT_NAMES[slot]) && !(after.size && char_is_word(after.data[0])))
            return slot;
    }
    return SLOT_COUNT;
}

static bool is_escaped(Str word, size_t offset) {
    return offset > 0 && word.data[offset - 1] == '$';
}

bool word_has(Str word, WordSlot slot) {
    for (size_t i = 0; i < word.size; i++)
        if (slot_at(str_skip(word, i)) == slot && !is_escaped(word, i))
            return true;
    return false;
}

bool words_have(const StrVec *words, WordSlot slot) {
    for (size_t i = 1; i < words->count; i++)
        if (word_has(words->items[i], slot))
            return true;
    return false;
}

Str word_fill(Arena *arena, Str word, const Str values[SLOT_COUNT]) {
    Buffer filled = {.arena = arena};
    for (size_t i = 0; i < word.size; i++) {
        WordSlot slot = slot_at(str_skip(word, i));
        if (slot == SLOT_COUNT) {
            buffer_add_char(&filled, word.data[i]);
        } else if (!is_escaped(word, i)) {
            buffer_add(&filled, values[slot]);
            i += strlen(SLOT_NAMES[slot]) - 1;
        }
    }
    return buffer_text(&filled);
}

Str word_for_path(Arena *arena, Str path) {
    bool is_plain = path_is_absolute(path) || (path.size && char_is_word(path.data[0]) &&
                                               str_find(path, ':') == NOT_FOUND && str_find(path, '=') == NOT_FOUND);
    return is_plain ? path : str_format(arena, "./%.*s", STR_ARG(path));
}

static bool looks_like_code(Str word) {
    for (size_t i = 0; i < word.size; i++)
        if (char_is_space(word.data[i]) || str_find(STR("\"'`;|&<>("), word.data[i]) != NOT_FOUND)
            return true;
    return false;
}

bool words_can_take(Arena *arena, const StrVec *words, Str file, Diags *diags) {
    if (str_equal(shell_word(arena, file), file))
        return true;
    for (size_t i = 1; i < words->count; i++) {
        if (!word_has(words->items[i], SLOT_IN) || !looks_like_code(words->items[i]))
            continue;
        diag_report(diags, DIAG_TOOL_FAILED, place_of_file(file),
                    "this file's name could be taken for code in the argument \"%.*s\"", STR_ARG(words->items[i]));
        diag_note(diags, "fix: pass \"$in\" as an argument of its own, or rename the file");
        return false;
    }
    return true;
}

static void set_variable(Arena *arena, StrVec *environment, Str name, const char *value) {
    Str start = str_format(arena, "%.*s=", STR_ARG(name));
    for (size_t i = 0; i < environment->count; i++)
        if (str_starts_with(environment->items[i], start.data))
            return;
    if (value)
        VEC_PUSH(arena, environment, str_format(arena, "%s%s", start.data, value));
}

// No build could tell that another variable has changed, so a tool gets only those that its rule names.
StrVec tool_environment(Arena *arena, const Tool *tool, Str program, Str temporary_folder) {
    static const char *const passed[] = {"PATH", "HOME", "LD_LIBRARY_PATH"};
    static const char *const fixed[][2] = {
        {"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}, {"PYTHONHASHSEED", "0"}, {"PYTHONDONTWRITEBYTECODE", "1"}};
    StrVec environment = {0};
    for (size_t i = 0; i < tool->variables.count; i++)
        set_variable(arena, &environment, tool->variables.items[i],
                     os_variable(arena, str_copy(arena, tool->variables.items[i]).data).data);
    // A Blender that uses the system's Python looks for it on the PATH, where another one may come first.
    if (tool->is_blender)
        set_variable(arena, &environment, STR("PATH"), os_search_path_with(arena, path_folder(program)).data);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        set_variable(arena, &environment, str_from(passed[i]), os_variable(arena, passed[i]).data);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        set_variable(arena, &environment, str_from(fixed[i][0]), fixed[i][1]);
    set_variable(arena, &environment, STR("TMPDIR"), str_copy(arena, temporary_folder).data);
    return environment;
}
