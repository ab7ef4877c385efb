// Asking git, or the project's own command, about one file.
#include "pipeline/blame.h"

#include "base/path.h"
#include "base/text.h"
#include "os/process.h"

enum { LONGEST_FIELD = 254 };

// A server that does not answer must not hold up the errors, so this runs against the clock.
static bool run(BlameLookup *lookup, StrVec words, Str folder, Str *said) {
    Channel channel;
    Buffer printed = {.arena = lookup->arena};
    char unused;
    int error = os_child_start(lookup->arena, &(ChildSetup){words, .folder = folder}, &channel);
    if (error) {
        *said = str_from(os_error_text(error));
        return false;
    }
    Reception reception = RECEIVED;
    while (reception == RECEIVED)
        reception = os_channel_receive(&channel, &unused, 1, &lookup->seconds, &printed);
    Str end = os_child_stop(lookup->arena, &channel, lookup->seconds);
    bool has_succeeded = str_is(end, "status 0");
    *said = buffer_text(&printed);
    if (reception == RECEIVE_TIMED_OUT)
        *said = STR("it took too long");
    else if (!has_succeeded && said->size == 0)
        *said = end;
    return has_succeeded && reception != RECEIVE_TIMED_OUT;
}

static bool run_git(BlameLookup *lookup, Str folder, const char *const *arguments, Str file, Str *said) {
    StrVec words = {0};
    VEC_PUSH(lookup->arena, &words, STR("git"));
    VEC_PUSH(lookup->arena, &words, STR("--no-optional-locks"));
    VEC_PUSH(lookup->arena, &words, STR("--literal-pathspecs"));
    for (; *arguments; arguments++)
        VEC_PUSH(lookup->arena, &words, str_from(*arguments));
    if (file.size)
        VEC_PUSH(lookup->arena, &words, file);
    return run(lookup, words, folder, said);
}

// In a container the checkout often belongs to another user. Git's refusal of that is worth passing on.
bool blame_is_possible(BlameLookup *lookup) {
    static const char *const arguments[] = {"rev-parse", "--git-dir", NULL};
    Str said;
    if (lookup->settings->is_off || lookup->settings->command.count)
        return !lookup->settings->is_off;
    return run_git(lookup, lookup->project->root, arguments, (Str){0}, &said) ||
           str_find_text(said, STR("safe.directory")) != NOT_FOUND;
}

static Str next_field(Str *rest, char separator) {
    return str_prefix(str_trim(str_cut(rest, separator)), LONGEST_FIELD);
}

static Str failure_of(const BlameLookup *lookup, Str program, Str line) {
    return str_format(lookup->arena, "%.*s failed: %.*s", STR_ARG(program), STR_ARG(line));
}

// Git's warnings come in the same stream.
static bool has_status_line(Str said) {
    while (said.size) {
        Str line = str_cut(&said, '\n');
        if (line.size > 3 && line.data[2] == ' ' && str_find(STR(" MTADRCU?"), line.data[0]) != NOT_FOUND)
            return true;
    }
    return false;
}

// The first commit of a shallow clone seems to add every file.
static bool is_shallow(BlameLookup *lookup, Str folder) {
    static const char *const arguments[] = {"rev-parse", "--is-shallow-repository", NULL};
    Str said;
    return run_git(lookup, folder, arguments, (Str){0}, &said) && str_ends_with(str_trim(said), "true");
}

// Git runs in the file's own folder, which may be in a submodule.
static Blame ask_git(BlameLookup *lookup, Str file, Str path) {
    static const char *const status[] = {"status", "--porcelain", "--untracked-files=all", "--", NULL};
    static const char *const log[] = {
        "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%x00%P%x00%aN%x00%aE%x00%h%x00%as%x00%s",
        "--",  NULL};
    FileSystem *fs = lookup->project->fs;
    Blame blame = {.file = file};
    Str folder = path_folder(path);
    Str said;
    for (FileInfo info; !path_is_top(folder) && fs->stat(fs, folder, &info) != 0;)
        folder = path_folder(folder);
    Str name = path_relative(lookup->arena, folder, path);
    blame.is_uncommitted = run_git(lookup, folder, status, name, &said) && has_status_line(said);
    bool has_log = run_git(lookup, folder, log, name, &said);
    if (!has_log && !blame.is_uncommitted)
        blame.trouble = failure_of(lookup, STR("git"), next_field(&said, '\n'));
    if (!has_log || str_find(said, 0) == NOT_FOUND)
        return blame;
    str_cut(&said, 0);
    if (str_cut(&said, 0).size == 0 && is_shallow(lookup, folder)) {
        blame.trouble = STR("this clone is too shallow; fetch the whole history");
        return blame;
    }
    Str *fields[] = {&blame.name, &blame.email, &blame.revision, &blame.date};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = next_field(&said, 0);
    blame.subject = next_field(&said, '\n');
    return blame;
}

// The command prints "Name <address>", or either alone. The path is absolute, so it cannot pass for an option.
static Blame ask_command(BlameLookup *lookup, Str file, Str path) {
    const StrVec *command = &lookup->settings->command;
    Blame blame = {.file = file};
    StrVec words = {0};
    Str said;
    for (size_t i = 0; i < command->count; i++)
        VEC_PUSH(lookup->arena, &words, str_is(command->items[i], "$file") ? path : command->items[i]);
    if (str_index(command, STR("$file")) == NOT_FOUND)
        VEC_PUSH(lookup->arena, &words, path);
    bool has_succeeded = run(lookup, words, lookup->project->root, &said);
    said = str_trim(text_repair(lookup->arena, text_decode(lookup->arena, said)));
    Str line = next_field(&said, '\n');
    if (!has_succeeded) {
        blame.trouble = failure_of(lookup, words.items[0], line);
    } else if (str_find(line, '<') != NOT_FOUND) {
        blame.name = next_field(&line, '<');
        blame.email = next_field(&line, '>');
    } else {
        *(str_find(line, '@') == NOT_FOUND ? &blame.name : &blame.email) = line;
    }
    return blame;
}

Blame blame_look_up(BlameLookup *lookup, Str file) {
    Str path = path_join(lookup->arena, lookup->project->root, file);
    return (lookup->settings->command.count ? ask_command : ask_git)(lookup, file, path);
}
