#include "precast/arguments.h"

#include "base/suggest.h"

typedef struct Option {
    const char *name;
    const char *short_name;
    const char *value; // Null for a switch.
    const char *help;  // Null if only Precast itself passes it.
} Option;

static const Option options[OPTION_COUNT] = {
    [OPTION_FOLDER] = {"-C", NULL, "DIR", "Run in this folder."},
    [OPTION_JSON] = {"--json", NULL, NULL, "Print one JSON object, and nothing else."},
    [OPTION_HELP] = {"--help", "-h", NULL, "Show this."},
    [OPTION_VERSION] = {"--version", NULL, NULL, "Show the version."},
    [OPTION_PLATFORM] = {"--platform", NULL, "NAME", "One of the platforms in precast.json. The default is host."},
    [OPTION_INCLUDE] = {"--include", "-I", "DIR", "One more include folder for the game's headers."},
    [OPTION_DEFINE] = {"--define", "-D", "NAME[=VALUE]", "One more macro for the game's headers."},
    [OPTION_THREADS] = {"-j", NULL, "N", "Run this many jobs at once. The default is one per core."},
    [OPTION_LOCKED] = {"--locked", NULL, NULL, "Fail if an identity file is missing or out of date."},
    [OPTION_STRICT] = {"--strict", NULL, NULL, "Fail if an asset is missing, instead of using a placeholder."},
    [OPTION_ONLY] = {"--only", NULL, NULL, "Leave out what the named assets need."},
    [OPTION_DEPENDANTS] = {"--dependants", NULL, NULL, "Build what depends on the named assets too."},
    [OPTION_CACHE] = {"--cache", NULL, "URL", "The team's cache: a folder, or an http, https or s3 address."},
    [OPTION_CACHE_READ_ONLY] = {"--cache-read-only", NULL, NULL, "Send nothing to the team's cache."},
    [OPTION_CLUSTER] = {"--cluster", NULL, "ADDRESS", "Run jobs on the workers of this Dask scheduler."},
    [OPTION_VERIFY] = {"--verify", NULL, NULL, "Run every job twice, and name those whose results differ."},
    [OPTION_TIMELINE] = {"--timeline", NULL, "FILE", "Write when each job ran, for Perfetto."},
    [OPTION_NOTIFY] = {"--notify", NULL, NULL, "Tell those who last changed what fails."},
    [OPTION_JUNIT] = {"--junit", NULL, "FILE", "Write a JUnit report."},
    [OPTION_REPORT] = {"--report", NULL, "FILE", "Write a JSON report."},
    [OPTION_BASE] = {"--base", NULL, "OLD", "Make a patch to this pack."},
    [OPTION_LIST] = {"--list", NULL, NULL, "Say why each asset ships."},
    [OPTION_DOT] = {"--dot", NULL, NULL, "Give a graph for Graphviz."},
    [OPTION_LIMIT] = {"--limit", NULL, "SIZE", "Keep it below this size from now on, such as 20G. 0 switches it off."},
    [OPTION_CLEAR] = {"--clear", NULL, NULL, "Empty it."},
    [OPTION_DROP] = {"--drop", NULL, NULL, "Delete the orphans from every file."},
    [OPTION_NAME] = {"--name", NULL, "FILE", "What to call the file in diagnostics."},
    [OPTION_PDB] = {"--pdb", NULL, NULL, "Stop in Python's debugger at the first line, and at an exception."},
    [OPTION_DEBUGPY] = {"--debugpy", NULL, "PORT", "Wait for a debugger to attach at this port of 127.0.0.1."},
    [OPTION_SERVE] = {"--serve", NULL, NULL, NULL}, // Answers precast.load() on standard input.
    [OPTION_HEADER] = {"--header", NULL, NULL, "Give the game's layout table and asset constants, in C."},
    [OPTION_SCHEMA] = {"--schema", NULL, NULL, "Give a JSON Schema of prefabs, for text editors."},
    [OPTION_OUTPUT] = {"-o", NULL, "FILE", "Write to this file, unless it would not change."},
    [OPTION_WITH_DEPS] = {"--with-deps", NULL, NULL, "Bring all that it uses to the output's folder."},
    [OPTION_LISTEN] = {"--listen", NULL, "ADDRESS:PORT", "Serve games there, and not on a free port of 127.0.0.1."},
    [OPTION_ATTACHED] = {"--attached", NULL, NULL, NULL}, // Prints no cycles, and ends with the editor or the player.
    [OPTION_SCREENSHOT] = {"--screenshot", NULL, "FILE.png", "Write a picture and exit. It needs no display."},
    [OPTION_SIZE] = {"--size", NULL, "WIDTHxHEIGHT", "In pixels. The default is 1280x720."},
    [OPTION_CAMERA] = {"--camera", NULL, "X,Y,Z,X,Y,Z", "Look from the first place at the second, not at the whole."},
    [OPTION_TIME] = {"--time", NULL, "SECONDS", "Play for so long before the screenshot."},
    [OPTION_FORCE] = {"--force", NULL, NULL, "Replace it whatever is lost or wrong."},
    [OPTION_PARTS] = {"--parts", NULL, NULL, "List the scenes' parts too, which may have to import them."},
};

