// Angles that are the same on every machine, which the C library's acos is not.
#pragma once

#include "base/maths.h"

#include <math.h>

// The series is Abramowitz and Stegun's 4.4.46, which is right to 2e-8.
static inline float angle_of_cosine(float cosine) {
    float x = fabsf(cosine) < 1 ? fabsf(cosine) : 1;
    float low = (1.5707963050F - 0.2145988016F * x) + (0.0889789874F - 0.0501743046F * x) * (x * x);
    float high = (0.0308918810F - 0.0170881256F * x) + (0.0066700901F - 0.0012624911F * x) * (x * x);
    float angle = sqrtf(1 - x) * (low + high * ((x * x) * (x * x)));
    return cosine < 0 ? (float)PI - angle : angle;
}

// Zero if either is zero.
static inline double angle_between(Vec3 a, Vec3 b) {
    double lengths = sqrt(vec3_dot(a, a) * vec3_dot(b, b));
    return lengths > 0 ? angle_of_cosine((float)(vec3_dot(a, b) / lengths)) : 0;
}
