// What all engines' files are translated through: one file's entities, with everything that it nests laid out.
//
// A translator places a copy of each nested file's level, and changes the copy as its engine would. Writing compares
// the two, so nesting, overrides and addresses are worked out in one place, and a stale override cannot reach a
// document.
#pragma once

#include "import/engine/translation.h"
#include "prefab/document.h"

enum { LEVEL_MAX_ENTITIES = 1000000 };

typedef struct Level Level;

typedef struct LevelEntity {
    Str key; // From the engine's id, with no slash. Only the file's own entities and instances' roots have one.
    Str name;
    Str layer;
    StrVec tags;           // A copy shares these and its components with its source, so replace the list to change it.
    Components components; // Whole values. Use level_set and level_clear.
    Trs local;             // In Precast's space, without `aim`.
    const Quat *aim;       // Takes -Z to where the engine points its Light or Camera. Children do not turn with it.
    uint32_t parent;
    double order; // Among its siblings. Finishing numbers them from zero, and new entities go last.
    bool is_active;
    bool is_left_out;         // With all below it. A file further out may take that back.
    bool is_removed;          // The same, for good.
    bool has_aimed_colliders; // They allow for `aim`. Otherwise a child takes the Light or Camera, as for a Mesh.

    // The rest is the level's own business.
    bool is_present;
    uint32_t instance; // The root of the copy that it is part of, or NO_INDEX.
    const Level *source;
    uint32_t aimer; // How far on that child is. Zero if there is none.
} LevelEntity;

typedef struct Unmapped {
    uint32_t kind;
    uint32_t entity;
} Unmapped;

struct Level {
    Translation *translation;
    Diags *diags; // A nested file's are never shown, since its own translation reports the same.
    Str name;     // The asset that an instance of it names.
    Str file;
    const TranslateRules *rules;
    VEC(LevelEntity) entities; // The first is the root.
    StrMap keys;
    IndexVec rows;                      // Those that are present, depth first.
    StrMap loose_names[ROLE_ASSET + 1]; // What fill_find_type has searched for, by role.
    StrVec unmapped_kinds;
    StrMap unmapped_indices;
    VEC(Unmapped) unmapped;
    uint32_t counting_for; // What is counted belongs to this entity, and goes if that is left out.
    bool is_quiet;         // Nothing is counted while this is set.
};

// Without entities. A missing file's level needs only a root, and its instances become placeholders.
Level *level_create(Translation *translation, Str name, Str file);

// Each returns the new entity's index, or NO_INDEX past the limit, which it reports. It hangs from the root.
uint32_t level_add(Level *level, Str key, Str name);
// `source` must be finished. Its entity i becomes the result plus i. If it is the first, the level is a variant.
uint32_t level_place(Level *level, Str key, const Level *source);

// Applies the rules' exclusions, and settles the tree. False if parents form a loop, which it reports.
bool level_finish(Level *level);

// Of an entity in a copy: the one that it was copied from. Otherwise null.
const LevelEntity *level_original(const Level *level, uint32_t entity);

// For the summary. `what` is a noun such as "AudioSource". Nothing that a rule passes over is counted.
void level_count_unmapped(Level *level, Str what);

// level_values.c
// `json` is the component's fields, as in a prefab, except that an entity is its index in a string: "12". Faults are
// reported at `place`. A component of that type is replaced.
void level_set(Level *level, uint32_t entity, const Type *type, Str json, Place place);
// The same for a built-in, which is counted as unmapped if the game's own type hides it.
void level_set_builtin(Level *level, uint32_t entity, const char *name, Str json, Place place);
// Takes all its components and its aim, to translate them again.
void level_clear(Level *level, uint32_t entity);
// With each reference as an index plus one, or zero if its entity is not present.
Value level_value(Arena *arena, const Level *level, uint32_t entity, const Component *component, uint32_t offset);

// level_write.c. The finished level as a prefab's JSON. It reports the summary.
Str level_write(const Level *level);
void level_report_unmapped(const Level *level);
