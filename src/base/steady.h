// Functions for what is cooked. Those of <math.h> differ in their last bits from one system to the next, so these use
// only the operations that IEEE 754 fixes. For the arguments that assets have, they are right to about 15 digits.
#pragma once

double steady_sin(double radians);
double steady_cos(double radians);
double steady_tan(double radians);
double steady_atan2(double y, double x);

double steady_log2(double value);
double steady_exp2(double exponent);
// Neither takes a negative value.
double steady_pow(double value, double exponent);
double steady_cbrt(double value);

double steady_hypot(double a, double b);
