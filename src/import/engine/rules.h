// The "translate" of the project's rules: what to leave out of another engine's file, and what its components become.
#pragma once

#include "base/hash.h"
#include "json/json.h"

typedef struct FieldRule {
    Str name;
    Str field; // Empty if it is passed over.
} FieldRule;

typedef struct ComponentRule {
    Str name; // The engine's, or a pattern.
    Str type; // Empty if it is passed over.
    VEC(FieldRule) fields;
} ComponentRule;

typedef enum TransformSpace { TRANSFORMS_USUAL, TRANSFORMS_WORLD, TRANSFORMS_LOCAL } TransformSpace;

typedef struct TranslateRules {
    StrVec exclude;
    VEC(ComponentRule) components; // The last that fits counts, and a name before any pattern.
    TransformSpace transforms;
    StrVec manifest_files; // For a job to read and add.
    Digest digest;
} TranslateRules;

// Null if the rule says nothing of this.
const TranslateRules *translate_rules_read(Arena *arena, Json rule, Diags *diags);
void translate_rules_add(Arena *arena, TranslateRules *all, const TranslateRules *later);
// A rule's manifest excludes from these files as it does from scenes. Its faults are reported elsewhere.
void translate_rules_add_manifest(Arena *arena, TranslateRules *rules, Json manifest);

// Null if none fits.
const ComponentRule *translate_rule_for(const TranslateRules *rules, Str component);
