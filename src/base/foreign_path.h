// Paths that come from a scene or an archive. They are judged alike on every system, by the rules of the strictest.
#pragma once

#include "base/reader.h"

// Null if the path starts from a folder on every system. Otherwise why not, such as "is absolute". It may have "..".
const char *foreign_path_fault(Str path);
// The same, but it must also stay below that folder at every step.
const char *foreign_name_fault(Str path);

// Where a path that a file names leads from the file's folder. Empty if that is neither below it nor within the
// reader's reach.
Str foreign_path_follow(Arena *arena, Reader *reader, Str folder, Str path);
// Whether a path from the project's folder, or an absolute one, is in one of those places.
bool foreign_path_is_allowed(Reader *reader, Str folder, Str path);
void foreign_path_report(Diags *diags, Place place, Str path);
