#include "pipeline/convert.h"

#include "base/path.h"
#include "base/text.h"
#include "pipeline/job_reader.h"
#include "pipeline/tool_run.h"

#define PRODUCT_CONVERTED STR("converted")
#define DATA_MARK STR("LIB: ")
#define LIBRARY_MARK STR("' missing from '")

// Under `impact`, a scene's file may be of another format than its name says.
static Str name_for_rules(Run *run, const Asset *scene) {
    Str named = path_extension(scene->name);
    Str actual = path_extension(scene->file);
    Str name = str_equal_folded(named, actual)
                   ? scene->name
                   : str_format(run->arena, "%.*s%.*s", STR_ARG(str_prefix(scene->name, scene->name.size - named.size)),
                                STR_ARG(actual));
    run_depend_on_fact(run, FACT_TOOL_RULES, name);
    return name;
}

// Empty `writes` if there is none.
static Tool converter_for(Arena *arena, const Settings *settings, Str name) {
    return tool_use_for(settings, name) == TOOL_CONVERT ? tool_for(arena, settings, name) : (Tool){0};
}

static void excuse_unless_strict(ToolInputs *inputs, Diagnostic *diagnostic) {
    Reader *reader = inputs->run ? &job_reader(inputs->run)->reader : NULL;
    if (!reader || !reader->is_strict(reader))
        diag_lower_to_warning(inputs->diags, diagnostic);
}

// A converter goes on without a library or a texture, and the scene then lacks it.
static void report_missing_files(ToolInputs *inputs, Str file) {
    for (size_t i = 0; i < inputs->files.count; i++) {
        Str path = inputs->files.items[i].path;
        FileInfo info;
        if (inputs->files.items[i].is_repeat ||
            inputs->fs->stat(inputs->fs, path_join(inputs->arena, inputs->root, path), &info) == 0)
            continue;
        excuse_unless_strict(inputs, diag_report(inputs->diags, DIAG_FILE_MISSING, place_of_file(file),
                                                 "this scene uses \"%.*s\", and there is no such file",
                                                 STR_ARG(text_repair(inputs->arena, path))));
        diag_note(inputs->diags, "fix: restore it, or correct its path in the scene; case counts");
    }
}

// Blender 3.4 tells Python nothing of this, but prints: Info: LIB: Object: 'hub' missing from '/lib.blend', parent ...
static void report_missing_data(ToolInputs *inputs, Str file, Str printed) {
    while (printed.size) {
        Str line = str_cut(&printed, '\n');
        size_t start = str_find_text(line, DATA_MARK);
        size_t middle = str_find_text(line, LIBRARY_MARK);
        if (start == NOT_FOUND || middle == NOT_FOUND)
            continue;
        Str name = str_skip(str_prefix(line, middle), start + DATA_MARK.size);
        Str kind = str_cut(&name, ':');
        Str library = str_skip(line, middle + LIBRARY_MARK.size);
        library = path_join(inputs->arena, inputs->root, str_prefix(library, str_find_text(library, STR("', parent"))));
        FileInfo info;
        // A library that is gone has been reported as a file.
        if (inputs->fs->stat(inputs->fs, library, &info) != 0)
            continue;
        Str text = str_format(inputs->arena, "this scene links the %.*s \"%.*s\", which is not in %.*s", STR_ARG(kind),
                              STR_ARG(str_skip(name, strlen(" '"))),
                              STR_ARG(path_relative(inputs->arena, inputs->root, library)));
        text = text_repair(inputs->arena, text);
        excuse_unless_strict(
            inputs, diag_report(inputs->diags, DIAG_ASSET_MISSING, place_of_file(file), "%.*s", STR_ARG(text)));
        diag_note(inputs->diags, "fix: restore it in the library, or link the scene to what took its place");
    }
}

bool convert_file(ToolInputs *inputs, const Tool *tool, Str file, Str *bytes) {
    ToolResult result;
    if (!tool_run(inputs, tool, file, &result))
        return false;
    size_t errors = inputs->diags->error_count;
    report_missing_files(inputs, file);
    if (tool->is_blender)
        report_missing_data(inputs, file, result.printed);
    *bytes = result.bytes;
    return inputs->diags->error_count == errors;
}

static Tool job_converter(Run *run, const Asset *scene) {
    return converter_for(run->arena, &pipeline_of(run)->project->settings, name_for_rules(run, scene));
}

void job_convert(Run *run) {
    const Asset *scene = job_subject(run);
    Tool tool = scene ? job_converter(run, scene) : (Tool){0};
    ToolInputs inputs = job_tool_inputs(run);
    Str bytes;
    inputs.confines = &job_reader(run)->reader;
    if (!scene || !tool.writes.size)
        run_block(run);
    else if (convert_file(&inputs, &tool, scene->file, &bytes))
        run_put_product(run, PRODUCT_CONVERTED, bytes);
}

Str job_converted_format(Run *run, const Asset *scene) {
    return job_converter(run, scene).writes;
}

bool job_read_converted(Run *run, const Asset *scene, Str *bytes) {
    if (run_read_product(run, (JobName){JOB_CONVERT, scene->name}, PRODUCT_CONVERTED, bytes) == PRODUCT_FOUND)
        return true;
    run_block(run);
    return false;
}

Tool converter_of_path(Arena *arena, const Project *project, Str path) {
    Str name = project_name_of_path(arena, project, path);
    return converter_for(arena, &project->settings, name.size ? name : path_file_name(path));
}

bool convert_for(Arena *arena, const Project *project, Str path, Str destination, Diags *diags, Str *bytes) {
    Str file = project_path_from_root(arena, project, path);
    Tool tool = converter_of_path(arena, project, path);
    ToolInputs inputs = {arena, project->fs, project->root, .diags = diags};
    if (!tool.writes.size && asset_kind_of(&project->settings, path_file_name(path)) != ASSET_SCENE) {
        diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file), "this is no scene, and no rule converts it to one");
        diag_note(diags, "fix: give the new export, such as a \"%.*s\" file", STR_ARG(path_extension(destination)));
        return false;
    }
    if (!str_equal_folded(tool.writes, path_extension(destination))) {
        diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file), "this cannot become a \"%.*s\" file",
                    STR_ARG(path_extension(destination)));
        diag_note(diags, "fix: give the scene a name that ends with \"%.*s\"",
                  STR_ARG(tool.writes.size ? tool.writes : path_extension(path)));
        return false;
    }
    // Its images' paths start there. Escapes keep a "$" from being taken for a variable.
    if (tool.is_blender)
        VEC_PUSH(arena, &tool.words, uri_encode(arena, path_join(arena, project->root, path_folder(destination))));
    return convert_file(&inputs, &tool, file, bytes);
}
