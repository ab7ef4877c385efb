#include "base/path.h"
#include "base/text.h"
#include "os/process.h"
#include "os/program.h"
#include "pipeline/project.h"
#include "precast/output.h"

static const char *const PATTERNS[] = {"*.prefab.json", "*.asset.json", ("*" IDENTITY_SUFFIX)};

static bool configure(Call *call, Str root, const char *key, Str value) {
    Str words[] = {STR("git"), STR("config"), STR("--local"), str_from(key), value};
    Str said;
    if (os_run(call->arena, &(StrVec){words, COUNT_OF(words), 0}, root, &said))
        return true;
    diag_report(call->diags, DIAG_TOOL_FAILED, (Place){0}, "git config failed: %.*s", STR_ARG(said));
    diag_note(call->diags, "fix: install git, and run this in a project that is in a git repository");
    return false;
}

static void add_attributes(Call *call, Str root) {
    Str path = path_join(call->arena, root, STR(".gitattributes"));
    Str former = {0};
    Buffer text = {.arena = call->arena};
    int error = os_disk()->read(os_disk(), call->arena, path, &former);
    buffer_add(&text, former);
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        Str line = str_format(call->arena, "%s merge=precast diff=precast", PATTERNS[i]);
        if (str_find_text(former, line) == NOT_FOUND)
            buffer_format(&text, "%s%s\n", text.size && !str_ends_with(buffer_text(&text), "\n") ? "\n" : "",
                          line.data);
    }
    if (!error || os_error_is_missing(error))
        error = text.size > former.size ? os_disk()->write(os_disk(), path, buffer_text(&text), WRITE_DURABLY) : 0;
    if (error)
        diag_unwritable(call->diags, STR(".gitattributes"), os_error_text(error));
}

static void run(Call *call) {
    Arena *arena = call->arena;
    Str root = project_find_root(arena);
    Str program = shell_word(arena, os_program_path(arena));
    // Git takes any status but zero from a diff command for a crash, and gives an unmerged file without versions.
    Str diff =
        str_format(arena, "show() { printf '%%s\\n' \"$1\"; [ $# = 1 ] || %.*s diff -- \"$2\" \"$5\" || true; }; show",
                   STR_ARG(program));
    Str merge = str_format(arena, "%.*s merge --name %%P -- %%O %%A %%B", STR_ARG(program));
    if (!configure(call, root, "merge.precast.name", STR("Precast, by entity and field")) ||
        !configure(call, root, "merge.precast.driver", merge) || !configure(call, root, "diff.precast.command", diff))
        return;
    add_attributes(call, root);
    if (!call->diags->error_count)
        call->summary =
            STR("Git now merges and compares with Precast. Commit .gitattributes; each clone runs this once.");
}

const Command git_setup_command = {
    .name = "git-setup",
    .operands = "",
    .summary = "Makes git use precast merge and precast diff.",
    .details = "It sets this clone's configuration, and adds to the project's .gitattributes.",
    .example = "precast git-setup",
    .run = run,
};
