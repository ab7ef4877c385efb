#include "pipeline/game_options.h"

#include "base/path.h"
#include "pipeline/plain_files.h"

static void take_option(Arena *arena, Str name, Str value, ProjectOptions *options) {
    if (!value.size)
        return;
    value = str_copy(arena, value);
    if (str_is(name, "project"))
        options->root = value;
    else if (str_is(name, "platform"))
        options->platform = value;
    else if (str_is(name, "define"))
        VEC_PUSH(arena, &options->defines, value);
    else if (str_is(name, "include"))
        VEC_PUSH(arena, &options->include_folders, path_join(arena, os_real_path(arena, STR(".")), value));
}

// precast_cook writes a "name=value" on each line.
static bool read_cook_options(Arena *arena, Str path, Diags *diags, ProjectOptions *options) {
    PlainReader plain = plain_reader(arena, os_disk(), (Str){0});
    Found found = plain.reader.read_file(&plain.reader, path);
    if (!found_file_or_report(&found, path, place_of_file(path), diags))
        return false;
    for (Str rest = found.bytes; rest.size;) {
        Str line = str_cut(&rest, '\n');
        Str name = str_cut(&line, '=');
        take_option(arena, name, line, options);
    }
    return true;
}

void game_options_read(Arena *arena, const pc_builder_desc *desc, Diags *diags, ProjectOptions *options) {
    if (desc->cook_options && !read_cook_options(arena, str_from(desc->cook_options), diags, options))
        return;
    take_option(arena, STR("project"), str_from(desc->project), options);
    take_option(arena, STR("platform"), str_from(desc->platform), options);
    for (const char *const *folder = desc->include_folders; folder && *folder; folder++)
        take_option(arena, STR("include"), str_from(*folder), options);
    for (const char *const *define = desc->defines; define && *define; define++)
        take_option(arena, STR("define"), str_from(*define), options);
    Str given = options->root.size ? options->root : STR(".");
    Str start = os_real_path(arena, given);
    FileInfo info;
    bool is_folder = start.size && os_disk()->stat(os_disk(), start, &info) == 0 && info.is_folder;
    options->root = is_folder ? project_root_above(arena, start) : (Str){0};
    if (is_folder)
        return;
    diag_report(diags, DIAG_FILE_MISSING, place_of_file(given), "there is no such folder");
    diag_note(diags, "fix: give the folder that holds " SETTINGS_FILE);
}
