#include "precast/impact_report.h"

#include "precast/output.h"

static const char *const CHANGE_WORDS[] = {"added", "removed", "doubtful", "restored", "renamed", "moved"};

static void write_change(JsonWriter *writer, Arena *arena, const ThingChange *change) {
    json_begin_object(writer);
    json_write_text(json_member(writer, "kind"), THING_WORDS[change->thing]);
    if (change->before.size)
        json_write_string(json_member(writer, "from"), thing_label(arena, change->thing, change->before));
    if (change->after.size)
        json_write_string(json_member(writer, "to"), thing_label(arena, change->thing, change->after));
    if (change->closest.count)
        json_write_strings(json_member(writer, "closest"), &change->closest);
    json_end_object(writer);
}

static void write_impact(JsonWriter *writer, Arena *arena, const Impact *impact) {
    for (size_t kind = 0; kind < COUNT_OF(CHANGE_WORDS); kind++) {
        json_begin_array(json_member(writer, CHANGE_WORDS[kind]));
        for (size_t i = 0; i < impact->changes.count; i++)
            if (impact->changes.items[i].kind == kind)
                write_change(writer, arena, &impact->changes.items[i]);
        json_end_array(writer);
    }
    json_begin_array(json_member(writer, "affected"));
    for (size_t i = 0; i < impact->affected.count; i++) {
        const Affected *affected = &impact->affected.items[i];
        json_begin_object(writer);
        json_write_string(json_member(writer, "file"), affected->heard->file);
        json_write_uint(json_member(writer, "line"), affected->heard->line);
        json_write_string(json_member(writer, "address"), affected->heard->mention.written);
        if (affected->before.size)
            json_write_string(json_member(writer, "from"),
                              thing_label(arena, affected->heard->mention.thing, affected->before));
        json_write_string(json_member(writer, "values"), affected->heard->values);
        json_write_bool(json_member(writer, "orphaned"), affected->after.size == 0);
        if (affected->after.size)
            json_write_string(json_member(writer, "to"),
                              thing_label(arena, affected->heard->mention.thing, affected->after));
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void print_change(Call *call, const ThingChange *change) {
    Str before = change->before.size ? thing_label(call->arena, change->thing, change->before) : (Str){0};
    Str after = change->after.size ? thing_label(call->arena, change->thing, change->after) : (Str){0};
    Buffer closest = {.arena = call->arena};
    for (size_t i = 0; i < change->closest.count; i++)
        buffer_format(&closest, "%s%.*s", i ? ", " : "; closest: ", STR_ARG(change->closest.items[i]));
    output_line(call, 0, "%-9s %.*s%s%.*s%s", CHANGE_WORDS[change->kind], STR_ARG(before),
                before.size && after.size ? " -> " : "", STR_ARG(after), buffer_text(&closest).data);
}

// Slots come and go with their meshes, so for people they show only where a file uses them.
static void print_impact(Call *call, const Impact *impact) {
    size_t orphans = 0;
    for (size_t i = 0; i < impact->changes.count; i++)
        if (impact->changes.items[i].kind != CHANGE_CARRIED && impact->changes.items[i].thing != THING_SLOT)
            print_change(call, &impact->changes.items[i]);
    for (size_t i = 0; i < impact->affected.count; i++) {
        const Affected *affected = &impact->affected.items[i];
        const Heard *heard = affected->heard;
        orphans += affected->after.size == 0;
        output_line(call, 0, "%.*s:%u: %.*s (%.*s) %s%.*s", STR_ARG(heard->file), heard->line,
                    STR_ARG(heard->mention.written), STR_ARG(heard->values),
                    affected->after.size ? "follows to " : "is orphaned", STR_ARG(affected->after));
    }
    size_t followers = impact->affected.count - orphans;
    size_t reported = 0;
    for (size_t i = 0; i < call->diags->list.count; i++)
        reported += call->diags->list.items[i].code == DIAG_ORPHAN;
    orphans = MAX(orphans, reported);
    call->summary = str_format(call->arena, "%zu reference%s would follow, and %zu would be orphaned.", followers,
                               plural(followers), orphans);
}

void report_impact(Call *call, const Impact *impact) {
    if (call->json)
        write_impact(call->json, call->arena, impact);
    else
        print_impact(call, impact);
}
