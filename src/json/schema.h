// JSON Schema, draft-07. A schema is checked and linked once, and then holds documents to what it says.
#pragma once

#include "base/reader.h"
#include "json/json.h"

#define SCHEMA_PATTERNS_FIX "install PCRE2 (Debian: libpcre2-dev), and build Precast again"

typedef struct Schema Schema;

// Null after an error, or if `root` is missing. A "$ref" to another file is read through `reader`, by a path from the
// folder of the root's file. The reader may be null for a schema that stands alone.
Schema *schema_load(Arena *arena, Json root, Reader *reader, Diags *diags);
// The same for a file, which is asked for at `place`.
Schema *schema_read(Arena *arena, Str path, Place place, Reader *reader, Diags *diags);

// Reports each value that does not fit, and returns whether all do. Keep a schema to one thread.
bool schema_check(Schema *schema, Json value, Diags *diags);

// Whether the module for "pattern" and "patternProperties" loads.
bool schema_patterns_work(Arena *arena, Str *reason);
