// Reading the values that have no parts.
#pragma once

#include "types/types.h"

void value_read_leaf(ValueReader *reader, ValueTarget target, Json json, Value *value);
void value_report_wrong_type(ValueReader *reader, ValueTarget target, Json json, const char *wanted);

// A member's key as the key of a list's item. Returns whether it is a sound one.
bool value_read_key(ValueReader *reader, ValueTarget target, Json member, Str text, Value *value);
// Takes C's spellings too: 1.5f, 10u and 0xff.
bool value_parse_c_number(Str text, Number *number);
