#include "base/path.h"

#include "base/text.h"

static bool has_slash_at(Str path, size_t at) {
    return at < path.size && (path.data[at] == '/' || path.data[at] == '\\');
}

// Of "/", of "C:/", or of the "//" before a server's name.
static size_t root_size(Str path) {
    if (has_slash_at(path, 0) && has_slash_at(path, 1) && path.size > 2 && !has_slash_at(path, 2))
        return 2;
    size_t drive = path.size > 2 && char_is_letter(path.data[0]) && path.data[1] == ':' ? 2 : 0;
    return has_slash_at(path, drive) ? drive + 1 : 0;
}

bool path_is_absolute(Str path) {
    return root_size(path) > 0;
}

Str path_root(Str path) {
    return str_prefix(path, root_size(path));
}

bool path_is_top(Str path) {
    return path.size == root_size(path);
}

bool path_is_name(Str path) {
    return str_find(path, '/') == NOT_FOUND && str_find(path, '\\') == NOT_FOUND;
}

Str path_normalize(Arena *arena, Str path) {
    Str rest = str_replace(arena, path, '\\', '/');
    char *out = (char *)rest.data;
    size_t root = root_size(rest);
    size_t size = root;
    rest = str_skip(rest, root);
    while (rest.size) {
        Str step = str_cut(&rest, '/');
        Str last = path_file_name((Str){out + root, size - root});
        if (step.size == 0 || str_is(step, ".") || (str_is(step, "..") && root && size == root))
            continue;
        if (str_is(step, "..") && last.size && !str_is(last, "..")) {
            size = MAX(size - last.size, root + 1) - 1;
            continue;
        }
        if (size > root)
            out[size++] = '/';
        memmove(out + size, step.data, step.size);
        size += step.size;
    }
    out[size] = 0;
    return (Str){out, size};
}

Str path_join(Arena *arena, Str folder, Str path) {
    if (folder.size == 0 || path_is_absolute(path))
        return path_normalize(arena, path);
    const char *slash = has_slash_at(folder, folder.size - 1) ? "" : "/";
    return path_normalize(arena, str_format(arena, "%.*s%s%.*s", STR_ARG(folder), slash, STR_ARG(path)));
}

Str path_folder(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == NOT_FOUND ? (Str){0} : str_prefix(path, MAX(slash, root_size(path)));
}

Str path_file_name(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == NOT_FOUND ? path : str_skip(path, slash + 1);
}

Str path_stem(Str path) {
    Str name = path_file_name(path);
    return str_prefix(name, str_find_last(name, '.'));
}

Str path_extension(Str path) {
    return str_skip(path_file_name(path), path_stem(path).size);
}

bool path_is_below(Str path, Str folder, Str *rest) {
    if (folder.size == 0) {
        *rest = path;
        return !path_is_absolute(path) && !str_is(path, "..") && !str_starts_with(path, "../");
    }
    if (str_ends_with(folder, "/"))
        folder.size--;
    *rest = str_skip(path, folder.size + 1);
    return str_equal(str_prefix(path, folder.size), folder) &&
           (path.size == folder.size || path.data[folder.size] == '/');
}

// Where to go on if the text after a star does not match.
typedef struct Retry {
    bool armed;
    size_t pattern;
    size_t path;
} Retry;

bool glob_matches(Str pattern, Str path) {
    Retry star = {0};
    Retry deep = {0};
    bool deep_takes_folders = false;
    size_t p = 0;
    size_t t = 0;
    while (p < pattern.size || t < path.size) {
        Str rest = str_skip(pattern, p);
        if (str_starts_with(rest, "**")) {
            deep_takes_folders = str_starts_with(rest, "**/");
            p += deep_takes_folders ? 3 : 2;
            deep = (Retry){true, p, t};
            star.armed = false;
        } else if (str_starts_with(rest, "*")) {
            star = (Retry){true, ++p, t};
        } else if (rest.size && t < path.size && rest.data[0] == '?' && path.data[t] != '/') {
            p++;
            t += MAX(utf8_char_size(str_skip(path, t)), 1);
        } else if (rest.size && t < path.size && rest.data[0] == path.data[t]) {
            p++;
            t++;
        } else if (star.armed && star.path < path.size && path.data[star.path] != '/') {
            p = star.pattern;
            t = ++star.path;
        } else {
            size_t step = deep_takes_folders ? str_find(str_skip(path, deep.path), '/') : 0;
            if (!deep.armed || deep.path == path.size || step == NOT_FOUND)
                return false;
            star.armed = false;
            p = deep.pattern;
            t = deep.path += step + 1;
        }
    }
    return true;
}

Str path_relative(Arena *arena, Str folder, Str path) {
    Buffer way = {.arena = arena};
    Str rest;
    for (; !path_is_below(path, folder, &rest); folder = path_folder(folder)) {
        if (path_folder(folder).size == folder.size)
            return path;
        buffer_add_text(&way, "../");
    }
    return path_join(arena, buffer_text(&way), rest);
}

Str uri_decode(Arena *arena, Str uri) {
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < uri.size; i++) {
        int high = uri.data[i] == '%' && i + 2 < uri.size ? char_hex_digit(uri.data[i + 1]) : -1;
        int low = high >= 0 ? char_hex_digit(uri.data[i + 2]) : -1;
        buffer_add_char(&text, (char)(low >= 0 ? high * 16 + low : uri.data[i]));
        i += low >= 0 ? 2 : 0;
    }
    return buffer_text(&text);
}

Str uri_encode(Arena *arena, Str path) {
    Buffer uri = {.arena = arena};
    for (size_t i = 0; i < path.size; i++) {
        if (char_is_word(path.data[i]) || str_find(STR("/.-~"), path.data[i]) != NOT_FOUND)
            buffer_add_char(&uri, path.data[i]);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)path.data[i]);
    }
    return buffer_text(&uri);
}

Str step_encode(Arena *arena, Str name) {
    if (str_find(name, '~') == NOT_FOUND && str_find(name, '/') == NOT_FOUND)
        return name;
    Buffer step = {.arena = arena};
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '~' || name.data[i] == '/')
            buffer_add_text(&step, name.data[i] == '~' ? "~0" : "~1");
        else
            buffer_add_char(&step, name.data[i]);
    }
    return buffer_text(&step);
}

Str step_decode(Arena *arena, Str step) {
    if (str_find(step, '~') == NOT_FOUND)
        return step;
    Buffer name = {.arena = arena};
    for (size_t i = 0; i < step.size; i++) {
        Str rest = str_skip(step, i);
        bool is_slash = str_starts_with(rest, "~1");
        buffer_add_char(&name, (char)(is_slash ? '/' : rest.data[0]));
        i += is_slash || str_starts_with(rest, "~0");
    }
    return buffer_text(&name);
}
