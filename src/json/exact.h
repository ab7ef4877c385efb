// Compares values by what they mean, not by how they are written. Numbers are taken as decimals of any length, so 1.0
// equals 1, large integers keep every digit, and 0.3 is a multiple of 0.1.
#pragma once

#include "base/hash.h"
#include "json/json.h"

enum { JSON_MAX_DIVISOR_DIGITS = 18 };

// These take numbers.
int json_compare_numbers(Json a, Json b);
int json_sign(Json number);
bool json_is_whole(Json number);
size_t json_significant_digits(Json number);
// The divisor is above zero, and has no more significant digits than the limit.
bool json_is_multiple(Json number, Json divisor);

// The same for equal values. The order of an object's members does not count.
Digest json_digest(Json value);
