#include "import/engine/rules.h"

#include "base/path.h"
#include "json/expect.h"

static Str name_or_null(Json value, Diags *diags) {
    if (json_kind(value) != JSON_NULL)
        json_expect(value, JSON_STRING, diags);
    return json_string(value);
}

static ComponentRule read_component(Arena *arena, Json member, Diags *diags) {
    static const char *const keys[] = {"as", "fields", NULL};
    if (json_kind(member) != JSON_OBJECT)
        return (ComponentRule){json_key(member), .type = name_or_null(member, diags)};
    Json type = json_get(member, "as");
    Json fields = json_get(member, "fields");
    ComponentRule rule = {json_key(member), .type = json_exists(type) ? name_or_null(type, diags) : json_key(member)};
    json_expect_keys(member, keys, diags);
    JSON_EACH (field, json_expect(fields, JSON_OBJECT, diags) ? fields : (Json){0})
        VEC_PUSH(arena, &rule.fields, (FieldRule){json_key(field), name_or_null(field, diags)});
    return rule;
}

void translate_rules_add_manifest(Arena *arena, TranslateRules *rules, Json manifest) {
    Json exclude = json_get(manifest, "exclude");
    StrVec patterns = json_expect_strings(arena, exclude, diags_create(arena));
    for (size_t i = 0; i < patterns.count; i++)
        VEC_PUSH(arena, &rules->exclude, patterns.items[i]);
    rules->digest = digest_join(rules->digest, digest_of(json_source(exclude)));
}

const TranslateRules *translate_rules_read(Arena *arena, Json rule, Diags *diags) {
    static const char *const keys[] = {"exclude", "components", "transforms", NULL};
    static const char *const spaces[] = {"world", "local", NULL};
    Json value = json_get(rule, "translate");
    if (json_exists(value) ? !json_expect_keys(value, keys, diags) : !json_exists(json_get(rule, "manifest")))
        return NULL;
    Json components = json_get(value, "components");
    Json transforms = json_get(value, "transforms");
    TranslateRules rules = {json_expect_strings(arena, json_get(value, "exclude"), diags),
                            .digest = digest_of(json_source(value))};
    Json manifest = json_get(rule, "manifest");
    if (json_kind(manifest) == JSON_STRING) {
        VEC_PUSH(arena, &rules.manifest_files, path_normalize(arena, json_string(manifest)));
        rules.digest = digest_join(rules.digest, digest_of(json_source(manifest)));
    } else {
        translate_rules_add_manifest(arena, &rules, manifest);
    }
    JSON_EACH (member, json_expect(components, JSON_OBJECT, diags) ? components : (Json){0})
        VEC_PUSH(arena, &rules.components, read_component(arena, member, diags));
    if (json_exists(transforms))
        rules.transforms = json_expect_choice(transforms, spaces, 0, diags) ? TRANSFORMS_LOCAL : TRANSFORMS_WORLD;
    return arena_copy(arena, &rules, 1, sizeof rules);
}

void translate_rules_add(Arena *arena, TranslateRules *all, const TranslateRules *later) {
    for (size_t i = 0; i < later->exclude.count; i++)
        VEC_PUSH(arena, &all->exclude, later->exclude.items[i]);
    VEC_EACH (const Str, path, &later->manifest_files)
        VEC_PUSH(arena, &all->manifest_files, *path);
    for (size_t i = 0; i < later->components.count; i++)
        VEC_PUSH(arena, &all->components, later->components.items[i]);
    all->transforms = later->transforms ? later->transforms : all->transforms;
    all->digest = digest_join(all->digest, later->digest);
}

const ComponentRule *translate_rule_for(const TranslateRules *rules, Str component) {
    const ComponentRule *by_pattern = NULL;
    for (size_t i = rules->components.count; i-- > 0;) {
        const ComponentRule *rule = &rules->components.items[i];
        if (str_equal(rule->name, component))
            return rule;
        by_pattern = !by_pattern && glob_matches(rule->name, component) ? rule : by_pattern;
    }
    return by_pattern;
}
