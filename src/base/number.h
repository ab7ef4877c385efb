// Numbers to and from text: exact, and the same in every locale.
#pragma once

#include "base/str.h"

// An integer is kept as one, so that all 64 bits survive.
typedef struct Number {
    double real;
    uint64_t magnitude; // If `is_integer`.
    bool negative;
    bool is_integer; // Written without a point or exponent, and no larger than 2^64 - 1.
} Number;

// Reads the decimal number at the start of `text`. Returns its length, or zero if there is none.
size_t number_scan(Str text, Number *number);
// The same, but only if the number is all of the text.
bool number_parse(Str text, Number *number);
bool number_to_int64(Number number, int64_t *value);
// The first word of a typed list that may be one number with a comma in it, as in "2,5; 40". Empty if there is none.
Str number_with_comma(Str list, bool are_whole);

void buffer_add_uint(Buffer *buffer, uint64_t value);
void buffer_add_int(Buffer *buffer, int64_t value);
// Both write few digits that read back as the same value. The value must be finite.
void buffer_add_double(Buffer *buffer, double value);
void buffer_add_float(Buffer *buffer, float value);
