#include "pipeline/tool_run.h"

#include "base/foreign_path.h"
#include "base/path.h"
#include "os/workshop.h"
#include "pipeline/depfile.h"
#include "pipeline/jobs.h"
#include "pipeline/packages.h"
#include "pipeline/tool_blender.h"
#include "pipeline/tool_printed.h"
#include "pipeline/tool_words.h"

enum { MOST_ATTEMPTS = 3 };

typedef struct Attempt {
    ToolInputs *inputs;
    const Tool *tool;
    Str file;
    Str program;
    Workshop workshop;
    Str slots[SLOT_COUNT];
    Ending ending;
    Str bytes;
    Str fault; // What follows the tool's name in the error. Empty if all went well.
    const char *fix;
} Attempt;

ToolInputs job_tool_inputs(Run *run) {
    const Project *project = pipeline_of(run)->project;
    return (ToolInputs){run->arena, project->fs, project->root, run, .diags = run->diags};
}

static void report_no_program(Diags *diags, const Tool *tool, Str file) {
    Str name = tool->words.items[0];
    diag_report(diags, tool->is_blender ? DIAG_PART_MISSING : DIAG_TOOL_FAILED, place_of_file(file),
                "this file needs %s, and there is no program \"%.*s\"%s", tool->is_blender ? "Blender" : "a tool",
                STR_ARG(name), path_is_name(name) ? " on the PATH" : " that may be run");
    diag_note(diags, "fix: %s",
              tool->is_blender ? BLENDER_FIX
                               : "install it and make it executable, or correct the rule in " SETTINGS_FILE);
}

// Makes inputs of the program, as tool_program gives it, and of the files that the arguments name.
static void add_command(ToolInputs *inputs, const Tool *tool, Str file, Str program) {
    const Str slots[SLOT_COUNT] = {[SLOT_IN] = word_for_path(inputs->arena, file)};
    if (program.size)
        tool_inputs_add(inputs, program);
    // Blender's script is a part of Precast.
    for (size_t i = 1; i < tool->words.count && !tool->is_blender; i++)
        if (!word_has(tool->words.items[i], SLOT_OUT) && !word_has(tool->words.items[i], SLOT_DEP))
            tool_inputs_add_argument(inputs, word_fill(inputs->arena, tool->words.items[i], slots),
                                     !words_have(&tool->words, SLOT_DEP));
}

static bool is_on_disk(const ToolInputs *inputs, Str file) {
    if (!package_of_path(path_join(inputs->arena, inputs->root, file)).size)
        return true;
    diag_report(inputs->diags, DIAG_TOOL_FAILED, place_of_file(file),
                "this file needs another program, which cannot read inside a package");
    diag_note(inputs->diags, "fix: import the package into a Unity project, and build that");
    return false;
}

Str tool_prepare(ToolInputs *inputs, const Tool *tool, Str file) {
    Arena *arena = inputs->arena;
    Found source = tool_inputs_add_source(inputs, file);
    if (!found_file_or_report(&source, file, place_of_file(file), inputs->diags) || !is_on_disk(inputs, file) ||
        (tool->is_blender && !blender_can_open(file, source.bytes, inputs->diags)) ||
        !words_can_take(arena, &tool->words, file, inputs->diags))
        return (Str){0};
    Str program = tool_program(arena, inputs->root, tool);
    if (!program.size) {
        report_no_program(inputs->diags, tool, file);
        return program;
    }
    add_command(inputs, tool, file, program);
    return path_join(arena, inputs->root, program);
}

static void fail(Attempt *attempt, Str fault, const char *fix) {
    if (attempt->fault.size)
        return;
    attempt->fault = fault;
    attempt->fix = fix;
}

static void start_and_wait(Attempt *attempt) {
    Arena *arena = attempt->inputs->arena;
    const Tool *tool = attempt->tool;
    ChildSetup setup = {.environment = tool_environment(arena, tool, attempt->program, attempt->workshop.folder),
                        .folder = attempt->inputs->root};
    VEC_PUSH(arena, &setup.words, attempt->program);
    for (size_t i = 1; i < tool->words.count; i++)
        VEC_PUSH(arena, &setup.words, word_fill(arena, tool->words.items[i], attempt->slots));
    int error = os_workshop_run(arena, &attempt->workshop, setup, tool->seconds, &attempt->ending);
    if (error)
        fail(attempt, str_format(arena, "cannot be run: %s", os_error_text(error)),
             "a script must start with \"#!\" and an interpreter that exists, and have no CRLF there");
    else if (attempt->ending.is_timed_out)
        fail(attempt, str_format(arena, "was killed at the time limit of %g seconds", tool->seconds),
             "if it needs longer, set \"time_limit\" in a rule");
    else if (!attempt->ending.has_succeeded)
        fail(attempt, str_format(arena, "failed with %.*s", STR_ARG(attempt->ending.how)), NULL);
}

// What is installed with a program stays where it is. Blender's script keeps relative paths relative itself.
static Str fixed_folder(const Attempt *attempt) {
    Str prefix = path_folder(path_folder(attempt->program));
    Str rest;
    if (attempt->tool->is_blender)
        return path_root(attempt->inputs->root);
    bool is_on_path = path_is_name(attempt->tool->words.items[0]);
    return is_on_path && !path_is_below(attempt->inputs->root, prefix, &rest) ? prefix : (Str){0};
}

