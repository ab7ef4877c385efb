// Where each system keeps the user's folders, and the programs and libraries that Precast borrows.
#pragma once

#include "os/program.h"

typedef enum UserFolder { USER_HOME, USER_CACHES, USER_SETTINGS } UserFolder;

// Absolute, or empty if the user has none.
Str os_user_folder(Arena *arena, UserFolder folder);

// A path, or a name to look for on the PATH. The system's Python comes before the PATH's, so that results do not depend
// on which environment a shell has active.
Str os_usual_python(Arena *arena);
Str os_usual_blender(Arena *arena);

// Null if there is none.
Library *os_usual_libclang(Arena *arena);
Library *os_usual_libcurl(Arena *arena, Str *reason);

// Writes 32 bytes to `digest`, and returns that.
typedef unsigned char *Sha256(const unsigned char *bytes, size_t size, unsigned char *digest);
Sha256 *os_usual_sha256(Arena *arena, Str *reason);

// Those of installed programs and libraries, which never move with a checkout.
StrVec os_system_folders(Arena *arena);
