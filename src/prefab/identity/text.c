// The identity file's text: one sorted line for each thing, between a first and a last line that show it is whole.
#include "base/text.h"
#include "base/number.h"
#include "os/memory.h"
#include "prefab/identity/record.h"
#include "json/writer.h"

#include <math.h>

#define FIRST_LINE_STEM "# Precast identities, version "
#define FIRST_LINE FIRST_LINE_STEM "1. Commit this file, and do not edit it."
// On the first line, where releases that do not count pass over it.
#define COUNT_MARK " Entries: "
#define LAST_LINE "~ end"

static const char *const MARK_KEYS[] = {"shape", "users",     "properties", "mesh_name",
                                        "stamp", "global_id", "handle",     NULL};
static const char *const KIND_WORDS[] = {"empty", "mesh", "camera", "light", "bone", "lod_group", "other", NULL};

static uint64_t *mark_at(Marks *marks, size_t index) {
    uint64_t *const all[] = {&marks->shape, &marks->users,     &marks->properties, &marks->mesh_name,
                             &marks->stamp, &marks->global_id, &marks->handle};
    return all[index];
}

static void write_numbers(JsonWriter *writer, const char *key, const double *numbers, size_t count) {
    json_begin_array(json_member(writer, key));
    for (size_t i = 0; i < count; i++)
        json_write_double(writer, numbers[i]);
    json_end_array(writer);
}

// The position, and then the axes unless they are the plain ones.
static void write_matrix(JsonWriter *writer, const char *key, const Matrix *matrix) {
    double numbers[12];
    bool is_turned = false;
    for (int i = 0; i < 12; i++) {
        numbers[i] = matrix->m[i % 3][(i / 3 + 3) % 4];
        is_turned |= i >= 3 && numbers[i] != (i % 4 == 3);
    }
    write_numbers(writer, key, numbers, is_turned ? 12 : 3);
}

static void write_signature(JsonWriter *writer, Signature signature) {
    const Pose *pose = signature.pose;
    if (pose) {
        json_write_text(json_member(writer, "kind"), KIND_WORDS[pose->kind]);
        write_matrix(writer, "world", &pose->world);
        if (!matrix_equal(&pose->local, &pose->world))
            write_matrix(writer, "local", &pose->local);
        const double *low = pose->box.min.v;
        const double *high = pose->box.max.v;
        if (signature.marks.shape)
            write_numbers(writer, "box", (double[]){low[0], low[1], low[2], high[0], high[1], high[2]}, 6);
    }
    for (size_t i = 0; MARK_KEYS[i]; i++) {
        char digits[16];
        for (size_t k = 0; k < sizeof digits; k++)
            digits[k] = "0123456789abcdef"[*mark_at(&signature.marks, i) >> (60 - 4 * k) & 15];
        if (*mark_at(&signature.marks, i))
            json_write_string(json_member(writer, MARK_KEYS[i]), (Str){digits, sizeof digits});
    }
}

static void write_state(JsonWriter *writer, const Entry *entry) {
    if (!str_equal(entry->path, entry->key))
        json_write_string(json_member(writer, "path"), entry->path);
    if (entry->is_gone)
        json_write_text(json_member(writer, "state"), entry->is_in_doubt ? "in doubt" : "gone");
    if (entry->candidates.count) {
        json_begin_object(json_member(writer, "closest"));
        for (size_t i = 0; i < entry->candidates.count; i++)
            json_write_string(json_write_key(writer, entry->candidates.items[i].key),
                              entry->candidates.items[i].reason);
        json_end_object(writer);
    }
    write_signature(writer, entry->signature);
}

void entry_write(Buffer *out, ThingKind kind, const Entry *entry) {
    JsonWriter writer = {.out = out};
    buffer_add_text(out, THING_WORDS[kind]);
    buffer_add_char(out, ' ');
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "key"), entry->key);
    if (entry->former.count)
        json_write_strings(json_member(&writer, "was"), &entry->former);
    write_state(&writer, entry);
    if (entry->rival) {
        json_begin_object(json_member(&writer, "or"));
        write_state(&writer, entry->rival);
        json_end_object(&writer);
    }
    json_end_object(&writer);
}

typedef struct Line {
    Str quoted_key; // Lines start with it, so it sorts as they do.
    const Entry *entry;
} Line;

static void write_lines(Buffer *text, ThingKind kind, const Entries *entries) {
    Arena scratch = {0};
    Buffer key = {.arena = &scratch};
    VEC(Line) lines = {0};
    for (size_t i = 0; i < entries->count; i++) {
        key.size = 0;
        json_write_string(&(JsonWriter){.out = &key}, entries->items[i].key);
        VEC_PUSH(&scratch, &lines, (Line){str_copy(&scratch, buffer_text(&key)), &entries->items[i]});
    }
    VEC_SORT(&lines, str_compare_items);
    for (size_t i = 0; i < lines.count; i++) {
        entry_write(text, kind, lines.items[i].entry);
        buffer_add_char(text, '\n');
    }
    arena_free(&scratch);
}

