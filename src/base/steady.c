// Each reduces its argument to a small one, and sums a Taylor series from its far end.
#include "base/steady.h"

#include "base/maths.h"

#include <math.h>

#define LN_2 0.69314718055994530942
#define ROOT_OF_HALF 0.70710678118654752440
// A quarter turn in three parts. The first two have so few bits that their multiples are exact.
#define QUARTER_HIGH 0x1.921fb544p+0
#define QUARTER_MIDDLE 0x1.0b4611a6p-34
#define QUARTER_LOW 0x1.3198a2e037073p-69
#define LARGEST_EXACT_ANGLE 1e6
#define LARGEST_EXPONENT 2000

// All terms but the first, of the cosine for a `first` of 0, and of the sine over its angle for 1.
static double series_of_sine(double square, int first) {
    static const double steps[] = {1. / 2,  1. / 6,   1. / 12,  1. / 20,  1. / 30,  1. / 42,  1. / 56,  1. / 72,
                                   1. / 90, 1. / 110, 1. / 132, 1. / 156, 1. / 182, 1. / 210, 1. / 240, 1. / 272};
    double sum = 1;
    for (int i = first + 14; i > first; i -= 2)
        sum = 1 - square * steps[i] * sum;
    return -square * steps[first] * sum;
}

static double sine_after(double radians, int more_quarters) {
    if (!isfinite(radians))
        return NAN;
    radians = fabs(radians) > LARGEST_EXACT_ANGLE ? fmod(radians, 2 * PI) : radians;
    int quarters = (int)(radians * (2 / PI) + copysign(0.5, radians));
    double rest = radians - quarters * QUARTER_HIGH - quarters * QUARTER_MIDDLE - quarters * QUARTER_LOW;
    unsigned quadrant = (unsigned)(quarters + more_quarters);
    double value = quadrant & 1 ? 1 + series_of_sine(rest * rest, 0) : rest + rest * series_of_sine(rest * rest, 1);
    return quadrant & 2 ? -value : value;
}

double steady_sin(double radians) {
    return radians == 0 ? radians : sine_after(radians, 0);
}

double steady_cos(double radians) {
    return sine_after(radians, 1);
}

double steady_tan(double radians) {
    return steady_sin(radians) / steady_cos(radians);
}

// The arc tangent for a `sign` of -1, and the hyperbolic one for 1. It is for values up to 0.2.
static double series_of_tangent(double value, double sign) {
    double square = sign * value * value;
    double sum = 0;
    for (int n = 23; n > 1; n -= 2)
        sum = square * (1.0 / n + sum);
    return value + value * sum;
}

// From 0 to 1. It starts from the nearest quarter.
static double arc_tangent(double slope) {
    static const double angles[] = {0, 0.24497866312686415417, 0.46364760900080611621, 0.64350110879328438680, PI / 4};
    int nearest = (int)(slope * 4 + 0.5);
    return angles[nearest] + series_of_tangent((slope - nearest / 4.0) / (1 + slope * (nearest / 4.0)), -1);
}

double steady_atan2(double y, double x) {
    double rise = fabs(y);
    double run = fabs(x);
    if (isnan(x) || isnan(y))
        return NAN;
    double angle = rise == 0     ? 0
                   : rise == run ? PI / 4
                   : rise < run  ? arc_tangent(rise / run)
                                 : PI / 2 - arc_tangent(run / rise);
    return copysign(signbit(x) ? PI - angle : angle, y);
}

double steady_log2(double value) {
    if (!(value > 0 && value < INFINITY))
        return value == 0 ? -INFINITY : value > 0 ? INFINITY : NAN;
    int exponent;
    double part = frexp(value, &exponent);
    if (part < ROOT_OF_HALF) {
        part *= 2;
        exponent--;
    }
    return exponent + series_of_tangent((part - 1) / (part + 1), 1) * (2 / LN_2);
}

double steady_exp2(double exponent) {
    if (!(fabs(exponent) < LARGEST_EXPONENT))
        return exponent < 0 ? 0 : exponent > 0 ? INFINITY : NAN;
    double whole = round(exponent);
    double rest = (exponent - whole) * LN_2;
    double sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + rest / n * sum;
    return ldexp(sum, (int)whole);
}

double steady_pow(double value, double exponent) {
    return exponent == 0 ? 1 : exponent == 1 ? value : steady_exp2(exponent * steady_log2(value));
}

// A step of Newton's method brings the root of a cube back to the number itself.
double steady_cbrt(double value) {
    double root = steady_pow(value, 1.0 / 3);
    return root > 0 && root < INFINITY ? root - (root - value / (root * root)) / 3 : root;
}

double steady_hypot(double a, double b) {
    return sqrt(a * a + b * b);
}
