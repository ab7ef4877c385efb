// An editing session on the live link. It obeys each JSON array of strings that it reads, polls, and answers in a line.
// Usage: live_editor PROJECT PROGRAM
#include "lines.h"
#include "live/editor_link.h"
#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>

static void note_draft(void *user, Str name, const Pieces *pieces) {
    editor_link_drafted(user, name, pieces);
}

static bool obey(Editor *editor, Arena *arena, const Str *words, JsonWriter *out) {
    Assignment assignment = {hash_fnv(words[1]), words[2], words[3]};
    if (str_is(words[0], "open"))
        return editor_open(editor, words[1]);
    if (str_is(words[0], "drag"))
        return editor_assign(editor, "Move", &(Assignments){&assignment, 1, 1}, true);
    if (str_is(words[0], "data"))
        return editor_set_data(editor, words[1], words[2]);
    if (str_is(words[0], "add"))
        return editor_add(editor, &(NewEntity){words[1], .prefab = words[2]}) != 0;
    if (str_is(words[0], "undo"))
        return editor_undo(editor);
    if (str_is(words[0], "save"))
        return editor_save(editor);
    if (str_is(words[0], "release"))
        editor_end_step(editor);
    if (str_is(words[0], "entities")) {
        const Prefab *prefab = &editor->stage->prefab;
        json_begin_object(json_member(out, "entities"));
        for (size_t row = 0; row < prefab->rows.count; row++) {
            Components components = editor_components(editor, prefab->rows.items[row], arena);
            json_begin_object(json_write_key(out, editor_address(editor, prefab->rows.items[row], arena)));
            for (const Component *each = components.items; each && each < components.items + components.count; each++)
                json_write_raw(json_write_key(out, each->type->name),
                               editor_value_text(editor, each->type, &each->value, arena));
            json_end_object(out);
        }
        json_end_object(out);
    }
    return true;
}

static void run_frame(EditorLink *link, Editor *editor, Arena *arena, JsonWriter *out) {
    LinkNews news = editor_link_poll(link, editor);
    FileHandle handle = editor_link_handle(link);
    Buffer said = {.arena = arena};
    for (size_t i = 0; i < news.diagnostics.count; i++)
        diag_render(&said, &news.diagnostics.items[i], false);
    json_write_bool(json_member(out, "connected"), news.is_connected);
    json_write_bool(json_member(out, "busy"), news.is_building);
    json_write_string(json_member(out, "trouble"), news.trouble);
    json_write_string(json_member(out, "report"), buffer_text(&said));
    json_write_strings(json_member(out, "events"), &news.changed);
    json_write_bool(json_member(out, "can_sleep"), !os_wait_for_input(&handle, 1, 0));
    if (news.has_cycle)
        editor_refresh(editor, PC_CONFLICT_FAILS);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    Arena arena = {0};
    ProjectOptions options = {.root = str_from(arguments[1])};
    EditorLink *link = editor_link_open(&options, str_from(arguments[2]));
    Editor *editor = editor_create(&options, (EditorOutlet){.drafted = note_draft, .user = link});
    for (Str line; (line = read_line(&arena)).size; arena_reset(&arena)) {
        JsonWriter out = {.out = &(Buffer){.arena = &arena}};
        Json item = json_first(json_parse(&arena, STR("command"), line, (JsonOptions){0}, NULL));
        Str words[4];
        for (size_t i = 0; i < COUNT_OF(words); i++, item = json_next(item))
            words[i] = json_string(item);
        json_begin_object(&out);
        bool is_done = obey(editor, &arena, words, &out);
        json_write_bool(json_member(&out, "ok"), is_done);
        run_frame(link, editor, &arena, &out);
        json_end_object(&out);
        printf("%s\n", str_replace(&arena, buffer_text(out.out), '\n', ' ').data);
        fflush(stdout);
    }
    editor_destroy(editor);
    editor_link_close(link);
    arena_free(&arena);
    return 0;
}