Str identities_write(Arena *arena, const Identities *identities) {
    // Room that stays untouched costs nothing, while growing copies the text.
    enum { LONG_LINE = 500 };
    Buffer text = {.arena = arena};
    size_t count = 0;
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++)
        count += identities->of[kind].count;
    buffer_reserve(&text, LONG_LINE * (count + 1));
    os_expect_to_fill(text.data, text.capacity);
    buffer_format(&text, FIRST_LINE COUNT_MARK "%zu\n", count);
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++)
        write_lines(&text, kind, &identities->of[kind]);
    buffer_add_text(&text, LAST_LINE "\n");
    return buffer_text(&text);
}

static size_t read_numbers(Json list, double *numbers, size_t room) {
    size_t count = 0;
    JSON_EACH (item, list) {
        if (count == room || json_kind(item) != JSON_NUMBER ||
            !(fabs(numbers[count++] = json_number(item).real) <= 1e9))
            return 0;
    }
    return count;
}

static bool read_matrix(Json list, Matrix *matrix) {
    double numbers[12] = {[3] = 1, [7] = 1, [11] = 1};
    size_t count = read_numbers(list, numbers, COUNT_OF(numbers));
    for (int i = 0; i < 12; i++)
        matrix->m[i % 3][(i / 3 + 3) % 4] = numbers[i];
    return count == 3 || count == 12;
}

static bool read_mark(Str digits, uint64_t *mark) {
    for (size_t i = 0; i < digits.size; i++) {
        if (char_hex_digit(digits.data[i]) < 0)
            return false;
        *mark = *mark << 4 | (uint64_t)char_hex_digit(digits.data[i]);
    }
    return digits.size == 16;
}

static bool read_pose_member(Json member, Str key, Pose *pose) {
    double box[6] = {0};
    if (str_is(key, "kind"))
        return (pose->kind = str_choice(json_string(member), KIND_WORDS)) != NOT_FOUND;
    if (str_is(key, "world"))
        return read_matrix(member, &pose->world) && read_matrix(member, &pose->local);
    if (str_is(key, "local"))
        return read_matrix(member, &pose->local);
    bool is_box = str_is(key, "box") && read_numbers(member, box, COUNT_OF(box)) == COUNT_OF(box);
    pose->box = (Bounds){VEC3(box[0], box[1], box[2]), VEC3(box[3], box[4], box[5])};
    return is_box;
}

static bool read_entry(Arena *arena, ThingKind kind, Json json, Entry *entry);

static bool read_member(Arena *arena, ThingKind kind, Json member, Entry *entry) {
    Str key = json_key(member);
    size_t mark = str_choice(key, MARK_KEYS);
    if (mark != NOT_FOUND)
        return read_mark(json_string(member), mark_at(&entry->signature.marks, mark));
    if (str_is(key, "key") || str_is(key, "path")) {
        entry->path = str_copy(arena, json_string(member));
        entry->key = str_is(key, "key") ? entry->path : entry->key;
        return entry->path.size > 0;
    }
    if (str_is(key, "state")) {
        entry->is_gone = true;
        entry->is_in_doubt = str_is(json_string(member), "in doubt");
        return entry->is_in_doubt || str_is(json_string(member), "gone");
    }
    if (str_is(key, "or")) {
        entry->rival = arena_copy(arena, &(Entry){.key = entry->key, .path = entry->key}, 1, sizeof(Entry));
        return read_entry(arena, kind, member, entry->rival);
    }
    if (!str_is(key, "was") && !str_is(key, "closest"))
        return entry->signature.pose && read_pose_member(member, key, (Pose *)entry->signature.pose);
    JSON_EACH (item, member) {
        Str text = str_copy(arena, json_string(item));
        if (text.size == 0)
            return false;
        if (str_is(key, "was"))
            VEC_PUSH(arena, &entry->former, text);
        else
            VEC_PUSH(arena, &entry->candidates, (Candidate){str_copy(arena, json_key(item)), text});
    }
    return true;
}

static bool owns(const Entry *entry, Str path) {
    return str_equal(entry->path, path) || str_index(&entry->former, path) != NOT_FOUND;
}

static bool read_entry(Arena *arena, ThingKind kind, Json json, Entry *entry) {
    entry->signature.pose = kind == THING_NODE ? ARENA_NEW(arena, Pose) : NULL;
    JSON_EACH (member, json)
        if (!read_member(arena, kind, member, entry))
            return false;
    return entry->key.size > 0 && (kind != THING_NODE || json_exists(json_get(json, "world")));
}

