// The settings and the types that let the output's folder build by itself.
#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "json/tidy.h"

#define O3DE_MARKER "{ \"project_name\": \"Converted\" }"

// The rest says where the source's files are, or how its team works.
static const char *const SHARED_KEYS[] = {"tags", "layers", "orphans", "platforms", NULL};
static const char *const OWN_RULE_KEYS[] = {"match", "translate", "schema", NULL};

// Empty if the game has none.
static Str types_text(Arena *arena, const TypeSet *set) {
    TypeList own = {0};
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    for (size_t i = 0; i < set->table.count; i++)
        if (set->table.items[i]->origin != ORIGIN_BUILTIN)
            VEC_PUSH(arena, &own, set->table.items[i]);
    json_begin_object(&writer);
    types_write_file(&writer, types_with_parts(arena, own.items, own.count));
    json_end_object(&writer);
    return own.count ? json_tidy(arena, buffer_text(&text)) : (Str){0};
}

// Names have changed, so each rule lists those of the copies that it was for. Returns whether there are any.
static bool write_rule(Converter *converter, JsonWriter *writer, const Rule *rule, Json written) {
    StrVec names = {0};
    size_t members = 0;
    VEC_EACH (const Brought, each, &converter->brought)
        if (each->treatment != TREAT_DOCUMENT && patterns_match(&rule->match, each->name))
            VEC_PUSH(converter->arena, &names, path_join(converter->arena, converter->prefix, each->place));
    JSON_EACH (member, written)
        members += str_choice(json_key(member), OWN_RULE_KEYS) == NOT_FOUND;
    if (!names.count || !members)
        return false;
    json_begin_object(writer);
    json_write_strings(json_member(writer, "match"), &names);
    JSON_EACH (member, written)
        if (str_choice(json_key(member), OWN_RULE_KEYS) == NOT_FOUND)
            json_write_copy(json_write_key(writer, json_key(member)), member);
    json_end_object(writer);
    return true;
}

// Empty if none applies.
static Str rules_text(Converter *converter) {
    const Settings *settings = &converter->project.settings;
    const Rule *rule = settings->rules.items;
    Buffer text = {.arena = converter->arena};
    JsonWriter writer = {.out = &text};
    bool has_any = false;
    json_begin_array(&writer);
    JSON_EACH (written, json_get(settings->json, "rules"))
        has_any |= write_rule(converter, &writer, rule++, written);
    json_end_array(&writer);
    return has_any ? buffer_text(&text) : (Str){0};
}

static Str settings_text(Converter *converter, Str types_file, Str rules) {
    Arena *arena = converter->arena;
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    if (types_file.size)
        json_write_strings(json_member(&writer, "types"), &(StrVec){&types_file, .count = 1});
    json_write_raw(json_member(&writer, "assets"), converter->prefix.size
                                                       ? str_format(arena, "[{\"folder\": \".\", \"prefix\": %s}]",
                                                                    json_quoted(arena, converter->prefix).data)
                                                       : STR("[\".\"]"));
    for (size_t i = 0; i < converter->image_folders.count; i++)
        converter->image_folders.items[i] =
            converter->image_folders.items[i].size ? converter->image_folders.items[i] : STR(".");
    if (converter->image_folders.count)
        json_write_strings(json_member(&writer, "image_folders"), &converter->image_folders);
    JSON_EACH (member, converter->project.settings.json)
        if (str_choice(json_key(member), SHARED_KEYS) != NOT_FOUND)
            json_write_copy(json_write_key(&writer, json_key(member)), member);
    if (rules.size)
        json_write_raw(json_member(&writer, "rules"), rules);
    json_end_object(&writer);
    return json_tidy(arena, buffer_text(&text));
}

// Without settings, such a folder would be taken for the only asset folder, or for O3DE's sample project.
static bool has_assets_folder(const Converter *converter) {
    for (size_t i = 0; i < converter->outputs.count; i++) {
        Str place = str_skip(converter->outputs.items[i].path, converter->folder.size + 1);
        Str top = str_cut(&place, '/');
        if (str_equal_folded(top, STR("assets")) || str_is(top, "AutomatedTesting"))
            return true;
    }
    return false;
}

// In O3DE's projects, scenes are imported as O3DE does it.
static bool needs_o3de_marker(const Converter *converter) {
    for (size_t i = 0; converter->project.settings.o3de.is_project && i < converter->brought.count; i++)
        if (converter->brought.items[i].treatment == TREAT_COPY &&
            assets_find(&converter->project.assets, converter->brought.items[i].name)->kind == ASSET_SCENE)
            return true;
    return false;
}

static Str on_one_line(Arena *arena, Str json) {
    return json_compact(arena, json_parse(arena, (Str){0}, json, (JsonOptions){0}, NULL));
}

// An earlier conversion may have left what this one needs.
static void warn_of_settings(Converter *converter, Str settings, Str rules) {
    Arena *arena = converter->arena;
    Str present = {0};
    os_disk()->read(os_disk(), arena, path_join(arena, converter->folder, STR(SETTINGS_FILE)), &present);
    bool lacks_marker = needs_o3de_marker(converter) && !converter->is_in_o3de_project;
    if (!lacks_marker && (str_equal(present, settings) ||
                          (rules.size && str_find_text(on_one_line(arena, present), rules) != NOT_FOUND)))
        return;
    diag_report(converter->diags, DIAG_EDIT_PARTIAL, (Place){0},
                "the output's folder gets no settings, since it has other files or is a project's, so the result may "
                "build differently");
    diag_note(converter->diags, "fix: convert into a new folder, or add what is needed of these: %.*s%s",
              STR_ARG(on_one_line(arena, settings)), lacks_marker ? ", and a project.json with " O3DE_MARKER : "");
}

// Settings change what project a folder belongs to, so only an empty one gets them.
void convert_settings(Converter *converter, const TypeSet *types) {
    Arena *arena = converter->arena;
    FolderListing listing = {0};
    bool is_empty = true;
    bool has_types = false;
    os_disk()->list(os_disk(), arena, converter->folder, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        is_empty &= str_starts_with(listing.items[i].name, ".");
        has_types |= str_ends_with_folded(listing.items[i].name, TYPES_SUFFIX);
    }
    // The project around it must not find the types a second time.
    Str types_file = converter->is_in_project ? STR(".game" TYPES_SUFFIX) : STR("game" TYPES_SUFFIX);
    Str own_types = types_text(arena, types);
    Str rules = rules_text(converter);
    Str text = settings_text(converter, own_types.size ? types_file : (Str){0}, rules);
    bool is_vital = rules.size || converter->image_folders.count ||
                    (needs_o3de_marker(converter) && !converter->is_in_o3de_project) ||
                    (!converter->is_in_project && (converter->is_below_project || has_assets_folder(converter)));
    bool is_written = is_empty && (converter->is_in_project ? converter->prefix.size > 0 : is_vital);
    if (own_types.size && (is_written || (!converter->is_in_project && !has_types)))
        converter_add_output(converter, types_file, (Output){.bytes = own_types});
    if (is_written && needs_o3de_marker(converter))
        converter_add_output(converter, STR("project.json"), (Output){.bytes = STR(O3DE_MARKER "\n")});
    if (is_written)
        converter_add_output(converter, STR(SETTINGS_FILE), (Output){.bytes = text});
    else if (is_vital)
        warn_of_settings(converter, text, rules);
}
