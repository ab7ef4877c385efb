// Setting one field in a "components" object, however that has spelt it: dotted, nested, or by a former name.
#pragma once

#include "base/reader.h"
#include "json/syntax.h"

// `json` must be JSON. If it is null, and not the text "null", the field is taken out.
void fields_set(Reader *reader, Syntax *components, Str path, Str json);
// The same in an object of one type, such as a data asset's "values".
void fields_set_in(const struct Type *type, Syntax *object, Str path, Str json);