// Returns what is wrong with it, or null.
static const char *read_line(Arena *arena, Arena *scratch, Str line, Identities *identities) {
    size_t kind = str_choice(str_cut(&line, ' '), THING_WORDS);
    Json json = json_parse(scratch, (Str){0}, line, (JsonOptions){.allow_duplicates = true}, NULL);
    Entry entry = {0};
    if (kind == NOT_FOUND || json_kind(json) != JSON_OBJECT || !read_entry(arena, (ThingKind)kind, json, &entry) ||
        !owns(&entry, entry.key) || (entry.rival && !owns(&entry, entry.rival->path)))
        return "this line is damaged";
    return identities_add(arena, identities, (ThingKind)kind, entry).size
               ? "this line has a path that an earlier one has"
               : NULL;
}

bool identities_recognised(Str text) {
    return str_starts_with(text, FIRST_LINE_STEM);
}

static bool report_conflict(Diags *diags, Place place) {
    Str word = shell_word(diags->arena, place.file);
    diag_report(diags, DIAG_IDENTITY_DAMAGED, place, "this is a git conflict marker");
    diag_note(diags, "fix: let Precast unite the two sides: precast git-setup && git checkout --merge -- %.*s",
              STR_ARG(word));
    diag_note(diags, "or take the side whose scene file you keep: git checkout --ours (or --theirs) -- %.*s",
              STR_ARG(word));
    return false;
}

static bool report_damage(Diags *diags, Place place, const char *problem) {
    size_t marker = str_starts_with(place.text, "<<<<<<<") ? 0 : str_find_text(place.text, STR("\n<<<<<<<"));
    if (marker != NOT_FOUND)
        return report_conflict(diags, (Place){place.file, place.text, marker + (place.text.data[0] != '<'), 7});
    diag_report(diags, DIAG_IDENTITY_DAMAGED, place, "%s", problem);
    diag_note(diags, "fix: restore the file from version control (git checkout -- %.*s)",
              STR_ARG(shell_word(diags->arena, place.file)));
    diag_note(diags, "it is not made again by itself: deleting it forgets every former name, and changes ids");
    return false;
}

static bool read_lines(Arena *arena, Arena *scratch, Place place, Diags *diags, Identities *identities) {
    Str rest = place.text;
    bool has_ended = false;
    for (str_cut(&rest, '\n'); rest.size; arena_reset(scratch)) {
        place.offset = (size_t)(rest.data - place.text.data);
        Str line = str_trim(str_cut(&rest, '\n'));
        const char *problem =
            line.size == 0 || str_is(line, LAST_LINE) ? NULL : read_line(arena, scratch, line, identities);
        if (problem)
            return report_damage(diags, place, problem);
        has_ended = line.size ? str_is(line, LAST_LINE) : has_ended;
    }
    return has_ended || report_damage(diags, place, "the file is cut short after this line");
}

// A file without a count is older, and one with more entries has been merged as text.
static bool has_all_entries(Place place, const Identities *identities, Diags *diags) {
    Str line = str_prefix(place.text, str_find(place.text, '\n'));
    size_t mark = str_find_text(line, STR(COUNT_MARK));
    size_t count = 0;
    Number stated = {0};
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++)
        count += identities->of[kind].count;
    if (mark == NOT_FOUND || !number_scan(str_trim(str_skip(line, mark + strlen(COUNT_MARK))), &stated) ||
        count >= stated.magnitude)
        return true;
    Str problem = str_format(diags->arena, "lines have been taken out: the file had %llu entries, and has %zu",
                             (unsigned long long)stated.magnitude, count);
    report_damage(diags, place, problem.data);
    diag_note(diags, "if that was meant, correct the number on this line");
    return false;
}

bool identities_read(Arena *arena, Str file, Str bytes, Diags *diags, Identities *identities) {
    Str text = text_decode(arena, bytes);
    Place place = {file, text, 0, 1};
    *identities = (Identities){0};
    if (diag_lfs_pointer(diags, file, bytes))
        return false;
    if (!identities_recognised(text))
        return report_damage(diags, text.size ? place : place_of_file(file),
                             text.size ? "this is no identity file" : "the identity file is empty");
    if (!str_starts_with(text, FIRST_LINE_STEM "1.")) {
        diag_report(diags, DIAG_VERSION, place, "this Precast reads version 1 of identity files; upgrade it");
        return false;
    }
    Arena scratch = {0};
    bool is_whole = read_lines(arena, &scratch, place, diags, identities) && has_all_entries(place, identities, diags);
    arena_free(&scratch);
    return is_whole;
}
