#include "pipeline/textures.h"

#include "pipeline/settings.h"
#include "scene/part_kinds.h"
#include "texture/formats.h"
#include "json/expect.h"

typedef enum Key {
    KEY_NORMAL_MAP,
    KEY_LINEAR,
    KEY_MIPS,
    KEY_FLIP_GREEN,
    KEY_FORMAT,
    KEY_QUALITY,
    KEY_WRAP,
    KEY_MAX,
    KEY_ALPHA_CUTOFF,
    KEY_COUNT
} Key;

static const char *const keys[KEY_COUNT + 1] = {"normal_map", "linear", "mips", "flip_green",  "format",
                                                "quality",    "wrap",   "max",  "alpha_cutoff"};

// Each value is a number: a flag, the index of a choice, or itself. A null takes an earlier rule's away.
struct TextureRule {
    bool is_mentioned[KEY_COUNT];
    bool is_set[KEY_COUNT];
    double values[KEY_COUNT];
};

static size_t read_format(Json value, Diags *diags) {
    const char *names[FORMAT_NAMED + PCF_TEXTURE_FORMAT_COUNT + 1] = {"auto", "small"};
    for (size_t i = 0; i < PCF_TEXTURE_FORMAT_COUNT; i++)
        names[FORMAT_NAMED + i] = TEXTURE_FORMATS[i].name;
    return json_expect_choice(value, names, FORMAT_AUTOMATIC, diags);
}

static double read_number(Key key, Json value, Diags *diags) {
    if (!json_expect(value, JSON_NUMBER, diags))
        return 0;
    double number = json_number(value).real;
    if (key == KEY_MAX ? number >= 1 && number <= PCF_TEXTURE_MAX_SIDE && number == (uint32_t)number
                       : number > 0 && number <= 1)
        return number;
    diag_report(diags, DIAG_OUT_OF_RANGE, json_place(value), "\"%s\" must be %s", keys[key],
                key == KEY_MAX ? "a whole number of pixels from 1 to 16384" : "more than 0, and at most 1");
    return 0;
}

static double read_value(Key key, Json value, Diags *diags) {
    static const char *const efforts[] = {"normal", "fast", "best", NULL};
    static const char *const wraps[] = {"repeat", "clamp", "mirror", NULL};
    switch (key) {
    case KEY_FORMAT: return (double)read_format(value, diags);
    case KEY_QUALITY: return (double)json_expect_choice(value, efforts, 0, diags);
    case KEY_WRAP: return (double)json_expect_choice(value, wraps, 0, diags);
    case KEY_MAX:
    case KEY_ALPHA_CUTOFF: return read_number(key, value, diags);
    default: return json_expect(value, JSON_BOOL, diags) && json_bool(value);
    }
}

const TextureRule *texture_rule_read(Arena *arena, Json rule, Diags *diags) {
    Json texture = json_get(rule, "texture");
    if (!json_exists(texture) || !json_expect_keys(texture, keys, diags))
        return NULL;
    TextureRule *read = ARENA_NEW(arena, TextureRule);
    for (Key key = 0; key < KEY_COUNT; key++) {
        Json value = json_get(texture, keys[key]);
        read->is_mentioned[key] = json_exists(value);
        read->is_set[key] = json_exists(value) && json_kind(value) != JSON_NULL;
        read->values[key] = read->is_set[key] ? read_value(key, value, diags) : 0;
    }
    return read;
}

TextureFamily texture_family_read(Json platform, Diags *diags) {
    static const char *const names[] = {"bc", "astc", "raw", NULL};
    Json value = json_get(platform, "textures");
    return json_exists(value) ? (TextureFamily)(FAMILY_BC + json_expect_choice(value, names, 0, diags)) : FAMILY_UNSAID;
}

static TextureRule merged_rules(const Settings *settings, Str name) {
    Str owner = str_prefix(name, str_find_text(name, STR("#texture/")));
    TextureRule merged = {0};
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (!rule->texture || !(patterns_match(&rule->match, owner) || patterns_match(&rule->match, name)))
            continue;
        for (Key key = 0; key < KEY_COUNT; key++) {
            if (!rule->texture->is_mentioned[key])
                continue;
            merged.is_set[key] = rule->texture->is_set[key];
            merged.values[key] = rule->texture->values[key];
        }
    }
    return merged;
}

static TextureOptions options_of(const TextureRule *rule, TextureFamily family) {
    uint32_t format = (uint32_t)rule->values[KEY_FORMAT];
    return (TextureOptions){family,
                            (FormatChoice)MIN(format, FORMAT_NAMED),
                            (pc_texture_format)(MAX(format, FORMAT_NAMED) - FORMAT_NAMED),
                            (Effort)rule->values[KEY_QUALITY],
                            (uint32_t)rule->values[KEY_MAX],
                            (float)rule->values[KEY_ALPHA_CUTOFF],
                            (pc_wrap)rule->values[KEY_WRAP],
                            rule->is_set[KEY_WRAP],
                            rule->is_set[KEY_MIPS] && rule->values[KEY_MIPS] == 0,
                            rule->values[KEY_FLIP_GREEN] != 0};
}

TextureOptions texture_options(const Settings *settings, TextureFamily family, Str name) {
    TextureRule rule = merged_rules(settings, name);
    return options_of(&rule, family);
}

Digest texture_options_digest(const Settings *settings, TextureFamily family, Str name) {
    TextureOptions options = texture_options(settings, family, name);
    double values[] = {options.family,       options.choice,     options.format,    options.effort,
                       options.max_side,     options.wrap,       options.sets_wrap, options.has_no_mips,
                       options.alpha_cutoff, options.flips_green};
    return digest_of((Str){(const char *)values, sizeof values});
}

// A format of one or two channels has no sRGB form, so it can only be meant for data.
pc_texture_usage texture_usage(const Settings *settings, Str image_name) {
    TextureRule rule = merged_rules(settings, image_name);
    TextureOptions options = options_of(&rule, FAMILY_UNSAID);
    if (rule.values[KEY_NORMAL_MAP] != 0)
        return PC_TEXTURE_NORMAL;
    bool is_narrow = options.choice == FORMAT_NAMED && TEXTURE_FORMATS[options.format].channel_count < 4;
    return rule.values[KEY_LINEAR] != 0 || is_narrow ? PC_TEXTURE_DATA : PC_TEXTURE_COLOR;
}

bool texture_part_usage(Str part, pc_texture_usage *usage) {
    size_t index =
        part_kind(part) == PART_TEXTURE ? str_choice(str_skip(part, strlen("texture/")), TEXTURE_USAGES) : NOT_FOUND;
    if (index != NOT_FOUND)
        *usage = (pc_texture_usage)index;
    return index != NOT_FOUND;
}