void call_usage_error(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(call->arena, format, arguments);
    va_end(arguments);
    if (call->diags->error_count)
        return;
    diag_report(call->diags, DIAG_USAGE, (Place){0}, "%.*s", STR_ARG(message));
    diag_note(call->diags, "see: precast %s%s--help", call->command ? call->command->name : "",
              call->command ? " " : "");
}

static uint64_t options_of(const Command *command) {
    return COMMON_OPTIONS | (command ? command->options : OPTION_BIT(OPTION_VERSION));
}

// A value may be joined to its option: "-j4" or "--platform=web".
static bool spells(const Option *option, const char *name, Str word, Str *joined) {
    if (!name || !str_starts_with(word, name))
        return false;
    Str rest = str_skip(word, strlen(name));
    bool is_long = name[1] == '-';
    if (rest.size && (!option->value || (is_long && rest.data[0] != '=')))
        return false;
    *joined = rest.size ? (Str){rest.data + is_long, rest.size - is_long} : (Str){0};
    return true;
}

static void report_unknown_option(Call *call, Str word) {
    Suggestions suggestions = {.wrong = word};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (options[i].help && options_of(call->command) & OPTION_BIT(i))
            suggest_offer(&suggestions, str_from(options[i].name));
    call_usage_error(call, "there is no option %.*s%.*s", STR_ARG(word),
                     STR_ARG(suggest_text(call->arena, &suggestions)));
}

// Returns how many arguments it took.
static size_t parse_option(Call *call, Str word, const char *next) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &options[i];
        Str value;
        if (!spells(option, option->name, word, &value) && !spells(option, option->short_name, word, &value))
            continue;
        bool takes_next = option->value && !value.data;
        if (takes_next && !next)
            call_usage_error(call, "%s needs a value: %s %s", option->name, option->name, option->value);
        VEC_PUSH(call->arena, &call->options[i], takes_next ? str_from(next) : value);
        return takes_next ? 2 : 1;
    }
    report_unknown_option(call, word);
    return 1;
}

static void choose_command(Call *call, Str word) {
    Suggestions suggestions = {.wrong = word};
    for (const Command *const *command = commands; *command; command++) {
        if (str_is(word, (*command)->name))
            call->command = *command;
        suggest_offer(&suggestions, str_from((*command)->name));
    }
    if (str_is(word, "help"))
        VEC_PUSH(call->arena, &call->options[OPTION_HELP], word);
    else if (!call->command)
        call_usage_error(call, "there is no command \"%.*s\"%.*s", STR_ARG(word),
                         STR_ARG(suggest_text(call->arena, &suggestions)));
}

static void check_against_command(Call *call) {
    const Command *command = call->command;
    if (call_has(call, OPTION_HELP) || call_has(call, OPTION_VERSION))
        return;
    if (!command) {
        call_usage_error(call, "say which command to run");
        return;
    }
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (call->options[i].count && !(options_of(command) & OPTION_BIT(i)))
            call_usage_error(call, "%s has no option %s", command->name, options[i].name);
    if (call->operands.count < command->least_operands || call->operands.count > command->most_operands)
        call_usage_error(call, "%s takes %s", command->name,
                         command->operands[0] ? command->operands : "nothing but options");
}

void arguments_parse(Call *call, StrVec arguments) {
    bool has_options = true;
    for (size_t i = 1; i < arguments.count;) {
        Str word = arguments.items[i];
        if (has_options && word.size > 1 && word.data[0] == '-' && !str_is(word, "--")) {
            i += parse_option(call, word, i + 1 < arguments.count ? arguments.items[i + 1].data : NULL);
            continue;
        }
        if (has_options && str_is(word, "--"))
            has_options = false;
        else if (call->command)
            VEC_PUSH(call->arena, &call->operands, word);
        else
            choose_command(call, word);
        i++;
    }
    check_against_command(call);
}

static void describe_options(Buffer *out, uint64_t wanted) {
    buffer_add_text(out, "\nOptions:\n");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &options[i];
        Str label = str_format(out->arena, "%s%s%s %s", option->short_name ? option->short_name : "",
                               option->short_name ? ", " : "", option->name, option->value ? option->value : "");
        if (option->help && wanted & OPTION_BIT(i))
            buffer_format(out, "  %-27s %s\n", label.data, option->help);
    }
}

Str arguments_help(const Call *call) {
    const Command *command = call->command;
    Buffer out = {.arena = call->arena};
    if (command) {
        buffer_format(&out, "Usage: precast %s [OPTION...]%s%s\n\n%s\n%s\n", command->name,
                      command->operands[0] ? " " : "", command->operands, command->summary, command->details);
    } else {
        buffer_add_text(
            &out,
            "Usage: precast COMMAND [OPTION...]\n\nTakes what artists save to what a game spawns.\n\nCommands:\n");
        for (const Command *const *each = commands; *each; each++)
            buffer_format(&out, "  %-10s %s\n", (*each)->name, (*each)->summary);
    }
    describe_options(&out, options_of(command));
    buffer_format(&out, "\nExample:\n  %s\n",
                  command ? command->example : "precast new town && precast -C town dump levels/town.prefab.json");
    return buffer_text(&out);
}
