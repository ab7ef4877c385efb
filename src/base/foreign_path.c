#include "base/foreign_path.h"

#include "base/path.h"
#include "base/text.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static Str next_step(Str *rest) {
    size_t size = 0;
    while (size < rest->size && !is_separator(rest->data[size]))
        size++;
    Str step = str_prefix(*rest, size);
    *rest = str_skip(*rest, size + 1);
    return step;
}

// Windows drops the dots and spaces at the end of a step, so ".. " may climb.
static bool is_disguised(Str step) {
    bool is_so = step.size > 0 && !str_is(step, ".") && !str_is(step, "..");
    for (size_t i = 0; i < step.size; i++)
        is_so &= step.data[i] == '.' || step.data[i] == ' ';
    return is_so;
}

// A colon anywhere counts, since "a/../C:x" comes to a drive, and "a:b" is a stream of the file "a".
const char *foreign_path_fault(Str path) {
    if (path_is_absolute(path))
        return "is absolute";
    if (str_find(path, ':') != NOT_FOUND)
        return "has \":\" in it, as a drive or a URL does";
    while (path.size)
        if (is_disguised(next_step(&path)))
            return "has a step of only dots and spaces";
    return NULL;
}

const char *foreign_name_fault(Str path) {
    for (Str rest = path; rest.size;)
        if (str_is(next_step(&rest), ".."))
            return "has \"..\" in it";
    return foreign_path_fault(path);
}

bool foreign_path_is_allowed(Reader *reader, Str folder, Str path) {
    Str rest;
    // "../.." starts with "..", and is not below it.
    bool is_below = path_is_below(path, folder, &rest) && path_is_below(rest, (Str){0}, &(Str){0});
    return is_below || (reader->reaches && reader->reaches(reader, path));
}

Str foreign_path_follow(Arena *arena, Reader *reader, Str folder, Str path) {
    Str target = path_join(arena, folder, path);
    return !foreign_path_fault(path) && foreign_path_is_allowed(reader, folder, target) ? target : (Str){0};
}

void foreign_path_report(Diags *diags, Place place, Str path) {
    const char *fault = foreign_path_fault(path);
    diag_report(diags, DIAG_PATH_OUTSIDE, place, "\"%.*s\" is not used, because it %s",
                STR_ARG(text_repair(diags->arena, path)), fault ? fault : "lies outside the project");
    diag_note(diags, "fix: put the file in the project and name it by a relative path, or list its folder under "
                     "\"assets\" or \"image_folders\"");
}
