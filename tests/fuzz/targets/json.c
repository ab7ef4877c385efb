// A JSON text, printed in each way, and then as a schema for a second one, which it is edited into.
#include "fuzz/fuzz.h"

#include "base/text.h"
#include "json/edits.h"
#include "json/schema.h"
#include "json/tidy.h"

#define FILE_NAME STR("a.json")

static void print(Arena *arena, Str bytes, Json root) {
    Diags *diags = diags_create(arena);
    Syntax *syntax = syntax_parse(arena, FILE_NAME, bytes, diags);
    assert_true(syntax && str_equal(syntax_text(syntax), text_decode(arena, bytes)));
    Str compact = json_compact(arena, root);
    Str tidied = json_kind(root) >= JSON_ARRAY ? json_tidy(arena, compact) : compact;
    assert_true(syntax_means_same(syntax, syntax_parse(arena, FILE_NAME, tidied, diags)));
    assert_true(str_equal(syntax_text(syntax), text_decode(arena, bytes)));
}

// The edits travel as JSON, as a diff's do.
static void edit_into(Arena *arena, Str first, Str second) {
    Diags *diags = diags_create(arena);
    Syntax *after = syntax_parse(arena, FILE_NAME, second, diags);
    Edits edits = edits_between(arena, syntax_parse(arena, FILE_NAME, first, diags), after);
    Syntax *edited = syntax_parse(arena, FILE_NAME, first, diags);
    JsonWriter writer = {.out = &(Buffer){.arena = arena}};
    edits_write(&writer, &edits);
    Edits read = {0};
    assert_true(
        edits_read(arena, json_parse(arena, FILE_NAME, buffer_text(writer.out), (JsonOptions){0}, diags), &read));
    assert_null(edits_apply(&edits, edited));
    assert_true(str_equal(syntax_text(edited), syntax_text(after)));
}

bool fuzz_json(Arena *arena, Str input) {
    static const char *const folded[] = {"nodes", NULL};
    InputParts parts = split_parts(arena, input);
    Str text = parts.items[0].bytes;
    Diags *diags = diags_create(arena);
    JsonOptions lenient = {.allow_duplicates = true, .allow_non_finite = true, .folded_lists = folded};
    JSON_EACH (item, json_get(json_parse(arena, FILE_NAME, text, lenient, NULL), "nodes"))
        json_unfold(arena, item, lenient, NULL);
    Json root = json_parse(arena, FILE_NAME, text, (JsonOptions){0}, diags);
    assert_true(json_exists(root) == !diags->error_count);
    if (!json_exists(root))
        return false;
    print(arena, text, root);
    Json other = json_parse(arena, FILE_NAME, VEC_LAST(&parts)->bytes, (JsonOptions){0}, diags);
    Schema *schema = schema_load(arena, root, NULL, diags);
    if (schema && json_exists(other))
        schema_check(schema, other, diags);
    if (json_kind(root) == JSON_OBJECT && json_kind(other) == JSON_OBJECT)
        edit_into(arena, text, VEC_LAST(&parts)->bytes);
    Edits edits = {0};
    if (json_kind(root) == JSON_OBJECT && edits_read(arena, other, &edits))
        edits_apply(&edits, syntax_parse(arena, FILE_NAME, text, diags));
    return true;
}
