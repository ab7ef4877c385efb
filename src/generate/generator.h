// What the files that write one entity's components share.
#pragma once

#include "generate/generate.h"
#include "prefab/components.h"

#define PROPERTY_FIX "change the property where the scene is made, and export it again"

// Only the scene that is generated has a plan, and settings from its script.
static inline const MeshPlan *generation_plan_of(const Generation *generation, const SceneView *view) {
    return view == generation->view ? &generation->meshes : NULL;
}

static inline const Steerings *generation_steerings_of(const Generation *generation, const SceneView *view) {
    return view == generation->view ? &generation->steerings : &view->steerings;
}

// An entity that is being written.
typedef struct Subject {
    Arena *scratch;
    Generation *generation;
    Blueprint *blueprint;
    const Placement *placement; // Null for the root.
    SceneView *view;            // Its node's; otherwise the one that is generated.
    const Node *node;           // May be null.
} Subject;

Subject subject_of(Arena *scratch, Generation *generation, Blueprint *blueprint, const Placement *placement);

// Its node's own. May be null.
const Steering *subject_steering(const Subject *subject);

static inline Json subject_json(const Subject *subject) {
    return subject->placement ? subject->placement->json : subject->blueprint->json;
}

// A component that the scene itself gives an entity, and its JSON.
typedef struct SceneComponent {
    const Type *type;
    Str json;
} SceneComponent;

typedef VEC(SceneComponent) SceneComponents;

// builtins.c. `plain` are the properties that set no component.
SceneComponents generate_builtins(const Subject *subject, const Properties *plain);

// rig_components.c. Whether it is a bone, and nothing besides.
bool is_spare_bone(const Subject *subject, const SceneComponents *components);

// properties.c. Those, with what its properties set.
SceneComponents generate_components(const Subject *subject);
// `target` is the type that it is meant for, or null.
Json property_as_json(Arena *arena, Str file, const Property *property, const Type *target);
