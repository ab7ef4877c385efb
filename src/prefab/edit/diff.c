#include "prefab/edit/transaction.h"

#include "base/text.h"
#include "json/expect.h"

bool diff_apply(Arena *arena, const Edits *edits, Str file, Str bytes, Diags *diags, Str *result) {
    Syntax *root = syntax_parse(arena, file, bytes, diags);
    const Edit *misfit = root ? edits_apply(edits, root) : NULL;
    if (misfit) {
        Buffer path = {.arena = arena};
        json_write_strings(&(JsonWriter){.out = &path}, &misfit->path);
        diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(file),
                    "%s has changed since this edit was made, so nothing was applied", buffer_text(&path).data);
    }
    if (!root || misfit)
        return false;
    Str text = syntax_text(root);
    *result = text_encode_like(arena, text, bytes);
    return json_exists(json_parse(arena, file, text, (JsonOptions){0}, diags));
}

Str diff_write(Arena *arena, const Diff *diff) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    edits_write(json_member(&writer, "document"), &diff->document);
    edits_write(json_member(&writer, "cooked"), &diff->cooked);
    json_end_object(&writer);
    return buffer_text(&text);
}

bool diff_read(Arena *arena, Str file, Str bytes, Diags *diags, Diff *diff) {
    Json root = json_parse(arena, file, bytes, (JsonOptions){0}, diags);
    *diff = (Diff){0};
    if (!json_expect_version(root, true, diags))
        return false;
    if (edits_read(arena, json_get(root, "document"), &diff->document) &&
        edits_read(arena, json_get(root, "cooked"), &diff->cooked))
        return true;
    diag_report(diags, DIAG_WRONG_FORMAT, place_of_file(file), "this is no diff");
    return false;
}
