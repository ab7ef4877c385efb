// What parsing and reading share.
#pragma once

#include "base/str.h"

// Past white space and comments. It stops at a block comment that never ends.
size_t json_skip_blank(Str text, size_t at);
