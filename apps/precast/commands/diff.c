#include "precast/output.h"
#include "precast/versions.h"
#include "prefab/edit/compare.h"

// Values are JSON. One that is absent is empty.
static void show(Call *call, Str entity, Str field, Str before, Str after) {
    const char *word = !before.size ? "added" : !after.size ? "removed" : "changed";
    JsonWriter *writer = call->json;
    if (!writer) {
        output_line(call, 0, "%-7s  %.*s%s%.*s: %.*s%s%.*s", word, STR_ARG(entity), field.size ? " " : "",
                    STR_ARG(field), STR_ARG(before), before.size && after.size ? " -> " : "", STR_ARG(after));
        return;
    }
    json_begin_object(writer);
    json_write_text(json_member(writer, "change"), word);
    json_write_string(json_member(writer, "entity"), entity);
    json_write_string(json_member(writer, "field"), field);
    if (before.size)
        json_write_raw(json_member(writer, "before"), before);
    if (after.size)
        json_write_raw(json_member(writer, "after"), after);
    json_end_object(writer);
}

static void compare_documents(Call *call, const Version *versions) {
    Syntax *before = version_document(call, &versions[0]);
    Syntax *after = version_document(call, &versions[1]);
    Differences differences = before && after ? prefabs_compare(before, after) : (Differences){0};
    for (size_t i = 0; i < differences.count; i++) {
        const Difference *difference = &differences.items[i];
        if (!difference->is_implied)
            show(call, difference->entity, difference->field, syntax_compact(difference->before),
                 syntax_compact(difference->after));
    }
}

static void show_text(Call *call, Str entity, const char *field, Str before, Str after) {
    if (!str_equal(before, after))
        show(call, entity, str_from(field), before.size ? json_quoted(call->arena, before) : before,
             after.size ? json_quoted(call->arena, after) : after);
}

static Str state_of(const Entry *entry) {
    return entry->is_in_doubt ? STR("in doubt") : entry->is_gone ? STR("gone") : STR("present");
}

static Str signature_text(Call *call, const Entry *entry) {
    return str_format(call->arena, "%08x", (unsigned)signature_hash(&entry->signature));
}

static void compare_entries(Call *call, Str label, const Entry *before, const Entry *after) {
    if (!before || !after) {
        show_text(call, label, "", before ? before->path : (Str){0}, after ? after->path : (Str){0});
        return;
    }
    show_text(call, label, "path", before->path, after->path);
    show_text(call, label, "state", state_of(before), state_of(after));
    show_text(call, label, "signature", signature_text(call, before), signature_text(call, after));
}

static void compare_identities(Call *call, const Version *versions) {
    Identities sides[2];
    if (!version_identities(call, &versions[0], &sides[0]) || !version_identities(call, &versions[1], &sides[1]))
        return;
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++) {
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < sides[side].of[kind].count; i++) {
                Str key = sides[side].of[kind].items[i].key;
                const Entry *before = identities_called(&sides[0], kind, key);
                if (side == 0 || !before)
                    compare_entries(call, thing_label(call->arena, kind, key), before,
                                    identities_called(&sides[1], kind, key));
            }
        }
    }
}

static void run(Call *call) {
    Version versions[2];
    if (!versions_read(call, versions))
        return;
    if (call->json)
        json_begin_array(json_member(call->json, "changes"));
    (versions_are_identities(call, versions) ? compare_identities : compare_documents)(call, versions);
    if (call->json)
        json_end_array(call->json);
}

const Command diff_command = {
    .name = "diff",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compares two prefabs or identity files, by entity and field.",
    .details = "Layout, comments and the spelling of dotted keys make no difference. It needs no project.",
    .example = "precast diff assets/people/driver.prefab.json assets/levels/town.prefab.json",
    .run = run,
};
