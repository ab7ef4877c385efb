// Angles that are the same on every machine, which the C library's acos is not.
#pragma once

#include "base/maths.h"

#include <math.h>

// Zero if either is zero. The series is Abramowitz and Stegun's 4.4.46, which is right to 2e-8.
static inline double angle_between(Vec3 a, Vec3 b) {
    double lengths = sqrt(vec3_dot(a, a) * vec3_dot(b, b));
    if (!(lengths > 0))
        return 0;
    double cosine = vec3_dot(a, b) / lengths;
    double x = fabs(cosine) < 1 ? fabs(cosine) : 1;
    double low = (1.5707963050 - 0.2145988016 * x) + (0.0889789874 - 0.0501743046 * x) * (x * x);
    double high = (0.0308918810 - 0.0170881256 * x) + (0.0066700901 - 0.0012624911 * x) * (x * x);
    double angle = sqrt(1 - x) * (low + high * ((x * x) * (x * x)));
    return cosine < 0 ? PI - angle : angle;
}
