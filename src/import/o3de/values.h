// How O3DE writes types, vectors and choices, and its space.
//
// Its files leave out what has the default value, so each function takes that. A value of another kind is an error.
#pragma once

#include "base/maths.h"
#include "json/json.h"

// O3DE turns about Z first.
#define O3DE_EULER_ORDER "zyx"

// Of "$type", which is "Name", "{UUID} Name" or a bare UUID. The name has no namespace, and the UUID no braces.
Str o3de_type_name(Json object);
Str o3de_type_uuid(Json object);

// Without its namespace.
Str o3de_plain_name(Str name);

// Follows keys with "/" between them.
Json o3de_member(Json object, const char *path);

// Missing, null, or an empty object, which stands for the default of any type.
bool o3de_is_left_out(Json value);

double o3de_number(Json value, double usual, Diags *diags);
bool o3de_switch(Json value, bool usual, Diags *diags);
// A number, or one of these names in any case.
size_t o3de_choice(Json value, const char *const *names, size_t usual, Diags *diags);
Vec3 o3de_vector(Json value, Vec3 usual, Diags *diags);
Quat o3de_quat(Json value, Diags *diags);

#define O3DE_AXES ((Matrix){{{-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}}})

// Between O3DE's space and the sources'. Each is its own inverse.
static inline Vec3 o3de_swap_point(Vec3 p) {
    return VEC3(0 - p.v[0], p.v[2], p.v[1]);
}

static inline Vec3 o3de_swap_extent(Vec3 p) {
    return VEC3(p.v[0], p.v[2], p.v[1]);
}

static inline Quat o3de_swap_rotation(Quat q) {
    return (Quat){{0 - q.v[0], q.v[2], q.v[1], q.v[3]}};
}

Matrix o3de_swap_matrix(Matrix matrix);