// The first is Blender's own exporter. A path that leads nowhere has given the scene nothing.
static bool keeps_within_reach(const Attempt *attempt, const StrVec *paths) {
    ToolInputs *inputs = attempt->inputs;
    size_t errors = inputs->diags->error_count;
    for (size_t i = 1; inputs->confines && attempt->tool->is_blender && i < paths->count; i++) {
        Str full = path_join(inputs->arena, inputs->root, paths->items[i]);
        Str way = path_relative(inputs->arena, inputs->root, full);
        Str folder = path_folder(attempt->file);
        FileInfo info;
        if (!foreign_path_is_allowed(inputs->confines, folder, path_is_absolute(folder) ? full : way) &&
            inputs->fs->stat(inputs->fs, full, &info) == 0)
            foreign_path_report(inputs->diags, place_of_file(attempt->file), way);
    }
    return inputs->diags->error_count == errors;
}

static void read_depfile(Attempt *attempt) {
    ToolInputs *inputs = attempt->inputs;
    StrVec paths = {0};
    Str bytes;
    if (inputs->fs->read(inputs->fs, inputs->arena, attempt->slots[SLOT_DEP], &bytes) != 0)
        fail(attempt, STR("wrote nothing to $dep"), "take \"$dep\" out of the rule if the tool lists no dependencies");
    else if (!depfile_read(inputs->arena, bytes, &paths))
        fail(attempt, STR("wrote no depfile to $dep"), "each line must be a rule for Make, such as \"out: a.h b.h\"");
    if (keeps_within_reach(attempt, &paths))
        tool_inputs_add_listed(inputs, &paths, attempt->workshop.folder, fixed_folder(attempt));
}

// Many tools choose a format by the extension, or add one, so "$out.ogg" will do too.
static void read_output(Attempt *attempt) {
    Arena *arena = attempt->inputs->arena;
    FileSystem *fs = attempt->inputs->fs;
    Str out = attempt->slots[SLOT_OUT];
    Str start = str_format(arena, "%.*s.", STR_ARG(path_file_name(out)));
    FolderListing listing = {0};
    StrVec names = {0};
    int error = fs->read(fs, arena, out, &attempt->bytes);
    if (os_error_is_missing(error))
        fs->list(fs, arena, attempt->workshop.folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        if (str_starts_with(listing.items[i].name, start.data))
            VEC_PUSH(arena, &names, listing.items[i].name);
    if (names.count == 1)
        error = fs->read(fs, arena, path_join(arena, attempt->workshop.folder, names.items[0]), &attempt->bytes);
    if (os_error_is_missing(error))
        fail(attempt, names.count > 1 ? STR("wrote several files, and none is $out") : STR("wrote nothing to $out"),
             NULL);
    else if (error)
        fail(attempt, str_format(arena, "left a $out that cannot be read: %s", os_error_text(error)), NULL);
}

static void make_attempt(Attempt *attempt) {
    Arena *arena = attempt->inputs->arena;
    int error = os_workshop_open(arena, &attempt->workshop);
    Str folder = attempt->workshop.folder;
    if (error) {
        fail(attempt,
             str_format(arena, "needs a temporary folder in %.*s: %s", STR_ARG(path_folder(folder)),
                        os_error_text(error)),
             "set TMPDIR to a folder that you can write");
        return;
    }
    attempt->slots[SLOT_IN] = word_for_path(arena, attempt->file);
    attempt->slots[SLOT_OUT] = str_format(arena, "%.*s/out%.*s", STR_ARG(folder), STR_ARG(attempt->tool->writes));
    attempt->slots[SLOT_DEP] = path_join(arena, folder, STR("dep"));
    start_and_wait(attempt);
    read_output(attempt);
    if (words_have(&attempt->tool->words, SLOT_DEP))
        read_depfile(attempt);
    os_workshop_close(arena, &attempt->workshop);
}

static void report(const Attempt *attempt) {
    const ToolInputs *inputs = attempt->inputs;
    StrVec lines = printed_lines(inputs->arena, attempt->ending.printed, inputs->root, attempt->workshop.folder);
    if (!attempt->fault.size) {
        printed_report_warnings(&lines, attempt->file, inputs->diags);
        return;
    }
    diag_report(inputs->diags, DIAG_TOOL_FAILED, place_of_file(attempt->file), "%.*s %.*s",
                STR_ARG(path_file_name(attempt->program)), STR_ARG(attempt->fault));
    printed_add_notes(&lines, inputs->diags);
    if (attempt->fix)
        diag_note(inputs->diags, "fix: %s", attempt->fix);
}

// What a tool made from a file that was being saved is of no use, and neither is its failure.
bool tool_run(ToolInputs *inputs, const Tool *tool, Str file, ToolResult *result) {
    size_t errors = inputs->diags->error_count;
    Str program = tool_prepare(inputs, tool, file);
    for (int count = 1; program.size; count++) {
        Attempt attempt = {inputs, tool, file, .program = program};
        tool_inputs_begin(inputs);
        if (inputs->diags->error_count != errors)
            break;
        make_attempt(&attempt);
        Str changed = tool_inputs_end(inputs);
        if (inputs->diags->error_count != errors)
            break;
        if (changed.size && count < MOST_ATTEMPTS && !attempt.ending.is_timed_out)
            continue;
        if (changed.size)
            fail(&attempt,
                 str_format(inputs->arena, "ran %d times, and %.*s changed while it did", count, STR_ARG(changed)),
                 "build again once that is saved; a tool must not write a file that it depends on");
        report(&attempt);
        *result = (ToolResult){attempt.bytes, attempt.workshop.folder, attempt.ending.printed};
        return !attempt.fault.size;
    }
    return false;
}
