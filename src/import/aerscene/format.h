// What reading and writing an .aerscene agree on.
//
// All that has no mapping is kept in Properties.values, by its path in the object: "aerscene/shipControl/hoverForce".
#pragma once

#include "base/maths.h"
#include "base/str.h"

#define AERSCENE_SUFFIX ".aerscene"

#define KEPT_OF_OBJECT "aerscene/"
#define KEPT_OF_FILE "aerscene-file/"         // On the root, like the next two.
#define KEPT_SPELLING "aerscene-spelling/"    // Of "Type" or "Type/field", if it is not the usual one.
#define KEPT_TRANSFORMS "aerscene-transforms" // If they are local.

// What follows an object's key in that of a child which holds a part of it.
#define MODEL_CHILD "~~model"
#define COLLIDER_CHILD "~~collider"

// Between Unity's space and Precast's, either way.
#define AERSCENE_AXES ((Matrix){{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// By pc_shape, up to the capsule.
extern const char *const AERSCENE_COLLIDERS[];

// Whether the exporter writes a component of this name inside "rigidbody".
bool aerscene_is_in_body(Str component);

// "ShipControl" and "ship_control" are both "shipControl".
Str aerscene_spelling(Arena *arena, Str name);

// A turn as it looks through a parent's negative scales.
Quat aerscene_turn_through(Vec3 scale, Quat turn);

// The matrix as that turn and a scale of any signs. False if that leaves something out.
bool aerscene_split(const Matrix *matrix, Quat turn, Trs *trs);
bool aerscene_is_identity(const Trs *trs);

// "rock" for both "blocks/Rock" and "models/rock.obj".
Str aerscene_stem(Arena *arena, Str name);
// The place of its ending among those of models, the engine's own first. NOT_FOUND if it is no model's.
size_t aerscene_model_rank(Arena *arena, Str name);

// What a file calls a mesh or a shape: "Cube" for a primitive, and otherwise the mesh's name as an asset.
Str aerscene_mesh_name(Arena *arena, Str asset);
